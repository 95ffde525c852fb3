"""A typeface's files: in the project's `fonts` folder, or installed as a `fontpkg` package."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from ..runtime import FileError
from ..runtime.kernel.text import folded

FOLDER = "fonts"
BUILT_IN = "Libertinus Serif"  # Typst has it, and a browser takes one like it

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_WITHOUT_METRICS = SimpleNamespace(usWeightClass=400, fsSelection=0)  # as old fonts for the Mac are


class FontFile(NamedTuple):
    path: Path
    number: int  # within a collection
    family: str
    weights: tuple[int, int]  # the lightest and the heaviest
    is_italic: bool
    x_height: float  # in em; 0 if it does not say


def typeface(root: Path, family: str) -> list[FontFile]:
    """Its files, the plainest first. Raises `FileError` if there are none."""
    if folded(family) == folded(BUILT_IN):
        return []
    files = [one for one in _in_the_project(root) if folded(one.family) == folded(family)]
    for name, paths in _installed().items() if not files else ():
        files += _described(paths) if folded(name) == folded(family) else []
    if not files:
        raise FileError(f"The theme's typeface {family} is neither in the folder `{FOLDER}` nor installed.")
    return sorted(files, key=lambda one: (one.is_italic, abs(one.weights[0] - 400)))


def families(root: Path) -> list[str]:
    return sorted({BUILT_IN, *_installed(), *(one.family for one in _in_the_project(root))})


def damaged(root: Path) -> list[Path]:
    """The project's font files that give no typeface. Hidden ones are a file manager's notes."""
    return [one for one in _own_files(root) if not one.name.startswith(".") and not _described([one])]


def _in_the_project(root: Path) -> list[FontFile]:
    return _described(_own_files(root))


def _own_files(root: Path) -> list[Path]:
    files = (file for file in sorted((root / FOLDER).rglob("*")) if file.suffix.lower() in _SUFFIXES)
    return [one for one in files if one.is_file() and one.resolve().is_relative_to(root.resolve())]


def _installed() -> dict[str, list[Path]]:
    import fontpkg

    return {one.name: [file.path for file in one.files] for one in fontpkg.families().values()}


def _described(paths: Iterable[Path]) -> list[FontFile]:
    return [font for path in paths for font in _fonts_in(path, path.stat().st_mtime_ns)]


@lru_cache(maxsize=1_024)
def _fonts_in(path: Path, edition: int) -> list[FontFile]:
    """None, if it is damaged."""
    from fontTools.ttLib import TTCollection, TTFont

    logging.getLogger("fontTools").setLevel(logging.CRITICAL)  # it remarks on what no writer can mend
    try:
        with path.open("rb") as file:
            is_a_collection = file.read(4) == b"ttcf"
            file.seek(0)
            fonts = TTCollection(file, lazy=True).fonts if is_a_collection else [TTFont(file, lazy=True)]
            found = []
            for index, font in enumerate(fonts):
                if any(one.offset + one.length > path.stat().st_size for one in font.reader.tables.values()):
                    return []  # cut short
                metrics = font.get("OS/2", _WITHOUT_METRICS)
                axes = font["fvar"].axes if "fvar" in font else ()
                ranges = [(int(one.minValue), int(one.maxValue)) for one in axes if one.axisTag == "wght"]
                weights = ranges[0] if ranges else (metrics.usWeightClass, metrics.usWeightClass)
                height = getattr(metrics, "sxHeight", 0) / font["head"].unitsPerEm
                family = font["name"].getBestFamilyName() or path.stem
                found.append(FontFile(path, index, family, weights, bool(metrics.fsSelection & 1), height))
            return found
    except Exception:  # fontTools has no one error for a damaged file
        return []
