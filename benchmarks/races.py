"""Random play of races: the shipped one, with open and hidden hands, and the template on a ring of 500."""

from collections.abc import Iterator
from pathlib import Path

from questwright import cli
from questwright.compiler import compile_text

from .measure import Row
from .playing import row, shipped


def rows(seed: int) -> Iterator[Row]:
    game = shipped("long_year")
    for players in (2, 4):
        yield row("The Long Year", game, players, seed, "long_year")
    yield row("The Long Year with hidden hands", game, 4, seed, "hidden_year")
    template = (Path(cli.__file__).parent / "templates" / "race.qw").read_text(encoding="utf-8")
    large = template.replace("(gate, road, orchard, road, bog)", "(gate, 33 x (road, orchard, bog))")
    yield row("a race on a ring of 500", compile_text(large).game(), 4, seed)
