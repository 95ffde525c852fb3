"""Scenes as the sections of a book."""

from dataclasses import dataclass
from typing import ClassVar

from ..kernel.errors import ContentError
from ..kernel.flows import Flow
from ..kernel.things import Content, Kind, Thing
from ..words.vocabulary import Body, Vocabulary
from .talents import SCENE

words = Vocabulary()


@words.declaration("gamebook <name> [<title>]", body=Body.WHOLE, opens=SCENE)
@dataclass(eq=False, kw_only=True, repr=False)
class Gamebook(Thing):
    """Makes the project's scenes the sections of a book. Its block is the foreword, and rolls the scores."""

    kind: ClassVar = Kind("gamebook", must_be_used=False)
    body: Flow


def gamebook_of(content: Content) -> Gamebook | None:
    books: list[Gamebook] = content.every(Gamebook)
    if len(books) > 1:
        raise ContentError("a project holds one gamebook", books[1].place)
    return books[0] if books else None
