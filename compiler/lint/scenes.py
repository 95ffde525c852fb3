"""What writers of scenes get wrong."""

from collections.abc import Iterator

from ...dsl.tree import Statement
from ...runtime.kernel.things import STANDARD
from ...runtime.scenes.cards import DECKS, HARMS
from ...runtime.scenes.paths import Paths, Turning, turnings
from ...runtime.scenes.ruleset import STANDARD_RULES
from ...runtime.words.expressions import BuiltIn, things_named, walk
from ...runtime.words.nodes import TypedNode
from ..unit import Unit

# A block for the milder result, with none for the stronger one.
_GAPS = {
    ("success", "critical"): "a critical success, which a deed always is, would do nothing here",
    ("fail", "fumble"): "a critical failure would do nothing here, though a plain failure does",
}


def lint(unit: Unit) -> None:
    for node, statement in unit.uses["action"] + unit.uses["threat"]:
        if unit.is_complete(node):
            _gaps(unit, node, statement)
    _blank_corners(unit)
    _idle_decks(unit)
    _orphans(unit)
    _dead_ends(unit)


def paths_in(unit: Unit) -> Paths:
    return Paths([one.name for one in unit.declarations if one.word.key == "scene"], _links(unit))


def _orphans(unit: Unit) -> None:
    if len(unit.uses["scene"]) < 2 or unit.is_partial or not all(one.is_sound for one in unit.declarations):
        return
    paths = paths_in(unit)
    beginning = paths.beginning()
    tested = {node.text("game") for node, _ in unit.uses["start"]}
    for name in paths.openings:
        if name != beginning and name not in tested and name not in unit.maybe_used and name in unit.symbols:
            message = (
                f"nothing leads to the scene `{name}`, so a game that starts at `{beginning}` never plays it"
            )
            hint = (
                f"write `go {name}` or `next: {name}`; or, if it is played by itself, a test that starts it"
            )
            unit.warn("unused", message, unit.symbols[name].span, hint)


def _dead_ends(unit: Unit) -> None:
    """In a gamebook only an ending ends the game. A line that might lead on is left to the prover."""
    if not unit.uses["gamebook"] or unit.is_partial or not all(one.is_sound for one in unit.declarations):
        return
    for _, statement in unit.uses["gamebook"][1:]:
        unit.error("duplicate", "a project holds one gamebook", statement.head, "keep one of them")
    if not unit.uses["character"]:
        hint = 'add the reader\'s, such as `character hero "You"`'
        unit.error(
            "missing-field", "this gamebook has no `character`", unit.uses["gamebook"][0][1].head, hint
        )
    every = _turnings(unit)
    gone_to = {one.target for one in every if not one.is_a_call}
    gone_to |= {node.text("next") for node, _ in unit.uses["scene"]}
    only_called = {one.target for one in every} - gone_to
    heads = {id(node.data): line.head for node, line in unit.uses["scene"] + unit.uses["option"]}
    for scene, _ in unit.uses["scene"]:
        for node in _loose_ends(unit, scene) if "next" not in scene and scene.name not in only_called else ():
            what = f"the section `{scene.name}`" if node is scene else "this option"
            hint = "end it with `go SCENE` or `end ENDING`"
            unit.warn("dead-end", f"{what} leads nowhere", heads[id(node.data)], hint)


def _may_leave(unit: Unit, block: TypedNode) -> bool:
    blocks, seen = [block], set[str]()
    for line in (line for one in blocks for line in one.walk()):  # they grow meanwhile
        if line.word.key in ("go to scene", "end"):
            return True
        called = {name for slot, thing, _ in line.references() if slot.calls for name in things_named(thing)}
        blocks += filter(None, map(unit.sound_node, called - seen))
        seen |= called
    return False


def _loose_ends(unit: Unit, block: TypedNode) -> Iterator[TypedNode]:
    if not _may_leave(unit, block):
        yield block
    elif block.body() and (last := block.body()[-1]).word.key == "choose":
        for option in last.under("options"):
            yield from _loose_ends(unit, option)


def _links(unit: Unit) -> Iterator[tuple[str, str]]:
    for one in unit.declarations:
        if one.word.key == "scene" and one.node and "next" in one.node:
            yield one.name, one.node.text("next")
    yield from ((one.source, one.target) for one in _turnings(unit))


def _turnings(unit: Unit) -> list[Turning]:
    has_any = unit.uses["go to scene"] or unit.uses["call"]
    return turnings([one.node for one in unit.declarations if one.node]) if has_any else []


def _idle_decks(unit: Unit) -> None:
    """A name alone replaces nothing, though a writer may well expect it to."""
    standard = unit.declaration_of(STANDARD_RULES)
    if unit.is_partial or not (standard and standard.node):
        return
    for key in [*(deck.word for deck in DECKS), *(harm.cards for harm in HARMS)]:
        for name in (key, standard.node.text(key).removeprefix(STANDARD)):
            deck = unit.symbols.get(name)
            if deck and deck.kind.name == "deck" and not deck.is_used and name not in unit.maybe_used:
                unit.maybe_used.add(name)
                hint = f"to play scenes with it, write `{key}: {name}` in a `ruleset`"
                unit.warn("unused", f"the deck `{name}` is never used", deck.span, hint)


def _gaps(unit: Unit, node: TypedNode, statement: Statement) -> None:
    blocks = node.under("outcomes")
    results = {result for block in blocks for result in block.names("results") or ("critical", "fumble")}
    for (milder, stronger), message in _GAPS.items():
        if milder in results and stronger not in results:
            hint = f"write `{milder}, {stronger}:` for both, or add `{stronger}:`"
            unit.warn("result-left-out", message, statement.head, hint)


def _blank_corners(unit: Unit) -> None:
    """The standard cards have no corner numbers."""
    if unit.is_partial or not unit.uses["action"] + unit.uses["threat"]:
        return
    cards = [one for one in unit.declarations if one.word.key in ("card", "talent", "deed")]
    reads = [(_values_in(node), statement) for node, statement in unit.uses["action"] + unit.uses["threat"]]
    for corner in ("left", "right"):
        if any(not card.is_sound or corner in (card.node or ()) for card in cards):
            continue
        if readers := [statement for values, statement in reads if f"{corner} in result" in values]:
            message = f"this reads `{corner}`, but no card has a number in that corner, so it is always 0"
            hint = f"give your cards a `{corner}:`, and name their deck in a `ruleset`"
            unit.warn("blank-corner", message, readers[0].head, hint)


def _values_in(node: TypedNode) -> set[str]:
    expressions = [one for inner in node.walk() for one in inner.expressions()]
    return {one.key for one in walk(*expressions) if isinstance(one, BuiltIn)}
