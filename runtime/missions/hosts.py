"""Hosts and their personal cards."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ..common.reactions import Reaction
from ..kernel import flows
from ..kernel.events import SECRET, TELLABLE
from ..kernel.flows import YOU, Env, Flow, Getter, Result, Step
from ..kernel.moves import CHANCE
from ..kernel.state import State
from ..kernel.things import STANDARD, Kind, Thing
from ..words.fields import Fields
from ..words.slots import (
    NUMBER,
    PLAYER,
    TRUTH,
    Expression,
    Introduction,
    Label,
    Many,
    Mention,
    Reference,
    Whole,
    Wording,
)
from ..words.vocabulary import Body, Lookup, Objection, Vocabulary
from .agents import MISSION
from .items import ATTRIBUTES, guise_of
from .rules import is_mission
from .uses import Power

words = Vocabulary()

MOST_AZRAK = 99


class Attribute(Thing):
    kind: ClassVar = Kind("attribute", type=NUMBER, amount=NUMBER, must_be_used=False)

    def read(self, state: State, seat: int) -> Any:
        if not is_mission(state):  # the project's scenes may have a standard one of this name
            other = state.content.things.get(STANDARD + self.name)
            return other.read(state, seat) if other else 0
        guise = state.fact(guise_of, seat)
        if guise and self.name in guise.attributes:
            return guise.attributes[self.name]
        return host_at(state, seat).attributes.get(self.name, 0)


words.field("ruleset", "attributes", Many(Introduction(Attribute)), "Those that it gives every host besides.")


@words.part(
    "attribute <attribute> <title>",
    {"attribute": Reference("attribute"), "title": Label()},
    where=("ruleset",),
    into="titles",
    many=True,
    distinct="attribute",
)
def attribute_title(attribute: Attribute, title: str) -> tuple[Attribute, str]:
    """What players read for an attribute. Unlike a name, it can be translated."""
    return attribute, title


@words.part(
    "interaction <name> [<title>]",
    where=("host",),
    into="interactions",
    many=True,
    distinct="name",
    shares_name=True,
    body=Body.WHOLE,
)
class Interaction(NamedTuple):
    """A card that only this host reads, when a card says `interact`."""

    name: str
    body: Flow
    title: str = ""


@words.part("goal <text>", {"text": Wording()}, where=("host",), holds=("goal",))
class Goal(NamedTuple):
    """A personal goal, told only to this host's player. An ending can count the `goals` reached."""

    text: flows.Wording
    reached: Getter


words.field("goal", "reached", Expression(TRUTH), "The condition, with the host as `you`.", required=True)


def _audit_host(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    if node.name == CHANCE:
        yield Objection("", "`chance` is the seat that draws the cards", "give the host another name")
    for power in node.under("powers"):
        if "use" in (lookup(power.name) or ()):
            message = f"`use {power.name}` could mean this power or the item"
            yield Objection("power", message, "rename one of them")
        if "cost" in power and "reactions" in power and not power.has_instructions:
            hint = 'put the cost inside the `on` block: `may "…" for 1 magic:`'
            yield Objection("power", f"`{power.name}` only reacts, so its cost would never be paid", hint)


@words.declaration("host <name> [<title>]", holds=("host", "reactions"), opens=MISSION, audit=_audit_host)
@dataclass(eq=False, kw_only=True, repr=False)
class Host(Thing):
    """Someone whom an agent can play."""

    kind: ClassVar = Kind("host", ("cast",), type=PLAYER)
    azrak: int = 0
    attributes: dict[str, int]
    background: Flow | None = None
    flashback: Flow | None = None
    interactions: tuple[Interaction, ...] = ()
    powers: tuple[Power, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    goal: Goal | None = None


words.field(
    "host",
    "azrak",
    Whole(1, MOST_AZRAK),
    "The start value, and the most they can hold. Required, unless the ruleset does without azrak.",
)
words.field("host", "attributes", ATTRIBUTES, "As in `cunning 3, might 2`.", required=True)
words.passage("host", "background", "Who they are. It is read aloud at the start.")
words.passage("host", "flashback", "A secret memory, read when a card says `flashback`.")


def host_at(state: State, seat: int) -> Host:
    host: Host = state.cast[seat]
    return host


@words.instruction(
    "interact <interaction>",
    {"interaction": Mention("interaction", calls=True)},
    where=MISSION,
    printed="Read your {interaction}, if you have it.",
)
def interact(interaction: str) -> Step:
    """Read your host's interaction card of this name. Nothing happens for a host who has none."""

    def step(state: State, env: Env) -> Result:
        for card in host_at(state, env[YOU]).interactions:
            if card.name == interaction:
                title = card.title or state.tr("A personal encounter")
                state.announce(title, (env[YOU], TELLABLE), about=card.body.name)
                return card.body, (env[YOU], TELLABLE)
        return None

    return step


@words.instruction("flashback", where=MISSION, printed="Read your flashback, in secret.")
def flashback() -> Step:
    """Read your host's flashback, in secret."""

    def step(state: State, env: Env) -> Result:
        memory = host_at(state, env[YOU]).flashback
        if memory is None:
            return None
        state.announce(state.tr("A flashback"), (env[YOU], SECRET))
        return memory, (env[YOU], SECRET)

    return step


@words.value(
    "goal",
    TRUTH,
    of=PLAYER,
    where=("ending",),
    printed={"": "{whose} personal goal is reached", "not": "{whose} personal goal is not reached"},
)
def has_reached_goal(state: State, name: str) -> bool:
    """They are in the party, and their personal goal is reached."""
    seat = state.seat_numbers.get(name)
    goal = None if seat is None or not is_mission(state) else host_at(state, seat).goal
    return goal is not None and bool(goal.reached(state, (seat, SECRET)))


@words.value("goals", NUMBER, where=("ending",), printed="the personal goals reached")
def goals(state: State, env: Env) -> int:
    """How many personal goals are reached."""
    return state.total(has_reached_goal, state.seats)
