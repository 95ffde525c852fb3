"""Small scenes and gamebooks from a seed, in the words of the vocabulary. Most are faulty somehow."""

from contextlib import suppress

from questwright.compiler import compile_text
from questwright.runtime import ContentError
from questwright.runtime.language import VOCABULARY
from questwright.runtime.words import slots
from questwright.runtime.words.slots import NUMBER

from .expressions import STOCKS, TYPES, DeadEndError, Scope
from .instructions import WEIGHTS, indented, is_simple, under
from .writing import Writer

TOP, WITHIN = Scope(frozenset({"scene"})), Scope(frozenset({"scene"}), depth=2)
OF_THE_DECKS = ("action", "threat", "suffer", "heal", "all_at_once")
STORY_WEIGHTS = WEIGHTS | {"action": 9, "threat": 4, "suffer": 3, "go to scene": 1.5, "choose": 3, "roll": 3}
STORY_WEIGHTS |= {"shift": 25, "new_card": 25, "reduce": 25, "extra_draws": 25, "play": 0, "cast": 0}
RULESET = """ruleset tiny:
  physical: luck
  mental: luck
  social: luck
  injuries: hurts
  madnesses: hurts
  corruptions: hurts
  resistance: 4
skill knack"""


class StoryWriter(Writer):
    def __init__(self, seed):
        super().__init__(seed)
        self.hosts = ("ann", "bob")[: 1 + self.chance(0.25)]
        self.scenes = ["hall", "yard", "crypt", "tower"][: self.rng.choice([1, 2, 2, 3, 3, 4])]
        self.has_decks, self.is_risky = self.chance(0.4), self.chance(0.6)
        self.liking |= dict.fromkeys([*STOCKS, "runs"], 0)

    def name(self, *kinds):
        fixed = {"scene": self.scenes, "outcome deck": ["physical", "physical", "mental"], "skill": ["knack"]}
        fixed["harm"] = ["damage", "damage", "terror"]
        if kinds[0] in fixed:
            return self.rng.choice(fixed[kinds[0]])
        if kinds == ("resource",) and self.has_decks and self.chance(0.15):
            return self.rng.choice(["deed", "flair", "bruise"])
        for _ in range(5):
            if (name := super().name(*kinds)) not in (
                *STOCKS,
                "luck",
                *self.places[:1] * ("location" in kinds),
            ):
                return name
        raise DeadEndError

    def values(self, type, scope):
        def written(value):
            return lambda: f"{self.expression(value.of, scope, 0)}.{value.name}" if value.of else value.name

        known = [
            one
            for one in VOCABULARY.values
            if one.type == type and one.of in ("", *TYPES) and scope.allows(one)
        ]
        return [
            *((5, lambda name=name: name) for name in scope.named(type)),
            *((self.liking[one] + self.has_decks * bool(one.where), written(one)) for one in known),
        ]

    def instruction(self, scope):
        def weight(word):
            nesting = 1 if is_simple(word) else (2, 0.7, 0.15, 0)[min(scope.depth, 3)]
            liking = 1 if word.key in ("if", *OF_THE_DECKS) else 0.15 + self.liking[word.key]
            return (
                STORY_WEIGHTS.get(word.key, 1)
                * liking
                * nesting
                * (self.has_decks or word.key not in OF_THE_DECKS)
            )

        allowed = [word for word in VOCABULARY.instructions.values() if scope.allows(word)]
        return self.one(*((weight(word), lambda word=word: self.line(word, scope)) for word in allowed))

    def line(self, word, scope):
        if word.key not in ("action", "threat"):
            return super().line(word, scope)
        head, inner = self.head(word, scope)[0], scope.inner("result")
        lines = ["draws: 2"] * self.chance(0.15) + self.outcomes(inner)
        return under(head, lines + self.sometimes(0.2, lambda: under("afterwards", self.block(inner))))

    def outcomes(self, scope):
        results = self.rng.choice(
            [["pass"], ["pass", "miss"], ["miss"], ["critical"], ["fumble, fail", "pass"]]
        )
        return [line for result in results for line in under(result, self.block(scope.inner()))]

    def slot(self, key, slot, scope, types, word=""):
        if isinstance(slot, slots.OneOf):
            return "injury"
        if word == "suffer" and key == "amount":
            return self.rng.choice(["4", "2", f"(3 + {self.number(scope, 0)})"])
        return super().slot(key, slot, scope, types, word)

    def new_counter(self):
        high = self.rng.choice([2, 4, 5])
        self.declare(
            f"counter {(name := self.fresh('alarm'))} 0..{high} start {self.rng.choice([0, 1, high])}"
        )
        self.gifts.append(f"{self.rng.choice(['gain', 'lose'])} {self.rng.choice(['1', '1d3'])} {name}")
        return name

    def new_thing(self, key, name, kind, *, is_tagged=False):
        if key == "mystery":
            raise DeadEndError
        self.gifts.append(f"take {name}")
        lines = ["tags: relic"] * is_tagged + ["copies: 2"] * self.chance(0.3)
        terms = self.rng.choice(["", f" for 1 {name}", f" for 1 {name}"])
        lines += self.sometimes(0.35, lambda: under(f"use{terms}", self.block(WITHIN)))
        self.declare(f"{key} {name}", lines + self.sometimes(0.1, self.block, WITHIN))
        return name

    def block(self, scope):
        """The things that `Writer` declares are for missions."""
        return super().block(scope._replace(contexts=scope.contexts - {"mission"} | {"scene"}))

    def gated(self, lines):
        def riddle():
            clue = [f"clue: {self.name(self.rng.choice(['item', 'flag']))}"] * self.chance(0.8)
            return under(f'ask "{self.fresh("t")}"', [*clue, *under(f'answer "{self.fresh("t")}"', lines)])

        return self.one(
            (6, lambda: under(f"if {self.truth(TOP)}", lines)),
            (3, lambda: under(f"if 1d3 + {self.number(TOP, 0)} > {self.rng.choice('123')}", lines)),
            (2, lambda: under("if d3 == 1", lines)),
            (2, lambda: under(f'may "{self.fresh("t")}" for 1 {self.name("resource")}', lines)),
            (
                6 * self.has_decks,
                lambda: under("action physical knack", under(self.rng.choice(["pass", "miss"]), lines)),
            ),
            (1.5, riddle),
            (2, lambda: lines),
        )

    def risk(self):
        """A test that a counter makes easier or harder, or a fight to the end."""
        counter = self.name("counter")
        if self.chance(0.6) or not counter.startswith("alarm"):
            return under(f"if 1d4 + 1d2 {self.rng.choice('+-')} {counter} == 3 or d6 == 1", ["end ruin"])
        blow = [f"if d3 > 1: lose 1 {counter}", "elif d2 == 1: end ruin"]
        flight = self.sometimes(
            0.5, lambda: under(f'may "{self.fresh("t")}"', self.gated([self.way_on("end ruin")]))
        )
        return under(f"repeat until {counter} == 0", blow + flight)

    def way_on(self, onward):
        return self.rng.choice([onward, onward, "end ruin", *(f"go {one}" for one in self.scenes)])

    def scene(self, onward):
        lines = self.sometimes(self.is_risky * 0.8, self.risk) + self.sometimes(0.8, self.block, TOP)
        lines += self.sometimes(0.4, lambda: self.gated([self.way_on(onward)]))
        options = [under(f'option "{self.fresh("t")}"', self.gated([onward]))]
        for _ in range(self.rng.choice([0, 1, 1, 2])):
            condition = "".join(self.sometimes(0.3, lambda: [f" if {self.truth(TOP, 0)}"]))
            gift = [self.rng.choice(self.gifts)] if self.gifts and self.chance(0.6) else []
            way_on = under("fateful", [self.way_on(onward)]) if self.chance(0.1) else [self.way_on(onward)]
            options.append(under(f'option "{self.fresh("t")}"{condition}', [*filter(None, gift), *way_on]))
        lines += under("choose", [line for option in options for line in option])
        return lines + [self.way_on(onward)] * self.chance(0.85)

    def response(self):
        event = self.rng.choice(["on action", "on result", "on suffer", "on scene"])
        scope = WITHIN.inner(event, *["result"] * (event == "on result"))._replace(depth=2)
        return under(
            event, self.outcomes(scope) if event == "on result" and self.chance(0.6) else self.block(scope)
        )

    def cards(self):
        fortune = self.rng.choice(
            ["fail, success", "fail, success", "2 x fail, critical", "fumble, slip, success", "fail"]
        )
        way = self.rng.choice(["result: fail", "at_once: yes", "stays: yes"])
        use = self.sometimes(0.3, lambda: under('use "Spend"', self.block(WITHIN)))
        ready = self.sometimes(0.5, self.response) + use
        return [
            *RULESET.split("\n"),
            *under("deck luck", [f"cards: {fortune}"]),
            *under("deck hurts", [f"cards: {self.rng.choice('12')} x bruise"]),
            *under(
                "card slip",
                ["result: fail_but", "left: 1", "right: 2", *self.sometimes(0.3, self.block, WITHIN)],
            ),
            *under("card bruise", [way, *self.sometimes(0.3, self.block, WITHIN)]),
            *under(
                "talent flair", ["skill: knack", "played: success", *(under("ready", ready) if ready else [])]
            ),
        ]

    def story(self):
        lines, onward = [], [*(f"go {one}" for one in self.scenes[1:]), "end glory"]
        if self.chance(0.4):
            roll = self.sometimes(0.7, lambda: [f"set {self.name('counter')} to 1d3"])
            lines += under("gamebook book", roll)
        for name, way_on in zip(self.scenes, onward, strict=True):
            cast = [f"cast: {self.hosts[-1]}"] * (name != "hall" and self.chance(0.1))
            lines += under(f"scene {name}", cast + self.scene(way_on))
        for name in self.hosts:
            own = [one for one in ("talents: flair", "deeds: 1") if self.has_decks and self.chance(0.3)]
            lines += under(f"character {name}", own + self.sometimes(0.15 * self.has_decks, self.response))
        for name, result in (("glory", "win"), ("ruin", "loss")):
            score = self.sometimes(0.5 * self.divides, lambda: [f"score: {self.expression(NUMBER, WITHIN)}"])
            lines += [f"ending {name}:", *indented([f"result: {result}", *score])]
        return [*lines, *(self.cards() if self.has_decks else ()), *self.declarations]


def small_story(seed):
    """A text is written anew if it does not compile, or is over at once. It starts at `hall`."""
    for attempt in range(1000):
        with suppress(DeadEndError, ContentError):
            text = "\n".join(StoryWriter(f"{seed} {attempt}").story()) + "\n"
            compilation = compile_text(text)
            if not compilation.errors and not compilation.game().start(name="hall").outcome:
                return text
    raise DeadEndError
