"""Bring the catalogues in runtime/locale/ up to date with what the source says on screen and on paper.

Run `python tools/catalogues.py` after changing such a text, and translate the entries that it lists.
A test fails until then. `python tools/catalogues.py CODE` starts a language.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib
from babel.messages.plurals import get_plural
from jinja2 import Environment, nodes

from questwright.press.cards.phrases import paragraphs
from questwright.runtime.kernel.phrasebook import LOCALE, PAPER

ROOT = Path(__file__).parent.parent

# The functions that take a template, and which of their arguments it is. A phrasebook calls itself too.
SCREEN_TAKERS = {"tr": 0, "self": 0, "marked": 0, "because": 0, "note": 0, "confide": 1}
PAPER_TAKERS = ("phrases", "text", "line")


class Message(NamedTuple):
    context: str
    text: str
    plural: str = ""


def messages() -> set[Message]:
    readers = {
        "runtime/**/*.py": (_on_screen, _declared),
        "analysis/**/*.py": (_on_screen,),
        "cli/**/*.py": (_on_screen,),
        "table/**/*.py": (_on_screen,),
        "press/cards/**/*.py": (_on_paper, _declared),
        "press/guides/*.py": (_on_paper, _declared),
        "table/**/*.html": (_in_page,),
        "export/**/*.py": (_on_screen,),
        "export/**/*.html": (_in_page,),
        "compiler/library/*.qw": (_in_library,),
    }
    return {
        message
        for pattern, kinds in readers.items()
        for file in ROOT.glob(pattern)
        for read in kinds
        for message in read(file.read_text("utf-8"))
        if message.context or any(map(str.isalpha, message.text))
    }


def _calls(source: str) -> Iterator[tuple[str, ast.Call]]:
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call):
            yield getattr(call.func, "attr", None) or getattr(call.func, "id", ""), call


def _literals(*expressions: ast.expr) -> Iterator[str]:
    for expression in expressions:
        match expression:
            case ast.Constant(str(text)) if text:
                yield text
            case ast.IfExp(body=one, orelse=other):
                yield from _literals(one, other)
            case ast.Dict(values=values):
                yield from _literals(*values)


def _on_screen(source: str) -> Iterator[Message]:
    for name, call in _calls(source):
        if name == "plural" and len(forms := list(_literals(*call.args[:2]))) == 2:
            yield Message("", *forms)
        elif name in SCREEN_TAKERS and len(call.args) > SCREEN_TAKERS[name]:
            yield from (Message("", text) for text in _literals(call.args[SCREEN_TAKERS[name]]))


def _reads_a_node(call: ast.Call) -> bool:
    """`node.text(KEY)`, unlike `phrases.text(TEMPLATE)`."""
    called = ast.unparse(call.func)
    return called.endswith(".text") and not called.endswith(("phrases.text", "self.text"))


def _on_paper(source: str) -> Iterator[Message]:
    for name, call in _calls(source):
        for text in _literals(*call.args[:1]):
            if name in PAPER_TAKERS and not _reads_a_node(call):
                yield Message(PAPER, text)
            elif name == "paragraphs":
                yield from (Message(PAPER, str(one.template)) for one in paragraphs(text))


def _declared(source: str) -> Iterator[Message]:
    """Each `Phrase`, and what words are `printed` as."""
    for name, call in _calls(source):
        keywords = {keyword.arg: list(_literals(keyword.value)) for keyword in call.keywords}
        yield from (Message(PAPER, text) for text in keywords.get("printed", ()))
        if name == "Phrase":
            (context,) = keywords.get("context") or [PAPER]
            for text in _literals(call.args[0]):
                yield Message(context, text, *_literals(*call.args[1:2]))


def _in_page(source: str) -> Iterator[Message]:
    for call in Environment().parse(source).find_all(nodes.Call):
        count = {"tr": 1, "plural": 2}.get(getattr(call.node, "name", ""), 0)
        if forms := [one.value for one in call.args[:count] if isinstance(one, nodes.Const)]:
            yield Message("", *forms)


def _in_library(source: str) -> Iterator[Message]:
    return (Message("", text) for text in re.findall(r'(?m)^[^#"\n]*"(.*)"', source))


def start(file: Path) -> None:
    catalogue = polib.POFile()
    catalogue.metadata = {
        "Language": file.stem,
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": str(get_plural(file.stem)),
    }
    catalogue.save(str(file))


def update(file: Path, wanted: set[Message]) -> list[polib.POEntry]:
    """Rewrite the file, and return the entries that still need a translation.

    They are sorted and name no source file, so that changes merge.
    """
    catalogue = polib.pofile(str(file), wrapwidth=0)
    forms = int(re.findall(r"nplurals=(\d+)", catalogue.metadata["Plural-Forms"])[0])
    old = {Message(entry.msgctxt or "", entry.msgid, entry.msgid_plural): entry for entry in catalogue}
    catalogue[:] = [old.get(message) or _blank(message, forms) for message in sorted(wanted)]
    catalogue.save()
    return [entry for entry in catalogue if not entry.translated()]


def _blank(message: Message, forms: int) -> polib.POEntry:
    return polib.POEntry(
        msgctxt=message.context or None,
        msgid=message.text,
        msgid_plural=message.plural,
        msgstr_plural=dict.fromkeys(range(forms), "") if message.plural else {},
    )


if __name__ == "__main__":
    for path in (LOCALE / f"{code}.po" for code in sys.argv[1:]):
        if not path.exists():
            start(path)
    found = messages()
    for path in sorted(LOCALE.glob("*.po")):
        for missing in update(path, found):
            print(f"{path.name}: {missing.msgid}")
