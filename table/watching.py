"""`serve --watch`: take up the writer's edits as they are saved."""

import asyncio
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path

from ..compiler import Compilation, Project, read_project, render
from ..compiler.tables.files import table_files
from ..runtime import FileError, Game, QuestwrightError
from . import pictures
from .room import Room
from .table import Table

_SHORTEST_WAIT = 0.2

Compile = Callable[[Project], Compilation]


async def watch(room: Room, source: Path, compile_: Compile) -> None:
    """It reads the project again and again, which no editor's way of saving can get past."""
    known: Hashable = None
    while True:
        began = time.perf_counter()
        project = await asyncio.to_thread(_read, source)
        wait = max(_SHORTEST_WAIT, 10 * (time.perf_counter() - began))
        if (contents := (_contents(project), _beside_the_source(room.table))) != known:
            known = contents
            await _take_up(room.table, project, compile_)
            room.ring()
        await asyncio.sleep(wait)


def _read(source: Path) -> Project | str:
    try:
        return read_project(source)
    except FileError as error:
        return str(error)


def _contents(project: Project | str) -> Hashable:
    if isinstance(project, str):
        return project
    texts = tuple((source.name, source.text) for source in project.sources)
    tables = tuple(map(_last_change, table_files(project)))
    return texts, tables, repr(project.details), tuple(map(render, project.diagnostics))


def _last_change(file: Path) -> Hashable:
    with suppress(OSError, ValueError):
        status = file.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


def _beside_the_source(table: Table) -> Hashable:
    """A picture that arrives, or an edited translation, is a change too."""
    with suppress(OSError):
        translations = sorted([*table.root.glob("translations/*.po"), *table.root.glob("*.po")])
        return (*pictures.faults(table.game, table.root), *map(_last_change, translations))
    return None


async def _take_up(table: Table, project: Project | str, compile_: Compile) -> None:
    if isinstance(project, str):
        table.errors = [("", project)]
        return
    try:
        compilation = await asyncio.to_thread(compile_, project)
        table.errors = [
            (f"{one.span.source.name}:{one.span.line}", render(one)) for one in compilation.errors
        ]
        if compilation.bundle is not None:
            table.go_on_with(await asyncio.to_thread(Game, compilation.bundle))
            table.errors = [("", fault) for fault in pictures.faults(table.game, table.root)]
    except QuestwrightError as error:
        table.errors = [("", str(error))]
