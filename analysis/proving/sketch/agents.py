"""Take the seats out of a set or a relation.

What is left of them is the story's: which hosts are in the party and how many, how many of each thing are
held, and whether anyone has been removed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

from ....runtime import State
from ....runtime.common.endings import ENDING
from ....runtime.missions.agents import AWAY, CAPTAIN, HELD, OFFERS
from ....runtime.missions.conflicts import ACTED, DEALT, DEALT_BY_ALL, FOE, GROUP_FIGHT
from ....runtime.missions.crystals import FREE_UPDATES, RETURN_CARD
from ....runtime.missions.exploring import FREE_EXPLORATION
from ....runtime.missions.hosts import Host
from ....runtime.missions.locations import here
from ....runtime.missions.updates import UPDATED
from ..diagrams.space import NEXT, NOW, Relation, Set, Space
from ..tracing.outline import NONE, Here, Outline, Variables
from ..tracing.solo import YOURS, SoloProgram
from ..tracing.tallies import counters, tallies
from ..tracing.tracer import Lifetime, Traced
from ..tracing.values import Bag

_FEW_HOSTS = 3


class Summary(NamedTuple):
    """The story's variables that stand for the seats'."""

    party: dict[Host, Traced]
    is_short: Traced  # someone may have been removed
    is_beaten: Traced  # all have lost control in a fight of the table's
    sent_to: dict[str, Traced]  # for a card's letter: the location, once someone has been sent there

    @classmethod
    def of(cls, program: SoloProgram) -> Summary:
        variables = program.probe.variables
        away = [variables.variable(AWAY + seat) for seat in program.seats]

        def is_short(state: State) -> bool:
            return any(one.observe and one.observe(state) for one in away)

        def member(host: Host) -> Traced:
            return variables.extra(
                f"{host.name} is in the party",
                False,
                Lifetime.LASTING,
                [True],
                lambda state: host in state.cast,
            )

        def sent_to(card: str, places: Iterable[Here]) -> Traced:
            def observe(state: State) -> Here:
                is_sent = any(one.observe and one.observe(state) == card for one in program.summons)
                return here(state) if is_sent else None

            return variables.extra(f"someone is sent to {card}", None, Lifetime.SCRATCH, places, observe)

        short = variables.extra("someone is removed", False, Lifetime.SCRATCH, away[YOURS].values, is_short)
        beaten = variables.extra("all are beaten", False, Lifetime.SCRATCH, [True], lambda state: False)
        party = {host: member(host) for host in program.link.mission.hosts}
        return cls(party, short, beaten, {card: sent_to(card, at) for card, at in program.sent_to().items()})


class Agreement(NamedTuple):
    """How some of the seats' variables agree with the story's."""

    states: Set
    personal: Variables
    story: Variables


class Agents:
    def __init__(self, outline: Outline, program: SoloProgram, space: Space, summary: Summary) -> None:
        self._program, self._space = program, space
        self.party, self.is_short, self.is_beaten, self.sent_to = summary
        probe, variables = program.probe, program.probe.variables
        self.size = probe.size
        self._sizes = space.variables & {probe.size}  # none, if all parties are of one size
        self.cast = self._sizes.union(self.party.values())  # these never change
        self.only, self._has_seat = cache(self._only), cache(self._has_seat_of)
        self._hosts = [chair.host for chair in probe.chairs]
        self.away = space.variables.intersection(variables.at(*(AWAY + seat for seat in program.seats)))
        self.summons = space.variables.intersection(program.summons)
        self.tallies = unheeded = (
            NONE  # a rough sketch knows the first only within a leg, the second not at all
        )
        if not program.detail.follows_tallies:
            own = (one for one in counters(outline) if variables.seat_of(one) is not None)
            every, of_dice = tallies(outline)
            self.tallies = space.variables & every
            unheeded = space.variables.intersection([*own, *of_dice, *variables.at(*program.progress)])
        self.blurs = self.tallies | unheeded
        self.personal = space.variables.intersection(
            [
                *self.blurs,
                *(one for one in variables.indices if variables.seat_of(one) is not None),
                *(one for chair in probe.chairs for one in chair),
                *variables.at(CAPTAIN, ACTED, RETURN_CARD, FREE_UPDATES, UPDATED, *program.progress),
                *(probe.first_seat, program.crystals.are_all_lost),
            ]
        )
        dealt = (DEALT + seat for seat in program.seats)
        # A post says what these are.
        self.offers = space.variables.intersection(variables.at(OFFERS + YOURS))
        self.of_a_stack = space.variables.intersection(
            [*variables.at(*dealt, DEALT_BY_ALL, GROUP_FIGHT, FOE, ENDING), *probe.latches]
        )
        # What a lenient leg need not say of the agents, and what it need not even follow on its way.
        fleeting = frozenset(one for one in space.variables if one.kind is Lifetime.FLEETING)
        self.untold = self.personal - self.offers - self.of_a_stack - self.away - fleeting - {program.held}
        self.untold -= self.summons
        self.unheeded = self.untold | fleeting
        self.of_turns = frozenset(one for one in self.untold if one.kind is not Lifetime.LASTING).union(
            variables.at(CAPTAIN), unheeded
        )
        self.of_turns -= {program.crystals.are_all_lost}
        cards = variables.at(*(HELD + seat for seat in program.seats))
        self.standing_by = {one: one.initial for one in (*cards, *(chair.is_busy for chair in probe.chairs))}
        self.unsent = dict.fromkeys(space.bottom_up(self.summons), "")
        self.nobody_is_sent = space.meet(self.unsent.items())
        free = space.variables.intersection(variables.at(FREE_EXPLORATION + YOURS))
        self.on_entering = self.unsent | dict.fromkeys(free, True)
        self._ready = self.standing_by | dict.fromkeys(self.away, False) | self.unsent
        self._ready |= (
            {} if program.link.mission.house.has("free_exploration") else dict.fromkeys(free, False)
        )
        self._given = self.personal & program.can_be_given()
        self._links, self._link_of_bag = cache(self._links_of), cache(self._adding_up)
        self.possibly = cache(self._possibly)
        self._seating, self._members = self._link_of_hosts(), frozenset(self.party.values())
        self._parties = space.without(self._seating.states, self._seating.personal)

    def _link_of_hosts(self) -> Agreement:
        space, seatings = self._space, defaultdict[frozenset[str], list[Set]](list)
        for size in self.size.values:
            for seating in permutations(self.party, size):
                chairs = space.meet(zip(self._hosts, seating, strict=False))
                seatings[frozenset(host.name for host in seating)].append(chairs)
        parties = [self.only(party) & space.union(orders) for party, orders in seatings.items()]
        return Agreement(space.union(parties), frozenset(self._hosts), self.cast)

    def cast_of(self, party: Collection[str]) -> dict[Traced, object]:
        members = {variable: host.name in party for host, variable in self.party.items()}
        return {**members, **dict.fromkeys(self._sizes, len(party))}

    def casts_of(self, parties: Iterable[Collection[str]]) -> dict[Traced, set[object]]:
        casts = [*map(self.cast_of, {*map(frozenset, parties)})]
        return {one: {cast[one] for cast in casts} for one in self.cast_of(())}

    def _only(self, party: frozenset[str]) -> Set:
        return self._space.meet(self.cast_of(party).items())

    def _has_seat_of(self, variable: Traced) -> Set:
        """Where the party is large enough for whoever's it is."""
        seat = self._program.probe.variables.seat_of(variable) or YOURS
        return self._space.where(self.size, lambda size: seat < size)

    def _adding_up(self, bag: Bag) -> Agreement:
        space, sums = self._space, {0: self._space.everything}
        assert bag.size
        possible = space.everything
        for count in space.bottom_up(bag.counts.values()):
            possible &= self._has_seat(count) | space.holds(count, 0)
            larger = defaultdict[int, list[Set]](list)
            for total, states in sums.items():
                for more in count.values:
                    if total + more in bag.size.values:
                        larger[total + more].append(states & space.holds(count, more))
            sums = {total: space.union(states) for total, states in larger.items()}
        states = space.union([space.holds(bag.size, total) & one for total, one in sums.items()])
        own = space.variables.intersection([bag.size, *bag.counts.values()])
        return Agreement(states & possible, own & self.personal, own - self.personal | self._sizes)

    def _anyone_away(self, written: Variables = NONE) -> Set:
        holds = self._space.holds
        return self._space.union(
            [holds(one, True, NEXT if one in written else NOW) & self._has_seat(one) for one in self.away]
        )

    def _anyone_sent(self, card: str, summons: Variables, copy: int) -> Set:
        return self._space.union([self._space.holds(one, card, copy) for one in summons])

    def one_is_sent(self, card: str) -> Set:
        """To that card, and nobody else anywhere."""
        return self._space.union(
            [self._space.meet((self.unsent | {one: card}).items()) for one in self.summons]
        )

    def _links_of(self, personal: Variables) -> Agreement:
        """All that bear on these variables, as one."""
        space, variables = self._space, self._program.probe.variables
        bags = {variables.bags.get(variables.indices.get(one, -1)) for one in personal}
        links = [self._link_of_bag(bag) for bag in bags if bag is not None and bag.size]
        if chairs := personal & self._seating.personal:
            links.append(
                Agreement(
                    space.without(self._seating.states, self._seating.personal - chairs), chairs, self.cast
                )
            )
        if personal & self.away:
            agrees = self._anyone_away().imp(space.holds(self.is_short, True))
            links.append(Agreement(agrees, self.away, self._sizes | {self.is_short}))
        if (are_all_lost := self._program.crystals.are_all_lost) in personal:
            agrees = space.holds(self.is_beaten, True).imp(space.holds(are_all_lost, True))
            links.append(Agreement(agrees, frozenset([are_all_lost]), frozenset([self.is_beaten])))
        states = space.everything
        for link in links:
            states &= link.states
        return Agreement(
            states,
            personal.union(*(one.personal for one in links)),
            NONE.union(*(one.story for one in links)),
        )

    def _links_for(self, states: Set, personal: Variables) -> list[Agreement]:
        """Most sets ask about one host or none. To try every seating would take far longer."""
        chairs = personal & self._seating.personal
        parts = personal - chairs, self._space.used(states, chairs)
        return [self._links(one) for one in parts if one]

    def story_behind(self, variables: Variables) -> Variables:
        """What a set of these variables may depend on, once the seats are out of it."""
        return variables - self.personal | self._links(variables & self.personal).story

    def sensible(self, reads: Variables) -> Set:
        """The stories that some seats agree with, as far as these variables go."""
        link = self._links(reads & self.personal)
        return self._space.without(link.states, link.personal)

    def for_every_party(self, states: Set) -> Set:
        """Of its size."""
        return self._space.whatever(self._parties.imp(states), self._members)

    def is_partial(self, relation: Relation) -> bool:
        """Whether it goes differently for different parties of one size."""
        if self._members.isdisjoint(relation.reads):
            return False
        return bool(self._space.without(relation.pairs, self._members) & self._parties != relation.pairs)

    def noting_removals(self, relation: Relation, *, is_of_a_thread: bool) -> Relation:
        """No thread takes the note back, so most of them leave it alone."""
        pairs, writes, reads = relation
        if writes.isdisjoint(self.away):
            return relation
        holds, is_short = self._space.holds, self._anyone_away(writes)
        if is_of_a_thread:
            is_short, reads = is_short | holds(self.is_short, True), reads | {self.is_short}
        pairs &= is_short.equiv(holds(self.is_short, True, NEXT))
        return Relation(pairs, writes | {self.is_short}, reads | self.away | self._sizes)

    def noting_summons(self, relation: Relation, at: Here) -> Relation:
        """No note is taken back while the group is `at` the place, as several may be sent to one card."""
        (pairs, writes, reads), space = relation, self._space
        if not (written := writes & self.summons):
            return relation
        for card, note in self.sent_to.items():
            if at is None:
                pairs &= space.holds(note, None, NEXT)
            elif at in note.values:
                is_sent = self._anyone_sent(card, written, NEXT)
                pairs &= is_sent.ite(space.holds(note, at, NEXT), space.same(frozenset([note])))
        notes = frozenset(note for note in self.sent_to.values() if at in note.values)
        return Relation(pairs, writes | notes, reads | notes | written)

    def sent_as_noted(self, relation: Relation, at: Here) -> Relation:
        pairs, writes, reads = relation
        if not (read := reads & self.summons):
            return relation
        for card, note in self.sent_to.items():
            is_noted = self._space.holds(note, at) if at and at in note.values else self._space.nothing
            pairs &= self._anyone_sent(card, read, NOW).imp(is_noted)
        return Relation(pairs, writes, reads.union(self.sent_to.values()))

    def noting_defeat(self, relation: Relation, *, is_of_a_fight: bool) -> Relation:
        """A fight that nobody is left to win must not look like one that has been walked away from."""
        (pairs, writes, reads), holds = relation, self._space.holds
        are_all_lost = self._program.crystals.are_all_lost
        is_beaten = holds(are_all_lost, True, NEXT if are_all_lost in writes else NOW)
        pairs &= holds(self.is_beaten, True, NEXT).equiv(is_beaten if is_of_a_fight else self._space.nothing)
        return Relation(pairs, writes | {self.is_beaten}, reads | {are_all_lost})

    def _possibly(self, relation: Relation) -> Relation:
        """What it may do to the story, whoever does it. Its `reads` must be all that it depends on."""
        return self._space.trimmed(self._of_few_hosts(self.hiding(relation, self.personal)))

    def _of_few_hosts(self, relation: Relation) -> Relation:
        """The same for any real party. It says no more of who is in it than it has to."""
        pairs, writes, reads = relation
        if self._members.isdisjoint(reads):
            return relation
        for count in range(_FEW_HOSTS + 1):
            for some in combinations(self.party.values(), count):
                simpler = self._space.without(pairs, self._members.difference(some))
                if simpler & self._parties == pairs:
                    of_any_size = self._space.without(simpler, self._sizes)
                    return Relation(
                        of_any_size if of_any_size & self._parties == pairs else simpler, writes, reads
                    )
        return relation

    def hiding(self, relation: Relation, variables: Variables) -> Relation:
        """These of the seats' variables may be anything that agrees with the story."""
        pairs, writes, reads = relation
        for link in self._links_for(pairs, reads & variables):
            pairs = self._space.joined(pairs, link.states, link.personal & variables)
            reads = reads | link.personal | link.story
        return self._space.hiding(Relation(pairs, writes, reads), variables)

    def blurred(self, relation: Relation, variables: Variables) -> Relation:
        """As `hiding`, for a relation that others follow: those that it writes are written with anything."""
        (pairs, _, reads), writes = self.hiding(relation, variables), relation.writes
        link = self._links(writes & variables)
        fitting = self._space.without(link.states, link.personal - writes)
        written = writes & (link.personal | link.story)
        return Relation(
            pairs & self._space.renamed(fitting, (written, NOW, NEXT)), writes, reads | link.story
        )

    def whoever(self, states: Set, reads: Variables) -> Set:
        """Where the set holds however the agents sit, and whatever each has."""
        for link in self._links_for(states, reads & self.personal):
            states = self._space.wherever(link.states, states, link.personal)
        return states

    def at_ease(self, states: Set) -> Set:
        """The set as it is while all stand by, but for those who are removed."""
        ready = {one: self._ready[one] for one in self._space.variables.intersection(self._ready) - self.away}
        return self._space.fixed(states, ready)

    def whoever_is_sent(self, card: str, states: Set, reads: Variables) -> Set:
        """Where it holds for an agent who has been sent to that card, while the others stand by."""
        ready = {one: value for one, value in self._ready.items() if one in self._space.variables}
        states = self._space.fixed(states, ready | {self._program.summons[YOURS]: card})
        return self.whoever(states, reads.difference(ready))

    def someone(self, states: Set, reads: Variables) -> Set:
        """Where agents who all stand by can make it hold, by choosing who acts and handing things round."""
        space, reads = self._space, reads & self.personal
        ready = {one: value for one, value in self._ready.items() if one in reads or one in self.summons}
        states, reads = space.fixed(states, ready), reads.difference(ready)
        if given := reads & self._given:
            link = self._links(given)
            is_absurd = ~space.without(link.states, link.personal)
            states = space.joined(link.states, states, link.personal) | is_absurd
        states = self.whoever(states, reads - given - self._seating.personal)
        if not (chairs := space.used(states, reads & self._seating.personal)):
            return states
        you = frozenset([self._hosts[YOURS]])
        states = space.wherever(self._links(chairs | you).states, states, chairs - you)
        return space.joined(self._links(you).states, states, you)
