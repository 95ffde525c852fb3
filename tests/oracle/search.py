"""Visit every state of a mission, move by move, for each seating. `docs/proving.md` has the verdicts."""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

from questwright.runtime import ContentError, IllegalMoveError, Move, State
from questwright.runtime.kernel.machine import unwound
from questwright.runtime.missions.agents import aloud
from questwright.runtime.missions.locations import here

from .moves import all_moves
from .paying import Waivers, bring_back, can_be_topped_up, is_at_the_last_crystal, top_up
from .runs import EVERY, FIRST, following, lowest
from .states import (
    Mission,
    can_be_shown,
    is_ending,
    is_out_of_crystals,
    is_quiet,
    is_won,
    legacy,
    seatings_of,
)

MOVES_PER_STATE = (
    4  # a move that is made anew in each run, or with many waivers, can cost more than states do
)
DEEPEST_STACK = 80  # a fight that begins again within itself has no end of states, each dearer than the last
STOPS = "play stops"  # in place of the state that a move leads to


class TooLargeError(Exception):
    pass


class Truth(NamedTuple):
    winnable: dict[str, bool]  # these three by seating, such as "ann,bob"
    softlock: dict[str, bool]
    stops: dict[str, bool]
    doomed: dict[
        str, bool
    ]  # only where a seating can win and cannot get stuck, and the states are few enough
    dead_ends: dict[str, list[str]]  # the moves to one, where there is one
    claims: list[bool]
    lines: list[int]  # of the blocks that were run
    locations: list[str]  # that were arrived at
    states: int

    @property
    def verdicts(self):
        return {
            "winnable": all(self.winnable.values()),
            "softlock": any(self.softlock.values()),
            "stops": any(self.stops.values()),
        }


class Node:
    """A state, but for its run. Most fields are the set of runs in which something is so."""

    __slots__ = (
        "alive",
        "dead",
        "edges",
        "expanded",
        "fair",
        "ideal",
        "origin",
        "reached",
        "sources",
        "state",
    )

    def __init__(self, state, is_out):
        self.state = state
        self.reached = self.fair = 0  # by any real game; by one without a guess
        self.expanded = 0
        self.edges = []  # the real moves
        self.origin = None  # the node and move that first led here
        self.forget_ways_out(is_out)

    def forget_ways_out(self, is_out):
        self.alive = EVERY if is_out(self.state) else 0  # a way out is known
        self.dead = 0  # there is none
        self.ideal = None  # the steps of a way out, by the runs for which they have been worked out
        self.sources = []  # the steps of a way out that lead here: the runs, and the node before


class Edge(NamedTuple):
    runs: int
    target: Node
    is_fair: bool
    move: Move
    is_fateful: bool


class _Watch:
    """A trail that also notes where blocks run, as the run may end within the move that leads there."""

    def __init__(self, state, flows, locations):
        self._state, self._flows, self._locations = state, flows, locations

    def add(self, flow):
        self._flows.add(flow)
        if flow.place and (location := here(self._state)):
            self._locations.add(location.name)


class Search:
    """Of one seating."""

    def __init__(self, mission, seating, most_states):
        self.mission, self.runs, self.most_states = mission, mission.runs, most_states
        self.nodes, self.flows, self.stops = {}, set(), False
        self.passed, self._is_out = set(), is_ending
        self.moves_left = MOVES_PER_STATE * most_states
        self.waivers = mission.rules.crystals = Waivers()
        self._start_over, self._restarts = Move(seating[0], "start_over"), {}
        ((_, start),) = self.runs.cases(FIRST, mission.start, seating, self.flows)
        self._reach(self._node(start))
        self.real = [node for node in self.nodes.values() if node.reached]

    def _node(self, state):
        key = self.mission.key(state)
        node = self.nodes.get(key)
        if node is None:
            node = self.nodes[key] = Node(state, self._is_out)
            depth = max((sum(1 for _ in unwound(one)) for one in state.stacks.values()), default=0)
            if len(self.nodes) > self.most_states or depth > DEEPEST_STACK:
                raise TooLargeError
        return node

    def _after(self, state, change, argument, trail=None):
        """The node that follows, `STOPS`, or `None` for a move that is not legal."""
        self.moves_left -= 1
        if self.moves_left < 0:
            raise TooLargeError
        state = state.copy()
        state.trail = None if trail is None else _Watch(state, trail, self.passed)
        try:
            change(state, argument)
        except IllegalMoveError:
            return None
        except ContentError:
            if trail is not None and (location := here(state)):
                self.passed.add(location.name)
            self.moves_left -= 5_000 * (state.budget <= 0)  # it went round and round
            return STOPS
        finally:
            state.trail = None
        return self._node(state)

    def _settled(self, state):
        """With the moves that it has in the run in hand."""
        if self.runs.matter:
            state = state.copy()
            state.settle()
        return state

    # Real games

    def _reach(self, start):
        start.reached = start.fair = FIRST
        queue, waiting = deque([start]), {start}

        def arrive(node, reached, fair, origin, push):
            if reached & ~node.reached or fair & ~node.fair:
                if not node.reached:
                    node.origin = origin
                node.reached |= reached
                node.fair |= fair
                if node not in waiting:
                    waiting.add(node)
                    push(node)

        while queue:
            waiting.remove(node := queue.popleft())
            # A fresh start goes first, so that all its runs are known before they are carried further.
            for runs, target in self._restarts_from(node):
                reached, fair = following(node.reached) & runs, following(node.fair) & runs
                arrive(target, reached, fair, (node, self._start_over), queue.appendleft)
            if node in waiting:
                continue
            self._expand(node)
            for runs, target, is_fair, move, _ in node.edges:
                arrive(target, node.reached & runs, node.fair & runs * is_fair, (node, move), queue.append)

    def _really(self, state, move):
        """The node that follows, if any; and whether a `fateful` block has run.

        What has been begun counts as reached, also if play then stops.
        """
        if target := self._after(state, State.apply, move, trail := set()):
            self.flows |= trail
        self.stops |= target is STOPS
        if not target or target is STOPS:
            return None, False
        return target, not self.runs.fateful.isdisjoint(trail) or self._answers_fate(state, target.state)

    def _restarts_from(self, node):
        if node.state.awaits_chance or not node.state.rules.may_start_over:  # a draw is made at once
            return ()
        known = self._restarts.setdefault(legacy(node.state), {"runs": 0, "edges": []})
        if runs := following(node.reached) & ~known["runs"]:
            reads = self.runs.reads
            cases = list(self.runs.cases(runs, self._really, node.state, self._start_over))
            if reads == self.runs.reads:
                runs = EVERY & ~known["runs"]
                cases = [(runs, target) for _, target in cases]
            known["runs"] |= runs
            known["edges"] += [(runs, target) for runs, (target, _) in cases if target]
        return known["edges"]

    def _expand(self, node):
        wanted = node.reached & ~node.expanded
        reads, edges = self.runs.reads, []
        for runs, (state, moves) in self.runs.cases(wanted, self._menu, node.state):
            for move, is_fair in moves:
                for alike, (target, is_fateful) in self.runs.cases(runs, self._really, state, move):
                    if target:
                        edges.append(Edge(alike, target, is_fair, move, is_fateful))
        if wanted and reads == self.runs.reads:
            wanted = EVERY & ~node.expanded
            edges = [edge._replace(runs=wanted) for edge in edges]
        node.expanded |= wanted
        node.edges += edges

    def _menu(self, state):
        state = self._settled(state)
        if self.mission.wording_can_fail and not self.stops:
            self.stops = not can_be_shown(state)
        return state, all_moves(state)

    def is_winnable(self):
        return any(node.fair and is_won(node.state) for node in self.real)

    def finds(self, claim):
        """Whether some game breaks an `always`, or some fair one bears out a `possibly`."""
        for node in self.real:
            runs, state = node.reached if claim.is_always else node.fair, node.state
            if runs and is_quiet(state):
                cases = self.runs.cases(runs, claim.condition, state, aloud(state))
                if any(bool(holds) != claim.is_always for _, holds in cases):
                    return True
        return False

    # Ways out

    def dead_end(self):
        """A node from which some run has no way out, and the first such run; or `None`."""
        return next(((node, lowest(runs)) for node, runs in self._stuck()), None)

    def can_be_doomed(self):
        """From a way to win to a place without one, by no starting over, and not only through fate."""
        self._is_out, self.waivers.spares = is_won, True
        for node in self.nodes.values():
            node.forget_ways_out(is_won)
        lost = dict(self._stuck())
        after_hope = {
            node: node.reached & ~lost.get(node, 0) for node in self.real if _is_a_place(node.state)
        }
        draws = (node for node in self.real if node.state.awaits_chance)
        after_hope |= {node: node.reached & ~self._without_a_way_out(node, node.reached) for node in draws}
        due = list(after_hope)
        while due:
            node = due.pop()
            for runs, target, _, move, is_fateful in node.edges:
                runs &= after_hope[node]
                if is_fateful:
                    if runs and self._stays_lost(target, self._lost_anyway(node, move, target, runs), lost):
                        return True
                elif new := runs & ~after_hope.get(target, 0):
                    if new & lost.get(target, 0) and not target.state.outcome:
                        return True
                    after_hope[target] = after_hope.get(target, 0) | new
                    due.append(target)
        return False

    def _is_within_fate(self, state):
        flows = (frame[0] for stack in state.stacks.values() for frame in unwound(stack))
        return not self.runs.fateful.isdisjoint(flows)

    def _answers_fate(self, before, after):
        moved = (one for owner, one in before.stacks.items() if after.stacks.get(owner) != one)
        return not self.runs.fateful.isdisjoint(frame[0] for stack in moved for frame in unwound(stack))

    def _lost_anyway(self, node, move, target, runs):
        """Those in which the move leaves no way to win, whichever `fateful` lines are left out."""
        if self._answers_fate(node.state, target.state):
            return 0
        self.waivers.waived, self.waivers.spares_all = (), True
        unfated = list(self.runs.cases(runs, self._tried, node.state, move))
        self.waivers.spares, self.waivers.spares_all = False, False
        real = list(self.runs.cases(runs, self._tried, node.state, move))
        self.waivers.spares, self.waivers.must_pay = True, True
        variants = list(self._with_any_waivers(runs, node.state, State.apply, move))
        self.waivers.must_pay = False
        new_runs = sum(alike for alike, (_, begins_a_run) in real if begins_a_run)
        for alike, (one, begins_a_run) in unfated:
            if one is not STOPS and one.state.outcome:  # it would have been over at once
                runs &= ~alike
            elif one is not STOPS and not begins_a_run:
                runs &= ~(alike & new_runs)
        for alike, one in variants:
            runs &= ~alike | self._hopeless(one, alike & runs)
        return runs

    def _tried(self, state, move):
        """What follows, and whether the move begins a run."""
        target = self._after(state, State.apply, move, trail := set())
        return target, self.mission.rules.opening in trail

    def _hopeless(self, node, runs):
        if node.state.outcome:
            return 0 if is_won(node.state) else runs
        return self._without_a_way_out(node, runs) if node.state.awaits_chance else self._lost(node, runs)

    def _stays_lost(self, start, runs, lost):
        """Whether it comes to a place without a way to win, by the time that fate and the dice are done."""
        due, seen = [(start, runs)], {}
        for node, runs in due:
            if (runs := runs & ~seen.get(node, 0)) and not node.state.outcome:
                if runs & lost.get(node, 0):
                    return True
                seen[node] = seen.get(node, 0) | runs
                if node.state.awaits_chance or self._is_within_fate(node.state):
                    due += [(edge.target, runs & edge.runs) for edge in node.edges]
        return False

    def _stuck(self):
        """The places from which some runs have no way out, with those runs."""
        for node in self.real:
            for runs, target, is_fair, _, _ in node.edges:
                if is_fair:
                    target.sources.append((runs, node))
        _spread([node for node in self.real if node.alive])
        for node in reversed(self.real):  # the late ones have the least left to search
            if runs := self._lost(node, node.reached):
                yield node, runs

    def _lost(self, node, runs):
        runs = self._without_a_way_out(node, runs) if _is_a_place(node.state) else 0
        if not runs or node.state.outcome:
            return runs
        cases = list(self.runs.cases(runs, self._after, node.state, bring_back, None))
        return sum(
            alike if target is STOPS else self._without_a_way_out(target, alike) for alike, target in cases
        )

    def _without_a_way_out(self, start, wanted):
        queue, seen = deque([(wanted, start)]), {start: wanted}
        while queue and wanted & ~start.alive:
            runs, node = queue.popleft()
            runs &= ~node.alive & ~node.dead & ~start.alive
            for alike, target in self._ideal_steps(node, runs) if runs else ():
                if new := runs & alike & ~seen.get(target, 0):
                    seen[target] = seen.get(target, 0) | new
                    queue.append((new, target))
        for node, runs in seen.items():
            node.dead |= runs & ~start.alive
        return wanted & ~start.alive

    def _ideal_steps(self, node, wanted):
        done, steps = node.ideal or (0, [])
        if (wanted := wanted & ~done) and not node.state.outcome:
            reads, new = self.runs.reads, []
            for runs, state in self.runs.cases(wanted, self._settled, node.state):
                for seat in can_be_topped_up(state):
                    new += self._with_any_waivers(runs, state, top_up, seat)
                for move, is_fair in all_moves(state):
                    if is_fair:
                        new += self._with_any_waivers(runs, state, State.apply, move)
            if reads == self.runs.reads:
                wanted = EVERY & ~done
                new = [(wanted, target) for _, target in new]
            node.ideal = done | wanted, (steps := steps + new)
            for runs, target in new:
                target.sources.append((runs, node))
                node.alive |= runs & target.alive
            if node.alive:
                _spread([node])
        return steps

    def _with_any_waivers(self, runs, state, change, argument):
        def attempt(waived):
            self.waivers.waived, self.waivers.count = waived, 0
            return self._after(state, change, argument), self.waivers.count

        tries = [(runs, ())]
        for runs, waived in tries:  # it grows meanwhile
            for alike, (target, payments) in self.runs.cases(runs, attempt, waived):
                tries += [(alike, (*waived, one)) for one in range(max(waived, default=0) + 1, payments + 1)]
                if isinstance(target, Node):
                    yield alike, target


def _is_a_place(state):
    """Nobody stands at a draw: if it fails, the move before is refused. A way out waives the last crystal."""
    return not (state.awaits_chance or is_out_of_crystals(state) or is_at_the_last_crystal(state))


def _spread(nodes):
    """Whatever leads to a way out has one."""
    while nodes:
        node = nodes.pop()
        for runs, source in node.sources:
            if new := runs & node.alive & ~source.alive:
                source.alive |= new
                nodes.append(source)


def _way_to(node, run):
    """For whoever looks into a disagreement. It is the first way found, which may be for another run."""
    moves = [f"# it is a dead end in run {run}"]
    while node.origin:
        node, move = node.origin
        moves.append(str(move))
    return moves[::-1]


def search(bundle, most_states):
    """Raises `TooLargeError` if the seatings have more states than that between them."""
    mission = Mission(bundle)
    seatings, claims = seatings_of(mission.rules), mission.rules.claims
    winnable, softlock, stops, doomed, dead_ends = {}, {}, {}, {}, {}
    found, lines, locations, states = [False] * len(claims), set(), set(), 0
    for seating in seatings:
        # Those of one size are alike, and the first are the largest: so most that are too large fail early.
        alike = sum(len(other) == len(seating) for other in seatings[len(winnable) :])
        one = Search(mission, seating, (most_states - states) // min(alike, max(2, alike * 2 // 3)))
        name, dead_end = ",".join(seating), one.dead_end()
        winnable[name], softlock[name], stops[name] = one.is_winnable(), bool(dead_end), one.stops
        if dead_end:
            dead_ends[name] = _way_to(*dead_end)
        found = [already or one.finds(claim) for already, claim in zip(found, claims, strict=True)]
        lines |= {flow.place.line for flow in one.flows if flow.place}
        locations |= {location.name for node in one.real if (location := here(node.state))} | one.passed
        states += len(one.nodes)
        with suppress(TooLargeError):
            if winnable[name] and not dead_end:
                doomed[name] = one.can_be_doomed()
    holds = [is_found != claim.is_always for is_found, claim in zip(found, claims, strict=True)]
    return Truth(
        winnable, softlock, stops, doomed, dead_ends, holds, sorted(lines), sorted(locations), states
    )
