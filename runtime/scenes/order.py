"""How scenes follow one another."""

from collections.abc import Sequence

from ..kernel.errors import ContentError
from ..kernel.events import PUBLIC
from ..kernel.flows import Call, Env, Flow, Result
from ..kernel.state import Outcome, State
from ..kernel.things import Thing
from ..kernel.variables import BUILT_IN, MOST_SEATS, is_truth
from .harm import CLOSE, TALLY
from .script import CURRENT, SceneScript, current_scene
from .stage import PRESENT

PLAYED_OUT = BUILT_IN.one("the end of the last scene", False, is_truth)
_EVERYONE = tuple(range(MOST_SEATS))


def _set_the_stage(state: State, env: Env) -> Result:
    """Coming to rest makes every deck whole and every talent ready."""
    state.come_to_rest()
    scene, party = current_scene(state), state.cast
    for character in party:
        character.lay_out(state)
    state.values[PRESENT] = seats = (scene.cast and _named_in(scene, party)) or _EVERYONE[: len(party)]
    if state.values[PLAYED_OUT]:
        return None
    if scene.heading or scene.picture or scene.sound:
        state.announce(scene.heading, env, scene.picture, scene.sound, scene.name)
    action = scene.body, (seats[0], PUBLIC)
    if "scene" not in scene.shared.events:
        return action
    return [*_responses(state, seats), action]


def _named_in(scene: SceneScript, party: Sequence[Thing]) -> tuple[int, ...]:
    return tuple([seat for seat, one in enumerate(party) if one in scene.cast])


def _responses(state: State, seats: Sequence[int]) -> list[Call]:
    return [call for seat in seats for call in state.cast[seat].kit(state).respond(seat, "scene")]


def _curtain(state: State, env: Env) -> Result:
    scene = current_scene(state)
    if scene.next:
        return LEAVE, (*env, scene.next.name)
    if scene.is_a_section:
        raise ContentError(f"the section `{scene.name}` ends with nowhere to turn to", scene.place)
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
