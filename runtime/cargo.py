"""The files that a bundle carries: pictures, sounds, fonts and a layout.

Version 2 of a bundle is version 1 with `files`, each in base64 under its name in the project. They are
taken off as it loads, so that nothing which hashes, copies or sends a bundle pays for them.
"""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .files import BUNDLE, MEGABYTE
from .kernel.errors import FileError

MOST_FILES = 10_000

_LADEN = BUNDLE._replace(version=2)
_LONGEST_NAME, _DEEPEST = 1_000, 32
_UNFIT = re.compile(r"[\x00-\x1f\\\ud800-\udfff]|\A[A-Za-z]:")


def is_plain_name(name: str) -> bool:
    """Whether it leads straight down from a folder, on any system."""
    parts = name.split("/")
    is_short = len(name) <= _LONGEST_NAME and len(parts) <= _DEEPEST
    return is_short and not _UNFIT.search(name) and {"", ".", ".."}.isdisjoint(parts)


def laden_text(text: str, files: Mapping[str, bytes]) -> str:
    """A bundle's text with these files, one on each line. Raises `FileError` if it could not be loaded."""
    if not files:
        return text
    if len(files) > MOST_FILES:
        raise FileError(f"A bundle can carry {MOST_FILES:,} files, and this would have {len(files):,}.")
    head = text.replace(f'"version": {BUNDLE.version}', f'"version": {_LADEN.version}', 1)
    encoded = {name: b64encode(files[name]).decode() for name in sorted(files)}
    whole = head.rstrip().removesuffix("}") + f', "files": {json.dumps(encoded, indent=0)}}}\n'
    if room_beside(whole) < 0:
        raise FileError(f"This is too large for a bundle, which may have {BUNDLE.most_megabytes} MB.")
    return whole


def room_beside(text: str) -> int:
    """How many bytes of files a bundle with this text can carry."""
    return (BUNDLE.most_megabytes * MEGABYTE - len(text.encode(errors="replace"))) * 3 // 4


def unladen(bundle: Any, name: str) -> tuple[Any, Mapping[str, str]]:
    """The bundle in version 1, still to be checked, and its files. Raises `FileError`."""
    match bundle:
        case {"format": BUNDLE.name, "version": _LADEN.version, **rest}:
            files = rest.pop("files", None)
        case {"version": int(version)} if version > _LADEN.version:
            _LADEN.check(bundle, name)  # it refuses the bundle as too new
            return bundle, {}
        case _:
            return bundle, {}
    if not isinstance(files, dict) or len(files) > MOST_FILES:
        raise FileError(f"{name} is damaged at files: it should list up to {MOST_FILES:,} files by name.")
    for file, data in files.items():
        if not is_plain_name(file):
            raise FileError(f"{name} is damaged at files: {file[:160]!a} is no name within a project.")
        if not isinstance(data, str):
            raise _damaged(name, file)
    return {"format": BUNDLE.name, "version": BUNDLE.version, **rest}, files


def unpack(files: Mapping[str, str], folder: Path, name: str) -> None:
    """Into an empty folder. Raises `FileError`."""
    for file, data in files.items():
        try:
            target = (folder / file).resolve()
            if not target.is_relative_to(folder.resolve()):  # as with `nul.png` on Windows
                raise FileError(f"{name} carries {file}, a name that this system does not allow.")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(b64decode(data, validate=True))
        except OSError as error:
            raise FileError(f"{name} carries {file}, which cannot be unpacked: {error.strerror}.") from None
        except ValueError:
            raise _damaged(name, file) from None


def _damaged(name: str, file: str) -> FileError:
    return FileError(f"{name} is damaged: the file {file} in it cannot be read. Compile or fetch it again.")
