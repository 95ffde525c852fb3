"""Spells on paper: a card for each, to lie open on the table."""

from ...runtime.language import VOCABULARY
from .pieces import Block, Face, Piece, Stack
from .scribe import Scope, Scribe


def spells(scribe: Scribe, scope: Scope) -> Stack:
    names, word = scribe.names, VOCABULARY.declarations["spell"]
    kicker, pieces = scribe.phrases.text("spells.spell"), []
    for node in names.declared["spell"]:
        terms = {"afterwards": "spent", **({"target": "rival"} if "victim" in node else {}), **node}
        with scribe.writing(name := f"the spell `{node['name']}`", place := names.place(node["name"])):
            effect = scribe.body(node, scope)
            if not scope.is_open and any(block.spoils for block in effect):
                effect = scribe.in_the_book(effect)
            fields, aim = VOCABULARY.members[word], []
            if "victim" in node:
                victim = scribe.lines.slot(word.slots["victim"], node["victim"], {})
                aim.append(scribe.line(f"spells.target {terms['target']}", victim=victim))
            needs = scribe.lines.head(fields["needs"], node, {}, "spell")
            conditions = scribe.members_of(node["name"], scope, "cost", "only_if")
            kept = scribe.members_of(node["name"], scope, "keeps")
        footer = scribe.phrases(f"spells.{terms['afterwards']}")
        blocks = (Block("box", needs), *conditions, *aim, *effect, *kept)
        title, picture = names.heading(node["name"]), node.get("picture", "")
        front = Face("text", "red", title, kicker, blocks=blocks, footer=footer, picture=picture)
        pieces.append(Piece(name, place, front, Face("emblem", "red", title, kicker, icon="star")))
    return Stack(scribe.phrases.text("stacks.spells"), pieces)
