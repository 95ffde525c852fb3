"""A game with its past: for undo, for saving, and for writing it out as a test."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from .kernel.errors import ContentError
from .kernel.events import PUBLIC, Event
from .kernel.moves import CHANCE, Move, Quoted
from .kernel.state import NONSENSE, State
from .kernel.text import Prose, Run
from .kernel.things import STANDARD
from .kernel.views import question_for
from .language import VOCABULARY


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
    ) -> None:
        """`earlier` are the moves that led to `start`. `moves`, with their draws, are replayed on it."""
        self.players = players  # how many people
        self.bots = tuple(bots)  # the seats that are not theirs
        self.earlier = tuple(earlier)
        self.moments = [Moment(None, start)]
        for text in moves:
            self.moments.append(_after(self.state, self.state.read(text)))
        self.moments += _by_luck(self.state)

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

    def as_test(self, title: str) -> str:
        """A `test` block that plays this game again, and expects it to stand as it does now."""
        return as_test(title, self.state, self.moves())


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
    if exchange := _exchange(state, move):
        _, secrecy, seat, _, _ = after.log[0]
        after.log.insert(1, ("choice", secrecy, seat, exchange, ()))
    if account := _account(state, move):
        after.log.insert(1, ("note", PUBLIC, 0, "{}", (account,)))
    if move.seat == CHANCE and (account := _account_of_a_draw(state, move)):
        _, secrecy, seat, _, _ = after.log[0]
        after.log.insert(2, ("note", secrecy, seat, "{}", (account,)))
    with suppress(ContentError, *NONSENSE):  # it is only for show
        for sentence in after.rules.afterword(after) if after.outcome and not state.outcome else ():
            after.note("{}", sentence)
    return Moment(move, after)


def _account(state: State, move: Move) -> str:
    if move.seat == CHANCE:
        return ""
    if state.rules.interruption(state, move):
        seat = state.seat_numbers[move.seat]
        return state.rules.interruptions[move.verb].account(state, (seat, PUBLIC), seat, move)
    question, env = question_for(state, move.seat)
    return question.account(state, env, move)


def _account_of_a_draw(state: State, move: Move) -> str:
    """It follows the note of what has fallen, and is as secret as the text that called for the draw."""
    question, env = state.question(state.owner_for(None))
    with suppress(ContentError, *NONSENSE):  # it is only for show
        return question.account(state, env, move)
    return ""


def _exchange(state: State, move: Move) -> Prose:
    """A writer's question and its answer. Only a game that people follow is worth the wording."""
    if move.seat == CHANCE or state.rules.interruption(state, move):
        return ()
    question, env = question_for(state, move.seat)
    if question.is_told:
        with suppress(ContentError, *NONSENSE):  # a view reports that
            answer = state.tr(
                "{}: {}", state.labels[state.seat_numbers[move.seat]], question.label(state, env, move)
            )
            return Run(question.prompt(state, env) + " "), Run(answer, "bold")
    return ()


def _by_luck(state: State) -> list[Moment]:
    moments = []
    while state.awaits_chance:
        moments.append(_after(state, state.luck()))
        state = moments[-1].state
    return moments
