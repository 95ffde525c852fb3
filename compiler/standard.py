"""The standard library, which is written in the language."""

from functools import cache
from pathlib import Path

from ..dsl.diagnostics import Source
from ..dsl.layout import parse
from ..dsl.tree import Block
from ..runtime.kernel.things import STANDARD
from .declarations import declare
from .unit import Unit


def add_standard_library(unit: Unit) -> None:
    """A file is read only for a project that declares something of its rule system.

    Its routines, rules and cards reach the bundle where they are used; its other declarations always do.
    """
    declared = {declaration.word.key for declaration in unit.declarations}
    for name, kinds in unit.vocabulary.libraries.items():
        if not declared.isdisjoint(kinds):
            with unit.in_library():
                declare(unit, _parsed(name), STANDARD)


class _Library(Source):
    """A project may have a folder `library` too."""


def library_file(source: Source) -> Path | None:
    return Path(__file__).parent / source.name if isinstance(source, _Library) else None


@cache
def _parsed(name: str) -> Block:
    text = (Path(__file__).parent / "library" / name).read_text(encoding="utf-8")
    statements, mistakes = parse(_Library(f"library/{name}", text))
    assert not mistakes, mistakes
    return statements
