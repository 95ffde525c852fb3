"""Link a bundle for tracing: the same words, with pauses between them and marks on the content."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from ....runtime import Move, Place, State
from ....runtime.common.prices import Cost, Way
from ....runtime.kernel.flows import STOP, Env, Flow, Getter, Question, Result, Wording
from ....runtime.kernel.machine import TABLE
from ....runtime.language import VOCABULARY
from ....runtime.missions.items import Item, Tag
from ....runtime.words.expressions import Expr
from ....runtime.words.linker import Linker, unkeyed
from ....runtime.words.slots import Many, Reference
from ....runtime.words.vocabulary import Node, Word
from .expressions import as_lists, for_tracing, is_list_of_items, one_of_the_items
from .state import Story
from .survey import AZRAK, Survey
from .terms import Tone

_ONE_BY_ONE = {"take": "things", "remove": "things", "put_back": "things", "reveal": "locations"}
_MARKED = {
    **dict.fromkeys(("item", "token", "mystery"), "item"),
    **dict.fromkeys(("option", "may", "answer"), "option"),
    "location": "location",
    "story card": "card",
    "ending": "ending",
}
_GUARDS = ("condition", "price", "cost", "only_if", "sealed", "clue", "needs")
_FOR_THOSE_PRESENT = ("each agent", "each rival", "as")


@dataclass(eq=False)
class Mark:
    """Something that a game may come to: a location, card, item, option or ending."""

    kind: str
    name: str
    place: Place
    within: Mark | None = None
    needs: tuple[str, ...] = ()  # what its own seal, condition, price or clues name


class Source(NamedTuple):
    """An instruction that brings something into play."""

    place: Place
    within: Mark | None
    needs: tuple[str, ...]  # what the conditions and prices around it name


@dataclass(eq=False)
class Pause(Question):
    """Stands before each instruction. The machine stops at any question, so a trace can end here."""

    place: Place | None = None
    may_wait: bool = True  # a real game may wait here, with a question that is no part of the story

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return None


def paused(name: str, *steps: Any, **options: Any) -> Flow:
    return Flow(name, *[one for step in steps for one in (Pause(), step)], **options)


class Chance(Question):
    """Stands in for `play CLOCK`: the attempt may pass or fail."""

    def __init__(self, played: Any) -> None:
        self.played = played


class _Price(Cost):
    def open_ways(self, state: Any, seat: int) -> list[Way]:
        def ways() -> tuple[Way, ...]:
            return tuple(Cost.open_ways(self, state, seat))

        return list(state.known_in_any_order((self, self.shared or seat), ways))

    def can_pay(self, state: Any, seat: int) -> bool:
        return not self.ways or bool(self.open_ways(state, seat))


@dataclass(eq=False)
class Linked:
    """What the linker has learnt beside the content."""

    marks: dict[str, Mark] = field(default_factory=dict)
    sources: dict[str, list[Source]] = field(default_factory=dict)
    idle: set[Flow] = field(default_factory=set)  # the reactions and uses that only touch azrak and checks
    # What the card around each conflict has to do with; and each use, unless it deals damage.
    concerns: dict[Any, set[str]] = field(default_factory=dict)
    compared: set[str] = field(default_factory=set)  # things whose share between the agents a condition reads


class StoryLinker(Linker):
    def __init__(self, declarations: Sequence[Node]) -> None:
        super().__init__(VOCABULARY)
        self.survey = Survey(declarations)
        self.linked = Linked()
        self.is_for_several = False
        self._within: Mark | None = None
        self._needs: tuple[str, ...] = ()
        self._offers: dict[Mark, Node] = {}  # the `else` of each `may` that has one
        self._is_marked = True
        self._wholes: list[Node] = []  # the declaration in hand, and the card or other part of it
        self.link([_one_by_one(keyed) for keyed in declarations if "test" not in keyed])
        azrak: Any = self.content.things[AZRAK]
        azrak.lose = azrak.gain = lambda state, env, amount: None
        for tag in self.content.every(Tag):
            tag.held_by = partial(_held_of, tag)

    def doubt(self, story: Story) -> str:
        """Why the story may lack something that a game can do, if it may."""
        things: dict[str, Any] = self.content.things
        if story.unpassed:
            return f"no game was found that passes the clock `{min(story.unpassed)}`"
        for name in sorted(story.pooled):
            if not self.linked.compared.isdisjoint([name, *(tag.name for tag in things[name].tags)]):
                return f"`{name}` has too many copies to follow who holds how many, and a condition asks that"
        for name, node in self.survey.nodes.items():
            if getattr(things.get(name), "is_summoned", False) and self.survey.tells_the_story(node):
                return f"the rules of the clock `{name}` read or change the story"
        return ""

    def wording(self, data: Any) -> Wording:
        return lambda state, env: ()

    def getter(self, expression: Expr) -> Getter:
        get: Getter = for_tracing(self, as_lists(expression), super().getter(expression))
        return get

    def arguments(self, word: Word, node: Node) -> dict[str, Any]:
        outer = self._within, self._needs, self._is_marked, self.is_for_several
        if word.follows and self._within and self._offers.get(self._within) is node:
            self._within = self._within.within  # the `else` of a `may` is reached without taking it
        if word.role == "declaration":
            self._is_marked = node["name"] in self.survey.in_the_mission and word.key not in ("host", "clock")
        self._is_marked &= not word.key.startswith("on ")
        self.is_for_several |= word.key in _FOR_THOSE_PRESENT or word.key in ("routine", "rule", "goal")
        own_needs = tuple(self.survey.names([node.get(key) for key in _GUARDS]))
        own_needs += ("the result of a check",) * (word.key == "outcome")
        self._needs = tuple(dict.fromkeys((*self._needs, *own_needs)))
        place = Place(node.get("file", self.place.file), node["line"])
        mark = self._mark(word, node, place)
        self._within = mark or self._within
        if mark and "otherwise" in node:
            self._offers[mark] = unkeyed(node["otherwise"])[1]
        self._note_source(word, node, place)
        is_whole = word.role == "declaration" or word.key in ("story card", "interaction", "power")
        self._wholes += [node] * is_whole
        arguments = super().arguments(word, node)
        if word.key in ("use", "power", "spell") and not self.survey.deals_damage(node):
            own = self._wholes[-1]
            self.linked.concerns[arguments["body"]] = self.survey.drawn_in_by(own) | {own["name"]}
        del self._wholes[len(self._wholes) - is_whole :]
        arguments.pop("score", None)
        if callable(arguments.get("condition")) and self.survey.counts_heads(node["condition"]):
            arguments["condition"] = _unless_someone_faints(arguments["condition"])
        if "body" in arguments:
            self._space_out(word, node, arguments["body"], mark)
        self._within, self._needs, self._is_marked, self.is_for_several = outer
        return arguments

    def build(self, word: Word, node: Node) -> Any:
        made, key = super().build(word, node), word.key
        if word.role == "declaration":
            return made
        for name in ("cost", "price"):
            if isinstance(cost := getattr(made, name, None), Cost):
                setattr(made, name, _Price(*cost))
        if key in ("conflict", "group_conflict"):
            self.linked.concerns[made] = self.survey.drawn_in_by(self._wholes[-1]) - {AZRAK}
        if key == "fateful":
            return lambda state, env: _fateful(state, env, made)
        if key == "pick" and is_list_of_items(node["list"]):
            made.list = one_of_the_items(made.list)
        return Chance(made) if key == "play" else made

    def _mark(self, word: Word, node: Node, place: Place) -> Mark | None:
        kind = _MARKED.get(word.key)
        if not kind or not self._is_marked:
            return None
        if kind == "option":
            text = node["texts"][0] if "texts" in node else node["text"]
            text = text if isinstance(text, str) else "".join(piece.get("text", "…") for piece in text)
            name = f'{self.path} "{text}"'
            name += f" (line {place.line})" * (name in self.linked.marks)
        else:
            name = f"{self.path}.{node['name']}".lstrip(".")
        self.linked.marks[name] = mark = Mark(kind, name, place, self._within, self._needs)
        return mark

    def _note_source(self, word: Word, node: Node, place: Place) -> None:
        for key, slot in word.slots.items():
            slot = slot.of if isinstance(slot, Many) else slot
            if key in node and isinstance(slot, Reference) and (slot.gives or word.key == "end"):
                for name in self.survey.names(node[key]):
                    self.linked.sources.setdefault(name, []).append(Source(place, self._within, self._needs))

    def _space_out(self, word: Word, node: Node, body: Flow, mark: Mark | None) -> None:
        """Drop the instructions that leave the story as it is, and pause before the others."""
        steps: list[Any] = []
        if mark and mark.kind != "card":
            steps.append(lambda state, env: state.mark(mark))
        if word.key in _FOR_THOSE_PRESENT:
            steps += [Pause(), _unless_fainted]
        if self.survey.keeps_something and word.key.startswith("on "):
            steps.append(Pause())  # for the idle reactions before it
        for keyed, step in zip(node.get("body", ()), body.steps, strict=False):
            if not self.survey.is_idle(keyed):
                place = Place(body.place.file, unkeyed(keyed)[1]["line"])  # type: ignore[union-attr]
                steps += [Pause(place, may_wait=False), step]
            elif self.survey.keeps_something and self.survey.may_ask(keyed):
                steps.append(Pause())
        body.fill(*steps)
        if (
            word.key != "spell"
            and self.survey.has_idle_block(node, beside_azrak=True)
            and not self._has_marks(node)
        ):
            self.linked.idle.add(body)

    def _has_marks(self, node: Node) -> bool:
        return self._is_marked and not self.survey.has_idle_block(node, beside_azrak=False)


def _one_by_one(data: Any) -> Any:
    """`take a, b` as `take a` and `take b`: ten things at once would make a row for each way to hold them."""
    if isinstance(data, list):
        return [_one_by_one(one) for whole in data for one in _apart(whole)]
    return {key: _one_by_one(value) for key, value in data.items()} if isinstance(data, dict) else data


def _apart(data: Any) -> list[Any]:
    for key, slot in _ONE_BY_ONE.items() if isinstance(data, dict) and len(data) == 1 else ():
        if isinstance(node := data.get(key), dict) and slot in node:
            return [{key: node | {slot: [one]}} for one in node[slot]]
    return [data]


def _held_of(tag: Tag, story: Story, holder: str) -> int:
    members: list[Item] = tag.members
    return story.total((tag, holder), members, lambda item: item.held_by(story, holder))


def _fateful(story: Story, env: Env, step: Callable[[State, Env], Result]) -> Result:
    if story.perhaps(Tone.SPARED):
        return None
    story.take_on(Tone.FATEFUL)
    return step(story, env)


def _unless_fainted(story: Story, env: Env) -> Result:
    return STOP if story.running != TABLE and story.perhaps(Tone.FAINT) else None


def _unless_someone_faints(condition: Getter) -> Getter:
    return lambda story, env: bool(condition(story, env)) != story.perhaps(Tone.FAINT)  # type: ignore[attr-defined]
