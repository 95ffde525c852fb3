"""The art of a game whose files are at hand."""

from .art import Icons
from .pictures import Asset, Pictures
from .table import Table
from .theming import Theming


class ProjectArt(Pictures):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._theming: Theming | None = None

    @property
    def theming(self) -> Theming:
        if not self._theming or self._theming.game is not self.table.game:
            self._theming = Theming(self.table.game, self)
        return self._theming

    def icons(self) -> Icons:
        return self.theming.icons

    def sheet(self) -> str:
        return self.theming.sheet()

    def asset(self, address: str) -> Asset | None:
        """What an address that has been given out stands for. It may take a while."""
        return self.theming.asset(address) or super().asset(address)
