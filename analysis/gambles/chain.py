"""All that can come of a gamble in one way of playing it, from trying every roll in the runtime."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ...runtime import ContentError, Move, Outcome, Place, State
from ...runtime.common.decks import Deck
from ...runtime.common.questions import Choose, Personal
from ...runtime.kernel.flows import YOU, Env, Flow
from ...runtime.kernel.machine import unwound
from ...runtime.kernel.piles import unordered
from ..attempts import decline
from ..declining import in_one_run
from ..equations import Terms, rational
from ..reads import COMPANY, StateRead, Watched, variables_in, with_company_watched
from .finding import Finder, Gamble

GOES_ON = Outcome("", "the text goes on", won=False)

_TRIAL_RUNS, _LONGEST_TRIAL = 4, 50
_ENDLESS_LOOP = 2_000  # moves


class TooLargeError(Exception):
    pass


@dataclass
class Effort:
    """In moves of the runtime, or what takes as long."""

    left: float

    def spend(self, moves: float) -> None:
        self.left -= moves
        if self.left < 0:
            raise TooLargeError


def cost_of_a_fault(state: State) -> int:
    """In moves. A loop that asks nobody is stopped only after very many blocks."""
    return _ENDLESS_LOOP if state.budget <= 0 else 0


class Play(NamedTuple):
    """Players decline each offer and take the first option, but make this `move` whenever they can."""

    question: int = 0  # its `id`
    move: tuple[Any, ...] = ()  # without the seat


class End(NamedTuple):
    values: tuple[Any, ...]  # of the variables that the gamble touches
    outcome: Outcome | None
    cases: frozenset[Flow]  # that have run
    fault: Place | None = None  # the line that cannot be carried out


class _Touched(Watched):
    """To write a variable counts as a read, since it may or may not be a change."""

    __slots__ = ()

    def __setitem__(self, index: Any, value: Any) -> None:
        self[index]
        list.__setitem__(self, index, value)

    def copy(self) -> "_Touched":
        return _Touched(self, self.read, self.reads)


class Chain:
    """States that agree in all that the gamble touches count as one, so situations share most of theirs."""

    def __init__(self, gamble: Gamble, play: Play, finder: Finder, start: State) -> None:
        self.steps: list[Terms] = []  # by state: where it leads
        self.ends: dict[int, End] = {}
        self.choices: dict[Play, str] = {}  # the other ways to play that it has come upon
        self.has_asked = False
        self.variables: tuple[int, ...] = ()  # that it touches
        self.minds_company = False
        self._play, self._finder, self._touched = play, finder, set[StateRead]()
        self._cases = {case.flow for case in gamble.cases if case.flow}
        self._numbers: dict[Hashable, int] = {}
        self._who: Hashable = None  # as far as it matters, in the situation in hand
        self._due: dict[int, tuple[State, frozenset[Flow]]] = {}
        self._reads = [StateRead(index) for index in range(len(start.values))]
        self._discards = [deck.pile.discards for deck in start.content.every(Deck)]
        own = Flow(gamble.name, *gamble.block.steps[gamble.first : -1], whole=True, place=gamble.place)
        self._flow = Flow(
            "a gamble", lambda state, env: own, lambda state, env: state.finish(GOES_ON), urgent=True
        )

    def entry(self, state: State, owner: int, env: Env, effort: Effort) -> int:
        """The number of the state with which it begins. All that follows is listed, or it raises."""
        begun = state.copy()
        begun.values = _Touched(begun.values, self._touched, self._reads)
        begun.stacks = {owner: (self._flow, 0, env, None)}
        in_one_run(with_company_watched(begun, env[YOU]))
        if not self.steps:
            self._try_out(begun)
        while True:
            self._take_stock()
            self._who = env[YOU], state.seats if self.minds_company else state.seats[env[YOU]]
            number = self._number(begun, frozenset())
            while self._due and not self._has_touched_more():
                self._expand(*self._due.popitem(), effort)
            if not self._has_touched_more():
                return number

    def _has_touched_more(self) -> bool:
        return len(self._touched) > len(self.variables) + self.minds_company

    def _take_stock(self) -> None:
        """Once more is touched, states that were taken for the same may not be."""
        if self._has_touched_more() or self._due:
            self.variables = tuple(sorted(variables_in(self._touched)))
            self.minds_company = COMPANY in self._touched
            self.steps, self.ends, self._numbers, self._due = [], {}, {}, {}

    def _try_out(self, begun: State) -> None:
        """A few games touch most of it, which saves listing the states again and again."""
        for seed in range(_TRIAL_RUNS):
            state, _ = self._after(begun, None)
            state.seed = seed
            for _ in range(_LONGEST_TRIAL):
                if not state.stacks:
                    break
                state, _ = self._after(state, state.luck() if state.awaits_chance else self._choice(state))

    def _number(self, state: State, cases: frozenset[Flow], fault: Place | None = None) -> int:
        values = tuple(map(partial(list.__getitem__, state.values), self.variables))
        key = self._who, values, tuple(state.stacks.items()), state.outcome, cases, fault
        number = self._numbers.setdefault(key, len(self.steps))
        if number == len(self.steps):
            self.steps.append(())
            if state.stacks:
                self._due[number] = state, cases
            else:
                self.ends[number] = End(values, state.outcome, cases, fault)
        return number

    def _expand(self, number: int, due: tuple[State, frozenset[Flow]], effort: Effort) -> None:
        state, cases = due
        self._due[number] = due  # until it is done
        weights: list[tuple[Move | None, int]] = [(None, 1)]  # it is still to begin
        if state.awaits_chance:
            weights = list(state.chances())
        elif state.moves():
            weights = [(self._choice(state), 1)]
        effort.spend(len(weights))
        onward, total = defaultdict[int, int](int), sum(weight for _, weight in weights)
        for move, weight in weights:
            after, fault = self._after(state, move)
            effort.spend(cost_of_a_fault(after) if fault else 0)
            onward[self._number(after, cases.union(self._cases.intersection(after.trail or ())), fault)] += (
                weight
            )
        self.steps[number] = [(target, rational(weight, total)) for target, weight in onward.items()]
        del self._due[number]

    def _after(self, state: State, move: Move | None) -> tuple[State, Place | None]:
        after = state.copy()
        after.trail = set()
        try:
            after.apply_listed(move) if move else after.settle()
        except ContentError as error:
            after.finish(GOES_ON)
            return after, error.place or Place("", 0)
        if after.stacks and not self._goes_on(after):
            after.finish(GOES_ON)
        for index in self._discards:  # their order bears on nothing
            if discards := list.__getitem__(after.values, index):
                list.__setitem__(after.values, index, unordered(discards))
        return after, None

    def _goes_on(self, state: State) -> bool:
        """It is over at the first choice or test with no dice after it. A reroll or a payment is neither."""
        (stack,) = state.stacks.values()
        lines = [(flow, at) for flow, at, _, _ in unwound(stack) if flow.place]
        if any(flow.repeats for flow, _, _, _ in unwound(stack)) or not lines:
            return True
        if any(id(step) in self._finder.rolling for flow, at in lines for step in flow.steps[at:]):
            return True
        (flow, at), (asking, _, _, _) = lines[0], stack
        return state.awaits_chance if flow is asking else id(flow.steps[at - 1]) not in self._finder.testing

    def _choice(self, state: State) -> Move:
        (question, env), usual = next(state.questions()), decline(state)
        self.has_asked = True
        plays = {
            Play(id(question), move[1:]): move for move in state.moves() if isinstance(question, Personal)
        }
        for play, move in plays.items():
            if play in self.choices or move == usual:
                continue
            if move.verb == "yes":
                self.choices[play] = f"say yes to “{question.prompt(state, env)}”"
            elif move.verb == "pick" and isinstance(question, Choose):
                self.choices[play] = f"pick “{question.label(state, env, move)}”"
        return plays.get(self._play, usual)
