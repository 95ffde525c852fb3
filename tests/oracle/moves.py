"""Every move that a state accepts, listed or not."""

from itertools import product

from questwright.runtime import Move
from questwright.runtime.kernel.moves import Quoted
from questwright.runtime.missions.crystals import AZRAK, VORTEX


def all_moves(state):
    """Each move, and whether it is fair. The runtime may yet refuse some of the unlisted ones."""
    listed = state.moves()
    moves, gifts = [(move, True) for move in listed], {}
    for move in listed:
        if move.verb == "answer":  # as it is listed, it is a wrong one
            riddle, _ = question_of(state, move)
            is_fair = riddle.is_known(state)
            moves += [(move._replace(arguments=(Quoted(one.texts[0]),)), is_fair) for one in riddle.answers]
        elif move.verb == "update" and Move(move.seat, "no") not in listed:  # an emergency is not shared
            moves += [(one, True) for one in _uneven_updates(state, move)]
        elif move.verb == "give":
            name, _, taker = move.arguments
            gifts.setdefault((move.seat, taker), []).append(name)
    for (giver, taker), names in gifts.items():
        moves += [(one, True) for one in _parcels(state, giver, taker, names)]
    return moves


def question_of(state, move):
    return state.question(state.owner_for(state.seat_numbers[move.seat]))


def _uneven_updates(state, update):
    held = state.values[AZRAK : AZRAK + len(state.seats)]
    room = [host.azrak - own for host, own in zip(state.cast, held, strict=True)]
    vortex = state.values[VORTEX]
    for gains in product(*(range(most + 1) for most in room)):
        # If the vortex is not emptied, everyone is filled, and that is the even share.
        if sum(gains) in (vortex - 1, vortex) and 0 < sum(gains) < sum(room):
            totals = [
                (name, held[seat] + gains[seat]) for seat, name in enumerate(state.seats) if gains[seat]
            ]
            yield update._replace(arguments=(*update.arguments, *(word for pair in totals for word in pair)))


def _parcels(state, giver, taker, names):
    carried = [state.content.things[name].held_by(state, giver) for name in names]
    for amounts in product(*(range(most + 1) for most in carried)):
        if sum(amounts) > 1:
            words = [word for pair in zip(amounts, names, strict=True) if pair[0] for word in pair]
            yield Move(giver, "give", (*words, "to", taker))
