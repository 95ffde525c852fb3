"""A bot for scenes. It plays its cards by the odds, and tries a story's choices out before it makes them."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from statistics import fmean

from ...runtime import ContentError, Move, State
from ...runtime.kernel.piles import Cards
from ...runtime.scenes.attempts import ATTEMPT
from ...runtime.scenes.board import DeckState, outcome_cards
from ...runtime.scenes.cards import LADDER
from ...runtime.scenes.characters import Character
from ..characters import odds_of
from . import Bot

_TRIES = 4  # games played on from each choice
_MOVES_AHEAD = 150
_WORTH_A_DEED = ("fumble", "fail")
_CARD_VERBS = {"draw", "play", "accept", "endure"}


class Purposeful(Bot):
    def choose(self, imagined: State, rng: Random) -> Move | None:
        moves, own = imagined.moves(), self.own_moves(imagined)
        if moves[0].verb == "volunteer":
            best = max(moves, key=lambda move: _aptitude(imagined, move))
            return best if best in own or _aptitude(imagined, own[0]) == _aptitude(imagined, best) else None
        options = _sensible(imagined, own)
        rng.shuffle(options)
        options += [move for move in moves if move.verb == "next" and move not in own]  # or else to wait
        options.sort(key=lambda move: move.verb == "use")  # no card is spent for nothing
        best = options[0]
        if len(options) > 1:
            seeds = [rng.getrandbits(48) for _ in range(_TRIES)]  # the same luck for each choice
            best = max(options, key=lambda move: fmean(_played_on(imagined, move, seed) for seed in seeds))
        return best if best in own else None


def _sensible(state: State, moves: Sequence[Move]) -> list[Move]:
    """Of the moves with cards only the best, and every other but a guess at a riddle."""
    with_cards = [move for move in moves if move.verb in _CARD_VERBS]
    if not with_cards or state.stage is not state.rules:
        return [move for move in moves if move.verb != "answer"] or list(moves)
    return [_card_move(state, with_cards), *(move for move in moves if move.verb == "use")]


def _card_move(state: State, moves: list[Move]) -> Move:
    character: Character = state.cast[state.seat_numbers[moves[0].seat]]
    first, plays = moves[0], [move for move in moves if move.verb == "play"]
    if not plays:
        return first
    if first.verb == "play":
        return max(plays, key=lambda move: LADDER.index(character.rules.faces[move.arguments[0]].result))
    if first.verb == "draw":
        return max(moves, key=lambda move: _expected_rank(state, character, move))
    deeds = character.kit(state).deeds
    cheapest = min(plays, key=lambda move: deeds[move].name != character.plain_deed)
    return cheapest if first.verb == "endure" or state.values[ATTEMPT].result in _WORTH_A_DEED else first


def _expected_rank(state: State, character: Character, move: Move) -> float:
    attempt = state.values[ATTEMPT]
    if move.verb == "play":
        return LADDER.index(character.kit(state).talents[move].played)
    pile = character.decks[attempt.challenge.deck]
    return _mean_rank(character, state.values[pile.top], state.values[pile.discards], attempt.draws)


@lru_cache(4_096)
def _mean_rank(character: Character, top: Cards, discards: Cards, draws: int) -> float:
    odds = odds_of(DeckState("", outcome_cards(character, top), outcome_cards(character, discards)), draws)
    return sum(rank * float(chance) for rank, chance in enumerate(odds.values()))


def _aptitude(state: State, volunteering: Move) -> float:
    """How well the action that follows would go."""
    trial = state.copy()
    trial.apply(volunteering)
    ways = [move for move in trial.moves() if move.verb in ("draw", "play")]
    if not ways or ways[0].verb != "draw" or trial.stage is not trial.rules:
        return 0
    character = trial.cast[trial.seat_numbers[ways[0].seat]]
    return max(_expected_rank(trial, character, move) for move in ways)


def _played_on(state: State, move: Move, seed: int) -> float:
    """A win counts most, then the score, then few harm cards."""
    trial, rng = state.copy(), Random(seed)
    trial.seed = seed
    try:
        trial.apply(move)
        for _ in range(_MOVES_AHEAD):
            if trial.outcome:
                break
            trial.apply(trial.luck() if trial.awaits_chance else rng.choice(_sensible(trial, trial.moves())))
    except ContentError:
        return 0  # a fault in the content is for the real game to report
    party = trial.cast
    harm = sum(len(trial.values[held]) for character in party for held in character.harm)
    outcome = trial.outcome
    return ((100 if outcome.won else -100) + (outcome.score or 0) if outcome else 0) - harm
