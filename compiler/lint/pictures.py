"""Pictures and sounds that could not be shown, printed or played."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from ...dsl.diagnostics import Diagnostic, Span
from ...runtime.common.media import check
from ...runtime.common.pictures import FILES, SOUNDS, MediaError, Medium, MissingMediaError, files_named
from ...runtime.kernel.text import closest
from ..unit import Unit
from ..validation import field_span

_MOST_LOOKED_AT = 5_000  # a single file may lie in a folder that holds all that its writer has


def lint(unit: Unit) -> None:
    if unit.pictures_in is None:
        return
    stocks = {medium: _Stock(unit.pictures_in, medium) for medium in FILES.values()}
    for key, name, span in _named(unit):
        try:
            check(unit.pictures_in, key, name)
        except MediaError as error:
            medium = FILES[key]
            guess = stocks[medium].nearest(name) if isinstance(error, MissingMediaError) else None
            unit.found.append(
                Diagnostic(
                    "sound-file" if medium is SOUNDS else "picture-file",
                    f"the {medium.noun} `{name}` {error.fault}",
                    span,
                    f"did you mean `{guess}`?" if guess else error.hint,
                    severity="warning",
                    replacement=guess and f'"{guess}"',
                )
            )


def _named(unit: Unit) -> Iterator[tuple[str, str, Span]]:
    for uses in unit.uses.values():
        if uses and not unit.vocabulary.members[uses[0][0].word].keys().isdisjoint(FILES):
            for node, holder in uses:
                yield from ((key, name, field_span(holder, key)) for key, name in files_named(node))


class _Stock:
    """The files of a medium that the project does have."""

    def __init__(self, root: Path, medium: Medium) -> None:
        self._root = root
        self._medium = medium

    def nearest(self, name: str) -> str | None:
        """One of the same name in other capitals, another folder or another format; or else a slip."""
        stem = closest(_stem(name.replace("\\", "/")), self._by_stem)
        return (closest(name, self._by_stem[stem]) or self._by_stem[stem][0]) if stem else None

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for file in islice(self._entries(), _MOST_LOOKED_AT):
            if file.suffix.lower() in self._medium.types:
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
