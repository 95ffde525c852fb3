"""Before the diagrams' "no" is believed, real games try to prove it wrong."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from ...runtime import State
from ...runtime.missions.rules import mission_of
from .budget import OutOfReachError, TooManyError
from .games.lines import Games, Goal, Line
from .games.ways_out import WaysOut
from .questions import Seating
from .tracing.ideal import waiving

Foresees = Callable[[State], bool]

_GAMES, _MOVES = 6, 120  # at random
_SAMPLE = 150  # of the points that games have come to
_WAYS_OUT, _ENOUGH_MOVES, _STATES = 3, 200, 1_500


class ChallengeError(OutOfReachError):
    """The prover has a fault."""

    is_final = True

    def __init__(self, what: str, line: Line) -> None:
        moves = "; ".join(map(str, line.moves()))
        super().__init__(
            f"a real game contradicts the proof, which is a fault in Questwright: {what} after `{moves}`"
        )


def _at_random(games: Games, seatings: Sequence[Seating], rng: Random) -> Iterator[Line]:
    for _ in range(_GAMES):
        line: Line | None = games.start(rng.choice(seatings))
        for _ in range(_MOVES):
            if line is None or not (steps := list(games.steps(line.state, pays=False))):
                break
            yield line
            verb = rng.choice(sorted({moves[0].verb for moves in steps}))
            line = games.after(line, *rng.choice([moves for moves in steps if moves[0].verb == verb]))


def _sample(seen: Sequence[Line], seatings: Sequence[Seating], rng: Random, size: int) -> list[Line]:
    lines = [line for line in seen if line.state.seats in seatings and not line.state.outcome]
    return rng.sample(lines, min(size, len(lines)))


def challenge_reach(
    games: Games,
    foresees: Foresees,
    seatings: Sequence[Seating],
    seen: list[Line],
    rng: Random,
    *,
    is_fair: bool,
) -> None:
    """Each point that real games come to must lie within the model's reach."""
    if seatings:
        played = list(_at_random(games, seatings, rng))
        seen += played[::10]
        for line in (*played, *_sample(seen, seatings, rng, _SAMPLE)):
            if (line.is_fair or not is_fair) and not foresees(line.state):
                raise ChallengeError("it had ruled out the point", line)


def ideal(games: Games, line: Line, *, only_wins: bool) -> Line:
    """The same game, to be played on as a way out."""
    state = line.state.copy()
    mission = waiving(mission_of(state))
    state.rules = games.link.without_fate(mission) if only_wins else mission
    return Line(state)


def challenge_ways_out(
    games: Games,
    play: Callable[[Line, Goal], Line | None],
    seatings: Sequence[Seating],
    seen: list[Line],
    rng: Random,
    *,
    only_wins: bool,
) -> None:
    """From some of those points a way out is played. Where none is found, all are tried, if they are few."""

    def is_out(line: Line) -> bool:
        outcome = line.state.outcome
        return outcome is not None and (outcome.won if only_wins else bool(outcome.ending))

    ways_out = WaysOut(games, lambda state: None, _STATES, only_wins=only_wins)
    moves = 0
    with suppress(TooManyError):
        for line in _sample(seen, seatings, rng, _WAYS_OUT):
            if way := play(ideal(games, line, only_wins=only_wins), is_out):
                moves += len(way.moves())
            elif ways_out.is_stuck(line.state):
                raise ChallengeError("there is no way out", line)
            if moves >= _ENOUGH_MOVES:
                return
