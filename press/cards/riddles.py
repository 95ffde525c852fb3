"""The answer grid, which checks a riddle's answer without showing it.

It is a finite automaton as a table: a row for each state, and a column for each character. Each beginning
of an answer has a row. Every other cell leads to one of the decoy rows, which lead only to each other. So no
wrong answer is ever accepted, and no row looks different from the rest.
"""

from collections import Counter
from collections.abc import Mapping
from random import Random
from string import ascii_lowercase, digits
from unicodedata import normalize

from ...runtime.kernel.text import folded

_PLAIN = ascii_lowercase + digits
_DECOYS = 36


class AnswerGrid:
    def __init__(self) -> None:
        self._riddles: list[dict[str, int]] = []

    def add(self, passages: Mapping[str, int]) -> int:
        """The row to start from, for a riddle whose answers lead to these passages."""
        riddle = {_as_written(answer): passage for answer, passage in passages.items()}
        if riddle not in self._riddles:
            self._riddles.append(riddle)
        return self._riddles.index(riddle) + 1

    def rows(self, story: str) -> list[list[str]]:
        """The heads, then for each row its number, its cells and its passage. Empty without a riddle."""
        if not self._riddles:
            return []
        rng, riddles = Random(0), dict(enumerate(self._riddles, 1))
        beginnings = {
            (riddle, answer[:length])
            for riddle, answers in riddles.items()
            for answer in answers
            for length in range(1, len(answer) + 1)
        }
        decoys = [(0, str(index)) for index in range(_DECOYS)]
        rng.shuffle(others := [*sorted(beginnings), *decoys])
        rows = {state: row for row, state in enumerate([*((riddle, "") for riddle in riddles), *others], 1)}
        columns = _columns({text[-1] for _, text in beginnings}, story)
        table = [["", *columns, ""]]
        for (riddle, text), row in rows.items():
            rng.shuffle(decoys)
            cells = [
                rows.get((riddle, text + character) if riddle else (0, ""), rows[decoys[index % _DECOYS]])
                for index, character in enumerate(columns)
            ]
            table.append([str(cell) for cell in (row, *cells, riddles.get(riddle, {}).get(text, ""))])
        return table


def _as_written(text: str) -> str:
    """Folding takes ぎ and 한 apart, but a player looks each up as one character."""
    return normalize("NFC", folded(text))


def _columns(needed: set[str], story: str) -> list[str]:
    """An answer's unusual characters are hidden among the commonest others of the story."""
    unusual = needed - set(_PLAIN)
    others = Counter(character for character in _as_written(story) if character not in _PLAIN)
    return [*_PLAIN, *sorted(unusual | {character for character, _ in others.most_common(3 * len(unusual))})]
