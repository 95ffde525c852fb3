"""What a bot leaves to people: whatever ends the game, or closes something off for the group."""

from collections.abc import Container, Mapping
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ..analysis.bots import Bot, bot_move
from ..runtime import ContentError, Move, State
from ..runtime.common.riddles import Riddle
from ..runtime.common.rivals import Contest
from ..runtime.kernel.flows import Env, Question
from ..runtime.kernel.views import question_for
from .hands import may_announce

_TRIALS = 24  # of a move that luck has a part in
_LONGEST_TRIAL = 40  # moves and draws


class Referral(NamedTuple):
    """A move that a bot would make. People make it, or another in its place."""

    move: Move
    question: tuple[Question, Env]

    def stands(self, state: State) -> bool:
        is_awaited = any(move.seat == self.move.seat for move in state.moves())
        return is_awaited and question_for(state, self.move.seat) == self.question and self._is_legal(state)

    def _is_legal(self, state: State) -> bool:
        question, env = self.question
        return self.move in state.moves() or bool(question.admit(state, env, self.move))


def decide(
    state: State, bots: Mapping[str, Bot], people: list[str], rng: Random, settled: Container[Question] = ()
) -> Move | Referral | None:
    """The next thing that one of these bots does, if any. People have answered the `settled` questions."""
    willing = dict(bots)
    while move := bot_move(state, willing, rng):
        if any(may_announce(state, seat, move) for seat in people):
            del willing[move.seat]  # they have it on their own pages
        elif _is_for_people(state, move, rng) or _reopens(state, move, settled):
            return Referral(move, question_for(state, move.seat))
        else:
            return move
    return None


def _is_for_people(state: State, move: Move, rng: Random) -> bool:
    """Unless there is nothing to decide, since every other move would close something off too."""
    if isinstance(question_for(state, move.seat)[0], Riddle) and not isinstance(state.stage, Contest):
        return True  # solving it is the fun
    if not _may_close_off(state, move, rng):
        return False
    others = [other for other in state.moves() if other != move]
    if question_for(state, move.seat)[0].is_told:
        return bool(others)
    is_under_way = state.floor is not None  # it was put to them before it began
    return not is_under_way and not all(_may_close_off(state, other, rng) for other in others)


def _reopens(state: State, move: Move, settled: Container[Question]) -> bool:
    """Whether it goes back to ask again what people have decided."""
    if not settled or len(state.moves()) == 1:
        return False
    with suppress(ContentError):
        (trial := state.copy()).apply(move)
        standing = {question for question, _ in state.questions()}
        return any(question in settled and question not in standing for question, _ in trial.questions())
    return False


def _may_close_off(state: State, move: Move, rng: Random) -> bool:
    """It is tried with all that it sets going, up to the next question of a writer's."""
    with suppress(ContentError):  # making the move reports it
        for _ in range(_TRIALS):
            trial, steps = state.copy(), 0
            trial.seed = rng.getrandbits(48)
            trial.apply(move)
            while steps < _LONGEST_TRIAL and _is_under_way(trial):
                trial.apply(trial.luck() if trial.awaits_chance else rng.choice(trial.moves()))
                steps += 1
            if state.stage.closes_off(state, trial):
                return True
            if not steps:
                break
    return False


def _is_under_way(state: State) -> bool:
    return state.awaits_chance or (state.floor is not None and not state.question(state.floor)[0].is_told)
