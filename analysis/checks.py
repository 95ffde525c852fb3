"""Exact odds of checks, from playing out every draw in the runtime."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from ..runtime import ContentError, Game, Move, Outcome, Place, SetupError, State
from ..runtime.kernel.flows import Env, Flow, Result
from ..runtime.missions.attempts import ATTEMPT, RESULT, RESULTS
from ..runtime.missions.checks import Approach, Check, approaches
from ..runtime.missions.locations import here, local_reactions
from .sites import Site, mission_of, sites, staged

Odds = dict[str, Fraction]  # by result: "fail", "critical" and "success"
Table = dict[str, dict[int, Odds]]  # by host and boost

_MOST_STEPS = 20_000  # for one check, whose reactions may draw or ask without end


def check_odds(game: Game, site: Site, host: str, boost: int = 0, support: int = 0) -> Odds:
    """For a host as the mission starts, with their better attribute, and declining whatever is optional.

    Raises `SetupError` for a boost or support that cannot be paid.
    """
    state, approach = _approach(game, site, host)
    bare = Check(approach.check.attributes, approach.check.difficulty)
    state.restart(Flow("a check", lambda state, env: approach._replace(check=bare).begin(0), finish))
    state.settle()
    return odds_now(state, boost, support)


def odds_by_host(game: Game, place: Place, boosts: Sequence[int] = (0, 1, 2)) -> Table:
    """For the check on a line. It is empty if there is none."""
    there = [site for site in sites(game) if site.place == place and not site.is_group_conflict]
    return next(tables(game, there, boosts), {}) if mission_of(game) else {}


def tables(game: Game, checks: Sequence[Site], boosts: Sequence[int]) -> Iterator[Table]:
    """For each check, with those of the boosts that a host can pay. Checks that are alike are played once."""
    mission = mission_of(game)
    hosts = [host.name for host in mission.hosts] if mission else []
    asks_where = len(checks) > 1 and _mentions(game.bundle["declarations"], ["value", "here in mission"])
    known: dict[Hashable, dict[int, Odds]] = {}

    def by_boost(site: Site, host: str) -> dict[int, Odds]:
        table: dict[int, Odds] = {}
        with suppress(SetupError, ContentError):
            state, approach = _approach(game, site, host)
            where = here(state) if asks_where else local_reactions(state)
            key = host, approach.attribute, approach.difficulty(state, 0), where
            table = known.setdefault(key, table)
            for boost in () if table else boosts:
                table[boost] = check_odds(game, site, host, boost)
        return table

    return ({host: by_boost(site, host) for host in hosts} for site in checks)


def _mentions(data: object, expression: object) -> bool:
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return data == expression or any(_mentions(part, expression) for part in inner)


def _approach(game: Game, site: Site, host: str) -> tuple[State, Approach]:
    state, env = staged(game, site, _party_of(game, host))
    return state, best_approach(state, 0, approaches(host, ((site.check, env),)))[1]


def odds_on_offer(state: State, seats: Sequence[str]) -> Iterator[tuple[str, str, Odds]]:
    """For each check that these seats can begin or add to: its move, what is spent, and the odds.

    It leaves out amounts past the first that cannot fail, and assumes that nobody else adds anything.
    """
    offers: list[Move | None] = [
        move for move in state.moves() if move.seat in seats and move.verb == "check"
    ]
    for begin in offers or [None]:
        during, steps = state.copy(), _steps()
        if begin:
            during.apply(begin)
            while during.values[ATTEMPT] and during.moves() and during.moves()[0].verb not in ("boost", ""):
                next(steps)
                during.apply(decline(during))
        for number, spend in enumerate(move for move in during.moves() if move.verb in ("boost", "support")):
            odds = odds_now(during, **{spend.verb: int(spend.arguments[0])})
            yield str(begin or spend.seat) * (not number), spend.action, odds
            if not odds["fail"]:
                break


def odds_now(state: State, boost: int = 0, support: int = 0) -> Odds:
    """For the check that is under way, from the fate cards that are left."""
    odds = dict.fromkeys(RESULTS, Fraction())
    pending = [(state.copy(), Fraction(1), support)]
    steps = _steps()
    while pending:
        next(steps)
        state, chance, wanted = pending.pop()
        while state.values[ATTEMPT] and not state.awaits_chance and not state.outcome:
            next(steps)
            first = state.moves()[0]
            most = (
                max(move.arguments[0] for move in state.moves()) if first.verb in ("boost", "support") else 0
            )
            if first.verb == "boost" and boost > int(most):
                raise SetupError(f"{first.seat} can boost by at most {most}.")
            amount = boost if first.verb == "boost" else min(wanted, int(most))
            wanted -= amount if first.verb == "support" else 0
            state.apply(
                first._replace(arguments=(amount,)) if first.verb in ("boost", "support") else decline(state)
            )
        if wanted:
            raise SetupError(f"The check can get at most {support - wanted} support.")
        if state.values[ATTEMPT] and state.awaits_chance:
            pending += [(after, chance * share, 0) for after, share in every_draw(state)]
        else:
            odds[state.values[RESULT] or "fail"] += chance
    return odds


def _steps() -> Iterator[int]:
    yield from range(_MOST_STEPS)
    raise SetupError("Too much is drawn or asked during this check to give its odds.")


def _party_of(game: Game, host: str) -> list[str]:
    mission = mission_of(game)
    others = sorted(mission.hosts if mission else (), key=lambda other: -other.azrak)
    return [host, *[other.name for other in others if other.name != host][:1]]


def best_approach(state: State, seat: int, offered: dict[Move, Approach]) -> tuple[Move, Approach]:
    return max(offered.items(), key=lambda item: item[1].margin(state, seat))


def decline(state: State) -> Move:
    return next((move for move in state.moves() if move.verb == "no"), state.moves()[0])


def every_draw(state: State) -> Iterator[tuple[State, Fraction]]:
    weights = Counter(dict(state.chances()))
    for move, weight in weights.items():
        after = state.copy()
        after.apply(move)
        yield after, Fraction(weight, weights.total())


def finish(state: State, env: Env, won: bool = False) -> Result:
    return state.finish(Outcome("", "", won))
