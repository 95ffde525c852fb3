"""Checks: how a card offers one, and how an agent takes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ..common.control import read_by
from ..kernel.actions import Reason, because
from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import SECRECY, YOU, Call, Env, Flow, Getter, Result
from ..kernel.machine import TABLE
from ..kernel.moves import Move, Stakes, move
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.slots import NUMBER, Expression, Label, Many, OneOf, Reference, Scores, Whole
from ..words.vocabulary import Body, Vocabulary
from .agents import HELD, MISSION, OFFERS, companions, is_there
from .attempts import RESULT, RESULTS, STEPS, begin_attempt
from .costs import MissionAction
from .hosts import Attribute
from .house import IN_TURN, TOGETHER, USUAL, house_of
from .reactions import react
from .resolving import CheckTerms
from .rules import mission_of

words = Vocabulary()

PASSED = BUILT_IN.per_seat("the last check's result", False)  # or a `Pass`
OFFERED_TO_ALL = BUILT_IN.one("the checks of card A", (), is_bag=True)

CHECK = {
    "attributes": Many(Reference("attribute"), separator="or"),
    "difficulty": Expression(NUMBER),
    "hazards": Scores(Reference("hazard"), Whole(1, 99)),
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
    "check <attributes> <difficulty> [with <hazards>] [<title>] [once]",
    CHECK,
    where=MISSION,
    holds=("outcomes",),
    printed="Check {attributes} **{difficulty}**[ with {hazards}][ · {title}][{once} · one try]",
)
@dataclass(eq=False)
class Check:
    """Offer a check, which you may take while you hold the card. `once` allows one try for each reading."""

    attributes: tuple[Attribute, ...]
    difficulty: Getter
    title: str = ""
    once: bool = False
    outcomes: tuple[CheckOutcome, ...] = ()
    hazards: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.blocks = {result: outcome.body for outcome in self.outcomes for result in outcome.results}
        self.passed = Pass(self)

    def __call__(self, state: State, env: Env) -> None:
        # What the table reads, such as card A, is read to everyone.
        state.include(OFFERED_TO_ALL if state.running == TABLE else OFFERS + env[YOU], (self, env))


@dataclass(frozen=True)
class Pass:
    """Only a menu asks which check was passed, so to a search or a proof all passes are equal."""

    check: Check = field(compare=False)


Offer: TypeAlias = tuple[Check, Env]


class Approach(NamedTuple):
    """One way to take a check that is on offer."""

    check: Check
    env: Env
    attribute: Attribute
    is_of_the_card: bool = True  # that its taker holds, and not one for the whole group

    def begin(self, seat: int, *, all_may_help: bool = False) -> Call:
        return CHECK_FLOW, (seat, PUBLIC, self, all_may_help)

    def difficulty(self, state: State, seat: int) -> int:
        return int(self.check.difficulty(state, read_by(seat, self.env)))

    def company(self, state: State, seat: int, sharing: str) -> Sequence[int]:
        """The others who take part, if the rules have them do it in this way."""
        return companions(state, seat) if self.is_of_the_card and house_of(state).sharing == sharing else ()

    def start(self, state: State, seat: int) -> int:
        return state.total(self.attribute.read, (seat, *self.company(state, seat, TOGETHER)))

    def title(self) -> str:
        """As everyone may know it."""
        return "" if self.env[SECRECY] == SECRET else self.check.title

    def hazards(self, state: State) -> list[str]:
        things = state.content.things
        return [f"{number} × {things[name].label}" for name, number in self.check.hazards.items()]

    def margin(self, state: State, seat: int) -> int:
        return self.start(state, seat) - self.difficulty(state, seat)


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
class TakeCheck(MissionAction):
    """Begin a check. Where several use one attribute, N says which."""

    price = 1
    has_a_house_price = True

    def offered(self, state: State, env: Env, seat: int) -> dict[Move, Approach]:
        raise NotImplementedError

    def approach(self, state: State, env: Env, seat: int, move: Move) -> Approach:
        return self.offered(state, env, seat)[move]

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
        tr, approach = state.tr, self.approach(state, env, seat, move)
        numbers = tr("{} against {}", approach.start(state, seat), approach.difficulty(state, seat))
        terms = ", ".join([numbers, *approach.hazards(state)])
        label = tr("{}: {} {}", approach.title() or tr("Check"), approach.attribute.label, terms)
        return self.cost(house_of(state)).added_to(label, tr)

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        price = self.cost(house_of(state))
        told = state.tr("{} begins a check ({}).", state.labels[seat], price.worded(state.tr))
        return told if price.amount else ""

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        """Nothing is drawn before the boost, unless a price or a reaction does it."""
        house, attribute = house_of(state), self.approach(state, env, seat, move).attribute
        is_quiet = not self.cost(house).what and not react(state, "check", attribute, seat)
        return Stakes(is_final=not (is_quiet and house.has("boost")))

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return self.candidates(state, env, seat)


_ANY_CHECK = TakeCheck()


def _begin(state: State, env: Env, paid_as: TakeCheck | None = _ANY_CHECK) -> Result:
    approach: Approach
    seat, _, approach, all_may_help = env
    attribute, mission = approach.attribute, mission_of(state)
    difficulty = approach.difficulty(state, seat)
    start = state.fact(attribute.read if mission.house is USUAL else approach.start, seat)
    terms = state.labels[seat], attribute.label, start, difficulty
    if title := approach.title():
        state.note("{}: {} tries {} {} against {}.", title, *terms)
    else:
        state.note("{} tries {} {} against {}.", *terms)
    if mission.resolving or mission.house.sharing:
        _tell_terms(state, approach, seat)  # before anything changes, so that a proof can take it as a fact
    begin_attempt(state, start, difficulty, mission.parts_of_a_check)
    if resolving := mission.resolving:
        card = state.values[HELD + seat] if approach.is_of_the_card else ""
        state.values[resolving.terms] = CheckTerms(difficulty, tuple(approach.check.hazards.items()), card)
        state.values[resolving.decision] = 0
    return STEPS, (seat, PUBLIC, attribute, all_may_help, paid_as)


def _tell_terms(state: State, approach: Approach, seat: int) -> None:
    if hazards := approach.hazards(state):
        state.note("It comes with {}.", lambda tr: tr.listed(hazards))
    if house_of(state).sharing == TOGETHER:
        state.fact(_tell_company, approach, seat)


def _tell_company(state: State, approach: Approach, seat: int) -> None:
    for other in approach.company(state, seat, TOGETHER):
        state.fact(_tell_share, approach.attribute, other)


def _tell_share(state: State, attribute: Attribute, seat: int) -> None:
    state.note("{} of that comes from {}.", attribute.read(state, seat), state.labels[seat])


def _take_a_turn(state: State, env: Env) -> Result:
    """Of a companion, unless the check is passed, or they have left the card meanwhile."""
    seat = env[YOU]
    is_due = state.values[RESULT] == "fail" and state.values[HELD + seat] and is_there(state, seat)
    return _begin(state, env, None) if is_due else None


def _go_on(state: State, env: Env) -> Result:
    seat, _, approach, _ = env
    if mission_of(state).house.sharing and (others := approach.company(state, seat, IN_TURN)):
        return [
            *[(COMPANIONS_TURN, (other, PUBLIC, approach, False)) for other in others],
            (OUTCOME_OF_ALL, env),
        ]
    return _follow_outcome(state, env)


def _follow_outcome(state: State, env: Env) -> Result:
    seat, _, (check, its_env, _, _), _ = env
    result = state.values[RESULT]
    block = check.blocks.get(result)
    # The result is noted after its block, which may hold checks of its own.
    noted = (_NOTE_RESULT, (seat, PUBLIC, result != "fail" and check.passed))
    return [(block, read_by(seat, its_env)), noted] if block else noted


def _note_result(state: State, env: Env) -> None:
    seat, _, has_passed = env
    state.values[PASSED + seat] = has_passed


_NOTE_RESULT = Flow("a result", _note_result)
COMPANIONS_TURN = Flow("a shared check", _take_a_turn)
OUTCOME_OF_ALL = Flow("a shared check", _follow_outcome)
CHECK_FLOW = Flow("a check", _begin, _go_on)
