"""What writers of scenes get wrong."""

from ...dsl.tree import Statement
from ...runtime.kernel.things import STANDARD
from ...runtime.scenes.cards import DECKS, HARMS
from ...runtime.scenes.ruleset import STANDARD_RULES
from ...runtime.words.linker import unkeyed
from ...runtime.words.nodes import all_within
from ...runtime.words.vocabulary import Node
from ..bundle import parts_of
from ..unit import Unit

# A block for the milder result, with none for the stronger one.
_GAPS = {
    ("success", "critical"): "a critical success, which a deed always is, would do nothing here",
    ("fail", "fumble"): "a critical failure would do nothing here, though a plain failure does",
}


def lint(unit: Unit) -> None:
    for node, statement in unit.uses["action"] + unit.uses["threat"]:
        if id(node) not in unit.incomplete:
            _gaps(unit, node, statement)
    _blank_corners(unit)
    _idle_decks(unit)


def _idle_decks(unit: Unit) -> None:
    """A name alone replaces nothing, though a writer may well expect it to."""
    standard = unit.declaration_of(STANDARD_RULES)
    if unit.is_partial or not (standard and standard.node):
        return
    for key in [*(deck.word for deck in DECKS), *(harm.cards for harm in HARMS)]:
        for name in (key, standard.node[key].removeprefix(STANDARD)):
            deck = unit.symbols.get(name)
            if deck and deck.kind.name == "deck" and not deck.is_used and name not in unit.maybe_used:
                unit.maybe_used.add(name)
                hint = f"to play scenes with it, write `{key}: {name}` in a `ruleset`"
                unit.warn("unused", f"the deck `{name}` is never used", deck.span, hint)


def _gaps(unit: Unit, node: Node, statement: Statement) -> None:
    blocks = [block for _, block in map(unkeyed, node.get("outcomes", ()))]
    results = {result for block in blocks for result in block.get("results", ("critical", "fumble"))}
    for (milder, stronger), message in _GAPS.items():
        if milder in results and stronger not in results:
            hint = f"write `{milder}, {stronger}:` for both, or add `{stronger}:`"
            unit.warn("result-left-out", message, statement.head, hint)


def _blank_corners(unit: Unit) -> None:
    """The standard cards have no corner numbers."""
    if unit.is_partial or not unit.uses["action"] + unit.uses["threat"]:
        return
    cards = [one for one in unit.declarations if one.word.key in ("card", "talent", "deed")]
    for corner in ("left", "right"):
        if any(not card.is_sound or corner in (card.node or ()) for card in cards):
            continue
        uses = unit.uses["action"] + unit.uses["threat"]
        if readers := [
            statement for node, statement in uses if _reads(node, ["value", f"{corner} in result"])
        ]:
            message = f"this reads `{corner}`, but no card has a number in that corner, so it is always 0"
            hint = f"give your cards a `{corner}:`, and name their deck in a `ruleset`"
            unit.warn("blank-corner", message, readers[0].head, hint)


def _reads(node: Node, value: list[str]) -> bool:
    return any(value in parts_of(data) for inner in all_within(node) for data in inner.values())
