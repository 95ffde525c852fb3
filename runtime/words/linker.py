"""Turn a bundle's nodes into things and flows, once, when it is loaded."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

from ..kernel.errors import ContentError
from ..kernel.flows import Flow, Step
from ..kernel.things import Content
from .closures import ExpressionLinker
from .fields import Node
from .foreign_words import blamed_if_foreign, contexts_in_doubt
from .nodes import TypedNode, typed_declarations
from .slots import Local
from .vocabulary import Body, Vocabulary


class Linker(ExpressionLinker):
    """Raises `ContentError` for what only a bundle that never met the compiler can contain.

    A subclass may wrap what `getter`, `wording`, `arguments` and `build` return.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.unnamed: list[Any] = []  # declarations without a name: the tests
        self.made: dict[int, Any] = {}  # each instruction and part, by the `id` of its node
        self.blocks: dict[int, Flow] = {}  # the block of each node that has one, likewise
        self.path = ""  # the names that enclose the node in hand, such as `quay.B`
        self._counts: dict[str, int] = {}

    def link(self, declarations: Iterable[Mapping[str, Node]]) -> Content:
        things = self.content.things
        things.update({thing.name: copy.copy(thing) for thing in self.vocabulary.things})
        nodes = typed_declarations(self.vocabulary, declarations)
        for node in nodes:
            self._declare(node)
        played = {node.word.make.system for node in nodes if hasattr(node.word.make, "system")}
        for node in nodes:
            self.place = node.place
            self._doubtful = contexts_in_doubt(self.vocabulary, node.word, played)
            for objection in node.word.audit(node, self.nodes.get) if node.word.audit else ():
                raise ContentError(objection.message, self.place)
            try:
                made = self.build(node)
            except ContentError as error:
                raise ContentError(error.message, error.place or self.place) from None
            if "name" not in node:
                self.unnamed.append(made)
        for thing in things.values():
            thing.prepare(self.content)
        return self.content

    def _declare(self, node: TypedNode) -> None:
        """Create each thing empty, so that others can refer to it before it is filled in."""
        things = self.content.things
        if "name" in node:
            if node.name in things:
                raise ContentError(f"`{node.name}` is declared twice", node.place)
            things[node.name] = object.__new__(node.word.make)  # type: ignore[arg-type]
            things[node.name].name = node.name
            self.nodes[node.name] = node
        for member in self.vocabulary.naming_members[node.word]:
            if make := member.introduces:
                for name in node.names(member.key):
                    things.setdefault(name, make(name=name))

    def build(self, node: TypedNode) -> Any:
        """What a declaration, part or instruction becomes. A named thing is filled in where it stands."""
        arguments = self.arguments(node)
        if node.word.role == "declaration" and "name" in node:
            thing = self.content.things[node.name]
            node.word.make.__init__(thing, **arguments)  # type: ignore[call-arg]
            return thing
        return node.word.make(**arguments)

    def _inner(self, node: TypedNode) -> Any:
        word = node.word
        made = self.made[id(node.data)] = self.build(node)
        if word.role == "instruction" and word.where and word.where[0] in self._doubtful:
            return blamed_if_foreign(self.vocabulary, made, " ".join(word.leading), word.where[0], node.place)
        return made

    def arguments(self, node: TypedNode) -> dict[str, Any]:
        """What the word's `make` is called with. All that is within the node is linked meanwhile."""
        word, data = node.word, node.data
        outer = self.place, self.path, self.locals
        self.place = place = node.place
        if "name" in data:
            self.path = f"{self.path}.{node.name}".lstrip(".")
        arguments = {key: slot.link(self, data[key]) for key, slot in word.slots.items() if key in data}
        for key, slot in word.slots.items() if word.binds else ():
            if isinstance(slot, Local):
                self.locals += (arguments.pop(key, ""),)
        if word.body is not Body.NONE:
            body = Flow(self.path, *map(self._inner, node.body()), whole=word.body is Body.WHOLE, place=place)
            arguments["body"] = self.blocks[id(data)] = body
        for member in self.vocabulary.members[word].values():
            if member.into not in data or member.into in arguments:
                continue
            if member.role == "field":
                arguments[member.into] = member.slots[member.key].link(self, data[member.into])
            else:
                parts = tuple(map(self._inner, node.under(member.into)))
                arguments[member.into] = parts if member.many else parts[0]
        if "extras" in word.keywords:
            arguments["extras"] = {key: arguments.pop(key) for key in arguments.keys() - word.keywords}
        if "place" in word.keywords:
            arguments["place"] = place
        if "node" in word.keywords:
            arguments["node"] = node
        if "link" in word.keywords:
            arguments["link"] = self
        self.place, self.path, self.locals = outer
        return arguments

    def calling(self, flow: Flow) -> Step:
        """A step that calls a flow of one step, which a proof traces by itself. Play makes that one at once.

        So the flow's step must give any call that it returns locals of its own, and may not jump.
        """
        step, _ = flow.calls
        return step if self._takes_fast_paths else lambda state, env: (flow, env)

    def numbered(self, what: str) -> str:
        """A name for the next `what` here that edits elsewhere do not change, such as `once 1 in quay.B`."""
        key = f"in {self.path}"
        self._counts[what + key] = count = self._counts.get(what + key, 0) + 1
        return f"{what} {count} {key}"
