"""Search all the runs of a mission at once, and yet exactly.

A set of runs is a number whose bit N stands for run N. A move is made in one run. Each expression that
reads `run` on the way is also worked out for the others, and the move then counts for all runs in which
each had the same value.
"""

from questwright.runtime import ContentError
from questwright.runtime.language import VOCABULARY
from questwright.runtime.missions.mission import LAST_RUN, RUN
from questwright.runtime.words.expressions import BuiltIn, walk

from .sparing import SparingLinker

FIRST, LAST = 1 << 1, 1 << LAST_RUN
EVERY = 2 * LAST - FIRST
_RUN = next(BuiltIn(key) for key, value in VOCABULARY.values_of[""].items() if value.name == "run")


def following(runs):
    """The runs that starting over leads to. The last one follows itself."""
    return (runs << 1 & EVERY) | (runs & LAST)


def lowest(runs):
    return (runs & -runs).bit_length() - 1


class Runs(SparingLinker):
    """A linker whose expressions note which runs they cannot tell apart."""

    def __init__(self, *, at_once=True):
        super().__init__(lambda state: state.rules.crystals.spares_the_next())
        self.content.recalls_facts = False
        self.at_once = at_once  # or else each state has its own run
        self.matter = False  # something reads `run`
        self.reads = 0
        self.now, self.alike = 1, EVERY
        self._is_linking = self._is_comparing = False

    def cases(self, runs, work, *arguments):
        """The result of the work in each set of runs for which it goes the same way."""
        while runs:
            self.now, self.alike = lowest(runs), runs
            result = work(*arguments)
            alike = self.alike
            yield alike, result
            runs &= ~alike

    def getter(self, expression):
        if not self.at_once or self._is_linking or _RUN not in walk(expression):
            return super().getter(expression)
        self.matter = self._is_linking = True
        get = super().getter(expression)
        self._is_linking = False
        return lambda state, env: get(state, env) if self._is_comparing else self._compared(get, state, env)

    def _compared(self, get, state, env):
        def value_in(run):
            state.values[RUN] = run
            try:
                return get(state, env)
            except ContentError:
                return ContentError

        self.reads += 1
        self._is_comparing = True
        try:
            value = value_in(self.now)
            for run in range(self.now + 1, self.alike.bit_length()):
                if self.alike >> run & 1 and value_in(run) != value:
                    self.alike ^= 1 << run
            state.values[RUN] = self.now
            return get(state, env)
        finally:
            self._is_comparing = False
