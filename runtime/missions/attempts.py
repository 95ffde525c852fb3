"""A check under way: the price, the boost, support, fate and the result."""

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.actions import Action, Menu, Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Draw, Env, Flow, Getter, Result, Step
from ..kernel.moves import Move, moves_for_each
from ..kernel.phrasebook import Phrasebook, marked
from ..kernel.piles import Cards
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.slots import NUMBER, Expression
from ..words.vocabulary import Vocabulary
from .agents import AWAY, HELD, MOST_SUPPORT, allowance, round_from
from .crystals import crystals
from .reactions import react
from .rules import mission_of

words = Vocabulary()

ATTEMPT = BUILT_IN.one("the check under way", 0)  # one can begin within another, through a reaction
PARTS = DIFFICULTY, START, BONUS, BOOST, SUPPORT, FATE = [
    BUILT_IN.one(f"the {part} of the check", 0)
    for part in ("difficulty", "attribute", "bonus", "boost", "support", "fate")
]
RESULT = BUILT_IN.one("the latest result", "")

RESULTS = {
    "fail": marked("{} against {}: a failure."),
    "critical": marked("{} against {}: a critical success."),
    "success": marked("{} against {}: a success."),
}


class Attempt(NamedTuple):
    difficulty: int
    score: int  # everything but fate
    support: int
    fate: int


def attempt(state: State) -> Attempt | None:
    """The check under way, if there is one."""
    difficulty, start, bonus, boost, support, fate = (state.values[part] for part in PARTS)
    return (
        Attempt(difficulty, start + bonus + boost + support, support, fate) if state.values[ATTEMPT] else None
    )


def begin_attempt(state: State, start: int, difficulty: int) -> None:
    state.nest(ATTEMPT, PARTS)
    state.values[DIFFICULTY], state.values[START] = difficulty, start
    for part in (BONUS, BOOST, SUPPORT, FATE):
        state.values[part] = 0


def result_of(total: int, difficulty: int) -> str:
    return "fail" if total < difficulty else "critical" if total == difficulty else "success"


def _part(state: State, index: int) -> int:
    part: int = state.values[index]
    return part


def _total(state: State) -> int:
    return state.total(_part, (START, BONUS, BOOST, SUPPORT, FATE))


class Spend(Action):
    """Each crystal adds 1 to the check."""

    reads_env = False

    def most(self, state: State, seat: int) -> int:
        return crystals(state).held(state, seat)

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return moves_for_each(state.seats[seat], self.verb, range(state.fact(self.most, seat) + 1))

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return () if self.bar(state, env, seat) else self.candidates(state, env, seat)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        amount = int(move.arguments[0])
        score = _total(state) + amount
        if amount and amount == crystals(state).held(state, seat):
            return state.tr("{} azrak, your last crystal: stand at {}", amount, score)
        return state.tr("{} azrak: stand at {}", amount, score) if amount else state.tr("None")


@words.action("boost N")
class Boost(Spend):
    """Spend N azrak on your own check."""

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        state.values[BOOST] = amount = int(move.arguments[0])
        return crystals(state).pay(state, seat, amount)

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return because("A boost is from 0 to the {} azrak that you hold.", self.most(state, seat))

    def rule(self, tr: Phrasebook) -> str:
        return tr("Boost: add 1 for each further azrak that you pay.")


@words.action("support N")
class Support(Spend):
    """Spend N azrak on another agent's check."""

    def most(self, state: State, seat: int) -> int:
        room = MOST_SUPPORT - state.values[SUPPORT]
        return int(min(allowance(state).support_by_one, room, super().most(state, seat)))

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return None if state.fact(self.most, seat) else self._too_much(state, seat)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        amount = int(move.arguments[0])
        state.values[SUPPORT] = min(MOST_SUPPORT, state.values[SUPPORT] + amount)
        return crystals(state).pay(state, seat, amount)

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return self._too_much(state, seat)

    def _too_much(self, state: State, seat: int) -> Reason:
        most = state.fact(self.most, seat)
        return because("{} can give from 0 to {} in support of this check.", state.labels[seat], most)

    def rule(self, tr: Phrasebook) -> str:
        return tr(
            "Those who stand by may support: add 1 for each azrak that they pay, {} at most in all. The "
            "table under “Setting up” says how much one helper may pay.",
            MOST_SUPPORT,
        )


def _standing(state: State) -> str:
    return state.tr("{} against {}, before fate", _total(state), state.values[DIFFICULTY])


class _Boosting(Menu):
    def prompt(self, state: State, env: Env) -> str:
        return state.tr("You stand at {}. Boost?", _standing(state))

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        return state.tr(
            "A check runs to its end: first {} must say `boost N`, even if it is 0.", state.labels[env[YOU]]
        )


class _Supporting(Menu):
    def prompt(self, state: State, env: Env) -> str:
        _, _, taker = env
        return state.tr("{} stands at {}. Support?", state.labels[taker], _standing(state))

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        helper = state.labels[env[YOU]]
        if move.verb == "support" and state.values[HELD + state.seat_numbers[move.seat]]:
            return state.tr(
                "It is for {} to support now. Outside a group conflict, only who stands by may.", helper
            )
        return state.tr("A check runs to its end: first {} must say `support N`, even if it is 0.", helper)


class FateDraw(Draw):
    def source(self, state: State, env: Env) -> str:
        return mission_of(state).fate.name

    def outcomes(self, state: State, env: Env) -> Cards:
        return mission_of(state).fate.pile.next_cards(state)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        (card,) = move.arguments
        state.note("Fate: {:+}.", card)
        mission_of(state).fate.turn_up(state, card)
        state.values[FATE] = card
        return None


def _pay(state: State, env: Env) -> Result:
    seat, _, _, _, price = env
    return crystals(state).pay(state, seat, price)


def _reactions(event: str) -> Step:
    def step(state: State, env: Env) -> Result:
        seat, _, attribute, _, _ = env
        return react(state, event, attribute, seat)

    return step


def _can_help(state: State, helper: int, all_may_help: bool) -> bool:
    return (all_may_help or not state.values[HELD + helper]) and not state.values[AWAY + helper]


def _boost(state: State, env: Env) -> Result:
    return _BOOST, (env[YOU], PUBLIC)


def _support_and_fate(state: State, env: Env) -> Result:
    seat, _, _, all_may_help, _ = env
    others = round_from(seat, len(state.seats))[1:]
    helpers = [other for other in others if state.fact(_can_help, other, all_may_help)]
    return [*[(_SUPPORT, (helper, PUBLIC, seat)) for helper in helpers], (_FATE, (seat, PUBLIC))]


def _result(state: State) -> str:
    total, difficulty = _total(state), state.values[DIFFICULTY]
    result = result_of(total, difficulty)
    state.note(RESULTS[result], total, difficulty)
    return result


def _conclude(state: State, env: Env) -> None:
    state.values[RESULT] = state.fact(_result)
    state.unnest(ATTEMPT, PARTS)


BOOSTING, SUPPORTING = Boost(), Support()
BOOST_MENU, SUPPORT_MENU = _Boosting(BOOSTING), _Supporting(SUPPORTING)
_BOOST = Flow("a boost", BOOST_MENU)
_SUPPORT = Flow("support", SUPPORT_MENU)
_FATE = Flow("fate", FateDraw())
STEPS = Flow(
    "a check",
    _pay,
    _reactions("check"),
    _boost,
    _support_and_fate,
    _reactions("fate"),
    _conclude,
    urgent=True,
)


@words.instruction(
    "bonus <amount>",
    {"amount": Expression(NUMBER)},
    where=("on check",),
    printed="Add {amount} to the check.",
)
def bonus(amount: Getter) -> Step:
    """Add to the check under way. The amount may be negative."""

    def step(state: State, env: Env) -> None:
        if state.values[ATTEMPT] and (points := amount(state, env)):
            state.note("Bonus: {:+}.", points)
            state.add(BONUS, points)

    return step


@words.instruction("redraw", where=("on fate",), printed="Draw another fate card, which counts instead.")
def redraw() -> Step:
    """Draw another fate card, which counts instead."""
    return lambda state, env: (_FATE, (env[YOU], PUBLIC)) if state.values[ATTEMPT] else None


@words.value("total", NUMBER, where=("on check",), printed="the check’s total")
def total(state: State, env: Env) -> int:
    """What the check under way stands at, with fate once it is drawn."""
    return _total(state)


@words.value("difficulty", NUMBER, where=("on check",), printed="the difficulty")
def difficulty(state: State, env: Env) -> int:
    """The difficulty of the check under way."""
    return _part(state, DIFFICULTY)


@words.value("fate", NUMBER, where=("on fate",), printed="the fate card")
def fate(state: State, env: Env) -> int:
    """The fate card that was drawn."""
    return _part(state, FATE)
