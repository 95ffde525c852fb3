"""What is printed for one line of the source, as pictures, for a writer to look at."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...runtime import Game, Place
from ...runtime.kernel.text import unstyled
from ...runtime.origins import nodes_at
from .numbers import follow_edits
from .packing import packed
from .pieces import Blocks, Face
from .record import RECORD_NAME, read_record
from .typesetting import Typesetter

_PER_INCH = 200
_MOST = 12  # pieces, and passages


class Picture(NamedTuple):
    png: bytes
    text: str  # what it says
    millimetres: float  # its width


class Excerpt(NamedTuple):
    caption: str
    pictures: list[Picture]  # a piece's front and back, or a stretch of a page


class Excerpts:
    """The box of a project's folder, with the numbers that `print` would give. It records no printing."""

    def __init__(self, game: Game, folder: Path) -> None:
        """Raises `PrintError` or `FileError`."""
        follow_edits(record := read_record(folder / RECORD_NAME), game)
        self._game, self._box = game, packed(game, None, folder.name, record)
        self._typesetter = Typesetter(self._box, folder, [folder / "fonts"], is_strict=False)
        self.problems = self._typesetter.problems  # for which `print` would refuse the box

    def at(self, place: Place) -> list[Excerpt]:
        """Of the innermost thing around the line that has a place in the box."""
        for node in reversed(nodes_at(self._game, place)):
            if found := [*self._pieces(node.place), *self._pages(node.place)]:
                return found
        return []

    def _pieces(self, place: Place) -> Iterator[Excerpt]:
        shown = 0
        for stack, fitted in zip(self._box.stacks, self._typesetter.whole.stacks, strict=True):
            pieces = zip(stack.pieces, dict.fromkeys(fitted.cards), strict=False)
            if not (own := [(one, faces) for one, faces in pieces if one.place == place][: _MOST - shown]):
                continue
            shown, size, sides = shown + len(own), fitted.size, [face for _, faces in own for face in faces]
            data = {"size": size, "bleed": 0, "sides": sides}
            pngs = iter(self._typesetter.pngs("sides.typ", data, sides, _PER_INCH))
            for piece, _ in own:
                copies = f", {piece.copies} copies" * (piece.copies > 1)
                yield Excerpt(
                    f"{stack.title}: {size.width} × {size.height} mm{copies}",
                    [Picture(next(pngs), _said(face), size.width) for face in (piece.front, piece.back)],
                )

    def _pages(self, place: Place) -> Iterator[Excerpt]:
        box, whole = self._box, self._typesetter.whole
        chapters = zip(box.chapters, whole.chapters, strict=True)
        passages = zip(box.passages.values(), whole.passages, strict=True)
        for section, chapter in (pair for pair in chapters if pair[0].place == place):
            (png,) = self._typesetter.excerpt([chapter], [], _PER_INCH * 2 // 3)
            yield Excerpt("On a page", [Picture(png, _words(section.blocks), 186)])
        if own := [pair for pair in passages if pair[0].place == place][:_MOST]:
            (png,) = self._typesetter.excerpt([], [passage for _, passage in own], _PER_INCH)
            text = " ".join(_words(section.blocks) for section, _ in own)
            yield Excerpt("In the book", [Picture(png, text, 94.5)])


def _said(face: Face) -> str:
    parts: Sequence[str] = face.kicker, face.mark, face.title, _words(face.blocks), unstyled(face.footer)
    return " ".join(filter(None, parts))


def _words(blocks: Blocks) -> str:
    return " ".join(unstyled(one.text) for block in blocks for one in block.walk())
