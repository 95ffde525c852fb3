"""Running a block again and again. A round leaves nothing on the stack, so states stay finitely many."""

from collections.abc import Sequence

from ..kernel.errors import Place
from ..kernel.flows import LOCALS, Env, Flow, Getter, Jump, Result, Step
from ..kernel.state import State
from ..words.linker import Linker
from ..words.slots import ANY, LIST_OF, NUMBER, TRUTH, Expression, Local
from ..words.vocabulary import Body, Vocabulary

words = Vocabulary()


def _first_round(state: State, env: Env) -> Result:
    _, _, body, its_env, items, is_named = env
    return body, (*its_env, items[0]) if is_named else its_env


def _other_rounds(state: State, env: Env) -> Result:
    *before, items, is_named = env
    return Jump(_ROUNDS, (*before, items[1:], is_named)) if items[1:] else None


_ROUNDS = Flow("a loop", _first_round, _other_rounds)
_OVER = Flow("the end of a loop")


def once_for_each(items: Sequence[object], body: Flow, env: Env, *, is_named: bool = True) -> Result:
    """If it `is_named`, the item is the last of the block's locals."""
    return (_ROUNDS, (*env[:LOCALS], body, env, items, is_named)) if items else None


@words.instruction(
    "repeat <count> [times]",
    {"count": Expression(NUMBER)},
    body=Body.INLINE,
    printed="Do this {count} times:",
)
def repeat(count: Getter, body: Flow, times: bool = False) -> Step:
    """Run the block so many times. The number is worked out once, at the start."""
    return lambda state, env: once_for_each(range(count(state, env), 0, -1), body, env, is_named=False)


@words.instruction(
    "for each <one> in <list>",
    {"one": Local("list"), "list": Expression(LIST_OF + ANY, takes_a_range=True)},
    body=Body.INLINE,
    printed="For each {one} in {list}:",
)
def for_each_in(list: Getter, body: Flow) -> Step:
    """Run the block for each member of a list or a range, as it is now. The block knows it as ONE."""
    return lambda state, env: once_for_each(list(state, env), body, env)


class Rounds(Flow):
    """A loop that may go on for as long as a game does."""

    __slots__ = ()


@words.instruction(
    "repeat until <goal>",
    {"goal": Expression(TRUTH, is_read_again=True)},
    body=Body.INLINE,
    printed="Repeat until {goal}:",
)
def repeat_until(link: Linker, place: Place, goal: Getter, body: Flow) -> Step:
    """Run the block until the condition holds. It is tested before each round, the first too."""
    rounds = Rounds(link.path, place=place)
    rounds.fill(
        lambda state, env: Jump(_OVER, env) if goal(state, env) else body,
        lambda state, env: Jump(rounds, env),
    )
    return lambda state, env: (rounds, env)
