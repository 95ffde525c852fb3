"""What a page can ask for. A request is one of its forms: an action, and lists of texts by field."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..runtime.kernel.moves import Quoted
from ..runtime.setup import GameRequest
from .seating import Link
from .table import RefusedError, Table

Fields = Mapping[str, list[str]]

NOTES = "notes"  # a part of the page

# What may be typed in place of a move, and the part of the page that it opens.
_PARTS = {
    "help": "help",
    "?": "help",
    "rules": "help",
    "board": "board",
    "sheet": "board",
    "log": "story",
    "note": NOTES,
}


class Request(NamedTuple):
    table: Table
    link: Link
    revision: str  # on which the form was filled in
    fields: Fields

    def text(self, name: str) -> str:
        return "".join(self.fields.get(name, ()))


def carry_out(table: Table, link: Link, message: str) -> str | None:
    """Returns the part of the page to open, if that was asked for. Raises `QuestwrightError`."""
    try:
        request = json.loads(message)
    except (ValueError, RecursionError):
        request = None
    match request:
        case {"action": str(action), "revision": str(revision), "fields": dict(fields)} if (
            action in _ACTIONS and all(map(_are_texts, fields.values()))
        ):
            return _ACTIONS[action](Request(table, link, revision, fields))
        case _:
            raise RefusedError("garbled")


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def _move(request: Request) -> str | None:
    """The `word`s, then the `tail`, whose buttons may stand earlier in the page, then what was `typed`."""
    table, link, revision, fields = request
    typed = [Quoted(text).written() for text in fields.get("typed", ())]
    text = " ".join([*fields.get("word", ()), *fields.get("tail", ()), *typed])
    if part := _PARTS.get(text.strip().lower()):
        return part
    table.play(link, text, seen=revision, is_agreed="agreed" in fields)
    return None


def _undo(request: Request) -> None:
    request.table.check_seen(request.revision)
    request.table.undo(request.link)


def _reseat(request: Request) -> None:
    request.table.reseat(request.link, [_number(holder) for holder in request.fields.get("holder", ())])


def _begin(request: Request) -> None:
    players, bots = _number(request.text("players")), _number(request.text("bots"))
    setup = GameRequest(request.text("start"), request.fields.get("party", ()), players, bots)
    request.table.begin(request.link, setup)


def _play_again(request: Request) -> None:
    request.table.check_seen(request.revision)
    request.table.play_again(request.link)


def _accept(request: Request) -> None:
    request.table.check_seen(request.revision)
    request.table.accept_losses(request.link)


def _note(request: Request) -> str:
    request.table.add_note(request.link, request.text("topic"), request.text("text"))
    return NOTES


def _remove_note(request: Request) -> str:
    request.table.remove_note(request.link, _number(request.text("note")))
    return NOTES


def _number(text: str) -> int | None:
    if text and not (text.isdecimal() and len(text) < 4):
        raise RefusedError("garbled")
    return int(text) if text else None


_ACTIONS: dict[str, Callable[[Request], str | None]] = {
    "move": _move,
    "undo": _undo,
    "reseat": _reseat,
    "begin": _begin,
    "again": _play_again,
    "accept": _accept,
    "notes": lambda request: NOTES,
    "note": _note,
    "remove_note": _remove_note,
}
