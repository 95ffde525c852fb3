"""Source text with made-up words, which are as varied and about as long as those of real prose."""

from itertools import accumulate, product
from random import Random
from textwrap import dedent, indent

_SYLLABLES = ["".join(letters) for letters in product("bdfhklmnrstv", "aeiou")]
_WORDS = _SYLLABLES + ["".join(parts) for parts in product(_SYLLABLES[::2], _SYLLABLES, ("", "n", "ter"))]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = Random(seed)
        self._parts: list[str] = []

    def add(self, text: str, depth: int = 0) -> None:
        """Lines as they stand in a Python string. A bare `>` becomes a line of prose."""
        if not depth:
            self._parts.append("")
        for line in indent(dedent(text).strip("\n"), "  " * depth).splitlines():
            self._parts.append(f"{line} {self.sentence()}." if line.strip() == ">" else line)

    def sentence(self, words: int = 16) -> str:
        return " ".join(self.rng.choices(_WORDS, cum_weights=_ZIPF, k=words)).capitalize()

    def title(self) -> str:
        return '"{}"'.format(" ".join(self.rng.sample(_WORDS, 2)).capitalize())

    def prose(self, depth: int, least: int = 1, most: int = 3) -> None:
        self.add(">\n" * self.rng.randint(least, most), depth)

    def source(self) -> str:
        return "\n".join(self._parts).strip() + "\n"
