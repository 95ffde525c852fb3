"""What `use` can set off: an item's use, a host's power, or a spell."""

from dataclasses import dataclass
from typing import Protocol

from ..common.control import CONDITION, Say
from ..common.prices import PRICE, Cost, Way
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Call, Env, Flow, Getter, Result
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..words.slots import Label
from ..words.vocabulary import Body, Vocabulary
from .reactions import Reaction

words = Vocabulary()
words.verb("use NAME", "Use an item, your power or a spell. It is no action, and costs only what it says.")


class Usable(Protocol):
    """A `Use`, or a thing whose kind has the trait "usable"."""

    body: Flow

    def is_ready(self, state: State, seat: int) -> bool: ...
    def obstacle(self, state: State, seat: int) -> str | None: ...
    def offer(self, label: str, tr: Phrasebook) -> str: ...
    def start(self, seat: int, label: str) -> Call: ...


@words.part(
    "use [<title>] [for <cost>] [shared] [if <only_if>]",
    {"title": Label(), "cost": PRICE, "only_if": CONDITION["condition"]},
    where=("item",),
    body=Body.WHOLE,
    opens=("fight",),
)
@dataclass(eq=False, kw_only=True)
class Use:
    """What happens when the holder uses this. If the group holds it, any agent may."""

    body: Flow
    title: str = ""
    cost: tuple[Way, ...] = ()
    shared: bool = False
    only_if: Getter | None = None

    def __post_init__(self) -> None:
        self.price = Cost(self.cost, self.shared)

    def is_ready(self, state: State, seat: int) -> bool:
        return not self.obstacle(state, seat)

    def offer(self, label: str, tr: Phrasebook) -> str:
        """Its line in a menu."""
        return (
            tr("Use {}", label)
            + (f": {self.title}" if self.title not in ("", label) else "")
            + self.price.suffix(tr)
        )

    def obstacle(self, state: State, seat: int) -> str | None:
        """Why the seat cannot use it now, if it cannot."""
        if self.only_if and not self.only_if(state, (seat, PUBLIC)):
            return state.tr("It is of no use just now.")
        return (
            None if self.price.can_pay(state, seat) else state.tr("It costs {}.", self.price.worded(state.tr))
        )

    def start(self, seat: int, label: str) -> Call:
        return _USE, (seat, PUBLIC, self, label)


def _use(state: State, env: Env) -> Result:
    _, _, use, label = env
    state.note("{} uses {}.", state.labels[env[YOU]], label)
    return use.price.then(use.body, env[:2])  # type: ignore[no-any-return]


_USE = Flow("a use", _use)


@words.part(
    "power <name> [<title>]",
    where=("host",),
    into="powers",
    many=True,
    distinct="name",
    holds=("power", "reactions"),
    body=Body.WHOLE,
    opens=("fight",),
)
@dataclass(eq=False, kw_only=True)
class Power(Use):
    """A host's power. Its block runs on `use`; its `on` blocks need no move."""

    name: str
    reactions: tuple[Reaction, ...] = ()

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def is_passive(self) -> bool:
        return bool(self.reactions) and all(isinstance(step, Say) for step in self.body.steps[:-1])


words.field("power", "cost", PRICE, "What a use costs, as in `1 magic`.")
words.field("power", "only_if", CONDITION["condition"], "It can be used only while this holds.")
