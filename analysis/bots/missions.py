"""A bot that plays a mission like a careful newcomer.

It is curious about cards that nobody has read. A card that has been read it knows as printed, with all its
branches, and it goes back when that card would now bring something new.
"""

from collections import Counter
from random import Random

from ...runtime import Event, Move, State
from ...runtime.kernel.moves import parse_move
from ...runtime.missions.agents import HELD, present
from ...runtime.missions.attempts import ATTEMPT
from ...runtime.missions.crystals import AZRAK, party_azrak, start_value
from ...runtime.missions.exploring import FREE_EXPLORATION
from ...runtime.missions.locations import Location, here
from . import Bot
from .foresight import Foresight, routine_move

_UNREAD_CARD, _UNVISITED_LOCATION = 1.0, 6.0
_READINGS_IN_A_VISIT, _CHECKS_IN_A_VISIT = 2, 3


class Purposeful(Bot):
    def __init__(self, seat: str) -> None:
        super().__init__(seat)
        self.foresight = Foresight()
        self.unplaced: list[str] = []  # cards heard of before it has looked where the group is
        self.tries: Counter[tuple[str, str]] = Counter()  # in this visit, by verb and card

    def hear(self, event: Event) -> None:
        if event.kind == "move":
            move = parse_move(event.text)
            if move.verb in ("read", "explore"):
                self.unplaced.append(str(move.arguments[0]))
                self.tries["read", self.unplaced[-1]] += 1
            elif move.verb == "next":
                self.unplaced.clear()
                self.tries.clear()

    def choose(self, imagined: State, rng: Random) -> Move | None:
        state, moves = imagined, self.own_moves(imagined)
        self.foresight.observe(state, self.unplaced)
        self.unplaced.clear()
        rng.shuffle(moves)
        verbs, seat = {move.verb for move in moves}, state.seat_numbers[self.seat]
        if state.values[ATTEMPT] or "pay" in verbs:
            return routine_move(state, moves)
        if "go" in verbs:
            things = state.content.things
            return max(moves, key=lambda move: self._promise(state, things[str(move.arguments[0])]))  # type: ignore[arg-type]
        if "read" in verbs:
            return max(moves, key=lambda move: self._worth(state, seat, str(move.arguments[0])))
        if verbs & {"yes", "pick", "answer"}:
            rewards = self.foresight.rewards(state, moves)
            # Always the best would playtest only one path, so half of the time any good one will do.
            good = [move for move, reward in rewards.items() if reward >= _UNREAD_CARD]
            return rng.choice(good) if good and rng.random() < 0.5 else max(rewards, key=rewards.__getitem__)
        if useful := self._use(state, seat, moves):
            return useful
        if verbs & {"explore", "wait", "leave"}:
            return self._act(state, seat, moves)
        if "next" in verbs and not _needs_update(state, moves):
            return next(move for move in moves if move.verb == "next")
        return routine_move(state, moves) if verbs - {"give", "use"} else None

    def _act(self, state: State, seat: int, moves: list[Move]) -> Move | None:
        held, azrak = state.values[HELD + seat], state.values[AZRAK + seat]
        checks = [move for move in moves if move.verb == "check"]
        if checks and self.tries["check", held] < _CHECKS_IN_A_VISIT:
            check, gain = max(self.foresight.rewards(state, checks).items(), key=lambda item: item[1])
            if gain > 0 and (azrak > 2 or gain >= 1):
                self.tries["check", held] += 1
                return check
        worths = {
            move: self._worth(state, seat, str(move.arguments[0])) for move in moves if move.verb == "explore"
        }
        can_afford = azrak > 1 or state.values[FREE_EXPLORATION + seat]
        if worths and max(worths.values()) > (0 if can_afford else _UNREAD_CARD):
            return max(worths, key=worths.__getitem__)
        if held:
            return next(move for move in moves if move.verb == "wait")
        others = (move for move in state.moves() if move.verb == "explore" and move.seat != self.seat)
        for move in others:
            other = state.seat_numbers[move.seat]
            if state.values[AZRAK + other] > 1 and self._worth(state, other, str(move.arguments[0])) > 0:
                return None
        return next((move for move in moves if move.verb == "leave"), None)

    def _use(self, state: State, seat: int, moves: list[Move]) -> Move | None:
        for move in moves:
            if move.verb in ("use", "cast") and self.tries["use", move.action] < _CHECKS_IN_A_VISIT:
                is_low = state.values[AZRAK + seat] <= 2
                if self.foresight.rewards(state, [move], azrak_counts=is_low)[move] > 0:
                    self.tries["use", move.action] += 1
                    return move
        return None

    def _worth(self, state: State, seat: int, card: str, location: Location | None = None) -> float:
        if location is None and self.tries["read", card] >= _READINGS_IN_A_VISIT:
            return 0
        location = location or here(state)
        assert location
        if f"{location.name}.{card}" not in self.foresight.read:
            return _UNREAD_CARD
        return self.foresight.reading(state, seat, location, card)

    def _promise(self, state: State, location: Location) -> float:
        if location.name not in self.foresight.read:
            return _UNVISITED_LOCATION
        return sum(
            max(
                (
                    self._worth(state, seat, name, location)
                    for seat in present(state)
                    if not card.is_sealed(state, seat)
                ),
                default=0,
            )
            for name, card in location.panorama(state).items()
        )


def _needs_update(state: State, moves: list[Move]) -> bool:
    seats = range(len(state.seats))
    share = party_azrak(state) / sum(start_value(state, seat) for seat in seats)
    return any(move.verb == "update" and share < (0.6 if move.arguments else 0.4) for move in moves)
