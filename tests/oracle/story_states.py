"""The states that some scenes come to in the real runtime, each kept once."""

from questwright.runtime import ContentError, view
from questwright.runtime.common.riddles import Riddle
from questwright.runtime.kernel.machine import TABLE, unwound

from .search import DEEPEST_STACK, STOPS, TooLargeError

START = "hall"


def moves_in(state):
    """Each with whether it is no guess."""
    if state.outcome:
        return []
    question, env = state.question(TABLE)
    moves = question.candidates(state, env) if isinstance(question, Riddle) else state.moves()
    return [(move, not question.is_guess(state, env, move)) for move in moves]


class StoryStates:
    def __init__(self, most_states):
        self.states, self.queue, self._room, self.stops = {}, [], most_states, False

    def spend(self, room):
        self._room -= room
        if self._room < 0:
            raise TooLargeError

    def key(self, state):
        """Or `STOPS`."""
        try:
            for seat in () if state.outcome or state.awaits_chance else state.seats:
                view(state, seat)
        except ContentError:
            self.stops = True
            return STOPS
        if (key := state.key()) in self.states:
            return key
        if sum(1 for _ in unwound(state.stacks.get(TABLE))) > DEEPEST_STACK:
            raise TooLargeError
        self.spend(1)
        self.states[key] = state
        self.queue.append(key)
        return key

    def after(self, key, move, trail=None):
        state = self.states[key].copy()
        state.trail = trail
        try:
            state.apply(move)
        except ContentError:
            self.stops = True
            self.spend(500 * (state.budget <= 0))  # it went round and round
            return STOPS
        return self.key(state)
