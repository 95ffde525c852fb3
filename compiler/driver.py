"""The stages of compiling, in order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from ..dsl.diagnostics import Diagnostic, Source
from ..dsl.layout import parse
from ..dsl.tree import Block
from ..runtime import Game, QuestwrightError
from ..runtime.files import allow_deep_content, uncollected
from ..runtime.language import VOCABULARY
from .bundle import Bundle, assemble
from .calls import check_calls
from .declarations import declare, find_rule_systems, lower
from .lint import lint
from .lowering import Lowering
from .project import Project, read_project, source_from
from .rendering import render
from .standard import add_standard_library
from .tables import TableCache, Tables
from .theme_names import check_theme_names
from .unit import Unit
from .validation import validate


class CompileError(QuestwrightError):
    """The content has errors. The message shows them all."""


@dataclass(frozen=True)
class Compilation:
    """Every error and warning, in the order of the source. There is a bundle unless one is an error."""

    diagnostics: tuple[Diagnostic, ...]
    bundle: Bundle | None

    @property
    def errors(self) -> list[Diagnostic]:
        return [one for one in self.diagnostics if one.severity == "error"]

    def game(self) -> Game:
        """The content, ready to play. Raises `CompileError` if it has errors."""
        if self.bundle is None:
            raise CompileError("\n\n".join(map(render, self.errors)))
        return Game(self.bundle)


def compile_path(path: str | PathLike[str], *, checks_pictures: bool = True) -> Compilation:
    """Compile a `.qw` file or a project folder. Raises `FileError` if there is neither."""
    return compile_project(replace(read_project(Path(path)), checks_pictures=checks_pictures))


def compile_text(text: str, name: str = "main.qw") -> Compilation:
    return compile_project(Project((source_from(name, text),)))


def compile_project(project: Project) -> Compilation:
    with uncollected():  # until the syntax tree has gone, so that it is never walked
        return _outcome(project, Stages().run(project))


def _outcome(project: Project, unit: Unit) -> Compilation:
    diagnostics = in_order(unit.found)
    is_sound = all(one.severity == "warning" for one in diagnostics)
    return Compilation(diagnostics, assemble(project, unit) if is_sound else None)


def in_order(found: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(sorted(dict.fromkeys(found), key=lambda one: (one.span.source.name, *one.span[1:3])))


class Stages:
    """An editor's subclass remembers what `parse` and `lowering` did, and runs the rest anew."""

    def __init__(self) -> None:
        self._tables = TableCache()

    def parse(self, source: Source) -> tuple[Block, list[Diagnostic]]:
        return parse(source)

    def lowering(self, unit: Unit) -> Lowering:
        return Lowering(unit)

    def run(self, project: Project) -> Unit:
        allow_deep_content()
        language = str(project.details.get("language", "en"))
        with uncollected():
            parsed = [self.parse(source) for source in project.sources]
            unit = Unit(
                VOCABULARY, list(project.diagnostics), is_partial=project.is_partial, language=language
            )
            unit.pictures_in = project.folder if project.checks_pictures else None
            find_rule_systems(unit, [statement for block, _ in parsed for statement in block])
            tables = Tables(project, unit, self._tables)
            for statements, mistakes in parsed:
                unit.found += mistakes
                declare(unit, tables.expanded(statements))
            add_standard_library(unit)
            lower(self.lowering(unit))
            validate(unit, assemble(project, unit))
            check_calls(unit)
            lint(unit)
            check_theme_names(project, unit)
            unit.found, self._tables = tables.with_cells(unit.found), tables.memory
        return unit
