"""Turn the sources in /game into bytecode. This runs in Pyodide."""

import io
import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

_HOME = Path("/game")

# Of the standard library, what neither the player nor NumPy imports.
_UNUSED = """
_pyrepl _pydatetime _pyio _strptime argparse bdb cProfile calendar cmd code compileall configparser dbm
doctest fileinput ftplib html/parser http imaplib mailbox modulefinder multiprocessing optparse pdb
pickletools plistlib poplib profile pstats pydoc smtplib socketserver sqlite3 symtable tarfile tomllib trace
unittest urllib/request urllib/robotparser wave wsgiref xml xmlrpc zoneinfo
"""
_FOR_ENTRY_POINTS = ("email", "importlib/metadata")
_CODECS = ("__init__", "aliases", "ascii", "cp437", "latin_1", "raw_unicode", "unicode_escape", "utf_")


def built() -> bytes:
    """A zip file. What is named `.xz` in it is for `sitecustomize.unpack`, once it has been compressed."""
    if (_HOME / "numpy").is_dir():
        return _zipped({"numpy.xz": marshal.dumps(_compiled(_sources()))})
    sys.path.insert(0, str(_HOME))
    import_module("questwright.export.player.pages").compile_the_templates()
    sources = _sources()
    has_entry_points = any(name.endswith("entry_points.txt") for name in sources)
    standard = _standard_library([*_UNUSED.split(), *([] if has_entry_points else _FOR_ENTRY_POINTS)])
    boot = {name: standard.pop(name) for name in list(standard) if name.startswith("encodings/")}
    boot["sitecustomize.py"] = Path("sitecustomize.py").read_bytes()
    code = marshal.dumps(_compiled(standard | sources))
    return _zipped({"boot.zip": _zipped(_compiled(boot)), "code.xz": code})


def _sources() -> dict[str, bytes]:
    files = (file for file in sorted(_HOME.rglob("*")) if file.is_file() and "__pycache__" not in file.parts)
    return {str(file.relative_to(_HOME)): file.read_bytes() for file in files}


def _standard_library(unused: list[str]) -> dict[str, bytes]:
    def is_used(name: str) -> bool:
        if name.startswith("encodings/"):
            return name.removeprefix("encodings/").startswith(_CODECS)
        return not any(name == f"{one}.py" or name.startswith(f"{one}/") for one in unused)

    with ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as library:
        names = (name for name in library.namelist() if name.endswith(".py") and is_used(name))
        return {name: library.read(name) for name in names}


def _compiled(files: dict[str, bytes]) -> dict[str, bytes]:
    made = {}
    for name, data in files.items():
        if name.endswith(".py"):
            code = compile(data, name, "exec", dont_inherit=True, optimize=2)  # no docstring is for players
            made[name + "c"] = MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
        else:
            made[name] = data
    return made


def _zipped(files: dict[str, bytes]) -> bytes:
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data)
    return buffer.getvalue()
