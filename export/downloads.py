"""What an export holds that is not installed: Pyodide, and NumPy for it. Each is pinned, and fetched once."""

import logging
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from ..runtime import FileError, SetupError
from ..runtime.files import write_atomically

VERSION, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
NUMPY_VERSION = "2.6.0"
NUMPY = f"numpy-{NUMPY_VERSION}-cp314-cp314-{PLATFORM}.whl"
NUMPY_HASH = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"

_PATIENCE = 30  # seconds without an answer
_BY_HAND = (
    f"run `npm install pyodide@{VERSION}`, on any computer, and export with `--runtime node_modules/pyodide`"
)
_PIP = [
    *("download", f"numpy=={NUMPY_VERSION}", "--no-deps", "--only-binary", ":all:"),
    *("--python-version", PYTHON, "--platform", PLATFORM),
]


def pyodide(cache: Path, given: Path | None) -> Mapping[str, bytes]:
    """Its files by name. Those that are `given` are kept too, for the next export. Raises `SetupError`."""
    folder = cache / f"pyodide-{VERSION}"
    if not given:
        return {name: _fetched(name, folder) for name in HASHES}
    files = {}
    for name, digest in HASHES.items():
        if not (data := _if_sound(given / name, digest)):
            fault = "is of another version, or damaged" if (given / name).is_file() else "is missing"
            raise SetupError(f"{given / name} {fault}. An export needs Pyodide {VERSION}: {_BY_HAND}.")
        files[name] = data
        _keep(folder / name, data)
    return files


def numpy(cache: Path, given: Path | None) -> bytes:
    """Its wheel, from wherever pip gets packages. Raises `SetupError`."""
    for folder in filter(None, (given, cache)):
        if data := _if_sound(folder / NUMPY, NUMPY_HASH):
            return data
    with TemporaryDirectory() as scratch:
        options = ["--dest", scratch, "--retries", "1", "--timeout", str(_PATIENCE), "--no-input"]
        subprocess.run([sys.executable, "-m", "pip", *_PIP, *options], capture_output=True, check=False)
        if not (data := _if_sound(Path(scratch, NUMPY), NUMPY_HASH)):
            raise SetupError(
                f"NumPy could not be fetched. On any computer, `pip {' '.join(_PIP)}` gets it; "
                "put that file into the folder that you give as --runtime."
            )
    _keep(cache / NUMPY, data)
    return data


def _fetched(name: str, folder: Path) -> bytes:
    pooch.get_logger().setLevel(logging.ERROR)
    downloader = pooch.HTTPDownloader(timeout=_PATIENCE)
    try:
        return Path(
            pooch.retrieve(DISTRIBUTION + name, HASHES[name], name, folder, None, downloader)
        ).read_bytes()
    except (OSError, ValueError) as error:
        cause = (
            "what came is not the file" if type(error) is ValueError else "no connection, or no room for it"
        )
        raise SetupError(
            f"The first export fetches Pyodide, which plays the game in the browser, from {DISTRIBUTION}. "
            f"That failed: {cause}. Try again; or {_BY_HAND}."
        ) from None


def _if_sound(file: Path, digest: str) -> bytes | None:
    try:
        data = file.read_bytes()
    except OSError:
        return None
    return data if sha256(data).hexdigest() == digest else None


def _keep(file: Path, data: bytes) -> None:
    """A cache that cannot be written only costs time."""
    with suppress(OSError, FileError):
        if not _if_sound(file, sha256(data).hexdigest()):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, data)
