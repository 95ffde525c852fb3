"""Deal first attempts at a clock, and settle with open hands whether each can be passed."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random

from ...runtime import ContentError, Game, Move, State
from ...runtime.clocks.attempt import EMPTY, SHEET
from ...runtime.clocks.cards import DEALT, DECK, SuitCard
from ...runtime.clocks.clock import Clock
from ...runtime.clocks.sheets import Condition, Trigger
from ...runtime.kernel.moves import CHANCE
from .effort import StepCount
from .outline import DealOutline
from .playing import play_open, shares
from .positions import draws_a_card, with_rules

_MOST_WAYS = 200  # through what a clock's own block does before the deal
_STEPS_PER_DEAL = 60


class Dealer:
    def __init__(
        self,
        game: Game,
        clock: Clock,
        players: int | None,
        effort: StepCount,
        only: Collection[Condition | Trigger] | None = None,
    ) -> None:
        """`only` are the rules that count, besides those of every clock. Raises `SetupError`."""
        self.start, self.effort = game.start(name=clock.name, players=players), effort
        if only is not None:
            self.start.values[SHEET] = with_rules(clock.sheet(), only)
        self.error = ""  # the last that a game ran into
        self.has_won = False  # a game in the runtime
        self._won_at: set[DealOutline] = set()
        self._outlines: dict[Hashable, DealOutline] = {}

    @cached_property
    def openings(self) -> list[State] | None:
        """Each way in which the game may stand at the deal, or have ended before it; if they are few."""
        try:
            found = list(islice(_until_the_deal(self.start, by_luck=False), _MOST_WAYS))
        except (ContentError, RecursionError):
            return None
        return [*{state.key(): state for state in found}.values()] if len(found) < _MOST_WAYS else None

    def outline_at(self, opening: State) -> DealOutline:
        if (key := tuple(opening.values)) not in self._outlines:
            self._outlines[key] = DealOutline(opening, self.effort)
        return self._outlines[key]

    def settle(self, seed: int, steps: int) -> bool | None:
        """Whether the game with this seed can be won. `None` if the search was given up."""
        start = self.start.copy()
        start.seed = seed
        verdicts = set()
        try:
            for way, opening in enumerate(_until_the_deal(start, by_luck=True)):
                if way == _MOST_WAYS:
                    return None
                if verdict := self._settle(opening, steps):
                    return True
                verdicts.add(verdict)
        except ContentError as error:
            self.error = str(error)
            return None
        except RecursionError:  # players may choose for ever before the deal
            return None
        return None if None in verdicts else False

    def wins_with(self, opening: State, cards: Sequence[SuitCard], steps: int, rng: Random) -> bool:
        """Whether a way to pass is found if these cards are dealt, and then drawn, in a random order."""
        deck = [*rng.sample(cards, len(cards)), *(one for one in DECK if one not in cards)]
        try:
            return bool(self._play(opening, self._dealt(opening, deck), steps, deck[DEALT:]))
        except ContentError:
            return False

    def _settle(self, opening: State, steps: int) -> bool | None:
        if opening.outcome:
            self.has_won |= opening.outcome.won
            return opening.outcome.won
        outline, state = self.outline_at(opening), self._dealt(opening)
        if outline in self._won_at and outline.is_free:
            (ending,) = outline.endings
            return ending.solver.complete(sum(shares(state), ()), ending.room, EMPTY, steps).solvable
        return self._play(opening, state, steps)

    def _play(self, opening: State, state: State, steps: int, stock: Sequence[SuitCard] = ()) -> bool | None:
        outline = self.outline_at(opening)
        verdict = play_open(outline, state, steps, stock)
        if verdict.passes:
            self.has_won = True
            self._won_at.add(outline)
        self.error = verdict.error or self.error
        return verdict.passes

    def _dealt(self, opening: State, deck: Sequence[SuitCard] = ()) -> State:
        self.effort.steps += _STEPS_PER_DEAL
        state = opening.copy()
        for index in range(DEALT):
            state.apply(Move(CHANCE, "", (deck[index],)) if deck else state.luck())
        return state


def _until_the_deal(state: State, *, by_luck: bool) -> Iterator[State]:
    if state.outcome or draws_a_card(state):
        yield state
        return
    for move in [state.luck()] if by_luck and state.awaits_chance else state.moves():
        after = state.copy()
        after.apply(move)
        yield from _until_the_deal(after, by_luck=by_luck)
