"""Seeded changes to bundles and saves, most of which still pass the schema, and what must hold after them."""

import json
import random
from collections import defaultdict
from contextlib import suppress

from questwright.runtime import (
    FileError,
    Game,
    Playthrough,
    QuestwrightError,
    load_playthrough,
    save_playthrough,
    view,
)
from support import random_move

JUNK = [None, -1, 0, 7.0, 1e400, 10**30, True, "", "\ud800", [], [[]], ["+", "a", 1], {}, {"line": 1}]
NUMBERS = [-999_999_999, -2, -1, 0, 1, 2, 7, 99, 999_999_999, 10**30, int("9" * 4_300)]


def places_in(data):
    """Each value's holder and key, with the nearest key that is a name."""
    pending = [(data, "")]
    while pending:
        holder, above = pending.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            name = key if isinstance(key, str) else f"{above}[]"
            if key not in ("line", "file"):
                yield holder, key, name
            pending += [(holder[key], name)] if isinstance(holder[key], dict | list) else []


def tampered(text, rng, donor):
    """The JSON with a few values changed, mostly for others of their own or the donor's that look alike."""
    data = json.loads(text)
    places, alike = list(places_in(data)), defaultdict(list)
    for holder, key, name in (*places, *places_in(json.loads(donor))):
        alike[name].append(holder[key])
        alike[type(holder[key])].append(holder[key])
    changes = []
    for holder, key, name in rng.sample(places, rng.choice([1, 1, 2, 3])):
        old = holder[key]
        ways = [rng.choice(alike[name])] * 4 + [rng.choice(alike[type(old)])] * 2 + [rng.choice(JUNK)]
        ways += [rng.choice(NUMBERS)] * 4 * (type(old) is int)
        ways += [old[1:], old[:-1], old * 2, old * 300, old[::-1]] if isinstance(old, list) else []
        ways += [dict(list(old.items())[:-1]), old | rng.choice(alike[dict])] if isinstance(old, dict) else []
        changes.append((holder, key, json.dumps(rng.choice(ways))))
    for holder, key, new in changes:
        holder[key] = json.loads(new)
    return data


def play_a_while(playthrough, rng, file):
    """All that a program may ask of a game."""
    for step in range(40):
        state = playthrough.state
        if step % 8 == 0 or not state.moves():
            view(state, rng.choice([None, *state.seats]))
            state.faults()
            state.as_imagined_by(state.seats[0], rng)
        if not state.moves():
            break
        playthrough.play(random_move(state, rng))
    playthrough.as_test("Played")
    save_playthrough(playthrough, file)


def bundle_plays_or_is_refused(bundle, donor, seed, folder):
    """Returns whether it loaded."""
    rng, game = random.Random(seed), None
    with suppress(QuestwrightError):
        game = Game(tampered(bundle, rng, donor))
        game.run_tests()
        name = rng.choice([*game.playables] or [None])
        play_a_while(Playthrough(game.start(name=name, seed=seed)), rng, folder / "save.json")
        load_playthrough(game, folder / "save.json")
    return game is not None


def save_plays_or_is_refused(game, save, donor, seed, folder):
    """Returns whether it loaded. The content is sound, so nothing but the loader may object."""
    rng, file = random.Random(seed), folder / "save.json"
    data = tampered(save, rng, donor)
    if seed % 2:  # or else most changes to the resting point would only show as a move that cannot be made
        data["moves"] = []
    file.write_text(json.dumps(data))
    try:
        resumed = load_playthrough(game, file)
    except FileError:
        return False
    play_a_while(resumed, rng, file)
    return True
