"""Chapters and campaigns: clocks in order, with bonus tokens, regrets, an ending and what it opens."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, cast

from ..kernel.actions import Action, Menu, Reason, Recollection, because
from ..kernel.flows import Call, Env, Flow, Jump, Result
from ..kernel.moves import Move, Stakes, moves_for_each
from ..kernel.phrasebook import Phrase, Phrasebook
from ..kernel.state import Outcome, State
from ..kernel.things import Kind, Playable
from ..kernel.variables import BUILT_IN, is_truth
from ..words.slots import LIST_OF, Many, Reference
from ..words.vocabulary import Body, Vocabulary
from .attempt import BONUS
from .clock import ATTEMPT, MODIFIERS, PLAYABLE, AtTheClock, Clock, count_bonus, give_back_bonus, has_passed
from .reveal import LAST, are_names, last_clock
from .sheets import ALOUD, CLOCK, SHEET_GROUPS, ChapterLayer, Modifier

if TYPE_CHECKING:
    from .board import Board

words = Vocabulary()

# Progress is kept by name, so clocks can be added, moved, changed and removed under a saved campaign.
PASSED = BUILT_IN.one("the clocks passed", (), are_names)
REGRETS = BUILT_IN.one("the regrets", (), are_names)
OPENED = BUILT_IN.one("the chapters opened", (), are_names)
LAID = BUILT_IN.one("the modifiers laid", (), are_names)
ENDED = BUILT_IN.one("the campaign's ending", False, is_truth)


def _telling(title: str, body: Flow) -> Call:
    return _TELLING, (*ALOUD, title, body)


def _tell(state: State, env: Env) -> Result:
    _, _, title, body = env
    state.announce(title, env, about=body.name)
    return body, ALOUD


def _tell_what_is_new(state: State, env: Env) -> Result:
    values, course = state.values, state.rules_as(Course)
    told: list[Call] = []
    if not values[OPENED] and isinstance(course, Campaign):
        told.append(_telling(course.label, course.body))
    upcoming = course.next_clock(state)
    if upcoming and (chapter := upcoming.chapter) and chapter.name not in values[OPENED]:
        values[OPENED] += (chapter.name,)
        told.append(_telling(chapter.label, chapter.body))
    if not upcoming and not values[ENDED]:
        values[ENDED] = True
        if course.epilogue:
            told.append(_telling(state.tr("The ending"), course.epilogue))
    return told


def _rest(state: State, env: Env) -> Result:
    state.come_to_rest()
    course = state.rules_as(Course)
    return None if course.unlocks or course.next_clock(state) or course.regrets(state) else _close(state)


def _close(state: State) -> Result:
    course = state.rules_as(Course)
    left = len(course.regrets(state))
    title = (
        state.tr.plural("{} regret left", "{} regrets left", left)
        if left
        else state.tr("Every clock is passed")
    )
    return state.finish(Outcome("", title, won=not left, score=len(course.course) - left))


@words.action("play CLOCK")
class AttemptClock(Action):
    """Make an attempt at the next clock, or at one of the regrets."""

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        """After the ending, any clock can be played again."""
        course = state.rules_as(Course)
        upcoming, regrets = course.next_clock(state), course.regrets(state)
        clocks = [upcoming, *regrets] if upcoming else [*regrets, *course.course]
        return moves_for_each(state.seats[seat], self.verb, tuple([clock.name for clock in clocks]))

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        """`play` by itself means the next clock."""
        return None if move.arguments else next(iter(self.moves(state, env, seat)), None)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        clock = _clock_in(state, move)
        if _is_another(state, clock):
            give_back_bonus(state)
        return Jump(_AT_A_CLOCK, (*ALOUD, clock.sheet(state.rules_as(Course).laid(state))))

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        clock = _clock_in(state, move)
        if clock.name in (*state.values[PASSED], last_clock(state)):
            return state.tr("Play {} again", clock.label)
        is_regret = clock.name in state.values[REGRETS]
        return state.tr("Play {}, from the regrets" if is_regret else "Play {}", clock.label)

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        is_another = _is_another(state, _clock_in(state, move))
        return Stakes(is_for_the_group=True, warning=_bonus_at_stake(state) if is_another else "")


def _is_another(state: State, clock: Clock) -> bool:
    return last_clock(state) not in (None, clock.name)


def _bonus_at_stake(state: State) -> str:
    if not (tokens := state.values[BONUS]):
        return ""
    return state.tr.plural(
        "Turn to another clock, and give back {} bonus token?",
        "Turn to another clock, and give back {} bonus tokens?",
        tokens,
    )


def _clock_in(state: State, move: Move) -> Clock:
    return cast(Clock, state.content.things[str(move.arguments[0])])


@words.action("skip")
class Skip(Action):
    """Put the next clock among the regrets, to come back to."""

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return None if state.rules_as(Course).next_clock(state) else because("No clock is left to skip.")

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        values, clock = state.values, self._skipped(state)
        values[REGRETS] += (clock.name,)
        values[LAST] = None
        state.note("{} goes among the regrets.", clock.label)
        give_back_bonus(state)
        return Jump(_BETWEEN, ALOUD)

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "Play a chapter’s clocks in order. You may skip one: it goes among the **regrets**, and you "
                "can come back to it at any time."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Skip {}", self._skipped(state).label)

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        """Past the last clock of a chapter, more of the story is read."""
        skipped = self._skipped(state)
        is_last = not skipped.chapter or skipped is skipped.chapter.clocks[-1]
        return Stakes(is_final=is_last, is_for_the_group=True, warning=_bonus_at_stake(state))

    def _skipped(self, state: State) -> Clock:
        return cast(Clock, state.rules_as(Course).next_clock(state))


_NOT_YET = because("That opens once every clock has been passed or skipped.")


class _AfterTheEnding(Action):
    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return _NOT_YET if state.rules_as(Course).next_clock(state) else None


class _WithAModifier(_AfterTheEnding):
    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return moves_for_each(state.seats[seat], self.verb, tuple(state.rules_as(Course).unlocked))

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        state.values[LAID] = tuple(sorted({*state.values[LAID]} ^ {str(move.arguments[0])}))
        return Jump(_BETWEEN, ALOUD)

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_final=False, is_for_the_group=True)

    def _title(self, state: State, move: Move) -> str:
        return state.rules_as(Course).unlocked[str(move.arguments[0])].label


@words.action("lay MODIFIER")
class Lay(_WithAModifier):
    """After a campaign's ending: lay a modifier on the clocks that you play."""

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        is_laid = move.arguments[0] in state.values[LAID]
        return because("{} is laid already.", self._title(state, move)) if is_laid else None

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Lay {}", self._title(state, move))


@words.action("lift MODIFIER")
class Lift(_WithAModifier):
    """Take it off again."""

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        is_laid = move.arguments[0] in state.values[LAID]
        return None if is_laid else because("{} is not laid.", self._title(state, move))

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Lift {}", self._title(state, move))


@words.action("finish")
class Finish(_AfterTheEnding):
    """Close a campaign in which every clock has been passed or skipped."""

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return _close(state)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Close the campaign")

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        warning = state.tr("Close the campaign for everyone? No more of its clocks can be played.")
        return Stakes(is_for_the_group=True, warning=warning)


@words.action("reset")
class Reset(Action):
    """Forget all progress in a campaign. It is always allowed, and never listed."""

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        state.values = state.content.variables.initial.copy()
        return state.restart(_BETWEEN)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Begin the campaign again")

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        warning = state.tr("Forget every clock that has been passed, for the whole group?")
        return Stakes(is_for_the_group=True, warning=warning)


class _WhatNext(Menu):
    """The group decides. The moves are listed for the first seat, and anyone may make them."""

    def actors(self, state: State, env: Env) -> Sequence[int]:
        return (0,)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        values, menus = state.values, state.rules_as(Course).menus
        key = state.seats[0], values[PASSED], values[REGRETS], values[LAID]
        return menus.get(key) or menus.keep(key, self._in_order(state, env))

    def _in_order(self, state: State, env: Env) -> Sequence[Move]:
        """The clocks that are due come first, and the other clocks last."""
        course = state.rules_as(Course)
        plays, skip, finish, lays, lifts = [action.moves(state, env, 0) for action in self.actions.values()]
        due = 1 if course.next_clock(state) else len(course.regrets(state))
        order = list(course.unlocked)
        modifiers = sorted([*lays, *lifts], key=lambda move: order.index(str(move.arguments[0])))
        return (*plays[:due], *skip, *finish, *modifiers, *plays[due:])

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        listed = (one for one in state.moves() if one.folded() == move.folded())
        meant = next(listed, None) or super().admit(state, env, move._replace(seat=state.seats[0]))
        return meant and meant._replace(seat=move.seat)

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        return super().refusal(state, env, move._replace(seat=state.seats[0]))

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("What next?")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("Anyone may choose the next clock.")


def _note_progress(state: State, env: Env) -> Result:
    _, _, sheet = env
    values, name = state.values, sheet.clock.name
    count_bonus(state)
    if has_passed(state) and name not in values[PASSED]:
        values[PASSED] += (name,)
        values[REGRETS] = tuple(one for one in values[REGRETS] if one != name)
    return Jump(_BETWEEN, ALOUD)


_TELLING = Flow("a page", _tell)
WHAT_NEXT = _WhatNext(AttemptClock(), Skip(), Finish(), Lay(), Lift())
_BETWEEN = Flow("between clocks", _tell_what_is_new, _rest, WHAT_NEXT)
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
    def course(self) -> list[Clock]:
        return [part for part in self.parts() if isinstance(part, Clock)]

    @cached_property
    def menus(self) -> Recollection[Sequence[Move]]:
        """The moves between clocks, by the progress."""
        return Recollection()

    @cached_property
    def unlocked(self) -> dict[str, Modifier]:
        """By the word that a move names each with."""
        return {one.word: one for one in self.unlocks}

    def next_clock(self, state: State) -> Clock | None:
        return _progress(self, state.values[PASSED], state.values[REGRETS])[0]

    def regrets(self, state: State) -> list[Clock]:
        return _progress(self, state.values[PASSED], state.values[REGRETS])[1]

    def laid(self, state: State) -> tuple[Modifier, ...]:
        """None lies on a clock that was added since the ending."""
        chosen = () if self.next_clock(state) else state.values[LAID]
        return tuple(one for one in self.unlocks if one.word in chosen)

    def board(self, state: State, seat: int | None) -> "Board":
        from .board import CampaignClock  # a compiler does not wait for its import

        upcoming = self.next_clock(state)
        status: dict[str, Any] = {upcoming.name: "next"} if upcoming else {}
        status |= dict.fromkeys(state.values[REGRETS], "regret") | dict.fromkeys(
            state.values[PASSED], "passed"
        )
        stops = (
            CampaignClock(
                one.name, one.label, one.chapter.label if one.chapter else "", status.get(one.name, "ahead")
            )
            for one in self.course
        )
        laid = tuple(one.label for one in self.laid(state))
        return replace(super().board(state, seat), campaign=tuple(stops), laid=laid)

    @property
    def interruptions(self) -> Mapping[str, Action]:
        return {Reset.verb: Reset()}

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
def _progress(
    rules: Course, passed: tuple[str, ...], regrets: tuple[str, ...]
) -> tuple[Clock | None, list[Clock]]:
    """The next clock, and the regrets in the order of the course."""
    behind, skipped = {*passed, *regrets}, set(regrets)
    upcoming = next((clock for clock in rules.course if clock.name not in behind), None)
    return upcoming, [clock for clock in rules.course if clock.name in skipped]


@words.declaration("chapter <name> [<title>]", holds=(*SHEET_GROUPS, "chapter"), opens=CLOCK, body=Body.WHOLE)
@dataclass(eq=False, kw_only=True, repr=False)
class Chapter(Course, ChapterLayer):
    """Clocks in order. Its rules hold for all of them, and its fields unless a clock has its own."""

    kind: ClassVar = Kind("chapter", PLAYABLE, must_be_used=False)
    clocks: tuple[Clock, ...]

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
