"""Start a project from a template."""

import json
import re
import unicodedata
from pathlib import Path

from ....compiler import compile_text
from ....runtime import FileError, SetupError
from ....runtime.files import write_atomically
from ....runtime.kernel.text import harmless

_TEMPLATES = Path(__file__).parents[2] / "templates"


def create_project(folder: Path, kind: str) -> list[Path]:
    """Returns the files, the main one first."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise SetupError(f"{folder} already exists. Choose another name, or an empty folder.")
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder} cannot be created: {error.strerror}.") from None
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", harmless(folder.resolve().name))) or [
        "untitled"
    ]
    title = " ".join(word[0].upper() + word[1:] for word in words)
    template = (_TEMPLATES / f"{kind}.qw").read_text(encoding="utf-8").replace("TITLE", title)
    text = template.replace("NAME", "_".join(words).lower())
    if compile_text(text).diagnostics:  # the folder's name is no name in the language, or the template has it
        text = template.replace("NAME", f"my_{kind}")
    manifest = f"title: {json.dumps(title, ensure_ascii=False)}\nauthors: []\nlanguage: en\n"
    files = {folder / f"{kind}.qw": text, folder / "questwright.yaml": manifest}
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)
