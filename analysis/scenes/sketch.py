"""Scenes without the characters' cards, for where those make too many states.

Whatever hangs on them is in doubt: it may turn out either way. So a sketch allows all that the game allows,
and a way out that holds however each doubt turns out is one that the game has. It builds on three facts,
which it does not trace:

- an action asks its character, runs the block of one result and `afterwards:`, and comes to an end;
- the first draw from a deck in a scene can bring any card of the fresh deck;
- a step that touches the cards does nothing else to the story than what the `Triggers` can do.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from ...runtime import Game, State
from ...runtime.common.counters import Counter, Flag
from ...runtime.common.decks import Deck
from ...runtime.common.hands import HandCard
from ...runtime.kernel.flows import ASK, LOCALS, YOU, Call, Env, Flow, Getter, Result
from ...runtime.kernel.machine import TABLE, unwound
from ...runtime.kernel.things import Thing
from ...runtime.kernel.variables import MOST_SEATS
from ...runtime.missions.intentions import Fateful
from ...runtime.missions.items import Item
from ...runtime.scenes.actions import CallForAction
from ...runtime.scenes.attempts import ATTEMPT
from ...runtime.scenes.cards import LADDER
from ...runtime.scenes.characters import Character, Kit
from ...runtime.scenes.harm import TALLY, suffer
from ...runtime.scenes.healing import HEAL, heal
from ...runtime.scenes.order import LEAVE, PLAY
from ...runtime.scenes.ruleset import rules_of
from ...runtime.scenes.script import SceneScript
from ...runtime.scenes.stage import FreePlay
from ...runtime.scenes.talents import MOST_COPIES, Held, Skill
from ...runtime.spells.spell import Spell
from ...runtime.words.expressions import AmountOf, BuiltIn, Comparison, Expr, Holds, MemberOf
from ...runtime.words.nodes import TypedNode
from ...runtime.words.slots import NUMBER, TRUTH
from .chart import PointKind
from .linking import SceneLinker
from .probe import MadeUpValues, Standing, StepProbe
from .triggers import Triggers

_Value = TypeVar("_Value")

_TRUTHS = (False, True)


class _HiddenError(Exception):
    def __init__(self, index: int) -> None:
        self.index = index


class _Action(NamedTuple):
    """A real game too has `_AFTER_AN_ACTION` follow it, which shows where it is in the sketch."""

    real: CallForAction
    drawn: int  # for each seat, the variable with a bit for each deck that it has drawn from in this scene

    def __call__(self, state: State, env: Env) -> Result:
        calls: Any = self.real(state, env)
        return [*(calls if type(calls) is list else [calls]), self.end(env)]

    def end(self, env: Env) -> Call:
        return _AFTER_AN_ACTION, (*env[:LOCALS], self.drawn + env[YOU], 1 << self.real.deck.number)


def _note_the_draw(state: State, env: Env) -> Result:
    _, _, drawn, deck = env
    state.values[drawn] |= deck
    return state.interlude(env) if type(state) is SketchProbe else None


_AFTER_AN_ACTION = Flow("the end of an action", _note_the_draw)


class SketchLinker(SceneLinker):
    def __init__(self, game: Game, start: str, *, orphans: bool) -> None:
        super().__init__(game, start, orphans=orphans)
        self.triggers = triggers = Triggers(self)
        blocks = (line for line in self.lines.values() if line.word.make is Fateful)
        self.leaving = {self.blocks[id(one.data)] for one in blocks if triggers.may_go_elsewhere(one)}
        cards = rules_of(self.content)
        faces = [*cards.faces.values(), *(one.face for one in self.content.every(Held))]
        most_harm = max(map(len, cards.harm_cards))
        # What an expression may find instead, by the variable that it reads.
        self.hidden: dict[int, Sequence[Hashable]] = dict.fromkeys(
            self.cells.sheets.indices, range(MOST_COPIES + 1)
        )
        self.hidden[ATTEMPT] = sorted({0, *(corner for face in faces for corner in (face.left, face.right))})
        for character in self.content.every(Character):
            self.hidden[character.succeeded] = _TRUTHS
            self.hidden |= dict.fromkeys(character.harm, range(most_harm + 1))
        self.hidden |= dict.fromkeys(triggers.onces, _TRUTHS)
        for thing in triggers.things:
            self._hide(thing)

    def link_the_game(self) -> None:
        self._drawn = self.content.variables.per_seat("the decks that have been drawn from", 0)
        super().link_the_game()

    def build(self, node: TypedNode) -> Any:
        made = super().build(node)
        return _Action(made, self._drawn) if isinstance(made, CallForAction) else made

    def _hide(self, thing: Thing) -> None:
        if isinstance(thing, Counter):
            indices = range(thing.index, thing.index + (1 if thing.is_common else MOST_SEATS))
            self.hidden |= dict.fromkeys(indices, range(thing.low, thing.high + 1))
        elif isinstance(thing, Flag):
            self.hidden |= {index: _TRUTHS for index in (thing.index, thing.sight) if index is not None}
        elif isinstance(thing, Item):
            self.hidden[thing.index] = ()
        elif isinstance(thing, Deck | HandCard):
            for deck in [thing] if isinstance(thing, Deck) else thing.decks * (not thing.kept_as):
                self.hidden |= dict.fromkeys(self.cells.of[deck.out].indices, ())
                self.hidden |= dict.fromkeys(self.cells.hands.indices, ())

    def getter(self, expression: Expr) -> Getter:
        get = super().getter(expression)
        if isinstance(expression, Comparison | Holds) and not self.can_fail(expression, SceneScript.system):
            return _in_a_sketch(SketchProbe.truth, get)
        match expression:
            case AmountOf(name):
                is_plain = not isinstance(self.thing(name), Skill)
            case BuiltIn(key) | MemberOf(key=key):
                is_plain = self._value(getattr(expression, "of", ""), key).type in (NUMBER, TRUTH)
            case _:
                return get
        return _in_a_sketch(SketchProbe.value if is_plain else SketchProbe.obscure, get)


def _in_a_sketch(work: Callable[[SketchProbe, Getter, Env], object], get: Getter) -> Getter:
    return lambda state, env: work(state, get, env) if type(state) is SketchProbe else get(state, env)


class _SketchValues(MadeUpValues):
    __slots__ = ("hidden", "is_setting_up")

    hidden: dict[int, Sequence[Hashable]]
    is_setting_up: bool  # if so, what is hidden is as new, and stays so

    def __getitem__(self, index: Any) -> Any:
        if index not in self.hidden:
            return super().__getitem__(index)
        if self.is_setting_up:
            return self._initial[index]
        raise _HiddenError(index)

    def __setitem__(self, index: int, value: Any) -> None:
        if index not in self.hidden:
            super().__setitem__(index, value)
        elif not self.is_setting_up:
            raise _HiddenError(index)


class SketchProbe(StepProbe):
    link: SketchLinker
    _is_comparing = False

    def values_at(self, standing: Standing) -> MadeUpValues:
        values = _SketchValues(self, standing)
        values.hidden, values.is_setting_up = (
            self.link.hidden,
            standing.stack[0] in (self.rules.opening, PLAY),
        )
        self._is_comparing = False
        return values

    def standing_of(self, state: State) -> Standing | None:
        """An action of which no card has been played stands where it began."""
        attempt = state.values[ATTEMPT]
        if attempt and not attempt.result and not attempt.outer:
            frames = (below for flow, _, _, below in unwound(state.stacks[TABLE]) if flow is _AFTER_AN_ACTION)
            if below := next(frames, None):
                (flow, at, env, rest), state = below, state.copy()
                state.stacks[TABLE] = flow, at - 1, env, rest
                state.values[ATTEMPT], state.values[TALLY] = None, state.values[TALLY][1]
        return super().standing_of(state)

    def run(self, flow: Flow, at: int, env: Env) -> Result:
        link, step = self.link, flow.steps[at]
        if flow in (LEAVE, PLAY) and (leaving := self.interlude(env)):
            return leaving
        if isinstance(step, _Action):
            return self._act(step, env)
        line = link.lines.get((flow, at))
        if line and line.word.make in (suffer, heal) and not link.line_can_fail(line):
            return self.interlude(env)
        if isinstance(step, FreePlay):
            if leaving := self.interlude(env):
                return leaving
            self.memo |= {one: Kit(one, (), (), (), ()) for one in self.cast}  # only things can be used
        try:
            return super().run(flow, at, env)
        except _HiddenError:
            if (flow.calls[at] is ASK and flow is not HEAL) or self.content.every(Spell):
                self._give_up_here()
            self._within = (-1, 0)
            return self.interlude(env)

    def interlude(self, env: Env) -> Result:
        """Here players may be asked about their cards, and a block that one sets off may lead away."""
        self.fork(PointKind.ASIDE, [(None, 1, None)])
        exits = [(step, seat) for step in self.link.triggers.exits for seat in range(len(self.seats))]
        if leaving := self._doubt([None, *exits]):
            step, seat = leaving
            result: Result = step(self, (seat, *env[YOU + 1 : LOCALS]))
            return result
        return None

    def _act(self, step: _Action, env: Env) -> Result:
        action = step.real
        if action.draws:
            self.fact(action.draws, env)
        self.fork(PointKind.QUESTION, [(None, 1, None)])
        character, deck, drawn = self.cast[env[YOU]], action.deck.number, step.drawn + env[YOU]
        fresh = () if self.values[drawn] >> deck & 1 else character.fresh_decks[deck]
        results = {character.rules.faces[card].result for card in fresh} - self.link.triggers.altered_results
        sure = dict.fromkeys(action.blocks.get(result) for result in LADDER if result in results)
        block = self.fork(PointKind.CHOICE, [(one, 1, None) for one in (*sure, PointKind.DOUBT)])
        if block is PointKind.DOUBT:
            block = self._doubt(list(dict.fromkeys(map(action.blocks.get, LADDER))))
        return self.interlude(env) or [
            *((one, env) for one in (block, action.afterwards) if one),
            step.end(env),
        ]

    def _give_up_here(self) -> NoReturn:
        self.give_up(f"the line at {self.link.line_in_hand(self.stacks[TABLE])} hangs on them")

    # Expressions

    def _doubt(self, values: Sequence[Any]) -> Any:
        if not values:
            self._give_up_here()
        return (
            self.fork(PointKind.DOUBT, [(one, 1, None) for one in values]) if len(values) > 1 else values[0]
        )

    def fact(self, work: Callable[..., _Value], *arguments: Any) -> _Value:  # type: ignore[override]
        """One that is true or false may be in doubt, such as whether a price can be paid."""
        if getattr(work, "__annotations__", {}).get("return") in (bool, "bool"):
            return super().fact(SketchProbe._either_way, work, *arguments)  # type: ignore[return-value]
        return super().fact(work, *arguments)

    def _either_way(self, work: Callable[..., Any], *arguments: Any) -> object:
        outer, self._is_comparing = self._is_comparing, self._is_comparing or work is _compared
        try:
            return work(self, *arguments)
        except _HiddenError:
            return self._doubt(_TRUTHS)
        finally:
            self._is_comparing = outer

    def truth(self, get: Getter, env: Env) -> object:
        return self.fact(_compared, get, env)

    def value(self, get: Getter, env: Env) -> object:
        return get(self, env) if self._is_comparing else self.fact(SketchProbe._any_value, get, env)

    def _any_value(self, get: Getter, env: Env) -> object:
        try:
            return get(self, env)
        except _HiddenError as error:
            return self._doubt(self.link.hidden[error.index])

    def obscure(self, get: Getter, env: Env) -> object:
        """For a value whose range is not known."""
        try:
            return get(self, env)
        except _HiddenError:
            if self._is_comparing:
                raise
            self._give_up_here()


def _compared(state: State, get: Getter, env: Env) -> bool:
    holds: bool = get(state, env)
    return holds
