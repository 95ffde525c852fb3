"""A file's bytes as the page has them, and back."""

from codecs import BOM_UTF8

from ..compiler.project import decoded
from ..dsl.diagnostics import Diagnostic
from ..runtime import FileError

SUFFIXES = (".qw", ".yaml", ".yml", ".csv", ".tsv", ".po", ".typ", ".txt", ".md")


def text_of(name: str, data: bytes) -> str:
    """As the compiler reads it. Raises `FileError` where that would not."""
    found: list[Diagnostic] = []
    if source := decoded(name, data, found):
        return source.text
    raise FileError(f"{name}: {found[0].message}; {found[0].hint}.")


def stored(text: str, like: bytes) -> bytes:
    """Windows' line ends stay, and so does the mark without which Excel misreads a table."""
    data = text.replace("\0", "").encode(errors="replace")
    mark = BOM_UTF8 if like.startswith(BOM_UTF8) else b""
    return mark + (data.replace(b"\n", b"\r\n") if b"\r\n" in like else data)
