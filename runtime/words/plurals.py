"""A stretch of a writer's text that depends on a number, as a bundle holds it.

It says which form each number takes, so a bundle needs no grammar beside it.
"""

from collections.abc import Mapping
from typing import Any, TypedDict

PICKS = 200
MANY = 100  # stands for a number that is not known, as on paper


class PluralForms(TypedDict):
    forms: list[object]  # each a wording
    counts: list[object]  # expressions, of which the first that gives a number decides
    picks: str  # a digit for each number below `PICKS`, which says its form


def pick(plural: PluralForms, number: int = MANY) -> int:
    """Which form it is. Languages tell large numbers apart by their last two digits."""
    index = abs(number) if abs(number) < PICKS else MANY + abs(number) % MANY
    return min(int(plural["picks"][index]), len(plural["forms"]) - 1)


def without_plurals(pieces: Any) -> list[Mapping[str, Any]]:
    """A wording's pieces, with each plural in the form for many."""
    if isinstance(pieces, str):
        return [{"text": pieces}]
    return [
        inner
        for piece in pieces
        for inner in (without_plurals(piece["forms"][pick(piece)]) if "forms" in piece else [piece])
    ]
