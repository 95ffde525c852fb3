"""Choose a move at a clock from one seat's view."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from random import Random
from typing import Any

import numpy as np

from ...runtime import Move, State
from ...runtime.clocks.attempt import (
    HANDED,
    HANDS,
    MOVER,
    PLAYS,
    RESERVES,
    SHEET,
    Play,
    face_up_left,
    limit,
    turned,
)
from ...runtime.clocks.cards import DEALT, DECK, SEGMENTS, card
from ...runtime.clocks.placing import blank
from ...runtime.clocks.reads import TABLE
from ...runtime.clocks.reveal import LAST, FinishedAttempt
from ...runtime.kernel.things import Content
from .beliefs import Beliefs, Hands, Seen
from .judge import Arrangement, Judge
from .model import VALUES, ClockModel, Floats, ease, groups_for

CONFORMITY = 0.5  # how much a bot prefers a move that the others will read rightly
SURPRISE = 1.0  # by how much the others would misjudge a card, for it to be worth showing
_MOST_OWN = 5  # cards that are told apart; more would take too long
_PLAYOUTS = 10
_MOST_STUDIES = 48  # each takes a few megabytes


class Study:
    """What the bots agree on before the deal, and the beliefs that have been worked out since."""

    def __init__(self, state: State) -> None:
        self.judge = judge = Judge(blank(state))
        self._groups = groups_for(judge)
        reads = judge.sheet.ranking_reads.union(*(rule.reads for rule in judge.reach))
        outside = {read.what for read in reads if read.origin == TABLE}
        self.holds_for_good = outside <= {"dial"}  # as against a counter, say
        self._chooses = not any(
            read.what in ("held", "leftmost") for rule in judge.sheet.allows for read in rule.reads
        )
        self.model = cache(lambda arrangement: ClockModel(judge, self._groups, arrangement))
        self.beliefs = lru_cache(32)(self._beliefs)
        self._hand = judge.standing.hand
        if judge.sheet.hand == "movable":
            self._hand = self._easiest().hand
        rng = Random(0)
        starts = (
            State.at_start(state.content, judge.sheet.clock, state.seats, 0) for _ in range(4 * _PLAYOUTS)
        )
        dials = [_last_dial(start, rng) for start in starts] if judge.turns else [judge.standing.dial]
        self.plan = self.ending_with(Counter(dials).most_common(1)[0][0])

    def _easiest(self) -> Arrangement:
        """Where no random layout passes, the models must tell."""
        eases = {one: ease(self.judge, self._groups, one) for one in self.judge.arrangements}
        if not any(eases.values()):
            eases = {one: self._opening(one).sum() for one in eases}
        return max(eases, key=eases.__getitem__)

    def ending_with(self, dial: int) -> Arrangement:
        return Arrangement(turned(self._hand, dial * (self.judge.sheet.hand == "turning")), dial)

    def _beliefs(self, past: tuple[Seen, ...], hands: Hands) -> Beliefs:
        if not past:
            return Beliefs.at_first(self.model(self.plan), hands, chooses=self._chooses)
        last, before = past[-1], list(hands)
        before[last.holder] = tuple(sorted((*hands[last.holder], last.suit)))
        return self.beliefs(past[:-1], tuple(before)).after(last, hands)

    def _opening(self, arrangement: Arrangement) -> Floats:
        hands = (tuple(one.colour for one in DECK[:DEALT]),)
        return Beliefs.at_first(self.model(arrangement), hands, chooses=True).public.of_ranks()

    def aims(self) -> dict[int, int]:
        """From the hand on: each segment's mean rank over the ways to pass."""
        ways = self._opening(self.plan)
        means = ways @ self._groups.ranks / ways.sum(axis=1)
        return {at: round(mean) for at, mean in zip(self.model(self.plan).order, means, strict=True)}


@lru_cache(maxsize=1)
def _studies(content: Content) -> dict[object, Study]:
    """The latest comes last."""
    return {}


def study_of(state: State) -> Study:
    """A simulation comes to a campaign's clocks again and again, and studying is half of its work."""
    key, studies = (state.values[SHEET], limit(state), len(state.seats)), _studies(state.content)
    latest = next(reversed(studies), key)
    if latest != key and (len(studies) > _MOST_STUDIES or not studies[latest].holds_for_good):
        del studies[latest]
    studies[key] = studies.pop(key) if key in studies else Study(state)
    return studies[key]


def choose(imagined: State, seat: int, moves: Sequence[Move], rng: Random) -> Move:
    values, study = imagined.values, study_of(imagined)
    plays = [Play._make(play) for play in values[PLAYS]]
    beliefs = study.beliefs(tuple(map(Seen.of, plays)), _suits_held(values))
    holder = values[MOVER] if values[HANDED] else seat
    in_sight = [*(move.arguments[0] for move in moves), *(() if values[HANDED] else values[HANDS][seat])]
    own = [*dict.fromkeys(map(DECK.index, in_sight))][:_MOST_OWN]
    known = {at: DECK.index(play.card) for at, play in enumerate(plays) if seat in (play.holder, play.placer)}
    worlds = beliefs.imagine(rng.getrandbits(32), holder, own, known)
    ways = sum(
        beliefs.outlook(study.model(study.ending_with(dial)), worlds, own).of_own_cards() * chances
        for dial, chances in _dials(imagined, study, moves, rng).items()
    ) * (beliefs.convention[own] ** CONFORMITY)

    def promise(move: Move) -> float:
        if (index := DECK.index(move.arguments[0])) not in own:
            return -1
        row = ways[own.index(index)]
        return float(row.max() if move.verb == "hand" else row[int(move.arguments[2]) - 1])

    best = max(moves, key=promise)
    shown = best._replace(arguments=(*best.arguments[:3], "face_up"))
    return shown if shown in moves and _would_mislead(beliefs, holder, best, face_up_left(imagined)) else best


def _suits_held(values: list[Any]) -> Hands:
    held = zip(values[HANDS], values[RESERVES], strict=True)
    return tuple(tuple(sorted(one.colour for one in hand + reserve)) for hand, reserve in held)


def _dials(state: State, study: Study, moves: Sequence[Move], rng: Random) -> dict[int, Floats]:
    """For each place where the dial may end up, how likely that is after a move to each segment."""
    if not study.judge.turns or moves[0].verb == "hand":
        return {study.plan.dial: np.ones(len(SEGMENTS))}
    chances: dict[int, Floats] = {}
    for segment, move in {int(move.arguments[2]): move for move in moves}.items():
        for _ in range(_PLAYOUTS):
            after = state.copy()
            after.apply(move)
            dial = _last_dial(after, rng)
            chances.setdefault(dial, np.zeros(len(SEGMENTS)))[segment - 1] += 1
    return chances


def _last_dial(state: State, rng: Random) -> int:
    """Play the state on at random until the reveal."""
    while state.values[LAST] is None and not state.outcome:
        state.apply(rng.choice(state.moves()))
    return FinishedAttempt(*state.values[LAST]).dial if state.values[LAST] else 0


def _would_mislead(beliefs: Beliefs, holder: int, move: Move, may_show: int) -> bool:
    one, later = card(move.arguments[0]), sum(map(len, beliefs.hands)) - 1
    guess = beliefs.likelihood(holder, one.colour)[:, int(move.arguments[2]) - 1]
    error = np.abs(VALUES - one.value) @ guess / guess.sum()
    return bool(later and error > SURPRISE * (later / may_show) ** 0.5)
