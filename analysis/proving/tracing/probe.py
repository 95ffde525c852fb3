"""A state for the runtime to run on, which stands for every state at once."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, Final, NamedTuple, Self, TypeVar, TypeVarTuple, cast

from ....runtime import Outcome, State
from ....runtime.common.decks import Deck
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import RESET, Call, Env, Flow, Frame, Result, Signal
from ....runtime.kernel.piles import Cards
from ....runtime.kernel.store import Conditional
from ....runtime.kernel.things import Content
from ....runtime.missions.hosts import Host
from ....runtime.missions.mission import Mission
from ....runtime.spells.spell import CASTING
from ..budget import Budget
from .tracer import OVERFLOW, BeyondError, Lifetime, NoSuchRunError, Traced, Tracer
from .values import Detail, Values, stand_in

_Value = TypeVar("_Value")
_Arguments = TypeVarTuple("_Arguments")


ALWAYS: Final = "always"


class Modes(NamedTuple):
    """Variables that say which game is meant."""

    lenient: Traced  # it allows whatever may be possible, and not only what surely is
    ideal: Traced  # a payment may be waived
    guessing: Traced
    sparing: Traced  # a `fateful` block may be passed over; or it is, `ALWAYS`
    restarting: Traced
    sought: Traced  # the game stops on coming to this


class Chair(NamedTuple):
    host: Traced
    is_busy: Traced
    is_broken_off: Traced  # and its stack has yet to be cut


class _Cast:
    def __init__(self, probe: Probe) -> None:
        self._probe = probe

    def __getitem__(self, seat: int) -> Any:
        return self._probe.tracer.read(self._probe.chairs[seat].host)


class _Seats(Sequence[str]):
    """For parties of several sizes. A run forks on the size only if it counts the seats."""

    def __init__(self, probe: Probe) -> None:
        self._probe, self._names = probe, probe.names

    def __len__(self) -> int:
        return int(self._probe.tracer.read(self._probe.size))

    def __iter__(self) -> Iterator[str]:
        return iter(self._names[: len(self)])

    def __getitem__(self, seat: Any) -> Any:
        return self._names[seat] if type(seat) is int and seat >= 0 else tuple(self)[seat]


class _Stacks:
    """Tells who is busy. The stacks themselves are the program's."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe

    def __contains__(self, seat: int) -> bool:
        return bool(self._probe.tracer.read(self._probe.chairs[seat].is_busy))

    def __len__(self) -> int:
        return 1 + sum(seat in self for seat in range(len(self._probe.seats)))

    def values(self) -> list[Frame]:
        """One rule looks into them, to see whether a spell is being cast. That may always be so."""
        probe = self._probe
        seats = range(len(probe.seats)) if probe.tracer.read(probe.is_casting) else ()
        return [(CASTING, 0, (seat, PUBLIC), None) for seat in seats]


class Probe(State):
    def __init__(
        self, content: Content, mission: Mission, sizes: Sequence[int], detail: Detail, budget: Budget
    ) -> None:
        self.names = seats = tuple(map(stand_in, range(max(sizes))))
        super().__init__(content, copy.copy(mission), seats, 0)
        self.tracer = Tracer(budget, self._begin_run)
        self.variables = variables = Values(self.tracer, State(content, mission, seats, 0), detail)
        self.size = variables.extra(
            "the size of the party", min(sizes), Lifetime.LASTING, sizes, lambda real: len(real.seats)
        )
        stand_ins: Any = variables, _Cast(self), _Stacks(self), _Seats(self) if len(sizes) > 1 else seats
        self.values, self.cast, self.stacks, self.seats = stand_ins
        switch = partial(variables.extra, initial=False, kind=Lifetime.MODE, values=[True])
        self.modes = Modes(
            **{name: switch(name) for name in Modes._fields if name != "sought"},
            sought=variables.extra("sought", None, Lifetime.MODE),
        )
        self.chairs = [self._seat(seat, mission.hosts) for seat in range(len(seats))]
        for chair in self.chairs:
            chair.host.companions, chair.host.family = [one.host for one in self.chairs], "the hosts"
        self.tracer.admit(self.modes.sparing, ALWAYS)
        self.was_asked = variables.extra("a question within the move", False, Lifetime.FLEETING, [True])
        self.is_casting = variables.extra("a spell is being cast", False, Lifetime.UNTRACKED, [True])
        self.first_seat = variables.extra(
            "the first seat", 0, Lifetime.LASTING
        )  # where seats stand in for others
        self.next_cards: dict[Deck, Traced] = {}
        self.cleared_at_rest: dict[Any, Traced] = {}  # these two are filled in once all is traced
        self.forgotten: dict[Any, Traced] = {}
        self.remembered: Collection[int] = ()
        self.latches: list[Traced] = []  # whether each reaction is due
        self._latches_of: dict[frozenset[Flow], dict[Any, Traced]] = {}
        self._latched: dict[tuple[Conditional, ...], Flow] = {}
        self._begin_run()

    def _seat(self, seat: int, hosts: Sequence[Host]) -> Chair:
        extra, number = self.variables.extra, seat + 1
        return Chair(
            extra(
                f"the host in seat {number}",
                hosts[seat],
                Lifetime.LASTING,
                hosts,
                lambda real: real.cast[seat],
            ),
            extra(
                f"seat {number} is busy", False, Lifetime.SCRATCH, [True], lambda real: seat in real.stacks
            ),
            extra(f"seat {number} is broken off", False, Lifetime.SCRATCH, [True], lambda real: False),
        )

    def _begin_run(self) -> None:
        self.memo.clear()
        self.log.clear()
        self.outcome = None
        self.spawned: tuple[int, Frame] | None = None
        self.restarted: Frame | None = None
        self.put_off: Call | None = None  # a procedure that is to run as the last of this step

    def seat_in(self, variable: Traced) -> int:
        """A number that is too high for this party counts round the table again, so each value is a seat."""
        seat: int = self.tracer.read(variable)
        return seat if seat < self.size.initial else seat % len(self.seats)

    def require(self, condition: object) -> None:
        if not condition:
            raise NoSuchRunError

    def perhaps(self, mode: Traced) -> bool:
        """Fork. The side that is told so exists only in that mode."""
        if is_so := self.tracer.fork((False, True)):
            self.require(self.tracer.read(mode))
        return is_so

    def next_card(self, deck: Deck, left: Cards) -> Cards:
        """Of a deck that is not followed. With cards in hands, all the rest may be among the discards."""
        if deck not in self.next_cards:
            first, *others = deck.cards
            self.next_cards[deck] = self.variables.extra(deck.name, first, Lifetime.UNTRACKED, others)
        if len(left) < len(deck.cards):
            self.tracer.admit(self.next_cards[deck], None)
        card = self.tracer.read(self.next_cards[deck])
        return (card,) if card in left else () if len(left) < len(deck.cards) else left[:1]

    # What `Store` does in play

    def fact(self, work: Callable[[Self, *_Arguments], _Value], *arguments: *_Arguments) -> _Value:
        if self.tracer.row.has_changed_something:  # a derived value tells of the state before the run
            return work(self, *arguments)
        derived = self.tracer.derive((work, arguments), lambda: work(self, *arguments))
        return cast(_Value, self.tracer.read(derived))

    def supposing(
        self,
        index: int,
        value: Hashable,
        work: Callable[[Self, *_Arguments], _Value],
        *arguments: *_Arguments,
    ) -> _Value:
        if self.tracer.row.has_changed_something:
            return super().supposing(index, value, work, *arguments)
        supposed = self.variables.variable(index), value
        derived = self.tracer.derive((supposed, work, arguments), lambda: work(self, *arguments), supposed)
        return cast(_Value, self.tracer.read(derived))

    def total(
        self,
        term: Callable[[Self, _Value, *_Arguments], int],
        items: Sequence[_Value],
        *arguments: *_Arguments,
    ) -> int:
        """By halves, so that ten terms make a few dozen rows, and not a thousand."""
        return int(self.fact(_sum, term, tuple(items), arguments)) if items else 0

    def each(self, items: Sequence[Any]) -> Sequence[Any]:
        if (key := tuple(items)) not in self.memo:
            self.memo[key] = (self.tracer.fork(key),)
        return tuple(self.memo[key])

    def members(self, *bags: int) -> tuple[Any, ...]:
        if bags not in self.memo:
            bag = self.variables.bag(self.tracer.fork(bags))
            member = self.tracer.any_value_of(bag.known)
            self.require(member is not None and member in bag)
            self.memo[bags] = (member,)
        return tuple(self.memo[bags])

    def calls_where(self, conditionals: tuple[Conditional, ...]) -> Result:
        """Each condition is noted in a step of its own, and only then are the calls made."""
        if len(conditionals) < 2:
            return [one.call for one in conditionals if self.fact(one.holds)]
        # An event has the same latches for any speaker and party, and clears them all, or they multiply.
        latches = self._latches_of.setdefault(frozenset(one.call[0] for one in conditionals), {})
        self.tracer.row.cleared += (latches,)
        if conditionals not in self._latched:
            pairs = list(zip(self._latches_for(conditionals, latches), conditionals, strict=True))
            steps = [partial(self._note, *pair) for pair in pairs] + [
                partial(self._call, *pair) for pair in pairs
            ]
            self._latched[conditionals] = Flow("the reactions", *steps)
        return self._latched[conditionals], (0, PUBLIC)

    def _latches_for(self, conditionals: Sequence[Conditional], known: dict[Any, Traced]) -> Iterator[Traced]:
        seen = Counter[Call]()
        for one in conditionals:
            seen[one.call] += 1
            if (key := (one.call, seen[one.call])) not in known:
                known[key] = self.variables.extra("a reaction that is due", False, Lifetime.SCRATCH)
                self.latches.append(known[key])
            yield known[key]

    def _note(self, due: Traced, conditional: Conditional, state: State, env: Env) -> None:
        self.tracer.write(due, bool(self.fact(conditional.holds)))

    def _call(self, due: Traced, conditional: Conditional, state: State, env: Env) -> Result:
        if not self.tracer.read(due):
            return None
        self.tracer.write(due, False)
        return conditional.call

    def add(self, index: int, amount: int) -> None:
        variable = self.variables.variable(index)
        if variable.most_steps is None:
            self.tracer.add(variable, (amount,))
        elif not self.has_overflowed(index):
            super().add(index, amount)

    def has_overflowed(self, index: int) -> bool:
        return self.tracer.peek(self.variables.variable(index)) is OVERFLOW

    def include(self, bag: int, member: Hashable) -> None:
        self.tracer.write(self.variables.bag(bag).variable(member), 1)

    def exchange(self, bag: int, copies: int, old: Any, new: Any) -> None:
        counted = self.variables.bag(bag)
        for member, change in ((old, -copies), (new, copies)):
            if member is not None:
                counted.add(member, change)
            elif counted.size:
                self.tracer.add(counted.size, (-change,))

    def nest(self, busy: int, own: Sequence[int]) -> None:
        if self.values[busy]:
            raise BeyondError(f"{self.content.variables[busy].name} can begin again within itself")
        self.values[busy] = True

    def unnest(self, busy: int, own: Sequence[int]) -> None:
        for index in (busy, *own):
            self.values[index] = 0

    # What `State` does in play

    def spawn(self, seat: int, flow: Flow, env: Env) -> None:
        self.spawned = seat, (flow, 0, env, None)

    def break_off(self, seat: int) -> None:
        self.tracer.write(self.chairs[seat].is_broken_off, seat in self.stacks)

    def restart(self, flow: Flow, env: Env = (0, PUBLIC)) -> Signal:
        self.restarted = flow, 0, env, None
        return RESET

    def finish(self, outcome: Outcome) -> Signal:
        self.outcome = outcome
        return RESET

    def forget(self, but: Collection[int]) -> None:
        self.remembered = but
        self.tracer.row.cleared += (self.forgotten,)

    def come_to_rest(self) -> None:
        self.tracer.row.cleared += (self.cleared_at_rest,)


def _sum(probe: Probe, term: Callable[..., int], items: tuple[Any, ...], arguments: tuple[Any, ...]) -> int:
    if len(items) == 1:
        return int(term(probe, items[0], *arguments))
    middle = len(items) // 2
    return sum(probe.fact(_sum, term, half, arguments) for half in (items[:middle], items[middle:]))
