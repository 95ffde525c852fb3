"""Blocks and conditions that are written once and used in many places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..kernel import flows
from ..kernel.flows import Env, Flow, Getter, Result
from ..kernel.state import State
from ..kernel.things import Kind, Thing
from ..words.expressions import conjunction
from ..words.fields import WrittenClaim, read_claims
from ..words.linker import Linker
from ..words.slots import TRUTH, Claims, Invocation, Parameters, Wording
from ..words.vocabulary import NAMED, Body, Vocabulary

words = Vocabulary()

_SIGNATURE = {"name": NAMED["name"], "parameters": Parameters(), "title": NAMED["title"], "text": Wording()}


@words.declaration(
    "routine <name> [<parameters>] [<title>]",
    _SIGNATURE,
    holds=("routine",),
    body=Body.INLINE,
    borrows_context=True,
)
@dataclass(eq=False, kw_only=True, repr=False)
class Routine(Thing):
    """A named block for `do` to run."""

    kind: ClassVar = Kind("routine")
    body: Flow
    parameters: tuple[str, ...] = ()
    printed: flows.Wording | None = None


words.field(
    "routine",
    "printed",
    Wording(),
    'What a card says in its place, as in `"Fight {foe}."` Its lines are then printed once, in the book.',
)


@words.instruction("do <routine>", {"routine": Invocation("routine", calls=True)})
class Do:
    """Run a routine, as in `do toll` or `do toll(2)`."""

    def __init__(self, routine: tuple[Routine, Getter]) -> None:
        self.routine, self._env = routine

    def __call__(self, state: State, env: Env) -> Result:
        return self.routine.body, self._env(state, env)


class Requirement(NamedTuple):
    condition: Getter
    claims: Sequence[
        WrittenClaim
    ]  # the condition as it is in the bundle, for whoever must know what it reads
    text: flows.Wording | None = None


CLAIMED = {"condition": Claims(), "text": Wording()}


@words.part(
    "require <condition> [<text>]",
    CLAIMED,
    where=("requirements",),
    into="requirements",
    many=True,
    required=True,
)
def requirement(
    link: Linker, condition: Sequence[WrittenClaim], text: flows.Wording | None = None
) -> Requirement:
    """A condition that must hold."""
    return Requirement(link.getter(conjunction(read_claims(condition))), condition, text)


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
