"""Words of one rule system in a game of another.

A spell, a card or an item goes wherever its holder is. So where a project has games of several systems,
only play can tell whether such a word is at home. Many do no harm elsewhere, so they run; but if the game
then cannot go on, the word is blamed.
"""

from collections.abc import Collection, Sequence
from typing import Any

from ..kernel.errors import Place
from ..kernel.flows import Env, Flow, Getter, Question
from ..kernel.state import FOREIGN_WORD, State
from .vocabulary import Vocabulary, Word


def contexts_in_doubt(vocabulary: Vocabulary, declaration: Word, played: Collection[str]) -> list[str]:
    """Those that may not hold in its block, where games of these systems can be started."""
    if declaration.borrows_context or (declaration.kind and "holdable" in declaration.kind.traits):
        return [
            context for context, system in vocabulary.homes.items() if any(one != system for one in played)
        ]
    return []


def is_foreign(vocabulary: Vocabulary, where: Sequence[str], system: str) -> bool:
    """Whether a word of these contexts belongs to the game of another system."""
    return bool(where) and vocabulary.homes.get(where[0], system) != system


def blamed_if_foreign(vocabulary: Vocabulary, running: Any, name: str, context: str, place: Place) -> Getter:
    """The step or getter, which names itself as the cause of what fails in a game of another system."""
    system = vocabulary.homes[context]
    asking = Flow(name, running) if isinstance(running, Question) else None

    def watched(state: State, env: Env) -> Any:
        if (rules := state.rules).system != system:
            message = f"`{name}` only works in a {context}, but {rules.label} is a {rules.kind.name}"
            state.memo[FOREIGN_WORD] = message, place
        return asking or running(state, env)

    return watched
