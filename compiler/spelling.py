"""Narrow down what a slip may be meant for, so that thousands of slips among as many names are quick."""

from bisect import bisect
from functools import cached_property

CURSOR = "__cursor__"  # an editor writes this name to ask what would fit in its place

_MOST_FULL_SEARCHES = 100
_NEIGHBOURS = 20


class NameList(list[str]):
    _searches = 0

    def like(self, word: str) -> list[str]:
        """All of them at first. After many slips, only those that start or end most like the word."""
        self._searches += 1
        if self._searches <= _MOST_FULL_SEARCHES or len(self) <= 4 * _NEIGHBOURS or word.endswith(CURSOR):
            return self
        near: dict[str, None] = {}
        for step, names in self._sorted.items():
            at = bisect(names, word[::step], key=lambda name: name[::step])
            near |= dict.fromkeys(names[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS])
        return list(near)

    @cached_property
    def _sorted(self) -> dict[int, list[str]]:
        """As read forwards, and as read backwards."""
        return {1: sorted(self), -1: sorted(self, key=lambda name: name[::-1])}
