"""Two things of a kind that are to be printed with the same number."""

from ...dsl.diagnostics import Span
from ...dsl.tree import Statement
from ...runtime.common.pins import PIN
from ..unit import Unit


def lint(unit: Unit) -> None:
    for kind, uses in unit.uses.items():
        if not uses or PIN not in unit.vocabulary.members[uses[0][0].word]:
            continue
        owners: dict[int, str] = {}
        for node, holder in uses:
            if PIN in node and (owner := owners.setdefault(node.number(PIN), node.name)) != node.name:
                message = f"the {kind} `{owner}` has the number {node.number(PIN)} already"
                unit.error("duplicate", message, _place(holder), "give one of them another number")


def _place(holder: Statement) -> Span:
    lines = (line for line in holder.block or () if isinstance(line, Statement) and line.word == PIN)
    return next(lines, holder).head
