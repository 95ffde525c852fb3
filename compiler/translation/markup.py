"""A bundle's wording as the markup that a translator sees, and back.

A placeholder is a name, never an expression: a translation can move it, and can compute nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from ...dsl.diagnostics import CodeError, Diagnostic, Source
from ...dsl.prose import Hole, Plural, escaped, paragraph
from ...dsl.tree import SourceText
from ...runtime.kernel.text import listed
from ...runtime.kernel.things import STANDARD
from ...runtime.words.expressions import (
    THE_READER,
    AmountOf,
    BuiltIn,
    Expr,
    LocalName,
    Loop,
    MemberOf,
    RuleCall,
    ThingName,
    read_expression,
)
from ...runtime.words.plurals import MANY, without_plurals
from ..plurals import inline_plural, picks_of, plural

_STARS = {"bold": "**", "italic": "*"}


def as_markup(data: Any) -> tuple[str, dict[str, Any]]:
    """The text, and the expression that each of its placeholders stands for."""
    parts: list[str] = []
    placeholders = _Placeholders()
    opened: list[str] = []
    for piece in [{"text": data}] if isinstance(data, str) else [*data, {"text": ""}]:
        forms = [without_plurals(form)[0] for form in piece.get("forms", ())]
        styles = (forms[0] if forms else piece).get("style", "").split()
        parts += [_STARS[style] for style in opened if style not in styles]
        parts += [_STARS[style] for style in styles if style not in opened]
        opened = styles
        if forms:
            parts.append(f"{{{'|'.join(form['text'] for form in forms)}}}")
        elif "value" in piece:
            parts.append(f"{{{placeholders.name(piece['value'])}}}")
        else:
            parts.append(escaped(piece["text"]))
    return "".join(parts), placeholders.expressions


class _Placeholders:
    def __init__(self) -> None:
        self.expressions: dict[str, Any] = {}
        self._names: dict[str, str] = {}
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))

    def name(self, expression: Any) -> str:
        """Equal expressions share one. Others that mention the same are numbered: `coin`, `coin_2`."""
        if (key := repr(expression)) not in self._names:
            stem = next(_names_in(read_expression(expression)), "value")
            names = (f"{stem}_{number}" if number > 1 else stem for number in self._numbers[stem])
            self._names[key] = next(name for name in names if name not in self.expressions)
            self.expressions[self._names[key]] = expression
        return self._names[key]


def _names_in(expression: Expr) -> Iterator[str]:
    """What the expression mentions, as a writer would spell it."""
    match expression:
        case AmountOf(name, owner) | MemberOf(_, name, owner) if owner:
            yield ".".join([*list(_names_in(owner))[:1], *_spelt(name)])
        case ThingName(name) | LocalName(name) | BuiltIn(name) | AmountOf(name) | RuleCall(name):
            yield from _spelt(name)
        case Loop(_, items, local, inner):
            yield from (*_names_in(items), *_spelt(local), *_names_in(inner))
        case _:
            yield from (name for part in expression.parts for name in _names_in(part))


def _spelt(name: str) -> list[str]:
    return re.findall(r"^[^\s#]+", name.removeprefix(STANDARD))


def from_forms(forms: Sequence[str], placeholders: dict[str, Any], rule: str) -> Any:
    """The wording for a text that is translated once for each plural form. Its first number decides."""
    many = int(picks_of(rule)[MANY])
    wordings = [from_markup(one, placeholders, rule, may_lose=at != many) for at, one in enumerate(forms)]
    return [plural(wordings, list(_numbers_among(placeholders).values()), rule)]


def from_markup(markup: str, placeholders: dict[str, Any], rule: str = "", *, may_lose: bool = False) -> Any:
    """The wording for a bundle. Raises `CodeError` unless it has exactly the original's placeholders.

    One that `may_lose` one of them can say "a coin" for "1 coin".
    """
    found: list[Diagnostic] = []
    pieces = paragraph([SourceText(Source("", markup), 1, 1, markup)], found)
    if found:
        raise CodeError("placeholder", found[0].message, 0, 0, found[0].hint)
    contents = (piece.content for piece in pieces)
    names = {at: one.line.text.strip() for at, one in enumerate(contents) if isinstance(one, Hole)}
    kept = set(names.values())
    lost = [f"`{{{name}}}`" for name in placeholders if name not in kept]
    if strange := [name for name in names.values() if name not in placeholders]:
        hint = (
            f"write {listed(lost, 'or')}, untranslated" if lost else "for a brace in the text, write `\\\\{`"
        )
        raise CodeError("placeholder", f"the original has no placeholder `{{{strange[0]}}}`", 0, 0, hint)
    if len(lost) > (1 if may_lose else 0):
        hint = "put it where it belongs in your sentence, braces and all"
        raise CodeError("placeholder", f"this translation has lost {listed(lost)}", 0, 0, hint)
    counts = _numbers_among(placeholders)
    numbers = {at: counts[name] for at, name in names.items() if name in counts}
    data = [
        inline_plural(piece.content.forms, piece.style, at, numbers, rule)
        if isinstance(piece.content, Plural)
        else ({"value": placeholders[names[at]]} if at in names else {"text": piece.content})
        | ({"style": piece.style} if piece.style else {})
        for at, piece in enumerate(pieces)
    ]
    return data[0]["text"] if len(data) == 1 and data[0].keys() == {"text"} else data


def _numbers_among(placeholders: dict[str, Any]) -> dict[str, Any]:
    """The expressions of those that may show a number. A bundle keeps no types, so play will tell."""
    labelled = {name: shown[1] for name, shown in placeholders.items() if shown[0] == "label"}
    return {name: shown for name, shown in labelled.items() if read_expression(shown) != THE_READER}
