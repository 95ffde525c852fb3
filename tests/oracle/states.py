"""A mission in the real runtime, with a stand-in for its clocks, and what a search asks of its states."""

import re
from itertools import permutations

from questwright.runtime import ContentError, State
from questwright.runtime.clocks.clock import PlayClock
from questwright.runtime.common.endings import ENDING
from questwright.runtime.common.questions import May
from questwright.runtime.kernel.flows import Flow
from questwright.runtime.kernel.machine import TABLE, unwound
from questwright.runtime.kernel.variables import BUILT_IN
from questwright.runtime.missions.agents import AWAY, HELD
from questwright.runtime.missions.crystals import RETURN_CARD, VORTEX
from questwright.runtime.missions.exploring import FREE_EXPLORATION
from questwright.runtime.missions.mission import LAST_RUN, RUN
from questwright.runtime.missions.transition import IN_TRANSITION

from .moves import question_of
from .runs import Runs

JAMMED = "jammed"  # the name of a clock that no deal passes; any other must be one that some deal does
OUT_OF_CRYSTALS = ("Every agent has lost control", "Nobody can pay to travel")
# These are read only within the move that sets them.
RESULTS = ("the last check's result", "the latest result")
RUN_READ = "['value', 'run in mission']"
EARLY_RUN = rf"'==', {re.escape(RUN_READ)}, [12]\]"  # to this, all runs from the third on are alike


class Mission:
    def __init__(self, bundle):
        source = repr(bundle["declarations"])
        # Where a card can begin a run, the run is part of the state.
        counts_runs = "{'next_run'" in source and RUN_READ in source
        self.runs = Runs(at_once=not counts_runs)
        self._last_run = LAST_RUN if RUN_READ in re.sub(EARLY_RUN, "", source) else 3
        self.content = self.runs.link(bundle["declarations"])
        self.rules = next(one for one in self.content.things.values() if one.kind.name == "mission")
        assert all(host.azrak != 1 for host in self.rules.hosts), "see paying.py"
        for step in self.runs.made.values():
            if isinstance(step, PlayClock):
                _stand_in_for(step)
        variables = self.content.variables
        self.wording_can_fail = bool(re.search(r"'[*/%]'", source))
        idle = [index for index, variable in enumerate(variables) if variable.name in RESULTS]
        idle += [] if counts_runs else [RUN]
        # Crystals on the return card never come back, and those on the map only through `cover`.
        if "return_card" not in source:
            idle.append(RETURN_CARD)
            if "'cover'" not in source:
                idle += [location.crystal for location in self.rules.locations]
        self._idle = [(index, variables[index].initial) for index in idle]
        self._discards = [
            one.pile.discards for one in self.content.things.values() if one.kind.name == "deck"
        ]

    def start(self, seating, trail):
        return State.at_start(self.content, self.rules, seating, 0, trail)

    def key(self, state):
        """Makes the state forget what has no bearing on its future."""
        values = state.values
        assert values[VORTEX] >= 0
        values[RETURN_CARD] = min(values[RETURN_CARD], self.rules.box)
        values[RUN] = min(values[RUN], self._last_run)
        for index, initial in self._idle:
            values[index] = initial
        for seat in range(len(state.seats)):  # whoever is away or has left explores no more in this visit
            if values[AWAY + seat] or values[IN_TRANSITION]:
                values[FREE_EXPLORATION + seat] = False
        for index in self._discards:
            if len(values[index]) > 1:
                values[index] = tuple(sorted(values[index]))
        return state.key()


def _stand_in_for(play):
    """The players choose the result. Nobody else moves meanwhile."""
    best = play.failed if play.clock.name == JAMMED else play.passed
    attempt = May(lambda state, env: (), best or Flow("nothing"))
    attempt.otherwise, attempt.patient = play.failed, False
    play._flow = Flow("a clock", attempt)


def seatings_of(rules):
    """The largest first."""
    return [
        seating for size in (4, 3, 2) for seating in permutations([host.name for host in rules.hosts], size)
    ]


def legacy(state):
    """All that can outlast starting over, and more: the content's own variables."""
    return state.values[RUN], *state.values[len(BUILT_IN) :]


def is_ending(state):
    return bool(state.outcome and state.outcome.ending)


def is_won(state):
    return bool(state.outcome and state.outcome.won)


def is_out_of_crystals(state):
    """Also while the `failure:` block is still being read."""
    return state.values[ENDING] in OUT_OF_CRYSTALS


def is_quiet(state):
    """Whether claims are looked at: at an ending, or when nobody holds a card or is to take one on entering,
    and no block is under way."""
    if state.outcome:
        return is_ending(state)
    return (
        len(state.stacks) == 1
        and not any(state.values[HELD : HELD + len(state.seats)])
        and not any(frame[0].place for frame in unwound(state.stacks[TABLE]))
        and state.moves()[0].verb != "read"
    )


def can_be_shown(state):
    """Whether each question's prompt and menu can be worded."""
    asked = None
    try:
        for move in () if state.awaits_chance else state.moves():
            question, env = question_of(state, move)
            if (question, env) != asked:
                asked = question, env
                question.prompt(state, env)
            question.label(state, env, move)
    except ContentError:
        return False
    return True
