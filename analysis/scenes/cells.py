"""Which of a state's variables a chart follows apart from each other."""

from collections.abc import Sequence
from typing import Any

from ...runtime.common.decks import Deck, DrawFrom, shuffle
from ...runtime.common.hands import HAND, OUT_OF_GAME
from ...runtime.kernel.piles import unordered
from ...runtime.kernel.variables import BUILT_IN, MOST_SEATS
from ...runtime.words.expressions import things_named
from ...runtime.words.linker import Linker


class StateCell:
    """Variables that only make sense together, such as a pile's parts. Its value is a tuple of theirs."""

    __slots__ = ("_discards", "indices", "name")

    def __init__(self, name: str, indices: Sequence[int], discards: frozenset[int] = frozenset()) -> None:
        self.name, self.indices, self._discards = name, tuple(indices), discards.intersection(indices)

    def value(self, values: Any) -> tuple[Any, ...]:
        """Discards are only ever shuffled or searched, so their order is left out."""
        if not self._discards:
            return tuple([values[index] for index in self.indices])
        return tuple([unordered(values[at]) if at in self._discards else values[at] for at in self.indices])


class Cells:
    """The rules' own variables, such as the scene, are in no cell. They say where a game stands."""

    def __init__(self, link: Linker) -> None:
        variables = link.content.variables
        discards = frozenset(at for at, one in enumerate(variables) if one.name.startswith("discards of "))
        hands, alone = [*range(HAND, HAND + MOST_SEATS), OUT_OF_GAME], []
        deals = _may_deal_cards(link)
        for deck in link.content.every(Deck):
            own = [deck.pile.top, deck.pile.bottom, deck.pile.discards, deck.out]
            if deals and isinstance(deck.cards[0], str):
                hands += own
            else:
                alone.append(StateCell(deck.name, own, discards))
        self.hands = StateCell("", hands, discards)
        self.all = [self.hands, *alone]
        placed = {index for cell in self.all for index in cell.indices}
        rest = []
        for index in range(len(BUILT_IN), len(variables)):
            if index in placed:
                continue
            if variables[index].is_bag or isinstance(variables[index].initial, int):
                self.all.append(StateCell(variables[index].name, [index]))
            else:
                rest.append(index)
        self.sheets = StateCell(
            "", rest, discards
        )  # the characters' cards, and the piles that they come from
        self.all.append(self.sheets)
        self.of: dict[int, StateCell] = {index: cell for cell in self.all for index in cell.indices}


def _may_deal_cards(link: Linker) -> bool:
    """Whether any line does more with a deck or its cards than to draw or shuffle."""
    cards = {name for deck in link.content.every(Deck) for name in (deck.name, *deck.cards)}
    return any(
        not cards.isdisjoint(things_named(thing))
        for declaration in link.nodes.values()
        for node in declaration.walk()
        if node.word.role != "declaration" and node.word.make not in (DrawFrom, shuffle)
        for _, thing, _ in node.references()
    )
