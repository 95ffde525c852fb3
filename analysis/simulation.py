"""Have bots play many games. The result depends on the seed, and not on how the work is shared out."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from math import sqrt
from random import Random
from statistics import NormalDist
from typing import Any, NamedTuple

from ..runtime import ContentError, Game, Move, Outcome, State
from ..runtime.kernel.flows import Flow
from ..runtime.kernel.things import Passage
from ..runtime.missions.crystals import RETURN_CARD, party_azrak
from ..runtime.playthrough import test_block
from .bots import bot_move, make_bots

LONGEST_GAME = 20_000
_BATCHES = 32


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
    """One game. It has no outcome if it failed, or was broken off."""

    outcome: Outcome | None
    moves: int
    seconds: float
    crystals: tuple[int, int] | None = None  # in a mission: spent in all, and left on the return card
    failure: Failure | None = None


@dataclass(frozen=True)
class Simulation:
    games: tuple[Played, ...]
    unseen: tuple[Passage, ...]  # that no game ran, without what lies within them

    @property
    def wins(self) -> int:
        return sum(game.outcome is not None and game.outcome.won for game in self.games)

    @property
    def wins_by_seat(self) -> Counter[str]:
        return Counter(seat for game in self.games if game.outcome for seat in game.outcome.winners)

    @property
    def endings(self) -> Counter[str]:
        return Counter(game.outcome.title if game.outcome else "Unfinished" for game in self.games)

    @property
    def measures(self) -> dict[str, list[int]]:
        """Each number that was taken of the games, where there is any."""
        crystals = [game.crystals for game in self.games if game.crystals]
        measures = {
            "score": [
                one.outcome.score for one in self.games if one.outcome and one.outcome.score is not None
            ],
            "length": [game.moves for game in self.games],
            "crystals_spent": [spent for spent, _ in crystals],
            "return_card": [lost for _, lost in crystals],
        }
        return {name: values for name, values in measures.items() if values}

    @property
    def failures(self) -> list[Failure]:
        """The shortest game for each distinct failure."""
        longest_first = sorted(self.games, key=lambda game: -game.moves)
        return list({game.failure.message: game.failure for game in longest_first if game.failure}.values())


def interval(hits: int, tries: int, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's interval for a rate."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    middle, spread = hits + z * z / 2, z * sqrt(hits * (tries - hits) / tries + z * z / 4)
    low, high = (middle - spread) / (tries + z * z), (middle + spread) / (tries + z * z)
    return low if hits else 0.0, high if hits < tries else 1.0


def simulate(
    game: Game,
    games: int,
    setup: Setup,
    executor: Executor | None = None,
    progress: Callable[[int], object] = lambda done: None,
) -> Simulation:
    """Without an executor, it plays in this process. Any will do that can pickle plain data."""
    size = -(-games // _BATCHES)
    batches = [range(first, min(first + size, games)) for first in range(0, games, size)]
    if executor:
        futures = [executor.submit(_play_bundle, game.bundle, setup, batch) for batch in batches]
        results: Iterator[_Batch] = (future.result() for future in futures)
    else:
        results = map(partial(_play_batch, game, setup), batches)
    played: list[Played] = []
    seen: set[int] = set()
    for batch in results:
        played += batch.games
        seen |= batch.seen
        progress(len(batch.games))
    return Simulation(tuple(played), tuple(_unseen(game, setup, seen)))


def _unseen(game: Game, setup: Setup, seen: set[int]) -> Iterator[Passage]:
    passages, state = game.content.passages, game.start(setup.party, players=setup.players, name=setup.name)
    contexts = next(one.contexts for one in passages if one.owner == state.rules.name)
    absent = {name for name, thing in game.content.things.items() if "cast" in thing.kind.traits} - set(
        state.seats
    )
    played = {state.rules, *state.rules.parts()}
    absent |= {name for name, one in game.playables.items() if one not in played and not one.is_summoned}
    for number, passage in enumerate(passages):
        if (
            passage.within is None
            and passage.owner in game.playables
            and passage.flow
            and not passage.flow.steps[0]
        ):
            continue  # it has no text of its own to run
        belongs = passage.owner not in absent and set(passage.contexts) <= set(contexts)
        is_outermost = passage.within is None or passage.within in seen or not passages[passage.within].flow
        if passage.flow and number not in seen and belongs and is_outermost:
            yield passage


class _Batch(NamedTuple):
    games: list[Played]
    seen: set[int]  # passages, by number


def _play_bundle(bundle: dict[str, Any], setup: Setup, numbers: range) -> _Batch:
    return _play_batch(Game(bundle), setup, numbers)


def _play_batch(game: Game, setup: Setup, numbers: range) -> _Batch:
    trail: set[Flow] = set()
    games = [_play(game, setup, Random(f"{setup.seed} {number}"), trail) for number in numbers]
    return _Batch(games, {number for number, one in enumerate(game.content.passages) if one.flow in trail})


def _play(game: Game, setup: Setup, rng: Random, trail: set[Flow]) -> Played:
    began, rules = time.perf_counter(), game.playable(setup.name)
    state = State.at_start(
        game.content, rules, rules.seat(setup.party, setup.players), rng.getrandbits(48), trail
    )
    bots = {} if setup.bot == "random" else make_bots(setup.bot, state, state.seats, state.events())
    made: list[Move] = []
    moves, spent, failure = 0, 0, None
    try:
        while not state.outcome and moves < LONGEST_GAME:
            if state.awaits_chance:
                made.append(state.luck())
            else:
                # The list of moves leaks nothing, so a random bot needs no imagined state.
                made.append((bots and bot_move(state, bots, rng)) or rng.choice(state.moves()))
                moves += 1
            before = party_azrak(state)
            state.apply(made[-1])
            spent += max(0, before - party_azrak(state))
            events = state.events() if bots else ()
            for bot in bots.values():
                bot.overhear(events)
    except ContentError as error:
        failure = Failure(str(error), test_block("A game that runs into a fault", state, map(str, made)))
    crystals = (spent, state.values[RETURN_CARD]) if rules.system == "missions" else None
    return Played(state.outcome, moves, time.perf_counter() - began, crystals, failure)
