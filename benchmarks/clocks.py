"""Clocks: solving deals and counting them, against OR-Tools CP-SAT; and random play.

CP-SAT gets one worker and a model of its own for each clock, and only its solving is timed. Questwright is
timed from the loaded game on, so the time includes all that it learns about the clock on the way.
"""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ortools.sat.python import cp_model

from questwright.analysis.clocks.counting import DEALS
from questwright.analysis.clocks.judge import Judge
from questwright.analysis.clocks.solver import Solver, on_the_table
from questwright.compiler import compile_text
from questwright.runtime.clocks.cards import DEALT, DECK, Card

from .measure import QUESTWRIGHT, Row, usage_of

SAMPLE = 300
MOST_MEGABYTES = 500

SOURCE = """
clock plain
clock lopsided:
  segment 1: require exactly(3)
  segment 2, 3: require without(1..3)
  segment 6: require exactly(1)
clock boundless:
  limit: none
  segment 2: require suits(1, 1)
  segment 5: require between(14, 18)
clock ranked:
  segment 3: require closest_to(12)
  segment 5: require holds_highest
"""


class Model:
    def __init__(self, cards: Sequence[Card], limit: int) -> None:
        self.cards = cards
        self.model: Any = cp_model.CpModel()
        self.add = self.model.add
        self.lies = [[self.model.new_bool_var("") for _ in range(6)] for _ in cards]
        for places in self.lies:
            self.model.add_exactly_one(places)
        self.values = [self.total(segment, lambda card: card.value) for segment in range(1, 7)]
        for segment, value in enumerate(self.values, 1):
            self.add(self.total(segment) >= 1)
            self.add(value <= (self.values[segment] if segment < 6 else limit))

    def total(self, segment: int, weight: Callable[[Card], int] = lambda card: 1) -> Any:
        places = [places[segment - 1] for places in self.lies]
        return cp_model.LinearExpr.weighted_sum(places, [int(weight(card)) for card in self.cards])


def model_of(clock: str, cards: Sequence[Card]) -> Any:
    made = Model(cards, 999 if clock == "boundless" else 24)
    add, total, values = made.add, made.total, made.values
    if clock == "lopsided":
        add(total(1) == 3)
        add(total(2, lambda card: card.value <= 3) + total(3, lambda card: card.value <= 3) == 0)
        add(total(6) == 1)
    elif clock == "boundless":
        add(total(2) == 2)
        add(total(2, lambda card: card.colour == "solar") == 1)
        made.model.add_linear_constraint(values[4], 14, 18)
    elif clock == "ranked":
        add(total(5, lambda card: card.value == max(one.value for one in cards)) >= 1)
        distances = [made.model.new_int_var(0, 12, "") for _ in values]
        for distance, value in zip(distances, values, strict=True):
            made.model.add_abs_equality(distance, value - 12)
            add(distances[2] <= distance)
    return made.model


def by_cp_sat(clock: str, deals: Sequence[Sequence[Card]]) -> tuple[list[bool], float]:
    models, solver = [model_of(clock, deal) for deal in deals], cp_model.CpSolver()
    solver.parameters.num_workers = 1
    start = time.process_time()
    verdicts = [solver.solve(model) != cp_model.INFEASIBLE for model in models]
    return verdicts, (time.process_time() - start) / len(deals)


def rows(seed: int) -> Iterator[Row]:
    game, rng = compile_text(SOURCE).game(), random.Random(seed)
    deals = [rng.sample(DECK, DEALT) for _ in range(SAMPLE)]
    for clock in game.playables:
        expected, peer = by_cp_sat(clock, deals)
        start = time.process_time()
        solver = Solver(Judge(on_the_table(game, clock)))
        verdicts = [solver.solve(deal).solvable for deal in deals]
        ours = (time.process_time() - start) / len(deals)
        if verdicts != expected:
            raise AssertionError(f"CP-SAT and the solver disagree on the clock `{clock}`")
        yield Row(
            f"Solve a deal: {clock}", f"{ours * 1e3:.2f} ms", f"CP-SAT {peer * 1e3:.2f} ms", peer / ours, 5
        )
        if clock != "ranked":  # its rules read several segments, so its odds are sampled
            yield from _counting(clock, peer * DEALS)


def _counting(clock: str, peer: float) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        (source := Path(folder, "clocks.qw")).write_text(SOURCE, encoding="utf-8")
        seconds, megabytes = usage_of([*QUESTWRIGHT, "odds", source, "--clock", clock], repeats=1)
    work = f"Count all deals, whole process: {clock}"
    yield Row(work, f"{seconds:.1f} s", f"CP-SAT {peer:,.0f} s, extrapolated", peer / seconds, 1_000)
    yield Row(
        f"Its memory: {clock}",
        f"{megabytes:.0f} MB",
        f"{MOST_MEGABYTES} MB allowed",
        MOST_MEGABYTES / megabytes,
        1,
    )
