"""Run a piece of code once for each mix of the values that it reads.

A variable has no value until the code reads it. Then the run forks, once for each value that the variable is
known to take, and again whenever it gains one. Each run leaves a row: what it read, and what it changed.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from ....runtime import ContentError, Place, State
from ....runtime.kernel.state import NONSENSE, nonsense
from ..budget import Budget, OutOfReachError

T = TypeVar("T")

MOST_VALUES = 20_000
MOST_ROWS = 300_000


class Lifetime(Enum):
    LASTING = "it is part of the state between visits"
    SCRATCH = "it is back at its initial value between visits"
    FLEETING = "it is back at its initial value whenever the game waits"
    UNTRACKED = "it may have any value at any time"
    GHOST = "no game has it: it says what a way out has done so far"
    MODE = "it says which game is meant, and never changes"


class Fault(NamedTuple):
    """The content does something impossible."""

    message: str
    place: Place | None


class Beyond(NamedTuple):
    """The tracer cannot follow, so anything may happen from here. `reason` ends "unknown, since …"."""

    reason: str


class BeyondError(Exception):
    pass


class NoSuchRunError(Exception):
    """The run describes nothing that can happen."""


class LeftOutError(NoSuchRunError):
    """It leaves no gap: no game has these values together, or the run is made again once there is a value."""


OVERFLOW = Beyond("too many values")  # stands for the values of a variable that are not followed


class Traced:
    def __init__(
        self,
        name: str,
        initial: Any,
        kind: Lifetime = Lifetime.LASTING,
        values: Iterable[Any] = (),
        observe: Callable[[State], Any] | None = None,
    ) -> None:
        self.name, self.initial, self.kind = name, initial, kind
        self.family = name  # its name for every seat and size of party
        self.observe = observe  # its value in a real game, if it has one
        self.values: dict[Any, int] = dict.fromkeys((initial, *values), 0)  # each with its steps from these
        self.most_steps: int | None = None  # for one that could grow without end
        self.fits: Callable[[Any], bool] | None = None  # for the same
        self.can_be: Callable[[Any], bool] | None = None  # no game gives it any other value
        self.companions: list[Traced] = []  # it means little without them
        self.readers: list[tuple[Trace, tuple[Any, ...]]] = []

    def __repr__(self) -> str:
        return f"<{self.name}>"


class Row:
    """One run."""

    __slots__ = ("adds", "cleared", "guard", "reads", "result", "writes")

    def __init__(self) -> None:
        self.reads: dict[Traced, Any] = {}
        self.writes: dict[Traced, Any] = {}
        self.adds: dict[Traced, Sequence[int]] = {}  # any one of these amounts, as far as its values go
        self.cleared: tuple[dict[Any, Traced], ...] = ()  # these go back to their initial values first
        self.guard: int | None = None  # of a move: how many of the reads made it legal
        self.result: Any = None

    @property
    def has_changed_something(self) -> bool:
        return bool(self.writes or self.adds or self.cleared)


class Trace:
    """Some work, with its rows by result."""

    def __init__(self, work: Callable[[], Any], place: Place | None = None) -> None:
        self.work, self.place = work, place
        self.rows: dict[Any, list[Row]] = {}
        self.listeners: list[Callable[[Any], None]] = []  # they are told of each result
        self.runs = 0
        self.has_gaps = False  # some values that a game may have lead to no row
        self.only: dict[Traced, Container[Any]] = {}  # the values that some variables can have when it runs


class Derived(Traced):
    """A value that is worked out from others. Whoever reads it forks on it alone, and not on them."""

    def __init__(self, trace: Trace, supposing: tuple[Traced, Any] | None) -> None:
        super().__init__("derived", None)
        self.values = {}
        self.trace, self.supposing = trace, supposing

    @cached_property
    def has_gaps(self) -> bool:
        """Once all is traced."""
        read = {one for rows in self.trace.rows.values() for row in rows for one in row.reads}
        return (
            self.trace.has_gaps
            or not self.values
            or any(type(one) is Derived and one.has_gaps for one in read)
        )


class Tracer:
    def __init__(self, budget: Budget, before_each_run: Callable[[], None]) -> None:
        self.budget, self._before_each_run = budget, before_each_run
        self.row = Row()
        self.derived: dict[Hashable, Derived] = {}
        self.trace = Trace(lambda: None)
        self._due: list[tuple[Trace, tuple[Any, ...]]] = []
        self._taken: tuple[Any, ...] = ()  # the way that the run in hand goes at each fork
        self.forks = 0  # that it has come to

    # For the work that is being traced

    def fork(self, options: Sequence[T]) -> T:
        if self.forks == len(self._taken):
            if not options:
                raise NoSuchRunError
            self._due += [(self.trace, (*self._taken, option)) for option in options[:0:-1]]
            self._taken += (options[0],)
        option: T = self._taken[self.forks]
        self.forks += 1
        return option

    def any_value_of(self, variable: Traced) -> Any:
        if self.forks == len(self._taken):
            variable.readers.append((self.trace, self._taken))
            if not variable.values:
                raise LeftOutError
            only = self.trace.only.get(variable)
            return self.fork(
                [one for one in variable.values if one in only] if only else list(variable.values)
            )
        return self.fork(())

    def peek(self, variable: Traced) -> Any:
        """Its value, which may be `OVERFLOW`."""
        row = self.row
        if variable in row.writes:
            return row.writes[variable]
        if any(variable in cleared.values() for cleared in row.cleared):
            return variable.initial
        if variable not in row.reads:
            row.reads[variable] = self.any_value_of(variable)
        if variable in row.adds:
            sums = [row.reads[variable] + amount for amount in row.adds.pop(variable)]
            row.writes[variable] = within(variable, self.fork(sums))
            return row.writes[variable]
        return row.reads[variable]

    def read(self, variable: Traced) -> Any:
        value = self.peek(variable)
        if value is OVERFLOW:
            raise BeyondError(overflow_of(variable).reason)
        if type(value) is Fault:
            raise ContentError(*value)
        if type(value) is Beyond:
            raise BeyondError(value.reason)
        return value

    def write(self, variable: Traced, value: Any) -> None:
        self.row.adds.pop(variable, None)
        self.row.writes[variable] = value

    def add(self, variable: Traced, amounts: Sequence[int]) -> None:
        """For a variable whose values are a range that is known beforehand. It does not fork."""
        row = self.row
        if variable.kind is Lifetime.UNTRACKED:
            return
        if variable in row.writes or variable in row.adds or row.cleared:
            self.write(variable, within(variable, self.read(variable) + self.fork(amounts)))
        else:
            row.adds[variable] = amounts

    def derive(
        self, key: Hashable, work: Callable[[], Any], supposing: tuple[Traced, Any] | None = None
    ) -> Derived:
        """The key must say all that the work depends on, but for the variables."""
        derived = self.derived.get(key)
        if derived is None:
            derived = self.derived[key] = Derived(self.begin(work, self.trace.place), supposing)
            derived.trace.listeners.append(lambda value: self.admit(derived, value))
        return derived

    # Tracing

    def begin(self, work: Callable[[], Any], place: Place | None) -> Trace:
        trace = Trace(work, place)
        self._due.append((trace, ()))
        return trace

    def admit(self, variable: Traced, value: Any, steps: int = 0) -> None:
        if value not in variable.values:
            variable.values[value] = steps
            self._due += [
                (trace, (*taken, value))
                for trace, taken in variable.readers
                if variable not in trace.only or value in trace.only[variable]
            ]

    def finish(self) -> None:
        """Trace until no variable gains a value."""
        while self._due:
            self.trace, self._taken = self._due.pop()
            trace, self.forks, self.row = self.trace, 0, Row()
            trace.runs += 1
            if not trace.runs % 64:
                self.budget.check()
                if trace.runs > MOST_ROWS:
                    where = f"the line at {trace.place}" if trace.place else "a rule"
                    raise OutOfReachError(f"{where} can go more than {MOST_ROWS:,} ways")
            self._before_each_run()
            try:
                self.row.result = _attempt(trace.work)
            except LeftOutError:
                continue
            except NoSuchRunError:
                trace.has_gaps = True
                continue
            if type(self.row.result) in (Fault, Beyond):
                self.row.writes, self.row.adds, self.row.cleared = {}, {}, ()
            if all(not one.can_be or one.can_be(value) for one, value in self.row.writes.items()):
                self._keep(trace, self.row)

    def _keep(self, trace: Trace, row: Row) -> None:
        for variable, value in row.writes.items():
            if value not in variable.values:
                steps = variable.values[row.reads[variable]] + 1 if variable in row.reads else 0
                if not _is_followed(variable, value, steps):
                    value = row.writes[variable] = OVERFLOW
                self.admit(variable, value, steps)
        if row.result in trace.rows:
            trace.rows[row.result].append(row)
        else:
            trace.rows[row.result] = [row]
            for listener in list(trace.listeners):
                listener(row.result)


def overflow_of(variable: Traced) -> Beyond:
    return Beyond(f"`{variable.name}` can take too many values")


def within(variable: Traced, number: int) -> int:
    return int(max(min(variable.values), min(number, max(variable.values))))


def _is_followed(variable: Traced, value: Any, steps: int) -> bool:
    return (
        len(variable.values) < MOST_VALUES
        and (variable.most_steps is None or steps <= variable.most_steps)
        and (variable.fits is None or variable.fits(value))
    )


def _attempt(work: Callable[[], Any]) -> Any:
    """Most faults come of values that no game has together. Only one that can be reached counts."""
    try:
        return work()
    except ContentError as error:
        return Fault(error.message, error.place)
    except BeyondError as error:
        return Beyond(str(error))
    except RecursionError:
        return Beyond("the content is nested too deeply")
    except (AttributeError, NotImplementedError) as error:  # a stand-in may lack what a real state has
        return Beyond(f"a rule cannot be traced ({error})")
    except (*NONSENSE, StopIteration) as error:
        return Fault(nonsense(error).message, None)
