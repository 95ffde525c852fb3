"""Follow every block to the lines that give something.

It knows no word by name. A word's slots say what it gives, what it runs and what it asks for.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeGuard

from ...runtime import Game, Place
from ...runtime.common.questions import Personal
from ...runtime.kernel.things import STANDARD, Kind
from ...runtime.language import VOCABULARY
from ...runtime.words import slots
from ...runtime.words.expressions import Boolean, Expr, Integer, substituted
from ...runtime.words.nodes import TypedNode
from ...runtime.words.vocabulary import Body
from .conditions import Conditions, Occasion
from .needs import ALWAYS, AllOf, AtLeast, Formula, Not, Quantity, any_of, things_in

_LUCK = AtLeast("chance goes the right way", Quantity(0, 1), 1)


class Guard(NamedTuple):
    """Something on the way to a line. An `else` is guarded by the conditions that must fail before it."""

    kind: Literal["condition", "failed condition", "seal", "price", "clue", "need"]
    place: Place
    names: tuple[str, ...]  # the things that it asks about, in its rules too; a clue may be a card
    formula: Formula


class SourceLine(NamedTuple):
    """A line that brings a thing about, as it is reached from one line of a card or declaration."""

    thing: str
    place: Place  # of the line that gives it, which may be in a routine
    entry: Place  # of the line in `owner` that gives it, or that runs the routine
    owner: str = ""  # the declaration
    part: str = ""  # its card or power, if the line is in one
    guards: tuple[Guard, ...] = ()  # from the outside in; if routines lead there in several ways, of all
    formula: Formula = ALWAYS  # it holds when the line can be reached; see `needs_of`

    @property
    def within(self) -> str:
        """Such as `quay.B`, or `lantern`."""
        return f"{self.owner}.{self.part}" if self.part else self.owner


def sources_of(game: Game) -> dict[str, list[SourceLine]]:
    """For each item, flag, counter, location, ending and part of a game that some line brings about."""
    sources: dict[str, list[SourceLine]] = defaultdict(list)
    for source in _Finder(game).sources():
        sources[source.thing].append(source)
    return dict(sources)


def is_a_step(kind: Kind) -> bool:
    """Whether a thing of this kind is a step of the story, and neither a fixture nor a block to run."""
    return bool(kind.never_given) or kind.fits(("counter", "ending", "playable"))


class _Scope(NamedTuple):
    known: Mapping[str, Expr]  # what stands for each local
    occasion: Occasion


class _Finder:
    def __init__(self, game: Game) -> None:
        self.things = game.content.things
        self.declared = game.declared
        self.conditions = Conditions(self.things, self.declared)
        self.shared_parts: dict[str, list[TypedNode]] = defaultdict(list)  # the hosts' interactions
        for declaration in self.declared.values():
            for part in declaration.inner():
                if part.word.shares_name:
                    self.shared_parts[part.name].append(part)
        self._called: dict[Hashable, list[SourceLine]] = {}

    def sources(self) -> Iterator[SourceLine]:
        roots = self._roots()
        for owner, declaration in self.declared.items():
            parts = [one for one in declaration.walk() if _runs_by_itself(one) and not one.word.shares_name]
            for block in [declaration, *parts] if owner in roots else parts:
                for source in self._within(block, _Scope({}, Occasion())):
                    yield source._replace(owner=owner, part="" if block is declaration else block.name)

    def _roots(self) -> set[str]:
        """What a routine or a deck gives counts where it is run or drawn from, unless the rules do that."""
        run_by_words = [
            kind for word in VOCABULARY.words for slot in word.references if slot.calls for kind in slot.kinds
        ]
        called, named, listed = set[str](), set[str](), set[str]()
        for node in (one for declaration in self.declared.values() for one in declaration.walk()):
            for slot, thing, _ in node.references():
                names = called if slot.calls else listed if node.word.role == "declaration" else named
                names.update(self.conditions.candidates(thing))
        run_by_rules = listed | (named - called)
        return {
            name
            for name in self.declared
            if self._is_a_step(name) or name in run_by_rules or not self.things[name].kind.fits(run_by_words)
        }

    def _is_a_step(self, name: str) -> bool:
        return name in self.declared and is_a_step(self.things[name].kind) and not name.startswith(STANDARD)

    def _within(self, node: TypedNode, scope: _Scope) -> Iterator[SourceLine]:
        guards = [*self._seal(node, scope), *self._guards(node, scope)]
        inner = self._inside(node, scope, is_later=any(guard.kind == "price" for guard in guards))
        yield from _guarded(self._through_slots(node, scope), guards)
        yield from _guarded(self._body(node, inner), guards)
        failed = _failures(guards)
        for part in node.parts():
            if part.word.follows:
                yield from _guarded(self._within(part, scope), failed)
                failed += _failures(self._guards(part, scope))
            elif not _runs_by_itself(part):
                luck = ALWAYS if _is_a_choice(node) else _LUCK  # as for the results of a check
                yield from _guarded(self._within(part, inner), [*guards, *self._clues(node, part)], luck)

    def _body(self, node: TypedNode, scope: _Scope) -> Iterator[SourceLine]:
        for step in node.body():
            yield from self._within(step, scope)
            if any(one.word.references for one in step.walk()):  # it may have changed something
                scope = scope._replace(occasion=scope.occasion._replace(time=(id(step.data), "after")))

    def _inside(self, node: TypedNode, scope: _Scope, *, is_later: bool) -> _Scope:
        known = dict(scope.known)
        for key, slot in node.slots():
            if isinstance(slot, slots.Local | slots.Aim):
                items = node.expression(slot.slot) if _picks_from_a_list(slot, node) else None
                names = self.conditions.candidates(substituted(items, scope.known)) if items else ()
                known[node.text(key)] = self.conditions.unknown(id(node.data), names)
        if node.word.role == "instruction" and node.word.body is Body.WHOLE:  # `you` may be someone else
            return _Scope(known, Occasion(id(node.data), id(node.data)))
        return _Scope(known, scope.occasion._replace(time=id(node.data)) if is_later else scope.occasion)

    # What a node asks for

    def _seal(self, node: TypedNode, scope: _Scope) -> list[Guard]:
        """A card's own, or else that of its pattern. A card that is drawn or taken is read in any case."""
        if node.word.role != "part":
            return []
        called = [name for slot, thing, _ in node.references() for name in self._callees(slot, thing)]
        holders = [node, *(self.declared[name] for name in called)]
        seals = [part for holder in holders for part in holder.parts() if part.word.seals]
        return [guard._replace(kind="seal") for seal in seals[:1] for guard in self._guards(seal, scope)]

    def _guards(self, node: TypedNode, scope: _Scope) -> list[Guard]:
        conditions, guards = self.conditions, []
        for key, slot in node.slots():
            if isinstance(slot, slots.Expression) and self._is_a_condition(node, slot):
                holds = conditions.formula(self._expression(node, key, scope), scope.occasion)
                guards.append(_guard("condition", node, holds))
            elif isinstance(slot, slots.Price):
                ways = [self._all_there(_certain(way, scope), scope) for way in node.price(key)]
                guards.append(_guard("price", node, any_of(ways)))
            elif _picks_from_a_list(slot, node):
                items = self._expression(node, slot.slot, scope)
                guards.append(_guard("need", node, conditions.has_members(items, scope.occasion)))
            elif (reference := slots.reference_in(slot)) and reference.needed:
                names = node.names(key)
                each = [self._all_there([(names.count(name), name)], scope) for name in dict.fromkeys(names)]
                is_either = isinstance(slot, slots.Many) and slot.separator == "or"
                guards.append(_guard("need", node, any_of(each) if is_either else AllOf(tuple(each))))
        return guards

    def _is_a_condition(self, node: TypedNode, slot: slots.Expression) -> bool:
        """A flag that is set to a condition's value is given only if that holds."""
        if isinstance(slot, slots.ValueFor):
            return self.things[node.text(slot.slot)].kind.value_type == slots.TRUTH
        return slot.guards

    def _all_there(self, dues: Iterable[tuple[int, str]], scope: _Scope) -> Formula:
        return AllOf(tuple(self.conditions.there_is(name, amount, scope.occasion) for amount, name in dues))

    def _clues(self, node: TypedNode, part: TypedNode) -> Iterator[Guard]:
        """They bar nothing, since players may guess."""
        for key, slot in node.slots():
            if (reference := slots.reference_in(slot)) and reference.clue_to == part.word.into:
                yield Guard("clue", node.place, tuple(node.names(key)), ALWAYS)

    def _expression(self, node: TypedNode, key: str, scope: _Scope) -> Expr:
        return substituted(node.expression(key) or Boolean(True), scope.known)

    # What a node gives and runs

    def _through_slots(self, node: TypedNode, scope: _Scope) -> Iterator[SourceLine]:
        if any(
            isinstance(slot, slots.ValueFor) and self._expression(node, key, scope) == Boolean(False)
            for key, slot in node.slots()
        ):
            return
        for slot, thing, arguments in dict.fromkeys(node.references()):
            thing = substituted(thing, scope.known)
            for name in self.conditions.candidates(thing):
                if self._is_a_step(name) and self._is_brought_about(name, node, slot):
                    yield SourceLine(name, node.place, node.place)
            for callee in self._blocks(slot, thing):
                known = self.conditions.bound(callee, [substituted(one, scope.known) for one in arguments])
                # A deck's field names its cards, and chance decides between them.
                is_drawn = node.word.role == "declaration"
                luck = _LUCK if is_drawn else ALWAYS
                for source in _guarded(self._call(callee, known, scope.occasion), [], luck):
                    yield source._replace(entry=node.place)

    def _callees(self, slot: slots.Reference, thing: Expr) -> list[str]:
        names = self.conditions.candidates(thing) if slot.calls else []
        return [name for name in names if name in self.declared and not self._is_a_step(name)]

    def _blocks(self, slot: slots.Reference, thing: Expr) -> list[TypedNode]:
        if isinstance(slot, slots.Mention):
            names = self.conditions.candidates(thing) if slot.calls else []
            return [part for name in names for part in self.shared_parts[name]]
        return [self.declared[name] for name in self._callees(slot, thing)]

    def _is_brought_about(self, name: str, node: TypedNode, slot: slots.Reference) -> bool:
        """A counter counts whether it goes up or down, and a chapter leads to its clocks."""
        kind = self.things[name].kind
        is_moved = kind.fits(["counter"]) and node.word.role == "instruction"
        return not isinstance(slot, slots.Mention) and (
            slot.gives or slot.calls or is_moved or kind.fits(["playable"])
        )

    def _call(self, callee: TypedNode, known: Mapping[str, Expr], occasion: Occasion) -> list[SourceLine]:
        if (key := (id(callee.data), occasion.reader, *known.values())) not in self._called:
            self._called[key] = []  # a bundle that never met the compiler may hold a cycle
            ways: dict[tuple[str, Place], list[SourceLine]] = defaultdict(list)
            for source in self._within(callee, _Scope(known, Occasion(id(callee.data), occasion.reader))):
                ways[source.thing, source.place].append(source)
            self._called[key] = [_either(same) for same in ways.values()]
        return self._called[key]


def _certain(way: Iterable[tuple[Expr, str]], scope: _Scope) -> list[tuple[int, str]]:
    """An amount that only play will tell may be nothing."""
    dues = [(substituted(amount, scope.known), name) for amount, name in way]
    return [(amount.value, name) for amount, name in dues if isinstance(amount, Integer)]


def _runs_by_itself(node: TypedNode) -> bool:
    """A part such as a story card or an `on` block, which does not run when its holder does."""
    return node.word.role == "part" and node.word.body is Body.WHOLE


def _is_a_choice(node: TypedNode) -> bool:
    return isinstance(node.word.make, type) and issubclass(node.word.make, Personal)


def _picks_from_a_list(slot: slots.Slot, node: TypedNode) -> TypeGuard[slots.Local]:
    return isinstance(slot, slots.Local) and isinstance(node.word.slots.get(slot.slot), slots.Expression)


def _guard(kind: Literal["condition", "price", "need"], node: TypedNode, formula: Formula) -> Guard:
    return Guard(kind, node.place, things_in(formula), formula)


def _failures(guards: Iterable[Guard]) -> list[Guard]:
    conditions = (guard for guard in guards if guard.kind == "condition")
    return [guard._replace(kind="failed condition", formula=Not(guard.formula)) for guard in conditions]


def _guarded(
    sources: Iterable[SourceLine], guards: Sequence[Guard], luck: Formula = ALWAYS
) -> Iterator[SourceLine]:
    outer = (*(guard.formula for guard in guards), luck)
    for source in sources:
        yield source._replace(guards=(*guards, *source.guards), formula=AllOf((*outer, source.formula)))


def _either(ways: Sequence[SourceLine]) -> SourceLine:
    guards = {(guard.kind, guard.place, guard.names): guard for way in ways for guard in way.guards}
    return ways[0]._replace(guards=tuple(guards.values()), formula=any_of(w.formula for w in ways))
