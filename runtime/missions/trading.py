"""Giving objects and personal tokens to another agent."""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel.errors import IllegalMoveError
from ..kernel.moves import Argument, Move, move
from ..kernel.state import State
from ..kernel.text import folded
from ..words.vocabulary import Vocabulary
from .agents import Seats, present
from .holdings import holdings
from .items import Item, on_show

words = Vocabulary()
words.verb(
    "give [N] THING, … to HOST", "Hand things over. During a visit it needs standing by, and costs 1 azrak."
)


def gift_moves(state: State, seat: int, agents: Seats) -> Sequence[Move]:
    """The gifts of one thing to one of these agents. Those of several are legal too: see `admit_gift`."""
    carried = holdings(state).things.get(state.seats[seat])
    return _gifts(state.seats, seat, agents, carried) if carried else ()


@lru_cache(maxsize=4096)
def _gifts(seats: tuple[str, ...], giver: int, agents: Seats, carried: tuple[Item, ...]) -> tuple[Move, ...]:
    names = dict.fromkeys([item.name for item in carried if item.is_traded])
    takers = [seats[other] for other in agents if other != giver]
    return tuple([move(seats[giver], "give", name, "to", taker) for name in names for taker in takers])


def admit_gift(state: State, move: Move) -> Move:
    """The gift under exact names. Raises `IllegalMoveError` unless the giver can hand all of it over."""
    if len(move.arguments) < 3 or str(move.arguments[-2]).lower() != "to":
        raise IllegalMoveError(state.tr("Write `give THING to HOST`, with several things if you like."))
    takers = [state.seats[seat] for seat in present(state) if state.seats[seat] != move.seat]
    taker = next((name for name in takers if folded(name) == folded(str(move.arguments[-1]))), None)
    if taker is None:
        raise IllegalMoveError(state.tr("Things can only go to another agent who is present."))
    carried = on_show(state, move.seat)
    parcel: list[Argument] = []
    for name, amount in _parcel(move).items():
        item = _named(carried, name)
        if item is None or not item.is_traded:
            raise IllegalMoveError(
                state.tr("Only objects and personal tokens that you carry can be given, not `{}`.", name)
            )
        if not 0 < amount <= carried.count(item):
            raise IllegalMoveError(state.tr("You carry {}.", item.counted(carried.count(item))))
        carried = [other for other in carried if other is not item]
        parcel += [item.name] if amount == 1 else [amount, item.name]
    if not parcel:
        raise IllegalMoveError(state.tr("Say what to give."))
    return Move(move.seat, "give", (*parcel, "to", taker))


def _named(items: Sequence[Item], name: str) -> Item | None:
    exact = (item for item in items if item.name == name)
    return next(exact, None) or next((item for item in items if folded(item.name) == folded(name)), None)


def _parcel(move: Move) -> dict[str, int]:
    parcel: dict[str, int] = {}
    amount = 1
    for word in move.arguments[:-2]:
        if isinstance(word, int):
            amount = word
        else:
            parcel[word], amount = parcel.get(word, 0) + amount, 1
    return parcel


def _contents(state: State, move: Move) -> list[tuple[Item, int]]:
    return [(state.content.things[name], amount) for name, amount in _parcel(move).items()]  # type: ignore[misc]


def hand_over(state: State, move: Move) -> None:
    taker = str(move.arguments[-1])
    for item, amount in _contents(state, move):
        item.hand(state, amount, move.seat, taker)
        giver_label, taker_label = (state.labels[state.seat_numbers[name]] for name in (move.seat, taker))
        state.note("{} gives {} to {}.", giver_label, item.counted(amount), taker_label)


def gift_label(state: State, move: Move) -> str:
    things = state.tr.listed(item.counted(amount) for item, amount in _contents(state, move))
    return state.tr("Give {} to {}", things, state.labels[state.seat_numbers[str(move.arguments[-1])]])
