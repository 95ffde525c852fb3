"""Boost and support, tried on a table with nothing but hosts: for those who have no game to play yet."""

from collections.abc import Sequence

from ..kernel.events import PUBLIC
from ..kernel.state import State
from ..kernel.things import Content, Playable
from .agents import ALLOWANCES
from .attempts import BOOSTING, SUPPORTING, attempt, begin_attempt
from .crystals import AZRAK
from .hosts import Host


def most_spent(hosts: Sequence[Host]) -> dict[str, int]:
    """For each host, the most that boost and support can add to their check, in any party."""
    richest = sorted(hosts, key=lambda host: -host.azrak)
    sizes = [size for size in ALLOWANCES if size <= len(hosts)]
    most = {}
    for host in hosts if sizes else ():
        party = [host, *(other for other in richest if other is not host)]
        most[host.name] = max(_all_in(party[:size]) for size in sizes)
    return most


def _all_in(party: Sequence[Host]) -> int:
    """The check's price takes nothing off: an emergency update on paying it can fill the host up again."""
    content = Content({host.name: host for host in party})
    state = State(content, Playable(name=""), tuple(content.things), seed=0)
    begin_attempt(state, start=0, difficulty=0)
    for seat, host in enumerate(party):
        state.values[AZRAK + seat] = host.azrak
        action, env = SUPPORTING if seat else BOOSTING, (seat, PUBLIC)
        if moves := action.moves(state, env, seat):
            action.perform(state, env, seat, max(moves))
    made = attempt(state)
    return made.score if made else 0
