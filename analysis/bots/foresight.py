"""What a known card or an open choice would bring at best, found by playing it out on a copy."""

from collections.abc import Hashable, Sequence
from itertools import compress
from operator import ne
from typing import Any

from ...runtime import ContentError, Move, Outcome, State
from ...runtime.common.counters import Counter
from ...runtime.common.decks import Deck
from ...runtime.common.riddles import Riddle
from ...runtime.kernel.events import TELLABLE
from ...runtime.kernel.flows import Env, Flow, Result
from ...runtime.kernel.moves import Quoted
from ...runtime.kernel.variables import BUILT_IN
from ...runtime.missions.agents import HELD, OFFERS
from ...runtime.missions.attempts import ATTEMPT, Attempt
from ...runtime.missions.attempts import attempt as attempt_in
from ...runtime.missions.checks import OFFERED_TO_ALL, approaches
from ...runtime.missions.crystals import AZRAK, CRYSTALS, VORTEX, party_azrak
from ...runtime.missions.items import REMOVED
from ...runtime.missions.locations import COVERED, HERE, Location, here

_WIN = 100.0
_MOST_STEPS = 150
_UNSEEN = object()
_READ_TO_THE_END = Outcome("", "", won=False)


def routine_move(state: State, moves: Sequence[Move]) -> Move:
    """The obvious answer in a check, conflict or update: reach the difficulty, and keep the last crystal."""
    by_verb = {move.verb: move for move in sorted(moves, key=lambda move: len(move.arguments))}
    seat, attempt = state.seat_numbers[moves[0].seat], attempt_in(state) or Attempt(0, 0, 0, 0)
    if by_verb.keys() & {"boost", "support"}:
        spare = state.values[AZRAK + seat] - (1 if "boost" in by_verb else 2)
        wanted = min(attempt.difficulty - attempt.score, spare)
        return min(moves, key=lambda move: abs(int(move.arguments[0]) - wanted))
    if "check" in by_verb:
        _, env = state.question(state.owner_for(seat))
        offered = approaches(moves[0].seat, getattr(env[-1], "offers", ()))
        if best := [move for move in offered if move in moves]:
            return max(best, key=lambda move: offered[move].margin(state, seat))
    return next(
        (by_verb[verb] for verb in ("update", "yes", "check", "pay", "next") if verb in by_verb), moves[0]
    )


class Foresight:
    def __init__(self) -> None:
        self.read: set[str] = set()  # locations such as `quay`, and cards such as `quay.B`
        self.known: set[tuple[int, Any]] = set()  # each value that each variable of the story has had
        self._weights: dict[int, float] = {}
        self._readings: dict[Hashable, float] = {}
        self._observed: list[Any] = []  # the values when it last looked
        self._steps = 0

    def observe(self, state: State, cards: Sequence[str]) -> None:
        if not self._weights:
            self._weights, self._observed = _story_variables(state), [_UNSEEN] * len(state.values)
        had_read, facts = len(self.read), self._facts_since(self._observed, state)
        if location := here(state):
            self.read.update([location.name, *(f"{location.name}.{card}" for card in ("A", *cards))])
        if facts or len(self.read) > had_read:
            self._readings = {}
        self.known.update(facts)
        self._observed = state.values.copy()

    def reading(self, state: State, seat: int, location: Location, card: str) -> float:
        """What the seat could get from reading the card again, with azrak enough."""
        if (key := (seat, location, card)) not in self._readings:
            trial = state.copy()
            trial.values[HERE], trial.values[HELD + seat], trial.values[OFFERED_TO_ALL] = location, card, ()
            CRYSTALS.refill(trial, seat, trial.values[VORTEX])
            body = location.panorama(state)[card].body
            trial.restart(Flow("a reading", lambda state, env: body, _end_reading), (seat, TELLABLE))
            self._steps = 0
            self._readings[key] = max(0, self._after(state, trial, None))
        return self._readings[key]

    def rewards(
        self, state: State, moves: Sequence[Move], *, azrak_counts: bool = False
    ) -> dict[Move, float]:
        """What each of these moves could bring. A riddle's blank stands for the answers that are known."""
        rewards = {}
        for move in self._with_known_answers(state, moves):
            self._steps = 0
            rewards[move] = self._after(state, state.copy(), move, azrak_counts) + 0.01 * (move.verb == "no")
            if move.verb == "check":
                seat = state.seat_numbers[move.seat]
                offered = approaches(move.seat, state.values[OFFERS + seat] + state.values[OFFERED_TO_ALL])
                rewards[move] *= 1 + 0.01 * offered[move].margin(state, seat)
        return rewards

    def _after(self, start: State, trial: State, move: Move | None, azrak_counts: bool = False) -> float:
        """Play on with the best luck, until the card or the action is done."""
        try:
            trial.apply(move) if move else trial.settle()
            mover = move.seat if move else None
            while moves := self._open_moves(trial, mover):
                if len(moves) > 1:
                    return max(self._after(start, trial.copy(), one, azrak_counts) for one in moves)
                trial.apply(moves[0])
        except ContentError:
            return 0
        reward = self._reward(start, trial)
        if trial.outcome is _READ_TO_THE_END and (offers := trial.values[OFFERED_TO_ALL]):
            trial.values[OFFERED_TO_ALL] = ()
            seat = offers[0][1][0]
            for approach in approaches(trial.seats[seat], offers).values():
                attempt = trial.copy()
                attempt.restart(
                    Flow("a try", lambda state, env: env[2], _end_reading),
                    (seat, TELLABLE, approach.begin(seat)),
                )
                reward = max(reward, self._after(start, attempt, None))
        return reward + azrak_counts * 0.5 * (party_azrak(trial) - party_azrak(start))

    def _open_moves(self, trial: State, mover: str | None) -> Sequence[Move]:
        self._steps += 1
        if trial.outcome or self._steps > _MOST_STEPS or trial.stage is not trial.rules:
            return ()
        if trial.awaits_chance:
            return [max(trial.moves(), key=lambda move: (isinstance(move.arguments[0], int), move.arguments))]
        waiting = [move for move in trial.moves() if trial.floor is not None or mover in (None, move.seat)]
        moves = [move for move in waiting if move.verb not in ("give", "use", "cast")]
        verbs = {move.verb for move in moves}
        if not moves or verbs & {"explore", "wait", "leave", "next", "go", "read"}:
            return ()
        if verbs & {"yes", "pick", "answer"} and not trial.values[ATTEMPT]:
            return self._with_known_answers(trial, moves)
        return [routine_move(trial, [move for move in moves if move.seat == moves[0].seat])]

    def _with_known_answers(self, state: State, moves: Sequence[Move]) -> list[Move]:
        riddle, _ = state.question(state.owner_for(state.seat_numbers[moves[0].seat]))
        if not isinstance(riddle, Riddle):
            return list(moves)
        answers = riddle.answers if riddle.is_known(state) else ()
        seat = moves[0].seat
        return [Move(seat, "no"), *(Move(seat, "answer", (Quoted(answer.texts[0]),)) for answer in answers)]

    def _facts_since(self, before: list[Any], state: State) -> list[tuple[int, Any]]:
        """What has changed in the story. Who holds a thing is no news, only how many are held."""
        values = state.values
        return [
            (index, len(value) - value.count(REMOVED) if type(value := values[index]) is tuple else value)
            for index in compress(range(len(values)), map(ne, before, values))
            if index in self._weights
        ]

    def _reward(self, start: State, trial: State) -> float:
        if trial.outcome and trial.outcome is not _READ_TO_THE_END:
            return _WIN + (trial.outcome.score or 0) / _WIN if trial.outcome.won else -_WIN
        news = [fact for fact in self._facts_since(start.values, trial) if fact not in self.known]
        reward = sum(self._weights[index] for index, value in news if value != COVERED)
        # A game within the game cannot be foreseen, but is there to be played.
        return reward + (trial.stage is not trial.rules)


def _end_reading(state: State, env: Env) -> Result:
    return state.finish(_READ_TO_THE_END)


def _story_variables(state: State) -> dict[int, float]:
    """How much a new value of each is worth. A counter's may as well be bad news."""
    content = state.content
    weights = dict.fromkeys(range(len(BUILT_IN), len(content.variables)), 1.5)
    for counter in content.every(Counter):
        weights |= dict.fromkeys(
            range(counter.index, counter.index + (1 if counter.is_common else len(state.seats))), 0.2
        )
    for deck in content.every(Deck):
        for index in (deck.pile.top, deck.pile.bottom, deck.pile.discards):
            del weights[index]
    for location in state.rules.locations:
        del weights[location.crystal]
    return weights
