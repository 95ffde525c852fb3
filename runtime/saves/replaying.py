"""Make a save's moves again, as the content now spells them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..kernel.errors import ContentError, IllegalMoveError
from ..kernel.moves import Move, Quoted, parse_move
from ..kernel.state import State
from .edits import Edits
from .questions import answering
from .restoring import value_now
from .writing import by_name


class Replay:
    """The moves, made one after the other on a copy of the state, until one cannot be."""

    def __init__(self, start: State, texts: Sequence[str], edits: Edits, asked: Mapping[str, str]) -> None:
        self.state, self._edits = start.copy(), edits
        self.moves: list[str] = []
        self.refusal = ""  # why the next could not be made
        try:
            for number, text in enumerate(texts, 1):
                move = self._move_now(parse_move(text), asked.get(str(number)))
                self.state.apply(move)
                self.moves.append(str(move))
        except (IllegalMoveError, ContentError) as error:
            self.refusal = str(error)

    def _move_now(self, old: Move, question: str | None) -> Move:
        state, edits = self.state, self._edits
        arguments = old.arguments
        if old.verb in state.rules.scoped_verbs and arguments:
            card = edits.part(edits.old_name(state.rules.scope(state)), str(arguments[0]))
            if card is None:
                raise IllegalMoveError("That card is gone, or has been rewritten past recognition.")
            arguments = (card, *arguments[1:])
        else:
            arguments = tuple(one if isinstance(one, Quoted | int) else edits.name(one) for one in arguments)
        move = state.read(str(Move(edits.name(old.seat), old.verb, arguments)))
        if question and edits.is_edited and edits.in_same_language:
            if (meant := answering(state, move, question)) is None:
                raise IllegalMoveError("It would now answer another question.")
            return meant
        return move

    def lost(self, gained: Mapping[str, Any]) -> Iterator[str]:
        """What the moves had brought, and now do not."""
        now = by_name(self.state, self.state.values)
        for name, written in gained.items():
            had, has = value_now(written, self._edits), now.get(self._edits.name(name))
            is_list = isinstance(had, tuple) and isinstance(has, tuple)
            if had != has and not (is_list and Counter(map(str, had)) <= Counter(map(str, has or ()))):
                yield f"The moves of this round no longer bring `{name}`. It would be lost."


def in_doubt(first: State, earlier: Sequence[str], rest: Mapping[str, Any]) -> Iterator[str]:
    """A save in format 1 has no marks. Its earlier moves show whether letters still mean what they did."""
    saved = rest["values"]
    by_position = [name for name in saved if name.startswith(("once ", "the panorama of "))]
    if not (earlier and by_position):
        return
    edits = Edits(first.content, None)
    state = Replay(first, earlier, edits, {}).state
    now = by_name(state, state.values)
    for name in by_position:
        if now.get(name) != value_now(saved[name], edits):
            yield f"The content has been edited, and `{name}` may now mean another card or `once`."
