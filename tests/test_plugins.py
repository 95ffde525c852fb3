"""A rule system in another package. Each command has its own process, so the suite's language stays."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from table_support import Server

from questwright.runtime import Game, PluginError
from questwright.runtime.language import SYSTEMS
from support import TESTS, TIDE_MILL

BEACH = TESTS / "plugin" / "beach.qw"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = shutil.copytree(TESTS / "plugin", tmp_path_factory.mktemp("plugin") / "source")
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    return next((source / "dist").glob("*.whl"))


@pytest.fixture
def package(wheel, tmp_path, monkeypatch):
    """Its folder, once it is installed for the processes of this test."""
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "site" / "pebbles"


def command(*arguments, moves="", status=0):
    call = [sys.executable, "-m", "questwright.cli", *map(str, arguments)]
    result = subprocess.run(call, input=moves, capture_output=True, encoding="utf-8", timeout=120)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False), result.stderr
    return result.stdout + result.stderr


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_our_own_records_name_what_exists(system):
    assert all(callable(system.load(part)) for part in ("board", "bot", "printer"))
    assert {word.make.system for word in system.words.words if hasattr(word.make, "system")} == {system.name}


def test_it_compiles_and_runs_its_tests(package):
    command("compile", BEACH, "-o", "beach.json")
    assert "2 passed, 0 failed" in command("test", "beach.json")


def test_its_declarations_are_validated(package, tmp_path):
    (tmp_path / "bad.qw").write_text("heap none:\n  handful: 2\nheap huge:\n  size: 99\n")
    said = command("validate", "bad.qw", status=1)
    assert ("this `heap` has no `size`" in said, "`size` cannot be more than 30" in said) == (True, True)
    command("compile", BEACH, "-o", "beach.json")
    edit(tmp_path / "beach.json", '"size": 7', '"size": "many"')
    assert "damaged at declarations/0/heap/size" in command("test", "beach.json", status=1)


def test_it_plays_in_the_terminal_against_its_bot_and_resumes(package):
    said = command("play", BEACH, "--players", 2, "--bots", 1, "--save", "s.json", moves="grab 4\ngrab 3\n")
    assert all(one in said for one in ("│ o o o o o o o ", "A hand holds 3.", "A wave", "Ben grabs 2."))
    assert "The game goes to Ben." in command("play", BEACH, "--resume", "s.json", moves="grab 1\n")


def test_it_brings_its_own_translation(package):
    said = command("play", BEACH, "--language", "de")
    assert all(one in said for one in ("1 Stein nehmen", "2 Steine nehmen", "Zug"))


def test_it_plays_in_the_browser(package, visit, tmp_path):
    with Server(BEACH, tmp_path, "--players", 2, "--bots", 1) as server:
        page = visit(server.seats["Ann"])
        expect(page.locator("#heap")).to_contain_text("7 pebbles")
        page.get_by_role("button", name="Grab 3 pebbles").click()
        expect(page.locator("#heap")).to_contain_text("4 pebbles")
        page.get_by_role("button", name="Grab 1 pebble").click()
        expect(page.locator(".outcome")).to_contain_text("The game goes to Ben")


def test_it_prints(package):
    command("print", BEACH, "--draft", "-o", "beach.pdf")
    text = " ".join(PdfReader("beach.pdf").pages[0].extract_text().split())
    assert all(one in text for one in ("up to a handful", "A handful is 3.", "Add 2 pebbles."))


def test_it_may_be_imported_before_questwright(package):
    program = "import sys, pebbles, questwright.compiler as c; c.compile_path(sys.argv[1]).game()"
    assert subprocess.run([sys.executable, "-c", program, BEACH]).returncode == 0


def test_a_bundle_says_which_rule_system_it_needs(package, tmp_path):
    command("compile", BEACH, "-o", "beach.json")
    with pytest.raises(PluginError, match="needs the rule system `pebbles`"):
        Game(json.loads((tmp_path / "beach.json").read_text()))  # this process lacks it
    edit(package / "rules.py", "import dataclass", "import dataclas")
    assert "`pebbles` (pebbles:SYSTEM) cannot be loaded" in command("test", "beach.json", status=1)


@pytest.mark.parametrize(
    ("file", "old", "new", "call", "message"),
    [
        ("rules.py", "MOST = 30", "MOST = 1 / 0", "validate", "cannot be loaded: ZeroDivisionError"),
        ("__init__.py", 'name="pebbles"', 'name="stones"', "validate", "no `RuleSystem` called `pebbles`"),
        (
            "rules.py",
            '"spill <count>"',
            '"shuffle <count>"',
            "validate",
            "has the instruction `shuffle`",
        ),
        ("rules.py", '= "pebbles"', '= "races"', "validate", "the `system` of its `heap` is not `pebbles`"),
        ("terminal.py", "HeapDrawer", "Other", "play", "its board `pebbles.terminal:HeapDrawer` cannot be"),
        (
            "page.html",
            "macro again",
            "macro other",
            "serve --port 0 --save s.json",
            "its page `pebbles:page.html`",
        ),
    ],
)
def test_a_broken_one_is_named_with_the_cause(package, file, old, new, call, message):
    edit(package / file, old, new)
    assert message in command(*call.split(), BEACH, status=1)


def test_one_without_a_printer_says_so(package):
    edit(package / "__init__.py", 'printer="pebbles.paper:pack",', "")
    assert "The rule system `pebbles` has no printer." in command("print", BEACH, "-o", "b.pdf", status=2)


def test_a_broken_one_leaves_other_content_alone(package):
    (package / "__init__.py").write_text("raise SystemExit('imported')")
    assert command("validate", TIDE_MILL) == "No errors and no warnings.\n"
