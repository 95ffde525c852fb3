"""A round: the captain's phase, the exploration phase and the transition."""

from ..common.testing import LINE, ScriptLine, Trial
from ..kernel.errors import Place
from ..kernel.flows import Env, Flow, Jump, Result
from ..kernel.state import State
from ..words.slots import Reference
from ..words.vocabulary import Vocabulary
from .agents import CAPTAIN, in_order, is_there, return_card
from .crystals import crystals
from .exploring import ACTION_STEP, enter, is_trapped, read_first_card
from .locations import HERE, OPEN, Location
from .reactions import react
from .rules import is_mission, mission_of
from .transition import begin_transition
from .travel import FARE_TOO_HIGH, GO, LEAVING, WHERE_TO, dictate, find_captain

words = Vocabulary()


def _rest(state: State, env: Env) -> None:
    state.come_to_rest()


def _find_captain(state: State, env: Env) -> Result:
    if find_captain(state):
        return None
    mission, seats = mission_of(state), range(len(state.seats))
    is_for_azrak = GO.cost(mission.house).azrak or not all(is_there(state, seat) for seat in seats)
    return mission.fail(state, state.tr("Nobody can pay to travel" if is_for_azrak else FARE_TOO_HIGH))


def _arrive(state: State, env: Env) -> Result:
    return react(state, "travel", state.values[HERE], None)


def _fail_if_all_are_lost(state: State, env: Env) -> Result:
    has_control = crystals(state).has_control
    if any(has_control(state, seat) for seat in range(len(state.seats))):
        return None
    return mission_of(state).fail(state, state.tr("Every agent has lost control"))


def _end_visit(state: State, env: Env) -> None:
    if not state.values[LEAVING] and state.fact(is_trapped):  # being removed is no way out
        dictate(state, state.values[HERE], free=False)
    for seat in range(len(state.seats)):
        return_card(state, seat)


def round_end(state: State, env: Env) -> Result:
    return react(state, "round_end", None, None)


def _pass_captaincy(state: State, env: Env) -> Result:
    state.values[CAPTAIN] = in_order(state)[1]
    return Jump(ROUND, env)


ROUND = Flow(
    "a round",
    *(_rest, _find_captain, WHERE_TO, _arrive, read_first_card),
    *(enter, ACTION_STEP, _fail_if_all_are_lost, _end_visit, round_end, _fail_if_all_are_lost),
    *(begin_transition, _pass_captaincy),
)


@words.part("given at <location>", {"location": Reference("location")}, **LINE)
def given_at(location: Location, place: Place) -> ScriptLine:
    """Put the location on the map and arrive there for free, ready to enter."""

    def act(trial: Trial) -> str | None:
        if not is_mission(trial.state):
            return "`given at` only works in a mission."
        trial.state.values[location.status] = OPEN
        dictate(trial.state, location, free=True)
        trial.state.log = []
        trial.state.restart(ROUND)
        trial.state.settle()
        trial.heard += trial.state.events()
        return None

    return ScriptLine(place, act)
