"""Semantic tokens: each word coloured by what it means."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from lsprotocol import types

from ..compiler.readings import LIBRARY
from ..compiler.rechecking import Checked, Chunk
from ..dsl.diagnostics import Source, Span
from ..dsl.lines import split_code
from ..runtime.words.slots import NUMBER, TRUTH
from ..runtime.words.vocabulary import Value, Verb, Word
from .projects import Snapshot
from .prose import stresses
from .tokens import Lexeme, LocalMeaning, Named, tokens_of

# Standard types, so that every theme has a colour for them.
_TYPES = ["keyword", "property", "enumMember", "operator", "number", "string", "comment"]
_TYPES += ["class", "variable", "function", "parameter"]
LEGEND = types.SemanticTokensLegend(_TYPES, ["declaration", "defaultLibrary", "prose", "bold", "italic"])
_DECLARATION, _BUILT_IN, _PROSE = 1, 2, 4
_STRESSES = {"bold": 8, "italic": 16}
_BY_ROLE = {
    "choice": "enumMember",
    "operator": "keyword",
    "number": "number",
    "text": "string",
    "prose": "string",
}

_Colour = tuple[int, int, int, int, int]  # line within the chunk, column, length, type and modifiers


class Colouring:
    """It keeps the colours of each chunk for as long as the compiler keeps its readings."""

    def __init__(self) -> None:
        self._known: dict[str, dict[Source, tuple[list[object], list[_Colour]]]] = {}

    def tokens(
        self, snapshot: Snapshot, file: Source, within: types.Range | None = None
    ) -> types.SemanticTokens:
        """Of the chunks that reach into `within`, or of all."""
        checked, text = snapshot.checked, snapshot.text(file)
        earlier, known = self._known.get(file.name, {}), {}
        data: list[int] = []
        last_line, last_start = 1, 0
        for source, chunk in checked.chunks.items():
            if chunk.file is not file:
                continue
            if within and not within.start.line - len(source.lines) < chunk.lines_above <= within.end.line:
                known[source] = earlier.get(source, ([], []))
                continue
            readings: list[object] = [checked.readings.get(one) for one in chunk.statements]  # type: ignore[arg-type]
            kept, colours = earlier.get(source, ([], []))
            if not (
                readings
                and len(kept) == len(readings)
                and all(a and a is b for a, b in zip(kept, readings, strict=True))
            ):
                colours = sorted(set(_colours(checked, source, chunk)))
            known[source] = readings, colours
            for number, column, length, type, modifiers in colours:
                line = chunk.lines_above + number
                start, end = text.character(line, column), text.character(line, column + length)
                data += (
                    line - last_line,
                    start - last_start * (line == last_line),
                    end - start,
                    type,
                    modifiers,
                )
                last_line, last_start = line, start
        self._known[file.name] = known
        return types.SemanticTokens(data)


def _colours(checked: Checked, source: Source, chunk: Chunk) -> Iterator[_Colour]:
    for declaration in chunk.statements:
        stressed = defaultdict(list)
        for style, span in stresses(declaration):
            stressed[span.line].append((_STRESSES[style], range(span.column, span.column + span.length)))
        for token in tokens_of(checked, declaration):
            if token.span.source is source and (type := _type(checked, token)):
                meaning = token.meaning
                is_built_in = isinstance(meaning, Value) or (
                    isinstance(meaning, Named) and meaning.key[0] == LIBRARY
                )
                modifiers = _DECLARATION * (token.role == "definition") + _BUILT_IN * is_built_in
                modifiers += _PROSE * (token.role == "prose")
                for column, length, stress in _parted(token.span, stressed[token.span.line]):
                    yield token.span.line, column, length, _TYPES.index(type), modifiers + stress
    for number, line in enumerate(source.lines, 1):
        if (
            "#" in line
            and not line.lstrip().startswith(">")
            and (rest := split_code(line)[1]).startswith("#")
        ):
            yield number, len(line) - len(rest) + 1, len(rest), _TYPES.index("comment"), 0


def _parted(span: Span, stressed: list[tuple[int, range]]) -> Iterator[tuple[int, int, int]]:
    """The column, length and stress of each part, since tokens may not overlap."""
    first, last = span.column, span.column + span.length
    cuts = {at for _, columns in stressed for at in (columns.start, columns.stop) if first < at < last}
    for start, end in pairwise([first, *sorted(cuts), last]):
        yield start, end - start, sum({stress for stress, columns in stressed if start in columns})


def _type(checked: Checked, token: Lexeme) -> str | None:
    match token.meaning if token.role not in _BY_ROLE else None:
        case Word(role=role):
            return "property" if role == "field" else "keyword"
        case Verb():
            return "keyword"
        case LocalMeaning():
            return "parameter"
        case Value():
            return "variable"
        case Named(key):
            symbol = checked.reader.symbols[key]
            if symbol.declaration and "parameters" in symbol.declaration.word.slots:
                return "function"
            return "variable" if symbol.kind.value_type in (NUMBER, TRUTH) else "class"
    return _BY_ROLE.get(token.role)
