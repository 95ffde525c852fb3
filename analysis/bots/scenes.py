"""Bots for scenes. Both play their cards by the odds, and differ in what they know of the story."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import inf, log, sqrt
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
from .answers import solutions, with_known_answers

_FEWEST_TRIES, _MOST_TRIES = 4, 30  # games played on, for each option
_MOVES_TO_THINK = 400  # for each option, after its fewest tries
_MOVES_AHEAD = 150
_WIN = 100
_USE_IN_AN_ACTION = 0.1  # how often a newcomer tries a special use there
_WORTH_A_DEED = ("fumble", "fail")
_CARD_VERBS = {"draw", "play", "accept", "endure"}


class Purposeful(Bot):
    """A player on their first evening. They take offers, and cannot tell where an option leads."""

    def __init__(self, seat: str) -> None:
        super().__init__(seat)
        self._chosen: Counter[tuple[str, Move]] = Counter()  # by prompt, for a question that comes again

    def choose(self, imagined: State, rng: Random) -> Move | None:
        own = self.own_moves(imagined)
        options = solutions(imagined, own) if own[0].verb == "answer" else _sensible(imagined, own)
        if options[0].verb in _CARD_VERBS:
            return rng.choice(options) if rng.random() < _USE_IN_AN_ACTION else options[0]
        if own[0].verb == "use" and any(move.verb in _CARD_VERBS for move in imagined.moves()):
            return None
        if options[0].verb not in ("yes", "answer"):
            rng.shuffle(options)
        question, env = imagined.question(imagined.owner_for(imagined.seat_numbers[self.seat]))
        prompt = question.prompt(imagined, env)
        move = min(options, key=lambda move: (self._chosen[prompt, move], move.verb == "next"))
        self._chosen[prompt, move] += 1
        return move


class Veteran(Bot):
    """A player who knows the scenario, and so can play each option on in their head."""

    def choose(self, imagined: State, rng: Random) -> Move | None:
        moves, own = imagined.moves(), self.own_moves(imagined)
        options = _sensible(imagined, moves if moves[0].verb == "volunteer" else own)
        rng.shuffle(options)
        options += [move for move in moves if move.verb == "next" and move not in own]  # or else to wait
        options.sort(key=lambda move: move.verb == "use")  # no card is spent for nothing
        if moves[0].verb == "volunteer":
            aptitudes = {move: _aptitude(imagined, move) for move in options}
            options = [move for move in options if aptitudes[move] == max(aptitudes.values())]
            if any(aptitudes.values()):
                return next((move for move in options if move in own), None)
        best = _Lookahead(imagined, rng).best_of(options) if len(options) > 1 else options[0]
        return best if best.seat == self.seat else None


class _Lookahead:
    """Plays on with made-up luck. Later choices are tried in turn at first, and then the better ones more."""

    def __init__(self, state: State, rng: Random) -> None:
        self._state, self._rng = state, rng
        self._worths: dict[tuple[Move, ...], list[float]] = defaultdict(list)  # by the choices made
        self._moves = 0

    def best_of(self, options: Sequence[Move]) -> Move:
        has_won = False
        for number in range(_MOVES_TO_THINK):
            is_enough = self._moves > _MOVES_TO_THINK * len(options) or (has_won and number >= _MOST_TRIES)
            if number >= _FEWEST_TRIES and is_enough:
                break
            seed = self._rng.getrandbits(48)  # the same luck for each option
            for move in options:
                after = self._played_on(move, seed)
                if after and after.outcome and after.outcome.won:
                    if after.draws == self._state.draws:
                        return move  # it wins without luck
                    has_won = True
        return max(options, key=lambda move: fmean(self._worths[move,]))

    def _played_on(self, move: Move, seed: int) -> State | None:
        trial, path = self._state.copy(), [move]
        trial.seed, rng = seed, Random(seed)
        try:
            trial.apply(move)
            for _ in range(_MOVES_AHEAD):
                if trial.outcome:
                    break
                self._moves += 1
                options = [trial.luck()] if trial.awaits_chance else _sensible(trial, trial.moves())
                if len(options) > 1:
                    rng.shuffle(options)
                    path.append(max(options, key=lambda option: self._appeal(tuple(path), option)))
                trial.apply(path[-1] if len(options) > 1 else options[0])
        except ContentError:  # a fault in the content is for the real game to report
            self._worths[move,].append(0)
            return None
        self._moves += 1
        for length in range(len(path)):
            self._worths[tuple(path[: length + 1])].append(_worth(trial))
        return trial

    def _appeal(self, path: tuple[Move, ...], option: Move) -> float:
        """The upper confidence bound of what the option brings."""
        if not (worths := self._worths.get((*path, option))):
            return inf
        return fmean(worths) + _WIN * sqrt(log(len(self._worths[path])) / len(worths))


def _worth(state: State) -> float:
    """A win counts most, then the score, then few harm cards."""
    harm = sum(len(state.values[held]) for character in state.cast for held in character.harm)
    outcome = state.outcome
    return ((_WIN if outcome.won else -_WIN) + (outcome.score or 0) if outcome else 0) - harm


def _sensible(state: State, moves: Sequence[Move]) -> list[Move]:
    """Of the moves with cards only the best, and of a riddle's answers those that are known."""
    with_cards = [move for move in moves if move.verb in _CARD_VERBS]
    if not with_cards or state.stage is not state.rules:
        return with_known_answers(state, moves)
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
