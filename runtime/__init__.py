"""The interpreter. It plays bundles, and needs neither the parser nor the compiler."""

from .common.testing import TestResult
from .game import Game
from .kernel.errors import ContentError, FileError, IllegalMoveError, Place, QuestwrightError, SetupError
from .kernel.events import Event, Secrecy
from .kernel.moves import CHANCE, Move
from .kernel.state import Outcome, State
from .kernel.views import Choice, View, view
from .playthrough import Playthrough
from .saves import OutdatedSaveError, load_playthrough, save_playthrough
from .words.systems import PluginError, RuleSystem

__all__ = [
    "CHANCE",
    "Choice",
    "ContentError",
    "Event",
    "FileError",
    "Game",
    "IllegalMoveError",
    "Move",
    "Outcome",
    "OutdatedSaveError",
    "Place",
    "Playthrough",
    "PluginError",
    "QuestwrightError",
    "RuleSystem",
    "Secrecy",
    "SetupError",
    "State",
    "TestResult",
    "View",
    "load_playthrough",
    "save_playthrough",
    "view",
]
