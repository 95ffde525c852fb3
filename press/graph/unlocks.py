"""Read from a bundle what gives what, and on which conditions.

It goes by the slots: a word gives what its `Reference` says that it gives, and runs what it calls.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any, NamedTuple, TypeAlias

from ...runtime.kernel.things import STANDARD, Kind
from ...runtime.language import VOCABULARY
from ...runtime.words import slots
from ...runtime.words.nodes import declarations, filled_slots, inner_nodes
from ...runtime.words.vocabulary import Node, Word
from .needs import NOTHING, Bindings, Conditions, Needs, bound, mentioned

PLAYABLE, TAG, COUNTER, ENDING, LOCATION = "playable", "tag", "counter", "ending", "location"
_CARD = "story card"

Gifts: TypeAlias = dict[str, Needs]


class Gift(NamedTuple):
    card: str  # the letter of the location's card that gives it, if one does
    thing: str
    needs: Needs


@dataclass
class Spot:
    """Something that has a place on the map."""

    kind: str
    label: str
    note: str = ""  # an ending's result, or the word for what is played
    is_fixture: bool = False  # it is simply there, as a host is, and no step of the story
    gifts: list[Gift] = field(default_factory=list)
    cards: dict[str, str] = field(default_factory=dict)  # the title of each letter
    members: list[str] = field(default_factory=list)  # what has a tag


def story_map(bundle: Mapping[str, Any]) -> dict[str, Spot]:
    """Every spot by its name, in the order of the source."""
    return _Reader(bundle).read()


def _is_step(kind: Kind | None) -> bool:
    """Whether a thing of this kind is a step of the story, and not a block that others run."""
    return bool(kind and (kind.never_given or kind.fits((COUNTER, ENDING, PLAYABLE))))


def _joined(ways: Iterable[tuple[str, Needs]]) -> Gifts:
    gifts: Gifts = {}
    for thing, needs in ways:
        gifts[thing] = gifts[thing] | needs if thing in gifts else needs
    return gifts


class _Reader:
    def __init__(self, bundle: Mapping[str, Any]) -> None:
        self.declared = {
            n["name"]: (w, n) for w, n in declarations(VOCABULARY, bundle) if w.kind and "name" in n
        }
        self.spots = {name: _spot(word, node) for name, (word, node) in self.declared.items()}
        self.steps = {
            name
            for name, (word, _) in self.declared.items()
            if _is_step(word.kind) and not name.startswith(STANDARD)
        }
        self.shared_parts: dict[str, list[tuple[Word, Node]]] = defaultdict(list)  # a host's interactions
        for word, node in self.declared.values():
            for inner_word, inner in inner_nodes(VOCABULARY, word, node):
                if inner_word.shares_name:
                    self.shared_parts[inner["name"]].append((inner_word, inner))
        self.conditions = Conditions(
            {name: node for name, (_, node) in self.declared.items()},
            lambda name: name in self.steps and self.spots[name].kind == COUNTER,
        )
        self.called: dict[object, Gifts] = {}

    def read(self) -> dict[str, Spot]:
        for name, (word, node) in self.declared.items():
            # What a routine or a deck gives is shown where it is run or drawn from.
            if name in self.steps or not (word.borrows_context or word.key == "deck"):
                self._fill(self.spots[name], word, node)
        return {name: spot for name, spot in self.spots.items() if name in self.steps or spot.gifts}

    def _fill(self, spot: Spot, word: Word, node: Node) -> None:
        ways = _joined(self._gifts(word, node, {}))
        spot.gifts += [Gift("", thing, needs) for thing, needs in ways.items()]
        for card_word, card in inner_nodes(VOCABULARY, word, node):
            if card_word.key == _CARD:
                pattern = self.declared.get(card.get("pattern", ""), (word, {}))[1]
                spot.cards[card["name"]] = card.get("title") or pattern.get("title", "")
                seal = {"sealed": pattern["sealed"]} if "sealed" in pattern else {}
                ways = _joined(self._gifts(card_word, seal | card, {}))
                spot.gifts += [Gift(card["name"], thing, needs) for thing, needs in ways.items()]
        for key, member in VOCABULARY.members[word].items():
            if member.introduces and member.introduces.kind.name == TAG:
                for tag in node.get(key, ()):
                    self.spots.setdefault(tag, Spot(TAG, f"any {tag}")).members.append(node["name"])
                    self.steps.add(tag)

    def _gifts(self, word: Word, node: Node, bindings: Bindings) -> Iterator[tuple[str, Needs]]:
        """Each way in which the node gives something."""
        guard, inner_bindings = self._guard(word, node, bindings), dict(bindings)
        for key, slot in filled_slots(VOCABULARY, word, node):
            if isinstance(slot, slots.Local):
                inner_bindings[node[key]] = mentioned(node.get(slot.slot), bindings)
            for thing, needs in self._through(word, slot, node[key], bindings):
                yield thing, guard & needs
        # `elif` and `else` are reached only where the conditions before them have failed.
        failed = self._failure(node, bindings)
        for inner_word, inner in inner_nodes(VOCABULARY, word, node):
            if inner_word.key != _CARD and not inner_word.shares_name:
                before = failed if inner_word.follows else guard
                yield from (
                    (thing, before & needs) for thing, needs in self._gifts(inner_word, inner, inner_bindings)
                )
                failed &= self._failure(inner, bindings) if inner_word.follows else NOTHING

    def _failure(self, node: Node, bindings: Bindings) -> Needs:
        return self.conditions.needs(node.get("condition"), bindings, holds=False)

    def _guard(self, word: Word, node: Node, bindings: Bindings) -> Needs:
        """What the node asks for before anything in it happens."""
        guard = NOTHING
        for seal in node.get("sealed", {}).values():
            guard &= self.conditions.needs(seal["condition"], bindings)
        for key, slot in filled_slots(VOCABULARY, word, node):
            one, data = slot.of if isinstance(slot, slots.Many) else slot, node[key]
            if isinstance(slot, slots.Expression) and slot.type in (slots.TRUTH, slots.ANY):
                guard &= self.conditions.needs(data, bindings)
            elif isinstance(slot, slots.Price):
                ways = (frozenset(due["of"] for due in way) for way in data)
                guard &= reduce(or_, (Needs(way, way) for way in ways))
            elif key == "clue":
                guard &= Needs(clues=frozenset(data))
            elif word.leading[:1] == ["on"] and isinstance(one, slots.Reference):
                guard &= Needs.one_of(frozenset(data if one is not slot else [data]))
        return guard

    def _through(
        self, word: Word, slot: slots.Slot, data: Any, bindings: Bindings
    ) -> Iterator[tuple[str, Needs]]:
        """What is given by the names in one slot."""
        if isinstance(slot, slots.Many | slots.Cards):
            for item in data:
                yield from self._through(word, slot.of, item, bindings)
        elif isinstance(slot, slots.Mention):
            for index, (part_word, part) in enumerate(self.shared_parts[data] if slot.calls else ()):
                yield from self._call((data, index), part_word, part, {}).items()
        elif isinstance(slot, slots.Reference):
            thing, *arguments = data if isinstance(slot, slots.Invocation) else [data]
            for name in sorted(mentioned(thing, bindings) & self.declared.keys()):
                callee_word, callee = self.declared[name]
                if name not in self.steps:
                    if slot.calls:
                        yield from self._call(
                            name, callee_word, callee, bound(callee, arguments, bindings)
                        ).items()
                elif slot.gives or slot.calls or self._is_moved_on(name, word):
                    yield name, NOTHING

    def _is_moved_on(self, name: str, word: Word) -> bool:
        """A counter counts whether it goes up or down, and a chapter leads to its clocks."""
        kind = self.spots[name].kind
        return kind == PLAYABLE or (kind == COUNTER and word.role == "instruction")

    def _call(self, name: object, word: Word, node: Node, bindings: Bindings) -> Gifts:
        key = name, *bindings.items()
        if key not in self.called:
            self.called[key] = {}  # a bundle that never met the compiler may hold a cycle
            self.called[key] = _joined(self._gifts(word, node, bindings))
        return self.called[key]


def _spot(word: Word, node: Node) -> Spot:
    assert word.kind
    kind = PLAYABLE if word.kind.fits((PLAYABLE,)) else word.kind.name
    return Spot(
        kind,
        node.get("title") or node["name"],
        word.key if kind == PLAYABLE else node.get("result", ""),
        not _is_step(word.kind),
    )
