"""Checking again after an edit gives what a fresh compilation gives, with less work."""

import random
import re

import pytest

from questwright.compiler import Project, compile_project, read_project
from questwright.compiler.lowering import Lowering
from questwright.compiler.project import source_from
from questwright.compiler.rechecking import Rechecker
from support import EXAMPLES, RULE_FILES, SHIPPED, TESTS, TIDE_MILL, short_name

ONE_OF_EACH_SYSTEM = list({file.parent: file for file in RULE_FILES}.values())
PROJECTS = [*EXAMPLES, *SHIPPED, *ONE_OF_EACH_SYSTEM, *sorted((TESTS / "diagnostics").glob("*.qw"))]
EDITED_LINES = 8_000  # in all, for each project: so a long one is edited less often


def project_of(texts):
    return Project(tuple(source_from(name, text) for name, text in texts.items()))


def described(diagnostics):
    return [(one.to_json(), one.span.length, one.replacement) for one in diagnostics]


def edited(text, rng):
    lines = text.split("\n")
    at, other = rng.randrange(len(lines)), rng.choice(lines)
    line, column = lines[at], rng.randint(0, len(lines[at]))
    word = rng.choice(re.findall(r"\w+", line) or ["x"])
    top = rng.choice([index for index, one in enumerate(lines) if one[:1].isalpha()] or [0])
    end = next((index for index in range(top + 1, len(lines)) if lines[index][:1].isalpha()), len(lines))
    match rng.randrange(10):
        case 0:
            del lines[at]
        case 1:
            lines.insert(at, other)
        case 2:
            lines[at] = line[:column] + rng.choice('x ,:()"#>\n\t{é') + line[column:]
        case 3:
            lines[at] = line[:column]
        case 4:
            lines[at] = line.replace(word, rng.choice(re.findall(r"\w+", text) or ["x"]), 1)
        case 5:
            lines[at] = rng.choice([line.lstrip(), "  " + line, line[2:]])
        case 6:
            del lines[top:end]
        case 7:
            lines += lines[top:end]
        case 8:  # a name that was in use now means something else, or shadows a standard one
            lines.insert(top, f"{rng.choice(['flag', 'item', 'routine', 'card'])} {word}")
        case 9:
            lines[top] = re.sub(r"^\w+", rng.choice(["flag", "counter", "item", "token"]), lines[top])
    return "\n".join(lines)


@pytest.mark.parametrize("path", PROJECTS, ids=short_name)
def test_after_random_edits_the_diagnostics_are_those_of_a_fresh_compilation(path):
    rng, rechecker = random.Random(path.name), Rechecker()
    files = [*sorted(path.parent.glob("_*.qw")), path] if path in RULE_FILES else [path]
    texts = original = {one.name: one.text for file in files for one in read_project(file).sources}
    for _ in range(max(3, min(40, EDITED_LINES // sum(text.count("\n") for text in texts.values())))):
        name = rng.choice(list(texts))
        texts = original if rng.random() < 0.25 else texts | {name: edited(texts[name], rng)}
        project = project_of(texts)
        assert described(rechecker.check(project).diagnostics) == described(
            compile_project(project).diagnostics
        )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("# A short", "\n\n# A short", []),
        ("> You hear the bells", "> You hear no bells", ["flood", "mill"]),
        ("item letter", "flag unused\nitem letter", ["unused"]),
        ("range: 0..3", "range: 0..4", ["alarm", "mill", "quay"]),
    ],
)
def test_only_what_an_edit_can_affect_is_checked_again(monkeypatch, old, new, expected):
    text, rechecker, lowered = TIDE_MILL.read_text(encoding="utf-8"), Rechecker(), []
    rechecker.check(project_of({"a.qw": text}))
    lower = Lowering.declaration
    monkeypatch.setattr(
        Lowering, "declaration", lambda self, one, *way: lowered.append(one.name) or lower(self, one, *way)
    )
    rechecker.check(project_of({"a.qw": text.replace(old, new)}))
    assert sorted(lowered) == expected
