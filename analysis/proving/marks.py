"""What a game may come to, noted while its bundle is linked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ...runtime import Game, Place
from ...runtime.common.endings import Ending
from ...runtime.common.lots import RandomOption
from ...runtime.common.questions import May, Option
from ...runtime.common.riddles import Answer, Riddle
from ...runtime.kernel.flows import Flow
from ...runtime.kernel.text import listed
from ...runtime.kernel.things import Thing
from ...runtime.language import VOCABULARY
from ...runtime.missions.hosts import Host
from ...runtime.missions.items import Item
from ...runtime.missions.locations import Location, StoryCard
from ...runtime.scenes.scene import Scene
from ...runtime.words.expressions import read_expression, things_named
from ...runtime.words.linker import Linker
from ...runtime.words.nodes import TypedNode
from ...runtime.words.slots import Expression, Price
from ..naming import option_title

_MOST_BLAMED = 4
_KINDS: dict[type, str] = {
    Location: "location",
    Scene: "scene",
    StoryCard: "card",
    Item: "item",
    **dict.fromkeys((Option, RandomOption, May, Answer), "option"),
    Ending: "ending",
}


@dataclass(eq=False)
class Mark:
    """Something that a game may come to: a location, scene, card, item, option or ending."""

    kind: str
    name: str
    place: Place
    within: Mark | None
    needs: list[str]  # what its own seal, condition, price or clues name, and those around it
    sign: Flow | Location | None = None  # a game comes to it by running this, or by arriving there


class MarkingLinker(Linker):
    def __init__(self, game: Game) -> None:
        super().__init__(VOCABULARY)
        self.game = game
        self.marks: dict[str, Mark] = {}
        self.unclued: list[Place] = []  # the riddles without a clue
        self._within: Mark | None = None
        self._owner = ""
        self._needs: tuple[str, ...] = ()
        self._named_by: dict[str, set[str]] = defaultdict(set)
        self._marks_of: dict[str, list[Mark]] = defaultdict(list)
        self._titles: dict[str, set[str]] = defaultdict(set)  # of the options, by what they stand in
        self._holder: object = None  # what the node in hand will become

    def link_the_game(self) -> None:
        self.link([keyed for keyed in self.game.bundle["declarations"] if "test" not in keyed])

    def blame(self, names: Iterable[str]) -> str:
        """The writer's things among these, to follow a reason why something is unknown."""
        things = [thing for name, thing in self.content.things.items() if name in names and thing.place]
        named = [f"`{thing.word}` ({thing.place})" for thing in things[:_MOST_BLAMED]]
        more = [f"{len(things) - _MOST_BLAMED} more"] if len(things) > _MOST_BLAMED else []
        return f"; it hangs on {listed([*named, *more])}" if named else ""

    def thing(self, name: str, kinds: Sequence[str] = ()) -> Any:
        self._named_by[self._owner].add(name)
        return super().thing(name, kinds)

    def build(self, node: TypedNode) -> Any:
        word, outer = node.word, (self._within, self._holder, self._needs)
        if word.role == "declaration":
            self._owner = node.name
        if word.follows and self._holder is May and self._within:
            self._within = self._within.within  # the `else` of a `may` is reached without taking it
        mark = self._mark(node)
        self._within, self._holder = mark or self._within, word.make
        self._needs = (*self._needs, *self._guarded_by(node))
        made = super().build(node)
        if mark:
            mark.sign = made if isinstance(made, Location) else made.body
        if isinstance(made, Riddle) and not made.clue:
            self.unclued.append(node.place)
        self._within, self._holder, self._needs = outer
        return made

    def _guarded_by(self, node: TypedNode) -> list[str]:
        names = node.names("clue")
        for one in (node, *(part for part in node.parts() if part.word.seals)):
            for key, slot in one.slots():
                if isinstance(slot, Expression) and slot.guards:
                    names += things_named(read_expression(one.data[key]))
                elif isinstance(slot, Price):
                    names += [name for way in one.price(key) for _, name in way]
        return names

    def _mark(self, node: TypedNode) -> Mark | None:
        made = node.word.make if isinstance(node.word.make, type) else type(None)
        kind = next((kind for one, kind in _KINDS.items() if issubclass(made, one)), None)
        if kind is None or isinstance(self.content.things[self._owner], Host):
            return None
        place = node.place
        if kind == "option":
            self._titles[self.path].add(title := option_title(node, self._titles[self.path]))
            name = f"{self.path} {title}"
        else:
            name = f"{self.path}.{node.name}".lstrip(".")
        mark = self.marks[name] = Mark(
            kind,
            name,
            place,
            self._within,
            list(dict.fromkeys([*self._needs, *self._guarded_by(node)])),
        )
        self._marks_of[self._owner].append(mark)
        return mark

    def drop_marks_of(self, other_games: Iterable[Thing], own: Iterable[Thing]) -> None:
        """Also those of what only they use, and none of this game's `own` things does."""

        def drawn_in(things: Iterable[Thing]) -> set[str]:
            names = [thing.name for thing in things]
            for name in names:
                names += self._named_by[name].difference(names)
            return set(names)

        games = list(other_games)
        for name in drawn_in(games) - (drawn_in(own) - {game.name for game in games}):
            for mark in self._marks_of[name]:
                del self.marks[mark.name]
