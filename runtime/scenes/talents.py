"""Skills, and the two kinds of card that a character holds: talents and deeds."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from ..common.control import GROUP
from ..common.counters import Piece
from ..common.reactions import Reaction
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Result
from ..kernel.moves import Argument
from ..kernel.piles import Cards, unordered, without
from ..kernel.state import State
from ..kernel.things import STANDARD, Content, Kind, Thing
from ..kernel.variables import Fits
from ..words.fields import Fields
from ..words.slots import NUMBER, Reference
from ..words.vocabulary import Body, Lookup, Objection, Vocabulary
from .cards import RESULT, CardFace
from .responses import SpecialUse
from .script import is_scene

words = Vocabulary(contexts={"scene": "in a scene"})

SCENE = ("scene",)
PLAIN_DEED = STANDARD + "deed"
MOST_COPIES = 99


@dataclass(eq=False, kw_only=True, repr=False)
class Holder(Thing):
    """A character, as their talents and deeds know them."""

    talents: Cards = ()

    def prepare(self, content: Content) -> None:
        claim = content.variables.one
        self.held_deeds = claim(f"deeds of {self.name}", (), _of_kind(Deed))
        self.learned = claim(f"learned talents of {self.name}", (), _of_kind(Talent))
        self.ready = claim(f"ready talents of {self.name}", unordered(self.talents))

    def known(self, state: State) -> Cards:
        """All their talents, spent or not."""
        return unordered(self.talents + state.values[self.learned])

    def hold(self, state: State, variable: int, cards: Cards) -> None:
        """Change their talents, deeds or cards in play. Their kit follows from these."""
        state.values[variable] = cards
        state.memo.pop(self, None)


def among(names: Collection[Argument]) -> Fits:
    return lambda state, value: (
        type(value) is tuple and all(type(one) is str and one in names for one in value)
    )


def _of_kind(kind: type[Thing]) -> Fits:
    return lambda state, value: among([one.name for one in state.content.every(kind)])(state, value)


@words.declaration("skill <name> [<title>]")
@dataclass(eq=False, kw_only=True, repr=False)
class Skill(Thing):
    """Something that characters can be trained in. Each of its talents that they have is one rank."""

    kind: ClassVar = Kind("skill", amount=NUMBER)

    def read(self, state: State, seat: int) -> Any:
        if not is_scene(state):
            return 0
        talents: list[Any] = [state.content.things[name] for name in state.cast[seat].known(state)]
        return sum(talent.skill is self for talent in talents)


class Countable(Piece):
    """A card of which a character can have some."""

    def held_by(self, state: State, holder: str) -> int:
        return sum(self.read(state, seat) for seat, name in enumerate(state.seats) if holder in (name, GROUP))


@dataclass(eq=False, kw_only=True, repr=False)
class Held(Countable):
    """A talent or a deed."""

    left: int = 0
    right: int = 0
    on_play: Flow | None = None
    body: Flow = field(default_factory=lambda: Flow(""))  # its text
    responses: tuple[Reaction, ...] = ()
    use: SpecialUse | None = None

    def place_for(self, character: Holder) -> int:
        """The variable that has the character's cards of this kind."""
        raise NotImplementedError

    def read(self, state: State, seat: int) -> Any:
        return state.values[self.place_for(state.cast[seat])].count(self.name) if is_scene(state) else 0

    def lose(self, state: State, env: Env, amount: int) -> Result:
        for _ in range(min(amount, self.read(state, env[YOU]))):
            state.note("{} spends {}.", state.labels[env[YOU]], self.label)
            self.spend(state, env[YOU])
        return None

    def spend(self, state: State, seat: int) -> None:
        character: Holder = state.cast[seat]
        place = self.place_for(character)
        character.hold(state, place, without(state.values[place], self.name))

    def _add(self, state: State, seat: int, amount: int, *places: int) -> Result:
        amount = min(amount, MOST_COPIES - max(state.values[place].count(self.name) for place in places))
        if amount <= 0:
            return None
        for place in places:
            state.cast[seat].hold(state, place, unordered(state.values[place] + (self.name,) * amount))
        state.note("{} earns {}.", state.labels[seat], self.counted(amount))
        return self.body, (seat, PUBLIC)


@words.part(
    "on play",
    where=("corners",),
    into="on_play",
    body=Body.WHOLE,
    opens=("result",),
    printed={"": "Then:", "of deed": "If you play it for an action:"},
)
def on_play(body: Flow) -> Flow:
    """What else happens when it is played for an action, before the block for the result."""
    return body


def _only_prose(node: Fields, key: str) -> Iterator[Objection]:
    if node.has_instructions:
        hint = 'put it under `on action:`, `on scene:`, `use "…":` or the like'
        yield Objection(key, "an instruction here would never run: this is only the card's text", hint)


@words.part("ready", where=("talent",), holds=("responses", "special use"), body=Body.WHOLE)
class LightHalf(NamedTuple):
    """The light half: its text, and the `on` blocks that work until the talent is spent."""

    body: Flow
    responses: tuple[Reaction, ...] = ()
    use: SpecialUse | None = None


def _audit_talent(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    for ready in node.under("ready"):
        yield from _only_prose(ready, "ready")
    if "played" not in node and any(key in node for key in ("on_play", "left", "right")):
        message = f"`{node.name}` has no dark half, so it cannot be played"
        yield Objection("", message, "add `played:` with a result, such as `success`")


@words.declaration("talent <name> [<title>]", holds=("talent", "corners"), opens=SCENE, audit=_audit_talent)
@dataclass(eq=False, kw_only=True, repr=False)
class Talent(Held):
    """A talent card. Once played, used or paid, it is spent until the next scene."""

    kind: ClassVar = Kind("talent", ("holdable", "resource"), amount=NUMBER)
    skill: Skill
    ready: LightHalf | None = None
    played: str = ""

    def prepare(self, content: Content) -> None:
        self.face = CardFace(self.name, self.label, self.played, self.left, self.right, self.on_play)
        if self.ready:
            self.body, self.responses, self.use = self.ready

    def place_for(self, character: Holder) -> int:
        return character.ready

    def gain(self, state: State, env: Env, amount: int) -> Result:
        if not is_scene(state):
            return None
        character: Holder = state.cast[env[YOU]]
        return self._add(state, env[YOU], amount, character.learned, character.ready)


words.field("talent", "skill", Reference("skill"), "The skill in which it is a rank.", required=True)
words.field("talent", "played", RESULT, "The dark half: the result that it gives in place of a draw.")


@words.declaration(
    "deed <name> [<title>]",
    holds=("corners", "responses", "special use"),
    body=Body.WHOLE,
    opens=SCENE,
    audit=lambda node, lookup: _only_prose(node, ""),
)
@dataclass(eq=False, kw_only=True, repr=False)
class Deed(Held):
    """A heroic deed: once, a critical success or no harm from an action. The plain one is called `deed`."""

    kind: ClassVar = Kind("deed", ("holdable", "resource"), amount=NUMBER)

    def prepare(self, content: Content) -> None:
        self.face = CardFace(self.name, self.label, "critical", self.left, self.right, self.on_play)

    def place_for(self, character: Holder) -> int:
        return character.held_deeds

    def gain(self, state: State, env: Env, amount: int) -> Result:
        if not is_scene(state):
            return None
        return self._add(state, env[YOU], amount, state.cast[env[YOU]].held_deeds)
