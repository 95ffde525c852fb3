"""`test` blocks: start a game, make moves, and state what must then hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from ..kernel import refusals
from ..kernel.errors import ContentError, IllegalMoveError, Place, QuestwrightError
from ..kernel.events import Event
from ..kernel.moves import CHANCE, parse_move
from ..kernel.state import NONSENSE, State, nonsense
from ..kernel.things import Content, Playable
from ..words.fields import WrittenClaim
from ..words.linker import Linker
from ..words.slots import Claims, Label, Many, MoveText, Reference, SeatName, Whole
from ..words.vocabulary import Vocabulary
from .claims import assumption, expectation

words = Vocabulary(contexts={"test": "in a test"})

_MOST_MOVES_SHOWN = 24


class TestResult(NamedTuple):
    """`failure` is empty if the test passed. If not, `place` is the line that failed."""

    title: str
    place: Place
    failure: str = ""


@dataclass
class Trial:
    """A test under way."""

    state: State
    heard: list[Event] = field(default_factory=list)
    refusal: str = ""

    def play(self, text: str) -> None:
        self.state.apply(self.state.read(text))
        self.heard += self.state.events()

    def let_luck_answer(self) -> None:
        while self.state.awaits_chance:
            self.play(str(self.state.luck()))


class ScriptLine(NamedTuple):
    place: Place
    act: Callable[[Trial], str | None]  # returns what went wrong
    answers_chance: bool = False


@words.part(
    "start <game> [with <party>] [seed <seed>]",
    {"game": Reference("playable"), "party": Many(SeatName()), "seed": Whole(0)},
    where=("test",),
    required=True,
    opens=("test",),
    enters="game",
)
@dataclass
class Start:
    """Start a game. The first seat named is the captain."""

    game: Playable
    place: Place
    party: tuple[str, ...] = ()
    seed: int = 0


@words.declaration("test <title>", holds=("test",))
@dataclass
class Test:
    """A game with expectations, for `questwright test` to play."""

    title: str
    start: Start
    place: Place
    lines: tuple[ScriptLine, ...] = ()

    def run(self, content: Content, begin: Callable[[State, list[Event]], Trial] = Trial) -> TestResult:
        start = self.start
        place = start.place
        try:
            state = State.at_start(content, start.game, start.game.seat(start.party, None), start.seed)
            trial = begin(state, state.events())
            for place, act, answers_chance in self.lines:
                if not answers_chance:
                    trial.let_luck_answer()
                if failure := act(trial):
                    return TestResult(self.title, place, failure)
        except QuestwrightError as error:
            return TestResult(self.title, place, str(error))
        except NONSENSE as error:
            return TestResult(self.title, place, str(nonsense(error)))
        return TestResult(self.title, self.place)


LINE: dict[str, Any] = {"where": ("test",), "into": "lines", "many": True}
_MOVE = {"move": MoveText()}
_Claims: TypeAlias = Sequence[WrittenClaim]


@words.part("<move>", _MOVE, key="move", **LINE)
def make_move(move: str, place: Place) -> ScriptLine:
    """A move, as in `tobias: boost 2`. `chance: -1` answers a draw, which any other line leaves to luck."""

    def act(trial: Trial) -> str | None:
        try:
            trial.play(move)
        except IllegalMoveError as reason:
            moves = [str(legal) for legal in trial.state.moves()]
            more = ["…"] if len(moves) > _MOST_MOVES_SHOWN else []
            return (
                "\n  ".join([f"{reason}\nThe legal moves were:", *moves[:_MOST_MOVES_SHOWN], *more])
                if moves
                else str(reason)
            )
        return None

    return ScriptLine(place, act, _is_chance(move))


@words.part("given <facts>", {"facts": Claims()}, **LINE)
def given(link: Linker, facts: _Claims, place: Place) -> ScriptLine:
    """Make something so, as in `given maren has key and alarm == 2 and not door_open`."""
    changes = [assumption(link, fact) for fact in facts]

    def act(trial: Trial) -> str | None:
        for change in changes:
            change(trial.state)
        trial.state.settle()
        return "; ".join(trial.state.faults()) or None

    return ScriptLine(place, act)


@words.part("expect <facts>", {"facts": Claims()}, **LINE)
def expect(link: Linker, facts: _Claims, place: Place) -> ScriptLine:
    """The test fails unless this holds."""
    checks = [expectation(link, fact) for fact in facts]
    return ScriptLine(place, lambda trial: "\n".join(filter(None, (check(trial.state) for check in checks))))


@words.part("expect illegal <move>", _MOVE, **LINE)
def expect_illegal(move: str, place: Place) -> ScriptLine:
    """The test fails if this move could be made now."""

    def act(trial: Trial) -> str | None:
        written = parse_move(move)
        # A slip in the seat or the verb would be illegal too, and the test would prove nothing.
        refusals.understood(trial.state, written._replace(seat=written.seat or trial.state.seats[0]))
        if not written.seat and any(legal.folded() == written.folded() for legal in trial.state.moves()):
            return f"`{move}` is legal."
        try:
            trial.state.read(move)
        except IllegalMoveError as reason:
            trial.refusal = str(reason)
            return None
        return f"`{move}` is legal."

    return ScriptLine(place, act, _is_chance(move))


@words.part("expect reason <text>", {"text": Label()}, **LINE)
def expect_reason(text: str, place: Place) -> ScriptLine:
    """The test fails unless the reason for the last `expect illegal` contains this text."""
    return ScriptLine(
        place, lambda trial: None if text in trial.refusal else f"The reason was: {trial.refusal}", True
    )


_HEARING = {"seat": SeatName(), "text": Label()}


def _has_read(trial: Trial, seat: str, text: str) -> bool:
    if seat not in trial.state.seats:
        raise ContentError(f"{seat} is not in this game.", None)
    return any(text in event.text for event in trial.heard if event.is_for(seat))


@words.part("expect <seat> saw <text>", _HEARING, key="expect saw", **LINE)
def expect_saw(seat: str, text: str, place: Place) -> ScriptLine:
    """The test fails unless the seat has been shown this text."""
    return ScriptLine(
        place, lambda trial: None if _has_read(trial, seat, text) else f"{seat} has not seen that."
    )


@words.part("expect <seat> never saw <text>", _HEARING, key="expect never saw", **LINE)
def expect_never_saw(seat: str, text: str, place: Place) -> ScriptLine:
    """The test fails if the seat has been shown this text."""
    return ScriptLine(place, lambda trial: f"{seat} has seen that." if _has_read(trial, seat, text) else None)


def _is_chance(move: str) -> bool:
    return move.partition(":")[0].strip() == CHANCE
