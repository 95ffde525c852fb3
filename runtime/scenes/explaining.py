"""Where a number comes from, as the players are told. Nothing here reads a state, so a proof pays nothing."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..common.comparing import ROLLED, added_up, is_on_show
from ..common.counters import Counter
from ..kernel.actions import Reason
from ..kernel.phrasebook import Phrasebook, deferred, marked
from ..kernel.state import State
from ..kernel.things import Thing
from ..words.expressions import AmountOf, Arithmetic, BuiltIn, Expr, Integer, LocalName, terms, walk
from ..words.linker import Linker
from ..words.nodes import TypedNode
from ..words.slots import INLINE_ROLL
from .cards import CardFace, Harm
from .script import SceneScript

CORNERS = {"left": marked("left number"), "right": marked("right number")}

_THE_SCENE = deferred(marked("A rule of this scene"))


def attributed(link: Linker) -> Callable[[State, Reason], None]:
    """How to note what the line in hand does, under the name of the card or character that has it."""
    source: Thing = link.thing(link.path.partition(".")[0])

    def note(state: State, effect: Reason) -> None:
        if source.kind.name == "routine":  # its name is only for its writer
            state.note(effect.template, *effect.values)
        else:
            state.note(
                "{}: {}", _THE_SCENE if isinstance(source, SceneScript) else source.label, effect.worded
            )

    return note


class CornerUse(NamedTuple):
    corner: str
    things: tuple[Thing, ...]  # harms, and counters that the players see

    def worded(self, tr: Phrasebook) -> str:
        things = tr.listed(one.label_in(tr) for one in self.things)
        return tr("The {} counts for {}.", tr(CORNERS[self.corner]), things)


def corner_uses(action: TypedNode, things: dict[str, Thing]) -> tuple[CornerUse, ...]:
    """What the action's own lines change by a card's corner numbers."""
    found: dict[str, dict[Thing, None]] = {corner: {} for corner in CORNERS}
    for line in _own_lines(action):
        for corner in filter(None, map(_corner, walk(*line.expressions(shown=False)))):
            named = (things.get(getattr(thing, "name", "")) for _, thing, _ in line.references())
            found[corner] |= {one: None for one in named if isinstance(one, Harm | Counter) and one.title}
    return tuple(CornerUse(corner, tuple(changed)) for corner, changed in found.items() if changed)


def _own_lines(node: TypedNode) -> Iterator[TypedNode]:
    """An action within it has a card of its own."""
    for line in node.inner():
        if "results" not in line.word.holds or line.word.role != "instruction":
            yield line
            yield from _own_lines(line)


class AmountParts:
    """An amount as a sum: the card's corners, the rest that has a name, and the plain numbers."""

    def __init__(self, amount: Expr, link: Linker) -> None:
        self.corners: list[tuple[int, str]] = []  # each with its factor
        self._plain = 0
        sources: list[Thing | str | None] = []
        for sign, term in terms(amount):
            factor, rest = _factored(term)
            if isinstance(term, Integer):
                self._plain += sign * term.value
            elif corner := _corner(rest):
                self.corners.append((sign * factor, corner))
            else:
                leaves = (one for one in walk(term) if not isinstance(one, Integer | Arithmetic))
                sources += [_source(one, link) for one in leaves] or [None]
        # What the players cannot see is told only as a part of the plain number.
        self._sources = [] if None in sources else list(dict.fromkeys(filter(None, sources)))
        self.is_telling = bool(self.corners or self._sources)

    def worded(self, total: int, face: CardFace | None, tr: Phrasebook) -> str:
        parts: list[tuple[int, str]] = []  # each one's sign, and its text
        for factor, corner in self.corners:
            value = getattr(face, corner, 0)
            total -= factor * value
            times = f"{abs(factor)} × " if abs(factor) != 1 else ""
            parts.append((factor, f"{times}{value} ({tr(CORNERS[corner])})"))
        if self._sources:
            rest, total = total - self._plain, self._plain
            names = (tr(one) if isinstance(one, str) else one.label_in(tr) for one in self._sources)
            parts.append((rest, f"{abs(rest)} ({tr.listed(names)})"))
        parts += [(total, str(abs(total)))] if total else []
        return added_up(parts)


def _corner(expression: Expr) -> str:
    name = expression.key.removesuffix(" in result") if isinstance(expression, BuiltIn) else ""
    return name if name in CORNERS else ""


def _factored(term: Expr) -> tuple[int, Expr]:
    match term:
        case Arithmetic("*", Integer(factor), rest) | Arithmetic("*", rest, Integer(factor)):
            return factor, rest
    return 1, term


def _source(leaf: Expr, link: Linker) -> Thing | str | None:
    match leaf:
        case BuiltIn():
            return CORNERS.get(_corner(leaf))
        case LocalName(name) if name.startswith(INLINE_ROLL):
            return ROLLED
        case AmountOf(name, None) if is_on_show(name, link):
            thing: Thing = link.thing(name)
            return thing
    return None
