"""What all the saved games of a folder come to."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...runtime import Game, Place, State
from ...runtime.kernel.text import folded, listed
from ...runtime.notes import Note
from ..branches import branches
from ..journeys import Stage, Stages
from ..simulation import BOTS, Results, Simulation
from .folders import Unused, on_one_line, sorted_out
from .retracing import Guess, SavedGame, Spot, retraced

_THE_WHOLE, _GONE = Spot("The game as a whole"), Spot("What the game no longer has")


class Remark(NamedTuple):
    """A player's note."""

    file: str
    player: str
    move: int
    text: str
    label: str  # what they knew its subject as, where that may have changed

    @property
    def lines(self) -> list[str]:
        return [on_one_line(line) for line in self.text.splitlines() if line.strip()]


class Answer(NamedTuple):
    text: str
    games: int
    is_accepted: bool  # the writer has a block for it, which need not mean that it is right


class RiddleSummary(NamedTuple):
    riddle: Spot
    asked: int  # in so many games
    answers: list[Answer]  # the commonest first


class Stalls(NamedTuple):
    after: str
    moves: list[int]  # for each game that had its longest stall there; the longest first


class Visit(NamedTuple):
    stage: Stage
    games: int  # of people
    shares: list[float]  # of the games of each group of bots


class Visits(NamedTuple):
    groups: list[str]  # of bots
    rows: list[Visit]


@dataclass(frozen=True)
class Playtests:
    game: Game
    stages: Stages
    games: list[SavedGame]
    unused: list[Unused]

    @property
    def census(self) -> str:
        """Accounts for every file."""
        copies = sum(len(one.sent.copies) for one in self.games)
        doubtful = sum(not one.sent.history.is_retraced for one in self.games)
        files = len(self.games) + copies + len(self.unused)
        parts = [
            _counted(len(self.games), "game", "games"),
            *([_counted(copies, "further copy", "further copies")] if copies else []),
            *([f"{len(self.unused):,} not used"] if self.unused else []),
        ]
        doubt = f" {_counted(doubtful, 'game', 'games')} could not be followed exactly." if doubtful else ""
        return f"{_counted(files, 'file', 'files')}, with {listed(parts)}.{doubt}"

    @cached_property
    def results(self) -> Results | None:
        """Of the games of which it is known how they stand."""
        played = tuple(one.played for one in self.games if one.played)
        labels = {seat: label for one in self.games if one.played for seat, label in one.party.items()}
        return Results(played, labels, self._reached) if played else None

    @cached_property
    def _reached(self) -> Counter[str]:
        return Counter(path for one in self.games for path in one.reached)

    def visits(self, bots: Simulation) -> Visits:
        groups = {name or BOTS: results for name, results in bots.groups.items() if results.reached}
        rows = [
            Visit(stage, self._reached[path], [one.reached[path] / len(one.games) for one in groups.values()])
            for path, stage in self.stages.by_path.items()
        ]
        return Visits(list(groups), rows if self.games else [])

    @property
    def stalls(self) -> list[Stalls]:
        """The most moves first."""
        moves = defaultdict(list)
        for stall in sorted((one.longest_stall for one in self.games if one.longest_stall), reverse=True):
            moves[stall.after].append(stall.moves)
        return sorted((Stalls(*one) for one in moves.items()), key=lambda one: -sum(one.moves))

    @property
    def riddles(self) -> list[RiddleSummary]:
        asked = Counter(riddle for one in self.games for riddle in one.riddles)
        return [self._summed_up(riddle, asked[riddle]) for riddle in sorted(asked, key=_in_order)]

    def _summed_up(self, riddle: Spot, asked: int) -> RiddleSummary:
        games, spellings = Counter[Guess](), dict[str, Guess]()
        for saved in self.games:
            guesses = (one for one in saved.guesses if one.riddle == riddle)
            games.update({spellings.setdefault(folded(one.text), one): 1 for one in guesses})
        answers = [Answer(one.text, count, one.is_accepted) for one, count in games.most_common()]
        return RiddleSummary(riddle, asked, answers)

    @property
    def notes(self) -> dict[Spot, list[Remark]]:
        """By what they are on, in the order of the source."""
        notes = defaultdict(list)
        for spot, remark in self._remarks():
            notes[spot].append(remark)
        return {spot: notes[spot] for spot in sorted(notes, key=_in_order)}

    def _remarks(self) -> Iterator[tuple[Spot, Remark]]:
        for saved in self.games:
            for note in saved.sent.notes:
                spot, player = self._subject_of(note), saved.party.get(note.seat, on_one_line(note.seat))
                is_plain = note.path in self.stages.by_path and not saved.sent.history.is_edited
                label = "" if is_plain or note.label == spot.name else on_one_line(note.label)
                yield spot, Remark(saved.sent.file, player, note.move, note.text, label)

    def _subject_of(self, note: Note) -> Spot:
        if stage := self.stages.by_path.get(note.path):
            return Spot(stage.name, stage.place)
        if owner := note.path.partition(".")[0]:
            return Spot(self.game.content.things[owner].label, self.game.declared[owner].place)
        return _GONE if note.label else _THE_WHOLE


def read_playtests(game: Game, start: State, folder: Path) -> Playtests:
    """The saves of what the state begins, with any party. Raises `SetupError` if there are too many files."""
    stages = Stages(branches(game, start))
    sent, unused = sorted_out(game, start.rules, folder)
    return Playtests(game, stages, [retraced(game, stages, one) for one in sent], unused)


def _in_order(spot: Spot) -> tuple[Place, str]:
    return spot.place or Place("", 0), spot.name


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
