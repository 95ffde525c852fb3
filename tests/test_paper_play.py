"""A printed card, followed to the letter, does what the runtime does."""

import random

import pytest
from paper_player import HIGHEST, PaperPlayer

from questwright.press.cards import packed
from questwright.runtime import CHANCE
from questwright.runtime.kernel.text import unstyled
from support import with_cast

THINGS = f"""
deck die:
  cards: 1, 2, 3, 4, 5, 6
counter bank "Bank":
  range: 0..{HIGHEST}
counter heat "Heat":
  range: 0..{HIGHEST}
counter purse "Purse":
  range: 0..{HIGHEST}
  per: player
flag lit
"""
NAMES = ["a", "b"]  # so few that they clash all the time
SEATS = ["ann", "bob"]
COUNTERS = ["bank", "heat", "purse"]


class Writer:
    def __init__(self, rng):
        self.rng, self.routines, self.rules = rng, [], []

    def source(self):
        rng, lines = self.rng, []
        for number in range(2):
            name = rng.choice(NAMES)
            lines += [f"rule r{number}({name}):", f"  require {self.condition([name], 2)}"]
            self.rules.append(f"r{number}")
        for number in range(3):
            names = rng.sample(NAMES, rng.randint(1, 2))
            short = [f'  printed: "Tick {{{names[0]}}}."'] * (rng.random() < 0.4)
            lines += [f"routine t{number}({', '.join(names)}):", *short, *self.block(names, 2)]
            self.routines.append((f"t{number}", len(names)))
        card = ["  " + line for line in self.block([], 2) + self.block([], 2)]
        return "\n".join([THINGS, *lines, "location hall:", "  card C", "  card B:", *card, ""])

    def number(self, names, depth=1):
        rng = self.rng
        if not depth or rng.random() < 0.4:
            return rng.choice([*names * 4, *COUNTERS, str(rng.randint(1, 4))])
        form = rng.choice(["({} + {})", "({} - {})", "({} * {})", "({} / 2)", "min({}, {})", "max({}, {})"])
        return form.format(self.number(names, depth - 1), self.number(names, rng.randint(0, depth) // 2))

    def condition(self, names, depth=1):
        rng, name = self.rng, self.rng.choice(NAMES)
        relation, quantifier = rng.choice(["<", "<=", ">", ">=", "==", "!="]), rng.choice(["all", "some"])
        forms = [
            lambda: f"{self.number(names)} {relation} {self.number(names, 0)}",
            lambda: f"{rng.choice(self.rules)}({self.number(names)})" if self.rules else "lit",
        ]
        if depth:
            forms += [
                lambda: f"not ({self.condition(names, depth - 1)})",
                lambda: f"({self.condition(names, depth - 1)}) {rng.choice(['and', 'or'])} not lit",
                lambda: f"{quantifier} {name} in 1..3: {self.condition([*names, name], depth - 1)}",
                lambda: f"count(party where ({self.condition(names, depth - 1)})) == 1",
            ]
        return rng.choice(forms)()

    def block(self, names, depth):
        return ["  " + line for _ in range(self.rng.randint(1, 3)) for line in self.lines(names, depth)]

    def lines(self, names, depth):
        rng, name, counter = self.rng, self.rng.choice(NAMES), self.rng.choice(COUNTERS)
        forms = [
            lambda: [f"set {counter} to {self.number(names, 2)}"],
            lambda: [f"{rng.choice(['gain', 'gain', 'lose'])} {self.number(names)} {counter}"],
            lambda: [rng.choice(["set lit", "clear lit", f"set lit to {self.condition(names)}", "> Hm."])],
        ]
        forms.append(lambda: [f"gain {rng.choice(['1d6', '2d6'])} + {self.number(names, 0)} {counter}"])
        if self.routines:
            routine, count = rng.choice(self.routines)
            forms += [lambda: [f"do {routine}({', '.join(self.number(names) for _ in range(count))})"]] * 2

        def under(head, *own):
            return [head, *self.block([*names, *own], depth - 1)]

        if depth:
            forms += [
                lambda: under(f"draw {name} from die:", name),
                lambda: under(f"draw {name} from die:", name),
                lambda: under(f"pick {name} from (7, {self.number(names)}):", name),
                lambda: (
                    under(f"if {self.condition(names)}:")
                    + under(f"elif {self.condition(names, 0)}:")
                    + under("else:")
                ),
                lambda: under(rng.choice(['may "Go?":', "once:", "each agent:"])),
                lambda: under(f"roll 2d6 + {self.number(names, 0)} * 2 as {name}:", name),
                lambda: under(f"roll min(3, {self.number(names, 0)}) d6:", "roll"),
                lambda: under(f"repeat min(2, {self.number(names, 0)}) times:"),
                lambda: under(f"for each {name} in (7, {self.number(names)}):", name),
                lambda: under(f"pick {name} from (7, {self.number(names)}) at random:", name),
                lambda: [f"repeat until {counter} > 7:", f"  gain 1d6 {counter}"],
                lambda: under(f"if 2d6 > {self.number(names, 0)}:") + under("elif 1d6 < 4:"),
                lambda: [
                    "choose at random:",
                    *("  " + line for line in under("option weight 2:")),
                    *("  " + line for line in under(f"option if {self.condition(names, 0)}:")),
                ],
            ]
        return rng.choice(forms)()


def played(game, rng):
    """Ann reads card B. Returns the state after it, and what fell and was chosen."""
    state, answers = game.start(SEATS, seed=rng.randrange(100)), []
    for line in ("ann: go hall", "ann: read B", "bob: read C"):
        state.apply(state.read(line))
    while moves := [one for one in state.moves() if one.seat == CHANCE or one.verb in ("pick", "yes", "no")]:
        move = rng.choice(moves)
        answers.append(move.arguments[0] if move.arguments else move.verb)
        state.apply(move)
    return state, answers


def assert_paper_agrees(source, rng):
    game = with_cast(source).game()
    box, things = packed(game), game.content.things
    (card,) = [piece.front for piece in box.stacks[0].pieces if piece.front.mark == "B"]
    for _ in range(3):
        state, answers = played(game, rng)
        player = PaperPlayer(box.passages, SEATS, answers)
        player.follow(card.blocks, "ann")
        tracks = {"Bank": things["bank"].read(state, 0), "Heat": things["heat"].read(state, 0)}
        tracks |= {seat: things["purse"].read(state, number) for number, seat in enumerate(SEATS)}
        assert (player.tracks, list(player.answers)) == (tracks, []), source
        assert any(one.split() == ["marker", "1"] for one in player.markers) == things["lit"].read(
            state, 0
        ), source
    return [unstyled(inner.text) for block in card.blocks for inner in block.walk()]


@pytest.mark.parametrize("seed", range(40))
def test_random_cards_play_on_paper_as_in_the_runtime(seed):
    rng = random.Random(seed)
    assert_paper_agrees(Writer(rng).source(), rng)


@pytest.mark.parametrize(
    ("declarations", "card", "last_line"),
    [
        (
            "routine plus(x):\n  draw a from die: set bank to x + a",
            "draw a from die: do plus(a)",
            "Set Bank to a + a₂.",
        ),
        (
            "routine warm:\n  draw a from die: gain a heat",
            "draw a from die:\n      do warm\n      gain a bank",
            "Raise Bank by a.",
        ),
        (
            "rule tops(x):\n  require all a in 1..3: x > a",
            "draw a from die: set lit to tops(a)",
            "Take marker 1 if for every a₂ in 1 to 3, a is more than a₂; otherwise put it back.",
        ),
        (
            "rule outdone(x):\n  require count(party where purse > x) > 0",
            "gain 1 purse\n    set bank to count(party where outdone(purse))",
            "Set Bank to the number of the players (only each x where the number of the players "
            "(only those where their Purse is more than x’s Purse) is more than 0).",
        ),
        ("", "set bank to min(3, 2) + 4", "Set Bank to (the lowest of 3 and 2) + 4."),
    ],
)
def test_no_name_is_captured(declarations, card, last_line):
    source = f"{THINGS}{declarations}\nlocation hall:\n  card C\n  card B:\n    {card}\n"
    assert assert_paper_agrees(source, random.Random(1))[-1].replace("\u00a0", " ") == last_line
