"""Which hosts can be `you` at each line, as far as conditions and seals name hosts. It errs towards all."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeAlias

from ...runtime import Game
from ...runtime.missions.items import Item
from ...runtime.missions.locations import FIRST_CARD
from ...runtime.words.expressions import (
    THE_READER,
    Comparison,
    Expr,
    ListOf,
    Logic,
    RuleCall,
    ThingName,
    Unary,
    conjunction,
    substituted,
)
from ...runtime.words.fields import conditions_of
from ...runtime.words.nodes import TypedNode
from ..sites import Site, mission_of

Hosts: TypeAlias = frozenset[str]

# Within any other word, `you` may be someone else.
_KEEP_THE_READER = {
    *("if", "elif", "else", "once", "may", "choose", "option", "pick", "draw from", "ask", "answer", "wrong"),
    *("do", "routine", "card", "story card", "interaction", "power", "conflict", "outcome", "won"),
}
_ANY_THING = ""


class _Reading(NamedTuple):
    hosts: Hosts
    known: Mapping[str, Expr]  # the parameters that stand for things
    is_in_hand: bool  # the check of a card that one agent holds is offered to nobody else


class Readers:
    def __init__(self, game: Game) -> None:
        self._game, self._all = game, frozenset(host.name for host in mission_of(game).hosts)
        self._of_steps: dict[int, Hosts] = defaultdict(frozenset)
        self._takers: dict[str, Hosts] = defaultdict(frozenset)
        self._called: set[Hashable] = set()
        for node in game.declared.values():
            if node.word.key not in ("routine", "card"):  # these count where something names them
                self._visit(node, _Reading(self._all, {}, False))

    def may_take(self, site: Site, host: str) -> bool:
        return host in self._of_steps.get(id(site.step), self._all)

    def may_hold(self, item: Item, holder: str) -> bool:
        takers = self._takers[item.name] | self._takers[_ANY_THING]
        return holder in takers or (bool(takers) and (item.is_traded or holder not in self._all))

    def _visit(self, node: TypedNode, outer: _Reading) -> None:
        reading = self._within(node, outer)
        if node.word.key in ("check", "conflict"):
            self._of_steps[id(self._game.running_form(node))] |= reading.hosts
        for slot, thing, arguments in node.references():
            named = substituted(thing, outer.known)
            name = named.name if isinstance(named, ThingName) else _ANY_THING
            if slot.gives or (slot.calls and name):
                is_own = node.word.key in ("take", "gain")
                self._takers[name] |= outer.hosts if is_own else self._all
            if (callee := self._game.declared.get(name)) and callee.word.key in ("routine", "card"):
                self._call(callee, [substituted(one, outer.known) for one in arguments], reading)
        for step in node.body():
            self._visit(step, reading)
        rest = outer.hosts & self._passing(node, outer, truth=False)
        for part in node.parts():
            if part.word.follows and node.word.key == "if":
                self._visit(part, outer._replace(hosts=rest))
                rest &= self._passing(part, outer, truth=False)
            elif node.word.key == "host" and part.word.key in ("interaction", "power"):
                self._visit(part, reading._replace(hosts=frozenset([node.name])))
            else:
                self._visit(part, reading)

    def _call(self, callee: TypedNode, arguments: list[Expr], reading: _Reading) -> None:
        pairs = zip(callee.parameters, arguments, strict=False)
        known = {name: one for name, one in pairs if isinstance(one, ThingName)}
        if (key := (callee.name, reading.hosts, reading.is_in_hand, *known.items())) not in self._called:
            self._called.add(key)
            self._visit(callee, reading._replace(known=known))

    def _within(self, node: TypedNode, outer: _Reading) -> _Reading:
        key = node.word.key
        if key == "story card" and node.name != FIRST_CARD:
            holders = [node, self._game.declared.get(node.text("pattern"), node)]
            seals = [part for holder in holders for part in holder.parts() if part.word.seals]
            return _Reading(self._passing(seals[0], outer, truth=True) if seals else self._all, {}, True)
        if key == "as" and isinstance(player := node.expression("player"), ThingName):
            return _Reading(frozenset([player.name]), outer.known, False)
        if key in ("if", "elif", "option"):
            return outer._replace(hosts=outer.hosts & self._passing(node, outer, truth=True))
        if key in _KEEP_THE_READER or (key == "check" and outer.is_in_hand):
            return outer
        return _Reading(self._all, outer.known, False)

    def _passing(self, node: TypedNode, reading: _Reading, *, truth: bool) -> Hosts:
        condition = (
            node.expression("condition")
            if node.word.key in ("if", "elif", "option") or node.word.seals
            else None
        )
        return self._for_whom(substituted(condition, reading.known), truth=truth) if condition else self._all

    def _for_whom(self, condition: Expr, *, truth: bool) -> Hosts:
        """The hosts for whom the condition may have this truth."""
        match condition:
            case Unary("not", inner):
                return self._for_whom(inner, truth=not truth)
            case Logic(how, left, right):
                first, second = self._for_whom(left, truth=truth), self._for_whom(right, truth=truth)
                return first & second if (how == "and") == truth else first | second
            case RuleCall(name, arguments):
                rule = self._game.declared[name]
                known = dict(zip(rule.parameters, arguments, strict=True))
                is_plain = all(isinstance(one, ThingName) for one in arguments)
                whole = substituted(conjunction(conditions_of(rule)), known)
                return self._for_whom(whole, truth=truth) if is_plain else self._all
            case Comparison("==" | "!=" | "in" as how, left, right) if left == THE_READER:
                options = right.items if isinstance(right, ListOf) else [right]
                named = frozenset(one.name for one in options if isinstance(one, ThingName))
                if len(named) == len(options):
                    return self._all & named if (how != "!=") == truth else self._all - named
        return self._all
