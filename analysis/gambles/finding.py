"""Find the blocks with dice of their own. What lies behind a choice or a check counts by itself."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ...runtime import Game, Place, State
from ...runtime.common.loops import LOOP
from ...runtime.common.lots import ChooseAtRandom, PickAtRandom
from ...runtime.common.questions import Pick
from ...runtime.common.rolling import Roll
from ...runtime.kernel.flows import Flow
from ...runtime.kernel.things import STANDARD
from ...runtime.words.nodes import TypedNode
from ...runtime.words.vocabulary import Body
from ..branches import Branch, branches

_CASES = ("if", "elif", "else", "random option")
_TESTS = ("conflict", "group_conflict", "action", "threat", "play")
_COUNTED_ELSEWHERE = ("resolve",)  # in the odds of each check


class Gamble(NamedTuple):
    name: str  # such as `quay.B`. An option has the name of what it stands in
    title: str  # the same, with the words of an option or an offer
    place: Place
    block: Flow
    first: int  # the step that it begins with: the one after the last choice before its dice
    cases: tuple[Branch, ...]  # the branches within it that run once at most
    overwritten: frozenset[str]  # the counters that it sets, whatever they were
    lines: frozenset[Place]  # those with dice or loops, and each `do` that leads to one


def has_dice(game: Game) -> bool:
    """Of the writer's own."""
    own = (node for name, node in game.declared.items() if not name.startswith(STANDARD))
    return any(_is_luck(game, line) for node in own for line in node.walk())


class Finder:
    def __init__(self, game: Game, start: State) -> None:
        """It finds those that belong to the game which the state begins."""
        self._game = game
        self._branches = {one.flow: one for one in branches(game, start) if one.flow}
        self._rolls, self._holds_dice, self._asks = map(
            cache, (self._has_own_dice, self._has_dice, self._has_a_choice)
        )
        nodes = [node for declaration in game.declared.values() for node in declaration.walk()]
        self._typed = {id(node.data): node for node in nodes}
        steps = [pair for node in nodes for pair in self._steps(node)]
        # By `id`: the steps that have dice, and those that begin a fight, an action or a game of its own.
        self.rolling = {id(step) for line, step in steps if self._rolls(id(line.data))}
        self.testing = {id(step) for line, step in steps if line.word.key in _TESTS}
        self.gambles = [gamble for node in nodes if (gamble := self._gamble(node))]

    def _steps(self, node: TypedNode) -> Iterator[tuple[TypedNode, object]]:
        block = self._game.block_of(node)
        return zip(self._lines(node), block.steps if block else (), strict=False)

    def _lines(self, node: TypedNode) -> list[TypedNode]:
        pattern = self._game.declared.get(node.text("pattern"))
        return [*(pattern.body() if pattern else ()), *node.body()]

    def _gamble(self, node: TypedNode) -> Gamble | None:
        block, lines = self._game.block_of(node), self._lines(node)
        rolling = [at for at, line in enumerate(lines) if self._rolls(id(line.data))]
        if not (rolling and block in self._branches and _is_an_occasion(node)):
            return None
        if node.word.key in _COUNTED_ELSEWHERE:
            return None
        first = max((at + 1 for at in range(rolling[0]) if self._asks(id(lines[at].data))), default=0)
        own, every = list(self._within(lines[first:], loops=False)), list(self._within(lines[first:]))
        cases = [self._game.block_of(one) for one in own if one.word.key in _CASES]
        is_named = "name" in node
        return Gamble(
            name=block.name,
            title=block.name if is_named else f"{block.name} › {self._branches[block].title}",
            place=node.place,
            block=block,
            first=first,
            cases=tuple(self._branches[one] for one in cases if one in self._branches),
            overwritten=frozenset(one.text("target") for one in every if one.word.key == "set to"),
            lines=frozenset([node.place, *(one.place for one in every if self._holds_dice(id(one.data)))]),
        )

    def _within(self, lines: Sequence[TypedNode], *, loops: bool = True) -> Iterator[TypedNode]:
        """These lines and all that they run. Without `loops`, not what may run again or by choice."""
        pending, seen = list(reversed(lines)), set[int]()
        while pending:
            node = pending.pop()
            if id(node.data) not in seen:
                seen.add(id(node.data))
                yield node
                if loops:
                    pending += reversed(self._inner(node))
                elif LOOP not in node.word.opens:
                    pending += reversed(self._own(node))

    def _inner(self, node: TypedNode) -> list[TypedNode]:
        return self._game.declared[node.names("routine")[0]].body() if node.word.key == "do" else node.inner()

    def _own(self, node: TypedNode) -> list[TypedNode]:
        """What it runs without being asked to."""
        if _is_an_occasion(node):
            return [part for part in node.parts() if part.word.follows]
        return [
            one for one in self._inner(node) if one.word.role == "instruction" or not _is_an_occasion(one)
        ]

    # Nodes go by the `id` of their data here, so that the answers can be kept

    def _has_own_dice(self, key: int) -> bool:
        node = self._typed[key]
        if LOOP in node.word.opens:  # its choices are a part of it
            return self._holds_dice(key)
        return _is_luck(self._game, node) or any(self._rolls(id(one.data)) for one in self._own(node))

    def _has_dice(self, key: int) -> bool:
        node = self._typed[key]
        return _is_luck(self._game, node) or any(self._holds_dice(id(one.data)) for one in self._inner(node))

    def _has_a_choice(self, key: int) -> bool:
        node = self._typed[key]
        is_one = _is_an_occasion(node) or node.word.make is Pick
        return is_one or any(self._asks(id(one.data)) for one in self._inner(node))


def _is_luck(game: Game, node: TypedNode) -> bool:
    is_a_step = node.word.role == "instruction"
    return is_a_step and isinstance(game.running_form(node), Roll | ChooseAtRandom | PickAtRandom)


def _is_an_occasion(node: TypedNode) -> bool:
    """Its block runs when players or the rules bring that about, and not as the text around it goes on."""
    word = node.word
    if word.body is Body.NONE or word.follows or word.key in ("routine", *_CASES):
        return False
    return word.role != "instruction" or word.key == "may"
