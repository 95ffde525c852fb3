"""Read a PO file. polib parses it; this adds places, and refuses what polib would misread."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

import polib

from ...dsl.diagnostics import Diagnostic, Note, Source, Span
from ...runtime import FileError
from ...runtime.files import MEGABYTE
from ..plurals import rule_of
from ..project import source_from
from .texts import Key, Text

MOST_MEGABYTES = 128

_QUOTED_LINE = re.compile(r'\s*(?:#~\s+)?(?:msg[\w\[\]]+\s+|(?="))(.*)')
_STRING = re.compile(r'"(?:\\.|[^"\\])*+"')
_QUOTES_HINT = 'put it between straight quotes, and write \\" for a quote inside it'


@dataclass
class Catalogue:
    source: Source = field(default_factory=lambda: Source("", ""))
    po: polib.POFile = field(default_factory=polib.POFile)
    mistakes: list[Diagnostic] = field(default_factory=list)  # if there is one, the file is not understood

    def __post_init__(self) -> None:
        self.entries: dict[Key, polib.POEntry] = {}
        self._anywhere: dict[tuple[bool, str], polib.POEntry] = {}
        for entry in sorted(self.po, key=lambda entry: bool(entry.obsolete)):
            key = key_of(entry)
            first = self.entries.setdefault(key, entry)
            if first is not entry and not entry.obsolete:
                notes = (Note(self.span(first), "it is first here"),)
                message = "this text is in the file twice"
                self.mistakes.append(
                    Diagnostic("po-file", message, self.span(entry), "keep one of them", notes)
                )
            if is_finished(entry):
                self._anywhere.setdefault((key.is_answer, key.original), entry)

    def finished(self, text: Text) -> polib.POEntry | None:
        """The text's own translation or, unless that is in doubt, one of the same text elsewhere."""
        if own := self.own(text):
            return own if is_finished(own) else None
        return self._anywhere.get((text.key.is_answer, text.key.original))

    def own(self, text: Text) -> polib.POEntry | None:
        """The entry in which a translator has begun on it."""
        entries = (self.entries.get(key) for key in text.keys)
        return next((entry for entry in entries if entry and any(forms_of(entry))), None)

    def plural_rule(self, language: str) -> str:
        return self.po.metadata.get("Plural-Forms") or rule_of(language)

    def span(self, entry: polib.POEntry) -> Span:
        """Where the entry's translation starts."""
        lines = self.source.lines
        numbers = range(max(entry.linenum or 0, 1), len(lines) + 1)
        number = next((one for one in numbers if lines[one - 1].lstrip("#~ \t").startswith("msgstr")), 1)
        if lines[number - 1].rstrip().endswith(' ""') and "".join(lines[number : number + 1]).startswith('"'):
            number += 1
        return _whole_line(self.source, number)


def key_of(entry: polib.POEntry) -> Key:
    return Key(*(unicodedata.normalize("NFC", text) for text in (entry.msgctxt or "", entry.msgid)))


def is_finished(entry: polib.POEntry) -> bool:
    return all(forms_of(entry)) and not entry.fuzzy


def forms_of(entry: polib.POEntry) -> list[str]:
    """Its translation, or one for each plural form."""
    forms = [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
    return [form.strip(" \n\r\t") for form in forms]


def read_catalogue(path: Path, name: str) -> Catalogue:
    """`name` is what diagnostics call the file. Raises `FileError` if it cannot be read at all."""
    try:
        if path.stat().st_size > MOST_MEGABYTES * MEGABYTE or not path.is_file():
            raise FileError(f"{path} is no ordinary file of at most {MOST_MEGABYTES} MB.")
        source = source_from(name, path.read_bytes().decode())
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise FileError(f"{path} is not saved as UTF-8 text. Save it again with that encoding.") from None
    if mistakes := _badly_quoted(source):
        return Catalogue(source, mistakes=mistakes)
    try:
        return Catalogue(source, polib.pofile(path, encoding="utf-8"))
    except (OSError, ValueError) as error:
        number = re.search(r"\(line (\d+)\)", str(error))
        span = _whole_line(source, int(number[1]) if number else 1)
        hint = (
            "each text has a `msgctxt`, a `msgid` and a `msgstr`, in that order; a comment starts with `# `"
        )
        return Catalogue(
            source, mistakes=[Diagnostic("po-file", "this line does not belong here", span, hint)]
        )


def _badly_quoted(source: Source) -> list[Diagnostic]:
    """polib cuts off a string's first and last characters without looking at them."""
    return [
        Diagnostic("po-file", "this text is not properly quoted", _whole_line(source, number), _QUOTES_HINT)
        for number, line in enumerate(source.lines, 1)
        if (quoted := _QUOTED_LINE.fullmatch(line.rstrip())) and not _STRING.fullmatch(quoted[1])
    ]


def _whole_line(source: Source, number: int) -> Span:
    return Span(source, number, 1, len("".join(source.lines[number - 1 : number]).rstrip()) or 1)
