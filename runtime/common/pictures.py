"""Pictures and sounds. Content holds only their names; the tools look for the files in a folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..files import as_stored
from ..kernel.errors import FileError
from ..kernel.text import listed
from ..words.nodes import TypedNode
from ..words.slots import Label, Many, Whole
from ..words.vocabulary import Vocabulary, Word


class Medium(NamedTuple):
    noun: str
    types: tuple[str, ...]


PICTURES = Medium("picture", (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"))
SOUNDS = Medium("sound", (".mp3", ".m4a", ".ogg", ".opus", ".flac", ".wav"))

PICTURE, ILLUSTRATION, PANORAMA, SOUND = "picture", "illustration", "panorama", "sound"
MAP_PICTURE, MAP_POSITION = "map_picture", "map_position"
FILES = {**dict.fromkeys((PICTURE, ILLUSTRATION, PANORAMA, MAP_PICTURE), PICTURES), SOUND: SOUNDS}
FOR_SHOW = (*FILES, MAP_POSITION)  # the fields that no rule reads


def _file(key: str, help: str, *holders: str) -> Word:
    return Word("field", key, {key: Label()}, help, dict, holders)


words = Vocabulary(
    [
        _file(
            PICTURE,
            'A file in the project, as in `"art/key.png"`. A story card\'s is on its back, for all to see, '
            "unless a `panorama` is there.",
            *("mission", "host", "location", "sealable", "item", "card", "character", "scene"),
        ),
        _file(ILLUSTRATION, "A picture on the story side, for whoever reads the card.", "sealable"),
        _file(PANORAMA, "One picture, cut across the backs of the cards from B on.", "location"),
        _file(MAP_PICTURE, "A picture of the map, on which each location has its `map_position`.", "mission"),
        _file(
            SOUND,
            'A file in the project, as in `"sounds/bell.mp3"`. The browser plays it when this is shown.',
            *("mission", "location", "sealable", "item", "scene", "ending"),
        ),
    ]
)
words.field(
    "location",
    MAP_POSITION,
    Many(Whole(0, 100), least=2, distinct=False),
    "Where it lies on the `map_picture`, in percent from the left and from the top, as in `30, 65`.",
)


class MediaError(FileError):
    """A picture or a sound cannot be used. `fault` completes a sentence about it."""

    def __init__(self, name: str, fault: str, hint: str, medium: Medium = PICTURES) -> None:
        super().__init__(f"The {medium.noun} {name} {fault}.")
        self.fault = fault
        self.hint = hint


class MissingMediaError(MediaError):
    def __init__(self, name: str, medium: Medium) -> None:
        super().__init__(name, "is missing", "name it as seen from the project's folder", medium)


def files_named(node: TypedNode) -> Iterator[tuple[str, str]]:
    """Each of its own fields that names a file, and that name."""
    return ((key, name) for key in FILES if key in node and (name := node.text(key)))


def media_path(root: Path, name: str) -> Path:
    """Where the file that a field names would be."""
    return as_stored(root, Path(name.replace("\\", "/")))


def media_file(root: Path, name: str, medium: Medium = PICTURES) -> Path:
    """The file that a field names. Raises `MediaError` unless it is in the project, and of a fitting type."""
    try:
        file = media_path(root, name).resolve()
        if not file.is_relative_to(root.resolve()):
            raise MediaError(name, "is outside the project's folder", "copy it into the project", medium)
        if file.suffix.lower() not in medium.types:
            fault = f"must be a {listed(medium.types, 'or')} file"
            raise MediaError(name, fault, "export it as one of those", medium)
        if file.is_file():
            return file
    except (OSError, ValueError, RuntimeError):
        pass
    raise MissingMediaError(name, medium)


def last_change(file: Path) -> tuple[int, ...]:
    """It differs once the file has been written, replaced or removed."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return ()
    return status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size
