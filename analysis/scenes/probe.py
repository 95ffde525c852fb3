"""Run one step of the runtime on a state whose values are made up as the step reads them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from enum import Enum
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar

from ...runtime import ContentError, Move, State
from ...runtime.common.riddles import Riddle
from ...runtime.kernel.events import PUBLIC
from ...runtime.kernel.flows import ASK, RESET, YIELD, Draw, Env, Flow, Frame, Jump, Question, Result, Step
from ...runtime.kernel.machine import TABLE, following, unwound
from ...runtime.kernel.state import NONSENSE, STAGE, nonsense
from ...runtime.kernel.variables import BUILT_IN
from ...runtime.scenes.script import CURRENT
from .cells import StateCell
from .chart import GUESS, LEFT_BY_FATE, PointKind
from .linking import SceneLinker

_Value = TypeVar("_Value")

_DEEPEST_STACK = 100


class Standing(NamedTuple):
    """Where a game stands: the table's stack, and those of the rules' own variables that are set."""

    stack: Frame
    values: tuple[tuple[int, Any], ...]


class Stepped(NamedTuple):
    """The step is done. It leads on, or to a point of an ending kind."""

    to: Standing | PointKind
    writes: dict[StateCell, tuple[Any, ...]]
    signs: frozenset[Hashable]  # the blocks of marks that it enters, and the signs in `chart.py`
    note: Any = None  # the error that stops play, or why the chart cannot follow


class Fork(NamedTuple):
    """The step needs one of these answers. Each has its weight, and the move that it stands for, if any."""

    kind: PointKind
    options: Sequence[tuple[Hashable, int, Move | None]]


class Found(NamedTuple):
    """The step has worked out a fact, and goes on from these answers, whatever it read for that."""

    answers: tuple[Hashable, ...]


Progress: TypeAlias = Stepped | Fork | Found


class _Fact(NamedTuple):
    """Among the answers, it stands for all that was read to find it."""

    which: tuple[int, ...]
    value: Any


class _Interruption(BaseException):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress


class _Focus(Enum):
    ALL = "`each` gives all the items"
    COUNTING = "it gives none, and notes them"


class MadeUpValues:
    """Stands in for the list of a state's values."""

    __slots__ = ("_cells", "_initial", "_probe", "known", "written")

    def __init__(self, probe: StepProbe, standing: Standing) -> None:
        self._probe, self._cells, self._initial = probe, probe.link.cells.of, probe.content.variables.initial
        self.known: dict[int, Any] = dict(standing.values)
        self.written: set[StateCell | None] = set()

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            return [self[one] for one in range(*index.indices(len(self._initial)))]
        if index not in self.known:
            if (cell := self._cells.get(index)) is None:
                return self._initial[index]
            self.known.update(zip(cell.indices, self._probe.value_of(cell), strict=True))
        return self.known[index]

    def __setitem__(self, index: int, value: Any) -> None:
        cell = self._cells.get(index)
        if cell and len(cell.indices) > 1 and self[index] == value:
            return
        self.known[index] = value
        self.written.add(cell)
        self._probe.facts.clear()


class StepProbe(State):
    """A step is run again and again, each time with more of the `answers` that it asks for.

    One that `supposes` also leaves out the lines that bear on whether a step is to blame for a lost win.
    """

    def __init__(self, link: SceneLinker, seats: tuple[str, ...], *, supposes: bool = False) -> None:
        super().__init__(link.content, link.opening, seats, 0)
        self.link, self.supposes = link, supposes
        self.facts: dict[Hashable, Any] = {}  # that still hold
        variables = link.content.variables
        self._scratch = [
            (index, one.initial)
            for index, one in enumerate(variables)
            if one.fits is None and index >= len(BUILT_IN)
        ]
        self._own = [index for index in range(len(BUILT_IN)) if index not in link.cells.of]

    def standing_of(self, state: State) -> Standing | None:
        """Of a real game."""
        stack = self.link.tidied(state.stacks.get(TABLE))
        return stack and self._standing(stack, {index: state.values[index] for index in self._own})

    def step(
        self, standing: Standing, answers: Sequence[Hashable], suppose: Callable[[StateCell], Hashable]
    ) -> Progress:
        """Beyond the answers, `suppose` gives the values that it reads."""
        self._values = self.values = self.values_at(standing)  # type: ignore[assignment]
        self.stacks, self.outcome, self.memo, self.log = {TABLE: standing.stack}, None, {}, []
        self._answers, self._used, self._suppose = list(answers), 0, suppose
        self._within: tuple[int, ...] = (0,)  # the number of the next fact, after those of the ones around it
        self._focus: _Focus | dict[Hashable, Sequence[Any]] = _Focus.ALL
        self._signs = set[Hashable]()
        self.facts.clear()
        try:
            return self._stepped(standing.stack)
        except _Interruption as interruption:
            return interruption.progress
        except ContentError as error:
            return Stepped(PointKind.STOP, {}, frozenset(), error)
        except NONSENSE as error:
            return Stepped(PointKind.STOP, {}, frozenset(), nonsense(error, self))

    def is_fated(self, stack: Frame) -> bool:
        return self.supposes and self.link.is_within_fate(stack)

    def values_at(self, standing: Standing) -> MadeUpValues:
        return MadeUpValues(self, standing)

    def run(self, flow: Flow, at: int, env: Env) -> Result:
        step: Step = flow.calls[at]
        return self._ask(flow.steps[at], env) if step is ASK else step(self, env)

    def give_up(self, reason: str) -> NoReturn:
        raise _Interruption(Stepped(PointKind.BEYOND, {}, frozenset(), reason))

    def _stepped(self, stack: Frame) -> Stepped:
        flow, at, env, below = stack
        result = None if self._leaves_out(stack) else self.run(flow, at, env)
        if result is RESET and self.is_fated(stack):
            self._signs.add(LEFT_BY_FATE)
        if outcome := self.outcome:
            kind = PointKind.WIN if outcome.won else PointKind.LOSS
            last_scene = self.values[CURRENT] if self.supposes and not outcome.ending else None
            return Stepped(kind, {}, frozenset(self._signs), last_scene)
        after = self.stacks[TABLE] if result is RESET else following((flow, at + 1, env, below), result)
        if self.values[STAGE] or len(self.stacks) > 1 or result is YIELD or after is None:
            self.give_up("it hangs on how a clock is played")
        if sum(1 for _ in unwound(after)) > _DEEPEST_STACK:
            self.give_up("a block can begin again within itself")
        values = self._values
        signs = self._signs | self.link.signs.intersection(_entered(result))
        writes = {cell: cell.value(values.known) for cell in values.written if cell}
        after = self.link.tidied(after, below) or after
        return Stepped(self._standing(after, values.known), writes, frozenset(signs))

    def _leaves_out(self, stack: Frame) -> bool:
        sign = self.link.sign_of_leaving_out(stack) if self.supposes else None
        if sign and self.fork(PointKind.OPTIONAL, [(False, 1, None), (True, 1, None)]):
            self._signs.add(sign)
            return True
        return False

    def _standing(self, stack: Frame, known: dict[int, Any]) -> Standing:
        cells, initial = self.link.cells.of, self.content.variables.initial
        own = [(at, value) for at, value in known.items() if at not in cells and value != initial[at]]
        if stack == at_rest(self):
            own = [(at, value) for at, value in own if self.content.variables[at].fits]
        return Standing(stack, tuple(sorted(own)))

    # What a step asks for

    def value_of(self, cell: StateCell) -> Any:
        if self._used == len(self._answers):
            self._answers.append(self._suppose(cell))
        self._used += 1
        return self._answers[self._used - 1]

    def fork(self, kind: PointKind, options: Sequence[tuple[Any, int, Move | None]]) -> Any:
        if self._used == len(self._answers):
            raise _Interruption(Fork(kind, options))
        self._used += 1
        return self._answers[self._used - 1]

    def fact(self, work: Callable[..., _Value], *arguments: Any) -> _Value:  # type: ignore[override]
        if (key := (work, arguments)) in self.facts:
            value: _Value = self.facts[key]
            return value
        which, first = self._within, self._used
        known = self._answers[first] if first < len(self._answers) else None
        if type(known) is _Fact and known.which == which:
            value, self._used = known.value, first + 1
        else:
            self._within = (*which, 0)
            value = work(self, *arguments)
            if self._used > first:
                raise _Interruption(Found((*self._answers[:first], _Fact(which, value))))
        self._within, self.facts[key] = (*which[:-1], which[-1] + 1), value
        return value

    def total(self, term: Callable[..., int], items: Sequence[Any], *arguments: Any) -> int:  # type: ignore[override]
        return self.fact(_sum, term, tuple(items), arguments)

    def each(self, items: Sequence[_Value]) -> Sequence[_Value]:
        if self._focus is _Focus.COUNTING:
            self._listed.append(tuple(items))
            return ()
        return items if self._focus is _Focus.ALL else self._focus.get(tuple(items), items)

    def come_to_rest(self) -> None:
        values, variables = self._values, self.content.variables
        for index in [one for one in values.known if one < len(BUILT_IN) and variables[one].fits is None]:
            del values.known[index]
        for index, initial in self._scratch:
            values[index] = initial

    # Questions

    def _ask(self, question: Question, env: Env) -> Result:
        """Each item that the question goes through with `each` is traced by itself."""
        if isinstance(question, Draw):
            return self._draw(question, env)
        lists = self.fact(StepProbe._lists, question, env)
        foci = [(one, at) for one, items in enumerate(lists) for at in range(len(items))] or [(0, 0)]
        if not self.fact(StepProbe._is_asked, question, env, lists, tuple(foci)):
            return question.unanswered(self, env)
        focus = self.fork(PointKind.QUESTION, [(one, 1, None) for one in foci])
        move = self.fork(
            PointKind.CHOICE, [(one, 1, one) for one in self._offered(question, env, lists, focus)]
        )
        if lists and not question.allows(self, env, move):  # another item may rule it out
            raise _Interruption(Fork(PointKind.CHOICE, ()))
        if question.is_guess(self, env, move):
            self._signs.add(GUESS)
        return question.answer(self, env, move)

    def _draw(self, question: Draw, env: Env) -> Result:
        if not (outcomes := question.outcomes(self, env)):
            return question.unanswered(self, env)
        self.pending_draw = question.source(self, env), outcomes
        options = [(one, weight, one) for one, weight in self.chances()]
        return question.answer(self, env, self.fork(PointKind.CHANCE, options))

    def _lists(self, question: Question, env: Env) -> tuple[tuple[Any, ...], ...]:
        self._focus, self._listed = _Focus.COUNTING, list[tuple[Any, ...]]()
        question.moves(self, env)
        self._focus = _Focus.ALL
        return tuple(dict.fromkeys(self._listed))

    def _offered(
        self, question: Question, env: Env, lists: Sequence[tuple[Any, ...]], focus: tuple[int, int]
    ) -> Sequence[Move]:
        one, at = focus
        self._focus = {items: items[at : at + 1] * (number == one) for number, items in enumerate(lists)}
        return list(question.candidates(self, env)) if type(question) is Riddle else question.moves(self, env)

    def _offers(self, question: Question, env: Env, *focus: Any) -> bool:
        moves = self._offered(question, env, *focus)
        for move in moves if self.link.wording_can_fail else ():
            if not focus[0] or self.fact(StepProbe._allows, question, env, move, focus):
                question.prompt(self, env)
                question.label(self, env, move)
        return bool(moves)

    def _allows(self, question: Question, env: Env, move: Move, focus: object) -> bool:
        return question.allows(self, env, move)

    def _is_asked(self, question: Question, env: Env, lists: Any, foci: tuple[tuple[int, int], ...]) -> bool:
        """Every guard is worked out, as any of them may stop play."""
        is_asked = len(foci) > 1 and self.fact(StepProbe._is_asked, question, env, lists, foci[:-1])
        is_offered = self.fact(StepProbe._offers, question, env, lists, foci[-1])
        self._focus = _Focus.ALL
        return is_asked or is_offered


def at_rest(state: State) -> Frame:
    """The stack with which a game goes on from a resting point."""
    return state.rules.resumption, 0, (0, PUBLIC), None


def _sum(probe: StepProbe, term: Callable[..., int], items: tuple[Any, ...], arguments: Any) -> int:
    """Term by term, so that each is traced for the sums before it and not for their values."""
    before = probe.total(term, items[:-1], *arguments) if len(items) > 1 else 0
    return before + term(probe, items[-1], *arguments) if items else 0


def _entered(result: Result) -> list[Flow]:
    if isinstance(result, list):
        return [flow for flow, _ in result]
    if isinstance(result, Flow | Jump):
        return [result.flow if isinstance(result, Jump) else result]
    return [result[0]] if isinstance(result, tuple) else []
