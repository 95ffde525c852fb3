"""A game with its past: for undo, for saving, and for writing it out as a test."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from .common.testing import Test, TestResult, Trial
from .kernel.errors import ContentError, IllegalMoveError
from .kernel.events import Event
from .kernel.moves import CHANCE, Move, Quoted, count_players_moves
from .kernel.state import State
from .kernel.things import STANDARD, Content
from .language import VOCABULARY
from .narration import narrate
from .notes import LONGEST_NOTE, MOST_NOTES, Note, Topic, tidied, topics


class Moment(NamedTuple):
    """A state, and the move that led to it."""

    move: Move | None
    state: State


class Playthrough:
    """Plays on copies, so a move that fails in any way changes nothing. The seed answers every draw."""

    def __init__(
        self,
        start: State,
        *,
        players: int = 1,
        bots: Sequence[str] = (),
        earlier: Sequence[str] = (),
        moves: Sequence[str] = (),
        notes: Sequence[Note] = (),
    ) -> None:
        """`earlier` are the moves that led to `start`. `moves`, with their draws, are replayed on it."""
        self.players = players  # how many people
        self.bots = tuple(bots)  # the seats that are not theirs
        self.earlier = tuple(earlier)
        self.notes = tuple(notes)  # for the writer, the oldest first. No undo takes one back
        self.moments = [Moment(None, start)]
        for text in moves:
            self.moments.append(_after(self.state, self.state.read(text)))
        self.moments += _by_luck(self.state)

    @classmethod
    def through(cls, moments: Sequence[Moment]) -> "Playthrough":
        """It goes on from the last of them."""
        playthrough = cls(moments[-1].state, players=len(moments[0].state.seats))
        playthrough.moments[:1] = moments
        return playthrough

    @property
    def state(self) -> State:
        return self.moments[-1].state

    def play(self, move: Move | str) -> list[Event]:
        """Make a move, and return what came of it. Raises `IllegalMoveError` or `ContentError`."""
        made = _after(self.state, self.state.read(str(move)))
        moments = [made, *_by_luck(made.state)]
        self.moments += moments
        return [event for moment in moments for event in moment.state.events()]

    def undo(self) -> Move | None:
        """Take back the last move of a person, if there is one, with all that followed, and return it."""
        for index in range(len(self.moments) - 1, 0, -1):
            move = self.moments[index].move
            if move and move.seat not in (CHANCE, *self.bots):
                del self.moments[index:]
                return move
        return None

    def events(self) -> list[Event]:
        """All that has happened since it started or was resumed, for all audiences."""
        return [event for moment in self.moments for event in moment.state.events()]

    def moves(self) -> list[str]:
        """Every move from the start of the game, with the chance outcomes."""
        return [*self.earlier, *(str(moment.move) for moment in self.moments[1:])]

    def topics(self, seats: Collection[str]) -> list[Topic]:
        """What these seats can leave a note on: all they have seen, latest first, then the whole game."""
        return [*topics(self.state, self.events(), seats), Topic("", self.state.tr("The game as a whole"))]

    def add_note(self, seats: Sequence[str], key: str, text: str) -> Note:
        """From whoever plays these seats, on one of their topics. Raises `IllegalMoveError`."""
        tr, text = self.state.tr, tidied(text)
        own = ((seat, topic) for seat in seats for topic in self.topics([seat]) if topic.key == key)
        seat, topic = next(own, ("", None))
        if topic is None:
            raise IllegalMoveError(tr("A player can leave a note only on something that they have seen."))
        if not text:
            raise IllegalMoveError(tr("The note is empty."))
        if len(text) > LONGEST_NOTE:
            raise IllegalMoveError(tr("A note may have {:,} characters.", LONGEST_NOTE))
        if len(self.notes_of([seat])) >= MOST_NOTES:
            raise IllegalMoveError(tr("A player may leave {} notes. Remove one first.", MOST_NOTES))
        made = count_players_moves(self.moves())
        note = Note(seat, made, topic.path, topic.path and topic.label, text)
        self.notes += () if note in self.notes else (note,)
        return note

    def notes_of(self, seats: Collection[str]) -> list[Note]:
        """Others must not see them, since a note can give away a card."""
        return [note for note in self.notes if note.seat in seats]

    def remove_note(self, note: Note) -> None:
        self.notes = tuple(one for one in self.notes if one != note)

    def as_test(self, title: str) -> str:
        """A `test` block that plays this game again, and expects it to stand as it does now."""
        return as_test(title, self.state, self.moves())


class _FollowedTrial(Trial):
    """It keeps each moment, and tells what only a game that people follow is told."""

    def __init__(self, moments: list[Moment], state: State, heard: list[Event]) -> None:
        super().__init__(state, heard)
        self._moments = moments
        moments.append(Moment(None, state))

    def play(self, text: str) -> None:
        self._moments.append(moment := _after(self.state, self.state.read(text)))
        self.state = moment.state
        self.heard += self.state.events()


def moments_of(test: Test, content: Content) -> tuple[list[Moment], TestResult]:
    """The game of a `test` block, as far as it goes."""
    moments: list[Moment] = []
    return moments, test.run(content, partial(_FollowedTrial, moments))


def as_test(title: str, state: State, moves: Iterable[str]) -> str:
    """For the game that these moves have led to."""
    facts = list(state.rules.facts(state))
    if outcome := state.outcome:
        ending = [f"ending == {outcome.ending}"] if outcome.ending else []
        score = [] if outcome.score is None else [f"score == {outcome.score}"]
        facts += ["won" if outcome.won else "lost", *ending, *score]
    facts = [fact for fact in facts if not _names_a_shadowed_value(fact, state)]
    return test_block(title, state, [*moves, *(f"expect {fact}" for fact in facts)])


def _names_a_shadowed_value(fact: str, state: State) -> bool:
    """An author's name hides a value of the language, as a flag `won` would."""
    words = set(re.findall(r"\w+", fact))
    words &= state.content.things.keys()
    is_standard = any(STANDARD + word in state.content.things for word in words)
    return is_standard or any(value.name in words for value in VOCABULARY.values)


def test_block(title: str, state: State, lines: Iterable[str]) -> str:
    """A test that starts the state's game, and goes on with these lines."""
    start = f"start {state.rules.name} with {', '.join(state.seats)}"
    return "\n  ".join([f"test {Quoted(title).written()}:", start, *lines]) + "\n"


def _after(state: State, move: Move) -> Moment:
    after = state.copy()
    after.apply(move)
    narrate(state, move, after)
    return Moment(move, after)


def played_again(start: State, moves: Sequence[str]) -> tuple[list[Moment], int]:
    """Moves that were made in other content, as far as they fit, and how many do.

    Luck answers the draws that they have no outcome for, and an outcome that is not asked for is left out.
    """
    moments = [Moment(None, start)]
    for number, text in enumerate(moves):
        is_a_draw = text.startswith(f"{CHANCE}:")
        try:
            moments += [] if is_a_draw else _by_luck(moments[-1].state)
            moments.append(_after(moments[-1].state, moments[-1].state.read(text)))
        except (IllegalMoveError, ContentError):
            if not is_a_draw:
                return moments, number
    return moments, len(moves)


def _by_luck(state: State) -> list[Moment]:
    moments = []
    while state.awaits_chance:
        moments.append(_after(state, state.luck()))
        state = moments[-1].state
    return moments
