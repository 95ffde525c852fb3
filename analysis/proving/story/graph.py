"""Trace each action into a graph: points at which the machine stands, joined by rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ....runtime.kernel.flows import AGAIN, RESET, STOP, Env, Flow, Frame, Question, Result
from ....runtime.kernel.machine import CALLS_PER_MOVE, run
from ....runtime.missions.agents import AWAY, HELD, OFFERS
from ....runtime.missions.checks import PASSED
from ....runtime.missions.locations import Location
from .actions import Action, actions
from .answers import answer_to
from .fights import by_itself, is_group_turn
from .linking import Pause, StoryLinker
from .state import KEPT_CHANGED, TONES, VICTORY, Story
from .terms import Phase, Special, Tone
from .tracing import OutOfReachError, Traced, Variable, attempt
from .turns import WAKING

MOST_POINTS = 400_000

_TIDYING_UP = Flow("a reading that was broken off", Pause())
_FIGHTERS = -2  # the owner of a group conflict's points


class Node(NamedTuple):
    """All that the machine knows at a point, but for the variables."""

    here: Location | None
    owner: int
    frame: Frame
    registers: tuple[tuple[int, Any], ...] = ()
    slot: str = ""  # the card that is being read, under which its reader waits
    lets_others_act: bool = False  # its question holds up only its own seat
    is_back: bool = False  # from a group conflict
    was_away: bool = False  # its reader was removed before they began to wait


class Exit(NamedTuple):
    """The end of an action."""

    tones: frozenset[Tone]


class Detour(NamedTuple):
    """Into a group conflict's own graph, and on from its exits."""

    inner: Point
    then: Point

    @property
    def tones(self) -> frozenset[Tone]:
        return self.then.tones


class Point(Traced):
    """The result of each of its rows is another point, or an exit."""

    def __init__(self, graph: Graph, node: Node) -> None:
        super().__init__(lambda: graph.advance(node))
        self.node = node
        self.tones: frozenset[Tone] = dict(node.registers).get(TONES, frozenset())

    @cached_property
    def results(self) -> list[Any]:
        """This and `footprint` are for when all is traced."""
        return list(dict.fromkeys(row.result for row in self.rows))

    @cached_property
    def footprint(self) -> Footprint:
        read = {variable: None for row in self.rows for variable in row.reads}
        return Footprint(
            {source: None for variable in read for source in variable.sources},
            {variable: None for row in self.rows for variable in row.writes},
        )

    @property
    def is_group_turn(self) -> bool:
        return not self.node.is_back and is_group_turn(self.question, self.node.frame[2])

    @property
    def question(self) -> Question:
        flow, at, _, _ = self.node.frame
        return flow.steps[at]  # type: ignore[no-any-return]


def points_from(starts: Iterable[Point], *, detours: bool = True) -> list[Point]:
    """Each before those that it leads to, as far as loops allow."""
    order: list[Point] = []
    seen: set[Point] = set()
    stack: list[tuple[Point | None, Iterator[Any]]] = [(None, iter(starts))]
    while stack:
        point, onward = stack[-1]
        following = next((one for one in onward if type(one) is Point and one not in seen), None)
        if following:
            seen.add(following)
            stack.append((following, _onward(following, detours)))
        else:
            stack.pop()
            order += [point] if point else []
    return order[::-1]


def _onward(point: Point, detours: bool) -> Iterator[Any]:
    for result in point.results:
        yield from result[not detours :] if type(result) is Detour else (result,)


class Footprint(NamedTuple):
    reads: dict[Variable, None]
    writes: dict[Variable, None]

    @classmethod
    def of(cls, points: Iterable[Point]) -> Footprint:
        whole = cls({}, {})
        for point in points:
            whole.reads.update(point.footprint.reads)
            whole.writes.update(point.footprint.writes)
        return whole


class Graph:
    def __init__(self, story: Story, link: StoryLinker) -> None:
        self.story = story
        self.points: dict[Node, Point] = {}
        self.actions: dict[Location | None, list[Action]] = {}
        for action in list(actions(story, link.survey)):
            self.actions.setdefault(action.here, []).append(action)
            action.points = [
                self._point(Node(action.here, owner, (flow, 0, env, None), slot=action.letter))
                for owner, (flow, env) in action.starts.items()
            ]
        heeded: set[Location | None] = set()
        story.tracer.finish()
        while watched := story.watched - heeded:  # there, even a card with nothing left on it can be held
            heeded |= watched
            story.tracer.due |= {point: None for node, point in self.points.items() if node.here in watched}
            story.tracer.finish()

    def _point(self, node: Node) -> Point:
        point = self.points.get(node)
        if point is None:
            if len(self.points) > MOST_POINTS:
                raise OutOfReachError(f"the cards can be read in more than {MOST_POINTS:,} ways")
            point = self.points[node] = Point(self, node)
            self.story.tracer.due[point] = None
        return point

    def advance(self, node: Node) -> Point | Detour | Exit:
        """One run."""
        story = self.story
        story.here, story.running, story.registers = node.here, node.owner, dict(node.registers)
        story.budget, story.tracer.place = CALLS_PER_MOVE, None
        story.memo.clear()
        story.log.clear()
        result = attempt(lambda: self._run(node))
        if isinstance(result, Point | Detour):
            return result
        if result:
            story.move_to(result._replace(place=result.place or story.tracer.place))
        tones = story.registers.get(TONES, frozenset())
        if node.owner == _FIGHTERS:
            is_over = story.phase in story.tracer.run.row.writes
            story.tracer.write(self._upshot(), (tones, None if is_over else VICTORY in story.registers))
            return Exit(frozenset())
        return Exit(tones)

    def _run(self, node: Node) -> Point | Detour | None:
        """Go on until the run has branched or written, or comes to a question."""
        story, owner, frame = self.story, node.owner, node.frame
        while True:
            flow, at, env, below = frame
            question, result = flow.steps[at], None
            if question is WAKING:
                return self._wake(owner, env[2])
            if type(question) is Pause:
                story.tracer.place = question.place or story.tracer.place
            elif node.is_back:
                result = self._after_the_fight(env)
            elif (answer := answer_to(story, question, env)) is None:
                result = question.unanswered(story, env)
            elif node.lets_others_act and node.slot:
                self._wait(node)
                return None
            else:
                story.tracer.place = _latest_place(frame)
                result = answer()
            story.stacks = {owner: frame}
            if result is RESET:
                return None
            if result is not AGAIN:
                run(story, owner, (flow, at + 1, env, below), result)
            if owner not in story.stacks:
                return None
            frame = flow, at, env, below = story.stacks[owner]
            question = flow.steps[at]
            if self._is_given_up(question):
                return None
            if is_group_turn(question, env) and env[2].life:
                fight, its_env = by_itself(env[2])
                inner = self._point(Node(node.here, _FIGHTERS, (fight, 0, its_env, None)))
                return Detour(inner, self._stop(node, frame, is_back=True))
            if type(question) is not Pause:
                return self._stop(node, frame, lets_others_act=owner >= 0 and story.floor is None)
            if story.tracer.has_branched:
                return self._stop(node, frame)

    def _is_given_up(self, question: Question) -> bool:
        """Players can start over wherever a game waits. That matters only once what they keep has changed."""
        story = self.story
        may_wait = type(question) is not Pause or question.may_wait
        if is_so := may_wait and story.registers.pop(KEPT_CHANGED, False) and story.perhaps(Tone.RESTART):
            story.mark(Special.GIVEN_UP)
            story.halt(Phase.GIVEN_UP)
        return is_so

    def _stop(
        self, node: Node, frame: Frame, *, lets_others_act: bool = False, is_back: bool = False
    ) -> Point:
        story = self.story
        results = range(PASSED, PASSED + len(story.seats))  # these are read as soon as they are written
        held = HELD + node.owner
        kept = [
            one for one in story.registers.items() if (one[1] or one[0] == held) and one[0] not in results
        ]
        registers = tuple(sorted(kept, key=lambda one: one[0]))
        return self._point(Node(node.here, node.owner, frame, registers, node.slot, lets_others_act, is_back))

    def _upshot(self) -> Variable:
        """How the latest group conflict went: its tones, and whether it was won, unless the game is over."""
        self.story.fleeting.add(upshot := self.story.local("upshot"))
        return upshot

    def _after_the_fight(self, env: Env) -> Result:
        story, fight = self.story, env[2]
        story.require(upshot := story.tracer.read(self._upshot()))
        story.tracer.write(self._upshot(), None)
        for tone in upshot[0]:
            story.take_on(tone)
        if Tone.RESTART in upshot[0]:
            story.mark(Special.GIVEN_UP)
        if upshot[1] is None:
            return story.halt(story.tracer.read(story.phase)) if story.running == _FIGHTERS else RESET
        return fight.conflict.won and (fight.conflict.won, fight.offers[0][1]) if upshot[1] else STOP

    def _wait(self, node: Node) -> None:
        registers = tuple(one for one in node.registers if one[0] != TONES)
        was_away = bool(self.story.values[AWAY + node.owner])
        point = self._point(node._replace(lets_others_act=False, registers=registers, was_away=was_away))
        self.story.tracer.write(self.story.pending(node.slot), point)

    def _wake(self, seat: int, letter: str) -> Point:
        """Others may have sent the reader away, or their card, in the meantime."""
        story, tracer = self.story, self.story.tracer
        point = tracer.read(story.pending(letter))
        story.require(point and point.node.owner == seat)
        tracer.write(story.pending(letter), None)
        story.registers = dict(point.node.registers)
        if story.registers.get(HELD + seat) and tracer.read(story.holder(letter)) != seat:
            story.registers |= {HELD + seat: "", OFFERS + seat: ()}
        frame = point.node.frame
        if not point.node.was_away and story.values[AWAY + seat]:
            story.stacks = {seat: frame}
            story.break_off(seat)
            frame = _TIDYING_UP, 0, frame[2], story.stacks.get(seat)
        return self._stop(point.node, frame)


def _latest_place(frame: Frame) -> Any:
    """The line of the instruction that asks."""
    flow, at, _, _ = frame
    return getattr(flow.steps[at - 1], "place", None) if at else None
