"""Put a catalogue's translations into a bundle."""

import json
import re
import unicodedata
from collections import defaultdict
from typing import Any

import polib

from ...dsl.diagnostics import CodeError, Diagnostic, Note, Span
from ...runtime.files import uncollected
from ...runtime.kernel.phrasebook import phrasebook
from ...runtime.kernel.text import folded
from ...runtime.language import VOCABULARY
from ...runtime.words.nodes import typed_declarations
from ..bundle import Bundle
from ..driver import Compilation
from .catalogue import Catalogue, forms_of
from .markup import from_forms, from_markup
from .texts import KNOWN_AS, SEPARATOR, TEST, Form, Text, texts_of


def translated(original: Bundle, catalogue: Catalogue, language: str) -> Compilation:
    """The bundle in another language. A text with no finished translation stays as it is."""
    if catalogue.mistakes:
        return Compilation(tuple(catalogue.mistakes), None)
    with uncollected():
        bundle = json.loads(json.dumps(original))  # a copy, several times as fast as `deepcopy`
        texts = list(texts_of(bundle))
    rule = catalogue.plural_rule(language)
    found: list[Diagnostic] = []
    rivals: dict[object, list[tuple[Text, polib.POEntry | None]]] = defaultdict(list)
    spellings = [(text, text.node[text.slot]) for text in texts if text.form is Form.TYPED]
    for text in texts:
        if entry := catalogue.finished(text):
            try:
                _replace(text, _lowered(text, forms_of(entry), rule))
            except CodeError as error:
                found.append(Diagnostic(error.code, error.message, catalogue.span(entry), error.hint))
        elif shipped := _shipped(text, language):
            _replace(text, _lowered(text, [shipped]))
        if text.rivals:
            rivals[text.rivals].append((text, entry))
    taken = {group: _told_apart(members, catalogue, found) for group, members in rivals.items()}
    for text, originals in spellings:
        _keep_spellings(text, originals, taken.get(text.rivals, set()))
    _drop_expected_wording(bundle)
    errors = sorted(dict.fromkeys(found), key=lambda one: one.span.line)
    details = {key: value for key, value in bundle.items() if key != "declarations"} | {"language": language}
    return Compilation(
        (*errors, *_untranslated([text for text in texts if not _shipped(text, language)], catalogue)),
        None if errors else details | {"declarations": bundle["declarations"]},
    )


def with_rules_in(original: Bundle, language: str) -> Bundle:
    """The bundle with the writer's texts as they are, and the rules and the library in a language."""
    bundle: Bundle = json.loads(json.dumps(original))
    for text in list(texts_of(bundle)):
        if shipped := _shipped(text, language):
            _replace(text, _lowered(text, [shipped]))
    return bundle | {"language": language}


def _shipped(text: Text, language: str) -> str | None:
    """The standard library's texts come translated, with the rules' own."""
    forms = phrasebook(language).forms.get(text.key.original) if text.is_standard else None
    return forms[0] if forms else None


def _lowered(text: Text, forms: list[str], plural_rule: str = "") -> Any:
    """`forms` is the translation, or one for each plural form."""
    line, *more = (re.sub(r" *[\n\r\t]\s*", " ", unicodedata.normalize("NFC", one)) for one in forms)
    if more:
        return from_forms([line, *more], text.placeholders, plural_rule)
    if text.form is Form.MARKED_UP:
        return from_markup(line, text.placeholders, plural_rule)
    if text.form is Form.PLAIN:
        return line
    spellings = {folded(one): one.strip() for one in reversed(line.split(SEPARATOR)) if folded(one)}
    return list(reversed(spellings.values())) or text.node[text.slot]


def _replace(text: Text, data: Any) -> None:
    if text.word and KNOWN_AS in text.word.slots and text.form is not Form.TYPED:
        text.node.setdefault(KNOWN_AS, text.node[text.slot])
    text.node[text.slot] = data


def _told_apart(
    members: list[tuple[Text, polib.POEntry | None]], catalogue: Catalogue, found: list[Diagnostic]
) -> set[str]:
    """Report rivals that have come to read the same, and return all that they read."""
    firsts: dict[str, tuple[Text, polib.POEntry | None]] = {}
    for text, entry in members:
        data = text.node[text.slot]
        for reading in map(folded, data) if text.form is Form.TYPED else [str(data)]:
            first, its_entry = firsts.setdefault(reading, (text, entry))
            if first is not text and (blamed := entry or its_entry):
                message = f'"{first.key.original}" and "{text.key.original}" now read the same'
                notes = (Note(catalogue.span(its_entry), "the other is here"),) if entry and its_entry else ()
                hint = "players must be able to tell them apart"
                found.append(Diagnostic("same-translation", message, catalogue.span(blamed), hint, notes))
    return set(firsts)


def _keep_spellings(text: Text, originals: list[str], taken: set[str]) -> None:
    """Tests and saves hold the original answers. One gives way only to a translation that reads the same."""
    spellings = text.node[text.slot]
    if spellings is originals:
        return
    spellings += [one for one in originals if folded(one) not in taken]
    accepted = set(map(folded, spellings))
    shared = [one for one in originals if folded(one) in accepted]
    if shared and text.word and KNOWN_AS in text.word.slots:
        text.node.setdefault(KNOWN_AS, shared[0])


def _drop_expected_wording(bundle: Bundle) -> None:
    """A line such as `expect ann saw "words"` is about the original's wording."""
    for node in typed_declarations(VOCABULARY, bundle["declarations"]):
        if node.word.key == TEST:
            members = VOCABULARY.members[node.word].items()
            quoting = {key for key, one in members if one.leading[:1] == ["expect"] and "text" in one.slots}
            kept = [{one.word.key: one.data} for one in node.under("lines") if one.word.key not in quoting]
            node.data.pop("lines", None)
            if kept:
                node.data["lines"] = kept


def _untranslated(texts: list[Text], catalogue: Catalogue) -> list[Diagnostic]:
    keys = {text.key: text for text in texts}
    missing = [key for key, text in keys.items() if not catalogue.finished(text)]
    if not missing:
        return []
    entry = catalogue.entries.get(missing[0])
    is_current = all(key in catalogue.entries for key in missing)
    return [
        Diagnostic(
            "untranslated",
            f"{len(missing)} of {len(keys)} texts have no finished translation, so they stay as they are",
            catalogue.span(entry) if entry else Span(catalogue.source, 1),
            "this is the first" if is_current else "run `questwright translate` to bring the file up to date",
            severity="warning",
        )
    ]
