"""Made-up situations: every value of each variable that the odds read, whether or not play leads there."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, takewhile
from typing import Any

from ...runtime.missions.agents import AWAY, HELD
from ...runtime.missions.conflicts import Conflict
from ...runtime.missions.items import REMOVED, THE_GROUP, Item
from ...runtime.missions.locations import COVERED, FIRST_CARD, HERE, HIDDEN, OPEN, Location, here
from ..reads import COMPANY, StateRead, watched, with_company_watched
from ..sites import Site, sites
from .acts import out_of_reach
from .situation import Measured, Measurement, Setting, Situation

_MOST_VARIATIONS = 1_500
_MOST_VALUES = 100  # of one variable
_MOST_COPIES = 6


class UnlistableError(Exception):
    """The values of a variable cannot be listed."""


def made_up(setting: Setting, site: Site, question: Measurement) -> Iterator[tuple[Situation, Measured]]:
    """No situation of the site has other figures than these. Raises `UnlistableError`.

    One party will do, unless the measure asks who is in it.
    """
    owner = setting.game.content.things[site.name.partition(".")[0]]
    places: Sequence[Location | None] = [None, *setting.mission.locations]
    if owner in setting.mission.locations:
        places = [owner]
    elif HERE not in setting.asked_about:
        places = [None, *(place for place in setting.mission.locations if place.reactions)]
    count, settled, card = 0, set[str](), _card_of(setting, site)
    for party, seat in question.seatings:
        if party[seat] in settled or not setting.readers.may_take(site, party[seat]):
            continue
        minds_company = not setting.crystals <= setting.routine
        for place in places:
            state, read = setting.fresh_state(party).copy(), set[StateRead]()
            state.values[HERE] = place
            env = site.env(with_company_watched(watched(state, read), seat), seat)
            if read - {COMPANY}:  # they were worked out earlier, from values that may have changed since
                raise UnlistableError
            if setting.adds_up:
                state.values[HELD + seat] = card
            for situation, measured in _variations(setting, Situation(state, seat, env, card), question):
                if (count := count + 1) > _MOST_VARIATIONS:
                    raise UnlistableError
                minds_company |= any(
                    _is_about_others(setting, one, party[seat]) for one in measured.read | read
                )
                yield situation, measured
        if not minds_company:
            settled.add(party[seat])


def _card_of(setting: Setting, site: Site) -> str:
    """That its taker would hold. For the check of an item or a drawn card, any will do."""
    fights = [one.step for one in sites(setting.game) if isinstance(one.step, Conflict) and one.step.is_group]
    if not setting.minds_cards or any(site.check in fight.checks for fight in fights):
        return ""
    every = (card.name for place in setting.mission.locations for card in place.cards)
    card = site.name.partition(".")[2] or next((one for one in every if one != FIRST_CARD), "")
    return "" if card == FIRST_CARD else card


def _is_about_others(setting: Setting, read: StateRead, host: str) -> bool:
    """Whether the group can hold a replacement depends on who is in it."""
    is_anyones_guise = not read.holder and any(one.index == read.variable for one in setting.mission.guises)
    return read is COMPANY or is_anyones_guise or read.holder not in ("", host, THE_GROUP, REMOVED)


def _variations(
    setting: Setting, situation: Situation, question: Measurement
) -> Iterator[tuple[Situation, Measured]]:
    """A variable is varied only where it is read, so one behind a false condition costs nothing."""
    factors = setting.factors - {HERE} - (set() if question.is_slow else setting.routine)
    factors -= out_of_reach(setting.game, situation.state.values[HERE])
    if not setting.counts_crystals:  # only the last crystal could put them out during their own check
        factors -= {AWAY + situation.seat}
    if HELD not in setting.asked_about:
        factors -= {HELD + situation.seat}
    pending = [(situation.state, frozenset[StateRead]())]  # each with what it is not to vary
    while pending:
        state, fixed = pending.pop()
        measured = question.measure(variation := situation._replace(state=state))
        yield variation, measured
        for read in sorted(one for one in measured.read - fixed if one.variable in factors):
            for value in _other_values(setting, variation, read, fixed):
                twin = state.copy()
                twin.values[read.variable] = value
                pending.append((twin, fixed | {read}))
            fixed |= {read}


def _other_values(
    setting: Setting, situation: Situation, read: StateRead, fixed: Collection[StateRead]
) -> Iterable[Any]:
    """One for each other answer to the read, of those that leave the fixed answers as they are."""
    now = situation.state.values[read.variable]
    kept = [one for one in fixed if one.variable == read.variable]
    return {
        read.of(value): value
        for value in _values_of(setting, situation, read.variable, {one.holder for one in (read, *kept)})
        if read.of(value) != read.of(now) and all(one.of(value) == one.of(now) for one in kept)
    }.values()


def _values_of(setting: Setting, situation: Situation, index: int, asked_of: set[str]) -> Sequence[Any]:
    state = situation.state
    variable, now = state.content.variables[index], state.values[index]
    fits, item = variable.fits, state.content.things.get(variable.name)
    if type(now) is bool:
        return False, True
    if index in setting.progress:
        return range(_most_progress(setting, situation) + 1)
    if index - (variable.seat or 0) == HELD and HELD not in setting.asked_about:
        return "", situation.card
    if fits and type(now) is int:
        runs = (
            takewhile(lambda value: fits(state, value), range(now, now + step * _MOST_VALUES, step))
            for step in (1, -1)
        )
        values = {value for run in runs for value in run}
        if len(values) < _MOST_VALUES:
            return sorted(values)
    if fits and isinstance(item, Item) and item.copies <= _MOST_COPIES:
        holders = sorted(
            [REMOVED, *(one for one in (*state.seats, THE_GROUP) if setting.readers.may_hold(item, one))]
        )
        out = (
            one for copies in range(item.copies + 1) for one in combinations_with_replacement(holders, copies)
        )
        return [one for one in out if fits(state, one)]
    if isinstance(item, Item) and item.copies < _MOST_VALUES and len(asked_of) == 1 and "" not in asked_of:
        return [tuple(asked_of) * copies for copies in range(item.copies + 1)]
    if isinstance(item, Location) and index == item.status:
        return HIDDEN, OPEN, COVERED
    raise UnlistableError


def _most_progress(setting: Setting, situation: Situation) -> int:
    """The greatest difficulty of the checks that make progress where this one does."""
    state, seat, _, card = situation
    place, read, most = here(state), set[StateRead](), 0
    for site in sites(setting.game):
        owner, _, letter = site.name.partition(".")
        if not letter or not place or (owner == place.name and _card_of(setting, site) == card):
            twin = with_company_watched(watched(state, read), seat)
            for check in site.step.checks if isinstance(site.step, Conflict) else [site.step]:
                most = max(most, check.difficulty(twin, site.env(twin, seat)))
    if read or most >= _MOST_VALUES:
        raise UnlistableError
    return most
