"""The record that makes a rule system known to every tool."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from ..kernel.errors import QuestwrightError, SetupError
from .vocabulary import Vocabulary


class PluginError(QuestwrightError):
    """A rule system of another package is missing or broken."""


@dataclass(frozen=True, kw_only=True)
class RuleSystem:
    """What a tool needs is named and not imported, so that only that tool loads it."""

    name: str  # the `system` of each of its playables
    words: Vocabulary
    context: str = ""  # the one whose words need its own game. Without one, any game may call for it

    board: str = ""  # `MODULE:NAME` of its `Drawer`, for the terminal
    page: str = ""  # `PACKAGE:FILE` of its template, for the browser
    bot: str = ""  # `MODULE:NAME` of its purposeful `Bot`
    printer: str = ""  # `MODULE:NAME` of a function `pack(scribe, names, box)`
    guide: str = "questwright.press.guides.guide:Guide"  # or a subclass: its aim, rules and hints on a screen
    prover: str = ""  # `MODULE:NAME` of its `Subject`, for `prove`, `graph` and the editor
    map: str = "questwright.press.graph.outline:StoryMap"  # or a subclass, for `graph`
    locale: Path | None = None  # a folder of `CODE.po`, for a system that is not in Questwright's catalogues

    has_secrets: bool = False  # on paper, its decks and spells must not give the story away
    has_spells: bool = False  # a printed game of it needs the spell cards
    leader_verbs: Collection[str] = ()  # the moves of whoever leads the game, and of no player
    leader_page: str = ""  # `PACKAGE:FILE` of the organiser's controls for them

    def load(self, part: Literal["board", "bot", "printer", "guide", "prover", "map"]) -> Any:
        """Raises `SetupError` if it has none, and `PluginError` if that is broken."""
        if not (name := getattr(self, part)):
            raise SetupError(f"The rule system `{self.name}` has no {part}.")
        try:
            return resolve_name(name)
        except Exception as error:
            raise self.broken(f"its {part} `{name}`", error) from error

    def broken(self, what: str, error: Exception) -> PluginError:
        return PluginError(f"The rule system `{self.name}` is broken: {what} cannot be loaded ({error!r}).")
