"""A group on its first evening.

They run no text before it is shown, and read no flag, condition or untitled counter. They take what nobody
has read, try each option and check unless its price or its last result tells against it, and look
at old cards again when something has changed.
"""

from collections.abc import Sequence
from random import Random

from ....runtime import Event, Move, State
from ....runtime.common.control import GROUP
from ....runtime.missions.agents import HELD
from ....runtime.missions.attempts import RESULT, attempt
from ....runtime.missions.checks import Check
from ....runtime.missions.crystals import party_azrak, start_value
from ....runtime.missions.holdings import holdings
from ....runtime.missions.items import Item
from ....runtime.missions.locations import FIRST_CARD, here, the_map
from ....runtime.missions.mission import RUN
from ....runtime.missions.rules import mission_of
from .. import Bot
from ..answers import riddle_for, solutions
from . import tactics
from .memory import ANYWHERE, CHOICES, Encounter, Memory, Notes, Origin
from .offers import Venture, as_it_reads, is_ruinous

# How much each is worth a look. Below `_LEAD`, an agent does not spend their last crystals on it.
_UNVISITED, _UNREAD, _LEAD, _SEALED, _CHANGED, _TOO_LITTLE = 30.0, 6.0, 3.0, 2.0, 1.0, 0.2
_READINGS_IN_A_VISIT, _CHECKS_IN_A_VISIT = 4, 3
_MOST_SEARCHES = 100
_MOST_ROUNDS = 12  # of a check that makes progress
_RESERVE = 2  # crystals
_RUNS_ON_TRUST, _MOST_RUNS = 3, 5


class Newcomers(Bot):
    def __init__(self, *seats: str) -> None:
        super().__init__(*seats)
        self.memory = Memory()
        self._unheard: list[Event] = []
        self._cards: dict[str, Sequence[str]] = {}  # the panorama of each place, as it was last seen
        self._on_show: set[str] = set()  # every thing and place that has lain on the table in this run
        self._kept: set[str] = set()  # the things that have come with them from earlier runs
        self._checking: tuple[Notes, Check] | None = None
        self._fate_draws: int | None = None  # before that check
        self._venture: tuple[Encounter, Venture] | None = None
        self._bearer: str | None = None  # who carries the group's things
        self._least_azrak = 0  # that the party should have after its last move, unless a card has hurt

    def hear(self, event: Event) -> None:
        self._unheard.append(event)

    def choose(self, imagined: State, rng: Random) -> Move | None:
        self._look(imagined)
        move = self._choose(imagined, rng)
        is_story = move is not None and move.verb in ("explore", "use", *CHOICES)
        price = tactics.price_of(imagined, move) if move and is_story else party_azrak(imagined)
        self._least_azrak = party_azrak(imagined) - price
        return move

    def _choose(self, state: State, rng: Random) -> Move | None:
        if moves := tactics.asked(state, self.seats):
            move = tactics.routine_answer(state, moves, "likely") or self._answer(state, moves, rng)
            if move.verb == "yes" and attempt(state) and not self._needs_help(state, move):
                move = move._replace(verb="no")
            if move.verb == "check":
                self.memory.notes[self.memory.reading_of(move.seat).source].has_hurt = True
            return self._begun(state, move)
        moves = self.own_moves(state)
        rng.shuffle(moves)
        verbs = {move.verb for move in state.moves()}
        if "go" in verbs:
            return max(moves, key=lambda move: self._promise(state, str(move.arguments[0])), default=None)
        if "next" in verbs:
            return self._pool(state, moves, only_if_free=True) or tactics.onward(state, moves)
        return self._act(state, moves)

    def start_over(self, state: State, *, runs_differ: bool) -> Move | None:
        """If they are beaten or stuck, and another run would not be the same as this one."""
        memory = self.memory
        is_stuck = memory.searches > len(
            self.seats
        )  # each has been over everything, with all that they carry
        if (
            not (state.outcome or is_stuck)
            or memory.runs >= _MOST_RUNS
            or not mission_of(state).may_start_over
        ):
            return None
        self._look(state)
        if state.outcome and state.outcome.ending and memory.latest:
            memory.fatal.add(memory.latest)
        kept = {item.name for item in mission_of(state).items if item.kept and _is_on_show(state, item)}
        has_a_clue = any(notes.riddle and notes.riddle.is_known(state) for notes in memory.notes.values())
        has_hope = runs_differ and (memory.runs < _RUNS_ON_TRUST or not is_stuck)
        if not (kept - self._kept or has_a_clue or has_hope):
            return None
        self._on_show, self._kept, self._checking = set(), kept, None
        return Move(self.seat, "start_over")

    @property
    def has_given_up(self) -> bool:
        """Where travel is free, nothing else would end the game."""
        return self.memory.searches > _MOST_SEARCHES or self.memory.runs > _MOST_RUNS

    def safe(self, state: State, moves: Sequence[Move]) -> Sequence[Move]:
        """The moves that they have no reason to fear."""
        return moves

    # What they see

    def _look(self, state: State) -> None:
        memory = self.memory
        memory.places = memory.places or {one.label: one.name for one in mission_of(state).locations}
        for event in self._unheard:
            memory.hear(event)
        self._unheard.clear()
        if memory.runs < state.values[RUN]:  # a card has begun the next
            self._on_show, self._checking = set(), None
            memory.begin_run(state.values[RUN])
        if location := here(state):
            self._cards[location.name] = tuple(location.panorama(state))
        if memory.latest and party_azrak(state) < self._least_azrak:
            memory.notes[memory.latest.source].has_hurt = True
        if self._venture and not any(move.verb == "pay" for move in state.moves()):
            (choice, venture), self._venture = self._venture, None
            memory.regrets[choice] = memory.regrets[choice] + 1 if venture.went_badly(state) else 0
        if self._checking and not attempt(state):
            (notes, check), self._checking = self._checking, None
            if state.values[RESULT] != "fail" and check not in notes.passed:
                notes.passed.add(check)
                notes.unpassed.discard(check)
                memory.note_gain(is_in_hand=False)
        things = (
            item.name
            for item in mission_of(state).items
            if state.values[item.index] and item.name not in self._on_show and _is_on_show(state, item)
        )
        if new := {*things, *(place.name for place in the_map(state))} - self._on_show:
            if self._on_show:  # the first look of a bot that joins late brings no news
                memory.note_gain(is_in_hand=True)
            self._on_show |= new

    # What is worth a look

    def _worth(self, state: State, source: Origin, seat: str | None = None) -> float:
        """Of a card to a reader now, or to the group on another visit."""
        memory, notes = self.memory, self.memory.notes[source]
        readings, checks = (notes.readings_in_this_visit, notes.checks_in_this_visit) if seat else (0, 0)
        if Encounter(source) in memory.fatal or readings >= _READINGS_IN_A_VISIT:
            return 0
        if not notes.readings or (notes.riddle and notes.riddle.is_known(state)):
            return _UNREAD
        if notes.has_leads and notes.in_vain < _READINGS_IN_A_VISIT and checks < _CHECKS_IN_A_VISIT:
            return _LEAD * (1 + 1 / (1 + notes.in_vain))
        if memory.searches and (seat or self._bearer or self.seat) not in notes.readers:
            return _CHANGED
        if notes.gains_then < memory.gains or (notes.news_then < memory.news and not readings):
            is_done_with = notes.has_hurt or notes.has_given
            return _CHANGED * (0.1 if is_done_with else 2 if notes.taken else 1) / (1 + notes.in_vain) ** 2
        return 0

    def _promise(self, state: State, entrance: str) -> float:
        """Of a place on the map, with those that it leads on to."""
        memory = self.memory
        if entrance not in memory.visited:
            return _UNVISITED * (1 if entrance in memory.entrances else 2)
        promise = 0.0
        for place in memory.visited:
            if entrance not in (place, memory.entrances.get(place)):
                continue
            has_changed = memory.searches or memory.visited[place] < memory.news
            sources = [Origin(place, name) for name in self._cards.get(place) or memory.cards_read_at(place)]
            read = [source for source in sources if memory.notes[source].readings]
            sealed = min(3, len(sources) - len(read)) * _SEALED if has_changed else 0
            first = memory.notes[Origin(place, FIRST_CARD)]
            on_arrival = _LEAD if first.has_leads else _TOO_LITTLE * bool(has_changed)
            worth = on_arrival + sealed + sum(self._worth(state, source) for source in read)
            promise += worth / (1 + memory.visits_in_vain[place]) ** 2
        return promise

    def _appeal(self, state: State, move: Move) -> tuple[float, bool, int]:
        """Of taking a card. An old one goes to the bearer, since it may ask for something that they carry."""
        if not move.arguments:  # to take none, where a house rule allows it
            return -_TOO_LITTLE, False, 0
        source = Origin(self.memory.place, str(move.arguments[0]))
        notes = self.memory.notes[source]
        worth = self._worth(state, source, move.seat)
        if not worth:  # entering leaves no choice but between old cards
            worth = -2 if Encounter(source) in self.memory.fatal else -notes.has_hurt
        is_for_them = move.seat == self._bearer and notes.readings > 0 and not notes.has_leads
        return worth, is_for_them, tactics.azrak_of(state, move.seat)

    # What they do

    def _answer(self, state: State, moves: Sequence[Move], rng: Random) -> Move:
        memory = self.memory
        if moves[0].verb in ("yes", "pick"):
            memory.recognise(moves[0].seat, as_it_reads(state, moves))
        source, path = memory.reading_of(moves[0].seat)
        notes = memory.notes[source]
        if moves[0].verb == "answer":
            riddle = riddle_for(state, moves[0])
            notes.riddle = None if riddle.is_known(state) else riddle
            moves = solutions(state, moves)
        else:
            moves = list(self.safe(state, moves) or moves)
            rng.shuffle(moves)
        if moves[0].verb in ("read", "wait"):
            return max(moves, key=lambda move: self._appeal(state, move))

        def appeal(move: Move) -> tuple[bool, bool, bool, bool, float]:
            reading = Encounter(source, (*path, move.action))
            is_new = reading not in memory.tried and move.verb != "no"
            leads_on = any(one[: len(reading.path)] == reading.path for one in notes.untried)
            has_no_way_round = move.verb != "yes" or notes.taken[(*path, "no")]
            is_a_way_in = reading in memory.fruitful or (has_no_way_round and (leads_on or notes.unpassed))
            is_spent = not is_a_way_in or reading in memory.needless
            # Only when they are stuck do they try what tells against itself, and ever less readily.
            doubts = is_ruinous(state, move) + memory.regrets[reading] * is_spent
            weight = 4 if reading in memory.fruitful else 0.2 if move.verb == "no" else 1
            weight *= rng.uniform(0.5, 1) / (1 + notes.taken[reading.path])
            return reading not in memory.fatal, doubts <= memory.searches, is_new, leads_on, weight

        chosen = max(moves, key=appeal)
        self._venture = Encounter(source, (*path, chosen.action)), Venture.of(state, chosen)
        paths = ((*path, move.action) for move in moves if move.verb != "no")
        notes.untried |= {one for one in paths if Encounter(source, one) not in memory.tried}
        return chosen

    def _needs_help(self, state: State, offer: Move) -> bool:
        """In a check that could still fail. If they are stuck, they take any offer."""
        check, deck = attempt(state), mission_of(state).fate
        is_drawn = check and state.draws.get(deck.name) != self._fate_draws
        worst = check.fate if check and is_drawn else min(map(int, deck.pile.next_cards(state)))
        return bool(self.memory.searches) or (
            tactics.shortfall(state) > worst and not is_ruinous(state, offer)
        )

    def _act(self, state: State, moves: Sequence[Move]) -> Move | None:
        checks = [move for move in moves if move.verb == "check" and self._wants(state, move)]
        for move in moves:  # who stands by can give support
            if move.verb == "wait" and all(move.seat != check.seat for check in checks):
                return move
        if checks:
            return self._begun(state, max(checks, key=lambda move: tactics.margin(state, move)))
        if self.memory.searches and (gift := self._pool(state, moves, only_if_free=False)):
            return gift
        if chosen := self._explore(state, moves):
            return chosen
        if any(state.values[HELD + seat] for seat in range(len(state.seats))) or len(state.stacks) > 1:
            return None  # others are still reading
        if chosen := self._use(state, moves):
            return chosen
        leave = next((move for move in moves if move.verb == "leave"), None)
        has_a_goal = leave and any(self._promise(state, one.name) > _TOO_LITTLE for one in the_map(state))
        if has_a_goal or len(self.seats) < len(state.seats):
            return leave
        self.memory.search()
        if self._bearer and self.memory.searches > 1:
            self._bearer = self.seats[(self.seats.index(self._bearer) + 1) % len(self.seats)]
        if leave and self.memory.searches % 2 == 0:  # what they wait for may come with time
            return leave
        return self._pool(state, moves, only_if_free=False) or self._explore(state, moves) or leave

    def _wants(self, state: State, move: Move) -> bool:
        notes = self.memory.notes[self.memory.reading_of(move.seat).source]
        check = tactics.approach_of(state, move).check
        if check not in notes.passed:
            notes.unpassed.add(check)
        is_wanted = self.memory.searches or (check not in notes.passed and notes.has_leads)
        if tactics.has_made_progress(state, move.seat):
            return notes.checks_in_this_visit < _MOST_ROUNDS
        can_pay = tactics.can_spare(state, move, _RESERVE)
        return bool(is_wanted) and notes.checks_in_this_visit < (_CHECKS_IN_A_VISIT if can_pay else 1)

    def _begun(self, state: State, move: Move) -> Move:
        if move.verb == "check":
            notes = self.memory.notes[self.memory.reading_of(move.seat).source]
            check = tactics.approach_of(state, move).check
            self._checking, self._fate_draws = (notes, check), state.draws.get(mission_of(state).fate.name)
            notes.unpassed |= set() if notes.passed else {check}
        return move

    def _explore(self, state: State, moves: Sequence[Move]) -> Move | None:
        appeals = {move: self._appeal(state, move) for move in moves if move.verb == "explore"}
        for move in sorted(appeals, key=appeals.__getitem__, reverse=True):
            worth, _, _ = appeals[move]
            can_spare = tactics.can_spare(state, move, _RESERVE) or self.memory.searches
            if worth >= (_TOO_LITTLE if can_spare else _LEAD) and self.safe(state, [move]):
                return move
        return None

    def _use(self, state: State, moves: Sequence[Move]) -> Move | None:
        """Last in a visit, and by someone who is tired, so that a refreshment is not wasted."""
        for move in (move for move in moves if move.verb == "use"):
            source = Origin(ANYWHERE, str(move.arguments[0]))
            spent = start_value(state, state.seat_numbers[move.seat]) - tactics.azrak_of(state, move.seat)
            is_due = not self.memory.notes[source].readings_in_this_visit and (
                spent >= _RESERVE or self.memory.searches
            )
            if is_due and self._worth(state, source, move.seat) >= _TOO_LITTLE and self.safe(state, [move]):
                return move
        return None

    def _pool(self, state: State, moves: Sequence[Move], *, only_if_free: bool) -> Move | None:
        """A card may ask for several things in one hand."""
        carriers = (seat for seat in self.seats if holdings(state).carried[state.seat_numbers[seat]])
        self._bearer = self._bearer or next(carriers, None)
        gift = tactics.gift_to(state, self._bearer, moves) if self._bearer else None
        return gift if gift and not (only_if_free and tactics.price_of(state, gift)) else None


def _is_on_show(state: State, item: Item) -> bool:
    return item.is_on_show and item.held_by(state, GROUP) > 0
