"""Sum up what a stack does from a point until it waits."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..tracing.outline import LocalReach, Variables
from ..tracing.program import Edge, Point
from ..tracing.tails import Tail
from ..tracing.tracer import Traced
from .effects import Effects, Rules
from .space import Relation


class SumTerms(NamedTuple):
    reach: LocalReach | None  # unless it is the same everywhere
    outputs: Variables
    inputs: Variables | None  # if given, the others may have any value at each step
    rules: Rules
    idle: frozenset[Tail]  # these are taken as done


class Sums:
    """A sum depends on all that is read, but says only what becomes of its `outputs`, to stay small."""

    def __init__(self, effects: Effects) -> None:
        self.effects, self.space, self.outline = effects, effects.space, effects.outline
        self._known: dict[tuple[Point, SumTerms], Relation] = {}
        self._missing: list[tuple[Point, SumTerms]] = []
        self._then, self._either = cache(self.space.then), cache(self.space.either)
        self._narrowed, self._blind = cache(self._narrowed_to), cache(self._blind_to)
        self._by_rules, self._rules = cache(effects.by_rules), cache(self._rules_that_matter)
        self._left = cache(lambda idle, waits, raised: idle & (waits | raised))
        self._common = cache(frozenset[Traced].intersection)

    def open_edges(self, edges: Sequence[Edge], reach: LocalReach | None) -> Sequence[Edge]:
        return [edge for edge in edges if self.outline.is_open(edge, reach)] if reach else edges

    def narrowed(self, relation: Relation, reach: LocalReach | None) -> Relation:
        return (
            self._narrowed(relation, reach)
            if reach and self.effects.program.here in relation.reads
            else relation
        )

    def _narrowed_to(self, relation: Relation, reach: LocalReach) -> Relation:
        here = self.effects.program.here
        return Relation(
            self.space.fixed(relation.pairs, {here: reach.here}), relation.writes, relation.reads - {here}
        )

    def through(self, edges: Sequence[Edge], terms: SumTerms) -> Relation:
        while (relation := self._through(edges, terms)) is None:
            while self._missing:
                if (wanted := self._missing[-1]) in self._known:
                    self._missing.pop()
                elif found := self._from(*wanted):
                    self._known[wanted] = found
        return relation

    def _sum(self, point: Point, terms: SumTerms) -> Relation | None:
        """`None` until it has been worked out: Python's own stack is too short to do that on the way."""
        footprint, (reach, outputs, inputs, rules, idle) = self.outline.footprints[point], terms
        outputs = self._common(outputs, self.effects.written(footprint.writes))
        inputs = inputs and self._common(inputs, self.effects.written(footprint.reads))
        idle = self._left(idle, footprint.waits, footprint.raises)
        wanted = (
            point,
            SumTerms(
                reach if footprint.is_local else None,
                outputs,
                inputs,
                self._rules(rules, footprint.reads),
                idle,
            ),
        )
        if (known := self._known.get(wanted)) is None:
            self._missing.append(wanted)
        return known

    def _rules_that_matter(self, rules: Rules, reads: Variables) -> Rules:
        modes = self.effects.program.probe.modes
        return Rules(
            rules.lenient,
            ideal=rules.ideal and modes.ideal in reads,
            guessing=rules.guessing and modes.guessing in reads,
            restarting=rules.restarting and modes.restarting in reads,
            sparing=rules.sparing and modes.sparing in reads,
            sought=rules.sought if modes.sought in reads else frozenset(),
        )

    def _from(self, point: Point, terms: SumTerms) -> Relation | None:
        ways = self.open_edges(point.ways, terms.reach)
        relation = self._through([*ways, *self.open_edges(point.asides, terms.reach)], terms)
        otherwise = self._through(self.open_edges(point.otherwise, terms.reach), terms)
        if relation is None or otherwise is None or not point.question:
            return otherwise and relation
        offered, _ = self.effects.listed(ways)
        silent = self._seen(self.effects.settled(offered._replace(pairs=~offered.pairs)), terms)
        return self._either((relation, self._then(silent, otherwise)))

    def _seen(self, relation: Relation, terms: SumTerms) -> Relation:
        relation = self._by_rules(self.narrowed(relation, terms.reach), terms.rules)
        if terms.inputs is None or relation.reads <= terms.inputs:
            return relation
        return self._blind(relation, relation.reads - terms.inputs)

    def _blind_to(self, relation: Relation, hidden: Variables) -> Relation:
        return Relation(self.space.without(relation.pairs, hidden), relation.writes, relation.reads - hidden)

    def _through(self, edges: Sequence[Edge], terms: SumTerms) -> Relation | None:
        relations = [self._along(edge, terms) for edge in edges]
        known = [one for one in relations if one]
        return self._either(tuple(dict.fromkeys(known))) if len(known) == len(edges) else None

    def _along(self, edge: Edge, terms: SumTerms) -> Relation | None:
        own, outputs = self._seen(self.effects.of_edge(edge), terms), terms.outputs
        if not own.pairs.satisfiable():
            return own
        if skipped := self.outline.tails_of(edge) & terms.idle:
            own = self._then(own, self.effects.skipping(skipped))
        rest = self._sum(edge.target, terms) if edge.target else Relation(self.space.everything)
        if rest and edge.call:
            outcome = self.effects.program.outcome
            goes_on = Relation(self.space.holds(outcome, None), reads=frozenset([outcome]))
            rest = self._either((self._then(goes_on, rest), goes_on._replace(pairs=~goes_on.pairs)))
            if not (called := self._sum(edge.call, terms._replace(outputs=outputs | rest.reads))):
                return None
            called = called if terms.rules.lenient else self.effects.best_of(called)
            rest = self._then(called, rest, called.writes - outputs)
        return rest and self._then(own, rest, own.writes - outputs)
