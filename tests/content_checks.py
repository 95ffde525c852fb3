"""What must hold of any content that compiles. Each check takes its text and an empty folder."""

import json
import random
from contextlib import contextmanager
from functools import lru_cache

import play_checks
from pygls.workspace import PositionCodec

from questwright.compiler import Source, bundle_text, compile_path, compile_text
from questwright.compiler.rechecking import Rechecker
from questwright.dsl.diagnostics import Span
from questwright.editor import navigation
from questwright.editor.colouring import Colouring
from questwright.editor.completion import completions
from questwright.editor.hover import description
from questwright.editor.projects import Snapshot
from questwright.runtime import ContentError, Game, view
from questwright.table.pages import Pages
from questwright.table.seating import ONLOOKER, ORGANISER, PLAYERS, Seating
from questwright.table.storage import Storage
from questwright.table.table import Table
from support import run

SEEDS = range(4)
CATCH_ALL = "cannot be played on from here"
PAGES = Pages(None, "http://127.0.0.1:1")  # shared, so that the templates are compiled once


@lru_cache(1)
def loaded(text):
    return Game(json.loads(bundle_text(compile_text(text).bundle)))


@contextmanager
def up_to_a_fault_of_the_content():
    """Such as a division by zero. It must name its place."""
    try:
        yield
    except ContentError as error:
        if error.place is None:
            raise


def command(name, text, folder, *options, input=None):
    (folder / "main.qw").write_text(text, encoding="utf-8")
    result = run(name, folder, *options, input=input)
    assert CATCH_ALL not in result.output, result.output
    assert result.exit_code in (0, 1), result.output
    return result.output


def play(text, folder):
    for seed in range(3 * len(SEEDS)):
        with up_to_a_fault_of_the_content():
            play_checks.invariants_hold_and_there_is_always_a_move(loaded(text), seed)


def copies_and_secrets(text, folder):
    for check in play_checks.OF_COPIES_AND_SECRETS:
        for seed in SEEDS:
            with up_to_a_fault_of_the_content():
                check(loaded(text), seed)


def saves(text, folder):
    for seed in SEEDS:
        with up_to_a_fault_of_the_content():
            play_checks.save_and_resume_give_the_same_state(loaded(text), seed, folder)


def written_tests(text, folder):
    command("test", text, folder)
    with up_to_a_fault_of_the_content():
        sources = [Source("main.qw", text)]
        play_checks.any_game_can_be_written_out_as_a_test_that_passes(loaded(text), SEEDS, sources)


def fmt(text, folder):
    command("fmt", text, folder)
    assert run("fmt", folder, "--check").exit_code == 0
    assert unplaced(compile_path(folder).bundle["declarations"]) == unplaced(
        loaded(text).bundle["declarations"]
    )


def unplaced(data):
    match data:
        case dict():
            return {key: unplaced(value) for key, value in data.items() if key != "line"}
        case ["*" | "/" | "%" as operator, left, right, int()]:
            return [operator, unplaced(left), unplaced(right)]
        case list():
            return [unplaced(item) for item in data]
    return data


def odds(text, folder):
    command("odds", text, folder)


def simulate(text, folder):
    for rules in loaded(text).main_playables()[:2]:
        for bot in ("random", "purposeful"):
            options = ["--start", rules.name, "--games", 2, "--jobs", 1, "--report", folder / "report.html"]
            command("simulate", text, folder, "--bot", bot, *options)


def terminal(text, folder):
    lines = random.Random(0).choices(["1", "1", "1", "2", "2", "3", "5", "look", "undo", "log"], k=60)
    for rules in loaded(text).main_playables()[:2]:
        command("play", text, folder, "--start", rules.name, "--seed", 1, input="\n".join(lines))


def pages(text, folder):
    for seed in SEEDS:
        with up_to_a_fault_of_the_content():
            for step, playthrough in enumerate(play_checks.playthrough_of(loaded(text), seed)):
                seats = playthrough.state.seats
                for seat in (None, *seats):
                    view(playthrough.state, seat)
                if step in (0, 2, 5, 11, 30) or playthrough.state.outcome:
                    seating = Seating()
                    table = Table(loaded(text), folder, playthrough, seating, Storage(folder / "game.json"))
                    PAGES.table = PAGES.pictures._table = table
                    for link in (ORGANISER, ONLOOKER, *PLAYERS[: len(seats)]):
                        PAGES.parts(link, [])


def printing(text, folder):
    command("print", text, folder, "-o", folder / "cards.pdf")


def proving(text, folder):
    command("prove", text, folder, "--budget", 2)
    command("graph", text, folder, "-o", folder / "map.dot", "--budget", 0.5)


def translating(text, folder):
    command("translate", text, folder, "--language", "de")
    command(
        "play",
        text,
        folder,
        "--start",
        next(iter(loaded(text).playables)),
        "--language",
        "de",
        input="1\n" * 20,
    )


def editing(text, folder):
    rng, uri = random.Random(0), "untitled:story"
    snapshot = Snapshot(uri, {uri: text}, Rechecker(), PositionCodec())
    source = snapshot.source(uri)
    Colouring().tokens(snapshot, source)
    navigation.outline(snapshot, source)
    for turn in range(60):
        line = rng.randint(1, len(source.lines))
        cursor = Span(source, line, rng.randint(1, len(source.lines[line - 1]) + 1), 0)
        if token := navigation.token_at(snapshot.checked, cursor):
            description(snapshot.checked, token)
        if turn % 10 == 0:
            completions(snapshot, cursor)


OF_PLAY = (play, copies_and_secrets, saves, written_tests)
OF_COMMANDS = (fmt, odds, simulate, terminal, pages, printing, proving, translating, editing)
