"""The scene that is being played: who is in it, whose turn it is, and free play."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..common.control import for_each
from ..common.endings import ENDING
from ..kernel import flows
from ..kernel.actions import Action, Menu, Reason, Recollection
from ..kernel.events import PUBLIC
from ..kernel.flows import SECRECY, YOU, Env, Flow, Result, Step
from ..kernel.moves import Move, Stakes, move
from ..kernel.phrasebook import Phrase, Phrasebook
from ..kernel.state import State
from ..kernel.text import unstyled
from ..kernel.variables import BUILT_IN
from ..words.slots import LIST_OF, PLAYER, Wording
from ..words.vocabulary import Body, Vocabulary
from .characters import kit_of
from .script import CURRENT
from .talents import SCENE

words = Vocabulary()

_TEXT = {"text": Wording()}


PRESENT = BUILT_IN.one("the characters in the scene", ())


def present(state: State) -> Sequence[int]:
    """An ending is for the whole party."""
    seats: Sequence[int] = range(len(state.seats)) if state.values[ENDING] else state.values[PRESENT]
    return seats


@words.action("use NAME")
class UseCard(Action):
    """Spend a deed or a talent on its special use."""

    def __init__(self, again: Flow) -> None:
        self.again = again  # asks the same question once more

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return tuple(kit_of(state, seat).uses)

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        _, use = kit_of(state, seat).uses[move]
        return use.obstacle(state, seat)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        card, use = kit_of(state, seat).uses[move]
        card.spend(state, seat)
        state.note("{} uses {}: {}.", state.labels[seat], card.label, use.title)
        return [(use.body, (seat, PUBLIC)), (self.again, env)]

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "A card that can be spent on something else offers that before you draw, and in free play."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        card, use = kit_of(state, seat).uses[move]
        return state.tr("Use {}: {}", card.label, use.title)


@words.instruction("each character", where=SCENE, body=Body.WHOLE, printed="For each character:")
def each_character(body: Flow) -> Step:
    """Run the block for each character in the scene, with each as `you`."""
    return lambda state, env: for_each(present(state), body, env)


@words.action("volunteer")
@dataclass
class Volunteer(Action):
    """Be the one character that a scene asks for."""

    body: Flow

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return self.body, (seat, *env[SECRECY:])

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "Where one character is asked for, agree on who **volunteers**. What follows is up to them."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Volunteer")


@words.instruction(
    "one character [<text>]", _TEXT, where=SCENE, body=Body.WHOLE, printed="[“{text}” ]For one volunteer:"
)
class OneCharacter(Menu):
    """Whoever volunteers is `you` in the block."""

    is_told = True

    def __init__(self, body: Flow, text: flows.Wording | None = None) -> None:
        super().__init__(Volunteer(body))
        self.body, self.text = body, text
        self._menus: Recollection[Sequence[Move]] = Recollection()

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        key = state.seats, present(state)
        return self._menus.get(key) or self._menus.keep(key, tuple(super().moves(state, env)))

    def actors(self, state: State, env: Env) -> Sequence[int]:
        return present(state)

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) if self.text else state.tr("Who does it?")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr(
            "One character is to volunteer. {}", "" if env[SECRECY] else self.prompt(state, env)
        ).strip()


@words.action("next")
class GoOn(Action):
    """End the free play in a scene."""

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        """It is listed for one character, but it is the decision of all who are in the scene."""
        return (move(state.seats[env[YOU]], self.verb),)

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        return None if move.arguments else move

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        state.note("{} ends the free play.", state.labels[seat])
        return None

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "In **free play**, say what your characters do, and spend cards or use things if you wish. "
                "Anyone in the scene may end it, for all of you."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Go on")

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_for_the_group=True)


class _UseCardOrThing(UseCard):
    def _things(self, state: State, seat: int, move: Move | None = None) -> Action | None:
        """What uses the things, unless the move is for a card."""
        things: Action | None = state.rules.at_choices
        return None if move in kit_of(state, seat).uses else things

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        things = self._things(state, seat)
        return (
            *super().candidates(state, env, seat),
            *(things.candidates(state, env, seat) if things else ()),
        )

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        things = self._things(state, seat)
        return (*kit_of(state, seat).uses, *(things.expected(state, env, seat) if things else ()))

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        if things := self._things(state, seat, move):
            return things.refusal(state, env, seat, move)
        return super().obstacle(state, env, seat, move)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        things = self._things(state, seat, move)
        return (things.perform if things else super().perform)(state, env, seat, move)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        things = self._things(state, seat, move)
        return (things.label if things else super().label)(state, env, seat, move)


@words.instruction(
    "free_play [<text>]",
    _TEXT,
    where=SCENE,
    printed="[“{text}” ]Play freely, until the group wants to go on.",
)
def free_play(text: flows.Wording | None = None) -> Step:
    """Wait until the group says `next`: time for the game master to improvise, and for uses."""
    asking = FreePlay(text).asking

    def step(state: State, env: Env) -> Result:
        state.note("Free play begins.")
        return asking

    return step


class FreePlay(Menu):
    def __init__(self, text: flows.Wording | None = None) -> None:
        self.asking = Flow("free play", self)
        self.text, self.go_on, self.use = text, GoOn(), _UseCardOrThing(self.asking)
        super().__init__(self.go_on, self.use)

    def actors(self, state: State, env: Env) -> Sequence[int]:
        return present(state)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        moves = list(self.go_on.moves(state, env, env[YOU]))
        for seat in self.actors(state, env):
            if kit_of(state, seat).uses or state.rules.at_choices:
                moves += self.use.moves(state, env, seat)
        return moves

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) if self.text else state.tr("Play freely.")

    def status(self, state: State, env: Env, seat: int) -> str:
        text = self.prompt(state, env) if self.text and not env[SECRECY] else ""
        return state.tr("Free play, until someone in the scene goes on. {}", text).strip()


@words.value("characters", LIST_OF + PLAYER, where=SCENE, printed="the characters")
def characters(state: State, env: Env) -> tuple[str, ...]:
    """The characters in the scene."""
    seats = present(state)
    return state.seats if len(seats) == len(state.seats) else tuple([state.seats[seat] for seat in seats])


@words.value("scene", "scene", where=SCENE, printed="this scene")
def scene(state: State, env: Env) -> str:
    """The scene that is being played."""
    name: str = state.values[CURRENT]
    return name
