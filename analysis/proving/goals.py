"""What a game may come to: as a test of a real game, and as a set of a model's states."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...runtime.common.endings import Ending
from ...runtime.common.loops import is_in_a_loop
from ...runtime.kernel.machine import TABLE
from ...runtime.missions.intentions import Claim
from .diagrams.effects import Rules
from .diagrams.model import FullModel
from .diagrams.space import Set
from .games.lines import MENUS, Games, Goal, Line, has_won
from .marks import Mark
from .questions import FAIR, TROUBLE
from .sketch.legs import Target
from .sketch.reach import Terms
from .sketch.relaxed import Wanted
from .tracing.program import HALTED, Halt


class Query(NamedTuple):
    """Whether a game can come to a goal."""

    name: str  # what has settled it for one size is tried first for the next
    goal: Goal
    states: Callable[[FullModel], tuple[FullModel, Set]]
    rules: Rules
    is_wanted: Wanted  # of the sketch's targets

    @property
    def is_hoped_for(self) -> bool:
        return self.rules is FAIR

    @property
    def terms(self) -> Terms:
        return Terms(self.rules.guessing, self.rules.restarting)


def is_a_win(target: Target) -> bool:
    return isinstance(target, Ending) and target.result == "win"


WIN = Query("win", has_won, lambda model: (model, model.diagrams.endings("win")), FAIR, is_a_win)


def is_a_fault(target: Target) -> bool:
    return target is Halt.FAULT or target is Halt.FAULT_AFTER_A_QUESTION


def stopping(games: Games) -> Query:
    def states(model: FullModel) -> tuple[FullModel, Set]:
        """This model cannot tell whether a loop that waits will end, so it leaves those to real games."""
        diagrams, space = model.diagrams, model.space
        stacks = diagrams.program.stacks.values()
        loops = [space.where(one, lambda frame: frame != HALTED and is_in_a_loop(frame)) for one in stacks]
        loops += [diagrams.halts(Halt.NEXT_RUN)] * diagrams.effects.outline.may_restart_for_ever()
        return model, space.union([diagrams.halts(Halt.FAULT, Halt.FAULT_AFTER_A_QUESTION), *loops])

    return Query("stop", lambda line: bool(games.stops), states, TROUBLE, is_a_fault)


def coming_by(games: Games, marks: Sequence[Mark]) -> Query:
    def goal(line: Line) -> bool:
        return any(mark.sign not in games.unseen for mark in marks)

    def states(model: FullModel) -> tuple[FullModel, Set]:
        return model, model.diagrams.halts(Halt.FOUND)

    sought = frozenset(marks)
    return Query("marks", goal, states, TROUBLE._replace(sought=sought), sought.__contains__)


def settling(games: Games, claim: Claim) -> Query:
    def states(model: FullModel) -> tuple[FullModel, Set]:
        diagrams, space = model.diagrams, model.space
        condition, table = diagrams.conditions[claim], diagrams.program.stacks[TABLE]
        model = model.showing(diagrams.effects.sources([condition]))
        at_a_menu = space.where(
            table, lambda frame: frame not in (None, HALTED) and frame[0].steps[frame[1]] in MENUS
        )
        chairs = diagrams.program.probe.chairs
        for seat, chair in enumerate(chairs):
            at_a_menu &= space.holds(chair.is_busy, False) & diagrams.effects.holds(
                diagrams.conditions[seat], True
            )
        is_quiet = at_a_menu | space.holds(table, HALTED) & diagrams.endings("win", "loss")
        return model, is_quiet & space.without(
            diagrams.effects.holds(condition, True), diagrams.effects.untracked
        )

    return Query(
        f"claim at {claim.place}",
        lambda line: claim in games.claims,
        states,
        TROUBLE if claim.is_always else FAIR,
        lambda target: target is claim,
    )
