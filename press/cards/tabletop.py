"""Card sheets for Tabletop Simulator, and a saved object that lays them out as decks."""

import json
from collections.abc import Iterator
from math import ceil, sqrt
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from .pieces import POKER
from .typesetting import FittedStack, Typesetter

SAVED_OBJECT = "table.json"
MOST_COLUMNS, MOST_ROWS, MOST_PIXELS = 10, 7, 4096  # the simulator's limits for one sheet
PIXELS_PER_MILLIMETRE = 8


def tabletop_files(typesetter: Typesetter, folder: Path) -> dict[Path, bytes]:
    """The saved object finds the sheets in this folder."""
    sheets: list[dict[str, Any]] = []
    files: list[Path] = []
    objects = []
    for position, stack in enumerate(typesetter.whole.stacks):
        width, height = (side * PIXELS_PER_MILLIMETRE for side in stack.size[:2])
        most_columns, most_rows = (
            min(MOST_COLUMNS, MOST_PIXELS // width),
            min(MOST_ROWS, MOST_PIXELS // height),
        )
        distinct, cards = list(dict.fromkeys(stack.cards)), {}
        for start in range(0, len(distinct), most_columns * most_rows):
            pairs = distinct[start : start + most_columns * most_rows]
            columns = min(most_columns, max(2, ceil(sqrt(len(pairs))), ceil(len(pairs) / most_rows)))
            rows, number = max(2, ceil(len(pairs) / columns)), len(sheets) // 2 + 1
            for side, name in enumerate(("faces", "backs")):
                faces = [pair[side] for pair in pairs]
                layout = {"columns": columns, "rows": rows, "cell": (width, height)}
                sheets.append({"size": stack.size, "faces": faces, **layout})
                files.append(folder / f"{number:02}-{name}.png")
            sheet = _sheet(files[-2], files[-1], columns, rows)
            for index, pair in enumerate(pairs):
                cards[pair] = {"Name": "Card", "CardID": 100 * number + index, "CustomDeck": {number: sheet}}
        objects.append(_deck(stack, [cards[pair] for pair in stack.cards], position))
    saved = json.dumps({"SaveName": typesetter.box.title, "ObjectStates": objects}, indent=1)
    return {**dict(zip(files, _pngs(typesetter, sheets), strict=True)), folder / SAVED_OBJECT: saved.encode()}


def _pngs(typesetter: Typesetter, sheets: list[dict[str, Any]]) -> Iterator[bytes]:
    """At one pixel to the point."""
    for some in typesetter.batches(sheets, lambda sheet: sheet["faces"]):
        faces = [face for sheet in some for face in sheet["faces"]]
        yield from typesetter.pngs("sheets.typ", {"sheets": some}, faces, 72)


def _sheet(faces: Path, backs: Path, columns: int, rows: int) -> dict[str, Any]:
    """The simulator writes the address of a file with its spaces and accents as they are."""
    urls = {"FaceURL": unquote(faces.resolve().as_uri()), "BackURL": unquote(backs.resolve().as_uri())}
    return {**urls, "NumWidth": columns, "NumHeight": rows, "BackIsHidden": True, "UniqueBack": True}


def _deck(stack: FittedStack, cards: list[dict[str, Any]], position: int) -> dict[str, Any]:
    """Face down, in rows of five. Its cards have no names, which would show what they are."""
    scale = round(stack.size.height / POKER.height, 2)
    where = {"posX": position % 5 * 7, "posY": 1, "posZ": position // 5 * -10}
    transform = where | {"rotX": 0, "rotY": 180, "rotZ": 180, "scaleX": scale, "scaleY": 1, "scaleZ": scale}
    placed = [card | {"Transform": transform} for card in cards]
    if len(placed) == 1:
        return placed[0] | {"Nickname": stack.title}
    return {
        "Name": "DeckCustom",
        "Nickname": stack.title,
        "Transform": transform,
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {number: sheet for card in cards for number, sheet in card["CustomDeck"].items()},
        "ContainedObjects": placed,
    }
