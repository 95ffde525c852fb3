"""The pieces that any rule system can have: decks, tracks for counters, and markers for flags."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...runtime.kernel.text import unstyled
from ...runtime.words.nodes import TypedNode
from .dice import die_table
from .expressions import signed
from .phrases import Gap, capitalised, heading
from .pieces import TOKEN, Block, Blocks, Cutout, Face, Stack, plain
from .scribe import Scribe, Viewpoint

COLOURS = ("violet", "red", "green", "blue", "amber", "teal")
BRIEF = 160  # characters; a card with no more, and no instructions, is set in the centre
LONGEST_TRACK = 36  # a counter with more values is written down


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
    colour = COLOURS[len(names.packed) % len(COLOURS)]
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
        " + ".join(map(scribe.names.symbol, face)) if isinstance(face, tuple) else _number(int(face))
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


def tracks(scribe: Scribe, counters: list[TypedNode], players: int) -> Iterator[Stack]:
    """A card for each counter, with a token to move along it."""
    cards, pointers, piles = [], 0, []
    for node in counters:
        if scribe.names.is_tokens(node.name):
            title = unstyled(scribe.names(node.name)).removesuffix(scribe.names.sign(node.name))
            pile = token(title, "violet", node.number("supply"), icon=scribe.names.icon(node.name) or "ring")
            piles.append(pile._replace(name=f"the counter `{node.name}`", place=node.place))
            continue
        counter: Any = scribe.names.things[node.name]
        start = node.number("start", min(max(0, counter.low), counter.high))
        first = {} if node.name in scribe.names.set_up else {"start": _number(start)}
        gaps: dict[str, Gap] = {"low": _number(counter.low), "high": _number(counter.high), **first}
        if "supply" in node:
            gaps["supply"] = node.number("supply")
        copies, values = 1 if counter.is_common else players, range(counter.low, counter.high + 1)
        is_short = len(values) <= LONGEST_TRACK
        note: Blocks = (
            scribe.line(
                "[Start at **{start}**. ]It never leaves the track.[ All players together hold at most "
                "{supply}.]"
                if is_short
                else "Write it here.[ It starts at **{start}**.] It stays from {low} to {high}.[ All "
                "players together hold at most {supply}.]",
                "note",
                **gaps,
            ),
        )
        title = unstyled(capitalised(scribe.names(node.name)))
        kicker = scribe.phrases.text("Track for the group" if counter.is_common else "Track for one player")
        drawing = (
            {"track": [_number(value) for value in values], "start": first.get("start", "")}
            if is_short
            else {}
        )
        front = Face("text", "slate", title, kicker, blocks=note, drawing=drawing)
        back = Face("emblem", "slate", title, kicker)
        cards.append(Cutout(f"the counter `{node.name}`", node.place, front, back, copies))
        pointers += copies * is_short
    yield Stack(scribe.phrases.text("Tracks"), cards, kind="track")
    yield tokens(scribe, piles + [token(scribe.phrases.text("Pointer"), "slate", icon="ring")] * pointers)


def markers(scribe: Scribe) -> Stack:
    """Call it last: each `once` adds one."""
    title = scribe.phrases.text("Marker")
    names = scribe.names
    flags = [(key, number) for key, number in names.series["flag"].items() if key in names.mentioned]
    return tokens(scribe, [token(title, "amber", icon=names.icon(str(key)), mark=str(n)) for key, n in flags])


def _number(value: int) -> str:
    return signed(value).lstrip("+")
