"""What the tests share."""

import random
import signal
from functools import cache
from pathlib import Path

from click.testing import CliRunner

from questwright.cli.main import main
from questwright.compiler import Project, compile_path, compile_project, compile_text, read_project
from questwright.runtime import Move

TESTS = Path(__file__).parent
ROOT = TESTS.parent
TIDE_MILL = TESTS / "examples" / "tide_mill.qw"

EXAMPLES = sorted((TESTS / "examples").glob("*.qw"))
SHIPPED = sorted(manifest.parent for manifest in (ROOT / "missions").glob("*/questwright.yaml"))
RULE_FILES = sorted(file for file in (TESTS / "rules").glob("*/*.qw") if not file.name.startswith("_"))


def short_name(path):
    return f"{path.parent.name}/{path.stem}"


@cache
def compiled(path):
    """A file of `rules/` is compiled with those of its folder that start with an underscore."""
    if path not in RULE_FILES:
        return compile_path(path)
    files = [*sorted(path.parent.glob("_*.qw")), path]
    return compile_project(Project(tuple(read_project(file).sources[0] for file in files)))


@cache
def game_of(path):
    return compiled(path).game()


def with_cast(text):
    """A compilation of the text with the cast of the mission tests. The text brings the location `hall`."""
    return compile_text((TESTS / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8") + text)


def codes(compilation):
    return [diagnostic.code for diagnostic in compilation.errors]


def run(*arguments, input=None):
    """Run a command. An exception that would have been a traceback fails the test."""
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], input=input, catch_exceptions=False
    )


def random_move(state, rng: random.Random, answers=()):
    if state.awaits_chance:
        return state.luck()
    move = rng.choice(state.moves())
    if move.verb == "answer" and answers:
        return state.read(str(Move(move.seat, "answer", (rng.choice(answers),))))
    return move


def without_positions(data):
    match data:
        case dict():
            return {key: without_positions(value) for key, value in data.items() if key != "line"}
        case ["*" | "/" | "%" as operator, left, right, int()]:
            return [operator, without_positions(left), without_positions(right)]
        case list():
            return [without_positions(one) for one in data]
    return data


def heed_ctrl_c():
    """A suite that runs in the background ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
