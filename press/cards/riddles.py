"""The answer grid, which checks a riddle's answer without showing it.

It is a finite automaton as a table: a row for each state, and a column for each character. Each beginning
of an answer has a row. Every other cell leads to one of the decoy rows, which lead only to each other. So no
wrong answer is ever accepted, and no row looks different from the rest.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from random import Random
from string import ascii_lowercase, digits
from unicodedata import normalize

from ...runtime.common.riddles import unpunctuated
from ...runtime.kernel.text import folded
from .numbers import paired
from .record import Edition, GridRow

_PLAIN = ascii_lowercase + digits
_DECOYS = 36
_LATER_DECOYS = 6  # among which the rows of a later printing's answers are hidden
_SYLLABARIES = [[chr(code) for code in range(ord(first), ord(last) + 1)] for first, last in ("ぁん", "ァン")]


class AnswerGrid:
    """A row that has been printed keeps its meaning, and is a decoy once its answer is gone. As with the
    book, a draft's `settled` rows are `given` to a second writing."""

    def __init__(self, edition: Edition, given: Sequence[int] = ()) -> None:
        self.riddles: dict[int, dict[str, int]] = {}  # by the row at which each starts
        self._printed, self._given = edition.riddles, iter(given)
        self._rows = dict(edition.rows)
        self._first_free = max([0, *edition.rows, *edition.riddles]) + 1
        self._unused = count(self._first_free)

    def add(self, passages: Mapping[str, int]) -> int:
        """The row to start from, for a riddle whose answers lead to these passages."""
        riddle = {_as_written(answer): passage for answer, passage in passages.items()}
        for answer, passage in passages.items():  # also without its punctuation, where that leaves no doubt
            bare = unpunctuated(answer)
            if bare and all(its == passage for one, its in passages.items() if unpunctuated(one) == bare):
                riddle[_as_written(bare)] = passage
        row = _row_of(riddle, self.riddles) or next(self._given, 0) or _row_of(riddle, self._printed)
        self.riddles[row := row or next(self._unused)] = riddle
        return row

    def settled(self) -> list[int]:
        """A riddle is an earlier one if it has the same answers, or sends its solver to the same place."""
        spare = {row: riddle for row, riddle in self._printed.items() if row not in self.riddles}
        claims = [
            (likeness, str(row), old)
            for row, riddle in self.riddles.items()
            for old, earlier in (spare.items() if row not in self._printed else ())
            if (likeness := (riddle.keys() == earlier.keys()) + len({*riddle.values()} & {*earlier.values()}))
        ]
        heirs, unused = dict(paired(claims)), count(self._first_free)
        return [row if row in self._printed else heirs.get(str(row)) or next(unused) for row in self.riddles]

    def note(self, edition: Edition) -> None:
        edition.riddles |= self.riddles
        edition.rows = self._rows

    def rows(self, story: str) -> list[list[str]]:
        """The heads, then for each row its number, its cells and its passage. Empty without a riddle."""
        if not self.riddles:
            return []
        rng = Random(0)
        beginnings = {
            GridRow(riddle, answer[:length])
            for riddle, answers in self.riddles.items()
            for answer in answers
            for length in range(1, len(answer) + 1)
        }
        self._add_rows(beginnings, rng)
        live = {one: row for row, one in self._rows.items() if one in beginnings}
        live |= {GridRow(riddle, ""): riddle for riddle in self.riddles}
        decoys = sorted(self._rows.keys() - live.values(), key=lambda row: _place(self._rows[row]))
        columns = _columns({text[-1] for _, text in beginnings}, story)
        table = [["", *columns, ""]]
        for row, (riddle, text) in sorted(self._rows.items()):
            rng.shuffle(decoys)
            cells = [
                live.get(GridRow(riddle, text + character), decoys[index % len(decoys)])
                for index, character in enumerate(columns)
            ]
            table.append([str(cell) for cell in (row, *cells, self.riddles.get(riddle, {}).get(text, ""))])
        return table

    def _add_rows(self, beginnings: set[GridRow], rng: Random) -> None:
        self._rows |= {riddle: GridRow(riddle, "") for riddle in self.riddles}
        known = set(self._rows.values())
        decoys = sum(not one.riddle for one in known) + min(len(beginnings - known), _LATER_DECOYS)
        others = [*sorted(beginnings), *(GridRow(0, str(index)) for index in range(max(decoys, _DECOYS)))]
        rng.shuffle(others)  # all of them, so that the same riddles give the same grid
        self._rows |= zip(
            count(max(self._rows) + 1), [one for one in others if one not in known], strict=False
        )


def _row_of(riddle: dict[str, int], riddles: Mapping[int, dict[str, int]]) -> int:
    return next((row for row, one in riddles.items() if one == riddle), 0)


def _place(decoy: GridRow) -> tuple[int, int, str]:
    return decoy.riddle, len(decoy.traced), decoy.traced


def _as_written(text: str) -> str:
    """Folding takes ぎ and 한 apart, but a player looks each up as one character."""
    return normalize("NFC", folded(text))


def _columns(needed: set[str], story: str) -> list[str]:
    """An answer's unusual characters are hidden in their syllabary, or among the story's commonest others."""
    whole = {kana for syllabary in _SYLLABARIES if needed.intersection(syllabary) for kana in syllabary}
    unusual = needed - set(_PLAIN) - whole
    has_signs = not all(character.isalpha() for character in unusual)
    others = Counter(
        one
        for one in _as_written(story)
        if one not in _PLAIN and one not in whole and (has_signs or one.isalpha())
    )
    return [*_PLAIN, *sorted(whole | unusual | {one for one, _ in others.most_common(3 * len(unusual))})]
