"""Sum up what a stack of a solo program does from a point on, for each way in which it can come to wait."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeAlias

from ....runtime.common.endings import Ending
from ....runtime.kernel.flows import YOU
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.attempts import PARTS, RESULT, STEPS, SUPPORTING
from ....runtime.missions.checks import COMPANIONS_TURN, TakeCheck
from ....runtime.missions.conflicts import EXCHANGE, FOE
from ....runtime.missions.exploring import ACTION_STEP
from ....runtime.missions.house import IN_TURN
from ....runtime.missions.resolving import CheckTerms
from ....runtime.missions.using import UseSomething
from ..diagrams.effects import Effects
from ..diagrams.space import NEXT, Relation
from ..marks import Mark
from ..tracing.outline import NONE, Here, LocalReach, Variables
from ..tracing.program import Edge, Halt, Point
from ..tracing.solo import YOURS, SoloProgram, begins_afresh
from ..tracing.tracer import Beyond, Lifetime, Traced
from .agents import Agents
from .wear import Wear

# A way to one of these only says that it can happen.
DISTURBS, TAKES_AWAY = Beyond("another agent is removed"), Beyond("another agent's things change")
NOTES = DISTURBS, TAKES_AWAY

_FEW_REACTIONS = 3
_LARGE = 1_000  # nodes


class Pause(NamedTuple):
    point: Point | None  # unless the stack is done
    moves_to: tuple[Here] | tuple[()] = ()


class SumContext(NamedTuple):
    reach: LocalReach | None  # unless it is the same everywhere
    card: str  # that the agent is dealing with
    lenient: bool  # it allows at least what the game allows; otherwise at most
    terms: CheckTerms | None = None  # of the check under way, if they are known


Exit: TypeAlias = Pause | Ending | Halt | Beyond | Mark
Sum: TypeAlias = dict[Exit, Relation]
_Way: TypeAlias = tuple[Exit, Relation]


class Summing:
    """A lenient sum has a way to each of the `marks` that it comes by, which are known by their signs."""

    def __init__(
        self, program: SoloProgram, effects: Effects, agents: Agents, wear: Wear, marks: Mapping[Any, Mark]
    ) -> None:
        self._program, self._effects, self._agents, self._marks = program, effects, agents, marks
        self._wear = wear
        self._space, self._outline = space, _ = effects.space, effects.outline
        self._nothing_happens = Relation(space.everything)
        self._foe, self._parts = (frozenset(program.probe.variables.at(*one)) for one in ([FOE], PARTS))
        resolving = program.link.mission.resolving
        self._terms = space.variables.intersection(
            program.probe.variables.at(resolving.terms) if resolving else ()
        )
        self._latches = frozenset(program.probe.latches)
        self._sums: dict[tuple[Point, SumContext], Sum] = {}
        self.mixed: set[Point] = set()  # where the seats may have been told apart by their order
        self.after_rounds: set[Point] = set()  # where a sure sum pauses, knowing the check's `result`
        self.result = space.variables.intersection(program.probe.variables.at(RESULT))
        self._by_terms = cache(self._split_by_terms)
        self.own, self._of_actor = cache(self._own), cache(self._sum_of_actor)
        self._open, self._plain, self._is_cut = cache(self._open_at), cache(_plain), cache(self._is_cut_at)
        self._is_large = cache(self._is_large_from)
        self._notes = cache(self._notes_of)
        self._equal: dict[Variables, Variables] = {}
        self._needless, self._read_from = cache(self._needless_after), cache(self._read_from_any)
        self._composed, self.either = cache(space.then), cache(space.either)
        self._by_anyone = cache(lambda procedure: agents.blurred(space.trimmed(procedure), agents.untold))

    def from_point(self, start: Point, setting: SumContext) -> Sum:
        """Each point after those that it leads to, since Python's own stack is too short for a long block."""
        due = [wanted := self._narrowed(start, setting)]
        while due:
            point, its_setting = due[-1]
            if due[-1] in self._sums:
                due.pop()
                continue
            taken = self._taken(point, point.edges, its_setting)
            later = [self._narrowed(edge.target, its_setting) for edge in taken if edge.target]
            later += [
                self._narrowed(edge.call, inner)
                for edge in taken
                if edge.call
                for inner, _ in self._by_terms(edge, its_setting)
            ]
            if missing := [one for one in later if one not in self._sums]:
                due += missing
            else:
                ways = self.along(point, [*point.ways, *point.asides], its_setting)
                self._sums[due[-1]] = self.or_unanswered(point, ways, its_setting) if point.question else ways
        return self._sums[wanted]

    def forget(self) -> None:
        """The sums on the way take far more memory than the legs that are made of them."""
        self._sums.clear()
        for known in (self.own, self._by_terms, self._composed, self.either, self._by_anyone, self._of_actor):
            known.cache_clear()

    def of_actor(self, point: Point, setting: SumContext, actor: int | None) -> Sum:
        """Of a menu. `None` is for what happens without a move."""
        return self._of_actor(*self._narrowed(point, setting), actor)

    def _sum_of_actor(self, point: Point, setting: SumContext, actor: int | None) -> Sum:
        ways = self.along(point, [one for one in (*point.ways, *point.asides) if one.actor == actor], setting)
        return self.or_unanswered(point, ways, setting) if actor is None else ways

    def _narrowed(self, point: Point, setting: SumContext) -> tuple[Point, SumContext]:
        footprint = self._outline.footprints[point]
        card = setting.card if self._program.held in footprint.reads else ""
        terms = setting.terms if point.is_inner and not self._terms.isdisjoint(footprint.reads) else None
        return point, SumContext(setting.reach if footprint.is_local else None, card, setting.lenient, terms)

    def _split_by_terms(self, edge: Edge, setting: SumContext) -> list[tuple[SumContext, Relation]]:
        """A ruleset's check is far smaller for its own terms than for any. The card's letter is all one."""
        space, own = self._space, self.own(edge, setting)
        if setting.lenient or not edge.call or own.writes.isdisjoint(self._terms):
            return [(setting, own)]
        (variable,), kinds = self._terms, defaultdict[Hashable, list[CheckTerms]](list)
        for terms in filter(None, variable.values):
            kinds[terms.difficulty, terms.hazards, bool(terms.card)].append(terms)
        cases = (
            (some[0], own.pairs & space.union([space.holds(variable, one, NEXT) for one in some]))
            for some in kinds.values()
        )
        return [
            (setting._replace(terms=terms), own._replace(pairs=pairs))
            for terms, pairs in cases
            if pairs.satisfiable()
        ]

    # Edges

    def _open_at(self, point: Point, reach: LocalReach | None) -> frozenset[Edge]:
        return frozenset(edge for edge in point.edges if not reach or self._outline.is_open(edge, reach))

    def _is_plain(self, setting: SumContext) -> bool:
        return not setting.lenient and not self._program.detail.follows_checks

    def _taken(self, point: Point, edges: Sequence[Edge], setting: SumContext) -> list[Edge]:
        is_open = self._open(point, setting.reach)
        if self._is_plain(setting):
            is_open &= self._plain(point)
        return [edge for edge in edges if edge in is_open and self.own(edge, setting).pairs.satisfiable()]

    def along(self, point: Point, edges: Sequence[Edge], setting: SumContext) -> Sum:
        taken = self._taken(point, edges, setting)
        return self.merged(way for edge in taken for way in self._along(point, edge, setting))

    def _along(self, point: Point, edge: Edge, setting: SumContext) -> Iterator[_Way]:
        own, unheeded = self.own(edge, setting), self._unheeded(point, setting)
        if setting.lenient:
            guard = self._space.unwritten(own, own.writes)
            yield from ((self._marks[sign], guard) for sign in edge.signs if sign in self._marks)
            yield from ((note, self._nothing_happens) for note in self._notes(point, edge))
        rest: Sum
        if edge.target and not setting.lenient and self._ends_a_round(point, edge):
            self.after_rounds.add(edge.target)
            rest, unheeded = {Pause(edge.target): self._nothing_happens}, unheeded - self.result
        elif edge.target is None or self._is_cut(point, edge):
            rest = {self.exit_of(edge, point.owner): self._nothing_happens}
        elif self._pauses_before(edge.target, setting):
            rest = {Pause(edge.target): self._nothing_happens}
        else:
            rest = self.from_point(edge.target, setting)
        for inner, own in self._by_terms(edge, setting):
            if edge.call:
                yield from self._through(own, edge.call, rest, inner, unheeded)
            else:
                yield from (
                    (end, self.then(own, later, self._dropped(own, end, unheeded)))
                    for end, later in rest.items()
                )

    def _dropped(self, first: Relation, end: Exit, unheeded: Variables) -> Variables:
        goes_on = isinstance(end, Pause) and end.point is not self._program.next_run
        return first.writes & (unheeded if goes_on else unheeded | self._latches)

    def _pauses_before(self, point: Point, setting: SumContext) -> bool:
        """A writer's line, if all from there on is too large to be joined to each way that leads there.

        The table's posts must be the same for both kinds of legs. A thread's lenient legs are folded anyway.
        """
        flow, _, _, _ = point.frame
        if point.is_inner or not flow.place or point.question or self._has_reactions_due(point):
            return False
        if point.owner == TABLE:
            return self._is_large(*self._narrowed(point, setting._replace(lenient=True)))
        return not setting.lenient and self._is_large(*self._narrowed(point, setting))

    def _has_reactions_due(self, point: Point) -> bool:
        """So many that a pause there would make a post for each mix of them."""
        return len(self._latches & self._outline.footprints[point].reads) > _FEW_REACTIONS

    def _is_large_from(self, point: Point, setting: SumContext) -> bool:
        ways = self.from_point(point, setting).items()
        return sum(one.pairs.node_count() for end, one in ways if type(end) is not Mark) > _LARGE

    def _ends_a_round(self, point: Point, edge: Edge) -> bool:
        """Of a ruleset's check, or a shared one. With all that follows, one relation would be too much."""
        house, flows = self._program.link.mission.house, {one.frame[0] for one in edge.onward}
        is_long = house.resolution is not None or house.sharing == IN_TURN
        return (
            is_long and bool(flows & {STEPS, COMPANIONS_TURN}) and not point.is_inner and point.owner != TABLE
        )

    def _unheeded(self, point: Point, setting: SumContext) -> Variables:
        """What is written only for the rest of the sum to read."""
        if point.is_inner:
            return NONE
        return self._agents.unheeded if setting.lenient else self._needless(point)

    def _needless_after(self, point: Point) -> Variables:
        """A sure way counts on nothing of an agent's own once they are done, so the unread part can go."""
        footprint = self._outline.footprints[point]
        unread = self._unread_by_checks - footprint.reads - self._read_from(footprint.waits)
        return self._shared(self._effects.fleeting | unread)

    def _shared(self, variables: Variables) -> Variables:
        """Thousands of points have equal ones."""
        return self._equal.setdefault(variables, variables)

    @cached_property
    def _unread_by_checks(self) -> Variables:
        """A card's checks stay on offer when its block is done."""
        program, seat_of = self._program, self._program.probe.variables.seat_of
        menus = (point for point in program.points.values() if point.question is ACTION_STEP)
        checks = [edge for menu in menus for edge in menu.ways if isinstance(edge.action, TakeCheck)]
        waits = (
            program.points[owner, frame, False]
            for edge in checks
            for owner, frame in program.stacks_written(edge)
        )
        read = self._read_from(frozenset([*waits, *(one for edge in checks for one in edge.onward)]))
        own = frozenset(
            one for one in self._agents.untold if one.kind is Lifetime.LASTING and seat_of(one) is not None
        ).union(self._agents.blurs)
        return own.difference(read, *(self._outline.read_by(edge.trace) for edge in checks))

    def _read_from_any(self, starts: frozenset[Point]) -> Variables:
        """Until the table begins afresh."""
        footprints, seen, due = self._outline.footprints, set[Point](), list(starts)
        while due:
            if (point := due.pop()) not in seen and not (point.owner == TABLE and begins_afresh(point.frame)):
                seen.add(point)
                due += footprints[point].waits
        return self._shared(NONE.union(*{footprints[one].reads for one in seen}))

    def _through(
        self, own: Relation, call: Point, rest: Sum, setting: SumContext, unheeded: Variables
    ) -> Iterator[_Way]:
        """What leads to a call comes first: a check is far smaller once its terms are set."""
        for end, whole in self.from_point(call, setting).items():
            if end != Pause(None):
                stopped = self._by_anyone(whole) if setting.lenient else whole
                yield end, self.then(own, stopped, self._dropped(own, end, unheeded))
                continue
            called = self._by_anyone(whole) if setting.lenient else self._effects.best_of(whole)
            both = self.then(own, called)
            for one, later in rest.items():
                dropped = (self._dropped(own, one, unheeded) - called.writes) | (called.writes & unheeded)
                yield one, self.then(both, later, dropped)

    def exit_of(self, edge: Edge, owner: int) -> Exit:
        """Where it leaves the stack, if nothing follows."""
        program, written = self._program, dict(edge.writes)
        outcome: Exit | None = written.get(program.outcome)
        if outcome is Halt.NEXT_RUN:
            return Pause(program.next_run)
        if outcome or edge.target:
            return outcome or Pause(edge.target)
        owner = TABLE if edge.result.restarted else owner
        frame, goes_to = written.get(program.stacks[owner]), edge.result.goes_to
        return Pause(frame and program.points[owner, frame, False], () if goes_to is False else (goes_to,))

    def _notes_of(self, point: Point, edge: Edge) -> list[Beyond]:
        """Outside a fight, one who supports holds no card. In a fight, things can also be traded."""
        if edge.stops or edge.action is SUPPORTING:
            return []
        probe, changed = self._program.probe, self._outline.changed_by(edge.trace, edge.result)
        if any(chair.is_broken_off in changed for chair in probe.chairs[YOURS + 1 :]):
            return [DISTURBS, TAKES_AWAY]
        theirs = (one for one in changed if probe.variables.seat_of(one) not in (None, YOURS))
        is_traded = self._program.leaves_moves_out(point) and not begins_afresh(point.frame)
        return [TAKES_AWAY] if is_traded or any(one.kind is Lifetime.LASTING for one in theirs) else []

    def _is_cut_at(self, point: Point, edge: Edge) -> bool:
        """Also once a group's foe is wounded: what follows is the same whoever has struck."""
        if point.is_inner or edge.call or not edge.target:
            return False
        if self._mixes_seats(point, edge) or self._turns_to_another_agent(point, edge.target):
            self.mixed.add(edge.target)
            return True
        return not self._foe.isdisjoint(self._outline.read_by(edge.trace))

    def _turns_to_another_agent(self, point: Point, later: Point) -> bool:
        """As `each agent` does. One relation for the counters of them all would be far too large."""
        (_, _, env, _), (flow, at, its_env, _) = point.frame, later.frame
        is_a_turn = bool(flow.place) and at == 0 and its_env[YOU] != env[YOU] and later.owner == point.owner
        return (
            is_a_turn
            and not self._has_reactions_due(later)
            and not self._agents.blurs.isdisjoint(self._outline.footprints[later].reads)
        )

    def _mixes_seats(self, point: Point, edge: Edge) -> bool:
        """Whether it changes what another seat has. Which seat that is may hang on their order."""
        seat_of, (_, _, env, _) = self._program.probe.variables.seat_of, point.frame
        changed = {one for row in edge.trace.rows[edge.result] for one in (*row.writes, *row.adds)}
        lasting = (one for one in changed - self._agents.away if one.kind is Lifetime.LASTING)
        return not point.question and any(seat_of(one) not in (None, env[YOU]) for one in lasting)

    def _own(self, edge: Edge, setting: SumContext) -> Relation:
        space, held = self._space, self._program.held
        own = self._in_setting(self._effects.of_edge(edge), setting)
        if (
            setting.lenient and edge.call and edge.call.frame[2][YOU] != YOURS
        ):  # another's check may be anyone's
            return self._by_anyone(own)
        if not setting.lenient:
            if COMPANIONS_TURN in edge.signs and not self._must_be_shared(edge):
                return Relation(space.nothing)
            own = self._wear.noted(space, self._on_your_card(own) if own.writes & self._terms else own)
        if self._is_plain(setting) and edge.action is SUPPORTING:
            return space.trimmed(own._replace(pairs=own.pairs & space.same(own.writes & self._parts)))
        if setting.card and held in own.reads:
            return own._replace(pairs=own.pairs & (space.holds(held, setting.card) | space.holds(held, "")))
        return own

    def _must_be_shared(self, edge: Edge) -> bool:
        """Only a conflict cannot wait until the others have put the card down."""
        return edge.target is not None and EXCHANGE in edge.target.callers()

    def _on_your_card(self, relation: Relation) -> Relation:
        """The program has one variable for the progress on all cards, so a sure way keeps to one of them."""
        space, held, (terms,) = self._space, self._program.held, self._terms
        fitting = [
            space.holds(terms, one, NEXT)
            & (space.holds(held, one.card) if one and one.card else space.everything)
            for one in terms.values
        ]
        return Relation(relation.pairs & space.union(fitting), relation.writes, relation.reads | {held})

    # Questions without a move

    def or_unanswered(self, point: Point, ways: Sum, setting: SumContext) -> Sum:
        if not (silent := self._silent(point, setting)).pairs.satisfiable():
            return ways
        otherwise = self.along(point, point.otherwise, setting)
        return self.merged(
            [*ways.items(), *((end, self.then(silent, one)) for end, one in otherwise.items())]
        )

    def _silent(self, point: Point, setting: SumContext) -> Relation:
        """Where some moves are not traced, that is sure only if nobody can act."""
        if not setting.lenient and self._program.leaves_moves_out(point):
            return self.settled(self.led_by(point, None), setting)
        is_open = self._open(point, setting.reach)
        edges, standing_by = [edge for edge in point.ways if edge in is_open], self._agents.standing_by
        if not begins_afresh(point.frame):
            return self.settled(self._effects.unlisted(edges, self._nothing_happens), setting)
        led, idle = self.led_by(point, YOURS, None), self._space.variables.intersection(standing_by)
        all_stand_by = self._space.meet((one, standing_by[one]) for one in idle)
        silent = self._effects.unlisted(edges, Relation(led.pairs & all_stand_by, NONE, led.reads | idle))
        return self.settled(self._space.given(silent, standing_by), setting)

    def led_by(self, point: Point, *seats: int | None) -> Relation:
        effects, leader = self._effects, self._program.leaders[point]
        states = self._space.union([effects.holds(leader, seat) for seat in seats])
        return Relation(states, NONE, effects.sources([leader]))

    # Relations

    def settled(self, relation: Relation, setting: SumContext) -> Relation:
        return self._in_setting(self._effects.settled(relation), setting)

    def _in_setting(self, relation: Relation, setting: SumContext) -> Relation:
        space, program, modes = self._space, self._program, self._program.probe.modes
        values: dict[Traced, Any] = dict.fromkeys((modes.lenient, modes.restarting), setting.lenient)
        values |= dict.fromkeys(self._terms if setting.terms else (), setting.terms)
        if setting.reach and program.here in relation.reads:
            values[program.here] = setting.reach.here
        if setting.lenient:
            return space.hiding(space.given(relation, values), self._agents.of_turns)
        return space.given(relation, values | {program.crystals.are_all_lost: False})

    def then(self, first: Relation, second: Relation, dropped: Variables = NONE) -> Relation:
        if first.writes:
            return self._composed(first, second, dropped)
        return Relation(first.pairs & second.pairs, second.writes, first.reads | second.reads)

    def merged(self, ways: Iterable[_Way]) -> Sum:
        by_exit = defaultdict[Exit, dict[Relation, None]](dict)
        for end, relation in ways:
            by_exit[end] |= {relation: None} if relation.pairs.satisfiable() else {}
        return {end: self.either(tuple(some)) for end, some in by_exit.items() if some}


def _plain(point: Point) -> frozenset[Edge]:
    """A plain way out declines what a check offers, and uses nothing in a fight. Nobody supports in it."""
    ways = point.ways
    if point.is_inner and point.question:
        ways = [edge for edge in ways if not edge.signs] or ways
    if not begins_afresh(point.frame):
        ways = [edge for edge in ways if not isinstance(edge.action, UseSomething)]
    return frozenset([*ways, *point.otherwise])
