"""What the terminal must know of each rule system."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

from rich.console import RenderableType

from ...runtime import Choice, State
from ...runtime.kernel.phrasebook import Phrasebook
from ...runtime.kernel.things import Playable
from ...runtime.kernel.views import Exhibit
from ...runtime.language import SYSTEMS
from ...runtime.setup import GameRequest
from .menu import Entry, by_verb
from .screen import Screen


class Drawer:
    help: ClassVar[dict[str, str]] = {}  # for typed moves that the menu does not list

    def __init__(self, tr: Phrasebook) -> None:
        self.tr = tr

    def typed_moves(self, state: State) -> dict[str, str]:
        """Its lines of help."""
        return self.help

    def ask_seating(self, screen: Screen, rules: Any, given: GameRequest) -> GameRequest:
        """Ask what the command line has left open."""
        players = (
            given.players
            or len(given.party)
            or ask_number(screen, self.tr("How many play, with bots"), rules.player_counts)
        )
        if given.bots is not None:
            return given._replace(players=players)
        people = ask_number(screen, self.tr("How many of them are people"), range(1, players + 1))
        return given._replace(players=players, bots=players - people)

    def drawn(self, board: Any, *, has_symbols: bool) -> RenderableType:
        raise NotImplementedError

    def drawn_in_private(self, board: Any, *, has_symbols: bool) -> list[RenderableType]:
        """What a seat's private screen shows of its own board."""
        return [self.drawn(board, has_symbols=has_symbols)]

    def needs_board(self, state: State) -> bool:
        """Not where it would only push the question off the screen."""
        return True

    def entries(self, choices: Sequence[Choice]) -> Iterable[Entry]:
        """A seat's moves as the menu lists them."""
        return by_verb(self.tr, choices)

    def understood(self, line: str) -> str:
        """A typed move in full, where the rule system has a shorter way to write one."""
        return line

    def remarks(self, session: Any) -> Iterable[RenderableType]:
        """What to say before the menu, or after the outcome."""
        return ()

    def shortcuts(self, state: State) -> list[Entry]:
        """Entries of the menu that make several moves."""
        return []

    def exhibits(self, board: Any) -> Iterator[Exhibit]:
        """All that can be looked at again."""
        return iter(())

    def commands(self) -> dict[str, Any]:
        """More to type at the prompt: functions of the session and the rest of the line."""
        return {}


def drawer_for(rules: Playable, tr: Phrasebook) -> Drawer:
    drawer: Drawer = SYSTEMS[rules.system].load("board")(tr)
    return drawer


def ask_number(screen: Screen, question: str, numbers: range) -> int:
    first, last = numbers[0], numbers[-1]
    while first < last:
        prompt = screen.tr("{}, from {} to {}? [{}]", question, first, last, first)
        answer = screen.ask(f"{prompt} ") or str(first)
        if answer in map(str, numbers):
            return int(answer)
        screen.tell(screen.tr("Type a number from {} to {}.", first, last), "red")
    return first
