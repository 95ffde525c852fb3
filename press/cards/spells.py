"""Spells on paper: a card for each, to lie open on the table."""

from typing import NamedTuple

from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.text import Prose
from ...runtime.language import VOCABULARY
from ...runtime.words.nodes import TypedNode
from .pieces import Block, Blocks, Cutout, Face, Stack
from .scribe import Scribe, Viewpoint

_TARGETS = {
    "rival": Phrase("It hits a rival: {victim}."),
    "ally": Phrase("Pick a partner as {victim}."),
    "other": Phrase("Pick any other player as {victim}."),
    "anyone": Phrase("Pick any player as {victim}."),
}
_AFTERWARDS = {
    "spent": Phrase("Show what it needs, and pay with it."),
    "returned": Phrase("Show what it needs, and return that to its pile."),
    "removed": Phrase("Show what it needs, and remove that from the game."),
    "kept": Phrase("Show what it needs, and keep it."),
}


class SpellText(NamedTuple):
    terms: Blocks  # what it needs and costs
    effect: Blocks
    afterwards: Prose  # what becomes of the ingredients


def spell_text(scribe: Scribe, node: TypedNode, scope: Viewpoint) -> SpellText:
    word = VOCABULARY.declarations["spell"]
    aimed = scope.naming(node.text("victim"), node.text("victim")) if "victim" in node else scope
    effect = scribe.body(node, aimed)
    if not scope.is_open and any(block.spoils for block in effect):
        effect = scribe.in_the_book(effect)
    fields, aim = VOCABULARY.members[word], []
    if "victim" in node:
        victim = scribe.lines.slot(word.slots["victim"], node.text("victim"), {})
        aim.append(scribe.line(_TARGETS[node.text("target") or "rival"], victim=victim))
    needs = scribe.lines.head(fields["needs"], node, {}, "spell")
    return SpellText(
        (Block("box", needs), *scribe.members_of(node.name, scope, "cost", "only_if")),
        (*aim, *effect, *scribe.members_of(node.name, scope, "keeps")),
        scribe.phrases(_AFTERWARDS[node.text("afterwards") or "spent"]),
    )


def spells(scribe: Scribe, scope: Viewpoint) -> Stack:
    names = scribe.names
    kicker, pieces = scribe.phrases.text("Spell"), []
    for node in names.declared["spell"]:
        with scribe.writing(name := f"the spell `{node.name}`", place := node.place):
            text = spell_text(scribe, node, scope)
        blocks, footer = (*text.terms, *text.effect), text.afterwards
        title, picture = names.heading(node.name), node.text("picture")
        front = Face("text", "red", title, kicker, blocks=blocks, footer=footer, picture=picture)
        pieces.append(Cutout(name, place, front, Face("emblem", "red", title, kicker, icon="star")))
    return Stack(scribe.phrases.text("Spells"), pieces, kind="spell")
