"""Seeded content that compiles, for all rule systems.

It is written from the vocabulary's patterns, slots and contexts, so a new word turns up by itself. What
those cannot say, such as that a ring needs five gates, is left to the compiler: each line that it objects
to is written anew or dropped.
"""

import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from questwright.compiler import compile_text
from questwright.runtime import ContentError, Place
from questwright.runtime.common.counters import AMOUNT
from questwright.runtime.kernel.things import Kind
from questwright.runtime.language import VOCABULARY
from questwright.runtime.words import slots
from questwright.runtime.words.slots import ANY, LARGEST, LIST_OF, NUMBER, PLAYER, TEXT, TRUTH
from questwright.runtime.words.vocabulary import Body, Word
from support import ROOT

LIBRARY = ROOT / "compiler" / "library"
DECLARING = {word.kind: word for word in VOCABULARY.declarations.values() if word.kind}
PLAYABLE = [kind for kind in DECLARING if "playable" in kind.traits]
SYSTEMS = {DECLARING[kind].opens[0] for kind in PLAYABLE}  # their contexts
TYPES = sorted({value.type for value in VOCABULARY.values if not value.type.startswith(LIST_OF)})
# Any of the language's own words may be a writer's name.
OWN_WORDS = sorted(
    {value.name for value in VOCABULARY.values}
    | {thing.word for thing in VOCABULARY.things}
    | {word for verb in VOCABULARY.verbs for word in re.findall("[a-z_]+", verb.usage)}
)
TEXTS = [
    "a",
    "Door",
    "two words",
    "钥匙",
    'it\'s \\"so\\"',
    "<b>&amp;",
    "#[x] $y_",
    "\\{\\}",
    "7",
    "=1+1",
    "",
]

# The operators, which are no words. Each <gap> is an expression of that type, and T is any one type.
FORMS = {
    NUMBER: [
        *(f"(<number> {operator} <number>)" for operator in "++--*/%"),
        *("abs(<number>)", "min(<number>, <number>)", "(-<number>)", "2d6", "count(<list of T>)"),
        *(f"{function}(<list of number>)" for function in ("sum", "min", "max")),
    ],
    TRUTH: [
        *(f"(<number> {operator} <number>)" for operator in ("<", "<=", ">", ">=")),
        *("(<truth> and <truth>)", "(<truth> or <truth>)", "(not <truth>)", "(<T> == <T>)", "(<T> != <T>)"),
        *("(<T> in <list of T>)", "(<number> not in <number>..<number>)"),
        *("(<player> has <holdable>)", "(you have <holdable>)", "(group has 2 <holdable>)"),
        *("(all <new> in <list of T>: <truth>)", "(some <new> in <list of T>: <truth>)"),
    ],
    LIST_OF: ["(<T>, <T>)", "(<list of T> where <truth>)"],
}


class DeadEndError(Exception):
    """Nothing fits here."""


class Scope(NamedTuple):
    contexts: frozenset[str]
    locals: dict[str, str]
    depth: int = 0

    def allows(self, word):
        return not word.where or not self.contexts.isdisjoint(word.where)


class Program(NamedTuple):
    text: str
    words: set[Word]


@dataclass(eq=False)
class Line:
    word: Word
    scope: Scope
    name: str
    text: str | None = None
    block: list["Line"] = field(default_factory=list)


class Writer:
    """Declares each thing when it is first named. Each seed favours other words, so that rare ones meet."""

    def __init__(self, seed, main):
        self.rng = rng = random.Random(seed)
        self.liking = defaultdict(lambda: rng.choice([0.02, 0.2, 1, 1, 4]))
        self.names = defaultdict(list)  # by kind
        for thing in VOCABULARY.things:
            self.introduce(thing.kind, [thing.word])
        self.standard = defaultdict(list)  # the library's, likewise
        for file in [file for file, kinds in VOCABULARY.libraries.items() if main.name in kinds]:
            for key, name in re.findall(r"(?m)^(\w+) (\w+)[ :]", (LIBRARY / file).read_text("utf-8")):
                self.standard[VOCABULARY.declarations[key].kind].append(name)
        self.parameters = defaultdict(dict)  # of each routine and rule, with their types
        self.lines = []
        self.count = 0
        self.oddness = rng.choice([0, 0.03, 0.4])  # of names
        self.home = Scope(frozenset(DECLARING[main].opens), {})
        self.strays = rng.choice([0, 0, 0.1, 1])  # how welcome the things of other rule systems are
        self.main = self.declare(main, self.home)
        anywhere = Scope(frozenset(VOCABULARY.contexts), {})
        for kind in DECLARING:  # such as spells, which nothing names
            if rng.random() < self.welcome(kind) * (0.1 if kind.must_be_used else 0.5):
                self.name_of([kind], anywhere if rng.random() < self.strays else self.home)
        self.lines += [
            Line(word, self.home, "") for word in VOCABULARY.declarations.values() if not word.kind
        ]
        self.roots = self.lines.copy()

    # Names

    def welcome(self, kind):
        if kind not in DECLARING:  # it is built in, or a line brings it in, as with a tag
            return bool(self.names[kind]) / 2
        return 1 if SYSTEMS.intersection(DECLARING[kind].opens) <= self.home.contexts else self.strays

    def fresh(self, stem):
        self.count += 1
        twins = [line.name.upper() for line in self.lines if line.name.startswith(stem)]  # alike in a move
        odd = self.rng.choice([OWN_WORDS, OWN_WORDS, twins, ["north", "East", "chance", "é", "_", "钥匙"]])
        return self.rng.choice(odd) if odd and self.rng.random() < self.oddness else f"{stem}{self.count}"

    def declare(self, kind, scope):
        word, name = DECLARING[kind], self.fresh(kind.name.split()[-1])
        if any(name in self.names[one] for one in DECLARING):
            return self.declare(kind, scope)
        self.names[kind].append(name)
        if "parameters" in word.slots:
            types = self.rng.choices([NUMBER, PLAYER, *TYPES], k=self.rng.choice([0, 0, 1, 2]))
            self.parameters[name] = {self.fresh("given"): type for type in types}
        contexts = scope.contexts if word.borrows_context else frozenset()
        self.lines.append(Line(word, Scope(contexts, self.parameters[name]), name))
        return name

    def name_of(self, kinds, scope):
        weights = [self.welcome(kind) for kind in kinds]
        if not any(weights):
            raise DeadEndError
        kind = self.rng.choices(kinds, weights)[0]
        if self.standard[kind] and self.rng.random() < 0.3:
            return self.rng.choice(self.standard[kind])
        if kind in DECLARING and self.rng.random() < 0.2 ** max(0, len(self.names[kind]) - 0.7):
            return self.declare(kind, scope)
        return self.rng.choice(self.names[kind])

    def reference(self, wanted, scope):
        parts = [Kind(name) for name in wanted if Kind(name) not in VOCABULARY.kinds]
        return self.name_of([kind for kind in (*VOCABULARY.kinds, *parts) if kind.fits(wanted)], scope)

    def introduce(self, kind, names):
        self.names[kind] += [name for name in names if name not in self.names[kind]]
        return ", ".join(names)

    def call(self, name, scope):
        values = [self.expression(type, scope, 1) for type in self.parameters[name].values()]
        return f"{name}({', '.join(values)})" if values else name

    # Expressions

    def number(self, least=-LARGEST, most=LARGEST):
        usual = self.rng.choice([0, 1, 1, 1, 2, 2, 3, 4, 5, 6, 12, -1, -2])
        return max(least, min(most, self.rng.choice([least, most]) if self.rng.random() < 0.03 else usual))

    def expression(self, type, scope, depth=2):
        for _ in range(8):
            try:
                return self.rng.choice(self.ways_to(type.replace(ANY, self.a_type(scope)), scope, depth))()
            except (DeadEndError, IndexError):
                continue
        raise DeadEndError

    def a_type(self, scope):
        at_hand = [value.type for value in VOCABULARY.values if not value.of and scope.allows(value)]
        return self.rng.choice([NUMBER, *at_hand, *scope.locals.values()]).removeprefix(LIST_OF)

    def ways_to(self, type, scope, depth):
        rng, item = self.rng, type.removeprefix(LIST_OF)
        values = [value for value in VOCABULARY.values if scope.allows(value)]
        plain = [value.name for value in values if value.type == type and not value.of]
        plain += [name for name, its_type in scope.locals.items() if its_type == type] * 3
        plain += {TRUTH: ["true", "false"], TEXT: ['""', '"A"']}.get(type, [])
        kinds = [kind for kind in VOCABULARY.kinds if kind.value_type == type]
        members = [value for value in values if value.of and value.type == item]
        amounts = [kind for kind in VOCABULARY.kinds if kind.amount == item]
        forms = FORMS.get(type if type == item else LIST_OF)

        def member(of, name):
            return f"{self.expression(type.removesuffix(item) + of, scope, depth - 1)}.{name}"

        def a_member():
            value = rng.choice(members)
            return member(value.of, value.name)

        ways = [lambda: rng.choice(plain)] * (2 * bool(plain))
        ways += [lambda: str(self.number())] * (3 * (type == NUMBER))
        ways += [lambda: self.call(self.name_of(kinds, scope), scope)] * bool(kinds)
        if depth > 0:
            ways += [a_member] * (2 * bool(members))
            ways += [lambda: member(PLAYER, self.name_of(amounts, scope))] * bool(amounts)
            ways += [lambda: self.filled(rng.choice(forms), type, scope, depth - 1)] * (3 * bool(forms))
        return ways

    def filled(self, form, type, scope, depth):
        one_type = type.removeprefix(LIST_OF) if type.startswith(LIST_OF) else self.a_type(scope)
        new = self.fresh("each")
        inner = scope._replace(locals=scope.locals | {new: one_type}) if "<new>" in form else scope

        def gap(found):
            if found[1] == "holdable":
                return self.reference([found[1]], scope)
            wanted = found[1].replace("T", one_type)
            return (
                new
                if wanted == "new"
                else self.expression(wanted, inner if wanted == TRUTH else scope, depth)
            )

        return re.sub(r"<([\w ]+)>", gap, form)

    # Lines

    def several(self, write, separator=", ", least=1, distinct=True):
        items = [write() for _ in range(max(least, self.rng.choice([1, 1, 2, 2, 3, 4, 4, 6])))]
        return separator.join(dict.fromkeys(items) if distinct else items)

    def slot(self, slot, line, types):
        """What to write in a gap. `types` has those of the gaps so far, and gains this one's under None."""
        rng, scope = self.rng, line.scope
        match slot:
            case slots.NewName():
                return line.name or self.introduce(Kind(line.word.key), [rng.choice("ABCD")])
            case slots.Local() | slots.Aim():
                return self.fresh("local")
            case slots.Parameters():
                return f"({', '.join(scope.locals)})" if scope.locals else ""
            case slots.Wording() if rng.random() < 0.3:
                return f'"{rng.choice(TEXTS)} **{{{self.expression(ANY, scope)}}}**"'
            case slots.Label() | slots.Wording():
                return f'"{rng.choice(TEXTS)}{rng.choice(["", rng.randrange(99), rng.randrange(99)])}"'
            case slots.Whole():
                return str(self.number(slot.least, slot.most))
            case slots.Interval():
                return "..".join(map(str, sorted([self.number(), self.number()])))
            case slots.YesOrNo():
                return rng.choice(["yes", "yes", "no"])
            case slots.OneOf():
                return rng.choice([*slot.words, *slot.shorthands])
            case slots.Expression() | slots.Claims():
                wanted = (
                    types[slot.slot] if isinstance(slot, slots.ValueFor) else getattr(slot, "type", TRUTH)
                )
                types[None] = wanted = wanted.replace(ANY, self.a_type(scope))
                if getattr(slot, "least", None) is not None and rng.random() < 0.6:
                    return str(self.number(slot.least))
                return self.expression(wanted, scope, rng.choice([0, 1, 1, 2, 3]))
            case slots.DieName() if rng.random() < 0.6:
                types[None] = NUMBER
                return rng.choice(["d2", "d6", "d20"])
            case slots.DieSymbol():
                return "blank"
            case slots.Faces():
                faces = rng.choice([["-1", "0", "2 x 1", "7"], ["blank", "2 x hit", "hit + skull"]])
                return self.several(lambda: rng.choice(faces), least=2, distinct=False)
            case slots.Reference():
                fitting = {kind.value_type for kind in VOCABULARY.kinds if kind.fits(slot.kinds)}
                held = [name for name, type in scope.locals.items() if type in fitting]
                if held and isinstance(slot, slots.Target):
                    return rng.choice(held)
                name = self.reference(slot.kinds, scope)
                types[None] = next((one.value_type for one in self.names if name in self.names[one]), ANY)
                return self.call(name, scope) if isinstance(slot, slots.Invocation) else name
            case slots.SeatName():
                return self.reference(["cast"], scope) if rng.random() < 0.5 else rng.choice(["p1", "p2"])
            case slots.Many(slots.Introduction(make)):
                return self.introduce(make.kind, [f"{make.kind.name}_{letter}" for letter in "ab"])
            case slots.Many():
                separator = ", " if slot.separator == "," else f" {slot.separator} "
                return self.several(
                    lambda: self.slot(slot.of, line, {}), separator, slot.least, slot.distinct
                )
            case slots.Scores():
                names = self.several(lambda: self.slot(slot.of, line, {})).split(", ")
                return ", ".join(f"{name} {self.slot(slot.value, line, {})}" for name in names)
            case slots.Cards():
                of = slots.Whole() if rng.random() < 0.3 else slot.of
                cards = self.several(lambda: self.slot(of, line, {}))
                return rng.choice([cards, cards, f"2 x ({cards})", f"5 x ({cards})"])
            case slots.Price():
                due = lambda: f"{self.slot(AMOUNT, line, {})} {self.slot(slot.of, line, {})}"  # noqa: E731
                return rng.choice(["{}", "{}", "{} or {}", "{} and {}"]).format(due(), due(), due())
            case slots.MoveText():
                usage = re.sub(r"[][…]", "", rng.choice(VOCABULARY.verbs).usage)
                move = re.sub("[A-Z]+", lambda _: str(self.number()), usage)
                return f"{self.slot(slots.SeatName(), line, {})}: {move}"
        raise NotImplementedError(f"nothing here writes a {type(slot).__name__}")

    def head(self, line):
        """The line's own text, and the locals that it gives its block."""
        word, terms, types, bound = line.word, [], {}, {}
        if word.role == "field":
            return f"{word.key}: {self.slot(word.slots[word.key], line, types)}", {}
        if word.key == "say":
            return "> " + self.slot(slots.Wording(), line, types)[1:-1], {}
        for elements, optional in word.stretches:
            if optional and self.rng.random() < 0.6 and elements[0].text != "parameters":
                continue
            for key, is_slot in elements:
                terms.append(self.slot(word.slots[key], line, types) if is_slot else key)
                types[key] = types.pop(None, ANY)
                if is_slot and isinstance(word.slots[key], slots.Local | slots.Aim):
                    bound[terms[-1]] = word.slots[key]
        for name, slot in bound.items():
            type = PLAYER if isinstance(slot, slots.Aim) else slot.type or types[slot.slot]
            bound[name] = (
                self.rng.choice([NUMBER, "card"]) if type in ("deck", "die") else type.removeprefix(LIST_OF)
            )
        return re.sub(r" (?=\(given)| $", "", " ".join(terms)), bound

    def write(self, line):
        """Give the line a new text and block. It stays empty if nothing fits."""
        line.scope = scope = line.scope._replace(contexts=line.scope.contexts.union(line.word.opens))
        try:
            line.text, bound = self.head(line)
        except DeadEndError:
            line.text, line.block = "", []
        else:
            inner = Scope(scope.contexts, scope.locals | bound, scope.depth + 1)
            line.block = [self.write(Line(word, inner, "")) for word in self.words_in(line.word, inner)]
        return line

    def words_in(self, holder, scope):
        rng, words = self.rng, []
        for member in VOCABULARY.members[holder].values():
            count = member.required + (rng.random() < min(0.8, self.liking[member] * 0.4) / scope.depth)
            words += [member] * (count * rng.choice([1, 1, 2]) if member.many else min(count, 1))
        if holder.body is Body.NONE or (holder.role != "instruction" and rng.random() < 0.2):
            return words
        allowed = [word for word in VOCABULARY.instructions.values() if scope.allows(word)]
        allowed = [word for word in allowed if scope.depth < 4 or not (word.holds or word.body != Body.NONE)]
        # A word that works only here is chosen more often, or it would hardly ever be.
        weights = [
            self.liking[word] * (3 if SYSTEMS.intersection(word.where) else 10 if word.where else 1)
            for word in allowed
        ]
        return words + rng.choices(allowed, weights, k=rng.choice([1, 1, 2, 4 if scope.depth < 3 else 1]))

    def drop(self, line, block):
        block.remove(line)
        self.names[line.word.kind] = [name for name in self.names[line.word.kind] if name != line.name]

    def drop_what_nothing_names(self):
        mentions = Counter(re.findall(r"\w+", " ".join(text for text, _, _ in laid_out(self.lines))))
        for line in self.lines.copy():
            if mentions[line.name] < 2 and line not in self.roots:
                self.drop(line, self.lines)

    def mended(self):
        """The program, once the compiler has nothing more against it; or None if that takes too long."""
        for turn in range(20):
            for line in self.lines:  # it grows meanwhile
                if line.text is None:
                    self.write(line)
            self.drop_what_nothing_names()
            rows = list(laid_out(self.lines))
            text = "".join(f"{text}\n" for text, _, _ in rows)
            if not (places := objections(compile_text(text), self.main)):
                return Program(text, {line.word for _, line, _ in rows})
            for number in sorted({place.line for place in places if place.file == "main.qw"}):
                _, line, block = rows[number - 1]
                if line.word.required or line.name == self.main or self.rng.random() > turn / 12:
                    self.write(line)
                else:
                    self.drop(line, block)
        return None


def objections(compilation, main):
    """The places of its errors, or else of a fault that would end every game early."""
    if compilation.errors:
        return [Place(one.span.source.name, one.span.line) for one in compilation.errors]
    rng = random.Random(0)
    try:
        state = compilation.game().start(name=main)
        for _ in range(30):
            if state.moves():
                state.apply(rng.choice(state.moves()))
    except Exception as error:  # any other is for the checks to report
        return [error.place] if isinstance(error, ContentError) and error.place else []
    return []


def laid_out(block, depth=0, *, follows=False):
    """Each line of text, with its `Line` and the block that holds that."""
    for line in block:
        if line.text and line.word.follows == follows:
            inner = list(laid_out(line.block, depth + 1))
            yield "  " * depth + line.text + ":" * bool(inner), line, block
            yield from inner
            yield from laid_out(line.block, depth, follows=True)


@lru_cache(32)
def program(seed):
    """Content that compiles. The seed's remainder says which rule system it is mainly for."""
    system = sorted(SYSTEMS)[seed % len(SYSTEMS)]
    main = random.Random(seed).choice([kind for kind in PLAYABLE if system in DECLARING[kind].opens])
    return next(filter(None, (Writer(f"{seed} {attempt}", main).mended() for attempt in range(100))))
