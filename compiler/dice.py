"""Dice in the source: their names, their faces, and the rolls that stand within a line."""

import re
from collections.abc import Iterator
from typing import Any, cast

from ..dsl.diagnostics import CodeError
from ..dsl.parser import parse_code
from ..dsl.tree import Binary, Dice, Group, Name, Number, Prefixed, Statement, Term, Terms
from ..runtime.words.fields import Node
from ..runtime.words.slots import INLINE_ROLL, MOST_DICE, MOST_SIDES, NUMBER
from .habits import respelt
from .unit import UNKNOWN, Scope, Symbol, Unit

ROLL_OF = "roll of "  # and a die's name: the type of what dice with symbols show
MOST_IN_A_LINE = 8

PLAIN_DIE = re.compile(r"d([0-9]{1,9})")
_TOUCHING = re.compile(r"[0-9](d[0-9]+)")


def terms_of(unit: Unit, statement: Statement, scope: Scope) -> Terms:
    """Where the writer has something called `d6`, `2d6` is two of that."""
    names = _TOUCHING.findall(statement.text) if statement.terms else ()
    if names and (own := frozenset(name for name in names if name in unit.symbols or name in scope.locals)):
        phrases = parse_code(statement.text, own).phrases
        return next((one for one in phrases if one[0].start == statement.terms[0].start), statement.terms)
    return respelt_in(unit, statement) if " costs " in statement.text else statement.terms


def respelt_in(unit: Unit, statement: Statement) -> Terms:
    return respelt(statement.terms, lambda name: bool((one := unit.visible(name)) and one.kind.name == "die"))


def sides_of(name: Name) -> int | None:
    """Of a die such as `d6`."""
    if not (plain := PLAIN_DIE.fullmatch(name.text)):
        return None
    if not 2 <= int(plain[1]) <= MOST_SIDES:
        hint = "for other faces, declare a `die`"
        raise CodeError("limit", f"a die has 2 to {MOST_SIDES} sides", name.start, name.end, hint)
    return int(plain[1])


def check_count(count: Number) -> int:
    if not 1 <= count.value <= MOST_DICE:
        message = f"a roll has 1 to {MOST_DICE} dice"
        raise CodeError("limit", message, count.start, count.end, "change this number")
    return count.value


def peeled(term: Term) -> list[Term]:
    """`2d6 + 1` as the terms of `2 d6 plus 1`."""
    if isinstance(term, Dice):
        return [term.amount, term.die]
    if not (isinstance(term, Binary) and term.operator.text in ("+", "-")):
        return [term]
    sign, left, right = term.operator, peeled(term.left), term.right
    if isinstance(term.left, Binary) and len(left) > 1:
        return [*left[:-1], Binary(sign, left[-1], right, left[-1].start, right.end)]
    if sign.text == "-":
        negative = isinstance(right, Number) and Number(-right.value, right.start, right.end)
        right = negative or Prefixed(sign, right, right.start, right.end)
    return [*left, sign._replace(text="plus"), right]


def faces_of(die: Symbol) -> list[list[str]] | None:
    """The symbols on each face that has any. They may be needed before the die has been checked."""
    for line in (die.declaration and die.declaration.statement.block) or ():
        if isinstance(line, Statement) and line.word == "faces" and line.block:
            return list(_faces(line.block[0].terms)) if isinstance(line.block[0], Statement) else None
    return None


def _faces(terms: Terms) -> Iterator[list[str]]:
    pending = [terms]
    for terms in pending:
        for before, term in zip((None, *terms), terms, strict=False):
            if isinstance(term, Group):
                pending.append(term.terms)
            elif not isinstance(before, Number) and (face := symbols_on(term)):
                yield face


def symbols_on(face: Term) -> list[str]:
    """Of a face such as `hit + hit`. Anything else has none."""
    symbols = []
    while isinstance(face, Binary) and face.operator.text == "+" and isinstance(face.right, Name):
        symbols.append(face.right.text)
        face = face.left
    return [face.text, *reversed(symbols)] if isinstance(face, Name) else []


def type_shown_by(die: Symbol) -> str:
    faces = faces_of(die)
    return UNKNOWN if faces is None else ROLL_OF + die.name if faces else NUMBER


def faces_in(unit: Unit, type: str) -> list[list[str]]:
    """Those of the die that a value of this type was rolled with."""
    declaration = unit.declaration_of(type.removeprefix(ROLL_OF)) if type.startswith(ROLL_OF) else None
    if declaration is None:
        return []
    die = (unit.standard if declaration.prefix else unit.symbols)[declaration.name.rpartition(".")[2]]
    die.mark("used")
    return faces_of(die) or []


def symbols_in(unit: Unit, type: str) -> list[str]:
    return list(dict.fromkeys(symbol for face in faces_in(unit, type) for symbol in face))


def number_showing(roll: Any, symbol: str) -> Any:
    """A roll is a list of symbols."""
    return ["count", ["where", roll, "#symbol", ["==", ["local", "#symbol"], ["text", symbol]]]]


def rolled_inline(rolls: list[Node], line: int, count: int, die: int | str) -> Any:
    """Note a roll to be made before the line, and return what stands for its result."""
    name = f"{INLINE_ROLL}{len(rolls) + 1}"
    rolls.append({"line": line, "count": count, "die": die, "result": name})
    return ["local", name]


def after_rolling(rolls: list[Node], instruction: dict[str, Node]) -> dict[str, Node]:
    """So no expression ever rolls, and every tool sees an ordinary `roll`."""
    for roll in reversed(rolls):
        instruction = {"roll": {**roll, "body": [instruction]}}
    return instruction


def until_rolled(rolls: list[Node], loop: Node) -> None:
    """A loop's condition is rolled for anew before each round, so it takes its dice into the block."""
    line = loop["line"]
    test: Node = {"line": line, "condition": loop["goal"], "body": [{"stop repeating": {"line": line}}]}
    loop["body"] = [after_rolling(rolls, {"if": test}), *cast(list[Node], loop.get("body", []))]
    loop["goal"] = False
    rolls.clear()
