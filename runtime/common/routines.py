"""Blocks and conditions that are written once and used in many places."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..kernel import flows
from ..kernel.flows import Env, Flow, Getter, Step
from ..kernel.state import State
from ..kernel.things import Kind, Thing
from ..words.slots import TRUTH, Invocation, Parameters, Wording
from ..words.vocabulary import NAMED, Body, Vocabulary
from .control import CONDITION

words = Vocabulary()

_SIGNATURE = {"name": NAMED["name"], "parameters": Parameters(), "title": NAMED["title"], "text": Wording()}


@words.declaration(
    "routine <name> [<parameters>] [<title>]", _SIGNATURE, body=Body.INLINE, borrows_context=True
)
@dataclass(eq=False, kw_only=True, repr=False)
class Routine(Thing):
    """A named block for `do` to run."""

    kind: ClassVar = Kind("routine")
    body: Flow
    parameters: tuple[str, ...] = ()


@words.instruction("do <routine>", {"routine": Invocation("routine", calls=True)})
def do(routine: tuple[Routine, Getter]) -> Step:
    """Run a routine, as in `do toll` or `do toll(2)`."""
    called, its_env = routine
    return lambda state, env: (called.body, its_env(state, env))


@words.part(
    "require <condition> [<text>]",
    {**CONDITION, "text": Wording()},
    where=("requirements",),
    into="requirements",
    many=True,
    required=True,
)
class Requirement(NamedTuple):
    """A condition that must hold."""

    condition: Getter
    text: flows.Wording | None = None


@words.declaration(
    "rule <name> [<parameters>] [<text>]", _SIGNATURE, holds=("requirements",), borrows_context=True
)
@dataclass(eq=False, kw_only=True, repr=False)
class Rule(Thing):
    """A named condition, with the sentence that players see. Use its name wherever a condition goes."""

    kind: ClassVar = Kind("rule", type=TRUTH)
    requirements: tuple[Requirement, ...]
    parameters: tuple[str, ...] = ()
    text: flows.Wording | None = None

    def holds(self, state: State, env: Env) -> bool:
        for requirement in self.requirements:  # noqa: SIM110  # a generator would cost more than the rule
            if not requirement.condition(state, env):
                return False
        return True
