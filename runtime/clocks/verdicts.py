"""A reveal in words: what each segment is worth, and each rule as met or broken, with the values compared."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..words.expressions import conjunction
from ..words.fields import read_claims
from .attempt import DIAL, HAND, HERE, LAYOUT, SHEET, limit, rank, turned, worth
from .cards import SEGMENTS
from .reveal import ALL_PLAYED, ASCENDING, FILLED, WITHIN_LIMIT, BasicRule, BrokenRule
from .sheets import ALOUD, Condition, Sheet
from .values import FROM
from .workings import Workings


class Verdict(NamedTuple):
    """A rule that is met has one, and any other has one for each segment that breaks it."""

    state: State
    rule: BasicRule | Condition
    segment: int | None
    holds: bool

    @property
    def sentence(self) -> str:
        if self.segment is None:
            return headline(self.state, self.rule)
        return BrokenRule(self.rule).sentence(self.state)

    @property
    def figures(self) -> str:
        state, rule, at, _ = self
        if isinstance(rule, Condition):
            if at is None and rule.is_for_each_segment:
                return ""
            return _workings(state, at).comparisons(conjunction(read_claims(rule.claims)))
        if rule is ASCENDING and at:
            before = turned(at, -1)
            return state.tr("{} here, {} at segment {}", rank(state, at), rank(state, before), before)
        if rule is ASCENDING:
            return ", ".join(str(rank(state, one)) for one in FROM[state.values[HAND]])
        if rule is WITHIN_LIMIT and at:
            return f"{worth(state, at)} > {limit(state)}"
        if rule is WITHIN_LIMIT:
            return f"{max(worth(state, one) for one in SEGMENTS)} ≤ {limit(state)}"
        return ""

    def told(self, tr: Phrasebook) -> str:
        """The figures follow the sentence, which writers' tests may expect as it is."""
        if at := self.segment:
            told = tr(
                "Met at segment {}: {}." if self.holds else "Failed at segment {}: {}.", at, self.sentence
            )
        else:
            told = tr("Met: {}." if self.holds else "Failed: {}.", self.sentence)
        return f"{told} [{figures}]" if (figures := self.figures) else told


def headline(state: State, rule: BasicRule | Condition) -> str:
    """A rule as it is stated for the whole clock."""
    if rule is ASCENDING:
        return state.tr("From the start on: {}", BrokenRule(rule).sentence(state))
    if rule is WITHIN_LIMIT:
        most = limit(state)
        return (
            state.tr("No limit on a segment's value")
            if most is None
            else state.tr("No segment above {}", most)
        )
    sentence = BrokenRule(rule).sentence(state)
    is_for_each = rule.is_for_each_segment if isinstance(rule, Condition) else rule is FILLED
    return state.tr("Every segment: {}", sentence) if is_for_each else sentence


def verdicts(state: State, broken: Sequence[BrokenRule]) -> Iterator[Verdict]:
    """With cards left in a hand nothing else is judged, and with an empty segment no ascent is called met."""
    values = state.values
    failing = {one.rule for one in broken}
    if ALL_PLAYED not in failing:
        if FILLED not in failing:
            yield Verdict(state, FILLED, None, True)
            if ASCENDING not in failing:
                yield Verdict(state, ASCENDING, None, True)
        if WITHIN_LIMIT not in failing and limit(state) is not None:
            yield Verdict(state, WITHIN_LIMIT, None, True)
        for rule in values[SHEET].requires:
            if rule not in failing:
                yield Verdict(state, rule, rule.at and turned(rule.at, values[DIAL]), True)
    for rule, segment in broken:
        yield Verdict(state, rule, segment, False)


def worked(state: State, segment: int, field: Literal["value", "order"]) -> str:
    """The sum behind a field of the clock, if it has that field and the segment a card."""
    sheet: Sheet = state.values[SHEET]
    layer = sheet.setters.get(field)
    expression = layer and layer.link.nodes[layer.name].expression(field)
    return (
        _workings(state, segment).sum(expression) if expression and state.values[LAYOUT][segment - 1] else ""
    )


def _workings(state: State, segment: int | None) -> Workings:
    twin = state.copy()
    twin.values[HERE] = segment or twin.values[HERE]
    return Workings(state.values[SHEET].clock.link, twin)


def _account(state: State, at: int, tr: Phrasebook) -> str:
    if not (cards := state.values[LAYOUT][at - 1]):
        return tr("Segment {}: no card", at)
    told = tr("Segment {}: {} = {}", at, " ".join(cards), worth(state, at))
    if value := worked(state, at, "value"):
        told += f" [{value}]"
    order = worked(state, at, "order")
    return told + ", " + tr("compared as {}", order) if order else told


def tell_the_reveal(state: State, broken: Sequence[BrokenRule]) -> None:
    """It is worded from a copy, and only if someone reads it."""
    table, sheet, start = state.copy(), state.values[SHEET], state.values[HAND]
    state.announce(state.tr("The reveal"), ALOUD)
    if sheet.hand == "movable":
        state.note("The ascent fits best from segment {}.", start)
    for at in FROM[start]:
        state.note("{}", partial(_account, table, at))
    for verdict in verdicts(table, broken):
        state.note("{}", verdict.told)
    state.note("{} is not passed." if broken else "{} is passed.", sheet.clock.label)
