"""Visit every state of some scenes, move by move, and have a linear program find the chance of a win."""

from collections import defaultdict
from itertools import permutations
from typing import NamedTuple

from scipy.optimize import linprog
from scipy.sparse import dok_array

from questwright.runtime import ContentError, State, view
from questwright.runtime.common.riddles import Riddle
from questwright.runtime.kernel.machine import TABLE, unwound

from .search import DEEPEST_STACK, TooLargeError

START, STOPS = "hall", "play stops"


class StoryTruth(NamedTuple):
    winnable: dict[str, bool]  # these by seating, such as "ann,bob"
    softlock: dict[str, bool]
    stops: dict[str, bool]
    doomed: dict[str, bool]
    chance: dict[str, float]
    lines: list[int]  # of the blocks that were run
    states: int
    claims: tuple[()] = ()

    @property
    def verdicts(self):
        return {
            "winnable": all(self.winnable.values()),
            "softlock": any(self.softlock.values()),
            "stops": any(self.stops.values()),
        }


class Step(NamedTuple):
    target: object  # a state's key, or `STOPS`
    weight: int
    is_fair: bool
    is_fateful: bool


class StorySearch:
    """Of one seating."""

    def __init__(self, game, seating, most_states):
        nodes = (node for declaration in game.declared.values() for node in declaration.walk())
        self.fateful = {game.block_of(node) for node in nodes if node.word.key == "fateful"}
        self.states, self.steps, self.flows, self.room = {}, {STOPS: []}, set(), most_states
        self.queue, self.stops = [], False
        try:
            self.start = self._key(State.at_start(game.content, game.playable(START), seating, 0, self.flows))
        except ContentError:
            self.start, self.stops = STOPS, True
        for key in self.queue:
            self.steps[key] = list(self._steps(self.states[key]))
        self.asked = {
            key for key, state in self.states.items() if not state.outcome and not state.awaits_chance
        }
        self.ends = {key for key, state in self.states.items() if state.outcome}
        self.wins = {key for key in self.ends if self.states[key].outcome.won}
        spinning = self.states.keys() - self._leading_to({STOPS, *self.asked, *self.ends})
        self.stops |= bool(spinning)  # luck draws for ever, until the rules give up

    def _key(self, state):
        try:
            for seat in () if state.outcome or state.awaits_chance else state.seats:
                view(state, seat)
        except ContentError:
            self.stops = True
            return STOPS
        if (key := state.key()) not in self.states:
            self.states[key], self.room = state, self.room - 1
            self.queue.append(key)
            if self.room < 0 or sum(1 for _ in unwound(state.stacks.get(TABLE))) > DEEPEST_STACK:
                raise TooLargeError
        return key

    def _steps(self, state):
        if state.outcome:
            return
        question, env = state.question(TABLE)
        moves = question.candidates(state, env) if isinstance(question, Riddle) else state.moves()
        for move, weight in state.chances() if state.awaits_chance else [(move, 1) for move in moves]:
            after = state.copy()
            after.trail = ran = set()
            try:
                after.apply(move)
                target = self._key(after)
            except ContentError:
                target, self.stops = STOPS, True
                self.room -= 500 * (after.budget <= 0)  # it went round and round
            self.flows |= ran
            running = {*ran, *(frame[0] for frame in unwound(state.stacks[TABLE]))}
            yield Step(target, weight, not question.is_guess(state, env, move), bool(running & self.fateful))

    def _leading_to(self, goal):
        sources, found, pending = defaultdict(list), set(goal), list(goal)
        for key, steps in self.steps.items():
            for step in steps:
                sources[step.target] += [key] * step.is_fair
        for key in pending:
            pending += [one for one in dict.fromkeys(sources[key]) if one not in found]
            found.update(sources[key])
        return found

    def is_winnable(self):
        return self.start in self._leading_to(self.wins)

    def can_get_stuck(self):
        return not self.asked <= self._leading_to(self.ends)

    def can_be_doomed(self):
        """From a question with hope, or the start, to one without, by no `fateful` block."""
        hopeful = self._leading_to(self.wins)
        pending = [self.start, *(self.asked & hopeful)]
        seen = set(pending)
        for key in pending:
            new = {step.target for step in self.steps[key] if not step.is_fateful} - seen
            seen |= new
            pending += new
        return not seen & self.asked <= hopeful

    def chance(self):
        """The least chances that are no less than what each choice, or the mean of a draw, leads to."""
        numbers = {key: number for number, key in enumerate(self._leading_to(self.wins))}
        if self.start not in numbers:
            return 0.0
        rows = []
        for key in numbers.keys() - self.wins:
            steps = [step for step in self.steps[key] if step.is_fair]
            for some in [steps] if self.states[key].awaits_chance else zip(steps):
                total = sum(step.weight for step in some)
                rows.append([(key, -1), *((step.target, step.weight / total) for step in some)])
        matrix = dok_array((len(rows) + 1, len(numbers)))
        for row, terms in enumerate(rows):
            for key, factor in terms:
                if key in numbers:
                    matrix[row, numbers[key]] += factor
        limits = [(int(key in self.wins), 1) for key in numbers]
        return float(
            linprog([1] * len(numbers), matrix, [0] * (len(rows) + 1), bounds=limits).x[numbers[self.start]]
        )


def search_story(game, most_states):
    """Raises `TooLargeError` if the seatings have more states than that between them."""
    truth, company = StoryTruth({}, {}, {}, {}, {}, [], 0), game.playable(START).company
    for seating in (one for size in range(len(company), 0, -1) for one in permutations(company, size)):
        one, name = StorySearch(game, seating, most_states - truth.states), ",".join(seating)
        truth.winnable[name], truth.softlock[name] = one.is_winnable(), one.can_get_stuck()
        truth.stops[name], truth.doomed[name], truth.chance[name] = (
            one.stops,
            one.can_be_doomed(),
            one.chance(),
        )
        lines = sorted(
            {
                *truth.lines,
                *(flow.place.line for flow in one.flows if flow.place and not flow.name.startswith("std.")),
            }
        )
        truth = truth._replace(lines=lines, states=truth.states + len(one.states))
    return truth
