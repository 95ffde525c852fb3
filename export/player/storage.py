"""A save that the page keeps. The file here is only in memory."""

import re
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from ...runtime import FileError, Game, Playthrough
from ...runtime.kernel.moves import count_players_moves
from ...runtime.kernel.phrasebook import Phrasebook
from ...table.seating import Seating
from ...table.storage import Storage

_DEEPEST = 100
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]+')


class PageStorage(Storage):
    def __init__(self, path: Path, tr: Phrasebook, post: Callable[[dict[str, object]], None]) -> None:
        super().__init__(path, tr)
        self._post = post
        self._spares_the_last = False

    def read(self, game: Game) -> Playthrough:
        """A browser's stack would give out, and end Python, before the JSON reader had given up."""
        brackets = _ALL_BUT_BRACKETS.sub(b"", self.path.read_bytes())
        if any(depth > _DEEPEST for depth in accumulate(1 if one in b"[{" else -1 for one in brackets)):
            raise FileError(f"{self.path} is damaged, or no save: it is nested too deeply.")
        return super().read(game)

    def write(self, playthrough: Playthrough) -> None:
        super().write(playthrough)
        state = playthrough.state
        moves = count_players_moves(playthrough.moves())
        about = {
            "game": state.rules.name,
            "label": state.rules.billing,
            "party": state.tr.listed(state.labels),
            "moves": state.tr.plural("{} move", "{} moves", moves),
            "ending": state.outcome.title if state.outcome else "",
        }
        text = self.path.read_text("utf-8")
        self._post({"kind": "save", "text": text, "about": about, "spares_the_last": self._spares_the_last})
        self._spares_the_last = False

    def keep_a_copy(self) -> Path:
        """The page has one already, and need only put the next save elsewhere."""
        self._spares_the_last = True
        return self.path

    def write_seating(self, seating: Seating) -> None:
        """Who holds which seat follows from the save."""
