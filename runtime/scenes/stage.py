"""The scene that is being played: who is in it, whose turn it is, and free play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..common.control import for_each
from ..common.endings import ENDING
from ..kernel import flows
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Question, Result, Step
from ..kernel.moves import Move, move
from ..kernel.state import State
from ..kernel.text import unstyled
from ..kernel.variables import BUILT_IN
from ..words.slots import LIST_OF, PLAYER, Wording
from ..words.vocabulary import Body, Vocabulary
from .characters import CURRENT, Kit
from .talents import SCENE

words = Vocabulary()
words.verb("volunteer", "Be the one character that a scene asks for.")
words.verb("next", "End the free play in a scene.")
words.verb("use NAME", "Spend a deed or a talent on its special use.")

_TEXT = {"text": Wording()}


PRESENT = BUILT_IN.one("the characters in the scene", ())


def present(state: State) -> Sequence[int]:
    """An ending is for the whole party."""
    seats: Sequence[int] = range(len(state.seats)) if state.values[ENDING] else state.values[PRESENT]
    return seats


def use_moves(state: State, seat: int, kit: Kit) -> list[Move]:
    return [offer for offer, card in kit.uses.items() if card.use and card.use.is_ready(state, seat)]


def start_use(state: State, chosen: Move, again: Flow, env: Env) -> Result:
    """Run the special use, and then ask again."""
    seat = state.seat_numbers[chosen.seat]
    card = state.cast[seat].kit(state).uses[chosen]
    card.spend(state, seat)
    state.note("{} uses {}: {}.", state.labels[seat], card.label, card.use.title)
    return [(card.use.body, (seat, PUBLIC)), (again, env)]


def use_label(state: State, offer: Move) -> str:
    card = state.cast[state.seat_numbers[offer.seat]].kit(state).uses[offer]
    return state.tr("Use {}: {}", card.label, card.use.title)


@words.instruction("each character", where=SCENE, body=Body.WHOLE, printed="For each character:")
def each_character(body: Flow) -> Step:
    """Run the block for each character in the scene, with each as `you`."""
    return lambda state, env: for_each(present(state), body, env)


@words.instruction(
    "one character [<text>]", _TEXT, where=SCENE, body=Body.WHOLE, printed="[“{text}” ]For one volunteer:"
)
@dataclass(eq=False)
class OneCharacter(Question):
    """Whoever volunteers is `you` in the block."""

    body: Flow
    text: flows.Wording | None = None

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return [move(state.seats[seat], "volunteer") for seat in present(state)]

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return self.body, (state.seat_numbers[move.seat], *env[1:])

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) if self.text else state.tr("Who does it?")

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Volunteer")


@words.instruction(
    "free_play [<text>]",
    _TEXT,
    where=SCENE,
    printed="[“{text}” ]Play freely, until the group wants to go on.",
)
@dataclass(eq=False)
class FreePlay(Question):
    """Wait until the group says `next`: time for the game master to improvise, and for special uses."""

    text: flows.Wording | None = None

    def __post_init__(self) -> None:
        self._again = Flow("free play", self)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        kits = [(seat, state.cast[seat].kit(state)) for seat in present(state)]
        uses = [offer for seat, kit in kits if kit.uses for offer in use_moves(state, seat, kit)]
        return [move(state.seats[env[YOU]], "next"), *uses]

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return start_use(state, move, self._again, env) if move.verb == "use" else None

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        """`next` is listed for one character, but it is the decision of all who are in the scene."""
        is_next = move[1:] == ("next", ()) and state.seat_numbers[move.seat] in present(state)
        return self.moves(state, env)[0] if is_next else None

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) if self.text else state.tr("Play freely.")

    def label(self, state: State, env: Env, move: Move) -> str:
        return use_label(state, move) if move.verb == "use" else state.tr("Go on")


@words.value("characters", LIST_OF + PLAYER, where=SCENE, printed="the characters")
def characters(state: State, env: Env) -> tuple[str, ...]:
    """The characters in the scene."""
    return tuple([state.seats[seat] for seat in present(state)])


@words.value("scene", "scene", where=SCENE, printed="this scene")
def current_scene(state: State, env: Env) -> Any:
    """The scene that is being played."""
    return state.values[CURRENT]
