"""The worker of the card: it sets the box once for each edition of the text, and draws what is asked for."""

from base64 import b64encode
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...press.cards.excerpts import Excerpt, Excerpts
from ...runtime import Place, QuestwrightError
from .working import game_as_saved, listen, tell, trouble


@lru_cache(maxsize=1)
def _box(edition: int) -> Excerpts:
    return Excerpts(game_as_saved(), Path.cwd())


def _as_json(excerpt: Excerpt) -> dict[str, object]:
    pictures = [one._asdict() | {"png": b64encode(one.png).decode()} for one in excerpt.pictures]
    return {"caption": excerpt.caption, "pictures": pictures}


def _answer(asked: dict[str, Any]) -> None:
    try:
        box = _box(asked["edition"])
        excerpts = box.at(Place(asked["file"], asked["line"]))
        tell({"id": asked["id"], "excerpts": list(map(_as_json, excerpts)), "problems": box.problems[:20]})
    except QuestwrightError as error:
        tell({"id": asked["id"], **trouble(error)})


if __name__ == "__main__":
    listen(_answer)
