"""The odds of a group conflict, from playing out every draw in the runtime, or a sample of a long one."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from random import Random
from typing import NamedTuple

from ..runtime import Game, Move, Outcome, SetupError, State
from ..runtime.kernel.flows import LOCALS, Env, Flow
from ..runtime.kernel.piles import unordered
from ..runtime.missions.agents import CAPTAIN
from ..runtime.missions.attempts import RESULT
from ..runtime.missions.conflicts import GROUP_FIGHT, Conflict
from ..runtime.missions.crystals import party_azrak
from ..runtime.missions.holdings import Holdings
from ..runtime.missions.items import HOLDINGS
from ..runtime.missions.locations import HERE, here
from ..runtime.missions.rules import mission_of
from .attempts import decline, every_draw
from .bots.missions.tactics import azrak_of, margin, shortfall
from .declining import LOST, in_one_run
from .intervals import interval
from .reads import Recall, StateRead, watched
from .sites import Site
from .situations.ranges import Range, settled_range
from .situations.situation import Figures, Measured, Measurement, Situation
from .situations.survey import Survey

BOOSTING = (False, True)

_MOST_DRAWS = 60_000  # that are counted for one range; what is still open then is sampled
_FEWEST_DRAWS = 500
_LITTLE_GEAR = 2  # things that change a check
_SAMPLE, _LONGEST_FIGHT = 100, 300  # in fights, and in draws
_WON = Outcome("", "won", won=True)


class ConflictOdds(NamedTuple):
    won: Fraction
    azrak: Fraction  # that the party is down at the end, on average
    unknown: Fraction  # the share of games that may be won besides
    sampled: (
        Fraction  # the share that was too long to count. With any, `won` and `unknown` span a 95% interval
    )


def conflict_range(game: Game, site: Site, party: Sequence[str], *, boosting: bool) -> Range:
    """The figures of `ConflictOdds`, over the situations in which the party comes upon the conflict.

    They have all their azrak, take no update and use nothing, and each takes the check that suits them best.
    If `boosting`, each boosts up to the difficulty, but never with their last crystal.
    """
    return Conflicts(game, [site], [party]).range_of(site, party, boosting=boosting)


def conflict_odds(game: Game, site: Site, party: Sequence[str], *, boosting: bool) -> ConflictOdds:
    """As `conflict_range`, but it raises `SetupError` unless they are the same in every situation."""
    if figures := conflict_range(game, site, party, boosting=boosting).figures:
        return ConflictOdds(**figures)
    raise SetupError(f"The conflict at {site.place} has no one set of odds: ask `conflict_range`.")


class Conflicts:
    """For several questions about the same conflicts, which share one survey."""

    def __init__(
        self,
        game: Game,
        sites: Sequence[Site],
        parties: Sequence[Sequence[str]],
        toured: Survey | None = None,
    ) -> None:
        self._survey = Survey(game, sites, parties=[tuple(party) for party in parties], toured=toured)
        self._recalls: dict[Hashable, Recall[Figures]] = defaultdict(Recall)
        self._survey.deepen()
        # Where gear comes in many mixes, few ranges come to one exact figure, so all share a few draws.
        is_varied = self._survey.is_too_large and len(self._survey.setting.gear) > _LITTLE_GEAR
        shares = 6 * len(sites) * len(parties) * len(BOOSTING) if is_varied else 1
        self._budget = max(_FEWEST_DRAWS, _MOST_DRAWS // shares)
        self._fights = self._draws = 0  # for the range in hand

    def range_of(self, site: Site, party: Sequence[str], *, boosting: bool) -> Range:
        assert isinstance(site.step, Conflict)
        self._fights = self._draws = 0
        question = Measurement(
            measure=partial(self._measure, site.step, boosting),
            concerns=lambda situation: situation.state.seats == tuple(party),
            seatings=[(tuple(party), seat) for seat in range(len(party))],
            is_slow=True,
        )
        odds = settled_range(self._survey, [site], question)
        if odds.most.get("sampled"):  # samples differ by chance too
            return replace(odds, depends_on=(), may_depend_on=odds.depends_on + odds.may_depend_on)
        return odds

    def _measure(self, conflict: Conflict, boosting: bool, situation: Situation) -> Measured:
        state, _, env, _ = situation
        read, asked_about, location = set[StateRead](), self._survey.setting.asked_about, here(state)
        life = conflict.life(watched(state, read), env) if conflict.life else 1
        bare = replace(conflict, life=lambda state, env: life, won=None)
        place = location if location and (location.reactions or HERE in asked_about) else None
        state = state.copy()
        state.values[GROUP_FIGHT] = 0  # it begins anew, and not within itself
        state.restart(_until_it_is_decided(bare, env))
        if CAPTAIN not in asked_about:  # they fight in seat order, whoever is captain
            state.values[CAPTAIN] = 0
        in_one_run(state).settle()
        # They use and trade nothing, and to list what they could would read every item.
        state.memo[HOLDINGS] = Holdings.of_no_items([{}] * len(state.seats))
        recall = self._recalls[conflict, life, env[LOCALS:], state.seats, place, boosting]
        return Measured(recall.of(state, partial(self._fought, boosting), read, but=HERE), read)

    def _fought(self, boosting: bool, state: State) -> Figures:
        if self._fights > 1 and self._draws > self._budget:
            raise SetupError("This conflict can begin in too many ways.")
        most = self._draws + self._budget // (3 if self._fights else 1)
        self._fights += 1
        before, won, spent = party_azrak(state), Fraction(), Fraction()
        layer = [_Branch(state, Fraction(1))]
        while layer and self._draws < most:
            merged: dict[Hashable, _Branch] = {}
            for branch in layer:
                state = _until_a_draw(branch.state, boosting)
                if state.outcome:
                    won += branch.chance * state.outcome.won
                    spent += branch.chance * (before - party_azrak(state))
                    continue
                for after, share in every_draw(state):
                    self._draws += 1
                    # A key is as long as the mission is large, so it is hashed only once.
                    merged.setdefault(_without_history(after), _Branch(after, Fraction())).chance += (
                        branch.chance * share
                    )
            layer = list(merged.values())
        if not layer:
            return ConflictOdds(won, spent, Fraction(), Fraction())._asdict()
        rest, ends = sum((branch.chance for branch in layer), Fraction()), self._sampled(layer, boosting)
        wins = sum(end.outcome is not None and end.outcome.won for end in ends)
        unended = sum(end.outcome is None for end in ends)
        low, high = _rounded(interval(wins, _SAMPLE)[0]), _rounded(interval(wins + unended, _SAMPLE)[1])
        spent += rest * Fraction(sum(before - party_azrak(end) for end in ends), _SAMPLE)
        return ConflictOdds(won + rest * low, spent, rest * (high - low), rest)._asdict()

    def _sampled(self, branches: Sequence["_Branch"], boosting: bool) -> list[State]:
        rng, ends = Random(0), []
        for branch in rng.choices(branches, [float(one.chance) for one in branches], k=_SAMPLE):
            state = branch.state.copy()
            state.seed = rng.getrandbits(48)
            for _ in range(_LONGEST_FIGHT):
                if _until_a_draw(state, boosting).outcome:
                    break
                self._draws += 1
                state.apply(state.luck())
            ends.append(state)
        return ends


def _rounded(share: float) -> Fraction:
    return Fraction(round(1_000 * share), 1_000)


def _until_a_draw(state: State, boosting: bool) -> State:
    while not (state.outcome or state.awaits_chance):
        state.apply(_fighting_move(state, boosting))
    return state


@dataclass
class _Branch:
    state: State
    chance: Fraction


def _until_it_is_decided(conflict: Conflict, env: Env) -> Flow:
    fight = Flow(
        "a fight", lambda state, _: conflict(state, env), lambda state, _: state.finish(_WON), whole=True
    )
    return Flow("a conflict", lambda state, _: fight, lambda state, _: state.finish(LOST))


def _fighting_move(state: State, boosting: bool) -> Move:
    first = state.moves()[0]
    if first.verb == "boost" and boosting:
        return first._replace(arguments=(max(0, min(shortfall(state), azrak_of(state, first.seat) - 1)),))
    if first.verb == "check":
        checks = [move for move in state.moves() if move[:2] == first[:2]]
        return max(checks, key=lambda move: margin(state, move))
    return decline(state)


def _without_history(state: State) -> Hashable:
    """Neither the order of the discards nor the last result bears on what follows."""
    discards = mission_of(state).fate.pile.discards
    state.values[discards], state.values[RESULT] = unordered(state.values[discards]), ""
    return state.key()
