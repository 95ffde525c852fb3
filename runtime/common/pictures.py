"""Pictures. A bundle holds only their names; the compiler, the table and the printer look for the files."""

from pathlib import Path

from ..files import as_stored
from ..kernel.errors import FileError
from ..kernel.text import listed
from ..words.slots import Label
from ..words.vocabulary import Vocabulary, Word

PICTURE = "picture"
PICTURE_TYPES = (".png", ".jpg", ".jpeg", ".gif", ".webp")  # not SVG, which can hold scripts and links

_HOLDERS = ("mission", "host", "location", "sealable", "item", "card", "character", "scene")
_HELP = 'A file in the project, as in `"art/key.png"`. A story card\'s is on its back, for all to see.'

words = Vocabulary([Word("field", PICTURE, {PICTURE: Label()}, _HELP, dict, _HOLDERS)])


class PictureError(FileError):
    """A picture cannot be shown. `fault` completes a sentence about it."""

    def __init__(self, name: str, fault: str, hint: str) -> None:
        super().__init__(f"The picture {name} {fault}.")
        self.fault = fault
        self.hint = hint


class MissingPictureError(PictureError):
    def __init__(self, name: str) -> None:
        super().__init__(name, "is missing", "name it as seen from the project's folder")


def picture_path(root: Path, name: str) -> Path:
    """Where the file that a `picture:` names would be."""
    return as_stored(root, Path(name.replace("\\", "/")))


def picture_file(root: Path, name: str) -> Path:
    """The file that a `picture:` names. Raises `PictureError` unless it is a picture in the project."""
    try:
        file = picture_path(root, name).resolve()
        if not file.is_relative_to(root.resolve()):
            raise PictureError(name, "is outside the project's folder", "copy it into the project")
        if file.suffix.lower() not in PICTURE_TYPES:
            fault = f"must be a {listed(PICTURE_TYPES, 'or')} file"
            raise PictureError(name, fault, "export it as one of those")
        if file.is_file():
            return file
    except (OSError, ValueError, RuntimeError):
        pass
    raise MissingPictureError(name)
