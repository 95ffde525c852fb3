"""A project's own Typst layout, and the files that it may read.

Typst runs in a folder that holds copies of these alone. That keeps it from the rest of the disk, but it would
still download any package that is imported. So the source is searched, comments and all, for every way to an
import whose target is not plain to see.
"""

import io
import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..runtime import FileError
from ..runtime.common.pictures import PICTURES
from ..runtime.files import MEGABYTE, as_stored

MOST_FILES = 300
MOST_MEGABYTES = 2  # of each file that is no picture

_DATA = (".csv", ".json", ".toml", ".txt", ".yaml", ".yml")
_PIXELS = 1_600
_WAY_OUT = re.compile(r"(?<![A-Za-z])(import|include|eval|std|plugin)(?![A-Za-z])")
_PLAIN_IMPORT = re.compile(
    r'import +"([^"@\\\n][^"\\\n]*\.typ)"(?: *:| +as )'
)  # the name ends the expression
_QUOTED = re.compile(r'(?="([^"\\\n]{1,200})")')  # between any two quotes, since some are in prose
_CARD = re.compile(r"\bcard\b")


class LayoutError(FileError):
    """It may have a place: a stretch of the text of a file."""

    def __init__(
        self, fault: str, hint: str, file: str = "", text: str = "", stretch: tuple[int, int] = (0, 1)
    ) -> None:
        self.fault, self.hint, self.file, self.text, self.stretch = fault, hint, file, text, stretch
        line = text.count("\n", 0, stretch[0]) + 1
        super().__init__(f"{f'{file}:{line}' if file else 'The theme'}: {fault}; {hint}.")


def layout_files(root: Path, main: str) -> dict[str, Callable[[], bytes]]:
    """How to read each, the main one first. Raises `LayoutError`."""
    main = posixpath.normpath(main.replace("\\", "/"))
    if not _file(root, main):
        raise LayoutError(
            f"`{main}` is missing, or is outside the project's folder", "name it as seen from there"
        )
    files: dict[str, Callable[[], bytes]] = {}
    for name in (names := [main]):
        suffix = Path(name).suffix.lower()
        if suffix == ".typ":
            text = _text(root, name)
            files[name] = text.encode
            _check(root, name, text, is_main=name == main)
            names += [one for one in dict.fromkeys(_named(root, name, text)) if one not in names]
        else:
            files[name] = partial(_bytes if suffix in _DATA else _picture, root, name)
        if len(names) > MOST_FILES:
            raise LayoutError(
                f"a layout may name {MOST_FILES} files", "name folders that hold fewer pictures"
            )
    return files


def _check(root: Path, name: str, text: str, *, is_main: bool) -> None:
    for word in _WAY_OUT.finditer(text):
        fault = partial(LayoutError, file=name, text=text, stretch=word.span())
        if word[0] != "import":
            hint = "it could reach outside the project, so it may not stand even in a comment"
            raise fault(f"a layout cannot use the word `{word[0]}`", hint)
        if not (plain := _PLAIN_IMPORT.match(text, word.start())):
            hint = 'copy what you need into the project, and write `#import "parts.typ": *`'
            raise fault("a layout can import only the project's own files, and no package", hint)
        if not _file(root, _beside(name, plain[1])):
            hint = "name it as seen from this file"
            raise fault(f"`{plain[1]}` is missing, or is outside the project's folder", hint)
    if is_main and not _CARD.search(text):
        raise LayoutError("this layout has no `card`", "begin with `#let card(face) = {`", name, text)


def _named(root: Path, name: str, text: str) -> Iterator[str]:
    """The files that it names in quotes, and the pictures in the folders that it names."""
    for quoted in dict.fromkeys(_QUOTED.findall(text)):
        named = _beside(name, quoted)
        if quoted.endswith("/") and (folder := _inside(root, named)) and folder.is_dir():
            pictures = (one for one in sorted(folder.iterdir()) if one.suffix.lower() in PICTURES.types)
            yield from (one for file in pictures if _file(root, one := _beside(f"{named}/", file.name)))
        elif Path(named).suffix.lower() in (".typ", *_DATA, *PICTURES.types) and _file(root, named):
            yield named


def _beside(file: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), name))


def _inside(root: Path, name: str) -> Path | None:
    if Path(name).anchor or name.split("/")[0] == "..":
        return None
    try:
        path = as_stored(root, Path(name)).resolve()
        return path if path.is_relative_to(root.resolve()) and path.exists() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _file(root: Path, name: str) -> Path | None:
    return path if (path := _inside(root, name)) and path.is_file() else None


def _bytes(root: Path, name: str) -> bytes:
    try:
        with as_stored(root, Path(name)).open("rb") as file:
            content = file.read(MOST_MEGABYTES * MEGABYTE + 1)
    except OSError as error:
        raise LayoutError(f"`{name}` cannot be read: {error.strerror}", "check who may open it") from None
    if len(content) > MOST_MEGABYTES * MEGABYTE:
        raise LayoutError(f"`{name}` is too large", f"keep it to {MOST_MEGABYTES} MB")
    return content


def _text(root: Path, name: str) -> str:
    try:
        return _bytes(root, name).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise LayoutError(f"`{name}` is not saved as UTF-8 text", "save it again in that encoding") from None


def _picture(root: Path, name: str) -> bytes:
    """Only its pixels, in the format that its name promises Typst."""
    from ..runtime.common.images import scaled

    picture, suffix = scaled(root, name, _PIXELS), Path(name).suffix.lower()[1:]
    kind = {"jpg": "jpeg", "svg": "png"}.get(suffix, suffix)
    (picture.convert("RGB") if kind == "jpeg" else picture).save(file := io.BytesIO(), kind, quality=92)
    if suffix != "svg":
        return file.getvalue()
    size, data = 'width="{}" height="{}"'.format(*picture.size), b64encode(file.getvalue()).decode()
    image = f'<image {size} href="data:image/png;base64,{data}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{image}</svg>'.encode()
