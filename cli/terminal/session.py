"""The loop of terminal play: tell what happened, show the choices, take one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias

from rich.console import RenderableType

from ...runtime import (
    ContentError,
    Event,
    FileError,
    Game,
    IllegalMoveError,
    Move,
    Playthrough,
    State,
    view,
)
from ...runtime.common.riddles import BLANK
from ...runtime.common.rivals import Contest
from ...runtime.kernel.events import last_reading
from ...runtime.kernel.moves import Quoted, parse_move
from ...runtime.kernel.phrasebook import Phrasebook
from ...runtime.saves import SaveFile
from .drawer import Drawer, drawer_for
from .menu import Entry, NumberedMenu
from .save_files import SaveLocks
from .screen import Screen, label_of, story

if TYPE_CHECKING:
    from ...press.guides.guide import Guide

Command: TypeAlias = Callable[["Session", str], None]  # it is given the rest of the line


class QuitError(Exception):
    """The players want to stop."""


class Session:
    def __init__(
        self, game: Game, playthrough: Playthrough, screen: Screen, save: SaveFile | None, claims: SaveLocks
    ) -> None:
        self.game = game
        self.playthrough = playthrough
        self.screen = screen
        self.save = save
        self.claims = claims
        self.is_shared = screen.is_interactive and playthrough.players > 1
        self.refused: list[str] = []
        self.has_failed = False
        self.is_saved = True
        self._untold: list[Event] = []  # for everyone, or for the one person who plays
        self._secrets: dict[str, list[Event]] = {}  # by seat, with the public events among them
        self._board_shown: object = None
        self._hear(playthrough.events())

    @property
    def state(self) -> State:
        return self.playthrough.state

    @property
    def tr(self) -> Phrasebook:
        return self.state.tr

    @property
    def board(self) -> Any:
        """As an onlooker sees it where people share the keyboard, and otherwise as the next to move does."""
        movers = [move.seat for move in self.state.moves() if move.seat in self.people]
        return view(self.state, None if self.is_shared else (movers or self.people)[0]).board

    @property
    def drawer(self) -> Drawer:
        return drawer_for(self.state.stage, self.tr)

    @property
    def guide(self) -> "Guide":
        from ...press.guides.guide import Guides

        return Guides(self.game).to(self.state)

    @property
    def people(self) -> list[str]:
        """The seats that are not played by bots."""
        return [seat for seat in self.state.seats if seat not in self.playthrough.bots]

    def is_for_all(self, event: Event) -> bool:
        """Whether everyone at the keyboard may see it."""
        return event.seat is None or (event.seat in self.people and not self.is_shared)

    def private_board(self, seat: str) -> list[RenderableType]:
        return self.drawer.drawn_in_private(view(self.state, seat).board, has_symbols=self.screen.has_symbols)

    def run(self, commands: Mapping[str, Command]) -> None:
        try:
            while True:
                self._let_bots_move()
                self._catch_up()
                self._turn(self._menu(), commands)
        except (EOFError, KeyboardInterrupt, QuitError):
            self.screen.show("")

    def show_board(self) -> None:
        self._board_shown = self.board
        self.screen.show("", self.drawer.drawn(self.board, has_symbols=self.screen.has_symbols))

    def undo(self) -> None:
        move = self.playthrough.undo()
        if move is None:
            self.screen.tell(self.tr("There is nothing to take back."), "red")
            return
        self._untold, self._secrets = [], {}
        self.screen.tell(
            self.tr("{} takes back the last `{}`.", label_of(self.state, move.seat), move.verb), "cyan"
        )
        self.autosave()

    def alone_with(self, seat: str) -> AbstractContextManager[None]:
        self.screen.show("")
        self.screen.ask(
            self.tr("For {} alone. Everyone else looks away; then press Enter.", label_of(self.state, seat))
            + " "
        )
        return self.screen.in_private()

    def hand_over(self, seat: str, events: Sequence[Event]) -> None:
        """Show a seat what only it may see, and let it answer what only it was asked."""
        screen = self.screen
        with self.alone_with(seat):
            while True:
                own = view(self.state, seat)
                menu = NumberedMenu.of(self.tr, [own] if own.private else [], self.drawer.entries)
                screen.show_in_pages(
                    [*story(self.state, events), "", *self.private_board(seat), *menu.drawn(self.state)]
                )
                line = screen.ask(
                    self.tr("Choose, or press Enter to decide later:") + " "
                    if own.private
                    else self.tr("Press Enter to hide this.") + " "
                )
                if not line or not own.private:
                    return
                told = len(self._untold)
                self._act(line, menu, seat)
                events = self._secrets.pop(seat, []) or self._untold[told:]
                if not events and not view(self.state, seat).private:
                    return

    def _hear(self, events: Sequence[Event]) -> None:
        for event in events:
            if event.kind == "move" or event.seat in self.playthrough.bots:
                continue
            if event.seat and self.is_shared:
                self._secrets.setdefault(event.seat, []).append(event)
                continue
            self._untold.append(event)
            for context in self._secrets.values() if event.kind == "note" else ():
                context.append(event)

    def _let_bots_move(self) -> None:
        if not self.playthrough.bots:
            return
        from ...analysis.bots import bot_move, make_bots

        rng = Random(f"{self.state.seed} {len(self.playthrough.moments)}")
        bots = make_bots("purposeful", self.state, self.playthrough.bots, self.playthrough.events())
        while move := bot_move(self.state, bots, rng):
            events = self.make(move)
            for bot in bots.values():
                bot.overhear(events)

    def make(self, move: Move) -> list[Event]:
        events = self.playthrough.play(move)
        self._hear(events)
        self.autosave()
        return events

    def _catch_up(self) -> None:
        while self._untold or self._secrets:
            self.screen.show(*story(self.state, self._untold))
            self._untold = []
            if self._secrets:
                seat = next(iter(self._secrets))
                self.hand_over(seat, self._secrets.pop(seat))

    def _menu(self) -> NumberedMenu:
        state = self.state
        if outcome := state.outcome:
            score = "" if outcome.score is None else " " + self.tr("Your score: {}.", outcome.score)
            self.screen.show("")
            verdict = self.tr("You have won.") if outcome.won else self.tr("You have lost.")
            if outcome.winners:
                verdict = self.tr(
                    "The game goes to {}.",
                    self.tr.listed(label_of(state, seat) for seat in outcome.winners),
                )
            elif isinstance(state.rules, Contest) and not outcome.won:
                verdict = self.tr("Nobody wins.")
            self.screen.tell(verdict + score, "bold")
            for part in self.guide.score(state) if score else ():
                self.screen.tell(f"{part.points:+6}  {part.label}", "cyan")
            self.screen.show(*self.drawer.remarks(self))
            self.screen.tell(self.tr("Type `quit` to leave, or `help` for what else you can do."), "dim")
            return NumberedMenu()
        if self.drawer.needs_board(state) and self.board != self._board_shown:
            self.show_board()
        views = [
            view(state, seat)
            for seat in dict.fromkeys(move.seat for move in state.moves())
            if seat in self.people
        ]
        hidden = [one.seat for one in views if one.seat and one.private and self.is_shared]
        menu = NumberedMenu.of(self.tr, views, self.drawer.entries, hidden, self.drawer.shortcuts(state))
        self.screen.show(*self.drawer.remarks(self), "", *menu.drawn(state))
        return menu

    def _turn(self, menu: NumberedMenu, commands: Mapping[str, Command]) -> None:
        """Read lines until the game has changed, or the choices should be shown again."""
        while True:
            before, line = self.state, self.screen.ask()
            word, _, rest = line.partition(" ")
            if not line and self.screen.is_interactive:
                return
            if command := {**commands, **self.drawer.commands()}.get(word.lower()):
                command(self, rest.strip())
            elif line and not line.startswith("#") and self._act(line, menu):
                return
            if self.state is not before:
                return

    def _act(self, line: str, menu: NumberedMenu, seat: str = "") -> bool:
        """Make the move that a number or a typed line stands for. Returns whether it was accepted."""
        try:
            if line in menu.entries:
                self._choose(menu.entries[line])
            elif line.isdecimal():
                raise IllegalMoveError(self.tr("There is no choice {}.", line[:20]))
            else:
                move = parse_move(self.drawer.understood(line), self.tr)
                if not seat and self._is_refused_in_secret(move):
                    raise IllegalMoveError(self.tr("That move cannot be made. Decide in private to see why."))
                self._play(move._replace(seat=move.seat or seat))
        except (IllegalMoveError, ContentError) as error:
            self.refused.append(f"{line}: {error}")
            self.has_failed |= isinstance(error, ContentError)
            advice = ("\n" + self.tr("That is a fault in the content. The move was not made.")) * isinstance(
                error, ContentError
            )
            self.screen.tell(f"{error}{advice}", "red")
            return False
        return True

    def _is_refused_in_secret(self, move: Move) -> bool:
        """Whether the reason for refusing the move could give away what only its seat knows."""
        if not self.is_shared:
            return False
        views = (view(self.state, seat) for seat in self.people if move.seat in ("", seat))
        if not any(
            one.private and move.verb in (choice.move.verb for choice in one.choices) for one in views
        ):
            return False
        try:
            self.state.read(str(move), self.people)
        except IllegalMoveError:
            return move.verb != "answer"
        return False

    def _choose(self, entry: Entry) -> None:
        if entry.more:
            menu = NumberedMenu.under(entry)
            self.screen.show(*menu.drawn(self.state))
            if line := self.screen.ask(self.tr("Which? Enter goes back:") + " "):
                self._act(line, menu, entry.seat)
        elif not entry.moves:
            self.hand_over(entry.seat, last_reading(self.playthrough.events(), entry.seat))
        for move in entry.moves:
            self._play(move)

    def secrets_of(self, seat: str) -> list[Event]:
        return [event for event in self.playthrough.events() if event.seat == seat]

    def _play(self, move: Move) -> None:
        if move.verb == "answer" and move.arguments in ((), (BLANK,)):
            self.state.read(str(move._replace(arguments=(BLANK,))))
            answer = self.screen.ask(self.tr("Your answer (Enter goes back):") + " ").strip('"“”')
            if not answer:
                return
            move = move._replace(arguments=(Quoted(answer),))
        self.make(self.state.read(str(move), self.people))

    def autosave(self) -> None:
        if self.save is None:
            return
        try:
            self.save.write(self.playthrough)
            self.is_saved = True
        except FileError as error:
            self.is_saved = False
            self.screen.tell(
                self.tr("{} The game is not saved; try `save` with another file.", error), "bold red"
            )
