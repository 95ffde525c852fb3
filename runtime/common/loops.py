"""Running a block again and again. A round leaves nothing on the stack, so states stay finitely many."""

from collections.abc import Callable, Sequence

from ..kernel.errors import Place
from ..kernel.flows import BREAK, LOCALS, Env, Flow, Frame, Getter, Jump, Result, Step
from ..kernel.machine import unwound
from ..kernel.state import State
from ..words.linker import Linker
from ..words.slots import NUMBER, TRUTH, Expression, Local, Members
from ..words.vocabulary import Body, Vocabulary

LOOP = "loop"
# The blocks that are part of the round in which they stand. Another may run later, or have more to do after.
WITHIN_A_ROUND = (
    *("if", "elif", "else", "may", "choose", "option", "pick", "once", "fateful"),
    *("roll", "throw", "draw from", "choose at random", "random option", "pick at random"),
)

words = Vocabulary(contexts={LOOP: "in a loop's own lines, or in their branches, choices and rolls"})


def _first_round(state: State, env: Env) -> Result:
    _, _, body, its_env, items, is_named = env
    return body, (*its_env, items[0]) if is_named else its_env


def _round_by_round(*, repeats: bool) -> Flow:
    def other_rounds(state: State, env: Env) -> Result:
        *before, items, is_named = env
        return Jump(rounds, (*before, items[1:], is_named)) if items[1:] else None

    rounds = Flow("a loop", _first_round, other_rounds, repeats=repeats)
    return rounds


_OF_THE_RULES, _OF_A_WRITER = _round_by_round(repeats=False), _round_by_round(repeats=True)
_OVER = Flow("the end of a loop")


def once_for_each(items: Sequence[object], body: Flow, env: Env) -> Result:
    """The item is the last of the block's locals."""
    return (_OF_THE_RULES, (*env[:LOCALS], body, env, items, True)) if items else None


def _loop(items: Sequence[object], body: Flow, env: Env, *, is_named: bool = True) -> Result:
    """The same, for `stop repeating` to end."""
    return (_OF_A_WRITER, (*env[:LOCALS], body, env, items, is_named)) if items else None


@words.instruction(
    "repeat <count> [times]",
    {"count": Expression(NUMBER)},
    body=Body.INLINE,
    opens=(LOOP,),
    printed={
        "": "Do this as many times as {count} (count once, before you begin):",
        "fixed": "Do this as many times as {count}:",
        "written out": "Do this {count} times:",
    },
)
def repeat(count: Getter, body: Flow, times: bool = False) -> Step:
    """Run the block so many times. The number is worked out once, at the start."""
    return lambda state, env: _loop(range(count(state, env), 0, -1), body, env, is_named=False)


@words.instruction(
    "for each <one> in <list>",
    {"one": Local("list"), "list": Members()},
    body=Body.INLINE,
    opens=(LOOP,),
    printed={
        "": "For each of {list}, as {one}:",
        "range": "For each {one} from {list}:",
        "changing range": "For each {one} from {list} (count once, before you begin):",
    },
)
class ForEach:
    """Run the block for each member of a list or a range. The block knows it as ONE.

    Held things are counted one by one, each when its turn comes: there are too many lists of them to prove.
    """

    def __init__(self, list: tuple[Getter, bool], body: Flow) -> None:
        (self.list, self._is_of_things), self.body = list, body
        self.copies: Callable[[State, Env, str], int] = lambda state, env, name: self.list(state, env).count(
            name
        )
        self._turn = Flow("a thing's turn", self._for_each_copy)

    def __call__(self, state: State, env: Env) -> Result:
        if not self._is_of_things:
            return _loop(self.list(state, env), self.body, env)
        names = tuple([name for name, one in state.content.things.items() if one.kind.fits(["takeable"])])
        return _loop(names, self._turn, env)

    def _for_each_copy(self, state: State, env: Env) -> Result:
        return once_for_each(env[-1:] * self.copies(state, env[:-1], env[-1]), self.body, env[:-1])


class Rounds(Flow):
    """A loop that may go on for as long as a game does."""

    __slots__ = ()


@words.instruction(
    "repeat until <goal>",
    {"goal": Expression(TRUTH)},
    body=Body.INLINE,
    opens=(LOOP,),
    printed={"": "Repeat until {goal}:", "False": "Repeat until you are told to stop:"},
)
def repeat_until(link: Linker, place: Place, goal: Getter, body: Flow) -> Step:
    """Run the block until the condition holds. It is tested, and any dice rolled, before each round."""
    rounds = Rounds(link.path, repeats=True, place=place)
    rounds.fill(
        lambda state, env: Jump(_OVER, env) if goal(state, env) else body,
        lambda state, env: Jump(rounds, env),
    )
    return lambda state, env: (rounds, env)


@words.instruction(
    "stop repeating", where=(LOOP,), printed="Stop repeating, and go on after the repeated lines."
)
def stop_repeating() -> Step:
    """Leave the nearest `repeat` or `for each` at once."""
    return lambda state, env: BREAK


def is_in_a_loop(stack: Frame | None) -> bool:
    """One that may never end."""
    return any(isinstance(flow, Rounds) for flow, _, _, _ in unwound(stack))
