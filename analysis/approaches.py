"""Find a game that comes to a line of the source, for a writer who wants to play on from there."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from math import inf
from random import Random
from typing import NamedTuple

from ..runtime import ContentError, Game, IllegalMoveError, Move, Place, SetupError, State
from ..runtime.kernel.flows import Flow
from ..runtime.kernel.things import Playable, Thing
from ..runtime.language import SYSTEMS
from ..runtime.missions.locations import HERE, OPEN, Location
from ..runtime.missions.mission import Mission
from ..runtime.origins import nodes_at
from ..runtime.scenes.scene import Scene
from ..runtime.words.nodes import TypedNode
from .proving.budget import Budget, OutOfReachError
from .proving.games.exploring import Explorer
from .proving.games.lines import Games, Line, Past
from .proving.games.moves import with_answers
from .proving.games.repertoire import shortened
from .proving.games.story import StoryChanges
from .proving.tracing.linking import TracingLinker

_FIRST_LOOK = 2_500  # moves that are tried breadth first, before a mission is left to the prover's players
_FOR_A_BRANCH = 12_000  # more, once the block is reached, for the very branch of it that was asked for
_MOST_MOVES = 120_000
_WIDEST = 24  # moves tried in one state
_STROLL = 25  # random moves in a row
_SHORTCUTS = 100  # that are tried


class Opening(NamedTuple):
    """How a game begins. It names things, so it outlasts edits."""

    start: str
    party: tuple[str, ...] = ()
    seed: int = 0
    revealed: str = ""  # a location that is put on the map, against the rules

    @classmethod
    def of(cls, state: State) -> "Opening":
        return cls(state.rules.name, state.seats, state.seed)

    def first_state(self, game: Game, trail: set[Flow] | None = None) -> State:
        """Raises `SetupError` or `ContentError`."""
        rules = game.playable(self.start)
        state = State.at_start(game.content, rules, rules.seat(self.party, None), self.seed, trail)
        self.reveal(state)
        state.trail = None
        return state

    def reveal(self, state: State) -> None:
        if isinstance(location := state.content.things.get(self.revealed), Location):
            state.values[location.status] = OPEN
            state.settle()


class Approach(NamedTuple):
    opening: Opening
    moves: Sequence[str]  # with the draws that suit
    goal: str  # what it has come to
    missed: str = ""  # what was asked for, if it has only come near


class _Stage(NamedTuple):
    """Something on the way to the line."""

    title: str
    place: Place
    location: str = ""  # it is reached by arriving there, and not by running a block
    thing: str = ""  # it is also reached by getting that

    def is_reached(self, line: Line) -> bool:
        has_run = any(getattr(flow, "place", None) == self.place for flow in line.ran)
        return (has_run and not self.location) or self.holds_in(line.state)

    def holds_in(self, state: State) -> bool:
        if self.location:
            return getattr(state.values[HERE], "name", "") == self.location
        return bool(self.thing) and any(_amounts(state.content.things[self.thing], state))


def approach(
    game: Game, place: Place, now: Opening, is_wanted: Callable[[], bool] = lambda: True
) -> Approach | None:
    """To where the card, scene or block around the line begins; if it can, on a way that leads to the line.

    `now` is how the game in hand began. `None` is no proof that there is no way.
    """
    if not (stages := list(_stages(game, nodes := nodes_at(game, place)))):
        return None
    playable = game.playables.get(nodes[0].name)
    directly = Approach(_started(game, playable.name, now), (), playable.label) if playable else None
    if playable and (playable in game.main_playables() or not isinstance(playable, Scene)):
        return directly
    usual, goal = _started(game, _main(game, playable, now).name, now), _goal(stages)
    usual = _with_a_seat_for(game, nodes[0].name, usual)
    for opening in dict.fromkeys([usual, usual._replace(revealed=stages[0].location)]):
        ways = _Search(game, opening, stages, is_wanted).ways()
        for stage in (*stages[goal:], *stages[:goal]):
            for way in ways:
                if (moves := _until(game, opening, way, stage)) is not None:
                    return Approach(
                        opening, moves, stage.title, stages[goal].title * (stage in stages[:goal])
                    )
    return directly


def title_at(game: Game, place: Place) -> str:
    """Of what `approach` makes for. It is empty where nothing is played."""
    stages = list(_stages(game, nodes_at(game, place)))
    return stages[_goal(stages)].title if stages else ""


def from_the_start(game: Game, now: Opening) -> Opening:
    return _started(game, _main(game, None, now).name, now)


def holdings(first: State, state: State) -> Iterator[str]:
    """Whatever has been gained or changed since the first state, in the writer's words."""
    for thing in state.content.things.values():
        was, now = _amounts(thing, first), _amounts(thing, state)
        if now and was != now:
            yield from _held(thing, dict(zip(state.labels, now, strict=True)), is_counted=any(was))


def _amounts(thing: Thing, state: State) -> list[int]:
    """For each seat, if it is something that is had or counted."""
    with suppress(NotImplementedError, ContentError):
        amounts = [thing.read(state, seat) for seat in range(len(state.seats))]
        if all(isinstance(amount, int) for amount in amounts):
            return amounts
    return []


def _held(thing: Thing, amounts: Mapping[str, int], *, is_counted: bool) -> Iterator[str]:
    def worded(name: str, amount: int) -> str:
        return name if amount is True or (amount == 1 and not is_counted) else f"{name} {int(amount)}"

    if len(set(amounts.values())) == 1:
        yield worded(thing.label, *set(amounts.values()))
    else:
        owners = (worded(who, amount) for who, amount in amounts.items() if amount or is_counted)
        yield f"{thing.label} ({', '.join(owners)})"


def _goal(stages: Sequence[_Stage]) -> int:
    return next((at for at, stage in enumerate(stages) if not stage.location), 0)


def _main(game: Game, part: Playable | None, now: Opening) -> Playable:
    """The game that it is a part of; or else one with a story of its own, at best the one in hand."""
    return max(
        game.main_playables() or [game.playable()],
        key=lambda one: (part in one.parts(), bool(SYSTEMS[one.system].context), one.name == now.start),
    )


def _started(game: Game, name: str, now: Opening) -> Opening:
    """With the same party, if it suits."""
    with suppress(SetupError):
        return Opening(name, game.playable(name).seat(now.party, None), now.seed)
    return Opening(name, (), now.seed)


def _with_a_seat_for(game: Game, name: str, opening: Opening) -> Opening:
    """If that is someone who can be played."""
    seats = opening.first_state(game).seats
    if name not in seats:
        with suppress(SetupError):
            return opening._replace(party=game.playable(opening.start).seat((name, *seats[1:]), None))
    return opening


def _stages(game: Game, nodes: Sequence[TypedNode]) -> Iterator[_Stage]:
    for at, node in enumerate(nodes):
        named = next((one for one in reversed(nodes[: at + 1]) if "name" in one), None)
        if named is None:
            return
        title = named.title or (named.name if named is nodes[0] else f"{nodes[0].name}.{named.name}")
        if node is nodes[0] and isinstance(game.content.things[node.name], Location):
            yield _Stage(title, node.place, node.name)
        elif (node is nodes[0] and node.name in game.playables) or _is_played(game, node):
            yield _Stage(title, node.place, thing=node.name if node is nodes[0] else "")


def _is_played(game: Game, node: TypedNode) -> bool:
    return game.block_of(node) is not None and (bool(node.inner()) or "pattern" in node)


def _until(game: Game, opening: Opening, moves: Sequence[Move], stage: _Stage) -> list[str] | None:
    """The moves up to the last time that they come to the stage, if they do."""
    line = _start(game, opening)
    end = 0 if stage.is_reached(line) else None
    for number, move in enumerate(moves, 1):
        before, line = line, _after(line, move) or line
        if stage.is_reached(line) and not stage.holds_in(before.state):
            end = number
    return None if end is None else [str(move) for move in moves[:end]]


def _start(game: Game, opening: Opening) -> Line:
    ran = set[Flow]()
    return Line(opening.first_state(game, ran), ran=ran)


def _after(line: Line, move: Move) -> Line | None:
    state = line.state.copy()
    state.trail = ran = set[Flow]()
    try:
        state.apply(move)
    except (ContentError, IllegalMoveError):
        return None
    return Line(state, Past((move,), line.past), ran=ran)


class _OverError(Exception):
    pass


class _Search:
    def __init__(
        self, game: Game, opening: Opening, stages: Sequence[_Stage], is_wanted: Callable[[], bool]
    ) -> None:
        self._game, self._opening, self._stages, self._goal = game, opening, stages, _goal(stages)
        self._is_wanted, self._rng = is_wanted, Random(0)
        self._ways: dict[int, list[Move]] = {}
        self._tried, self._most, self._last_news = 0, _MOST_MOVES, 0
        self._ever_run = set[Place | None]()

    def ways(self) -> list[list[Move]]:
        """To each stage that it has come to. The way that comes nearest to the line is first."""
        start = _start(self._game, self._opening)
        with suppress(_OverError):
            self._look(start)
            lines = self._widening(start)
            if isinstance(start.state.rules, Mission):
                for _ in islice(lines, _FIRST_LOOK):
                    pass
                with suppress(OutOfReachError):
                    self._explore()
            for _ in lines:
                pass
        ways = [self._ways[at] for at in sorted(self._ways, reverse=True)]
        if ways and isinstance(start.state.rules, Mission) and not self._opening.revealed:
            with suppress(OutOfReachError):
                line = Line(start.state, Past(tuple(ways[0]), None))
                goal = self._stages[max(self._ways)].is_reached
                ways.insert(0, shortened(self._games, line, goal, tries=_SHORTCUTS).moves())
        return ways

    @cached_property
    def _games(self) -> Games:
        """On the prover's own copy of the game, whose blocks have the same places."""
        return Games(TracingLinker(self._game), [], Budget(inf))

    def _look(self, line: Line) -> bool:
        self._tried += 1
        for at, stage in enumerate(self._stages):
            if at not in self._ways and stage.is_reached(line):
                self._ways[at] = line.moves()
                if at == self._goal:
                    self._most = self._tried + _FOR_A_BRANCH
        if news := {getattr(flow, "place", None) for flow in line.ran} - self._ever_run:
            self._ever_run |= news
            self._last_news = self._tried
        is_in_vain = self._tried > 4 * self._last_news + 2 * _FIRST_LOOK
        is_there = len(self._stages) - 1 in self._ways
        if is_there or is_in_vain or self._tried > self._most or not self._is_wanted():
            raise _OverError
        return False

    def _widening(self, start: Line) -> Iterator[None]:
        """Breadth first, through the states that have something new. Then again, from one of the latest."""
        roots = [start]
        while True:
            waiting, seen = deque([self._rng.choice([start, *roots[-8:]])]), set[Hashable]()
            self._look(waiting[0])
            while waiting:
                line = waiting.popleft()
                moves = with_answers(line.state)
                for move in moves if len(moves) <= _WIDEST else self._rng.sample(moves, _WIDEST):
                    for later in self._stroll(line, move, _STROLL * (len(roots) > 1)):
                        self._look(later)
                        yield None
                        if news := _features(line, later) - seen:
                            seen |= news
                            waiting += [later] * (not later.state.outcome)
                            break
                roots += [line] * (not waiting)

    def _stroll(self, line: Line, move: Move, further: int) -> Iterator[Line]:
        later = _after(line, move)
        for left in range(further, -1, -1):
            if later is None:
                return
            yield later
            if later.state.outcome or not left:
                return
            later = _after(later, self._rng.choice(with_answers(later.state)))

    def _explore(self) -> None:
        games, story = self._games, StoryChanges(self._games.link.content)
        start = games.start(self._opening.first_state(self._game).seats)
        self._opening.reveal(start.state)
        while True:
            self._look(start)
            Explorer(games, story, self._look, self._rng, guesses=True).play(start)


def _features(before: Line, after: Line) -> set[Hashable]:
    pairs = enumerate(zip(before.state.values, after.state.values, strict=True))
    changed = {
        (at, new if isinstance(new, int | str) else bool(new)) for at, (old, new) in pairs if old != new
    }
    return {*changed, *after.ran, *((owner, *frame[:2]) for owner, frame in after.state.stacks.items())}
