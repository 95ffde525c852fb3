"""Rules that say only which card of a hand comes next, such as `highest_first`."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...runtime import ContentError, State
from ...runtime.clocks import reads
from ...runtime.clocks.attempt import HANDS, HELD, PLAYED, SHEET
from ...runtime.clocks.cards import DECK, SuitCard
from ...runtime.clocks.dealing import hand_out
from ...runtime.clocks.sheets import ALOUD, Condition, Sheet
from .positions import with_rules

_OF_THE_HAND = {reads.Read(reads.MOVE, what) for what in ("held", "leftmost")}
_OF_ITS_CARDS = {reads.Read(reads.MOVE, what) for what in ("played", "value", "suit", "identity")}


def without_harmless_rules(opening: State) -> State:
    """If they leave every hand a card to play, they keep no layout from being played, and can go."""
    sheet: Sheet = opening.values[SHEET]
    rules = [rule for rule in sheet.allows if _picks_a_card(rule)]
    if not rules or not _leave_a_card(opening.copy(), rules):
        return opening
    state = opening.copy()
    others = [rule for rule in sheet.allows if rule not in rules]
    state.values[SHEET] = with_rules(sheet, [*sheet.requires, *others, *sheet.triggers])
    return state


def _picks_a_card(rule: Condition) -> bool:
    return rule.at is None and bool(rule.reads & _OF_THE_HAND) and rule.reads <= _OF_THE_HAND | _OF_ITS_CARDS


def _leave_a_card(state: State, rules: Sequence[Condition]) -> bool:
    hand_out(state, DECK)
    largest = max(map(len, state.values[HANDS]))
    minds_order = any(read.what == "leftmost" for rule in rules for read in rule.reads)

    def may_play(one: SuitCard) -> bool:
        state.values[PLAYED] = one
        return all(rule.holds(state, ALOUD) for rule in rules)

    try:
        for hand in _hands(largest, minds_order=minds_order):
            state.values[HELD] = hand
            if not any(map(may_play, hand)):
                return False
    except ContentError:
        return False
    return True


def _hands(largest: int, *, minds_order: bool) -> Iterator[tuple[SuitCard, ...]]:
    """Of a hand's order, a rule can tell only which card is first."""
    for size in range(1, largest + 1):
        for hand in combinations(DECK, size):
            yield from (hand[first:] + hand[:first] for first in range(size if minds_order else 1))
