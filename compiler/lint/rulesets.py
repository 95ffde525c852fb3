"""Hold a mission against its ruleset: what that does without may not be used, and the rest must be there."""

from collections.abc import Iterator

from ...dsl.diagnostics import Note, Span
from ...dsl.tree import Statement
from ...runtime.kernel.things import STANDARD
from ...runtime.missions.house import RENAMABLE, switched_off
from ...runtime.missions.locations import FIRST_CARD
from ...runtime.missions.terms import MARKUP
from ...runtime.words.expressions import BuiltIn, ThingName, things_named, walk
from ...runtime.words.nodes import TypedNode
from ..unit import Unit
from ..validation import field_span
from ..wording import aside

# The rule that each needs: as a word or a value, and as a field of a word.
_WORDS = {
    **dict.fromkeys(("vortex", "return_card", "free_updates", "free_update"), "vortex"),
    **dict.fromkeys(("on fate", "redraw", "fate"), "fate"),
}
_FIELDS = {
    ("host", "azrak"): "azrak",
    ("mission", "azrak"): "azrak",
    ("mission", "fate"): "fate",
    **{("ruleset", term): term for term in RENAMABLE},
}
_REQUIRED = ("host", "azrak"), ("mission", "fate")
_CALLED = {"vortex": "the vortex", "fate": "a fate deck"}


def lint(unit: Unit) -> None:
    for node, statement in unit.uses["send"]:
        if node.text("card").endswith(f".{FIRST_CARD}"):
            message = f"card {FIRST_CARD} is read aloud, so nobody can be sent to it"
            unit.error("bad-value", message, statement.head, "name another card")
    rulesets = unit.uses["ruleset"]
    for node, statement in rulesets:
        _names(unit, node, statement)
    for node, _ in unit.uses["price"] + unit.uses["rolled price"]:
        _price(unit, node)
    lacking = switched_off(
        (one for node, _ in rulesets for one in node.names("without")),
        resolves_checks=any("resolve" in node for node, _ in rulesets),
    )
    if all(one.is_sound for one in unit.declarations if one.word.key == "ruleset"):
        _missing_fields(unit, lacking)
    for rule, what, span in _uses(unit) if lacking else ():
        if rule in lacking:
            message = f"{what} needs {_CALLED.get(rule, rule)}, which this mission does without"
            note = Note(rulesets[0][1].head, "its ruleset is here")
            unit.error("switched-off", message, span, "take it away, or change the ruleset", note)


def _names(unit: Unit, node: TypedNode, statement: Statement) -> None:
    for term in RENAMABLE:
        if term in node and (not node.text(term).strip() or MARKUP.search(node.text(term))):
            message = "a name needs a word, and cannot hold brackets, `*` or `|`"
            unit.error("bad-value", message, field_span(statement, term), 'write it as in `"sand"`')


def _price(unit: Unit, node: TypedNode) -> None:
    counter, die = (unit.sound_node(node.text(key)) for key in ("what", "die"))
    if counter and not counter.title:
        message = f"players must see what they pay with, but `{counter.name}` has no title"
        hint = f'give it one, as in `counter {counter.name} "{counter.name.replace("_", " ")}"`'
        unit.error("bad-value", message, _head_of(unit, counter), hint)
    if die and any(isinstance(face, list) for face in die.cards("faces")):
        message = f"a price needs a die with numbers, but `{die.name}` has symbols"
        unit.error("wrong-type", message, _head_of(unit, die), "give it faces such as `1, 2, 2, 3`")


def _head_of(unit: Unit, node: TypedNode) -> Span:
    return next(statement.head for one, statement in unit.uses[node.word.key] if one is node)


def _missing_fields(unit: Unit, lacking: frozenset[str]) -> None:
    for key, field in _REQUIRED:
        member = unit.vocabulary.members[unit.vocabulary.declarations[key]][field]
        for node, statement in unit.uses[key] if field not in lacking else ():
            if field not in node and unit.is_complete(node) and not unit.has_failed(node, field):
                hint = f"add `{member.usage}` ({aside(member.help)})"
                unit.error("missing-field", f"this `{statement.word}` has no `{field}`", statement.head, hint)


def _uses(unit: Unit) -> Iterator[tuple[str, str, Span]]:
    """Each rule that a line needs, with what needs it and where."""
    for key, uses in unit.uses.items():
        for node, statement in (use for use in uses if unit.is_sound(use[0])):
            if key in _WORDS:
                yield _WORDS[key], f"`{key}`", statement.head
            for (holder, field), rule in _FIELDS.items():
                if key == holder and field in node:
                    yield rule, f"`{field}:`", field_span(statement, field)
            yield from ((rule, "this line", statement.head) for rule in _named_in(node))
            for prose in (one for one in node.body() if one.word.key == "say"):
                yield from (
                    (rule, "this text", Span(statement.source, prose.line)) for rule in _named_in(prose)
                )


def _named_in(node: TypedNode) -> set[str]:
    expressions = list(node.expressions())
    names = {name for one in expressions for name in things_named(one)}
    names |= {one.thing.name for one in node.references() if isinstance(one.thing, ThingName)}
    names |= {name for key in ("price", "cost") if key in node for way in node.price(key) for _, name in way}
    values = (one.key.partition(" in ")[0] for one in walk(*expressions) if isinstance(one, BuiltIn))
    stocks = {rule for rule in ("azrak", "magic") if STANDARD + rule in names}
    return stocks | {_WORDS[value] for value in values if value in _WORDS}
