"""Write the files that come from the vocabulary: the schemas and the manual's word list.

Run `python tools/generate.py` after changing a word. A test fails while they are out of date.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from questwright.compiler.tables import table_word
from questwright.runtime.files import BUNDLE
from questwright.runtime.language import VOCABULARY
from questwright.runtime.words.schemas import schemas
from questwright.runtime.words.vocabulary import Word, summary

ROOT = Path(__file__).parent.parent


def generated() -> dict[Path, str]:
    files = schemas(VOCABULARY, BUNDLE.name, BUNDLE.version)
    texts = {
        ROOT / "schemas" / name: json.dumps(data, indent=1, ensure_ascii=False)
        for name, data in files.items()
    }
    texts[ROOT / "docs" / "words.md"] = "\n".join(word_list())
    return {path: text + "\n" for path, text in texts.items()}


def word_list() -> Iterator[str]:
    yield "# Word list"
    yield ""
    yield "Every word of the language. Replace what is in CAPITALS; what is in [brackets] may be left out."
    yield "This page is generated from the vocabulary by `tools/generate.py`."
    words = VOCABULARY.words
    yield from table(
        "Declarations",
        ["Write", "Meaning"],
        [[code(w.usage), w.help] for w in (*words, table_word(VOCABULARY)) if w.role == "declaration"],
    )
    members = [
        [code(word.usage), holders(word), word.help + " Required." * word.required]
        for word in words
        if word.role in ("field", "part")
    ]
    yield from table("Fields and parts", ["Write", "In", "Meaning"], members)
    instructions = [[code(w.usage), places(w.where), w.help] for w in words if w.role == "instruction"]
    yield from table("Instructions", ["Write", "Works", "Meaning"], instructions)
    values = [
        [code(thing.word), thing.kind.value_type, "anywhere", summary(type(thing))]
        for thing in VOCABULARY.things
    ]
    values += [
        [code(f"{value.of.upper()}.{value.name}".lstrip(".")), value.type, places(value.where), value.help]
        for value in VOCABULARY.values
    ]
    yield from table("Values", ["Write", "Type", "Works", "Meaning"], values)
    yield from table(
        "Moves", ["Type", "Meaning"], [[code(verb.usage), verb.help] for verb in VOCABULARY.verbs]
    )


def holders(member: Word) -> str:
    found = [holder for holder, members in VOCABULARY.members.items() if member in members.values()]
    names = ", ".join(dict.fromkeys(code(holder.leading[0]) for holder in found))
    return f"after {names}" if member.follows else names


def places(where: tuple[str, ...]) -> str:
    return " or ".join(VOCABULARY.contexts[context] for context in where) or "anywhere"


def code(text: str) -> str:
    return f"`{text}`"


def table(title: str, heads: list[str], rows: list[list[str]]) -> Iterator[str]:
    yield from ("", f"## {title}", "", f"| {' | '.join(heads)} |", "|---" * len(heads) + "|")
    yield from (f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
