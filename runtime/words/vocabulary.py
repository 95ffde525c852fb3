"""A vocabulary: for each word, where it is allowed, its arguments, its help and its behaviour.

The checker, the schemas, the linker and the manual's word list all come from here.
"""

from __future__ import annotations

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, TypeVar, Unpack

from ..kernel.actions import Action
from ..kernel.phrasebook import Printed
from ..kernel.things import Kind, Thing
from .fields import Fields
from .slots import Introduction, Label, Local, Many, NewName, OneOf, Reference, Slot, Switch, reference_in

Role: TypeAlias = Literal["declaration", "field", "part", "instruction"]
Make = TypeVar("Make", bound=Callable[..., Any])
ActionType = TypeVar("ActionType", bound=type[Action])

NAMED: dict[str, Slot] = {"name": NewName(), "title": Label()}


class Body(Enum):
    """Whether a word's block holds prose and instructions."""

    NONE = "no instructions"
    INLINE = "they are part of whatever is being read or done"
    WHOLE = "they are a reading of their own, which can be broken off without ending what led to it"


class Objection(NamedTuple):
    """Something wrong with a declaration that its schema cannot say."""

    field: str
    message: str
    hint: str


Lookup: TypeAlias = Callable[[str], Fields | None]
Audit: TypeAlias = Callable[[Fields, Lookup], Iterator[Objection]]


class WordOptions(TypedDict, total=False):
    where: tuple[str, ...]
    key: str
    holds: tuple[str, ...]
    body: Body
    opens: tuple[str, ...]
    enters: str
    into: str
    many: bool
    required: bool
    distinct: str
    follows: bool
    seals: bool
    shares_name: bool
    borrows_context: bool
    audit: Audit
    printed: Printed


class Element(NamedTuple):
    """A fixed word of a pattern, or a slot's key."""

    text: str
    is_slot: bool


class Stretch(NamedTuple):
    """Elements of a pattern that come together or, if optional, not at all."""

    elements: tuple[Element, ...]
    optional: bool


@dataclass(eq=False)
class Word:
    """A declaration, a field or part of one, or an instruction.

    Its pattern has fixed words, `<slots>` and `[optional stretches]`. `make` is called with a keyword for
    each slot, field and part that is written, with `body`, and with `link` and `place` if it takes them.
    """

    role: Role
    pattern: str
    slots: Mapping[str, Slot]
    help: str
    make: Callable[..., Any]
    # An instruction needs one of these contexts, if any are named. A field or part goes where one is held.
    where: tuple[str, ...] = ()
    key: str = ""  # its name in a bundle, if not its leading words
    holds: tuple[str, ...] = ()  # the groups of fields and parts in its block
    body: Body = Body.NONE
    opens: tuple[str, ...] = ()  # the contexts that its block adds
    enters: str = (
        ""  # a slot that names something: the lines that follow are in its contexts, and this word's
    )
    into: str = ""  # the keyword under which a part reaches its holder
    many: bool = False
    required: bool = False
    distinct: str = ""  # a slot in which no two parts of one holder may agree
    follows: bool = False  # a part that stands after its holder's block, like `else`
    seals: bool = False  # a part whose condition guards its holder
    shares_name: bool = False  # a named part that many holders may have, known by its name alone
    borrows_context: bool = False  # a declaration that is checked as if it stood where it is used
    audit: Audit | None = None
    # Its line on paper, whose gaps are its slots. Beside "", the cases are "of HOLDER" and what a slot holds:
    # a kind of thing, a fixed word, a number or "negative". Without one, it reads as its pattern.
    printed: Printed = ""

    def __post_init__(self) -> None:
        self.stretches = tuple(_stretches(self.pattern))
        self.leading = re.match(r"[\w ]*", self.pattern)[0].split()  # type: ignore[index]
        self.key = self.key or " ".join(self.leading)
        self.into = self.into or self.key
        always = [element for part in self.stretches if not part.optional for element in part.elements]
        self.fixed_words = [(index, one.text) for index, one in enumerate(always) if not one.is_slot]
        self.fewest_terms = len(always)
        keys = {element.text for part in self.stretches for element in part.elements if element.is_slot}
        self.slots = {key: slot for key, slot in self.slots.items() if key in keys or self.role == "field"}
        for elements, optional in self.stretches:
            if optional and not any(element.is_slot for element in elements):
                self.slots = {**self.slots, "_".join(element.text for element in elements): Switch()}

    @cached_property
    def binds(self) -> bool:
        """Whether it gives its block a local."""
        return any(isinstance(slot, Local) for slot in self.slots.values())

    @cached_property
    def references(self) -> list[Reference]:
        """Its slots that name things."""
        return [reference for slot in self.slots.values() if (reference := reference_in(slot))]

    @property
    def kind(self) -> Kind | None:
        kind: Kind | None = getattr(self.make, "kind", None)
        return kind

    @property
    def first_words(self) -> tuple[str, ...]:
        """What a line that uses this word can start with."""
        if self.leading:
            return (self.leading[0],)
        slot = next(iter(self.slots.values()))
        first = slot.of if isinstance(slot, Many) else slot
        return (*first.words, *first.shorthands) if isinstance(first, OneOf) else ()

    @property
    def usage(self) -> str:
        """The pattern as the manual and error messages show it."""
        if self.role == "field":
            return f"{self.key}:"

        def shown(gap: re.Match[str]) -> str:
            slot, key = self.slots[gap[1]], gap[1].upper()
            return {"Label": f'"{key}"', "Wording": f'"{key}"', "Parameters": f"({key})"}.get(
                type(slot).__name__, key
            )

        return re.sub(r"<(\w+)>", shown, self.pattern) + (":" if self.holds or self.body != Body.NONE else "")

    @cached_property
    def keywords(self) -> frozenset[str]:
        return frozenset(inspect.signature(self.make).parameters)

    @property
    def introduces(self) -> type[Thing] | None:
        slot = self.slots.get(self.key)
        return slot.of.make if isinstance(slot, Many) and isinstance(slot.of, Introduction) else None


def _stretches(pattern: str) -> Iterator[Stretch]:
    for optional, single in re.findall(r"\[(.*?)\]|(\S+)", pattern):
        elements = (Element(text.strip("<>"), text[0] == "<") for text in (optional or single).split())
        yield Stretch(tuple(elements), bool(optional))


@dataclass(eq=False)
class Value:
    """A word in an expression: `get(state, env)`, or as a member `of` a type, `get(state, owner)`."""

    name: str
    type: str
    help: str
    get: Callable[..., Any]
    of: str = ""
    where: tuple[str, ...] = ()
    assume: Callable[..., None] | None = None  # `assume(state, [owner,] value)`, for a test's `given`
    # On paper, with the gaps `owner` and `whose`. Beside "", the cases are "you", "not" and "not you", and
    # operators that read otherwise with it.
    printed: Printed = ""

    @property
    def key(self) -> str:
        """Its name in a bundle. One word can mean different things in different contexts."""
        return f"{self.name} in {self.where[0]}" if self.where else self.name

    @cached_property
    def can_fail(self) -> bool:
        """A value that can fail takes a `place`, as a word does."""
        return "place" in inspect.signature(self.get).parameters


class Verb(NamedTuple):
    """A kind of move."""

    usage: str
    help: str


@dataclass(eq=False)
class Vocabulary:
    """The words of one module, or of the whole language. Help is the first paragraph of the docstring."""

    words: list[Word] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    verbs: list[Verb] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)  # those that exist without being declared
    contexts: dict[str, str] = field(default_factory=dict)  # each as it ends "this only works …"
    # Files of `compiler/library/`, each with the kinds of declaration that call for it.
    libraries: dict[str, tuple[str, ...]] = field(default_factory=dict)
    homes: dict[str, str] = field(default_factory=dict)  # each context whose words need a rule system's game

    @classmethod
    def of(cls, *parts: Vocabulary) -> Vocabulary:
        whole = cls()
        for part in parts:
            whole.add(part)
        return whole

    def add(self, part: Vocabulary) -> None:
        self.words += part.words
        self.values += part.values
        self.verbs += part.verbs
        self.things += part.things
        self.contexts |= part.contexts
        self.libraries |= part.libraries
        for looked_up in vars(self).keys() - {one.name for one in fields(self)}:
            delattr(self, looked_up)

    def declaration(
        self, pattern: str, slots: Mapping[str, Slot] = NAMED, **options: Unpack[WordOptions]
    ) -> Callable[[Make], Make]:
        return self._adder("declaration", pattern, slots, options)

    def part(
        self, pattern: str, slots: Mapping[str, Slot] = NAMED, **options: Unpack[WordOptions]
    ) -> Callable[[Make], Make]:
        return self._adder("part", pattern, slots, options)

    def instruction(
        self, pattern: str, slots: Mapping[str, Slot] = NAMED, **options: Unpack[WordOptions]
    ) -> Callable[[Make], Make]:
        return self._adder("instruction", pattern, slots, options)

    def field(
        self, holder: str, name: str, slot: Slot, help: str, *, required: bool = False, printed: Printed = ""
    ) -> None:
        self.words.append(
            Word("field", name, {name: slot}, help, dict, (holder,), required=required, printed=printed)
        )

    def passage(
        self, holder: str, name: str, help: str, body: Body = Body.WHOLE, printed: Printed = ""
    ) -> None:
        """A part that is just a name and a block. It reaches its holder as a flow."""
        self.words.append(
            Word("part", name, {}, help, lambda body: body, (holder,), body=body, printed=printed)
        )

    def value(
        self,
        name: str,
        type: str,
        *,
        of: str = "",
        where: tuple[str, ...] = (),
        assume: Callable[..., None] | None = None,
        printed: Printed = "",
    ) -> Callable[[Make], Make]:
        def add(get: Make) -> Make:
            self.values.append(Value(name, type, summary(get), get, of, where, assume, printed))
            return get

        return add

    def verb(self, usage: str, help: str) -> None:
        self.verbs.append(Verb(usage, help))

    def action(self, usage: str, help: str = "") -> Callable[[ActionType], ActionType]:
        """Declare a move. One that several actions share, each in its own place, is declared by the first."""

        def add(action: ActionType) -> ActionType:
            action.verb = usage.split()[0]
            self.verb(usage, help or summary(action))
            return action

        return add

    def _adder(
        self, role: Role, pattern: str, slots: Mapping[str, Slot], options: WordOptions
    ) -> Callable[[Make], Make]:
        def add(make: Make) -> Make:
            self.words.append(Word(role, pattern, slots, summary(make), make, **options))
            return make

        return add

    # Looking words up, once all are in

    @cached_property
    def declarations(self) -> dict[str, Word]:
        return {word.key: word for word in self.words if word.role == "declaration"}

    @cached_property
    def instructions(self) -> dict[str, Word]:
        return {word.key: word for word in self.words if word.role == "instruction"}

    @cached_property
    def members(self) -> dict[Word, dict[str, Word]]:
        """For each word, the fields and parts of its block by key."""
        inner = [word for word in self.words if word.role in ("field", "part")]
        return {
            holder: {word.key: word for tag in holder.holds for word in inner if tag in word.where}
            for holder in self.words
        }

    @cached_property
    def part_keys(self) -> dict[Word, list[str]]:
        """For each word, the keys under which a node holds its parts."""
        return {
            holder: list(dict.fromkeys(word.into for word in members.values() if word.role == "part"))
            for holder, members in self.members.items()
        }

    @cached_property
    def naming_members(self) -> dict[Word, list[Word]]:
        """For each word, the fields and parts of its block that bring in a name."""
        return {
            holder: [word for word in members.values() if word.introduces or word.distinct == "name"]
            for holder, members in self.members.items()
        }

    @cached_property
    def first_words(self) -> set[str]:
        return {first for word in self.words for first in word.first_words}

    @cached_property
    def values_of(self) -> dict[str, dict[str, Value]]:
        """Values by the type that they are members of, then by key. The plain ones have the empty type."""
        values: dict[str, dict[str, Value]] = defaultdict(dict)
        for value in self.values:
            values[value.of][value.key] = value
        return values

    @cached_property
    def meanings(self) -> dict[str, dict[str, list[Value]]]:
        """Values by the type that they are members of, then by name."""
        meanings: dict[str, dict[str, list[Value]]] = defaultdict(dict)
        for value in self.values:
            meanings[value.of].setdefault(value.name, []).append(value)
        return meanings

    @cached_property
    def kinds(self) -> list[Kind]:
        makers = [maker for word in self.words for maker in (word.make, word.introduces)]
        kinds = [getattr(maker, "kind", None) for maker in (*makers, *self.things)]
        return [kind for kind in dict.fromkeys(kinds) if kind]


def summary(definition: object) -> str:
    return " ".join((definition.__doc__ or "").split("\n\n")[0].split())
