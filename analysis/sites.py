"""Find a mission's checks and conflicts in its text."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..runtime import Game, Place, SetupError, State
from ..runtime.common.routines import Do
from ..runtime.kernel.events import PUBLIC
from ..runtime.kernel.flows import Env
from ..runtime.kernel.text import did_you_mean
from ..runtime.missions.checks import Check
from ..runtime.missions.conflicts import Conflict
from ..runtime.missions.mission import Mission
from ..runtime.words.nodes import TypedNode

_OWNERS = ("location", "item", "token", "mystery", "host", "mission", "card")


class Site(NamedTuple):
    """A check or conflict, and the way to it."""

    name: str  # such as `quay.B`
    place: Place
    step: Check | Conflict
    calls: tuple[Do, ...] | None  # each `do` on the way; `None` if its locals come about in play

    @property
    def is_group_conflict(self) -> bool:
        """If so, each of its checks is a site as well."""
        return isinstance(self.step, Conflict) and self.step.is_group

    @property
    def check(self) -> Check:
        return self.step.checks[0] if isinstance(self.step, Conflict) else self.step

    @property
    def subject(self) -> Check | Conflict:
        """What the odds are of."""
        return self.step if self.is_group_conflict else self.check

    def env(self, state: State, seat: int) -> Env:
        """Its locals as they would be worked out now. It has none if they come about in play."""
        env: Env = (seat, PUBLIC)
        for call in self.calls or ():
            _, env = call(state, env)  # type: ignore[misc]
        return env


def mission_of(game: Game) -> Mission:
    """Raises `SetupError`."""
    for playable in game.playables.values():
        if isinstance(playable, Mission):
            return playable
    raise SetupError("Checks belong to a mission, and there is none here.")


def usual_parties(game: Game) -> list[tuple[str, ...]]:
    """Who is seated for each number of players, if they name nobody."""
    mission = mission_of(game)
    return list(dict.fromkeys(mission.seat((), players) for players in mission.player_counts))


@lru_cache(maxsize=4)
def sites(game: Game) -> Sequence[Site]:
    """Every check and conflict, in source order. One in a routine counts for each card that runs it."""
    declared = game.declared
    found: dict[tuple[str, int], Site] = {}

    def visit(holder: TypedNode, name: str, calls: tuple[Do, ...] | None, seen: Counter[str]) -> None:
        for node in holder.inner():
            word = node.word
            if word.key == "story card":
                name, seen = f"{name.partition('.')[0]}.{node.name}", Counter()
            if word.key in ("check", "conflict", "group_conflict"):
                way = None if (name, id(node.data)) in found else calls
                found[name, id(node.data)] = Site(name, node.place, game.running_form(node), way)
            callee = node.names("routine")[0] if word.key == "do" else node.text("pattern")
            if callee and seen[callee] < 2:  # a second way there is enough to know that there are several
                seen[callee] += 1
                way = (*calls, game.running_form(node)) if word.key == "do" and calls is not None else calls
                visit(declared[callee], name, way, seen)
            visit(node, name, None if word.key in ("pick", "draw from") else calls, seen)

    if any(isinstance(playable, Mission) for playable in game.playables.values()):
        drawn = {
            card for node in declared.values() if node.word.key == "deck" for card in node.names("cards")
        }
        for name, node in declared.items():
            if node.word.key in _OWNERS and (node.word.key != "card" or name in drawn):
                visit(node, name, (), Counter())
    return list(found.values())


def site_named(game: Game, name: str) -> Site:
    """The first check of `LOCATION.CARD`. Raises `SetupError`."""
    mission_of(game)
    for site in sites(game):
        if site.name == name and not site.is_group_conflict:
            return site
    names = {site.name for site in sites(game)}
    guess = did_you_mean(name, names) or " Write LOCATION.CARD, as in `quay.B`."
    raise SetupError(f"There is no check on `{name}`.{guess}")
