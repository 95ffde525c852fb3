"""What to play and who plays it, for the terminal and the browser alike."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from .game import Game
from .kernel.errors import SetupError
from .kernel.state import State
from .playthrough import Playthrough


class GameRequest(NamedTuple):
    """A game to begin, as far as it has been said. The bots are the last of the players."""

    start: str | None = None
    party: Sequence[str] = ()
    players: int | None = None
    bots: int | None = None
    seed: int | None = None

    @classmethod
    def of(cls, playthrough: Playthrough) -> "GameRequest":
        """What a game is, whether or not it was asked for in so many words."""
        state, bots = playthrough.state, len(playthrough.bots)
        return cls(state.rules.name, list(state.seats), playthrough.players + bots, bots, state.seed)

    @property
    def wishes(self) -> dict[str, object]:
        """What has been said, as plain data."""
        said = self._replace(party=list(self.party))._asdict()
        return {name: value for name, value in said.items() if value not in (None, [])}

    def fits(self, playthrough: Playthrough) -> bool:
        return self.wishes.items() <= GameRequest.of(playthrough).wishes.items()

    def first_state(self, game: Game) -> State:
        """Raises `SetupError`."""
        seed = int.from_bytes(os.urandom(8)) >> 2 if self.seed is None else self.seed
        return game.start(self.party, players=self.players, seed=seed, name=self.start)


def seat_people(playthrough: Playthrough, players: int, bots: int) -> None:
    """Raises `SetupError`."""
    seats = playthrough.state.seats
    if bots >= len(seats):
        raise SetupError(
            f"There are {len(seats)} seats, and one is for a person: at most {len(seats) - 1} bots."
        )
    playthrough.players, playthrough.bots = max(1, players - bots), seats[len(seats) - bots :]
