"""A story in acts: what is found only after a location has been covered for good is never carried there."""

from functools import lru_cache

from ...runtime import Game
from ...runtime.missions.items import Item
from ...runtime.missions.locations import Location
from ...runtime.words.expressions import ThingName
from ...runtime.words.nodes import TypedNode

_WHEN_NAMED = ("location", "item", "token", "mystery", "routine", "card")  # all else may run at any time
_NEVER_UNCOVER = ("reveal", "mission")


@lru_cache(maxsize=256)
def out_of_reach(game: Game, place: Location | None) -> frozenset[int]:
    """The variables of the things that nobody can hold at the place. Conditions count for nothing here."""
    if place is None or _may_return(game, place):
        return frozenset()
    items, things = game.content.every(Item), game.content.things
    reached = [name for name, node in game.declared.items() if node.word.key not in (*_WHEN_NAMED, "ending")]
    reached += [item.name for item in items if item.kept]
    pending = [(game.declared[name], False) for name in reached]
    while pending:
        node, is_covered = pending.pop()
        is_covered |= _covers(node, place)
        for slot, thing, _ in node.references():
            if not isinstance(thing, ThingName):
                if slot.gives:
                    return frozenset()
                continue
            is_a_place = isinstance(things.get(thing.name), Location)
            is_reached = (slot.gives or slot.calls) and not (is_a_place and is_covered)
            if is_reached and thing.name in game.declared and thing.name not in reached:
                reached.append(thing.name)
                pending.append((game.declared[thing.name], False))
        pending += [(part, is_covered) for part in node.parts()]
        for step in node.body():
            pending.append((step, is_covered))
            is_covered |= _covers(step, place)
    return frozenset(item.index for item in items if item.name not in reached)


def _covers(node: TypedNode, place: Location) -> bool:
    return node.word.key == "cover" and node.expression("location") == ThingName(place.name)


def _may_return(game: Game, place: Location) -> bool:
    """Some line could send the group there, or put it back on the map, once it is covered."""
    return any(
        slot.gives
        and "location" in slot.kinds
        and (thing == ThingName(place.name) or not isinstance(thing, ThingName))
        for declaration in game.declared.values()
        for node in declaration.walk()
        if node.word.key not in _NEVER_UNCOVER
        for slot, thing, _ in node.references()
    )
