"""How the compiler read each line: with which word, in which scope, and what it found in each slot."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from ..dsl.diagnostics import CodeError
from ..dsl.tree import Prose, SourceText, Statement
from ..runtime.words.slots import Slot
from ..runtime.words.vocabulary import Word
from .arguments import Arguments
from .lowering import Lowering
from .spelling import CURSOR
from .unit import Scope, Symbol, Unit

# A symbol in a way that outlasts one compilation: its table, and its name there.
Key: TypeAlias = tuple[str, str]
OWN, LIBRARY = "own names", "standard names"  # the other tables are those of parts, such as "interaction"


class Filling(NamedTuple):
    """The code that stood in a slot, and the symbols that it turned out to use."""

    slot: Slot
    start: int
    end: int
    used: list[Key]


@dataclass(slots=True)
class Reading:
    word: Word | None  # prose has none, and nor has a line that was passed over
    scope: Scope
    fillings: list[Filling] = field(default_factory=list)  # an inner one comes before the one around it
    words_at_cursor: list[str] = field(default_factory=list)  # the fixed words that were looked for there
    is_sound: bool = True


class RecordingLowering(Lowering):
    """A lowering that keeps its readings."""

    def __init__(self, unit: Unit) -> None:
        super().__init__(unit)
        tables = {OWN: unit.symbols, LIBRARY: unit.standard, **unit.parts}
        self.symbols = {(table, name): one for table in tables for name, one in tables[table].items()}
        self.keys = {symbol: key for key, symbol in self.symbols.items()}
        self.readings: dict[SourceText, Reading] = {}
        self.journal: list[tuple[Symbol, str]] = []
        for symbol in self.keys:
            symbol.journal = self.journal

    def used_since(self, mark: int) -> list[Key]:
        return [self.keys[symbol] for symbol, _ in self.journal[mark:]]

    def arguments(self, word: Word, statement: Statement, scope: Scope) -> "WatchedArguments":
        arguments = WatchedArguments(self, word, statement, scope)
        self.readings[statement] = arguments.reading
        return arguments

    def trial(self, word: Word, statement: Statement, scope: Scope) -> Reading:
        """How a line would be read as this word. Only for a unit whose diagnostics have been taken."""
        arguments = WatchedArguments(self, word, statement, scope)
        with suppress(CodeError):
            arguments.read_pattern()
        return arguments.reading

    def text(self, lines: list[Prose], scope: Scope) -> Any:
        mark, mistakes = len(self.journal), self.mistakes
        text = super().text(lines, scope)
        fillings = [Filling(Slot(), 0, 0, self.used_since(mark))]
        self.readings |= dict.fromkeys(lines, Reading(None, scope, fillings, [], self.mistakes == mistakes))
        return text

    def pass_over(self, statement: Statement, scope: Scope) -> None:
        super().pass_over(statement, scope)
        self.readings.setdefault(statement, Reading(None, scope)).is_sound = False


class WatchedArguments(Arguments):
    def __init__(self, reader: RecordingLowering, word: Word, statement: Statement, scope: Scope) -> None:
        super().__init__(reader.unit, word, statement, scope)
        self.reader = reader
        self.reading = Reading(word, scope, is_sound=False)

    def read_pattern(self) -> None:
        super().read_pattern()
        self.reading.is_sound = self.is_sound

    def read_field(self) -> Any:
        value = super().read_field()
        self.reading.is_sound = self.is_sound
        return value

    def read(self, slot: Slot) -> Any:
        first, mark = self.at, len(self.reader.journal)
        try:
            return super().read(slot)
        finally:
            if terms := self.terms[first : max(self.at, first + 1)]:
                used = self.reader.used_since(mark)
                self.reading.fillings.append(Filling(slot, terms[0].start, terms[-1].end, used))

    def _is_word(self, text: str) -> bool:
        if super()._is_word(CURSOR):
            self.reading.words_at_cursor.append(text)
        return super()._is_word(text)
