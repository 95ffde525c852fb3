"""Bots. Each rule system names a purposeful one of its own.

`bot_move` gives a bot only a state that its seat could have imagined from what it knows. `teams` has the
groups that play every seat of a simulated game.
"""

from collections.abc import Mapping, Sequence
from random import Random

from ...runtime import Event, Move, State
from ...runtime.language import SYSTEMS


class Bot:
    """Plays one seat of one game, or in a mission several, whose players tell each other what they read."""

    def __init__(self, *seats: str) -> None:
        self.seats, self.seat = seats, seats[0]

    def hear(self, event: Event) -> None:
        """Something that its seat has been shown."""

    def choose(self, imagined: State, rng: Random) -> Move | None:
        """One of its seat's moves, or `None` to let another seat act first. It may change `imagined`."""
        raise NotImplementedError

    def lets_people_begin(self, imagined: State) -> bool:
        """Whether it holds back for as long as a person can move."""
        return False

    def among_people(self, imagined: State, move: Move) -> Move:
        """The move that it has chosen, or one that leaves people their share of what belongs to all."""
        return move

    def overhear(self, events: Sequence[Event]) -> None:
        for event in events:
            if event.seat is None or event.seat in self.seats:
                self.hear(event)

    def own_moves(self, state: State) -> list[Move]:
        return [move for move in state.moves() if move.seat in self.seats]


class RandomBot(Bot):
    def choose(self, imagined: State, rng: Random) -> Move | None:
        return rng.choice(self.own_moves(imagined))


class _PurposefulBot(Bot):
    """Hands each decision to the bot of whatever is on the table: a clock can come up within a mission."""

    def __init__(self, seat: str, system: str) -> None:
        super().__init__(seat)
        self._bots: dict[str, Bot] = {}
        self._bot_for(system)

    def _bot_for(self, system: str) -> Bot:
        if system not in self._bots:
            self._bots[system] = SYSTEMS[system].load("bot")(self.seat)
        return self._bots[system]

    def hear(self, event: Event) -> None:
        for bot in self._bots.values():
            bot.hear(event)

    def choose(self, imagined: State, rng: Random) -> Move | None:
        return self._bot_for(imagined.stage.system).choose(imagined, rng)

    def lets_people_begin(self, imagined: State) -> bool:
        return self._bot_for(imagined.stage.system).lets_people_begin(imagined)

    def among_people(self, imagined: State, move: Move) -> Move:
        return self._bot_for(imagined.stage.system).among_people(imagined, move)


def make_bots(kind: str, state: State, seats: Sequence[str], past: Sequence[Event]) -> dict[str, Bot]:
    """Bots for these seats, which have heard their part of what has happened."""
    bots: dict[str, Bot] = {
        seat: RandomBot(seat) if kind == "random" else _PurposefulBot(seat, state.rules.system)
        for seat in seats
    }
    for bot in bots.values():
        bot.overhear(past)
    return bots


def bot_move(state: State, bots: Mapping[str, Bot], rng: Random) -> Move | None:
    """The move of a bot that wants to act. If none does and no person can, one must move all the same."""
    movers = list(dict.fromkeys(move.seat for move in state.moves()))
    rng.shuffle(movers)
    for seat in movers:
        if seat not in bots:
            continue
        imagined, own = state.as_imagined_by(seat, rng), bots[seat].own_moves(state)
        if not bots.keys() >= set(movers) and bots[seat].lets_people_begin(imagined):
            continue
        if bots[seat].own_moves(imagined) != own:  # the content lets a hidden thing decide what is legal
            return rng.choice(own)
        if (move := bots[seat].choose(imagined, rng)) and move.seat in bots[seat].seats:
            if bots.keys() >= set(state.seats):
                return move
            return bots[seat].among_people(state.as_imagined_by(seat, Random(0)), move)
    return rng.choice(state.moves()) if movers and all(seat in bots for seat in movers) else None
