"""Set a box with Typst. A writer's text reaches the templates only as JSON, so it is never markup."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import typst

from ...runtime import FileError, Place
from ...themes.colours import Colour
from .outfit import Outfit
from .pictures import IN_A_CHAPTER, IN_A_PASSAGE, Room, prepared, room_on, suffix_of
from .pieces import Block, Box, Face, PrintError, Section, Size

ASSETS = Path(__file__).parent.parent / "assets"
MOST_PROBLEMS = 20
PAPERS = {"a4": "a4", "letter": "us-letter"}
USABLE = 190, 264  # the part of a sheet that both have, in millimetres
_BATCH = 500  # faces that Typst sets at once. It needs about 0.2 MB for each
_PIXELS_LIKE_A_FACE = 75_000

T = TypeVar("T")


class FittedStack(NamedTuple):
    """A stack, ready to lay out. Each card is the indices of its front and its back among the faces."""

    title: str
    size: Size
    cards: list[tuple[int, int]]
    enlarged_by: str  # the piece that did not fit a smaller size


class Contents(NamedTuple):
    """What goes into one PDF, as the templates take it."""

    chapters: list[dict[str, Any]]
    stacks: list[FittedStack]
    passages: list[tuple[int, Any, str]]  # each one's number, blocks and picture
    grid: list[list[str]]


@dataclass(eq=False)
class _Family:
    """Faces that get the same size: the first of those that are left."""

    sizes: tuple[Size, ...]
    unmeasured: list[int] = field(default_factory=list)
    fits: list[tuple[int, float, float]] = field(default_factory=list)  # face, type size and fullness
    misfit: int = -1  # the face that ruled out the size before


def _sheets(stacks: Sequence[FittedStack]) -> Iterator[dict[str, Any]]:
    for size in sorted(dict.fromkeys(stack.size for stack in stacks), key=lambda size: -size.width):
        cards = [card for stack in stacks if stack.size == size for card in stack.cards]
        columns, rows = USABLE[0] // size.width, USABLE[1] // size.height
        for first in range(0, len(cards), columns * rows):
            yield {
                "size": size,
                "columns": columns,
                "rows": rows,
                "cards": cards[first : first + columns * rows],
            }


def _faces_on(sheet: dict[str, Any]) -> list[int]:
    return [face for card in sheet["cards"] for face in card]


class Typesetter:
    """Raises `PrintError` for text that does not fit, and for a glyph or a picture that is missing."""

    def __init__(
        self, box: Box, root: Path, font_folders: Sequence[Path] = (), *, is_strict: bool = True
    ) -> None:
        """Unless it `is_strict`, it sets what it can, and only lists its `problems`."""
        self.box = box
        self.faces: list[dict[str, Any]] = []
        self._root = root
        self._outfit = Outfit(box, root, font_folders)
        self._fonts = self._outfit.fonts
        self._files = {file.name: file.read_bytes() for file in ASSETS.glob("*.typ")} | self._outfit.files
        self._pictures: dict[tuple[str, Room, Colour | None], str] = {}
        self._prepared: dict[str, bytes] = {}
        self._weights = {"": 0}  # of each picture in a batch, counted in faces
        self._characters: dict[str, str] = {}  # each, with where it first stands
        self._problems: list[str] = []
        self._where = ""
        chapters = [self.chapter(one) for one in box.chapters]
        passages = [self._passage(*one) for one in box.passages.items()]
        self._at("the project's title or authors", None)
        self._details = self._data({"title": box.title, "authors": box.authors})
        self._at("a riddle's answer", None)
        self._data(box.grid[:1])
        self.whole = Contents(chapters, self._fitted(), passages, box.grid)
        self._problems += islice(self._missing_glyphs(), MOST_PROBLEMS)
        self.problems = problems = list(dict.fromkeys(self._problems))
        if problems and is_strict:
            more = [f"There are {len(problems) - MOST_PROBLEMS} more."] * (len(problems) > MOST_PROBLEMS)
            raise PrintError(*problems[:MOST_PROBLEMS], *more)

    def pdf(self, contents: Contents, paper: str, printing: int = 1) -> bytes:
        """The sheets to cut out are set in batches, whose pages the document then takes in."""
        batches, files = [], {}
        for number, sheets in enumerate(self.batches(_sheets(contents.stacks), _faces_on)):
            data: dict[str, Any] = {"paper": PAPERS[paper], "sheets": sheets}
            files[name := f"sheets{number}.pdf"] = self.set(
                "cutouts.typ", data, chain(*map(_faces_on, sheets))
            )
            batches.append((name, 2 * len(sheets)))
        shown = [chapter["picture"] for chapter in contents.chapters] + [one[-1] for one in contents.passages]
        data = {
            **self._details,
            **contents._asdict(),
            "paper": PAPERS[paper],
            "printing": printing,
            "stacks": [(stack.title, len(stack.cards)) for stack in contents.stacks],
            "cutouts": batches,
            "is_a_gamebook": self.box.is_a_gamebook,
        }
        return self.set("box.typ", data, files=files | self._pictures_among(shown))

    def set(
        self, template: str, data: dict[str, Any], faces: Iterable[int] = (), files: Mapping[str, bytes] = {}
    ) -> bytes:
        """A PDF, from a template that draws these faces."""
        pdf: bytes = self._compile(template, data, faces, files)
        return pdf

    def pngs(
        self,
        template: str,
        data: dict[str, Any],
        faces: Iterable[int],
        per_inch: int,
        files: Mapping[str, bytes] = {},
    ) -> list[bytes]:
        """The same, as a picture of each page."""
        pngs = self._compile(template, data, faces, files, format="png", ppi=per_inch)
        return pngs if isinstance(pngs, list) else [pngs]  # one page comes by itself

    def excerpt(self, chapters: list[dict[str, Any]], passages: list[Any], per_inch: int) -> list[bytes]:
        """A picture of each chapter and of each passage, as wide as it is on an A4 page."""
        data = {"chapters": chapters, "passages": passages, "is_a_gamebook": self.box.is_a_gamebook}
        shown = [chapter["picture"] for chapter in chapters] + [one[-1] for one in passages]
        return self.pngs("excerpt.typ", data, (), per_inch, self._pictures_among(shown))

    def batches(self, items: Iterable[T], faces_of: Callable[[T], Sequence[int]]) -> Iterator[list[T]]:
        """As many at a time as Typst can set in little memory."""
        batch, faces, pictures = list[T](), 0, dict[str, int]()
        for item in items:
            own = faces_of(item)
            shown = {self.faces[face]["picture"]: self._weights[self.faces[face]["picture"]] for face in own}
            if batch and faces + len(own) + sum((pictures | shown).values()) > _BATCH:
                yield batch
                batch, faces, pictures = [], 0, {}
            batch.append(item)
            faces, pictures = faces + len(own), pictures | shown
        yield from [batch] * bool(batch)

    def look(self, face: int) -> object:
        """It differs only if the face looks different: the names of things are no part of it."""
        shown = {
            key: value for key, value in self.faces[face].items() if value and key not in ("name", "kind")
        }
        return shown, self._outfit.bearing_on(self.faces[face]["kind"], json.dumps(shown, ensure_ascii=False))

    def look_of_text(self, text: object) -> object:
        """A chapter or passage is still good in another typeface, but not with other icons."""
        return text, self._outfit.icons_in(json.dumps(text, ensure_ascii=False))

    # Typst

    def _faces(self, numbers: Iterable[int]) -> dict[int, dict[str, Any]]:
        return {number: self.faces[number] for number in numbers}

    def _pictures_among(self, files: Iterable[str]) -> dict[str, bytes]:
        return {file: self._prepared[file] for file in files if file}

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
        self,
        template: str,
        data: dict[str, Any],
        faces: Iterable[int] = (),
        files: Mapping[str, bytes] = {},
        **options: Any,
    ) -> Any:
        drawn = self._faces(faces)
        pictures = self._pictures_among(face["picture"] for face in drawn.values())
        with self._compiler(template, data | {"faces": drawn}, {**files, **pictures}) as compiler:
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

    def _picture(self, name: str, room: Room, paper: Colour | None = None) -> str:
        """Its file, which is named for what is in it."""
        if name and (name, room, paper) not in self._pictures:
            try:
                ready = prepared(self._root, name, room, paper)
                file = f"{sha256(ready).hexdigest()[:16]}.{suffix_of(ready)}"
                self._pictures[name, room, paper] = file
                self._prepared[file], self._weights[file] = (
                    ready,
                    room.longest * room.across // _PIXELS_LIKE_A_FACE,
                )
            except FileError as error:
                self._problems.append(f"{self._where} cannot be printed. {error}")
        return self._pictures.get((name, room, paper), "")

    def chapter(self, chapter: Section) -> dict[str, Any]:
        self._at(chapter.title, chapter.place)
        text = self._data(chapter._replace(place=None, picture="")._asdict())
        return {**text, "picture": self._picture(chapter.picture, IN_A_CHAPTER)}

    def _passage(self, number: int, passage: Section) -> tuple[int, Any, str]:
        self._at(passage.title, passage.place)
        return number, self._data(passage.blocks), self._picture(passage.picture, IN_A_PASSAGE)

    def _face(self, face: Face) -> int:
        """Measuring asks only whether it has a picture, which is scaled once the card's size is known."""
        self.faces.append(self._data({**vars(face), "picture": ""}) | {"picture": face.picture})
        return len(self.faces) - 1

    # What Typst does not report by itself

    def _fitted(self) -> list[FittedStack]:
        """Choose each stack's size and each face's type size."""
        owners: dict[int, str] = {}
        sources: dict[int, Face] = {}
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
                sources |= zip(pair, (piece.front, piece.back), strict=True)
                family.unmeasured += pair
                cards[-1] += [pair] * piece.copies
        while any(family.unmeasured for family in families.values()):
            self._measure(families.values())
        fits = sorted((*fit, family.sizes[0]) for family in families.values() for fit in family.fits)
        for face, points, fullness, size in fits:
            self._where, source = owners[face], sources[face]
            room = room_on(source, size, may_be_cropped=bool(self.box.theme.layout))
            self.faces[face] |= {
                "points": points,
                "picture": self._picture(source.picture, room, self._outfit.paper),
            }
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
