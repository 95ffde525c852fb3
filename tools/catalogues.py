"""Bring the catalogues in runtime/locale/ up to date with what the source says to players.

Run `python tools/catalogues.py` after changing such a text, and translate the entries that it lists.
A test fails until then. To start a language, first create its file with the header of another.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib
from jinja2 import Environment, nodes

from questwright.runtime.kernel.phrasebook import LOCALE

ROOT = Path(__file__).parent.parent
SOURCES = ("runtime/**/*.py", "analysis/**/*.py", "cli/**/*.py", "table/**/*.html", "compiler/library/*.qw")

# The functions that take a template, and which of their arguments it is. A phrasebook calls itself too.
TAKERS = {"tr": 0, "self": 0, "marked": 0, "because": 0, "note": 0, "confide": 1}


class Template(NamedTuple):
    text: str
    plural: str = ""


def templates() -> dict[Template, list[str]]:
    """Each template, with the files that have it."""
    found: dict[Template, list[str]] = defaultdict(list)
    readers = {".py": _in_python, ".html": _in_page, ".qw": _in_library}
    for file in sorted(file for pattern in SOURCES for file in ROOT.glob(pattern)):
        for template in dict.fromkeys(readers[file.suffix](file.read_text("utf-8"))):
            if any(map(str.isalpha, template.text)):
                found[template].append(file.relative_to(ROOT).as_posix())
    return found


def _in_python(source: str) -> Iterator[Template]:
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call):
            name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
            if name == "plural" and len(forms := [t for one in call.args[:2] for t in _literals(one)]) == 2:
                yield Template(*forms)
            elif name in TAKERS and len(call.args) > TAKERS[name]:
                yield from map(Template, _literals(call.args[TAKERS[name]]))


def _literals(node: ast.expr) -> list[str]:
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.IfExp(body=one, orelse=other):
            return _literals(one) + _literals(other)
    return []


def _in_page(source: str) -> Iterator[Template]:
    for call in Environment().parse(source).find_all(nodes.Call):
        count = {"tr": 1, "plural": 2}.get(getattr(call.node, "name", ""), 0)
        if forms := [one.value for one in call.args[:count] if isinstance(one, nodes.Const)]:
            yield Template(*forms)


def _in_library(source: str) -> Iterator[Template]:
    return map(Template, re.findall(r'(?m)^[^#"\n]*"(.*)"', source))


def update(file: Path, wanted: dict[Template, list[str]]) -> list[polib.POEntry]:
    """Rewrite the file, and return the entries that still need a translation."""
    catalogue = polib.pofile(str(file), wrapwidth=0)
    old = {Template(entry.msgid, entry.msgid_plural): entry for entry in catalogue}
    catalogue.clear()
    for template in sorted(wanted):
        forms = {0: "", 1: ""} if template.plural else {}
        entry = old.pop(template, None) or polib.POEntry(
            msgid=template.text, msgid_plural=template.plural, msgstr_plural=forms
        )
        entry.occurrences = []
        catalogue.append(entry)
    catalogue.save()
    return [entry for entry in catalogue if not entry.translated()]


if __name__ == "__main__":
    found = templates()
    for path in sorted(LOCALE.glob("*.po")):
        for missing in update(path, found):
            print(f"{path.name}: {missing.msgid}")
