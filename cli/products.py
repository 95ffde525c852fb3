"""The files that commands make. Each says what it is, so that it replaces only an earlier one of its kind."""

import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..runtime import FileError, SetupError
from ..runtime.files import BUNDLE, MEGABYTE, write_atomically

_SOURCE_SUFFIXES = (".qw", ".yaml", ".yml", ".csv", ".tsv", ".xlsx", ".ods", ".po")
_PNG_END = 12  # the length of its last chunk


class Product(NamedTuple):
    noun: str
    sign: bytes = b""  # a pattern by which one is known without a stamp

    @property
    def stamp(self) -> bytes:
        return f"Questwright {self.noun}; made anew each time".encode()

    def check(self, file: Path) -> None:
        """Raises unless the file may be written. A slip of the shell must not cost a writer's work."""
        refuse_source_name(file)
        try:
            if not file.is_file() or not (size := file.stat().st_size):
                return
            with file.open("rb") as stream:
                start = stream.read(MEGABYTE)
                stream.seek(max(0, size - MEGABYTE))
                ends = start + stream.read()
        except OSError as error:
            raise FileError(f"{file} cannot be read: {error.strerror}.") from None
        if self.stamp not in ends and not (self.sign and re.search(self.sign, ends)):
            raise SetupError(
                f"{file} already exists, and is no {self.noun} that Questwright has made. "
                "It is left as it is: choose another name, or delete it first."
            )

    def remove(self, file: Path) -> None:
        """Only if it is one of these."""
        with suppress(OSError, FileError, SetupError):
            self.check(file)
            if file.stat().st_size:
                file.unlink()

    def write(self, file: Path, content: str | bytes) -> None:
        self.check(file)
        data = content.encode(errors="replace") if isinstance(content, str) else content
        write_atomically(file, self._stamped(data))

    def _stamped(self, data: bytes) -> bytes:
        """With the stamp as a comment, in the formats that have them."""
        if data.startswith(b"\x89PNG"):
            chunk = b"tEXtComment\0" + self.stamp
            framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
            return data[:-_PNG_END] + framed + data[-_PNG_END:]
        if data.startswith(b"%PDF"):
            body, keyword, rest = data.rpartition(b"startxref")
            return body + b"%" + self.stamp + b"\n" + keyword + rest
        if data.startswith(b"PK"):  # one without a comment, whose length comes last
            return data[:-2] + len(self.stamp).to_bytes(2, "little") + self.stamp
        if data.startswith(b"<"):
            return data.rstrip() + b"\n<!-- " + self.stamp + b" -->\n"
        return data


COMPILED = Product("bundle", rb'"format"\s*:\s*"%b"' % BUNDLE.name.encode())
STORY_MAP = Product("story map", rb"\Adigraph story \{\s+graph \[rankdir=LR, ranksep=")
REPORT = Product("report")
EXPORT = Product("export")
PRINTED_BOX = Product("print-and-play file")
CARD_SHEET = Product("card sheet")
SHOP_FILE = Product("file for a print shop")
SAVED_OBJECT = Product("saved object", rb'\A\{\s+"SaveName": ".*",\s+"ObjectStates"')


def is_source_name(file: Path) -> bool:
    return file.suffix.lower() in _SOURCE_SUFFIXES


def refuse_source_name(file: Path) -> None:
    if is_source_name(file.resolve()):
        raise SetupError(
            f"{file} is the name of a source file. Choose another, such as {file.with_suffix('.json')}."
        )
