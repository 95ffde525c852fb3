"""What a roll is held against, as in `if 2d6 + skill >= 16`, in the players' words."""

from collections.abc import Sequence

from ..kernel.flows import LOCALS, Env
from ..kernel.phrasebook import marked
from ..kernel.state import State
from ..words.expressions import (
    AmountOf,
    Arithmetic,
    Comparison,
    Expr,
    Integer,
    LocalName,
    substituted,
    terms,
    walk,
)
from ..words.linker import Linker
from ..words.nodes import TypedNode
from ..words.slots import INLINE_ROLL
from .counters import Counter

ROLLED = marked("rolled")


def is_on_show(name: str, link: Linker) -> bool:
    """Whether the players can see how much there is of it."""
    return not isinstance(link.thing(name), Counter) or bool(link.nodes[name].title)


def added_up(parts: Sequence[tuple[int, str]]) -> str:
    """Each part has its sign, and its text."""
    ordered = sorted(parts, key=lambda part: part[0] < 0)
    return " ".join(f"{'−' if sign < 0 else '+'} {text}" for sign, text in ordered).removeprefix("+ ")


class RollComparison:
    def __init__(self, roll: TypedNode, link: Linker) -> None:
        self._roll, self._link = roll, link
        self._locals = (*link.locals, roll.text("result"))

    def worded(self, state: State, env: Env) -> str:
        """The last local is what the dice show. Nothing is told of a sum with a part that is hidden."""
        values = zip(self._locals, env[LOCALS:], strict=True)
        known = {name: Integer(value) for name, value in values if type(value) is int}
        result: Expr = LocalName(self._locals[-1])
        if bonus := self._roll.expression("bonus"):
            result = Arithmetic("+", result, bonus)
        compared = self._comparison()
        sides = [substituted(one, {self._locals[-1]: result}) for one in compared.parts] if compared else []
        if not compared or not self._are_open(sides, known):
            return (
                f"{self._side(state, env, result, known)[1]}."
                if bonus and self._are_open([result], known)
                else ""
            )
        (left, left_text), (right, right_text) = (self._side(state, env, one, known) for one in sides)
        if compared.how in (">=", "<"):
            template = marked("{} is at least {}." if left >= right else "{} is less than {}.")
        else:
            template = marked("{} is at most {}." if left <= right else "{} is more than {}.")
        return state.tr(template, left_text, right_text)

    def _comparison(self) -> Comparison | None:
        """Of an `if` that begins the block. One with several cases is a table, not a test."""
        line = next(iter(self._roll.body()), None)
        condition = (
            line.expression("condition")
            if line and line.word.key == "if" and "branches" not in line
            else None
        )
        if isinstance(condition, Comparison) and condition.how in ("<", "<=", ">", ">="):
            return condition if LocalName(self._locals[-1]) in walk(condition) else None
        return None

    def _are_open(self, sums: Sequence[Expr], known: dict[str, Integer]) -> bool:
        return all(
            isinstance(one, Integer | Arithmetic)
            or (isinstance(one, AmountOf) and not one.owner and is_on_show(one.name, self._link))
            for one in walk(*(substituted(one, known) for one in sums))
        )

    def _side(self, state: State, env: Env, side: Expr, known: dict[str, Integer]) -> tuple[int, str]:
        total, parts = 0, []
        for sign, term in terms(side):
            value = sign * self._link.getter(substituted(term, known))(state, env[:LOCALS])
            names = dict.fromkeys(filter(None, (self._name(state, one) for one in walk(term))))
            total += value
            parts.append((value, f"{abs(value)} ({state.tr.listed(names)})" if names else str(abs(value))))
        return total, added_up(parts) + f" = {total}" * (len(parts) > 1)

    def _name(self, state: State, leaf: Expr) -> str:
        if isinstance(leaf, LocalName) and (
            leaf.name == self._locals[-1] or leaf.name.startswith(INLINE_ROLL)
        ):
            return state.tr(ROLLED)
        return state.content.things[leaf.name].label_in(state.tr) if isinstance(leaf, AmountOf) else ""
