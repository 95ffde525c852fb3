"""The five steps of a check."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from ..common.decks import Deck
from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import SECRECY, YOU, Call, Draw, Env, Flow, Getter, Question, Result, Step
from ..kernel.machine import TABLE
from ..kernel.moves import Move, move, moves_for_each
from ..kernel.phrasebook import marked
from ..kernel.piles import Cards
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.slots import NUMBER, Expression, Label, Many, OneOf, Reference
from ..words.vocabulary import Body, Vocabulary
from .agents import AWAY, HELD, MISSION, MOST_SUPPORT, OFFERS, allowance, round_from
from .azrak import AZRAK, pay
from .holdings import react
from .hosts import Attribute
from .locations import local_reactions

words = Vocabulary()
words.verb("check ATTRIBUTE [N]", "Begin a check. Where several use one attribute, N says which.")
words.verb("boost N", "Spend N azrak on your own check.")
words.verb("support N", "Spend N azrak on another agent's check.")

ATTEMPT = BUILT_IN.one("the check under way", None)
PASSED = BUILT_IN.per_seat("the last check's result", False)
RESULT = BUILT_IN.one("the latest result", "")
OFFERED_TO_ALL = BUILT_IN.one("the checks of card A", ())

RESULTS = {
    "fail": marked("{} against {}: a failure."),
    "critical": marked("{} against {}: a critical success."),
    "success": marked("{} against {}: a success."),
}
CHECK = {
    "attributes": Many(Reference("attribute"), separator="or"),
    "difficulty": Expression(NUMBER),
    "title": Label(),
}


def result_of(total: int, difficulty: int) -> str:
    return "fail" if total < difficulty else "critical" if total == difficulty else "success"


@words.part(
    "<results>",
    {"results": Many(OneOf(tuple(RESULTS), {"pass": ("success", "critical")}))},
    key="outcome",
    where=("outcomes",),
    into="outcomes",
    many=True,
    distinct="results",
    body=Body.INLINE,
    printed="{results}",
)
class Outcome(NamedTuple):
    """`fail` is below the difficulty, `critical` on it and `success` above. `pass` is the last two."""

    results: tuple[str, ...]
    body: Flow


@words.instruction(
    "check <attributes> <difficulty> [<title>] [once]",
    CHECK,
    where=MISSION,
    holds=("outcomes",),
    printed="Check {attributes} **{difficulty}**[ · {title}][{once} · one try]",
)
@dataclass(eq=False)
class Check:
    """Offer a check, which you may take while you hold the card. `once` allows one try for each reading."""

    attributes: tuple[Attribute, ...]
    difficulty: Getter
    title: str = ""
    once: bool = False
    outcomes: tuple[Outcome, ...] = ()

    def __post_init__(self) -> None:
        self.blocks = {result: outcome.body for outcome in self.outcomes for result in outcome.results}

    def __call__(self, state: State, env: Env) -> None:
        # What the table reads, such as card A, is read to everyone.
        offers = OFFERED_TO_ALL if state.running == TABLE else OFFERS + env[YOU]
        if (self, env) not in state.values[offers]:
            state.values[offers] += ((self, env),)


Offer: TypeAlias = tuple[Check, Env]


class Approach(NamedTuple):
    """One way to take a check that is on offer."""

    check: Check
    env: Env
    attribute: Attribute

    def begin(self, seat: int, *, all_may_help: bool = False) -> Call:
        return _CHECK, (seat, PUBLIC, self, all_may_help)

    def difficulty(self, state: State, seat: int) -> int:
        return int(self.check.difficulty(state, (seat, *self.env[1:])))

    def margin(self, state: State, seat: int) -> int:
        return int(self.attribute.read(state, seat)) - self.difficulty(state, seat)

    def label(self, state: State, seat: int) -> str:
        numbers = state.tr("{} against {}", self.attribute.read(state, seat), self.difficulty(state, seat))
        title = "" if self.env[SECRECY] == SECRET else self.check.title  # the menu may be on a shared screen
        return state.tr("{}: {} {} (1 azrak)", title or state.tr("Check"), self.attribute.label, numbers)


@lru_cache(maxsize=1024)
def approaches(seat: str, offers: tuple[Offer, ...]) -> dict[Move, Approach]:
    found: dict[Move, Approach] = {}
    for check, env in offers:
        for attribute in check.attributes:
            earlier = sum(other.attribute is attribute for other in found.values())
            number = (earlier + 1,) if earlier else ()
            found[move(seat, "check", attribute.name, *number)] = Approach(check, env, attribute)
    return found


class Attempt(NamedTuple):
    """A check under way. One can begin within another, through a reaction."""

    seat: int
    attribute: Attribute
    difficulty: int
    score: int  # everything but fate
    support: int
    fate: int
    outer: Any


def _add(state: State, points: int, support: int = 0, fate: int | None = None) -> None:
    seat, attribute, difficulty, score, supported, drawn, outer = state.values[ATTEMPT]
    drawn = drawn if fate is None else fate
    state.values[ATTEMPT] = Attempt(
        seat, attribute, difficulty, score + points, supported + support, drawn, outer
    )


def _enter(state: State, env: Env) -> Result:
    seat, _, approach, _ = env
    attribute = approach.attribute
    difficulty, score = approach.difficulty(state, seat), attribute.read(state, seat)
    state.values[ATTEMPT] = Attempt(seat, attribute, difficulty, score, 0, 0, state.values[ATTEMPT])
    state.note("{} tries {} {} against {}.", state.labels[seat], attribute.label, score, difficulty)
    return pay(state, seat, 1)


def _reactions(event: str) -> Step:
    return lambda state, env: react(state, event, env[2].attribute, env[YOU], local_reactions(state))


class Spend(Question):
    """Each crystal adds 1."""

    def prompt(self, state: State, env: Env) -> str:
        attempt: Attempt = state.values[ATTEMPT]
        standing = state.tr("{} against {}, before fate", attempt.score, attempt.difficulty)
        if attempt.seat == env[YOU]:
            return state.tr("You stand at {}. Boost?", standing)
        return state.tr("{} stands at {}. Support?", state.labels[attempt.seat], standing)

    def label(self, state: State, env: Env, move: Move) -> str:
        amount = int(move.arguments[0])
        score = state.values[ATTEMPT].score + amount
        if amount and amount == state.values[AZRAK + env[YOU]]:
            return state.tr("{} azrak, your last crystal: stand at {}", amount, score)
        return state.tr("{} azrak: stand at {}", amount, score) if amount else state.tr("None")

    def answer(self, state: State, env: Env, move: Move) -> Result:
        amount: Any = move.arguments[0]
        if not amount:
            return None
        _add(state, amount, amount if move.verb == "support" else 0)
        return pay(state, env[YOU], amount)


class _Boost(Spend):
    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return moves_for_each(state.seats[env[YOU]], "boost", range(state.values[AZRAK + env[YOU]] + 1))

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        if move[:2] == (state.seats[env[YOU]], "boost"):
            return state.tr(
                "A boost is from 0 to the {} azrak that you hold.", state.values[AZRAK + env[YOU]]
            )
        return state.tr(
            "A check runs to its end: first {} must say `boost N`, even if it is 0.", state.labels[env[YOU]]
        )


class _Support(Spend):
    def _most(self, state: State, seat: int) -> int:
        room = MOST_SUPPORT - state.values[ATTEMPT].support
        return min(allowance(state).support_by_one, room, state.values[AZRAK + seat])

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        most = self._most(state, env[YOU])
        return moves_for_each(state.seats[env[YOU]], "support", range(most + 1)) if most else ()

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        helper = state.labels[env[YOU]]
        if move[:2] == (state.seats[env[YOU]], "support"):
            return state.tr(
                "{} can give from 0 to {} in support of this check.", helper, self._most(state, env[YOU])
            )
        if move.verb == "support" and state.values[HELD + state.seat_numbers[move.seat]]:
            return state.tr(
                "It is for {} to support now. Outside a group conflict, only who stands by may.", helper
            )
        return state.tr("A check runs to its end: first {} must say `support N`, even if it is 0.", helper)


def _ask_helpers(state: State, env: Env) -> Result:
    seat, _, _, all_may_help = env
    values = state.values
    return [
        (_SUPPORT, (helper, PUBLIC))
        for helper in round_from(seat, len(state.seats))[1:]
        if not values[AWAY + helper] and (all_may_help or not values[HELD + helper])
    ]


class FateDraw(Draw):
    def source(self, state: State, env: Env) -> str:
        return state.rules.fate.name  # type: ignore[no-any-return]

    def outcomes(self, state: State, env: Env) -> Cards:
        deck: Deck = state.rules.fate
        return deck.pile.next_cards(state)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        card: Any = move.arguments[0]
        state.note("Fate: {:+}.", card)
        state.rules.fate.turn_up(state, card)
        _add(state, 0, fate=card)
        return None


def _resolve(state: State, env: Env) -> Result:
    seat, _, (check, its_env, _), _ = env
    attempt: Attempt = state.values[ATTEMPT]
    total = attempt.score + attempt.fate
    result = result_of(total, attempt.difficulty)
    state.values[ATTEMPT], state.values[RESULT] = attempt.outer, result
    state.note(RESULTS[result], total, attempt.difficulty)
    block = check.blocks.get(result)
    # The result is noted after its block, which may hold checks of its own.
    noted = (NOTE_RESULT, (seat, PUBLIC, result != "fail"))
    return [(block, (seat, *its_env[1:])), noted] if block else noted


def _note_result(state: State, env: Env) -> None:
    state.values[PASSED + env[YOU]] = env[2]


_SUPPORT = Flow("support", _Support())
_FATE = Flow("fate", FateDraw())
NOTE_RESULT = Flow("a result", _note_result)
_STEPS = Flow(
    "a check",
    _enter,
    _reactions("check"),
    _Boost(),
    _ask_helpers,
    FateDraw(),
    _reactions("fate"),
    urgent=True,
)
_CHECK = Flow("a check", lambda state, env: _STEPS, _resolve)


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
            _add(state, points)

    return step


@words.instruction("redraw", where=("on fate",), printed="Draw another fate card, which counts instead.")
def redraw() -> Step:
    """Draw another fate card, which counts instead."""
    return lambda state, env: _FATE if state.values[ATTEMPT] else None


@words.value("total", NUMBER, where=("on check",), printed="the check’s total")
def total(state: State, env: Env) -> int:
    """What the check under way stands at, with fate once it is drawn."""
    attempt: Attempt | None = state.values[ATTEMPT]
    return attempt.score + attempt.fate if attempt else 0


@words.value("difficulty", NUMBER, where=("on check",), printed="the difficulty")
def difficulty(state: State, env: Env) -> int:
    """The difficulty of the check under way."""
    attempt: Attempt | None = state.values[ATTEMPT]
    return attempt.difficulty if attempt else 0


@words.value("fate", NUMBER, where=("on fate",), printed="the fate card")
def fate(state: State, env: Env) -> int:
    """The fate card that was drawn."""
    attempt: Attempt | None = state.values[ATTEMPT]
    return attempt.fate if attempt else 0
