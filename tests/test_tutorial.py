"""The tutorial, followed word for word: its edits give the output that it quotes, and its commands work."""

import re
import shlex

import pytest

from support import ROOT, run

PAGE = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
SOURCE = "\n".join(text for language, text in BLOCKS if language == "qw")
MISSPELT, SOUND, STUCK = (text for language, text in BLOCKS if not language)
SLIP, TRAP = re.findall(r"Change `(.*?)` to\s`(.*?)`", PAGE)


@pytest.fixture
def ferry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "ferry.qw").write_text(SOURCE, encoding="utf-8")
    return file


@pytest.mark.parametrize(
    ("edit", "command", "quoted"),
    [(SLIP, "validate", MISSPELT), (("", ""), "prove", SOUND), (TRAP, "prove", STUCK)],
)
def test_it_prints_what_the_page_quotes(ferry, edit, command, quoted):
    ferry.write_text(SOURCE.replace(*edit), encoding="utf-8")
    assert " ".join(quoted.split()) in " ".join(run(command, ferry.name).output.split())


def test_its_commands_work(ferry):
    calls = dict.fromkeys(re.findall(r"questwright (?!serve)(\w+ ferry\.qw[^`\n]*)", PAGE))
    assert len(calls) > 5
    assert [call for call in calls if run(*shlex.split(call), input="").exit_code] == []
