"""Seeded slips in source and in moves. Each gets a diagnostic or a reason, and whatever compiles plays."""

import random
import re

import pytest
from play_checks import up_to_a_fault_of_the_content

from questwright.compiler import compile_text, render
from questwright.runtime import IllegalMoveError, view
from support import EXAMPLES, ROOT, RULE_FILES, SHIPPED, game_of, random_move, short_name

TOKEN = re.compile(r'"[^"]*"|\w+|\S')


def text_of(path):
    """Without its tests, so that more of the slips land in what is played."""
    files = [*path.parent.glob("_*.qw"), path] if path in RULE_FILES else [path]
    return "\n".join(re.sub(r"(?ms)^test .*?(?=^\S|\Z)", "", file.read_text("utf-8")) for file in files)


SOURCES = [*EXAMPLES, *RULE_FILES, *sorted((ROOT / "cli" / "templates").glob("*.qw"))]
LINES = sorted({line.strip() for path in SOURCES for line in text_of(path).split("\n")})
WORDS = sorted({word for line in LINES if not line.startswith((">", "#")) for word in TOKEN.findall(line)})


def with_a_slip(line, rng, words):
    found = rng.choice(list(TOKEN.finditer(line + " ?")))
    new = rng.choice(["", rng.choice(words), f"{found[0]} {rng.choice(words)}"])
    return line[: found.start()] + new + line[found.end() :]


def mutated(text, rng):
    lines = text.split("\n")
    for _ in range(rng.choice([1, 1, 2])):
        at = rng.randrange(len(lines))
        indent = re.match(r"\s*", lines[at])[0]
        lines[at : at + 1] = rng.choice(
            [
                [],
                [indent + rng.choice(lines).strip(), lines[at]],
                [indent + rng.choice(LINES), lines[at]],
                [" " * rng.randrange(7) + lines[at].strip()],
                [with_a_slip(lines[at], rng, WORDS)],
                [with_a_slip(lines[at], rng, TOKEN.findall(text))],
            ]
        )
    return "\n".join(lines)


def play(game, name, rng):
    with up_to_a_fault_of_the_content():
        state = game.start(name=name, players=rng.choice(game.playables[name].player_counts))
        for step in range(60):
            assert bool(state.moves()) != bool(state.outcome)
            if state.outcome:
                break
            state.apply(random_move(state, rng))
            if step % 10 == 0:
                assert state.faults() == []
                view(state, state.seats[0])


@pytest.mark.parametrize("path", SOURCES, ids=short_name)
def test_source_with_slips(path, seeds=range(25)):
    text = text_of(path)
    for seed in seeds:
        rng = random.Random(seed)
        compilation = compile_text(mutated(text, rng))
        assert all("^" in render(diagnostic) for diagnostic in compilation.diagnostics)
        if compilation.bundle and (game := compilation.game()).playables:
            play(game, rng.choice(list(game.playables)), rng)


@pytest.mark.parametrize("path", SHIPPED, ids=short_name)
def test_moves_with_slips(path, seeds=range(3)):
    game = game_of(path)
    words = [
        *game.content.verbs,
        *game.content.things,
        *["to", "at", "free", "0", "-1", "7", "99999999999999999999", '"', ":", ",", "钥", "\x00"],
    ]
    for seed in seeds:
        rng = random.Random(seed)
        state = game.start(name=rng.choice(game.main_playables()).name, seed=seed)
        for _ in range(150):
            if state.outcome:
                break
            typed = with_a_slip(str(rng.choice(state.moves())), rng, words)
            before = state.key()
            try:
                move = state.read(typed)
            except IllegalMoveError:
                assert state.key() == before
                move = random_move(state, rng)
            assert state.read(str(move)) == move
            state.apply(move)
            assert state.faults() == []
