"""Play a saved game again, to see what its players met."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ...runtime import Game, IllegalMoveError, Move, Place, State
from ...runtime.common.riddles import Riddle
from ...runtime.kernel.flows import Flow
from ...runtime.kernel.moves import CHANCE, count_players_moves, parse_move
from ...runtime.kernel.text import listed
from ...runtime.missions.mission import RUN
from ...runtime.saves.history import History
from ..bots.answers import riddle_for
from ..branches import branches
from ..journeys import Journey, Stages
from ..simulation import Played
from .folders import Sent, on_one_line

_SHORTEST_STALL = 5  # moves


class Spot(NamedTuple):
    """Something in the content, as a report names it."""

    name: str
    place: Place | None = None


class Stall(NamedTuple):
    """Moves that showed nothing new."""

    moves: int
    after: str


class Guess(NamedTuple):
    riddle: Spot
    text: str
    is_accepted: bool


@dataclass
class SavedGame:
    sent: Sent
    party: dict[str, str]  # the seats' labels
    reached: set[str] = field(default_factory=set)  # the paths of its stages
    last_news: str = ""  # if it could be followed to its end
    longest_stall: Stall | None = None
    riddles: set[Spot] = field(default_factory=set)  # that were asked
    guesses: list[Guess] = field(default_factory=list)  # of people

    @property
    def course(self) -> str:
        """A sentence on who played, and how far."""
        bots = self.sent.history.bots
        seats = (f"{label} (a bot)" if seat in bots else label for seat, label in self.party.items())
        reach = f", as far as {self.last_news}" if self.last_news else ""
        return f"{listed(seats)} played to move {self.moves:,}{reach}."

    @property
    def moves(self) -> int:
        return count_players_moves(self.sent.history.written)

    @property
    def moves_followed(self) -> int:
        return count_players_moves(self.sent.history.followed)

    @property
    def is_followed(self) -> bool:
        return len(self.sent.history.followed) == len(self.sent.history.written)

    @property
    def played(self) -> Played | None:
        """Nothing, if it is not known whether and how it ended."""
        if (last := self.sent.history.last) is None:
            return None
        return Played(last.outcome, self.moves, 0, runs=last.values[RUN], last_news=self.last_news)

    @property
    def ending(self) -> str:
        return self.played.ending if self.played else "Unknown"

    @property
    def later_answers(self) -> list[str]:
        """Those past the last move that could be followed, which may be right or wrong."""
        history = self.sent.history
        return [
            on_one_line(str(move.arguments[0]))
            for move in _readable(history.written[len(history.followed) :])
            if move.verb == "answer" and move.arguments and move.seat not in history.bots
        ]

    @property
    def doubts(self) -> list[str]:
        """What a reader of its figures must know."""
        history, doubts = self.sent.history, []
        if history.language:
            doubts.append(f"It was played in another language ({on_one_line(history.language)}).")
        elif history.is_edited:
            doubts.append("It was played on another version.")
        if not self.is_followed:
            doubts.append(
                f"Only the first {self.moves_followed:,} of its {self.moves:,} moves can still be made, "
                "so where it went after those is not counted."
            )
        elif not history.is_retraced:
            doubts.append(
                "Its moves can be made, but lead to another state, so they may have shown other things."
            )
        if not history.last:
            doubts.append("Whether and how it ended is unknown, so it is in none of the rates.")
        if self.sent.twin:
            doubts.append(
                f"It has the seed and party of “{self.sent.twin}”, and other moves. "
                "If that is the same group, which took moves back, remove one of the two."
            )
        return doubts


def retraced(game: Game, stages: Stages, sent: Sent) -> SavedGame:
    history, things = sent.history, game.content.things
    party = {seat: things[seat].label if seat in things else on_one_line(seat) for seat in history.seats}
    saved = SavedGame(sent, party)
    if history.followed or history.is_retraced:
        _follow(game, stages, history, saved)
    return saved


def _follow(game: Game, stages: Stages, history: History, saved: SavedGame) -> None:
    trail = set[Flow]()
    state = State.at_start(game.content, history.rules, history.seats, history.seed, trail)
    journey, spots, idle = Journey(stages, trail), _riddles(game, state), 0

    def look() -> bool:
        for question, env in state.questions():
            if isinstance(question, Riddle):
                if question not in spots:  # it is part of a game within this one
                    spots[question] = Spot(question.prompt(state, env))
                saved.riddles.add(spots[question])
        return journey.note(state.events())

    look()
    for text in history.followed:
        move = state.read(text)
        if move.verb == "answer" and move.seat not in history.bots:
            riddle, given = riddle_for(state, move), str(move.arguments[0])
            saved.guesses.append(Guess(spots[riddle], on_one_line(given), riddle.accepts(given)))
        if move.seat != CHANCE:
            _note_stall(saved, Stall(idle, journey.last_news))  # only now is it sure that no draw brings news
            idle += 1
        state.apply(move)
        if look():
            idle = 0
    _note_stall(saved, Stall(idle, journey.last_news))
    saved.reached, saved.last_news = journey.reached, journey.last_news if saved.is_followed else ""


def _note_stall(saved: SavedGame, stall: Stall) -> None:
    if stall.after and stall.moves >= _SHORTEST_STALL:
        saved.longest_stall = max(stall, saved.longest_stall or stall)


def _riddles(game: Game, state: State) -> dict[Riddle, Spot]:
    asks = (one for one in branches(game, state) if one.word == "ask")
    return {game.running_form(one.node): Spot(one.what, one.place) for one in asks}


def _readable(texts: Iterable[str]) -> Iterator[Move]:
    for text in texts:
        with suppress(IllegalMoveError):
            yield parse_move(text)
