"""Text as players read and type it."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ACCENTS_AND_SPACES = re.compile(r"[\u0300-\u036f\s]")
_TYPEWRITTEN = str.maketrans({"’": "'", "‘": "'", "–": "-", "œ": "oe", "æ": "ae", "ø": "o", "ł": "l"})


class Run(NamedTuple):
    """A stretch of text in one style: "", "bold", "italic" or "bold italic"."""

    text: str
    style: str = ""


Prose: TypeAlias = tuple[Run, ...]


def unstyled(prose: Prose) -> str:
    return "".join([run.text for run in prose])


def harmless(text: str) -> str:
    """The text without the characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


@lru_cache(maxsize=1 << 12)
def folded(text: str) -> str:
    """The text without case, spacing or accents, for matching what someone typed."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_TYPEWRITTEN)
    return _ACCENTS_AND_SPACES.sub("", letters)


def listed(words: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    *others, final = [str(word) for word in words] or ["nothing"]
    return f"{', '.join(others)} {last} {final}" if others else final


def closest(word: str, candidates: Collection[str]) -> str | None:
    """The candidate that the word is most likely a slip for."""
    from rapidfuzz import distance, process  # only mistakes pay for the import

    reach = min(3, (len(word) + 1) // 3)
    best = process.extractOne(
        word, list(candidates), scorer=distance.OSA.distance, processor=str.casefold, score_cutoff=reach
    )
    return best[0] if best else None


def did_you_mean(word: str, candidates: Collection[str]) -> str:
    """A sentence to append to a message, or nothing."""
    guess = closest(word, candidates)
    return f" Did you mean `{guess}`?" if guess else ""
