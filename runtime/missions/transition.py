"""Between two locations: removed agents return, and the group may update, trade and use things."""

from collections.abc import Sequence

from ..kernel.actions import Menu, Reason, because
from ..kernel.flows import LOCALS, Call, Env, Flow, Jump, Result, make_call
from ..kernel.moves import Move, Stakes
from ..kernel.phrasebook import Phrasebook, marked
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.vocabulary import Vocabulary
from .agents import AWAY, present, spokesman
from .costs import is_offered
from .group import ForTheGroup
from .holdings import holdings
from .house import USUAL, HouseRules, house_of
from .locations import location_named
from .trading import Give
from .travel import DESTINATION, can_travel
from .updates import STANDARD_UPDATE, come_back, must_update
from .using import UseSomething

words = Vocabulary()

IN_TRANSITION = BUILT_IN.one("the transition", False)

_MUST_UPDATE = marked("An agent has lost control, so the group must take a standard update.")


@words.action("next")
class Next(ForTheGroup):
    """End the transition: the next agent is captain, and a new round begins."""

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return because(_MUST_UPDATE) if state.fact(must_update) else None

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return None

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        if destination := state.values[DESTINATION]:
            return state.tr("Go on to {}", location_named(state, destination).label)
        return state.tr("Begin the next round")

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("{} begins the next round.", state.labels[seat])

    def sets_something_off(self, state: State) -> bool:
        return bool(state.values[DESTINATION])

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        if can_travel(state):
            return super().stakes(state, env, seat, move)
        question = state.tr("The group cannot travel, so the mission will fail. Go on?")
        return Stakes(is_for_the_group=True, warning=question)


def _if_away(state: State, seat: int) -> Reason | None:
    """With everyone away, the captain still speaks for the group, but can do nothing else."""
    if state.values[AWAY + seat]:
        return because("{} is removed from the location, and cannot act.", state.labels[seat])
    return None


class _Trade(Give):
    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return _if_away(state, seat) or super().bar(state, env, seat)

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        if house.has("magic"):
            return tr("You may trade things for free, but never magic.")
        return tr("You may trade things for free.")


class _UseInTransition(UseSomething):
    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return _if_away(state, seat)

    def then(self, state: State, env: Env, seat: int, call: Call) -> Result:
        return Jump(_USE, (*env[:LOCALS], call))


class _Transition(Menu):
    def actors(self, state: State, env: Env) -> Sequence[int]:
        return present(state) or (spokesman(state),)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        """The same as asking every action for every agent, but for those that have nothing to offer."""
        if len(self.actions) != len(_OF_A_TRANSITION):
            return super().moves(state, env)
        agents, held, speaker = present(state), holdings(state), spokesman(state)
        moves = [*_NEXT.moves(state, env, speaker), *STANDARD_UPDATE.moves(state, env, speaker)]
        for seat in agents:
            if means := held.means[seat]:
                moves += _USING.moves_among(state, env, seat, means)
            if carried := held.carried[seat]:
                moves += _TRADE.moves_among(state, env, seat, carried, agents)
        return moves

    def surely_has_a_move(self, state: State, env: Env) -> bool:
        return _NEXT.verb in self.actions and bool(_NEXT.moves(state, env, spokesman(state)))

    def prompt(self, state: State, env: Env) -> str:
        if must_update(state):
            return state.tr(_MUST_UPDATE)
        may_trade = is_offered(self, Give.verb, house_of(state))
        if not is_offered(self, STANDARD_UPDATE.verb, house_of(state)):
            return state.tr("Between locations: trade freely." if may_trade else "Between locations.")
        if not may_trade:
            return state.tr("Between locations: update if you wish.")
        return state.tr("Between locations: update if you wish, and trade freely.")


def begin_transition(state: State, env: Env) -> Result:
    come_back(state)
    state.values[IN_TRANSITION] = True
    return _TRANSITION


_NEXT, _USING, _TRADE = Next(), _UseInTransition(), _Trade()
_OF_A_TRANSITION = _NEXT, STANDARD_UPDATE, _USING, _TRADE
TRANSITION = _Transition(*_OF_A_TRANSITION)
_TRANSITION = Flow("the transition", TRANSITION)
_USE = Flow("a use", make_call, lambda state, env: Jump(_TRANSITION, env[:LOCALS]))
