"""Dice with any faces, and the ways in which a pool of them can fall."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from math import comb
from typing import Any, ClassVar, NamedTuple, TypeAlias

from ..kernel.errors import ContentError, Place
from ..kernel.moves import Argument, Quoted, Weighted
from ..kernel.things import Kind, Thing
from ..words.fields import Fields
from ..words.slots import MOST_DICE, DieSymbol, Faces, Label
from ..words.vocabulary import Lookup, Objection, Vocabulary

words = Vocabulary()

MOST_RESULTS = 2_000

# What a face or a whole pool shows: a sum, or symbols in the order in which the die lists them.
Shown: TypeAlias = Any


class Keep(NamedTuple):
    """Which dice of a pool count."""

    end: str  # "highest" or "lowest"
    dice: int

    def best_first(self, faces: Iterable[int]) -> list[int]:
        return sorted(faces, reverse=self.end == "highest")

    def sum_of(self, faces: Iterable[int]) -> int:
        return sum(self.best_first(faces)[: self.dice])

    def ways(self, faces: Sequence[int], count: int) -> Counter[Shown]:
        """Face by face from the best, so that it is only ever asked how many dice show it."""
        copies, worse = Counter(faces), len(faces)
        sums, unfinished = Counter[Shown](), Counter({(0, 0): 1})  # by the dice that are kept, and their sum
        for face in self.best_first(copies):
            worse -= copies[face]
            earlier, unfinished = unfinished, Counter()
            for (kept, total), ways in earlier.items():
                left, wanted = count - kept, self.dice - kept
                enough = (worse + copies[face]) ** left
                for showing in range(wanted):
                    share = comb(left, showing) * copies[face] ** showing
                    unfinished[kept + showing, total + showing * face] += ways * share
                    enough -= share * worse ** (left - showing)
                sums[total + wanted * face] += ways * enough
        return +sums


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    if len({isinstance(face, list) for face in node.cards("faces")}) > 1:
        hint = "make two dice; for an empty face, write a symbol such as `blank`"
        yield Objection("faces", "this die mixes numbers and symbols", hint)
    faces: Sequence[Shown] = node.cards("faces")
    symbols = {symbol for face in faces if isinstance(face, list) for symbol in face}
    for part in node.under("titles"):
        if (symbol := part.text("symbol")) not in symbols:
            yield Objection("", f"no face of this die shows `{symbol}`", "name one of its `faces:`")


@words.declaration("die <name> [<title>]", holds=("die",), audit=_audit)
@dataclass(eq=False, kw_only=True, repr=False)
class Die(Thing):
    """A die of your own, to `roll`. Those from `d2` to `d100` need no declaration."""

    kind: ClassVar = Kind("die")
    faces: tuple[Shown, ...]
    titles: tuple[tuple[str, str], ...] = ()  # of its symbols
    _pools: list[Counter[Shown]] = field(default_factory=list, init=False)  # by size: the ways to each result
    _outcomes: dict[tuple[int, Keep | None], tuple[Argument, ...]] = field(default_factory=dict, init=False)
    _shown: dict[tuple[Argument, ...], Shown] = field(default_factory=dict, init=False)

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

    def outcomes(
        self, count: int, keep: Keep | None = None, place: Place | None = None
    ) -> tuple[Argument, ...]:
        """Each result of so many dice, as chance's move has it."""
        if (outcomes := self._outcomes.get((count, keep))) is None:
            if count > MOST_DICE:
                raise ContentError(f"a roll may have {MOST_DICE} dice, not {count:,}", place)
            ways = self._ways(min(count, keep.dice) if keep else count, place)  # which keeps to the limit
            if keep and keep.dice < count:
                ways = keep.ways(self.faces, count)
            weights = {self.written(shown): ways[shown] for shown in sorted(ways)}
            outcomes = self._outcomes[count, keep] = Weighted(weights)
        return outcomes

    def _ways(self, count: int, place: Place | None) -> Counter[Shown]:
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

    def title_of(self, symbol: str) -> str:
        return dict(self.titles).get(symbol, symbol)

    def told(self, shown: Shown) -> str:
        """The same, as players read it."""
        return str(self.written(shown if isinstance(shown, int) else tuple(map(self.title_of, shown))))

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

    def shown_for(self, outcome: tuple[Argument, ...]) -> Shown:
        """The same for one of its own `outcomes`, each of which is read only once."""
        if outcome not in self._shown:
            self._shown[outcome] = self.shown_by(outcome)
        return self._shown[outcome]

    def pool(self, count: int) -> str:
        """What so many of it are called."""
        if self.place is None:
            return f"{count}d{self.sides}"
        return self.label if count == 1 else f"{count} × {self.label}"


@cache
def plain_die(sides: int) -> Die:
    return Die(name=f"a d{sides}", faces=tuple(range(1, sides + 1)))


@words.part(
    "symbol <symbol> <title>",
    {"symbol": DieSymbol(), "title": Label()},
    where=("die",),
    into="titles",
    many=True,
    distinct="symbol",
)
def symbol_title(symbol: str, title: str) -> tuple[str, str]:
    """What players read for one of its symbols. Unlike a name, it can be translated."""
    return symbol, title


words.field(
    "die",
    "faces",
    Faces(),
    "Numbers, as in `-1, 2 x 0, +1`; or symbols, as in `blank, 2 x hit, hit + hit, 2 x skull`.",
    required=True,
)
