"""The house rules that take away what a model builds on."""

from collections.abc import Iterator

from ....runtime.common.counters import Counter
from ....runtime.missions.house import HouseRules
from ....runtime.missions.mission import Mission


def is_paid_in_a_counter(house: HouseRules, verb: str) -> bool:
    """Or in magic. Unlike azrak, that is never taken to be there."""
    return verb in house.prices and house.prices[verb].what is not None


def always_matter(mission: Mission, seats: range) -> Iterator[int]:
    """The variables that bear on nearly every move, so that a model is of no use without them."""
    if mission.summons is not None:
        yield from (mission.summons + seat for seat in seats)
    yield from common_prices(mission.house)


def common_prices(house: HouseRules) -> list[int]:
    """The group's counters in which moves are paid for."""
    paid_in = (price.what for price in house.prices.values())
    return [one.index for one in paid_in if isinstance(one, Counter) and one.is_common]


def broken_premise(house: HouseRules) -> str:
    """Why the sketch's facts about a visit do not hold. It then proves nothing, and only gives hints."""
    return "things cannot be handed round freely" if is_paid_in_a_counter(house, "give") else ""


def can_share_cards(house: HouseRules) -> bool:
    """Also where the price of a card can run out, and ask something of an agent who has yet to take it."""
    is_asked = is_paid_in_a_counter(house, "explore") and house.prices["explore"].what in house.shortages
    return bool(house.sharing) or is_asked
