"""Choices that chance makes."""

from dataclasses import dataclass
from functools import lru_cache

from ..kernel import flows
from ..kernel.flows import Draw, Env, Flow, Getter, Result
from ..kernel.moves import Argument, Move, Weighted
from ..kernel.state import State
from ..kernel.text import folded, unstyled
from ..words.operators import label
from ..words.slots import ANY, LIST_OF, Expression, Local, Whole, Wording
from ..words.vocabulary import Body, Vocabulary
from .control import CONDITION
from .questions import as_argument

words = Vocabulary()

_SOURCE = "the lots"


@words.part(
    "option [<text>] [as <known_as>] [weight <weight>] [if <condition>]",
    {"text": Wording(), "known_as": Wording(), "weight": Whole(1, 100), **CONDITION},
    where=("at random",),
    key="random option",
    into="options",
    many=True,
    required=True,
    body=Body.INLINE,
)
@dataclass(eq=False)
class RandomOption:
    """One thing that may happen, if its condition holds. With `weight 3` it is three times as likely."""

    body: Flow
    text: flows.Wording | None = None
    known_as: flows.Wording | None = None
    weight: int = 1
    condition: Getter | None = None


@lru_cache(maxsize=1024)
def _weighted(*weights: tuple[int, int]) -> Weighted:
    return Weighted(dict(weights))


@words.instruction("choose at random", holds=("at random", "else"))
@dataclass(eq=False)
class ChooseAtRandom(Draw):
    """Chance picks one of the options that are open. A test names it by its text or its number."""

    private = True
    options: tuple[RandomOption, ...]
    otherwise: Flow | None = None

    def source(self, state: State, env: Env) -> str:
        return _SOURCE

    def outcomes(self, state: State, env: Env) -> tuple[Argument, ...]:
        options = state.each(tuple(enumerate(self.options, 1)))
        weights = [
            (number, one.weight) for number, one in options if not one.condition or one.condition(state, env)
        ]
        return _weighted(*weights)

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        typed = folded("".join(map(str, move.arguments)))
        for number in self.outcomes(state, env):
            option = self.options[int(number) - 1]
            if typed in (
                folded(unstyled(text(state, env))) for text in (option.text, option.known_as) if text
            ):
                return move._replace(arguments=(number,))
        return None

    def answer(self, state: State, env: Env, move: Move) -> Result:
        option = self.options[int(move.arguments[0]) - 1]
        if option.text:
            state.confide(env, "Chance picks: {}", unstyled(option.text(state, env)))
        return option.body

    def unanswered(self, state: State, env: Env) -> Result:
        return self.otherwise


@words.instruction(
    "pick <one> from <list> at random",
    {"one": Local("list"), "list": Expression(LIST_OF + ANY)},
    key="pick at random",
    body=Body.INLINE,
    printed="Pick one of {list} at random, as {one}:",
)
@dataclass(eq=False)
class PickAtRandom(Draw):
    """Chance picks one of a list, unless that is empty. The block knows it as ONE."""

    private = True
    list: Getter
    body: Flow

    def source(self, state: State, env: Env) -> str:
        return _SOURCE

    def outcomes(self, state: State, env: Env) -> tuple[Argument, ...]:
        return tuple([as_argument(state, item) for item in self.list(state, env)])

    def answer(self, state: State, env: Env, move: Move) -> Result:
        item = next(item for item in self.list(state, env) if (as_argument(state, item),) == move.arguments)
        state.confide(env, "Chance picks: {}", label(state, item))
        return self.body, (*env, item)
