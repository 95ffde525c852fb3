"""Which scene leads to which, by name. Play and lint both ask this."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..words.expressions import ListOf, ThingName, things_named, walk
from ..words.nodes import TypedNode

_ANYWHERE = ""


class Turning(NamedTuple):
    source: str  # a declaration
    target: str  # a scene
    is_a_call: bool = False


def turnings(declarations: Collection[TypedNode]) -> list[Turning]:
    """Each `go` and `call`. If any goes to a parameter, so does whatever passes a scene on."""
    scenes = {node.name for node in declarations if node.word.key == "scene"}
    lines = [(node.name, line) for node in declarations if node.word.key != "test" for line in node.walk()]
    found, has_parameters = [], False
    for source, line in lines:
        if line.word.key in ("go to scene", "call"):
            if isinstance(target := line.expression("scene"), ThingName):
                found.append(Turning(source, target.name, line.word.key == "call"))
            else:
                has_parameters = True
    for source, line in lines if has_parameters else ():
        found += [Turning(source, name) for name in _passed_on(line) if name in scenes]
    return found


def _passed_on(line: TypedNode) -> Iterable[str]:
    if line.word.key == "do":
        return things_named(*line.expressions())
    lists = (one for one in walk(*line.expressions()) if isinstance(one, ListOf))
    return things_named(*lists) if line.word.binds else ()


class Paths:
    """A `go` outside a scene, as in a routine, may be reached from any."""

    def __init__(self, scenes: Sequence[str], links: Iterable[tuple[str, str]]) -> None:
        """A link is a declaration, and a scene that it names with `next:` or `go`."""
        known = set(scenes)
        self._onward: dict[str, list[str]] = defaultdict(list)
        for source, target in links:
            self._onward[source if source in known else _ANYWHERE].append(target)
        led_to = {scene for targets in self._onward.values() for scene in targets}
        openings = {scene for scene in scenes if scene not in led_to}
        reached = self._reach(openings, {})
        for scene in scenes:  # in a circle of scenes, the one written first begins
            if scene not in reached:
                openings.add(scene)
                self._reach([scene], reached)
        self.openings = dict.fromkeys(scene for scene in scenes if scene in openings)
        self._loose = [scene for scene in self._onward[_ANYWHERE] if scene not in self.openings]

    def beginning(self) -> str:
        """Of several scenes that nothing leads to, the one with the longest story."""
        return max(self.openings, key=lambda name: len(self.reachable(name)))

    def following(self, scene: str) -> list[str]:
        return [one for one in self._onward[scene] + self._loose if one not in self.openings]

    def reachable(self, scene: str) -> list[str]:
        return list(self._reach([scene], {}))

    def _reach(self, first: Iterable[str], reached: dict[str, None]) -> dict[str, None]:
        queue = list(first)
        queue += self._onward[_ANYWHERE] if queue else []
        for scene in queue:
            if scene not in reached:
                reached[scene] = None
                queue += self._onward[scene]
        return reached
