"""Words of one rule system in a game of another.

A spell, a card or an item goes wherever its holder is. So where a project has games of several systems,
only play can tell whether such a word is at home.
"""

from collections.abc import Collection
from typing import Any

from ..kernel.errors import ContentError, Place
from ..kernel.flows import Env, Flow, Question
from ..kernel.state import State
from .vocabulary import Word

# The contexts whose words need their own game. A clock's do not, since any game can play one.
_SYSTEMS = {"mission": "missions", "scene": "scenes", "race": "races"}


def contexts_in_doubt(declaration: Word, played: Collection[str]) -> list[str]:
    """Those that may not hold in its block, where games of these systems can be started."""
    if declaration.borrows_context or (declaration.kind and "holdable" in declaration.kind.traits):
        return [context for context, system in _SYSTEMS.items() if any(one != system for one in played)]
    return []


def only_at_home(running: Any, name: str, context: str, place: Place) -> Any:
    """The step or getter, refused in a game of another system."""
    system = _SYSTEMS[context]
    asking = Flow(name, running) if isinstance(running, Question) else None

    def guarded(state: State, env: Env) -> Any:
        if state.rules.system != system:
            message = (
                f"`{name}` only works in a {context}, but {state.rules.label} is a {state.rules.kind.name}"
            )
            raise ContentError(message, place)
        return asking or running(state, env)

    return guarded
