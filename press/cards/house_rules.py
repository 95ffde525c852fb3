"""A mission's ruleset on paper."""

from collections.abc import Iterator

from ...runtime.kernel.things import STANDARD
from ...runtime.words.expressions import ThingName, things_named
from ...runtime.words.nodes import TypedNode
from .pieces import Block, Blocks, plain
from .scribe import OPEN, STORY, Scribe


class HouseSheet:
    def __init__(self, scribe: Scribe) -> None:
        self._scribe, self._names = scribe, scribe.names
        self._resolve = self._block("resolve")
        self.is_in_words = self._resolve is not None and bool(self._resolve.text("text"))

    def _parts(self, key: str, told_apart_by: str = "") -> list[TypedNode]:
        """The project's own take the place of the standard library's."""
        rulesets = sorted(self._names.declared["ruleset"], key=lambda one: not one.name.startswith(STANDARD))
        return list({part.text(told_apart_by): part for one in rulesets for part in one.under(key)}.values())

    def _block(self, key: str) -> TypedNode | None:
        return next(iter(self._parts(key)), None)

    def setup(self) -> Blocks:
        if setup := self._block("setup"):
            self._names.note_set_up(setup, is_for_all=False)
        blocks = self._scribe.body(setup, OPEN)
        return blocks and (self._scribe.line("Then, with the captain as “you”:", "when", blocks),)

    def shortages(self) -> Blocks:
        parts = self._parts("shortages", "counter")
        return tuple(block for part in parts for block in self._scribe.word(part, STORY))

    def resolution(self) -> Blocks:
        if not (self._resolve and self.is_in_words):
            return self._scribe.body(self._resolve, OPEN)
        self._pack_for(self._resolve)
        return (Block("prose", plain(self._resolve.text("text"))),)

    def pack_what_pays(self) -> None:
        for price in self._parts("prices", "move"):
            self._pack_for(price)

    def _pack_for(self, part: TypedNode) -> None:
        """Have the box hold what its lines need, although they are not printed."""
        for node in self._run_by(part):
            named = [one.thing.name for one in node.references() if isinstance(one.thing, ThingName)]
            self._names.mentioned |= {*named, *things_named(*node.expressions())}

    def _run_by(self, part: TypedNode) -> Iterator[TypedNode]:
        blocks = [part]
        for block in blocks:  # it grows
            for node in block.walk():
                yield node
                called = [self._names.nodes[node.names("routine")[0]]] if node.word.key == "do" else []
                blocks += [one for one in called if one not in blocks]

    @property
    def makes_progress(self) -> bool:
        return bool(self._resolve and any(one.word.key == "make" for one in self._run_by(self._resolve)))

    @property
    def compares(self) -> bool:
        """Whether the rules must say how a total gives the result."""
        return not self.is_in_words and not (self._resolve and self._always_decides(self._resolve))

    def _always_decides(self, block: TypedNode) -> bool:
        def decides(line: TypedNode) -> bool:
            match line.word.key:
                case "if":
                    return "otherwise" in line and all(map(self._always_decides, (line, *line.parts())))
                case "do":
                    return self._always_decides(self._names.nodes[line.names("routine")[0]])
                case "roll" | "throw" | "draw from":
                    return self._always_decides(line)
            return line.word.key == "decide"

        return any(map(decides, block.body()))
