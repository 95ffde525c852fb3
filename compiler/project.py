"""Read a project from disk: one `.qw` file, or a folder with a manifest."""

import os
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..dsl.diagnostics import Diagnostic, Source, Span
from ..runtime import FileError
from ..runtime.files import MEGABYTE, as_stored

if TYPE_CHECKING:
    from .theme_file import WrittenTheme

MANIFEST = "questwright.yaml"
SUFFIX = ".qw"
MOST_FILES = 2_000
MOST_MEGABYTES = 48


@dataclass(frozen=True)
class Project:
    sources: tuple[Source, ...]
    details: dict[str, object] = field(
        default_factory=dict
    )  # the manifest's title, authors, language and theme
    diagnostics: tuple[Diagnostic, ...] = ()  # from reading it
    is_partial: bool = False  # a source file could not be read, so any name might be declared there
    folder: Path | None = None  # where its tables and pictures are
    unsaved: Mapping[Path, str] = field(
        default_factory=dict
    )  # an editor's texts, which count instead of files
    checks_pictures: bool = True  # that means reading them all, and can only give warnings
    theme: "WrittenTheme | None" = None


def source_from(name: str, text: str) -> Source:
    """The text with what editors and systems differ in made uniform."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Source(name, unicodedata.normalize("NFC", text))


def read_project(path: Path, unsaved: Mapping[Path, str] | None = None) -> Project:
    """Raises `FileError` where there is nothing to compile, or a limit is passed."""
    unsaved = unsaved or {}
    try:
        root, files = (path, _source_files(path, unsaved)) if path.is_dir() else (path.parent, [path])
        if sum(size_of(file, unsaved) for file in files) > MOST_MEGABYTES * MEGABYTE:
            raise FileError(f"{path} is too large: a project may have {MOST_MEGABYTES} MB of source.")
        found: list[Diagnostic] = []
        sources = tuple(source for file in files if (source := read_source(file, root, unsaved, found)))
        details: dict[str, object] = {}
        theme = None
        has_manifest = path.is_dir() and (path / MANIFEST).exists()
        if has_manifest and (manifest := read_source(path / MANIFEST, root, unsaved, found)):
            from .manifest import read_manifest  # a single file need not wait for YAML to import

            details, places = read_manifest(manifest, found)
            if "theme" in details:
                theme = _theme(str(details.pop("theme")), places["theme"], root, unsaved, found)
                details |= {"theme": theme.data} if theme else {}
    except OSError as error:
        raise FileError(f"{error.filename or path} cannot be read: {error.strerror}.") from None
    return Project(sources, details, tuple(found), len(sources) < len(files), root, unsaved, theme=theme)


def _theme(
    name: str, place: Span, root: Path, unsaved: Mapping[Path, str], found: list[Diagnostic]
) -> "WrittenTheme | None":
    from .theme_file import read_theme

    def read(name: str) -> Source | None:
        file = as_stored(root, Path(name.replace("\\", "/")))
        is_inside = "\0" not in name and Path(os.path.realpath(file)).is_relative_to(root.resolve())
        is_there = is_inside and file.is_relative_to(root) and (file in unsaved or os.access(file, os.F_OK))
        return read_source(file, root, unsaved, found) if is_there else None

    return read_theme(name, place, root, read, found)


def size_of(file: Path, unsaved: Mapping[Path, str]) -> int:
    return len(unsaved[file]) if file in unsaved else file.stat().st_size


def is_source_of(root: Path, file: Path) -> bool:
    """Whether the project in a folder includes the file. Hidden files and folders are left out."""
    if not (file.name.lower().endswith(SUFFIX) and file.is_relative_to(root)):
        return False
    return not any(part.startswith(".") for part in file.relative_to(root).parts)


def check_inside(root: Path, file: Path) -> None:
    if not Path(os.path.realpath(file)).is_relative_to(root.resolve()):  # `resolve` raises on a loop
        raise FileError(f"{file} is a link to something outside the project. Copy it in instead.")


def _source_files(root: Path, unsaved: Mapping[Path, str]) -> list[Path]:
    if not (root / MANIFEST).exists() and not any(file.suffix.lower() == SUFFIX for file in root.iterdir()):
        raise FileError(f"{root} is not a project: it has no {MANIFEST} and no {SUFFIX} file.")
    files = []
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(folder, name) for name in names if name.lower().endswith(SUFFIX) and name[0] != "."]
        if len(files) > MOST_FILES:
            raise FileError(f"{root} has too many files: a project may have {MOST_FILES:,}.")
    files = list({*files, *(file for file in unsaved if is_source_of(root, file))})
    for file in [*files, root / MANIFEST]:
        check_inside(root, file)
    if not files:
        raise FileError(f"{root} has no {SUFFIX} file.")
    return sorted(files, key=lambda file: file.relative_to(root).as_posix())


def read_source(
    file: Path, root: Path, unsaved: Mapping[Path, str], found: list[Diagnostic]
) -> Source | None:
    name = file.relative_to(root).as_posix().encode(errors="replace").decode()
    if file in unsaved:
        return source_from(name, unsaved[file])
    if file.exists() and not file.is_file():
        raise FileError(f"{file} is not an ordinary file.")
    return decoded(name, file.read_bytes(), found)


def decoded(name: str, data: bytes, found: list[Diagnostic]) -> Source | None:
    try:
        text = data.decode()
        fault = data.find(0)  # UTF-16 with no byte-order mark decodes, but is full of zeros
    except UnicodeDecodeError as error:
        fault = error.start
    if fault < 0:
        return source_from(name, text)
    before = source_from(name, data[:fault].decode()).lines
    shown = source_from(name, data.decode(errors="replace").replace("\0", ""))
    hint = 'save it again with "Save As", choosing plain text and the encoding UTF-8'
    span = Span(shown, len(before), len(before[-1]) + 1)
    found.append(Diagnostic("encoding", "this file is not saved as UTF-8 text", span, hint))
    return None
