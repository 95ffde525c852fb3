"""How many deals of a clock can be passed with open hands, under all its rules, and which rules clash."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...runtime import ContentError, Game
from ...runtime.clocks.attempt import EMPTY
from ...runtime.clocks.clock import Clock
from ...runtime.clocks.placing import blank
from ...runtime.clocks.sheets import Condition, Trigger
from ..intervals import interval
from .counting import DEALS
from .dealer import Dealer
from .effort import GivenUpError, StepCount
from .evidence import any_deal_passes, outside_things, words_of
from .hand_rules import without_harmless_rules
from .judge import Extent, described
from .solver import clock_named

SAMPLE = 1_000
HARD, SELDOM = 0.5, 0.2  # of the deals

_STEPS = 1_400_000  # for a full sample; four or five seconds
# Each stage stops when this share of them is spent, but gets a little whatever those before it took.
_TO_COUNT, _TO_PROBE, _TO_PROVE, _TO_SAMPLE, _A_LITTLE = 0.9, 0.15, 0.7, 0.9, 0.1
_STEPS_PER_DEAL, _STEPS_PER_PROBE = 25_000, 5_000
_FEWEST_DEALS, _PROBES = 8, 40


@dataclass(frozen=True)
class ClockOdds:
    """For a first attempt. A deal is the order of the whole deck, and so says which cards can be drawn."""

    solvable: int
    deals: int
    exact: bool  # or else `deals` is a random sample
    players: int
    unknown: int = 0  # deals of the sample on which the search was given up
    winnable: bool | None = None  # at any attempt: by a game that was played, or by a proof
    left_aside: tuple[str, ...] = ()  # what a game around it may have changed; it is taken as at the start
    clash: tuple[str, ...] = ()  # where few deals are solvable: rules that together see to that
    error: str = ""  # one that a game ran into

    @property
    def share(self) -> float:
        return self.solvable / self.deals

    @property
    def interval(self) -> tuple[float, float]:
        """At 95% for a sample, and wide enough for whatever the unknown deals are."""
        if self.exact:
            return self.share, self.share
        return interval(self.solvable, self.deals)[0], interval(self.solvable + self.unknown, self.deals)[1]

    @property
    def is_impossible(self) -> bool:
        return self.winnable is False

    @property
    def is_hard(self) -> bool:
        """Enough to ask which rules are to blame."""
        return self.solvable + self.unknown < HARD * self.deals

    @property
    def is_seldom_solvable(self) -> bool:
        return self.solvable + self.unknown < SELDOM * self.deals


def clock_odds(
    game: Game,
    clock: str | None,
    *,
    players: int | None = None,
    sample: int = SAMPLE,
    may_count: bool = True,
    progress: Callable[[float], object] = lambda share: None,
) -> ClockOdds:
    """A count where that can be had, or else a sample, which a hard clock cuts short. Raises `SetupError`."""
    rules = clock_named(game, clock)
    dealer = Dealer(game, rules, players, StepCount())
    steps = _STEPS * max(sample, SAMPLE // 3) // SAMPLE
    outside = [thing for thing in outside_things(game, rules) if thing.kind.name != "ending"]
    left_aside = tuple(thing.label for thing in outside if rules.is_summoned or rules.chapter)
    drawn = _Sample(dealer, sample, progress)

    def until(share: float) -> int:
        return round(max(share * steps, dealer.effort.steps + _A_LITTLE * steps))

    solvable = _counted(dealer, until(_TO_COUNT)) if may_count and not left_aside else None
    if solvable != 0:
        drawn.extend(until(_TO_PROBE), until_won=True)
        if not dealer.has_won and any_deal_passes(dealer, until(_TO_PROVE)) is False:
            solvable = 0

    seats = len(dealer.start.seats)
    if solvable is None or left_aside:
        verdicts = drawn.extend(until(_TO_SAMPLE))
        odds = ClockOdds(verdicts.count(True), len(verdicts), False, seats, verdicts.count(None))
    else:
        odds = ClockOdds(solvable, DEALS, True, seats)
    odds = replace(odds, winnable=dealer.has_won or None, left_aside=left_aside, error=dealer.error)
    if solvable == 0 and not outside and not _minds_bonus(game, rules, dealer):
        odds = replace(odds, winnable=False)
    if odds.is_hard:
        odds = replace(odds, clash=_clash(game, rules, dealer, round(_A_LITTLE * steps)))
    return odds


def _counted(dealer: Dealer, last_step: int) -> int | None:
    """It takes rules that each read one segment, and a play that can reach every layout."""
    if not dealer.openings or len(dealer.openings) > 1 or dealer.openings[0].outcome:
        return None
    outline = dealer.outline_at(without_harmless_rules(dealer.openings[0]))
    if not outline.is_free:
        return None
    (ending,) = outline.endings
    if set(ending.judge.reach.values()) - {Extent.TABLE, Extent.OWN}:
        return None
    try:
        ending.judge.allows(
            ending.judge.rulings(ending.judge.standing.dial, Extent.TABLE), EMPTY
        )  # may raise
        return ending.count.total(last_step)
    except (GivenUpError, ContentError):
        return None


class _Sample:
    """The games with the seeds from 0 on."""

    def __init__(self, dealer: Dealer, size: int, progress: Callable[[float], object]) -> None:
        self._dealer, self._size, self._progress = dealer, size, progress
        self._verdicts: list[bool | None] = []

    def extend(self, last_step: int, *, until_won: bool = False) -> list[bool | None]:
        dealer, verdicts = self._dealer, self._verdicts
        while len(verdicts) < self._size and not (until_won and dealer.has_won):
            if dealer.effort.steps > last_step and len(verdicts) >= _FEWEST_DEALS:
                break
            verdicts.append(dealer.settle(len(verdicts), _STEPS_PER_DEAL))
            self._progress(1 / self._size)
        unsettled = [] if until_won else [seed for seed, verdict in enumerate(verdicts) if verdict is None]
        for seed in unsettled:
            if (steps := last_step - dealer.effort.steps) > _STEPS_PER_DEAL:
                verdicts[seed] = dealer.settle(seed, steps)
        return verdicts


def _minds_bonus(game: Game, clock: Clock, dealer: Dealer) -> bool:
    """Whether the bonus tokens of a later attempt could make a difference."""
    outlines = [dealer.outline_at(opening) for opening in dealer.openings or () if not opening.outcome]
    shows_more = clock.sheet().face_up is None and any(outline.minds_faces for outline in outlines)
    return shows_more or "bonus in clock" in words_of(game, clock)


def _clash(game: Game, clock: Clock, dealer: Dealer, steps: int) -> tuple[str, ...]:
    """Drop each rule without which most of the deals that are lost still are."""
    effort, sheet, players = dealer.effort, clock.sheet(), len(dealer.start.seats)
    last_step = effort.steps + steps
    verdicts: list[bool | None] = []
    while len(verdicts) < _PROBES and effort.steps < last_step - steps * 0.7:
        verdicts.append(dealer.settle(len(verdicts), _STEPS_PER_PROBE))
    lost = [seed for seed, verdict in enumerate(verdicts) if verdict is False]
    # If no deal can be passed, what is wanted is a smallest set of rules for which that stays so.
    spare = 0 if len(lost) == len(verdicts) else len(lost) // 10
    rules: Sequence[Condition | Trigger] = [*sheet.requires, *sheet.allows, *sheet.triggers]
    for rule in rules if lost else ():
        others = [one for one in rules if one is not rule]
        if _stay_lost(Dealer(game, clock, players, effort, others), lost, spare, last_step):
            rules = others
    return tuple(described(rule, blank(dealer.start)) for rule in rules)


def _stay_lost(dealer: Dealer, seeds: Sequence[int], spare: int, last_step: int) -> bool:
    for seed in seeds:
        if dealer.effort.steps > last_step:
            return False
        spare -= dealer.settle(seed, _STEPS_PER_PROBE) is not False
        if spare < 0:
            return False
    return True
