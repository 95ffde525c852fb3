"""Calling off one of a race's own actions, while it has done nothing but ask."""

from typing import NamedTuple

from ..kernel.actions import Action, Reason, because
from ..kernel.flows import Env, Result
from ..kernel.machine import TABLE, unwound
from ..kernel.moves import Move, Stakes
from ..kernel.state import State
from ..words.vocabulary import Vocabulary
from .rules import RaceAction, only_asks
from .turns import FREE_ACTION, WHOLE_TURN

words = Vocabulary()


class _Begun(NamedTuple):
    action: RaceAction
    turn: Env  # as it was before


def _begun(state: State, seat: int) -> _Begun | None:
    """The stack tells: no block on it is past its first line, and each such line only asks."""
    frames = list(unwound(state.stacks.get(TABLE)))
    if len(frames) < 2 or state.awaits_chance:
        return None
    (_, asking, _, _), *blocks, (flow, _, env, _) = frames
    if flow not in (WHOLE_TURN, FREE_ACTION) or env[0] != seat:
        return None
    if asking or not all(at == 1 and only_asks(block) for block, at, _, _ in blocks):
        return None
    _, secrecy, race, done = env
    body, _, _, _ = frames[-2]
    for action in race.actions.values():
        if action.body is body and race.can_be_called_off(action):
            return _Begun(action, (seat, secrecy, race, tuple(one for one in done if one is not action)))
    return None


@words.action("cancel")
class Cancel(Action):
    """Call off an action of a race that has only asked you to pick so far."""

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return None if _begun(state, seat) else because("There is nothing to call off.")

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        begun = _begun(state, seat)
        assert begun
        state.confide(begun.turn, "{} calls it off: {}.", state.labels[seat], begun.action.label)
        return state.restart(WHOLE_TURN, begun.turn)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Call it off")

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_final=False)


CANCEL = Cancel()
