"""What fits at the cursor: the project is checked with a stand-in there, to see what the compiler wants."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from ..compiler.expressions import FUNCTIONS
from ..compiler.readings import Reading
from ..compiler.rechecking import Checked
from ..compiler.spelling import CURSOR
from ..compiler.tables import FROM, TABLE, table_word
from ..compiler.unit import Scope, Symbol
from ..compiler.value_types import fits
from ..dsl.diagnostics import Span
from ..dsl.lines import NAME, split_code
from ..dsl.syntax_errors import OPERATOR_WORDS
from ..dsl.tree import Block, Prose, SourceText, Statement
from ..runtime.kernel.moves import CHANCE
from ..runtime.words import slots
from ..runtime.words.vocabulary import Word
from .hover import title_of
from .projects import Snapshot
from .tokens import is_move, reading_of_table

BEST, FITTING, POSSIBLE = range(3)


class Suggestion(NamedTuple):
    label: str
    kind: Kind
    detail: str = ""
    help: str = ""
    rank: int = FITTING
    ending: str = ""  # what is typed after it


def completions(snapshot: Snapshot, cursor: Span) -> list[types.CompletionItem]:
    source, number, column, _ = cursor
    line = source.lines[number - 1] if number <= len(source.lines) else ""
    word = next((one for one in NAME.finditer(line) if one.start() < column <= one.end() + 1), None)
    start, end = word.span() if word else (column - 1, column - 1)
    offers: list[Suggestion] = []
    for written in _trials(line[:start], line[end:]) if source.name else ():
        text = "\n".join([*source.lines[: number - 1], written, *source.lines[number:]])
        checked = snapshot.with_texts({source: text})
        file = next(one for one in checked.project.sources if one.name == source.name)
        if offers := list(_Offers(checked).within(checked.statements_at(Span(file, number)), None)):
            break
    typed = snapshot.range(Span(source, number, start + 1, column - 1 - start))
    return [
        types.CompletionItem(
            offer.label,
            kind=offer.kind,
            detail=offer.detail or None,
            documentation=types.MarkupContent(types.MarkupKind.Markdown, offer.help) if offer.help else None,
            sort_text=f"{offer.rank} {offer.label}",
            text_edit=types.TextEdit(typed, offer.label + offer.ending * (not line[end:].strip())),
        )
        for offer in {offer.label: offer for offer in reversed(offers) if CURSOR not in offer.label}.values()
    ]


def _trials(before: str, after: str) -> Iterable[str]:
    """The line as it is; and in case that cannot be read, cut off at the cursor with what is open closed."""
    is_prose = before.lstrip().startswith(">") or split_code(before)[1].startswith(":")
    in_hole = before.rfind("{") > before.rfind("}")
    code = before[before.rfind("{") :] if in_hole else re.sub(r'"[^"]*"', "", before)
    closers = ")" * (code.count("(") - code.count(")")) + ("}" if is_prose else '}"') * in_hole
    if is_prose and not in_hole:
        return ()
    return dict.fromkeys([before + CURSOR + after, before + CURSOR + closers])


class _Offers:
    def __init__(self, checked: Checked) -> None:
        self.checked = checked
        self.unit = checked.reader.unit
        self.vocabulary = self.unit.vocabulary
        self.readings: dict[SourceText, Reading] = {}

    def within(self, block: Block, holder: Word | None) -> Iterator[Suggestion]:
        for index, line in enumerate(block):
            if isinstance(line, Statement) and holder is None:
                self.readings = self.checked.readings.get(line, {})
                if line.word == CURSOR:
                    yield from map(
                        _word, [*self.vocabulary.declarations.values(), table_word(self.vocabulary)]
                    )
                elif line.word == TABLE:
                    self.readings = {line: reading_of_table(self.checked, line)}
            reading, at = self.readings.get(line), line.text.find(CURSOR)
            if isinstance(line, Prose):
                yield from self._names(line.text[:at], reading.scope, None) if reading and at >= 0 else ()
            elif reading and at >= 0 and is_move(reading) and at >= reading.fillings[-1].start:
                yield from self._in_move(line.text[reading.fillings[-1].start : at], reading.scope)
            elif reading and line.terms and line.terms[0].start <= at < line.terms[-1].end:
                if line.word == CURSOR and holder and not (reading.word and reading.word.role == "field"):
                    yield from self._first_words(holder, block, index, reading.scope)
                else:
                    yield from self._later_words(line, at, holder, reading)
            elif word := (reading and reading.word) or holder:  # a field's name has no reading of its own
                yield from self.within(line.block or [], word)

    def _first_words(self, holder: Word, block: Block, index: int, scope: Scope) -> Iterator[Suggestion]:
        said = {line.word for line in block if isinstance(line, Statement)}
        for first, words in self.checked.reader.words_in(holder).items():
            for word in words:
                if word.role == "instruction":
                    yield from [_word(word)] if scope.allows(word.where) and word.key != "say" else ()
                elif word.many or first not in said:
                    yield _word(word, first)._replace(rank=BEST)
        for line in reversed(block[:index]):  # what may follow the block above, such as `else`
            above = self.readings.get(line)
            if above and above.word and above.word.follows and above.word.many:
                continue
            members = self.vocabulary.members[above.word].values() if above and above.word else ()
            yield from (_word(word)._replace(rank=BEST) for word in members if word.follows)
            break
        if "move" in self.vocabulary.members[holder]:
            yield from self._in_move("", scope)

    def _later_words(
        self, line: Statement, at: int, holder: Word | None, reading: Reading
    ) -> Iterator[Suggestion]:
        """Several words can start alike, as `set FLAG` and `set NAME to VALUE` do. Each has its say."""
        readings = [reading]
        is_field = reading.word is not None and reading.word.role == "field"
        for word in (
            self.checked.reader.words_in(holder).get(line.word, ()) if holder and not is_field else ()
        ):
            is_possible = (
                reading.scope.allows(word.where) if word.role == "instruction" else word.role == "part"
            )
            if is_possible and word is not reading.word:
                readings.append(self.checked.reader.trial(word, line, reading.scope))
        wanted = None
        for one in readings:
            yield from (
                Suggestion(text, Kind.Keyword, one.word.usage if one.word else "")
                for text in one.words_at_cursor
            )
            slot = next((filling.slot for filling in one.fillings if filling.start <= at < filling.end), None)
            if slot:
                wanted = wanted or slot
                yield from self._in_slot(slot, one.scope)
            elif one.fillings and isinstance(one.fillings[-1].slot, slots.Expression | slots.Claims):
                yield from (Suggestion(text, Kind.Operator, rank=POSSIBLE) for text in sorted(OPERATOR_WORDS))
        yield from self._names(line.text[:at], reading.scope, wanted)

    def _in_slot(self, slot: slots.Slot, scope: Scope) -> Iterator[Suggestion]:
        match slot:
            case slots.OneOf():
                yield from (Suggestion(word, Kind.EnumMember) for word in (*slot.words, *slot.shorthands))
            case slots.YesOrNo():
                yield from (Suggestion(word, Kind.EnumMember) for word in ("yes", "no"))
            case slots.Cards():
                yield Suggestion(FROM, Kind.Keyword, f'{FROM} "FILE"', "The cards of a table.", POSSIBLE, " ")
            case slots.Introduction():
                yield from (
                    _symbol(name, self.unit.visible(name))
                    for name in self.unit.names_of((slot.make.kind.name,))
                )
            case slots.Target():
                types = [kind.value_type for kind in self.vocabulary.kinds if kind.fits(slot.kinds)]
                for name, type in scope.locals.items():
                    yield from [Suggestion(name, Kind.Variable, type, rank=BEST)] * any(
                        fits(type, one) for one in types
                    )

    def _names(self, before: str, scope: Scope, slot: slots.Slot | None) -> Iterator[Suggestion]:
        """Those among which the compiler looked for the stand-in."""
        owner = re.search(rf"({NAME.pattern}\.)?$", before)[0] if isinstance(slot, slots.Mention) else ""  # type: ignore[index]
        is_member = before.endswith(".") and not before.endswith("..")
        is_value = not isinstance(slot, slots.Reference | slots.Scores | slots.Cards | slots.Price)
        wants_player = before.split()[-1:] == ["are"]
        names = dict.fromkeys(self.unit.at_cursor)
        for name in names:
            values = [one for one in self.vocabulary.values if one.name == name] if is_value else []
            value = next((one for one in values if scope.allows(one.where)), None)
            symbol = self.unit.visible(name) or next(
                (parts[name] for parts in self.unit.parts.values() if name in parts), None
            )
            if name in scope.locals and is_value and not is_member:
                offer, type = (
                    Suggestion(name, Kind.Variable, scope.locals[name], rank=BEST),
                    scope.locals[name],
                )
            elif symbol and not (value and is_member and not symbol.kind.amount):
                offer, type = _symbol(name.removeprefix(owner), symbol), symbol.kind.value_type
            elif value:
                offer, type = Suggestion(name, Kind.Property, value.type, value.help), value.type
            elif values:
                continue
            else:
                offer, type = Suggestion(name, Kind.Function if name in FUNCTIONS else Kind.Variable), ""
            if name.startswith(owner) and not (wants_player and not fits(type, slots.PLAYER)):
                is_far = is_value and symbol and type not in (slots.NUMBER, slots.TRUTH, slots.PLAYER)
                yield offer._replace(rank=POSSIBLE) if is_far else offer
        if "you" in names and not wants_player:  # so a whole value may start here
            yield from (Suggestion(name, Kind.Function, rank=POSSIBLE, ending="(") for name in FUNCTIONS)
            yield Suggestion("not", Kind.Operator, rank=POSSIBLE, ending=" ")

    def _in_move(self, before: str, scope: Scope) -> Iterator[Suggestion]:
        seat, colon, action = before.partition(":")
        words = action.split()
        if not colon:
            seats = scope.seats or self.unit.names_of(("cast",))
            yield from (Suggestion(name, Kind.Variable, "seat", ending=": ") for name in (*seats, CHANCE))
        elif not words and seat.strip() != CHANCE:
            yield from (
                Suggestion(one.usage.split()[0], Kind.Keyword, one.usage, one.help)
                for one in self.vocabulary.verbs
            )
        else:
            usage = " ".join(one.usage for one in self.vocabulary.verbs if one.usage.split()[:1] == words[:1])
            yield from (Suggestion(word, Kind.Keyword) for word in NAME.findall(usage)[1:] if word.islower())
            for (_, name), symbol in self.checked.reader.symbols.items():
                rank = BEST if symbol.kind.name.split()[-1] in usage.lower() else POSSIBLE
                yield _symbol(name.rpartition(".")[2], symbol)._replace(rank=rank)


def _word(word: Word, first: str = "") -> Suggestion:
    label = " ".join(word.leading) or first
    has_more = len(word.pattern) > len(label) and bool(word.leading)
    ending = ": " if word.role == "field" else " " if has_more else ":" * word.usage.endswith(":")
    return Suggestion(
        label, Kind.Field if word.role == "field" else Kind.Keyword, word.usage, word.help, ending=ending
    )


def _symbol(name: str, symbol: Symbol | None) -> Suggestion:
    return Suggestion(
        name, Kind.Reference, f"{symbol.kind.name} {title_of(symbol)}".strip() if symbol else ""
    )
