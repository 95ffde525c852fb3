"""The writer's own game. It can be put anywhere, and after an edit its moves are made again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...analysis.approaches import Opening, from_the_start, holdings
from ...runtime import CHANCE, Game, Move, Playthrough, QuestwrightError, SetupError
from ...runtime.common.testing import Test
from ...runtime.kernel.views import choice
from ...runtime.playthrough import Moment, moments_of, played_again
from ...table.seating import ORGANISER, Link, Seating
from ...table.storage import Storage
from ...table.table import Table


class _WriterAlone(Seating):
    def link_at(self, path: str) -> Link | None:
        return ORGANISER if super().link_at(path) == ORGANISER else None


@dataclass
class Replay:
    """The game of a test. A step is a player's move, with the draws that follow."""

    title: str
    moments: list[Moment]
    failure: str
    ends: list[int] = field(init=False)  # how many moments there are after each step
    step: int = 0

    def __post_init__(self) -> None:
        moves = enumerate(move for move, _ in self.moments)
        self.ends = [*(at for at, move in moves if move and move.seat != CHANCE), len(self.moments)]

    @property
    def last_move(self) -> str:
        if not self.step:
            return ""
        before, (move, _) = (self.moments[self.ends[self.step - 1] + at] for at in (-1, 0))
        assert isinstance(move, Move)
        state = before.state
        return f"{state.labels[state.seat_numbers[move.seat]]}: {choice(state, move).label}"


class _Fit(NamedTuple):
    """A game's moves in edited content."""

    opening: Opening
    playthrough: Playthrough
    moves: Sequence[str]  # all of them
    setback: str  # if they could not all be made


class Rehearsal(Table):
    def __init__(self, game: Game, scratch: Path) -> None:
        """Its save is in `scratch`. Raises `QuestwrightError`."""
        self.opening = from_the_start(game, Opening(""))
        first = Playthrough.through([Moment(None, self.opening.first_state(game))])
        storage = Storage(scratch / "game.json")
        super().__init__(game, Path.cwd(), first, _WriterAlone(), storage, is_watched=True)
        self.replay: Replay | None = None
        self.account = ""  # of how the game came to where it stood at `_placed`
        self.lapse = ""  # what the last edit has cost it
        self.is_staged = False  # a test has set values that its moves do not lead to
        self._placed = self.revision
        self._wanted: Sequence[str] = ()  # the moves up to there, also those that an edit has made impossible
        self._known = first  # any other game was begun on the table itself
        storage.write(first)

    @property
    def is_as_placed(self) -> bool:
        """Nobody has moved since."""
        return self.revision == self._placed

    @property
    def held(self) -> list[str]:
        return list(holdings(self.playthrough.moments[0].state, self.state))

    def catch_up(self) -> None:
        """With whatever has been done on the table."""
        if self.playthrough is not self._known:
            self.opening, self._known = Opening.of(self.state), self.playthrough
            self.is_staged = False
        if not self.is_as_placed:
            self.replay, self.account, self.lapse = None, "", ""

    def place(self, opening: Opening, moves: Sequence[str], account: str) -> None:
        moments, _ = played_again(opening.first_state(self.game), moves)
        self._set(self.game, opening, Playthrough.through(moments), moves)
        self.replay, self.account, self.is_staged = None, account, False

    def show(self, game: Game, test: Test, step: int = 0) -> None:
        moments, result = moments_of(test, game.content)
        if not moments:
            raise SetupError(result.failure)
        self.game, self.replay, self.account = game, Replay(test.title, moments, result.failure), ""
        whole = Playthrough.through(moments)
        again, _ = played_again(Opening.of(whole.state).first_state(game), whole.moves())
        self.is_staged = again[-1].state.key() != whole.state.key()
        self.step_to(step)

    def step_to(self, step: int) -> None:
        if replay := self.replay:
            replay.step = max(0, min(step, len(replay.ends) - 1))
            playthrough = Playthrough.through(replay.moments[: replay.ends[replay.step]])
            self._set(self.game, Opening.of(playthrough.state), playthrough, playthrough.moves())

    def go_on_with(self, game: Game) -> None:
        wanted = self._wanted if self.is_as_placed else self.playthrough.moves()
        fit = _fit(game, self.opening, wanted)
        if not fit or fit.setback:
            fit = self._renamed(game, len(wanted)) or fit
        if not fit:
            opening = from_the_start(game, self.opening)
            anew = Playthrough.through([Moment(None, opening.first_state(game))])
            fit = _Fit(opening, anew, (), "The game no longer fits the text, so a new one has begun.")
        if fit.playthrough.state.seats == self.state.seats:
            fit.playthrough.bots, fit.playthrough.players = self.playthrough.bots, self.playthrough.players
        self._set(game, fit.opening, fit.playthrough, fit.moves)
        self.replay, self.lapse, self.is_staged = None, fit.setback, False
        self.account = "" if fit.setback else self.account

    def _renamed(self, game: Game, length: int) -> _Fit | None:
        """A save follows the names that have changed."""
        with suppress(QuestwrightError):
            loaded = self.storage.read(game)
            fit = _fit(
                game, Opening.of(loaded.state)._replace(revealed=self.opening.revealed), loaded.moves()
            )
            return fit if fit and not fit.setback and len(fit.moves) == length else None
        return None

    def _set(self, game: Game, opening: Opening, playthrough: Playthrough, wanted: Sequence[str]) -> None:
        self.storage.losses = ""
        self.storage.write(playthrough)
        self.game, self.opening, self.setback = game, opening, ""
        self.playthrough = self._known = playthrough
        self._start_afresh()
        self._placed, self._wanted, self.lapse = self.revision, wanted, ""


def _fit(game: Game, opening: Opening, moves: Sequence[str]) -> _Fit | None:
    try:
        moments, made = played_again(opening.first_state(game), moves)
    except SetupError:
        return None
    setback = "".join(
        f"Since your change, “{move}” cannot be played. The game stands just before it."
        for move in moves[made:][:1]
    )
    return _Fit(opening, Playthrough.through(moments), moves, setback)
