"""Find the moves that pass a dealt attempt, for whoever needs a replay."""

from collections.abc import Iterator
from random import Random

from ...runtime import Move, State
from ...runtime.clocks.attempt import HANDS, PLAYS, RESERVES
from ...runtime.clocks.cards import SEGMENTS, card
from ...runtime.clocks.clock import has_passed
from ...runtime.clocks.reveal import LAST
from .judge import Judge
from .partner import choose
from .solver import Solution, Solver

_MOST_STATES = 1_500
_ATTEMPTS = 5


def winning_moves(state: State) -> list[Move] | None:
    """Moves, with their draws, from a dealt attempt with no card played to a reveal that passes.

    `None` means only that it found none: try another deal.
    """
    dealt = [one for cards in state.values[HANDS] + state.values[RESERVES] for one in cards]
    solution = Solver(Judge(state)).solve(dealt)
    return (_towards(state, solution) or _as_bots_would(state)) if solution.solvable else None


def _as_bots_would(start: State) -> list[Move] | None:
    """Rules of play can bar nearly every layout, and then it is better to keep several open."""
    for seed in range(_ATTEMPTS):
        state, rng, moves = start.copy(), Random(seed), []
        while state.values[LAST] is None and not state.outcome:
            move = state.luck() if state.awaits_chance else rng.choice(state.moves())
            if move.verb in ("place", "hand"):
                own = [one for one in state.moves() if one.seat == move.seat]
                move = choose(state, state.seat_numbers[move.seat], own, rng)
            state.apply(move)
            moves.append(move)
        if state.values[LAST] and has_passed(state):
            return moves
    return None


def _towards(state: State, solution: Solution) -> list[Move] | None:
    """Try the orders in which one layout can be played."""
    goal = {one: at for at, cards in zip(SEGMENTS, solution.segments, strict=True) for one in cards}

    def towards_it(now: State) -> Iterator[Move]:
        """A card that was drawn has no place in the layout, and may go anywhere."""
        moves = [now.luck()] if now.awaits_chance else now.moves()
        for move in [move for move in moves if "face_up" not in move.arguments] or moves:
            if (
                move.verb != "place"
                or goal.get(card(move.arguments[0]), move.arguments[2]) == move.arguments[2]
            ):
                yield move

    pending: list[tuple[State, list[Move]]] = [(state, [])]
    seen = set()
    for _ in range(_MOST_STATES):
        if not pending:
            break
        now, moves = pending.pop()
        for move in towards_it(now):
            after = now.copy()
            after.apply(move)
            if after.values[LAST]:
                if has_passed(after):
                    return [*moves, move]
            elif (
                key := (frozenset(play[:2] for play in after.values[PLAYS]), tuple(after.moves()))
            ) not in seen:
                seen.add(key)
                pending.append((after, [*moves, move]))
    return None
