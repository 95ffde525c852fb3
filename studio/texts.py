"""A file's bytes as the page has them, and back in the file's own manner."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from charset_normalizer import from_bytes

SUFFIXES = (".qw", ".yaml", ".yml", ".csv", ".tsv", ".po", ".typ", ".txt", ".md")

# What Windows programs save. Among all encodings, a few accents in English code are a matter of luck.
_LIKELY_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "cp932"]
_LINE_END = re.compile(r"\r\n?")


class Text(NamedTuple):
    text: str  # with \n, and no byte-order mark
    line_end: str = "\n"
    mark: bytes = b""
    is_guessed: bool = False  # it is not UTF-8

    def stored(self, text: str) -> bytes:
        """Another text in the manner of this one, but always as UTF-8."""
        return self.mark + text.replace("\n", self.line_end).encode()


def read_text(data: bytes) -> Text:
    text, is_guessed = _decoded(data)
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return Text(plain(text), max(counts, key=counts.__getitem__), mark, is_guessed)


def plain(text: str) -> str:
    """As it will be once it has been stored and read."""
    return _LINE_END.sub("\n", text).lstrip("\ufeff").replace("\0", "").encode(errors="replace").decode()


def _decoded(data: bytes) -> tuple[str, bool]:
    with suppress(UnicodeError):
        if 0 not in data:
            return data.decode(), False
    guess = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS).best()
    return str(guess) if guess else data.decode(errors="replace"), True
