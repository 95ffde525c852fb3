"""Who sits down: members of a cast, or players under any names."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from ..kernel.errors import SetupError
from ..kernel.moves import CHANCE
from ..kernel.phrasebook import Phrasebook
from ..kernel.text import folded
from ..kernel.things import Playable


class Cast(NamedTuple):
    """Those whom a game seats by name. One player may take several."""

    names: Sequence[str]
    roles: str  # what they are, such as `hosts`
    fewest: int = 1

    def party(
        self, rules: Playable, party: Sequence[str], players: int | None, tr: Phrasebook
    ) -> tuple[str, ...]:
        """The party, or else the first of the cast. Raises `SetupError`."""
        most, roles = rules.player_counts[-1], tr(self.roles)
        if players is not None and players not in rules.player_counts:
            raise SetupError(tr("{} is for 1 to {} players, not {}.", rules.billing, most, players))
        party = party or self.names[: max(self.fewest, players or 1)]
        for name in party:
            if name not in self.names:
                known = " " + tr("The {} are {}.", roles, tr.listed(self.names))
                guess = tr.did_you_mean(name, self.names) or known
                raise SetupError(tr("{} has nobody called `{}`.{}", rules.billing, name, guess))
            if party.count(name) > 1:
                raise SetupError(tr("`{}` is in the party twice.", name))
        if not self.fewest <= len(party) <= most:
            advice = " " + tr("One player takes two.") if len(party) < self.fewest else ""
            raise SetupError(
                tr("A party has {} to {} {}, not {}.", self.fewest, most, roles, len(party)) + advice
            )
        if players and players > len(party):
            raise SetupError(
                tr("{} players need {} {}, but the party has {}.", players, players, roles, len(party))
            )
        return tuple(party)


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
        raise SetupError(f"{rules.billing} is for {numbers} players, not {count}.{advice}")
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
