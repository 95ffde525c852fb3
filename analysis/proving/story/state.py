"""The story: a state for the runtime to run on, whose values are variables of the tracer.

Azrak is set aside: each agent always holds their start value. Decks are always freshly shuffled.
"""

from __future__ import annotations

from collections import Counter as Tally
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import combinations_with_replacement
from math import comb
from typing import TYPE_CHECKING, Any, NamedTuple

from ....runtime import Move, Outcome, State
from ....runtime.common.counters import Counter
from ....runtime.common.decks import Deck
from ....runtime.common.endings import ENDING, Ending
from ....runtime.common.hands import HAND, OUT_OF_GAME
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import RESET, Signal
from ....runtime.kernel.piles import unordered
from ....runtime.kernel.variables import BUILT_IN
from ....runtime.missions.agents import AWAY, CAPTAIN, HELD, OFFERS, allowance
from ....runtime.missions.azrak import MAGIC, VORTEX
from ....runtime.missions.checks import ATTEMPT, OFFERED_TO_ALL, PASSED
from ....runtime.missions.conflicts import DEALT
from ....runtime.missions.holdings import changed_hands
from ....runtime.missions.items import REMOVED, Item
from ....runtime.missions.locations import COVERED, HERE, HIDDEN, OPEN, Location
from ....runtime.missions.mission import RUN, Mission
from ....runtime.missions.travel import DESTINATION, IS_FREE, LEAVING
from .terms import Entering, Phase, Tone
from .tracing import Budget, Derived, ImpossibleError, Tracer, Variable

if TYPE_CHECKING:
    from .linking import StoryLinker

MOST_DEALS = 500  # of one thing's copies among the agents; beyond that they are kept in one purse


class Usable(NamedTuple):
    """An item's use, a power or a spell."""

    name: str
    use: Any
    item: Item | None


# Registers beside those of the runtime. The last says that something `kept` has just changed hands.
TONES, VICTORY, KEPT_CHANGED = -1, -2, -3


class Values:
    """Stands in for `State.values`. What one action keeps to itself lies in registers, not in variables."""

    def __init__(self, story: Story) -> None:
        self.story = story

    def __getitem__(self, index: int) -> Any:
        story = self.story
        if index in story.registers:
            return story.registers[index]
        if variable := story.variables.get(index):
            return story.tracer.read(variable)
        if special := story.specials.get(index):
            return special()
        return story.fixed[index]

    def __setitem__(self, index: int, value: Any) -> None:
        story = self.story
        if index in story.carried:
            story.registers[index] = value
        elif index in story.variables or index in (LEAVING, OFFERED_TO_ALL):
            story.assign(index, value)
        elif HELD <= index < HELD + len(story.seats):
            story.hold(index - HELD, value)


class Story(State):
    def __init__(self, link: StoryLinker, mission: Mission, seats: tuple[str, ...], budget: Budget) -> None:
        content = link.content
        self.idle, self.marks, self.concerns = link.linked.idle, link.linked.marks, link.linked.concerns
        self.penalty = link.survey.penalty
        self.tracer = Tracer(budget)
        self.items: list[Item] = content.every(Item)
        self._guises = mission.items = [item for item in self.items if item.attributes]
        self.here: Location | None = None
        self.focus: Item | None = None  # the only item that lists of items hold just now
        self.registers: dict[int, Any] = {}
        self.watched: set[Location | None] = set()  # where it matters who holds which card
        self.unpassed: set[str] = set()  # the clocks at which no passing game has been found
        self.pooled: set[str] = set()
        self.locals: dict[tuple[Location | None, Hashable], Variable] = {}
        self.fleeting: set[Variable] = set()  # the locals that are at their initial value between actions
        self.wounds: set[Variable] = set()  # the life and damage of each group's foe
        self.variables: dict[int, Variable] = {}
        self.specials: dict[int, Callable[[], Any]] = {}
        self.carried: set[int] = set()
        super().__init__(content, mission, seats, 0)
        self.prologue = mission.opening.steps[0](self, (0, PUBLIC))
        self.fixed, self.values = self.values, Values(self)  # type: ignore[assignment]
        self.fixed[VORTEX], self.fixed[IS_FREE] = 0, True
        self.entering = [Entering(reads, at) for reads in (False, True) for at in range(len(seats))]
        self.phase = Variable("the phase", Phase.START, [*Phase, *self.entering, *content.every(Ending)])
        self._declare(link.survey.unread)
        self.all_usables = self._usables()
        self.reacting = cache(self._reacting)
        self.usables = [one for one in self.all_usables if one.use.body not in self.idle]

    def _declare(self, unread: set[str]) -> None:
        content, seats = self.content, range(len(self.seats))
        domains: dict[int, Iterable[Any]] = {
            CAPTAIN: seats,
            **{AWAY + seat: () for seat in seats},
            **{MAGIC + seat: range(allowance(self).magic + 1) for seat in seats},
            **{HAND + seat: () for seat in seats},
            **dict.fromkeys((DESTINATION, RUN, OUT_OF_GAME), ()),
        }
        for index in range(len(BUILT_IN), len(content.variables)):
            domains[index] = (False, True) if type(self.fixed[index]) is bool else ()
        for location in content.every(Location):
            domains[location.status] = HIDDEN, OPEN, COVERED
            del domains[location.crystal]
        for deck in content.every(Deck):
            del domains[deck.pile.top], domains[deck.pile.bottom], domains[deck.pile.discards]
            self.specials[deck.pile.top] = partial(self._left_in, deck)
        for counter in content.every(Counter):
            for index in range(counter.index, counter.index + (1 if counter.is_common else len(seats))):
                domains[index] = range(counter.low, counter.high + 1)
                if counter.name in unread:
                    del domains[index]
        for index, values in domains.items():
            declared = content.variables[index]
            self.variables[index] = Variable(
                declared.saved_name(self.seats) or declared.name, self.fixed[index], values
            )
        for item in self.items:
            self.variables[item.index] = self._variable_for(item)
        self.kept = {item.index: item for item in self.items if item.kept}
        self._held_cards = Tally(card for deck in content.every(Deck) for card in deck.cards)
        self._hands = {OUT_OF_GAME, *(HAND + s for s in seats), *(d.out for d in content.every(Deck))}
        self.carried = {ATTEMPT, ENDING, *(base + seat for base in (OFFERS, DEALT, PASSED) for seat in seats)}
        self.specials |= {HELD + seat: partial(self._peek, seat) for seat in seats}
        self.specials[HERE] = lambda: self.here
        for index in (LEAVING, OFFERED_TO_ALL):
            self.specials[index] = partial(self._read_local, index)

    def _variable_for(self, item: Item) -> Variable:
        if not item.is_traded:
            return Variable(item.name, ())
        if comb(item.copies + len(self.seats), item.copies) > MOST_DEALS:
            self.pooled.add(item.name)

        def kin(holders: tuple[str, ...]) -> list[tuple[str, ...]]:
            removed = [REMOVED] * holders.count(REMOVED)
            held = len(holders) - len(removed)
            deals: Iterable[tuple[str, ...]] = combinations_with_replacement(self.seats, held)
            if item.name in self.pooled:
                deals = dict.fromkeys((seat,) * held for seat in self.seats)
            return [tuple(sorted([*removed, *deal])) for deal in deals]

        return Variable(item.name, (), [self.seats[:1] * held for held in range(item.copies + 1)], kin)

    def _usables(self) -> list[Usable]:
        things: dict[str, Any] = self.content.things
        found = [Usable(item.name, item.use, item) for item in self.items if item.use]
        found += [Usable(one.name, one, None) for name in self.seats for one in things[name].powers]
        found += [Usable(one.name, one, None) for one in things.values() if "usable" in one.kind.traits]
        return found

    def _reacting(self, event: str, idle_too: bool) -> list[Item]:
        def counts(reaction: Any) -> bool:
            return reaction.event == event and (idle_too or reaction.body not in self.idle)

        return [item for item in self.items if any(map(counts, item.reactions))]

    # Variables

    def local(self, key: Hashable, initial: Any = None, values: Iterable[Any] = ()) -> Variable:
        """A variable of this visit, which is at its initial value between visits."""
        if (self.here, key) not in self.locals:
            self.locals[self.here, key] = Variable(str(key), initial, values)
        return self.locals[self.here, key]

    def _read_local(self, index: int) -> Any:
        return self.tracer.read(self.local(index, self.fixed[index]))

    def assign(self, index: int, value: Any) -> None:
        variable = self.variables.get(index) or self.local(index, self.fixed[index])
        if variable.name in self.pooled and len(holders := set(value) - {REMOVED}) > 1:
            taker = (holders - set(self.tracer.read(variable))).pop()
            value = tuple(sorted(one if one == REMOVED else taker for one in value))
        if index in self._hands:
            self.require(Tally(value) <= self._held_cards)
        if index in self.kept:
            self.registers[KEPT_CHANGED] = True
        self.tracer.write(variable, value)

    def _left_in(self, deck: Deck) -> Any:
        return unordered((Tally(deck.cards) - Tally(self.values[deck.out])).elements())

    # Who holds which card. Each card has a variable, which keeps the diagrams small.

    @property
    def letters(self) -> list[str]:
        return [card.name for card in self.here.cards if card is not self.here.first] if self.here else []

    def holder(self, letter: str) -> Variable:
        return self.local(("holder", letter), None, range(len(self.seats)))

    def pending(self, letter: str) -> Variable:
        """The point at which the card's reader has stopped to let others act."""
        return self.local(("pending", letter))

    def card_of(self, seat: int) -> str:
        def holds(letter: str) -> Any:
            return self.known(("holds", seat, letter), lambda: self.tracer.read(self.holder(letter)) == seat)

        if HELD + seat in self.registers:
            return self.registers[HELD + seat]  # type: ignore[no-any-return]
        return str(self.known(("card", seat), lambda: next(filter(holds, self.letters), "")))

    def _peek(self, seat: int) -> str:
        self.watched.add(self.here)
        return self.card_of(seat)

    def hold(self, seat: int, letter: str) -> None:
        if old := self.card_of(seat):
            self.tracer.write(self.holder(old), None)
        if letter:
            self.tracer.write(self.holder(letter), seat)
        if seat == self.running:
            self.registers[HELD + seat] = letter

    # For whatever is being traced

    def derive(self, key: Hashable, work: Callable[[], Any], *, anywhere: bool = False) -> Derived:
        """`key` must say all that the work depends on, but for the variables and the location."""
        here = None if anywhere else self.here

        def by_itself() -> Any:
            outer = self.here, self.registers, self.focus
            self.here, self.registers, self.focus = here, {}, None
            try:
                with self.minding(()):
                    return work()
            finally:
                self.here, self.registers, self.focus = outer

        return self.tracer.derived((here, key), by_itself)

    def known(self, key: Hashable, work: Callable[[], Any], *, anywhere: bool = False) -> Any:
        return self.tracer.value_of(self.derive(key, work, anywhere=anywhere))

    def known_in_any_order(self, key: Hashable, work: Callable[[], Any]) -> Any:
        """For what does not depend on who is captain, though the runtime counts from there."""

        def from_the_first_seat() -> Any:
            self.registers[CAPTAIN] = 0
            return work()

        return self.known(key, from_the_first_seat, anywhere=True)

    def total(self, key: Hashable, terms: Sequence[Any], term: Callable[[Any], int]) -> int:
        """A sum, taken by halves: ten terms then make a few dozen rows, not a thousand."""

        def part(low: int, high: int) -> Any:
            middle = (low + high) // 2
            if high - low == 1:
                return self.known((key, low, high), lambda: term(terms[low]))
            return self.known((key, low, high), lambda: part(low, middle) + part(middle, high))

        return part(0, len(terms)) if terms else 0

    @contextmanager
    def minding(self, items: Sequence[Item], *, only: bool = False) -> Iterator[None]:
        """The runtime's index of holdings reads every item. Within this, it knows of these and the guises."""
        outer = self.rules.items
        self.rules.items = items if only or not self._guises else list(dict.fromkeys([*items, *self._guises]))
        changed_hands(self)
        try:
            yield
        finally:
            self.rules.items = outer
            changed_hands(self)

    def require(self, condition: object) -> None:
        if not condition:
            raise ImpossibleError

    def cue(self, seat: int, verb: str, *arguments: Any) -> None:
        self.tracer.run.row.cues += (Move(self.seats[seat], verb, arguments),)

    def mark(self, mark: object) -> None:
        self.tracer.run.row.marks += (mark,)

    def take_on(self, tone: Tone) -> None:
        self.registers[TONES] = self.registers.get(TONES, frozenset()) | {tone}

    def perhaps(self, tone: Tone) -> bool:
        """Fork, with the tone on the side that is told so."""
        if is_so := not isinstance(self.tracer.run.traced, Derived) and self.tracer.fork((False, True)):
            self.take_on(tone)
        return is_so

    def move_to(self, phase: object) -> None:
        self.tracer.write(self.phase, phase)

    def halt(self, phase: object) -> Signal:
        self.move_to(phase)
        self.stacks.clear()
        return RESET

    # What the runtime calls

    def note(self, template: str, *values: object) -> None:
        pass

    def finish(self, outcome: Outcome) -> Signal:
        return self.halt(self.content.things.get(outcome.ending, Phase.FAILED))
