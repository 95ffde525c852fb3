"""A bundle's wording as the markup that a translator sees, and back.

A placeholder is a name, never an expression: a translation can move it, and can compute nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

from ...dsl.diagnostics import CodeError, Diagnostic, Source
from ...dsl.prose import escaped, paragraph
from ...dsl.tree import Line
from ...runtime.kernel.text import listed
from ...runtime.kernel.things import STANDARD

_STARS = {"bold": "**", "italic": "*"}


def as_markup(data: Any) -> tuple[str, dict[str, Any]]:
    """The text, and the expression that each of its placeholders stands for."""
    parts: list[str] = []
    placeholders = _Placeholders()
    opened: list[str] = []
    for piece in [{"text": data}] if isinstance(data, str) else [*data, {"text": ""}]:
        styles = piece.get("style", "").split()
        parts += [_STARS[style] for style in opened if style not in styles]
        parts += [_STARS[style] for style in styles if style not in opened]
        opened = styles
        parts.append(
            f"{{{placeholders.name(piece['value'])}}}" if "value" in piece else escaped(piece["text"])
        )
    return "".join(parts), placeholders.expressions


class _Placeholders:
    def __init__(self) -> None:
        self.expressions: dict[str, Any] = {}
        self._names: dict[str, str] = {}
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))

    def name(self, expression: Any) -> str:
        """Equal expressions share one. Others that mention the same are numbered: `coin`, `coin_2`."""
        if (key := repr(expression)) not in self._names:
            stem = next(_names_in(expression), "value")
            names = (f"{stem}_{number}" if number > 1 else stem for number in self._numbers[stem])
            self._names[key] = next(name for name in names if name not in self.expressions)
            self.expressions[self._names[key]] = expression
        return self._names[key]


def _names_in(expression: Any) -> Iterator[str]:
    """What the expression mentions, as a writer would spell it."""
    match expression:
        case ["read", str(name), owner] | ["member", _, str(name), owner]:
            yield ".".join([*list(_names_in(owner))[:1], *_names_in(name)])
        case str():
            yield from re.findall(r"^[^\s#]+", expression.removeprefix(STANDARD))
        case [operator, *operands] if operator != "text":
            yield from (name for operand in operands for name in _names_in(operand))


def from_markup(markup: str, placeholders: dict[str, Any]) -> Any:
    """The wording for a bundle. Raises `CodeError` unless it has exactly the original's placeholders."""
    found: list[Diagnostic] = []
    pieces = paragraph([Line(Source("", markup), 1, 1, markup)], found)
    if found:
        raise CodeError("placeholder", found[0].message, 0, 0, found[0].hint)
    names = [None if isinstance(one.content, str) else one.content.line.text.strip() for one in pieces]
    kept = set(names)
    lost = [f"`{{{name}}}`" for name in placeholders if name not in kept]
    if strange := [name for name in names if name and name not in placeholders]:
        hint = (
            f"write {listed(lost, 'or')}, untranslated" if lost else "for a brace in the text, write `\\\\{`"
        )
        raise CodeError("placeholder", f"the original has no placeholder `{{{strange[0]}}}`", 0, 0, hint)
    if lost:
        hint = "put it where it belongs in your sentence, braces and all"
        raise CodeError("placeholder", f"this translation has lost {listed(lost)}", 0, 0, hint)
    data = [
        ({"value": placeholders[name]} if name else {"text": piece.content})
        | ({"style": piece.style} if piece.style else {})
        for piece, name in zip(pieces, names, strict=True)
    ]
    return data[0]["text"] if len(data) == 1 and data[0].keys() == {"text"} else data
