"""Pictures that could not be shown or printed."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.tree import Statement, String
from ...runtime.common.pictures import PICTURE, PICTURE_TYPES, MissingPictureError, PictureError
from ...runtime.kernel.text import closest
from ..unit import Unit

_MOST_LOOKED_AT = 5_000  # a single file may lie in a folder that holds all that its writer has


def lint(unit: Unit) -> None:
    if unit.pictures_in is None:
        return
    stock = _Stock(unit.pictures_in)
    for name, span in _named(unit):
        from ...runtime.common.images import sound_picture

        try:
            sound_picture(unit.pictures_in, name)
        except PictureError as error:
            guess = stock.nearest(name) if isinstance(error, MissingPictureError) else None
            message = f"the picture `{name}` {error.fault}"
            hint = f"did you mean `{guess}`?" if guess else error.hint
            unit.found.append(
                Diagnostic(
                    "picture-file",
                    message,
                    span,
                    hint,
                    severity="warning",
                    replacement=guess and f'"{guess}"',
                )
            )


def _named(unit: Unit) -> Iterator[tuple[str, Span]]:
    for uses in unit.uses.values():
        if uses and PICTURE in unit.vocabulary.members[uses[0][0].word]:
            yield from ((name, _place(holder)) for node, holder in uses if (name := node.text(PICTURE)))


def _place(holder: Statement) -> Span:
    """That of the name of its picture."""
    for line in holder.block or ():
        match line:
            case Statement(block=[Statement(terms=[String()]) as value]) if line.word == PICTURE:
                return value.head
    return holder.head


class _Stock:
    """The pictures that the project does have."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def nearest(self, name: str) -> str | None:
        """One of the same name in other capitals, another folder or another format; or else a slip."""
        stem = closest(_stem(name.replace("\\", "/")), self._by_stem)
        return (closest(name, self._by_stem[stem]) or self._by_stem[stem][0]) if stem else None

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for file in islice(self._entries(), _MOST_LOOKED_AT):
            if file.suffix.lower() in PICTURE_TYPES:
                name = unicodedata.normalize("NFC", file.relative_to(self._root).as_posix())
                found.setdefault(_stem(name), []).append(name.encode(errors="replace").decode())
        return found

    def _entries(self) -> Iterator[Path]:
        """The shallowest first. Links and what is hidden are left out."""
        folders = [self._root]
        for folder in folders:
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    if not (entry.name.startswith(".") or entry.is_symlink()):
                        folders += [folder / entry.name] if entry.is_dir() else []
                        yield folder / entry.name


def _stem(name: str) -> str:
    return PurePosixPath(name).stem.casefold()
