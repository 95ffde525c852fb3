"""Every move that can be made, also those that the runtime does not list."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product

from ....runtime import IllegalMoveError, Move, State
from ....runtime.common.decks import DrawFrom
from ....runtime.common.questions import Personal
from ....runtime.common.riddles import Riddle
from ....runtime.kernel.actions import Menu
from ....runtime.kernel.flows import Env, Question
from ....runtime.kernel.refusals import admit
from ....runtime.missions.crystals import AZRAK, VORTEX, start_value
from ....runtime.missions.items import items_of
from ....runtime.missions.trading import Give
from ....runtime.missions.updates import StandardUpdate


def question_for(state: State, move: Move) -> tuple[Question, Env]:
    return state.question(state.owner_for(state.seat_numbers.get(move.seat)))


def is_at_a_clock(state: State) -> bool:
    return state.stage is not state.rules and not isinstance(next(state.questions())[0], Personal | DrawFrom)


def is_guess(state: State, move: Move) -> bool:
    if move.verb != "answer":
        return False
    question, env = question_for(state, move)
    return question.is_guess(state, env, move)


def with_answers(state: State) -> list[Move]:
    """The listed moves, and each answer to a riddle."""
    moves = list(state.moves())
    for question, env in state.questions():
        if isinstance(question, Riddle):
            moves += [move for move in question.candidates(state, env) if move not in moves]
    return moves


def answers(state: State, *, guesses: bool, owner: int | None = None) -> list[Move]:
    """To the question of that stack, or else to the first that is asked."""
    owner = next(iter(state.stacks)) if owner is None else owner
    owner = owner if state.floor is None else state.floor
    moves = (
        move for move in with_answers(state) if state.owner_for(state.seat_numbers.get(move.seat)) == owner
    )
    return [move for move in moves if guesses or not is_guess(state, move)]


def every_move(state: State, *, pays: bool) -> list[Move]:
    """But for starting over. What is not listed is made up here, and the runtime says whether it is legal."""
    moves = with_answers(state)
    unlisted: list[Move] = []
    for move in moves:
        if move.verb == StandardUpdate.verb:
            unlisted += _uneven(state, move)
    for giver, taker in {(move.seat, move.arguments[-1]): None for move in moves if move.verb == Give.verb}:
        question, _ = question_for(state, Move(giver, Give.verb))
        is_priced = pays and isinstance(question, Menu) and question.actions[Give.verb].price
        if is_priced:  # else one by one does as well
            unlisted += parcels(state, giver, str(taker))
    return [*moves, *_legal(state, unlisted)]


def _uneven(state: State, update: Move) -> Iterator[Move]:
    held = state.values[AZRAK : AZRAK + len(state.seats)]
    room = [start_value(state, seat) - azrak for seat, azrak in enumerate(held)]
    if state.values[VORTEX] <= sum(room):  # or else everyone is filled up
        for shares in product(*(range(one + 1) for one in room)):
            if 0 < sum(shares) <= state.values[VORTEX] <= sum(shares) + 1:
                wishes = [
                    (name, has + more)
                    for name, has, more in zip(state.seats, held, shares, strict=True)
                    if more
                ]
                yield update._replace(
                    arguments=(*update.arguments, *(word for wish in wishes for word in wish))
                )


def parcels(state: State, giver: str, taker: str) -> Iterator[Move]:
    """The gifts of several things, with the largest first."""
    carried = Counter(items_of(state, giver))
    for amounts in product(*(range(count, -1, -1) for count in carried.values())):
        if sum(amounts) > 1:
            words = [word for pair in zip(amounts, carried, strict=True) if pair[0] for word in pair]
            yield Move(giver, Give.verb, (*words, "to", taker))


def _legal(state: State, moves: Iterable[Move]) -> Iterator[Move]:
    for move in moves:
        try:
            yield admit(state, move)
        except IllegalMoveError:
            continue
