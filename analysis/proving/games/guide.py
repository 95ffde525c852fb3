"""What a game has achieved, and how: enough for another party to do likewise, or to do without some of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from ....runtime import Move, State
from ....runtime.common.decks import Deck
from ....runtime.kernel.things import Content
from ....runtime.missions.agents import AWAY, CAPTAIN, HELD
from ....runtime.missions.attempts import RESULT
from ....runtime.missions.crystals import AZRAK, FREE_UPDATES, RETURN_CARD, VORTEX
from ....runtime.missions.locations import HERE, Location
from .lines import is_at_a_menu

Gain = Hashable  # a variable, and a value that it has come to have
Cue = Hashable  # a move or a check's result, and where, whoever made it


class Story:
    """Tells what has changed in a game, but for crystals, luck, and who is who."""

    def __init__(self, content: Content, only: Iterable[int] | None = None) -> None:
        variables = content.variables
        plain = {VORTEX, RETURN_CARD, FREE_UPDATES, CAPTAIN, AZRAK, AWAY}
        plain |= {one.crystal for one in content.every(Location)}
        plain |= {
            at for deck in content.every(Deck) for at in (deck.pile.top, deck.pile.bottom, deck.pile.discards)
        }
        firsts = {at: at - (one.seat or 0) for at, one in enumerate(variables) if one.fits}
        wanted = firsts if only is None else set(only)
        self._firsts = {HERE: HERE} | {
            at: first for at, first in firsts.items() if first not in plain and at in wanted
        }

    def gains(self, before: State, after: State) -> set[Gain]:
        old, new, seats = before.values, after.values, after.seat_numbers
        changed = [at for at in self._firsts if old[at] is not new[at] and old[at] != new[at]]
        return {(self._firsts[at], _whoever(new[at], seats)) for at in changed if new[at] is not None}


def _whoever(value: Any, seats: dict[str, int]) -> Hashable:
    return tuple(one in seats or one for one in value) if isinstance(value, tuple) else value


def cue_for(state: State, seat: str, what: Sequence[object]) -> Cue:
    verb = what[0]
    is_of_a_card = verb not in ("read", "explore", "use", "go") and seat in state.seat_numbers
    card = state.values[HELD + state.seat_numbers[seat]] if is_of_a_card else ""
    return state.values[HERE], card, "explore" if verb == "read" else verb, *what[1:]


def cue_of(state: State, move: Move) -> Cue:
    return cue_for(state, move.seat, (move.verb, *move.arguments))


class Deed(NamedTuple):
    """From one menu to the next at which something has been gained."""

    here: Location | None
    cues: frozenset[Cue]
    gains: frozenset[Gain]


class Guide:
    def __init__(self, deeds: Sequence[Deed]) -> None:
        self.deeds = deeds
        self.cues = frozenset[Cue]().union(*(deed.cues for deed in deeds))
        self.gains = frozenset[Gain]().union(*(deed.gains for deed in deeds))

    @classmethod
    def of(cls, start: State, moves: Iterable[Move], story: Story) -> Guide:
        deeds, cues, known = [], set[Cue](), set[Gain]()
        state, checkpoint, taker = start.copy(), start, ""
        for move in moves:
            cues.add(cue_of(state, move))
            taker = move.seat if move.verb == "check" else taker
            before = state.copy()
            state.values[RESULT] = ""
            state.apply(move)
            if result := state.values[RESULT]:
                cues.add(cue_for(before, taker, (result,)))
            if move.verb == "start_over":
                deeds.append(Deed(None, frozenset([cue_of(before, move)]), frozenset()))
                cues, known, checkpoint = set(), set(), state.copy()
            elif (state.outcome or is_at_a_menu(state)) and (gains := story.gains(checkpoint, state) - known):
                deeds.append(
                    Deed(state.values[HERE] or before.values[HERE], frozenset(cues), frozenset(gains))
                )
                cues, known, checkpoint = set(), known | gains, state.copy()
        return cls([*deeds, Deed(state.values[HERE], frozenset(cues), frozenset([state.outcome]))])

    def runs(self) -> list[Guide]:
        """One for each time that it starts."""
        runs: list[list[Deed]] = [[]]
        for deed in self.deeds:
            if deed.gains:
                runs[-1].append(deed)
            else:
                runs.append([])
        return [Guide(deeds) for deeds in runs]
