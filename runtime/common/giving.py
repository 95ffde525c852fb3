"""Parting with what one holds: with some of it, or with all."""

from ..kernel.flows import LOCALS, YOU, Env, Flow, Getter, Result, Step
from ..kernel.state import State
from ..words.slots import PLAYER, Expression, Reference
from ..words.vocabulary import Vocabulary
from .counters import SHARE, Resource
from .hands import HandCard
from .loops import once_for_each

words = Vocabulary()

_SLOTS = {
    "amount": SHARE,
    "what": Reference("item", "token", "card", "counter"),
    "player": Expression(PLAYER),
}


def _taker(state: State, env: Env, player: Getter) -> int | None:
    seat = state.seat_numbers.get(player(state, env))
    return seat if seat != env[YOU] and seat in state.stage.active(state) else None


@words.instruction("give <amount> <what> to <player>", _SLOTS, printed="Give {counted} to {player}.")
def give(amount: Getter, what: Resource, player: Getter) -> Step:
    """Hand some of what you hold, or `all` of it, to another player who can act. It costs nothing."""

    def step(state: State, env: Env) -> None:
        if (taker := _taker(state, env, player)) is not None:
            what.pass_on(state, env[YOU], taker, amount(state, env))

    return step


def _belongings(state: State) -> tuple[Resource, ...]:
    """A card that the rules keep outside the hand, such as an injury, is not carried."""
    traded = [one for one in state.content.every(Resource) if one.is_traded]
    system = state.rules.system
    return tuple([one for one in traded if not (isinstance(one, HandCard) and system in one.kept_as)])


def _give_all(state: State, env: Env) -> None:
    seat, _, taker, what = env
    what.pass_on(state, seat, taker, what.read(state, seat))


def _lose_all(state: State, env: Env) -> Result:
    what: Resource = env[LOCALS]
    return what.lose(state, env, what.read(state, env[YOU]))


_GIVE_ALL, _LOSE_ALL = Flow("a gift", _give_all), Flow("a loss", _lose_all)


@words.instruction("give everything to <player>", _SLOTS, printed="Give all that you carry to {player}.")
def give_everything(player: Getter) -> Step:
    """Hand over your items, tokens and cards, and what you hold of each counter that has a supply."""

    def step(state: State, env: Env) -> Result:
        taker = _taker(state, env, player)
        return None if taker is None else once_for_each(_belongings(state), _GIVE_ALL, (*env[:LOCALS], taker))

    return step


@words.instruction("lose everything", printed="Lose all that you carry.")
def lose_everything() -> Step:
    """Lose all that `give everything` would hand over."""
    return lambda state, env: once_for_each(_belongings(state), _LOSE_ALL, env[:LOCALS])
