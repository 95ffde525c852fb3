"""A random mission, a writer's edits to it, and how a game of it stands in terms that no edit changes."""

import copy
from dataclasses import dataclass, field
from itertools import count

from questwright.compiler import compile_text
from questwright.runtime.missions.agents import HELD

WORDS = [
    "old",
    "wet",
    "red",
    "door",
    "well",
    "moss",
    "lamp",
    "crow",
    "gate",
    "bell",
    "salt",
    "rope",
    "stair",
    "loft",
]
LETTERS = "BCDEFGHIJKLMN"
ITEMS, FLAGS = ("item0", "item1", "item2", "item3"), ("flag0", "flag1", "flag2")
PLACES, HOSTS = ("place0", "place1", "place2"), ("host0", "host1")
NAMES = (*ITEMS, *FLAGS, *PLACES, *HOSTS, "gold", "luck", "quest")
_serial = count()


@dataclass
class Part:
    """A card or a `once`, which keeps its `id` whatever is done to it. Lines have names in braces."""

    lines: list
    title: str = ""
    id: int = field(default_factory=lambda: next(_serial))


def a_line(rng):
    return rng.choice(
        [
            f"> The {' '.join(rng.sample(WORDS, rng.randint(1, 5)))}.",
            f"take {{{rng.choice(ITEMS)}}}",
            f"set {{{rng.choice(FLAGS)}}}",
            f"gain {rng.randint(1, 9)} {{gold}}",
            f'may "Try the {rng.choice(WORDS)}": take {{{rng.choice(ITEMS)}}}',
            "reveal {place2}",
        ]
    )


def a_card(rng):
    lines = [a_line(rng) for _ in range(rng.randint(1, 2))]
    lines += [Part([a_line(rng)]) for _ in range(rng.randint(0, 2))]
    rng.shuffle(lines)
    return Part(lines + ["remove this card"] * (rng.random() < 0.4), rng.choice(["", rng.choice(WORDS)]))


class Draft:
    def __init__(self, rng):
        self.names = {name: name for name in NAMES}
        self.cards = {place: [a_card(rng) for _ in range(rng.randint(3, 5))] for place in PLACES}
        self.azrak, self.most_gold, self.first_gold = dict.fromkeys(HOSTS, 9), 99, 0
        self.edits = []

    def game(self):
        lines = ["mission {quest}:", "  hosts: {host0}, {host1}", "  attributes: wits", "  fate: {luck}"]
        lines += ["  map: {place0}, {place1}", "deck {luck}:", "  cards: 0, 1", "counter {gold}:"]
        lines += [f"  range: 0..{self.most_gold}", f"  start: {self.first_gold}"]
        for host, azrak in self.azrak.items():
            lines += [f'host {{{host}}} "{host}":', f"  azrak: {azrak}", "  attributes: wits 1"]
        lines += [f"item {{{item}}}" for item in ITEMS] + [f"flag {{{flag}}}" for flag in FLAGS]
        for place, cards in self.cards.items():
            lines.append(f"location {{{place}}}:")
            for letter, card in zip(LETTERS, cards, strict=False):
                lines.append(f"  card {letter}" + f' "{card.title}"' * bool(card.title) + ":")
                for line in card.lines:
                    lines += (
                        ["    once:", f"      {line.lines[0]}"] if isinstance(line, Part) else [f"    {line}"]
                    )
        return compile_text("\n".join(lines).format(**self.names)).game()

    def edited(self, rng, times):
        draft = copy.deepcopy(self)
        for edit in rng.choices(EDITS, k=times):
            cards = draft.cards[rng.choice(PLACES[:2])]
            edit(draft, cards, rng)
            draft.edits.append(edit.__name__)
        return draft

    def standing(self, state):
        """By first names and ids."""
        first = {now: name for name, now in self.names.items()}
        values = {
            variable.name: value
            for variable, value in zip(state.content.variables, state.values, strict=True)
        }
        facts = {name: values[self.names[name]] for name in (*FLAGS, *PLACES, "gold")}
        facts |= {item: [first[holder] for holder in values[self.names[item]]] for item in ITEMS}
        for place, cards in self.cards.items():
            name = self.names[place]
            lying = state.content.things[name].panorama(state)
            held = state.values[HELD : HELD + 2] if state.rules.scope(state) == name else []
            for letter, card in zip(LETTERS, cards, strict=False):
                facts[card.id] = (letter in lying, [one == letter for one in held])
                for number, once in enumerate((one for one in card.lines if isinstance(one, Part)), 1):
                    facts[once.id] = values[f"once {number} in {name}.{letter}"]
        return facts


def insert_a_card(draft, cards, rng):
    cards.insert(rng.randrange(len(cards)), a_card(rng))


def reorder_cards(draft, cards, rng):
    rng.shuffle(cards)


def delete_a_card(draft, cards, rng):
    if len(cards) > 2:
        cards.pop(rng.randrange(len(cards)))


def add_a_once(draft, cards, rng):
    rng.choice(cards).lines.insert(0, Part([f"> A new {' '.join(rng.sample(WORDS, 2))} is here."]))


def reword(draft, cards, rng):
    card = rng.choice(cards)
    card.lines.insert(0, f"> More {rng.choice(WORDS)}.")


def rename(draft, cards, rng):
    draft.names[rng.choice(NAMES)] += "_new"


def lower_azrak(draft, cards, rng):
    draft.azrak[rng.choice(HOSTS)] -= 1


def change_the_counter(draft, cards, rng):
    draft.most_gold, draft.first_gold = rng.choice([8, 99]), rng.choice([0, 5])


def change_a_gain(draft, cards, rng):
    for part in [one for card in cards for one in (card, *card.lines) if isinstance(one, Part)]:
        part.lines = [one.replace("gain ", "gain 1") if isinstance(one, str) else one for one in part.lines]


EDITS = [insert_a_card, reorder_cards, delete_a_card, add_a_once, reword, rename, rename]
EDITS += [lower_azrak, change_the_counter, change_a_gain]
