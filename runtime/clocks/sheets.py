"""Rules as a clock, a chapter or a modifier writes them, and the sheet that they make when stacked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, cast

from ..common.routines import CLAIMED, Rule, requirement
from ..kernel import flows
from ..kernel.errors import ContentError, Place
from ..kernel.events import PUBLIC
from ..kernel.flows import Flow, Getter
from ..kernel.state import State
from ..kernel.text import unstyled
from ..kernel.things import Content, Kind, Playable, Thing
from ..words.expressions import RuleCall
from ..words.fields import WrittenClaim, read_claims
from ..words.linker import Linker
from ..words.slots import NUMBER, Expression, Many, OneOf, Whole, Wording
from ..words.vocabulary import Body, Vocabulary
from .ascent import Ascent
from .cards import SEGMENTS
from .reads import HERE, Definition, Reads, ReadTracer

words = Vocabulary(contexts={"clock": "in a clock"})

CLOCK = ("clock",)
SHEET_GROUPS = ("clock sheet", "clock rules")
YIELDING = {"second_hand"}  # a modifier's is only for a clock that has none
ALOUD = (0, PUBLIC)
A_SEGMENT = Whole(SEGMENTS[0], SEGMENTS[-1])

_RULE: dict[str, Any] = {"where": ("clock rules",), "many": True}


@dataclass(eq=False)
class Condition:
    """A `require` or an `allow`."""

    holds: Getter
    claims: Sequence[WrittenClaim]
    place: Place
    content: Content
    text: flows.Wording | None = None
    rule: Rule | None = None  # where the condition is just a rule's name
    arguments: Getter | None = None
    at: int | None = None  # the segment on which it is printed, unless it is in the centre

    @cached_property
    def reads(self) -> Reads:
        return ReadTracer(partial(_define, self.content)).reads(*read_claims(self.claims))

    @cached_property
    def is_for_each_segment(self) -> bool:
        """A rule in the centre that speaks of `cards` is a rule of all six."""
        return self.at is None and any(read.origin == HERE for read in self.reads)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The named rules that it consists of."""
        return tuple(claim.name for claim in read_claims(self.claims) if isinstance(claim, RuleCall))

    def sentence(self, state: State) -> str:
        with suppress(ContentError):  # it is shown before the first card, and may speak of `played`
            if self.text:
                return unstyled(self.text(state, ALOUD))
            if self.rule and self.arguments:
                texts = [self.rule.text] if self.rule.text else [one.text for one in self.rule.requirements]
                env = self.arguments(state, ALOUD)
                if all(texts):
                    return "; ".join(unstyled(text(state, env)) for text in texts if text)
        return str(self.claims[0]["text"])


def _define(content: Content, name: str) -> Definition:
    rule = cast(Rule, content.things[name])
    return rule.parameters, [claim for one in rule.requirements for claim in read_claims(one.claims)]


def _conditions(
    link: Linker, claims: Sequence[WrittenClaim], place: Place, text: flows.Wording | None
) -> Iterator[Condition]:
    """Without a sentence for the whole, each side of an `and` is a rule of its own."""
    for part in [claims] if text else [[claim] for claim in claims]:
        made = Condition(requirement(link, part).condition, part, place, link.content, text)
        if isinstance(call := read_claims(part)[0], RuleCall):
            made.rule, made.arguments = link.invocation(call.name, call.arguments, ("rule",))
        yield made


@words.part("require <condition> [<text>]", CLAIMED, into="requires", **_RULE)
def require(
    link: Linker, condition: Sequence[WrittenClaim], place: Place, text: flows.Wording | None = None
) -> list[Condition]:
    """A rule that is judged at the reveal. Outside a segment, one that speaks of `cards` is for all six."""
    return list(_conditions(link, condition, place, text))


@words.part("allow <condition> [<text>]", CLAIMED, into="allows", **_RULE)
def allow(
    link: Linker, condition: Sequence[WrittenClaim], place: Place, text: flows.Wording | None = None
) -> list[Condition]:
    """A card may be played only where this holds. In a segment, it is asked only of cards played there."""
    return list(_conditions(link, condition, place, text))


@words.part(
    "on play [<text>]",
    {"text": Wording()},
    into="triggers",
    body=Body.WHOLE,
    **_RULE,
    printed={"": "After each card:", "of segment": "After a card here:"},
)
@dataclass(eq=False)
class Trigger:
    """Runs after a card is placed, with its holder as `you`. In a segment, only for cards played there."""

    body: Flow
    text: flows.Wording | None = None

    def __post_init__(self) -> None:
        self.at: int | None = None

    def sentence(self, state: State) -> str:
        with suppress(ContentError):  # as for a condition
            if self.text:
                return unstyled(self.text(state, ALOUD))
        effects = [getattr(step, "sentence", None) for step in self.body.steps[:-1]]
        told = (
            ", ".join(tell(state) for tell in effects if tell)
            if all(effects)
            else state.tr("something happens")
        )
        return (
            state.tr("After each card: {}", told)
            if self.at is None
            else state.tr("After a card here: {}", told)
        )


@words.part(
    "segment <numbers>",
    {"numbers": Many(Whole())},  # the compiler has plainer words for a wrong one than a schema
    where=("clock sheet",),
    holds=("clock rules",),
    into="segments",
    many=True,
)
class Printed(NamedTuple):
    """Rules for these segments, which are numbered clockwise from 1 to 6."""

    numbers: tuple[int | None, ...]
    requires: Sequence[list[Condition]] = ()
    allows: Sequence[list[Condition]] = ()
    triggers: Sequence[Trigger] = ()


words.field(
    "clock sheet",
    "limit",
    Expression(NUMBER),
    f"The most that a segment may be worth: a number, or `none`. Otherwise {Ascent().limit}.",
    printed={"": "No segment above {limit}", "none": "No limit on a segment’s worth"},
)
words.field(
    "clock sheet",
    "face_up",
    Expression(NUMBER),
    "How many cards may be played face up. Otherwise one for each player and each bonus token.",
    printed={"": "At most {face_up} face up", "0": "No card face up"},
)
words.field(
    "clock sheet",
    "value",
    Expression(NUMBER),
    "What a segment is worth. Otherwise `sum(cards)`.",
    printed="A segment’s worth is {value}",
)
words.field(
    "clock sheet",
    "order",
    Expression(NUMBER),
    "What must ascend from segment to segment. Otherwise `value`.",
    printed="What ascends is {order}",
)
words.field(
    "clock sheet",
    "hand",
    OneOf(("fixed", "turning", "movable")),
    "Where the ascent starts: `fixed`, `turning` with the dial, or `movable` to any segment that works.",
    printed={
        "fixed": "",
        "turning": "The hand turns with the dial",
        "movable": "The ascent may start at any segment",
    },
)
words.field("clock sheet", "start", A_SEGMENT, "The segment that the hand points at. Otherwise 1.")
words.field(
    "clock sheet",
    "second_hand",
    A_SEGMENT,
    "Put a second hand on the clock, pointing at this segment. A modifier does not move the clock's own.",
    printed="The second hand starts at segment {second_hand}",
)
words.field(
    "clock sheet",
    "placer",
    OneOf(("holder", "neighbour")),
    "Who places a card: its `holder`, or the next `neighbour`.",
    printed={"holder": "", "neighbour": "Your left neighbour places the card that you pick"},
)
STACKED_FIELDS = {word.key for word in words.words if word.role == "field"}  # those above; notes add up
words.field(
    "clock sheet", "note", Wording(), "A sentence for the centre, such as what `value` or `order` means."
)


@dataclass(eq=False, kw_only=True, repr=False)
class Layer(Thing):
    """A declaration that holds clock rules."""

    link: Linker
    requires: Sequence[list[Condition]] = ()
    allows: Sequence[list[Condition]] = ()
    triggers: Sequence[Trigger] = ()
    segments: Sequence[Printed] = ()
    note: flows.Wording | None = None
    extras: dict[str, Any] = field(default_factory=dict)  # the fields that it sets


@words.declaration("modifier <name> [<title>]", holds=SHEET_GROUPS, opens=CLOCK)
@dataclass(eq=False, kw_only=True, repr=False)
class Modifier(Layer):
    """Rules and fields that can be laid on any clock."""

    kind: ClassVar = Kind("modifier")


@dataclass(eq=False, kw_only=True, repr=False)
class ChapterLayer(Layer):
    """What a clock knows of its chapter."""

    body: Flow
    clocks: tuple["ClockLayer", ...]
    modifiers: tuple[Modifier, ...] = ()


@dataclass(eq=False, kw_only=True, repr=False)
class ClockLayer(Layer, Playable):
    """What a clock says, apart from how it is played."""

    body: Flow
    modifiers: tuple[Modifier, ...] = ()

    def prepare(self, content: Content) -> None:
        if not hasattr(self, "chapter"):  # the first clock tells them all
            homes = {clock: one for one in content.every(ChapterLayer) for clock in one.clocks}
            for clock in content.every(ClockLayer):
                clock.chapter = homes.get(clock)
        self.chapter: ChapterLayer | None
        self._sheets: dict[tuple[Modifier, ...], Sheet] = {}

    def sheet(self, laid: tuple[Modifier, ...] = ()) -> "Sheet":
        """Its rules, with the modifiers that players have laid on it."""
        if laid not in self._sheets:
            self._sheets[laid] = Sheet(self, laid)
        return self._sheets[laid]


class StackedRules:
    """The rules of several layers add up. Of a field, the last layer's counts, but see `YIELDING`."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = layers
        self.setters = {key: layer for layer in layers for key in layer.extras}
        for layer in layers:
            if not isinstance(layer, Modifier):
                self.setters |= dict.fromkeys(layer.extras.keys() & YIELDING, layer)
        self.requires: list[Condition] = []
        self.allows: list[Condition] = []
        self.triggers: list[Trigger] = []
        for layer in layers:
            for printed in (Printed((None,), layer.requires, layer.allows, layer.triggers), *layer.segments):
                for at in dict.fromkeys(printed.numbers):
                    if at is None or at in SEGMENTS:
                        self._add(printed, at)

    def _add(self, printed: Printed, at: int | None) -> None:
        self.requires += [replace(one, at=at) for line in printed.requires for one in line]
        self.allows += [replace(one, at=at) for line in printed.allows for one in line]
        for trigger in printed.triggers:
            self.triggers.append(replace(trigger))
            self.triggers[-1].at = at


class Sheet(StackedRules):
    """All the rules of one attempt: the chapter's, the clock's own, and the modifiers'."""

    ascent = Ascent()

    def __init__(self, clock: ClockLayer, laid: Sequence[Modifier]) -> None:
        below = [*clock.chapter.modifiers, clock.chapter] if clock.chapter else []
        super().__init__(list(dict.fromkeys([*below, clock, *clock.modifiers, *laid])))
        self.clock, self.laid = clock, tuple(one.name for one in laid)
        fields = {key: layer.extras[key] for key, layer in self.setters.items()}
        self.limit: Getter | None = fields.get("limit")
        self.face_up: Getter | None = fields.get("face_up")
        self.value: Getter | None = fields.get("value")
        self.order: Getter | None = fields.get("order")
        self.hand: str = fields.get("hand", "fixed")
        self.start: int = fields.get("start", SEGMENTS[0])
        self.second_hand: int = fields.get("second_hand", 0)
        self.is_passed_on = fields.get("placer") == "neighbour"

    @cached_property
    def ranking_reads(self) -> Reads:
        """What its `value` and its `order` read."""
        nodes, layers = self.clock.link.nodes, self.setters
        written = (nodes[layers[key].name].expression(key) for key in ("value", "order") if key in layers)
        return ReadTracer(partial(_define, self.clock.link.content)).reads(*filter(None, written))

    def may_run(self, kind: type) -> bool:
        """Whether playing a card may lead to an instruction of this kind."""
        pending: list[Any] = [trigger.body for trigger in self.triggers]
        seen = set()
        while pending:
            one = pending.pop()
            if isinstance(one, kind):
                return True
            if id(one) not in seen:
                seen.add(id(one))
                pending += one if isinstance(one, tuple) else [getattr(one, key, None) for key in _INNER]
        return False


_INNER = ("steps", "body", "branches", "otherwise", "options", "routine")
