"""Match what was typed to a legal move, or say which rule forbids it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .errors import IllegalMoveError
from .events import PUBLIC
from .moves import CHANCE, Move, parse_move
from .text import folded

if TYPE_CHECKING:
    from .state import State


def read(state: State, text: str, seats: Sequence[str]) -> Move:
    """The seat may be left out where only one can make the move."""
    move = parse_move(text, state.tr)
    if move.seat:
        if seats and understood(state, move).seat not in seats:
            raise IllegalMoveError(state.tr("You play {}, not {}.", state.tr.listed(seats), move.seat))
        return admit(state, move)
    own = [legal for legal in state.moves() if not seats or legal.seat in seats]
    exact = [legal for legal in own if legal.folded() == move.folded()]
    movers = list(dict.fromkeys(legal.seat for legal in exact or own)) or [(seats or state.seats)[0]]
    fitting, reasons = [], []
    for seat in movers:
        try:
            fitting.append(admit(state, move._replace(seat=seat)))
        except IllegalMoveError as reason:
            reasons.append(reason)
    if not fitting:
        raise reasons[0]
    if len(fitting) > 1 and (move.arguments or not state.rules.interruption(state, fitting[0])):
        raise IllegalMoveError(
            state.tr("Who does that? Write {}.", state.tr.listed((f"`{one}`" for one in fitting), "or"))
        )
    return fitting[0]


def understood(state: State, move: Move) -> Move:
    """The move under its seat's exact name. Raises `IllegalMoveError` for an unknown seat or verb."""
    if move.seat == CHANCE:
        return move
    if move.verb not in state.content.verbs:
        verbs = [verb for verb in state.content.verbs if not state.stage.lacks(state, verb)]
        guess = state.tr.did_you_mean(move.verb, verbs)
        raise IllegalMoveError(state.tr("There is no move called `{}`.{}", move.verb, guess))
    if move.seat in state.seat_numbers:
        return move
    for name in state.seats:
        if folded(name) == folded(move.seat):
            return move._replace(seat=name)
    raise IllegalMoveError(
        state.tr("Nobody called `{}` is playing; the seats are {}.", move.seat, state.tr.listed(state.seats))
    )


def admit(state: State, move: Move) -> Move:
    """The move as the rules list or record it. Raises `IllegalMoveError` unless it is legal."""
    move = understood(state, move)
    if move.seat != CHANCE and state.rules.interruption(state, move):
        return move
    if state.outcome:
        raise IllegalMoveError(state.tr("The game is over."))
    own = [legal for legal in state.moves() if legal.seat == move.seat]
    typed = move.folded()
    if matches := [legal for legal in own if legal == move] or [m for m in own if m.folded() == typed]:
        return matches[0]
    if move.seat == CHANCE:
        question, env = state.question(state.owner_for(None))
        if own and not move.verb and (admitted := question.admit(state, env, move)):
            return admitted
        possible = state.tr.listed((legal.action for legal in own), "or")
        raise IllegalMoveError(
            state.tr("Only {} can be drawn.", possible) if own else state.tr("Nothing is being drawn.")
        )
    question, env = state.question(state.owner_for(state.seat_numbers[move.seat]))
    if not state.awaits_chance and (admitted := question.admit(state, env, move)):
        return admitted
    raise IllegalMoveError(_reason(state, move, own))


def _reason(state: State, move: Move, own: list[Move]) -> str:
    seat = state.seat_numbers[move.seat]
    if reason := state.stage.lacks(state, move.verb):
        return reason
    if state.awaits_chance:
        return state.tr("A draw comes first.")
    action = state.rules.interruptions.get(move.verb)
    if action and (barred := action.bar(state, (seat, PUBLIC), seat)):
        return barred.worded(state.tr)
    if not own and (reason := state.stage.refusal(state, seat)):
        return reason
    question, env = state.question(state.owner_for(seat))
    if reason := question.refusal(state, env, move):
        return reason
    if not own:
        waiting = dict.fromkeys(state.labels[state.seat_numbers[legal.seat]] for legal in state.moves())
        return state.tr("The game is waiting for {}.", state.tr.listed(waiting))
    if same_verb := [f"`{legal.action}`" for legal in own if legal.verb == move.verb]:
        return state.tr("That can only be {} now.", state.tr.listed(same_verb, "or"))
    verbs = state.tr.listed(dict.fromkeys(f"`{legal.verb}`" for legal in own), "or")
    return state.tr("{} cannot `{}` now, only {}.", state.labels[seat], move.verb, verbs)
