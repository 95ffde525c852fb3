"""Have bots play many games. The result depends on the seed, and not on how the work is shared out."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import lru_cache, partial
from random import Random
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from ..runtime import ContentError, Event, Game, Move, Outcome, State
from ..runtime.clocks.clock import Clock
from ..runtime.common.decks import Card
from ..runtime.common.hands import HAND
from ..runtime.files import seldom_collected
from ..runtime.kernel.flows import Flow
from ..runtime.missions.crystals import RETURN_CARD, party_azrak
from ..runtime.missions.holdings import holdings
from ..runtime.missions.house import house_of
from ..runtime.missions.mission import RUN
from ..runtime.missions.rules import is_mission
from ..runtime.playthrough import test_block
from .bots.teams import LONGEST_GAME, WITH_A_STORY, Briefing, Reporter, Team, briefings
from .branches import Branch, branches, left_out, never_run
from .journeys import Journey, Stages

FIRST_EVENING, KNOWING = "First evening", "Knowing the scenario"
PEOPLE, BOTS = "People", "Bots"

_USUAL_GAMES, _FEWEST_GAMES, _USUAL_CLOCKS = 200, 10, 1_000
_BATCHES = 32
_UNFINISHED = "Unfinished"


class Setup(NamedTuple):
    name: str | None = None
    party: Sequence[str] = ()
    players: int | None = None
    bot: str = "purposeful"
    seed: int = 0


class Failure(NamedTuple):
    message: str
    replay: str  # a `test` block that runs into it


class Played(NamedTuple):
    """One game, with all its runs. It has no outcome if it failed, or was broken off."""

    outcome: Outcome | None
    moves: int
    seconds: float
    failure: Failure | None = None
    crystals: tuple[int, int] | None = None  # in a mission: spent in all, and left on the return card
    runs: int = 1
    last_news: str = ""  # the last card or scene that showed something for the first time

    @property
    def is_won(self) -> bool:
        return self.outcome is not None and self.outcome.won

    @property
    def ending(self) -> str:
        return self.outcome.title if self.outcome else _UNFINISHED

    @property
    def result(self) -> str:
        return "win" if self.is_won else "loss" if self.outcome else ""


class EndingCount(NamedTuple):
    title: str
    result: str  # "win" or "loss", or nothing for games that came to no end
    games: int


class Standstill(NamedTuple):
    """How games that were not won came to an end."""

    ending: str
    after: str  # their `last_news`
    games: int


@dataclass(frozen=True)
class Results:
    """The games of one kind of group."""

    games: tuple[Played, ...]
    labels: Mapping[str, str]  # of the seats
    reached: Counter[str]  # by a stage's path, the games that came to it. Random bots keep no count

    @property
    def wins(self) -> int:
        return sum(game.is_won for game in self.games)

    @property
    def wins_in_one_run(self) -> int:
        return sum(game.is_won and game.runs == 1 for game in self.games)

    @property
    def wins_by_seat(self) -> Counter[str]:
        return Counter(seat for game in self.games if game.outcome for seat in game.outcome.winners)

    @property
    def kinds_of_win(self) -> list[tuple[str, int]]:
        """For a report, each with its games."""
        if by_seat := self.wins_by_seat:
            return [(f"Won by {label}", by_seat[seat]) for seat, label in self.labels.items()]
        has_runs = any(game.runs > 1 for game in self.games)
        return [("Won", self.wins), *([("Won in the first run", self.wins_in_one_run)] if has_runs else [])]

    @property
    def endings(self) -> Counter[str]:
        return Counter(game.ending for game in self.games)

    @property
    def endings_with_results(self) -> list[EndingCount]:
        """The commonest first."""
        counts = Counter((game.ending, game.result) for game in self.games)
        return [EndingCount(*ending, games) for ending, games in counts.most_common()]

    @property
    def stops(self) -> list[Standstill]:
        """The commonest first."""
        lost = Counter(
            (game.ending, game.last_news) for game in self.games if game.last_news and not game.is_won
        )
        return [Standstill(*stop, games) for stop, games in lost.most_common()]

    @property
    def seldom_wins(self) -> bool:
        return 2 * self.wins < len(self.games)

    @property
    def measures(self) -> dict[str, list[int]]:
        """Each number that was taken of the games, where there is any."""
        crystals = [game.crystals for game in self.games if game.crystals]
        runs = [game.runs for game in self.games]
        measures = {
            "score": [
                one.outcome.score for one in self.games if one.outcome and one.outcome.score is not None
            ],
            "length": [game.moves for game in self.games],
            "runs": runs if max(runs) > 1 else [],
            "crystals_spent": [spent for spent, _ in crystals],
            "return_card": [lost for _, lost in crystals],
        }
        return {name: values for name, values in measures.items() if values}


@dataclass(frozen=True)
class Simulation(Results):
    """Its own games are those of a first evening, or of random bots."""

    knowing: Results | None  # of a group that knows the mission or scene
    unseen: tuple[Branch, ...]  # that no game of either group ran
    left_out: tuple[str, ...]  # the hosts, characters and other games, of which `unseen` says nothing
    assumed_solvable: tuple[Branch, ...]  # the riddles without a clue
    lacks_a_route: bool = False  # no way to win was found for the group that knows the mission

    @property
    def groups(self) -> dict[str, Results]:
        """By the name that a report gives each. One that is alone needs none."""
        return {FIRST_EVENING: self, KNOWING: self.knowing} if self.knowing else {"": self}

    @property
    def remarks(self) -> list[str]:
        """What a reader of the rates must know."""
        remarks = [
            f"The riddle at {riddle.place} has no `clue:`, so it is assumed to be solvable from its own "
            f"card: {riddle.what}"
            for riddle in self.assumed_solvable
        ]
        if self.lacks_a_route:
            remarks.append(
                "No way to win was found beforehand, so the group that knows the scenario only explores, "
                "and avoids what loses at once. `questwright prove` says whether there is one."
            )
        return remarks

    @property
    def failures(self) -> list[Failure]:
        """The shortest game for each distinct failure."""
        games = [game for group in self.groups.values() for game in group.games]
        longest_first = sorted(games, key=lambda game: -game.moves)
        return list({game.failure.message: game.failure for game in longest_first if game.failure}.values())


def usual_games(game: Game, setup: Setup) -> int:
    """Fewer of a long campaign, since purposeful bots think about every card at each of its clocks."""
    clocks = sum(isinstance(part, Clock) for part in game.playable(setup.name).parts())
    if setup.bot == "random" or not clocks:
        return _USUAL_GAMES
    return max(_FEWEST_GAMES, min(_USUAL_GAMES, _USUAL_CLOCKS // clocks))


@seldom_collected()
def groups_for(
    game: Game, setup: Setup, progress: Reporter = lambda share: None
) -> Sequence[Briefing | None]:
    """Who will play. For a mission, this is where a way to win is sought."""
    start = game.start(setup.party, players=setup.players, name=setup.name)
    return [None] if setup.bot == "random" else briefings(game, start, progress)


@seldom_collected()
def simulate(
    game: Game,
    games: int,
    setup: Setup,
    executor: Executor | None = None,
    progress: Callable[[int], object] = lambda done: None,
    groups: Sequence[Briefing | None] = (),
) -> Simulation:
    """Each group plays so many games. Any executor will do that can pickle plain data.

    Unless `groups` are given, it begins with `groups_for`.
    """
    start = game.start(setup.party, players=setup.players, name=setup.name)
    groups = groups or groups_for(game, setup)
    every = branches(game, start, with_passages=any(groups))
    size = -(-games // _BATCHES)
    batches = [range(first, min(first + size, games)) for first in range(0, games, size)]
    if executor:
        parcel = _Parcel(uuid4(), game.bundle)
        futures = [executor.submit(_play_bundle, parcel, setup, groups, batch) for batch in batches]
        results: Iterator[_Batch] = (future.result() for future in futures)
    else:
        results = map(
            partial(_play_batch, game, _Index(every, has_groups=any(groups)), setup, groups), batches
        )
    played: list[list[Played]] = [[] for _ in groups]
    reached = [Counter[str]() for _ in groups]
    run: set[int] = set()
    for batch in results:
        for number, more in enumerate(batch.games):
            played[number] += more
            reached[number].update(batch.reached[number])
        run |= batch.run
        progress(len(batch.games[0]))
    knowing = groups[-1] if len(groups) > 1 else None
    labels = dict(zip(start.seats, start.labels, strict=True))
    return Simulation(
        tuple(played[0]),
        labels,
        reached[0],
        knowing=Results(tuple(played[1]), labels, reached[1]) if knowing else None,
        unseen=tuple(never_run(game, every, run)),
        left_out=tuple(left_out(game, start)),
        assumed_solvable=tuple(one for one in every if knowing and one.has_no_clue),
        lacks_a_route=knowing is not None and is_mission(start) and not knowing.route,
    )


class _Batch(NamedTuple):
    games: list[list[Played]]  # by group
    reached: list[Counter[str]]  # by group
    run: set[int]  # branches, by number


@dataclass(frozen=True)
class _Parcel:
    """A bundle on its way to a worker, which knows it again by its label."""

    label: UUID
    bundle: dict[str, Any] = field(compare=False)


class _Index:
    """The branches, as each batch looks them up."""

    def __init__(self, every: list[Branch], *, has_groups: bool) -> None:
        self.stages = Stages(every if has_groups else [])
        self.by_flow = {one.flow: number for number, one in enumerate(every) if one.flow}
        self.passages = {number: one.passage for number, one in enumerate(every) if one.passage}


@lru_cache(maxsize=1)
def _unpacked(parcel: _Parcel, setup: Setup, has_groups: bool) -> tuple[Game, _Index]:
    game = Game(parcel.bundle)
    start = game.start(setup.party, players=setup.players, name=setup.name)
    return game, _Index(branches(game, start, with_passages=has_groups), has_groups=has_groups)


@seldom_collected()
def _play_bundle(parcel: _Parcel, setup: Setup, groups: Sequence[Briefing | None], numbers: range) -> _Batch:
    game, index = _unpacked(parcel, setup._replace(party=tuple(setup.party)), any(groups))
    return _play_batch(game, index, setup, groups, numbers)


def _play_batch(
    game: Game, index: _Index, setup: Setup, groups: Sequence[Briefing | None], numbers: range
) -> _Batch:
    opening, rules = set[Flow](), game.playable(setup.name)
    start = State.at_start(game.content, rules, rules.seat(setup.party, setup.players), 0, opening)
    if is_mission(start):
        holdings(start)  # so that the copies need not each go through all things
    stages, seen = index.stages, _Seen(game)
    games: list[list[Played]] = [[] for _ in groups]
    reached = [Counter[str]() for _ in groups]
    for played, visits, briefing in zip(games, reached, groups, strict=True):
        for number in numbers:
            rng, state = Random(f"{setup.seed} {number}"), start.copy()
            state.seed, state.trail = rng.getrandbits(48), opening.copy()  # nothing has been drawn yet
            state.notes_rests = False
            group = _Group(state, briefing, Journey(stages, state.trail), seen.prose) if briefing else None
            played.append(_play(state, group, rng, seen.draws))
            seen.add(state, state.trail)
            if group:
                visits.update(group.journey.reached)
    return _Batch(games, reached, seen.numbers(index))


class _Seen:
    """What has come up in some games. A card that goes into a hand is read, though its block is not run."""

    def __init__(self, game: Game) -> None:
        self.prose, self.draws = set[str](), set[Move]()
        self._flows, self._held, self._things = set[Flow](), set[object](), game.content.things

    def add(self, last: State, trail: set[Flow]) -> None:
        self._flows |= trail
        self._held.update(*last.values[HAND : HAND + len(last.seats)])

    def numbers(self, index: _Index) -> set[int]:
        names = self._held.union(*(draw.arguments for draw in self.draws))
        things = (self._things.get(name) for name in names if isinstance(name, str))
        flows = self._flows | {thing.body for thing in things if isinstance(thing, Card)}
        prose = "\n".join(self.prose)
        read = {number for number, passage in index.passages.items() if passage in prose}
        return read | {index.by_flow[flow] for flow in flows if flow in index.by_flow}


class _Group:
    """A team, and how far it has got. What it reads is added to `prose`."""

    def __init__(self, state: State, briefing: Briefing, journey: Journey, prose: set[str]) -> None:
        self.team, self.journey, self._prose = Team(state, briefing), journey, prose
        self._read(state.events())

    def overhear(self, events: list[Event]) -> None:
        self.team.overhear(events)
        self._read(events)

    def _read(self, events: list[Event]) -> None:
        self.journey.note(events)
        self._prose.update(event.text for event in events if event.kind == "prose")


def _play(state: State, group: _Group | None, rng: Random, draws: set[Move]) -> Played:
    """Without a group, any legal move is as likely as another. What is drawn is added to `draws`."""
    began, has_crystals = time.perf_counter(), is_mission(state) and house_of(state).has("vortex")
    made: list[Move] = []
    moves, spent, failure, held = 0, 0, None, party_azrak(state)
    try:
        while moves < LONGEST_GAME:
            is_drawn = state.awaits_chance
            if group:
                move = group.team.move(rng)
            else:
                move = state.luck() if is_drawn else None if state.outcome else rng.choice(state.moves())
            if move is None:
                break
            made.append(move)
            if is_drawn:
                draws.add(move)
            else:
                moves += 1
            if group:
                state.apply(move)
                group.overhear(state.events())
            else:
                state.apply_listed(move)
            if has_crystals:
                before, held = held, party_azrak(state)
                spent += before - held if before > held else 0
    except ContentError as error:
        failure = Failure(str(error), test_block("A game that runs into a fault", state, map(str, made)))
    crystals = (spent, state.values[RETURN_CARD]) if has_crystals else None
    last_news = group.journey.last_news if group and state.rules.system in WITH_A_STORY else ""
    seconds = time.perf_counter() - began
    return Played(state.outcome, moves, seconds, failure, crystals, state.values[RUN], last_news)
