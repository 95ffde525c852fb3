"""What the stages of one compilation share: the names, the declarations, and the findings."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ..dsl.diagnostics import Diagnostic, Note, Span
from ..dsl.lines import lines_within
from ..dsl.syntax_errors import OPERATOR_WORDS
from ..dsl.tree import Group, Name, Prose, SourceText, Statement
from ..runtime.kernel.things import STANDARD, Kind
from ..runtime.words.nodes import TypedNode
from ..runtime.words.slots import NUMBER
from ..runtime.words.vocabulary import Vocabulary, Word
from .spelling import NameList

# The contexts that are open, such as "mission". `None` is for unused code, which may be meant for any.
Context: TypeAlias = frozenset[str] | None

RESERVED = OPERATOR_WORDS | {"if", "elif", "else", "true", "false", "you", "group"}
_NAMES = re.compile(r"[^\s\x21-\x2f:-@\[-^`{-~“”„]+")
_TABLE_FILE = re.compile(r"(?i)\.(csv|tsv|xlsx|ods|ya?ml)\b")  # its rows could declare any name

UNKNOWN = "unknown"  # the type of what has been reported already, which fits everywhere


@dataclass(slots=True, eq=False)
class Declaration:
    word: Word
    statement: Statement
    prefix: str = ""  # of its name in the bundle: the standard library has one
    name: str = ""
    parameters: tuple[str, ...] = ()
    node: TypedNode | None = None
    is_sound: bool = True  # nothing in it has been reported
    is_guess: bool = False  # its first word is a slip for this word


@dataclass(slots=True, eq=False)
class Symbol:
    name: str
    kind: Kind
    line: SourceText | None = None  # where it is declared, unless it is built in
    term: Name | None = None
    declaration: Declaration | None = None
    # Where each use is noted, so that a block which is not checked again can still count as using it.
    journal: list[tuple[Symbol, str]] | None = None
    marks: frozenset[str] = frozenset()

    @property
    def is_used(self) -> bool:
        return "used" in self.marks

    @property
    def is_given(self) -> bool:
        return "given" in self.marks

    def mark(self, how: str) -> None:
        if how not in self.marks:
            self.marks |= {how}
        if self.journal is not None:
            self.journal.append((self, how))

    @property
    def span(self) -> Span:
        assert self.line and self.term
        return self.line.span(self.term.start, self.term.end)


class Scope(NamedTuple):
    """What is known at a place in a block."""

    context: Context
    locals: dict[str, str]  # their types
    caller: str  # the name under which this block counts in a cycle
    depth: int = 0
    seats: tuple[str, ...] = ()  # that a test has named, and that are declared nowhere

    def opening(self, contexts: tuple[str, ...]) -> Context:
        return self.context if self.context is None or not contexts else self.context.union(contexts)

    def allows(self, where: tuple[str, ...]) -> bool:
        return not where or self.context is None or not self.context.isdisjoint(where)


class CallSite(NamedTuple):
    """A place that runs another block."""

    callee: str
    scope: Scope
    types: tuple[str, ...]
    line: SourceText
    term: Name
    depth: int = 0  # within its expression, if the callee is a rule

    @property
    def span(self) -> Span:
        return self.line.span(self.term.start, self.term.end)


@dataclass(eq=False)
class Unit:
    vocabulary: Vocabulary
    found: list[Diagnostic]
    is_partial: bool = False
    language: str = "en"
    pictures_in: Path | None = None  # the project's folder, if its pictures are to be checked
    declarations: list[Declaration] = field(default_factory=list)
    symbols: dict[str, Symbol] = field(default_factory=dict)
    parts: dict[str, dict[str, Symbol]] = field(default_factory=lambda: defaultdict(dict))  # named within one
    calls: list[CallSite] = field(default_factory=list)
    uses: dict[str, list[tuple[TypedNode, Statement]]] = field(default_factory=lambda: defaultdict(list))
    # Names in lines that could not be checked. Saying that they are unknown or unused might be false.
    maybe_declared: set[str] = field(default_factory=set)
    maybe_used: set[str] = field(default_factory=set)
    declared_twice: set[str] = field(default_factory=set)  # so their types are in doubt
    # Nodes, by the `id` of their data, that later stages must go easy on.
    unsound: set[int] = field(default_factory=set)
    incomplete: set[int] = field(default_factory=set)
    failed_fields: set[tuple[int, str]] = field(default_factory=set)
    warnings: int = 0
    at_cursor: list[str] = field(default_factory=list)  # the names that would fit where `CURSOR` stands

    def __post_init__(self) -> None:
        self.standard = {thing.word: Symbol(thing.name, thing.kind) for thing in self.vocabulary.things}
        self._names: dict[tuple[str, ...], NameList] = {}

    def error(self, code: str, message: str, span: Span, hint: str, *notes: Note) -> None:
        self.found.append(Diagnostic(code, message, span, hint, notes))

    def warn(self, code: str, message: str, span: Span, hint: str, *notes: Note) -> None:
        self.warnings += 1
        self.found.append(Diagnostic(code, message, span, hint, notes, severity="warning"))

    def visible(self, word: str) -> Symbol | None:
        """What a name in the source means: an author's shadows a standard one."""
        return self.symbols.get(word) or self.standard.get(word)

    def declaration_of(self, name: str) -> Declaration | None:
        """By its name in the bundle."""
        is_standard = name.startswith(STANDARD)
        symbol = self.standard.get(name.removeprefix(STANDARD)) if is_standard else self.symbols.get(name)
        return symbol.declaration if symbol else None

    def is_sound(self, node: TypedNode) -> bool:
        """Whether no mistake has been reported on its own line."""
        return id(node.data) not in self.unsound

    def is_complete(self, node: TypedNode) -> bool:
        """Whether every line of its block could be read."""
        return id(node.data) not in self.incomplete

    def has_failed(self, node: TypedNode, field: str) -> bool:
        """Whether the field is written, but with a mistake."""
        return (id(node.data), field) in self.failed_fields

    def sound_nodes(self, *keys: str) -> list[TypedNode]:
        """Those of the declarations of these words in which nothing has been reported."""
        return [one.node for one in self.declarations if one.word.key in keys and one.is_sound and one.node]

    def sound_node(self, name: str) -> TypedNode | None:
        """That of the declaration, unless something in it has been reported."""
        declaration = self.declaration_of(name)
        return declaration.node if declaration and declaration.is_sound else None

    @contextmanager
    def in_library(self) -> Iterator[None]:
        """Hide the author's names, so that shadowing one changes no standard rule."""
        own, self.symbols = self.symbols, self.standard
        try:
            yield
        finally:
            self.symbols = own

    def names_of(self, kinds: tuple[str, ...]) -> NameList:
        """Every name of these kinds or traits, or of any if none is given."""
        if kinds not in self._names:
            tables = (self.symbols, self.standard, *(self.parts[kind] for kind in kinds))
            named = (item for table in tables for item in table.items())
            self._names[kinds] = NameList(name for name, one in named if not kinds or one.kind.fits(kinds))
        return self._names[kinds]

    @cached_property
    def amounts(self) -> NameList:
        """The names of which a player can have some."""
        tables = (self.symbols, self.standard)
        return NameList(name for table in tables for name, one in table.items() if one.kind.amount)

    def card_type(self, deck: Symbol) -> str:
        """The type of a deck's cards, which may be needed before the deck has been checked."""
        lines = deck.declaration.statement.block if deck.declaration else None
        for line in lines or ():
            if isinstance(line, Statement) and line.word == "cards" and line.block:
                terms = line.block[0].terms if isinstance(line.block[0], Statement) else ()
                while terms and isinstance(terms[-1], Group):
                    terms = terms[-1].terms
                return "card" if terms and isinstance(terms[-1], Name) else NUMBER
        return UNKNOWN

    def doubt(self, code: str) -> list[str]:
        """Note that the names in code with a mistake may well be meant as uses, and return them."""
        names = _NAMES.findall(code)
        self.maybe_used.update(names)
        return names

    def set_aside(self, line: Statement | Prose, *, may_declare: bool = False) -> None:
        """Give up on a line and its block, without causing follow-on errors."""
        for one in lines_within(line):
            names = self.doubt(one.text)
            if may_declare and isinstance(one, Statement):
                self.maybe_declared.update(names)
            if isinstance(one, Statement) and _TABLE_FILE.search(one.text):
                self.is_partial = True
