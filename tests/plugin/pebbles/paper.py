from questwright.press.cards.common import token, tokens
from questwright.press.cards.phrases import filled
from questwright.press.cards.pieces import Block, Section
from questwright.press.cards.scribe import OPEN

from .rules import MENU, MOST


def pack(scribe, names, box):
    moves = Block("prose", filled(MENU.rules(scribe.phrases.tr)))
    for name in names:
        with scribe.writing(f"the heap `{name}`", place := scribe.names.place(name)):
            start = scribe.line("Begin with {size}.", size=scribe.names.nodes[name].number("size"))
            blocks = (start, moves, *scribe.members_of(name, OPEN, "handful", "afterwards"))
        box.chapters.append(Section(scribe.names.heading(name), place, blocks))
    box.stacks.append(tokens(scribe, [token(scribe.phrases.text("Pebble"), "slate", MOST, icon="ring")]))
