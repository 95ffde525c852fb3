"""What a part of a bundle speaks of, by itself or through the declarations that it names."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from ..runtime import Game
from ..runtime.kernel.things import Thing

_FOR_READERS = ("text", "title", "file", "note")


@lru_cache(1)
def declarations(game: Game) -> dict[str, dict[str, Any]]:
    """The bundle's declarations, by name."""
    nodes = (node for one in game.bundle["declarations"] for node in one.values())
    return {node["name"]: node for node in nodes if "name" in node}


def mentions(game: Game, data: object, looks_into: Callable[[Thing], bool]) -> set[str]:
    """Every word and name in the data, prose aside, and in each thing it names that is to be looked into."""
    found: set[str] = set()
    pending = [data]
    while pending:
        new = set(_words_in(pending.pop())) - found
        found |= new
        things = filter(None, map(game.content.things.get, new))
        pending += [declarations(game).get(thing.name) for thing in things if looks_into(thing)]
    return found


def _words_in(data: object) -> Iterator[str]:
    match data:
        case str():
            yield data
        case list():
            for one in data:
                yield from _words_in(one)
        case dict():
            for key, one in data.items():
                if key not in _FOR_READERS:
                    yield key
                    yield from _words_in(one)
