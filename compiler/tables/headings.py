"""What the headings that people give their columns stand for."""

import re
from collections.abc import Collection, Iterable

from .sheets import column_name

MOST_ROWS_ABOVE_HEADER = 50

_IDS = ("id", "identifier", "slug")
_OF_A_KIND = re.compile(r"(?:card|item|token|character|host|spell|location|talent|deed)_(name|title|id|text)")
_USUAL = {
    **dict.fromkeys(("qty", "count", "copies", "amount", "number_of_copies"), "quantity"),
    **dict.fromkeys(("description", "rules_text", "body"), "text"),
    **dict.fromkeys(("image", "art", "artwork", "illustration"), "picture"),
}


def _plain(heading: str) -> str:
    """`Card name` is `name`."""
    name = column_name(heading)
    return match[1] if (match := _OF_A_KIND.fullmatch(name)) else name


def is_header(row: Iterable[str]) -> bool:
    return any(_plain(cell) in ("name", "title", *_IDS) for cell in row)


def columns_for(headings: Iterable[str], columns: Collection[str]) -> dict[str, str]:
    """By each heading as `column_name` spells it, the column that it is. An id makes a name the title."""
    meant = {
        name: name if name in columns else _USUAL.get(_plain(name), _plain(name))
        for name in map(column_name, headings)
    }
    ids = [name for name, column in meant.items() if column in _IDS]
    names = sorted((name for name, column in meant.items() if column == "name"), key=len)
    for name, column in zip([*ids, *names], ("name", "title"), strict=False):
        meant[name] = column
    if not ids and not names:  # then a name is made from the title
        meant |= {name: "name" for name, column in meant.items() if column == "title"}
    return meant


def name_from(title: str, kind: str) -> str:
    """`storm_lantern` for `Storm lantern`, and `card_7` for `7`."""
    name = "_".join(re.findall(r"\w+", re.sub("['’]", "", title.lower())))
    return name if name.isidentifier() or not name else f"{kind}_{name}"
