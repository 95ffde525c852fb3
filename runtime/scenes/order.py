"""How scenes follow one another."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ..kernel.events import PUBLIC
from ..kernel.flows import Env, Flow, Result
from ..kernel.state import Outcome, State
from ..kernel.variables import BUILT_IN, is_truth
from .harm import CLOSE, TALLY
from .script import CURRENT, current_scene
from .stage import PRESENT

PLAYED_OUT = BUILT_IN.one("the end of the last scene", False, is_truth)


def _set_the_stage(state: State, env: Env) -> Result:
    """Coming to rest makes every deck whole and every talent ready."""
    state.come_to_rest()
    scene = current_scene(state)
    party = state.cast
    for character in party:
        character.lay_out(state)
    seats = tuple([seat for seat, one in enumerate(party) if one in scene.cast]) or tuple(range(len(party)))
    state.values[PRESENT] = seats
    if state.values[PLAYED_OUT]:
        return None
    state.announce(scene.label, env)
    entrances = [call for seat in seats for call in party[seat].kit(state).respond(seat, "scene")]
    return [*entrances, (scene.body, (seats[0], PUBLIC))]


def _curtain(state: State, env: Env) -> Result:
    scene = current_scene(state)
    if scene.next:
        return LEAVE, (*env, scene.next.name)
    if not state.values[PLAYED_OUT]:  # rest once more, so that a save does not replay the scene after an edit
        state.values[PLAYED_OUT] = True
        return state.restart(PLAY)
    return state.finish(Outcome("", scene.label, won=True))


def _leave(state: State, env: Env) -> Result:
    """Nobody escapes an action's harm by leaving in the middle of it."""
    if state.values[TALLY]:
        return [(CLOSE, env), (LEAVE, env)]
    _, _, scene = env
    state.values[CURRENT], state.values[PLAYED_OUT] = scene, False
    return state.restart(PLAY)


PLAY = Flow("a scene", _set_the_stage, _curtain)
LEAVE = Flow("the end of a scene", _leave)


class Paths:
    """Which scene leads to which. A `go` outside a scene, as in a routine, may be reached from any."""

    def __init__(self, scenes: list[Any]) -> None:
        self._onward: dict[Any, list[Any]] = defaultdict(list)
        by_name = {scene.name: scene for scene in scenes}
        for scene in scenes:
            self._onward[scene] += [scene.next] if scene.next else []
            for source in scene.sources:
                self._onward[by_name.get(source)].append(scene)
        led_to = {scene for targets in self._onward.values() for scene in targets}
        self.openings = {scene for scene in scenes if scene not in led_to}
        reached = self._reach(self.openings, {})
        for scene in scenes:  # in a circle of scenes, the one written first begins
            if scene not in reached:
                self.openings.add(scene)
                self._reach([scene], reached)
        self._loose = [scene for scene in self._onward[None] if scene not in self.openings]

    def following(self, scene: Any) -> list[Any]:
        return [one for one in self._onward[scene] + self._loose if one not in self.openings]

    def reachable(self, scene: Any) -> list[Any]:
        return list(self._reach([scene], {}))

    def _reach(self, first: Iterable[Any], reached: dict[Any, None]) -> dict[Any, None]:
        queue = list(first)
        queue += self._onward[None] if queue else []
        for scene in queue:
            if scene not in reached:
                reached[scene] = None
                queue += self._onward[scene]
        return reached
