"""Story cards and checks that compile, but would not do what they say."""

from itertools import pairwise

from ...dsl.tree import Statement
from ...runtime.missions.locations import FIRST_CARD
from ..unit import Unit

_NOBODY_ACTS_AFTER = ("prologue", "failure", "ending", "on round_end")


def lint(unit: Unit) -> None:
    for node, statement in unit.uses["story card"]:
        if node.name == FIRST_CARD and "sealed" in node:
            message = "card A is read aloud on arrival, so it cannot be sealed"
            unit.warn("first-card", message, statement.head, "put its text under an `if`")
        elif node.name == FIRST_CARD.lower():
            message = "this card will be taken like any other, not read aloud"
            unit.warn("first-card", message, statement.head, "write a capital `A`")
    for key in _NOBODY_ACTS_AFTER:
        for _, statement in unit.uses[key]:
            for check in _checks(statement):
                _never_taken(unit, check, f"nobody can take a check that is offered in `{key}`")
    for _, statement in unit.uses["story card"] + unit.uses["option"] + unit.uses["if"] + unit.uses["may"]:
        lines = [line for line in statement.block or () if isinstance(line, Statement)]
        for first, second in pairwise(lines):
            if (first.word, second.word) == ("check", "end"):
                _never_taken(unit, first, "the game ends before anyone can take this check")


def _checks(statement: Statement) -> list[Statement]:
    inner = [
        line
        for line in statement.block or ()
        if isinstance(line, Statement) and line.word != "group_conflict"
    ]
    return [check for line in inner for check in ([line] if line.word == "check" else _checks(line))]


def _never_taken(unit: Unit, check: Statement, message: str) -> None:
    hint = "a `check` is only an offer: put what follows it under `pass:`, or write `conflict` to force it"
    unit.warn("idle-check", message, check.head, hint)
