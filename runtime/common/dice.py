"""Dice with any faces, and the ways in which a pool of them can fall."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, ClassVar, TypeAlias

from ..kernel.errors import ContentError, Place
from ..kernel.moves import Argument, Quoted, Weighted
from ..kernel.things import Kind, Thing
from ..words.fields import Fields
from ..words.slots import MOST_DICE, Faces
from ..words.vocabulary import Lookup, Objection, Vocabulary

words = Vocabulary()

MOST_RESULTS = 2_000

# What a face or a whole pool shows: a sum, or symbols in the order in which the die lists them.
Shown: TypeAlias = Any


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    if len({isinstance(face, list) for face in node.cards("faces")}) > 1:
        hint = "make two dice; for an empty face, write a symbol such as `blank`"
        yield Objection("faces", "this die mixes numbers and symbols", hint)


@words.declaration("die <name> [<title>]", holds=("die",), audit=_audit)
@dataclass(eq=False, kw_only=True, repr=False)
class Die(Thing):
    """A die of your own, to `roll`. Those from `d2` to `d100` need no declaration."""

    kind: ClassVar = Kind("die")
    faces: tuple[Shown, ...]
    _pools: list[Counter[Shown]] = field(default_factory=list, init=False)  # by size: the ways to each result
    _outcomes: dict[int, tuple[Argument, ...]] = field(default_factory=dict, init=False)

    @cached_property
    def symbols(self) -> list[str]:
        faces = [face for face in self.faces if not isinstance(face, int)]
        return list(dict.fromkeys(symbol for face in faces for symbol in face))

    @property
    def sides(self) -> int:
        return len(self.faces)

    @property
    def nothing(self) -> Shown:
        return () if self.symbols else 0

    def joined(self, first: Shown, second: Shown) -> Shown:
        return tuple(sorted(first + second, key=self.symbols.index)) if self.symbols else first + second

    def outcomes(self, count: int, place: Place | None = None) -> tuple[Argument, ...]:
        """Each result of so many dice, as chance's move has it."""
        if count not in self._outcomes:
            ways = self._ways(count, place)
            self._outcomes[count] = Weighted({self.written(shown): ways[shown] for shown in sorted(ways)})
        return self._outcomes[count]

    def _ways(self, count: int, place: Place | None) -> Counter[Shown]:
        if count > MOST_DICE:
            raise ContentError(f"a roll may have {MOST_DICE} dice, not {count:,}", place)
        pools, faces = self._pools, Counter(self.faces)
        pools += [] if pools else [Counter([self.nothing])]
        while len(pools) <= count:
            larger = Counter[Shown]()
            for shown, ways in pools[-1].items():
                for face, copies in faces.items():
                    larger[self.joined(shown, face)] += ways * copies
                if len(larger) > MOST_RESULTS:
                    raise ContentError(f"{count} of these dice have over {MOST_RESULTS:,} results", place)
            pools.append(larger)
        return pools[count]

    def written(self, shown: Shown) -> Argument:
        """Such as `7`, `hit` or `"2 hit, 1 skull"`."""
        if isinstance(shown, int):
            return shown
        counted = ", ".join(f"{count} {symbol}" for symbol, count in Counter[str](shown).items())
        return str(shown[0]) if len(shown) == 1 else Quoted(counted)

    def shown_by(self, arguments: Sequence[Argument]) -> Shown:
        """What a move says: numbers to add up, or symbols with or without a number. Else `None`."""
        if not self.symbols:
            numbers = [one for one in arguments if isinstance(one, int)]
            return sum(numbers) if len(numbers) == len(arguments) else None
        shown, count = list[str](), 1
        for word in " ".join(map(str, arguments)).replace(",", " ").replace("+", " ").split():
            if word in self.symbols:
                shown += [word] * count
                count = 1
            elif word.isdecimal() and len(word) < 5:
                count = int(word)
            else:
                return None
        return self.joined(tuple(shown), ())

    def pool(self, count: int) -> str:
        """What so many of it are called."""
        if self.place is None:
            return f"{count}d{self.sides}"
        return self.label if count == 1 else f"{count} × {self.label}"


@cache
def plain_die(sides: int) -> Die:
    return Die(name=f"a d{sides}", faces=tuple(range(1, sides + 1)))


words.field(
    "die",
    "faces",
    Faces(),
    "Numbers, as in `-1, 2 x 0, +1`; or symbols, as in `blank, 2 x hit, hit + hit, 2 x skull`.",
    required=True,
)
