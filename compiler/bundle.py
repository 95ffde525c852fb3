"""Put the bundle together, and write it as text."""

import json
from typing import Any, TypeAlias

from ..runtime.files import BUNDLE
from .project import Project
from .unit import Unit

Bundle: TypeAlias = dict[str, Any]


def assemble(project: Project, unit: Unit) -> Bundle:
    declarations = [{one.word.key: one.node} for one in unit.declarations if one.node is not None]
    return {"format": BUNDLE.name, "version": BUNDLE.version, **project.details, "declarations": declarations}


def bundle_text(bundle: Bundle) -> str:
    """JSON with one declaration on each line: easy to search and to compare, and quick to write."""
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    head = encode({key: value for key, value in bundle.items() if key != "declarations"})
    lines = ",\n".join(map(encode, bundle["declarations"]))
    return f'{head[:-1]}, "declarations": [\n{lines}\n]}}\n'
