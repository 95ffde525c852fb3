"""Set a box with Typst. A writer's text reaches the templates only as JSON, so it is never markup."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import typst

from ...runtime import FileError, Place
from .phrases import ASSETS
from .pictures import prepared
from .pieces import Block, Box, Chapter, Face, PrintError, Size

MOST_PROBLEMS = 20
PAPERS = {"a4": "a4", "letter": "us-letter"}


class Sized(NamedTuple):
    """A stack, ready to lay out. Each card is the indices of its front and its back among the faces."""

    title: str
    size: Size
    cards: list[tuple[int, int]]
    enlarged_by: str  # the piece that did not fit a smaller size


class Typesetter:
    """Raises `PrintError` for text that does not fit, and for a glyph or a picture that is missing."""

    def __init__(self, box: Box, root: Path, font_folders: Sequence[Path] = ()) -> None:
        self.box = box
        self.faces: list[dict[str, Any]] = []
        self._root = root
        self._fonts = typst.Fonts(include_system_fonts=False, font_paths=list(font_folders))
        self._files = {file.name: file.read_bytes() for file in ASSETS.glob("*.typ")}
        self._pictures: dict[str, str] = {}
        self._characters: dict[str, str] = {}  # each, with where it first stands
        self._problems: list[str] = []
        self._where = ""
        self._chapters = [self._chapter(one) for one in box.chapters]
        self._passages = [(number, self._passage(one)) for number, one in box.passages.items()]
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
        data = {
            **self._details,
            "paper": PAPERS[paper],
            "chapters": self._chapters,
            "stacks": [stack._asdict() for stack in self.stacks],
            "passages": self._passages,
            "grid": self.box.grid,
        }
        pdf: bytes = self._compile("box.typ", data)
        return pdf

    def pngs(self, sheets: list[dict[str, Any]]) -> list[bytes]:
        """A picture of each sheet, at one pixel to the point."""
        pngs: list[bytes] = self._compile("sheets.typ", {"sheets": sheets}, format="png", ppi=72)
        return pngs

    # Typst

    @contextmanager
    def _compiler(self, template: str, data: dict[str, Any]) -> Iterator[typst.Compiler]:
        """It works in a folder of its own, and can read nothing else."""
        language = self.box.language if re.fullmatch("[a-z]{2,3}", self.box.language) else "en"
        data = {"language": language, "words": self.box.words, "faces": self.faces, **data}
        with TemporaryDirectory() as folder:
            for name, content in {**self._files, "data.json": json.dumps(data).encode()}.items():
                Path(folder, name).write_bytes(content)
            yield typst.Compiler(Path(folder, template), root=folder, font_paths=self._fonts)

    def _compile(self, template: str, data: dict[str, Any], **options: Any) -> Any:
        with self._compiler(template, data) as compiler:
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

    def _picture(self, name: str) -> str:
        if name and name not in self._pictures:
            try:
                self._files[file := f"picture{len(self._pictures)}.jpg"] = prepared(self._root, name)
                self._pictures[name] = file
            except FileError as error:
                self._problems.append(f"{self._where} cannot be printed. {error}")
        return self._pictures.get(name, "")

    def _chapter(self, chapter: Chapter) -> dict[str, Any]:
        self._at(chapter.title, chapter.place)
        text = self._data(chapter._replace(place=None, picture="")._asdict())
        return {**text, "picture": self._picture(chapter.picture)}

    def _passage(self, passage: Chapter) -> Any:
        self._at(passage.title, passage.place)
        return self._data(passage.blocks)

    def _face(self, face: Face) -> int:
        self.faces.append(
            self._data({**vars(face), "picture": ""}) | {"picture": self._picture(face.picture)}
        )
        return len(self.faces) - 1

    # What Typst does not report by itself

    def _fitted(self) -> list[Sized]:
        """Choose each stack's size and each face's type size."""
        owners: dict[int, str] = {}
        trials: dict[object, dict[str, Any]] = {}
        cards: list[list[tuple[int, int]]] = []
        for index, stack in enumerate(self.box.stacks):
            trial = trials.setdefault(stack.family or index, {"sizes": stack.sizes, "faces": []})
            cards.append([])
            for piece in stack.pieces:
                self._at(piece.name, piece.place)
                pair = self._face(piece.front), self._face(piece.back)
                owners |= dict.fromkeys(pair, self._where)
                trial["faces"] += pair
                cards[-1] += [pair] * piece.copies
        with self._compiler("measure.typ", {"stacks": list(trials.values())}) as compiler:
            answers = json.loads(compiler.query("<fit>", field="value", one=True))
        for face, points, fullness in (fit for _, fits, _ in answers for fit in fits):
            self.faces[face]["points"] = points
            if fullness > 1:
                self._problems.append(
                    f"{owners[face]} has too much text: even in the smallest type it needs "
                    f"{max(fullness, 1.01):.0%} of the room. Shorten it, or move some to another card."
                )
        chosen, stacks = dict(zip(trials, answers, strict=True)), []
        for index, stack in enumerate(self.box.stacks):
            choice, _, misfit = chosen[stack.family or index]
            stacks.append(Sized(stack.title, stack.sizes[choice], cards[index], owners.get(misfit, "")))
        return stacks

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
                self._compile("glyphs.typ", {"faces": [], "characters": characters}, pdf_standards="a-2b")
                return
        except typst.TypstError:
            pass
        if len(characters) == 1:
            yield characters[0]
        else:
            yield from self._unprintable(characters[: len(characters) // 2])
            yield from self._unprintable(characters[len(characters) // 2 :])
