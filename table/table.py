"""One game that several people share. Whatever changes it is on disk before anyone hears of it."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..runtime import Event, Game, IllegalMoveError, Move, Playthrough, QuestwrightError, State
from ..runtime.kernel.flows import Question
from ..runtime.kernel.moves import parse_move
from ..runtime.kernel.text import Run
from ..runtime.kernel.views import choice
from ..runtime.language import SYSTEMS
from ..runtime.setup import GameRequest
from .referrals import Referral
from .seating import ORGANISER, Link, Seating, begun_like
from .storage import Storage
from .taps import means_the_same, warning_for
from .undoing import LastMove, last_move

_VERBS_THAT_FORGET = ("start_over", "reset")  # one seat can make them, and nobody can take them back


class RefusedError(QuestwrightError):
    """The table's own reason to refuse, by its name in `templates/refusal.html`."""


class WarnedError(QuestwrightError):
    """The move is made only once its maker has agreed to a warning."""

    def __init__(self, label: str, warning: str) -> None:
        super().__init__(warning)
        self.label = label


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
        self.warnings: Sequence[tuple[str, str]] = ()  # likewise
        self.setback = ""  # why the game cannot go on
        self.referrals: list[Referral] = []
        self.settled: set[Question] = set()  # the writer's questions that people have answered for a bot
        self._start_afresh()

    @property
    def state(self) -> State:
        return self.playthrough.state

    @property
    def title(self) -> str:
        return self.game.title or self.state.rules.billing

    @property
    def has_begun(self) -> bool:
        return self._last_move is not None or bool(self.playthrough.earlier)

    @cached_property
    def _last_move(self) -> LastMove | None:
        return last_move(self.playthrough)

    @property
    def people(self) -> list[str]:
        return [seat for seat in self.state.seats if seat not in self.playthrough.bots]

    @property
    def free_bots(self) -> list[str]:
        """Those that are not waiting for people to decide for them."""
        waiting = {referral.move.seat for referral in self.referrals}
        return [seat for seat in self.playthrough.bots if seat not in waiting]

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

    def referrals_to(self, link: Link) -> list[Referral]:
        return self.referrals if self.seats_of(link) else []

    def move_to_undo(self, link: Link) -> LastMove | None:
        """The game master can take back what they have done even once it is seen, and the writer anything."""
        if not (last := self._last_move):
            return None
        if last.is_the_leaders or self.is_writer(link):
            return last if link == ORGANISER else None
        is_allowed = last.choice.move.seat in self.seats_of(link) or link == ORGANISER
        return last if is_allowed and not last.is_final else None

    def check_seen(self, revision: str) -> None:
        if revision != self.revision:
            raise RefusedError("stale")

    def play(self, link: Link, text: str, *, seen: str | None = None, is_agreed: bool = True) -> None:
        """`seen` is the revision on which it was tapped. Raises `WarnedError` until that is agreed to."""
        self._only_if_agreed()
        move = self._read(link, text, self.revision if seen is None else seen)
        if not is_agreed and (warning := warning_for(self.state, move)):
            raise WarnedError(choice(self.state, move).label, warning)
        if move.verb in _VERBS_THAT_FORGET and self.storage.has_game:
            self.storage.keep_a_copy()
        self.make(move)

    def _read(self, link: Link, text: str, seen: str) -> Move:
        own = self.seats_of(link)
        seats = (*own, *(referral.move.seat for referral in self.referrals_to(link)))
        if (verbs := SYSTEMS[self.state.rules.system].leader_verbs) and parse_move(text).verb in verbs:
            self._only_the_organiser(link)
            seats = self.state.seats
        if not seats:
            raise RefusedError("no_seat")
        if seen == self.revision:
            return self.state.read(text, seats)
        with suppress(IllegalMoveError):
            move = self.state.read(text, seats)
            since = self.playthrough.moments[self._moment_of.get(seen, len(self.playthrough.moments)) :]
            if since and means_the_same(since, move, {*own, move.seat}):
                return move
        raise RefusedError("stale")

    def make(self, move: Move) -> None:
        with self._saved():
            events = self.playthrough.play(move)
        self.events += events
        self.setback = ""
        answered = (one.question[0] for one in self.referrals if one.move.seat == move.seat)
        self.settled.update(question for question in answered if question.is_told)
        self.referrals = [
            one for one in self.referrals if one.move.seat != move.seat and one.stands(self.state)
        ]
        self._revise()

    def undo(self, link: Link) -> None:
        if not (last := self.move_to_undo(link)):
            raise RefusedError("revealed")
        with self._saved():
            self.playthrough.undo()
        self._start_afresh()
        state, tr = self.state, self.state.tr
        seat = state.labels[state.seat_numbers[last.choice.move.seat]]
        who = tr("Whoever started the table") if link == ORGANISER else seat
        told = (
            tr("{} takes back a move.", who)
            if last.is_secret
            else tr("{} takes back “{}”.", who, last.choice.label)
        )
        self.events.append(Event("note", (Run(told),)))

    def add_note(self, link: Link, topic: str, text: str) -> None:
        with self._saved():
            self.playthrough.add_note(self._own_seats(link), topic, text)

    def remove_note(self, link: Link, number: int | None) -> None:
        """By its place among the link's own."""
        notes = self.playthrough.notes_of(self._own_seats(link))
        if number is None or number >= len(notes):
            raise RefusedError("stale")
        with self._saved():
            self.playthrough.remove_note(notes[number])

    def _own_seats(self, link: Link) -> tuple[str, ...]:
        if not (seats := self.seats_of(link)):
            raise RefusedError("no_seat")
        return seats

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
        """What the setup leaves open stays as it is, where the new game allows."""
        self._only_the_organiser(link)
        self._replace_by(*begun_like(self.game, setup, self.playthrough, self.seating.holders))

    def play_again(self, link: Link) -> None:
        """Once the game is over, any player may begin it anew for the same people."""
        if not self.state.outcome or not self.seats_of(link):
            self._only_the_organiser(link)
        self.begin(ORGANISER, GameRequest(self.state.rules.name))

    def _replace_by(self, playthrough: Playthrough, holders: tuple[int, ...]) -> None:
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
        before = playthrough.moments.copy(), playthrough.bots, playthrough.players, playthrough.notes
        try:
            yield
            self.storage.write(playthrough)
        except QuestwrightError:
            playthrough.moments, playthrough.bots, playthrough.players, playthrough.notes = before
            raise

    def _start_afresh(self) -> None:
        self.events: list[Event] = self.playthrough.events()  # a new list tells its readers to start again
        self.referrals.clear()
        self.settled.clear()
        self._moment_of: dict[str, int] = {}  # by revision
        self._revise()

    def _revise(self) -> None:
        self.revision = secrets.token_hex(8)
        self._moment_of[self.revision] = len(self.playthrough.moments) - 1
        vars(self).pop("_last_move", None)
