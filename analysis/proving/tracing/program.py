"""Follow the machine from step to step, into a graph: points at which a stack stands, joined by traces.

A stack runs on until it comes to a question, and then waits as the value of a variable. Only a check is
different: nobody else can act within one, so its steps are traced once, as a procedure.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any, Literal, NamedTuple

from ....runtime import Move, Outcome, State
from ....runtime.common.endings import Ending
from ....runtime.common.loops import Rounds, is_in_a_loop
from ....runtime.kernel.actions import Action, Menu
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import (
    AGAIN,
    LOCALS,
    YIELD,
    Call,
    Env,
    Flow,
    Frame,
    Jump,
    Question,
    Result,
    make_call,
)
from ....runtime.kernel.machine import TABLE, following, tidying_only, unwound
from ....runtime.missions import azrak
from ....runtime.missions.agents import return_card
from ....runtime.missions.attempts import STEPS
from ....runtime.missions.checks import CHECK_FLOW
from ....runtime.missions.crystals import FREE_UPDATES, RETURN_CARD
from ....runtime.missions.exploring import pay_to_give
from ....runtime.missions.locations import HERE, Location
from ....runtime.missions.mission import START_OVER
from ....runtime.missions.rules import mission_of
from ....runtime.missions.travel import FARE_TOO_HIGH, NOWHERE_TO_GO
from ..budget import Budget, OutOfReachError
from ..marks import Mark
from .counted import Counted
from .dice import Forgetting, is_rerolling
from .house_rules import is_paid_in_a_counter
from .ideal import NoCrystals, Uncounted, bring_all_back
from .linking import NEXT_RUN, TracingLinker
from .probe import Probe
from .tracer import Beyond, Derived, Fault, Lifetime, Trace, Traced
from .values import Detail, anonymous

_DEEP_STACK, _DEEPEST_STACK, _MOST_DEEP_FRAMES = 40, 300, 500_000
_MOST_LAPS = 24
NO_ENV = (0, PUBLIC)


class Halt(Enum):
    """Why a game has stopped, where that is no ending."""

    DEAD_END = "the rules end the mission, although the agents could pay"
    OUT_OF_CRYSTALS = "the rules end the mission for want of crystals"
    GIVEN_UP = "the players are about to start over"
    NEXT_RUN = "a block has ended the run, and the next is about to begin"
    FAULT = "a move cannot be carried out"
    FAULT_AFTER_A_QUESTION = "the same, where the move had waited for an answer"
    FOUND = "the game has come to what is sought"


HALTED = "halted"  # stands on the table's stack from a halt until the visit is cleared away
CYCLE = Beyond("a block can begin again within itself")
LONG_LOOP = Beyond(f"a `repeat until` may go round over {_MOST_LAPS} times with nothing asked or rolled")


def halt_of(state: State, outcome: Outcome) -> Ending | Halt:
    return Halt.NEXT_RUN if outcome is NEXT_RUN else halt_for(state, outcome.ending or outcome.title)


def halt_for(state: State, cause: str) -> Ending | Halt:
    """`cause` is an ending's name, or the reason why the mission has failed."""
    if isinstance(ending := state.content.things.get(cause), Ending):
        return ending
    return Halt.DEAD_END if cause in map(state.tr, (NOWHERE_TO_GO, FARE_TOO_HIGH)) else Halt.OUT_OF_CRYSTALS


class Effect(NamedTuple):
    """What a step has done to the stacks, in a form that can be compared."""

    result: Any = None  # the step's; but a list of calls is a `Calls`, and a jump a `JumpTo`
    spawned: tuple[int, Frame] | None = None
    halt: Any = None
    restarted: Frame | None = None
    goes_to: Location | Literal[False] | None = False  # if it begins or ends a visit
    put_off: Call | None = None


class Calls(NamedTuple):
    calls: tuple[Any, ...]
    is_jump: bool


@dataclass(eq=False)
class Edge:
    """Where the rows of a trace that have one result lead."""

    trace: Trace
    result: Any
    gates: tuple[tuple[Traced, Any], ...] = ()  # what must hold besides
    actor: int | None = None  # of a move on a menu
    action: Action | None = None
    writes: tuple[tuple[Traced, Any], ...] = ()  # to the stacks and the outcome
    call: Point | None = None
    target: Point | None = None

    @property
    def onward(self) -> list[Point]:
        return [point for point in (self.call, self.target) if point]

    @property
    def signs(self) -> list[Flow | Location]:
        """The blocks that it begins, and the location that it comes to."""
        effect = self.result
        return [] if self.stops else [*_flows_of(effect.result), *filter(None, [effect.goes_to])]

    @property
    def stops(self) -> bool:
        return type(self.result) in (Fault, Beyond)


class Point:
    """`ways` are its step's traces; or a question's moves, with `otherwise` for when there are none."""

    def __init__(self, owner: int, frame: Frame, is_inner: bool, laps: int = 0) -> None:
        self.owner, self.frame, self.is_inner = owner, frame, is_inner
        self.laps = laps  # of loops, since the stack last waited: with these, no point leads back to itself
        self.ways: list[Edge] = []
        self.otherwise: list[Edge] = []
        self.asides: list[Edge] = []  # what else can happen at a question, without being a move

    @property
    def question(self) -> Question | None:
        flow, at, _, _ = self.frame
        step = flow.steps[at]
        return step if isinstance(step, Question) else None

    @property
    def edges(self) -> list[Edge]:
        return [*self.ways, *self.otherwise, *self.asides]

    @property
    def is_in_a_loop(self) -> bool:
        return is_in_a_loop(self.frame)

    def callers(self) -> list[Flow]:
        return [flow for flow, _, _, _ in unwound(self.frame)]


class Program:
    forgets_dice = False  # as far as `dice.py` says

    def __init__(
        self,
        link: TracingLinker,
        sizes: Sequence[int],
        detail: Detail,
        sought: Iterable[Mark],
        budget: Budget,
    ) -> None:
        house, size = link.mission.house, max(sizes)
        if house.resolution:  # it may do anything with a check's numbers, so they are never taken roughly
            detail = detail._replace(follows_checks=True)
        detail = detail._replace(follows_crystals=detail.follows_crystals and house.has("azrak"))
        self.link, self.detail = link, detail
        self._house_blocks = {house.resolution, *(counter.runs_out for counter in house.shortages)}
        self._counts_gifts = detail.follows_crystals or is_paid_in_a_counter(house, "give")
        self.probe = probe = Probe(link.content, link.mission, sizes, detail, budget)
        for index, value in ((RETURN_CARD, azrak.return_card), (FREE_UPDATES, azrak.free_updates)):
            if value not in link.built_ins:  # then it only bears on the crystals
                probe.variables.variable(index).kind = Lifetime.UNTRACKED
        self.tracer, variables = probe.tracer, probe.variables
        self._dice = Forgetting(probe, link.symbols_read if self.forgets_dice else {})
        is_read = azrak.return_card in link.built_ins
        self.crystals: Counted | Uncounted | NoCrystals
        if detail.follows_crystals:
            self.crystals = Counted(probe, counts_the_return_card=is_read)
        else:
            self.crystals = Uncounted(probe) if house.has("azrak") else NoCrystals(probe)
        mission_of(probe).crystals = self.crystals
        self.outcome = variables.extra("the outcome", None, Lifetime.LASTING, Halt, _outcome_of)
        self.stacks = {
            owner: variables.extra("a stack", None, Lifetime.SCRATCH, (), partial(_stack_of, owner))
            for owner in (TABLE, *range(size))
        }
        self.here = variables.variable(HERE)
        self._sought = {mark.sign: mark for mark in sought}
        self.sought = list(self._sought.values())
        probe.modes.sought.values |= dict.fromkeys(self._sought.values(), 0)
        self.points: dict[tuple[int, Frame, bool] | tuple[int, Frame, bool, int], Point] = {}
        self._traces: dict[Hashable, Trace] = {}
        self.journeys: list[Edge] = []  # those that begin or end a visit
        self._new: list[Point] = []
        self._deep_frames = 0
        self.opening: Frame = link.mission.opening, 0, NO_ENV, None
        self.wait(TABLE, self.opening)
        self.tracer.admit(self.stacks[TABLE], HALTED)
        self.tracer.admit(self.outcome, CYCLE)
        self.starting_over: list[Edge] = []
        start_over = partial(START_OVER.perform, probe, NO_ENV, 0, Move("", START_OVER.verb))
        self._link(self.starting_over, self._point(TABLE, self.opening), "start over", start_over)
        self.revival = Edge(self.tracer.begin(self.crystals.bring_back, None), None)
        self.return_of_all = Edge(
            self.tracer.begin(
                partial(bring_all_back, probe) if detail.follows_crystals else lambda: None, None
            ),
            None,
        )
        returns = (self.tracer.begin(partial(return_card, probe, seat), None) for seat in range(size))
        self.returns = [
            Edge(trace, None, writes=((chair.is_broken_off, False),))
            for trace, chair in zip(returns, probe.chairs, strict=True)
        ]

    def finish(self) -> None:
        """Trace all that can follow from the start."""
        try:
            while self._trace_on():
                pass
        finally:  # the runtime's caches keep the probe's mission, and through this would keep the whole trace
            mission_of(self.probe).crystals = self.link.mission.crystals
        variables = self.probe.variables
        own = {*self.stacks.values(), self.outcome, self.probe.size, *(one.host for one in self.probe.chairs)}
        own |= set(variables.at(*self.probe.remembered))
        for variable in variables.made:
            if variable.kind in (Lifetime.LASTING, Lifetime.SCRATCH) and variable not in own:
                self.probe.forgotten[variable] = variable
                if variable.kind is Lifetime.SCRATCH:
                    self.probe.cleared_at_rest[variable] = variable

    def _trace_on(self) -> bool:
        """Returns whether there is more to trace."""
        self.tracer.finish()
        is_more = bool(self._new)
        while self._new:
            self.tracer.budget.check()
            self._expand(self._new.pop())
        return is_more

    def fact(self, work: Callable[..., Any], *arguments: Any) -> Derived:
        return self.tracer.derive((work, arguments), lambda: work(self.probe, *arguments))

    # Once all is traced

    @property
    def traces(self) -> list[Trace]:
        return [
            *self._traces.values(),
            *(edge.trace for edge in (self.revival, self.return_of_all, *self.returns)),
        ]

    def alike(self, variable: Traced) -> list[Traced]:
        """The variables for which this one stands."""
        return [variable]

    def stacks_written(self, edge: Edge) -> list[tuple[int, Frame]]:
        written = dict(edge.writes)
        frames = ((owner, written.get(stack)) for owner, stack in self.stacks.items())
        return [(owner, frame) for owner, frame in frames if frame not in (None, HALTED)]

    @staticmethod
    def is_over(outcome: object) -> bool:
        """Whether the players could start over from there."""
        return isinstance(outcome, Ending) or outcome in (Halt.DEAD_END, Halt.OUT_OF_CRYSTALS, Halt.GIVEN_UP)

    # Points

    def _point(self, owner: int, frame: Frame, is_inner: bool = False, laps: int = 0) -> Point:
        key = (owner, frame, is_inner, laps) if laps else (owner, frame, is_inner)
        if key not in self.points:
            self.points[key] = Point(owner, frame, is_inner, laps)
            self._new.append(self.points[key])
        return self.points[key]

    def wait(self, owner: int, frame: Frame | None) -> tuple[tuple[Traced, Any], ...]:
        """The writes that leave the stack standing there."""
        if frame not in self.stacks[owner].values and frame:
            self.tracer.admit(self.stacks[owner], frame)
            self._point(owner, frame)
            if owner != TABLE:
                self.wait(owner, tidying_only(frame))
        busy = () if owner == TABLE else ((self.probe.chairs[owner].is_busy, frame is not None),)
        return (self.stacks[owner], frame), *busy

    def halting(self, why: Any) -> tuple[tuple[Traced, Any], ...]:
        self.tracer.admit(self.outcome, why)
        return (self.outcome, why), (self.stacks[TABLE], HALTED)

    def _expand(self, point: Point) -> None:
        flow, at, env, _ = point.frame
        probe, question = self.probe, point.question
        if question is None:
            self._link(point.ways, point, (flow, at, env), partial(self._step, flow, at, env))
            return
        is_rough = self.forgets_dice and not point.is_inner and is_rerolling(env)

        def link(edges: list[Edge], name: str, work: Callable[[Env], Result]) -> None:
            work = partial(self._dice.with_any_dice, work) if is_rough else work
            self._link(edges, point, (question, env, name, is_rough), partial(work, env))

        if isinstance(question, Menu):
            self._expand_menu(point, question, env)
        else:
            link(point.ways, "answered", partial(self._answer, question))
        link(point.otherwise, "unanswered", partial(question.unanswered, probe))
        if self.link.wording_can_fail and question.private and not question.is_draw:
            link(point.asides, "shown", partial(self._show, question))

    def _expand_menu(self, point: Point, menu: Menu, env: Env) -> None:
        for seat, actions in self._followed(point, menu).items():
            gate = self.fact(_is_an_actor, menu, env, seat)
            _listen(gate.trace, partial(self._expand_actions, point, actions, seat, gate))

    def _followed(self, point: Point, menu: Menu) -> dict[int, list[Action]]:
        return {seat: list(menu.actions.values()) for seat in range(len(self.probe.chairs))}

    def _expand_actions(
        self, point: Point, actions: Sequence[Action], seat: int, gate: Derived, is_an_actor: object
    ) -> None:
        _, _, env, _ = point.frame
        for action in actions if is_an_actor is True else ():
            its_env = env if action.reads_env else NO_ENV
            work = partial(self._act, action, its_env, seat, [])
            self._link(point.ways, point, (action, its_env, seat), work, ((gate, True),), seat, action)

    def _link(
        self, edges: list[Edge], point: Point, key: Hashable, work: Callable[[], Result], *about: Any
    ) -> None:
        if (trace := self._traces.get((point.owner, key))) is None:
            flow, at, _, _ = point.frame
            place = self.link.lines.get((flow, at), flow.place)
            trace = self._traces[point.owner, key] = self.tracer.begin(
                partial(self._run, point.owner, work), place
            )
            if card := self.link.card_of(flow):
                trace.only = self._on_the_card(*card)
        _listen(trace, lambda result: edges.extend(self._edges(point, Edge(trace, result, *about))))

    def _on_the_card(self, location: Location, letter: str) -> dict[Traced, Container[Any]]:
        """What is known while a block of that card runs."""
        return {self.here: (location,)}

    # What is traced

    def _run(self, owner: int, work: Callable[[], Result]) -> Effect:
        probe, row = self.probe, self.tracer.row
        probe.running = owner
        result: Any = work()
        if isinstance(result, list | Jump):
            calls = ((result.flow, result.env),) if isinstance(result, Jump) else tuple(result)
            result = Calls(calls, isinstance(result, Jump)) if calls else None
        location = row.writes.get(self.here)
        halt = probe.outcome and halt_of(probe, probe.outcome)
        marks = [self._sought[sign] for sign in (location, *_flows_of(result)) if sign in self._sought]
        if any(probe.fact(_is_sought, mark) for mark in marks):
            halt = Halt.FOUND
        rests = any(one is probe.cleared_at_rest for one in row.cleared)
        return Effect(
            result, probe.spawned, halt, probe.restarted, None if rests else location or False, probe.put_off
        )

    def _step(self, flow: Flow, at: int, env: Env) -> Result:
        is_a_gift = self._counts_gifts and flow.calls[at] is pay_to_give
        if is_a_gift and self.probe.perhaps(self.probe.modes.lenient):
            return None  # gifts are traced one by one, but several can be given for one price
        result: Result = flow.calls[at](self.probe, env)
        return result

    def _candidate(self, candidates: Callable[[], Iterable[Move]], constant: list[Sequence[Move]]) -> Move:
        if constant:
            return self.tracer.fork(constant[0])
        moves = list(candidates())
        if not self.tracer.forks:
            constant.append(moves)
        return self.tracer.fork(moves)

    def _act(self, action: Action, env: Env, seat: int, constant: list[Sequence[Move]]) -> Result:
        probe = self.probe
        move = self._candidate(lambda: action.candidates(probe, env, seat), constant)
        probe.require(not probe.fact(_is_barred, action, env, seat))
        probe.require(not action.obstacle(probe, env, seat, move))
        self.tracer.row.guard = len(self.tracer.row.reads)
        return action.perform(probe, env, seat, move)

    def _answer(self, question: Question, env: Env) -> Result:
        probe = self.probe
        move = self.tracer.fork(list(question.candidates(probe, env)))
        probe.require(question.allows(probe, env, move))
        self.tracer.row.guard = len(self.tracer.row.reads)
        probe.require(not question.is_guess(probe, env, move) or self.tracer.read(probe.modes.guessing))
        return question.answer(probe, env, move)

    def _show(self, question: Question, env: Env) -> Result:
        """Only its faults are of interest."""
        move = self.tracer.fork(list(question.candidates(self.probe, env)))
        question.prompt(self.probe, env)
        question.label(self.probe, env, move)
        self.probe.require(False)
        return None

    # Where it leads

    def _edges(self, point: Point, edge: Edge) -> list[Edge]:
        asked = self.probe.was_asked
        if type(edge.result) is Fault:
            kinds = (False, Halt.FAULT), (True, Halt.FAULT_AFTER_A_QUESTION)
            return [
                replace(edge, gates=(*edge.gates, (asked, was)), writes=self.halting(why))
                for was, why in kinds
            ]
        if type(edge.result) is Beyond:
            return [replace(edge, writes=self.halting(edge.result))]
        edge = self._onward(point, edge)
        if edge.result.goes_to is not False:
            self.journeys.append(edge)
        return [
            replace(edge, writes=(*edge.writes, (asked, True)))
            if point.question and (point.is_inner or not self._waits_at(point.owner, point.frame))
            else edge
        ]

    def _onward(self, point: Point, edge: Edge) -> Edge:
        effect, owner = edge.result, point.owner
        if effect.halt:
            return replace(edge, writes=self.halting(effect.halt))
        if effect.restarted:
            return replace(edge, writes=((self.outcome, None), *self.wait(TABLE, effect.restarted)))
        flow, at, env, below = point.frame
        result, procedure = effect.result, effect.put_off
        if type(result) is tuple and _is_a_procedure(point, result, self._house_blocks):
            result, procedure = None, result
        elif type(result) is Calls:
            result = Jump(*result.calls[0]) if result.is_jump else list(result.calls)
        frame = self._dice.without_unread_symbols(_trimmed(following((flow, at + 1, env, below), result)))
        if self._depth_of(frame) > _DEEPEST_STACK:
            return replace(edge, writes=self.halting(CYCLE))
        laps = point.laps + (isinstance(result, Jump) and isinstance(result.flow, Rounds))
        if laps > _MOST_LAPS:
            return replace(edge, writes=self.halting(LONG_LOOP))
        if procedure:
            called, its_env = procedure
            edge = replace(edge, call=self._point(owner, (called, 0, its_env, None), True))
        if effect.spawned:
            seat, first = effect.spawned
            return replace(edge, writes=self.wait(owner, frame), target=self._point(seat, first))
        if point.is_inner:
            return replace(edge, target=frame and self._point(owner, frame, True, laps))
        if (
            frame is None
            or effect.goes_to is not False
            or result in (YIELD, AGAIN)
            or self._waits_at(owner, frame)
        ):
            return replace(edge, writes=self.wait(owner, frame))
        return replace(edge, target=self._point(owner, frame, False, laps))

    def _depth_of(self, stack: Frame | None) -> int:
        """Blocks that can begin again within themselves in several ways make ever more stacks."""
        depth = sum(1 for _ in unwound(stack))
        self._deep_frames += depth if depth > _DEEP_STACK else 0
        if self._deep_frames > _MOST_DEEP_FRAMES:
            raise OutOfReachError(CYCLE.reason)
        return depth

    def _waits_at(self, owner: int, frame: Frame) -> bool:
        """A question that is only about how to pay, or the like, is answered on the way."""
        flow, at, _, _ = frame
        question = flow.steps[at]
        if not isinstance(question, Question):
            return False
        return question.patient or question.is_draw or (owner == TABLE and isinstance(question, Menu))


def _listen(trace: Trace, listener: Callable[[Any], None]) -> None:
    trace.listeners.append(listener)
    for result in list(trace.rows):
        listener(result)


def _trimmed(stack: Frame | None) -> Frame | None:
    """Without the rules that are finished, or a shared payment would remember every part of it.

    A writer's block that is finished stays, but forgets its locals, or each roll would multiply all it calls.
    """
    kept: Frame | None = None
    for flow, at, env, _ in reversed(list(unwound(stack))):
        if flow.steps[at] is not None:
            kept = flow, at, env, kept
        elif flow.place or flow.whole or flow.urgent or flow.tidies:
            kept = flow, at, env[:LOCALS], kept
    return kept


def _is_a_procedure(point: Point, call: Call, house_blocks: Container[Flow | None]) -> bool:
    """A check's steps; or a ruleset's block within them, or a use in a group conflict, which would else be
    traced again for each."""
    flow, at, _, _ = point.frame
    called, _ = call
    if point.is_inner and called in house_blocks:
        return True
    is_a_use = flow.steps[at] is make_call and called is not CHECK_FLOW
    return called is STEPS or (is_a_use and any(one.urgent for one in point.callers()))


def _flows_of(result: Any) -> list[Flow]:
    if isinstance(result, Calls):
        return [flow for flow, _ in result.calls]
    return [result] if isinstance(result, Flow) else [result[0]] if isinstance(result, tuple) else []


def _is_an_actor(state: State, menu: Menu, env: Env, seat: int) -> bool:
    return seat in menu.actors(state, env)


def _is_barred(state: State, action: Action, env: Env, seat: int) -> bool:
    return action.bar(state, env, seat) is not None


def _is_sought(probe: Probe, mark: Mark) -> bool:
    return probe.tracer.read(probe.modes.sought) is mark


def _outcome_of(state: State) -> Ending | Halt | None:
    return halt_of(state, state.outcome) if state.outcome else None


def _stack_of(owner: int, state: State) -> Any:
    if state.outcome:
        return HALTED if owner == TABLE else None
    return anonymous(state, _trimmed(state.stacks.get(owner)))
