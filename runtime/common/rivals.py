"""Who plays against whom, and which of several rivals something hits."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernel.events import PUBLIC, Secrecy
from ..kernel.flows import YOU, Env, Flow, Jump, Question, Result
from ..kernel.moves import Move, move
from ..kernel.state import State
from ..kernel.things import Playable
from ..words.slots import LIST_OF, PLAYER
from ..words.vocabulary import Vocabulary

words = Vocabulary()


@dataclass(eq=False, kw_only=True, repr=False)
class Contest(Playable):
    """A game with sides. In any other, everyone else counts as a rival, and the player chooses among them."""

    def side(self, state: State, seat: int) -> Sequence[int]:
        """The seat and its partners."""
        raise NotImplementedError

    def is_in_reach(self, state: State, seat: int) -> bool:
        """Whether a spell can be aimed at the seat."""
        raise NotImplementedError

    def single_out(self, state: State, seats: Sequence[int], then: Flow, env: Env) -> Result:
        """Run the flow with one of the seats added to its locals."""
        raise NotImplementedError

    def secrecy_of_hands(self) -> Secrecy:
        raise NotImplementedError

    def waives_limits_of(self, deck: object) -> bool:
        """Whether a hand can come to hold more of the deck's cards than their `limit:`."""
        return False


def side_of(state: State, seat: int) -> Sequence[int]:
    stage = state.stage
    return stage.side(state, seat) if isinstance(stage, Contest) else (seat,)


def rivals_of(state: State, seat: int) -> list[int]:
    side = side_of(state, seat)
    return [other for other in state.stage.active(state) if other not in side]


def allies_of(state: State, seat: int) -> list[int]:
    side = side_of(state, seat)
    return [other for other in state.stage.active(state) if other in side and other != seat]


def is_in_reach(state: State, seat: int) -> bool:
    stage = state.stage
    return not isinstance(stage, Contest) or stage.is_in_reach(state, seat)


def secrecy_of_hands(state: State) -> Secrecy:
    stage = state.stage
    return stage.secrecy_of_hands() if isinstance(stage, Contest) else PUBLIC


def single_out(state: State, seats: Sequence[int], then: Flow, env: Env) -> Result:
    """Run the flow with one of these rivals added to its locals: the one whom the game's rules say."""
    stage = state.stage
    if len(seats) > 1 and isinstance(stage, Contest):
        return stage.single_out(state, seats, then, env)
    return pick_one(seats, then, env)


def pick_one(seats: Sequence[int], then: Flow, env: Env) -> Result:
    """The same, for the one whom the player picks. They are asked only where there is a choice."""
    if len(seats) > 1:
        return _PICK, (env[YOU], PUBLIC, tuple(seats), then, env)
    return (then, (*env, seats[0])) if seats else None


class _Whom(Question):
    def moves(self, state: State, env: Env) -> Sequence[Move]:
        picker, _, seats, _, _ = env
        return [move(state.seats[picker], "pick", state.seats[seat]) for seat in seats]

    def answer(self, state: State, env: Env, move: Move) -> Result:
        _, _, _, then, its_env = env
        return Jump(then, (*its_env, state.seat_numbers[str(move.arguments[0])]))

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Whom does it hit?")

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.labels[state.seat_numbers[str(move.arguments[0])]]


_PICK = Flow("the choice of a target", _Whom())


@words.value("rivals", LIST_OF + PLAYER, printed="your rivals")
def rivals(state: State, env: Env) -> tuple[str, ...]:
    """The other players who can act, without your partners in a team."""
    return tuple(state.seats[seat] for seat in rivals_of(state, env[YOU]))


@words.value("allies", LIST_OF + PLAYER, printed="your partners")
def allies(state: State, env: Env) -> tuple[str, ...]:
    """Your partners in a team who can act."""
    return tuple(state.seats[seat] for seat in allies_of(state, env[YOU]))
