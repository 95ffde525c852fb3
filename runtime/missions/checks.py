"""Checks: how a card offers one, and how an agent takes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ..common.control import read_by
from ..kernel.actions import Action, Reason, because
from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import SECRECY, YOU, Call, Env, Flow, Getter, Result
from ..kernel.machine import TABLE
from ..kernel.moves import Move, move
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.slots import NUMBER, Expression, Label, Many, OneOf, Reference
from ..words.vocabulary import Body, Vocabulary
from .agents import MISSION, OFFERS
from .attempts import RESULT, RESULTS, STEPS, begin_attempt
from .hosts import Attribute

words = Vocabulary()

PASSED = BUILT_IN.per_seat("the last check's result", False)
OFFERED_TO_ALL = BUILT_IN.one("the checks of card A", (), is_bag=True)

CHECK = {
    "attributes": Many(Reference("attribute"), separator="or"),
    "difficulty": Expression(NUMBER),
    "title": Label(),
}


@words.part(
    "<results>",
    {"results": Many(OneOf(tuple(RESULTS), {"pass": ("success", "critical")}))},
    key="outcome",
    where=("outcomes",),
    into="outcomes",
    many=True,
    distinct="results",
    body=Body.INLINE,
    printed="{results}",
)
class CheckOutcome(NamedTuple):
    """`fail` is below the difficulty, `critical` on it and `success` above. `pass` is the last two."""

    results: tuple[str, ...]
    body: Flow


@words.instruction(
    "check <attributes> <difficulty> [<title>] [once]",
    CHECK,
    where=MISSION,
    holds=("outcomes",),
    printed="Check {attributes} **{difficulty}**[ · {title}][{once} · one try]",
)
@dataclass(eq=False)
class Check:
    """Offer a check, which you may take while you hold the card. `once` allows one try for each reading."""

    attributes: tuple[Attribute, ...]
    difficulty: Getter
    title: str = ""
    once: bool = False
    outcomes: tuple[CheckOutcome, ...] = ()

    def __post_init__(self) -> None:
        self.blocks = {result: outcome.body for outcome in self.outcomes for result in outcome.results}

    def __call__(self, state: State, env: Env) -> None:
        # What the table reads, such as card A, is read to everyone.
        state.include(OFFERED_TO_ALL if state.running == TABLE else OFFERS + env[YOU], (self, env))


Offer: TypeAlias = tuple[Check, Env]


class Approach(NamedTuple):
    """One way to take a check that is on offer."""

    check: Check
    env: Env
    attribute: Attribute

    def begin(self, seat: int, *, all_may_help: bool = False) -> Call:
        return CHECK_FLOW, (seat, PUBLIC, self, all_may_help)

    def difficulty(self, state: State, seat: int) -> int:
        return int(self.check.difficulty(state, read_by(seat, self.env)))

    def margin(self, state: State, seat: int) -> int:
        return int(self.attribute.read(state, seat)) - self.difficulty(state, seat)


@lru_cache(maxsize=1024)
def approaches(seat: str, offers: tuple[Offer, ...]) -> dict[Move, Approach]:
    found: dict[Move, Approach] = {}
    for check, env in offers:
        for attribute in check.attributes:
            earlier = sum(other.attribute is attribute for other in found.values())
            number = (earlier + 1,) if earlier else ()
            found[move(seat, "check", attribute.name, *number)] = Approach(check, env, attribute)
    return found


@words.action("check ATTRIBUTE [N]")
class TakeCheck(Action):
    """Begin a check. Where several use one attribute, N says which."""

    price = 1

    def offered(self, state: State, env: Env, seat: int) -> dict[Move, Approach]:
        raise NotImplementedError

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return list(self.offered(state, env, seat))

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return () if self.bar(state, env, seat) else self.candidates(state, env, seat)

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return (
            None
            if self.offered(state, env, seat)
            else because("No check is on offer to {}.", state.labels[seat])
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        check, its_env, attribute = approach = self.offered(state, env, seat)[move]
        numbers = state.tr("{} against {}", attribute.read(state, seat), approach.difficulty(state, seat))
        title = "" if its_env[SECRECY] == SECRET else check.title  # the menu may be on a shared screen
        return state.tr(
            "{}: {} {} ({} azrak)", title or state.tr("Check"), attribute.label, numbers, self.price
        )


def _begin(state: State, env: Env) -> Result:
    approach: Approach
    seat, _, approach, all_may_help = env
    attribute = approach.attribute
    difficulty, start = approach.difficulty(state, seat), state.fact(attribute.read, seat)
    begin_attempt(state, start, difficulty)
    state.note("{} tries {} {} against {}.", state.labels[seat], attribute.label, start, difficulty)
    return STEPS, (seat, PUBLIC, attribute, all_may_help, TakeCheck.price)


def _follow_outcome(state: State, env: Env) -> Result:
    seat, _, (check, its_env, _), _ = env
    result = state.values[RESULT]
    block = check.blocks.get(result)
    # The result is noted after its block, which may hold checks of its own.
    noted = (_NOTE_RESULT, (seat, PUBLIC, result != "fail"))
    return [(block, read_by(seat, its_env)), noted] if block else noted


def _note_result(state: State, env: Env) -> None:
    seat, _, has_passed = env
    state.values[PASSED + seat] = has_passed


_NOTE_RESULT = Flow("a result", _note_result)
CHECK_FLOW = Flow("a check", _begin, _follow_outcome)
