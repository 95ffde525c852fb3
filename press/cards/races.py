"""A race on paper: its board, its prizes, and its rules with their variants."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...runtime.language import VOCABULARY
from ...runtime.races.board import layout_of
from ...runtime.words.expressions import Arithmetic, Integer
from ...runtime.words.nodes import TypedNode
from .phrases import Gap
from .pieces import BOARD, Block, Blocks, Box, Cutout, Face, PrintError, Section, Stack, plain
from .race_summary import INVOKED, Summary
from .rulebook import races as rulebook
from .scribe import OPEN, Scribe

LONGEST_RING = 100  # fields; any more would be too small for a pawn

_RACE = VOCABULARY.declarations["race"]
_UNPRINTED = ("prologue", "worth", "picture", "ring", "pentagram")


def pack(scribe: Scribe, names: list[str], box: Box) -> None:
    nodes, text = scribe.names.nodes, scribe.phrases.text
    variants = [name for name in names if nodes[name].text("base") in names]
    boards = []
    for name in names:
        with scribe.writing(f"the race `{name}`", place := scribe.names.place(name)):
            if name not in variants:
                node, title = inherited(nodes, name), scribe.names.heading(name)
                box.chapters.append(Section(title, place, rules(scribe, node), node.text("picture")))
            if name not in variants or _has_a_board(nodes[name]):
                boards.append(_board(scribe, name))
    box.chapters.append(Section(text("Fields and terms"), None, reference(scribe, names)))
    if variants:
        blocks = tuple(block for name in variants for block in _variant(scribe, nodes[name]))
        box.chapters.append(Section(text("Variants"), scribe.names.place(variants[0]), blocks))
    box.stacks += [
        Stack(text("Boards"), boards, (BOARD,), kind="board"),
        *(_prizes(scribe, node) for node in scribe.names.declared["prizes"]),
    ]
    scribe.names.mentioned |= {deck.name for name in names for deck in _race(scribe, name).decks}


def _race(scribe: Scribe, name: str) -> Any:
    return scribe.names.things[name]


def inherited(nodes: dict[str, TypedNode], name: str) -> TypedNode:
    node = nodes[name]
    return node.over(inherited(nodes, node.text("base")), "actions") if "base" in node else node


def _has_a_board(race: TypedNode) -> bool:
    return "ring" in race or "pentagram" in race


def gaps(scribe: Scribe, node: TypedNode) -> dict[str, Gap]:
    """For the paragraphs of the rules."""
    race = _race(scribe, node.name)
    return {
        "players": scribe.expressions.tree(
            Arithmetic("range", Integer(race.players[0]), Integer(race.players[-1])), {}
        ),
        "ring_die": race.ring_die,
        "rounds": race.rounds,
        "banishment": race.banishment,
        "standing": scribe.expressions.tree(node.expression("standing") or INVOKED, {}),
        **({"pentagram": "", "pentagram_die": race.pentagram_die} if race.track.tips else {}),
    }


def aim(scribe: Scribe, node: TypedNode) -> Blocks:
    """The race's story, and how it ends."""
    summary = Summary(scribe, node)
    return (
        *scribe.block(node, "prologue", OPEN),
        *scribe.phrases.page(rulebook.END_HEADING),
        *summary.ends(),
        *scribe.phrases.page([*rulebook.END, rulebook.PRIZES], **gaps(scribe, node), **summary.features),
    )


def rules(scribe: Scribe, node: TypedNode) -> Blocks:
    summary = Summary(scribe, node)
    page = partial(scribe.phrases.page, **gaps(scribe, node), **summary.features)
    desert = (*page(rulebook.DESERT), *scribe.members(node, OPEN, only=["release", "escape"]))
    purposes = tuple(summary.purposes().values())
    return (
        *aim(scribe, node),
        *page(rulebook.SETUP),
        *scribe.members(
            node.having({"hands": node.text("hands") or "open"}),
            OPEN,
            only=["without", "hands", "teams", "dealt_out", "setup"],
        ),
        *page([*rulebook.TURN, *[rulebook.USE] * ("actions" in node)]),
        *scribe.members(node, OPEN, only=["actions", "lap"]),
        *(desert if "desert" in summary.features else ()),
        *((*page(rulebook.PURPOSES), *purposes) if purposes else ()),
    )


def reference(scribe: Scribe, races: list[str]) -> Blocks:
    """The fields, and the terms that any of these races uses."""
    summaries = [Summary(scribe, inherited(scribe.names.nodes, name)) for name in races]
    used = {feature for summary in summaries for feature in summary.features}
    terms = [
        paragraph for feature, section in rulebook.TERMS.items() if feature in used for paragraph in section
    ]
    return (*_fields(scribe, races), *scribe.phrases.page(terms))


def _variant(scribe: Scribe, node: TypedNode) -> Iterator[Block]:
    keys = [word.into for word in VOCABULARY.members[_RACE].values() if word.key not in _UNPRINTED]
    yield Block("heading", plain(scribe.names.heading(node.name)))
    own_board: dict[str, Gap] = {"board": ""} if _has_a_board(node) else {}
    yield scribe.line(
        "Play {base}[{board} on this variant’s board]. What stands here replaces the same "
        "rule there; an action is added.",
        "prose",
        base=scribe.names(node.text("base")),
        **own_board,
    )
    with scribe.writing(f"the race `{node.name}`", node.place):
        yield from scribe.block(node, "prologue", OPEN)
        yield from scribe.members(node, OPEN, only=keys)


def _fields(scribe: Scribe, races: list[str]) -> Iterator[Block]:
    names = scribe.names
    yield from scribe.phrases.page(rulebook.FIELDS)
    for key in dict.fromkeys(key for name in races for key in layout_of(_race(scribe, name).track).key):
        with scribe.writing(f"the field `{key.name}`", names.place(key.name)):
            if blocks := scribe.body(names.nodes[key.name], OPEN):
                yield scribe.line("{field} ({mark}):", "when", blocks, field=names(key.name), mark=key.mark)


def _board(scribe: Scribe, name: str) -> Cutout:
    names, track = scribe.names, _race(scribe, name).track
    if track.ring_length > LONGEST_RING:
        raise PrintError(f"its ring has {track.ring_length} fields, and a board has room for {LONGEST_RING}")
    layout = layout_of(track)
    looks = {key.name: {"mark": key.mark, "colour": key.colour} for key in layout.key}
    prizes = {field for node in names.declared["prizes"] for field in node.names("fields")}
    spots = {
        spot.number: {"x": spot.x, "y": spot.y, **looks[spot.field]}
        | {"label": names.title(spot.field) if spot.field in prizes else ""}
        for spot in track.spots
    }
    drawing = {
        "ring": [spots[spot.number] for spot in layout.ring],
        "inner": [spots[spot.number] for spot in layout.pentagram],
        "tips": [spots[spot.number] for spot in layout.tips],
        "bridges": [(spots[gate], spots[tip]) for gate, tip in track.across.items() if gate < tip],
        "key": [
            {**looks[key.name], "title": names.title(key.name), "about": key.about} for key in layout.key
        ],
        "start": scribe.phrases.text("Start"),
        "desert": scribe.phrases.text("Desert"),
    }
    title = names.heading(name)
    front = Face("race", "brown", title, drawing=drawing)
    return Cutout(f"the board of `{name}`", names.place(name), front, Face("emblem", "brown", title))


def _prizes(scribe: Scribe, node: TypedNode) -> Stack:
    names, pieces = scribe.names, []
    for field in node.names("fields"):
        front, back = (
            Face(
                "emblem",
                colour,
                names.heading(field),
                names.title(node.name),
                icon=icon,
                footer=state,
            )
            for colour, icon, state in (
                ("amber", "sun", scribe.phrases("Invoked")),
                ("slate", "moon", scribe.phrases("Dormant")),
            )
        )
        pieces.append(Cutout(f"the prize `{field}`", names.place(field), front, back))
    return Stack(names.heading(node.name), pieces, kind="prize")
