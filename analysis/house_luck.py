"""The luck that a ruleset's own dice and cards are to bring."""

from ..runtime import ContentError, Move, State
from ..runtime.missions.agents import present
from ..runtime.missions.attempts import ATTEMPT, RESULT, attempt
from ..runtime.missions.house import house_of
from ..runtime.missions.mission import RUN
from ..runtime.missions.rules import mission_of


def is_house_luck(state: State) -> bool:
    """Whether chance is to resolve a check by the ruleset's block, or to set a price."""
    if not state.pending_draw:
        return False
    house, (source, _) = house_of(state), state.pending_draw
    dice = (price.die.name for price in house.prices.values() if price.die)
    return bool(house.resolution and state.values[ATTEMPT]) or source in dice


def is_dire(state: State, draw: Move) -> bool:
    """Whether it ends the run or removes an agent. If even the luckiest does, any other is as good."""
    after = _after(state, draw)
    if after is None or after.outcome:
        return True
    return after.values[RUN] != state.values[RUN] or len(present(after)) < len(present(state))


def _after(state: State, draw: Move) -> State | None:
    after = state.copy()
    try:
        after.apply(draw)
    except ContentError:
        return None
    return after


def luckiest(state: State, aim: str) -> Move:
    """The lowest price; or the draw that does most for the result `aim`, at the least cost."""
    mission = mission_of(state)
    if not state.values[ATTEMPT]:
        return min(state.moves())
    made = mission.resolving.progress.values() if mission.resolving else ()

    def merit(move: Move) -> tuple[int, ...]:
        if (after := _after(state, move)) is None:
            return (-2,)
        values, check = after.values, attempt(after)
        is_passed = not check and values[RESULT] not in ("fail", "")
        gone = sum(values[index] for index in made) + (check.score if check else 0)
        spare = sum(counter.total(after) for counter in mission.house.shortages)
        return (
            not check and values[RESULT] == aim,
            values[RUN] == state.values[RUN],
            *((-is_passed, -gone) if aim == "fail" else (is_passed, gone)),
            len(present(after)),
            spare,
        )

    return max(state.moves(), key=merit)
