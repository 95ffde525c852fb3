"""Put the bundle together, and write it as text."""

import json
from collections.abc import Iterator
from typing import Any, TypeAlias

from ..runtime import FileError
from ..runtime.files import BUNDLE, MEGABYTE
from ..runtime.plugins import PLUGINS
from .project import Project
from .unit import Unit

Bundle: TypeAlias = dict[str, Any]


def assemble(project: Project, unit: Unit) -> Bundle:
    declarations = [{one.word.key: one.node.data} for one in unit.declarations if one.node is not None]
    bundle: Bundle = {"format": BUNDLE.name, "version": BUNDLE.version, **project.details}
    used = {one.word for one in unit.declarations}
    if systems := [name for name, system in PLUGINS.items() if not used.isdisjoint(system.words.words)]:
        bundle["systems"] = systems
    return bundle | {"declarations": declarations}


def bundle_text(bundle: Bundle) -> str:
    """JSON with one declaration on each line: easy to search and to compare, and quick to write.

    Raises `FileError` if it would be too large to load again.
    """
    pieces, room = [], BUNDLE.most_megabytes * MEGABYTE
    for piece in _pieces(bundle):
        pieces.append(piece)
        room -= len(piece.encode(errors="replace"))
        if room < 0:
            raise FileError(f"This is too large for a bundle, which may have {BUNDLE.most_megabytes} MB.")
    return "".join(pieces)


def _pieces(bundle: Bundle) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    head = encode({key: value for key, value in bundle.items() if key != "declarations"})
    yield f'{head[:-1]}, "declarations": [\n'
    for index, declaration in enumerate(bundle["declarations"]):
        yield ",\n" * bool(index) + encode(declaration)
    yield "\n]}\n"
