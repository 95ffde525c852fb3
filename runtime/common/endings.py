"""How a game ends."""

from dataclasses import dataclass
from typing import ClassVar

from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, YOU, Env, Flow, Getter, Result, Step
from ..kernel.state import Outcome, State
from ..kernel.things import Kind, Thing
from ..kernel.variables import BUILT_IN
from ..words.slots import NUMBER, TRUTH, Expression, OneOf, Target
from ..words.vocabulary import Body, Vocabulary
from .rivals import Contest, side_of

words = Vocabulary(contexts={"ending": "in an ending"})

ENDING = BUILT_IN.one("ending", None)  # set from the moment at which its text begins


@words.declaration(
    "ending <name> [<title>]", holds=("ending",), body=Body.WHOLE, opens=("ending",), borrows_context=True
)
@dataclass(eq=False, kw_only=True, repr=False)
class Ending(Thing):
    """One way for the game to end. Its block is read aloud."""

    kind: ClassVar = Kind("ending")
    result: str
    body: Flow
    score: Getter | None = None

    def reach(self, seat: int) -> Result:
        return _END, (seat, PUBLIC, self)


words.field(
    "ending",
    "result",
    OneOf(("win", "loss")),
    "`win` or `loss`.",
    required=True,
)
words.field("ending", "score", Expression(NUMBER), "The score, worked out after the block has run.")


def _tell(state: State, env: Env) -> Result:
    ending: Ending
    _, _, ending = env
    state.values[ENDING] = ending.name
    state.announce(ending.label, env, sound=ending.sound, about=ending.name)
    return ending.body, env[:LOCALS]


def _finish(state: State, env: Env) -> Result:
    ending: Ending
    _, _, ending = env
    score = ending.score(state, env[:LOCALS]) if ending.score else None
    won = ending.result == "win"
    side = side_of(state, env[YOU]) if won and isinstance(state.stage, Contest) else ()
    winners = tuple(state.seats[seat] for seat in side)
    return state.finish(Outcome(ending.name, ending.label, won, score, winners))


_END = Flow("the ending", _tell, _finish, urgent=True)


@words.instruction("end <ending>", {"ending": Target("ending", calls=True)})
def end(ending: Getter) -> Step:
    """Finish the game."""
    return lambda state, env: ending(state, env).reach(env[YOU])


@words.value("ending", "ending", where=("test",))
def ending_reached(state: State, env: Env) -> str:
    """The ending that was reached."""
    return state.outcome.ending if state.outcome else ""


@words.value("won", TRUTH, where=("test",))
def won(state: State, env: Env) -> bool:
    """The game is over, and won."""
    return state.outcome is not None and state.outcome.won


@words.value("lost", TRUTH, where=("test",))
def lost(state: State, env: Env) -> bool:
    """The game is over, and lost."""
    return state.outcome is not None and not state.outcome.won


@words.value("score", NUMBER, where=("test",))
def score(state: State, env: Env) -> int:
    """The final score, or 0 while there is none."""
    return (state.outcome and state.outcome.score) or 0
