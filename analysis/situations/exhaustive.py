"""Go through every state of a small mission."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from operator import itemgetter

from ...runtime import ContentError, Move, State
from ...runtime.kernel.moves import Quoted
from ...runtime.kernel.piles import unordered
from ...runtime.missions.agents import AWAY, HELD, OFFERS
from ...runtime.missions.attempts import BOOST
from ..bots.answers import riddle_for
from ..bots.missions.story import replenish
from ..bots.missions.tactics import AIMS, routine_answer
from .luck import likeliest_first
from .situation import Setting

_MOST_FOR_A_PARTY = 25_000  # moves
_WRONG_ANSWER = Quoted("\N{INTERROBANG}")


class ExhaustiveSearch:
    """With `always_shuffled`, any fate card can fall at any time, so it finds at least all that play can."""

    def __init__(self, setting: Setting, look: Callable[[State], object], *, always_shuffled: bool) -> None:
        self._setting, self._look, self._always_shuffled = setting, look, always_shuffled
        # Running out of crystals is left out, unless the story could tell.
        self._is_literal = setting.counts_crystals or AWAY in setting.asked_about
        idle = setting.idle - setting.crystals if self._is_literal else setting.idle
        self._values = itemgetter(
            *sorted(set(range(len(setting.game.content.variables))) - idle - setting.fate)
        )

    def run(self, seatings: Sequence[tuple[str, ...]], moves: int) -> bool:
        """Show `look` every state. Returns whether it has seen them all."""
        for number, party in enumerate(seatings):
            # Those to come are no smaller, so it gives up once this one has taken well over its share.
            most = min(moves, 2 * moves // (len(seatings) - number), _MOST_FOR_A_PARTY)
            tried = self._search(self._setting.first_state(party), most)
            if tried is None:
                return False
            moves -= tried
        return True

    def _search(self, start: State, most: int) -> int | None:
        """The moves that it took, or `None` if it has not come to an end."""
        waiting, seen, tried = deque([start]), set[Hashable](), 0
        while waiting:
            state = waiting.popleft()
            if state.stage is not state.rules or tried > most:
                return None
            if (key := self._key(state)) not in seen:
                seen.add(key)
                self._look(state)
                for move in self._moves(state):
                    tried += 1
                    waiting += self._after(state, move)
        return tried

    def _key(self, state: State) -> Hashable:
        pile = self._setting.mission.fate.pile
        deck = state.values[pile.top], state.values[pile.bottom], unordered(state.values[pile.discards])
        return self._values(state.values), deck, tuple(state.stacks.items()), state.floor

    def _after(self, state: State, move: Move) -> Iterator[State]:
        after = state.copy()
        if not self._is_literal:
            replenish(after)
        try:
            after.apply(move)
            if self._always_shuffled and not self._setting.has_a_full_deck(after):
                self._setting.mission.fate.pile.shuffle(after)
                after.settle()
            while idle := self._idle_reader(after):
                self._look(after)
                after.apply(idle)
        except ContentError:
            return  # play stops here
        yield after

    def _idle_reader(self, state: State) -> Move | None:
        """To go on holding a card that offers nothing only keeps it from the others."""
        if HELD in self._setting.asked_about or state.awaits_chance:
            return None
        waits = (move for move in state.moves() if move.verb == "wait")
        return next(
            (move for move in waits if not state.values[OFFERS + state.seat_numbers[move.seat]]), None
        )

    def _moves(self, state: State) -> Sequence[Move]:
        moves = likeliest_first(state) if state.awaits_chance else list(state.moves())
        verbs = {move.verb for move in moves}
        for blank in [move for move in moves if move.verb == "answer"]:  # any answer can be guessed
            texts = [Quoted(answer.texts[0]) for answer in riddle_for(state, blank).answers]
            moves.remove(blank)
            moves += [blank._replace(arguments=(text,)) for text in (*texts, _WRONG_ANSWER)]
        if not self._is_literal:
            if verbs & {"boost", "support"} and BOOST not in self._setting.asked_about:
                moves = list(filter(None, dict.fromkeys(routine_answer(state, moves, aim) for aim in AIMS)))
            elif "next" in verbs:
                moves = [move for move in moves if move.verb != "update"]
        if self._setting.habits.has_runs and not state.awaits_chance:
            moves.append(Move(state.seats[0], "start_over"))
        return moves
