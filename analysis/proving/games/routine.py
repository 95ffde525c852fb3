"""The moves that only see to crystals and luck."""

from ....runtime import Move, State
from ....runtime.common.prices import WhoPays
from ....runtime.kernel.actions import Recollection
from ....runtime.missions.agents import spokesman
from ....runtime.missions.attempts import BOOST_MENU, SUPPORT_MENU, FateDraw, attempt, result_of
from ....runtime.missions.crystals import AZRAK, LastCrystal, start_value
from ....runtime.missions.rules import mission_of
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.updates import STANDARD_UPDATE, FreeUpdate, StandardUpdate, must_update
from ...house_luck import is_dire, is_house_luck, luckiest

_LOW = 2  # azrak, at which an agent asks for an update
_OF_THE_RULES = FateDraw, LastCrystal, WhoPays, FreeUpdate
_LUCK = Recollection[Move]()


def is_about_to_boost(state: State) -> bool:
    question, _ = next(state.questions())
    return question is BOOST_MENU


def is_routine(state: State) -> bool:
    question, _ = next(state.questions())
    return (
        isinstance(question, _OF_THE_RULES) or question in (BOOST_MENU, SUPPORT_MENU) or is_house_luck(state)
    )


def routine_move(state: State, aim: str) -> Move | None:
    """If that is what is asked. A check goes for the result `aim`, with all the luck that it wants."""
    if not is_routine(state):
        return None
    if is_house_luck(state):
        return lucky_draw(state, aim)
    moves = state.moves()
    if moves[0].verb == "pay":
        return max(moves, key=lambda move: state.values[AZRAK + state.seat_numbers[move.seat]])
    return moves[0] if moves[0].verb == StandardUpdate.verb else _towards(state, aim)


def lucky_draw(state: State, aim: str) -> Move:
    """What was luckiest in a like check will do again. To try each draw takes most of a game's time."""
    mission = mission_of(state)
    own = (mission.resolving.terms, mission.resolving.site(state)) if mission.resolving else ()
    key = mission.house, aim, state.pending_draw, attempt(state), *(state.values[at] for at in own)
    if known := _LUCK.get(key):
        return known
    draw = luckiest(state, aim)
    return draw if is_dire(state, draw) else _LUCK.keep(key, draw)


def _towards(state: State, aim: str) -> Move:
    """The least boost, support or fate that will do."""
    difficulty, score, _, _ = attempt(state) or (0, 0, 0, 0)
    is_fate = state.awaits_chance
    fates = [0] if is_fate else {int(one) for one in mission_of(state).fate.pile.next_cards(state)}
    by_amount = sorted(state.moves(), key=lambda move: int(move.arguments[0])) if is_fate else state.moves()
    for move in by_amount:
        total = score + int(move.arguments[0])
        if any(result_of(total + fate, difficulty) == aim for fate in fates):
            return move
    if is_fate and aim == "critical":
        return _towards(state, "success")
    is_too_low = aim != "fail" and (is_fate or score + max(fates, default=0) < difficulty)
    return by_amount[-1 if is_too_low else 0]


def update_if_low(state: State) -> Move | None:
    """In the transition."""
    seats = range(len(state.seats))
    is_low = any(state.values[AZRAK + seat] <= min(_LOW, start_value(state, seat) // 2) for seat in seats)
    return standard_update(state) if is_low or must_update(state) else None


def standard_update(state: State) -> Move | None:
    question, env = next(state.questions())
    if question is TRANSITION:  # without listing every trade
        return next(iter(STANDARD_UPDATE.moves(state, env, spokesman(state))), None)
    return next((move for move in state.moves() if move.verb == StandardUpdate.verb), None)
