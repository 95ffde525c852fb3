"""Check an expression's names and types, and lower it to its form in the bundle."""

from typing import Any, TypeAlias

from ..dsl.diagnostics import CodeError
from ..dsl.prose import plain
from ..dsl.syntax_errors import reserved, surplus, touching_sign
from ..dsl.tree import (
    Binary,
    Call,
    Comma,
    Dice,
    Group,
    Has,
    Member,
    Name,
    Number,
    Prefixed,
    SourceText,
    String,
    Term,
    Terms,
)
from ..runtime.kernel.text import listed
from ..runtime.words.fields import Node
from ..runtime.words.slots import ANY, LIST_OF, NUMBER, PLAYER, RANGE, SYMBOLS_ROLLED, TEXT, TRUTH, Reference
from ..runtime.words.vocabulary import Value
from .cursor import separated
from .dice import (
    MOST_IN_A_LINE,
    ROLL_OF,
    check_count,
    number_showing,
    rolled_inline,
    sides_of,
    symbols_in,
    type_shown_by,
)
from .lookup import AlreadyReportedError, resolve, unknown_name
from .unit import RESERVED, UNKNOWN, CallSite, Scope, Symbol, Unit
from .value_types import element, fits, mistyped, type_name
from .wording import article

Typed: TypeAlias = tuple[Any, str]

DEEPEST_EXPRESSION = 250
DEEPEST_QUANTIFIERS = 4  # each multiplies the work
FUNCTIONS = ("abs", "count", "max", "min", "sum")

_HOLDABLE = Reference("holdable")
_ORDERINGS = ("<", "<=", ">", ">=")


def check_depth(term: Term, depth: int) -> None:
    if depth > DEEPEST_EXPRESSION:
        message = f"an expression may be {DEEPEST_EXPRESSION} terms deep"
        raise CodeError("limit", message, term.start, term.end, "move a part of it to a rule")


class ExpressionChecker:
    """Raises `CodeError` at an expression's first mistake."""

    def __init__(
        self, unit: Unit, line: SourceText, scope: Scope, depth: int = 0, rolls: list[Node] | None = None
    ) -> None:
        self.unit = unit
        self.line = line
        self.scope = scope
        self.subjects: tuple[tuple[str, str], ...] = ()  # the local and type of each enclosing `where`
        self.depth = depth
        self.quantifiers = 0
        self.rolls = rolls  # to be made before the line, if it is one that can roll

    def expect(self, term: Term, wanted: str) -> Any:
        return self.typed(term, wanted)[0]

    def typed(self, term: Term, wanted: str) -> Typed:
        data, type = self.lower(term)
        if not fits(type, wanted):
            raise mistyped(self.line, term, type, type_name(wanted))
        return data, type

    def only(self, terms: Terms) -> Term:
        if len(terms) > 1:
            raise touching_sign(self.line, terms[1]) or surplus(terms[1], "join the two with an operator")
        return terms[0]

    def lower(self, term: Term) -> Typed:
        self.depth += 1
        check_depth(term, self.depth)
        typed = self._lower(term)
        self.depth -= 1
        return typed

    def _lower(self, term: Term) -> Typed:
        match term:
            case Name():
                return self._name(term)
            case Number():
                return term.value, NUMBER
            case Binary():
                return self._binary(term)
            case Has():
                return self._has(term)
            case Prefixed(operator, operand):
                if operator.text == "not":
                    return ["not", self.expect(operand, TRUTH)], TRUTH
                return ["negative", self.expect(operand, NUMBER)], NUMBER
            case Member():
                return self._member(term)
            case Call():
                return self._call(term)
            case Group(terms):
                if any(isinstance(one, Comma) for one in terms):
                    return self._list(separated(terms))
                return self.lower(self.only(terms))
            case Dice(amount, die):
                return self._rolled(term, check_count(amount), sides_of(die) or 0)
            case String():
                return ["text", plain(term)], TEXT
        raise surplus(term, "a value must come before the comma")

    def _rolled(self, term: Term, count: int, die: int | str) -> Typed:
        if self.rolls is None or self.subjects or self.quantifiers:
            dice = self.line.text[term.start : term.end]
            hint = f"roll beforehand: write `roll {dice} as result:`, and use `result` in its block"
            raise CodeError("misplaced", "no dice can be rolled just here", term.start, term.end, hint)
        if len(self.rolls) == MOST_IN_A_LINE:
            message = f"a line may roll {MOST_IN_A_LINE} times"
            raise CodeError("limit", message, term.start, term.end, "roll dice together, as in `3d6`")
        return rolled_inline(self.rolls, self.line.number, count, die), NUMBER

    def _die(self, die: Symbol, name: Name) -> Typed:
        if type_shown_by(die).startswith(ROLL_OF):
            hint = f"write `roll {name.text}:`; its block knows the number of each symbol by name"
            raise CodeError(
                "wrong-type", f"`{name.text}` has symbols, and no sum", name.start, name.end, hint
            )
        return self._rolled(name, 1, die.name)

    def _symbols_rolled(self) -> dict[str, str]:
        """Those of each `roll` without `as` around here, with the local that holds the nearest."""
        rolls = [item for item in self.scope.locals.items() if item[0].startswith(SYMBOLS_ROLLED)]
        return {symbol: local for local, type in rolls for symbol in symbols_in(self.unit, type)}

    def _name(self, name: Name) -> Typed:
        unit, text = self.unit, name.text
        values = unit.vocabulary.meanings
        if text in self.scope.locals:
            return ["local", text], self.scope.locals[text]
        for local, type in reversed(self.subjects):
            if found := self._member_of(["local", local], type, name):
                return found
        if self.scope.locals and (roll := self._symbols_rolled().get(text)):
            return number_showing(["local", roll], text), NUMBER
        if text in ("true", "false"):
            return text == "true", TRUTH
        if text in self.scope.seats and text not in unit.symbols:
            return ["text", text], PLAYER
        if symbol := unit.visible(text):
            if symbol.name in unit.declared_twice:
                raise AlreadyReportedError
            if symbol.kind.name == "rule":
                return ["rule", *self.invocation(symbol, name, ())], TRUTH
            symbol.mark("used")
            if symbol.kind.name == "die":
                return self._die(symbol, name)
            type = symbol.kind.value_type
            return ["read", symbol.name] if type in (NUMBER, TRUTH) else symbol.name, type
        if meanings := values[""].get(text):
            value = self._meaning(meanings, name)
            return ["value", value.key], value.type
        if sides := sides_of(name):
            return self._rolled(name, 1, sides)
        if any(type == UNKNOWN for _, type in self.subjects) or self._has_an_unknown_roll():
            return 0, UNKNOWN
        members = [member for _, type in self.subjects for member in values[type]]
        members += self._symbols_rolled()
        known = [local for local in self.scope.locals if not local.startswith("#")]
        names = unit.names_of(()).like(text)
        raise unknown_name(unit, name, [*known, *members, *values[""], *names], [])

    def _has_an_unknown_roll(self) -> bool:
        return any(
            name.startswith(SYMBOLS_ROLLED) and type == UNKNOWN for name, type in self.scope.locals.items()
        )

    def _meaning(self, meanings: list[Value], name: Name) -> Value:
        for value in meanings:
            if self.scope.allows(value.where):
                return value
        places = listed((self.unit.vocabulary.contexts[value.where[0]] for value in meanings), "or")
        message = f"`{name.text}` has a value only {places}"
        raise CodeError("misplaced", message, name.start, name.end, "move it there, or use another value")

    def _member(self, term: Member) -> Typed:
        owner, type = self.lower(term.owner)
        if type == UNKNOWN:
            self.unit.maybe_used.add(term.name.text)
            return 0, UNKNOWN
        if found := self._member_of(owner, type, term.name):
            return found
        if type.startswith(LIST_OF) and (found := self._of_each(owner, type, term.name)):
            return found
        members = [*self.unit.vocabulary.meanings[element(type)], *symbols_in(self.unit, type)]
        if element(type) == PLAYER:
            members += self.unit.amounts.like(term.name.text)
        error = unknown_name(self.unit, term.name, members, [])
        if isinstance(error, CodeError):
            error.message = f"{type_name(type)} has no `{term.name.text}`"
            error.hint = error.hint if members else "it has nothing to read with a dot"
        raise error

    def _of_each(self, items: Any, list_type: str, name: Name) -> Typed | None:
        """`agents.azrak` is the list of each one's."""
        local = f"#{len(self.subjects)}"
        found = self._member_of(["local", local], element(list_type), name)
        return found and (["each", items, local, found[0]], LIST_OF + found[1])

    def _member_of(self, owner: Any, type: str, name: Name) -> Typed | None:
        if type.startswith(ROLL_OF) and name.text in symbols_in(self.unit, type):
            return number_showing(owner, name.text), NUMBER
        symbols = (self.unit.symbols.get(name.text), self.unit.standard.get(name.text))
        amount = next((one for one in symbols if one and one.kind.amount), None) if type == PLAYER else None
        meanings = self.unit.vocabulary.meanings[type].get(name.text)
        if amount and not (meanings and amount.kind.value_type != NUMBER):
            amount.mark("used")
            return ["read", amount.name, owner], amount.kind.amount
        if meanings:
            value = self._meaning(meanings, name)
            return ["member", type, value.key, owner], value.type
        return None

    def _has(self, term: Has) -> Typed:
        holder, type = self.lower(term.holder)
        if type.startswith(ROLL_OF):
            number, _ = self._member(Member(term.holder, term.thing, term.start, term.end))
            return [">=", number, term.amount.value if term.amount else 1], TRUTH
        if type not in (PLAYER, "group", UNKNOWN):
            raise mistyped(self.line, term.holder, type, "`you`, `group` or a player")
        return [
            "has",
            holder,
            self.target(term.thing, _HOLDABLE),
            term.amount.value if term.amount else 1,
        ], TRUTH

    def target(self, name: Name, slot: Reference) -> Any:
        """A thing by its name, or a local that holds one."""
        type = self.scope.locals.get(name.text)
        if type is None:
            return resolve(self.unit, name, slot).name
        types = [kind.value_type for kind in self.unit.vocabulary.kinds if kind.fits(slot.kinds)]
        if type not in (*types, UNKNOWN):
            raise mistyped(self.line, name, type, type_name(types[0]))
        return ["local", name.text]

    def _binary(self, term: Binary) -> Typed:
        operator, left, right = term.operator.text, term.left, term.right
        if operator in ("and", "or"):
            return [operator, self.expect(left, TRUTH), self.expect(right, TRUTH)], TRUTH
        if operator == "where":
            return self._where(left, right)
        if operator in ("all", "some"):
            return self._quantified(term)
        if operator in ("==", "!=", "are"):
            first, type = self.lower(left)
            if isinstance(right, Name) and right.text in symbols_in(self.unit, type):
                hint = f"write `{self.line.text[left.start : left.end]} has {right.text}`"
                raise CodeError("wrong-type", "a roll may show several symbols", term.start, term.end, hint)
            return ["!=" if operator == "!=" else "==", first, self.expect(right, type)], TRUTH
        if operator.endswith("in"):
            first, type = self.lower(left)
            second, container = self.lower(right)
            if not fits(LIST_OF + NUMBER if container == RANGE else container, LIST_OF + type):
                raise mistyped(
                    self.line, right, container, type_name(LIST_OF + type) + " or a range" * (type == NUMBER)
                )
            return ["in", first, second] if operator == "in" else ["not", ["in", first, second]], TRUTH
        operands = self.expect(left, NUMBER), self.expect(right, NUMBER)
        if operator in ("/", "%") and operands[1] == 0:
            raise CodeError(
                "division-by-zero",
                "nothing can be divided by zero",
                right.start,
                right.end,
                "divide by another number",
            )
        if operator in ("*", "/", "%"):
            return [operator, *operands, self.line.span(term.operator.start, term.end).line], NUMBER
        if operator == "..":
            return ["range", *operands], RANGE
        return [operator, *operands], TRUTH if operator in _ORDERINGS else NUMBER

    def _where(self, things: Term, condition: Term) -> Typed:
        items, type = self._a_list(things)
        outer, local = self.subjects, f"#{len(self.subjects)}"
        self.subjects += ((local, element(type)),)
        holds = self.expect(condition, TRUTH)
        self.subjects = outer
        return ["where", items, local, holds], type

    def _quantified(self, term: Binary) -> Typed:
        assert isinstance(term.left, Binary) and isinstance(term.left.left, Name)
        name = term.left.left
        if name.text in RESERVED:
            raise reserved(*name)
        items, type = self.lower(term.left.right)
        if type != RANGE and not fits(type, LIST_OF + ANY):
            raise mistyped(self.line, term.left.right, type, "a list or a range")
        if self.quantifiers == DEEPEST_QUANTIFIERS:
            message = f"`all` and `some` may stand {DEEPEST_QUANTIFIERS} deep in each other"
            raise CodeError("limit", message, term.start, term.end, "say it with fewer of them")
        outer = self.scope
        self.quantifiers += 1
        self.scope = outer._replace(
            locals=outer.locals | {name.text: NUMBER if type == RANGE else element(type)}
        )
        holds = self.expect(term.right, TRUTH)
        self.scope = outer
        self.quantifiers -= 1
        return [term.operator.text, items, name.text, holds], TRUTH

    def _a_list(self, term: Term) -> Typed:
        items, type = self.lower(term)
        if not fits(type, LIST_OF + ANY):
            raise mistyped(self.line, term, type, "a list")
        return items, type

    def _list(self, terms: list[Term]) -> Typed:
        first, type = self.lower(terms[0])
        items = [first, *(self.expect(term, type) for term in terms[1:])]
        for item, term in zip(items, terms, strict=True):
            self._passed_on(item, term)
        return ["list", *items], LIST_OF + type

    def _passed_on(self, data: Any, term: Term) -> None:
        """What is handed to a routine or put in a list may be given, or an ending reached, through that."""
        if isinstance(data, str) and (symbol := self.unit.symbols.get(data)):
            symbol.mark("given")
            if (
                symbol.kind.name == "ending"
                and isinstance(term, Name)
                and "test" not in (self.scope.context or ())
            ):
                self.unit.calls.append(CallSite(data, self.scope, (), self.line, term))

    def _call(self, term: Call) -> Typed:
        name, symbol = term.name, self.unit.visible(term.name.text)
        if symbol and symbol.kind.name == "rule":
            return ["rule", *self.invocation(symbol, name, term.terms)], TRUTH
        if name.text not in FUNCTIONS:
            if symbol:
                message = f"`{name.text}` is {article(symbol.kind.name)}, and only a rule takes values here"
                raise CodeError("wrong-kind", message, name.start, name.end, "leave the parentheses out")
            rules = self.unit.names_of(("rule",)).like(name.text)
            raise unknown_name(self.unit, name, [*FUNCTIONS, *rules], ["rule"])
        if len(term.terms) == 2 and (sign := touching_sign(self.line, term.terms[1])):
            raise sign
        arguments = separated(term.terms)
        if not arguments or (len(arguments) > 1 and name.text in ("abs", "count")):
            raise CodeError(
                "arguments",
                f"`{name.text}` takes one value",
                term.start,
                term.end,
                "put it in the parentheses",
            )
        if name.text == "abs":
            return ["abs", self.expect(arguments[0], NUMBER)], NUMBER
        if len(arguments) > 1:
            return [name.text, ["list", *(self.expect(one, NUMBER) for one in arguments)]], NUMBER
        items, type = self._a_list(arguments[0])
        if name.text == "count" or fits(type, LIST_OF + NUMBER):
            return [name.text, items], NUMBER
        # `sum(cards)` is short for `sum(cards.value)`.
        values = self._of_each(items, type, name._replace(text="value"))
        if not values or values[1] != LIST_OF + NUMBER:
            raise mistyped(self.line, arguments[0], type, "a list of numbers")
        return [name.text, values[0]], NUMBER

    def invocation(self, symbol: Symbol, name: Name, terms: Terms) -> list[Any]:
        """The name and arguments of a call to a routine or rule, which is noted so that it gets checked."""
        symbol.mark("used")
        parameters = symbol.declaration.parameters if symbol.declaration else ()
        arguments = [self.lower(term) for term in separated(terms)]
        if len(arguments) != len(parameters):
            wanted = f"{len(parameters)} value{'s' * (len(parameters) != 1)}"
            message = f"`{name.text}` takes {wanted}, not {len(arguments)}"
            usage = f"{name.text}({', '.join(parameters)})" if parameters else name.text
            raise CodeError("arguments", message, name.start, name.end, f"write `{usage}`")
        for (data, _), term in zip(arguments, separated(terms), strict=True):
            self._passed_on(data, term)
        types = tuple(type for _, type in arguments)
        self.unit.calls.append(CallSite(symbol.name, self.scope, types, self.line, name, self.depth))
        return [symbol.name, *(data for data, _ in arguments)]
