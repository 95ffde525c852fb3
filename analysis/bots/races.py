"""A bot for any race: it plays each choice out to the end of its turn, and weighs what it would then have."""

from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from random import Random

from ...runtime import ContentError, Move, State
from ...runtime.common.counters import Counter
from ...runtime.common.hands import HAND
from ...runtime.common.rivals import side_of
from ...runtime.kernel.events import PUBLIC
from ...runtime.kernel.things import Content
from ...runtime.races.figures import EXILE, OUT, PLACE
from ...runtime.races.prizes import DORMANT, INVOKED
from ...runtime.races.rules import RaceRules
from ...runtime.races.turns import MOVER, ROUNDS_PLAYED
from ...runtime.spells.spell import Spell
from . import Bot

_WIN = 10_000.0
_STANDING, _PRIZE, _CARD, _COMBINATION, _SUPPLY, _TURN = 20, 12, 2, 1.5, 6, 1
_MOST_STEPS = 400  # for one move that is considered; past that, positions are weighed as they stand
_DEEPEST = 12


class Purposeful(Bot):
    def choose(self, imagined: State, rng: Random) -> Move | None:
        moves = self.own_moves(imagined)
        if len(moves) == 1:
            return moves[0]
        search = _Search(imagined, imagined.seat_numbers[self.seat])
        rng.shuffle(moves)  # equal choices should not always fall the same way
        return max(moves, key=search.worth_of)


class _Search:
    def __init__(self, state: State, seat: int) -> None:
        self.start = state
        self.seat = seat
        self.side = side_of(state, seat)
        self.turn = _turn(state)
        self.steps = 0
        self.goods = _goods(state.content)

    def worth_of(self, move: Move) -> float:
        self.steps = 0
        return self._after(self.start, move, _DEEPEST, has_rolled=False)

    def _after(self, state: State, move: Move, depth: int, *, has_rolled: bool) -> float:
        state = state.copy()
        self.steps += 1
        try:
            state.apply(move)
            # Only the first roll is averaged over. The imagined luck answers the rest.
            while has_rolled and state.awaits_chance and _turn(state) == self.turn:
                state.apply(state.luck())
        except ContentError:
            return -_WIN
        if state.outcome or _turn(state) != self.turn or not depth or self.steps > _MOST_STEPS:
            return self._weigh(state)
        if state.awaits_chance:
            chances = state.chances()
            total = sum(
                weight * self._after(state, one, depth - 1, has_rolled=True) for one, weight in chances
            )
            return total / sum(weight for _, weight in chances)
        own = [one for one in state.moves() if one.seat == state.seats[self.seat]]
        worths = (self._after(state, one, depth - 1, has_rolled=has_rolled) for one in own)
        return max(worths) if own else self._weigh(state)

    def _weigh(self, state: State) -> float:
        if state.outcome:
            winners = state.outcome.winners
            return 0 if not winners else _WIN if state.seats[self.seat] in winners else -_WIN
        if state.values[PLACE + self.seat] == OUT:
            return -_WIN
        worths = [self._worth(state, seat) for seat in range(len(state.seats))]
        own = sum(worths[seat] for seat in self.side)
        return own - (sum(worths) - own) * len(self.side) / max(1, len(worths) - len(self.side))

    def _worth(self, state: State, seat: int) -> float:
        race, values, env = state.rules_as(RaceRules), state.values, (seat, PUBLIC)
        lost_time = _TURN * values[EXILE + seat]
        if race.worth:
            return float(race.worth(state, env) - lost_time)
        prizes = len(values[DORMANT + seat]) + len(values[INVOKED + seat])
        shares = sum(one.read(state, seat) / (one.supply or 1) for one in self.goods.supplies)
        cards = self.goods.of_a_hand(values[HAND + seat])
        return float(
            _STANDING * race.standing(state, env) + _PRIZE * prizes + _SUPPLY * shares + cards - lost_time
        )


class _Goods:
    """What can be had in a race. A card that is a spell by itself is worth little until it is cast."""

    def __init__(self, content: Content) -> None:
        spells: list[Spell] = content.every(Spell)
        self.supplies: list[Counter] = [one for one in content.every(Counter) if one.supply]
        self._single = {one.needs[0] for one in spells if len(one.needs) == 1}
        self._progress: dict[tuple[str, int], float] = defaultdict(float)  # by card, and which copy it is
        for spell in spells:
            for count, what in spell.ingredients if len(spell.needs) > 1 else ():
                for copy in range(count):
                    self._progress[what.name, copy] += _COMBINATION / len(spell.needs)
        self.of_a_hand = lru_cache(1_024)(self._of_a_hand)

    def _of_a_hand(self, hand: tuple[str, ...]) -> float:
        return sum(
            (_CARD / 4 if card in self._single else _CARD) + self._progress[card, copy]
            for card, copies in groupby(hand)
            for copy, _ in enumerate(copies)
        )


_goods = lru_cache(1)(_Goods)


def _turn(state: State) -> tuple[int, int]:
    return state.values[ROUNDS_PLAYED], state.values[MOVER]
