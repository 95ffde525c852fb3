"""Clocks: solving deals and counting them, against OR-Tools CP-SAT.

CP-SAT gets one worker and a model of its own for each clock, and only its solving is timed. Questwright is
timed from the loaded game on, so the time includes all that it learns about the clock on the way.
"""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ortools.sat.python import cp_model

from questwright.analysis.clocks.counting import DEALS
from questwright.analysis.clocks.judge import Judge
from questwright.analysis.clocks.solver import Solver, on_the_table
from questwright.compiler import compile_text
from questwright.runtime.clocks.cards import DEALT, DECK, SuitCard

from .measure import QUESTWRIGHT, Matchup, usage_of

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
clock own_value:
  modifiers: small_tens
clock own_order:
  modifiers: by_range
clock first_cards:
  require first_cards_ascend(3)
clock first_cards_anywhere:
  require first_cards_ascend_anywhere
"""
COUNTED = ("plain", "lopsided", "boundless")


class SatModel:
    def __init__(self, cards: Sequence[SuitCard]) -> None:
        self.cards = cards
        self.model: Any = cp_model.CpModel()
        self.add = self.model.add
        self.lies = [[self.model.new_bool_var("") for _ in range(6)] for _ in cards]
        for places in self.lies:
            self.model.add_exactly_one(places)
        self.values = [self.total(segment, lambda card: card.value) for segment in range(1, 7)]
        for segment in range(1, 7):
            self.add(self.total(segment) >= 1)

    def total(self, segment: int, weight: Callable[[SuitCard], int] = lambda card: 1) -> Any:
        places = [places[segment - 1] for places in self.lies]
        return cp_model.LinearExpr.weighted_sum(places, [int(weight(card)) for card in self.cards])

    def with_small_tens(self, segment: int) -> Any:
        alone = self.model.new_bool_var("")
        self.add(self.total(segment) == 1).only_enforce_if(alone)
        self.add(self.total(segment) > 1).only_enforce_if(~alone)
        value, tens = self.model.new_int_var(0, 99, ""), self.total(segment, lambda card: card.value >= 10)
        self.add(value == self.values[segment - 1]).only_enforce_if(alone)
        self.add(value == self.values[segment - 1] - 10 * tens).only_enforce_if(~alone)
        return value

    def range_of(self, segment: int) -> Any:
        lying = [
            (card.value, places[segment - 1]) for card, places in zip(self.cards, self.lies, strict=True)
        ]
        highest, lowest = self.model.new_int_var(1, 12, ""), self.model.new_int_var(1, 12, "")
        self.model.add_max_equality(highest, [value * lies for value, lies in lying])
        self.model.add_min_equality(lowest, [12 + (value - 12) * lies for value, lies in lying])
        return highest - lowest

    def first_of(self, segment: int) -> Any:
        is_first = [self.model.new_bool_var("") for _ in self.cards]
        self.model.add_exactly_one(is_first)
        for first, places in zip(is_first, self.lies, strict=True):
            self.model.add_implication(first, places[segment - 1])
        return cp_model.LinearExpr.weighted_sum(is_first, [card.value for card in self.cards])


def model_of(clock: str, cards: Sequence[SuitCard]) -> Any:
    made = SatModel(cards)
    add, total = made.add, made.total
    values = [*map(made.with_small_tens, range(1, 7))] if clock == "own_value" else made.values
    for lower, higher in pairwise(map(made.range_of, range(1, 7)) if clock == "own_order" else values):
        add(lower <= higher)
    for value in () if clock == "boundless" else values if clock == "own_order" else values[-1:]:
        add(value <= 24)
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
    elif clock == "first_cards":
        for lower, higher in pairwise(map(made.first_of, (3, 4, 5, 6, 1, 2))):
            add(lower <= higher)
    elif clock == "first_cards_anywhere":
        firsts, drops = [*map(made.first_of, range(1, 7))], [made.model.new_bool_var("") for _ in values]
        made.model.add_at_most_one(drops)
        for at, drop in enumerate(drops):
            add(firsts[at - 1] <= firsts[at]).only_enforce_if(~drop)
    return made.model


def by_cp_sat(clock: str, deals: Sequence[Sequence[SuitCard]]) -> tuple[list[bool], float]:
    models, solver = [model_of(clock, deal) for deal in deals], cp_model.CpSolver()
    solver.parameters.num_workers = 1
    start = time.process_time()
    verdicts = [solver.solve(model) != cp_model.INFEASIBLE for model in models]
    return verdicts, (time.process_time() - start) / len(deals)


def rows(seed: int) -> Iterator[Matchup]:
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
        yield Matchup(
            f"Solve a deal: {clock}", f"{ours * 1e3:.2f} ms", f"CP-SAT {peer * 1e3:.2f} ms", peer / ours, 5
        )
        if clock in COUNTED:
            yield from _counting(clock, peer * DEALS)


def _counting(clock: str, peer: float) -> Iterator[Matchup]:
    with TemporaryDirectory() as folder:
        (source := Path(folder, "clocks.qw")).write_text(SOURCE, encoding="utf-8")
        seconds, megabytes = usage_of([*QUESTWRIGHT, "odds", source, "--clock", clock], repeats=1)
    work = f"Count all deals, whole process: {clock}"
    yield Matchup(work, f"{seconds:.1f} s", f"CP-SAT {peer:,.0f} s, extrapolated", peer / seconds, 1_000)
    yield Matchup(
        f"Its memory: {clock}",
        f"{megabytes:.0f} MB",
        f"{MOST_MEGABYTES} MB allowed",
        MOST_MEGABYTES / megabytes,
        1,
    )
