"""Set a box with Typst. A writer's text reaches the templates only as JSON, so it is never markup."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import typst

from ...runtime import FileError, Place
from .outfit import Outfit
from .pictures import MOST_PIXELS, pixels_for, prepared
from .pieces import Block, Box, Face, PrintError, Section, Size

ASSETS = Path(__file__).parent.parent / "assets"
MOST_PROBLEMS = 20
PAPERS = {"a4": "a4", "letter": "us-letter"}
USABLE = 190, 264  # the part of a sheet that both have, in millimetres
_BATCH = 500  # faces that Typst sets at once. It needs about 0.2 MB for each

T = TypeVar("T")


class FittedStack(NamedTuple):
    """A stack, ready to lay out. Each card is the indices of its front and its back among the faces."""

    title: str
    size: Size
    cards: list[tuple[int, int]]
    enlarged_by: str  # the piece that did not fit a smaller size


@dataclass(eq=False)
class _Family:
    """Faces that get the same size: the first of those that are left."""

    sizes: tuple[Size, ...]
    unmeasured: list[int] = field(default_factory=list)
    fits: list[tuple[int, float, float]] = field(default_factory=list)  # face, type size and fullness
    misfit: int = -1  # the face that ruled out the size before


def _batches(items: Iterable[T], faces_of: Callable[[T], int]) -> Iterator[list[T]]:
    batch: list[T] = []
    for item in items:
        if batch and sum(map(faces_of, [*batch, item])) > _BATCH:
            yield batch
            batch = []
        batch.append(item)
    yield from [batch] * bool(batch)


class Typesetter:
    """Raises `PrintError` for text that does not fit, and for a glyph or a picture that is missing."""

    def __init__(self, box: Box, root: Path, font_folders: Sequence[Path] = ()) -> None:
        self.box = box
        self.faces: list[dict[str, Any]] = []
        self._root = root
        self._outfit = Outfit(box, root, font_folders)
        self._fonts = self._outfit.fonts
        self._files = {file.name: file.read_bytes() for file in ASSETS.glob("*.typ")} | self._outfit.files
        self._pictures: dict[tuple[str, int], str] = {}
        self._characters: dict[str, str] = {}  # each, with where it first stands
        self._problems: list[str] = []
        self._where = ""
        self._chapters = [self._chapter(one) for one in box.chapters]
        self._passages = [
            (number, self._passage(one), self._picture(one.picture)) for number, one in box.passages.items()
        ]
        self._at("the project's title or authors", None)
        self._details = self._data({"title": box.title, "authors": box.authors})
        self._at("a riddle's answer", None)
        self._data(box.grid[:1])
        self.stacks = self._fitted()
        self._problems += islice(self._missing_glyphs(), MOST_PROBLEMS)
        if problems := list(dict.fromkeys(self._problems)):
            more = [f"There are {len(problems) - MOST_PROBLEMS} more."] * (len(problems) > MOST_PROBLEMS)
            raise PrintError(*problems[:MOST_PROBLEMS], *more)

    def pdf(self, paper: str) -> bytes:
        """The sheets to cut out are set in batches, whose pages the document then takes in."""
        batches, files = [], {}
        for number, sheets in enumerate(_batches(self._sheets(), lambda sheet: 2 * len(sheet["cards"]))):
            faces = self._faces(face for sheet in sheets for card in sheet["cards"] for face in card)
            data: dict[str, Any] = {"paper": PAPERS[paper], "sheets": sheets, "faces": faces}
            files[name := f"sheets{number}.pdf"] = self._compile("cutouts.typ", data)
            batches.append((name, 2 * len(sheets)))
        data = {
            **self._details,
            "paper": PAPERS[paper],
            "chapters": self._chapters,
            "stacks": [(stack.title, len(stack.cards)) for stack in self.stacks],
            "cutouts": batches,
            "passages": self._passages,
            "grid": self.box.grid,
            "is_a_gamebook": self.box.is_a_gamebook,
        }
        pdf: bytes = self._compile("box.typ", data, files)
        return pdf

    def pngs(self, sheets: list[dict[str, Any]]) -> Iterator[bytes]:
        """A picture of each sheet, at one pixel to the point."""
        for some in _batches(sheets, lambda sheet: len(sheet["faces"])):
            faces = self._faces(face for sheet in some for face in sheet["faces"])
            pngs = self._compile("sheets.typ", {"sheets": some, "faces": faces}, format="png", ppi=72)
            yield from pngs if isinstance(pngs, list) else [pngs]  # one page comes by itself

    def _sheets(self) -> Iterator[dict[str, Any]]:
        for size in sorted(dict.fromkeys(stack.size for stack in self.stacks), key=lambda size: -size.width):
            cards = [card for stack in self.stacks if stack.size == size for card in stack.cards]
            columns, rows = USABLE[0] // size.width, USABLE[1] // size.height
            for first in range(0, len(cards), columns * rows):
                yield {
                    "size": size,
                    "columns": columns,
                    "rows": rows,
                    "cards": cards[first : first + columns * rows],
                }

    # Typst

    def _faces(self, numbers: Iterable[int]) -> dict[int, dict[str, Any]]:
        return {number: self.faces[number] for number in numbers}

    @contextmanager
    def _compiler(
        self, template: str, data: dict[str, Any], files: Mapping[str, bytes] = {}
    ) -> Iterator[typst.Compiler]:
        """It works in a folder of its own, and can read nothing else."""
        language = self.box.language if re.fullmatch("[a-z]{2,3}", self.box.language) else "en"
        data = {"language": language, "words": self.box.words, **data}
        with TemporaryDirectory() as folder:
            for name, content in {**self._files, **files, "data.json": json.dumps(data).encode()}.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(content)
            with self._outfit.blaming(template):
                yield typst.Compiler(Path(folder, template), root=folder, font_paths=self._fonts)
            # Typst keeps all that it has laid out until ten more documents have gone by without it.
            Path(folder, "blank.typ").touch()
            blank = typst.Compiler(Path(folder, "blank.typ"), root=folder, font_paths=self._fonts)
            for _ in range(11):
                blank.compile(format="svg")

    def _compile(
        self, template: str, data: dict[str, Any], files: Mapping[str, bytes] = {}, **options: Any
    ) -> Any:
        with self._compiler(template, data, files) as compiler:
            return compiler.compile(timestamp=0, pdf_tags=False, **options)

    # From pieces to data

    def _at(self, name: str, place: Place | None) -> None:
        self._where = f"{place}: {name}" if place else name

    def _data(self, value: Any) -> Any:
        """As JSON has it. Each character is noted for the check of glyphs."""
        match value:
            case str():
                text = value.replace("\t", " ")
                for character in dict.fromkeys(text).keys() - self._characters.keys():
                    self._characters[character] = self._where
                return text
            case Block():
                return self._data({"look": value.look, "text": value.text, "children": value.children})
            case dict():
                return {key: self._data(item) for key, item in value.items()}
            case list() | tuple():
                return [self._data(item) for item in value]
        return value

    def _picture(self, name: str, pixels: int = MOST_PIXELS) -> str:
        if name and (name, pixels) not in self._pictures:
            try:
                self._files[file := f"picture{len(self._pictures)}.jpg"] = prepared(self._root, name, pixels)
                self._pictures[name, pixels] = file
            except FileError as error:
                self._problems.append(f"{self._where} cannot be printed. {error}")
        return self._pictures.get((name, pixels), "")

    def _chapter(self, chapter: Section) -> dict[str, Any]:
        self._at(chapter.title, chapter.place)
        text = self._data(chapter._replace(place=None, picture="")._asdict())
        return {**text, "picture": self._picture(chapter.picture)}

    def _passage(self, passage: Section) -> Any:
        self._at(passage.title, passage.place)
        return self._data(passage.blocks)

    def _face(self, face: Face) -> int:
        self.faces.append(
            self._data({**vars(face), "picture": ""})
            | {"picture": self._picture(face.picture, pixels_for(face))}
        )
        return len(self.faces) - 1

    # What Typst does not report by itself

    def _fitted(self) -> list[FittedStack]:
        """Choose each stack's size and each face's type size."""
        owners: dict[int, str] = {}
        families: dict[object, _Family] = {}
        cards: list[list[tuple[int, int]]] = []
        for index, stack in enumerate(self.box.stacks):
            family = families.setdefault(
                stack.family or index, _Family(self._outfit.for_the_type(stack.sizes))
            )
            cards.append([])
            for piece in stack.pieces:
                self._at(piece.name, piece.place)
                pair = self._face(piece.front), self._face(piece.back)
                owners |= dict.fromkeys(pair, self._where)
                family.unmeasured += pair
                cards[-1] += [pair] * piece.copies
        while any(family.unmeasured for family in families.values()):
            self._measure(families.values())
        for face, points, fullness in sorted(fit for family in families.values() for fit in family.fits):
            self.faces[face]["points"] = points
            if fullness > 1:
                self._problems.append(
                    f"{owners[face]} has too much text: even in the smallest type it needs "
                    f"{max(fullness, 1.01):.0%} of the room. Shorten it, or move some to another card."
                )
        own = (families[stack.family or index] for index, stack in enumerate(self.box.stacks))
        return [
            FittedStack(stack.title, family.sizes[0], pairs, owners.get(family.misfit, ""))
            for stack, family, pairs in zip(self.box.stacks, own, cards, strict=True)
        ]

    def _measure(self, families: Iterable[_Family]) -> None:
        """One batch of their faces."""
        trials: dict[_Family, list[int]] = {}
        room = _BATCH
        for family in families:
            if some := family.unmeasured[:room]:
                trials[family], family.unmeasured = some, family.unmeasured[room:]
                room -= len(some)
        stacks = [{"sizes": family.sizes, "faces": some} for family, some in trials.items()]
        data = {"stacks": stacks, "faces": self._faces(chain(*trials.values()))}
        with self._compiler("measure.typ", data) as compiler:
            answers = json.loads(compiler.query("<fit>", field="value", one=True))
        for family, (choice, fits, misfit) in zip(trials, answers, strict=True):
            if choice:
                family.unmeasured += [face for face, _, _ in family.fits]
                family.sizes, family.fits, family.misfit = family.sizes[choice:], [], misfit
            family.fits += fits

    def _missing_glyphs(self) -> Iterator[str]:
        for character in self._unprintable(sorted(self._characters)):
            name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
            shown = f"{character} ({name})" if character.isprintable() else name
            yield (
                f"{self._characters[character]} uses {shown}, which no font has. "
                "Put a font that has it into the project's `fonts` folder."
            )

    def _unprintable(self, characters: list[str]) -> Iterator[str]:
        """Typst refuses a missing glyph only in an archival PDF. Halving finds the ones to blame."""
        try:
            if not any(unicodedata.category(character) == "Cs" for character in characters):
                self._compile("glyphs.typ", {"characters": characters}, pdf_standards="a-2b")
                return
        except typst.TypstError:
            pass
        if len(characters) == 1:
            yield characters[0]
        else:
            yield from self._unprintable(characters[: len(characters) // 2])
            yield from self._unprintable(characters[len(characters) // 2 :])
