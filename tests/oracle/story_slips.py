"""Whether a step costs the win in some scenes, as `docs/proving.md` and `docs/proving-scenes.md` define that.

There is hope where a game without guesses wins, if it may leave out `fateful` lines. A slip is a move or a
draw outside those blocks, from hope to none, whichever are left out. It counts if players are then asked.
If a block leaves the scene first, it counts only where that would keep hope without other lines, or a price.
"""

from collections import defaultdict
from typing import NamedTuple

from questwright.runtime import State
from questwright.runtime.kernel.flows import YIELD, Flow
from questwright.runtime.kernel.machine import TABLE, unwound

from .search import STOPS
from .sparing import SparingLinker, is_plain, optional
from .story_states import START, StoryStates, moves_in

SPARED, UNDONE = "a fateful line", "another line, or a price, in a scene with a fateful `go`"


class _Price:
    """One that may be left unpaid."""

    def __init__(self, cost, is_undone):
        self._cost, self._is_undone = cost, is_undone

    def __getattr__(self, name):
        return getattr(self._cost, name)

    def at(self, state, env):
        return _Price(self._cost.at(state, env), self._is_undone)

    def then(self, flow, env):
        return (flow, env) if self._is_undone(None) else self._cost.then(flow, env)


class _Lines(SparingLinker):
    def __init__(self):
        super().__init__(lambda state: self._is_left_out(SPARED))
        self.begin((), ())

    def begin(self, kinds, left_out):
        """A move, in which the lines of these kinds are numbered as they come."""
        self.kinds, self.left_out, self.count, self.has_left = kinds, left_out, 0, False

    def is_within_fate(self, state):
        return any(frame[0] in self.fateful for frame in unwound(state.stacks.get(TABLE)))

    def _is_left_out(self, kind):
        self.count += (may_be := kind in self.kinds)
        return may_be and self.count in self.left_out

    def _is_undone(self, state):
        return not self.has_left and self._is_left_out(UNDONE)

    def _note_leaving(self, state, env):
        self.has_left |= self.is_within_fate(state)

    def build(self, node):
        if node.word.role == "declaration":
            blocks = [one for one in node.walk() if one.word.key == "fateful"]
            self._has_a_go = any(one.word.key == "go to scene" for block in blocks for one in block.walk())
        made = super().build(node)
        if node.word.key in ("go to scene", "end"):
            leaving = Flow("leaving", lambda state, env: YIELD, self._note_leaving, made)  # to see the stack
            return lambda state, env: leaving
        return made

    def _inner(self, node):
        made = super()._inner(node)
        if self.depth or not self._has_a_go:
            return made
        if node.word.key in ("may", "option") and "price" in node:
            made.cost = _Price(made.cost, self._is_undone)
        return optional(made, self._is_undone) if is_plain(node, made) else made


class _Way(NamedTuple):
    target: object  # a state's key, or `STOPS`
    has_left: bool  # a `fateful` block has left the scene, or ended the game


class SlipSearch(StoryStates):
    """Of one seating that can win."""

    def __init__(self, game, seating, most_states):
        super().__init__(most_states)
        self._lines = _Lines()
        content = self._lines.link(game.bundle["declarations"])
        self.key(State.at_start(content, content.things[START], seating, 0))
        for key in self.queue:
            for move, _ in self._moves(key):
                self._ways(key, move)
        self._real = list(self.queue)
        self._outcomes = {self.states[key].outcome for key in self._real}
        self._sources, self._hopeful, self._searched = defaultdict(list), set(), {STOPS}

    def _moves(self, key):
        return [] if key is STOPS else moves_in(self.states[key])

    def _ways(self, key, move, *kinds):
        """With each choice of the lines of these kinds left out."""
        lines, tries, ways = self._lines, [()], []
        for left_out in tries:
            lines.begin(kinds, left_out)
            ways.append(_Way(self.after(key, move), lines.has_left))
            self.spend(len(left_out) / 4 + lines.count // 100)
            tries += [(*left_out, one) for one in range(max(left_out, default=0) + 1, lines.count + 1)]
        return ways

    def _is_won(self, key):
        """A scene that runs out only for want of its `go` or `end` is no win."""
        outcome = self.states[key].outcome
        return outcome and outcome.won and (outcome.ending or outcome in self._outcomes)

    def _has_hope(self, start):
        due, found = [start], []
        while due:
            if (key := due.pop()) in self._searched:
                continue
            self._searched.add(key)
            fair = (move for move, is_fair in self._moves(key) if is_fair)
            targets = {way.target for move in fair for way in self._ways(key, move, SPARED)}
            for target in targets:
                self._sources[target].append(key)
            found += [key] * bool(self._is_won(key) or targets & self._hopeful)
            due += targets
        while found:
            if (key := found.pop()) not in self._hopeful:
                self._hopeful.add(key)
                found += self._sources[key]
        return start in self._hopeful

    def has_a_slip(self):
        return any(
            self._is_a_slip(key, move)
            for key in self._real
            if self._has_hope(key) and not self._lines.is_within_fate(self.states[key])
            for move, _ in self._moves(key)
        )

    def _is_a_slip(self, key, move):
        if any(self._has_hope(way.target) for way in self._ways(key, move, SPARED)):
            return False
        may_leave = any(
            way.has_left and self._has_hope(way.target)
            for way in self._rest_of(self._ways(key, move, SPARED, UNDONE), False, SPARED, UNDONE)
        )
        return self._is_asked_in_vain(self._ways(key, move), may_leave)

    def _rest_of(self, ways, may_leave, *kinds):
        """Those ways, and the others until players are asked outside `fateful` blocks."""
        seen = set(ways)
        for way in ways:
            yield way
            if (may_leave or not way.has_left) and way.target is not STOPS and not self._is_over(way.target):
                onward = (self._ways(way.target, move, *kinds) for move, _ in self._moves(way.target))
                ways += (new := {one for some in onward for one in some} - seen)
                seen |= new

    def _is_over(self, key):
        state = self.states[key]
        return not state.awaits_chance and not self._lines.is_within_fate(state)

    def _is_asked_in_vain(self, ways, may_leave):
        """A question within a `fateful` block counts if the game can then be lost outside it."""
        for key, has_left in self._rest_of(ways, may_leave):
            if key is STOPS or (has_left and not may_leave) or self._has_hope(key):
                continue
            state = self.states[key]
            if not (state.outcome or state.awaits_chance) and (
                self._is_over(key) or self._is_lost_after(key)
            ):
                return True
        return False

    def _is_lost_after(self, key):
        rest = self._rest_of([_Way(key, has_left=False)], False)
        outcomes = (self.states[one].outcome for one, has_left in rest if one is not STOPS and not has_left)
        return any(outcome and not outcome.won for outcome in outcomes)
