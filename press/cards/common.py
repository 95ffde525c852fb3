"""The pieces that any rule system can have: decks, dice, and markers for flags."""

from collections import Counter
from typing import Any

from ...runtime.kernel.text import unstyled
from ...runtime.words.nodes import TypedNode
from .dice import die_table
from .expressions import signed
from .phrases import heading
from .pieces import TOKEN, Block, Blocks, Cutout, Face, Stack, plain
from .scribe import Scribe, Viewpoint

COLOURS = ("violet", "red", "green", "blue", "amber", "teal")
BRIEF = 160  # characters; a card with no more, and no instructions, is set in the centre


def colour_of(scribe: Scribe, series: str, name: str, wish: int = 0) -> str:
    """They are given in turn, and last as numbers do."""
    return COLOURS[(scribe.names.lasting[series].number(name, wish) - 1) % len(COLOURS)]


def token(title: str, colour: str, copies: int = 1, *, icon: str = "", mark: str = "") -> Cutout:
    face = Face("token", colour, heading(title), icon=icon, mark=mark)
    return Cutout(title, None, face, face, copies)


def tokens(scribe: Scribe, pieces: list[Cutout]) -> Stack:
    return Stack(scribe.phrases.text("Tokens"), pieces, (TOKEN,), kind="token")


def scores(values: dict[str, Any]) -> Block:
    """Numbers with their names, side by side."""
    cells = [Block("note", plain(value), (Block("note", plain(name)),)) for name, value in values.items()]
    return Block("scores", (), tuple(cells))


def deck(scribe: Scribe, node: TypedNode, scope: Viewpoint) -> Stack:
    names, title = scribe.names, scribe.names.heading(node.name)
    colour = colour_of(scribe, "deck", node.name, len(names.packed) + 1)
    back = Face("emblem", colour, title, icon="star")
    pieces = []
    names.packed.add(node.name)
    for card, copies in Counter(node.cards("cards")).items():
        footer = (
            scribe.phrases("Then shuffle the discards back in.") if card in node.cards("reshuffle") else ()
        )
        if isinstance(card, int):
            front = Face("emblem", colour, kicker=title, mark=signed(card), footer=footer)
            pieces.append(Cutout(f"the deck `{node.name}`", node.place, front, back, copies))
            continue
        with scribe.writing(name := f"the card `{card}`", place := names.place(card)):
            blocks = scribe.body(names.nodes[card], scope)
            blocks += scribe.members_of(card, scope, "limit")
        picture = names.nodes[card].text("picture")
        is_brief = all(
            block.look in ("prose", "note") and len(unstyled(block.text)) < BRIEF for block in blocks
        )
        layout: Any = "emblem" if is_brief else "text"
        front = Face(
            layout, colour, names.heading(card), title, blocks=blocks, footer=footer, picture=picture
        )
        pieces.append(Cutout(name, place, front, back, copies))
    return Stack(title, pieces, kind=f"deck {node.name}")


def die_rows(scribe: Scribe, die: TypedNode) -> Blocks:
    """How a plain die stands in for it."""
    faces = Counter(tuple(face) if isinstance(face, list) else face for face in die.cards("faces"))
    table = die_table(list(faces.values()))
    shown = [
        " + ".join(map(scribe.names.symbol, face)) if isinstance(face, tuple) else number_shown(int(face))
        for face in faces
    ]
    return (
        scribe.line(
            "Roll 1d{sides}, and again if no line applies:" if table.has_gaps else "Roll 1d{sides}:",
            sides=table.sides,
        ),
        *(
            scribe.line("**{numbers}**: {face}", numbers=numbers, face=face)
            for numbers, face in zip(table.rows, shown, strict=True)
        ),
    )


def dice(scribe: Scribe, nodes: list[TypedNode]) -> Stack:
    cards = []
    for node in nodes:
        title = scribe.names.heading(node.name)
        front, back = (
            Face("text", "teal", title, blocks=die_rows(scribe, node)),
            Face("emblem", "teal", title),
        )
        cards.append(Cutout(f"the die `{node.name}`", node.place, front, back))
    return Stack(scribe.phrases.text("Dice"), cards, kind="die")


def markers(scribe: Scribe) -> Stack:
    """Call it last: each `once` adds one."""
    title = scribe.phrases.text("Marker")
    icon, markers = scribe.names.icon, scribe.names.markers().items()
    return tokens(
        scribe, [token(title, "amber", icon=icon(name), mark=str(number)) for number, name in markers]
    )


def number_shown(value: int) -> str:
    return signed(value).lstrip("+")
