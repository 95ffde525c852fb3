"""House rules: what a `ruleset` says of missions. The moves read them from here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..common.counters import Counter
from ..common.rulesets import rulesets_of
from ..kernel.flows import Flow
from ..kernel.state import State
from ..kernel.things import Content, Thing
from ..words.slots import Label, Many, OneOf, Reference
from ..words.vocabulary import Body, Vocabulary

words = Vocabulary(libraries={"time_units.qw": ("like time_units",)})

RENAMABLE = ("azrak", "magic", "vortex")
TOGETHER, IN_TURN = "together", "in_turn"

# Each thing that a mission can do without, and what then goes too.
_OPTIONAL: dict[str, tuple[str, ...]] = {
    "azrak": ("vortex", "boost", "support"),
    **dict.fromkeys(("vortex", "magic", "fate", "boost", "support", "giving", "free_exploration"), ()),
    "start_over": (),
}


def switched_off(without: Iterable[str], *, resolves_checks: bool) -> frozenset[str]:
    named = {*without, *["fate"] * resolves_checks}
    return frozenset(named.union(*(_OPTIONAL.get(one, ()) for one in named)))


@dataclass(eq=False)
class HouseRules:
    """Left as it is, it has the standard rules."""

    lacking: frozenset[str] = frozenset()
    names: Mapping[str, str] = field(default_factory=dict)  # the new ones
    prices: Mapping[str, Any] = field(default_factory=dict)  # a `MovePrice` for each verb that has a new one
    shortages: Mapping[Counter, Flow] = field(default_factory=dict)  # what happens when each runs out
    sharing: str = ""  # how those on one card make its check
    may_stand_back: bool = False
    setup: Flow | None = None
    resolution: Flow | None = None
    attributes: tuple[Any, ...] = ()
    titles: Mapping[Thing, str] = field(default_factory=dict)  # of attributes

    @classmethod
    def of(cls, content: Content) -> "HouseRules":
        layers = [ruleset.extras for ruleset in rulesets_of(content)]
        said = {key: value for layer in layers for key, value in layer.items()}

        def gathered(key: str) -> list[Any]:
            return [one for layer in layers for one in layer.get(key, ())]

        lacking = switched_off(gathered("without"), resolves_checks="resolve" in said)
        prices = {price.move: price for price in gathered("prices")}
        if not (prices["explore"].amount if "explore" in prices else "azrak" not in lacking):
            lacking |= {"free_exploration"}
        return cls(
            lacking,
            {term: said[term] for term in RENAMABLE if term in said},
            prices,
            dict(gathered("shortages")),
            said.get("sharing", "").removeprefix("none"),
            said.get("entering") == "optional",
            said.get("setup"),
            said.get("resolve"),
            tuple(dict.fromkeys(gathered("attributes"))),
            dict(gathered("titles")),
        )

    def has(self, rule: str) -> bool:
        return rule not in self.lacking


USUAL = HouseRules()


def house_of(state: State) -> HouseRules:
    """Another system's game has the usual ones."""
    return getattr(state.rules, "house", USUAL)


for _term in RENAMABLE:
    words.field("ruleset", _term, Label(), f"What players call {'the ' * (_term == 'vortex')}{_term}.")
words.field(
    "ruleset",
    "without",
    Many(OneOf(tuple(_OPTIONAL))),
    f"What the mission does without: any of {', '.join(f'`{one}`' for one in _OPTIONAL)}.",
)
words.field(
    "ruleset",
    "sharing",
    OneOf(("none", TOGETHER, IN_TURN)),
    "Lets several agents hold one card. For its check they add up their attributes (`together`), or try one "
    "after the other (`in_turn`).",
)
words.field(
    "ruleset",
    "entering",
    OneOf(("forced", "optional")),
    "`optional` lets an agent enter a location without taking a card.",
)
words.passage("ruleset", "setup", "Run at the start of each run, before the prologue.")


@words.part(
    "when <counter> runs out",
    {"counter": Reference("counter")},
    where=("ruleset",),
    into="shortages",
    many=True,
    distinct="counter",
    body=Body.WHOLE,
    printed={"": "When {counter} runs out:", "own counter": "When your {counter} runs out:"},
)
class Shortage(NamedTuple):
    """Runs whenever something is taken from the counter and leaves it at its lowest."""

    counter: Counter
    body: Flow
