"""Riddles: questions whose answers are typed, and never listed."""

import re
from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol, runtime_checkable

from ..kernel import flows
from ..kernel.flows import YOU, Env, Flow, Result, Step
from ..kernel.moves import Move, Quoted, move
from ..kernel.state import State
from ..kernel.text import folded, unstyled
from ..kernel.things import STANDARD, Content, Kind, Playable, Thing
from ..kernel.variables import is_truth
from ..words.linker import Linker
from ..words.slots import Label, Many, Mention, Wording
from ..words.vocabulary import Body, Vocabulary
from .control import GROUP
from .counters import Noticed
from .questions import Personal

words = Vocabulary()
words.verb('answer "TEXT"', "Answer a riddle.")

BLANK = Quoted("…")  # stands in the list of moves for whatever the player will type

# Before a digit, these are part of a number, as in -3 and 1.5.
_PUNCTUATION = re.compile(r"""[.,:-](?!\d)|[!?;'"“”„«»()¡¿。、「」؟،।]""")

_CLUES = STANDARD + "clues"


@runtime_checkable
class Library(Protocol):
    """A game that has texts which players come to see."""

    def readings(self, name: str) -> Sequence[Sequence[Flow]]:
        """What makes up the thing of that name: for each part, the blocks that show it."""


@dataclass(eq=False, kw_only=True, repr=False)
class Clues(Thing):
    """Remembers what the players have seen, of all that some riddle names. They never forget."""

    kind: ClassVar = Kind("clues", must_be_used=False)
    parts: dict[str, list[int]] = field(default_factory=dict)  # by clue, the variable of each part

    def prepare(self, content: Content) -> None:
        for library in [one for one in content.every(Playable) if isinstance(one, Library)]:
            for clue, variables in self.parts.items():
                for number, blocks in enumerate(library.readings(clue), 1):
                    variables.append(content.variables.one(f"sight {number} of {clue}", False, is_truth))
                    for block in blocks:
                        block.fill(_notice(variables[-1]), *block.steps[:-1])
        for clue, variables in self.parts.items():
            if not variables and isinstance(thing := content.things.get(clue), Noticed):
                thing.sight = content.variables.one(f"sight 1 of {clue}", False, is_truth)
                variables.append(thing.sight)

    def restored(self, state: State) -> None:
        """A save may be from before the thing was a clue."""
        for clue in self.parts:
            if isinstance(thing := state.content.things.get(clue), Noticed) and any(
                thing.read(state, seat) for seat in range(len(state.seats))
            ):
                thing.notice(state)

    def is_seen(self, state: State, clue: str) -> bool:
        """What has no text and leaves no trace, such as another system's thing, counts while it is held."""
        if self.parts[clue]:
            return all(state.values[index] for index in self.parts[clue])
        thing: Any = state.content.things.get(clue)
        return hasattr(thing, "held_by") and bool(thing.held_by(state, GROUP))


def sights(content: Content) -> list[int]:
    """The variables for what the players have seen."""
    return [index for clues in content.every(Clues) for parts in clues.parts.values() for index in parts]


def _notice(index: int) -> Step:
    def step(state: State, env: Env) -> None:
        state.values[index] = True

    return step


@words.part(
    "answer <texts> [as <known_as>]",
    {"texts": Many(Label()), "known_as": Label()},
    where=("ask",),
    into="answers",
    many=True,
    required=True,
    distinct="texts",
    body=Body.INLINE,
)
class Answer(NamedTuple):
    """An answer, in one or more spellings. Case, spacing, accents and punctuation do not matter. Saves
    record it as what follows `as`, if anything does."""

    texts: tuple[str, ...]
    body: Flow
    known_as: str = ""


words.passage("ask", "wrong", "What happens after any other answer.", Body.INLINE)
words.field(
    "ask",
    "clue",
    Many(Mention("holdable", "flag", "location", "story card", "interaction", clue_to="answers")),
    "What a player must have seen to know the answer: items, flags, locations, or cards such as `quay.C`.",
)


@words.instruction("ask <text>", {"text": Wording()}, holds=("ask",))
@dataclass(eq=False)
class Riddle(Personal):
    """A riddle. The player gives one answer for each reading, or declines."""

    link: InitVar[Linker]
    text: flows.Wording
    answers: tuple[Answer, ...]
    wrong: Flow | None = None
    clue: tuple[str, ...] = ()

    def __post_init__(self, link: Linker) -> None:
        self._blocks = {folded(text): answer.body for answer in self.answers for text in answer.texts}
        named = [answer for answer in self.answers if answer.known_as]
        self._recorded = {folded(text): answer.known_as for answer in named for text in answer.texts}
        self._recorded |= {folded(answer.known_as): answer.known_as for answer in named}  # for a replay
        self._blocks |= {folded(answer.known_as): answer.body for answer in named}
        if self.clue:
            clues: Any = link.content.things.setdefault(_CLUES, Clues(name=_CLUES))
            clues.parts |= {name: [] for name in self.clue}
            self._clues: Clues = clues

    def is_known(self, state: State) -> bool:
        """Whether the players have seen every clue. With no clue, its own card is taken to be enough."""
        return all(self._clues.is_seen(state, name) for name in self.clue)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat = state.seats[env[YOU]]
        return move(seat, "answer", BLANK), move(seat, "no")

    def candidates(self, state: State, env: Env) -> Sequence[Move]:
        """Each answer too, in one of its spellings."""
        seat = state.seats[env[YOU]]
        return [
            *self.moves(state, env),
            *(move(seat, "answer", Quoted(one.texts[0])) for one in self.answers),
        ]

    def accepts(self, text: str) -> bool:
        """Whether an answer, as it is recorded, is one of the writer's."""
        return folded(text) in self._blocks

    def is_guess(self, state: State, env: Env, move: Move) -> bool:
        is_an_answer = move.verb == "answer" and self.accepts(str(move.arguments[0]))
        return is_an_answer and not state.fact(self.is_known)

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        text = " ".join(part for word in move.arguments for part in str(word).split())
        if move.verb == "answer" and move.seat == state.seats[env[YOU]] and text:
            text = self._meant_by(text)
            return Move(move.seat, "answer", (Quoted(self._recorded.get(folded(text), text)),))
        return None

    def _meant_by(self, text: str) -> str:
        """Punctuation counts only where the writer's answers differ by nothing else."""
        if folded(text) in self._blocks or not (bare := unpunctuated(text)):
            return text
        alike = {one.body: it for one in self.answers for it in one.texts if unpunctuated(it) == bare}
        return next(iter(alike.values())) if len(alike) == 1 else text

    def answer(self, state: State, env: Env, move: Move) -> Result:
        if move.verb == "no":
            return None
        block = self._blocks.get(folded(str(move.arguments[0])))
        if block is None:
            state.confide(env, "That is not the answer.")
        return block or self.wrong

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env))

    def label(self, state: State, env: Env, move: Move) -> str:
        if move.verb == "no":
            return state.tr("Leave it for now")
        (given,) = move.arguments
        spelt = next((one.texts[0] for one in self.answers if one.known_as == given), given)
        return state.tr("Give an answer") if given == BLANK else state.tr("“{}”", spelt)


def unpunctuated(text: str) -> str:
    return _PUNCTUATION.sub("", folded(text))
