"""Turn an expression into a closure over the state and the locals."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, partial
from typing import Any, assert_never

from ..kernel.errors import ContentError, Place
from ..kernel.flows import LOCALS, YOU, Env, Getter, Wording
from ..kernel.state import State
from ..kernel.text import Prose, Run
from ..kernel.things import Content, Thing
from .bounds import LONGEST_RANGE, Bounds
from .expressions import (
    THE_READER,
    AmountOf,
    Arithmetic,
    Boolean,
    BuiltIn,
    Comparison,
    Expr,
    Holds,
    Integer,
    ListOf,
    LocalName,
    Logic,
    Loop,
    MemberOf,
    Quote,
    RuleCall,
    ThingName,
    Unary,
    read_expression,
    walk,
)
from .fields import conditions_of, read_wording
from .foreign_words import blamed_if_foreign, is_foreign
from .nodes import TypedNode
from .operators import ARITHMETIC, COMPARISONS, FUNCTIONS, label
from .plurals import MANY, PluralForms, pick
from .slots import LARGEST
from .vocabulary import Value, Vocabulary

_HOLDABLE = ("holdable",)


class ExpressionLinker:
    """The part of the linker that knows expressions. Its `ContentError`s are about the node in hand."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.content = Content(verbs={verb.usage.split()[0]: verb.usage for verb in vocabulary.verbs})
        self.nodes: dict[str, TypedNode] = {}  # the declarations by name
        self.place = Place("", 0)
        self.locals: tuple[str, ...] = ()
        self._doubtful: Container[str] = ()  # the contexts that may not hold here
        self._conditions = cache(lambda rule: conditions_of(self.nodes[rule]) if rule in self.nodes else [])
        self._bounds = Bounds(self._conditions)
        self._rule_can_fail: Callable[[str, str], bool] = cache(
            lambda rule, system: any(self.can_fail(one, system) for one in self._conditions(rule))
        )
        # A fast path skips the closures of some parts, so none is taken for a subclass that wraps them.
        self._takes_fast_paths = type(self).getter is ExpressionLinker.getter

    def getter(self, expression: Expr) -> Getter:
        """Every expression, and every part of one, comes through here. A subclass may wrap the result."""
        get = self._closure(expression)
        if isinstance(expression, (Arithmetic, ListOf, Loop, RuleCall)):
            return self._bounds.laid_on(expression, get, self.place)
        return get

    def can_fail(self, expression: Expr, system: str) -> bool:
        """Whether working it out may stop a game of that rule system, in its rules too. "No" is certain."""
        return any(self._can_fail_itself(one, system) for one in walk(expression))

    def _can_fail_itself(self, expression: Expr, system: str) -> bool:
        match expression:
            case Arithmetic(how) if ARITHMETIC[how].can_fail:
                return True
            case RuleCall(name) if self._rule_can_fail(name, system):
                return True
            case BuiltIn(key) | MemberOf(key=key):
                value = self._value(expression.of if isinstance(expression, MemberOf) else "", key)
                return value.can_fail or is_foreign(self.vocabulary, value.where, system)
        return self._bounds.can_be_broken_by(expression)

    # For slots and words. `data` is as the bundle has it.

    def expression(self, data: object) -> Getter:
        return self.getter(read_expression(data))

    def wording(self, data: Any) -> Wording:
        if isinstance(data, str):
            plain = (Run(data),)
            return lambda state, env: plain
        if any("forms" in piece for piece in data):
            parts = [self._plural(piece) if "forms" in piece else self.wording([piece]) for piece in data]
            return lambda state, env: tuple([run for part in parts for run in part(state, env)])
        pieces = read_wording(data)
        runs = tuple([Run(shown.value if isinstance(shown, Quote) else "", style) for shown, style in pieces])
        gaps = [
            (at, self.getter(shown), style)
            for at, (shown, style) in enumerate(pieces)
            if not isinstance(shown, Quote)
        ]
        if not gaps:
            return lambda state, env: runs

        def filled(state: State, env: Env) -> Prose:
            prose = [*runs]
            for at, get, style in gaps:
                prose[at] = Run(str(get(state, env)), style)
            return tuple(prose)

        return filled

    def _plural(self, plural: PluralForms) -> Wording:
        counts = [self.expression(count) for count in plural["counts"]]
        forms = [self.wording(form) for form in plural["forms"]]

        def worded(state: State, env: Env) -> Prose:
            values = (count(state, env) for count in counts)
            number = next((value for value in values if type(value) is int), MANY)
            return forms[pick(plural, number)](state, env)

        return worded

    def thing(self, name: str, kinds: Sequence[str] = ()) -> Any:
        return _thing(self.content, name, kinds, self.place)

    def target(self, expression: Expr, kinds: Sequence[str]) -> Callable[[State, Env], Any]:
        """A function that gives the thing which the expression names."""
        if isinstance(expression, ThingName):
            thing = self.thing(expression.name, kinds)
            if self._takes_fast_paths:
                return lambda state, env: thing
        name, place = self.getter(expression), self.place
        return lambda state, env: _thing(state.content, name(state, env), kinds, place)

    def invocation(self, name: str, arguments: Sequence[Expr], kinds: Sequence[str]) -> tuple[Any, Getter]:
        """The thing, and a function that gives the locals to run it with."""
        thing, getters = self.thing(name, kinds), [self.getter(argument) for argument in arguments]
        if len(getters) != len(self.nodes[name].parameters):
            raise ContentError(f"`{name}` is given the wrong number of values", self.place)
        if (constants := self._constants(arguments)) is not None:  # as in `exactly(3)`
            return thing, lambda state, env: env[:LOCALS] + constants
        given = _all_of(getters)
        return thing, lambda state, env: env[:LOCALS] + given(state, env)

    # One closure for each kind of expression

    def _closure(self, expression: Expr) -> Getter:
        match expression:
            case Integer() | Boolean() | Quote():
                constant = expression.value
                if isinstance(constant, int) and abs(constant) > LARGEST:
                    raise ContentError(f"a number may not exceed {LARGEST:,}", self.place)
                return lambda state, env: constant
            case AmountOf():
                return self._amount(expression)
            case Holds():
                return self._holds(expression)
            case Comparison():
                return self._binary(COMPARISONS[expression.how], expression)
            case Unary():
                return self._unary(expression)
            case Logic():
                first, second = self.getter(expression.left), self.getter(expression.right)
                if expression.how == "and":
                    return lambda state, env: first(state, env) and second(state, env)
                return lambda state, env: first(state, env) or second(state, env)
            case BuiltIn():
                return self._function(self._value("", expression.key))
            case ThingName():
                name = self.thing(expression.name).name
                return lambda state, env: name
            case LocalName():
                if expression.name not in self.locals:
                    raise ContentError(f"nothing is called `{expression.name}`", self.place)
                index = LOCALS + len(self.locals) - 1 - self.locals[::-1].index(expression.name)
                return lambda state, env: env[index]
            case MemberOf():
                return self._member(expression)
            case RuleCall():
                rule, its_env = self.invocation(expression.name, expression.arguments, ("rule",))
                return lambda state, env: rule.holds(state, its_env(state, env))
            case Arithmetic():
                return self._arithmetic(expression)
            case Loop():
                return self._loop(expression)
            case ListOf():
                return _all_of([self.getter(item) for item in expression.items])
            case _:
                assert_never(expression)

    def _value(self, of: str, key: str) -> Value:
        value = self.vocabulary.values_of.get(of, {}).get(key)
        if value is None:
            raise ContentError(f"no value is called `{key}`", self.place)
        return value

    def _function(self, value: Value) -> Callable[[State, Any], Any]:
        get = partial(value.get, place=self.place) if value.can_fail else value.get
        if value.where and value.where[0] in self._doubtful:
            return blamed_if_foreign(self.vocabulary, get, value.name, value.where[0], self.place)
        return get

    def _is_the_reader(self, player: Expr) -> bool:
        return self._takes_fast_paths and player == THE_READER

    def _constants(self, expressions: Sequence[Expr]) -> tuple[int | str, ...] | None:
        """Their values, for a fast path, if all are written out."""
        values: list[int | str] = []
        for one in expressions:
            if not (self._takes_fast_paths and isinstance(one, (Integer, Boolean, ThingName))):
                return None
            values.append(one.name if isinstance(one, ThingName) else one.value)
        return tuple(values)

    def _member(self, expression: MemberOf) -> Getter:
        member = self._function(self._value(expression.of, expression.key))
        if self._is_the_reader(expression.owner):
            return lambda state, env: member(state, state.seats[env[YOU]])
        owner = self.getter(expression.owner)
        return lambda state, env: member(state, owner(state, env))

    def _amount(self, expression: AmountOf) -> Getter:
        thing: Thing = self.thing(expression.name)
        if expression.owner is None or self._is_the_reader(expression.owner):
            return thing.reader()
        read, owner = thing.read, self.getter(expression.owner)

        def amount(state: State, env: Env) -> object:
            seat = state.seat_numbers.get(owner(state, env))
            return 0 if seat is None else read(state, seat)  # whoever is not in this game has nothing

        return amount

    def _holds(self, expression: Holds) -> Getter:
        least = expression.least
        if isinstance(expression.thing, ThingName) and self._is_the_reader(expression.holder):
            held_by = self.thing(expression.thing.name, _HOLDABLE).held_by
            return lambda state, env: held_by(state, state.seats[env[YOU]]) >= least
        holder, thing = self.getter(expression.holder), self.target(expression.thing, _HOLDABLE)
        return lambda state, env: thing(state, env).held_by(state, holder(state, env)) >= least

    def _unary(self, expression: Unary) -> Getter:
        operand = self.getter(expression.operand)
        if expression.how == "label":
            return lambda state, env: label(state, operand(state, env))
        apply = FUNCTIONS[expression.how]
        return lambda state, env: apply(operand(state, env))

    def _binary(self, apply: Callable[[Any, Any], object], expression: Comparison | Arithmetic) -> Getter:
        left, right = self.getter(expression.left), self.getter(expression.right)
        if constants := self._constants([expression.right]):
            (constant,) = constants
            return lambda state, env: apply(left(state, env), constant)
        return lambda state, env: apply(left(state, env), right(state, env))

    def _arithmetic(self, expression: Arithmetic) -> Getter:
        apply, can_fail, _ = ARITHMETIC[expression.how]
        if can_fail:
            apply = partial(apply, Place(self.place.file, expression.line))
        return self._binary(apply, expression)

    def _loop(self, loop: Loop) -> Getter:
        items = self.getter(loop.items)
        match loop:
            case Loop("each", _, local, MemberOf(of, key, LocalName(owner))) if (
                owner == local and self._takes_fast_paths
            ):  # as in `sum(cards)`, which a solver works out many thousand times
                member = self._function(self._value(of, key))
                return lambda state, env: tuple([member(state, item) for item in items(state, env)])
        outer = self.locals
        self.locals += (loop.local,)
        inner = self.getter(loop.inner)
        self.locals = outer
        if loop.how == "where":
            return lambda state, env: tuple([one for one in items(state, env) if inner(state, (*env, one))])
        if loop.how == "each":
            return lambda state, env: tuple([inner(state, (*env, one)) for one in items(state, env)])
        return _quantified(loop.how == "all", items, inner, self.place)


def _all_of(getters: Sequence[Getter]) -> Getter:
    """Their values, as a tuple. A comprehension would cost more than a few of them."""
    match getters:
        case [only]:
            return lambda state, env: (only(state, env),)
        case [first, second]:
            return lambda state, env: (first(state, env), second(state, env))
    return lambda state, env: tuple([get(state, env) for get in getters])


def _quantified(of_all: bool, items: Getter, inner: Getter, place: Place) -> Getter:
    def holds(state: State, env: Env) -> bool:
        members: Iterable[object] = items(state, env)
        if type(members) is range and members.stop - members.start > LONGEST_RANGE:
            raise ContentError(f"`all` and `some` can go through a range of {LONGEST_RANGE} numbers", place)
        for item in members:
            if (not inner(state, (*env, item))) is of_all:
                return not of_all
        return of_all

    return holds


def _thing(content: Content, name: str, kinds: Sequence[str], place: Place) -> Thing:
    thing = content.things.get(name)
    if thing is None:
        raise ContentError(f"nothing is called `{name}`", place)
    if kinds and not thing.kind.fits(kinds):
        raise ContentError(f"the {thing.kind.name} `{thing.word}` cannot be used here", place)
    return thing
