"""Run a piece of the runtime on every state at once.

A variable has no value until the code reads it. Then the run forks, once for each value that the variable
is known to take. Each run leaves a row: what it read, what it wrote, and what came of it.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from ....runtime import ContentError, Move, Place
from ....runtime.kernel.state import NONSENSE, nonsense
from ....runtime.kernel.text import listed

T = TypeVar("T")

MOST_VALUES = 20_000
MOST_ROWS = 400_000


class OutOfReachError(Exception):
    """The proof cannot be finished. The message says why, and ends the sentence "unknown, since …"."""


class ImpossibleError(Exception):
    """This run describes nothing that can happen."""


class Budget:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise OutOfReachError(f"the budget of {self.seconds:g} s ran out")


class Fault(NamedTuple):
    """What comes of a run in which the content does something impossible."""

    message: str
    place: Place | None


class Variable:
    """`kin` gives the values that trading can turn one into, in an order that does not depend on which."""

    def __init__(
        self,
        name: str,
        initial: Any,
        values: Iterable[Any] = (),
        kin: Callable[[Any], Sequence[Any]] | None = None,
    ) -> None:
        self.name = name
        self.initial = initial
        self.kin = kin
        self.domain: dict[Any, None] = {}
        self.readers: dict[Traced, None] = {}
        self.sources: dict[Variable, None] = {self: None}
        for value in chain([initial], values):
            self.admit(value)

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def admit(self, value: Any) -> bool:
        """Returns whether the value is new."""
        if value in self.domain:
            return False
        self.domain |= dict.fromkeys(self.kin(value) if self.kin else (value,))
        if len(self.domain) > MOST_VALUES:
            raise OutOfReachError(f"{self.subject} can take more than {MOST_VALUES:,} values")
        return True

    @property
    def subject(self) -> str:
        return f"`{self.name}`"


class Row:
    """One run."""

    __slots__ = ("cues", "effort", "lines", "marks", "reads", "result", "writes")

    def __init__(self) -> None:
        self.reads: dict[Variable, Any] = {}
        self.writes: dict[Variable, Any] = {}
        self.lines: dict[Variable, Place | None] = {}  # where each was written
        self.marks: tuple[Any, ...] = ()  # the content that it came by
        self.cues: tuple[Move, ...] = ()  # what players and chance must do for it
        self.effort = 0  # roughly the crystals that it takes
        self.result: Any = None


class Traced:
    """Some work, with its rows. It is traced again when a variable that it read gains a value."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self.work = work
        self.rows: list[Row] = []
        self.is_traced = False


class Derived(Variable, Traced):
    """A value that is worked out from variables. Whoever reads it forks on it alone, and not on them."""

    def __init__(self, work: Callable[[], Any]) -> None:
        Traced.__init__(self, work)
        self.name, self.kin, self.domain, self.readers, self.sources = "derived", None, {}, {}, {}

    @property
    def subject(self) -> str:
        read = {source.subject: None for row in self.rows for one in row.reads for source in one.sources}
        return f"what is worked out from {listed(list(read)[:3])}"


class Run:
    """A row in the making, and the forks that it takes."""

    __slots__ = ("forks", "row", "taken", "traced")

    def __init__(self, traced: Traced, forks: list[list[Any]]) -> None:
        self.traced = traced
        self.forks = forks  # for each, the options and the number of the one in hand
        self.taken = 0
        self.row = Row()


class Tracer:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.place: Place | None = None
        self.run = Run(Traced(lambda: None), [])
        self.due: dict[Traced, None] = {}
        self._derived: dict[Hashable, Derived] = {}

    # For the work that is being traced

    def fork(self, options: Iterable[T]) -> T:
        run = self.run
        if run.taken == len(run.forks):
            choices = list(options)
            if not choices:
                raise ImpossibleError
            run.forks.append([choices, 0])
        choices, number = run.forks[run.taken]
        run.taken += 1
        option: T = choices[number]
        return option

    @property
    def has_branched(self) -> bool:
        run = self.run
        return bool(run.row.writes) or any(len(options) > 1 for options, _ in run.forks[: run.taken])

    def read(self, variable: Variable, among: Iterable[Any] | None = None) -> Any:
        """With `among`, the runs in which it has another value are left out."""
        row = self.run.row
        known = row.writes if variable in row.writes else row.reads
        if variable not in known:
            variable.readers[self.run.traced] = None
            domain = variable.domain
            known[variable] = self.fork(domain if among is None else [one for one in among if one in domain])
        elif among is not None and known[variable] not in among:
            raise ImpossibleError
        return known[variable]

    def write(self, variable: Variable, value: Any) -> None:
        self.run.row.writes[variable] = value
        self.run.row.lines[variable] = self.place

    def widen(self, variable: Variable, values: Iterable[Any]) -> None:
        if any([variable.admit(value) for value in values]):  # noqa: C419  # each must be admitted
            self.due |= variable.readers

    def derived(self, key: Hashable, work: Callable[[], Any]) -> Derived:
        if key not in self._derived:
            self._derived[key] = Derived(work)
            self.trace(self._derived[key])
        return self._derived[key]

    def value_of(self, derived: Derived) -> Any:
        if not derived.sources.keys().isdisjoint(self.run.row.writes):
            derived.readers[self.run.traced] = None
            return derived.work()  # its rows tell of the state before this run
        value = self.read(derived)
        if type(value) is Fault:
            raise ContentError(*value)
        return value

    # Tracing

    def finish(self) -> None:
        """Trace until no variable gains a value."""
        while self.due:
            # What is new comes first, since it may give the others more values yet.
            batch: list[Traced] = [traced for traced in self.due if isinstance(traced, Derived)]
            batch += [
                traced for traced in self.due if not traced.is_traced and not isinstance(traced, Derived)
            ]
            for traced in batch or list(self.due):
                del self.due[traced]
                self.trace(traced)

    def trace(self, traced: Traced) -> None:
        outer, rows = self.run, []
        forks: list[list[Any]] = []
        for count in range(MOST_ROWS):
            if not count % 64:
                self.budget.check()
            self.run = run = Run(traced, forks)
            try:
                run.row.result = attempt(traced.work)
                rows.append(run.row)
            except ImpossibleError:
                pass
            while forks and forks[-1][1] + 1 == len(forks[-1][0]):
                forks.pop()
            if not forks:
                break
            forks[-1][1] += 1
        else:
            raise OutOfReachError(f"the line at {self.place} can go more than {MOST_ROWS:,} ways")
        self.run, traced.rows, traced.is_traced = outer, rows, True
        self._spread(traced)

    def _spread(self, traced: Traced) -> None:
        for row in traced.rows:
            for variable, value in row.writes.items():
                if value not in variable.domain:
                    self.widen(variable, [value])
        if isinstance(traced, Derived):
            before = len(traced.domain), len(traced.sources)
            for row in traced.rows:
                traced.admit(row.result)
            for variable in {variable: None for row in traced.rows for variable in row.reads}:
                traced.sources |= variable.sources
            if before != (len(traced.domain), len(traced.sources)):
                self.due |= traced.readers


def attempt(work: Callable[[], Any]) -> Any:
    """Most faults come of values that no game has together. Only one that can be reached is reported."""
    try:
        return work()
    except ContentError as error:
        return Fault(error.message, error.place)
    except RecursionError:
        raise OutOfReachError("the content is nested too deeply") from None
    except (*NONSENSE, StopIteration) as error:
        return Fault(nonsense(error).message, None)
