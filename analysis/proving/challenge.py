"""Before the diagrams' "no" is believed, real games try to prove it wrong."""

from collections.abc import Iterator, Sequence
from random import Random

from ...runtime.missions.rules import mission_of
from .budget import OutOfReachError
from .games.census import TooManyError
from .games.exploring import Explorer
from .games.guide import Story
from .games.lines import Games, Line
from .games.ways_out import WaysOut
from .questions import Outlook, Seating
from .tracing.ideal import waiving

_GAMES, _MOVES = 6, 120  # at random
_SAMPLE = 150  # of the points that games have come to
_WAYS_OUT, _TRIES, _STATES = 5, 3, 1_500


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
    outlook: Outlook,
    seatings: Sequence[Seating],
    seen: list[Line],
    rng: Random,
    *,
    is_fair: bool,
) -> None:
    """Each point that real games come to must lie within the model's reach."""
    if seatings := [
        one for one in seatings if (outlook.search.start & outlook.model.start([one])).satisfiable()
    ]:
        played = list(_at_random(games, seatings, rng))
        seen += played[::10]
        for line in (*played, *_sample(seen, seatings, rng, _SAMPLE)):
            if (line.is_fair or not is_fair) and not outlook.foresees(line.state):
                raise ChallengeError("it had ruled out the point", line)


def challenge_ways_out(
    games: Games, story: Story, seatings: Sequence[Seating], seen: list[Line], rng: Random, *, only_wins: bool
) -> None:
    """From some of those points a way out is played. Where none is found, all are tried, if they are few."""

    def is_out(line: Line) -> bool:
        outcome = line.state.outcome
        return outcome is not None and (outcome.won if only_wins else bool(outcome.ending))

    ways_out = WaysOut(games, lambda state: None, _STATES, only_wins=only_wins)
    for line in _sample(seen, seatings, rng, _WAYS_OUT):
        state = line.state.copy()
        state.rules = (
            games.link.sparing(waiving(mission_of(state))) if only_wins else waiving(mission_of(state))
        )
        explorers = (Explorer(games, story, is_out, rng, is_real=False) for _ in range(_TRIES))
        try:
            if not any(one.play(Line(state)) for one in explorers) and ways_out.is_stuck(line.state):
                raise ChallengeError("there is no way out", line)
        except TooManyError:
            continue
