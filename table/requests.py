"""What a page can ask for. A request is one of its forms: an action, and lists of texts by field."""

import json
from collections.abc import Callable, Mapping

from ..runtime.kernel.moves import Quoted
from ..runtime.setup import GameRequest
from .seating import Link
from .table import RefusedError, Table

Fields = Mapping[str, list[str]]


def carry_out(table: Table, link: Link, message: str) -> None:
    """Raises a `QuestwrightError` that says why not."""
    try:
        request = json.loads(message)
    except (ValueError, RecursionError):
        request = None
    match request:
        case {"action": str(action), "revision": str(revision), "fields": dict(fields)} if (
            action in _ACTIONS and all(map(_are_texts, fields.values()))
        ):
            if revision != table.revision:
                raise RefusedError("stale")
            _ACTIONS[action](table, link, fields)
        case _:
            raise RefusedError("garbled")


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def _move(table: Table, link: Link, fields: Fields) -> None:
    """The `word`s, then the `tail`, whose buttons may stand earlier in the page, then what was `typed`."""
    typed = [Quoted(text).written() for text in fields.get("typed", ())]
    table.play(link, " ".join([*fields.get("word", ()), *fields.get("tail", ()), *typed]))


def _reseat(table: Table, link: Link, fields: Fields) -> None:
    table.reseat(link, [_number(holder) for holder in fields.get("holder", ())])


def _begin(table: Table, link: Link, fields: Fields) -> None:
    start, players, bots = ("".join(fields.get(name, ())) for name in ("start", "players", "bots"))
    table.begin(link, GameRequest(start, fields.get("party", ()), _number(players), _number(bots)))


def _number(text: str) -> int | None:
    if text and not (text.isdecimal() and len(text) < 4):
        raise RefusedError("garbled")
    return int(text) if text else None


_ACTIONS: dict[str, Callable[[Table, Link, Fields], None]] = {
    "move": _move,
    "undo": lambda table, link, fields: table.undo(link),
    "reseat": _reseat,
    "begin": _begin,
    "accept": lambda table, link, fields: table.accept_losses(link),
}
