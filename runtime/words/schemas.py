"""The JSON Schemas of declarations and instructions, as the vocabulary implies them.

Nodes are told apart by their one key, never by `oneOf`, which takes exponential time on nested blocks.
"""

from collections import defaultdict

from .plurals import PICKS
from .slots import EXPRESSION, STRING, Schema, Whole, Wording, array, record
from .vocabulary import Body, Vocabulary, Word

_DRAFT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_BLOCK = {"$ref": "block.json"}


def schemas(vocabulary: Vocabulary, bundle_format: str, version: int) -> dict[str, Schema]:
    """Each generated file of `schemas/`, by name."""
    declarations = vocabulary.declarations
    instructions = {key: _node(vocabulary, word) for key, word in vocabulary.instructions.items()}
    bundle = record(
        ["format", "version", "declarations"],
        format={"const": bundle_format},
        version={"const": version},
        title=STRING,
        authors=array(STRING),
        language=STRING,
        theme={"$ref": "theme.json"},
        systems=array(STRING),
        declarations=array(_keyed({key: {"$ref": f"{key}.json"} for key in declarations})),
    )
    files = {key: _node(vocabulary, word) for key, word in declarations.items()}
    files |= {"block": array(_keyed(instructions)), "bundle": bundle, "wording": _wording()}
    return {f"{name}.json": _DRAFT | schema for name, schema in files.items()}


def _wording() -> Schema:
    plural = {
        "counts": array(EXPRESSION),
        "picks": {"type": "string", "pattern": f"^[0-9]{{{PICKS}}}$"},
        "forms": array(Wording().schema(), minItems=1),
    }
    style = {"enum": ["bold", "italic", "bold italic"]}
    piece = record([], text=STRING, value=EXPRESSION, style=style, **plural)
    return {"type": ["string", "array"], "items": piece | {"dependentRequired": {"forms": list(plural)}}}


def _keyed(nodes: dict[str, Schema]) -> Schema:
    return {**record([]), "properties": nodes, "minProperties": 1, "maxProperties": 1}


def _node(vocabulary: Vocabulary, word: Word) -> Schema:
    properties = {"line": Whole(1).schema()} | {key: slot.schema() for key, slot in word.slots.items()}
    required = ["line"]
    required += [e.text for part in word.stretches if not part.optional for e in part.elements if e.is_slot]
    if word.role == "declaration":
        properties["file"] = STRING
        required.append("file")
    parts: dict[str, dict[str, Schema]] = defaultdict(dict)
    for member in vocabulary.members[word].values():
        if member.role == "field":
            properties[member.key] = {"description": member.help, **member.slots[member.key].schema()}
        else:
            parts[member.into][member.key] = _node(vocabulary, member)
            keyed = _keyed(parts[member.into])
            properties[member.into] = array(keyed, minItems=1) if member.many else keyed
        if member.required and member.into not in required:
            required.append(member.into)
    if word.body is not Body.NONE:
        properties["body"] = _BLOCK
    return {"description": word.help, **record(required), "properties": properties}
