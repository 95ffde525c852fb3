"""Visit every state of some scenes, move by move, and have a linear program find the chance of a win."""

from collections import defaultdict
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from scipy.optimize import linprog
from scipy.sparse import dok_array

from questwright.runtime import ContentError, State

from .search import STOPS, TooLargeError
from .story_slips import SlipSearch
from .story_states import START, StoryStates, moves_in


class StoryTruth(NamedTuple):
    winnable: dict[str, bool]  # these by seating, such as "ann,bob"
    softlock: dict[str, bool]
    stops: dict[str, bool]
    doomed: dict[str, bool]  # where one can win and cannot get stuck, and the states are few enough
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


class StorySearch(StoryStates):
    """Of one seating."""

    def __init__(self, game, seating, most_states):
        super().__init__(most_states)
        self.steps, self.flows = {STOPS: []}, set()
        try:
            self.start = self.key(State.at_start(game.content, game.playable(START), seating, 0, self.flows))
        except ContentError:
            self.start, self.stops = STOPS, True
        for key in self.queue:
            self.steps[key] = list(self._steps(key))
        self.asked = {
            key for key, state in self.states.items() if not state.outcome and not state.awaits_chance
        }
        self.ends = {key for key, state in self.states.items() if state.outcome}
        self.wins = {key for key in self.ends if self.states[key].outcome.won}
        spinning = self.states.keys() - self._leading_to({STOPS, *self.asked, *self.ends})
        self.stops |= bool(spinning)  # luck draws for ever, until the rules give up

    def _steps(self, key):
        state = self.states[key]
        weights = dict(state.chances()) if state.awaits_chance else {}
        for move, is_fair in moves_in(state):
            yield Step(self.after(key, move, self.flows), weights.get(move, 1), is_fair)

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
        truth.stops[name], truth.chance[name] = one.stops, one.chance()
        with suppress(TooLargeError):
            if truth.winnable[name] and not truth.softlock[name]:
                truth.doomed[name] = SlipSearch(game, seating, 2 * most_states).has_a_slip()
        lines = sorted(
            {
                *truth.lines,
                *(flow.place.line for flow in one.flows if flow.place and not flow.name.startswith("std.")),
            }
        )
        truth = truth._replace(lines=lines, states=truth.states + len(one.states))
    return truth
