"""Seeded stories of a given length, in Questwright and in ink, with the same lines and the same shape."""

import random
from dataclasses import dataclass, field

_WORDS = ["rain", "door", "lamp", "river", "stone", "old", "keeper", "cold", "bell", "ladder", "narrow"]
_WORDS += ["smoke", "under", "watches", "behind", "silver", "the", "a", "and", "of", "with", "slowly"]
_HOSTS = ("ada", "bo", "cy", "dov")
_ATTRIBUTES = ("wits", "charm", "grit")
_CARDS = "BCDEFGHI"


@dataclass
class TwinStory:
    rng: random.Random
    qw: list[str] = field(default_factory=list)
    ink: list[str] = field(default_factory=list)

    def line(self, qw: str, ink: str) -> None:
        self.qw.append(qw)
        self.ink.append(ink)

    def sentence(self, words: int = 12) -> str:
        return " ".join(self.rng.choices(_WORDS, k=words)).capitalize()

    def prose(self, depth: int, extra: str = "") -> None:
        text = f"{self.sentence()}{extra}."
        self.line(f"{'  ' * depth}> {text}", f"{'  ' * depth}{text}")


def story(lines: int, seed: int) -> TwinStory:
    """A playable mission of about this many lines: a chain of locations, each with its own items."""
    made = TwinStory(random.Random(seed))
    _cast(made)
    number = 0
    while len(made.qw) < lines - 60 or not number:
        _location(made, number)
        number += 1
    made.line(f"location place_{number}:", f"=== place_{number} ===")
    made.line("  card B: end done", "-> END")
    return made


def _cast(made: TwinStory) -> None:
    head = ["mission long:", f"  hosts: {', '.join(_HOSTS)}", f"  attributes: {', '.join(_ATTRIBUTES)}"]
    head += ["  fate: luck", "  map: place_0", "deck luck:", "  cards: -2, -1, 2 x 0, +1, +2"]
    head += ["ending done:", "  result: win"]
    for host in _HOSTS:
        scores = ", ".join(f"{name} {made.rng.randint(1, 4)}" for name in _ATTRIBUTES)
        head += [f"host {host}:", "  azrak: 7", f"  attributes: {scores}"]
    ink = ["VAR azrak = 7", *(f"VAR {name} = 2" for name in _ATTRIBUTES), "-> place_0"]
    for index, line in enumerate(head):
        made.line(line, ink[index] if index < len(ink) else "")


def _location(made: TwinStory, number: int) -> None:
    items = [f"thing_{number}_{index}" for index in range(3)]
    flag, counter = f"seen_{number}", f"noise_{number}"
    for item in items:
        made.line(f'item {item} "{made.sentence(2)}":', f"VAR {item} = false")
        text = made.sentence()
        made.line(f"  > {text}.", f'CONST {item}_text = "{text}."')
    made.line(f"flag {flag}", f"VAR {flag} = false")
    made.line(f"counter {counter}:", f"VAR {counter} = 0")
    made.line("  range: 0..5", "")
    made.line(f'location place_{number} "{made.sentence(2)}":', f"=== place_{number} ===")
    made.line("  card A:", "= card_A")
    made.prose(2)
    made.prose(2, f" {{{counter}}}")
    for index, card in enumerate(_CARDS):
        made.line(f'  card {card} "{made.sentence(2)}":', f"-> card_{card}")
        made.line("", f"= card_{card}")
        for _ in range(made.rng.randint(1, 3)):
            made.prose(2)
        (_check, _choice, _branch)[index % 3](made, items[index // 3], flag, counter)
    made.line(f"    reveal place_{number + 1}", f"-> place_{number + 1}")


def _check(made: TwinStory, item: str, flag: str, counter: str) -> None:
    attribute, difficulty = made.rng.choice(_ATTRIBUTES), made.rng.randint(2, 5)
    made.line(f"    check {attribute} {difficulty}:", f"{{ {attribute} + RANDOM(-2, 2) < {difficulty}:")
    made.line("      fail: lose 1 azrak", "  ~ azrak -= 1")
    made.line("      pass:", "- else:")
    made.prose(4)
    made.line(f"        take {item}", f"  ~ {item} = true")
    made.line("", "}")


def _choice(made: TwinStory, item: str, flag: str, counter: str) -> None:
    first, second = made.sentence(4), made.sentence(5)
    made.line("    choose:", "")
    made.line(f'      option "{first}":', f"+ [{first}]")
    made.prose(4)
    made.line(f"        gain 1 {counter}", f"  ~ {counter} += 1")
    made.line(f'      option "{second}" if group has {item}:', f"+ {{{item}}} [{second}]")
    made.line(f"        set {flag}", f"  ~ {flag} = true")
    made.line("", "-")


def _branch(made: TwinStory, item: str, flag: str, counter: str) -> None:
    limit = made.rng.randint(1, 4)
    made.line(f"    if {flag} and {counter} > {limit}:", f"{{ {flag} and {counter} > {limit}:")
    made.prose(3)
    made.line("    else:", "- else:")
    made.prose(3)
    made.line("", "}")
