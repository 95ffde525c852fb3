"""How much is left to do, for a thousand states at once: the size of a relaxed plan for each.

A number stands for a yes or no in all of the states, with a byte for each. So one `&` serves them all.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import reduce
from operator import add, or_
from typing import NamedTuple, TypeAlias

from ....runtime.missions.travel import WHERE_TO
from ..diagrams.space import Mask
from ..sketch.legs import Target
from ..sketch.threads import Thread
from .estimating import LESS, MORE, Aversions, Condition, ValueFact
from .graph import Label, Slot, StoryState
from .packing import Packed, unpacked
from .problem import Problem

Lanes: TypeAlias = int

JOURNEY, SUBGOAL = 6, 3  # what each counts for. Each unit that an amount is short counts for 1
_FAR = 12  # units, beyond which a shortfall is counted no further
_STOCK = 6  # units, beyond which it is not worth more
_RISKY = 2 * JOURNEY
_MISSED = 10 * JOURNEY  # an errand that can no longer be done
_FULL = 255
_TEXT = "utf-16-le" if sys.byteorder == "little" else "utf-16-be"


class _Rule(NamedTuple):
    needs: tuple[Hashable, ...]
    gives: tuple[Hashable, ...]


class _Test(NamedTuple):
    """Of a slot. The tables are for `str.translate`."""

    condition: int
    holds: str
    shortfall: str  # for an amount


class Gauge:
    """For the states that can follow this one within its run.

    No change to the `frozen` slots is counted on. A card's check counts for its risk. With `errands`, it
    measures the way to as many of those as can be had, and not to the problem's goal.

    If it `hoards`, a stock counts too: no relaxed plan sees that one purchase leaves less for the next.
    """

    def __init__(
        self,
        problem: Problem,
        start: StoryState,
        frozen: Collection[Slot],
        risks: Mapping[Label, int],
        errands: Sequence[ValueFact],
        *,
        hoards: bool,
    ) -> None:
        self._graph, self._estimator = graph, estimator = problem.graph, problem.estimator
        goals = [*map(estimator.number, errands)] or sorted(problem.goals())  # they may add facts
        self.has_errands = bool(errands)
        self._facts: dict[Hashable, ValueFact] = dict(estimator.facts.items())
        rules, conditions = _relevant([*self._rules(problem, start, frozen)], goals)
        risky = [
            one
            for one in rules
            if any(risks.get(need, 0) > _RISKY for need in one.needs if type(need) is Thread)
        ]
        rules = [*(one for one in rules if one not in risky), *risky]
        self._safe = len(rules) - len(risky)  # the others are a last resort
        self._numbers = numbers = {condition: number for number, condition in enumerate(conditions)}
        self._goals = [numbers[one] for one in goals]
        self._needs = [[numbers[one] for one in rule.needs] for rule in rules]
        self._gives = [[numbers[one] for one in rule.gives if one in numbers] for rule in rules]
        self._users = [list[int]() for _ in conditions]
        for rule, needs in enumerate(self._needs):
            for need in needs:
                self._users[need].append(rule)
        self._weights, self._tests = [0] * len(conditions), defaultdict[Slot, list[_Test]](list)
        for condition, number in numbers.items():
            if type(condition) is Thread:
                self._weights[number] = risks.get(condition, 0)
            elif fact := self._facts.get(condition):
                self._tests[fact.slot].append(self._test(number, fact))
                self._weights[number] = SUBGOAL * (fact.slot in estimator.lasting - graph.amounts)
        self._stocks = {
            slot: self._room_in(slot) for slot in self._tests if hoards and self._is_used_up(slot)
        }
        for room in graph.sketch.rooms.values():
            for number in self._at([room.entering] if room.entering else []):
                self._weights[number] = JOURNEY
        # As if the group could always leave. Then all lanes go the same way, and at the same time.
        posts = graph.sketch.rooms[None].posts
        self._outside = self._at([one for one in posts if one.point and one.point.question is WHERE_TO])

    @property
    def slots(self) -> Collection[Slot]:
        """Those that can matter to the goal."""
        return self._tests.keys()

    def _is_used_up(self, slot: Slot) -> bool:
        inferences = (one for one in self._estimator.inferences if ValueFact(slot, LESS) in one.gives)
        return slot not in self._graph.clock and any(one.arc and one.arc.thread for one in inferences)

    def _room_in(self, slot: Slot) -> str:
        """How far each value is short of a full stock."""
        full = min(len(self._graph.values[slot]) - 1, _STOCK)
        return "".join(chr(max(0, full - one)) for one in range(len(self._graph.values[slot])))

    def _at(self, posts: Sequence[Target]) -> list[int]:
        conditions = map(self._estimator.number, posts)
        return [self._numbers[one] for one in conditions if one in self._numbers]

    def _rules(self, problem: Problem, start: StoryState, frozen: Collection[Slot]) -> Iterator[_Rule]:
        """An amount that can rise comes to each value above its own, and likewise below."""
        estimator, drifts = self._estimator, set[ValueFact]()
        for inference in estimator.in_order(start, Aversions(barred=problem.barred, frozen=frozen)):
            changes = [one for one in inference.gives if one.slot not in frozen]
            gives: list[Hashable] = [one for one in changes if one.mask in (MORE, LESS)]
            for slot, given in changes:
                gives += [one for mask, one in estimator.facts_of.get(slot, ()) if given > 0 and mask & given]
            checks = (arc.thread,) if (arc := inference.arc) and arc.is_a_check else ()
            yield _Rule((), checks)
            yield _Rule((*inference.needs, *checks), (*gives, inference.reaches))
            for drift in [one for one in changes if one.mask in (MORE, LESS) and one not in drifts]:
                drifts.add(drift)
                for mask, condition in estimator.facts_of.get(drift.slot, ()):
                    side = ValueFact(drift.slot, _origins(mask, drift.mask))
                    self._facts[side] = side
                    yield _Rule((drift, side), (condition,))

    def _test(self, condition: int, fact: ValueFact) -> _Test:
        numbers = range(len(self._graph.values[fact.slot]))
        good = [one for one in numbers if fact.mask >> one & 1]
        distances = (min([_FAR, *(abs(one - other) for other in good)]) for one in numbers)
        return _Test(
            condition,
            "".join([chr(fact.mask >> one & 1) for one in numbers]),
            "".join(map(chr, distances)) if fact.slot in self._graph.amounts else "",
        )

    def distances(self, posts: Sequence[Target], states: Sequence[Packed]) -> list[int | None]:
        """`None` for a state from which no goal can follow."""
        if not states:
            return []
        count, size = len(states), len(self._graph.variables)
        every, holds = int.from_bytes(b"\1" * count), [0] * len(self._users)
        text = b"".join([one.to_bytes(2 * size, sys.byteorder) for one in states]).decode(_TEXT)
        varies = unpacked(reduce(or_, map(states[0].__xor__, states)), size)

        def lanes_of(slot: Slot, table: str) -> Lanes:
            if not varies[slot]:
                return every if (each := ord(table[ord(text[slot])])) == 1 else every * each
            return int.from_bytes(text[slot::size].translate(table).encode())

        for slot, tests in self._tests.items():
            for test in tests:
                holds[test.condition] = lanes_of(slot, test.holds)
        standing = defaultdict[Target, bytearray](lambda: bytearray(count))
        for lane, post in enumerate(posts):
            standing[post][lane] = 1
        for post, lanes in standing.items():
            for condition in self._at([post]):
                holds[condition] = int.from_bytes(lanes)
        for condition in self._outside:
            holds[condition] = every
        history = self._spread(holds, every)
        needed, hopeful = [0] * len(holds), 0
        for goal in self._goals:
            needed[goal], hopeful = (
                holds[goal] & (every if self.has_errands else ~hopeful),
                hopeful | holds[goal],
            )
        terms = self._traced_back(history, needed)
        terms += [((every ^ holds[goal]) * _MISSED, _MISSED) for goal in self._goals if self.has_errands]
        for slot, tests in self._tests.items():
            terms += [
                (lanes_of(slot, test.shortfall) & needed[test.condition] * _FULL, _FAR)
                for test in tests
                if test.shortfall and needed[test.condition]
            ]
        for slot, table in self._stocks.items():
            wanted = reduce(or_, (needed[test.condition] for test in self._tests[slot]))
            terms.append((lanes_of(slot, table) & wanted * _FULL, _STOCK))
        totals = zip(_summed(terms, count), hopeful.to_bytes(count), strict=True)
        return [total if is_hopeful else None for total, is_hopeful in totals]

    def _spread(self, holds: list[Lanes], every: Lanes) -> list[tuple[int, Lanes, list[int]]]:
        """Returns each condition as it has come to hold: in which lanes, and by which others."""
        history, all_needs, all_gives, users = [], self._needs, self._gives, self._users
        due, rule = bytearray(b"\1" * len(all_needs)), 0
        while (rule := due.find(1, rule, self._safe)) >= 0 or (rule := due.find(1)) >= 0:
            due[rule], lanes = 0, every
            for condition in all_needs[rule]:
                if holds[condition] is not every:
                    lanes = holds[condition] if lanes is every else lanes & holds[condition]
            for condition in all_gives[rule] if lanes else ():
                if (old := holds[condition]) is not every and (new := old | lanes if old else lanes) != old:
                    holds[condition] = every if new == every else new
                    history.append((condition, new ^ old, all_needs[rule]))
                    for user in users[condition]:
                        due[user] = 1
        return history

    def _traced_back(
        self, history: Sequence[tuple[int, Lanes, list[int]]], needed: list[Lanes]
    ) -> list[tuple[Lanes, int]]:
        """Fills in what is needed. Returns what each subgoal counts for, and the most that that can be."""
        gained = defaultdict[int, Lanes](int)
        for condition, lanes, needs in reversed(history):
            if needed[condition] and (used := needed[condition] & lanes):
                for one in needs:
                    needed[one] |= used
                if self._weights[condition]:
                    gained[condition] |= used
        return [(lanes * self._weights[one], self._weights[one]) for one, lanes in gained.items()]


def _origins(mask: Mask, drift: Mask) -> Mask:
    """The values from which it can drift to one of these."""
    return (1 << mask.bit_length()) - 1 if drift == MORE else -(mask & -mask)


def _relevant(rules: Sequence[_Rule], goals: Sequence[Condition]) -> tuple[list[_Rule], list[Hashable]]:
    """The rules and the conditions from which a goal may follow."""
    givers = defaultdict[Hashable, list[_Rule]](list)
    for rule in rules:
        for condition in rule.gives:
            givers[condition].append(rule)
    conditions: list[Hashable] = [*goals]
    seen = set(conditions)
    for condition in conditions:  # it grows
        for rule in givers[condition]:
            conditions += [one for one in rule.needs if one not in seen]
            seen.update(rule.needs)
    return [rule for rule in dict.fromkeys(rules) if not seen.isdisjoint(rule.gives)], conditions


def _summed(terms: Sequence[tuple[Lanes, int]], count: int) -> list[int]:
    """Each term comes with its greatest value, since no lane may spill over into the next."""
    parts, room = [0], _FULL
    for lanes, most in terms:
        if most > room:
            parts.append(0)
            room = _FULL
        parts[-1], room = parts[-1] + lanes, room - most
    return reduce(lambda totals, part: list(map(add, totals, part.to_bytes(count))), parts, [0] * count)
