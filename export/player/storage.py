"""A save that the page keeps. The file here is only in memory."""

from collections.abc import Callable
from pathlib import Path

from ...runtime import Playthrough
from ...runtime.kernel.phrasebook import Phrasebook
from ...table.seating import Seating
from ...table.storage import Storage


class PageStorage(Storage):
    def __init__(self, path: Path, tr: Phrasebook, post: Callable[[dict[str, object]], None]) -> None:
        super().__init__(path, tr)
        self._post = post
        self._spares_the_last = False

    def write(self, playthrough: Playthrough) -> None:
        super().write(playthrough)
        state = playthrough.state
        about = {
            "game": state.rules.name,
            "label": state.rules.billing,
            "party": state.tr.listed(state.labels),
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
