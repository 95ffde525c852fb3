"""Blocks for generated missions, written from the patterns and slots of the vocabulary's instructions."""

from questwright.runtime.language import VOCABULARY
from questwright.runtime.words import slots
from questwright.runtime.words.slots import NUMBER, PLAYER, TRUTH
from questwright.runtime.words.vocabulary import Body

from .expressions import CONTEXTS, DeadEndError, Expressions, Scope

HOUSE_WORDS = ("send", "next_run")  # `house_rules.py` writes these, and the hazards of a check
INSTRUCTIONS = [
    word
    for word in VOCABULARY.instructions.values()
    if Scope(CONTEXTS).allows(word) and word.key not in HOUSE_WORDS
]
# Any other word has the weight 1. These move a story on, or put other words into loops and routines.
WEIGHTS = {"if": 7, "do": 4, "may": 3, "each agent": 2, "once": 2, "check": 3, "conflict": 2, "ask": 3}
WEIGHTS |= {"set": 3, "take": 3, "gain": 3, "lose": 3, "set to": 2, "draw from": 2, "cover": 2, "end": 0.6}
WEIGHTS |= {"bonus": 25, "redraw": 10, "damage": 6}
WEIGHTS |= {"roll": 2, "throw": 0.5}
ALWAYS_LIKED = ("if", "do", "bonus", "damage")


def indented(lines):
    return [f"  {line}" for line in lines]


def under(head, lines):
    return [f"{head}:", *indented(lines)] if lines else [head]


def is_simple(word):
    return word.body is Body.NONE and not VOCABULARY.members[word] and word.key != "do"


class Instructions(Expressions):
    def routine(self, scope):
        raise NotImplementedError

    def declare(self, head, lines=()):
        raise NotImplementedError

    def block(self, scope):
        lines = self.instruction(scope)
        return lines + self.instruction(scope.inner()) if self.chance(0.25) else lines

    def instruction(self, scope):
        nesting = (2, 0.7, 0.15, 0)[min(scope.depth, 3)]

        def weight(word):
            liking = 1 if word.key in ALWAYS_LIKED else 0.15 + self.liking[word.key]
            return WEIGHTS.get(word.key, 1) * liking * (1 if is_simple(word) else nesting)

        allowed = [word for word in INSTRUCTIONS if scope.allows(word)]
        return self.one(*((weight(word), lambda word=word: self.line(word, scope)) for word in allowed))

    def line(self, word, scope):
        """A word with its block, and whatever follows that."""
        if word.key == "say":
            return [f"> {self.wording(scope, share=0.9)}"]
        if word.role == "field":
            return [f"{word.key}: {self.slot(word.key, word.slots[word.key], scope, {})}"]
        if word.key == "roll" and self.chance(0.4):
            return self.roll_of_symbols(scope)
        if word.key in ("repeat", "repeat until", "for each") and self.chance(0.3):
            return self.loop_with_a_way_out(word, scope)
        if word.key == "repeat until":
            return self.loop(scope)
        head, inner = self.head(word, scope)
        block, after = [], []
        for member in VOCABULARY.members[word].values():
            if member.key == "outcome":
                block += self.outcomes(inner)
                continue
            if member.key == "reroll":
                continue
            count = member.required + self.chance(0.3 if member.follows or member.required else 0.7)
            for _ in range(count if member.many else min(count, 1)):
                if member.follows:
                    after += self.line(member, scope)
                else:
                    block += self.line(member, inner._replace(depth=scope.depth))
        if word.body is not Body.NONE:
            block += self.block(inner)
        return under(head, block) + after

    def roll_of_symbols(self, scope):
        self.declare(f"die {(die := self.fresh('bones'))}", ["faces: blank, hit, hit + skull"])
        inner = scope.inner().knowing("hit", NUMBER).knowing("skull", NUMBER)
        terms = self.rng.choice(["", " for 1 azrak", " for 3 magic", " if skull == 0"])
        reroll = [f"reroll blank{terms}"] * self.chance(0.4)
        return under(f"roll {self.rng.choice(['', '2 '])}{die}", reroll + self.block(inner))

    def loop(self, scope):
        """Most end by a counter, and a few only by luck. None goes on for ever with nothing asked."""
        if not (counter := self.name("counter")).startswith("alarm"):  # its supply may have run out
            raise DeadEndError
        amount = self.rng.choice(["1", "1", "(d2 - 1)"])
        other = f" or {self.truth(scope, 0)}" if self.chance(0.4) else ""
        lines = [*self.block(scope.inner()), f"gain {amount} {counter}"]
        return (
            under(f"repeat until {counter} > 0{other}", lines)
            if self.chance(0.6)
            else under(
                f"repeat until {self.truth(scope, 0)}",
                under(f'may "{self.fresh("again")}"', self.block(scope.inner())),
            )
        )

    def loop_with_a_way_out(self, word, scope):
        if word.key == "repeat until":
            head, inner, when = (
                "repeat until false",
                scope.inner(),
                self.rng.choice([f'may "{self.fresh("out")}"', "if d2 == 1"]),
            )
        else:
            (head, inner), when = self.head(word, scope), f"if {self.truth(scope, 0)}"
        parts = [under(when, ["stop repeating"]), self.block(inner)]
        self.rng.shuffle(parts)
        return under(head, parts[0] + parts[1])

    def outcomes(self, scope):
        results = self.rng.choice(
            [["pass"], ["pass", "fail"], ["pass", "fail"], ["success", "critical"], ["fail, critical"]]
        )
        lines = []
        for result in results:
            hits = "fight" in scope.contexts and result != "fail" and self.chance(0.7)
            lines += under(result, ["damage 1"] if hits else self.block(scope.inner()))
        return lines

    def head(self, word, scope):
        """The line's own text, and the scope of its block."""
        terms, types, local = [], {}, None
        for elements, optional in word.stretches:
            if elements[-1].text == "hazards":
                continue
            is_unpriced = elements[0].text == "shared" and "price" in word.slots and "price" not in types
            is_needed = (word.key, elements[0].text) in (
                ("roll", "as"),
                ("random option", "text"),
            )  # as a name
            if optional and not is_needed and (is_unpriced or self.chance(0.65)):
                continue
            for key, is_slot in elements:
                if is_slot and isinstance(word.slots[key], slots.Local):
                    terms.append(self.fresh("x"))
                    local = terms[-1], word.slots[key]
                else:
                    terms.append(self.slot(key, word.slots[key], scope, types, word.key) if is_slot else key)
        inner = scope.inner(*word.opens)
        if local:
            name, slot = local
            inner = inner.knowing(name, slot.type or types[slot.slot])
        return " ".join(terms), inner

    def slot(self, key, slot, scope, types, word=""):
        """What to write in a gap. `types` gains the type of what it stands for."""
        types[key] = None
        match slot:
            case slots.Wording() if key != "known_as":
                return f'"{self.wording(scope, share=0.3 * self.divides)}"'
            case slots.Wording() | slots.Label():
                return f'"{self.fresh("t")}"'
            case slots.ValueFor():
                return self.expression(types[slot.slot], scope)
            case slots.DieName():
                types[key] = NUMBER
                return "d2"
            case slots.OneOf():
                return self.rng.choice(slot.words)
            case slots.Whole() if key == "kept":
                return "1"
            case slots.Whole():
                return "2"
            case slots.Expression() if key == "count":  # of dice, or of rounds
                return self.rng.choice(["2", "2", f"min(2, {self.number(scope, 0)})"])
            case slots.Members() if self.chance(0.3):
                types[key] = NUMBER
                return "1..2"
            case slots.Expression() if slot.takes_all and self.chance(0.15):
                return "all"
            case slots.Expression() if slot.least is not None and self.chance(0.08):
                return self.rng.choice(["1d2", "(d2 - 1)", "(2d2 - 2)"])
            case slots.Expression() if slot.type == NUMBER:
                usual = "12334" if key == "difficulty" else "1112"
                number = self.number(scope) if self.chance(0.35) else self.rng.choice(usual)
                return "-1" if word == "bonus" and self.chance(0.3) else number
            case slots.Expression() if slot.type.startswith(slots.LIST_OF):
                items, types[key] = self.some_list(scope, 1)
                return items
            case slots.Expression():
                return self.expression(slot.type, scope, 1 + self.chance(0.2))
            case slots.Invocation():
                return self.routine(scope)
            case slots.Reference() if slot.kinds == ("deck",):
                has_numbers = word in ("draw from", "shuffle") and self.chance(0.7)
                types[key] = NUMBER if has_numbers else "card"
                return self.name("deck of numbers" if has_numbers else "deck")
            case slots.Reference():
                held = scope.named("card" if slot.kinds == ("card",) else "item")
                if held and isinstance(slot, slots.Target):
                    return held[-1]
                kinds = (self.rng.choice(slot.kinds),)
                types[key] = TRUTH if kinds == ("flag",) else NUMBER
                return self.name(*kinds)
            case slots.Many():
                names = [self.slot(key, slot.of, scope, types) for _ in range(1 + self.chance(0.2))]
                return (", " if slot.separator == "," else f" {slot.separator} ").join(dict.fromkeys(names))
            case slots.Price():
                names = dict.fromkeys(self.name(*slot.of.kinds) for _ in range(1 + self.chance(0.3)))
                dues = [f"{self.due(name, scope)} {name}" for name in names]
                return self.rng.choice([" or ", " and "]).join(dues)
        raise NotImplementedError(f"nothing here writes a {type(slot).__name__}")

    def due(self, name, scope):
        if self.chance(0.15):
            return f"({3 if name == 'magic' else 1} * min(2, {self.number(scope, 0)}))"
        return self.rng.choice("336" if name == "magic" else "1112")

    def wording(self, scope, share):
        if not self.chance(share):
            return self.fresh("t")
        shown = self.division(scope) if self.divides and scope.may_fail else self.number(scope)
        return f"{self.fresh('t')} {{{shown}}}"

    def arguments(self, scope):
        """A call's brackets, those of the declaration, and the scope within it."""
        types = self.rng.choice(
            [[], [NUMBER], [NUMBER], [NUMBER], [PLAYER], ["item"], [TRUTH], [NUMBER, PLAYER]]
        )
        inner = scope._replace(locals=tuple((self.fresh("x"), type) for type in types))
        if not types:
            return "", "", inner
        given = ", ".join(self.expression(type, scope, self.chance(0.4)) for type in types)
        return f"({given})", f"({', '.join(name for name, _ in inner.locals)})", inner
