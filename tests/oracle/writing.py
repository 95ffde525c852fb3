"""Small missions from a seed. Each thing is declared when it is first named, and most are faulty somehow."""

import re
from contextlib import suppress
from random import Random

from questwright.compiler import compile_text
from questwright.runtime import ContentError
from questwright.runtime.language import VOCABULARY
from questwright.runtime.words.slots import PLAYER

from .expressions import DeadEndError, Scope
from .instructions import Instructions, indented, under
from .states import JAMMED, seatings_of

# What a slot that asks for a trait may be given, the likelier ones more than once.
TRAITS = {
    "holdable": ("item", "item", "item", "token", "token", "tag", "card", "mystery"),
    "takeable": ("item", "item", "token", "mystery"),
    "resource": ("counter", "counter", "item", "token", "card", "azrak", "azrak", "magic"),
}
HOSTS = ("ann", "bob", "cy", "dot")
EVENTS = ("check", "check", "check wits", "fate", "fate", "travel", "round_end")
# Roughly how often each match doubles the states, and how often they may be doubled.
DOUBLINGS = {
    r"(?m)^ +(may|choose|ask|pick|play|select|cast|draw|rob|use|power|once|free_update)\b": 0.7,
    r"(?m)^ +(check|conflict) ": 1.4,
    r"(?m)^(flag|counter|item|token|mystery|deck|location|spell) ": 0.6,
    r"(?m)^  card [B-D]": 0.6,
    r"azrak: 3\n  attr": 1.2,
    r"azrak: 4\n  attr": 2.2,
    r"host cy": 2.4,
    r"host dot": 1.2,
    r"(?s)return_card.*": 0.7,
    r"cards: [-\d]+,": 0.5,
}
MOST_DOUBLINGS = 6.6
WRAPPERS = [VOCABULARY.instructions[key] for key in ("each agent", "each rival", "do", "do", "if")]
TOP, WITHIN = Scope(), Scope(depth=2)


class Writer(Instructions):
    def __init__(self, seed):
        super().__init__(seed)
        rng = self.rng
        self.hosts = HOSTS[: rng.choices([2, 3, 4], [80, 8, 12])[0]]
        self.is_crowded = len(self.hosts) > 2
        self.places = ["hall", "yard", "crypt"][: 1 if self.is_crowded else rng.choice([1, 1, 1, 2, 2, 2, 3])]
        self.letters = {place: "BCD"[: rng.choice([1, 2, 2, 2, 3])] for place in self.places}
        if self.is_crowded or len(self.places) > 1:
            self.letters = {place: letters[: rng.choice([1, 2])] for place, letters in self.letters.items()}
        self.names = {}  # by kind
        self.declarations, self.gifts = [], []  # a gift is a line that makes something so

    # Names

    def name(self, *kinds):
        rng = self.rng
        kinds = [one for kind in kinds for one in TRAITS.get(kind, (kind,))]
        known = [kind for kind in kinds if kind in self.names]
        kind = rng.choice(known if known and self.chance(0.7) else kinds)
        fixed = {
            "host": self.hosts,
            "location": self.places,
            "story card": [f"{place}.{letter}" for place in self.places for letter in self.letters[place]],
            "attribute": ["wits", "wits", "might"],
            "ending": ["glory", "ruin", "ruin"],
            "azrak": ["azrak"],
            "magic": ["magic"],
        }
        if kind in fixed:
            return rng.choice(fixed[kind])
        if kind not in self.names or (kind in ("flag", "item") and self.chance(0.1)):
            # Each variable multiplies the states.
            if len(self.gifts) >= 3 - self.is_crowded and kind not in ("interaction", "clock"):
                raise DeadEndError
            name = getattr(self, f"new_{kind.replace(' ', '_')}")()
            self.names.setdefault(kind, []).append(name)
        return rng.choice(self.names[kind])

    def declare(self, head, lines=()):
        self.declarations += under(head, list(lines))

    def sometimes(self, share, write, *arguments):
        with suppress(DeadEndError):
            return write(*arguments) if self.chance(share) else []
        return []

    def new_flag(self):
        self.declare(f"flag {(name := self.fresh('lit'))}")
        self.gifts.append(f"set {name}")
        return name

    def new_counter(self):
        start = self.rng.choice([0, 0, 1, 2])
        self.declare(f"counter {(name := self.fresh('alarm'))}", ["range: 0..2", f"start: {start}"])
        self.gifts.append(f"{'lose' if start == 2 else 'gain'} 1 {name}")
        return name

    def new_seizable(self):
        supply = ["supply: 1"] * self.chance(0.8)
        self.declare(f"counter {(name := self.fresh('favour'))}", ["range: 0..1", "per: player", *supply])
        self.gifts.append(f"{'seize' if supply else 'gain'} 1 {name}")
        self.names.setdefault("counter", []).append(name)
        return name

    def new_item(self):
        kinds = ["object"] * 5 + ["personal_event", "group_event", "lasting", "lasting", "replacement"]
        return self.new_thing("item", self.fresh("key"), self.rng.choice(kinds))

    def new_token(self):
        return self.new_thing("token", self.fresh("coin"), self.rng.choice(["personal", "group"]))

    def new_mystery(self):
        kinds = ["story_card", "story_card", "story_card", "standing", "personal_event", "group_event"]
        return self.new_thing("mystery", self.fresh("secret"), self.rng.choice(kinds))

    def new_tag(self):
        self.new_thing("item", name := self.fresh("key"), "object", is_tagged=True)
        self.names.setdefault("item", []).append(name)
        return "relic"

    def new_thing(self, key, name, kind, *, is_tagged=False):
        self.gifts.append(f"take {name}")
        lines, is_held = [f"kind: {kind}"], "event" not in kind and kind != "story_card"
        if key != "mystery":
            lines += ["tags: relic"] * (is_tagged or "tag" in self.names)
            lines += ["copies: 2"] * self.chance(0.4 if key == "token" else 0.05)
            lines += ["kept: yes"] * self.chance(0.25)
            lines += ["attributes: wits 4"] * (kind == "replacement")
            lines += self.sometimes(0.25 * is_held, self.use, name)
        lines += self.sometimes(0.4 * (kind == "story_card"), self.barrier, "sealed unless")
        lines += self.sometimes(0.2 * is_held, self.reaction)
        lines += self.sometimes(0.1 if is_held else 0.9, self.block, WITHIN)
        self.declare(f"{key} {name}", lines)
        return name

    def use(self, name):
        rng = self.rng
        if self.chance(0.25):  # damage adds up outside a fight too, so it must not be free
            return under(f"use for 1 {name} and 3 magic", ["damage 1"])
        terms = rng.choice(["", "", f" for 1 {name}", " for 1 azrak", " for 2 azrak shared"])
        terms += f" if {self.truth(TOP, 0)}" if self.chance(0.3) else ""
        return under(f"use{terms}", self.block(WITHIN))

    def new_deck_of_numbers(self):
        if self.chance(0.15):
            return "luck"
        self.gifts.append("")
        cards = self.rng.choice(["0, 1", "0, 1", "1, 2", "0, 1, 2", "2 x 0, 1"])
        self.declare("deck omens", [f"cards: {cards}", *["reshuffle: 1"] * self.chance(0.3)])
        return "omens"

    def new_deck(self):
        self.gifts.append(self.rng.choice(["deal 1 from runes", "gain 1 rune"]))
        cards = self.rng.choice(["rune", "2 x rune", "rune, blank"])
        self.declare("deck runes", [f"cards: {cards}", *["reshuffle: rune"] * self.chance(0.2)])
        self.names["card"], self.names["deck"] = ["rune"], ["runes"]
        self.declare("card rune", ["limit: 1"] * self.chance(0.2) + self.sometimes(0.5, self.block, WITHIN))
        if "blank" in cards:
            self.declare("card blank")
        return "runes"

    def new_card(self):
        self.new_deck()
        return "rune"

    def new_clock(self):
        name = JAMMED if self.chance(0.2) else "sundial"
        self.declare(f"clock {name}", under("segment 1", ["require value > 99"]) * (name == JAMMED))
        return name

    def new_interaction(self):
        return "meeting"

    def routine(self, scope):
        given, taken, inner = self.arguments(scope)
        self.declare(f"routine {(name := self.fresh('errand'))}{taken}", self.block(inner.inner()))
        return name + given

    def rule(self, scope):
        given, taken, inner = self.arguments(scope)
        conditions = [self.truth(inner, self.chance(0.3)) for _ in range(1 + self.chance(0.15))]
        self.declare(f"rule {(name := self.fresh('ready'))}{taken}", [f"require {one}" for one in conditions])
        return name + given

    # Parts

    def barrier(self, words):
        return [f"{words} {self.truth(TOP)}" + f' "{self.fresh("t")}"' * self.chance(0.3)]

    def reaction(self):
        event = self.rng.choice(EVENTS)
        contexts = {"check": ["on check"], "fate": ["on check", "on fate"]}.get(event.split()[0], [])
        scope = TOP.inner(*contexts)
        if self.chance(0.4):
            return under(f"on {event}", self.line(self.rng.choice(WRAPPERS), scope))
        return under(f"on {event}", self.block(scope))

    def power(self):
        lines = ["damage 1"] if self.chance(0.3) else self.block(WITHIN)
        condition = self.sometimes(0.3, lambda: [f"only_if: {self.truth(TOP, 0)}"])
        if self.chance(0.25):
            return under("power knack", self.reaction())
        return under("power trick", ["cost: 3 magic", *condition, *lines])

    def spell(self):
        needed, is_aimed = self.name("card", "item", "token"), self.chance(0.4)
        scope = WITHIN.knowing("victim", PLAYER) if is_aimed else WITHIN
        fields = [
            f"afterwards: {self.rng.choice(['spent', 'returned', 'removed', 'kept'])}",
            *(f"keeps: {needed}", "cost: 3 magic", f"only_if: {self.truth(scope, 0)}"),
            *[f"target: {self.rng.choice(['rival', 'other', 'anyone'])}"] * is_aimed,
        ]
        fields = [f"needs: {needed}", *(field for field in fields if self.chance(0.3))]
        return under("spell charm" + " at victim" * is_aimed, fields + self.block(scope))

    def gated(self, lines):
        """Behind a condition, a check, a riddle or a price."""

        def check():
            head = f"{self.rng.choice(['check', 'conflict'])} wits {self.rng.choice('234567')}"
            return under(head, under(self.rng.choice(["pass", "pass", "critical", "fail"]), lines))

        def riddle():
            clue = self.name(
                self.rng.choice(["holdable", "flag", "flag", "location", "story card", "interaction"])
            )
            return under(
                f'ask "{self.fresh("t")}"', [f"clue: {clue}", *under(f'answer "{self.fresh("t")}"', lines)]
            )

        def drawn():
            inner = TOP.knowing(name := self.fresh("x"), "number")
            return under(
                f"draw {name} from {self.name('deck of numbers')}", under(f"if {self.truth(inner)}", lines)
            )

        def fight():
            outcomes = under("pass", ["damage 1"]) + self.sometimes(
                0.4, lambda: under("fail", self.block(WITHIN))
            )
            foe = [
                f"life: {self.rng.choice('112')}",
                *under(f"check might {self.rng.choice('2358')}", outcomes),
            ]
            return under("group_conflict", foe) + lines

        def price():
            return under(
                f'may "{self.fresh("t")}" for 1 {self.name("resource")}{" shared" * self.chance(0.3)}', lines
            )

        calm = 0.3 if self.is_crowded else 1
        return self.one(
            (9, lambda: under(f"if {self.truth(TOP, 1 + self.chance(0.3))}", lines)),
            *((2 * calm, check), (1.3, riddle), (0.7, drawn), (0.5 * calm, fight), (1, price)),
            (1, lambda: under(f'may "{self.fresh("t")}"', lines)),
        )

    def slip(self):
        """A line that may turn out to divide by zero."""
        text, number = self.fresh("t"), self.division(TOP)
        return self.one(
            (2, lambda: [f"> {text} {{{number}}}"]),
            (1, lambda: under(f'may "{text} {{{number}}}"', self.block(WITHIN))),
            (
                1,
                lambda: under(
                    "choose", under(f'option "{text} {{{number}}}" as "{text}"', self.block(WITHIN))
                ),
            ),
            (1, lambda: [f"{self.rng.choice(['gain', 'lose'])} {number} {self.name('resource')}"]),
            (0.5, lambda: under(f"check wits {number}", under("pass", self.block(WITHIN)))),
        )

    def hazard(self):
        """A step that cannot be taken back."""
        step = self.one(
            (2, lambda: "remove this card"),
            (1, lambda: f"cover {self.name('location')}"),
            (2 * ("item" in self.names), lambda: f"remove {self.name('item')}"),
        )
        return self.gated([step])

    def cards(self):
        """The block of each card, by its place and letter."""
        rng = self.rng
        spots = [(place, letter) for place in self.places for letter in self.letters[place]]
        cards = {spot: [] for spot in spots}
        cards[spots[-1]] = self.gated(["end glory"])
        for spot in spots:
            cards[spot] = self.sometimes(0.35 if spot == spots[-1] else 0.8, self.block, TOP) + cards[spot]
        for place in self.places:
            if lines := self.sometimes(0.2, self.block, TOP.inner()):
                cards[place, "A"] = lines
        if self.chance(0.15):
            cards[rng.choice(spots)] += self.gated(["end ruin"])
        cards[rng.choice(spots)][:0] = self.sometimes(0.8 * self.divides, self.slip)
        cards[rng.choice(spots)] += self.sometimes(0.4, self.hazard)
        return cards

    def host(self, name):
        azrak = 2 if self.is_crowded else self.rng.choices([2, 3, 4], [16, 3, 1])[0]
        lines = [f"azrak: {azrak}", f"attributes: wits {self.rng.choice('123')}, might 2"]
        share = 1 / len(self.hosts)
        lines += self.sometimes(0.12 * share, self.power) + self.sometimes(0.08 * share, self.reaction)
        lines += self.sometimes(0.04 * share, lambda: under("background", self.block(WITHIN)))
        goal = f'goal "{self.fresh("t")}"'
        return lines + self.sometimes(0.15, lambda: under(goal, [f"reached: {self.truth(TOP, 0)}"]))

    def ending(self, name, result):
        scope = WITHIN.inner("ending")._replace(depth=1)
        score = self.sometimes(0.5 if self.divides else 0.15, lambda: [f"score: {self.number(scope)}"])
        return under(
            f"ending {name}", [f"result: {result}", *score, *self.sometimes(0.15, self.block, scope)]
        )

    def mission(self):
        rng, cards = self.rng, self.cards()
        has_checks = any(
            "check " in line or "conflict " in line for lines in cards.values() for line in lines
        )
        known = self.places if self.chance(0.3) else self.places[:1]
        fields = [f"hosts: {', '.join(self.hosts)}", "attributes: wits, might", "fate: luck"]
        fields += [f"map: {', '.join(known)}", *self.sometimes(0.55 if has_checks else 0.15, self.reaction)]
        fields += self.sometimes(0.08, lambda: under("prologue", self.block(WITHIN)))
        fields += self.sometimes(
            0.12, lambda: under("failure", rng.choice([["end ruin"], self.block(WITHIN)]))
        )
        hosts = {name: self.host(name) for name in self.hosts}
        rest = self.ending("glory", "win") + self.ending("ruin", "loss")
        rest += self.sometimes(0.7 if "cast" in str(cards) else 0.06, self.spell)
        places = {
            place: self.sometimes(0.1, self.barrier, "stay until") + self.sometimes(0.08, self.reaction)
            for place in self.places
        }
        for (_, letter), lines in cards.items():
            lines[:0] = self.sometimes(0.15 * (letter != "A"), self.barrier, "sealed unless")
        pattern = self.sometimes(0.06, self.block, WITHIN)
        for claim in ("always", "possibly"):
            fields += self.sometimes(
                0.3, lambda claim=claim: [f"{claim} {self.truth(Scope(may_fail=False))}"]
            )
        if "interaction" in self.names:
            hosts[rng.choice(self.hosts)] += under("interaction meeting", self.block(WITHIN))
            self.gifts.append("interact meeting")
        if "flashback" in str([cards, self.declarations]):
            host, block = rng.choice(self.hosts), self.block(WITHIN)
            may_read_itself = any(word in str(block) for word in ("flashback", "do "))
            hosts[host] += under("flashback", ["> Dust."] if may_read_itself else block)
        if self.chance(0.1):
            fields.append(f"azrak: {sum(int(lines[0].split()[1]) for lines in hosts.values()) + 1}")
        self.hand_out_gifts(cards, known)
        for (place, letter), lines in sorted(cards.items()):
            is_alike = pattern and letter != "A" and not any("sealed" in line for line in lines[:1])
            places[place] += under(f"card {letter}" + " like nook" * bool(is_alike), lines or ["> Dust."])
        fate = rng.choice(["0", "0", "0", "0, +1", "-1, +1"] + ["-1, 0, +1"] * self.chance(0.3))
        return [
            *under("mission trial", fields),
            *under("deck luck", [f"cards: {fate}"]),
            *(line for name, lines in hosts.items() for line in under(f"host {name}", lines)),
            *rest,
            *self.declarations,
            *(["card nook:", *indented(pattern)] if pattern else []),
            *(line for place, lines in places.items() for line in under(f"location {place}", lines)),
        ]

    def hand_out_gifts(self, cards, known):
        """Most of what is asked about can be had somewhere."""
        for gift in self.gifts.copy():
            if gift and gift not in str(cards) and self.chance(0.85):
                lines = self.rng.choice(list(cards.values()))
                giving = self.sometimes(0.4, self.gated, [gift]) or [gift]
                lines += under("once", giving) if self.chance(0.15) else giving
        for before, place in zip(self.places, self.places[1:], strict=False):
            way = self.rng.choice(
                ["reveal", "reveal", "reveal", f"cover {before} with", "travel", "next_location"]
            )
            if place not in known:
                lines = cards[before, self.rng.choice(self.letters[before])]
                lines += self.sometimes(0.3, self.gated, [f"{way} {place}"]) or [f"{way} {place}"]


def small_mission(seed, writer=Writer):
    """A text is written anew if it looks too large, does not compile or start, or is over at once."""
    for attempt in range(1000):
        with suppress(DeadEndError, ContentError):
            text = "\n".join(writer(f"{seed} {attempt}").mission()) + "\n"
            if sum(len(re.findall(what, text)) * each for what, each in DOUBLINGS.items()) > MOST_DOUBLINGS:
                continue
            compilation = compile_text(text)
            if not compilation.errors and _goes_on(compilation.game()):
                return text
    raise DeadEndError


def _goes_on(game):
    rng = Random(0)
    starts = [game.start(seating, name="trial") for seating in seatings_of(game.playable("trial"))]
    for state in [rng.choice(starts).copy() for _ in range(12)]:
        with suppress(ContentError):
            for _ in range(6):
                if state.moves():
                    state.apply(rng.choice(state.moves()))
            if state.moves():
                return True
    return False
