"""What plays the game in the page: Pyodide, and Python code that is already compiled for it.

Compiling at each start would take longer than all the rest. Only Pyodide's own Python can do it beforehand,
so Deno runs that once, and the result is cached.
"""

import gzip
import lzma
import os
import subprocess
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from deno import find_deno_bin

from ..runtime import QuestwrightError
from ..runtime.caching import Cache
from ..runtime.files import MEGABYTE
from .archives import unzipped, zipped
from .sources import of_numpy, of_the_player

_SCRIPTS = Path(__file__).with_name("precompiling")
_AS_THEY_ARE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_CACHE = Cache("engine", 100 * MEGABYTE, 8)


def engine(pyodide: Mapping[str, bytes], systems: list[str], numpy: bytes | None) -> dict[str, bytes]:
    """The files that `static/worker.js` starts from. `systems` are those of other packages."""
    files = _built(pyodide, of_the_player(systems), _AS_THEY_ARE)
    return files | (_built(pyodide, of_numpy(numpy), ()) if numpy else {})


def _built(
    pyodide: Mapping[str, bytes], sources: Mapping[str, bytes], own: tuple[str, ...]
) -> dict[str, bytes]:
    """`own` are the files of Pyodide's that go with it. A browser unpacks gzip, and Python the denser xz."""
    scripts = {file.name: file.read_bytes() for file in sorted(_SCRIPTS.glob("*.*"))}
    inputs = {**pyodide, **scripts, "sources.zip": zipped(dict(sorted(sources.items())))}
    key = b"".join(sha256(data).digest() for data in (*inputs.values(), Path(__file__).read_bytes()))
    if not (built := _CACHE.find(key)):
        files = {name: pyodide[name] for name in own} | _precompiled(inputs)
        for name, data in files.items():
            files[name] = lzma.compress(data) if name.endswith(".xz") else gzip.compress(data, mtime=0)
        _CACHE.store(key, built := zipped(files))
    return unzipped(built)


def _precompiled(inputs: Mapping[str, bytes]) -> dict[str, bytes]:
    with TemporaryDirectory() as scratch:
        for name, data in inputs.items():
            Path(scratch, name).write_bytes(data)
        options = ["--no-config", "--no-remote", "--no-npm", "--allow-read=.", "--allow-write=."]
        done = subprocess.run(
            [find_deno_bin(), "run", *options, "main.mjs"],
            cwd=os.path.realpath(scratch),
            env={**os.environ, "DENO_DIR": scratch, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if done.returncode:
            last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise QuestwrightError(f"The game's player could not be built: {last_words or 'Deno has ended'}.")
        return unzipped(Path(scratch, "built.zip").read_bytes())
