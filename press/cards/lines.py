"""One word's own line: its phrase, with its slots filled in. One with no phrase reads as its pattern."""

import re
from collections import Counter
from typing import Any, cast

from ...runtime.common.counters import SHARE
from ...runtime.kernel.phrasebook import Phrase, Printed
from ...runtime.kernel.text import Prose, unstyled
from ...runtime.words import slots
from ...runtime.words.expressions import (
    AmountOf,
    Arithmetic,
    BuiltIn,
    Comparison,
    Expr,
    Integer,
    LocalName,
    Quote,
    ThingName,
    conjunction,
    read_expression,
    walk,
)
from ...runtime.words.fields import Fields, read_claims, read_wording
from ...runtime.words.vocabulary import Word
from .expressions import Expressions, signed
from .locals import Known, is_unnamed, local, written_out
from .phrases import Gap, capitalised, cases, first
from .pieces import plain
from .rolls import has_inline_dice, rolls_first, showing, times

_TOTALS = Phrase("the first result"), Phrase("the second")
_KEEPING = {
    "highest": Phrase("{dice} (keep the highest {kept})"),
    "lowest": Phrase("{dice} (keep the lowest {kept})"),
}


class Lines:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.names = expressions.names
        self.phrases = expressions.phrases

    def head(self, word: Word, node: Fields, known: Known, holder: str = "", printed: Printed = "") -> Prose:
        """The word is the node's own, or one of its fields. `printed` takes the place of its phrase."""
        data = node.data
        gaps: dict[str, Gap] = {
            key: self.slot(slot, data[key], known) for key, slot in word.slots.items() if key in node
        }
        if "amount" in gaps and isinstance(word.slots["amount"], slots.Expression):
            gaps |= self._amount(node, known)
        elif "amount" in gaps and "what" in gaps:
            gaps["counted"] = self.expressions.counted(gaps["amount"], ThingName(node.text("what")))
        if is_all := self._is_all(word, node):
            gaps["counted"] = self.phrases("all your {what}", what=gaps["what"])
        for key in (key for key, slot in word.slots.items() if isinstance(slot, slots.DieName)):
            gaps["dice"] = self.dice(node, key, known)
            if is_unnamed(result := node.text("result")) or result == slots.SUM_ROLLED:
                del gaps["result"]
        gaps |= {f"minus_{key}": -node.number(key) for key in gaps if isinstance(data.get(key), int)}
        if "name" in node:
            gaps["label"] = node.title or node.name.replace("_", " ")
        sorts = [self._sort(slot, data[key]) for key, slot in word.slots.items() if key in node]
        sorts = [*(f"all {sort}" for sort in sorts), "all"] if is_all else sorts
        keys = filter(None, (self._case(word, node, known), *sorts))
        template = first(cases(printed or word.printed), f"of {holder}", *keys, "")
        return capitalised(self.phrases(pattern_of(word) if template is None else template, **gaps))

    def _case(self, word: Word, node: Fields, known: Known) -> str:
        """What a phrase can depend on, once the values are written out."""
        match word.key:
            case "repeat":
                count = self._written_out(node.data["count"], known)
                return "written out" if isinstance(count, Integer | Quote) else "fixed" * _is_fixed(count)
            case "for each":
                members = self._written_out(node.data["list"], known)
                return "changing range" * (isinstance(members, Arithmetic) and not _is_fixed(members))
            case "remove" | "put_back":
                things = (self._written_out(one, known) for one in cast(list[object], node.data["things"]))
                return "copies" * any(map(self._may_have_copies, things))
        return ""

    def _may_have_copies(self, thing: Expr) -> bool:
        """One that was picked may be any."""
        nodes = [self.names.nodes[thing.name]] if isinstance(thing, ThingName) else self.names.nodes.values()
        return any(one.word.key in ("item", "token") and one.number("copies", 1) > 1 for one in nodes)

    def _is_all(self, word: Word, node: Fields) -> bool:
        if word.slots.get("amount") != SHARE or node.expression("amount") != AmountOf(node.text("what")):
            return False
        return not getattr(self.names.things[node.text("what")], "low", 0)

    def _written_out(self, data: object, known: Known) -> Expr:
        return written_out(read_expression(data), known, self.names.nodes)

    def _amount(self, node: Fields, known: Known) -> dict[str, Gap]:
        """By itself, and `counted` with what it is of."""
        expression = self._written_out(node.data["amount"], known)
        factor, rest = times(expression)
        shown = showing(rest) if "what" in node else None
        gaps = {"amount": plain(factor) if shown else self.expressions.amount(expression)}
        if "what" in node:
            gaps["counted"] = self.expressions.counted(gaps["amount"], ThingName(node.text("what")))
        return {
            key: self.expressions.rolls.for_each(shown, gap) if shown else gap for key, gap in gaps.items()
        }

    def rolled_case(self, case: Fields, known: Known) -> Prose:
        """An `if` that compares plain dice, with the roll told first. For any other it is empty."""
        condition = case.expression("condition")
        if not (isinstance(condition, Comparison) and rolls_first(condition.left)):
            return ()
        how, left, right = condition.how, condition.left, condition.right
        is_opposed = rolls_first(right)
        first, second = (self.expressions.tree(side, known) for side in (left, right))
        if not all(unstyled(side)[:1].isdecimal() for side in [first, second][: 1 + is_opposed]):
            return ()
        if is_opposed:
            totals = (Quote(self.phrases.text(one)) for one in _TOTALS)
            verdict = self.expressions.tree(Comparison(how, *totals), {})
            return self.phrases(
                "Roll {first}, and then {second}. If {condition}:",
                first=first,
                second=second,
                condition=verdict,
            )
        if has_inline_dice(right):
            return ()
        verdict = self.expressions.tree(Comparison(how, Quote(self.phrases.text("the result")), right), known)
        return self.phrases("Roll {dice}. If {condition}:", dice=first, condition=verdict)

    def dice(self, roll: Fields, key: str, known: Known) -> Prose:
        """A roll's pool, and which of it count."""
        pool, end = self._pool(roll, key, known), roll.text("end")
        return self.phrases(_KEEPING[end], dice=pool, kept=roll.number("kept")) if end else pool

    def _pool(self, roll: Fields, key: str, known: Known) -> Prose:
        die, count = roll.data[key], roll.data.get("count", 1)
        name = self.names(die) if isinstance(die, str) else plain(f"d{die}")
        if not isinstance(amount := self._written_out(count, known), Integer):
            return self.expressions.pool(name, amount)
        if isinstance(die, int):
            return plain(f"{max(0, amount.value)}d{die}")
        return (
            name if amount.value == 1 else self.phrases("{amount} × {what}", amount=amount.value, what=name)
        )

    def _sort(self, slot: slots.Slot, data: Any) -> str:
        """What a phrase can depend on: the kind of a thing, a fixed word, a value or a number."""
        if isinstance(slot, slots.Expression) and isinstance(value := read_expression(data), BuiltIn):
            return value.key.partition(" in ")[0]
        if isinstance(slot, slots.Members) and isinstance(read_expression(data), Arithmetic):
            return "range"
        if isinstance(slot, slots.OneOf):
            return str(data)
        if isinstance(data, int):
            return "negative" if data < 0 else str(data)
        kind = self.names.kind(data)
        if kind == "counter" and self.names.nodes[data].text("per") == "player":
            return "token" if self.names.is_tokens(data) else "own counter"
        return kind

    def slot(self, slot: slots.Slot, data: Any, known: Known) -> Prose:
        listed, names = self.phrases.listed, self.names
        match slot:
            case slots.Switch():
                return ()
            case slots.Label():
                return plain(data)
            case slots.Wording():
                return self.expressions.wording(read_wording(data), known)
            case slots.DieSymbol():
                return plain(names.symbol(data), "name")
            case slots.Local() | slots.Aim():
                return local(data)
            case slots.Mention() if slot.kinds == ("interaction",):
                return names.numbered("interaction", data)
            case slots.Mention() if slot.kinds == ("story card",):
                return self.phrases("card {letter}", letter=data.rpartition(".")[2])
            case slots.Claims():
                return self.expressions.tree(conjunction(read_claims(data)), known)
            case slots.Expression() | slots.Target() | slots.Whole() | slots.YesOrNo():
                return self.expressions(data, known)
            case slots.Interval():
                return self.expressions.tree(Arithmetic("range", Integer(data[0]), Integer(data[1])), known)
            case slots.OneOf():
                return plain(names.term(data))
            case slots.Many():
                for short, words in slot.of.shorthands.items() if isinstance(slot.of, slots.OneOf) else ():
                    if set(words) <= set(data) and len(words) > 2:
                        data = [*(word for word in data if word not in words), short]
                last = "or" if slot.separator == "or" or isinstance(slot.of, slots.OneOf) else "and"
                return listed((self.slot(slot.of, item, known) for item in data), last)
            case slots.Price():
                return listed((listed(self._due(due, known) for due in way) for way in data), "or")
            case slots.Scores() if slot.of.kinds == ("hazard",):
                return listed(
                    self.phrases("{amount} × {what}", amount=amount, what=names(one))
                    for one, amount in data.items()
                )
            case slots.Scores():
                return listed((*names(name), *plain(f" {value}")) for name, value in data.items())
            case slots.Cards():
                cards = [plain(signed(card)) if isinstance(card, int) else names(card) for card in data]
                return listed(
                    self.phrases("{amount} × {what}", amount=amount, what=card) if amount > 1 else card
                    for card, amount in Counter(cards).items()
                )
        return names(data) if isinstance(data, str) else plain(data)

    def _due(self, due: dict[str, Any], known: Known) -> Prose:
        amount = self.expressions.amount(self._written_out(due["amount"], known))
        return self.expressions.counted(amount, ThingName(due["of"]))


def _is_fixed(value: Expr) -> bool:
    """Nothing that a block does can change it."""
    return all(isinstance(one, Integer | Quote | LocalName | Arithmetic) for one in walk(value))


def pattern_of(word: Word) -> str:
    """A word's pattern as a phrase."""
    if word.role == "field":
        return f"{word.key.replace('_', ' ')}: {{{word.key}}}"
    stretches = []
    for elements, optional in word.stretches:
        text = " ".join(f"{{{one.text}}}" if one.is_slot else one.text.replace("_", " ") for one in elements)
        if optional and not any(one.is_slot for one in elements):
            text += "{" + "_".join(one.text for one in elements) + "}"
        stretches.append(f"[ {text}]" if optional else f" {text}")
    return re.sub("^ ", "", "".join(stretches)) + (":" if word.usage.endswith(":") else ".")
