"""A route after a game that the prover has planned, for where climbing finds none that holds."""

from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec

from ....runtime import CHANCE, Game, Move, State
from ....runtime.missions.attempts import ATTEMPT
from ....runtime.missions.locations import here
from .errands import ANYONE, Errand, destination
from .routes import OutOfMovesError, Route, Scout

_OF_THE_RULES = ("wait", "leave", "update", "boost", "support", "pay")


def planned_route(game: Game, start: State, scout: Scout) -> Route | None:
    """Only with the extra `prove`."""
    if not find_spec("oxidd"):
        return None
    from ...proving.proof import winning_moves

    route, state = list[Errand](), start
    with suppress(OutOfMovesError):
        for errand in _errands(start.copy(), winning_moves(game, start.seats)):
            # An errand that cannot be begun has mostly been done on entering.
            if tried := scout.run(state, errand)[0]:
                route, state = [*route, *tried.errands], tried.state
            if state.outcome and state.outcome.won:
                return tuple(route)
    return None


def _errands(state: State, moves: Iterable[Move]) -> list[Errand]:
    """A card that is read on entering is also explored, since a journey takes up no offer."""
    errands, own, journey, is_pooled = list[Errand](), dict[str, int](), 0, False

    def decide(at: int, move: Move) -> None:
        errands[at] = errands[at]._replace(decisions=(*errands[at].decisions, move))

    for move in moves:
        place = location.name if (location := here(state)) else ""
        if move.verb in ("go", "next"):
            if onward := str(move.arguments[0]) if move.arguments else destination(state):
                journey, own = len(errands), {}
                errands.append(Errand.to(onward))
        elif move.verb == "start_over":
            errands.append(Errand("", move._replace(seat=ANYONE)))
        elif move.verb == "give":
            is_pooled = True
        elif move.verb in ("read", "explore", "use"):
            if move.verb == "read":
                decide(journey, move)
            own[move.seat] = len(errands)
            opening = move._replace(verb="explore") if move.verb == "read" else move
            errands.append(Errand(place, opening, pooled=is_pooled))
            is_pooled = False
        elif errands and move.seat == CHANCE and not state.values[ATTEMPT]:
            for at in own.values() or [journey]:
                decide(at, move)
        elif errands and move.seat != CHANCE and move.verb not in _OF_THE_RULES:
            decide(own.get(move.seat, journey), move)
        state.apply(move)
    return errands
