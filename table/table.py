"""One game that several people share. Whatever changes it is on disk before anyone hears of it."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..runtime import Event, Game, Move, Playthrough, QuestwrightError, State
from ..runtime.kernel.moves import parse_move
from ..runtime.language import SYSTEMS
from ..runtime.setup import GameRequest
from .seating import ORGANISER, Link, Seating, begun
from .storage import Storage
from .undoing import last_move

_VERBS_THAT_FORGET = ("start_over", "reset")  # one seat can make them, and nobody can take them back


class RefusedError(QuestwrightError):
    """The table's own reason to refuse, by its name in `templates/refusal.html`."""


class Table:
    def __init__(
        self,
        game: Game,
        root: Path,
        playthrough: Playthrough,
        seating: Seating,
        storage: Storage,
        *,
        is_watched: bool = False,
    ) -> None:
        """`root` is the folder of the pictures. At a watched table, the organiser is the writer."""
        self.game = game
        self.root = root
        self.playthrough = playthrough
        self.seating = seating
        self.storage = storage
        self.is_watched = is_watched
        self.errors: Sequence[tuple[str, str]] = ()  # in the source: each one's place and message
        self.setback = ""  # why the game cannot go on
        self._start_afresh()

    @property
    def state(self) -> State:
        return self.playthrough.state

    @property
    def title(self) -> str:
        return self.game.title or self.state.rules.billing

    @property
    def has_begun(self) -> bool:
        return last_move(self.playthrough, even_if_revealing=True) is not None or bool(
            self.playthrough.earlier
        )

    @property
    def is_outdated(self) -> bool:
        """The content has been edited so that only a new game can use it."""
        return self.state.content is not self.game.content

    @property
    def losses(self) -> str:
        """What going on would lose, after an edit. Nobody moves until the organiser has agreed."""
        return self.storage.losses

    def is_writer(self, link: Link) -> bool:
        return self.is_watched and link == ORGANISER

    def seats_of(self, link: Link) -> tuple[str, ...]:
        return tuple(
            seat
            for seat, holder in zip(self.state.seats, self.seating.holders, strict=False)
            if seat not in self.playthrough.bots and (link == Link("player", holder) or self.is_writer(link))
        )

    def move_to_undo(self, link: Link) -> Move | None:
        if link not in self._undoable:
            self._undoable[link] = None
            seats, is_writer = self.seats_of(link), self.is_writer(link)
            latest = last_move(self.playthrough, even_if_revealing=True)
            if latest and (latest.seat in seats or link == ORGANISER):
                self._undoable[link] = last_move(self.playthrough, even_if_revealing=is_writer)
        return self._undoable[link]

    def play(self, link: Link, text: str) -> None:
        self._only_if_agreed()
        seats = self.seats_of(link)
        if (verbs := SYSTEMS[self.state.rules.system].leader_verbs) and parse_move(text).verb in verbs:
            self._only_the_organiser(link)
            seats = self.state.seats
        if not seats:
            raise RefusedError("no_seat")
        move = self.state.read(text, seats)
        if move.verb in _VERBS_THAT_FORGET and self.storage.has_game:
            self.storage.keep_a_copy()
        self.make(move)

    def make(self, move: Move) -> None:
        with self._saved():
            events = self.playthrough.play(move)
        self.events += events
        self.setback = ""
        self._revise()

    def undo(self, link: Link) -> None:
        if not self.move_to_undo(link):
            raise RefusedError("revealed")
        with self._saved():
            self.playthrough.undo()
        self._start_afresh()

    def reseat(self, link: Link, holders: Sequence[int | None]) -> None:
        """Give each seat to the link of that number, or to a bot."""
        self._only_the_organiser(link)
        self._only_if_agreed()
        seats = self.state.seats
        people = {holder for holder in holders if holder is not None}
        if len(holders) != len(seats) or not people or not people <= set(range(len(seats))):
            raise RefusedError("nobody_left")
        numbers = [seat if holder is None else holder for seat, holder in enumerate(holders)]
        self._seat((*numbers, *self.seating.holders[len(seats) :]))
        with self._saved():
            self.playthrough.bots = tuple(
                s for s, holder in zip(seats, holders, strict=True) if holder is None
            )
            self.playthrough.players = len(people)
        self._start_afresh()

    def begin(self, link: Link, setup: GameRequest) -> None:
        self._only_the_organiser(link)
        playthrough, holders = begun(self.game, setup)
        if self.storage.has_game and self.has_begun and not self.losses:  # or else writing keeps one
            self.storage.keep_a_copy()
        self._seat(Seating.holders)  # should it be killed now, no link has a seat that was not its own
        self.storage.write(playthrough)
        self.playthrough, self.setback = playthrough, ""
        self._start_afresh()
        self._seat(holders)

    def go_on_with(self, game: Game) -> None:
        """Take up edited content, as far back as need be."""
        if game.bundle == self.game.bundle:
            return
        self.game = game
        try:
            self.playthrough, self.setback = self.storage.read(game), ""
        except QuestwrightError as error:
            self.setback = str(error)
        self._start_afresh()

    def accept_losses(self, link: Link) -> None:
        self._only_the_organiser(link)
        self.storage.write(self.playthrough)
        self._revise()

    def _only_if_agreed(self) -> None:
        if self.losses:
            raise RefusedError("not_agreed")

    def _only_the_organiser(self, link: Link) -> None:
        if link != ORGANISER:
            raise RefusedError("not_the_organiser")

    def _seat(self, holders: tuple[int, ...]) -> None:
        seating = replace(self.seating, holders=holders)
        self.storage.write_seating(seating)
        self.seating = seating

    @contextmanager
    def _saved(self) -> Iterator[None]:
        """A change that cannot be saved is not made."""
        self._only_if_agreed()
        playthrough = self.playthrough
        before = playthrough.moments.copy(), playthrough.bots, playthrough.players
        try:
            yield
            self.storage.write(playthrough)
        except QuestwrightError:
            playthrough.moments, playthrough.bots, playthrough.players = before
            raise

    def _start_afresh(self) -> None:
        self.events: list[Event] = self.playthrough.events()  # a new list tells its readers to start again
        self._revise()

    def _revise(self) -> None:
        self.revision = secrets.token_hex(8)  # a click counts only if it was made on this
        self._undoable: dict[Link, Move | None] = {}
