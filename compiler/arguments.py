"""Read a line's terms into the slots of its word's pattern."""

import re
from collections.abc import Callable
from typing import Any

from ..dsl import prose
from ..dsl.diagnostics import CodeError
from ..dsl.formatter import one_line
from ..dsl.lines import DEEPEST_NESTING
from ..dsl.syntax_errors import reserved, surplus, touching_sign
from ..dsl.tree import Binary, Call, Comma, Group, Member, Name, Number, Statement, String, Term
from ..runtime.kernel.text import closest
from ..runtime.words import slots
from ..runtime.words.slots import MOST_CARDS, PLAYER, TRUTH, Slot
from ..runtime.words.vocabulary import Node, Word
from . import unit as units
from .cursor import Cursor
from .expressions import Expressions, check_depth, element, separated
from .lookup import AlreadyReportedError, resolve
from .texts import lower_text
from .unit import RESERVED, UNKNOWN, Scope, Unit
from .wording import one_of

_OPTIONAL_SHAPES: dict[type[Slot], type] = {
    slots.Label: String,
    slots.Wording: String,
    slots.Parameters: Group,
    slots.Reference: Name,
}


class Arguments(Cursor):
    """Reads one line. A wrong name or type is reported, and reading goes on; a wrong shape raises."""

    def __init__(self, unit: Unit, word: Word, statement: Statement, scope: Scope) -> None:
        super().__init__(word, statement)
        self.unit = unit
        self.scope = scope
        self.key = ""
        self.node: Node = {"line": statement.number}
        self.types: dict[str, str] = {}  # of the things in slots that other slots depend on
        self.bound: dict[str, str] = {}  # the locals that the word's block gains
        self.is_sound = True

    def read_pattern(self) -> None:
        terms = self.terms
        for elements, optional in self.word.stretches:
            if optional and not (self.at < len(terms) and self._begins(*elements[0])):
                continue
            for text, is_slot in elements:
                if is_slot:
                    self.key = text
                    self.node[text] = self.read(self.word.slots[text])
                elif self.at == 0 or self._is_word(
                    text
                ):  # the first word may be a slip that has been reported
                    self.at += 1
                else:
                    raise self._missing(f"the word `{text}`")
            if optional and not elements[-1].is_slot:
                self.node["_".join([one.text for one in elements])] = True
        self._finish()

    def read_field(self) -> Any:
        self.key = self.word.key
        value = self.read(self.word.slots[self.key])
        self._finish()
        return value

    def read(self, slot: Slot) -> Any:
        return _READERS[type(slot)](self, slot)

    def _finish(self) -> None:
        if self.at < len(self.terms):
            extra = self.terms[self.at]
            if isinstance(self.word.slots.get(self.key), slots.Expression) and (
                sign := touching_sign(self.line, extra)
            ):
                raise sign
            if isinstance(self.word.slots.get(self.key), slots.Many | slots.Scores | slots.Cards):
                raise surplus(extra, "put a comma before it, or take it away")
            raise surplus(extra, self._usage())
        for key, slot in self.word.slots.items() if self.word.binds else ():
            if isinstance(slot, slots.Local):
                self.bound[self.node[key]] = slot.type or element(self.types.get(slot.slot, UNKNOWN))

    def _begins(self, text: str, is_slot: bool) -> bool:
        if not is_slot:
            return self._is_word(text)
        return isinstance(self.terms[self.at], _OPTIONAL_SHAPES.get(type(self.word.slots[text]), object))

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

    def _expressions(self) -> Expressions:
        return Expressions(self.unit, self.line, self.scope)

    # One reader for each kind of slot

    def new_name(self, slot: Slot) -> str:
        term = self._take_any((Name, Call) if "parameters" in self.word.slots else (Name,), "a name")
        if isinstance(term, Call):
            self.terms.insert(self.at, Group(term.terms, term.name.end, term.end))
            term = term.name
        return str(term.text)

    def local(self, slot: Slot) -> str:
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
        if slot.least is not None and isinstance(term, Number) and term.value < slot.least:
            message = f"the {self.key} cannot be less than {slot.least}"
            raise CodeError("bad-value", message, term.start, term.end, "write a larger number")
        wanted = self.types.get(slot.slot, UNKNOWN) if isinstance(slot, slots.ValueFor) else slot.type
        data, self.types[self.key] = self._checked(
            self._expressions().typed, term, wanted, instead=(0, UNKNOWN)
        )
        return data

    def reference(self, slot: slots.Reference) -> Any:
        return self._checked(self._reference, self._take(Name, "a name"), slot)

    def _reference(self, name: Name, slot: slots.Reference) -> str:
        self.types[self.key] = UNKNOWN
        symbol = resolve(self.unit, name, slot)
        self.types[self.key] = (
            self.unit.card_type(symbol) if symbol.kind.name == "deck" else symbol.kind.value_type
        )
        if slot.calls:
            callee = (
                symbol.name if self.unit.visible(name.text) is symbol else f"{symbol.kind.name} {symbol.name}"
            )
            self.unit.calls.append(units.Call(callee, self.scope, (), self.line, name))
        return symbol.name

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
        game = self.unit.visible(self.node.get(self.word.enters, ""))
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

    def many(self, slot: slots.Many) -> list[Any]:
        items: list[Any] = []
        seen: set[str] = set()
        while not items or self._skip(slot.separator):
            self._unfold()
            item = self.read(slot.of)
            for one in slot.of.shorthands.get(item, [item]) if isinstance(slot.of, slots.OneOf) else [item]:
                if slot.distinct and one in seen:
                    raise self._twice(self.terms[self.at - 1])
                seen.add(one if isinstance(one, str) else "")
                items.append(one)
        return items

    def _twice(self, term: Term) -> CodeError:
        written = self.line.text[term.start : term.end]
        return CodeError(
            "duplicate", f"`{written}` is in this list twice", term.start, term.end, "keep one of them"
        )

    def scores(self, slot: slots.Scores) -> dict[str, int]:
        scores: dict[str, int] = {}
        while not scores or self._skip(","):
            name = self._take(Name, "a name")
            known_as = self._checked(self._reference, name, slot.of)
            if known_as in scores:
                raise self._twice(name)
            scores[known_as] = self.whole(slot)
        return scores

    def cards(self, slot: slots.Cards, depth: int = 0) -> list[Any]:
        cards: list[Any] = []
        start = self.at
        while self.at == start or self._skip(","):
            first = term = self._take_any((Number, Name, Group), "a number or a card")
            count = 1
            if isinstance(first, Number) and (self._skip("x") or self._skip("×")):
                count, term = first.value, self._take_any((Number, Name, Group), "a number or a card")
            run = self._run_of_cards(term, slot, depth)
            if not slot.least <= count * len(run) <= MOST_CARDS - len(cards):
                message = f"a pile has {slot.least} to {MOST_CARDS:,} cards"
                raise CodeError("limit", message, first.start, first.end, "change this number")
            cards += run * count
        return cards

    def _run_of_cards(self, term: Number | Name | Group, slot: slots.Cards, depth: int) -> list[Any]:
        if isinstance(term, Name):
            return [self._checked(self._reference, term, slot.of)]
        if isinstance(term, Number):
            return [term.value]
        if depth == DEEPEST_NESTING:
            message = f"a list may be {DEEPEST_NESTING} parentheses deep"
            raise CodeError("limit", message, term.start, term.start + 1, "write some of it out")
        outer, self.terms, self.at = (self.terms, self.at), list(term.terms), 0
        cards = self.cards(slot, depth + 1)
        self._finish()
        self.terms, self.at = outer
        return cards

    def price(self, slot: slots.Price) -> list[list[Node]]:
        ways: list[list[Node]] = []
        while not ways or self._skip("or"):
            ways.append([])
            while not ways[-1] or self._skip("and"):
                ways[-1].append(self._due(slot, ways[-1]))
        return ways

    def _due(self, slot: slots.Price, way: list[Node]) -> Node:
        self._unfold()
        term = self._take_any((Number, Name), "a price, such as `1 magic`,")
        if isinstance(term, Number) and term.value < 1:
            raise CodeError(
                "bad-value", "a price is at least 1", term.start, term.end, "write a larger number"
            )
        self._unfold()
        amount, name = (
            (term.value, self._take(Name, "what to pay")) if isinstance(term, Number) else (1, term)
        )
        what = self._checked(self._reference, name, slot.of)
        if any(due["of"] == what for due in way):
            raise self._twice(name)
        return {"amount": amount, "of": what}

    def claims(self, slot: Slot) -> list[Node]:
        pending, claims = [(self._take_any(_VALUES, "a condition"), 0)], []
        while pending:
            term, depth = pending.pop()
            check_depth(term, depth + 1)
            if isinstance(term, Binary) and term.operator.text == "and":
                pending += [(term.right, depth + 1), (term.left, depth + 1)]
            else:
                holds = self._checked(
                    Expressions(self.unit, self.line, self.scope, depth).expect, term, TRUTH
                )
                claims.append({"text": one_line(self.line.text[term.start : term.end]), "holds": holds})
        if self.at < len(self.terms) and (sign := touching_sign(self.line, self.terms[self.at])):
            raise sign
        return claims

    def move_text(self, slot: Slot) -> str:
        start = self._take_any(_VALUES, "a move").start
        self.at = len(self.terms)
        return re.sub(r'("(?:\\.|[^"\\])*")|\s+', lambda found: found[1] or " ", self.line.text[start:])


_CAST = slots.Reference("cast")
_VALUES = tuple(shape for shape in Term.__args__ if shape is not Comma)

_READERS: dict[type[Slot], Callable[[Arguments, Any], Any]] = {
    slots.NewName: Arguments.new_name,
    slots.Local: Arguments.local,
    slots.Aim: Arguments.aim,
    slots.Parameters: Arguments.parameters,
    slots.Label: Arguments.label,
    slots.Wording: Arguments.wording,
    slots.Whole: Arguments.whole,
    slots.Interval: Arguments.interval,
    slots.YesOrNo: Arguments.yes_or_no,
    slots.OneOf: Arguments.one_of,
    slots.Expression: Arguments.expression,
    slots.ValueFor: Arguments.expression,
    slots.Reference: Arguments.reference,
    slots.Target: Arguments.target,
    slots.Mention: Arguments.mention,
    slots.SeatName: Arguments.seat_name,
    slots.Invocation: Arguments.invocation,
    slots.Introduction: Arguments.introduction,
    slots.Many: Arguments.many,
    slots.Scores: Arguments.scores,
    slots.Cards: Arguments.cards,
    slots.Price: Arguments.price,
    slots.Claims: Arguments.claims,
    slots.MoveText: Arguments.move_text,
}
