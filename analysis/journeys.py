"""How far a game has got, whether bots or people play it."""

from collections.abc import Iterable
from typing import NamedTuple

from ..runtime import Event, Place
from ..runtime.kernel.flows import Flow
from .branches import Branch

_NEWS = ("story card", "scene", "clock")  # what a group is said to have got as far as
_STAGES = (*_NEWS, "location", "field")


class Stage(NamedTuple):
    """Somewhere to go."""

    path: str  # such as `quay.B`
    name: str
    place: Place
    is_news: bool


class Stages:
    """Those of one game, in the order of the source."""

    def __init__(self, every: list[Branch]) -> None:
        self.by_path: dict[str, Stage] = {}
        self.by_flow: dict[Flow, Stage] = {}  # for each block that lies within one
        around: dict[int | None, Stage] = {}
        for number, branch in enumerate(every):
            stage = around.get(branch.within)
            if branch.word in _STAGES:
                parts = [branch] if branch.within is None else [every[branch.within], branch]
                path = ".".join(one.node.name for one in parts)
                name = " › ".join(one.thing.label if one.thing else one.title for one in parts)
                stage = self.by_path[path] = Stage(path, name, branch.place, branch.word in _NEWS)
            if stage:
                around[number] = stage
                if branch.flow:
                    self.by_flow[branch.flow] = stage


class Journey:
    """Follows one state, whose `trail` it is given."""

    def __init__(self, stages: Stages, trail: set[Flow]) -> None:
        self.reached: set[str] = set()  # by path
        self.last_news = ""  # the last card, scene or clock that showed something for the first time
        self._stages, self._trail, self._shown = stages, trail, set[Flow]()

    def note(self, events: Iterable[Event]) -> bool:
        """Take in the last move, and say whether it brought any news."""
        by_path, by_flow = self._stages.by_path, self._stages.by_flow
        # A clock or a location may have no block to run, but it has a heading.
        named = (one.about for one in events if one.kind == "heading" and one.about not in self.reached)
        stages = [by_path[path] for path in named if path in by_path]
        if len(self._trail) > len(self._shown):
            stages += [by_flow[flow] for flow in self._trail - self._shown if flow in by_flow]
            self._shown |= self._trail
        if not stages:
            return False
        self.reached.update(stage.path for stage in stages)
        news = [stage.name for stage in stages if stage.is_news]
        self.last_news = max(news, default=self.last_news)
        return bool(news)
