"""Write a PO file for a bundle, keeping all the work that an older one holds."""

import copy
import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

import polib
from rapidfuzz import fuzz, process

from ..bundle import Bundle
from ..plurals import rule_of
from ..spelling import NameList
from .catalogue import Catalogue, forms_of, is_finished, key_of
from .texts import SEPARATOR, Form, Key, Text, texts_of

_LEAST_LIKENESS = 60  # in per cent, for a text to count as an edit of one that is gone
# What `_advice` writes, however it has been wrapped.
_ADVICE = re.compile(
    r"\A(?:[a-z_]+(?:\s[\w-]+){0,5}\s>\s)*[a-z_]+(?:\s(?!Keep|Players)[\w-]+){0,5}$"
    r"|Players\stype\sthis[^|]*\|\sbetween\sthem\.|Keep\suntranslated:(?:\s\{\S*\})+",
    re.MULTILINE,
)


class Completeness(NamedTuple):
    translated: int
    to_review: int  # "fuzzy": the original has changed since
    untranslated: int


def updated(bundle: Bundle, old: Catalogue, language: str) -> tuple[str, Completeness]:
    """The file's new text, and how far the translation has come."""
    uses: dict[Key, list[Text]] = defaultdict(list)
    for text in texts_of(bundle):
        uses[text.key].append(text)
    gone = {key: entry for key, entry in old.entries.items() if key not in uses and any(forms_of(entry))}
    gone_from: dict[str, NameList] = defaultdict(NameList)
    for key in gone:
        gone_from[key.context].append(key.original)
    po = _with_header(bundle, old.po, language)
    for key, texts in uses.items():
        entry = polib.POEntry(msgctxt=key.context, msgid=key.original)
        own = old.entries.get(key)
        if source := old.finished(texts[0]) or old.own(texts[0]) or own:
            _inherit(entry, own or source, source)
        elif like := process.extractOne(
            key.original,
            gone_from[key.context].like(key.original),
            scorer=fuzz.ratio,
            score_cutoff=_LEAST_LIKENESS,
        ):
            earlier = gone[Key(key.context, like[0])]
            _inherit(entry, earlier, earlier)
            entry.flags, entry.previous_msgid = list(dict.fromkeys(["fuzzy", *entry.flags])), like[0]
        entry.comment = _advice(texts[0])
        entry.occurrences = list(dict.fromkeys((text.place.file, str(text.place.line)) for text in texts))
        po.append(entry)
    finished, doubtful = sum(map(is_finished, po)), sum(one.fuzzy and any(forms_of(one)) for one in po)
    progress = Completeness(finished, doubtful, len(po) - finished - doubtful)
    kept = {work for entry in po for work in _work_in(entry)}
    po.extend([_retired(entry) for entry in old.po if not _work_in(entry) <= kept])
    return str(po) + _last_words(old), progress


def _work_in(entry: polib.POEntry) -> set[tuple[str, str]]:
    """All that a translator has written there, each with the text that it is about."""
    return {(key_of(entry).original, one) for one in (*forms_of(entry), _notes(entry)) if one}


def _notes(entry: polib.POEntry) -> str:
    """The translator's comments, with any that were written among the advice."""
    strays = _ADVICE.sub("", entry.comment).strip()
    return "\n".join(filter(None, [entry.tcomment, strays]))


def _last_words(old: Catalogue) -> str:
    """Comments after the last entry, which polib does not read."""
    lines = takewhile(lambda line: re.match(r"\s*($|#(?!~))", line), reversed(old.source.lines))
    words = "\n".join(reversed(list(lines))).strip()
    return f"\n{words}\n" if words and (len(old.po) or old.po.metadata) else ""


def _with_header(bundle: Bundle, old: polib.POFile, language: str) -> polib.POFile:
    """It has no date, so that an update with nothing new changes nothing."""
    po = polib.POFile()
    po.header = (
        old.header or "Write each translation after `msgstr`. Keep **bold**, *italic* and {placeholders}."
    )
    po.metadata = {"Project-Id-Version": bundle.get("title", "Questwright project")} | old.metadata
    po.metadata["Plural-Forms"] = old.metadata.get("Plural-Forms") or rule_of(language)
    po.metadata |= {
        "Language": language.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    }
    return po


def _inherit(entry: polib.POEntry, notes: polib.POEntry, translation: polib.POEntry) -> None:
    entry.tcomment = _notes(notes)
    entry.flags = list(dict.fromkeys([*translation.flags, *(one for one in notes.flags if one != "fuzzy")]))
    entry.msgstr, entry.msgstr_plural = translation.msgstr, dict(translation.msgstr_plural)
    entry.msgid_plural = translation.msgid_plural
    entry.previous_msgid = translation.previous_msgid if translation.fuzzy else None


def _advice(text: Text) -> str:
    lines = [" > ".join(text.path)] if text.path else []
    if text.form is Form.TYPED:
        lines.append(f"Players type this. Give as many spellings as you like, with {SEPARATOR} between them.")
    if text.placeholders:
        lines.append(f"Keep untranslated: {' '.join(f'{{{name}}}' for name in text.placeholders)}")
    return "\n".join(lines)


def _retired(entry: polib.POEntry) -> polib.POEntry:
    """It stays at the end of the file, and comes back if its text does."""
    retired = copy.copy(entry)
    retired.tcomment = _notes(entry)
    retired.obsolete, retired.occurrences, retired.comment, retired.previous_msgid = True, [], "", None
    return retired
