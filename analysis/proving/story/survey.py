"""What can be told of a bundle without running it."""

from collections.abc import Iterator, Sequence
from typing import Any

from ....runtime.kernel.things import STANDARD
from ....runtime.words.linker import unkeyed
from ....runtime.words.vocabulary import Node

AZRAK = STANDARD + "azrak"

_OF_MISSIONS = ("mission", "host", "location", "item", "token", "mystery", "spell")
_PASSIVE = (None, "location", "host", "mission")  # to name these runs nothing
_WORDING = ("text", "known_as", "title", "texts", "score", "file")
_NO_STORY = ("say", "shuffle", "free_update", "redraw")
_MAY_ASK = ("free_update", "redraw", "do", "shared")
_CHANGES = ("set", "set to", "clear", "gain", "lose", "seize", "end")
_HEADCOUNTS = {"agents", "others", "rivals", "present"}
_NO_BRANCHES = ("sealed", "stay", "only_if", "amount", "value", "life", "difficulty")
_WRAPPERS = ("if", "elif", "else", "once", "as", "each agent", "each rival", "fateful")


def pieces(data: Any) -> Iterator[Any]:
    """The data and all that is in it, but for wording."""
    pile = [data]
    while pile:
        yield (piece := pile.pop())
        if isinstance(piece, dict):
            pile += [value for key, value in reversed(piece.items()) if key not in _WORDING]
        elif isinstance(piece, list) and piece[:1] != ["text"]:
            pile += reversed(piece)


def values_in(data: Any) -> set[str]:
    """The built-in values that an expression reads, such as `vortex`."""
    found = set()
    for piece in pieces(data):
        match piece:
            case ["value", str(key)] | ["member", _, str(key), _]:
                found.add(key.split()[0])
    return found


class Survey:
    def __init__(self, declarations: Sequence[Node]) -> None:
        named = [(key, node) for key, node in map(unkeyed, declarations) if "name" in node]
        self.nodes = {node["name"]: node for _, node in named}
        self.kinds = {node["name"]: key for key, node in named}
        self.in_the_mission = self._drawn_in(
            [name for name, key in self.kinds.items() if key in _OF_MISSIONS]
        )
        elsewhere = {name for owner, node in self.nodes.items() for name in self.names(node) if name != owner}
        self.in_the_mission |= self.nodes.keys() - elsewhere
        self.unread = {name for name, key in self.kinds.items() if key == "counter"}
        self.keeps_something = any(node.get("kept") for node in self.nodes.values())
        self.penalty = 0  # the most that `bonus` can take off a check
        self.runs = 1  # how many runs the mission can tell apart
        self.minds_the_fainted = False  # something other than an instruction's condition asks who is present
        for piece in pieces(list(self.nodes.values())):
            self._note(piece)
        self._idle: dict[int, bool] = {}

    def _note(self, piece: Any) -> None:
        if isinstance(piece, dict) and not self.minds_the_fainted:
            self.minds_the_fainted = self.counts_heads([piece[key] for key in _NO_BRANCHES if key in piece])
        match piece:
            case ["read", str(name), *_] | {"of": str(name)} | {"seize": {"what": name}}:
                self.unread.discard(name)
            case {"bonus": {"amount": amount}}:
                self.penalty += max(0, -amount) if isinstance(amount, int) else 99
            case (
                {"condition": data} | {"only_if": data} | {"amount": data} | {"value": data} | {"life": data}
            ):
                if "run" in values_in(data):
                    numbers = [one for one in pieces(data) if type(one) is int]
                    self.runs = max(self.runs, max(numbers) + 1 if isinstance(data, list) and numbers else 99)
            case {"difficulty": data} | {"reached": data} if "run" in values_in(data):
                self.runs = 99

    def counts_heads(self, data: Any) -> bool:
        """Whether an expression asks who is present, itself or through a rule."""
        parts, seen = [data], set[str]()
        for part in parts:
            rules = {name for name in self.names(part) if self.kinds[name] == "rule"} - seen
            parts += [self.nodes[name] for name in rules]
            seen |= rules
        return not _HEADCOUNTS.isdisjoint(values_in(parts))

    def names(self, data: Any) -> list[str]:
        """The declarations that the data mentions."""
        found = (piece for piece in pieces(data) if isinstance(piece, str) and piece in self.nodes)
        return list(dict.fromkeys(found))

    def _drawn_in(self, names: list[str]) -> set[str]:
        found = set(names)
        while names:
            new = [name for name in self.names(self.nodes[names.pop()]) if name not in found]
            found.update(new)
            names += new
        return found

    def drawn_in_by(self, node: Node) -> set[str]:
        """What a block names, and what the routines, events and cards among that name in turn."""
        found: set[str] = set()
        pile = [node]
        while pile:
            names = {one for one in pieces(pile.pop()) if isinstance(one, str)} & self.nodes.keys()
            pile += [self.nodes[one] for one in names - found if self.kinds.get(one) not in _PASSIVE]
            found |= names
        return found

    def deals_damage(self, node: Node) -> bool:
        blocks = [
            node,
            *(self.nodes[one] for one in self.drawn_in_by(node) if self.kinds.get(one) == "routine"),
        ]
        return any(isinstance(piece, dict) and "damage" in piece for piece in pieces(blocks))

    def tells_the_story(self, clock: Node) -> bool:
        """Whether a clock's rules, apart from its own block, read or change anything beyond the clock."""
        rules = {key: value for key, value in clock.items() if key not in ("body", "name")}
        names = self.drawn_in_by(rules)
        if any(self.kinds[name] in ("flag", "counter", "item", "token", "mystery") for name in names):
            return True
        parts = [rules, *(self.nodes[name] for name in names)]
        return any(
            isinstance(piece, dict) and not piece.keys().isdisjoint(_CHANGES) for piece in pieces(parts)
        )

    def is_idle(self, keyed: Node, *, beside_azrak: bool = False) -> bool:
        """Whether an instruction leaves the story as it is, whatever happens.

        With `beside_azrak`, so do a `bonus` and an offer that costs only azrak.
        """
        key, node = unkeyed(keyed)
        if key in _NO_STORY or (key == "bonus" and beside_azrak):
            return True
        if key in ("gain", "lose", "set to"):
            return node.get("what", node.get("target")) in (AZRAK, *self.unread)
        if key == "do":
            name = node["routine"][0]
            if id(node) not in self._idle:
                self._idle[id(node)] = False  # in a bundle that never met the compiler, it may call itself
                self._idle[id(node)] = all(map(self.is_idle, self.nodes[name].get("body", ())))
            return self._idle[id(node)]
        if key in _WRAPPERS or (beside_azrak and key == "may"):
            return self.has_idle_block(node, beside_azrak=beside_azrak)
        return False

    def may_ask(self, keyed: Node) -> bool:
        """Whether a real game may wait for a move within an idle instruction."""
        return any(
            piece == AZRAK or (isinstance(piece, dict) and not piece.keys().isdisjoint(_MAY_ASK))
            for piece in pieces(keyed)
        )

    def has_idle_block(self, node: Node, *, beside_azrak: bool) -> bool:
        dues = [due["of"] for way in node.get("price") or node.get("cost", ()) for due in way]
        inner = [*node.get("body", ()), *node.get("branches", ()), *filter(None, [node.get("otherwise")])]
        return set(dues) <= {AZRAK} and all(self.is_idle(one, beside_azrak=beside_azrak) for one in inner)
