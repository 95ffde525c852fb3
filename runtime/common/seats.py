"""Seating a game that has no cast of its own, so that players may take any names."""

from collections.abc import Container, Sequence

from ..kernel.errors import SetupError
from ..kernel.moves import CHANCE
from ..kernel.text import folded
from ..kernel.things import Playable


def count_seats(
    rules: Playable, party: Sequence[str], players: int | None, usual: int, taken: Container[str] = ()
) -> int:
    """How many sit down. Raises `SetupError` for a number or a name that does not fit."""
    count, allowed = len(party) or (usual if players is None else players), rules.player_counts
    if count not in allowed:
        numbers = " to ".join(dict.fromkeys(map(str, (allowed[0], allowed[-1]))))
        advice = f" To play alone, add bots, as in --players {allowed[-1]} --bots {allowed[-1] - 1}." * (
            count == 1
        )
        raise SetupError(f"{rules.label} is for {numbers} players, not {count}.{advice}")
    if players not in (None, count):
        raise SetupError(f"{players} players need {players} names, but the party has {count}.")
    for index, name in enumerate(party):
        if not name.isidentifier() or name == CHANCE:
            raise SetupError(f"`{name}` cannot be a player's name. Use one word of letters and digits.")
        if name in taken:
            raise SetupError(f"`{name}` cannot be a player's name, since something in the game is called so.")
        if folded(name) in map(folded, party[:index]):
            raise SetupError(f"`{name}` is in the party twice.")
    return count
