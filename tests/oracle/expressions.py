"""Expressions for generated missions. A new value of the vocabulary turns up by itself."""

from collections import defaultdict
from random import Random
from typing import NamedTuple

from questwright.runtime.language import VOCABULARY
from questwright.runtime.words.slots import LIST_OF, NUMBER, PLAYER, TEXT, TRUTH

CONTEXTS = frozenset({"mission", "fight", "on check", "on fate", "ending"})
TYPES = (NUMBER, TRUTH, PLAYER, TEXT, "group", "location", "item", "card", "tag")
VALUES = [
    value
    for value in VOCABULARY.values
    if (not value.where or CONTEXTS.intersection(value.where)) and value.of in ("", *TYPES)
]
STOCKS = ("azrak", "magic", "wits")


class DeadEndError(Exception):
    """Nothing fits here."""


class Scope(NamedTuple):
    contexts: frozenset[str] = frozenset({"mission"})
    locals: tuple[tuple[str, str], ...] = ()  # each with its type
    depth: int = 0
    may_fail: bool = True

    def allows(self, word):
        return not word.where or not self.contexts.isdisjoint(word.where)

    def inner(self, *contexts):
        return self._replace(contexts=self.contexts.union(contexts), depth=self.depth + 1)

    def knowing(self, name, type):
        return self._replace(locals=(*self.locals, (name, type)))

    def named(self, type):
        return [name for name, its_type in self.locals if its_type == type]


class Expressions:
    """Each seed favours a few values, so that they meet. A subclass supplies the mission's names."""

    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.liking = defaultdict(lambda: rng.choice([0.05, 0.05, 0.05, 0.5, 4]))
        self.divides = rng.random() < 0.25
        self.counts = defaultdict(int)

    def name(self, *kinds):
        raise NotImplementedError

    def rule(self, scope):
        raise NotImplementedError

    def fresh(self, stem):
        self.counts[stem] += 1
        return f"{stem}{self.counts[stem]}"

    def chance(self, share):
        return self.rng.random() < share

    def one(self, *ways):
        """Each way is a weight and a function. One that comes to a dead end gives way to another."""
        ways = [way for way in ways if way[0]]
        while ways:
            (way,) = self.rng.choices(ways, [weight for weight, _ in ways])
            try:
                return way[1]()
            except DeadEndError:
                ways.remove(way)
        raise DeadEndError

    def expression(self, type, scope, depth=1):
        if type == TRUTH:
            return self.truth(scope, depth)
        if type == NUMBER:
            return self.number(scope, depth)
        item, pick = type.removeprefix(LIST_OF), self.rng.choice

        def any_of(type):
            return self.expression(type, scope, depth - 1)

        written = {
            PLAYER: lambda: pick(["you", self.name("host")]),
            TEXT: lambda: pick(['""', '"B"', '"C"']),
            "item": lambda: self.name("item", "token"),
            **{kind: lambda: self.name(type) for kind in ("location", "card", "tag")},
            LIST_OF + NUMBER: lambda: f"{any_of(LIST_OF + PLAYER)}.{self.amount()}",
        }
        return self.one(
            *self.values(type, scope),
            (2 * (type in written), written.get(type)),
            (0.4 * (item != type), lambda: f"({any_of(item)}, {any_of(item)})"),
            (
                0.5 * (item == PLAYER != type and depth > 0),
                lambda: f"({any_of(type)} where {self.amount()} {self.comparison()})",
            ),
        )

    def values(self, type, scope):
        """The ways to a local or a value of the vocabulary. One that works only here is likelier."""

        def written(value):
            return lambda: f"{self.expression(value.of, scope, 0)}.{value.name}" if value.of else value.name

        return [
            *((5, lambda name=name: name) for name in scope.named(type)),
            *(
                (self.liking[value] + 2 * (value.where not in ((), ("mission",))), written(value))
                for value in VALUES
                if value.type == type and scope.allows(value)
            ),
            (2 * (type == NUMBER and self.liking["runs"] > 1), lambda: "run"),
        ]

    def amount(self):
        """Something of which each player has some."""
        return self.one(
            *((self.liking[stock], lambda stock=stock: stock) for stock in STOCKS),
            (1, lambda: self.name("item", "token", "seizable")),
        )

    def comparison(self):
        return self.rng.choice(
            ["== 0", "== 1", "== 2", "!= 1", "> 0", "> 1", ">= 2", "> 2", "< 2", "<= 2", "< 4"]
        )

    def some_list(self, scope, depth):
        """A list, and the type of its members."""
        type = self.rng.choice([PLAYER] * 5 + ["item", NUMBER] + ["item", "card", "tag"] * self.chance(0.4))
        return self.expression(LIST_OF + type, scope, depth), type

    def variable(self, scope):
        """A number that is not written out."""
        return self.one(
            *self.values(NUMBER, scope),
            (2, lambda: self.name("counter")),
            *((self.liking[stock], lambda stock=stock: stock) for stock in STOCKS),
            (0.7, lambda: f"{self.expression(PLAYER, scope, 0)}.{self.amount()}"),
            (0.7, lambda: f"count({self.some_list(scope, 1)[0]})"),
        )

    def number(self, scope, depth=1):
        if depth <= 0 or self.chance(0.45):
            return self.variable(scope)
        pick = self.rng.choice
        first = self.number(scope, depth - 1)

        def second():
            return pick("1123") if self.chance(0.5) else self.number(scope, depth - 1)

        return self.one(
            (4, lambda: f"({first} {pick('++--*')} {second()})"),
            (1, lambda: f"({first} {pick('/%')} {pick('223')})"),
            (1, lambda: f"{pick(['min', 'max'])}({first}, {second()})"),
            (0.4, lambda: pick([f"abs({first} - 2)", f"(-{first})"])),
            (1, lambda: f"{pick(['sum', 'sum', 'min', 'max'])}({self.expression(LIST_OF + NUMBER, scope)})"),
            (0.5, lambda: f"sum(({first}, {second()}))"),
            (4 * (self.divides and scope.may_fail), lambda: self.division(scope)),
        )

    def division(self, scope):
        divisor = self.variable(scope)
        divisor = self.rng.choice([divisor, f"({divisor} - 1)", f"(2 - {divisor})", f"({divisor} + 1)"])
        return f"({self.rng.choice('234')} {self.rng.choice('//%')} {divisor})"

    def truth(self, scope, depth=1):
        pick = self.rng.choice

        def holding():
            holder = pick(["group", "group", "you", self.expression(PLAYER, scope, 0)])
            thing = pick([*scope.named("item"), self.name("holdable")])
            return f"{holder} {'have' if holder == 'you' else 'has'} {'2 ' * self.chance(0.1)}{thing}"

        def alike():
            type = pick([PLAYER, PLAYER, TEXT, "location", *(type for _, type in scope.locals)])
            left = self.one(*self.values(type, scope))
            return f"({left} {pick(['==', '==', '!='])} {self.expression(type, scope, 0)})"

        def among():
            items, type = self.some_list(scope, 0)
            return f"{self.expression(type, scope, 0)} {pick(['in', 'in', 'not in'])} {items}"

        def quantified():
            items, type = self.some_list(scope, 0) if self.chance(0.75) else ("1..2", NUMBER)
            inner = scope.knowing(name := self.fresh("x"), type)
            return f"({pick(['all', 'some'])} {name} in {items}: {self.truth(inner, depth - 1)})"

        def joined():
            return f"({self.truth(scope, depth - 1)} {pick(['and', 'or'])} {self.truth(scope, depth - 1)})"

        deeper = depth > 0
        text = self.one(
            *((weight / 2, way) for weight, way in self.values(TRUTH, scope)),
            (3, lambda: self.name("flag")),
            (3, holding),
            (5 + 4 * bool(scope.named(NUMBER)), lambda: f"{self.number(scope, depth)} {self.comparison()}"),
            (
                0.5,
                lambda: f"{self.number(scope, depth)} {pick(['<', '>', '=='])} {self.number(scope, depth)}",
            ),
            (0.4, lambda: f"{self.number(scope, depth)} {pick(['in', 'not in'])} {pick(['1..2', '2..4'])}"),
            (1 + len(scope.locals), alike),
            (0.2, lambda: f"you are {self.name('host')}"),
            (0.4, among),
            (1.2 * deeper, quantified),
            (2 * deeper, joined),
            (1.5 * deeper, lambda: self.rule(scope)),
        )
        return f"(not {text})" if self.chance(0.2) else f"({text})" if " " in text else text
