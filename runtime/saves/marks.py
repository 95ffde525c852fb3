"""Marks: short enough to save, and enough to tell how like one part of the content is to another."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

_SAMPLE = 16  # hashes in a sketch


def hashed(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def words_in(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def sketch(features: Iterable[str]) -> str:
    """The lowest of their hashes: a fair sample of them, from which no secret can be read at a glance."""
    return " ".join(sorted({hashed(one)[:5] for one in set(features)})[:_SAMPLE])


def overlap(one: str, other: str) -> float:
    """From two sketches, the share of their features that they have in common."""
    first, second = set(one.split()), set(other.split())
    sample = sorted(first | second)[:_SAMPLE]
    return len((first & second).intersection(sample)) / len(sample) if sample else 1.0


class Fingerprint(NamedTuple):
    kind: str
    digest: str
    rules: str  # a sketch of what it does, and of what uses it
    words: str  # a sketch of its texts
    place: str  # a hash of where it stands in lists, which only tells look-alikes apart

    @classmethod
    def of(
        cls, kind: str, rules: Sequence[str], words: Sequence[str], places: Sequence[str]
    ) -> "Fingerprint":
        digest = hashed("\n".join([*rules, *words]))
        return cls(kind, digest, sketch(rules), sketch(words), hashed("\n".join(places)))

    @classmethod
    def read(cls, text: str) -> "Fingerprint":
        return cls(*text.split("|"))

    def __str__(self) -> str:
        return "|".join(self)

    def is_within(self, other: "Fingerprint") -> bool:
        """Whether the other is the same, or only adds to it."""
        pairs = ((self.rules, other.rules), (self.words, other.words))
        return self.kind == other.kind and all(set(own.split()) <= set(its.split()) for own, its in pairs)

    def likeness(self, other: "Fingerprint", *, by_words: bool) -> float:
        """From 0, up to 1 for the very same."""
        if self.kind != other.kind:
            return 0.0
        if self.digest == other.digest:
            return 1.0
        pairs = [(self.rules, other.rules), *([(self.words, other.words)] if by_words else [])]
        shares = [overlap(*pair) for pair in pairs if any(pair)] or [1.0]
        return 0.99 * sum(shares) / len(shares)
