"""Proving the shipped missions and a large generated one, and how the time grows with its pick-ups."""

import subprocess
import tempfile
from collections.abc import Iterator
from math import inf
from pathlib import Path
from random import Random

from .measure import QUESTWRIGHT, Matchup, Usage, usage_of

LOCATIONS, CARDS, ITEMS = 24, 230, 80
_KEYS = 14  # of the items. The others are pick-ups, which the ending counts.
_SECONDS, _MEGABYTES = 30, 1_000
_BUDGET = 240  # within `MOST_SECONDS`, so that a proof ends by itself

_CAST = """mission large:
  hosts: ada, bo, cy, di
  attributes: wits, might
  fate: luck
  map: place_0
  azrak: 60
deck luck:
  cards: -2, -1, 2 x 0, +1, +2
ending triumph:
  result: win
ending escape:
  result: win
counter alarm:
  range: 0..3
"""


def large_mission(seed: int, pick_ups: int = ITEMS - _KEYS) -> str:
    """A tree of locations. Most doors need a key, which a check, a fight or a riddle guards."""
    rng = Random(seed)
    places: list[list[list[str]]] = [[["> You arrive."]] for _ in range(LOCATIONS)]
    locked = dict(zip(sorted(rng.sample(range(1, LOCATIONS), _KEYS)), range(_KEYS), strict=True))
    for place in range(1, LOCATIONS):
        door = [f"reveal place_{place}"]
        if place in locked:
            key = f"key_{locked[place]}"
            door = [rng.choice((f"if group has {key}:", f'may "Unlock it" for {key}:')), f"  {door[0]}"]
            places[rng.randrange(max(0, place - 4), place)].append(_guarded(key, rng))
        places[rng.randrange(max(0, place - 3), place)].append(door)
    places[-1].append(['may "Slip away": end escape', "if group has 3 curio: end triumph"])
    while sum(map(len, places)) < CARDS:
        min(places, key=len).append(["> Something to look at."])
    spare = [card for cards in places for card in cards[1:] if card[0].startswith(">")]
    rng.shuffle(spare)
    for number in range(pick_ups):
        card = spare[number % len(spare)]
        card += _guarded(f"curio_{number}", rng) if number % 4 == 0 else [f"take curio_{number}"]
    lines = [
        f"host {name}:\n  azrak: 7\n  attributes: wits {1 + at}, might {4 - at}"
        for at, name in enumerate(("ada", "bo", "cy", "di"))
    ]
    lines += [f"item key_{number}" for number in range(_KEYS)]
    lines += [f"item curio_{number}:\n  tags: curio" for number in range(pick_ups)]
    for place, cards in enumerate(places):
        lines.append(f"location place_{place}:")
        for number, card in enumerate(cards):
            lines += [f"  card {chr(ord('A') + number)}:", *(f"    {line}" for line in card)]
    return _CAST + "\n".join(lines) + "\n"


def _guarded(item: str, rng: Random) -> list[str]:
    return rng.choice(
        (
            ["check wits 4:", "  fail: gain 1 alarm", f"  pass: take {item}"],
            ["conflict might 3 until passed:", "  fail: lose 1 azrak", f"  pass: take {item}"],
            ['ask "The word?":', "  clue: place_0.A", f'  answer "salt": take {item}'],
        )
    )


def _proof(*arguments: str | Path) -> Usage | None:
    """`None` unless it is found sound within the budget, as only then is the status 0."""
    try:
        return usage_of([*QUESTWRIGHT, "prove", *arguments, "--budget", str(_BUDGET)], 1)
    except subprocess.CalledProcessError:
        return None


def _against_the_limits(work: str, usage: Usage | None) -> Iterator[Matchup]:
    limit = f"a limit of {_SECONDS} s"
    if usage is None:
        yield Matchup(work, f"not found sound in {_BUDGET} s", limit, 0, 1)
        return
    yield Matchup(work, f"{usage.seconds:.1f} s", limit, _SECONDS / usage.seconds, 1)
    yield Matchup(
        "Its memory", f"{usage.megabytes:.0f} MB", "a limit of 1 GB", _MEGABYTES / usage.megabytes, 1
    )


def rows(seed: int) -> Iterator[Matchup]:
    for name in ("tutorial", "salt_archive"):
        yield from _against_the_limits(f"Prove `{name}`, every party in every order", _proof(name))
    with tempfile.TemporaryDirectory() as folder:
        usual, doubled = Path(folder, "usual.qw"), Path(folder, "doubled.qw")
        usual.write_text(large_mission(seed), encoding="utf-8")
        doubled.write_text(large_mission(seed, 2 * (ITEMS - _KEYS)), encoding="utf-8")
        work = f"Prove {CARDS} cards, {LOCATIONS} locations, {ITEMS} items"
        yield from _against_the_limits(f"{work}, 4 hosts", _proof(usual, "--party", "ada,bo,cy,di"))
        two = _proof(usual, "--party", "ada,bo")
        yield from _against_the_limits(f"{work}, 2 hosts", two)
        if two:
            more = _proof(doubled, "--party", "ada,bo")
            growth = more.seconds / two.seconds if more else inf
            taken = f"{growth:.2f} times as long" if more else f"not found sound in {_BUDGET} s"
            yield Matchup("The same with twice the pick-ups", taken, "a limit of 4 times", 4 / growth, 1)
