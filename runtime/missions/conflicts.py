"""Conflicts: checks that cannot be put off, for one agent or for the whole group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..common.counters import AMOUNT
from ..kernel.events import PUBLIC
from ..kernel.flows import AGAIN, STOP, YOU, Env, Flow, Getter, Jump, Question, Result, Step
from ..kernel.machine import unwound
from ..kernel.moves import Move
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.slots import NUMBER, Expression, Label
from ..words.vocabulary import Body, Vocabulary
from .agents import AWAY, MISSION, Seats, present
from .checks import CHECK, PASSED, Approach, Check, Offer, Outcome, approaches
from .holdings import start_use, use_label, use_moves, use_refusal
from .hosts import Attribute
from .trading import admit_gift, gift_label, gift_moves, hand_over

words = Vocabulary(contexts={"fight": "in a conflict, a power, a `use` or an `on check`"})

DEALT = BUILT_IN.per_seat("the damage just dealt", 0)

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
        its_env = (env[YOU], PUBLIC, *env[2:]) if self.is_group else env
        life = max(1, self.life(state, env)) if self.life else None
        fight = Fight(self, tuple((check, its_env) for check in self.checks), life)
        for seat in fight.fighters(state, env):
            state.values[DEALT + seat] = 0
        if self.is_group:
            state.announce(
                state.tr("Group conflict: {}", self.title) if self.title else state.tr("Group conflict"),
                its_env,
            )
        return _GROUP_FIGHT if self.is_group else FIGHT, (env[YOU], PUBLIC, fight)


class Fight(NamedTuple):
    """A conflict under way."""

    conflict: Conflict
    offers: tuple[Offer, ...]
    life: int | None
    damage: int = 0
    acted: tuple[int, ...] = ()  # in this round; empty only before the very first check

    def fighters(self, state: State, env: Env) -> Seats:
        if self.conflict.is_group:
            return present(state)
        return () if state.values[AWAY + env[YOU]] else (env[YOU],)

    def due(self, fighters: Seats) -> Sequence[int]:
        """Who has yet to make a check this round. When all have, the next round begins."""
        return [seat for seat in fighters if seat not in self.acted] or fighters

    @property
    def allows_trading(self) -> bool:
        return self.conflict.is_group and not self.acted


class Turn(Question):
    patient = True

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        fight: Fight = env[2]
        fighters = fight.fighters(state, env)
        moves = [one for seat in fight.due(fighters) for one in approaches(state.seats[seat], fight.offers)]
        for seat in fighters:
            moves += use_moves(state, seat)
            if fight.allows_trading:
                moves += gift_moves(state, seat, fighters)
        return moves

    def unanswered(self, state: State, env: Env) -> Result:
        return STOP  # nobody is left to fight, so what would have followed a victory does not happen

    def answer(self, state: State, env: Env, move: Move) -> Result:
        fight: Fight = env[2]
        if move.verb == "give":
            hand_over(state, move)
            return AGAIN
        if move.verb == "use":
            return Jump(EXCHANGE, (*env, start_use(state, move), False))
        seat = state.seat_numbers[move.seat]
        acted = (seat,) if seat in fight.acted else tuple(sorted((*fight.acted, seat)))
        check = self._approach(env, move).begin(seat, all_may_help=fight.conflict.is_group)
        return Jump(EXCHANGE, (*env[:2], fight._replace(acted=acted), check, True))

    def _approach(self, env: Env, move: Move) -> Approach:
        return approaches(move.seat, env[2].offers)[move]

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        may_give = env[2].allows_trading and state.seat_numbers[move.seat] in present(state)
        return admit_gift(state, move) if move.verb == "give" and may_give else None

    def prompt(self, state: State, env: Env) -> str:
        fight: Fight = env[2]
        name = fight.conflict.title or state.tr("A conflict")
        wounds = " " + state.tr("({} of {} damage)", fight.damage, fight.life) if fight.life else ""
        return f"{name}{wounds}. " + (
            state.tr("Trade freely, then fight.") if fight.allows_trading else state.tr("You must fight.")
        )

    def label(self, state: State, env: Env, move: Move) -> str:
        if move.verb == "check":
            return self._approach(env, move).label(state, state.seat_numbers[move.seat])
        return gift_label(state, move) if move.verb == "give" else use_label(state, move)

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        fight: Fight = env[2]
        seat, fighters = state.seat_numbers[move.seat], fight.fighters(state, env)
        if seat not in fighters:
            return None
        if move.verb == "use":
            return use_refusal(state, move)
        if move.verb == "check":
            return (
                None
                if seat in fight.due(fighters)
                else state.tr("Each agent makes one check before the next round.")
            )
        if move.verb == "give" and fight.conflict.is_group:
            return state.tr("There is no trading once a group conflict has begun.")
        return state.tr("The conflict comes first: nothing else can be done until it is over.")


def tally(state: State, env: Env) -> Result:
    fight: Fight = env[2]
    conflict, was_check, damage = fight.conflict, env[4], fight.damage
    for seat in range(len(state.seats)) if conflict.is_group else (env[YOU],):
        damage += state.values[DEALT + seat]
        state.values[DEALT + seat] = 0
    if fight.life and damage > fight.damage:
        state.note("Damage: {} of {}.", min(damage, fight.life), fight.life)
    if damage >= fight.life if fight.life else was_check and state.values[PASSED + env[YOU]]:
        return (conflict.won, fight.offers[0][1]) if conflict.won else None
    if fight.life or conflict.until_passed or not was_check:
        return Jump(FIGHT, (*env[:2], fight._replace(damage=damage if fight.life else 0)))
    return None


FIGHT = Flow("a conflict", Turn())
EXCHANGE = Flow("a conflict", lambda state, env: env[3], tally)
_GROUP_FIGHT = Flow("a group conflict", lambda state, env: FIGHT, urgent=True)


def group_fight(state: State) -> Fight | None:
    """The group conflict under way, if there is one."""
    frames = (frame for stack in state.stacks.values() for frame in unwound(stack))
    fights = (env[2] for flow, _, env, _ in frames if flow in (FIGHT, EXCHANGE))
    return next((fight for fight in fights if fight.conflict.is_group), None)


@words.instruction(
    "conflict <attributes> <difficulty> [<title>] [until passed]",
    CHECK,
    where=MISSION,
    holds=("outcomes", "conflict", "victory"),
    opens=("fight",),
    printed="Conflict: {attributes} **{difficulty}**[ · {title}][{until_passed} · until passed]",
)
def conflict(
    attributes: tuple[Attribute, ...],
    difficulty: Getter,
    title: str = "",
    until_passed: bool = False,
    outcomes: tuple[Outcome, ...] = (),
    life: Getter | None = None,
    won: Flow | None = None,
) -> Step:
    """A check that you must take before anything else: once, until it is passed, or until the foe is dead."""
    check = Check(attributes, difficulty, title, outcomes=outcomes)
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
    "check <attributes> <difficulty> [<title>]",
    CHECK,
    where=("group_conflict",),
    into="checks",
    many=True,
    required=True,
    holds=("outcomes",),
    printed="Check {attributes} **{difficulty}**[ · {title}][{once} · one try]",
)
def group_check(
    attributes: tuple[Attribute, ...], difficulty: Getter, title: str = "", outcomes: tuple[Outcome, ...] = ()
) -> Check:
    """One of the checks that each agent chooses from."""
    return Check(attributes, difficulty, title, outcomes=outcomes)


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

    def step(state: State, env: Env) -> None:
        state.values[DEALT + env[YOU]] = min(
            state.values[DEALT + env[YOU]] + max(0, amount(state, env)), 10**18
        )

    return step
