"""Read a line's terms into the slots of its word's pattern."""

from collections.abc import Callable
from typing import Any

from ..dsl.diagnostics import CodeError
from ..dsl.lines import DEEPEST_NESTING
from ..dsl.syntax_errors import surplus, touching_sign
from ..dsl.tree import Binary, Comma, Group, Name, Number, String, Term
from ..runtime.words import slots
from ..runtime.words.fields import Node
from ..runtime.words.slots import MOST_CARDS, NUMBER, Slot
from .dice_slots import DiceReader
from .unit import UNKNOWN
from .value_types import element

_OPTIONAL_SHAPES: dict[type[Slot], type] = {
    slots.Label: String,
    slots.Wording: String,
    slots.Parameters: Group,
    slots.Reference: Name,
    slots.Interval: Binary,
}
_AFTER_A_DUE = ("and", "or", "shared", "if")
_AMOUNTS = tuple(shape for shape in Term.__args__ if shape not in (Comma, String))


class Arguments(DiceReader):
    """Reads a whole line, and the slots that hold several values."""

    def read_pattern(self) -> None:
        terms = self.terms
        for elements, optional in self.word.stretches:
            if optional and not (self.at < len(terms) and self._begins(*elements[0])):
                continue
            for text, is_slot in elements:
                if is_slot:
                    self.key = text
                    self.node[text] = self.read(self.word.slots[text])
                elif self.at == 0 or self._is_word(text):  # a slip in the first word has been reported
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
            last = self.word.slots.get(self.key)
            if isinstance(last, slots.Expression) and (sign := touching_sign(self.line, extra)):
                raise sign
            if isinstance(last, slots.Many) and last.separator != ",":
                raise surplus(extra, f"this list has `{last.separator}` between its parts")
            if isinstance(last, slots.Many | slots.Scores | slots.Cards):
                raise surplus(extra, "put a comma before it, or take it away")
            raise surplus(extra, self._usage())
        for key, slot in self.word.slots.items() if self.word.binds else ():
            if isinstance(slot, slots.Local):
                type = slot.type or element(self.types.get(slot.slot, UNKNOWN))
                self.bound[str(self.node.setdefault(key, self.unnamed_result(type)))] = type

    def _begins(self, text: str, is_slot: bool) -> bool:
        if not is_slot:
            return self._is_word(text)
        if text == "count" and any(isinstance(slot, slots.DieName) for slot in self.word.slots.values()):
            return self.has_a_count()
        return isinstance(self.terms[self.at], _OPTIONAL_SHAPES.get(type(self.word.slots[text]), object))

    def many(self, slot: slots.Many) -> list[Any]:
        items: list[Any] = []
        seen: set[str] = set()
        while not items or self._skip(slot.separator):
            self._unfold()
            item = self.read(slot.of)
            for one in slot.of.shorthands.get(item, [item]) if isinstance(slot.of, slots.OneOf) else [item]:
                if slot.distinct and str(one) in seen:
                    raise self._twice(self.terms[self.at - 1])
                seen.add(str(one))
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
        term = self._take_any(_AMOUNTS, "a price, such as `1 magic`,")
        if isinstance(term, Number) and term.value < 1:
            raise CodeError(
                "bad-value", "a price is at least 1", term.start, term.end, "write a larger number"
            )
        self._unfold()
        following = self._peek()
        if isinstance(term, Name) and not (
            isinstance(following, Name) and following.text not in _AFTER_A_DUE
        ):
            amount, name = 1, term
        else:
            amount = self._checked(self._expressions().expect, term, NUMBER, instead=1)
            name = self._take(Name, "what to pay")
        what = self._checked(self._reference, name, slot.of)
        if any(due["of"] == what for due in way):
            raise self._twice(name)
        return {"amount": amount, "of": what}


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
    slots.Members: Arguments.expression,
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
    slots.DieName: Arguments.die,
    slots.DieSymbol: Arguments.die_symbol,
    slots.Faces: Arguments.faces,
    slots.Claims: Arguments.claims,
    slots.MoveText: Arguments.move_text,
}
