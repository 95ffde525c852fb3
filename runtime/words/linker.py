"""Turn a bundle's nodes into things and flows, once, when it is loaded."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from ..kernel.errors import ContentError, Place
from ..kernel.flows import Flow
from ..kernel.things import Content
from .closures import ExpressionLinker
from .foreign_words import blamed_if_foreign, contexts_in_doubt
from .nodes import unkeyed as unkeyed
from .slots import Local
from .vocabulary import Body, Node, Vocabulary, Word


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

    def link(self, declarations: Sequence[Node]) -> Content:
        things = self.content.things
        things.update({thing.name: copy.copy(thing) for thing in self.vocabulary.things})
        nodes = [(self.vocabulary.declarations[key], node) for key, node in map(unkeyed, declarations)]
        for word, node in nodes:
            self._declare(word, node)
        played = {word.make.system for word, _ in nodes if hasattr(word.make, "system")}
        for word, node in nodes:
            self.place = Place(node["file"], node["line"])
            self._doubtful = contexts_in_doubt(self.vocabulary, word, played)
            for objection in word.audit(node, self.nodes.get) if word.audit else ():
                raise ContentError(objection.message, self.place)
            try:
                made = self.build(word, node)
            except ContentError as error:
                raise ContentError(error.message, error.place or self.place) from None
            if "name" not in node:
                self.unnamed.append(made)
        for thing in things.values():
            thing.prepare(self.content)
        return self.content

    def _declare(self, word: Word, node: Node) -> None:
        """Create each thing empty, so that others can refer to it before it is filled in."""
        things = self.content.things
        if "name" in node:
            if node["name"] in things:
                raise ContentError(f"`{node['name']}` is declared twice", Place(node["file"], node["line"]))
            things[node["name"]] = object.__new__(word.make)  # type: ignore[arg-type]
            things[node["name"]].name = node["name"]
            self.nodes[node["name"]] = node
        for key, member in self.vocabulary.members[word].items():
            if key in node and (make := member.introduces):
                for name in node[key]:
                    things.setdefault(name, make(name=name))

    def build(self, word: Word, node: Node) -> Any:
        """What a declaration, part or instruction becomes. A named thing is filled in where it stands."""
        arguments = self.arguments(word, node)
        if word.role == "declaration" and "name" in node:
            thing = self.content.things[node["name"]]
            word.make.__init__(thing, **arguments)  # type: ignore[call-arg]
            return thing
        return word.make(**arguments)

    def _inner(self, words: Mapping[str, Word], keyed: Node) -> Any:
        ((key, node),) = keyed.items()
        word = words[key]
        made = self.made[id(node)] = self.build(word, node)
        if word.role == "instruction" and word.where and word.where[0] in self._doubtful:
            place = Place(self.place.file, node["line"])
            return blamed_if_foreign(self.vocabulary, made, " ".join(word.leading), word.where[0], place)
        return made

    def arguments(self, word: Word, node: Node) -> dict[str, Any]:
        """What the word's `make` is called with. All that is within the node is linked meanwhile."""
        outer = self.place, self.path, self.locals
        self.place = place = Place(self.place.file, node["line"])
        if "name" in node:
            self.path = f"{self.path}.{node['name']}".lstrip(".")
        arguments = {key: slot.link(self, node[key]) for key, slot in word.slots.items() if key in node}
        for key, slot in word.slots.items() if word.binds else ():
            if isinstance(slot, Local):
                self.locals += (arguments.pop(key),)
        body = None if word.body is Body.NONE else Flow(self.path, whole=word.body is Body.WHOLE, place=place)
        if body:
            body.fill(*[self._inner(self.vocabulary.instructions, keyed) for keyed in node.get("body", ())])
            arguments["body"] = self.blocks[id(node)] = body
        members = self.vocabulary.members[word]
        for member in members.values():
            if (data := node.get(member.into)) is None or member.into in arguments:
                continue
            if member.role == "field":
                arguments[member.into] = member.slots[member.key].link(self, data)
            elif member.many:
                arguments[member.into] = tuple(self._inner(members, keyed) for keyed in data)
            else:
                arguments[member.into] = self._inner(members, data)
        if "extras" in word.keywords:
            arguments["extras"] = {key: arguments.pop(key) for key in arguments.keys() - word.keywords}
        if "place" in word.keywords:
            arguments["place"] = place
        if "link" in word.keywords:
            arguments["link"] = self
        self.place, self.path, self.locals = outer
        return arguments

    def numbered(self, what: str) -> str:
        """A name for the next `what` here that edits elsewhere do not change, such as `once 1 in quay.B`."""
        key = f"in {self.path}"
        self._counts[what + key] = count = self._counts.get(what + key, 0) + 1
        return f"{what} {count} {key}"
