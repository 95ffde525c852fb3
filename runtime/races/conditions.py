"""What a race's own actions ask of a player, part by part, as far as the player may know."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from ..common.decks import Card
from ..common.routines import Rule
from ..kernel.errors import ContentError
from ..kernel.events import PUBLIC
from ..kernel.flows import Getter
from ..kernel.state import State
from ..kernel.text import unstyled
from ..words.expressions import THE_READER, AmountOf, Expr, Holds, Logic, MemberOf, RuleCall, walk
from ..words.fields import conditions_of
from ..words.linker import Linker
from ..words.nodes import TypedNode
from .rules import RaceAction, RaceRules


@dataclass(frozen=True)
class Need:
    condition: Expr
    sentence: str  # the writer's, where it is a rule that has one
    is_met: bool


@dataclass(frozen=True)
class ClosedAction:
    """One whose condition does not hold."""

    name: str
    title: str
    needs: tuple[Need, ...]


def closed_actions(state: State, seat: int) -> Iterator[ClosedAction]:
    race = state.rules_as(RaceRules)
    for action in race.actions.values():
        needs = []
        with suppress(ContentError):  # a part may make sense only where those before it hold
            for condition, holds in _parts(action, are_hands_hidden=bool(race.secrecy)):
                is_met = bool(holds(state, (seat, PUBLIC)))
                needs.append(Need(condition, _sentence(state, seat, action.link, condition), is_met))
        if not all(need.is_met for need in needs):
            yield ClosedAction(action.name, action.label, tuple(needs))


@lru_cache(maxsize=256)
def _parts(action: RaceAction, *, are_hands_hidden: bool) -> list[tuple[Expr, Getter]]:
    condition, link = action.node.expression("only_if"), action.link
    return [
        (part, link.getter(part))
        for part in (_sides(condition) if condition else ())
        if not any(_is_hidden(link, one, are_hands_hidden) for one in within_rules([part], link.nodes))
    ]


def _sides(condition: Expr) -> list[Expr]:
    if isinstance(condition, Logic) and condition.how == "and":
        return _sides(condition.left) + _sides(condition.right)
    return [condition]


def within_rules(expressions: Iterable[Expr], declared: Mapping[str, TypedNode]) -> Iterator[Expr]:
    """All that stands within them, and within the rules that they name."""
    pending, seen = list(expressions), set()
    while pending:
        for one in walk(pending.pop()):
            yield one
            if isinstance(one, RuleCall) and one.name not in seen:
                seen.add(one.name)
                pending += conditions_of(declared[one.name])


def _is_hidden(link: Linker, read: Expr, are_hands_hidden: bool) -> bool:
    """A flag, a counter without a title, or another's hidden hand."""
    match read:
        case AmountOf(name, owner) if isinstance(link.thing(name), Card):
            return are_hands_hidden and owner not in (None, THE_READER)
        case AmountOf(name):
            thing = link.thing(name)
            return thing.kind.name == "flag" or (thing.kind.name == "counter" and not thing.title)
        case Holds(owner) | MemberOf(key="hand", owner=owner):
            return are_hands_hidden and owner != THE_READER
    return False


def _sentence(state: State, seat: int, link: Linker, condition: Expr) -> str:
    if not isinstance(condition, RuleCall):
        return ""
    rule: Rule
    rule, its_env = link.invocation(condition.name, condition.arguments, ("rule",))
    return unstyled(rule.text(state, its_env(state, (seat, PUBLIC)))) if rule.text else ""
