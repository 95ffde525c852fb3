"""The order in which the questions are put: a few games, the sketch, more games, and the chart of it all."""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import chain
from math import inf

from ...runtime import Move
from ...runtime.kernel.machine import TABLE
from ..proving.blaming import Blame
from ..proving.budget import TOO_LONG, Budget, OutOfReachError, TooManyError
from ..proving.games.lines import Line, has_won
from ..proving.inquiry import PENDING, STOP
from ..proving.prover import Result, Unknown
from ..proving.questions import Seating
from .blaming import blame_step
from .chart import Chart
from .games import CONTRADICTION, SceneGames, is_asked
from .learning import TOO_MANY_CARDS, TooManyStatesError, chart_of
from .linking import SceneLinker
from .probe import StepProbe
from .prospects import ChartProspects
from .reducing import reduce_chart
from .regions import NO_ROOM, Atlas
from .sketch import SketchLinker, SketchProbe
from .slips import SlipProspects, is_real

# In moves.
_FIRST_LOOK, _CHALLENGE, _LOOK_AHEAD = 2_000, 300, 1_500
_SEARCH, _LONG_SEARCH = 4_000, 100_000
_SHARE_FOR_DOOM = 0.03  # of the memory, for a chart that nothing else needs
_SHARE_FOR_A_SKETCH = 0.12
_MOST_TRIES = 8  # at finding the step that costs the win
_QUIET = 10  # times as long as a report took


class SceneInquiry:
    """`report` is told the name of the question in hand, whenever the work moves on."""

    def __init__(
        self,
        link: SceneLinker,
        seatings: Sequence[Seating],
        budget: Budget,
        report: Callable[[str], None],
        *,
        reachability: bool,
    ) -> None:
        self.link, self._budget, self._tell = link, budget, report
        self.games = SceneGames(link, link.marks.values() if reachability else (), budget)
        self.wins, self.traps, self.dooms = (dict[Seating, Result]() for _ in range(3))
        self.blames: list[Blame] = []
        self.unsettled = Unknown(PENDING)
        self._ruled_out = defaultdict[Hashable, set[Seating]](set)  # of a mark or `STOP`
        self._seatings, self._starts = (
            list(seatings),
            dict[Seating, Line](),
        )  # but for those that stop at once
        self._reason = ""  # why the charts have not settled it all
        self._too_large: dict[float, int] = {}  # by share of the memory, the least party whose chart was
        self._asks_only_marks, self._next_report = False, 0.0

    def doubt(self, what: Hashable) -> str:
        return "" if len(self._ruled_out[what]) == len(self._seatings) else self.unsettled.reason

    def hangs_on(self) -> str:
        return ""

    def settle_marks(self) -> None:
        self._asks_only_marks = True
        self.settle_all()

    def settle_all(self) -> None:
        self._report("marks" if self._asks_only_marks else "win")
        sketched = (self._by_the_sketch, self._by_games) if isinstance(self.link, SketchLinker) else ()
        try:
            self._set_out()
            for stage in (self._first_look, *sketched, self._by_the_chart, self._by_long_games):
                for seating, start in self._starts.items():
                    stage(seating, start)
            self.unsettled = Unknown(self._reason or CONTRADICTION)
        except OutOfReachError as error:
            self.unsettled = Unknown(str(error))
        except MemoryError:
            self.unsettled = Unknown(NO_ROOM)
        for seating in self._starts:
            if not self._may_be_doomed(seating):
                self.dooms[seating] = Unknown("")  # the graver fault comes first

    def _report(self, question: str) -> None:
        """With thousands of seatings, a report takes longer than the work on one."""
        if (now := self._budget.spent) >= self._next_report:
            self._tell(question)
            self._next_report = self._budget.spent + (self._budget.spent - now) * _QUIET * (
                len(self._seatings) > 1
            )

    def _set_out(self) -> None:
        for seating in list(self._seatings):
            self._budget.check()
            if line := self.games.start(seating):
                self._starts[seating] = line
            else:
                self.wins[seating] = self.traps[seating] = None
                self._seatings.remove(seating)

    def _open_marks(self, seating: Seating) -> bool:
        return any(seating not in self._ruled_out[mark] for mark in self.games.unseen.values())

    def _is_open(self, seating: Seating) -> bool:
        """But for the steps that cost the win."""
        may_stop = not self.games.stops and seating not in self._ruled_out[STOP]
        is_unsettled = may_stop or seating not in self.wins or seating not in self.traps
        return self._open_marks(seating) or (is_unsettled and not self._asks_only_marks)

    def _may_be_doomed(self, seating: Seating) -> bool:
        return type(self.wins.get(seating)) is Line and self.traps.get(seating, True) is None

    # Games

    def _play(self, seating: Seating, start: Line, moves: int, *, for_marks: bool) -> None:
        def is_done() -> bool:
            return (seating in self.wins or self._asks_only_marks) and not (for_marks and self.games.unseen)

        for line in () if is_done() else self.games.wander(start, moves):
            if has_won(line) and seating not in self.wins:
                self.wins[seating] = line
            if is_done():
                break

    def _first_look(self, seating: Seating, start: Line) -> None:
        if has_won(start):
            self.wins[seating] = start
        self._play(seating, start, _FIRST_LOOK, for_marks=self._asks_only_marks or len(self._starts) > 1)

    def _by_games(self, seating: Seating, start: Line) -> None:
        moves = _SEARCH if seating in self.wins else 4 * _SEARCH
        self._play(seating, start, moves, for_marks=self._open_marks(seating))

    def _by_long_games(self, seating: Seating, start: Line) -> None:
        moves = max(_SEARCH, _LONG_SEARCH // len(self._starts))
        self._play(seating, start, moves, for_marks=self._open_marks(seating))

    # Charts

    def _prospects(self, probe: type[StepProbe], start: Line, share: float) -> ChartProspects:
        """Once random games have stayed within its reach. Raises `OutOfReachError`."""
        self._report("marks" if self._asks_only_marks else "softlock" if self.wins else "win")
        gc.collect(0)  # the last chart and its diagrams, as a proof runs without the collector
        chart = self._chart(probe, start.state.seats, share)
        reduce_chart(chart, self._budget)
        prospects = ChartProspects(Atlas(chart, self._budget).narrowed(is_real))
        for line in () if prospects.limit else self.games.wander(start, _CHALLENGE):
            if is_asked(line.state) and line.state.rest and not any(prospects.positions(line.state)):
                raise OutOfReachError(CONTRADICTION)
        return prospects

    def _chart(self, probe: type[StepProbe], seating: Seating, share: float) -> Chart:
        """One chart serves all questions, unless leaving lines out makes it too large."""
        if self.link.fateful and not self._asks_only_marks:
            try:
                return chart_of(probe(self.link, seating, supposes=True), self._budget, share)
            except TooManyStatesError:
                if not self._is_open(seating):
                    raise
        return chart_of(probe(self.link, seating), self._budget, share)

    def _can_tell_slips(self, prospects: ChartProspects) -> bool:
        return prospects.chart.supposes or not self.link.fateful

    def _rule_out(self, seating: Seating, prospects: ChartProspects, possible: set[Hashable]) -> None:
        """`possible` are the signs that the chart does not rule out."""
        if prospects.limit:
            return
        for sign, mark in self.games.unseen.items():
            if sign not in possible:
                self._ruled_out[mark].add(seating)
        if not self._asks_only_marks and not prospects.may_stop:
            self._ruled_out[STOP].add(seating)

    def _by_the_sketch(self, seating: Seating, start: Line) -> None:
        link = self.link
        assert isinstance(link, SketchLinker)
        if not self._is_open(seating):
            return
        if link.triggers.obstacle:
            self._reason = f"{TOO_MANY_CARDS}, and they set off the line at {link.triggers.obstacle}"
            return
        try:
            prospects = self._prospects(SketchProbe, start, _SHARE_FOR_A_SKETCH)
        except TooManyStatesError as error:
            self._reason = error.worded(link)
            return
        if doubt := prospects.limit or prospects.doubtful_way():
            self._reason = self._reason or f"{TOO_MANY_CARDS}, and {doubt}"
        self._rule_out(seating, prospects, prospects.signs() | link.triggers.blocks(seating))
        if self._asks_only_marks:
            return
        if not prospects.may_hope(start.state, only_wins=True):
            self.wins.setdefault(seating, None)
        if prospects.is_safe(only_wins=False):
            self.traps[seating] = None
        else:
            self._hunt(seating, start, prospects, only_wins=False)
        if self.traps.get(seating, True) is None and self.wins.get(seating, True):
            if prospects.is_safe(only_wins=True):
                self.dooms[seating] = None
            elif prospects.hopeless(only_wins=True) and self._can_tell_slips(prospects):
                self._hunt(seating, start, SlipProspects(prospects), only_wins=True)

    def _hunt(self, seating: Seating, start: Line, prospects: ChartProspects, *, only_wins: bool) -> None:
        """For a real game that the sketch shows to be hopeless."""
        if not prospects.hopeless(only_wins=only_wins):
            return
        tries, had_hope = _MOST_TRIES, True
        for line in chain([start], self.games.wander(start, _SEARCH)):
            if not is_asked(line.state) or (only_wins and self.link.is_within_fate(line.state.stacks[TABLE])):
                continue
            has_hope = prospects.may_hope(line.state, only_wins=only_wins)
            if had_hope and not has_hope:
                lines, tries = self.games.replayed(start, line.moves()), tries - 1
                may_be_blamed = not (only_wins and self._may_be_fated(lines, prospects))
                is_blamed = may_be_blamed and self._blame(seating, lines, prospects, only_wins=only_wins)
                if is_blamed or not tries:
                    return
            had_hope = has_hope

    def _may_be_fated(self, lines: list[Line], prospects: ChartProspects) -> bool:
        """Whether the sketch leaves it open that a `fateful` block has cost the win."""
        link = self.link
        assert isinstance(link, SketchLinker)
        if (last := _last_with_hope(lines, prospects, only_wins=True)) < 0:
            return False
        before, ran = lines[last].state, {flow for line in lines[last + 1 :] for flow in line.ran}
        if link.is_within_fate(before.stacks[TABLE]) or not link.leaving.isdisjoint(ran):
            return True
        with suppress(TooManyError):
            return any(
                one.outcome.won if one.outcome else prospects.may_hope(one, only_wins=True)
                for one in self.games.variants(before, lines[last + 1].moves()[-1])
            )
        return True

    def _by_the_chart(self, seating: Seating, start: Line) -> None:
        is_needed = self._is_open(seating)
        asks_doom = self._may_be_doomed(seating) and seating not in self.dooms and not self._asks_only_marks
        share = 1 if is_needed else _SHARE_FOR_DOOM
        if not (is_needed or asks_doom):
            return
        if not is_needed:
            self.dooms[seating] = Unknown(TOO_LONG)
        if len(seating) >= self._too_large.get(share, inf):
            return
        try:
            prospects = self._prospects(StepProbe, start, share)
        except TooManyStatesError as error:
            self._too_large[share] = len(seating)
            self._reason = self._reason or error.worded(self.link)
            return
        self._reason = self._reason or prospects.limit
        if not is_needed:
            del self.dooms[seating]
        games, signs = self.games, prospects.signs()
        games.come_by(signs)
        self._rule_out(seating, prospects, signs)
        if self._asks_only_marks:
            return
        if (moves := prospects.ways_to_win()) is not None:
            if not has_won(win := games.replayed(start, moves)[-1]):
                raise OutOfReachError(CONTRADICTION)
            self.wins[seating] = min([win, self.wins.get(seating) or win], key=_length)
        elif not prospects.limit and self.wins.setdefault(seating, None):
            raise OutOfReachError(CONTRADICTION)
        self._report("softlock")
        for moves in prospects.ways_to_stop():
            games.spin(games.replayed(start, moves, may_stop=True))
        self._settle(self.traps, seating, prospects, prospects.way_into_a_trap)
        if self._may_be_doomed(seating) and seating not in self.dooms:
            self._report("doom")
            self._doom_by_the_chart(seating, prospects)

    def _doom_by_the_chart(self, seating: Seating, real: ChartProspects) -> None:
        if self._can_tell_slips(real):
            prospects = SlipProspects(real)
            self._reason = self._reason or prospects.limit
            self._settle(self.dooms, seating, prospects, prospects.way_to_doom)
        else:
            self.dooms[seating] = Unknown(TOO_LONG)

    def _settle(
        self,
        results: dict[Seating, Result],
        seating: Seating,
        prospects: ChartProspects,
        way: Callable[[], list[Move] | None],
    ) -> None:
        if seating in results:
            return
        if (moves := way()) is not None:
            lines = self.games.replayed(self._starts[seating], moves)
            self._blame(seating, lines, prospects, only_wins=results is self.dooms)
        elif not prospects.limit:
            results[seating] = None

    def _blame(
        self, seating: Seating, lines: list[Line], prospects: ChartProspects, *, only_wins: bool
    ) -> bool:
        """The last of the lines has no hope. A step costs the win only if there surely was one before it."""
        if (last := _last_with_hope(lines, prospects, only_wins=only_wins)) == len(lines) - 1:
            raise OutOfReachError(CONTRADICTION)
        end = next(at for at in range(last + 1, len(lines)) if is_asked(lines[at].state))
        last = end if last < 0 else last
        steps = lines[last : end + 1]
        is_in_doubt = only_wins and last < end and not prospects.is_won_from(steps[0].state)
        if is_in_doubt and not self.games.can_win(steps[0], _LOOK_AHEAD):
            return False
        culprits = prospects.culprits(lines[end].state, only_wins=only_wins)
        self.blames.append(blame_step(self.link, steps, culprits, only_wins=only_wins))
        (self.dooms if only_wins else self.traps)[seating] = lines[end]
        return True


def _last_with_hope(lines: list[Line], prospects: ChartProspects, *, only_wins: bool) -> int:
    """-1 if there is none."""
    places = reversed(range(len(lines)))
    return next((at for at in places if prospects.may_hope(lines[at].state, only_wins=only_wins)), -1)


def _length(line: Line | Unknown) -> int:
    return len(line.moves()) if type(line) is Line else 0
