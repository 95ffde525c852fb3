"""Items, tokens and mysteries: taking them, putting them back and removing them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeAlias

from ..common.control import GROUP
from ..common.counters import Piece
from ..common.reactions import Reaction
from ..kernel.events import PUBLIC, TELLABLE
from ..kernel.flows import LOCALS, YOU, Env, Flow, Result, Step
from ..kernel.state import State
from ..kernel.things import Content, Kind, Thing
from ..words.fields import Fields
from ..words.slots import (
    LIST_OF,
    NUMBER,
    PLAYER,
    Introduction,
    Many,
    OneOf,
    Reference,
    Scores,
    Target,
    Whole,
    YesOrNo,
)
from ..words.vocabulary import Body, Lookup, Objection, Vocabulary
from .agents import HELD, MISSION
from .locations import Location, StoryCard, here
from .rules import is_mission, mission_of
from .uses import Use

words = Vocabulary()

THE_GROUP = "(group)"
REMOVED = "(removed)"
PANORAMA = "(panorama)"
ITEM = "item"
ATTRIBUTES = Scores(Reference("attribute"), Whole(-99, 99))
# In the memo: the index of `holdings.py`, and the items about which it is out of date.
HOLDINGS, CHANGED_HANDS = "who holds what", "what has changed hands"

_CARRYING = (*MISSION, "scene")
_EVENTS = ("personal_event", "group_event")
_HELD_BY_THE_GROUP = ("lasting", "group", "standing")
_TRADED = ("object", "personal")


@dataclass(eq=False, kw_only=True, repr=False)
class Tag(Thing):
    kind: ClassVar = Kind("tag", ("holdable",), amount=NUMBER, must_be_used=False)
    members: tuple["Item", ...] = ()

    def held_by(self, state: State, holder: str) -> int:
        return state.total(_held_by, self.members, holder)

    def read(self, state: State, seat: int) -> Any:
        return self.held_by(state, state.seats[seat])


def _held_by(state: State, item: "Item", holder: str) -> int:
    return item.held_by(state, holder)


def _audit_item(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    sort = node.text("kind")
    if sort == "replacement" and "attributes" not in node:
        yield Objection("kind", "a replacement needs the attributes that it gives", "add `attributes:`")
    if sort != "replacement" and "attributes" in node:
        yield Objection("attributes", "only a replacement has attributes", "add `kind: replacement`")
    if sort in (*_EVENTS, "story_card") and ("use" in node or "reactions" in node):
        yield Objection(
            "kind", "nobody keeps this, so `use` and `on` would never work", "choose another kind"
        )


_DECLARATION: dict[str, Any] = {"body": Body.WHOLE, "opens": MISSION, "audit": _audit_item}


@words.declaration("item <name> [<title>]", holds=("item kind", "item", "reactions"), **_DECLARATION)
@dataclass(eq=False, kw_only=True, repr=False)
class Item(Piece):
    """An item card. Its block is read when it is taken."""

    kind: ClassVar = Kind(
        "item", ("holdable", "takeable", "resource"), ITEM, NUMBER, never_given="nothing gives `{}`"
    )
    spent_to: ClassVar[str | None] = REMOVED  # where it goes when paid or lost; `None` is its pile
    default_sort: ClassVar = "object"
    body: Flow
    tags: tuple[Tag, ...] = ()
    copies: int = 1
    kept: bool = False
    attributes: dict[str, int] = field(default_factory=dict)
    use: Use | None = None
    reactions: tuple[Reaction, ...] = ()
    illustration: str = ""
    extras: dict[str, Any] = field(default_factory=dict)  # its `kind:`, since `kind` is the class's

    def prepare(self, content: Content) -> None:
        self.sort: str = self.extras.get("kind", self.default_sort)
        self.is_common = self.sort in _HELD_BY_THE_GROUP
        self.is_traded = self.sort in _TRADED
        self.is_on_show = self.sort not in (*_EVENTS, "story_card")
        # The holder of each copy that is out of its pile.
        self.index = content.variables.bag(self.name, self._fits, self._loss)
        for tag in self.tags:
            tag.members += (self,)

    def _fits(self, state: State, holders: Any) -> bool:
        own = (THE_GROUP,) if self.is_common else (PANORAMA,) if self.sort == "story_card" else state.seats
        allowed = (REMOVED,) if self.sort in _EVENTS else (REMOVED, *own)
        return (
            type(holders) is tuple and len(holders) <= self.copies and all(one in allowed for one in holders)
        )

    def _loss(self, state: State, holder: Any) -> str:
        if holder == REMOVED:
            return state.tr("{} has left the game, and would come back.", self.label)
        if holder == THE_GROUP:
            return state.tr("The group would lose {}.", self.label)
        if holder == PANORAMA:
            return state.tr("{} would leave the panorama.", self.label)
        host = state.content.things.get(holder)
        return state.tr("{} would lose {}.", host.label if host else holder, self.label)

    def held_by(self, state: State, holder: str) -> int:
        """How many the holder has. What the group holds, everyone in it has."""
        holders: tuple[str, ...] = state.values[self.index]
        if holder == GROUP or (self.is_common and holder in state.seat_numbers):
            return len(holders) - holders.count(REMOVED)
        return holders.count(holder)

    def read(self, state: State, seat: int) -> Any:
        return self.held_by(state, state.seats[seat])

    def hand(self, state: State, amount: int, source: str | None, target: str | None) -> int:
        """Move as many copies as there are, up to the amount. `None` is the pile. Returns how many moved."""
        holders = state.values[self.index]
        there = holders.count(source) if source else self.copies - len(holders)
        if amount := there if there < amount else amount:
            state.exchange(self.index, amount, source, target)
            self._changed_hands(state)
        return amount

    def _changed_hands(self, state: State) -> None:
        if HOLDINGS in state.memo:
            state.memo[CHANGED_HANDS] = (*state.memo.get(CHANGED_HANDS, ()), self)

    def recall(self, state: State, *, for_good: bool) -> bool:
        """Take every copy from its holder, to its pile or out of the game. Returns whether any was held."""
        was_held = state.fact(self.held_by, GROUP) > 0
        removed = self.copies if for_good else state.values[self.index].count(REMOVED)
        state.values[self.index] = (REMOVED,) * removed
        self._changed_hands(state)
        return was_held

    @property
    def outlasts_a_run(self) -> bool:
        return self.kept and self.is_on_show

    def _holder(self, state: State, seat: int) -> str:
        return THE_GROUP if self.is_common else state.seats[seat]

    def _receive(self, state: State, seat: int, amount: int) -> int:
        old_guise = state.fact(guise_of, seat) if self.attributes and is_mission(state) else None
        taken = self.hand(state, amount, None, self._holder(state, seat))
        if taken and old_guise:
            old_guise.hand(state, 1, state.seats[seat], None)
        return taken

    def assume(self, state: State, seat: int, value: Any) -> None:
        missing = value - self.read(state, seat)
        if missing > 0:
            self._receive(state, seat, missing)
        else:
            self.hand(state, -missing, self._holder(state, seat), None)

    def gain(self, state: State, env: Env, amount: int) -> Result:
        seat = env[YOU]
        if not (taken := self._receive(state, seat, amount)):
            return None
        its_env = (seat, TELLABLE if self.sort in ("personal_event", "story_card") else PUBLIC)
        picture = self.illustration or self.picture
        if picture or self.sound or not self.is_on_show:
            state.announce(self.label, its_env, picture, self.sound, self.name)
        if not self.is_on_show:
            return self._event(state, its_env)
        taker = state.tr("The group") if self.is_common else state.labels[seat]
        state.note("{} takes {}.", taker, self.counted(taken))
        return self.body, its_env

    def _event(self, state: State, env: Env) -> Result:
        return [(self.body, env), (_PUT_AWAY, (*env, self))]

    def lose(self, state: State, env: Env, amount: int) -> Result:
        if lost := self.hand(state, amount, self._holder(state, env[YOU]), self.spent_to):
            state.note(
                "{} gives up {}.",
                state.tr("The group") if self.is_common else state.labels[env[YOU]],
                self.counted(lost),
            )
        return None

    def faults(self, state: State) -> Iterator[str]:
        if len(state.values[self.index]) > self.copies:
            yield f"there are more than {self.copies} of `{self.word}`"


def _put_away(state: State, env: Env) -> None:
    seat, _, event = env
    event.hand(state, event.copies, state.seats[seat], None)


def _lay_out(state: State, env: Env) -> None:
    """A step of its own, so that a proof can ask who holds which card before anything changes."""
    seat, _, mystery, location = env
    location.replace(state, seat, mystery.name)
    mystery.hand(state, 1, state.seats[seat], PANORAMA)


def guise_of(state: State, seat: int) -> Item | None:
    """The replacement that covers the seat's host."""
    for guise in reversed(mission_of(state).guises):
        if state.seats[seat] in state.values[guise.index]:
            return guise
    return None


def item_named(state: State, name: str) -> Item:
    return state.content.things[name]  # type: ignore[return-value]  # a cast would double what this costs


_PUT_AWAY = Flow("an event", _put_away, tidies=True)
_LAY_OUT = Flow("a story card", _lay_out)


@words.declaration("token <name> [<title>]", holds=("token kind", "item", "reactions"), **_DECLARATION)
class Token(Item):
    """A token. Unlike an item, it goes back to its pile when it is paid or lost."""

    kind: ClassVar = Kind("token", Item.kind.traits, ITEM, NUMBER, never_given="nothing gives `{}`")
    spent_to: ClassVar = None
    default_sort: ClassVar = "personal"


@words.declaration("mystery <name> [<title>]", holds=("mystery", "sealable", "reactions"), **_DECLARATION)
class Mystery(Item):
    """A mystery card, drawn with `take`."""

    kind: ClassVar = Kind("mystery", ("holdable", "takeable"), ITEM, NUMBER, never_given="nothing gives `{}`")

    def as_card(self, name: str) -> StoryCard:
        return StoryCard(
            name=name,
            title=self.label,
            picture=self.picture,
            illustration=self.illustration,
            sound=self.sound,
            body=self.body,
            sealed=self.extras.get("sealed"),
        )

    def _event(self, state: State, env: Env) -> Result:
        location, held = here(state), state.values[HELD + env[YOU]]
        if self.sort != "story_card" or location is None or not held:
            return super()._event(state, env)
        return [(_LAY_OUT, (*env, self, location)), (self.body, env)]

    def recall(self, state: State, *, for_good: bool) -> bool:
        for _ in range(state.values[self.index].count(PANORAMA) if self.sort == "story_card" else 0):
            if place := state.fact(self._first_place):
                location, name = place
                location.vacate(state, name, self.name)
        return super().recall(state, for_good=for_good)

    def _first_place(self, state: State) -> tuple[Location, str] | None:
        places = (
            (location, name) for location in state.content.every(Location) for name in location.takeable
        )
        return next(
            ((at, name) for at, name in places if (name, self.name) in state.values[at.changes]), None
        )


words.field(
    "item kind",
    "kind",
    OneOf(("object", "personal_event", "group_event", "lasting", "replacement")),
    "`object` (green, the default) is carried. `personal_event` (yellow) and `group_event` (red) are "
    "read and put back. `lasting` (white) stays with the group. `replacement` covers a host's attributes.",
)
words.field("item kind", "attributes", ATTRIBUTES, "What a replacement gives its host.")
words.field("token kind", "kind", OneOf(("personal", "group")), "`personal` (the default) or `group`.")
words.field(
    "mystery",
    "kind",
    OneOf(("personal_event", "group_event", "standing", "story_card")),
    "`personal_event` and `group_event` are as for items. `standing` stays on show. "
    "`story_card` takes the place of the card that its taker holds.",
    required=True,
)
words.field("item", "tags", Many(Introduction(Tag)), "Names that it shares, for `group has 3 shard`.")
words.field("item", "copies", Whole(1, 999), "How many there are. The default is 1.")
words.field("item", "kept", YesOrNo(), "`yes` if its holder keeps it when the mission starts over.")

_Items: TypeAlias = tuple[Callable[[State, Env], Item], ...]
_THINGS = {"things": Many(Target("takeable"), distinct=False)}


def _take(state: State, env: Env) -> Result:
    item: Item = env[LOCALS]
    return item.gain(state, env, 1)


def _remove(state: State, env: Env) -> None:
    _, _, item = env
    if item.recall(state, for_good=True) and item.is_on_show:
        state.note("{} is gone for good.", item.label)


def _put_back(state: State, env: Env) -> None:
    _, _, item = env
    if item.recall(state, for_good=False) and item.is_on_show:
        state.note("{} is put back.", item.label)


def _one_by_one(flow: Flow, things: _Items) -> Step:
    return lambda state, env: [(flow, (env[YOU], PUBLIC, thing(state, env))) for thing in things]


_TAKE, _REMOVE, _PUT_BACK = (
    Flow("a `take`", _take),
    Flow("a `remove`", _remove),
    Flow("a `put_back`", _put_back),
)


@words.instruction(
    "take <things>",
    {"things": Many(Target("takeable", gives=True, calls=True), distinct=False)},
    where=_CARRYING,
    printed="Take {things}.",
)
def take(things: _Items) -> Step:
    """Take items, tokens or mysteries, and read them. One that is held or removed is passed over."""
    if len(things) == 1:
        (thing,) = things
        return lambda state, env: thing(state, env).gain(state, env, 1)
    return _one_by_one(_TAKE, things)


@words.instruction(
    "remove <things>",
    _THINGS,
    where=_CARRYING,
    printed={"": "Remove {things} from the game.", "copies": "Remove every copy of {things} from the game."},
)
def remove(things: _Items) -> Step:
    """Take every copy out of the game for good, whoever holds it."""
    return _one_by_one(_REMOVE, things)


@words.instruction(
    "put_back <things>",
    _THINGS,
    where=_CARRYING,
    printed={
        "": "Put back {things}, whoever holds it.",
        "copies": "Put back every copy of {things}, whoever holds it.",
    },
)
def put_back(things: _Items) -> Step:
    """Return every copy that is held to its pile, so that it can be taken again."""
    return _one_by_one(_PUT_BACK, things)


def on_show(state: State, holder: str) -> list[Item]:
    """What lies face up before a holder, once for each copy."""
    values, shown = state.values, list[Item]()
    for item in mission_of(state).items if is_mission(state) else state.content.every(Item):
        if item.is_on_show and (copies := values[item.index].count(holder)):
            shown += [item] * copies
    return shown


@words.value("items", LIST_OF + ITEM, of=PLAYER, where=_CARRYING, printed="{whose} things")
def items_of(state: State, name: str) -> tuple[str, ...]:
    """The objects and personal tokens that they carry, once for each copy."""
    return tuple(item.name for item in on_show(state, name) if item.is_traded)


@words.value("items", LIST_OF + ITEM, of=GROUP, where=_CARRYING, printed="the group’s things")
def items_of_group(state: State, name: str) -> tuple[str, ...]:
    """What all the agents carry, and what the group holds."""
    carried = [item for seat in state.seats for item in items_of(state, seat)]
    return (*carried, *[item.name for item in on_show(state, THE_GROUP)])


@words.value("tags", LIST_OF + "tag", of=ITEM, printed="{whose} tags")
def tags_of(state: State, name: str) -> tuple[str, ...]:
    """Its tags, as in `you.items where weapon in tags`."""
    return tuple(tag.name for tag in item_named(state, name).tags)
