"""Bots for scenes. Both play their cards by the odds, and differ in what they know of the story."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from math import inf, log, sqrt
from random import Random
from typing import TypeAlias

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
_MOVES_TO_COMPARE = 100  # the same, once a way to win has been seen
_MOVES_AHEAD = 150
_PATIENCE = 30  # times that one place in the text is thought about, with no win in sight
_WIN = 100
_FAMILIAR = 4  # tries, after which a line of play goes by its own record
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

    def __init__(self, seat: str) -> None:
        super().__init__(seat)
        self._experience: _Experience = defaultdict(_Record)
        self._chosen: dict[Hashable, set[Move]] = defaultdict(set)  # by state, with the number of draws
        self._in_vain: Counter[Hashable] = Counter()  # by stacks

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
        best = self._best_of(imagined, options, rng) if len(options) > 1 else options[0]
        return best if best.seat == self.seat else None

    def _best_of(self, state: State, options: list[Move], rng: Random) -> Move:
        """Not one that has only led back here, with no luck on the way."""
        chosen = self._chosen[state.key(), sum(state.draws.values())]
        options = [move for move in options if move not in chosen] or options
        place = tuple(state.stacks.values())
        if self._in_vain[place] >= _PATIENCE:
            return options[0]
        lookahead = _Lookahead(state, self._experience, rng)
        best = lookahead.best_of(options)
        self._in_vain[place] += not lookahead.has_won
        if best.seat == self.seat:
            chosen.add(best)
        return best


class _Record:
    """What has come of a choice."""

    def __init__(self) -> None:
        self.tries, self.total = 0, 0.0
        self.onward: dict[Move, _Record] = defaultdict(_Record)  # the choices that can follow

    def add(self, worth: float) -> None:
        self.tries += 1
        self.total += worth

    def appeal(self, option: Move) -> float:
        """The upper confidence bound of what the option brings."""
        its = self.onward[option]
        return its.total / its.tries + _WIN * sqrt(log(self.tries) / its.tries) if its.tries else inf


_Experience: TypeAlias = defaultdict[Hashable, _Record]  # by question, however it was come to


class _Lookahead:
    """Plays on with made-up luck. Later choices are tried in turn at first, and then the better ones more.

    Off the familiar lines of play it goes by experience, which lasts from one decision to the next.
    """

    def __init__(self, state: State, experience: _Experience, rng: Random) -> None:
        self._state, self._experience, self._rng = state, experience, rng
        self._records = _Record().onward
        self._moves, self.has_won = 0, False

    def best_of(self, options: Sequence[Move]) -> Move:
        for number in range(_MOVES_TO_THINK):
            allowed = _MOVES_TO_COMPARE if self.has_won else _MOVES_TO_THINK
            is_enough = self._moves > allowed * len(options) or (self.has_won and number >= _MOST_TRIES)
            if number >= _FEWEST_TRIES and is_enough:
                break
            seed = self._rng.getrandbits(48)  # the same luck for each option
            for move in options:
                after = self._played_on(move, seed)
                if after and after.outcome and after.outcome.won:
                    self.has_won = True
                    if after.draws == self._state.draws:
                        return move  # it wins without luck
        return max(options, key=lambda move: self._records[move].total)

    def _played_on(self, move: Move, seed: int) -> State | None:
        trial, path, lessons = self._state.copy(), [self._records[move]], set[_Record]()
        trial.seed, rng, been = seed, Random(seed), set[Hashable]()
        try:
            trial.apply(move)
            for _ in range(_MOVES_AHEAD):
                if trial.outcome:
                    break
                self._moves += 1
                if trial.awaits_chance:
                    trial.apply_listed(trial.luck())
                    continue
                options = _sensible(trial, trial.moves())
                chosen = options[0]
                if len(options) > 1:
                    rng.shuffle(options)
                    question, _ = next(trial.questions())
                    anywhere = self._experience[question]
                    guide = path[-1] if path[-1].tries > _FAMILIAR else anywhere
                    # Back where it has been, the best guess would only lead there again.
                    chosen = options[0] if (here := trial.key()) in been else max(options, key=guide.appeal)
                    been.add(here)
                    path.append(path[-1].onward[chosen])
                    lessons |= {anywhere, anywhere.onward[chosen]}
                trial.apply(chosen)
        except ContentError:  # a fault in the content is for the real game to report
            path[0].add(0)
            return None
        self._moves += 1
        worth = _worth(trial)
        for record in (*path, *lessons):
            record.add(worth)
        return trial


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
