"""Conflicts: checks that cannot be put off, for one agent or for the whole group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..common.counters import AMOUNT
from ..kernel.actions import Menu, Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, STOP, YOU, Call, Env, Flow, Getter, Jump, Result, Step, make_call
from ..kernel.machine import unwound
from ..kernel.moves import Move
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.slots import NUMBER, Expression, Label
from ..words.vocabulary import Body, Vocabulary
from .agents import AWAY, MISSION, Seats, dismiss_companions, present
from .checks import CHECK, PASSED, Approach, Check, CheckOutcome, Offer, TakeCheck, approaches
from .costs import is_offered
from .hosts import Attribute
from .house import USUAL, HouseRules, house_of
from .trading import Give
from .using import UseSomething

words = Vocabulary(contexts={"fight": "in a conflict, a power, a `use` or an `on check`"})

DEALT = BUILT_IN.per_seat("the damage just dealt", 0)
DEALT_BY_ALL = BUILT_IN.one("the damage just dealt to the group's foe", 0)
# A group conflict's progress lies in variables: in its frame, it would multiply the points to prove.
GROUP_FIGHT = BUILT_IN.one("the group conflict", 0)
FOE = BUILT_IN.one("the group's foe", 0)  # its life and damage
ACTED = BUILT_IN.one("the checks of this round", 0)  # a bit for each seat; none only before the first check

_LIFE = Expression(NUMBER, least=1)


@dataclass(eq=False, kw_only=True)
class Conflict:
    checks: tuple[Check, ...]
    title: str = ""
    life: Getter | None = None
    won: Flow | None = None
    until_passed: bool = False
    is_group: bool = False

    def __call__(self, state: State, env: Env) -> Result:
        its_env = (env[YOU], PUBLIC, *env[LOCALS:]) if self.is_group else env
        life = max(1, self.life(state, env)) if self.life else None
        offers = tuple((check, its_env) for check in self.checks)
        if not self.is_group:
            state.values[_dealt_by(state, env[YOU])] = 0
            return _FIGHT, (env[YOU], PUBLIC, Fight(self, offers, life))
        state.nest(GROUP_FIGHT, (FOE, ACTED))
        state.values[FOE], state.values[ACTED] = (life, 0), 0
        state.values[DEALT_BY_ALL] = 0
        title = state.tr("Group conflict: {}", self.title) if self.title else state.tr("Group conflict")
        state.announce(title, its_env)
        return _GROUP_FIGHT, (env[YOU], PUBLIC, Fight(self, offers))


class Fight(NamedTuple):
    """A conflict under way."""

    conflict: Conflict
    offers: tuple[Offer, ...]
    life: int | None = None
    damage: int = 0

    def as_it_stands(self, state: State) -> "Fight":
        return Fight(self.conflict, self.offers, *state.values[FOE]) if self.conflict.is_group else self

    def victory(self) -> Result:
        (_, env), *_ = self.offers
        return self.conflict.won and (self.conflict.won, env)


def fight_in(env: Env) -> Fight:
    fight: Fight = env[LOCALS]
    return fight


def _is_due(state: State, seat: int) -> bool:
    """Whether the seat has yet to make a check this round. When all have, the next round begins."""
    acted = state.values[ACTED]
    return not acted >> seat & 1 or all(acted >> other & 1 for other in present(state))


def _exchange(env: Env, call: Call, *, is_check: bool) -> Result:
    return Jump(EXCHANGE, (*env, is_check, call))


class _Strike(TakeCheck):
    def cannot_pay(self, state: State, seat: int) -> bool:
        """It cannot be refused, so it takes whatever there is."""
        return False

    def offered(self, state: State, env: Env, seat: int) -> dict[Move, Approach]:
        return approaches(state.seats[seat], fight_in(env).offers)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return _exchange(env, self.offered(state, env, seat)[move].begin(seat), is_check=True)


class _StrikeInTurn(_Strike):
    def approach(self, state: State, env: Env, seat: int, move: Move) -> Approach:
        return Approach(*self.offered(state, env, seat)[move][:-1], is_of_the_card=False)

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return (
            None
            if state.fact(_is_due, seat)
            else because("Each agent makes one check before the next round.")
        )

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return ()  # the prompt says whose turn it is

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        acted, own = state.values[ACTED], 1 << seat
        state.values[ACTED] = own if acted & own else acted | own
        return _exchange(
            env, self.approach(state, env, seat, move).begin(seat, all_may_help=True), is_check=True
        )


class _UseInAFight(UseSomething):
    reads_env = True

    def then(self, state: State, env: Env, seat: int, call: Call) -> Result:
        return _exchange(env, call, is_check=False)


class _TradeFirst(Give):
    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if state.values[ACTED]:
            return because("There is no trading once a group conflict has begun.")
        return super().bar(state, env, seat)

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        return tr("Before its first check, you may trade for free.")


class Turn(Menu):
    """Of a conflict that one agent fights."""

    patient = True

    def actors(self, state: State, env: Env) -> Seats:
        return () if state.values[AWAY + env[YOU]] else (env[YOU],)

    def unanswered(self, state: State, env: Env) -> Result:
        return STOP  # nobody is left to fight, so what would have followed a victory does not happen

    def prompt(self, state: State, env: Env) -> str:
        conflict, _, life, damage = fight_in(env).as_it_stands(state)
        wounds = " " + state.tr("({} of {} damage)", damage, life) if life else ""
        return f"{conflict.title or state.tr('A conflict')}{wounds}. {self.demand(state)}"

    def demand(self, state: State) -> str:
        return state.tr("You must fight.")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} must fight.", state.labels[seat])

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        if state.seat_numbers[move.seat] not in self.actors(state, env):
            return None
        return state.tr("The conflict comes first: nothing else can be done until it is over.")


class _GroupTurn(Turn):
    def actors(self, state: State, env: Env) -> Seats:
        return present(state)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return sorted(super().moves(state, env), key=lambda move: move.verb != TakeCheck.verb)

    def demand(self, state: State) -> str:
        """All who may act read it, also those who have fought."""
        tr = state.tr
        if is_offered(self, Give.verb, house_of(state)) and not state.values[ACTED]:
            return tr("Trade freely, then fight.")
        due = (state.labels[seat] for seat in present(state) if _is_due(state, seat))
        return tr("Still to fight in this round: {}.", tr.listed(due))

    def status(self, state: State, env: Env, seat: int) -> str:
        if _is_due(state, seat):
            return super().status(state, env, seat)
        return state.tr("{} has fought in this round.", state.labels[seat])

    def unanswered(self, state: State, env: Env) -> Result:
        state.unnest(GROUP_FIGHT, (FOE, ACTED))
        return STOP


def _dealt_by(state: State, seat: int) -> int:
    """The variable for the seat's damage."""
    return DEALT_BY_ALL if state.values[GROUP_FIGHT] else DEALT + seat


def _wound(state: State, life: int, before: int, dealt: int) -> int:
    damage = min(life, before + dealt)
    if dealt:
        state.note(
            "Damage: {} of {}. That is {} more." if before else "Damage: {} of {}.",
            damage,
            life,
            damage - before,
        )
    return damage


def _foe_now(state: State) -> tuple[int, int]:
    life, before = state.values[FOE] or (0, 0)
    return life, _wound(state, life, before, state.values[DEALT_BY_ALL])


def _tally(state: State, env: Env) -> Result:
    seat, _, fight, was_check, _ = env
    if fight.conflict.is_group:
        return _tally_of_the_group(state, fight, env)
    dealt = _dealt_by(state, seat)
    if fight.life:
        damage = _wound(state, fight.life, fight.damage, state.values[dealt])
        fight = Fight(fight.conflict, fight.offers, fight.life, damage)
        is_won, goes_on = fight.damage == fight.life, True
    else:
        is_won = was_check and state.values[PASSED + seat]
        goes_on = fight.conflict.until_passed or not was_check
    if is_over := is_won or not goes_on:
        dismiss_companions(state, seat)  # before anything changes, so that a proof can ask who they are
    state.values[dealt] = 0
    if not is_over:
        return Jump(_FIGHT, (seat, PUBLIC, fight))
    return fight.victory() if is_won else None


def _tally_of_the_group(state: State, fight: Fight, env: Env) -> Result:
    life, damage = state.values[FOE] = state.fact(_foe_now)
    state.values[DEALT_BY_ALL] = 0
    if damage < life:
        return Jump(_GROUP_TURN, (env[YOU], PUBLIC, fight))
    state.unnest(GROUP_FIGHT, (FOE, ACTED))
    return fight.victory()


_USE = _UseInAFight()
GROUP_TURN = _GroupTurn(_StrikeInTurn(), _USE, _TradeFirst())
_FIGHT = Flow("a conflict", Turn(_Strike(), _USE))
_GROUP_TURN = Flow("a conflict", GROUP_TURN)
EXCHANGE = Flow("a conflict", make_call, _tally)
_GROUP_FIGHT = Flow("a group conflict", lambda state, env: _GROUP_TURN, urgent=True)


def group_fight(state: State) -> Fight | None:
    """The group conflict under way, if there is one."""
    frames = (frame for stack in state.stacks.values() for frame in unwound(stack))
    # A frame that has no step left is that of a fight whose `won` block is running.
    fights = (
        fight_in(env) for flow, at, env, _ in frames if flow in (_GROUP_TURN, EXCHANGE) and flow.calls[at]
    )
    return next((fight.as_it_stands(state) for fight in fights if fight.conflict.is_group), None)


@words.instruction(
    "conflict <attributes> <difficulty> [with <hazards>] [<title>] [until passed]",
    CHECK,
    where=MISSION,
    holds=("outcomes", "conflict", "victory"),
    opens=("fight",),
    printed="Conflict: {attributes} **{difficulty}**[ with {hazards}][ · {title}]"
    "[{until_passed} · until passed]",
)
def conflict(
    attributes: tuple[Attribute, ...],
    difficulty: Getter,
    title: str = "",
    until_passed: bool = False,
    outcomes: tuple[CheckOutcome, ...] = (),
    life: Getter | None = None,
    won: Flow | None = None,
    hazards: dict[str, int] | None = None,
) -> Step:
    """A check that you must take before anything else: once, until it is passed, or until the foe is dead."""
    check = group_check(attributes, difficulty, title, outcomes, hazards)
    return Conflict(checks=(check,), title=title, life=life, won=won, until_passed=until_passed)


@words.instruction(
    "group_conflict [<title>]",
    {"title": Label()},
    where=MISSION,
    holds=("group_conflict", "victory"),
    opens=("fight",),
    printed="Group conflict[ · {title}]",
)
def group_conflict(checks: tuple[Check, ...], life: Getter, title: str = "", won: Flow | None = None) -> Step:
    """Everyone stops and fights, one check each in every round. What follows happens once it is won."""
    return Conflict(checks=checks, title=title, life=life, won=won, is_group=True)


@words.part(
    "check <attributes> <difficulty> [with <hazards>] [<title>]",
    CHECK,
    where=("group_conflict",),
    into="checks",
    many=True,
    required=True,
    holds=("outcomes",),
    printed="Check {attributes} **{difficulty}**[ with {hazards}][ · {title}][{once} · one try]",
)
def group_check(
    attributes: tuple[Attribute, ...],
    difficulty: Getter,
    title: str = "",
    outcomes: tuple[CheckOutcome, ...] = (),
    hazards: dict[str, int] | None = None,
) -> Check:
    """One of the checks that each agent chooses from."""
    return Check(attributes, difficulty, title, outcomes=outcomes, hazards=hazards or {})


words.field(
    "conflict",
    "life",
    _LIFE,
    "The damage that ends the conflict. Without it, there is one check.",
    printed="Life: **{life}**",
)
words.field(
    "group_conflict",
    "life",
    _LIFE,
    "The damage that ends the conflict.",
    required=True,
    printed="Life: **{life}**",
)
words.passage(
    "victory", "won", "What happens when the conflict is won.", Body.INLINE, printed="When it is won:"
)


@words.instruction("damage <amount>", {"amount": AMOUNT}, where=("fight",), printed="Deal {amount} damage.")
def damage(amount: Getter) -> Step:
    """Deal damage to the foe that you are fighting."""
    return lambda state, env: state.add(_dealt_by(state, env[YOU]), max(0, amount(state, env)))
