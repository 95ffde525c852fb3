"""Play an attempt out through the runtime: at random, or with open hands towards a pass."""

from collections.abc import Iterator
from random import Random

from ...runtime import Move, State
from ...runtime.clocks.attempt import HANDS, PLAYS, RESERVES
from ...runtime.clocks.cards import SEGMENTS, card
from ...runtime.clocks.reveal import LAST, Record
from .judge import Judge
from .solver import Solver


def played_out(state: State, rng: Random) -> Record:
    """Play the state on at random until the reveal."""
    while state.values[LAST] is None and not state.outcome:
        state.apply(rng.choice(state.moves()))
    return Record(*state.values[LAST] or ("", (), (), (), 0, 0, False))


def winning_moves(state: State, most_tries: int = 3_000) -> list[Move] | None:
    """Moves, with their draws, from a dealt attempt with no card played to a reveal that passes.

    It follows one layout, trying the orders of play. `None` means only that it found none: try another deal.
    """
    dealt = [one for cards in state.values[HANDS] + state.values[RESERVES] for one in cards]
    solution = Solver(Judge(state)).solve([*map(card, dealt)])
    if not solution.solvable:
        return None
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
    for _ in range(most_tries):
        if not pending:
            break
        now, moves = pending.pop()
        for move in towards_it(now):
            after = now.copy()
            after.apply(move)
            if last := after.values[LAST]:
                if Record(*last).passed:
                    return [*moves, move]
            elif (
                key := (frozenset(play[:2] for play in after.values[PLAYS]), tuple(after.moves()))
            ) not in seen:
                seen.add(key)
                pending.append((after, [*moves, move]))
    return None
