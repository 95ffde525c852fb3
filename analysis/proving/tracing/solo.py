"""A program in which the agent who acts always sits in seat 0.

The rules are the same for every seat. So whenever a card is taken or a step of the round begins, the seats
may be numbered anew from whoever does it. That holds as long as nothing is known of who sits where or holds
what, and it makes the program as small for four agents as for two. One program serves every size of party.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Container, Sequence
from functools import partial
from typing import Any

from ....runtime import Move, State
from ....runtime.kernel.actions import Action, Menu
from ....runtime.kernel.flows import Env, Flow, Frame, Result
from ....runtime.kernel.machine import TABLE
from ....runtime.missions import mission
from ....runtime.missions.agents import CAPTAIN, HELD, spokesman
from ....runtime.missions.attempts import BONUS, bonus
from ....runtime.missions.crystals import FREE_UPDATES
from ....runtime.missions.exploring import ACTION_STEP, FREE_EXPLORATION, enter, read_first_card
from ....runtime.missions.locations import Location
from ....runtime.missions.rounds import ROUND, round_end
from ....runtime.missions.rules import mission_of
from ....runtime.missions.trading import Give
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import WHERE_TO
from ..budget import Budget
from .house_rules import is_paid_in_a_counter
from .linking import TracingLinker
from .program import NO_ENV, Point, Program
from .tracer import Derived, Traced
from .values import Detail

YOURS = 0  # the seat
_MOST_BONUSES = 40
_NEXT_RUN = Flow("the next run", lambda state, env: mission.START_OVER.perform(state, env, 0, Move("", "")))


class SoloProgram(Program):
    """Entering a location and giving are not followed: `sketch` says what comes of them."""

    forgets_dice = True

    def __init__(self, link: TracingLinker, sizes: Sequence[int], detail: Detail, budget: Budget) -> None:
        super().__init__(link, sizes, detail, (), budget)
        probe, variables = self.probe, self.probe.variables
        self.seats, variables.counts_add_up = range(max(sizes)), True
        self.held = variables.variable(HELD + YOURS)
        for seat in self.seats:
            self.tracer.admit(probe.first_seat, seat)
            self.tracer.admit(variables.variable(CAPTAIN), seat)
        variables.overrides[CAPTAIN] = partial(probe.seat_in, variables.variable(CAPTAIN))
        for size in sizes:
            for updates in range(link.mission.allowances[size].free_updates + 1):
                self.tracer.admit(variables.variable(FREE_UPDATES), updates)
        bonuses = variables.variable(BONUS)  # one agent may come to have them all
        bonuses.most_steps = max(bonuses.most_steps or 0, min(link.words[bonus], _MOST_BONUSES))
        variables.overrides |= {location.crystal: int for location in link.mission.locations}
        if mission.run not in link.built_ins:
            variables.overrides[mission.RUN] = lambda: 1
        if is_paid_in_a_counter(link.mission.house, "explore"):  # to read on entering is to explore for free
            self.tracer.admit(variables.variable(FREE_EXPLORATION + YOURS), True)
        self.progress = self._one_site_for_all_cards()
        first = link.mission.summons
        self.summons = [] if first is None else [variables.variable(first + seat) for seat in self.seats]
        self.next_run = self._point(TABLE, (_NEXT_RUN, 0, NO_ENV, None))  # where a `next_run` leads
        self.leaders: dict[Point, Derived] = {}  # the seat that is first to act there, if any
        self._reacts_by_seat = _reacts_by_seat(link.mission)
        gift = ACTION_STEP.actions.get(Give.verb)
        self._gifts = gift and self.tracer.begin(partial(self._act, gift, NO_ENV, YOURS, []), None)

    def _one_site_for_all_cards(self) -> set[int]:
        """The places of the checks' progress. Nothing is known of it until an agent takes a card up."""
        traced = mission_of(self.probe)
        if traced.resolving is None:
            return set()
        traced.resolving = resolving = copy.copy(traced.resolving)
        last = max(resolving.progress.values())
        resolving.progress = {card: last if card else at for card, at in resolving.progress.items()}
        return set(resolving.progress.values())

    def sent_to(self) -> dict[str, list[Location]]:
        """For a card's letter, the locations at which an agent can be sent to it."""
        rows = (row for trace in self.traces for rows in trace.rows.values() for row in rows)
        found = defaultdict[str, dict[Location, None]](dict)
        for row in rows if self.summons else ():
            for card in filter(None, map(row.writes.get, self.summons)):
                found[card][row.reads[self.here]] = None
        return {card: list(places) for card, places in sorted(found.items())}

    def can_be_given(self) -> set[Traced]:
        """The counts of the things that can change hands during a visit."""
        rows = [row for rows in self._gifts.rows.values() for row in rows] if self._gifts else []
        read = {one for row in rows if row.guard is not None for one, count in row.reads.items() if count}
        return {one for variable in read & set(self.probe.variables.indices) for one in self.alike(variable)}

    def leaves_moves_out(self, point: Point) -> bool:
        """Only the captain chooses where to go, so none is left out there."""
        return point in self.leaders and point.question is not WHERE_TO

    def alike(self, variable: Traced) -> list[Traced]:
        variables = self.probe.variables
        if (own := variables.seat_of(variable)) is None:
            return [variable]
        index = variables.indices[variable]
        if index not in variables.bags:
            return [variables.variable(index - own + seat) for seat in self.seats]
        is_of_an_item = variables.bags[index].size
        return [*map(variables.bags[index].variable, self.probe.names)] if is_of_an_item else [variable]

    def _trace_on(self) -> bool:
        """What one seat can come to have, each can."""
        is_more = super()._trace_on()
        for variable in list(self.probe.variables.plain.values()):
            for other in self.alike(variable):
                for value in [one for one in variable.values if one not in other.values]:
                    self.tracer.admit(other, value, variable.values[value])
                    is_more = True
        return is_more

    def _expand(self, point: Point) -> None:
        flow, at, env, _ = point.frame
        if isinstance(menu := point.question, Menu):
            if begins_afresh(point.frame) or Give.verb in menu.actions:
                self.leaders[point] = self.fact(_first_actor, menu, env)
        elif self._renumbers(flow, at):
            self.leaders[point] = self.fact(spokesman)
        super()._expand(point)

    def _followed(self, point: Point, menu: Menu) -> dict[int, list[Action]]:
        actions = [one for one in menu.actions.values() if not isinstance(one, Give)]
        return dict.fromkeys([YOURS] if begins_afresh(point.frame) else self.seats, actions)

    def _renumbers(self, flow: Flow, at: int) -> bool:
        return (
            flow is ROUND
            and begins_afresh((flow, at, NO_ENV, None))
            and (flow.steps[at] is read_first_card or not self._reacts_by_seat)
        )

    def _step(self, flow: Flow, at: int, env: Env) -> Result:
        self.probe.require(not self._renumbers(flow, at) or self.probe.fact(spokesman) == YOURS)
        return None if flow.steps[at] is enter else super()._step(flow, at, env)

    def _on_the_card(self, location: Location, letter: str) -> dict[Traced, Container[Any]]:
        is_held = letter in location.takeable
        return super()._on_the_card(location, letter) | ({self.held: (letter, "")} if is_held else {})

    def _waits_at(self, owner: int, frame: Frame) -> bool:
        return (owner == TABLE and begins_afresh(frame)) or super()._waits_at(owner, frame)


def begins_afresh(frame: Frame) -> bool:
    """Whether the stack holds no seat's number, so that the seats can be numbered anew."""
    flow, at, _, _ = frame
    if flow is ROUND:  # why the visit has ended is for the next step to see
        return flow.steps[at - 1] is not ACTION_STEP
    return flow is _NEXT_RUN or flow.steps[at] is TRANSITION


def ends_the_round(frame: Frame) -> bool:
    flow, at, _, _ = frame
    return flow.steps[at] is round_end


def reacts_to_its_end(location: Location) -> bool:
    return any(reaction.event == "round_end" for reaction in location.reactions)


def _first_actor(state: State, menu: Menu, env: Env) -> int | None:
    return next(iter(menu.actors(state, env)), None)


def _reacts_by_seat(played: mission.Mission) -> bool:
    """Whether what an agent has reacts to the group's events. That goes in seat order."""
    powers = [power for host in played.hosts for power in host.powers]
    own: list[Any] = [*played.hosts, *powers, *(item for item in played.items if not item.is_common)]
    return any(reaction.event not in ("check", "fate") for one in own for reaction in one.reactions)
