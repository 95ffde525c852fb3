"""What a clock's rules may read, and which chapter it is in."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from ...dsl.diagnostics import Note
from ...dsl.tree import Statement
from ...runtime.clocks.cards import DEALT, DECK, SEGMENTS
from ...runtime.clocks.reads import HERE, MOVE, OF_THE_MOVE, TABLE, Definition, Read, ReadTracer, is_hidden
from ...runtime.clocks.sheets import STACKED_FIELDS, YIELDING, Sheet
from ...runtime.kernel.things import STANDARD
from ...runtime.words.expressions import Expr, Integer, RuleCall, things_named
from ...runtime.words.fields import conditions_of
from ...runtime.words.nodes import TypedNode
from ..unit import Declaration, Unit
from ..validation import field_span

_OF_ITS_OWN_CARDS = {Read(HERE, what) for what in ("cards", "value", "suit")}


def lint(unit: Unit) -> None:
    layers = [use for key in ("clock", "chapter", "modifier") for use in unit.uses[key]]
    if not layers:
        return

    @cache
    def define(name: str) -> Definition:
        node = unit.sound_node(name)
        return (node.parameters, conditions_of(node)) if node else ((), ())

    reader = ReadTracer(define)
    statements = {
        id(node.data): statement for key in ("allow", "require") for node, statement in unit.uses[key]
    }
    holders = [one for layer, _ in layers for one in (layer, *layer.parts("segments"))]
    tainted = _tainted(unit, reader, holders)

    @cache
    def leaks_of(name: str) -> set[str]:
        return {name} if name in tainted else leaks(define(name)[1])

    def leaks(conditions: Sequence[Expr]) -> set[str]:
        return set[str]().union(*map(leaks_of, things_named(*conditions)))

    for node, statement in unit.uses["allow"] if tainted else ():
        for name in sorted(leaks(node.claims("condition"))):
            message = f"`{name}` is set from a card that may lie face down, so this would give its value away"
            hint = "make it a `require`; or give the counter a title, which shows it to everyone"
            unit.error("hidden-value", message, statement.head, hint)
    for layer, statement in layers:
        _check_fields(unit, reader, layer, statement)
    for key, check in (("allows", _check_allow), ("requires", _check_require)):
        for line in (line for holder in holders for line in holder.parts(key) if id(line.data) in statements):
            conditions, statement = line.claims("condition"), statements[id(line.data)]
            check(unit, reader.reads(*conditions), statement)
            _check_places(unit, define, conditions, statement)
    for node, statement in unit.uses["segment"]:
        for number in node.numbers("numbers"):
            _check_segment(unit, number, statement)
    _check_chapters(unit)
    chapters = {name: node for node, _ in unit.uses["chapter"] for name in node.names("clocks")}
    for node, statement in unit.uses["clock"]:
        _check_overridden(unit, node, statement)
        _check_room(unit, node, chapters.get(node.name), statement)


def _modifiers(unit: Unit, layer: TypedNode) -> list[TypedNode]:
    return [node for name in layer.names("modifiers") if (node := unit.sound_node(name))]


def _check_overridden(unit: Unit, clock: TypedNode, statement: Statement) -> None:
    setters = {
        key: one.name for one in _modifiers(unit, clock) for key in STACKED_FIELDS - YIELDING if key in one
    }
    for key in sorted(setters.keys() & clock.data.keys()):
        message = (
            f"this has no effect: the modifier `{setters[key].removeprefix(STANDARD)}` sets `{key}:` too"
        )
        unit.warn("overridden", message, field_span(statement, key), "take away the field or the modifier")


def _check_room(unit: Unit, clock: TypedNode, chapter: TypedNode | None, statement: Statement) -> None:
    """Where segments go by their sums, a fixed limit must leave room for the lowest deal."""
    limit, modifiers = clock.expression("limit"), _modifiers(unit, clock)
    layers = [clock, *modifiers, *([chapter, *_modifiers(unit, chapter)] if chapter else ())]
    if not isinstance(limit, Integer) or any("limit" in one for one in modifiers):
        return
    if any("value" in one or "order" in one for one in layers):
        return
    room, lowest = (
        Sheet.ascent.most_in_all(limit.value, len(SEGMENTS)),
        sum(one.value for one in DECK[:DEALT]),
    )
    if room < lowest:
        message = f"no deal can pass: the lowest is worth {lowest}, and the segments hold {max(room, 0)}"
        unit.warn("impossible-clock", message, field_span(statement, "limit"), "raise the limit")


def _tainted(unit: Unit, reader: ReadTracer, holders: list[TypedNode]) -> set[str]:
    """The unseen flags and counters that change in an `on` block which looks at a card's value."""
    tainted: set[str] = set()
    for reaction in (one for holder in holders for one in holder.parts("triggers")):
        nodes = _with_routines(unit, reaction)
        deciding = [node for node in nodes if node.word.references or node.inner()]
        reads = reader.reads(*(one for node in deciding for one in node.expressions(shown=False)))
        if any(is_hidden(read) or read == Read(MOVE, "value") for read in reads):
            tainted.update(
                one.name
                for node in nodes
                for one in _named_by(unit, node)
                if one.word.key in ("flag", "counter")
            )
    shown = {
        one.name for one in unit.declarations if one.word.key == "counter" and "title" in (one.node or ())
    }
    return tainted - shown


def _named_by(unit: Unit, node: TypedNode) -> Iterator[Declaration]:
    names = things_named(*(naming.thing for naming in node.references()))
    return filter(None, map(unit.declaration_of, names))


def _with_routines(unit: Unit, block: TypedNode) -> list[TypedNode]:
    """The nodes of a block, and of every routine or card that it leads to."""
    nodes, followed = list(block.walk()), set()
    for node in nodes:  # which grow meanwhile
        for named in _named_by(unit, node):
            if named.word.borrows_context and named.node and named not in followed:
                followed.add(named)
                nodes += named.node.walk()
    return nodes


def _check_places(
    unit: Unit, define: Callable[[str], Definition], conditions: list[Expr], statement: Statement
) -> None:
    """A standard rule's `place` is a segment."""
    for call in conditions:
        if isinstance(call, RuleCall) and call.name.startswith(STANDARD):
            place = dict(zip(define(call.name)[0], call.arguments, strict=False)).get("place")
            if isinstance(place, Integer):
                _check_segment(unit, place.value, statement)


def _check_segment(unit: Unit, number: int, statement: Statement) -> None:
    if number not in SEGMENTS:
        unit.error("bad-value", f"there is no segment {number}", statement.head, "they are numbered 1 to 6")


def _check_allow(unit: Unit, reads: frozenset[Read], statement: Statement) -> None:
    if any(map(is_hidden, reads)):
        message = "this `allow` reads cards that lie face down, so trying a move would give their values away"
        hint = "make it a `require`, which is judged at the reveal; or read only `cards where face_up`"
        unit.error("hidden-value", message, statement.head, hint)


def _check_require(unit: Unit, reads: frozenset[Read], statement: Statement) -> None:
    if names := sorted(read.what for read in reads if read.origin == MOVE and read.what in OF_THE_MOVE):
        message = f"`require` is judged at the reveal, when there is no `{names[0]}`"
        unit.error("misplaced", message, statement.head, "write `allow` to limit the moves")


def _check_fields(unit: Unit, reader: ReadTracer, layer: TypedNode, statement: Statement) -> None:
    own_cards = "the values and suits of the segment's own `cards`"
    limits = {
        "limit": (set(), "no card"),
        "face_up": (set(), "no card"),
        "value": (_OF_ITS_OWN_CARDS, f"only {own_cards}"),
        "order": ({*_OF_ITS_OWN_CARDS, Read(HERE, "total")}, f"only `value` and {own_cards}"),
    }
    for field, (allowed, what) in limits.items():
        reads = reader.reads(written) if (written := layer.expression(field)) else ()
        if any(read.origin != TABLE and read not in allowed for read in reads):
            hint = "say the rest with a `require`"
            unit.error("misplaced", f"`{field}:` may read {what}", field_span(statement, field), hint)


def _check_chapters(unit: Unit) -> None:
    homes: dict[str, Statement] = {}
    for node, statement in unit.uses["chapter"]:
        for name in node.names("clocks"):
            if (first := homes.setdefault(name, statement)) is not statement:
                note = Note(field_span(first, "clocks"), "it is first here")
                message = f"the clock `{name}` is in two chapters"
                unit.error("duplicate", message, field_span(statement, "clocks"), "keep it in one", note)
