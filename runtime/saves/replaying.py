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
from .writing import active_seats, by_name, holdings


class Replay:
    """The moves, made one after the other on a copy of the state, until one cannot be."""

    def __init__(self, start: State, texts: Sequence[str], edits: Edits, asked: Mapping[str, str]) -> None:
        self._start, self.state, self._edits = start, start.copy(), edits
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
                raise IllegalMoveError(state.tr("That card is gone, or has been rewritten past recognition."))
            arguments = (card, *arguments[1:])
        else:
            arguments = tuple(one if isinstance(one, Quoted | int) else edits.name(one) for one in arguments)
        move = state.read(str(Move(edits.name(old.seat), old.verb, arguments)))
        if question and edits.is_edited and edits.in_same_language:
            if (meant := answering(state, move, question)) is None:
                raise IllegalMoveError(state.tr("It would now answer another question."))
            return meant
        return move

    def lost(self, gained: Mapping[str, Any], active: Sequence[str]) -> Iterator[str]:
        """What the players had after the moves, and now do not."""
        state, edits = self.state, self._edits
        brought = {edits.name(name): value_now(written, edits) for name, written in gained.items()}
        now = by_name(state, state.values)
        for name, had in (holdings(self._start, {}) | brought).items():
            if had and not _is_kept(had, now.get(name)):
                thing = state.content.things.get(name)
                yield state.tr(
                    "The moves of this round no longer bring {}. It would be lost."
                    if name in brought
                    else "The moves of this round would now change what has become of {}.",
                    thing.label if thing else f"`{name}`",
                )
        for seat, label in zip(state.seats, state.labels, strict=True):
            if seat in map(edits.name, active) and seat not in active_seats(state):
                yield state.tr("The moves of this round would now put {} out of play.", label)


def _is_kept(had: object, has: object) -> bool:
    if isinstance(had, tuple) and isinstance(has, tuple):
        return Counter(map(str, had)) <= Counter(map(str, has))
    return had == has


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
            yield first.tr(
                "The content has been edited, and what has happened at `{}` may now go to another card.",
                name.rpartition(" ")[2],
            )
