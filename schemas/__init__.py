"""The JSON Schemas of declarations, the manifest, the bundle and the save, and validation against them.

`manifest.json` and `save.json` are written by hand. The rest are generated from the vocabulary.
"""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jsonschema_rs

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

_BASE = "file:///questwright/schemas/"  # only a name for references to start from; nothing is fetched


def is_valid(name: str, data: object) -> bool:
    return _quick(name).is_valid(data)  # type: ignore[no-any-return]


def first_violation(name: str, data: object) -> tuple[str, str] | None:
    """The path to the first place that breaks the schema, and how it does."""
    try:
        _quick(name).validate(data)
    except jsonschema_rs.ValidationError as error:
        return "/".join(map(str, error.instance_path)) or "its top", error.message
    return None


def violations(name: str, data: object) -> list[ValidationError]:
    """How the data breaks the schema. jsonschema, slow to import and to run, is only asked about bad data."""
    return [] if is_valid(name, data) else list(_thorough(name).iter_errors(data))


@cache
def _schemas() -> dict[str, Any]:
    files = sorted(Path(__file__).parent.glob("*.json"))
    return {_BASE + file.name: json.loads(file.read_bytes()) for file in files}


@cache
def _registry() -> jsonschema_rs.Registry:
    return jsonschema_rs.Registry(list(_schemas().items()))


@cache
def _quick(name: str) -> Any:
    return jsonschema_rs.Draft202012Validator({"$ref": f"{_BASE}{name}.json"}, registry=_registry())


@cache
def _thorough(name: str) -> Draft202012Validator:
    from jsonschema import Draft202012Validator
    from referencing import Registry, Resource

    resources = [(uri, Resource.from_contents(schema)) for uri, schema in _schemas().items()]
    return Draft202012Validator(
        {"$ref": f"{_BASE}{name}.json"}, registry=Registry().with_resources(resources)
    )
