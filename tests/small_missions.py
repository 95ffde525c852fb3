"""Small missions from a seed, which between them use the whole language. Most are faulty in some way."""

from random import Random

HOSTS = ("ann", "bob", "cy")
THINGS = ("key", "coin", "seal")
FLAGS = ("lit", "told")
EXTRAS = (
    *("counter", "magic", "event", "lasting", "mystery", "clock", "spell", "use", "tags", "guise", "deck"),
    *(
        "routine",
        "personal",
        "claim",
        "held",
        "kept",
        "kept",
        "run",
        "company",
        "rule",
        "pattern",
        "passages",
    ),
    *("reactions", "fights", "hands", "supply", "fateful"),
)


def indented(lines):
    return [f"  {line}" for line in lines]


class Writer:
    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.hosts = HOSTS[: 3 if rng.random() < 0.12 else 2]
        self.places = ["hall", "yard", "crypt"][: rng.choice((2, 2, 3))]
        # Few variables in any one mission keep the plain search short, and make them meet more often.
        self.things, self.flags = (
            rng.sample(THINGS, rng.choice((1, 2))),
            rng.sample(FLAGS, rng.choice((1, 2))),
        )
        self.extras = set(rng.sample(EXTRAS, 3))
        self.texts = 0

    def one(self, *options):
        """One of the options, where a pair stands only if the mission has that extra."""
        usable = [one for one in options if type(one) is not tuple or one[0] in self.extras]
        option = self.rng.choice(usable + [one for one in usable if type(one) is tuple])
        option = option[1] if type(option) is tuple else option
        return option() if callable(option) else option

    def text(self):
        self.texts += 1
        return f'"t{self.texts}"'

    def condition(self, depth=1):
        pick = self.rng.choice
        thing, flag = pick(self.things), pick(self.flags)
        if depth and self.rng.random() < 0.2:
            return f"{self.condition(0)} {pick(('and', 'or'))} {self.condition(0)}"
        return "not " * (self.rng.random() < 0.3) + self.one(
            *(f"group has {thing}", f"group has {thing}", f"you have {thing}", flag, flag),
            *(
                f"you are {pick(self.hosts)}",
                f"{pick(self.hosts)} has {thing}",
                f"{pick(self.places)}.on_map",
            ),
            ("counter", f"alarm >= {pick((1, 2))}"),
            ("personal", "you.scars == 1"),
            ("tags", f"group has {pick((1, 2))} relic"),
            ("tags", "count(you.items where relic in tags) == 1"),
            ("lasting", "group has curse"),
            ("held", f'{pick(self.hosts)}.card == "{pick("BC")}"'),
            ("run", "run == 1"),
            (
                "company",
                pick((f"captain == {pick(self.hosts)}", f"{pick(self.hosts)}.present", "count(agents) > 1")),
            ),
            ("rule", f"ready({thing})"),
            ("hands", "you have rune"),
            ("supply", "you.favour == 1"),
        )

    def price(self):
        thing = self.rng.choice(self.things)
        return self.one(
            *(thing, thing, "1 azrak", f"{thing} or 2 azrak", f"{thing} shared"),
            *(("magic", "3 magic"), ("magic", "7 magic shared"), ("counter", "1 alarm")),
            *(("hands", "1 rune"), ("supply", "1 favour")),
        )

    def plain(self, *, in_an_event=False):
        pick = self.rng.choice
        thing, flag, place = pick(self.things), pick(self.flags), pick(self.places)
        simple = [
            f"set {flag}",
            f"set {flag}",
            f"clear {flag}",
            f"reveal {place}",
            f"reveal {self.places[-1]}",
        ]
        simple += [self.one(f"remove {thing}", f"put_back {thing}", f"lose 1 {thing}"), "lose 1 azrak"]
        simple += [("counter", "gain 1 alarm"), ("personal", "gain 1 scars"), ("magic", "lose 3 magic")]
        simple += [("kept", pick((f"take {thing}", f"put_back {thing}", f"lose 1 {thing} shared")))]
        simple += [("counter", f"set {flag} to alarm == 1"), ("counter", "set alarm to 2 - alarm")]
        simple += [("supply", pick(("gain 1 favour", "seize 1 favour", "lose 1 favour shared")))]
        if in_an_event:
            return self.one(*simple)
        rare = [
            "remove you",
            "remove this card",
            f"travel {place}",
            f"next_location {place} free",
            "end ruin",
        ]
        rare += [f"cover {place}", f"cover {place} with {pick(self.places)}", "interact meeting", "flashback"]
        return self.one(
            *(*simple, *[f"take {thing}"] * 4, pick(rare), pick(rare)),
            *(("event", "take storm"), ("lasting", "take curse"), ("mystery", "take secret")),
            *(("guise", "take mask"), ("routine", "do errand"), ("deck", "draw omen from omens")),
            *(
                ("hands", pick(("deal 1 from runes", "gain 1 rune", "lose 1 rune"))),
                ("rule", f"do swap({thing})"),
            ),
        )

    def block(self, depth, least=1):
        return [line for _ in range(self.rng.randint(least, 2)) for line in self.instruction(depth)]

    def instruction(self, depth):
        if not depth or self.rng.random() < 0.4:
            return [self.plain()]
        pick = self.rng.choice

        def under(head):
            return [f"{head}:", *indented(self.block(depth - 1))]

        def otherwise():
            return under("else") * (self.rng.random() < 0.3)

        def branches():
            more = under(f"elif {self.condition()}") if self.rng.random() < 0.15 else []
            return under(f"if {self.condition()}") + more + otherwise()

        def results():
            return indented(
                [*under("fail") * pick((0, 1)), *pick((under("pass"), under("success") + under("critical")))]
            )

        def option():
            cost, guard = f" for {self.price()}" * pick((0, 0, 1)), f" if {self.condition()}" * pick((0, 1))
            return under(f"option {self.text()}{cost}{guard}")

        def riddle():
            clue = pick((*self.things, *self.flags, *self.places, f"{pick(self.places)}.B", "meeting"))
            return [
                f"ask {self.text()}:",
                *indented([f"clue: {clue}", *under(f"answer {self.text()}"), *under("wrong") * pick((0, 1))]),
            ]

        def group_conflict():
            outcomes = ["  fail:", f"    {self.plain(in_an_event=True)}", "  pass: damage 1"]
            return ["group_conflict:", *indented([f"life: {pick((1, 2))}", "check might 4:", *outcomes])]

        def fight():
            head = pick((["conflict might 4:", "  life: 2", "  pass: damage 1"], group_conflict()))
            return head + indented(under("won"))

        def for_a_moment():
            thing = self.things[0]
            return [f"take {thing}", *self.instruction(depth), f"{pick(('remove', 'put_back'))} {thing}"]

        def with_cards():
            return pick(
                (
                    ["select one from runes:", f"  {pick(('bury one', f'hand one to {pick(self.hosts)}'))}"],
                    [f"rob {pick(self.hosts)} of runes"],
                    ["cast"],
                )
            )

        return self.one(
            *[branches] * 3,
            lambda: under(f"may {self.text()}" + f" for {self.price()}" * pick((0, 1))) + otherwise(),
            lambda: ["choose:", *indented(option() + option())],
            lambda: [
                f"check {pick(('wits', 'wits or might'))} {pick((4, 4, 4, 0, 30))}{pick(('', ' once'))}:",
                *results(),
            ],
            lambda: [f"conflict might 4{pick(('', ' until passed'))}:", *results()],
            lambda: under("once"),
            riddle,
            lambda: pick((group_conflict(), under("each agent"), under(f"as {pick(self.hosts)}"))),
            ("clock", lambda: ["play dial:", *indented(under("pass") + under("fail"))]),
            ("tags", lambda: ["pick one from you.items:", "  remove one"]),
            (
                "company",
                lambda: pick((under("each rival"), ["pick one from others:", *indented(under("as one"))])),
            ),
            *(("fights", fight), ("kept", for_a_moment), ("hands", with_cards)),
            ("fateful", lambda: under("fateful")),
        )

    def location(self, name):
        rng, lines = self.rng, []
        if rng.random() < 0.12:
            lines.append(f"stay until {self.condition(0)}")
        if rng.random() < 0.08:
            lines += [f"on {rng.choice(('travel', 'round_end'))}:", f"  {self.plain(in_an_event=True)}"]
        if rng.random() < 0.25:
            lines += ["card A:", *indented(self.instruction(1))]
        letters = "BCD"[: rng.choice((1, 2, 2, 3))]
        for letter in letters:
            body = self.block(rng.choice((1, 1, 2)))
            if letter == "B" and name == "hall" and rng.random() < 0.8:
                body = [f"reveal {', '.join(self.places[1 : rng.choice((2, 3))])}", *self.instruction(1)]
            if letter == letters[-1] and name == self.places[-1]:
                body = [
                    f"if {self.condition()}:",
                    *indented(rng.choice((["end glory"], ['may "Finish": end glory']))),
                ]
            if letter == letters[-1] and name == "hall":
                body = [*body[: len(body) * rng.choice((0, 1))], f"take {self.things[0]}"]
            seal = [f"sealed unless {self.condition(0)}"] * (rng.random() < 0.2)
            is_alike = "pattern" in self.extras and not seal and rng.random() < 0.4
            lines += [f"card {letter}{' like nook' * is_alike}:", *indented(seal + body)]
        return [f"location {name}:", *indented(lines)]

    def declarations(self):
        rng, extras = self.rng, self.extras

        def effect():
            return self.plain(in_an_event=True)

        yield [
            "mission trial:",
            f"  hosts: {', '.join(self.hosts)}",
            "  attributes: wits, might",
            "  fate: luck",
            "  map: hall",
        ]
        if "passages" in extras:
            yield ["  prologue:", *indented(indented(self.instruction(0))), f"  failure: {effect()}"]
        if "reactions" in extras:
            yield [f"  on {rng.choice(('travel', 'round_end', 'check', 'fate'))}: {effect()}"]
        if "claim" in extras:
            claim = f"{rng.choice(self.flags)} or not group has {rng.choice(self.things)}"
            yield [f"  always {claim}", f"  possibly {rng.choice(self.flags)} and group has {self.things[0]}"]
        yield [
            "deck luck:",
            "  cards: -1, 0, +1",
            "ending glory:",
            "  result: win",
            "ending ruin:",
            "  result: loss",
            *[f"  {effect()}"] * ("passages" in extras),
        ]
        for number, host in enumerate(self.hosts):
            yield [f"host {host}:", "  azrak: 7", f"  attributes: wits {1 + number % 2}, might 2"]
            yield [f"  interaction meeting: {effect()}"] if number == 0 else [f"  flashback: {effect()}"]
            if "reactions" in extras and number == 1:
                yield [f"  on {rng.choice(('travel', 'check wits'))}:", f"    may {self.text()}: {effect()}"]
            if "fights" in extras and number == 1:
                yield ["  power blow:", "    cost: 3 magic", "    damage 1"]
            if "magic" in extras and number == 0:
                yield ["  power trick:", "    cost: 3 magic", f"    {effect()}"]
        yield [f"flag {flag}" for flag in self.flags]
        for thing in self.things:
            yield {
                "key": ["item key:"],
                "coin": ["token coin:", "  copies: 2"],
                "seal": ["token seal:", "  kind: group"],
            }[thing]
            yield ["  tags: relic", *["  kept: yes"] * ("kept" in extras and rng.random() < 0.8)]
            if "use" in extras:
                terms = rng.choice((f"if here == {rng.choice(self.places)}", f"for {self.price()}"))
                yield [f"  use {terms}:", f"    {effect()}"]
            elif thing == "key" and rng.random() < 0.3:
                yield ["  on check wits: bonus 26"] if rng.random() < 0.5 else [f"  on fate: {effect()}"]
        kind = rng.choice(("personal_event", "group_event"))
        optional = {
            "counter": ["counter alarm:", "  range: 0..2"],
            "personal": ["counter scars:", "  range: 0..1", "  per: player"],
            "event": ["item storm:", f"  kind: {kind}", f"  {effect()}"],
            "lasting": [
                "item curse:",
                "  kind: lasting",
                f"  on {rng.choice(('travel', 'round_end'))}: {effect()}",
            ],
            "mystery": [
                "mystery secret:",
                f"  kind: {rng.choice(('story_card', 'story_card', 'standing', kind))}",
                f"  {effect()}",
            ],
            "guise": ["item mask:", "  kind: replacement", "  attributes: wits 29"],
            "routine": ["routine errand:", f"  may {self.text()}: {effect()}"],
            "deck": [
                "deck omens:",
                "  cards: good, ill",
                "  reshuffle: good, ill",
                f"card good: {effect()}",
                f"card ill: {effect()}",
            ],
            "rule": [
                "rule ready(what):",
                f"  require group has what or {rng.choice(self.flags)}",
                "routine swap(what):",
                "  if you have what: put_back what",
                "  else: take what",
            ],
            "pattern": ["card nook:", f"  sealed unless {self.condition(0)}", f"  {effect()}"],
            "hands": [
                "card rune",
                "deck runes:",
                "  cards: 2 x rune",
                "spell ward:",
                "  needs: rune",
                f"  {effect()}",
            ],
            "supply": ["counter favour:", "  range: 0..1", "  per: player", "  supply: 1"],
            "clock": ["clock dial:", "  segment 1:", "    require exactly(2)"],
            "spell": ["spell charm:", f"  needs: {self.things[0]}", f"  {effect()}"],
        }
        yield from (lines for name, lines in optional.items() if name in extras)
        yield from map(self.location, self.places)


def small_mission(seed):
    return "\n".join(line for lines in Writer(seed).declarations() for line in lines) + "\n"
