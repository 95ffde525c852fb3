"""The JSON Schemas of declarations, the manifest, and the stored files; and validation against them.

Those of the manifest, the theme, a card's style, the save and the record of printings are written by hand.
The rest are generated.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

_REFERENCE = re.compile(r'"\$ref": "([^"]+)\.json"')

_overrides: dict[str, str] = {}


def override(files: Mapping[str, object]) -> None:
    """Use these in place of the generated files, once another package has added words."""
    _overrides.update({name: json.dumps(schema) for name, schema in files.items()})
    for remembered in (_definitions, _quick, _thorough):
        remembered.cache_clear()


def is_valid(name: str, data: object) -> bool:
    return _quick(name).is_valid(data)  # type: ignore[no-any-return]


def first_violation(name: str, data: object) -> tuple[str, str] | None:
    """The path to the first place that breaks the schema, and how it does."""
    if sys.platform == "emscripten":  # jsonschema-rs does not run in a browser
        return first_violation_in_pure_python(name, data)
    import jsonschema_rs

    try:
        _quick(name).validate(data)
    except jsonschema_rs.ValidationError as error:
        return "/".join(map(str, error.instance_path)) or "its top", error.message
    return None


def first_violation_in_pure_python(name: str, data: object) -> tuple[str, str] | None:
    import fastjsonschema

    try:
        fastjsonschema.validate(_definitions()[name], data, use_default=False)
    except fastjsonschema.JsonSchemaValueException as error:
        return "/".join(error.path[1:]) or "its top", error.message.replace(error.name or "data", "it", 1)
    return None


def violations(name: str, data: object) -> list[ValidationError]:
    """How the data breaks the schema. jsonschema, slow to import and to run, is only asked about bad data."""
    return [] if is_valid(name, data) else list(_thorough(name).iter_errors(data))


@cache
def _definitions() -> dict[str, Any]:
    """All files as one. Across files, a validator copies `block.json` for each reference to it."""
    files = {file.name: file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.json"))}
    return {
        name.removesuffix(".json"): json.loads(_REFERENCE.sub(r'"$ref": "#/$defs/\1"', text))
        for name, text in (files | _overrides).items()
    }


def _schema(name: str) -> dict[str, Any]:
    return {"$defs": _definitions(), "$ref": f"#/$defs/{name}"}


@cache
def _quick(name: str) -> Any:
    import jsonschema_rs

    return jsonschema_rs.Draft202012Validator(_schema(name))


@cache
def _thorough(name: str) -> Draft202012Validator:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(_schema(name))
