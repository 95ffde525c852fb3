"""A check under way: the price, the boost, support, fate and the result."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from ..kernel.actions import Menu, Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Call, Draw, Env, Flow, Getter, Result, Step
from ..kernel.moves import Move, Stakes, moves_for_each
from ..kernel.phrasebook import Phrasebook, marked
from ..kernel.piles import Cards
from ..kernel.state import State
from ..kernel.things import Content
from ..kernel.variables import BUILT_IN
from ..words.linker import Linker
from ..words.slots import NUMBER, Expression
from ..words.vocabulary import Vocabulary
from .agents import AWAY, HELD, MOST_SUPPORT, allowance, round_from
from .costs import MissionAction
from .crystals import charge, crystals
from .house import USUAL, HouseRules, house_of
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
_DECISIONS = {
    "fail": marked("That is not enough."),
    "critical": marked("A critical success."),
    "success": marked("A success."),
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


def begin_attempt(state: State, start: int, difficulty: int, parts: Sequence[int] = PARTS) -> None:
    state.nest(ATTEMPT, parts)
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


@lru_cache(maxsize=1024)
def _amounts(seat: str, verb: str, most: int) -> tuple[Move, ...]:
    return moves_for_each(seat, verb, range(most + 1))  # a range is slow to look up


class Spend(MissionAction):
    """Each crystal adds 1 to the check."""

    reads_env = False

    def most(self, state: State, seat: int) -> int:
        return crystals(state).held(state, seat)

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return _amounts(state.seats[seat], self.verb, state.fact(self.most, seat))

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

    needs = "boost"

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        state.values[BOOST] = amount = int(move.arguments[0])
        if amount:
            state.note("{} boosts: {:+}.", state.labels[seat], amount)
        return crystals(state).pay(state, seat, amount)

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        """Fate waits for whoever is asked for support."""
        others = round_from(seat, len(state.seats))[1:] if house_of(state).has("support") else ()
        return Stakes(is_final=not any(_can_help(state, other, all_may_help=False) for other in others))

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return because("A boost is from 0 to the {} azrak that you hold.", self.most(state, seat))

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        return tr("Boost: add 1 for each further azrak that you pay.")


@words.action("support N")
class Support(Spend):
    """Spend N azrak on another agent's check."""

    needs = "support"

    def most(self, state: State, seat: int) -> int:
        room = MOST_SUPPORT - state.values[SUPPORT]
        return int(min(allowance(state).support_by_one, room, super().most(state, seat)))

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if state.fact(self.most, seat):
            return None
        return super().bar(state, env, seat) or self._too_much(state, seat)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        amount = int(move.arguments[0])
        state.values[SUPPORT] = min(MOST_SUPPORT, state.values[SUPPORT] + amount)
        if amount:
            state.note("{} supports: {:+}.", state.labels[seat], amount)
        return crystals(state).pay(state, seat, amount)

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return self._too_much(state, seat)

    def _too_much(self, state: State, seat: int) -> Reason:
        most = state.fact(self.most, seat)
        return because("{} can give from 0 to {} in support of this check.", state.labels[seat], most)

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        return tr(
            "Those who stand by may support: add 1 for each azrak that they pay, {} at most in all.",
            MOST_SUPPORT,
        )


def _standing(state: State) -> str:
    has_fate = house_of(state).has("fate")
    return state.tr(
        "{} against {}, before fate" if has_fate else "{} against {}", _total(state), state.values[DIFFICULTY]
    )


class _Boosting(Menu):
    def prompt(self, state: State, env: Env) -> str:
        return state.tr("You stand at {}. Boost?", _standing(state))

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} stands at {}, and may boost.", state.labels[seat], _standing(state))

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        return state.tr(
            "A check runs to its end: first {} must say `boost N`, even if it is 0.", state.labels[env[YOU]]
        )


class _Supporting(Menu):
    def prompt(self, state: State, env: Env) -> str:
        _, _, taker = env
        return state.tr("{} stands at {}. Support?", state.labels[taker], _standing(state))

    def status(self, state: State, env: Env, seat: int) -> str:
        _, _, taker = env
        return state.tr("{} may support {}.", state.labels[seat], state.labels[taker])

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
    seat, _, _, _, paid_as = env
    return paid_as and charge(state, seat, paid_as)


def _reactions(event: str) -> Step:
    def step(state: State, env: Env) -> Result:
        seat, _, attribute, _, _ = env
        return react(state, event, attribute, seat)

    return step


def _can_help(state: State, helper: int, all_may_help: bool) -> bool:
    return (all_may_help or not state.values[HELD + helper]) and not state.values[AWAY + helper]


def _boost(state: State, env: Env) -> Result:
    return None if "boost" in mission_of(state).house.lacking else (_BOOST, (env[YOU], PUBLIC))


def _support_and_fate(state: State, env: Env) -> Result:
    seat, _, _, all_may_help, _ = env
    house = mission_of(state).house
    others = () if "support" in house.lacking else round_from(seat, len(state.seats))[1:]
    calls: list[Call] = [
        (_SUPPORT, (other, PUBLIC, seat)) for other in others if state.fact(_can_help, other, all_may_help)
    ]
    if "fate" not in house.lacking:
        return [*calls, (_FATE, (seat, PUBLIC))]
    calls += [(house.resolution, (seat, PUBLIC))] if house.resolution else []
    return calls[0] if len(calls) == 1 else calls


def _result(state: State) -> str:
    total, difficulty = _total(state), state.values[DIFFICULTY]
    result = result_of(total, difficulty)
    state.note(RESULTS[result], total, difficulty)
    return result


def latest_result(state: State) -> str:
    """Also where the last move has begun the next run, which forgets it. One cut short has failed."""
    told = {text: result for texts in (RESULTS, _DECISIONS) for result, text in texts.items()}
    in_the_log = (
        told[text] for kind, _, _, text, _ in reversed(state.log) if kind == "note" and text in told
    )
    return state.values[RESULT] or next(in_the_log, "fail")


def _conclude(state: State, env: Env) -> None:
    values, mission = state.values, mission_of(state)
    resolving = mission.resolving
    if decision := resolving and values[resolving.decision]:
        state.note(_DECISIONS[decision])
    values[RESULT] = result = decision or state.fact(_result)
    if resolving and result != "fail":
        values[resolving.site(state)] = 0
    state.unnest(ATTEMPT, mission.parts_of_a_check)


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
def bonus(link: Linker, amount: Getter) -> Step:
    """Add to the check under way. The amount may be negative."""
    source = partial(_source, link.content, link.path)

    def step(state: State, env: Env) -> None:
        if state.values[ATTEMPT] and (points := amount(state, env)):
            state.note("Bonus: {:+}.{}", points, source)
            state.add(BONUS, points)

    return step


def _source(content: Content, path: str, tr: Phrasebook) -> str:
    """Of a bonus: the power, or else the thing on the table, in whose block it is written."""
    name, _, part = path.partition(".")
    owner = content.things.get(name)
    if owner is None or not hasattr(owner, "reactions"):  # a routine or a ruleset, which no player knows
        return ""
    source = next((power for power in getattr(owner, "powers", ()) if power.name == part), owner)
    return " " + tr("It comes from {}.", source.label)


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
    resolving = mission_of(state).resolving
    terms = resolving and state.values[resolving.terms]
    return int(terms.difficulty if terms else 0) if resolving else _part(state, DIFFICULTY)


@words.value("fate", NUMBER, where=("on fate",), printed="the fate card")
def fate(state: State, env: Env) -> int:
    """The fate card that was drawn."""
    return _part(state, FATE)
