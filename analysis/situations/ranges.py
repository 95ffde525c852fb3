"""The range of some figures over the situations of a site."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product, zip_longest
from typing import Any, NamedTuple, TypeAlias

from ...runtime import QuestwrightError
from ...runtime.kernel.flows import LOCALS
from ...runtime.kernel.state import NONSENSE
from ...runtime.kernel.variables import BUILT_IN
from ...runtime.missions.locations import HERE
from ..attempts import CannotPayError
from ..reads import StateRead, variables_in, watched
from ..sites import Site
from .situation import Figures, Measured, Setting, Situation
from .survey import Situations, Survey
from .variations import UnlistableError, variations

Found: TypeAlias = Sequence[tuple[Situation, Measured]]

_MOST_VARIATIONS = 1_500


class Measurement(NamedTuple):
    """What is to be measured, and in which of a site's situations."""

    measure: Callable[[Situation], Measured]  # it raises `CannotPayError` where there is nothing to measure
    concerns: Callable[[Situation], bool]
    seatings: Sequence[tuple[tuple[str, ...], int]]  # each party that it can concern, with a situation's seat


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

    @property
    def figures(self) -> Figures | None:
        """Those of every situation, if it is established that all agree."""
        return self.least if self.least and self.is_complete and self.least == self.most else None

    def covers(self, figures: Figures) -> bool:
        return bool(self.least) and all(
            self.least[key] <= one <= self.most[key] for key, one in figures.items()
        )


UNKNOWN = Range({}, {}, is_complete=False)


def settled_range(survey: Survey, sites: Sequence[Site], question: Measurement) -> Range:
    """The survey goes on until it has settled the question, or can do no more.

    Raises what the measure raises, if that is so in every situation.
    """
    while True:
        found = _range_so_far(survey, sites, question)
        if _is_settled(survey, sites, found) or not survey.deepen():
            return found


def _range_so_far(survey: Survey, sites: Sequence[Site], question: Measurement) -> Range:
    setting = survey.setting
    real = _concerned(survey.real, sites, question)
    is_full = not (survey.is_exhausted and real) or any(setting.has_a_full_deck(one.state) for one in real)
    found, has_gaps = _measured(setting, real, question, shuffled=is_full)
    every = [measured.figures for _, measured in found]
    keys = every[0] if every else ()
    seen = Range(
        least={key: min(figures[key] for figures in every) for key in keys},
        most={key: max(figures[key] for figures in every) for key in keys},
        is_complete=False,
    )
    if survey.is_exhausted or has_gaps:
        is_complete = not has_gaps
    elif survey.possible is not None:
        possible, has_gaps = _measured(
            setting, _concerned(survey.possible, sites, question), question, shuffled=True
        )
        is_complete = not has_gaps and all(seen.covers(measured.figures) for _, measured in possible)
    else:
        is_complete = bool(found) and _holds_for_any_values(setting, sites, question, seen)
    causes = _causes(setting, question, found)
    return replace(
        seen,
        is_complete=is_complete,
        depends_on=tuple(cause.name for cause in causes if cause.is_certain),
        may_depend_on=tuple(cause.name for cause in causes if not cause.is_certain),
        is_on_a_full_deck=is_full,
    )


def _is_settled(survey: Survey, sites: Sequence[Site], so_far: Range) -> bool:
    """Whether a longer survey could not change it. One may yet show that the fate deck is never full."""
    real = [one for site in sites for one in survey.real[site].values()]
    has_a_full_deck = any(survey.setting.has_a_full_deck(one.state) for one in real)
    return so_far.is_complete and (has_a_full_deck or survey.is_too_large or not real)


def _concerned(situations: Situations, sites: Sequence[Site], question: Measurement) -> list[Situation]:
    return [one for site in sites for one in situations[site].values() if question.concerns(one)]


def _measured(
    setting: Setting, situations: Sequence[Situation], question: Measurement, *, shuffled: bool
) -> tuple[Found, bool]:
    """And whether any could not be measured."""
    found, refusals = [], []
    for situation in _extremes_first(setting, situations):
        situation = situation._replace(state=setting.at_its_best(situation.state, shuffled=shuffled))
        try:
            found.append((situation, question.measure(situation)))
        except QuestwrightError as error:
            refusals.append(error)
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


def _holds_for_any_values(
    setting: Setting, sites: Sequence[Site], question: Measurement, seen: Range
) -> bool:
    most = _MOST_VARIATIONS // len(question.seatings)
    try:
        for situation in _made_up(setting, sites, question):
            for number, measured in enumerate(
                variations(situation, question.measure, setting.factors - {HERE})
            ):
                if number > most or not seen.covers(measured.figures):
                    return False
    except (UnlistableError, QuestwrightError, *NONSENSE):  # such as a local that only play gives a value
        return False
    return True


def _made_up(setting: Setting, sites: Sequence[Site], question: Measurement) -> Iterator[Situation]:
    """One for each party, at each place where the site could come up."""
    for site in sites:
        owner = setting.game.content.things[site.name.partition(".")[0]]
        places = [owner] if owner in setting.mission.locations else [None, *setting.mission.locations]
        for (party, seat), place in product(question.seatings, places):
            state, read = setting.at_its_best(setting.first_state(party), shuffled=True), set[StateRead]()
            state.values[HERE] = place
            env = site.env(watched(state, read), seat)
            if read:  # they were worked out earlier, from values that may have changed since
                raise UnlistableError
            yield Situation(state, seat, env)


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
    for situation, measured in examples:
        alike = (other.state for other, _ in found if other.state.seats == situation.state.seats)
        for value in {state.values[index] for state in alike} | {
            situation.state.content.variables.initial[index]
        }:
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
    state, seat, env = situation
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
        circumstances[_Cause(thing.label if thing else variable.name, bool(is_certain))] = value
    return circumstances
