"""Run flows until every stack waits for a move.

Each seat has its own stack of frames, and so has the table. A seat that waits on a patient question
holds up nobody else. Any other question takes the floor: until it is answered, nothing else moves.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from .errors import ContentError
from .flows import AGAIN, ASK, BREAK, RESET, STOP, YIELD, YOU, Detour, Flow, Frame, Jump, Result
from .moves import Argument, Move
from .text import listed

if TYPE_CHECKING:
    from .state import State

PendingDraw: TypeAlias = tuple[str, tuple[Argument, ...]]  # its source, and what may fall

TABLE = -1
CALLS_PER_MOVE = 100_000
_WATCHED_CALLS = 200  # the last of the budget, noted to name the loop


def run(state: State, owner: int, frame: Frame, result: Result) -> None:
    """Act on the result of the step before the frame's, and go on until a question or the stack's end."""
    flow, at, env, below = frame
    outcome: Any = result
    state.running, trail = owner, state.trail
    while True:
        if outcome is not None:
            kind = type(outcome)
            if kind is tuple:
                below = (flow, at, env, below)
                flow, env = outcome
                at = 0
            elif kind is Flow:
                flow, at, below = outcome, 0, (flow, at, env, below)
            elif kind is Jump:
                flow, at, env = outcome.flow, 0, outcome.env
            elif kind is list:
                for called, its_env in reversed(outcome):
                    below = (flow, at, env, below)
                    flow, at, env = called, 0, its_env
                    if trail is not None:
                        trail.add(flow)
            elif outcome is AGAIN:
                at -= 1
            elif outcome is RESET:
                return
            elif outcome is YIELD:
                state.stacks[owner] = flow, at, env, below
                return
            elif kind is Detour:
                flow, at, env, below = outcome.flow, 0, outcome.env, (flow, at - 1, env, below)
            else:
                while not flow.is_ended_by(outcome) and below:
                    flow, at, env, below = below
                at = len(flow.steps) - 1
            if trail is not None:
                trail.add(flow)
            state.budget = budget = state.budget - 1
            if budget < _WATCHED_CALLS:
                _watch(state, flow)
        step = flow.calls[at]
        while step is None:
            if below is None:
                del state.stacks[owner]
                state.floor = None
                return
            flow, at, env, below = below
            step = flow.calls[at]
        if step is ASK:
            state.stacks[owner] = frame = (flow, at, env, below)
            state.floor = owner if owner != TABLE and takes_the_floor(owner, frame) else None
            return
        at += 1
        outcome = step(state, env)


def following(frame: Frame, result: Result) -> Frame | None:
    """Where `run` would make its next step, given the same, if it would make one. A proof goes by this."""
    flow, at, env, below = frame
    stack: Frame | None = frame
    if isinstance(result, Flow | tuple | list):
        calls = (
            result if isinstance(result, list) else [(result, env) if isinstance(result, Flow) else result]
        )
        for called, its_env in reversed(calls):
            stack = called, 0, its_env, stack
    elif isinstance(result, Jump):
        stack = result.flow, 0, result.env, below
    elif isinstance(result, Detour):
        stack = result.flow, 0, result.env, (flow, at - 1, env, below)
    elif result is AGAIN:
        stack = flow, at - 1, env, below
    elif result is STOP or result is BREAK:
        stack = next((below for flow, _, _, below in unwound(frame) if flow.is_ended_by(result)), None)
    for unfinished in unwound(stack):
        flow, at, _, _ = unfinished
        if flow.steps[at] is not None:
            return unfinished
    return None


def settle(state: State) -> Sequence[Move]:
    """Run whatever can run, and return the moves that the stacks then wait for.

    Where they wait for a draw, the state gets that instead: most outcomes are never asked for as moves.
    A state that `lists_lazily` may be left `is_unlisted`.
    """
    stacks, state.pending_draw = state.stacks, None
    state.awaits_chance = state.is_unlisted = False
    while stacks:
        moves: Sequence[Move] = ()
        for owner in stacks if state.floor is None else (state.floor,):
            flow, at, env, below = frame = stacks[owner]
            if flow.calls[at] is not ASK:
                run(state, owner, frame, None)
                break
            step = flow.steps[at]
            if step.is_draw and not moves and (outcomes := step.outcomes(state, env)):
                state.pending_draw, state.awaits_chance = (step.source(state, env), outcomes), True
                return ()
            if state.lists_lazily and owner == TABLE and (moves or step.surely_has_a_move(state, env)):
                state.is_unlisted = True
                return ()
            offered = step.moves(state, env)
            # The table comes last, and goes on only when no seat has anything left to settle.
            if not offered and not (owner == TABLE and moves):
                state.running = owner
                run(state, owner, (flow, at + 1, env, below), step.unanswered(state, env))
                break
            moves = (*moves, *offered) if moves else offered
        else:
            return moves
    return ()


def unwound(frame: Frame | None) -> Iterator[Frame]:
    """A stack's frames, from the top."""
    while frame:
        yield frame
        _, _, _, frame = frame


def tidying_only(stack: Frame | None) -> Frame | None:
    """What is left of a stack that is broken off."""
    kept: Frame | None = None
    for flow, at, env, _ in reversed(list(unwound(stack))):
        kept = (flow, at, env, kept) if flow.tidies else kept
    return kept


def takes_the_floor(seat: int, asking: Frame) -> bool:
    """Whether the question on top of a seat's stack holds up everyone else."""
    flow, at, env, _ = asking
    if not flow.steps[at].patient or env[YOU] != seat:
        return True
    frame: Frame | None = asking
    while frame and not flow.urgent:
        flow, _, _, frame = frame
    return flow.urgent


def _watch(state: State, flow: Flow) -> None:
    state.suspects += (flow,)
    if state.budget <= 0:
        looping = [flow for flow, _ in Counter(state.suspects).most_common() if flow.place][:3]
        names = listed(dict.fromkeys(f"`{flow.name}`" for flow in looping or state.suspects[-1:]))
        limit = f"{CALLS_PER_MOVE:,} blocks have run with no move for a player to make"
        raise ContentError(
            f"this goes round and round through {names}: {limit}", looping[0].place if looping else None
        )
