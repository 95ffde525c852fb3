"""Who holds which link, and which seats a link plays."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..runtime import Game, Playthrough, SetupError
from ..runtime.kernel.variables import MOST_SEATS
from ..runtime.setup import GameRequest, seat_people


class Link(NamedTuple):
    """What a page was opened with. Links go by number and not by seat, so they last from game to game."""

    role: Literal["onlooker", "player", "organiser"]
    number: int = 0


ONLOOKER, ORGANISER = Link("onlooker"), Link("organiser")
PLAYERS = tuple(Link("player", number) for number in range(MOST_SEATS))


@dataclass(frozen=True)
class Seating:
    secret: str = field(default_factory=lambda: secrets.token_hex(32))
    holders: tuple[int, ...] = tuple(range(MOST_SEATS))  # for each seat, the number of the link that plays it

    def key(self, purpose: str) -> str:
        """A name for the purpose that nobody can guess, or work out from another."""
        digest = hmac.digest(self.secret.encode(), purpose.encode(errors="replace"), "sha256")
        return urlsafe_b64encode(digest[:18]).decode()

    def path(self, link: Link) -> str:
        if link == ONLOOKER:
            return "/"
        return f"/{link.role}/{self.key(f'{link.role} {link.number}')}"

    def link_at(self, path: str) -> Link | None:
        wanted = path.encode(errors="replace")
        links = (ONLOOKER, ORGANISER, *PLAYERS)
        return next((link for link in links if hmac.compare_digest(self.path(link).encode(), wanted)), None)


def begun(game: Game, setup: GameRequest) -> tuple[Playthrough, tuple[int, ...]]:
    """A new game, and who holds each seat. Raises `SetupError`."""
    name = setup.start or next((one.name for one in game.main_playables()), None)
    playthrough = Playthrough(setup._replace(start=name).first_state(game))
    size, bots = len(playthrough.state.seats), setup.bots or 0
    seat_people(playthrough, setup.players or size, bots)
    return playthrough, holders_of(playthrough)


def holders_of(playthrough: Playthrough) -> tuple[int, ...]:
    """The people's seats, dealt round among them."""
    seats = enumerate(playthrough.state.seats)
    people = [number for number, seat in seats if seat not in playthrough.bots]
    dealt = {seat: place % playthrough.players for place, seat in enumerate(people)}
    return tuple(dealt.get(seat, seat) for seat in range(MOST_SEATS))


def begun_like(
    game: Game, setup: GameRequest, earlier: Playthrough, holders: tuple[int, ...]
) -> tuple[Playthrough, tuple[int, ...]]:
    """The same, for the people of an earlier game, unless the setup names others or they do not suit it."""
    was = GameRequest.of(earlier)
    if setup.party or setup.players:
        return begun(game, setup)
    for party, players in ((was.party, None), ((), len(was.party))):
        with suppress(SetupError):
            playthrough, dealt = begun(game, setup._replace(party=party, players=players))
            seats = playthrough.state.seats
            if setup.bots is not None or len(seats) != len(was.party):
                return playthrough, dealt
            playthrough.bots = tuple(
                new for new, old in zip(seats, was.party, strict=True) if old in earlier.bots
            )
            playthrough.players = earlier.players
            return playthrough, holders
    return begun(game, setup)
