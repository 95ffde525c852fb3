"""What can stand in a word's gaps and fields.

A slot knows its form in the bundle (`schema`) and how that form becomes something that runs (`link`).
The compiler has a reader for each, in `compiler/arguments.py`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..kernel import flows
from ..kernel.flows import Getter
from ..kernel.things import Thing
from .expressions import Expr, Loop, MemberOf, read_expression

Schema = dict[str, Any]

NUMBER, TRUTH, TEXT, RANGE, PLAYER, ANY = "number", "truth", "text", "range", "player", "anything"
LIST_OF = "list of "
LARGEST = 999_999_999
MOST_CARDS = 1_000
MOST_DICE = MOST_SIDES = 100

# The locals that the compiler names: a roll without `as`, of numbers or of symbols; and dice within a line.
SUM_ROLLED, SYMBOLS_ROLLED, INLINE_ROLL = "roll", "#symbols", "#dice"

STRING: Schema = {"type": "string"}
NAME: Schema = {"type": "string", "minLength": 1}
EXPRESSION: Schema = {"type": ["integer", "boolean", "string", "array"]}


def array(items: Schema, **limits: Any) -> Schema:
    return {"type": "array", "items": items, **limits}


def record(required: list[str], **properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


class Linking(Protocol):
    """What a slot asks of the linker."""

    locals: tuple[str, ...]

    def thing(self, name: str, kinds: Sequence[str]) -> Thing: ...
    def target(self, expression: Expr, kinds: Sequence[str]) -> Getter: ...
    def invocation(
        self, name: str, arguments: Sequence[Expr], kinds: Sequence[str]
    ) -> tuple[Thing, Getter]: ...
    def expression(self, data: object) -> Getter: ...
    def wording(self, data: Any) -> flows.Wording: ...


class Slot:
    def schema(self) -> Schema:
        return NAME

    def link(self, link: Linking, data: Any) -> Any:
        return data


class NewName(Slot):
    """The name of what is being declared."""


class Label(Slot):
    """Quoted text, taken as it stands."""

    def schema(self) -> Schema:
        return STRING


class Wording(Slot):
    """Quoted text with the markup of prose. It runs as a function of the state."""

    def schema(self) -> Schema:
        return {"$ref": "wording.json"}

    def link(self, link: Linking, data: Any) -> Any:
        return link.wording(data)


class Switch(Slot):
    """An optional word of the pattern, such as `free`: true where it is written."""

    def schema(self) -> Schema:
        return {"const": True}


@dataclass(frozen=True)
class Whole(Slot):
    """A number, written out."""

    least: int = -LARGEST
    most: int = LARGEST

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}

    def link(self, link: Linking, data: Any) -> Any:
        return int(data)  # to JSON Schema, 7.0 is an integer too


class Interval(Slot):
    """`0..3`, written out."""

    def schema(self) -> Schema:
        return array(Whole().schema(), minItems=2, maxItems=2)

    def link(self, link: Linking, data: Any) -> Any:
        return range(data[0], data[1] + 1)


class YesOrNo(Slot):
    def schema(self) -> Schema:
        return {"type": "boolean"}


@dataclass(frozen=True)
class OneOf(Slot):
    """One of some fixed words. In a list, a shorthand stands for several."""

    words: tuple[str, ...]
    shorthands: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def schema(self) -> Schema:
        return {"enum": list(self.words)}


@dataclass(frozen=True)
class Expression(Slot):
    """It runs as a function of the state. A number that is written out may not be below `least`.

    `guards`: the word's block runs only if this holds. `takes_all`: `all` is what `you` have of what follows.
    """

    type: str
    least: int | None = None
    guards: bool = False
    takes_all: bool = False

    def schema(self) -> Schema:
        return EXPRESSION

    def link(self, link: Linking, data: Any) -> Any:
        return link.expression(data)


@dataclass(frozen=True)
class Members(Expression):
    """A list or a range to go through. It runs as its function, and whether it lists things that are held."""

    type: str = LIST_OF + ANY

    def link(self, link: Linking, data: Any) -> Any:
        source = read_expression(data)
        while isinstance(source, Loop) and source.how == "where":
            source = source.items
        return link.expression(data), isinstance(source, MemberOf) and source.key.startswith("items ")


@dataclass(frozen=True)
class ValueFor(Expression):
    """An expression of the type that the thing in another slot has."""

    type: str = ANY
    slot: str = ""


class Reference(Slot):
    """The name of a thing of one of these kinds or traits. It runs as that thing.

    `gives`: the word brings the thing into play. `calls`: it runs the thing's block.
    `needed`: the word's block runs only with the thing. `clue_to`: the thing is a clue to these parts.
    `wrong_kind`: a hint for each kind that writers are likely to try.
    """

    def __init__(
        self,
        *kinds: str,
        gives: bool = False,
        calls: bool = False,
        needed: bool = False,
        clue_to: str = "",
        wrong_kind: Mapping[str, str] | None = None,
    ) -> None:
        self.kinds = kinds
        self.gives = gives
        self.calls = calls
        self.needed = needed
        self.clue_to = clue_to
        self.wrong_kind = wrong_kind or {}

    def link(self, link: Linking, data: Any) -> Any:
        return link.thing(data, self.kinds)


class Target(Reference):
    """A reference, or a parameter that holds one. It runs as a function of the state."""

    def schema(self) -> Schema:
        return {"type": ["string", "array"]}

    def link(self, link: Linking, data: Any) -> Any:
        return link.target(read_expression(data), self.kinds)


class Mention(Reference):
    """A reference that stays a name. It may name a part of a declaration, such as a host's interaction."""

    def link(self, link: Linking, data: Any) -> Any:
        return data


class DieName(Reference):
    """A declared die, or one such as `d6`. That one runs as its number of sides."""

    def __init__(self, *, takes_a_number: bool = False) -> None:
        super().__init__("die", wrong_kind={"deck": "write `draw CARD from DECK:`"})
        self.takes_a_number = takes_a_number

    def schema(self) -> Schema:
        return Whole(2, MOST_SIDES).schema() | {"type": ["integer", "string"]}

    def link(self, link: Linking, data: Any) -> Any:
        return super().link(link, data) if isinstance(data, str) else int(data)


class DieSymbol(Slot):
    """One of the symbols of the die that is being rolled."""


class Faces(Slot):
    """`-1, 2 x 0`, or `blank, 2 x hit, hit + hit`: each face is a number, or a list of symbols."""

    def schema(self) -> Schema:
        symbol = {"type": "string", "pattern": r"^[^0-9\s,+][^\s,+]*$"}
        face = Whole().schema() | array(symbol, minItems=1, maxItems=9) | {"type": ["integer", "array"]}
        return array(face, minItems=2, maxItems=MOST_SIDES)

    def link(self, link: Linking, data: Any) -> Any:
        return tuple(tuple(face) if isinstance(face, list) else int(face) for face in data)


class SeatName(Slot):
    """A seat in a test: a declared player, or any name where the game has no cast of its own."""


class Invocation(Reference):
    """`name` or `name(arguments)`. It runs as the thing and a function that gives its arguments."""

    def schema(self) -> Schema:
        return {"type": "array", "prefixItems": [NAME], "items": EXPRESSION, "minItems": 1}

    def link(self, link: Linking, data: Any) -> Any:
        return link.invocation(data[0], [read_expression(one) for one in data[1:]], self.kinds)


@dataclass(frozen=True)
class Introduction(Slot):
    """A name that exists because it is written here, such as a tag."""

    make: type[Thing]

    def link(self, link: Linking, data: Any) -> Any:
        return link.thing(data, (self.make.kind.name,))


class Parameters(Slot):
    """`(a, b)` after a name. They are known in the rest of the declaration."""

    def schema(self) -> Schema:
        return array(NAME)

    def link(self, link: Linking, data: Any) -> Any:
        link.locals += tuple(data)
        return tuple(data)


class Aim(Slot):
    """A name for the player whom a declaration is aimed at. It is known in the rest of the declaration."""

    def link(self, link: Linking, data: Any) -> Any:
        link.locals += (data,)
        return data


@dataclass(frozen=True)
class Local(Slot):
    """A name for the word's block: for a member of the list, or a card of the deck, in another slot."""

    slot: str
    type: str = ""  # where no slot says it


@dataclass(frozen=True)
class Many(Slot):
    of: Slot
    separator: str = ","
    least: int = 1
    distinct: bool = True

    def schema(self) -> Schema:
        return array(self.of.schema(), minItems=self.least, uniqueItems=self.distinct)

    def link(self, link: Linking, data: Any) -> Any:
        return tuple(self.of.link(link, item) for item in data)


@dataclass(frozen=True)
class Scores(Slot):
    """`cunning 3, might 2`. It runs as a dictionary by name."""

    of: Reference
    value: Whole

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.value.schema()}

    def link(self, link: Linking, data: Any) -> Any:
        return {self.of.link(link, name).name: int(value) for name, value in data.items()}


@dataclass(frozen=True)
class Cards(Slot):
    """`-1, 2 x 0`, or `sign, 2 x (white, black)`: numbers or names, each as often as it counts."""

    of: Reference
    least: int = 1

    def schema(self) -> Schema:
        return array(
            Whole().schema() | {"type": ["integer", "string"]}, minItems=self.least, maxItems=MOST_CARDS
        )

    def link(self, link: Linking, data: Any) -> Any:
        return tuple(self.of.link(link, card).name if isinstance(card, str) else int(card) for card in data)


@dataclass(frozen=True)
class Price(Slot):
    """`bottle or 3 bullets and 1 magic`: ways to pay, each a list of amounts and things.

    An amount that is not written out runs as a function of the state.
    """

    of: Reference

    def schema(self) -> Schema:
        amount = record(["amount", "of"], amount=Whole(1).schema() | {"type": ["integer", "array"]}, of=NAME)
        return array(array(amount, minItems=1), minItems=1)

    def link(self, link: Linking, data: Any) -> Any:
        def amount(data: Any) -> int | Getter:
            return link.expression(data) if isinstance(data, list) else int(data)

        return tuple(
            tuple((amount(due["amount"]), self.of.link(link, due["of"])) for due in way) for way in data
        )


class Claims(Slot):
    """A condition in a test, cut at each `and`, with its wording kept for the report."""

    def schema(self) -> Schema:
        return array(record(["text", "holds"], text=STRING, holds=EXPRESSION), minItems=1)


class MoveText(Slot):
    """A move in a test, left for the runtime to read."""


def reference_in(slot: Slot) -> Reference | None:
    """The slot if it names a thing, or that of its members if it is a list of names."""
    one = slot.of if isinstance(slot, Many | Cards) else slot
    return one if isinstance(one, Reference) else None
