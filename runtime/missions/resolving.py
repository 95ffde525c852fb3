"""What a ruleset's `resolve` block has to work with: hazards, progress, and a result of its own."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ..common.counters import AMOUNT
from ..kernel.flows import LOCALS, Env, Flow, Getter, Step
from ..kernel.state import State
from ..kernel.things import Content, Kind, Thing
from ..words.linker import Linker
from ..words.slots import NUMBER, Label, OneOf
from ..words.vocabulary import Body, Vocabulary
from .attempts import ATTEMPT, RESULTS
from .rules import is_mission, mission_of

words = Vocabulary(contexts={"resolve": "in a ruleset's `resolve`"})

_RESOLVE = ("resolve",)


@words.declaration("hazard <name> [<title>]")
@dataclass(eq=False, kw_only=True, repr=False)
class Hazard(Thing):
    """A number that a check can carry, as in `check might 5 with thorns 2`. Outside a check it is 0."""

    kind: ClassVar = Kind("hazard", type=NUMBER)

    def read(self, state: State, seat: int) -> Any:
        terms = is_mission(state) and _terms(state)
        for name, number in terms.hazards if terms else ():
            if name == self.name:
                return number
        return 0


class CheckTerms(NamedTuple):
    """Of a check under way. They are one value, so that a proof tries only those that come together."""

    difficulty: int
    hazards: tuple[tuple[str, int], ...]
    card: str  # on which it makes progress, if any


class Resolving:
    """The variables of a mission that has hazards, or a `resolve` block."""

    def __init__(self, content: Content, cards: Iterable[str]) -> None:
        claim = content.variables.one
        # By the name of the card. What is made without one lies under "".
        self.progress = {
            name: claim(f"the progress on card {name}", 0) for name in dict.fromkeys(("", *cards))
        }
        self.terms = claim("the terms of the check", 0)
        self.decision = claim("the result that was decided on", 0)

    def site(self, state: State) -> int:
        """The variable for the progress of the check under way."""
        terms = state.values[self.terms]
        return self.progress[terms.card if terms else ""]


def _terms(state: State) -> CheckTerms | None:
    """Unless no check is under way."""
    resolving = mission_of(state).resolving
    return (resolving and state.values[resolving.terms]) or None


@words.part(
    "resolve [<text>]",
    {"text": Label()},
    where=("ruleset",),
    body=Body.WHOLE,
    opens=("resolve", "on check", "fight"),
)
def resolve(body: Flow, text: str = "") -> Flow:
    """Runs in each check instead of the draw from the fate deck. The printed rules show the text."""
    return body


@words.instruction(
    "decide <result>",
    {"result": OneOf(tuple(RESULTS))},
    where=_RESOLVE,
    printed="The result is a **{result}**.",
)
def decide(result: str) -> Step:
    """Give the check this result, whatever its total: `fail`, `critical` or `success`."""

    def step(state: State, env: Env) -> None:
        if (resolving := mission_of(state).resolving) and state.values[ATTEMPT]:
            state.values[resolving.decision] = result

    return step


@words.instruction(
    "make <amount> progress", {"amount": AMOUNT}, where=_RESOLVE, printed="Make {amount} progress."
)
def make_progress(link: Linker, amount: Getter) -> Step:
    """Add to the progress on the card, as far as the difficulty."""
    make = link.calling(_MAKE)
    return lambda state, env: make(state, (*env[:LOCALS], more)) if (more := amount(state, env)) > 0 else None


def _make(state: State, env: Env) -> None:
    if (resolving := mission_of(state).resolving) and (terms := _terms(state)):
        site, difficulty = resolving.site(state), terms.difficulty
        state.values[site] = made = max(0, min(state.values[site] + env[LOCALS], difficulty))
        state.note("Progress: {} of {}.", made, difficulty)


_MAKE = Flow("progress", _make)  # a flow of its own, so that a proof traces it once for each amount


@words.value("progress", NUMBER, where=_RESOLVE, printed="the progress")
def progress(state: State, env: Env) -> Any:
    """What has been made on this card. It is lost when a check there is passed, or the group moves on."""
    return state.fact(_progress)


def _progress(state: State) -> Any:
    resolving = mission_of(state).resolving
    return state.values[resolving.site(state)] if resolving else 0
