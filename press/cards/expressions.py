"""Expressions, in words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, assert_never

from ...runtime.common.counters import Counter
from ...runtime.kernel.phrasebook import Phrase, Template
from ...runtime.kernel.text import Prose, Run, unstyled
from ...runtime.language import VOCABULARY
from ...runtime.words.expressions import (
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
    Relation,
    RuleCall,
    ThingName,
    Unary,
    read_expression,
    walk,
)
from ...runtime.words.fields import Fragment
from ...runtime.words.slots import SUM_ROLLED
from .amounts import as_an_amount
from .locals import EACH_ONE, Known, is_unnamed, local, written_out
from .names import PrintedNames
from .operators import OPERATORS
from .phrases import Gap, cases, first
from .pieces import plain
from .rolls import Rolls, showing

_OPPOSITES: dict[Relation, Relation] = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_OTHER_JOINT = {"and": "or", "or": "and"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2}
_TIGHTEST = 3
_WITHIN: dict[tuple[str, ...], Phrase] = {
    ("low",): Phrase("{it} (but at least {low})"),
    ("high",): Phrase("{it} (but at most {high})"),
    ("high", "low"): Phrase("{it} (but at least {low} and at most {high})"),
}


class Expressions:
    def __init__(self, names: PrintedNames) -> None:
        self.names = names
        self.phrases = names.phrases
        self.rolls = Rolls(names, self._worded)

    def __call__(self, data: object, known: Known) -> Prose:
        """An expression as the bundle has it."""
        return self.tree(read_expression(data), known)

    def tree(self, expression: Expr, known: Known) -> Prose:
        return self._worded(written_out(expression, known, self.names.nodes))

    def wording(self, text: list[Fragment], known: Known) -> Prose:
        """A writer's text. Where it shows a value, the reader is told which."""
        runs: list[Run] = []
        for shown, style in text:
            shown = shown.operand if isinstance(shown, Unary) and shown.how == "label" else shown
            shown = written_out(shown, known, self.names.nodes)
            if isinstance(shown, ThingName):
                runs += plain(self.names.title(shown.name), style)
            elif is_literal(shown) or _is_a_sum_of_dice(shown):
                runs += plain(unstyled(self._worded(shown)), style)
            else:
                value = self.phrases("name") if shown == THE_READER else self._worded(shown)
                runs += [Run(run.text, "blank") for run in (Run("‹"), *value, Run("›"))]
        return tuple(runs)

    def amount(self, expression: Expr) -> Prose:
        """So much of something, for one that is written out. A sum is bracketed, since more words follow."""
        value, bounds = _bounded(expression)
        if bounds and isinstance(value, AmountOf | LocalName):
            gaps = {key: self._worded(bound) for key, bound in bounds.items()}
            return self.phrases(_WITHIN[tuple(sorted(bounds))], it=self._worded(value), **gaps)
        is_a_sum = isinstance(expression, Arithmetic) and expression.how in ("+", "-", "*")
        is_a_hazard = isinstance(expression, AmountOf) and self.names.kind(expression.name) == "hazard"
        return self._bracketed(expression, is_a_sum or is_a_hazard)

    def pool(self, die: Prose, count: Expr) -> Prose:
        """So many of a die, for a number that only play will tell."""
        value, bounds = _bounded(count)
        if "low" not in bounds and (text := self.rolls.pool(die, value, bounds.get("high"))):
            return text
        return self.phrases("as many dice ({die}) as {amount}", die=die, amount=self.amount(count))

    def told(self, data: object) -> Prose:
        """A rule's own sentence, if the condition is a rule that has one."""
        if not isinstance(call := read_expression(data), RuleCall):
            return ()
        rule = self.names.nodes[call.name]
        parts = [rule] if "text" in rule else rule.under("requirements")
        if not all("text" in part for part in parts):
            return ()
        values = [written_out(argument, {}, self.names.nodes) for argument in call.arguments]
        known = dict(zip(rule.parameters, values, strict=True))
        return self.phrases.listed(self.wording(part.wording("text"), known) for part in parts)

    def counted(self, amount: Gap, thing: Expr) -> Prose:
        """So many of something. One item needs no number."""
        what, kind = self._worded(thing), self._kind(thing)
        if kind == "tag":
            return self.phrases("{amount} tagged {what}", amount=amount, what=what)
        if kind in ("item", "mystery", "card") and amount in (1, plain(1)):
            return what
        is_tokens = isinstance(thing, ThingName) and self.names.is_tokens(thing.name)
        if kind not in ("stock", "counter") or is_tokens:
            return self.phrases("{amount} × {what}", amount=amount, what=what)
        if _is_in_words(amount):
            return self.phrases("{what} equal to {amount}", amount=amount, what=what)
        return self.phrases("{amount} {what}", amount=amount, what=what)

    def _say(
        self,
        keys: Sequence[str],
        negated: bool,
        fallback: str = "",
        among: Mapping[str, Template] = OPERATORS,
        /,
        **gaps: Gap,
    ) -> Prose:
        """The first phrase that there is; for the opposite, a phrase of its own or a general one."""
        if negated and (template := first(among, *[f"not {key}".strip() for key in keys])):
            return self.phrases(template, **gaps)
        text = self.phrases(first(among, *keys) or fallback, **gaps)
        return self.phrases("it is not so that {it}", it=text) if negated else text

    def _worded(self, expression: Expr, *, negated: bool = False) -> Prose:
        say = self._say
        match expression:
            case Boolean(value):
                return say(["true" if value != negated else "false"], False)
            case Integer(number):
                return plain(signed(number).lstrip("+"))
            case Quote(text):
                return plain(text)
            case ThingName(name) | RuleCall(name):
                return self.names(name)
            case LocalName(name):
                if expression == EACH_ONE:
                    return say(["each one"], False)
                if name == SUM_ROLLED:
                    return self.rolls.name(name)
                return say(
                    [], negated, "{it}", it=self.phrases("that one") if is_unnamed(name) else local(name)
                )
            case BuiltIn(key):
                return say([""], negated, _spoken(key), _printed(key))
            case MemberOf(of, key, owner):
                keys = ["you", ""] if owner == THE_READER else [""]
                gaps = {"owner": self._worded(owner), "whose": self._whose(owner)}
                return say(keys, negated, "{whose} " + _spoken(key), _printed(key, of), **gaps)
            case AmountOf(name, whose):
                return self._amount(name, whose or THE_READER, negated)
            case Holds(holder, thing, least):
                is_one = least == 1 and self._kind(thing) != "tag"
                what = self._worded(thing) if is_one else self.counted(least, thing)
                key = ("has" if least == 1 else "has several") + " you" * (holder == THE_READER)
                return say([key], negated, holder=self._worded(holder), what=what)
            case Loop(how, items, name, inner):
                key = "named where" if how == "where" and not is_unnamed(name) else how
                return say(
                    [key], negated, one=local(name), list=self._worded(items), inner=self._worded(inner)
                )
            case ListOf(members):
                return self.phrases.listed(self._operand(member, _TIGHTEST) for member in members)
            case Logic():
                return self._joined(expression, negated)
            case Arithmetic(how, left, right):
                if how == "range":
                    low, high = self._worded(left), self._worded(right)
                    return (
                        low if is_literal(left) and left == right else say([how], False, left=low, right=high)
                    )
                before, after = self._operand(left, _BINDING[how]), self._operand(right, _BINDING[how] + 1)
                return say([how], False, left=before, right=after)
            case Comparison():
                return self._compared(expression, negated)
            case Unary():
                return self._unary(expression, negated)
            case _:
                assert_never(expression)

    def _unary(self, expression: Unary, negated: bool) -> Prose:
        how, operand = expression.how, expression.operand
        if how in ("not", "label"):
            return self._worded(operand, negated=negated != (how == "not"))
        match _bounded(expression):
            case Arithmetic("-", left, right), limits if limits == {"low": Integer(0)}:
                more, less = (self._operand(side, _BINDING["-"]) for side in (left, right))
                return self.phrases("(any amount by which {left} exceeds {right})", left=more, right=less)
        if (bounded := _bounded(expression)).bounds:
            bounds = {key: self._worded(bound) for key, bound in bounded.bounds.items()}
            return self.phrases(
                "({it}[, at least {low}][, at most {high}])", it=self._worded(bounded.value), **bounds
            )
        if shown := showing(expression):
            return self.rolls.number(shown)
        if isinstance(operand, BuiltIn) and how in _printed(operand.key):
            return self._say([how], negated, "", _printed(operand.key))
        return self._say([how], negated, it=self._operand(operand, _TIGHTEST))

    def _joined(self, chain: Logic, negated: bool) -> Prose:
        terms = _terms(chain.how, chain)
        held = [
            one
            for one in terms
            if isinstance(one, Holds) and one.least == 1 and self._kind(one.thing) != "tag"
        ]
        if not negated and held == terms and len({one.holder for one in held}) == 1:
            what = self.phrases.listed((self._worded(one.thing) for one in held), chain.how)
            key = "has you" if held[0].holder == THE_READER else "has"
            return self._say([key], False, holder=self._worded(held[0].holder), what=what)
        clauses = [self._bracketed(term, _is_compound(term, chain.how), negated) for term in terms]
        return self.phrases.listed(clauses, _OTHER_JOINT[chain.how] if negated else chain.how)

    def _compared(self, comparison: Comparison, negated: bool) -> Prose:
        how, left, right = comparison.how, comparison.left, comparison.right
        if negated and how in _OPPOSITES:
            how, negated = _OPPOSITES[how], False
        counter = self.names.things[left.name] if isinstance(left, AmountOf) else None
        if how == "<=" and isinstance(counter, Counter) and right == Integer(counter.low):
            how = "=="
        plainly = Comparison(how, left, right)
        if not negated and (
            text := self.rolls.compared(plainly) or as_an_amount(self.names, plainly, self._worded)
        ):
            return text
        keys, among = [str(how)], dict[str, Template](OPERATORS)
        if isinstance(left, BuiltIn):
            among |= _printed(left.key)
        subject = self._bracketed(left, is_a_sentence(left, self.names))
        if how == "in" and isinstance(right, Arithmetic):
            if right.left == right.right:
                return self._compared(Comparison("==", left, right.left), negated)
            keys.insert(0, "in range")
        if how == "in" and isinstance(right, ListOf) and left != THE_READER:
            options = self.phrases.listed((self._operand(item, _TIGHTEST) for item in right.items), "or")
            return self._say(["in list"], negated, left=subject, right=options)
        other = self._bracketed(right, is_a_sentence(right, self.names))
        return self._say(keys, negated, "", among, left=subject, right=other)

    def _amount(self, name: str, owner: Expr, negated: bool) -> Prose:
        thing, what = self.names.things[name], self.names(name)
        if thing.kind.name == "flag":
            return self._say(["flag"], negated, what=what)
        if thing.kind.name == "hazard":
            return self.phrases("the check’s {what}", what=what)
        if thing.kind.fits(["holdable"]):
            return self._say(["holding"], negated, whose=self._whose(owner), what=what)
        if getattr(thing, "is_common", False):
            return what
        return self._say(["amount"], negated, whose=self._whose(owner), what=what)

    def _whose(self, owner: Expr) -> Prose:
        if owner == THE_READER:
            return self.phrases("your")
        if owner == EACH_ONE:
            return self.phrases("the")
        if isinstance(owner, LocalName) and is_unnamed(owner.name):
            return self.phrases("their")
        return self.phrases("{owner}’s", owner=self._worded(owner))

    def _kind(self, thing: Expr) -> str:
        return self.names.kind(thing.name) if isinstance(thing, ThingName) else ""

    def _operand(self, expression: Expr, binding: int) -> Prose:
        if binding < _TIGHTEST and (if_held := self.rolls.if_held(expression)):
            return self.phrases("({it})", it=if_held)
        match expression:
            case Arithmetic(how):
                return self._bracketed(expression, _BINDING.get(how, _TIGHTEST) < binding)
            case Unary("min" | "max" | "sum", ListOf()):  # or else what follows would join its list
                return self._bracketed(expression, not _bounded(expression).bounds)
        return self._bracketed(expression, is_a_sentence(expression, self.names))

    def _bracketed(self, expression: Expr, is_needed: bool, negated: bool = False) -> Prose:
        text = self._worded(expression, negated=negated)
        return self.phrases("({it})", it=text) if is_needed else text


class _Bounded(NamedTuple):
    value: Expr
    bounds: dict[str, Integer]  # "low" and "high"


def _bounded(expression: Expr) -> _Bounded:
    """`max(1, min(2, x))` is `x`, kept from 1 to 2."""
    match expression:
        case Unary(
            "min" | "max" as how, ListOf((Integer() as bound, value) | (value, Integer() as bound))
        ) if not isinstance(value, Integer):
            key, inner = "low" if how == "max" else "high", _bounded(value)
            both = {**inner.bounds, key: bound}
            if len(inner.bounds) == 1 and len(both) == 2 and both["low"].value <= both["high"].value:
                return _Bounded(inner.value, both)
            return _Bounded(value, {key: bound})
    return _Bounded(expression, {})


def is_literal(expression: Expr) -> bool:
    match expression:
        case Integer() | Boolean() | Quote() | ThingName() | Arithmetic("range", Integer(), Integer()):
            return True
    return False


def _is_in_words(amount: Gap) -> bool:
    """Such as `the roll` or `your wit`, which cannot stand before a noun as `2`, `n` or `(n + 1)` can."""
    if not isinstance(amount, tuple):
        return False
    return unstyled(amount)[:1].isalpha() and amount != local(unstyled(amount))


def _is_a_sum_of_dice(expression: Expr) -> bool:
    """Dice stand as quoted text, by the time that they are worded."""
    kinds = {type(one) for one in walk(expression)}
    return Quote in kinds and kinds <= {Quote, Integer, Arithmetic}


def at_the_start(condition: Expr) -> bool | None:
    """Whether it holds before anything has been found or done, where its shape alone tells."""
    match condition:
        case Boolean(value):
            return value
        case AmountOf(owner=None) | Holds() | Comparison("==", BuiltIn("you"), ThingName()):
            return False
        case Unary("not", inner):
            return None if (holds := at_the_start(inner)) is None else not holds
        case Logic(how, left, right):
            values, decisive = {at_the_start(left), at_the_start(right)}, how == "or"
            return decisive if decisive in values else None if None in values else not decisive
    return None


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def _terms(how: str, expression: Expr) -> list[Expr]:
    """The operands of a chain of one operator."""
    if isinstance(expression, Logic) and expression.how == how:
        return _terms(how, expression.left) + _terms(how, expression.right)
    return [expression]


def _is_compound(condition: Expr, within: str) -> bool:
    """Whether it holds an `and` or an `or` of its own that could be misread."""
    match condition:
        case Unary("not", inner):
            return _is_compound(inner, _OTHER_JOINT[within])
        case Logic(how):
            return how != within
    return isinstance(condition, Loop)


def is_a_sentence(expression: Expr, names: PrintedNames) -> bool:
    match expression:
        case Logic() | Comparison() | Holds() | Unary("not") | Loop("all" | "some"):
            return True
    return isinstance(expression, AmountOf) and names.kind(expression.name) == "flag"


def _printed(key: str, of: str = "") -> Mapping[str, Template]:
    return cases(VOCABULARY.values_of[of][key].printed)


def _spoken(key: str) -> str:
    return key.partition(" in ")[0].replace("_", " ")
