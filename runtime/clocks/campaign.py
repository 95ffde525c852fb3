"""Chapters and campaigns: clocks in order, with bonus tokens, regrets, an ending and what it opens."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar

from ..kernel.flows import Env, Flow, Jump, Question, Result
from ..kernel.moves import Move, move
from ..kernel.state import Outcome, State
from ..kernel.things import Kind, Playable
from ..kernel.variables import BUILT_IN, is_truth
from ..words.slots import LIST_OF, Many, Reference
from ..words.vocabulary import Body, Vocabulary
from .attempt import BONUS
from .board import Board, Stop
from .clock import ATTEMPT, MODIFIERS, PLAYABLE, AtTheClock, Clock, count_bonus, has_passed
from .reveal import LAST, are_names
from .sheets import ALOUD, CLOCK, SHEET_GROUPS, Layer, Modifier

words = Vocabulary()
words.verb("play CLOCK", "Make an attempt at the next clock, or at one of the regrets.")
words.verb("skip", "Put the next clock among the regrets, to come back to.")
words.verb("lay MODIFIER", "After a campaign's ending: lay a modifier on the clocks that you play.")
words.verb("lift MODIFIER", "Take it off again.")
words.verb("finish", "Close a campaign in which every clock has been passed or skipped.")
words.verb("reset", "Forget all progress in a campaign. It is always allowed, and never listed.")

# Progress is kept by name, so clocks can be added, moved, changed and removed under a saved campaign.
PASSED = BUILT_IN.one("the clocks passed", (), are_names)
REGRETS = BUILT_IN.one("the regrets", (), are_names)
OPENED = BUILT_IN.one("the chapters opened", (), are_names)
LAID = BUILT_IN.one("the modifiers laid", (), are_names)
ENDED = BUILT_IN.one("the campaign's ending", False, is_truth)


def _tell_what_is_new(state: State, env: Env) -> Result:
    values, rules = state.values, state.rules
    told: list[Any] = []
    if not values[OPENED] and isinstance(rules, Campaign):
        told.append((_TELLING, (*ALOUD, rules.label, rules.body)))
    upcoming = rules.next_clock(state)
    if upcoming and upcoming.chapter.name not in values[OPENED]:
        values[OPENED] += (upcoming.chapter.name,)
        told.append((_TELLING, (*ALOUD, upcoming.chapter.label, upcoming.chapter.body)))
    if not upcoming and not values[ENDED]:
        values[ENDED] = True
        told += [(_TELLING, (*ALOUD, state.tr("The ending"), rules.epilogue))] if rules.epilogue else []
    return told


def _rest(state: State, env: Env) -> Result:
    state.come_to_rest()
    rules = state.rules
    return None if rules.unlocks or rules.next_clock(state) or rules.regrets(state) else _close(state)


def _close(state: State) -> Result:
    left = len(state.rules.regrets(state))
    title = (
        state.tr.plural("{} regret left", "{} regrets left", left)
        if left
        else state.tr("Every clock is passed")
    )
    return state.finish(Outcome("", title, won=not left, score=len(state.rules.course) - left))


class _WhatNext(Question):
    """The group decides. The moves are listed for the first seat, and anyone may make them."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        rules, seat = state.rules, state.seats[0]
        regrets = [move(seat, "play", clock.name) for clock in rules.regrets(state)]
        if upcoming := rules.next_clock(state):
            return [move(seat, "play", upcoming.name), move(seat, "skip"), *regrets]
        laid = rules.laid(state)
        modifiers = [move(seat, "lift" if one in laid else "lay", one.word) for one in rules.unlocks]
        replays = [move(seat, "play", clock.name) for clock in rules.course]
        return list(dict.fromkeys([*regrets, move(seat, "finish"), *modifiers, *replays]))

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        """`play` by itself means the next clock."""
        typed = move.folded()
        fitting = (
            one for one in state.moves() if typed in (one.folded(), ("play",)) and one.verb == move.verb
        )
        return next(fitting, None)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        values, rules = state.values, state.rules
        match move.verb:
            case "finish":
                return _close(state)
            case "play":
                clock: Any = state.content.things[str(move.arguments[0])]
                if values[LAST] and values[LAST][0] != clock.name:
                    values[BONUS] = 0
                return Jump(_AT_A_CLOCK, (*ALOUD, clock.sheet(rules.laid(state))))
            case "skip":
                clock = rules.next_clock(state)
                values[REGRETS] += (clock.name,)
                values[BONUS], values[LAST] = 0, None
                state.note("{} goes among the regrets.", clock.label)
            case _:
                values[LAID] = tuple(sorted({*values[LAID]} ^ {str(move.arguments[0])}))
        return Jump(_BETWEEN, ALOUD)

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("What next?")

    def label(self, state: State, env: Env, move: Move) -> str:
        rules, name = state.rules, move.arguments[0] if move.arguments else ""
        match move.verb:
            case "finish":
                return state.tr("Close the campaign")
            case "skip":
                return state.tr("Skip {}", rules.next_clock(state).label)
            case "play":
                again = name in state.values[PASSED] or (state.values[LAST] and state.values[LAST][0] == name)
                clock = state.content.things[str(name)].label
                if again:
                    return state.tr("Play {} again", clock)
                return (
                    state.tr("Play {}, from the regrets", clock)
                    if name in state.values[REGRETS]
                    else state.tr("Play {}", clock)
                )
        modifier = next(one.label for one in rules.unlocks if one.word == name)
        return state.tr("Lay {}", modifier) if move.verb == "lay" else state.tr("Lift {}", modifier)

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        if move.verb in ("lay", "lift", "finish") and state.rules.next_clock(state):
            return state.tr("That opens once every clock has been passed or skipped.")
        return None


def _note_progress(state: State, env: Env) -> Result:
    values, name = state.values, env[2].clock.name
    count_bonus(state)
    if has_passed(state) and name not in values[PASSED]:
        values[PASSED] += (name,)
        values[REGRETS] = tuple(one for one in values[REGRETS] if one != name)
    return Jump(_BETWEEN, ALOUD)


_TELLING = Flow("a page", lambda state, env: state.announce(env[2], env), lambda state, env: (env[3], ALOUD))
_BETWEEN = Flow("between clocks", _tell_what_is_new, _rest, _WhatNext())
_AT_A_CLOCK = Flow("a clock of the campaign", lambda state, env: ATTEMPT, _note_progress)


@dataclass(eq=False, kw_only=True, repr=False)
class Course(AtTheClock):
    """Clocks that are played in order."""

    opening: ClassVar = _BETWEEN
    resumption: ClassVar = _BETWEEN
    body: Flow
    epilogue: Flow | None = None
    unlocks: tuple[Modifier, ...] = ()

    @cached_property
    def course(self) -> list[Any]:
        return [part for part in self.parts() if isinstance(part, Clock)]

    def next_clock(self, state: State) -> Any:
        return _progress(self, state.values[PASSED], state.values[REGRETS])[0]

    def regrets(self, state: State) -> list[Clock]:
        return _progress(self, state.values[PASSED], state.values[REGRETS])[1]

    def laid(self, state: State) -> tuple[Modifier, ...]:
        """None lies on a clock that was added since the ending."""
        chosen = () if self.next_clock(state) else state.values[LAID]
        return tuple(one for one in self.unlocks if one.word in chosen)

    def board(self, state: State, seat: int | None) -> Board:
        upcoming = self.next_clock(state)
        status: dict[str, Any] = {upcoming.name: "next"} if upcoming else {}
        status |= dict.fromkeys(state.values[REGRETS], "regret") | dict.fromkeys(
            state.values[PASSED], "passed"
        )
        stops = (
            Stop(one.name, one.label, one.chapter.label, status.get(one.name, "ahead")) for one in self.course
        )
        laid = tuple(one.label for one in self.laid(state))
        return replace(super().board(state, seat), campaign=tuple(stops), laid=laid)

    def interruption(self, state: State, move: Move) -> Callable[[], Result] | None:
        def reset() -> Result:
            state.values = state.content.variables.initial.copy()
            return state.restart(_BETWEEN)

        return reset if move[1:] == ("reset", ()) else None

    def take_over(self, state: State, earlier: State) -> None:
        """Give a new game the progress of an earlier one, whose players may have been others."""
        state.values[PASSED : ENDED + 1] = earlier.values[PASSED : ENDED + 1]
        state.log = []
        state.restart(_BETWEEN)
        state.settle()

    def facts(self, state: State) -> Iterator[str]:
        yield f"bonus == {state.values[BONUS]}"
        yield f"count(passed) == {len(passed(state, ALOUD))}"
        yield f"count(regrets) == {len(regrets(state, ALOUD))}"


@lru_cache(maxsize=64)
def _progress(rules: Course, passed: tuple[str, ...], regrets: tuple[str, ...]) -> tuple[Any, list[Clock]]:
    """The next clock, and the regrets in the order of the course."""
    behind, skipped = {*passed, *regrets}, set(regrets)
    upcoming = next((clock for clock in rules.course if clock.name not in behind), None)
    return upcoming, [clock for clock in rules.course if clock.name in skipped]


@words.declaration("chapter <name> [<title>]", holds=(*SHEET_GROUPS, "chapter"), opens=CLOCK, body=Body.WHOLE)
@dataclass(eq=False, kw_only=True, repr=False)
class Chapter(Course, Layer):
    """Clocks in order. Its rules hold for all of them, and its fields unless a clock has its own."""

    kind: ClassVar = Kind("chapter", PLAYABLE, must_be_used=False)
    clocks: tuple[Clock, ...]
    modifiers: tuple[Modifier, ...] = ()

    def parts(self) -> Sequence[Playable]:
        return self.clocks


@words.declaration("campaign <name> [<title>]", holds=("campaign",), opens=CLOCK, body=Body.WHOLE)
@dataclass(eq=False, kw_only=True, repr=False)
class Campaign(Course):
    """Chapters in order. Its prose is read at the start."""

    kind: ClassVar = Kind("campaign", PLAYABLE, must_be_used=False)
    chapters: tuple[Chapter, ...]

    def parts(self) -> Sequence[Playable]:
        return [part for chapter in self.chapters for part in (chapter, *chapter.clocks)]


words.field("chapter", "clocks", Many(Reference("clock")), "Its clocks, in order.", required=True)
words.field("chapter", "modifiers", MODIFIERS, "Modifiers that always lie on its clocks.")
words.field("campaign", "chapters", Many(Reference("chapter")), "Its chapters, in order.", required=True)
words.field("campaign", "unlocks", MODIFIERS, "Modifiers that players may lay on any clock after the ending.")
words.passage("campaign", "epilogue", "Read once every clock has been passed or skipped.")


@words.value("passed", LIST_OF + "clock", where=CLOCK, printed="the clocks passed")
def passed(state: State, env: Env) -> tuple[str, ...]:
    """The clocks of the campaign that have been passed."""
    return tuple(name for name in state.values[PASSED] if name in state.content.things)


@words.value("regrets", LIST_OF + "clock", where=CLOCK, printed="the regrets")
def regrets(state: State, env: Env) -> tuple[str, ...]:
    """Those that were skipped, and have not been passed since."""
    return tuple(name for name in state.values[REGRETS] if name in state.content.things)
