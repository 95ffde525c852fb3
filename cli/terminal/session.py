"""The loop of terminal play: tell what happened, show the choices, take one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...runtime import (
    ContentError,
    Event,
    FileError,
    IllegalMoveError,
    Move,
    Playthrough,
    Secrecy,
    State,
    save_playthrough,
    view,
)
from ...runtime.common.riddles import BLANK
from ...runtime.kernel.moves import Quoted, parse_move
from ...runtime.kernel.text import Run
from . import mission_board
from .commands import COMMANDS, QuitError
from .menu import Entry, Menu
from .screen import Screen, label_of, story


class Session:
    def __init__(self, playthrough: Playthrough, screen: Screen, save: Path | None) -> None:
        self.playthrough = playthrough
        self.screen = screen
        self.save = save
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
    def board(self) -> Any:
        return view(self.state, None).board

    def run(self) -> None:
        try:
            while True:
                self._catch_up()
                self._turn(self._menu())
        except (EOFError, KeyboardInterrupt, QuitError):
            self.screen.show("")

    def show_board(self) -> None:
        self._board_shown = self.board
        self.screen.show("", mission_board.drawn(self.board, has_symbols=self.screen.has_symbols))

    def undo(self) -> None:
        move = self.playthrough.undo()
        if move is None:
            self.screen.tell("There is nothing to take back.", "red")
            return
        self._untold, self._secrets = [], {}
        self.screen.tell(f"{label_of(self.state, move.seat)} takes back the last `{move.verb}`.", "cyan")
        self._autosave()

    def hand_over(self, seat: str, events: Sequence[Event]) -> None:
        """Show a seat what only it may see, and let it answer what only it was asked."""
        screen = self.screen
        screen.show("")
        screen.ask(f"For {label_of(self.state, seat)} alone. Everyone else looks away; then press Enter. ")
        with screen.in_private():
            while True:
                own = view(self.state, seat)
                menu = Menu.of([own] if own.private else [])
                screen.show_in_pages([*story(self.state, events), "", *menu.drawn(self.state)])
                line = screen.ask(
                    "Choose, or press Enter to decide later: "
                    if own.private
                    else "Press Enter to hide this. "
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
            if event.kind == "move":
                continue
            if event.seat and self.is_shared:
                self._secrets.setdefault(event.seat, []).append(event)
                continue
            self._untold.append(event)
            for context in self._secrets.values() if event.kind == "note" else ():
                context.append(event)

    def _catch_up(self) -> None:
        while self._untold or self._secrets:
            self.screen.show(*story(self.state, self._untold))
            self._untold = []
            if self._secrets:
                seat = next(iter(self._secrets))
                self.hand_over(seat, self._secrets.pop(seat))

    def _menu(self) -> Menu:
        state = self.state
        if outcome := state.outcome:
            score = "" if outcome.score is None else f" Your score: {outcome.score}."
            self.screen.show("")
            self.screen.tell(f"You have {'won' if outcome.won else 'lost'}.{score}", "bold")
            self.screen.tell("Type `quit` to leave, or `undo`, `test` or `start_over`.", "dim")
            return Menu()
        if mission_board.needs_board(state) and self.board != self._board_shown:
            self.show_board()
        views = [view(state, seat) for seat in dict.fromkeys(move.seat for move in state.moves())]
        hidden = [one.seat for one in views if one.seat and one.private and self.is_shared]
        menu = Menu.of(views, hidden, mission_board.shortcuts(state))
        self.screen.show("", *menu.drawn(state))
        return menu

    def _turn(self, menu: Menu) -> None:
        """Read lines until the game has changed, or the choices should be shown again."""
        while True:
            before, line = self.state, self.screen.ask()
            word, _, rest = line.partition(" ")
            if not line and self.screen.is_interactive:
                return
            if command := COMMANDS.get(word.lower()):
                command(self, rest.strip())
            elif line and not line.startswith("#") and self._act(line, menu):
                return
            if self.state is not before:
                return

    def _act(self, line: str, menu: Menu, seat: str = "") -> bool:
        """Make the move that a number or a typed line stands for. Returns whether it was accepted."""
        try:
            if line in menu.entries:
                self._choose(menu.entries[line])
            elif line.isdecimal():
                raise IllegalMoveError(f"There is no choice {line[:20]}.")
            else:
                move = parse_move(line)
                self._play(move._replace(seat=move.seat or seat))
        except (IllegalMoveError, ContentError) as error:
            self.refused.append(f"{line}: {error}")
            self.has_failed |= isinstance(error, ContentError)
            advice = "\nThat is a fault in the mission. The move was not made." * isinstance(
                error, ContentError
            )
            self.screen.tell(f"{error}{advice}", "red")
            return False
        return True

    def _choose(self, entry: Entry) -> None:
        if entry.more:
            menu = Menu.under(entry)
            self.screen.show(*menu.drawn(self.state))
            if line := self.screen.ask("Which? Enter goes back: "):
                self._act(line, menu, entry.seat)
        elif not entry.moves:
            self.hand_over(entry.seat, self._last_reading(entry.seat))
        for move in entry.moves:
            self._play(move)

    def secrets_of(self, seat: str) -> list[Event]:
        """What only this seat has read. Its goal comes first, even if it was told before a save."""
        events = [event for event in self.playthrough.events() if event.seat == seat]
        board: Any = view(self.state, seat).board
        if board.goal and not any(event.text == board.goal for event in events):
            events.insert(0, Event("prose", (Run(board.goal),), Secrecy.SECRET, seat))
        return events

    def _last_reading(self, seat: str) -> list[Event]:
        events = self.secrets_of(seat)
        return events[max((at for at, event in enumerate(events) if event.kind == "heading"), default=0) :]

    def _play(self, move: Move) -> None:
        if move.verb == "answer" and move.arguments in ((), (BLANK,)):
            self.state.read(str(move._replace(arguments=(BLANK,))))
            answer = self.screen.ask("Your answer (Enter goes back): ").strip('"“”')
            if not answer:
                return
            move = move._replace(arguments=(Quoted(answer),))
        self._hear(self.playthrough.play(move))
        self._autosave()

    def _autosave(self) -> None:
        if self.save is None:
            return
        try:
            save_playthrough(self.playthrough, self.save)
            self.is_saved = True
        except FileError as error:
            self.is_saved = False
            self.screen.tell(f"{error} The game is not saved; try `save` with another file.", "bold red")
