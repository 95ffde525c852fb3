"""`serve --watch`: take up the writer's edits as they are saved."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..compiler import Compilation, Diagnostic, Project, read_project, render
from ..compiler.tables.files import table_files
from ..runtime import FileError, Game, QuestwrightError
from ..runtime.common.media import files_behind
from ..runtime.common.pictures import last_change
from ..themes import theme_of
from .art import named
from .room import Room

_SHORTEST_WAIT = 0.2


class Edition(NamedTuple):
    """The project as it was saved at one time."""

    game: Game | None = None  # unless it has errors
    diagnostics: Sequence[Diagnostic] = ()
    failure: str = ""  # an error that has no place in the source

    @property
    def errors(self) -> list[tuple[str, str]]:
        """Each one's place and message."""
        return [("", self.failure)] if self.failure else self._worded("error")

    @property
    def warnings(self) -> list[tuple[str, str]]:
        return self._worded("warning")

    def _worded(self, severity: str) -> list[tuple[str, str]]:
        chosen = (one for one in self.diagnostics if one.severity == severity)
        return [(f"{one.span.source.name}:{one.span.line}", render(one)) for one in chosen]


@dataclass
class Watcher:
    source: Path
    root: Path  # the folder of the pictures
    compile_: Callable[[Project], Compilation]
    translation: Path | None
    tell: Callable[[Edition], None]  # of each edition but the first, which the command has read by itself

    async def editions(self) -> AsyncIterator[Edition]:
        """It reads the project again and again, which no editor's way of saving can get past."""
        known: Hashable = None
        shown: dict[Path, Hashable] = {}  # each picture's last change
        while True:
            began = time.perf_counter()
            project, contents = await asyncio.to_thread(self._read)
            is_redrawn = any(last_change(file) != change for file, change in shown.items())
            wait = max(_SHORTEST_WAIT, 10 * (time.perf_counter() - began))
            if contents != known or is_redrawn:
                shown = {file: last_change(file) for file in shown}
                edition = await asyncio.to_thread(self._compiled, project)
                if known is not None:
                    self.tell(edition)
                known = contents
                if edition.game:
                    names = {name for _, _, name in named(edition.game)}
                    names |= theme_of(edition.game.bundle.get("theme")).pictures
                    files = (file for name in names for file in files_behind(self.root, name))
                    shown = {file: shown.get(file, last_change(file)) for file in files}
                yield edition
            await asyncio.sleep(wait)

    def _read(self) -> tuple[Project | str, Hashable]:
        """The project or why there is none, and what differs whenever one of its texts has changed."""
        try:
            project = read_project(self.source)
        except FileError as error:
            return str(error), str(error)
        files = [*table_files(project), *filter(None, [self.translation])]
        texts = tuple((source.name, source.text) for source in project.sources)
        reading = repr(project.details), *map(render, project.diagnostics)
        return project, (texts, reading, *map(last_change, files))

    def _compiled(self, project: Project | str) -> Edition:
        if isinstance(project, str):
            return Edition(failure=project)
        try:
            compilation = self.compile_(project)
            return Edition(None if compilation.errors else compilation.game(), compilation.diagnostics)
        except QuestwrightError as error:
            return Edition(failure=str(error))


async def watch(room: Room, watcher: Watcher) -> None:
    table = room.table
    async for edition in watcher.editions():
        table.errors, table.warnings = edition.errors, edition.warnings
        try:
            if edition.game:
                table.go_on_with(edition.game)
        except QuestwrightError as error:
            table.errors = [("", str(error))]
        room.ring()
