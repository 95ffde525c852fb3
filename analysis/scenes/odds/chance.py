"""The order in which the ways to the chance of a win are tried."""

import json
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from ....runtime import Game, Place
from ...background.skeleton import Skeleton
from ...proving.budget import USUAL_MEMORY, Budget, OutOfReachError
from ..chart import GUESS, Chart, ChartPoint, PointKind, reachable
from ..graphs import Array, adjacency
from ..learning import TooManyStatesError, chart_of
from ..linking import SceneLinker
from ..probe import StepProbe
from ..reducing import reduce_chart
from ..regions import NO_ROOM, Atlas, Region
from ..subject import opening_of
from .bounding import Sweeper
from .counting import ROUNDING, Census, Estimate
from .factoring import Factored
from .lumping import lumped
from .solving import exact_chance
from .tabling import Tabler

USUAL_SECONDS = 60.0

_FEW_EDGES = 300_000
_EDGES_PER_MEGABYTE = 6_000
_FIRST_TABLES, _GROWTH = 1_000_000, 5  # the chances in a part, at the first try and each after it
_CLOSE = 1e-4  # bounds that larger tables are not to improve
_SMALLEST = 1e-200  # that floats are trusted with


class WinChance(NamedTuple):
    """It is `at_least` the one and `at_most` the other. If it is not `exact`, the `reason` says why."""

    start: str
    party: tuple[str, ...]
    at_least: float = 0
    at_most: float = 1
    exact: Fraction | None = None
    reason: str = ""
    unclued: tuple[Place, ...] = ()  # the riddles that are taken to be solvable where they stand


def win_chance(
    game: Game,
    party: Sequence[str] = (),
    *,
    start: str = "",
    seconds: float = USUAL_SECONDS,
    megabytes: float = USUAL_MEMORY,
) -> WinChance:
    """For players who know the text and all that has happened, but not what luck will bring.

    They guess no riddle. Without a party, it is the one that `play` seats. Raises `SetupError`.
    """
    opening, skeleton = opening_of(game, start), Skeleton(game.bundle)
    seats = opening.seat(party, None)
    link = SceneLinker(Game(json.loads(skeleton.text)), opening.name, orphans=False)
    reckoning = _Reckoning(
        link, WinChance(opening.name, seats, unclued=tuple(link.unclued)), seconds, megabytes
    )
    try:
        reckoning.work_out()
    except OutOfReachError as error:
        reason = error.worded(link) if isinstance(error, TooManyStatesError) else str(error)
        reckoning.found = reckoning.found._replace(reason=reason)
    except MemoryError:
        reckoning.found = reckoning.found._replace(reason=NO_ROOM)
    return skeleton.dressed(reckoning.found)


class _Reckoning:
    """What has been `found` so far holds, also if the work is cut short."""

    def __init__(self, link: SceneLinker, found: WinChance, seconds: float, megabytes: float) -> None:
        self.found, self._link, self._seconds, self._budget = found, link, seconds, Budget(seconds, megabytes)

    def work_out(self) -> None:
        census = Census(self._chart(), self._budget)
        with suppress(TooManyStatesError):
            return self._by_listing(census, _FEW_EDGES)
        atlas, estimate = Atlas(census.chart, self._budget), None
        reach = atlas.spread(atlas.start).region
        for method in (self._by_factoring, self._by_tables):
            try:
                estimate = method(census, atlas, reach)
                break
            except OutOfReachError as error:
                if error.is_final:
                    raise
        return self._by_listing(census, int(self._budget.megabytes * _EDGES_PER_MEGABYTE), estimate)

    def _by_factoring(self, census: Census, atlas: Atlas, reach: Region) -> Estimate | None:
        """Returns the chances of all states."""
        if any(point.kind is PointKind.BEYOND for point in reach):
            raise OutOfReachError
        factored = Factored(census, atlas, reach, self._seconds / 2)
        self._narrow(chance := factored.chance(), chance)
        return factored.estimate if chance > _SMALLEST else None

    def _chart(self) -> Chart:
        """Without what only a proof needs, so that more of it can be joined."""
        chart = chart_of(StepProbe(self._link, self.found.party), self._budget)
        lost = ChartPoint(PointKind.LOSS)
        for point in reachable([chart.start]):
            point.kind = PointKind.CHOICE if point.kind is PointKind.QUESTION else point.kind
            point.ways = [
                way._replace(target=lost if GUESS in way.signs else way.target, signs=frozenset(), moves=())
                for way in point.ways
            ]
        reduce_chart(chart, self._budget)
        return chart

    def _narrow(self, at_least: float = 0, at_most: float = 1) -> None:
        found = self.found
        at_least = at_least * (1 - ROUNDING) if at_least > _SMALLEST else 0
        at_most = max(at_most * (1 + ROUNDING), _SMALLEST)
        self.found = found._replace(
            at_least=max(found.at_least, at_least), at_most=min(found.at_most, at_most)
        )

    def _by_tables(self, census: Census, atlas: Atlas, reach: Region) -> Estimate | None:
        """Returns the chances of all states, unless it has only bounds for them."""
        tabler, most, budget = Tabler(census, atlas, reach), _FIRST_TABLES, self._budget
        while True:
            began = budget.spent
            self._narrow(at_least=(chance := tabler.chance(most, at_best=False)))
            if not tabler.has_left_aside and all(point.kind is not PointKind.BEYOND for point in reach):
                self._narrow(at_most=chance)
                return tabler.estimate if chance > _SMALLEST else None
            self._narrow(at_most=tabler.chance(most, at_best=True))
            is_close = self.found.at_least > self.found.at_most * (1 - _CLOSE)
            has_time = budget.spent + (budget.spent - began) * _GROWTH < self._seconds
            if is_close or not has_time or not tabler.has_left_aside or most >= tabler.most_chances:
                return None
            most = min(most * _GROWTH, tabler.most_chances)

    def _by_listing(self, census: Census, most_edges: int, estimate: Estimate | None = None) -> None:
        chart = census.chart
        inside = {point for point in chart.points if point.ways}
        graph, entries, exits = census.listing(census.start(), inside, most_edges, estimate)
        sweeper, size = Sweeper(graph, self._budget), len(graph.is_choice)

        def ends(*kinds: PointKind) -> list[int]:
            return [int(listed.numbers[0]) for point, listed in exits.items() if point.kind in kinds]

        def bounds(*kinds: PointKind, from_above: bool) -> Array:
            chances = np.zeros((size, 1))
            chances[sweeper.rows[ends(*kinds)]] = 1
            sweeper.fill(chances, from_above=from_above)
            by_state: Array = chances[sweeper.rows, 0]
            return by_state

        lower = bounds(PointKind.WIN, from_above=False)
        upper = bounds(PointKind.WIN, PointKind.BEYOND, from_above=True)
        graph, start = sweeper.graph, int(sweeper.merged[entries[chart.start][0]])
        self._narrow(lower[start], upper[start])
        is_worse = upper[graph.heads] + _SMALLEST < lower[graph.tails] * (1 - ROUNDING)
        graph = graph.only(~(graph.is_choice[graph.tails] & is_worse))
        is_reached = np.zeros(size, dtype=bool)
        is_reached[breadth_first_order(adjacency(size, graph.tails, graph.heads), start, True, False)] = True
        for point, listed in exits.items():
            if point.kind is PointKind.BEYOND and is_reached[listed.numbers[0]]:
                raise OutOfReachError(point.note)
        graph, standing = lumped(
            graph.only(is_reached[graph.tails]), sweeper.stages, ends(PointKind.WIN), lower
        )
        exact = exact_chance(graph, int(standing[start]), ends(PointKind.WIN), lower, self._budget)
        if not self.found.at_least <= exact <= self.found.at_most:
            raise OutOfReachError("two ways to work it out disagree, which is a fault in Questwright")
        self.found = self.found._replace(at_least=float(exact), at_most=float(exact), exact=exact)
