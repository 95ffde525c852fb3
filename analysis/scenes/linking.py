"""Link a bundle so that its scenes can be charted. Real games run on the same content."""

from collections.abc import Sequence
from typing import Any

from ...runtime import Game, Place, State
from ...runtime.common.endings import Ending
from ...runtime.common.prices import PAYMENT
from ...runtime.common.questions import Option, Pick
from ...runtime.kernel.flows import ASK, LOCALS, Env, Flow, Frame, Getter, Wording
from ...runtime.kernel.machine import unwound
from ...runtime.kernel.things import Playable
from ...runtime.missions.intentions import Fateful
from ...runtime.scenes.characters import Character
from ...runtime.scenes.gamebook import Gamebook
from ...runtime.scenes.scene import Scene, go
from ...runtime.scenes.script import SceneScript
from ...runtime.words.expressions import (
    AmountOf,
    Arithmetic,
    Expr,
    Holds,
    Integer,
    LocalName,
    Logic,
    Loop,
    MemberOf,
    RuleCall,
    read_expression,
    walk,
)
from ...runtime.words.fields import read_wording
from ...runtime.words.nodes import TypedNode
from ..proving.marks import MarkingLinker
from ..proving.sparing import Sparing, is_plain
from ..proving.tracing.expressions import is_list_of_items
from .belongings import item_by_item, pick_by_item
from .cells import Cells
from .chart import SPARED, UNDONE

_SMALL_FACTOR = 1_000


class SceneLinker(MarkingLinker):
    """Scenes that only another opening leads to are left out of the marks, unless they are `orphans`."""

    def __init__(self, game: Game, start: str, *, orphans: bool) -> None:
        super().__init__(game)
        self.fateful: set[Flow] = set()
        self.sparing = Sparing()
        self._optional: set[tuple[Flow, int]] = set()  # the steps that a way to the win may leave out
        self._forking: set[Flow] = set()  # the blocks of each scene that has a `go` under `fateful:`
        self.lines: dict[tuple[Flow, int], TypedNode] = {}  # of each step
        self.wording_can_fail = False
        self._read: set[int] = set()  # the locals that the node in hand reads, by their places
        self._reads: dict[int, tuple[int, set[int]]] = {}  # by node: how many it knows, and which it reads
        self._unread: dict[tuple[Flow, int], list[int]] = {}  # by a step and by all that follow in its block
        self.link_the_game()
        self.opening: Scene = self.thing(start)
        self.cells = Cells(self)
        played = set(self.opening.paths.reachable(start))
        own = [one for one in self.content.every(Scene) if orphans or one.name in played]
        others = [one for one in self.content.every(Playable) if one not in own]
        self.drop_marks_of(others, [*own, *self.content.every(Character), *self.content.every(Gamebook)])
        self.signs = {mark.sign for mark in self.marks.values()}

    def start(self, party: Sequence[str], trail: set[Flow] | None = None) -> State:
        return State.at_start(self.content, self.opening, tuple(party), 0, trail)

    def is_within_fate(self, stack: Frame) -> bool:
        return not self.fateful.isdisjoint(flow for flow, _, _, _ in unwound(stack))

    def sign_of_leaving_out(self, stack: Frame) -> str | None:
        """If the step on top may be."""
        flow, at, _, below = stack
        if (flow, at) in self._optional:
            return SPARED
        if flow is PAYMENT:
            may_be = not self._forking.isdisjoint(one for one, _, _, _ in unwound(below))
        else:
            may_be = flow in self._forking and is_plain(self.lines[flow, at], flow.steps[at])
        return UNDONE if may_be and not self.is_within_fate(stack) else None

    def line_in_hand(self, stack: Frame) -> Place | None:
        lines = (
            self.lines.get((flow, at - (depth > 0))) for depth, (flow, at, _, _) in enumerate(unwound(stack))
        )
        return next((line.place for line in lines if line), None)

    def tidied(self, stack: Frame | None, but: Frame | None = None) -> Frame | None:
        """The same stack without what nothing will look at again, such as old rolls. `but` is tidy."""
        if stack is None or stack is but:
            return stack
        flow, at, env, below = stack
        below = self.tidied(below, but)
        is_over = flow.steps[at] is None and not flow.whole and flow not in self.fateful
        if is_over and (flow.place or any(frame[:3] == (flow, at, env) for frame in unwound(below))):
            return below
        if unread := self._unread.get((flow, at)):
            env = _without(unread, env)
        return flow, at, env, below

    def getter(self, expression: Expr) -> Getter:
        """What reads several values is traced by itself, so that only its result multiplies with the rest."""
        get = item_by_item(self, expression, super().getter(expression))
        if isinstance(expression, LocalName):
            self._read.add(LOCALS + len(self.locals) - 1 - self.locals[::-1].index(expression.name))
        parts = walk(expression) if isinstance(expression, Arithmetic | Logic | Loop) else ()
        if sum(isinstance(one, AmountOf | Holds | MemberOf | RuleCall) for one in parts) > 1:
            return lambda state, env: state.fact(get, env)
        return get

    def line_can_fail(self, line: TypedNode) -> bool:
        return any(self.can_fail(one, SceneScript.system) for one in line.expressions())

    def _can_fail_itself(self, expression: Expr, system: str) -> bool:
        """To halve or double what a game can store never does."""
        match expression:
            case Arithmetic("*" | "/" | "%", other, Integer(factor)) | Arithmetic(
                "*", Integer(factor), other
            ):
                parts = list(walk(other))
                known = {one.local for one in parts if isinstance(one, Loop)}
                return not 0 < abs(factor) <= _SMALL_FACTOR or any(
                    (isinstance(one, LocalName) and one.name not in known)
                    or (isinstance(one, Arithmetic) and one.how == "*")
                    for one in parts
                )
        return super()._can_fail_itself(expression, system)

    def wording(self, data: Any) -> Wording:
        """Only an option's text can decide anything. Any other can only fail."""
        worded = super().wording(data)
        if isinstance(data, str):
            return worded
        can_fail = any(self.can_fail(shown, SceneScript.system) for shown, _ in read_wording(data))
        self.wording_can_fail |= can_fail
        if self._holder is Option:
            return worded
        return _for_its_faults(worded, ()) if can_fail else lambda state, env: ()

    def build(self, node: TypedNode) -> Any:
        known, outer, self._read = len(self.locals), self._read, set()
        self.sparing.note(node)
        made = super().build(node)
        self._reads[id(node.data)] = known, self._read
        self._read = outer | self._read
        if isinstance(made, Fateful):
            self.fateful.add(made.body)
        if node.word.role == "declaration" and self.fateful and _has_a_fateful_go(node):
            self._forking.update(self.blocks[id(one.data)] for one in node.walk() if one.body())
        if isinstance(made, Pick) and is_list_of_items(self, read_expression(node.data["list"])):
            made.list = pick_by_item(made.list)
        if isinstance(made, Ending) and made.score:
            can_fail = self.can_fail(read_expression(node.data["score"]), SceneScript.system)
            made.score = _for_its_faults(made.score, None) if can_fail else None
        return made

    def arguments(self, node: TypedNode) -> dict[str, Any]:
        arguments = super().arguments(node)
        if steps := node.body():
            body, read = self.blocks[id(node.data)], set[int]()
            known = range(LOCALS, LOCALS + self._reads[id(steps[0].data)][0])
            self._unread[body, len(steps)] = list(known)
            for at, step in reversed(list(enumerate(steps))):
                read |= self._reads[id(step.data)][1]
                self._unread[body, at] = [index for index in known if index not in read]
                self.lines[body, at] = step
                if self.sparing.is_optional(step, body.steps[at]):
                    self._optional.add((body, at))
            body.calls = tuple(self._call(body, at) for at in range(len(body.calls)))
        return arguments

    def _call(self, body: Flow, at: int) -> Any:
        call, is_left_out = (
            _forgetting(self._unread[body, at], body.calls[at]),
            self.sparing.leaves_out_the_next,
        )
        if (body, at) in self._optional:
            return lambda state, env: None if is_left_out() else call(state, env)
        return call


def _has_a_fateful_go(declaration: TypedNode) -> bool:
    blocks = (node for node in declaration.walk() if node.word.make is Fateful)
    return any(line.word.make is go for block in blocks for line in block.walk())


def _without(unread: list[int], env: Env) -> Env:
    return tuple([None if index in unread else value for index, value in enumerate(env)])


def _forgetting(unread: list[int], call: Any) -> Any:
    """A step may keep its locals in a frame of its own, which must be alike in a real game and a chart."""
    if not unread or call is None or call is ASK:
        return call
    return lambda state, env: call(state, _without(unread, env))


def _for_its_faults(get: Getter, instead: object) -> Getter:
    def work_out(state: State, env: Env) -> object:
        get(state, env)
        return instead

    return lambda state, env: state.fact(work_out, env)
