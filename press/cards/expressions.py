"""Expressions, in words."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias

from ...runtime.kernel.phrasebook import Template
from ...runtime.kernel.text import Prose, Run
from ...runtime.language import VOCABULARY
from ...runtime.words.linker import unkeyed
from ...runtime.words.plurals import without_plurals
from .amounts import YOU, as_an_amount
from .names import Names
from .operators import OPERATORS
from .phrases import Gap, cases, first
from .pieces import PrintError, plain

Known: TypeAlias = Mapping[str, Any]  # what stands for each parameter, as an expression

MOST_RUNS = 5_000

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "and": "or", "or": "and"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2}


class Expressions:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.phrases = names.phrases

    def __call__(self, data: Any, known: Known, *, negated: bool = False) -> Prose:
        text = self._worded(resolved(data, known), known, negated)
        if len(text) > MOST_RUNS:
            raise PrintError("a condition is too long to print, once its rules are written out")
        return text

    def wording(self, data: Any, known: Known) -> Prose:
        """A writer's text. Where it shows a value, the reader is told which."""
        runs: list[Run] = []
        for piece in without_plurals(data):
            style = piece.get("style", "")
            match piece.get("value", ["text", piece.get("text", "")]):
                case ["label", shown] | shown:
                    shown = resolved(shown, known)
            match shown:
                case str():
                    runs += plain(self.names.title(shown), style)
                case int() | ["text", _] | ["range", int(), int()]:
                    runs += plain("".join(run.text for run in self(shown, known)), style)
                case _:
                    value = self.phrases("name") if shown == YOU else self(shown, known)
                    runs += [Run(run.text, "blank") for run in (Run("‹"), *value, Run("›"))]
        return tuple(runs)

    def told(self, data: Any) -> Prose:
        """A rule's own sentence, if the condition is a rule that has one."""
        match data:
            case ["rule", name, *arguments]:
                rule = self.names.nodes[name]
                parts = [rule] if "text" in rule else [part for _, part in map(unkeyed, rule["requirements"])]
                if all("text" in part for part in parts):
                    known = self._bound(name, arguments, {})
                    return self.phrases.listed(self.wording(part["text"], known) for part in parts)
        return ()

    def _written_out(self, rule: str) -> Any:
        parts = map(unkeyed, self.names.nodes[rule]["requirements"])
        return conjunction([claim for _, part in parts for claim in part["condition"]])

    def _bound(self, rule: str, arguments: Sequence[Any], known: Known) -> Known:
        values = [resolved(argument, known) for argument in arguments]
        parameters = self.names.nodes[rule].get("parameters", ())
        return {
            name: value if is_literal(value) else ["worded", self._operand(value, known, 3)]
            for name, value in zip(parameters, values, strict=True)
        }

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

    def _worded(self, data: Any, known: Known, negated: bool) -> Prose:
        say, names = self._say, self.names
        match data:
            case bool():
                return say(["true" if data != negated else "false"], False)
            case int():
                return plain(signed(data).lstrip("+"))
            case str():
                return names(data)
            case ["text", str(text)]:
                return plain(text)
            case ["worded", text]:
                return say([], negated, "{it}", it=text)
            case ["local", str(name)]:
                shown = self.phrases("that one") if name[0] == "#" else local(name)
                return say([], negated, "{it}", it=shown)
            case ["label", value]:
                return self(value, known)
            case ["range", int(low), int(high)] if low == high:
                return self(low, known)
            case ["not", inner]:
                return self(inner, known, negated=not negated)
            case ["value", str(key)]:
                return say([""], negated, _spoken(key), _printed(key))
            case ["member", str(of), str(key), owner]:
                keys = ["you", ""] if resolved(owner, known) == YOU else [""]
                gaps = {"owner": self(owner, known), "whose": self._whose(owner, known)}
                return say(keys, negated, "{whose} " + _spoken(key), _printed(key, of), **gaps)
            case ["read", str(name), *owner]:
                return self._read(name, owner[0] if owner else YOU, known, negated)
            case ["has", holder, thing, int(least)]:
                thing = resolved(thing, known)
                is_one = least == 1 and self.names.kind(thing) != "tag"
                what = self(thing, known) if is_one else self.counted(least, thing, known)
                key = ("has" if least == 1 else "has several") + " you" * (resolved(holder, known) == YOU)
                return say([key], negated, holder=self(holder, known), what=what)
            case ["rule", str(name), *arguments]:
                return self(self._written_out(name), self._bound(name, arguments, known), negated=negated)
            case ["where" | "each" as how, items, str(name), inner]:
                subject = {**known, name: ["each one"] if how == "each" else ["local", name]}
                return say([how], False, list=self(items, known), inner=self(inner, subject))
            case ["all" | "some" as how, items, str(name), inner]:
                free = {key: value for key, value in known.items() if key != name}
                gaps = {"one": local(name), "list": self(items, known), "inner": self(inner, free)}
                return say([how], negated, **gaps)
            case ["list", *items]:
                return self.phrases.listed(self(item, known) for item in items)
            case ["and" | "or" as how, _, _]:
                terms = _terms(how, data)
                holder = self._holder(terms[0])
                if not negated and holder and all(self._holder(term) == holder for term in terms):
                    what = self.phrases.listed((self(term[2], known) for term in terms), how)
                    key = "has you" if resolved(holder, known) == YOU else "has"
                    return say([key], False, holder=self(holder, known), what=what)
                clauses = [self._clause(term, known, negated, how) for term in terms]
                return self.phrases.listed(clauses, _OPPOSITES[how] if negated else how)
            case [str(how), left, right, *_] if how in _BINDING:
                before = self._operand(left, known, _BINDING[how])
                return say([how], False, left=before, right=self._operand(right, known, _BINDING[how] + 1))
            case [str(how), left, right]:
                return self._compared(how, resolved(left, known), right, known, negated)
            case [str(how), ["value", str(key)]] if how in _printed(key):
                return say([how], negated, "", _printed(key))
            case [str(how), *operands]:
                it = self.phrases.listed(self._operand(one, known, 3) for one in operands)
                return say([how], negated, how + " {it}", it=it)
        raise PrintError(f"`{str(data)[:60]}` is no expression")

    def _compared(self, how: str, left: Any, right: Any, known: Known, negated: bool) -> Prose:
        if negated and how in _OPPOSITES:
            how, negated = _OPPOSITES[how], False
        comparison = [how, left, resolved(right, known)]
        if not negated and (text := as_an_amount(self.names, comparison, lambda part: self(part, known))):
            return text
        keys, among = [how], dict[str, Template](OPERATORS)
        if isinstance(left, list) and left[0] == "value":
            among |= _printed(left[1])
        if how == "in" and (span := resolved(right, known))[0] == "range":
            if span[1] == span[2]:
                return self._compared("==", left, span[1], known, negated)
            keys.insert(0, "in range")
        if how == "in" and (items := resolved(right, known))[0] == "list" and left != YOU:
            options = self.phrases.listed((self(item, known) for item in items[1:]), "or")
            return self._say(["in list"], negated, left=self(left, known), right=options)
        fallback = "{left} " + how + " {right}"
        return self._say(keys, negated, fallback, among, left=self(left, known), right=self(right, known))

    def _read(self, name: str, owner: Any, known: Known, negated: bool) -> Prose:
        thing, what = self.names.things[name], self.names(name)
        if thing.kind.name == "flag":
            return self._say(["flag"], negated, what=what)
        if thing.kind.fits(["holdable"]):
            return self._say(["holding"], negated, whose=self._whose(owner, known), what=what)
        if getattr(thing, "is_common", False):
            return what
        return self._say(["amount"], negated, whose=self._whose(owner, known), what=what)

    def _whose(self, owner: Any, known: Known) -> Prose:
        match resolved(owner, known):
            case ["value", "you"]:
                return self.phrases("your")
            case ["each one"]:
                return self.phrases("the")
            case ["local", str(name)] if name[0] == "#":
                return self.phrases("their")
        return self.phrases("{owner}’s", owner=self(owner, known))

    def counted(self, amount: Gap, thing: Any, known: Known) -> Prose:
        """So many of something. One item needs no number."""
        what, kind = self(thing, known), self.names.kind(thing)
        if kind == "tag":
            return self.phrases("{amount} tagged {what}", amount=amount, what=what)
        if kind in ("item", "mystery", "card") and amount in (1, plain(1)):
            return what
        is_a_quantity = kind in ("stock", "counter") and not self.names.is_tokens(thing)
        return self.phrases(
            "{amount} {what}" if is_a_quantity else "{amount} × {what}", amount=amount, what=what
        )

    def _holder(self, data: Any) -> Any:
        """Who must hold something, if the condition asks for just one thing."""
        match data:
            case ["has", holder, thing, 1] if self.names.kind(thing) != "tag":
                return holder
        return None

    def _clause(self, data: Any, known: Known, negated: bool, within: str) -> Prose:
        """In brackets, if it holds an `and` or an `or` of its own that could be misread."""
        text = self(data, known, negated=negated)
        return self.phrases("({it})", it=text) if self._is_compound(data, within) else text

    def _is_compound(self, data: Any, within: str) -> bool:
        match data:
            case ["not", inner]:
                return self._is_compound(inner, _OPPOSITES[within])
            case ["rule", name, *_]:
                return self._is_compound(self._written_out(name), within)
        return isinstance(data, list) and data[0] in (_OPPOSITES[within], "all", "some")

    def _operand(self, data: Any, known: Known, binding: int) -> Prose:
        text = self(data, known)
        is_looser = isinstance(data, list) and (_BINDING.get(data[0], 3) < binding or data[0] in _OPPOSITES)
        return self.phrases("({it})", it=text) if is_looser else text


def resolved(data: Any, known: Known) -> Any:
    match data:
        case ["local", str(name)]:
            return known.get(name, data)
    return data


def conjunction(claims: Sequence[Any]) -> Any:
    return reduce(lambda left, right: ["and", left, right], [claim["holds"] for claim in claims])


def is_literal(data: Any) -> bool:
    match data:
        case int() | str() | ["text" | "worded", _] | ["range", int(), int()]:
            return True
    return False


def at_the_start(data: Any) -> bool | None:
    """Whether a condition holds before anything has been found or done, where its shape alone tells."""
    match data:
        case bool():
            return data
        case ["read", _] | ["has", *_] | ["==", ["value", "you"], str()]:
            return False
        case ["not", inner]:
            return None if (value := at_the_start(inner)) is None else not value
        case ["and" | "or" as how, left, right]:
            values, decisive = {at_the_start(left), at_the_start(right)}, how == "or"
            return decisive if decisive in values else None if None in values else not decisive
    return None


def local(name: str) -> Prose:
    return plain(name.replace("_", " "), "bold italic")


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def _terms(how: str, data: Any) -> list[Any]:
    """The operands of a chain of one operator."""
    if isinstance(data, list) and data[0] == how:
        return _terms(how, data[1]) + _terms(how, data[2])
    return [data]


def _printed(key: str, of: str = "") -> Mapping[str, Template]:
    return cases(VOCABULARY.values_of[of][key].printed)


def _spoken(key: str) -> str:
    return key.partition(" in ")[0].replace("_", " ")
