"""Between a game and its source: what stands at a line, and at which line a text stands."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .game import Game
from .kernel.errors import Place
from .kernel.flows import Wording
from .kernel.text import Run
from .kernel.things import STANDARD
from .language import VOCABULARY
from .words import slots
from .words.expressions import Quote
from .words.linker import Linker
from .words.nodes import TypedNode, typed_declarations


class PlacedRun(Run):
    """Only a `PlacingLinker` makes these, so no game that players see has any."""

    place: Place


class PlacingLinker(Linker):
    """Its prose knows where it was written."""

    def wording(self, data: Any) -> Wording:
        worded, place = super().wording(data), self.place
        if place is None or self.path.startswith(STANDARD):
            return worded

        def placed(run: Run) -> Run:
            twin = PlacedRun(*run)
            twin.place = place
            return twin

        return lambda state, env: tuple(map(placed, worded(state, env)))


def nodes_at(game: Game, place: Place) -> list[TypedNode]:
    """The last node that begins at the line or before it, after those that hold it."""
    declarations = typed_declarations(VOCABULARY, game.bundle["declarations"])
    found, nodes = list[TypedNode](), [one for one in declarations if one.file == place.file]
    while nodes := [one for one in nodes if one.line <= place.line]:
        found.append(max(reversed(nodes), key=lambda node: node.line))
        nodes = found[-1].inner()
    return found


class _Phrase(NamedTuple):
    text: str
    place: Place


class Phrases:
    """The writer's words, to be found again in whatever the rules have made of them."""

    def __init__(self, game: Game) -> None:
        own = (node for name, node in game.declared.items() if not name.startswith(STANDARD))
        self._phrases = [
            _Phrase(text, node.place)
            for declaration in own
            for node in declaration.walk()
            for text in map(str.strip, _texts_of(node))
            if len(text) > 1 or (not text.isascii() and text.isalpha())
        ]

    def place_of(self, shown: str, offset: int | None, near: Place | None) -> Place | None:
        """Of the longest phrase at that offset in the text, or else in all of it. Of equals, the nearest."""

        def merit(phrase: _Phrase, match: re.Match[str]) -> tuple[bool, int, bool, int]:
            is_hit = offset is not None and match.start() <= offset <= match.end()
            is_in_the_file = near is not None and near.file == phrase.place.file
            distance = abs(near.line - phrase.place.line) if near and is_in_the_file else 0
            return is_hit, len(phrase.text), is_in_the_file, -distance

        found = [
            (merit(phrase, match), phrase.place)
            for phrase in self._phrases
            if phrase.text.lower() in shown.lower()
            for match in re.finditer(rf"(?a:(?<!\w)){re.escape(phrase.text)}(?a:(?!\w))", shown, re.I)
        ]
        return max(found, key=lambda one: one[0])[1] if found else None


def _texts_of(node: TypedNode) -> Iterator[str]:
    if "name" in node and not node.title:
        yield from {node.name, node.name.replace("_", " ")}
    for key, slot in node.slots():
        if isinstance(slot, slots.Label):
            yield node.text(key)
        elif isinstance(slot, slots.Wording):
            pieces = (one.shown.value if isinstance(one.shown, Quote) else "\0" for one in node.wording(key))
            yield from "".join(pieces).split("\0")
