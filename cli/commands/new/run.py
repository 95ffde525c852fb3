"""Start a project from a template, or from a shipped game."""

import json
import re
import unicodedata
from itertools import product
from pathlib import Path

from ....compiler import compile_text
from ....dsl.prose import escaped
from ....runtime import FileError, SetupError
from ....runtime.files import write_atomically
from ....runtime.kernel.text import harmless
from ...paths import SHIPPED

_TEMPLATES = Path(__file__).parents[2] / "templates"
_LONGEST_TITLE = 200


def create_project(folder: Path, kind: str, title: str | None) -> list[Path]:
    """Returns the files, the main one first."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", _tidy(folder.resolve().name))) or ["untitled"]
    plain_title = " ".join(word[0].upper() + word[1:] for word in words)
    title = _tidy(title or "")[:_LONGEST_TITLE] or plain_title
    template = (_TEMPLATES / f"{kind}.qw").read_text(encoding="utf-8")
    # The folder's name may be no name in the language.
    for heading, name in product(
        (escaped(title).replace('"', '\\"'), plain_title), ("_".join(words).lower(), f"my_{kind}")
    ):
        text = template.replace("NAME", name).replace("TITLE", heading)
        if not compile_text(text).diagnostics:
            break
    manifest = f"title: {json.dumps(title, ensure_ascii=False)}\nauthors: []\nlanguage: en\n"
    return _fill(folder, {Path(f"{kind}.qw"): text.encode(), Path("questwright.yaml"): manifest.encode()})


def copy_game(folder: Path, game: str) -> list[Path]:
    files = sorted(
        filter(Path.is_file, (SHIPPED / game).rglob("*")), key=lambda one: (one.suffix != ".qw", one)
    )
    return _fill(folder, {file.relative_to(SHIPPED / game): file.read_bytes() for file in files})


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", harmless(text)).split())


def _fill(folder: Path, files: dict[Path, bytes]) -> list[Path]:
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise SetupError(f"{folder} already exists. Choose another name, or an empty folder.")
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder} cannot be created: {error.strerror}.") from None
    for name, content in files.items():
        write_atomically(folder / name, content)
    return [folder / name for name in files]
