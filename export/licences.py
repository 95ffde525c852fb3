"""The notices that an export must carry, for the programs in it."""

import sysconfig
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from .archives import unzipped
from .downloads import NUMPY_VERSION, PYTHON, VERSION
from .sources import LIBRARIES


class Notice(NamedTuple):
    program: str
    text: str


def notices(numpy: bytes | None) -> Iterator[Notice]:
    source = f"Its source is at https://github.com/pyodide/pyodide/tree/{VERSION}.\n\n"
    yield Notice(f"Pyodide {VERSION}", source + _text(Path(__file__).with_name("licences") / "MPL-2.0.txt"))
    yield Notice(f"Python {PYTHON}, compiled and without the modules that no game uses", _pythons())
    for package in ("questwright", *LIBRARIES):
        about = distribution(package)
        files = [Path(str(file.locate())) for file in about.files or () if file.name.startswith("LICENSE")]
        yield Notice(f"{about.name} {about.version}", "\n\n".join(map(_text, files[:1])))
    if numpy:
        files_ = unzipped(numpy)
        texts = {data for name, data in files_.items() if ".dist-info/licenses/" in name}
        yield Notice(
            f"NumPy {NUMPY_VERSION}", "\n\n".join(sorted(one.decode(errors="replace") for one in texts))
        )


def _pythons() -> str:
    """Every version has the same. Windows keeps it a folder further up."""
    library = Path(sysconfig.get_path("stdlib"))
    files = [file for folder in (library, library.parent) if (file := folder / "LICENSE.txt").is_file()]
    return "\n\n".join(["See https://docs.python.org/3/license.html.", *map(_text, files[:1])])


def _text(file: Path) -> str:
    return file.read_text("utf-8", errors="replace")
