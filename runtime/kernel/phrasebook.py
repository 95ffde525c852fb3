"""What the rules say on screen and on paper, in the players' language. English is the key, as in gettext.

Each game has its own phrasebook, called `tr` wherever it is passed. `tools/catalogues.py` finds the templates
in the calls that take them, so they must be written out there.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from .text import closest, listed

LOCALE = Path(__file__).parent.parent / "locale"
PAPER = "paper"

_folders = [LOCALE]


class Phrase(NamedTuple):
    """A template for paper.

    `{gap}` is filled in, `**this**` is bold, and `[a stretch]` is left out unless it has all its gaps.
    """

    text: str
    plural: str = ""
    counts: str = "count"  # the gap whose number picks the form
    context: str = PAPER  # another keeps equal English texts apart, where a language words them differently


Template: TypeAlias = str | Phrase
Printed: TypeAlias = Template | Mapping[str, Template]  # a word on paper: one template, or one for each case


def marked(template: str) -> str:
    """A template that is translated later, where the game is known."""
    return template


class Phrasebook:
    """English, until it is given forms. A template that it lacks stays English."""

    def __init__(self, language: str = "en") -> None:
        self.language = language
        self.forms: dict[str, tuple[str, ...]] = {}  # one, or as many as the language has plural forms
        self.form_for: Callable[[int], int] = lambda count: count != 1

    def __call__(self, template: str, *values: object) -> str:
        """The template with each `{}` filled in. A translation may reorder them, as `{1}` and `{0}`."""
        return (self.forms[template][0] if template in self.forms else template).format(*values)

    def plural(self, one: str, many: str, count: int, *values: object) -> str:
        """The count is the first value."""
        return self.translated(Phrase(one, many, context=""), count).format(count, *values)

    def translated(self, phrase: Phrase, count: int = 1) -> str:
        """Its template in this language, with the gaps still open."""
        if forms := self.forms.get(key_of(phrase.text, phrase.context)):
            return forms[self.form_for(count) if phrase.plural else 0]
        return phrase.plural if phrase.plural and count != 1 else phrase.text

    def listed(self, words: Iterable[object], last: str = "and") -> str:
        """`a, b and c`."""
        return listed(list(words) or [self("nothing")], self("or") if last == "or" else self("and"))

    def did_you_mean(self, word: str, candidates: Collection[str]) -> str:
        """A sentence to append to a message, or nothing."""
        guess = closest(word, candidates)
        return " " + self("Did you mean `{}`?", guess) if guess else ""


ENGLISH = Phrasebook()


def key_of(text: str, context: str | None) -> str:
    """As gettext has it."""
    return f"{context}\x04{text}" if context else text


@cache
def deferred(word: str) -> Callable[[Phrasebook], str]:
    """A marked word as a note's value, which is translated only if someone reads the note."""
    return lambda tr: tr(word)


def base_of(language: str) -> str:
    """`de` for `de-AT`."""
    return language.replace("_", "-").partition("-")[0].lower()


def add_catalogues(folder: Path) -> None:
    """Another package's. Where both have a template, the earlier translation stays."""
    _folders.append(folder)
    _loaded.cache_clear()


def _catalogues(code: str) -> list[Path]:
    return [file for folder in _folders for file in folder.glob("*.po") if file.stem == code]


def is_spoken(language: str) -> bool:
    code = base_of(language)
    return code == "en" or bool(_catalogues(code))


def phrasebook(language: str) -> Phrasebook:
    """English, for a language that has no catalogue."""
    code = base_of(language)
    return _loaded(code) if code != "en" and is_spoken(code) else ENGLISH


@cache
def _loaded(code: str) -> Phrasebook:
    from gettext import c2py  # English pays for neither import

    import polib

    book = Phrasebook(code)
    for file in reversed(_catalogues(code)):
        catalogue = polib.pofile(str(file))
        if rule := catalogue.metadata.get("Plural-Forms", "").partition("plural=")[2].rstrip(";"):
            book.form_for = c2py(rule)
        for entry in catalogue.translated_entries():
            forms = tuple(entry.msgstr_plural.values()) or (entry.msgstr,)
            book.forms[key_of(entry.msgid, entry.msgctxt)] = forms
    return book
