"""The step of a scene after which there is no way out, in a writer's words."""

from collections.abc import Sequence

from ...runtime import CHANCE, Move, Place, State
from ...runtime.kernel.machine import TABLE
from ...runtime.scenes.script import current_scene
from ...runtime.words.expressions import things_named
from ..proving.blaming import Blame, blame_for, upshot_of, worded_change
from ..proving.findings import named
from ..proving.games.lines import Line
from .linking import SceneLinker

_DEEDS = {"no": "declines", "answer": "gives a wrong answer", "volunteer": "volunteers", "next": "goes on"}


def blame_step(
    link: SceneLinker, steps: Sequence[Line], culprits: Sequence[int], *, only_wins: bool
) -> Blame:
    """The `steps` are from the last with hope until a player is asked, or else only the start."""
    before, after, upshot = steps[0].state, steps[-1].state, upshot_of(only_wins=only_wins)
    variables = link.content.variables
    hint = link.blame([variables[index].name for index in culprits]).removeprefix("; ")
    if len(steps) == 1:
        place = link.nodes[link.opening.name].place
        return blame_for(steps[0], f"{upshot}, from the very start", place, hint, only_wins=only_wins)
    deed, place = _deed(link, before, steps[1])
    changes = [
        (*worded, variables[index].name)
        for index in culprits
        if (old := before.values[index]) != (new := after.values[index])
        and (worded := worded_change(after, index, variables[index].name, old, new))
    ]
    if changes:
        _, effect, name = min(changes)
        deed, place, hint = f"{deed} and {effect}", _line_that_names(link, name, steps[1:]) or place, ""
    return blame_for(steps[-1], f"once {deed}, {upshot}", place, hint, only_wins=only_wins)


def _deed(link: SceneLinker, before: State, after: Line) -> tuple[str, Place]:
    move: Move = after.moves()[-1]
    scene = current_scene(before).name
    place = link.line_in_hand(before.stacks[TABLE]) or link.nodes[scene].place
    for mark in link.marks.values():
        if mark.kind == "option" and mark.sign in after.ran:
            return f"{move.seat} chooses {named(mark)} in `{scene}`", mark.place
    if move.seat == CHANCE:
        return f"chance brings `{move.action}` in `{scene}`", place
    return f"{move.seat} {_DEEDS.get(move.verb, f'makes the move `{move.action}`')} in `{scene}`", place


def _line_that_names(link: SceneLinker, name: str, steps: Sequence[Line]) -> Place | None:
    ran = {flow for step in steps for flow in step.ran}
    lines = (line for (flow, _), line in link.lines.items() if flow in ran)
    return next(
        (line.place for line in lines if name in things_named(*(one.thing for one in line.references()))),
        None,
    )
