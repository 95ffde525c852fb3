"""A bundle without all that cannot decide a proof, and the way back.

Each line, and each text that a proof may quote, gives way to a number that stands in for it. So the skeleton
stays the same while prose is edited, and its proof can be told in the lines and words of any such edit.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, groupby
from typing import Any, TypeVar

from ...runtime import Place
from ...runtime.common.control import Say
from ...runtime.common.pictures import FOR_SHOW
from ...runtime.common.questions import May
from ...runtime.common.testing import Test
from ...runtime.kernel.moves import Quoted
from ...runtime.kernel.things import Playable
from ...runtime.language import VOCABULARY
from ...runtime.missions.intentions import always, possibly
from ...runtime.words.expressions import with_lines
from ...runtime.words.fields import Node
from ...runtime.words.nodes import TypedNode, typed_declarations
from ...runtime.words.slots import Label, Wording
from ...runtime.words.vocabulary import Word
from .prose import fallible_pieces, names_a_move, titles_can_decide
from .rewriting import rewritten

T = TypeVar("T")

_FIRST_STAND_IN = 738_291_467  # far from any number that a game is likely to work out
_STAND_IN = re.compile(r"(?<!\d)\d{9}(?!\d)")
_OF_THE_RULES = ("format", "version", "language", "systems")


class Skeleton:
    """`lines_above` each declaration are added to its lines, for a bundle that counts them from its head."""

    def __init__(self, bundle: Mapping[str, Any], lines_above: Sequence[int] = ()) -> None:
        whole = json.dumps(bundle, ensure_ascii=False)
        written = set(_STAND_IN.findall(whole))
        self._numbers = (number for number in count(_FIRST_STAND_IN) if str(number) not in written)
        self._meanings: dict[str, str] = {}
        self._offers: dict[str, str] = {}
        copy = json.loads(whole)
        tops = typed_declarations(VOCABULARY, copy["declarations"])
        offsets = lines_above or [0] * len(tops)
        kept = {top: above for top, above in zip(tops, offsets, strict=True) if top.word.make is not Test}
        nodes = {top: list(top.walk()) for top in kept}
        keeps_titles = titles_can_decide(node for within in nodes.values() for node in within)
        for top, within in nodes.items():
            for node in reversed(within):  # a block is looked at after its lines
                self._strip(node, keeps_title=keeps_titles and node is top)
        self._renumber({node: above for top, above in kept.items() for node in top.walk()})
        rules = {key: copy[key] for key in _OF_THE_RULES if key in copy}
        self.has_plugins = "systems" in rules
        self.text = json.dumps(rules | {"declarations": [{top.word.key: top.data} for top in kept]})

    def dressed(self, result: T) -> T:
        """A proof of the skeleton, as one of the bundle."""
        return rewritten(result, self._text, self._place)

    def _text(self, field: str, text: str) -> str:
        if field != "replay":
            return _STAND_IN.sub(lambda found: self._meanings.get(found[0], found[0]), text)
        title, end, moves = text.partition("\n")
        return (
            _STAND_IN.sub(lambda found: Quoted(self._text("", found[0])).written()[1:-1], title) + end + moves
        )

    def _place(self, place: Place) -> Place:
        return Place(place.file, int(self._text("", str(place.line))))

    def _stand_in(self, meaning: object) -> str:
        self._meanings[number := str(next(self._numbers))] = str(meaning)
        return number

    def _strip(self, node: TypedNode, *, keeps_title: bool) -> None:
        data, make, title = node.data, node.word.make, node.title
        for key, slot in list(node.slots()):
            if key in FOR_SHOW or (
                isinstance(slot, Label) and key == "title" and _is_optional(node.word, key)
            ):
                del data[key]
            elif isinstance(slot, Wording) and make is May:
                data[key] = list(self._offer(data[key]))
            elif isinstance(slot, Wording) and not names_a_move(node):
                data[key] = fallible_pieces(data[key])
                if not data[key] and _is_optional(node.word, key):
                    del data[key]
        body = [
            {one.word.key: one.data} for one in node.body() if one.word.make is not Say or one.data["text"]
        ]
        data.pop("body", None)
        if body:
            data["body"] = body
        if title and keeps_title:
            data["title"] = title
        elif title and make in (always, possibly):
            data["title"] = self._stand_in(title)
        elif isinstance(make, type) and issubclass(make, Playable) and not keeps_title:
            data["title"] = self._stand_in(title or node.name)  # an error may name the game

    def _offer(self, wording: Any) -> Iterable[Node]:
        """Offers that read alike get the same stand-ins, since a proof must tell those apart."""
        pieces: list[Any] = [{"text": wording}] if isinstance(wording, str) else wording
        for is_plain, run in groupby(pieces, lambda piece: "text" in piece):
            if not is_plain:
                yield from run
                continue
            if (text := "".join(piece["text"] for piece in run)) not in self._offers:
                self._offers[text] = self._stand_in(text)
            yield {"text": self._offers[text]}

    def _renumber(self, lines_above: Mapping[TypedNode, int]) -> None:
        """Lines keep their order, and what shares a line still does."""
        places: set[Place] = set()

        def note(place: Place) -> int:
            places.add(place)
            return place.line

        for node, above in lines_above.items():
            _move(node, above, note)
        numbers = {place: int(self._stand_in(place.line)) for place in sorted(places)}
        for node in lines_above:
            _move(node, 0, numbers.__getitem__)


def _move(node: TypedNode, down: int, line_for: Callable[[Place], int]) -> None:
    def moved(line: int) -> int:
        return line_for(Place(node.file, int(line) + down))

    node.data["line"] = moved(node.line)
    for key, _ in node.slots():
        node.data[key] = with_lines(node.data[key], moved)


def _is_optional(word: Word, key: str) -> bool:
    if key not in word.slots:
        return not VOCABULARY.members[word][key].required
    return any(part.optional and (key, True) in part.elements for part in word.stretches)
