"""Gather a project's files for a bundle, and lay a bundle's out again for the tools, which read a folder."""

import atexit
import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..runtime import FileError, Game
from ..runtime.cargo import is_plain_name, room_beside, unpack
from ..runtime.common.pictures import FILES, PICTURES, Medium, files_named, media_file
from ..runtime.files import BUNDLE
from ..runtime.language import VOCABULARY
from ..runtime.words.nodes import typed_declarations
from .paths import root_of

_FONTS = Medium("font", (".ttf", ".otf", ".ttc", ".otc"))


class Cargo(NamedTuple):
    files: dict[str, bytes]
    left_behind: list[str]  # names that would mean nothing in another folder


def media_folder(source: Path, game: Game) -> Path:
    """Where the game's pictures, sounds and fonts are, until the command ends. Raises `FileError`."""
    if not game.files:
        return root_of(source)
    from tempfile import TemporaryDirectory

    folder = TemporaryDirectory(prefix="questwright-", ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    unpack(game.files, Path(folder.name), str(source))
    return Path(folder.name)


def cargo_of(bundle: Mapping[str, Any], text: str, root: Path) -> Cargo:
    """For a bundle and its text. The compiler has warned of any file that is missing. Raises `FileError`."""
    cargo, room = Cargo({}, []), room_beside(text)
    wanted = list(dict.fromkeys([*_named(bundle, text), *_of_the_theme(bundle, root), *_fonts(root)]))
    for written, medium in wanted:
        name = posixpath.normpath(written.replace("\\", "/"))
        try:
            file = media_file(root, written, medium)
        except FileError:
            continue
        if not is_plain_name(name):
            cargo.left_behind.append(written)
        elif name not in cargo.files:
            data = _read(file, name, room)
            if file.suffix.lower() == ".svg":
                from ..runtime.common.images import relinked

                data, linked = relinked(root, file, data, name)
                wanted += [(one, PICTURES) for one in linked]
            cargo.files[name], room = data, room - len(data)
    return cargo


def _read(file: Path, name: str, room: int) -> bytes:
    try:
        if file.stat().st_size > room:
            raise FileError(
                f"With {name}, this is too large for a bundle, which may have {BUNDLE.most_megabytes} MB and "
                "takes a third more for a file than the disk does. Make the pictures or sounds smaller."
            )
        return file.read_bytes()
    except OSError as error:
        raise FileError(f"{name} cannot be read: {error.strerror}.") from None


def _named(bundle: Mapping[str, Any], text: str) -> Iterator[tuple[str, Medium]]:
    if any(f'"{key}": "' in text for key in FILES):  # far quicker than a walk that finds nothing
        for declared in typed_declarations(VOCABULARY, bundle["declarations"]):
            yield from ((name, FILES[key]) for node in declared.walk() for key, name in files_named(node))


def _of_the_theme(bundle: Mapping[str, Any], root: Path) -> Iterator[tuple[str, Medium]]:
    if "theme" not in bundle:
        return
    from ..themes.layouts import layout_files
    from ..themes.theme import theme_of

    theme = theme_of(bundle["theme"])
    yield from ((name, PICTURES) for name in sorted(theme.pictures))
    with suppress(FileError):
        for name in layout_files(root, theme.layout) if theme.layout else ():
            yield name, Medium("file", (Path(name).suffix.lower(),))


def _fonts(root: Path) -> Iterator[tuple[str, Medium]]:
    """All of them, since any may supply a character. Hidden files are a file manager's notes."""
    for folder, _, names in os.walk(root / "fonts"):
        files = (Path(folder, name) for name in names if not name.startswith("."))
        yield from ((file.relative_to(root).as_posix(), _FONTS) for file in files)
