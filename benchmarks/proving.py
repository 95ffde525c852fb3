"""Proving a large generated mission, and how the time grows with its independent pick-ups."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from .measure import QUESTWRIGHT, Row, usage_of

LOCATIONS, CARDS, ITEMS = 24, 230, 80
_KEYS = 14  # of the items. The others are pick-ups, which the ending counts.
_SECONDS, _MEGABYTES = 30, 1_000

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


def rows(seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "large.qw"

        def command(party: str, pick_ups: int, *more: str) -> list[str | Path]:
            file.write_text(large_mission(seed, pick_ups), encoding="utf-8")
            return [*QUESTWRIGHT, "prove", file, "--party", party, *more]

        # `prove` exits with 0 only if it has settled everything, and `usage_of` insists on that.
        work = f"Prove {CARDS} cards, {LOCATIONS} locations, {ITEMS} items"
        two, four = (usage_of(command(party, ITEMS - _KEYS), 1) for party in ("ada,bo", "ada,bo,cy,di"))
        for hosts, usage in ((2, two), (4, four)):
            yield Row(
                f"{work}, {hosts} hosts",
                f"{usage.seconds:.1f} s",
                f"a limit of {_SECONDS} s",
                _SECONDS / usage.seconds,
                1,
            )
        yield Row(
            "The same with 4 hosts, memory",
            f"{four.megabytes:.0f} MB",
            "a limit of 1 GB",
            _MEGABYTES / four.megabytes,
            1,
        )
        growth = usage_of(command("ada,bo", 2 * (ITEMS - _KEYS)), 1).seconds / two.seconds
        yield Row(
            "The same with 2 hosts, twice the pick-ups",
            f"{growth:.2f} times as long",
            "a limit of 4 times",
            4 / growth,
            1,
        )
        stopped = subprocess.run(
            command("ada,bo", ITEMS - _KEYS, "--budget", "0.2", "--format", "json"),
            capture_output=True,
            check=False,
        )
        if (stopped.returncode, json.loads(stopped.stdout)["softlock"]) != (1, "unknown"):
            raise RuntimeError("a proof that ran out of its budget was not shown as unknown")
