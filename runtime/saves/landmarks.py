"""What a save can name: declarations, their named parts such as `quay.B`, and each `once`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from ..common.control import Once
from ..common.pictures import FOR_SHOW
from ..kernel.things import STANDARD, Content
from .marks import Fingerprint, hashed, words_in

NAME_HASH = 5  # characters

_TEXTS = ("title", "text", "texts")
_IGNORED = ("name", "line", "file", "known_as", *FOR_SHOW)


def parent_of(path: str) -> str:
    """`quay.B` for `once 1 in quay.B`, `quay` for that, and nothing for a declaration."""
    return path.rpartition(" ")[2] if " " in path else path.rpartition(".")[0]


def declaration_of(path: str) -> str:
    """`quay` for `quay.B`, and for `the crystal on quay`."""
    return path.rpartition(" ")[2].partition(".")[0]


def hashes_in(roll: str) -> set[str]:
    return {roll[at : at + NAME_HASH] for at in range(0, len(roll), NAME_HASH)}


class BareLine(NamedTuple):
    """One line, without its block."""

    word: str
    values: list[object]  # the names, numbers and operators in it
    words: list[str]


@dataclass
class Landmark:
    path: str
    kind: str
    statements: list[BareLine] = field(default_factory=list)  # all within it, and for a `once` around it
    parts: list["Landmark"] = field(default_factory=list)


class Landmarks:
    """Those of one content. Each is worked out when it is first asked for, since a save names few."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._nodes = {
            node["name"]: (word, node)
            for keyed in content.declarations
            for word, node in keyed.items()
            if not node.get("name", STANDARD).startswith(STANDARD)
        }
        self._landmarks: dict[str, Landmark] = {}
        self._uses: dict[str, dict[str, set[str]]] = {}  # in each declaration, of each name
        self._places: dict[str, set[str]] = defaultdict(set)  # of each name, in the lists visited
        self._marks: dict[str, Fingerprint] = {}

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Of each declaration, by name."""
        return {name: word for name, (word, _) in self._nodes.items()}

    @cached_property
    def digest(self) -> str:
        """The same for content that has not been edited."""
        return hashed("".join(self._written.values()))

    @cached_property
    def roll(self) -> str:
        """A short hash of each declared name, to tell later which names are new."""
        return "".join(sorted(hashed(name)[:NAME_HASH] for name in self._nodes))

    def has(self, path: str) -> bool:
        """Whether it is within one of the writer's own declarations."""
        return declaration_of(path) in self._nodes

    def parts(self, path: str) -> list[str]:
        return [part.path for part in self._landmark(path).parts]

    def with_parts(self, paths: Iterable[str]) -> Iterator[str]:
        """These, and all that is within them."""
        for path in paths:
            yield path
            yield from self.with_parts(self.parts(path))

    def noted(self, paths: Iterable[str]) -> dict[str, Any]:
        """What `Edits` needs to find these again."""
        return {
            "digest": self.digest,
            "language": self._content.tr.language,
            "names": self.roll,
            "marks": {path: str(self.mark(path)) for path in paths},
        }

    def mark(self, path: str, aliases: Mapping[str, str] | None = None) -> Fingerprint:
        """With `aliases`, as it would be if those names had not been changed."""
        if aliases:
            return self._mark(path, aliases)
        if path not in self._marks:
            self._marks[path] = self._mark(path, {})
        return self._marks[path]

    def _mark(self, path: str, aliases: Mapping[Any, str]) -> Fingerprint:
        landmark = self._landmark(path)
        rules = [use for user in self._users.get(path, ()) for use in sorted(self._uses_in(user)[path])]
        for word, values, _ in landmark.statements:
            rules += [word] * (word != landmark.kind)
            rules += [f"{word} {aliases.get(value, value)}" for value in values if value != path]
        words = [word for one in landmark.statements for word in one.words]
        return Fingerprint.of(landmark.kind, rules, words, sorted(self._places[path]))

    @cached_property
    def _written(self) -> dict[str, str]:
        return {name: repr(node) for name, (_, node) in self._nodes.items()}

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        """The declarations that may mention each name. Searching their text is far quicker than a walk."""
        users = defaultdict(list)
        for user, text in self._written.items():
            for name in set(re.findall(r"'(\w+)'", text)):
                if name != user and name in self._nodes:
                    users[name].append(user)
        return users

    def _landmark(self, path: str) -> Landmark:
        self._uses_in(declaration_of(path))
        return self._landmarks[path]

    def _uses_in(self, name: str) -> dict[str, set[str]]:
        if name not in self._uses:
            self._uses[name] = defaultdict(set)
            self._visit(*self._nodes[name], Landmark("", ""), [], self._uses[name])
        return self._uses[name]

    def _visit(
        self, word: str, node: Any, owner: Landmark, around: list[BareLine], uses: dict[str, set[str]]
    ) -> list[BareLine]:
        """Note the landmarks and the uses within a node, and return all of its statements."""
        statement, inner = _taken_apart(word, node)
        landmark = None
        if "name" in node:
            landmark = Landmark(f"{owner.path}.{node['name']}".lstrip("."), word)
        elif isinstance(step := self._content.made.get(id(node)), Once):
            landmark = Landmark(self._content.variables[step.done].name, word, around.copy())
        if landmark:
            owner.parts.append(self._landmarks.setdefault(landmark.path, landmark))
        owner, around = (landmark, []) if landmark and "name" in node else (owner, [*around, statement])
        for value in statement.values:
            if isinstance(value, str):
                uses[value] |= {f"by {word}", f"by {word} in {owner.path}"}
        for place, name in self._listed(statement):
            self._places[name].add(f"{word} {place}")
        statements = [statement]
        for pair in inner:
            statements += self._visit(*pair, owner, around, uses)
        if landmark:
            landmark.statements += statements
        return statements

    def _listed(self, statement: BareLine) -> Iterator[tuple[int, str]]:
        """Names that stand with others of their kind. Their places may be all that tells them apart."""
        by_kind = defaultdict(list)
        for value in statement.values:
            if isinstance(value, str) and value in self.kinds:
                by_kind[self.kinds[value]].append(value)
        for names in by_kind.values():
            yield from enumerate(names) if len(names) > 1 else ()


@lru_cache(maxsize=2)
def landmarks_of(content: Content) -> Landmarks:
    return Landmarks(content)


def _taken_apart(word: str, node: Mapping[str, Any]) -> tuple[BareLine, list[tuple[str, Any]]]:
    """The node's own line, and the nodes directly within it."""
    statement = BareLine(word, [], [])
    inner: list[tuple[str, Any]] = []
    for key in sorted(node.keys() - _IGNORED):
        for leaf in _leaves(node[key], is_text=key in _TEXTS):
            if isinstance(leaf, dict):
                inner += leaf.items()
            elif isinstance(leaf, list):
                statement.words.extend(leaf)
            else:
                statement.values.append(leaf)
    return statement, inner


def _leaves(data: Any, *, is_text: bool) -> Iterator[Any]:
    """Inner nodes, the words of each text as a list, and plain values."""
    match data:
        case str() if is_text or " " in data:
            yield words_in(data)
        case {"text": str(text)}:
            yield words_in(text)
        case dict() if not all(isinstance(one, dict) for one in data.values()):
            yield from _leaves([*data.keys(), *data.values()], is_text=is_text)
        case ["*" | "/" | "%" as operator, left, right, int()]:  # the last is its line
            yield from _leaves([operator, left, right], is_text=is_text)
        case list():
            for one in data:
                yield from _leaves(one, is_text=is_text)
        case _:
            yield data
