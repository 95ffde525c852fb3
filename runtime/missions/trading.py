"""Giving objects and personal tokens to another agent."""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel.actions import Reason, Recollection, because
from ..kernel.errors import IllegalMoveError
from ..kernel.flows import AGAIN, Env, Result
from ..kernel.moves import Argument, Move, Stakes, move
from ..kernel.state import State
from ..kernel.text import folded
from ..words.vocabulary import Vocabulary
from .agents import AWAY, Seats, present
from .costs import MissionAction
from .holdings import holdings
from .house import house_of
from .items import Item, item_named, on_show
from .rules import mission_of

words = Vocabulary()


@words.action("give [N] THING, … to HOST")
class Give(MissionAction):
    """Hand things over. During a visit it needs standing by, and has a price.

    The gifts of one thing are listed, and those of several are legal too.
    """

    reads_env = False
    needs = "giving"

    def __init__(self) -> None:
        self._allowed = Recollection[dict[str, list[Move]]]()

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return self._gifts(state, seat, mission_of(state).traded_items, range(len(state.seats)))

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        carried = holdings(state).carried[seat]
        return self.moves_among(state, env, seat, carried, present(state)) if carried else ()

    def moves_among(
        self, state: State, env: Env, seat: int, carried: tuple[Item, ...], agents: Seats
    ) -> Sequence[Move]:
        if self.bar(state, env, seat):
            return ()
        key = state.seats, seat, agents
        by_item = self._allowed.get(key) or self._allowed.keep(key, {})
        moves: list[Move] = []
        for item in carried:
            if item.name not in by_item:
                by_item[item.name] = self._allowed_of(state, env, seat, item, agents)
            moves += by_item[item.name]
        return moves

    def _allowed_of(self, state: State, env: Env, seat: int, item: Item, agents: Seats) -> list[Move]:
        gifts = self._gifts(state, seat, [item], agents)
        return [one for one in gifts if not self.obstacle(state, env, seat, one)]

    def _gifts(self, state: State, seat: int, items: Sequence[Item], seats: Sequence[int]) -> list[Move]:
        giver, takers = state.seats[seat], [state.seats[other] for other in seats if other != seat]
        return [move(giver, self.verb, item.name, "to", taker) for item in items for taker in takers]

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        if state.values[AWAY + state.seat_numbers[str(move.arguments[-1])]]:
            return because("Things can only go to another agent who is present.")
        for item, amount in _contents(state, move):
            if not 0 < amount <= (carried := item.read(state, seat)):
                return because("You carry {}.", item.counted(carried))
        return None

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        gift = _under_exact_names(state, move)
        if reason := self.obstacle(state, env, seat, gift):
            raise IllegalMoveError(reason.worded(state.tr))
        return gift

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        hand_over(state, move)
        return AGAIN

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_final=self.cost(house_of(state)).what is not None)  # it may be rolled, or run out

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        if not move.arguments:  # it stands for all gifts, while they are barred
            return state.tr("Give something")
        things = state.tr.listed(item.counted(amount) for item, amount in _contents(state, move))
        label = state.tr("Give {} to {}", things, state.labels[state.seat_numbers[str(move.arguments[-1])]])
        return self.cost(house_of(state)).added_to(label, state.tr)

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        price = self.cost(house_of(state))
        told = state.tr("{} hands something over ({}).", state.labels[seat], price.worded(state.tr))
        return told if price.amount else ""


def _under_exact_names(state: State, move: Move) -> Move:
    """Raises `IllegalMoveError` unless it names another agent, and things that the giver could trade."""
    if len(move.arguments) < 3 or str(move.arguments[-2]).lower() != "to":
        raise IllegalMoveError(state.tr("Write `give THING to HOST`, with several things if you like."))
    takers = [name for name in state.seats if name != move.seat]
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
        carried = [other for other in carried if other is not item]
        parcel += [item.name] if amount == 1 else [amount, item.name]
    if not parcel:
        raise IllegalMoveError(state.tr("Say what to give."))
    return Move(move.seat, "give", (*parcel, "to", taker))


def _named(items: Sequence[Item], name: str) -> Item | None:
    exact = (item for item in items if item.name == name)
    return next(exact, None) or next((item for item in items if folded(item.name) == folded(name)), None)


@lru_cache(maxsize=4096)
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
    return [(item_named(state, name), amount) for name, amount in _parcel(move).items()]


def hand_over(state: State, move: Move) -> None:
    taker, labels, seats = str(move.arguments[-1]), state.labels, state.seat_numbers
    for name, amount in _parcel(move).items():
        item = item_named(state, name)
        item.hand(state, amount, move.seat, taker)
        state.note("{} gives {} to {}.", labels[seats[move.seat]], item.counted(amount), labels[seats[taker]])
