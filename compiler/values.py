"""Read one value from a line's terms. There is a reader for each kind of slot."""

import re
from collections.abc import Callable
from typing import Any

from ..dsl import prose
from ..dsl.diagnostics import CodeError
from ..dsl.formatter import one_line
from ..dsl.syntax_errors import reserved, touching_sign
from ..dsl.tree import Binary, Call, Comma, Group, Member, Name, Number, Statement, String, Term
from ..runtime.kernel.text import closest
from ..runtime.words import slots
from ..runtime.words.fields import Node, WrittenClaim
from ..runtime.words.slots import LIST_OF, NUMBER, PLAYER, RANGE, TRUTH, Slot
from ..runtime.words.vocabulary import Word
from .cursor import Cursor, separated
from .dice import terms_of
from .expressions import ExpressionChecker, check_depth
from .lookup import AlreadyReportedError, resolve
from .texts import lower_text
from .unit import RESERVED, UNKNOWN, CallSite, Scope, Unit
from .wording import one_of

_CAST = slots.Reference("cast")
_VALUES = tuple(shape for shape in Term.__args__ if shape is not Comma)


class ValueReader(Cursor):
    """A wrong name or type is reported, and reading goes on; a wrong shape raises."""

    def __init__(self, unit: Unit, word: Word, statement: Statement, scope: Scope) -> None:
        super().__init__(word, statement, terms_of(unit, statement, scope))
        self.unit = unit
        self.scope = scope
        self.key = ""
        self.node: Node = {"line": statement.number}
        self.types: dict[str, str] = {}  # of the things in slots that other slots depend on
        self.bound: dict[str, str] = {}  # the locals that the word's block gains
        self.rolls: list[Node] | None = None  # for the dice within the line, if it may have any
        self.is_sound = True

    def _checked(self, check: Callable[..., Any], *arguments: Any, instead: Any = None) -> Any:
        """After a mistake, a stand-in keeps the node within its schema, so that validating it stays quick."""
        try:
            return check(*arguments)
        except CodeError as error:
            self.unit.found.append(self.line.diagnose(error))
        except AlreadyReportedError:
            pass
        self.is_sound = False
        return instead or f"?{self.at}"

    def _expressions(self) -> ExpressionChecker:
        return ExpressionChecker(self.unit, self.line, self.scope, rolls=self.rolls)

    def new_name(self, slot: Slot) -> str:
        term = self._take_any((Name, Call) if "parameters" in self.word.slots else (Name,), "a name")
        if isinstance(term, Call):
            self.terms.insert(self.at, Group(term.terms, term.name.end, term.end))
            term = term.name
        return str(term.text)

    def local(self, slot: Slot) -> str:
        if " in " in self.word.pattern:
            self._unfold_in()
        name = self._take(Name, "a name")
        if name.text in RESERVED:
            raise reserved(*name)
        return name.text

    def aim(self, slot: Slot) -> str:
        name = self.local(slot)
        self.bound[name] = PLAYER
        return name

    def parameters(self, slot: Slot) -> list[str]:
        names: list[str] = []
        for term in separated(self._take(Group, "a list of names").terms):
            if not isinstance(term, Name) or term.text in names:
                raise CodeError(
                    "arguments", "each parameter is a name of its own", term.start, term.end, self._usage()
                )
            if term.text in RESERVED:
                raise reserved(*term)
            names.append(term.text)
        return names

    def label(self, slot: Slot) -> str:
        return prose.plain(self._take(String, "text in quotes"))

    def wording(self, slot: Slot) -> Any:
        string = self._take(String, "text in quotes")
        reported = len(self.unit.found)
        data = lower_text(self.unit, [prose.inside(self.line, string)], self.scope)
        self.is_sound &= len(self.unit.found) == reported
        return data

    def whole(self, slot: Slot) -> int:
        if (term := self._peek()) and re.search(r"\b\d*d\d", self.line.text[term.start : term.end]):
            hint = "roll it when the game begins, as in `set skill to 1d6 + 6`"
            if self.word.into == "prices":
                hint = "a price is one die, such as `d6`; for other faces, declare a `die`"
            raise CodeError("misplaced", "this number must be written out", term.start, term.end, hint)
        return self._take(Number, "a number").value

    def interval(self, slot: Slot) -> list[int]:
        match self._take(Binary, "a range"):
            case Binary(Name(".."), Number(low), Number(high)):
                return [low, high]
        self.at -= 1
        raise self._missing("a range of two numbers")

    def yes_or_no(self, slot: Slot) -> bool:
        return self.one_of(slots.OneOf(("yes", "no", "true", "false"))) in ("yes", "true")

    def one_of(self, slot: slots.OneOf) -> str:
        words = (*slot.words, *slot.shorthands)
        name = self._take(Name, one_of(words))
        if name.text in words:
            return name.text
        guess = closest(name.text, words)
        if guess and self.at == 1 and self.word.role != "field":  # a slip in the first word has been reported
            return guess
        hint = f"did you mean `{guess}`?" if guess else f"it can be {one_of(words)}"
        raise CodeError("bad-value", f"`{name.text}` is not possible here", name.start, name.end, hint, guess)

    def expression(self, slot: slots.Expression) -> Any:
        term = self._take_any(_VALUES, "a condition" if slot.type == TRUTH else f"the {self.key}")
        if self.at < len(self.terms) and (sign := touching_sign(self.line, self.terms[self.at])):
            raise sign
        if (
            slot.least is not None
            and isinstance(term, Name)
            and self.at == len(self.terms)
            and self.word.slots.keys() > {self.key}
        ):
            self.at -= 1
            raise self._missing("a number")  # `gain coin`, with the amount forgotten
        if slot.takes_all and isinstance(what := self._peek(), Name) and self._is_free(term, "all"):
            symbol = self.unit.visible(what.text)  # the next slot says what is wrong with it
            return ["read", symbol.name] if symbol else 0
        if slot.least is not None and isinstance(term, Number) and term.value < slot.least:
            message = f"the {self.key} cannot be less than {slot.least}"
            raise CodeError("bad-value", message, term.start, term.end, "write a larger number")
        wanted = self.types.get(slot.slot, UNKNOWN) if isinstance(slot, slots.ValueFor) else slot.type
        checker = self._expressions()
        if isinstance(slot, slots.Members) and isinstance(term, Binary) and term.operator.text == "..":
            wanted = RANGE
        data, type = self._checked(checker.typed, term, wanted, instead=(0, UNKNOWN))
        self.types[self.key] = LIST_OF + NUMBER if type == RANGE else type
        return data

    def _is_free(self, term: Term, word: str) -> bool:
        """Whether it is that word, and the writer has not taken it for a name."""
        is_taken = word in self.scope.locals or word in self.unit.symbols
        return isinstance(term, Name) and term.text == word and not is_taken

    def reference(self, slot: slots.Reference) -> Any:
        return self._checked(self._reference, self._take(Name, "a name"), slot)

    def _reference(self, name: Name, slot: slots.Reference) -> str:
        self.types[self.key] = UNKNOWN
        if name.text in self.scope.locals and not self.unit.visible(name.text):
            self._refuse_local(name, slot)
        symbol = resolve(self.unit, name, slot)
        self.types[self.key] = (
            self.unit.card_type(symbol) if symbol.kind.name == "deck" else symbol.kind.value_type
        )
        if slot.calls:
            callee = (
                symbol.name if self.unit.visible(name.text) is symbol else f"{symbol.kind.name} {symbol.name}"
            )
            self.unit.calls.append(CallSite(callee, self.scope, (), self.line, name))
        return symbol.name

    def _refuse_local(self, name: Name, slot: slots.Reference) -> None:
        """Only a `Target` takes one. A part may have its name, though."""
        if any(name.text in self.unit.parts[kind] for kind in slot.kinds):
            return
        message = f"`{name.text}` stands for something else, but here a name must be written out"
        hint = f"write a line for each case, under `if {name.text} == NAME:`"
        if self.scope.locals[name.text] in (NUMBER, TRUTH):
            hint = "a counter or a flag is passed as its value, so change it by its own name"
        elif self.word.key == "lose":
            hint = f"to part with it, write `remove {name.text}` or `put_back {name.text}`"
        raise CodeError("wrong-kind", message, name.start, name.end, hint)

    def target(self, slot: slots.Target) -> Any:
        name = self._take(Name, "a name")
        if name.text in self.scope.locals:
            return self._checked(self._expressions().target, name, slot)
        return self._checked(self._reference, name, slot)

    def mention(self, slot: slots.Mention) -> Any:
        term = self._take_any((Name, Member), "a name")
        return self._checked(
            self._reference, Name(self.line.text[term.start : term.end], term.start, term.end), slot
        )

    def seat_name(self, slot: Slot) -> Any:
        name = self._take(Name, "a name")
        game = self.unit.visible(str(self.node.get(self.word.enters, "")))
        if name.text in self.scope.seats or (game and "open seats" in game.kind.traits):
            return name.text
        return self._checked(self._reference, name, _CAST)

    def invocation(self, slot: slots.Invocation) -> Any:
        term = self._take_any((Name, Call), "a name")
        name, terms = (term.name, term.terms) if isinstance(term, Call) else (term, ())
        return self._checked(
            lambda: self._expressions().invocation(resolve(self.unit, name, slot), name, terms), instead=["?"]
        )

    def introduction(self, slot: Slot) -> str:
        return self._take(Name, "a name").text

    def claims(self, slot: Slot) -> list[WrittenClaim]:
        pending, claims = [(self._take_any(_VALUES, "a condition"), 0)], list[WrittenClaim]()
        while pending:
            term, depth = pending.pop()
            check_depth(term, depth + 1)
            if isinstance(term, Binary) and term.operator.text == "and":
                pending += [(term.right, depth + 1), (term.left, depth + 1)]
            else:
                holds = self._checked(
                    ExpressionChecker(self.unit, self.line, self.scope, depth).expect, term, TRUTH
                )
                claims.append({"text": one_line(self.line.text[term.start : term.end]), "holds": holds})
        if self.at < len(self.terms) and (sign := touching_sign(self.line, self.terms[self.at])):
            raise sign
        return claims

    def move_text(self, slot: Slot) -> str:
        start = self._take_any(_VALUES, "a move").start
        self.at = len(self.terms)
        return re.sub(r'("(?:\\.|[^"\\])*")|\s+', lambda found: found[1] or " ", self.line.text[start:])
