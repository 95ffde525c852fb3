"""Link a bundle so that it can be traced. Real games run on the same content, as they do on any other."""

from __future__ import annotations

import copy
from collections import Counter as Tally
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ....runtime import Game, Outcome, Place, State
from ....runtime.clocks.clock import PlayClock
from ....runtime.common.control import Say
from ....runtime.common.counters import Counter
from ....runtime.common.decks import Deck
from ....runtime.common.endings import Ending
from ....runtime.common.loops import ForEach
from ....runtime.common.lots import PickAtRandom
from ....runtime.common.questions import Option, Pick
from ....runtime.common.rolling import Roll
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import LOCALS, YOU, Env, Flow, Frame, Getter, Result, Step, Wording
from ....runtime.kernel.machine import unwound
from ....runtime.kernel.piles import Cards
from ....runtime.kernel.things import Playable
from ....runtime.language import VOCABULARY
from ....runtime.missions.hosts import Goal, Host, goals, has_reached_goal
from ....runtime.missions.intentions import Fateful
from ....runtime.missions.items import Item
from ....runtime.missions.locations import HERE, Location
from ....runtime.missions.mission import Mission, next_run
from ....runtime.missions.rules import SYSTEM
from ....runtime.words.expressions import BuiltIn, Expr, MemberOf, read_expression, walk
from ....runtime.words.fields import read_wording
from ....runtime.words.nodes import TypedNode
from ..marks import MarkingLinker
from ..sparing import Sparing
from .clocks import ClockStandIn
from .dice import symbols_read
from .expressions import copies_of_one_item, is_list_of_items, one_of_the_items, traceable
from .probe import ALWAYS, Probe

NEXT_RUN = Outcome("", "the next run", won=False)

_GOALS = {
    key
    for values in VOCABULARY.values_of.values()
    for key, value in values.items()
    if value.get in (goals, has_reached_goal)
}


class TracingLinker(MarkingLinker):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.fateful: set[Flow] = set()  # with the blocks that stand within them
        self.sparing = Sparing()
        self.lines: dict[tuple[Flow, int], Place] = {}  # of each step
        self.symbols_read: dict[tuple[Flow, int], frozenset[str] | None] = {}  # from a step of a roll on
        self.built_ins: set[Callable[..., Any]] = set()  # that the content reads
        self.words = Tally[object]()  # how often it uses each word, by what makes that
        self.wording_can_fail = False
        self.link_the_game()
        (self.mission,) = self.content.every(Mission)
        own = [one for kind in (Mission, Host, Item, Location) for one in self.content.every(kind)]
        others = [one for one in self.content.every(Playable) if one is not self.mission]
        self.drop_marks_of(others, [*own, *self.mission.spells])
        self.clocks = [one for one in self.made.values() if isinstance(one, ClockStandIn)]
        for deck in self.content.every(Deck):
            deck.pile.next_cards = partial(_next_cards, deck, deck.pile.next_cards)
        for counter in [one for one in self.content.every(Counter) if not one.runs_out]:
            counter.gain = partial(_gain, counter, counter.gain)

    def start(self, party: Sequence[str], trail: set[Flow] | None = None) -> State:
        return State.at_start(self.content, self.mission, tuple(party), 0, trail)

    def without_fate(self, mission: Mission) -> Mission:
        """The same mission, in which `fateful` blocks are passed over."""
        twin = copy.copy(mission)
        vars(twin)[_SPARES] = True
        return twin

    @property
    def can_be_lost(self) -> bool:
        return any(ending.result != "win" for ending in self.content.every(Ending))

    def fateful_in(self, frame: Frame) -> set[Flow]:
        """The `fateful` blocks in the middle of which that stack waits."""
        return self.fateful.intersection(flow for flow, _, _, _ in unwound(frame))

    def fateful_resumed(self, before: State, after: State) -> set[Flow]:
        """Those that waited, and have gone on."""
        moved = (frame for owner, frame in before.stacks.items() if after.stacks.get(owner) != frame)
        return {flow for frame in moved for flow in self.fateful_in(frame)}

    def card_of(self, flow: Flow) -> tuple[Location, str] | None:
        """The location and the letter of the story card on which a block stands."""
        mark = self.marks.get(flow.name) if flow.place else None
        if (
            mark
            and mark.kind == "card"
            and mark.within
            and isinstance(location := mark.within.sign, Location)
        ):
            return location, flow.name.rpartition(".")[2]
        return None

    def can_fail(self, expression: Expr, system: str) -> bool:
        """Also through the hosts' goals."""
        parts = [expression]
        if any(isinstance(one, BuiltIn | MemberOf) and one.key in _GOALS for one in walk(expression)):
            nodes = (one for top in self.game.declared.values() for one in top.walk())
            parts += [
                one for node in nodes if node.word.make is Goal for one in node.expressions(shown=False)
            ]
        return any(map(partial(super().can_fail, system=system), parts))

    def getter(self, expression: Expr) -> Getter:
        if isinstance(expression, BuiltIn):
            self.built_ins.add(self.vocabulary.values_of[""][expression.key].get)
        real = super().getter(expression)
        traced = traceable(self, expression, real)
        return lambda state, env: traced(state, env) if type(state) is Probe else real(state, env)

    def wording(self, data: Any) -> Wording:
        """Only an option's text can decide anything. Of any other, only what can fail is kept."""
        if self._holder is Option:
            self.wording_can_fail |= bool(self._fallible(data))
            return super().wording(data)
        checks = [self._check(one) for one in self._fallible(data)]
        self.wording_can_fail |= bool(checks)

        def work_out(state: State, env: Env) -> tuple[()]:
            for check in checks:
                check(state, env)
            return ()

        return work_out

    def _fallible(self, wording: Any) -> list[Expr]:
        pieces = () if isinstance(wording, str) else read_wording(wording)
        return [shown for shown, _ in pieces if self.can_fail(shown, SYSTEM)]

    def _check(self, expression: Expr) -> Getter:
        """Works it out for its faults alone."""
        get = self.getter(expression)

        def check(state: State, env: Env) -> None:
            get(state, env)

        return lambda state, env: state.fact(check, (env[YOU], PUBLIC, *env[LOCALS:]))

    def build(self, node: TypedNode) -> Any:
        self.words[node.word.make] += 1
        self.sparing.note(node)
        return self._for_tracing(node, super().build(node))

    def arguments(self, node: TypedNode) -> dict[str, Any]:
        arguments = super().arguments(node)
        if body := arguments.get("body"):
            lines = node.body()
            kept = [at for at, step in enumerate(body.steps[: len(lines)]) if step is not _SILENCE]
            body.fill(*[self._sparable(lines[at], body.steps[at]) for at in kept])
            for step, at in enumerate(kept):
                self.lines[body, step] = Place(body.place.file, lines[at].line)
                if node.word.make is Roll and "result" in node:
                    self.symbols_read[body, step] = symbols_read(lines[at:], node.text("result"))
        return arguments

    def _sparable(self, line: TypedNode, step: Step) -> Step:
        return partial(_unless_spared, self.sparing, step) if self.sparing.is_optional(line, step) else step

    def _for_tracing(self, node: TypedNode, made: Any) -> Any:
        if isinstance(made, Say) and not self._fallible(node.data["text"]):
            return _SILENCE
        if isinstance(made, Ending) and "score" in node:
            score = read_expression(node.data["score"])
            made.score = self._check(score) if self.can_fail(score, SYSTEM) else None
        if isinstance(made, Pick | PickAtRandom) and is_list_of_items(
            self, read_expression(node.data["list"])
        ):
            made.list = one_of_the_items(made.list)
        if isinstance(made, ForEach):
            made.copies = copies_of_one_item(made.copies)
        if isinstance(made, PlayClock):
            return ClockStandIn(self.game, made)
        if node.word.make is next_run:
            return partial(_halt_first, made)
        if isinstance(made, Fateful):
            self.fateful.update(
                self.blocks[id(one.data)] for one in node.walk() if id(one.data) in self.blocks
            )
        return made


_SPARES = "passes over fateful blocks"
_SILENCE = Say(lambda state, env: ())


def _unless_spared(sparing: Sparing, step: Step, state: State, env: Env) -> Result:
    if not isinstance(state, Probe):
        return None if _SPARES in vars(state.rules) or sparing.leaves_out_the_next() else step(state, env)
    if state.perhaps(state.modes.sparing):
        return None
    state.require(state.tracer.read(state.modes.sparing) != ALWAYS)
    return step(state, env)


def _halt_first(begin_next_run: Step, state: State, env: Env) -> Result:
    """A model clears the visit away as after an ending, and only then starts over."""
    if isinstance(state, Probe):
        return state.finish(NEXT_RUN)
    if state.trail is not None and state.values[HERE]:  # this very move may have led there
        state.trail.add(state.values[HERE])
    return begin_next_run(state, env)


def _next_cards(deck: Deck, next_cards: Callable[[State], Cards], state: State) -> Cards:
    if isinstance(state, Probe) and deck not in state.variables.decks:
        return state.next_card(deck, next_cards(state))
    return next_cards(state)


def _gain(counter: Counter, gain: Callable[..., Result], state: State, env: Env, amount: int) -> Result:
    """A counter that has grown beyond what is followed does no harm until something reads it."""
    index = counter.index if counter.is_common else counter.index + env[YOU]
    return None if isinstance(state, Probe) and state.has_overflowed(index) else gain(state, env, amount)
