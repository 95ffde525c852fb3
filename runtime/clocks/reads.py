"""What a clock's expression reads. The compiler finds leaks with it, and the solver sorts the rules."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ..words.expressions import (
    AmountOf,
    BuiltIn,
    Comparison,
    Expr,
    Holds,
    ListOf,
    LocalName,
    Logic,
    Loop,
    MemberOf,
    RuleCall,
)

CARD, SEGMENT = "clock card", "segment"

# Where something that is read lies.
HERE, ELSEWHERE, PLACED, SHOWN, MOVE, TABLE = "here", "elsewhere", "placed", "shown", "move", "table"


class Read(NamedTuple):
    """`what` is the name of a value or member, except that a segment's value is its `total`."""

    origin: str
    what: str


Reads: TypeAlias = frozenset[Read]
Origins: TypeAlias = frozenset[str]
Definition: TypeAlias = tuple[Sequence[str], Sequence[Expr]]  # a rule's parameters and conditions

_NOWHERE: Origins = frozenset()
_VALUES = {"here": HERE, "segments": ELSEWHERE, "second_hand": ELSEWHERE, "placed": PLACED}
OF_THE_MOVE = {"held": MOVE, "played": MOVE, "leftmost": MOVE, "target": HERE, "cards_left": MOVE}
_OF_A_SEGMENT = {"value": "total", "printed": "number"}


def is_hidden(read: Read) -> bool:
    """Whether it may be the value of a card that lies face down."""
    return read.origin in (HERE, ELSEWHERE, PLACED) and read.what in ("value", "total", "first", "last")


class ReadTracer:
    def __init__(self, define: Callable[[str], Definition]) -> None:
        self._define = define
        self._of_rules: dict[tuple[str, tuple[Origins, ...]], set[Read]] = {}

    def reads(self, *expressions: Expr) -> Reads:
        found: set[Read] = set()
        self._trace(ListOf(expressions), {}, found)
        return frozenset(found)

    def _trace(self, expression: Expr, bound: Mapping[str, Origins], found: set[Read]) -> Origins:
        """Add what the expression reads, and return where the cards or segments that it gives lie."""
        match expression:
            case BuiltIn(key):
                return self._value(key, found)
            case LocalName(name):
                return bound.get(name, _NOWHERE)
            case MemberOf(of, name, owner):
                return _member(of, name, self._trace(owner, bound, found), found)
            case Loop(how, items, local, inner):
                origins = self._trace(items, bound, found)
                if how == "where" and _keeps_only_face_up(inner, local):
                    found.update(Read(origin, "face_up") for origin in origins)
                    origins = frozenset([SHOWN])
                result = self._trace(inner, {**bound, local: origins}, found)
                return {"where": origins, "each": result}.get(how, _NOWHERE)
            case RuleCall(name, arguments):
                found |= self._rule(name, tuple(self._trace(one, bound, found) for one in arguments))
                return _NOWHERE
        origins = _NOWHERE.union(*(self._trace(part, bound, found) for part in expression.parts))
        match expression:
            case AmountOf() | Holds():
                found.add(Read(TABLE, "counter"))
            case Comparison("==" | "!=" | "in") if origins - {MOVE}:
                found.update(Read(origin, "identity") for origin in origins)
        return origins if isinstance(expression, ListOf) else _NOWHERE

    def _value(self, key: str, found: set[Read]) -> Origins:
        name, _, context = key.partition(" in ")
        if context == "clock" and name in ("cards", "value"):
            return _member(SEGMENT, name, frozenset([HERE]), found)
        if context == "clock" and name in OF_THE_MOVE:
            found.add(Read(MOVE, name))
            return frozenset([OF_THE_MOVE[name]])
        found.add(Read(_VALUES.get(name, TABLE), name))
        return frozenset([_VALUES[name]]) if name in _VALUES else _NOWHERE

    def _rule(self, name: str, arguments: tuple[Origins, ...]) -> set[Read]:
        if (name, arguments) not in self._of_rules:
            found = self._of_rules[name, arguments] = set()  # before tracing, in case it leads back to itself
            parameters, conditions = self._define(name)
            self._trace(ListOf(tuple(conditions)), dict(zip(parameters, arguments, strict=False)), found)
        return self._of_rules[name, arguments]


def _member(of: str, name: str, origins: Origins, found: set[Read]) -> Origins:
    if of == SEGMENT and name in ("next", "previous", "opposite"):
        return frozenset([ELSEWHERE])
    found.update(Read(origin, _OF_A_SEGMENT.get(name, name) if of == SEGMENT else name) for origin in origins)
    return origins if name == "cards" else _NOWHERE


def _keeps_only_face_up(condition: Expr, local: str) -> bool:
    match condition:
        case Logic("and", left):
            return _keeps_only_face_up(left, local)
    return condition == MemberOf(CARD, "face_up", LocalName(local))
