"""One gamble in one way of playing it, over the situations in which it is met."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from ...runtime.kernel.flows import LOCALS, YOU
from ...runtime.kernel.state import NONSENSE
from ..equations import Rational, rational
from .absorbing import final_chances
from .chain import Chain, Effort, TooLargeError
from .finding import Gamble
from .meeting import Meeting, Meetings
from .results import NEVER_ENDS, Distribution, Figures, Gauges, Result, result_of

_TERMS_IN_A_MOVE = 15  # as many can be added up in the time that a move takes
_WHO, _PARTY, _PASSED = "who rolls", "the party", "what was picked, drawn or passed on"
_OTHERS = "what the others have"


class Measured(NamedTuple):
    """One situation, and all that can come of it."""

    you: str
    party: tuple[str, ...]
    given: dict[str, int]  # the counters, things and flags that the gamble looks at or changes
    results: Distribution
    figures: Figures
    labels: dict[str, str]  # what players call each of the `given`


class PlayOdds(NamedTuple):
    play: str  # what players do whenever they can. It is empty for plain play
    situations: Sequence[Measured]  # in which dice fall, the earliest first. There is none if it is too large
    is_complete: bool  # no game comes to another
    depends_on: tuple[str, ...] = ()
    may_depend_on: tuple[str, ...] = ()


class Study:
    def __init__(self, gamble: Gamble, chain: Chain, meetings: Meetings, gauges: Gauges) -> None:
        self.chain, self.spent, self.is_too_large = chain, 0.0, False
        self._gamble, self._meetings, self._gauges = gamble, meetings, gauges
        self._every: list[Meeting] = []
        self._measured: dict[Meeting, Measured | None] = {}
        self._values = cache(self._touched_values)
        self._causes: dict[str, None] = {}  # that are certain

    def odds(self, play: str, for_the_first: float, for_the_rest: float) -> PlayOdds:
        """It may spend so many moves on the first situation, and on all others."""
        self.is_too_large = not self._within(for_the_first, self._measure_the_first)
        has_all = not self.is_too_large and self._within(for_the_rest, self._measure_the_rest)
        found = {meeting: one for meeting in self._every if (one := self._measured.get(meeting))}
        kinds = {frozenset(one.results.items()) for one in found.values()}
        odds = PlayOdds(play, list(found.values()), has_all and self._meetings.is_complete)
        if len(kinds) < 2:
            return odds
        has_tried_all = self._within(for_the_rest / 2, partial(self._try_each_alone, found))
        others = self._other_causes(found, has_tried_all=has_tried_all)
        return odds._replace(
            depends_on=(*self._causes, *(one for one in others if one in (_WHO, _PASSED))),
            may_depend_on=tuple(one for one in others if one not in (_WHO, _PASSED)),
        )

    def _within(self, moves: float, work: Callable[[Effort], object]) -> bool:
        effort = Effort(moves)
        with suppress(TooLargeError):
            work(effort)
        self.spent += moves - effort.left
        return effort.left >= 0

    def _measure_the_first(self, effort: Effort) -> None:
        """Those in which someone has lost control count only if the dice fall in no other."""
        for meetings in (self._meetings.found, self._meetings.short):
            self._every = list(meetings[self._gamble])
            self._measure_the_rest(effort, until_one_rolls=True)
            if any(self._measured.values()):
                return

    def _measure_the_rest(self, effort: Effort, *, until_one_rolls: bool = False) -> None:
        """If one touches what the others did not, more of them can be told apart."""
        while due := [one for one in self._unlike() if one not in self._measured]:
            for meeting in due if until_one_rolls else self._extremes_first(due):
                self._measured[meeting] = self._measure(meeting, effort)
                if until_one_rolls and self._measured[meeting]:
                    return

    def _touched_values(self, meeting: Meeting, variables: tuple[int, ...]) -> dict[int, Hashable]:
        values = self._meetings.state_of(meeting).values
        return {variable: values[variable] for variable in variables}

    def _values_in(self, meeting: Meeting) -> dict[int, Hashable]:
        return self._values(meeting, self.chain.variables)

    def _unlike(self) -> Iterator[Meeting]:
        """The first of each kind that the chain can tell apart."""
        seen = set[Hashable]()
        for one in self._every:
            company = one.seats if self.chain.minds_company else one.you
            if (key := (one.env, one.owner, company, *self._values_in(one).values())) not in seen:
                seen.add(key)
                yield one

    def _extremes_first(self, meetings: list[Meeting]) -> list[Meeting]:
        """The effort may not be enough for all."""

        def size(variable: int, meeting: Meeting) -> int:
            return _size(self._values_in(meeting)[variable])

        hosts = {one.you: one for one in reversed(meetings)}.values()
        ends = [end(meetings, key=partial(size, at)) for end in (min, max) for at in self.chain.variables]
        return list(dict.fromkeys([*hosts, *ends, *meetings]))

    def _measure(self, meeting: Meeting, effort: Effort) -> Measured | None:
        """`None` if no die falls, and nothing is asked."""
        state, chain = self._meetings.state_of(meeting), self.chain
        entry = chain.entry(state, meeting.owner, meeting.env, effort)
        if not any(chain.steps[target] for target, _ in chain.steps[entry]):
            return None
        chances = final_chances(chain.steps, entry, lambda terms: effort.spend(terms / _TERMS_IN_A_MOVE))
        effort.spend(len(chances) + 2)
        gauges = self._gauges.among(chain.variables, state, meeting.env[YOU])
        before, results = [gauge.read(state) for gauge in gauges], defaultdict[Result, Rational](rational)
        for number, chance in chances.items():
            end, last = chain.ends[number], state.copy()
            for variable, value in zip(chain.variables, end.values, strict=True):
                last.values[variable] = value
            readings = zip(gauges, before, [gauge.read(last) for gauge in gauges], strict=True)
            results[result_of(self._gamble, end, last, readings)] += chance
        if endless := 1 - sum(results.values()):
            results[Result((NEVER_ENDS,))] = endless
        exact = {one: Fraction(*map(int, share.as_integer_ratio())) for one, share in results.items()}
        given = {one.name: value for one, value in zip(gauges, before, strict=True) if isinstance(value, int)}
        labels = {one.name: one.label for one in gauges}
        return Measured(meeting.you, meeting.seats, given, exact, Figures.of(exact), labels)

    # What the odds depend on

    def _try_each_alone(self, found: dict[Meeting, Measured], effort: Effort) -> None:
        """Change one variable to what it is in another situation. Near values share most of their states."""
        for base in dict.fromkeys([next(iter(found)), next(reversed(found))]):
            alike = [self._values_in(one) for one in found if (one.seats, one.you) == (base.seats, base.you)]
            for variable, value in self._values_in(base).items():
                name = self._gauges.name_of(variable, base.env[YOU]) or _OTHERS
                others = sorted(
                    dict.fromkeys(one[variable] for one in alike if one[variable] != value), key=_size
                )
                for other in [] if name in self._causes else others[:1] + others[1:][-1:]:
                    with suppress(
                        StopIteration, *NONSENSE
                    ):  # it may not go with the rest, as a hand with a deck
                        measured = self._measure(base.having(variable, other), effort)
                        if measured and measured.results != found[base].results:
                            self._causes[name] = None
                            break

    def _other_causes(self, found: dict[Meeting, Measured], *, has_tried_all: bool) -> list[str]:
        """The fewest circumstances that tell the situations apart, together with the certain ones.

        A variable that there was no time to try stays among them, if it differs at all.
        """
        rows, kinds, results = [], dict[Hashable, int](), []
        for meeting, measured in found.items():
            row = defaultdict[str, tuple[Hashable, ...]](tuple)
            for variable, value in self._values_in(meeting).items():
                row[self._gauges.name_of(variable, meeting.env[YOU]) or _OTHERS] += (
                    _as_seen_by(meeting, value),
                )
            rows.append({**row, _PARTY: meeting.seats, _PASSED: meeting.env[LOCALS:], _WHO: (meeting.you,)})
            results.append(kinds.setdefault(frozenset(measured.results.items()), len(kinds)))
        causes = [
            one for one in dict.fromkeys(name for row in rows for name in row) if one not in self._causes
        ]
        for cause in causes.copy():
            is_untried = not has_tried_all and cause not in (_PARTY, _PASSED, _WHO, _OTHERS)
            if is_untried and len({row.get(cause) for row in rows}) > 1:
                continue
            keys = [tuple(row.get(one) for one in (*self._causes, *causes) if one != cause) for row in rows]
            if len(set(zip(keys, results, strict=True))) == len(set(keys)):
                causes.remove(cause)
        return causes


def _as_seen_by(meeting: Meeting, value: Hashable) -> Hashable:
    """A thing's holders have names, but it only counts whether they are you."""
    if not isinstance(value, tuple):
        return value
    seen = ("you" if one == meeting.you else "another" if one in meeting.seats else one for one in value)
    return frozenset(Counter(seen).items())


def _size(value: object) -> int:
    return len(value) if isinstance(value, tuple) else int(value) if isinstance(value, int) else 0
