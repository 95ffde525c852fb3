"""A loaded bundle."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from .cargo import unladen
from .common.testing import Test, TestResult
from .files import BUNDLE, allow_deep_content, uncollected
from .kernel.errors import ContentError, FileError, SetupError
from .kernel.flows import Flow
from .kernel.phrasebook import phrasebook
from .kernel.state import NONSENSE, State
from .kernel.text import did_you_mean, listed
from .kernel.things import Playable
from .language import VOCABULARY
from .plugins import require
from .words.linker import Linker
from .words.nodes import TypedNode


class Game:
    """Content that is ready to play. It never changes, so any number of states can share it."""

    def __init__(
        self,
        bundle: Mapping[str, Any],
        name: str = "The bundle",
        *,
        is_checked: bool = False,
        linking: type[Linker] = Linker,
    ) -> None:
        """Raises `FileError` for a bundle that is damaged or too new: it may never have met the compiler.

        Raises `PluginError` for one that needs a rule system which is not there.
        """
        bundle, self.files = unladen(bundle, name)
        match bundle:
            case {"systems": list(systems)}:
                require(map(str, systems), name)
        if not is_checked:  # an export's has been, and a browser would take long over it
            BUNDLE.check(bundle, name)
        allow_deep_content()
        linker = linking(VOCABULARY)
        linker.content.tr = phrasebook(bundle.get("language", "en"))
        try:
            with uncollected():
                self.content = linker.link(bundle["declarations"])
        except ContentError as error:
            raise FileError(f"{name} is damaged: {error}.") from None
        except RecursionError:
            raise FileError(f"{name} is damaged near {linker.place}: it is nested too deeply.") from None
        except NONSENSE as error:
            raise FileError(f"{name} is damaged near {linker.place}: {error!r}.") from None
        self.bundle = dict(bundle)
        self.title: str = bundle.get("title", "")
        self.playables: dict[str, Playable] = {one.name: one for one in self.content.every(Playable)}
        self.declared = linker.nodes  # by name
        self.getter = linker.getter  # makes an expression of `declared` ready to run
        self.tests: Sequence[Test] = linker.unnamed
        self._blocks = linker.blocks
        self.content.declarations, self.content.made = bundle["declarations"], linker.made

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Game":
        return cls(BUNDLE.read(Path(path)), str(path))

    def with_details(self, details: Mapping[str, Any]) -> "Game":
        """The same content and files, with another `language` or `theme`."""
        game = Game(self.bundle | dict(details))
        game.files = self.files
        return game

    def main_playables(self) -> list[Playable]:
        """Those that are not part of another, as a chapter's clocks are."""
        return list(self._main)

    @cached_property
    def _main(self) -> list[Playable]:
        parts = {part for playable in self.playables.values() for part in playable.parts()}
        return [one for one in self.playables.values() if one not in parts and not one.is_summoned]

    def playable(self, name: str | None = None) -> Playable:
        """The playable thing of that name, or the only main one. Raises `SetupError`."""
        if name in self.playables:
            return self.playables[name]
        if not self.playables:
            raise SetupError(
                "There is nothing to play here: the content has no mission, clock, scene or race."
            )
        if name is None:
            if len(main := self.main_playables()) == 1:
                return main[0]
            starts = listed(f"`{one.name}`" for one in main or self.playables.values())
            raise SetupError(f"Say which one to start, with --start. There is {starts}.")
        options = f" There is {listed(f'`{one}`' for one in self.playables)}."
        raise SetupError(
            f"Nothing playable is called `{name}`.{did_you_mean(name, self.playables) or options}"
        )

    def start(
        self, party: Sequence[str] = (), *, players: int | None = None, seed: int = 0, name: str | None = None
    ) -> State:
        """A new game. Without a party, the first hosts are seated. Raises `SetupError`."""
        rules = self.playable(name)
        return State.at_start(self.content, rules, rules.seat(party, players), seed)

    def running_form(self, node: TypedNode) -> Any:
        """The step or part that a node of `declared` has become."""
        return self.content.made[id(node.data)]

    def block_of(self, node: TypedNode) -> Flow | None:
        """The flow that the block of a node of `declared` has become, if it has one."""
        return self._blocks.get(id(node.data))

    def run_tests(self) -> list[TestResult]:
        """Play each `test` block."""
        return [test.run(self.content) for test in self.tests]
