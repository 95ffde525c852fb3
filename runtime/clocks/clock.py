"""A clock: one attempt at it, by itself or within another game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, ClassVar

from ..common.seats import count_seats
from ..kernel.actions import Action, Reason, because
from ..kernel.errors import ContentError, Place
from ..kernel.flows import Env, Flow, Result
from ..kernel.moves import Move, Stakes
from ..kernel.phrasebook import Phrase, Phrasebook
from ..kernel.state import STAGE, Outcome, State
from ..kernel.things import Kind, Playable
from ..kernel.variables import BUILT_IN
from ..words.slots import Many, Reference
from ..words.vocabulary import Body, Vocabulary
from .attempt import BONUS, HANDS, MOST_BONUS, PLAYED, PLAYER_COUNTS, SHEET, clear, deal_anew, lay_out
from .dealing import Deal
from .placing import IN_SILENCE, PLACING, legal_moves
from .reveal import LAST, FinishedAttempt, reveal
from .sheets import ALOUD, CLOCK, SHEET_GROUPS, ClockLayer
from .verdicts import tell_the_reveal

if TYPE_CHECKING:
    from .board import Board

words = Vocabulary()

PLAYABLE = ("playable", "open seats")
USUAL_PLAYERS = 3
_MOST_DISGUISES = 200

IS_PLACING = BUILT_IN.one("an attempt is under way", False)


def _begin(state: State, env: Env) -> Result:
    _, _, sheet = env
    lay_out(state, sheet)
    state.values[LAST], state.values[IS_PLACING] = None, True
    state.announce(sheet.clock.label, ALOUD, about=sheet.clock.name)
    return (sheet.clock.body, ALOUD) if len(sheet.clock.body.steps) > 1 else None


def _reveal(state: State, env: Env) -> None:
    state.values[IS_PLACING] = False
    tell_the_reveal(state, reveal(state))


# Its local is the sheet.
ATTEMPT = Flow("an attempt", _begin, Deal(), lambda state, env: (PLACING, IN_SILENCE), _reveal, urgent=True)


def has_passed(state: State) -> bool:
    return FinishedAttempt(*state.values[LAST]).passed


def count_bonus(state: State) -> None:
    if has_passed(state):
        give_back_bonus(state)
    elif state.values[BONUS] < MOST_BONUS:
        state.values[BONUS] += 1
        state.note("You take a bonus token, and now have {}.", state.values[BONUS])


def give_back_bonus(state: State) -> None:
    if state.values[BONUS]:
        state.values[BONUS] = 0
        state.note("Your bonus tokens go back.")


@dataclass(eq=False, kw_only=True, repr=False)
class AtTheClock(Playable):
    """What a clock, a chapter and a campaign share: who sits at the table, and what they may see."""

    system: ClassVar = "clocks"

    @property
    def player_counts(self) -> range:
        return PLAYER_COUNTS

    def seat(self, party: Sequence[str], players: int | None) -> tuple[str, ...]:
        count = count_seats(self, party, players, USUAL_PLAYERS)
        return tuple(party) or ("north", "east", "south", "west")[:count]

    def board(self, state: State, seat: int | None) -> "Board":
        from .board import board  # a compiler does not wait for its import

        return board(state, seat, is_placing=state.values[IS_PLACING])

    def disguise(self, state: State, seat: int, rng: Random) -> None:
        if not state.values[IS_PLACING] or not any(state.values[HANDS]):
            return
        # Everyone can see who has a move, so a rule of play must leave the same seats with one.
        must_match = state.values[SHEET].allows and not state.values[PLAYED]
        movers = {move.seat for move in legal_moves(state)} if must_match else None
        for _ in range(_MOST_DISGUISES):
            deal_anew(state, seat, rng)
            if not must_match or movers == {move.seat for move in legal_moves(state)}:
                return


def _attempt(state: State, env: Env) -> Result:
    state.come_to_rest()
    return ATTEMPT, (*ALOUD, state.rules_as(Clock).sheet())


def _finish(state: State, env: Env) -> Result:
    won = has_passed(state)
    return state.finish(Outcome("", state.tr("The clock is passed" if won else "The attempt fails"), won))


_BY_ITSELF = Flow("a clock", _attempt, _finish)


@words.action("retry")
class Retry(Action):
    """After a lost attempt at a single clock, deal again with one more bonus token."""

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if state.outcome and not state.outcome.won and not state.outcome.ending:
            return None
        return because("That is for after a lost attempt.")

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "If you fail, take a bonus token, up to {bonus}, and deal again. Put them back when you "
                "pass, or move to another clock."
            )
        )

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        count_bonus(state)
        return state.restart(_BY_ITSELF)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr(
            "Deal again, with a bonus token" if state.values[BONUS] < MOST_BONUS else "Deal again"
        )

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_for_the_group=True)


RETRY = Retry()


@words.declaration("clock <name> [<title>]", holds=(*SHEET_GROUPS, "clock"), opens=CLOCK, body=Body.WHOLE)
@dataclass(eq=False, kw_only=True, repr=False)
class Clock(AtTheClock, ClockLayer):
    """A clock. Its prose and instructions run before each deal."""

    kind: ClassVar = Kind("clock", PLAYABLE, must_be_used=False)
    opening: ClassVar = _BY_ITSELF
    resumption: ClassVar = _BY_ITSELF

    @property
    def interruptions(self) -> Mapping[str, Action]:
        return {RETRY.verb: RETRY}


MODIFIERS = Many(Reference("modifier"))
words.field("clock", "modifiers", MODIFIERS, "Modifiers that always lie on this clock.")
words.passage("play", "pass", "What happens if the clock is passed.", Body.INLINE, printed="Passed")
words.passage("play", "fail", "What happens if it is not.", Body.INLINE, printed="Failed")


@words.instruction(
    "play <clock>",
    {"clock": Reference("clock", calls=True)},
    holds=("play",),
    printed="Make one attempt at the clock {clock}",
)
class PlayClock:
    """Make one attempt at a clock here and now, with the same seats."""

    def __init__(self, clock: Clock, place: Place, extras: dict[str, Flow]) -> None:
        self.clock, self.place = clock, place
        self.passed, self.failed = extras.get("pass"), extras.get("fail")
        clock.is_summoned = True
        self._flow = Flow(f"play {clock.name}", self._put_on_the_table, self._take_off_the_table)

    def __call__(self, state: State, env: Env) -> Result:
        return self._flow

    def _put_on_the_table(self, state: State, env: Env) -> Result:
        if state.values[IS_PLACING]:
            raise ContentError("a clock cannot be played while another is on the table", self.place)
        if len(state.seats) not in PLAYER_COUNTS:
            counts = f"{PLAYER_COUNTS[0]} to {PLAYER_COUNTS[-1]}"
            raise ContentError(f"a clock is for {counts} players, not {len(state.seats)}", self.place)
        state.values[STAGE] = self.clock
        return ATTEMPT, (*ALOUD, self.clock.sheet())

    def _take_off_the_table(self, state: State, env: Env) -> Result:
        clear(state)
        state.values[STAGE] = None
        return self.passed if has_passed(state) else self.failed
