"""Spells on paper: a card for each, to lie open on the table."""

from ...runtime.kernel.phrasebook import Phrase
from ...runtime.language import VOCABULARY
from .pieces import Block, Cutout, Face, Stack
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


def spells(scribe: Scribe, scope: Viewpoint) -> Stack:
    names, word = scribe.names, VOCABULARY.declarations["spell"]
    kicker, pieces = scribe.phrases.text("Spell"), []
    for node in names.declared["spell"]:
        with scribe.writing(name := f"the spell `{node.name}`", place := node.place):
            aimed = scope.naming(node.text("victim"), node.text("victim")) if "victim" in node else scope
            effect = scribe.body(node, aimed)
            if not scope.is_open and any(block.spoils for block in effect):
                effect = scribe.in_the_book(effect)
            fields, aim = VOCABULARY.members[word], []
            if "victim" in node:
                victim = scribe.lines.slot(word.slots["victim"], node.text("victim"), {})
                aim.append(scribe.line(_TARGETS[node.text("target") or "rival"], victim=victim))
            needs = scribe.lines.head(fields["needs"], node, {}, "spell")
            conditions = scribe.members_of(node.name, scope, "cost", "only_if")
            kept = scribe.members_of(node.name, scope, "keeps")
        footer = scribe.phrases(_AFTERWARDS[node.text("afterwards") or "spent"])
        blocks = (Block("box", needs), *conditions, *aim, *effect, *kept)
        title, picture = names.heading(node.name), node.text("picture")
        front = Face("text", "red", title, kicker, blocks=blocks, footer=footer, picture=picture)
        pieces.append(Cutout(name, place, front, Face("emblem", "red", title, kicker, icon="star")))
    return Stack(scribe.phrases.text("Spells"), pieces)
