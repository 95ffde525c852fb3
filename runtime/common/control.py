"""Prose, branches, and who `you` is."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass, field
from typing import NamedTuple

from ..kernel import flows
from ..kernel.errors import ContentError
from ..kernel.flows import SECRECY, YOU, Env, Flow, Getter, Result, Step
from ..kernel.state import State
from ..kernel.text import Prose
from ..kernel.variables import is_truth
from ..words.linker import Linker
from ..words.slots import LIST_OF, PLAYER, TRUTH, Expression, Wording
from ..words.vocabulary import Body, Vocabulary
from . import rivals

words = Vocabulary.of(rivals.words)

GROUP = "group"
CONDITION = {"condition": Expression(TRUTH, guards=True)}


@words.instruction("> <text>", {"text": Wording()}, key="say")
@dataclass(eq=False, slots=True)
class Say:
    """Prose. It may hold `{expression}`, `**bold**` and `*italic*`."""

    text: flows.Wording
    link: InitVar[Linker | None] = None
    about: tuple[str, ...] = field(default=(), init=False)

    def __post_init__(self, link: Linker | None) -> None:
        self.about = (link.path,) if link else ()

    def __call__(self, state: State, env: Env) -> None:
        state.log.append(("prose", env[SECRECY], env[YOU], self.text(state, env), self.about))


@words.part(
    "elif <condition>",
    CONDITION,
    where=("elif",),
    into="branches",
    many=True,
    follows=True,
    body=Body.INLINE,
    printed="Otherwise, if {condition}:",
)
class Elif(NamedTuple):
    """Another case, tried if those before it do not hold."""

    condition: Getter
    body: Flow


@words.part(
    "else",
    where=("else",),
    into="otherwise",
    follows=True,
    body=Body.INLINE,
    printed={
        "": "Otherwise:",
        "of may": "If you cannot or do not:",
        "of cast": "If you cast none:",
        "of choose at random": "If none applies:",
    },
)
def else_(body: Flow) -> Flow:
    """What happens if no case holds, or if a `may` is not taken."""
    return body


@words.instruction(
    "if <condition>", CONDITION, holds=("elif", "else"), body=Body.INLINE, printed="If {condition}:"
)
@dataclass(eq=False, slots=True)
class If:
    """Run the block if the condition holds."""

    condition: Getter
    body: Flow
    branches: Sequence[Elif] = ()
    otherwise: Flow | None = None

    def __call__(self, state: State, env: Env) -> Flow | None:
        if self.condition(state, env):
            return self.body
        for holds, block in self.branches:
            if holds(state, env):
                return block
        return self.otherwise


def recital(flow: Flow | None, state: State, env: Env) -> tuple[Prose, ...]:
    """A block's prose as it reads now, with none of its effects: a second look at a card."""
    paragraphs: list[Prose] = []
    for step in flow.steps if flow else ():
        with suppress(ContentError):  # it never stops the game: what makes no sense now is left out
            if isinstance(step, Say):
                paragraphs.append(step.text(state, env))
            elif isinstance(step, If):
                paragraphs += recital(step(state, env), state, env)
    return tuple(paragraphs)


@words.instruction("once", body=Body.INLINE)
@dataclass(eq=False, slots=True)
class Once:
    """Run the block only the first time that anyone gets here."""

    link: InitVar[Linker]
    body: Flow
    done: int = field(init=False)

    def __post_init__(self, link: Linker) -> None:
        self.done = link.content.variables.one(link.numbered("once"), False, is_truth)

    def __call__(self, state: State, env: Env) -> Result:
        if state.values[self.done]:
            return None
        state.values[self.done] = True
        return self.body


def read_by(seat: int, env: Env) -> Env:
    """The same locals, with another player as `you`."""
    return seat, *env[SECRECY:]


@words.instruction(
    "as <player>", {"player": Expression(PLAYER)}, body=Body.WHOLE, printed="For {player}, if present:"
)
def as_(player: Getter, body: Flow) -> Step:
    """Run the block with that player as `you`, if they are in the game and can act."""

    def step(state: State, env: Env) -> Result:
        seat = state.seat_numbers.get(player(state, env))
        return (body, read_by(seat, env)) if seat is not None and seat in state.stage.active(state) else None

    return step


def for_each(seats: Sequence[int], body: Flow, env: Env) -> Result:
    return [(body, read_by(seat, env)) for seat in seats]


@words.instruction("each player", body=Body.WHOLE, printed="For each player:")
def each_player(body: Flow) -> Step:
    """Run the block for each player who can act, with each as `you`."""
    return lambda state, env: for_each(state.stage.active(state), body, env)


@words.instruction("each rival", body=Body.WHOLE, printed="For each of your rivals:")
def each_rival(body: Flow) -> Step:
    """Run the block for each other player who can act, with each as `you`. A partner is no rival."""
    return lambda state, env: for_each(rivals.rivals_of(state, env[YOU]), body, env)


@words.value(
    "you",
    PLAYER,
    printed={
        "": "you",
        "==": "you are {right}",
        "!=": "you are not {right}",
        "in": "you are among {right}",
        "not in": "you are not among {right}",
    },
)
def you(state: State, env: Env) -> str:
    """Whoever is reading or acting."""
    return state.seats[env[YOU]]


@words.value(GROUP, GROUP, printed="the group")
def group(state: State, env: Env) -> str:
    """All the players together: `group has key` holds if any of them has it."""
    return GROUP


@words.value("party", LIST_OF + PLAYER, printed={"": "the players", "count": "the party’s size"})
def party(state: State, env: Env) -> tuple[str, ...]:
    """Everyone in this game, in seat order."""
    return state.seats


@words.value("others", LIST_OF + PLAYER, printed="the others")
def others(state: State, env: Env) -> tuple[str, ...]:
    """The other players who can act."""
    return tuple([state.seats[seat] for seat in state.stage.active(state) if seat != env[YOU]])
