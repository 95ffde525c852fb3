"""Read the markup in prose and quoted text: `{expression}`, `{one|many}`, stars and backslashes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .diagnostics import CodeError, Diagnostic
from .parser import parse_code
from .tree import SourceText, String, Terms

_MARKUP = re.compile(r'\\([\\*{}"])|\{([^{}]*)\}|\*\*|\*|\{')
_STYLES = {"**": "bold", "*": "italic"}


@dataclass(slots=True)
class Hole:
    """An `{expression}`. Its terms are placed within `line`."""

    line: SourceText
    terms: Terms


@dataclass(slots=True)
class Plural:
    """`{coin|coins}`: a word in each form that a number can ask for."""

    line: SourceText
    forms: list[str]


@dataclass(slots=True)
class ProsePart:
    content: str | Hole | Plural
    style: str = ""


class _Star(NamedTuple):
    place: int
    text: str
    opens: bool  # whether it could
    closes: bool


def plain(string: String) -> str:
    """Quoted text in which only backslashes mean anything, such as a title."""
    return re.sub(r'\\([\\*{}"])', r"\1", string.raw) if "\\" in string.raw else string.raw


def has_markup(text: str) -> bool:
    return _MARKUP.search(text) is not None


def escaped(text: str) -> str:
    """Markup that reads as exactly this text."""
    return re.sub(r'[*{}]|\\(?=[\\*{}"]|$)', r"\\\g<0>", text)


def inside(line: SourceText, string: String) -> SourceText:
    """Quoted text as a line of its own, to be read like prose."""
    start = line.span(string.start + 1, string.end)
    return SourceText(line.source, start.line, start.column, string.raw)


def paragraph(lines: Sequence[SourceText], found: list[Diagnostic]) -> list[ProsePart]:
    """Lines that follow each other, as pieces of text and holes."""
    pieces: list[ProsePart] = []
    stars: list[_Star] = []  # placed by their pieces
    for index, line in enumerate(lines):
        text, done = line.text, 0
        if index and not (_is_wide(text[0]) and _is_wide(lines[index - 1].text[-1])):
            pieces.append(ProsePart(" "))
        for mark in _MARKUP.finditer(text):
            pieces.append(ProsePart(text[done : mark.start()]))
            done = mark.end()
            if mark[0] in _STYLES:
                stars.append(_star(mark, len(pieces)))
                pieces.append(ProsePart(mark[0]))
            else:
                pieces.append(ProsePart(mark[1] or _hole(line, mark, found)))
        pieces.append(ProsePart(text[done:]))
    _emphasise(pieces, stars)
    return _merged(pieces) if len(pieces) > 1 else pieces


def emphases(lines: Sequence[SourceText]) -> Iterator[tuple[str, range]]:
    """Each style in a paragraph, and where it is with its stars, counting through the lines' texts."""
    stars, before = [], 0
    for line in lines:
        stars += [
            _star(mark, before + mark.start()) for mark in _MARKUP.finditer(line.text) if mark[0] in _STYLES
        ]
        before += len(line.text)
    for first, last in _pairs(stars):
        yield _STYLES[first.text], range(first.place, last.place + len(last.text))


def _is_wide(character: str) -> bool:
    """Chinese and Japanese put no space where a line was broken."""
    return unicodedata.east_asian_width(character) in "WF"


def is_plural(between_braces: str) -> bool:
    """In code, a bar can stand only within quotes."""
    return "|" in between_braces and '"' not in between_braces


def _hole(line: SourceText, mark: re.Match[str], found: list[Diagnostic]) -> Hole | Plural | str:
    escape = "for a brace in the text itself, write `\\{`"
    try:
        if mark[2] is None:
            raise CodeError("syntax", "this `{` is never closed", -1, 0, escape)
        if not mark[2].strip():
            raise CodeError("syntax", "there is nothing between these braces", -1, len(mark[0]) - 1, escape)
        line_within = SourceText(line.source, line.number, line.column + mark.start() + 1, mark[2])
        if is_plural(mark[2]):
            return Plural(line_within, [form.strip() for form in mark[2].split("|")])
        phrases, is_open = parse_code(mark[2])
        if is_open or len(phrases) > 1:
            raise CodeError("syntax", "braces hold one value, and no colon", 0, len(mark[2]), escape)
    except CodeError as error:
        found.append(line.diagnose(error.shifted(mark.start() + 1)))
        return ""
    return Hole(line_within, phrases[0])


def _star(mark: re.Match[str], place: int) -> _Star:
    before, after = mark.string[mark.start() - 1 : mark.start()], mark.string[mark.end() : mark.end() + 1]
    return _Star(place, mark[0], bool(after.strip()), bool(before.strip()))


def _pairs(stars: Iterable[_Star]) -> Iterator[tuple[_Star, _Star]]:
    """One with no partner stays a star, as in `5 * 3`."""
    opened: dict[str, _Star] = {}
    for star in stars:
        if star.closes and star.text in opened:
            yield opened.pop(star.text), star
        elif star.opens:
            opened[star.text] = star


def _emphasise(pieces: list[ProsePart], stars: list[_Star]) -> None:
    for first, last in _pairs(stars):
        pieces[first.place].content = pieces[last.place].content = ""
        for piece in pieces[first.place : last.place]:
            piece.style = "bold italic" if piece.style else _STYLES[first.text]


def _merged(pieces: list[ProsePart]) -> list[ProsePart]:
    runs: list[tuple[str, list[str] | Hole | Plural]] = []
    for piece in pieces:
        if not isinstance(piece.content, str):
            runs.append((piece.style, piece.content))
        elif runs and runs[-1][0] == piece.style and isinstance(runs[-1][1], list):
            runs[-1][1].append(piece.content)
        elif piece.content:
            runs.append((piece.style, [piece.content]))
    return [ProsePart("".join(run) if isinstance(run, list) else run, style) for style, run in runs]
