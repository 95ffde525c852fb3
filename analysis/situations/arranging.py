"""Bring a made-up situation about in real play: fetch what it takes, and only then go to the check."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import chain, product
from random import Random
from typing import Any, NamedTuple, TypeAlias

from ...runtime import ContentError, Move, State
from ...runtime.missions.items import Item
from ...runtime.missions.locations import here
from ..bots.missions.errands import Errand, destination, is_at
from ..bots.missions.routes import OutOfMovesError, Scout
from ..bots.missions.story import amount_of
from ..reads import COMPANY, StateRead, answers_to
from ..sites import Site
from .legs import Attainment, Chore, Leg, Logbook, awkwardness
from .situation import Figures, Measured, Setting, Situation
from .tour import Look

_MOST_WAYS = 2  # to one site
_MOST_DETOURS = 3  # that the story may force on a journey


Party: TypeAlias = tuple[str, ...]


class Manner(Enum):
    ALONE = "the host does only what is needed, in place of whoever did it"
    HELPED = "those who did it do so again, and the host takes over at the end"
    AS_TOURED = "the same, with all that the tour did on its way"


class Wish(NamedTuple):
    """A situation, as far as its figures depend on it."""

    host: str
    answers: tuple[tuple[StateRead, Any], ...] = ()
    party: Party = ()  # if no other will do


def wishes(setting: Setting, made_up: Sequence[tuple[Situation, Measured]]) -> list[tuple[Wish, Figures]]:
    """The worst and the best odds by turns, and of equal ones those that take least."""
    by_figures: dict[tuple[Any, ...], dict[Wish, Figures]] = defaultdict(dict)
    factors = setting.factors - setting.routine
    for situation, measured in made_up:
        reads = sorted(one for one in measured.read if one.variable in factors)
        answers = tuple(zip(reads, answers_to(reads, situation.state), strict=True))
        wish = Wish(situation.host, answers, situation.state.seats if COMPANY in measured.read else ())
        by_figures[tuple(measured.figures.values())][wish] = measured.figures
    rising = sorted(by_figures)
    by_turns = dict.fromkeys(chain(*zip(rising, reversed(rising), strict=True)))
    return [
        (wish, by_figures[key][wish])
        for key in by_turns
        for wish in sorted(by_figures[key], key=lambda wish: sum(bool(one) for _, one in wish.answers))[:2]
    ]


class Arranger(Scout):
    """It replays only the legs of earlier tours that a wish needs. So all that `look` sees is real play."""

    def __init__(self, setting: Setting, look: Look, logbook: Logbook, moves: int) -> None:
        super().__init__(Random(0), setting.habits)
        self._setting, self._look, self._logbook, self.moves_left = setting, look, logbook, moves
        self._rehearsed: set[Site] | None = None  # what has been on offer, while the state is made up
        self._done: dict[tuple[State, Errand], State | None] = {}
        self._barred: dict[str, list[set[Attainment]]] = defaultdict(
            list
        )  # what no game has brought to a place
        self._tried: set[Hashable] = set()

    def look(self, state: State) -> None:
        if self._rehearsed is None:
            self._look(state)
        else:
            self._rehearsed.update(site for site, _ in self._setting.situations_in(state))

    def attempts(self, sites: Sequence[Site], wish: Wish) -> Iterator[bool]:
        """Each step plays one game towards the wish, in another way. None is played twice."""
        ways = [self._logbook.ways_to(one, wish.host) for one in self._lacking(wish)]
        if not all(ways):
            return
        # Anyone can fetch what can be handed over.
        fetches = [
            min(chores, key=awkwardness) if self._is_traded(chores[0]) else chores[0] for chores in ways
        ]
        lasts = [chore for site in sites for chore in self._logbook.ways_to(site, wish.host)[:_MOST_WAYS]]
        lacking, place = set(self._lacking(wish)), lasts[0].leg.errand.place if lasts else ""
        if any(barred <= lacking for barred in self._barred[place]):
            return
        arrivals = []
        with suppress(OutOfMovesError):
            for manner, last in product(Manner, lasts):
                for party in self._parties(wish, manner, last, fetches):
                    if (key := (last, wish.host, wish.answers, party, manner)) not in self._tried:
                        self._tried.add(key)
                        end = self._play(wish, party, manner, [*fetches, last])
                        is_equipped = all(self._logbook.is_met(end, one) for one in lacking)
                        arrivals.append(is_equipped and is_at(end, last.leg.errand.place))
                        yield True
        if lacking and arrivals and not any(arrivals):
            self._barred[place].append(lacking)

    def _lacking(self, wish: Wish) -> Iterator[Attainment]:
        variables = self._setting.game.content.variables
        for read, answer in wish.answers:
            if answer != read.of(variables.initial[read.variable]):
                yield Attainment(variables[read.variable].name, amount_of(answer))

    def _parties(self, wish: Wish, manner: Manner, last: Chore, fetches: Sequence[Chore]) -> list[Party]:
        if wish.party:
            return [wish.party]
        everyone = [host.name for host in self._setting.mission.hosts]
        company = [host for chore in (last, *fetches) for host in chore.leg.before.seats]
        if manner is Manner.ALONE:
            company = [host for host in last.leg.before.seats if host != last.host]
        wanted = list(dict.fromkeys([wish.host, *company]))
        size = min(self._setting.party_sizes, key=lambda size: (abs(size - len(wanted)), size))
        party = tuple(sorted(list(dict.fromkeys([*wanted, *everyone]))[:size], key=everyone.index))
        # On arrival it may matter who is captain.
        return [party[first:] + party[:first] for first in range(size if last.leg.errand.is_journey else 1)]

    def _play(self, wish: Wish, party: Party, manner: Manner, goals: Sequence[Chore]) -> State:
        """What cannot be done is passed over."""
        logbook, last = self._logbook, goals[-1]
        stands_in: dict[Leg, str] = {}  # for whom the host does each leg
        for goal in goals if manner is Manner.ALONE else ():
            stands_in |= {chore.leg: goal.host for chore in logbook.all_needed_for([goal], self._works)}
        stands_in |= {goal.leg: goal.host for goal in goals if goal is last or not self._is_traded(goal)}

        def recast(leg: Leg) -> Errand:
            return _recast(leg, party, stands_in.get(leg, ""), wish.host)

        state = self._setting.first_state(party)
        for chore in self._plan(manner, goals):
            if isinstance(chore.purpose, Attainment) and logbook.is_met(state, chore.purpose):
                continue
            there, errand = state, recast(chore.leg)
            if chore.leg.arrival and not errand.is_journey:
                there = self._arrived(state, recast(chore.leg.arrival)._replace(place=errand.place)) or state
            if chore is last or (errand.is_journey and chore.leg is last.leg.arrival):
                there = self._shared_out(there, wish)
            state = self._carried_out(there, errand, chore) or (there if chore is last else state)
        return state

    def _plan(self, manner: Manner, goals: Sequence[Chore]) -> list[Chore]:
        *fetches, last = goals
        needed = partial(self._logbook.all_needed_for, works=self._works)
        if manner is Manner.AS_TOURED:
            toured = [Chore(leg, None) for leg in last.leg.history()][::-1]
            return [*toured, *(chore for chore in needed(fetches) if chore.purpose), last]
        own = [chore for chore in needed([last]) if chore.purpose and chore is not last]
        # Once the story has sent the group on, nothing else can be fetched on the way.
        senders = [chore.leg.depth for chore in own if destination(chore.leg.after)]
        late = [chore for chore in own if senders and chore.leg.depth >= min(senders)]
        ranks = {chore: chore.leg.rank(last.leg) for chore in own if chore not in late}
        for fetch in fetches:
            ranks |= {chore: chore.leg.rank(fetch.leg) for chore in needed([fetch]) if chore.purpose}
        return [*sorted(ranks, key=ranks.__getitem__), *late, last]

    def _is_traded(self, chore: Chore) -> bool:
        thing = isinstance(chore.purpose, Attainment) and self._setting.game.content.things.get(
            chore.purpose.name
        )
        return isinstance(thing, Item) and thing.is_traded

    def _carried_out(self, state: State, errand: Errand, chore: Chore) -> State | None:
        """What it needs may be in other hands by now."""
        attempts = [errand, errand._replace(pooled=True)]
        if errand.is_journey:
            attempts = [_declining(errand), errand] if isinstance(chore.purpose, Attainment) else [errand]
        for attempt in attempts:
            after = self._after(state, attempt)
            if after and (
                not isinstance(chore.purpose, Attainment) or self._logbook.is_met(after, chore.purpose)
            ):
                return after if errand.ends_the_run or not after.outcome else None
        return None

    def _arrived(self, state: State, journey: Errand) -> State | None:
        for decisions in (_declining(journey).decisions, journey.decisions):
            there: State | None = state
            for _ in range(_MOST_DETOURS):
                if there and not is_at(there, journey.place):
                    there = self._after(there, Errand.to(journey.place)._replace(decisions=decisions))
            if there and is_at(there, journey.place):
                return there
        return None

    def _shared_out(self, state: State, wish: Wish) -> State:
        """By gifts, the host comes to carry what they should, and nothing else that counts."""
        variables = self._setting.game.content.variables
        for read, wanted in wish.answers:
            while read.holder and (surplus := read.of(state.values[read.variable]) - wanted):
                gifts = (
                    move
                    for move in state.moves()
                    if move.verb == "give"
                    and move.arguments[0] == variables[read.variable].name
                    and read.holder == (move.seat if surplus > 0 else move.arguments[-1])
                )
                gift, place = next(gifts, None), here(state)
                if not (after := gift and place and self._after(state, Errand(place.name, gift))):
                    break
                state = after
        return state

    def _after(self, state: State, errand: Errand) -> State | None:
        if (state, errand) not in self._done:
            tried, _ = self.run(state, errand)
            self._done[state, errand] = tried and tried.state
        return self._done[state, errand]

    def _works(self, chore: Chore, state: State) -> bool:
        offered = self._rehearsed = set()
        try:
            state.settle()
            tried, _ = self.run(state, chore.leg.errand)
        except ContentError:
            return False
        finally:
            self._rehearsed = None
        if isinstance(chore.purpose, Site):
            return chore.purpose in offered
        if tried is None or tried.state.outcome:
            return False
        if chore.purpose is None:
            return chore.leg.errand.starts_over or is_at(tried.state, chore.leg.errand.place)
        return self._logbook.is_met(tried.state, chore.purpose)


def _declining(journey: Errand) -> Errand:
    """They take the same cards on entering, but no offer."""
    return journey._replace(decisions=tuple(move for move in journey.decisions if move.verb == "read"))


def _recast(leg: Leg, party: Party, old: str, new: str) -> Errand:
    """For another party, in which `new` has the part of `old`, if any is named. The rest keep theirs."""
    parts = {old: new} if old else {}
    parts |= {
        host: host for host in leg.before.seats if host in party and host not in (*parts, *parts.values())
    }
    spare = (host for host in party if host not in parts.values())
    parts |= {host: next(spare, "") for host in leg.before.seats if host not in parts}

    def move_of(move: Move) -> Move:
        arguments = tuple(parts.get(one) or one if isinstance(one, str) else one for one in move.arguments)
        return Move(parts.get(move.seat, move.seat), move.verb, arguments)

    errand, opening = leg.errand, move_of(leg.errand.opening)
    if old and not (opening.seat or errand.is_journey):
        opening = opening._replace(seat=new)
    return errand._replace(opening=opening, decisions=tuple(map(move_of, errand.decisions)), gains=())
