"""The order of the variables in the diagrams, on which their size depends."""

from collections import defaultdict
from collections.abc import Mapping

from ....runtime.missions.agents import AWAY, CAPTAIN
from ..story.actions import Action
from ..story.graph import Footprint
from ..story.state import Story
from ..story.terms import Here
from ..story.tracing import Variable


def in_order(story: Story, prints: Mapping[Action, Footprint]) -> list[Variable]:
    """Who is doing what comes first, so that the states of a visit share the diagrams of all the rest.

    Then comes what is used everywhere, and then each card's own, as the story first uses them.
    """
    places: dict[Variable, set[Here]] = defaultdict(set)
    of_cards: list[Variable] = []
    by_first_use: list[Variable] = []
    for action, (reads, writes) in prints.items():
        for variable in (*reads, *writes) if action.kind not in ("start over", "fail") else ():
            places[variable].add(action.here)
        if action.here and action.kind == "go":
            by_first_use.append(story.variables[action.here.status])
        if action.letter:
            story.here = action.here
            of_cards += story.holder(action.letter), story.pending(action.letter)
            by_first_use += (*writes, *reads)
    agents = [story.variables[index] for index in (CAPTAIN, *range(AWAY, AWAY + len(story.seats)))]
    fleeting = [one for one in story.locals.values() if one in story.fleeting]
    of_visits = [one for (_, key), one in story.locals.items() if type(key) is int]
    common = [one for one in places if len(places[one]) > max(2, len(story.rules.locations) // 3)]
    rest = [*story.locals.values(), *common, *by_first_use, *story.variables.values()]
    return list(dict.fromkeys([story.phase, *agents, *of_visits, *of_cards, *fleeting, *rest]))
