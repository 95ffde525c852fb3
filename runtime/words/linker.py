"""Turn a bundle's nodes into things and flows, once, when it is loaded."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Container, Sequence
from functools import cache, partial
from typing import Any

from ..kernel.errors import ContentError, Place
from ..kernel.flows import LOCALS, Env, Flow, Getter, Wording
from ..kernel.state import State
from ..kernel.text import Prose, Run
from ..kernel.things import STANDARD, Content, Passage, Thing
from .bounds import bounded
from .expressions import closure
from .slots import LARGEST, Local
from .strays import blamed_if_astray, contexts_in_doubt
from .vocabulary import Body, Node, Vocabulary, Word


@cache
def _takes_place(get: Getter) -> bool:
    """A value that can fail is told where it stands, as a word is."""
    return "place" in inspect.signature(get).parameters


def unkeyed(keyed: Node) -> tuple[str, Node]:
    """A node's word and its contents."""
    ((key, node),) = keyed.items()
    return key, node


class Linker:
    """Raises `ContentError` for what only a bundle that never met the compiler can contain."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.content = Content(verbs={verb.usage.split()[0]: verb.usage for verb in vocabulary.verbs})
        self.unnamed: list[Any] = []  # declarations without a name: the tests
        self.made: dict[int, Any] = {}  # each instruction and part, by the `id` of its node
        self.place = Place("", 0)
        self.path = ""  # the names that enclose the node in hand, such as `quay.B`
        self.locals: tuple[str, ...] = ()
        self._passage: int | None = None
        self._nodes: dict[str, Node] = {}
        self._counts: dict[str, int] = {}
        self._doubtful: Container[str] = ()  # the contexts that may not hold here

    def link(self, declarations: Sequence[Node]) -> Content:
        things = self.content.things
        things.update({thing.name: copy.copy(thing) for thing in self.vocabulary.things})
        nodes = [(self.vocabulary.declarations[key], node) for key, node in map(unkeyed, declarations)]
        for word, node in nodes:
            self._declare(word, node)
        played = {word.make.system for word, _ in nodes if hasattr(word.make, "system")}
        for word, node in nodes:
            self.place = Place(node["file"], node["line"])
            self._doubtful = contexts_in_doubt(word, played)
            for objection in word.audit(node, self._nodes.get) if word.audit else ():
                raise ContentError(objection.message, self.place)
            arguments = self._arguments(word, node)
            if "name" in node:
                word.make.__init__(things[node["name"]], **arguments)  # type: ignore[call-arg]
            else:
                self.unnamed.append(word.make(**arguments))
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
            self._nodes[node["name"]] = node
        for key, member in self.vocabulary.members[word].items():
            if key in node and (make := member.introduces):
                for name in node[key]:
                    things.setdefault(name, make(name=name))

    def _made(self, words: dict[str, Word], keyed: Node) -> Any:
        key, node = unkeyed(keyed)
        made = self.made[id(node)] = words[key].make(**self._arguments(words[key], node))
        return made

    def _step(self, keyed: Node) -> Any:
        step = self._made(self.vocabulary.instructions, keyed)
        if self._doubtful:
            key, node = unkeyed(keyed)
            word = self.vocabulary.instructions[key]
            return self._watched(step, " ".join(word.leading), word.where, node["line"])
        return step

    def _watched(self, running: Any, name: str, where: Sequence[str], line: int) -> Any:
        if where and where[0] in self._doubtful:
            return blamed_if_astray(running, name, where[0], Place(self.place.file, line))
        return running

    def _arguments(self, word: Word, node: Node) -> dict[str, Any]:
        outer = self.place, self.path, self.locals, self._passage
        self.place = place = Place(self.place.file, node["line"])
        if "name" in node:
            self.path = f"{self.path}.{node['name']}".lstrip(".")
        arguments = {key: slot.link(self, node[key]) for key, slot in word.slots.items() if key in node}
        for key, slot in word.slots.items():
            if isinstance(slot, Local):
                self.locals += (arguments.pop(key),)
        body = None if word.body is Body.NONE else Flow(self.path, whole=word.body is Body.WHOLE, place=place)
        if word.role != "instruction":
            self._note_passage(word, node, body)
        if body:
            body.fill(*[self._step(keyed) for keyed in node.get("body", ())])
            arguments["body"] = body
        members = self.vocabulary.members[word]
        for member in members.values():
            if (data := node.get(member.into)) is None or member.into in arguments:
                continue
            if member.role == "field":
                arguments[member.into] = member.slots[member.key].link(self, data)
            elif member.many:
                arguments[member.into] = tuple(self._made(members, keyed) for keyed in data)
            else:
                arguments[member.into] = self._made(members, data)
        if "extras" in word.keywords:
            arguments["extras"] = {key: arguments.pop(key) for key in arguments.keys() - word.keywords}
        arguments |= {key: value for key, value in (("place", place), ("link", self)) if key in word.keywords}
        self.place, self.path, self.locals, self._passage = outer
        return arguments

    def _note_passage(self, word: Word, node: Node, body: Flow | None) -> None:
        passages = self.content.passages
        outer = None if self._passage is None else passages[self._passage]
        owner, contexts = (outer.owner, outer.contexts) if outer else (self.path, word.opens)
        text = node.get("text") or node.get("texts") or node.get("results") or ""
        text = text if isinstance(text, str) else ", ".join(one for one in text if isinstance(one, str))
        what = (
            f"{word.leading[0]} {self.path}"
            if "name" in node
            else f"{word.key} {text}".strip() + f" in {self.path}"
        )
        # A pattern's block runs as part of other cards, and that of a power that only reacts never does.
        runs = word.key != "card" and "reactions" not in node and not owner.startswith(STANDARD)
        passages.append(
            Passage(
                what,
                self.place,
                body if runs else None,
                self._passage,
                owner,
                () if word.borrows_context and not outer else contexts,
            )
        )
        self._passage = len(passages) - 1

    # For slots and words

    def numbered(self, what: str) -> str:
        """A name for the next `what` here that edits elsewhere do not change, such as `once 1 in quay.B`."""
        key = f"in {self.path}"
        self._counts[what + key] = count = self._counts.get(what + key, 0) + 1
        return f"{what} {count} {key}"

    def thing(self, name: str, kinds: Sequence[str] = ()) -> Any:
        return _thing(self.content, name, kinds, self.place)

    def target(self, data: Any, kinds: Sequence[str]) -> Callable[[State, Env], Thing]:
        if isinstance(data, str):
            thing: Thing = self.thing(data, kinds)
            return lambda state, env: thing
        name, place = self.expression(data), self.place
        return lambda state, env: _thing(state.content, name(state, env), kinds, place)

    def invocation(self, name: str, arguments: Sequence[Any], kinds: Sequence[str]) -> tuple[Any, Getter]:
        """The thing, and a function that gives the locals to run it with."""
        thing, getters = self.thing(name, kinds), [self.expression(argument) for argument in arguments]
        if len(getters) != len(self._nodes[name].get("parameters", ())):
            raise ContentError(f"`{name}` is given the wrong number of values", self.place)
        if all(isinstance(one, int | str) for one in arguments):  # as in `exactly(3)`
            constants = tuple(arguments)
            return thing, lambda state, env: env[:LOCALS] + constants
        return thing, lambda state, env: (*env[:LOCALS], *[get(state, env) for get in getters])

    def expression(self, data: Any) -> Getter:
        get = closure(self, data)
        if not isinstance(data, list):
            if isinstance(data, int) and abs(data) > LARGEST:
                raise ContentError(f"a number may not exceed {LARGEST:,}", self.place)
            return get
        get = bounded(get, data, self._nodes, self.place)
        match data:
            case ["value", key] if _takes_place(get):
                return partial(get, place=self.place)  # type: ignore[call-arg]
            case ["value", key] if self._doubtful:
                value = self.vocabulary.values_of[""][key]
            case ["member", of, key, _] | ["each", _, _, ["member", of, key, _]] if self._doubtful:
                value = self.vocabulary.values_of[of][key]
            case _:
                return get
        return self._watched(get, value.name, value.where, self.place.line)  # type: ignore[no-any-return]

    def wording(self, data: Any) -> Wording:
        pieces = [{"text": data}] if isinstance(data, str) else data
        if not any("value" in piece for piece in pieces):
            prose: Prose = tuple(Run(piece["text"], piece.get("style", "")) for piece in pieces)
            return lambda state, env: prose
        getters = [
            (
                self.expression(piece["value"] if "value" in piece else ["text", piece["text"]]),
                piece.get("style", ""),
            )
            for piece in pieces
        ]
        return lambda state, env: tuple([Run(str(get(state, env)), style) for get, style in getters])


def _thing(content: Content, name: str, kinds: Sequence[str], place: Place) -> Thing:
    thing = content.things.get(name)
    if thing is None:
        raise ContentError(f"nothing is called `{name}`", place)
    if kinds and not thing.kind.fits(kinds):
        raise ContentError(f"the {thing.kind.name} `{thing.word}` cannot be used here", place)
    return thing
