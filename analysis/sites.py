"""Find a mission's checks and conflicts, and set a game up at one."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..runtime import Game, Place, SetupError, State
from ..runtime.kernel.events import PUBLIC
from ..runtime.kernel.flows import Env
from ..runtime.kernel.text import did_you_mean
from ..runtime.language import VOCABULARY
from ..runtime.missions.checks import Check
from ..runtime.missions.conflicts import Conflict
from ..runtime.missions.locations import HERE, Location
from ..runtime.missions.mission import Mission
from ..runtime.words.nodes import declarations, inner_nodes
from ..runtime.words.vocabulary import Node, Word


class Site(NamedTuple):
    """A check or conflict, and the way to it."""

    name: str  # such as `quay.B`
    place: Place
    step: Check | Conflict
    calls: tuple[Any, ...]  # each `do` on the way, which gives the locals; `None` where a player picks one

    @property
    def is_group_conflict(self) -> bool:
        """If so, each of its checks is a site as well."""
        return isinstance(self.step, Conflict) and self.step.is_group

    @property
    def check(self) -> Check:
        return self.step.checks[0] if isinstance(self.step, Conflict) else self.step

    def env(self, state: State) -> Env | None:
        """Its locals, with the first seat as `you`, unless they depend on a choice."""
        env: Env = (0, PUBLIC)
        for call in self.calls:
            if call is None:
                return None
            _, env = call(state, env)
        return env


def mission_of(game: Game) -> Mission | None:
    return next((one for one in game.playables.values() if isinstance(one, Mission)), None)


def sites(game: Game) -> list[Site]:
    """Every check and conflict, in source order. One in a routine counts for each card that runs it."""
    declared = {
        node["name"]: (word, node) for word, node in declarations(VOCABULARY, game.bundle) if "name" in node
    }
    found: list[Site] = []

    def visit(
        holder: tuple[Word, Node], name: str, file: str, calls: tuple[Any, ...], seen: set[str]
    ) -> None:
        for word, node in inner_nodes(VOCABULARY, *holder):
            if word.key == "story card":
                name, seen = f"{name.partition('.')[0]}.{node['name']}", set()
            if word.key in ("check", "conflict", "group_conflict"):
                found.append(Site(name, Place(file, node["line"]), game.running_form(node), calls))
            callee = node["routine"][0] if word.key == "do" else node.get("pattern")
            if callee and callee not in seen:
                seen.add(callee)
                way = (*calls, game.running_form(node)) if word.key == "do" else calls
                visit(declared[callee], name, declared[callee][1]["file"], way, seen)
            picks = (None,) if word.key in ("pick", "draw from") else ()
            visit((word, node), name, file, (*calls, *picks), seen)

    for name, (word, node) in declared.items():
        if word.key in ("location", "item", "token", "mystery", "host", "mission"):
            visit((word, node), name, node["file"], (), set())
    return found


def site_named(game: Game, name: str) -> Site:
    """The first check of `LOCATION.CARD`. Raises `SetupError`."""
    every = sites(game)
    for site in every:
        if site.name == name and not site.is_group_conflict:
            return site
    guess = did_you_mean(name, {site.name for site in every}) or " Write LOCATION.CARD, as in `quay.B`."
    raise SetupError(f"There is no check on `{name}`.{guess}")


def staged(game: Game, site: Site, party: Sequence[str]) -> tuple[State, Env]:
    """A new game at the site's location, and the site's locals. Raises `SetupError`."""
    mission = mission_of(game)
    if mission is None:
        raise SetupError("Checks belong to a mission, and there is none here.")
    state = _fresh(game, mission.name, tuple(party)).copy()
    owner = game.content.things[site.name.partition(".")[0]]
    state.values[HERE] = owner if isinstance(owner, Location) else None
    env = site.env(state)
    if env is None:
        raise SetupError(
            f"The check at {site.place} lies behind a `pick` or a `draw`, so it has no fixed odds."
        )
    return state, env


@lru_cache(maxsize=16)
def _fresh(game: Game, mission: str, party: tuple[str, ...]) -> State:
    return game.start(party, name=mission)
