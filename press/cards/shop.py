"""Cards as print-on-demand shops take them: each side by itself, with bleed, as a PNG and in a PDF."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from PIL import Image

from .pictures import BLEED, DOTS_PER_INCH
from .typesetting import FittedStack, Typesetter

OWN_NAME = re.compile(r"\d{2,}-[\w-]*?(-\d{3,}-(face|back)\.png|\.pdf)")

_LONGEST_TITLE = 40  # characters, in a file's name


class ShopFiles:
    def __init__(self, typesetter: Typesetter, stacks: Sequence[FittedStack]) -> None:
        self._typesetter = typesetter
        self._stacks = {
            "-".join(
                [f"{number:02}", *(re.findall(r"\w+", stack.title[:_LONGEST_TITLE].lower()) or ["cards"])]
            ): stack
            for number, stack in enumerate(stacks, 1)
        }
        self.names = [
            name for stem, stack in self._stacks.items() for name in (f"{stem}.pdf", *_sides(stem, stack))
        ]

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        """Each name with its content, one at a time, since together they may not fit in memory."""
        for stem, stack in self._stacks.items():
            yield f"{stem}.pdf", self._pdf(stack)
            names: dict[int, list[str]] = {}
            for name, face in _sides(stem, stack).items():
                names.setdefault(face, []).append(name)
            for faces in self._typesetter.batches(names, lambda face: [face]):
                pngs = self._typesetter.pngs("sides.typ", _data(stack, faces), faces, DOTS_PER_INCH)
                for face, png in zip(faces, map(_for_a_press, pngs), strict=True):
                    yield from ((name, png) for name in names[face])

    def _pdf(self, stack: FittedStack) -> bytes:
        typesetter, files, pages = self._typesetter, {}, dict[int, tuple[str, int]]()
        sides = [face for card in stack.cards for face in card]
        for number, faces in enumerate(typesetter.batches(dict.fromkeys(sides), lambda face: [face])):
            files[name := f"sides{number}.pdf"] = typesetter.set("sides.typ", _data(stack, faces), faces)
            pages |= {face: (name, page) for page, face in enumerate(faces, 1)}
        data = _data(stack, [pages[face] for face in sides]) | {"title": stack.title}
        return typesetter.set("trimmed.typ", data, files=files)


def _sides(stem: str, stack: FittedStack) -> dict[str, int]:
    """The face in each file. Every copy has its own, so that all that is uploaded makes the stack."""
    return {
        f"{stem}-{number:03}-{side}.png": face
        for number, card in enumerate(stack.cards, 1)
        for side, face in zip(("face", "back"), card, strict=True)
    }


def _data(stack: FittedStack, sides: Sequence[object]) -> dict[str, Any]:
    return {"size": stack.size, "bleed": BLEED, "sides": sides}


def _for_a_press(png: bytes) -> bytes:
    """Without transparency, and saying its resolution."""
    with Image.open(io.BytesIO(png)) as picture:
        picture.convert("RGB").save(file := io.BytesIO(), "PNG", dpi=(DOTS_PER_INCH,) * 2, compress_level=2)
    return file.getvalue()
