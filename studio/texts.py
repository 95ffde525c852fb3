"""A file's bytes as the page has them, and back in the file's own manner."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

SUFFIXES = (".qw", ".yaml", ".yml", ".csv", ".tsv", ".po", ".typ", ".txt", ".md")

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
        if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
            return data.decode("utf-32"), True
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return data.decode("utf-16"), True
        if data.count(0) > len(data) / 4:
            return data.decode("utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"), True
        return data.decode(), 0 in data
    # What is UTF-8 in it stays so. A stray byte is most likely from an older Windows program.
    text = data.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda stray: _western(ord(stray[0]) - 0xDC00), text), True


def _western(byte: int) -> str:
    return bytes([byte]).decode("cp1252", errors="replace")
