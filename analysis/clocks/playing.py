"""Find the moves that pass a dealt attempt, for whoever needs a replay."""

from itertools import chain
from random import Random

from ...runtime import Move, State
from ...runtime.clocks.attempt import HANDS, RESERVES
from ...runtime.clocks.cards import SEGMENTS, Card, card
from ...runtime.clocks.clock import has_passed
from ...runtime.clocks.reveal import LAST
from .judge import Judge
from .partner import choose
from .solver import Solution, Solver

_LAYOUTS, _MOST_STATES = 100, 40  # many short tries do better than a few long ones
_ATTEMPTS = 5


def dealt(state: State) -> list[Card]:
    return [one for cards in state.values[HANDS] + state.values[RESERVES] for one in cards]


def winning_moves(state: State, solver: Solver | None = None) -> list[Move] | None:
    """Moves, with their draws, from a dealt attempt with no card played to a reveal that passes.

    `None` means only that it found none: try another deal.
    """
    solver, rng, cards = solver or Solver(Judge(state)), Random(0), dealt(state)
    if not (first := solver.solve(cards)).solvable:
        return None
    others = (solver.solve(cards, rng) for _ in range(_LAYOUTS))
    tries = (_towards(state, one, rng) for one in chain([first], others) if one.solvable)
    return next(filter(None, tries), None) or _as_bots_would(state)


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


def _towards(state: State, solution: Solution, rng: Random) -> list[Move] | None:
    """Try some orders in which one layout can be played."""
    goal = {one: at for at, cards in zip(SEGMENTS, solution.segments, strict=True) for one in cards}

    def towards_it(now: State) -> list[Move]:
        """A card that was drawn has no place in the layout, and may go anywhere."""
        moves = [now.luck()] if now.awaits_chance else now.moves()
        return [
            move
            for move in [move for move in moves if "face_up" not in move.arguments] or moves
            if move.verb != "place"
            or goal.get(card(move.arguments[0]), move.arguments[2]) == move.arguments[2]
        ]

    pending: list[tuple[State, list[Move]]] = [(state, [])]
    for _ in range(_MOST_STATES):
        if not pending:
            break
        now, moves = pending.pop()
        if moves:
            (now := now.copy()).apply(moves[-1])
        if not now.values[LAST]:
            options = towards_it(now)
            pending += [(now, [*moves, move]) for move in rng.sample(options, len(options))]
        elif has_passed(now):
            return moves
    return None
