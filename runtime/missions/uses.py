"""What `use` can set off: an item's use, a host's power, or a spell."""

from dataclasses import dataclass
from typing import Protocol

from ..common.control import Say
from ..common.offers import TERMS, Offer
from ..common.reactions import Reaction
from ..kernel.actions import Reason
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, Call, Env, Flow, Result
from ..kernel.state import State
from ..words.slots import Label
from ..words.vocabulary import Body, Vocabulary

words = Vocabulary()


class Usable(Protocol):
    """A `Use`, or a thing whose kind has the trait "usable"."""

    body: Flow

    def obstacle(self, state: State, seat: int) -> Reason | None: ...
    def offer(self, state: State, seat: int, label: str) -> str: ...
    def start(self, seat: int, label: str) -> Call: ...


@words.part(
    "use [<title>] [for <cost>] [shared] [if <only_if>]",
    {"title": Label(), **TERMS},
    where=("item",),
    body=Body.WHOLE,
    opens=("fight",),
    printed="Use[ “{title}”][ for {cost}][{shared} between you][, if {only_if}]:",
)
class Use(Offer):
    """What happens when the holder uses this. If the group holds it, any agent may."""

    def offer(self, state: State, seat: int, label: str) -> str:
        """Its line in a menu."""
        return (
            state.tr("Use {}", label)
            + (f": {self.title}" if self.title not in ("", label) else "")
            + self.price(state, seat).suffix(state.tr)
        )

    def start(self, seat: int, label: str) -> Call:
        return _USE, (seat, PUBLIC, self, label)


def _use(state: State, env: Env) -> Result:
    seat, _, use, label = env
    state.note("{} uses {}.", state.labels[seat], label)
    result: Result = use.price(state, seat).then(use.body, env[:LOCALS])
    return result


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


words.field("power", "cost", TERMS["cost"], "What a use costs, as in `1 magic`.")
words.field("power", "only_if", TERMS["only_if"], "It can be used only while this holds.")
