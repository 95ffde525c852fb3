"""Riddles: questions whose answers are typed, and never listed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..kernel import flows
from ..kernel.flows import SECRECY, YOU, Env, Flow, Result
from ..kernel.moves import Move, Quoted, move
from ..kernel.state import State
from ..kernel.text import folded, unstyled
from ..words.slots import Label, Many, Mention, Wording
from ..words.vocabulary import Body, Vocabulary
from .questions import Personal

words = Vocabulary()
words.verb('answer "TEXT"', "Answer a riddle.")

BLANK = Quoted("…")  # stands in the list of moves for whatever the player will type


@words.part(
    "answer <texts>",
    {"texts": Many(Label())},
    where=("ask",),
    into="answers",
    many=True,
    required=True,
    distinct="texts",
    body=Body.INLINE,
)
class Answer(NamedTuple):
    """An answer, in one or more spellings. Case, spacing and accents do not matter."""

    texts: tuple[str, ...]
    body: Flow


words.passage("ask", "wrong", "What happens after any other answer.", Body.INLINE)
words.field(
    "ask",
    "clue",
    Many(Mention("holdable", "flag", "location", "story card", "interaction")),
    "What a player must have seen to know the answer: items, flags, locations, or cards such as `quay.C`.",
)


@words.instruction("ask <text>", {"text": Wording()}, holds=("ask",))
@dataclass(eq=False)
class Riddle(Personal):
    """A riddle. The player gives one answer for each reading, or declines."""

    text: flows.Wording
    answers: tuple[Answer, ...]
    wrong: Flow | None = None
    clue: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._blocks = {folded(text): answer.body for answer in self.answers for text in answer.texts}

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat = state.seats[env[YOU]]
        return move(seat, "answer", BLANK), move(seat, "no")

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        text = " ".join(part for word in move.arguments for part in str(word).split())
        if move.verb == "answer" and move.seat == state.seats[env[YOU]] and text:
            return Move(move.seat, "answer", (Quoted(text),))
        return None

    def answer(self, state: State, env: Env, move: Move) -> Result:
        if move.verb == "no":
            return None
        block = self._blocks.get(folded(str(move.arguments[0])))
        if block is None:
            state.log.append(("note", env[SECRECY], env[YOU], "That is not the answer.", ()))
        return block or self.wrong

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env))

    def label(self, state: State, env: Env, move: Move) -> str:
        return "Give an answer" if move.verb == "answer" else "Leave it for now"
