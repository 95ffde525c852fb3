"""The range of some figures over the situations of a site."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple, TypeAlias

from ...runtime import QuestwrightError
from ...runtime.kernel.flows import LOCALS
from ...runtime.kernel.state import NONSENSE
from ...runtime.kernel.variables import BUILT_IN
from ...runtime.missions.agents import HELD
from ...runtime.missions.house import USUAL, HouseRules
from ...runtime.missions.locations import HERE
from ..attempts import CannotPayError
from ..reads import COMPANY, StateRead, answers_to, variables_in
from ..sites import Site
from .arranging import Wish, wishes
from .situation import Extremes, Figures, Measured, Measurement, Setting, Situation
from .survey import Situations, Survey
from .variations import UnlistableError, made_up

Found: TypeAlias = Sequence[tuple[Situation, Measured]]

_MOST_SOUGHT = 6  # made-up situations that play is steered towards, for one range


class _Cause(NamedTuple):
    name: str
    is_certain: bool = True


@dataclass(frozen=True)
class Range:
    """Over the situations that were found. Both ends are empty if there is none."""

    least: Figures
    most: Figures
    is_complete: bool  # no situation in any game gives a figure outside it
    depends_on: tuple[str, ...] = ()
    may_depend_on: tuple[str, ...] = ()  # they differ too, but there was no time to try each alone
    is_on_a_full_deck: bool = True  # otherwise the fate deck is never full there, and counts as it lies
    bounds: Extremes | None = None  # no situation in any game gives a figure outside them
    house: HouseRules = field(default_factory=lambda: USUAL, compare=False)

    @property
    def figures(self) -> Figures | None:
        """Those of every situation, if it is established that all agree."""
        return self.least if self.least and self.is_complete and self.least == self.most else None

    @property
    def widest(self) -> Extremes:
        return self.bounds or Extremes(self.least, self.most)


UNKNOWN = Range({}, {}, is_complete=False)


def settled_range(survey: Survey, sites: Sequence[Site], question: Measurement) -> Range:
    """The survey goes on until it has settled the question, or can do no more.

    Raises what the measure raises, if that is so in every situation.
    """
    conceivable = None if question.is_slow else _conceivable(survey.setting, sites, question)
    while True:
        _seek(survey, sites, question, conceivable)
        so_far, found = _range_so_far(survey, sites, question, conceivable)
        if _is_settled(survey, sites, so_far) or not survey.deepen():
            break
    if not found and not so_far.is_complete and not question.is_slow:
        with suppress(UnlistableError, *NONSENSE):  # it raises if they could never pay
            next(made_up(survey.setting, sites[0], question), None)
    causes = _causes(survey.setting, question, found)
    return replace(
        so_far,
        depends_on=tuple(cause.name for cause in causes if cause.is_certain),
        may_depend_on=tuple(cause.name for cause in causes if not cause.is_certain),
    )


def _conceivable(
    setting: Setting, sites: Sequence[Site], question: Measurement, within: Extremes | None = None
) -> Found | None:
    """Made-up situations with every figure that a real one can have, if they can be listed."""
    every = []
    try:
        for situation, measured in chain(*(made_up(setting, site, question) for site in sites)):
            if within and not within.covers(measured.figures):
                return None
            every.append((situation, measured))
    except (UnlistableError, QuestwrightError, *NONSENSE):  # such as a local that only play gives a value
        return None
    return every


def _seek(survey: Survey, sites: Sequence[Site], question: Measurement, conceivable: Found | None) -> None:
    """Steer play towards the made-up situations whose figures no real one has shown."""

    def seen() -> Extremes:
        real = _concerned(survey.real, sites, question)
        return _span(_measured(survey.setting, real, question, shuffled=True)[0])

    if conceivable == []:
        return
    party, seat = question.seatings[0]
    attempts = survey.arranger.attempts(sites, Wish(party[seat], party=party if question.is_slow else ()))
    while not (is_offered := bool(_concerned(survey.real, sites, question))) and next(attempts, False):
        pass
    if conceivable is None or not is_offered:
        return
    span, sought = seen(), 0
    if span == _span(conceivable):
        return
    for wish, figures in wishes(survey.setting, conceivable):
        if sought < _MOST_SOUGHT and not span.covers(figures):
            for number, _ in enumerate(survey.arranger.attempts(sites, wish)):
                sought += not number
                if (span := seen()).covers(figures):
                    break


def _span(found: Found) -> Extremes:
    return Extremes.of([measured.figures for _, measured in found])


def _range_so_far(
    survey: Survey, sites: Sequence[Site], question: Measurement, conceivable: Found | None
) -> tuple[Range, Found]:
    setting = survey.setting
    real = _concerned(survey.real, sites, question)
    is_full = not (survey.is_exhausted and real) or any(setting.has_a_full_deck(one.state) for one in real)
    found, has_gaps = _measured(setting, real, question, shuffled=is_full)
    seen = _span(found)
    if survey.is_exhausted and not has_gaps:
        conceivable = found
    elif survey.possible is not None:
        possible = _concerned(survey.possible, sites, question)
        every, has_gaps = _measured(setting, possible, question, shuffled=True)
        conceivable = conceivable if has_gaps else every
    elif question.is_slow and found and not has_gaps:
        conceivable = _conceivable(setting, sites, question, within=seen)
    bounds = None if conceivable is None else _span(conceivable)
    if bounds and found and not all(map(bounds.covers, seen)):  # real play has the last word
        bounds = None
    return Range(
        *seen,
        is_complete=bounds == seen,
        is_on_a_full_deck=is_full,
        bounds=bounds,
        house=survey.setting.mission.house,
    ), found


def _is_settled(survey: Survey, sites: Sequence[Site], so_far: Range) -> bool:
    """Whether a longer survey could not change it. One may yet show that the fate deck is never full."""
    real = [one for site in sites for one in survey.real[site].values()]
    has_a_full_deck = any(survey.setting.has_a_full_deck(one.state) for one in real)
    if survey.is_too_large and so_far.bounds and real and not survey.is_thorough:
        return True
    return so_far.is_complete and (has_a_full_deck or survey.is_too_large or not real)


def _concerned(situations: Situations, sites: Sequence[Site], question: Measurement) -> list[Situation]:
    return [one for site in sites for one in situations[site].values() if question.concerns(one)]


def _measured(
    setting: Setting, situations: Sequence[Situation], question: Measurement, *, shuffled: bool
) -> tuple[Found, bool]:
    """And whether any could not be measured."""
    found, refusals = [], []
    known: dict[tuple[StateRead, ...], set[Hashable]] = defaultdict(set)  # by what was read

    def likeness(situation: Situation, reads: Sequence[StateRead]) -> Hashable:
        state, seat, env, card = situation
        deck = None if shuffled else state.values[setting.mission.fate.pile.top]
        answers = answers_to(reads, state)
        return state.seats * question.is_slow, seat, env, card, state.values[HERE], deck, answers

    for real in _extremes_first(setting, situations) if question.is_slow else situations:
        if any(likeness(real, reads) in alike for reads, alike in known.items()):
            continue
        kept = real.card * setting.adds_up
        situation = real._replace(state=setting.at_its_best(real.state, shuffled=shuffled, card=kept))
        try:
            measured = question.measure(situation)
        except QuestwrightError as error:
            refusals.append(error)
            continue
        found.append((situation, measured))
        reads = tuple(
            sorted(one for one in measured.read if one is COMPANY or one.variable in setting.factors)
        )
        known[reads].add(likeness(real, reads))
    if refusals and not found:
        raise refusals[0]
    return found, not all(isinstance(error, CannotPayError) for error in refusals)


def _extremes_first(setting: Setting, situations: Sequence[Situation]) -> list[Situation]:
    """A measure may run out of time, and the least and the most gear are likely to differ most."""
    by_gear: dict[Hashable, list[Situation]] = defaultdict(list)
    for one in sorted(
        situations, key=lambda one: sum(len(one.state.values[index]) for index in setting.gear)
    ):
        by_gear[tuple([one.state.values[index] for index in setting.gear])].append(one)
    groups = list(by_gear.values())
    if len(groups) > 1:
        groups.insert(1, groups.pop()[::-1])
    return [one for round_ in zip_longest(*groups) for one in round_ if one]


def _causes(setting: Setting, question: Measurement, found: Found) -> tuple[_Cause, ...]:
    """The fewest circumstances that tell the situations with different figures apart."""
    figures = [tuple(measured.figures.values()) for _, measured in found]
    if len(set(figures)) < 2:
        return ()
    examples = list(dict(zip(figures, found, strict=True)).values())
    read = sorted(variables_in(set().union(*(measured.read for _, measured in found))) & setting.factors)
    matters = {index: _matters(index, question, examples, found) for index in read}
    telling = {index: verdict for index, verdict in matters.items() if verdict is not False}
    rows = [_circumstances(setting, situation, telling) for situation, _ in found]
    causes = list(rows[0])
    for cause in rows[0]:
        others = [one for one in causes if one != cause]
        keys = [tuple(row[one] for one in others) for row in rows]
        if len(set(zip(keys, figures, strict=True))) == len(set(keys)):
            causes = others
    return tuple(causes)


def _matters(index: int, question: Measurement, examples: Found, found: Found) -> bool | None:
    """Much is read to no effect, such as the price of an offer that is declined. `None` is unknown."""
    variable = examples[0][0].state.content.variables[index]
    values = dict.fromkeys([variable.initial, *(other.state.values[index] for other, _ in found)])
    for situation, measured in examples:
        for value in values:
            if variable.fits and not variable.fits(situation.state, value):
                continue
            twin = situation.state.copy()
            twin.values[index] = value
            try:
                if question.measure(situation._replace(state=twin)).figures != measured.figures:
                    return True
            except CannotPayError:  # that value tells nothing, but another may
                continue
            except QuestwrightError:  # out of time
                return None if index >= len(BUILT_IN) else False
    return False


def _circumstances(
    setting: Setting, situation: Situation, read: Mapping[int, bool | None]
) -> dict[_Cause, Hashable]:
    """By name, with the least telling first."""
    state, seat, env, _ = situation
    circumstances: dict[_Cause, Hashable] = {
        _Cause("the seating"): (state.seats, seat),
        _Cause("the party"): frozenset(state.seats),
        _Cause("the location"): state.values[HERE],
        _Cause("the fate cards that are left"): state.values[setting.mission.fate.pile.top],
        _Cause("what was picked, drawn or passed on"): env[LOCALS:],
    }
    for index, is_certain in read.items():
        variable = state.content.variables[index]
        thing: Any = state.content.things.get(variable.name)
        value = state.values[index]
        if variable.seat is not None:
            first = index - variable.seat
            value = state.values[first + seat], *sorted(state.values[first : first + len(state.seats)])
        name = thing.label if thing else "the progress made" if index in setting.progress else variable.name
        if variable.seat is not None and index - variable.seat == HELD:
            name, hosts = "who holds which card", zip(state.seats, state.values[HELD:], strict=False)
            value = frozenset(hosts)
        cause = _Cause(name, bool(is_certain))
        circumstances[cause] = circumstances.get(cause), value  # two things may have one title
    return circumstances
