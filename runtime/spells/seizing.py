"""Seizing: from the supply first, then from rivals."""

from ..common.counters import AMOUNT, Counter, Seizable
from ..common.rivals import rivals_of, single_out
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Getter, Jump, Result, Step
from ..kernel.state import State
from ..words.slots import Reference
from ..words.vocabulary import Vocabulary

words = Vocabulary()


@words.instruction(
    "seize <amount> <what>",
    {"amount": AMOUNT, "what": Reference("seizable", gives=True)},
    printed="Seize {counted}: from the supply, then from rivals.",
)
def seize(amount: Getter, what: Seizable) -> Step:
    """Gain some of what has a supply. What the supply lacks is taken from rivals, one after the other."""

    def step(state: State, env: Env) -> Result:
        seat, wanted = env[YOU], max(0, amount(state, env))
        before = what.read(state, seat)
        what.gain(state, env, wanted)
        lacking = min(wanted + before - what.read(state, seat), what.room(state, seat))
        return (_FIND, (seat, PUBLIC, what, lacking)) if lacking else None

    return step


def _find_holder(state: State, env: Env) -> Result:
    seat, _, what, lacking = env
    rivals = rivals_of(state, seat)
    for shares in zip(*(what.shares(state, rival) for rival in rivals), strict=True):
        if holders := {rival: share for rival, share in zip(rivals, shares, strict=True) if share}:
            all_lose_all = sum(shares) <= lacking  # then the order makes no difference
            return single_out(state, list(holders)[: 1 if all_lose_all else None], _TAKE, env)
    return None


def _take(state: State, env: Env) -> Result:
    seat, _, what, lacking, rival = env
    taken = min(lacking, next(filter(None, what.shares(state, rival))))
    is_one_of_many = taken == 1 and isinstance(what, Counter)  # its title may be a plural
    loot = f"1 × {what.label}" if is_one_of_many else what.counted_in(taken, state.tr)
    state.note("{} seizes {} from {}.", state.labels[seat], loot, state.labels[rival])
    what.lose(state, (rival, PUBLIC), taken)
    what.gain(state, (seat, PUBLIC), taken)
    return Jump(_FIND, (seat, PUBLIC, what, lacking - taken)) if taken < lacking else None


_FIND = Flow("a seizure", _find_holder)
_TAKE = Flow("a seizure", _take)
