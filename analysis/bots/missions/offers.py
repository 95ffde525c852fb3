"""What the price of an offer, and what came of it before, tell a group on its first evening."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ....runtime import Move, State
from ....runtime.common.control import GROUP
from ....runtime.common.counters import Counter
from ....runtime.common.prices import Cost
from ....runtime.common.questions import Choose, May
from ....runtime.kernel.things import Content
from ....runtime.missions.agents import present
from ....runtime.missions.azrak import Azrak
from ....runtime.missions.crystals import party_azrak
from ....runtime.missions.rules import mission_of
from .tactics import azrak_of


def as_it_reads(state: State, moves: Sequence[Move]) -> Hashable:
    """The question that these moves answer."""
    question, env = state.question(state.owner_for(state.seat_numbers[moves[0].seat]))
    return question.prompt(state, env), frozenset(move.action for move in moves)


def cost_of(state: State, move: Move) -> Cost:
    """It is shown with the offer."""
    question, env = state.question(state.owner_for(state.seat_numbers[move.seat]))
    if isinstance(question, Choose):
        return next((one.cost for one in question.options if one.is_picked_by(state, env, move)), Cost())
    return question.cost if isinstance(question, May) and move.verb == "yes" else Cost()


def _azrak_in(state: State, move: Move) -> int:
    ways = cost_of(state, move).open_ways(state, state.seat_numbers[move.seat])
    return min((sum(amount for amount, what in way if isinstance(what, Azrak)) for way in ways), default=0)


def is_ruinous(state: State, move: Move) -> bool:
    """Its price takes somebody's last crystal."""
    if cost_of(state, move).shared:
        return _azrak_in(state, move) > party_azrak(state) - len(present(state))
    return _azrak_in(state, move) >= max(1, azrak_of(state, move.seat))


@lru_cache(maxsize=4)
def _shown_counters(content: Content) -> list[Counter]:
    return [one for one in content.every(Counter) if one.title]


class Fortune(NamedTuple):
    """What lies open on the table."""

    azrak: int
    agents: int
    things: tuple[int, ...]
    counters: dict[str, int]

    @classmethod
    def of(cls, state: State) -> "Fortune":
        seats = range(len(state.seats))
        return cls(
            party_azrak(state),
            len(present(state)),
            tuple(item.held_by(state, GROUP) for item in mission_of(state).items if item.is_on_show),
            {
                one.name: sum(one.read(state, seat) for seat in seats)
                for one in _shown_counters(state.content)
            },
        )


class Venture(NamedTuple):
    """A choice that has been made, and whose result is still to be seen."""

    before: Fortune
    azrak_asked: int
    asked_for: set[str]

    @classmethod
    def of(cls, state: State, move: Move) -> "Venture":
        asked_for = {what.name for way in cost_of(state, move).ways for _, what in way}
        return cls(Fortune.of(state), _azrak_in(state, move), asked_for)

    def went_badly(self, state: State) -> bool:
        """It brought nothing to keep; and it hurt, or was paid for and moved no counter."""
        before, now = self.before, Fortune.of(state)
        things = [new - old for old, new in zip(before.things, now.things, strict=True)]
        if now.azrak > before.azrak or any(change > 0 for change in things):
            return False
        if now.azrak < before.azrak - self.azrak_asked or now.agents < before.agents:
            return True
        moved = {name for name, amount in now.counters.items() if amount != before.counters[name]}
        return bool(self.asked_for or any(things)) and moved <= self.asked_for
