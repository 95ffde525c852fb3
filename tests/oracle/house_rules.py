"""Generated missions with a ruleset. One that uses what it switches off fails to compile, and is dropped."""

import re
from random import Random

from .expressions import DeadEndError
from .instructions import under
from .writing import TOP, WITHIN, Writer

FIRST_SEED = 60_000
MOVES = ("go", "explore", "check", "give")


class HouseWriter(Writer):
    def __init__(self, seed):
        super().__init__(seed)
        shares = {"azrak": 0.55, "vortex": 0.2, "magic": 0.2, "fate": 0.2, "boost": 0.2, "support": 0.2}
        shares |= {"giving": 0.1, "free_exploration": 0.6}
        self.without = [rule for rule, share in shares.items() if self.chance(share)]
        self.without += ["start_over"] * (Random(seed).random() < 0.3)
        self.resolves = self.chance(0.3)

    def name(self, *kinds):
        if (name := super().name(*kinds)) in self.without:
            raise DeadEndError
        return name

    def cards(self):
        rng, cards = self.rng, super().cards()
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            place, letter = rng.choice(list(cards))
            who = rng.choice(["you", "you", *self.hosts[:2]])
            line = rng.choice([f"send {who} to {place}.{rng.choice(self.letters[place])}"] * 2 + ["next_run"])
            cards[place, letter] += self.sometimes(0.6, self.gated, [line]) or [line]
        if self.chance(0.4):  # so that there is a check to pay for, and to share
            spot = rng.choice(list(cards))
            head = rng.choice(["check wits {}", "check wits {} once", "conflict wits {} until passed"])
            cards[spot] = under(head.format(rng.choice("2345")), under("pass", cards[spot] or ["> Dust."]))
        return cards

    def prices(self):
        rng, lines = self.rng, []
        for move in [move for move in MOVES if self.chance(0.35)]:
            prices = ["1 hours"] * 5 + ["2 hours", "a roll of d2 hours", "nothing"]
            prices += [f"2 {stock}" for stock in ("azrak", "magic") if stock not in self.without]
            lines.append(f"{move} costs {rng.choice(prices)}")
        if "hours" not in str(lines):
            return lines
        most, per = rng.choice("1223"), " per player" * self.chance(0.3)
        self.declare(f'counter hours "Hours" 0..{most} start {most}{per}')
        last_run = ["if run == 2: end ruin", "next_run"]
        blocks = [["next_run"], last_run, ["end ruin"], ["remove you"], ["gain 1 hours"], [], []]
        block = self.sometimes(0.2, self.block, WITHIN) or rng.choice(blocks)
        return lines + under("when hours runs out", block) * bool(block)

    def resolution(self):
        shields = ["if progress == difficulty: decide success", "else: decide fail"]
        blocks = [
            ["bonus 1d2"],
            ["repeat 2 times: bonus (d2 - 1)", "if total == 4: decide fail"],
            ["make (d2 - 1) progress", *shields],
            ["make max(0, total - thorns) progress", *shields],
            ["if thorns > 0: remove you"],
            ["if d2 == 1: decide critical"],
        ]
        self.declare("hazard thorns")
        return under(
            "resolve", self.rng.choice(blocks) + self.sometimes(0.25, self.block, TOP.inner("on check"))
        )

    def mission(self):
        rng = self.rng
        rules = self.prices() + (self.resolution() if self.resolves else [])
        rules += [f"without: {', '.join(self.without)}"] * bool(self.without)
        rules += [f"sharing: {rng.choice(['together', 'in_turn'])}"] * self.chance(0.45)
        rules += ["entering: optional"] * self.chance(0.3) + ['azrak: "sand"'] * ("azrak" not in self.without)
        rules += self.sometimes(0.08, lambda: under("setup", self.block(WITHIN)))
        gone = [field for field in ("azrak", "fate") if field in self.without] + ["fate"] * self.resolves
        lines = [line for line in super().mission() if line.strip().partition(":")[0] not in gone]
        if self.resolves:
            lines = [re.sub(r"^( *(check|conflict) wits [34])", r"\1 with thorns 1", line) for line in lines]
        return [*under("ruleset house", rules), *lines]
