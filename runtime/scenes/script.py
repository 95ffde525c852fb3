"""What a scene says, and which one is being played. `scene.py` makes a game of it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from ..common.reactions import Reaction
from ..kernel.flows import Flow
from ..kernel.state import State
from ..kernel.things import Playable, Thing
from ..kernel.variables import BUILT_IN


@dataclass(eq=False, kw_only=True, repr=False)
class SceneScript(Playable):
    system: ClassVar = "scenes"
    body: Flow
    cast: tuple[Thing, ...] = ()  # characters
    next: "SceneScript | None" = None
    responses: tuple[Reaction, ...] = ()
    shared: Any = field(init=False)  # a `SharedByScenes`, from `prepare` on

    @property
    def is_a_section(self) -> bool:
        """Of a gamebook."""
        return self.shared.book is not None

    @property
    def billing(self) -> str:
        return str((self.shared.book or self).label)

    @cached_property
    def heading(self) -> str:
        """A section's name is only for its writer."""
        return self.title if self.is_a_section else self.label


def _names_a_scene(state: State, name: Any) -> bool:
    return type(name) is str and isinstance(state.content.things.get(name), SceneScript)


CURRENT = BUILT_IN.one("the scene", "", _names_a_scene)


def is_scene(state: State) -> bool:
    """In any other game nobody has a skill, a talent or a deed, or can gain one."""
    return isinstance(state.rules, SceneScript)


def current_scene(state: State) -> SceneScript:
    scenes: dict[str, Any] = state.content.things
    scene: SceneScript = scenes[state.values[CURRENT]]
    return scene
