"""What each word of a declaration means, going by how the compiler read its lines."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from ..compiler.dice import PLAIN_DIE
from ..compiler.expressions import FUNCTIONS
from ..compiler.readings import LIBRARY, OWN, Filling, Key, Reading
from ..compiler.rechecking import Checked
from ..compiler.tables import FROM, SHEET, TABLE, table_word
from ..compiler.unit import Scope
from ..dsl.diagnostics import Span
from ..dsl.lines import NAME
from ..dsl.prose import is_plural
from ..dsl.syntax_errors import OPERATOR_WORDS
from ..dsl.tree import Prose, SourceText, Statement
from ..runtime.kernel.moves import CHANCE
from ..runtime.words import slots
from ..runtime.words.vocabulary import Value, Verb, Word
from .prose import is_for_players


class Named(NamedTuple):
    key: Key


class LocalMeaning(NamedTuple):
    binder: Span


Meaning: TypeAlias = Named | LocalMeaning | Word | Value | Verb | None
Role: TypeAlias = Literal[
    "definition", "name", "word", "choice", "operator", "number", "text", "prose", "move"
]
Locals: TypeAlias = dict[str, LocalMeaning]


class Lexeme(NamedTuple):
    span: Span  # within its chunk
    text: str
    role: Role
    meaning: Meaning = None


_LEXEMES = re.compile(rf'(?P<text>"(?:\\.|[^"\\\n])*"?)|(?P<number>[0-9]+)|(?P<name>{NAME.pattern})')
_HOLES = re.compile(r"\\.|\{([^{}]*)\}")
_QUANTIFIER = re.compile(rf"\b(?:all|some)\s+({NAME.pattern})\s+in\b")
_LISTS = slots.Many | slots.Cards | slots.Price  # what stands in one and in no inner slot joins its entries
_UNREAD = Reading(None, Scope(None, {}, ""), is_sound=False)


def tokens_of(checked: Checked, declaration: Statement | Prose) -> list[Lexeme]:
    return list(_Tokens(checked, declaration).of(declaration, {}))


def reading_of_table(checked: Checked, line: Statement) -> Reading:
    """The line is gone by the time that the compiler keeps its readings."""
    return checked.reader.trial(table_word(checked.reader.unit.vocabulary), line, _UNREAD.scope)


def is_move(reading: Reading) -> bool:
    return bool(reading.fillings) and isinstance(reading.fillings[-1].slot, slots.MoveText)


class _Tokens:
    def __init__(self, checked: Checked, declaration: Statement | Prose) -> None:
        self.checked = checked
        self.vocabulary = checked.reader.unit.vocabulary
        self.readings: dict[SourceText, Reading] = {}
        self.owner = ""
        self._spellings: dict[int, dict[tuple[str, bool], Key]] = {}
        if isinstance(declaration, Statement):
            self.readings = checked.readings.get(declaration, {})
            if declaration.word == TABLE:
                self.readings = {declaration: reading_of_table(checked, declaration)}

    def of(self, line: Statement | Prose, known: Locals) -> Iterator[Lexeme]:
        reading = self.readings.get(line, _UNREAD)
        if isinstance(line, Prose):
            yield from self._text(line, 0, len(line.text), "prose", reading, known)
            return
        block = line.block or []
        value = self.readings.get(block[0]) if block else None
        inner = dict(known)
        if value and value.word and value.word.role == "field":
            yield Lexeme(line.head, line.word, "word", value.word)
        elif line.terms:
            end = len(line.text) if is_move(reading) else line.terms[-1].end
            yield from self._code(line, line.terms[0].start, end, reading, dict(known), inner)
        else:
            yield from self._code(line, 0, len(line.text), reading, dict(known), inner)
        for one in () if is_move(reading) else block:
            yield from self.of(one, inner)

    def _text(
        self, line: SourceText, start: int, end: int, role: Role, reading: Reading, known: Locals
    ) -> Iterator[Lexeme]:
        for hole in _HOLES.finditer(line.text, start, end):
            if hole[1] is not None and not is_plural(hole[1]):
                yield from _plain(line, start, hole.start(), role)
                yield from self._code(line, *hole.span(1), reading, dict(known), {})
                start = hole.end()
        yield from _plain(line, start, end, role)

    def _code(
        self, line: SourceText, start: int, end: int, reading: Reading, known: Locals, inner: Locals
    ) -> Iterator[Lexeme]:
        """`known` has the locals of this line, and `inner` those of its block."""
        quantified = {found.start(1) for found in _QUANTIFIER.finditer(line.text, start, end)}
        fillings = _fillings(line, reading, start, end)
        for lexeme in _LEXEMES.finditer(line.text, start, end):
            text, at = lexeme[0], lexeme.start()
            span, filling = line.span(*lexeme.span()), fillings[at - start]
            slot = filling.slot if filling else None
            if lexeme.lastgroup == "number":
                yield Lexeme(span, text, "number")
            elif lexeme.lastgroup == "text":
                has_holes = isinstance(slot, slots.Wording) or not (slot or reading.is_sound)
                role: Role = "prose" if is_for_players(reading, slot) else "text"
                yield from (
                    self._text(line, *lexeme.span(), role, reading, known)
                    if has_holes
                    else _plain(line, *lexeme.span(), role)
                )
            elif at in quantified or isinstance(slot, slots.Local | slots.Parameters | slots.Aim):
                for names in (
                    [known]
                    if at in quantified
                    else [inner]
                    if isinstance(slot, slots.Local)
                    else [known, inner]
                ):
                    names[text] = LocalMeaning(span)
                yield Lexeme(span, text, "definition", LocalMeaning(span))
            elif filling is None:
                yield Lexeme(span, text, *self._outside_slots(line, text, at == start, reading, known))
            else:
                yield Lexeme(span, text, *self._in_slot(line, text, at, filling, reading, known))

    def _outside_slots(
        self, line: SourceText, text: str, is_first: bool, reading: Reading, known: Locals
    ) -> tuple[Role, Meaning]:
        word = reading.word
        if word and (reading.is_sound or text in NAME.findall(re.sub(r"<\w+>", "", word.pattern))):
            return "word", word
        if is_first and isinstance(line, Statement) and text in self.vocabulary.first_words:
            return "word", next(one for one in self.vocabulary.words if text in one.first_words)
        if text in OPERATOR_WORDS or (text in (FROM, SHEET) and not self._guess(text)):
            return "operator", None
        return "name", known.get(text) or self._guess(text)

    def _in_slot(
        self, line: SourceText, text: str, at: int, filling: Filling, reading: Reading, known: Locals
    ) -> tuple[Role, Meaning]:
        slot, word = filling.slot, reading.word
        if isinstance(slot, slots.NewName) and word:
            if word.role == "declaration":
                self.owner = text
                return "definition", self._named((OWN, text))
            return "definition", self._named((word.key, text if word.shares_name else f"{self.owner}.{text}"))
        if isinstance(slot, slots.Introduction):
            return "definition", self._named((OWN, text))
        if isinstance(slot, slots.OneOf | slots.YesOrNo):
            return "choice" if word and (word.leading or word.role == "field") else "word", word
        if isinstance(slot, slots.MoveText):
            return self._in_move(line.text, text, at)
        is_member = line.text.endswith(".", 0, at) and not line.text.endswith("..", 0, at)
        if key := self._used_in(filling).get((text, is_member)):
            return "name", Named(key)
        if text in known and not is_member:
            return "name", known[text]
        if PLAIN_DIE.fullmatch(text) and not is_member:
            return "number", None
        if isinstance(slot, slots.Faces | slots.DieSymbol):
            return "operator" if text == "x" else "choice", None
        if (
            text in OPERATOR_WORDS
            or text in ("true", "false")
            or (isinstance(slot, _LISTS) and reading.is_sound)
        ):
            return "operator", None
        return self._in_expression(line, text, at, is_member, reading.scope)

    def _used_in(self, filling: Filling) -> dict[tuple[str, bool], Key]:
        """By their spelling, and whether a dot stands before that."""
        if id(filling) not in self._spellings:
            spellings = self._spellings[id(filling)] = {}
            for table, name in filling.used:
                owner, _, part = name.partition(".")
                spellings.setdefault((part or owner, True), (table, name))
                spellings.setdefault((owner, False), (OWN, owner) if part else (table, name))
        return self._spellings[id(filling)]

    def _in_expression(
        self, line: SourceText, text: str, at: int, is_member: bool, scope: Scope
    ) -> tuple[Role, Meaning]:
        if (text in FUNCTIONS and line.text.startswith("(", at + len(text))) or _QUANTIFIER.match(
            line.text, at
        ):
            return "operator", None
        values = [one for one in self.vocabulary.values if one.name == text and scope.allows(one.where)]
        value = min(values, key=lambda one: bool(one.of) != is_member, default=None)
        return "name", value or self._guess(text)

    def _in_move(self, code: str, text: str, at: int) -> tuple[Role, Meaning]:
        """The runtime reads a move, not the compiler. So a name in one is known by its spelling alone."""
        seat, _, action = code.partition(":")
        words = NAME.findall(action)[:1]
        verb = next((one for one in self.vocabulary.verbs if one.usage.split()[:1] == words), None)
        in_action = at > len(seat) and seat.split()[-1:] != [CHANCE]
        is_fixed = verb and text.islower() and text in NAME.findall(verb.usage)
        if in_action and is_fixed and (at == code.index(text, len(seat)) or not self._guess(text)):
            return "word", verb
        parts = self.checked.parts_called.get(text, [])
        return "move", self._guess(text) or (Named(parts[0]) if len(parts) == 1 else None)

    def _guess(self, text: str) -> Named | None:
        shared = (key for key in self.checked.parts_called.get(text, ()) if key[1] == text)
        return self._named((OWN, text), (LIBRARY, text), *shared)

    def _named(self, *keys: Key) -> Named | None:
        return next((Named(key) for key in keys if key in self.checked.reader.symbols), None)


def _fillings(line: SourceText, reading: Reading, start: int, end: int) -> Sequence[Filling | None]:
    """The innermost one at each character of a stretch."""
    if isinstance(line, Prose):
        return [reading.fillings[0] if reading.fillings else None] * (end - start)
    found: list[Filling | None] = [None] * (end - start)
    innermost_first = sorted(reading.fillings, key=lambda one: one.end - one.start)
    for one in reversed(innermost_first):
        is_rest = is_move(reading) and one is reading.fillings[-1]
        for at in range(max(one.start, start), end if is_rest else min(one.end, end)):
            found[at - start] = one
    return found


def _plain(line: SourceText, start: int, end: int, role: Role) -> Iterator[Lexeme]:
    if start < end:
        yield Lexeme(line.span(start, end), "", role)
