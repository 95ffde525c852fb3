"""The house rules that take away what a model builds on."""

from collections.abc import Iterator

from ....runtime.common.counters import Counter
from ....runtime.missions.house import HouseRules
from ....runtime.missions.mission import Mission, next_run
from .linking import TracingLinker


def is_paid_in_a_counter(house: HouseRules, verb: str) -> bool:
    """Or in magic. Unlike azrak, that is never taken to be there."""
    return verb in house.prices and house.prices[verb].what is not None


def always_matter(mission: Mission, seats: range) -> Iterator[int]:
    """The variables that bear on nearly every move, so that a model is of no use without them."""
    if mission.summons is not None:
        yield from (mission.summons + seat for seat in seats)
    for price in mission.house.prices.values():
        if isinstance(price.what, Counter) and price.what.is_common:
            yield price.what.index


def broken_premise(link: TracingLinker) -> str:
    """Why the sketch's facts about a visit do not hold for this mission, if they do not."""
    mission, house = link.mission, link.mission.house
    broken = {
        "a card can have several holders": house.sharing,
        "an agent can be sent to a card": mission.summons is not None,
        "a card costs less on entering than later": is_paid_in_a_counter(house, "explore"),
        "things cannot be handed round freely": is_paid_in_a_counter(house, "give"),
        "a card can begin the next run": link.words[next_run],
    }
    return next((reason for reason, is_so in broken.items() if is_so), "")
