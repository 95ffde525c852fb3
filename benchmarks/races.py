"""Random play of races: the shipped one, with open and hidden hands, and the template on a ring of 500."""

from collections.abc import Iterator

from questwright.compiler import compile_text

from .content.races import ring
from .measure import Row
from .playing import row, shipped


def rows(seed: int) -> Iterator[Row]:
    game = shipped("long_year")
    for players in (2, 4):
        yield row("The Long Year", game, players, seed, "long_year")
    yield row("The Long Year with hidden hands", game, 4, seed, "hidden_year")
    yield row("a race on a ring of 500", compile_text(ring(500)).game(), 4, seed)
