"""Pictures. A bundle holds only their names; the browser table and the printer look for the files."""

from pathlib import Path

from ..kernel.errors import FileError
from ..kernel.text import listed
from ..words.slots import Label
from ..words.vocabulary import Vocabulary, Word

PICTURE_TYPES = (".png", ".jpg", ".jpeg", ".gif", ".webp")  # not SVG, which can hold scripts and links

_HOLDERS = ("mission", "host", "location", "sealable", "item", "card", "character", "scene")
_HELP = 'A file in the project, as in `"art/key.png"`. A story card\'s is on its back, for all to see.'

words = Vocabulary([Word("field", "picture", {"picture": Label()}, _HELP, dict, _HOLDERS)])


def picture_file(root: Path, name: str) -> Path:
    """The file that a `picture:` names. Raises `FileError` unless it is a picture in the project."""
    try:
        file = (root / name.replace("\\", "/")).resolve()
        if not file.is_relative_to(root.resolve()):
            raise FileError(f"The picture {name} is outside the project's folder.")
        if file.suffix.lower() not in PICTURE_TYPES:
            raise FileError(f"The picture {name} must be a {listed(PICTURE_TYPES, 'or')} file.")
        if file.is_file():
            return file
    except (OSError, ValueError, RuntimeError):
        pass
    raise FileError(f"The picture {name} is missing.")
