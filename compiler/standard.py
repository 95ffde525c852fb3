"""The standard library, which is written in the language."""

from functools import cache
from pathlib import Path
from typing import cast

from ..dsl.diagnostics import Source
from ..dsl.layout import parse
from ..dsl.tree import Block, Call, Name, Statement
from ..runtime.kernel.things import STANDARD
from .declarations import declare
from .unit import Unit


def add_standard_library(unit: Unit) -> None:
    """A file is read only for a project that declares something of its rule system, or names its ruleset.

    Its routines, rules and cards reach the bundle where they are used; its other declarations always do.
    """
    declared = {declaration.word.key for declaration in unit.declarations}
    if "mission" in declared:  # its ruleset is no sign of scenes
        declared.discard("ruleset")
    rulesets = [one.statement for one in unit.declarations if one.word.key == "ruleset"]
    bases = {f"like {term.text}" for one in rulesets for term in one.terms[3:] if isinstance(term, Name)}
    for name, kinds in unit.vocabulary.libraries.items():
        if not declared.isdisjoint(kinds):
            with unit.in_library():
                declare(unit, _parsed(name), STANDARD)
        elif not bases.isdisjoint(kinds):
            _add_ruleset(unit, _parsed(name))


def _add_ruleset(unit: Unit, statements: Block) -> None:
    """A counter, die or routine of the writer's takes the place of the ruleset's of that name."""
    kept: Block = []
    for statement in [one for one in statements if isinstance(one, Statement)]:
        term = statement.terms[1]
        own = unit.symbols.get((term.name if isinstance(term, Call) else cast(Name, term)).text)
        if own and own.kind.name == statement.word != "ruleset":
            unit.standard[own.name] = own
        else:
            kept.append(statement)
    with unit.in_library():
        declare(unit, kept, STANDARD)
    for name, symbol in unit.standard.items():
        own = unit.symbols.get(name)
        if own and symbol.kind.name == "attribute" != own.kind.name:
            message = f"`{name}` is an attribute that the ruleset gives every host"
            unit.error("duplicate-name", message, own.span, "choose another name for this")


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
