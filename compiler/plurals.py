"""Lower `{coin|coins}`, by the plural rules of a language."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from ..dsl.diagnostics import CodeError
from ..runtime.kernel.phrasebook import base_of
from ..runtime.words.plurals import PICKS

_ENGLISH = "nplurals=2; plural=(n != 1);"
_MOST_COUNTS = 8


@cache
def rule_of(language: str) -> str:
    """As a PO file's `Plural-Forms` has it. One that Babel does not know counts as English does."""
    if base_of(language) == "en":
        return _ENGLISH
    from babel import UnknownLocaleError  # slow to import
    from babel.messages.plurals import get_plural

    for code in (language.replace("-", "_"), base_of(language)):
        try:
            return str(get_plural(code))
        except (UnknownLocaleError, ValueError):
            continue
    return _ENGLISH


@cache
def picks_of(rule: str) -> str:
    """The form for each number, as a bundle has it. Raises `CodeError`."""
    from gettext import c2py

    try:
        form_for = c2py(rule.partition("plural=")[2].strip().rstrip(";"))
        picks = "".join(str(int(form_for(number))) for number in range(PICKS))
    except (ValueError, ArithmeticError):
        picks = ""
    if len(picks) != PICKS:
        hint = "delete that line, and `questwright translate` writes the usual one"
        raise CodeError("plural", "the file's `Plural-Forms` cannot be read", 0, 0, hint)
    return picks


def plural(forms: Sequence[Any], counts: Sequence[Any], rule: str) -> dict[str, Any]:
    """A piece of a wording. Raises `CodeError`."""
    picks = picks_of(rule)
    if not counts:
        hint = "show one in the same text, as in `{gold} {coin|coins}`"
        raise CodeError("plural", "no number says which of these forms is meant", 0, 0, hint)
    if len(forms) <= int(max(picks)):
        examples = ", ".join(str(max(0, picks.find(form, 1))) for form in sorted(set(picks)))
        message = f"this language has {int(max(picks)) + 1} forms, and here are {len(forms)}"
        raise CodeError("plural", message, 0, 0, f"give one for each of the numbers {examples}, in turn")
    return {"counts": list(counts[:_MOST_COUNTS]), "picks": picks, "forms": list(forms)}


def inline_plural(forms: Sequence[str], style: str, at: int, numbers: dict[int, Any], rule: str) -> Any:
    """The nearest of the `numbers` before it decides, or else the next. They are by their positions."""
    order = sorted(numbers, key=lambda position: (position > at, abs(position - at)))
    styled = [[{"text": form, "style": style}] if style else form for form in forms]
    return plural(styled, [numbers[position] for position in order], rule)
