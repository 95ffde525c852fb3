"""`on …:` blocks, which items, powers, hosts, locations and the mission itself can have."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from ..common.reactions import Reaction, reacting
from ..kernel.events import PUBLIC
from ..kernel.flows import Flow, Result
from ..kernel.state import State
from ..kernel.store import Conditional
from ..kernel.things import Thing
from ..words.slots import Many, Reference
from ..words.vocabulary import Vocabulary
from .agents import is_there, spokesman
from .hosts import Host, host_at
from .items import Item
from .locations import Location, here
from .rules import mission_of

words = Vocabulary(contexts={"on check": "in `on check` or `on fate`", "on fate": "in `on fate`"})

_REACTION = reacting("reactions")
_ATTRIBUTES = {"attributes": Many(Reference("attribute"), separator="or")}


@words.part(
    "on check [<attributes>]",
    _ATTRIBUTES,
    opens=("on check", "fight"),
    **_REACTION,
    printed="At the start of a check[ of {attributes}]:",
)
def on_check(body: Flow, attributes: tuple[Thing, ...] = ()) -> Reaction:
    """Runs when a check has been paid for, before the boost."""
    return Reaction.to("check", body, attributes)


@words.part(
    "on fate [<attributes>]",
    _ATTRIBUTES,
    opens=("on check", "on fate", "fight"),
    **_REACTION,
    printed="When fate is drawn[ for {attributes}]:",
)
def on_fate(body: Flow, attributes: tuple[Thing, ...] = ()) -> Reaction:
    """Runs when a check's fate card has been drawn, before the result counts."""
    return Reaction.to("fate", body, attributes)


@words.part(
    "on travel [<locations>]",
    {"locations": Many(Reference("location", needed=True), separator="or")},
    **_REACTION,
    printed="On arriving[ at {locations}]:",
)
def on_travel(body: Flow, locations: tuple[Thing, ...] = ()) -> Reaction:
    """Runs when the group arrives somewhere, before card A is read."""
    return Reaction.to("travel", body, locations)


@words.part("on round_end", **_REACTION, printed="On leaving a location:")
def on_round_end(body: Flow) -> Reaction:
    """Runs when the group leaves a location, before the transition."""
    return Reaction.to("round_end", body)


def react(state: State, event: str, subject: Thing | None, actor: int | None) -> Result:
    """Run what reacts to an event: the mission, the hosts and their powers, the things, and the location.

    To one agent's event, their own things and the group's react. To the group's, everyone's who is present.
    """
    mission = mission_of(state)
    if event not in mission.events:
        return None
    if actor is None:
        you, seats = state.fact(spokesman), range(len(state.seats))
    else:
        you, seats = actor, range(actor, actor + 1)
    location = here(state) if event in mission.local_events else None
    local = location if location and location.reactions else None
    return state.calls_where(_listeners(mission, local, event, subject, you, seats, actor is None))


@lru_cache(maxsize=4096)
def _listeners(
    mission: Any,
    location: Location | None,
    event: str,
    subject: Thing | None,
    you: int,
    seats: range,
    must_be_there: bool,
) -> tuple[Conditional, ...]:
    def calls(source: Any, seat: int, *about: Any) -> Iterator[Conditional]:
        for reaction in source.reactions:
            is_meant = not reaction.subjects or (subject and subject.name in reaction.subjects)
            if reaction.event == event and is_meant:
                needs = source.index if isinstance(source, Item) else None
                yield Conditional(partial(_listens, seat, *about), (reaction.body, (seat, PUBLIC)), needs)

    found = list(calls(mission, you, None, None, False))
    for seat in seats:
        for host in mission.hosts:
            for source in (host, *host.powers):
                found += calls(source, seat, host, None, must_be_there)
    by_name = sorted(mission.hosts, key=lambda host: host.name)
    for item in [one for one in mission.items if one.reactions]:
        if item.is_common:
            found += calls(item, you, None, item, False)
            continue
        # Where several hold a copy, they react in the order of their hosts' names.
        for host in by_name if item.copies > 1 and len(seats) > 1 else [None]:
            for seat in seats:
                found += calls(item, seat, host, item, must_be_there)
    return (*found, *(calls(location, you, None, None, False) if location else ()))


def _listens(seat: int, host: Host | None, item: Item | None, must_be_there: bool, state: State) -> bool:
    return (
        (item is None or item.read(state, seat) > 0)
        and (host is None or host_at(state, seat) is host)
        and (not must_be_there or is_there(state, seat))
    )
