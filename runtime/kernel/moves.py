"""Moves, and the one notation that the terminal, tests and saves write them in: `tobias: boost 2`."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, Self, TypeAlias

from .errors import IllegalMoveError
from .phrasebook import ENGLISH, Phrasebook
from .text import folded, harmless

CHANCE = "chance"
LONGEST_MOVE = 2_000

_SEAT = re.compile(r'\s*([^\s:"]+)\s*:')
_WORD = re.compile(r'["“„«]((?:\\.|[^"\\])*?)["”“»](?=[\s,]|$)|"((?:\\.|[^"\\])*)"|([^\s,]+)')


class Quoted(str):
    """Text that is written between quotes. It equals the same text without them."""

    __slots__ = ()

    def written(self) -> str:
        return '"' + self.replace("\\", "\\\\").replace('"', '\\"') + '"'


Argument: TypeAlias = str | int


class Weighted(tuple[Argument, ...]):
    """Distinct outcomes of a draw, each of which stands for so many that are equally likely."""

    weights: Mapping[Argument, int]
    _totals: list[int]

    def __new__(cls, weights: Mapping[Argument, int]) -> Self:
        outcomes = super().__new__(cls, weights)
        outcomes.weights, outcomes._totals = weights, list(accumulate(weights.values()))
        return outcomes

    def __reduce__(self) -> tuple[type[Self], tuple[Mapping[Argument, int]]]:
        return type(self), (self.weights,)

    def at(self, luck: int) -> Argument:
        """The one that a number of 64 bits stands for."""
        return self[bisect(self._totals, luck * self._totals[-1] >> 64)]


class Move(NamedTuple):
    """What a seat does. Chance is a seat too; its moves have no verb, only the outcome."""

    seat: str
    verb: str
    arguments: tuple[Argument, ...] = ()

    def __str__(self) -> str:
        return f"{self.seat}: {self.action}" if self.seat else self.action

    @property
    def action(self) -> str:
        """The move without its seat."""
        return " ".join([self.verb, *map(_written, self.arguments)]).strip()

    def folded(self) -> tuple[str, ...]:
        """The action, as far as a typist must get it right."""
        return _folded(self.verb, self.arguments)


class Stakes(NamedTuple):
    """What a player should know before making a move. It tells nothing that is hidden."""

    is_final: bool = True  # it draws or shows something, so that it cannot be taken back among several people
    is_for_the_group: bool = False  # any seat may announce it, and a bot leaves it to people
    warning: str = ""  # a question to agree to first


class Barred(NamedTuple):
    """A move that a player would expect to be on offer, and why it is not."""

    move: Move
    label: str
    reason: str


@lru_cache(maxsize=1 << 14)
def _folded(verb: str, arguments: tuple[Argument, ...]) -> tuple[str, ...]:
    return tuple([folded(str(word)) for word in (verb, *arguments)])


def _written(argument: Argument) -> str:
    return argument.written() if isinstance(argument, Quoted) else str(argument)


def parse_move(text: str, tr: Phrasebook = ENGLISH) -> Move:
    """Read a move as written. The seat is empty where none is named."""
    if len(text) > LONGEST_MOVE:
        raise IllegalMoveError(tr("A move may have {:,} characters.", LONGEST_MOVE))
    text = unicodedata.normalize("NFC", harmless(text))
    seat = _SEAT.match(text)
    words = [_argument(word) for word in _WORD.finditer(text, seat.end() if seat else 0)]
    if not words:
        raise IllegalMoveError(tr("No move was given."))
    if seat and seat[1] == CHANCE:
        return Move(CHANCE, "", tuple(words))
    verb, arguments = str(words[0]).lower(), tuple(words[1:])
    if verb == "answer" and arguments and not isinstance(arguments[0], Quoted):  # `0451` is not 451
        arguments = (Quoted(text[seat.end() if seat else 0 :].strip()[len(verb) :].strip()),)
    return Move(seat[1] if seat else "", verb, arguments)


def _argument(word: re.Match[str]) -> Argument:
    if word[3] is None:
        return Quoted(re.sub(r'\\(["\\])', r"\1", word[1] or word[2] or ""))
    return int(word[3]) if re.fullmatch(r"[+-]?(0|[1-9][0-9]{0,17})", word[3]) else word[3]


@lru_cache(maxsize=1 << 14)
def move(seat: str, verb: str, *arguments: Argument) -> Move:
    """A move, built only once: listing moves is most of the work of playing fast."""
    return Move(seat, verb, arguments)


@lru_cache(maxsize=1 << 14)
def moves_for_each(seat: str, verb: str, arguments: tuple[Argument, ...] | range) -> tuple[Move, ...]:
    """One move for each distinct argument."""
    return tuple(Move(seat, verb, (argument,)) for argument in dict.fromkeys(arguments))


def count_players_moves(written: Iterable[str]) -> int:
    """Of moves as a save has them, those that are not the outcome of a draw."""
    return sum(not move.startswith(f"{CHANCE}:") for move in written)
