"""`on …:` blocks, which items, powers, hosts, locations and the mission itself can have."""

from ..common.reactions import Reaction, reacting
from ..kernel.flows import Flow
from ..kernel.things import Thing
from ..words.slots import Many, Reference
from ..words.vocabulary import Vocabulary

words = Vocabulary(contexts={"on check": "in `on check` or `on fate`", "on fate": "in `on fate`"})

_REACTION = reacting("reactions")
_ATTRIBUTES = {"attributes": Many(Reference("attribute"), separator="or")}


@words.part(
    "on check [<attributes>]",
    _ATTRIBUTES,
    opens=("on check", "fight"),
    **_REACTION,
    printed="In a check[ of {attributes}], before the boost:",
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
