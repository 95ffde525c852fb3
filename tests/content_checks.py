"""What must hold of any content that compiles. Each check takes its text, an empty folder and a seed."""

import json
import random
import re
from contextlib import suppress
from functools import lru_cache

import play_checks
from pages_support import pages_of
from play_checks import up_to_a_fault_of_the_content
from pygls.workspace import PositionCodec

from questwright.compiler import Source, bundle_text, compile_path, compile_text
from questwright.compiler.rechecking import Rechecker
from questwright.dsl.diagnostics import Span
from questwright.editor import navigation
from questwright.editor.colouring import Colouring
from questwright.editor.completion import completions
from questwright.editor.hover import description
from questwright.editor.projects import Snapshot
from questwright.runtime import Game, IllegalMoveError, view
from questwright.runtime.clocks.cards import DEALT, DECK
from questwright.runtime.clocks.clock import Clock
from questwright.runtime.language import VOCABULARY
from questwright.runtime.missions.mission import Mission
from questwright.table.seating import ONLOOKER, ORGANISER, PLAYERS, Seating
from questwright.table.storage import Storage
from questwright.table.table import Table
from support import random_move, run, without_positions

CATCH_ALL = "cannot be played on from here"
PAGES = pages_of(None)  # shared, so that the templates are compiled once


@lru_cache(1)
def loaded(text):
    return Game(json.loads(bundle_text(compile_text(text).bundle)))


def command(name, text, folder, *options, input=None):
    (folder / "main.qw").write_text(text, encoding="utf-8")
    result = run(name, folder, *options, input=input)
    assert CATCH_ALL not in result.output, result.output
    assert "Usage:" not in result.output, result.output
    return result.output


def game_for(text, seed):
    return "--start", random.Random(seed).choice(list(loaded(text).playables)), "--seed", seed


def play(text, folder, seed):
    with up_to_a_fault_of_the_content():
        play_checks.invariants_hold_and_there_is_always_a_move(loaded(text), seed)


def rich_play(text, folder, seed):
    """Players who hold much from the start, and try the moves that are never listed, reach further."""
    with up_to_a_fault_of_the_content():
        state, rng = play_checks.start(loaded(text), seed)
        for step in range(120):
            if step % 40 == 1 and not state.outcome:
                endow(state, rng)
            move = unlisted_move(state, rng) if rng.random() < 0.1 else None
            if not (move or state.moves()):
                break
            state.apply(move or random_move(state, rng))
            state.events()
            if step % 4 == 0:
                view(state, rng.choice(state.seats))
                assert state.faults() == state.as_imagined_by(rng.choice(state.seats), rng).faults() == []
            assert bool(state.moves()) != bool(state.outcome)


def endow(state, rng):
    for thing in state.content.things.values():
        if thing.kind.fits(["holdable"]) and getattr(thing, "is_on_show", True):
            with suppress(NotImplementedError):
                seat = rng.randrange(len(state.seats))
                thing.assume(state, seat, thing.read(state, seat) + rng.choice([0, 1, 5, 10]))
    state.settle()


def unlisted_move(state, rng):
    words = [*(thing.word for thing in state.content.things.values()), *state.seats]
    for verb in rng.sample(VOCABULARY.verbs, 10):
        usage = re.sub(r"\[(.*?)\]|, …", lambda found: rng.choice([found[1] or "", ""]), verb.usage)
        for _ in range(8 if usage != usage.lower() else 1):
            typed = re.sub("[A-Z]+", lambda gap: rng.choice("0129" if gap[0] == "N" else words), usage)
            with suppress(IllegalMoveError):
                return state.read(f"{rng.choice(state.seats)}: {typed}")
    return None


def copies(text, folder, seed):
    with up_to_a_fault_of_the_content():
        play_checks.a_copy_is_independent_and_a_refused_move_changes_nothing(loaded(text), seed)


def saves(text, folder, seed):
    with up_to_a_fault_of_the_content():
        play_checks.save_and_resume_give_the_same_state(loaded(text), seed, folder)


def written_tests(text, folder, seed):
    command("test", text, folder)
    with up_to_a_fault_of_the_content():
        sources = [Source("main.qw", text)]
        play_checks.any_game_can_be_written_out_as_a_test_that_passes(loaded(text), [seed], sources)


def fmt(text, folder, seed):
    command("fmt", text, folder)
    assert run("fmt", folder, "--check").exit_code == 0
    assert without_positions(compile_path(folder).bundle["declarations"]) == without_positions(
        loaded(text).bundle["declarations"]
    )


def odds(text, folder, seed):
    if len(clocks := loaded(text).content.every(Clock)) < 2:  # each takes seconds
        command("odds", text, folder)
    for clock in clocks[:3]:
        deal = " ".join(random.Random(seed).sample(DECK, DEALT))
        command("solve", text, folder, "--clock", clock.name, "--deal", deal)


def simulate(text, folder, seed):
    for bot in ("random", "purposeful"):
        options = ["--games", 1, "--jobs", 1, "--report", folder / "report.html"]
        command("simulate", text, folder, "--bot", bot, *options, *game_for(text, seed))


def terminal(text, folder, seed):
    lines = random.Random(seed).choices(["1", "1", "1", "2", "2", "3", "5", "look", "undo", "log"], k=30)
    command("play", text, folder, *game_for(text, seed), input="\n".join(lines))


def pages(text, folder, seed):
    with up_to_a_fault_of_the_content():
        for step, playthrough in enumerate(play_checks.playthrough_of(loaded(text), seed)):
            seats = playthrough.state.seats
            for seat in (None, *seats):
                view(playthrough.state, seat)
            if step in (0, 2, 5, 11, 30) or playthrough.state.outcome:
                seating = Seating()
                table = Table(loaded(text), folder, playthrough, seating, Storage(folder / "game.json"))
                PAGES.table = PAGES.art.table = table
                for link in (ORGANISER, ONLOOKER, *PLAYERS[: len(seats)]):
                    PAGES.parts(link, [])


def printing(text, folder, seed):
    command("print", text, folder, "-o", folder / "cards.pdf")


def is_won_by_luck(game, mission, party, seed):
    with up_to_a_fault_of_the_content():
        state, rng = game.start(party, name=mission.name, seed=seed), random.Random(seed)
        for _ in range(play_checks.LONGEST_GAME):
            if state.outcome:
                return state.outcome.won
            state.apply(random_move(state, rng))
    return False


def proving(text, folder, seed):
    for mission in loaded(text).content.every(Mission):
        report = json.loads(command("prove", text, folder, "--budget", 2, "--format", "json"))
        for party in [one["hosts"] for one in report.get("parties", ()) if one["winnable"] == "no"][:2]:
            assert not any(is_won_by_luck(loaded(text), mission, party, luck) for luck in range(10))
        command("graph", text, folder, "-o", folder / "map.dot", "--budget", 0.5)


def translating(text, folder, seed):
    command("translate", text, folder, "--language", "de")
    command("play", text, folder, *game_for(text, seed), "--language", "de", input="1\n" * 5)


def editing(text, folder, seed):
    rng, uri = random.Random(seed), "untitled:story"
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


OF_PLAY = (play, rich_play, copies, saves, written_tests)
OF_COMMANDS = (fmt, odds, simulate, terminal, pages, printing, proving, translating, editing)
