"""Flags, counters, and gaining or losing anything that can be counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ..kernel.errors import IllegalMoveError
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Getter, Result, Step
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..kernel.things import Content, Kind, Thing
from ..kernel.variables import is_truth, whole
from ..words.fields import Fields
from ..words.slots import NUMBER, TRUTH, Expression, Interval, OneOf, Reference, ValueFor, Whole
from ..words.vocabulary import NAMED, Lookup, Objection, Vocabulary

words = Vocabulary()

AMOUNT = Expression(NUMBER, least=0)
SHARE = Expression(NUMBER, least=0, takes_all=True)


def at_least_0(amount: int) -> int:
    return amount if amount > 0 else 0  # three times as fast as `max`


class Resource(Thing):
    """Something to gain, lose and pay with. Its kind has the trait "resource", and `read` counts it."""

    is_common: bool = False  # one stock for all, not one for each player
    is_traded: bool = False  # it is among all that a player carries
    low = 0  # the least that one can be left with

    def gain(self, state: State, env: Env, amount: int) -> Result:
        raise NotImplementedError

    def lose(self, state: State, env: Env, amount: int) -> Result:
        """Lose as much of the amount as there is. It may ask a question."""
        raise NotImplementedError

    def assume(self, state: State, seat: int, value: Any) -> None:
        missing = value - self.read(state, seat)
        (self.gain if missing > 0 else self.lose)(state, (seat, PUBLIC), abs(missing))

    def give_up(self, state: State, seat: int, amount: int, *, for_good: bool) -> None:
        """Part with something that can be held, at once: for good, or back to its pile."""
        if for_good:
            self.lose(state, (seat, PUBLIC), amount)
        else:
            self.assume(state, seat, self.read(state, seat) - amount)

    def pass_on(self, state: State, giver: int, taker: int, amount: int) -> None:
        """Move as much of the amount as the one can give and the other can take."""
        if (amount := min(amount, self.giveable(state, giver, taker))) > 0:
            state.note("{} gives {} to {}.", state.labels[giver], self.counted(amount), state.labels[taker])
            self.assume(state, giver, self.read(state, giver) - amount)
            self.assume(state, taker, self.read(state, taker) + amount)

    def giveable(self, state: State, giver: int, taker: int) -> int:
        return int(self.read(state, giver)) if self.is_traded else 0

    def counted(self, amount: int) -> str:
        return f"{amount} {self.label}"

    def counted_in(self, amount: int, tr: Phrasebook) -> str:
        """The same, where the rules' own words may be part of it."""
        return f"{amount} {self.label_in(tr)}" if self.kind.name == "stock" else self.counted(amount)


class Noticed(Thing):
    """Something without a text of its own to be read, which a riddle can still name as a clue."""

    sight: int | None = None  # if one does, the variable for whether the players have come by it

    def notice(self, state: State) -> None:
        if self.sight is not None:
            state.values[self.sight] = True


class Piece(Resource):
    """A card or a token, of which there may be several copies."""

    def counted(self, amount: int) -> str:
        return self.label if amount == 1 else f"{amount} × {self.label}"


class Seizable(Resource):
    """Something to take from rivals once its supply has run out. Its kind has the trait "seizable"."""

    def shares(self, state: State, seat: int) -> tuple[int, ...]:
        """What the seat holds, in the parts that are seized one after the other."""
        return (self.read(state, seat),)

    def room(self, state: State, seat: int) -> int:
        """How much more the seat could take from others."""
        raise NotImplementedError


@words.declaration("flag <name> [<title>]", holds=("flag",))
@dataclass(eq=False, kw_only=True, repr=False)
class Flag(Noticed):
    """Something that is so or not. It starts clear, and players do not see it."""

    kind: ClassVar = Kind("flag", type=TRUTH, never_given="nothing sets the flag `{}`")

    def prepare(self, content: Content) -> None:
        self.index = content.variables.one(self.name, False, is_truth)

    def read(self, state: State, seat: int) -> Any:
        return state.values[self.index]

    def reader(self) -> Getter:
        return lambda state, env: state.values[self.index]

    def assume(self, state: State, seat: int, value: Any) -> None:
        state.values[self.index] = value
        if value:
            self.notice(state)


def _audit_counter(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    if "range" not in node and "supply" not in node:
        yield Objection("", f"the counter `{node.name}` has no limits", "give it a `range:`, such as `0..3`")
        return
    low, high = node.numbers("range") or (0, node.number("supply"))
    start = node.number("start", low)
    if low > high:
        yield Objection("range", f"there is no number from {low} up to {high}", f"write `{high}..{low}`")
    elif not low <= start <= high:
        yield Objection("start", f"{start} is outside the counter's limits", f"use {low} to {high}")
    elif "supply" in node and (low < 0 or start > 0):
        yield Objection("supply", "a counter with a supply starts at 0, and cannot go below", "use `gain`")


_PER = OneOf(("group", "player"))


@words.declaration(
    "counter <name> [<title>] [<range>] [start <start>] [per <per>]",
    {**NAMED, "range": Interval(), "start": Whole(), "per": _PER},
    holds=("counter",),
    audit=_audit_counter,
)
@dataclass(eq=False, kw_only=True, repr=False)
class Counter(Seizable):
    """A number that stays within its limits. Players see it if it has a title. Its range, start and `per`
    may stand in the first line, as in `counter life 0..5 start 3 per player`."""

    kind: ClassVar = Kind("counter", ("resource", "seizable"), type=NUMBER, amount=NUMBER)
    range: Any = None
    supply: int | None = None
    start: int | None = None
    per: str = "group"
    runs_out: Flow | None = None  # a ruleset's block

    def prepare(self, content: Content) -> None:
        self.low = self.range[0] if self.range else 0
        self.high: int = self.range[-1] if self.range else self.supply or 0
        self.is_common = self.per == "group"
        self.is_traded = not self.is_common and self.supply is not None
        start = min(max(0, self.low), self.high) if self.start is None else self.start
        claim = content.variables.one if self.is_common else content.variables.per_seat
        self.index = claim(self.name, start, whole(self.low, self.high))

    def read(self, state: State, seat: int) -> Any:
        return state.values[self.index if self.is_common else self.index + seat]

    def reader(self) -> Getter:
        return lambda state, env: state.values[self.index if self.is_common else self.index + env[YOU]]

    def set(self, state: State, seat: int, value: int) -> Result:
        index = self.index if self.is_common else self.index + seat
        is_watched = self.title or self.runs_out or self.supply is not None
        before = state.values[index] if is_watched else value  # a proof has to try each value that is read
        shortage = self.runs_out if value < before and value <= self.low else None
        value = self.low if value < self.low else self.high if value > self.high else value
        if self.supply is not None:
            value = min(value, before + self.supply - self.total(state))
        state.values[index] = value
        if self.title and value != before:
            if self.is_common:
                state.note("{}: {} → {}", self.title, before, value)
            else:
                state.note("{} of {}: {} → {}", self.title, state.labels[seat], before, value)
        return shortage and (shortage, (seat, PUBLIC))

    def assume(self, state: State, seat: int, value: Any) -> None:
        self.set(state, seat, value)
        if self.read(state, seat) != value:
            raise IllegalMoveError(f"{value} is outside the limits of `{self.word}`.")

    def gain(self, state: State, env: Env, amount: int) -> Result:
        seat = env[YOU]
        return self.set(state, seat, self.read(state, seat) + amount)

    def lose(self, state: State, env: Env, amount: int) -> Result:
        return self.gain(state, env, -amount)

    def room(self, state: State, seat: int) -> int:
        return 0 if self.is_common else self.high - int(self.read(state, seat))

    def giveable(self, state: State, giver: int, taker: int) -> int:
        return min(int(self.read(state, giver)) - self.low, self.room(state, taker))

    def trimmed(self, state: State, setting: Sequence[Any]) -> Iterator[str]:
        if self.supply is not None and (excess := self.total(state) - self.supply) > 0:
            yield state.tr(
                "The supply of {} is now {}, so the players would lose {}.", self.label, self.supply, excess
            )
            for seat in sorted(range(len(state.seats)), key=lambda seat: -self.read(state, seat)):
                excess = max(0, self.total(state) - self.supply)
                state.values[self.index + seat] -= min(excess, self.read(state, seat))

    def faults(self, state: State) -> Iterator[str]:
        if self.supply is not None and self.total(state) > self.supply:
            yield f"the players hold more of `{self.word}` than its supply of {self.supply}"

    def total(self, state: State) -> int:
        return state.total(self.read, range(1 if self.is_common else len(state.seats)))


words.field("counter", "range", Interval(), "Its lowest and highest value, as in `0..3`.")
words.field("counter", "start", Whole(), "Its first value. Otherwise 0, or the nearest value in range.")
words.field("counter", "per", _PER, "One for the `group` (the default), or per `player`.")
words.field("counter", "supply", Whole(1), "The most that all players together can hold.")

_CONSERVED = {"stock": "it can be gained and lost, but not set"}


@words.instruction(
    "set <flag>",
    {
        "flag": Reference(
            "flag", gives=True, wrong_kind={"counter": "write `set NAME to VALUE`", **_CONSERVED}
        )
    },
    printed="Take {flag}.",
)
def set_flag(flag: Flag) -> Step:
    """Set a flag."""
    return lambda state, env: flag.assume(state, 0, True)


@words.instruction(
    "clear <flag>",
    {"flag": Reference("flag", wrong_kind={"counter": "write `set NAME to 0`"})},
    printed="Put back {flag}.",
)
def clear(flag: Flag) -> Step:
    """Clear a flag."""
    return lambda state, env: flag.assume(state, 0, False)


@words.instruction(
    "set <target> to <value>",
    {
        "target": Reference("counter", "flag", gives=True, wrong_kind=_CONSERVED),
        "value": ValueFor(slot="target"),
    },
    key="set to",
    printed={
        "": "Set {target} to {value}.",
        "own counter": "Set your {target} to {value}.",
        "flag": "Take {target} if {value}; otherwise put it back.",
    },
)
def set_to(target: Counter | Flag, value: Getter) -> Step:
    """Give a counter a value, as far as its limits allow, or a flag the value of a condition."""
    change = target.set if isinstance(target, Counter) else target.assume
    return lambda state, env: change(state, env[YOU], value(state, env))


@words.instruction(
    "gain <amount> <what>",
    {"amount": AMOUNT, "what": Reference("resource", gives=True)},
    printed={
        "": "Gain {counted}.",
        "counter": "Raise {what} by {amount}.",
        "own counter": "Raise your {what} by {amount}.",
    },
)
def gain(amount: Getter, what: Resource) -> Step:
    """Gain some of a counter, or of anything else that can be counted, as far as its limits allow."""
    return lambda state, env: what.gain(state, env, at_least_0(amount(state, env)))
