"""Finished proofs, as files in the user's cache folder. One that is damaged counts as missing."""

import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
import oxidd
from platformdirs import user_cache_path

from ...runtime import FileError
from ...runtime.files import MEGABYTE, write_atomically
from .messages import FinalReport, Request

VARIABLE, OFF = "QUESTWRIGHT_CACHE", "off"
MOST_BYTES = 64 * MEGABYTE
MOST_ENTRIES = 500

_PACKAGE = Path(__file__).parents[2]
_DECIDING = ("analysis", "runtime")  # the folders whose code decides a proof
_ENTRIES = "[0-9a-f]" * 64 + ".proof"
_SEAL = sha256().digest_size


def find(request: Request) -> FinalReport | None:
    with suppress(OSError, ValueError, zlib.error):
        if (path := _path(request)) and path.is_file() and path.stat().st_size <= MOST_BYTES:
            stored = path.read_bytes()
            if stored[:_SEAL] == _seal(path, packed := stored[_SEAL:]):
                with suppress(OSError):
                    os.utime(path)  # what was used last is dropped last
                result: FinalReport = msgspec.json.decode(zlib.decompress(packed), type=FinalReport)
                return result
    return None


def store(request: Request, result: FinalReport) -> None:
    with suppress(OSError, FileError):
        if (path := _path(request)) and (path.is_file() or not path.exists()):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            packed = zlib.compress(msgspec.json.encode(result))
            write_atomically(path, _seal(path, packed) + packed, is_private=True)
            _trim(path.parent)


def _path(request: Request) -> Path | None:
    chosen = os.environ.get(VARIABLE)
    if chosen == OFF:
        return None
    folder = Path(chosen) if chosen else user_cache_path("questwright", appauthor=False)
    return folder / f"{sha256(_prover() + msgspec.json.encode(request)).hexdigest()}.proof"


@cache
def _prover() -> bytes:
    """Its source, as a clone changes without a new version number."""
    digest = sha256(f"{sys.version} {oxidd.__version__}".encode())
    for folder in _DECIDING:
        for file in sorted((_PACKAGE / folder).rglob("*.p[yo]")):
            digest.update(file.read_bytes())
    return digest.digest()


def _seal(path: Path, packed: bytes) -> bytes:
    """It also shows up a sound entry under another's name."""
    return sha256(path.name.encode() + packed).digest()


def _trim(folder: Path) -> None:
    entries = []
    for path in folder.glob(_ENTRIES):
        with suppress(OSError):  # another program may be trimming too
            entries.append((path, path.stat()))
    entries.sort(key=lambda entry: entry[1].st_mtime_ns, reverse=True)
    total = 0
    for number, (path, status) in enumerate(entries):
        total += status.st_size
        if total > MOST_BYTES or number >= MOST_ENTRIES:
            with suppress(OSError):
                path.unlink()
