"""A round: the captain's phase, the exploration phase and the transition."""

from collections.abc import Sequence
from typing import Any

from ..common.testing import LINE, Line, Trial
from ..kernel.errors import Place
from ..kernel.flows import AGAIN, Env, Flow, Jump, Question, Result
from ..kernel.moves import Argument, Move, move
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.slots import Reference
from ..words.vocabulary import Vocabulary
from .actions import ActionStep, enter, follow_instructions, for_the_group, is_trapped, read_first_card
from .agents import AWAY, CAPTAIN, in_order, present, return_card, spokesman
from .azrak import AZRAK, FREE_UPDATES, RETURN_CARD, VORTEX, shift, update_label, update_moves
from .holdings import react, start_use, use_label, use_moves, use_refusal
from .locations import HERE, OPEN, Location, local_reactions
from .trading import admit_gift, gift_label, gift_moves, hand_over
from .travel import DESTINATION, LEAVING, WhereTo, dictate, find_captain
from .updates import Totals, hand_out, share

words = Vocabulary()
words.verb("next", "End the transition: the next agent is captain, and a new round begins.")

IN_TRANSITION = BUILT_IN.one("the transition", False)
UPDATED = BUILT_IN.one("this transition's update", False)


def _begin(state: State, env: Env) -> Result:
    state.come_to_rest()
    return None if find_captain(state) else _fail(state, state.tr("Nobody can pay to travel"))


def arrive(state: State, env: Env) -> Result:
    return react(state, "travel", state.values[HERE], None, local_reactions(state))


def end_visit(state: State, env: Env) -> Result:
    if failure := _fail_if_all_are_lost(state, env):
        return failure
    if not state.values[LEAVING] and is_trapped(state):  # being removed is no way out
        dictate(state, state.values[HERE], free=False)
    for seat in range(len(state.seats)):
        return_card(state, seat)
    return react(state, "round_end", None, None, local_reactions(state))


def _fail_if_all_are_lost(state: State, env: Env) -> Result:
    if any(state.values[AZRAK + seat] for seat in range(len(state.seats))):
        return None
    return _fail(state, state.tr("Every agent has lost control"))


def _fail(state: State, reason: str) -> Result:
    return state.rules.fail(state, reason)  # type: ignore[no-any-return]


def come_back(state: State, env: Env) -> None:
    """Whoever was removed returns, unless they have no azrak."""
    state.values[IN_TRANSITION] = True
    for seat in in_order(state):
        if state.values[AWAY + seat] and state.values[AZRAK + seat]:
            state.values[AWAY + seat] = False
            state.note("{} is back.", state.labels[seat])


def _must_update(state: State) -> bool:
    values = state.values
    return (
        not values[UPDATED] and values[VORTEX] and not all(values[AZRAK + seat] for seat in in_order(state))
    )


def _terms(state: State, move: Move) -> tuple[bool, Totals]:
    """Whether an update is a free one, and how it shares out the vortex."""
    wishes: Sequence[Argument] = move.arguments
    free = len(wishes) % 2 == 1 and wishes[0] == "free"
    return free, share(state, in_order(state), state.values[VORTEX] - (not free), wishes[free:])


class _Transition(Question):
    def moves(self, state: State, env: Env) -> Sequence[Move]:
        speaker, agents = spokesman(state), present(state)
        moves = [] if _must_update(state) else [move(state.seats[speaker], "next")]
        if not state.values[UPDATED]:
            moves += update_moves(state, speaker)
        for seat in agents:
            moves += use_moves(state, seat)
            moves += gift_moves(state, seat, agents)
        return moves

    def answer(self, state: State, env: Env, move: Move) -> Result:
        match move.verb:
            case "next":
                return None
            case "use":
                return Jump(_USE_IN_TRANSITION, (*env[:2], start_use(state, move)))
            case "give":
                hand_over(state, move)
            case _:
                free, totals = _terms(state, move)
                state.values[FREE_UPDATES] -= free
                state.values[UPDATED] = True
                shift(state, not free, VORTEX, RETURN_CARD)
                hand_out(state, totals)
                come_back(state, env)
        return AGAIN

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        if state.seat_numbers[move.seat] not in (*present(state), state.values[CAPTAIN], spokesman(state)):
            return None
        if move.verb == "give":
            return None if state.values[AWAY + state.seat_numbers[move.seat]] else admit_gift(state, move)
        if move.verb != "update":
            return for_the_group(state, move) if move.verb == "next" else None
        free = move.arguments[:1] == ("free",) and len(move.arguments) % 2 == 1
        offered = for_the_group(state, move._replace(arguments=("free",) if free else ()))
        if offered:
            _terms(state, move)
        return offered and offered._replace(arguments=move.arguments)

    def prompt(self, state: State, env: Env) -> str:
        if _must_update(state):
            return state.tr("An agent has lost control, so the group must take a standard update.")
        return state.tr("Between locations: update if you wish, and trade freely.")

    def label(self, state: State, env: Env, move: Move) -> str:
        match move.verb:
            case "give":
                return gift_label(state, move)
            case "use":
                return use_label(state, move)
            case "update":
                return update_label(state, move, is_emergency=False)
        destination: Any = state.content.things.get(state.values[DESTINATION])
        return state.tr("Go on to {}", destination.label) if destination else state.tr("Begin the next round")

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        match move.verb:
            case "next" if _must_update(state):
                return self.prompt(state, env)
            case "update" if state.values[UPDATED]:
                return state.tr("There is one standard update in each transition.")
            case "update":
                return (
                    state.tr("No free update is left.")
                    if state.values[VORTEX]
                    else state.tr("With an empty vortex there is no update.")
                )
            case "use":
                return use_refusal(state, move)
        return None


def _pass_captaincy(state: State, env: Env) -> Result:
    state.values[CAPTAIN] = in_order(state)[1]
    return Jump(ROUND, env)


_TRANSITION = Flow("the transition", _Transition())
_USE_IN_TRANSITION = Flow("a use", lambda state, env: env[2], lambda state, env: Jump(_TRANSITION, env[:2]))
ROUND = Flow(
    "a round",
    *(_begin, WhereTo(), arrive, read_first_card),
    *(enter, follow_instructions, ActionStep(), end_visit, _fail_if_all_are_lost),
    *(come_back, lambda state, env: _TRANSITION, _pass_captaincy),
)


@words.part("given at <location>", {"location": Reference("location")}, **LINE)
def given_at(location: Location, place: Place) -> Line:
    """Put the location on the map and arrive there for free, ready to enter."""

    def act(trial: Trial) -> str | None:
        if trial.state.rules.system != "missions":
            return "`given at` only works in a mission."
        trial.state.values[location.status] = OPEN
        dictate(trial.state, location, free=True)
        trial.state.log = []
        trial.state.restart(ROUND)
        trial.state.settle()
        trial.heard += trial.state.events()
        return None

    return Line(place, act)
