"""Named things: what content declares, and what a game is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from .errors import Place
from .flows import YOU, Flow, Getter, Result
from .moves import Move
from .phrasebook import ENGLISH, Phrasebook
from .variables import BUILT_IN, Variables

if TYPE_CHECKING:
    from .actions import Action
    from .state import State

STANDARD = "std."  # no author's name has a dot, so none can collide with a standard one


@dataclass(frozen=True)
class Kind:
    """What the compiler must know about a kind of thing."""

    name: str
    traits: tuple[str, ...] = ()  # words ask for a trait, so a new kind can join without changing them
    type: str = ""  # of its name in an expression, if that is not the kind's name
    amount: str = ""  # the type of `maren.NAME`, where a player has some of it
    must_be_used: bool = True
    never_given: str = ""  # the warning if nothing gives it, with `{}` for its name

    @property
    def value_type(self) -> str:
        return self.type or self.name

    def fits(self, wanted: Sequence[str]) -> bool:
        return self.name in wanted or any(trait in wanted for trait in self.traits)


@dataclass(eq=False, kw_only=True, repr=False)
class Thing:
    """Things refer to each other in circles, so one may look into another only from `prepare` on."""

    kind: ClassVar[Kind]
    name: str
    title: str = ""
    picture: str = ""
    sound: str = ""
    number: int = 0  # on paper, if the writer has pinned it
    place: Place | None = None

    def __repr__(self) -> str:
        return f"<{self.kind.name} {self.name}>"

    @cached_property
    def word(self) -> str:
        """Its name as a writer or player types it."""
        return self.name.removeprefix(STANDARD)

    @cached_property
    def label(self) -> str:
        """Its name as players read it."""
        return self.title or self.word

    def label_in(self, tr: Phrasebook) -> str:
        """The same, where it may be one of the rules' own words, such as `magic`."""
        return tr(self.word) if self.name.startswith(STANDARD) and not self.title else self.label

    def prepare(self, content: Content) -> None:
        """Claim variables and look at other things, once all of them exist."""

    def read(self, state: State, seat: int) -> Any:
        """Its value in an expression, or how much of it the seat has."""
        raise NotImplementedError

    def reader(self) -> Getter:
        """`read` for whoever is `you`. An override may only be a faster way to the same."""
        read = self.read
        return lambda state, env: read(state, env[YOU])

    def assume(self, state: State, seat: int, value: Any) -> None:
        """Make `read` give this value, for a test's `given`."""
        raise NotImplementedError

    def trimmed(self, state: State, setting: Sequence[Any]) -> Iterator[str]:
        """Take from a loaded save what edited content has no room for, and yield each loss.

        `setting` is what the game's `setting` gave when it was saved, or nothing for an older save.
        """
        return iter(())

    def restored(self, state: State) -> None:
        """Bring a loaded save in line with content that may have been edited since."""

    def faults(self, state: State) -> Iterator[str]:
        """Each way in which the state breaks what must always be true of this thing."""
        return iter(())


@dataclass(eq=False)
class Content:
    """Everything that a bundle declares, ready to run."""

    things: dict[str, Thing] = field(default_factory=dict)
    variables: Variables = field(default_factory=lambda: Variables(BUILT_IN))
    verbs: Mapping[str, str] = field(default_factory=dict)  # each verb of a move, with how it is written
    tr: Phrasebook = ENGLISH
    declarations: Sequence[Mapping[str, Any]] = ()  # as the bundle has them
    made: Mapping[int, Any] = field(default_factory=dict)  # each instruction and part, by its node's `id`
    recalls_facts: bool = True  # not for a linker whose expressions must see each time that they are asked

    def every(self, kind: Callable[..., Any]) -> list[Any]:
        return [thing for thing in self.things.values() if isinstance(thing, kind)]  # type: ignore[arg-type]


@dataclass(eq=False, kw_only=True, repr=False)
class Playable(Thing):
    """Something that can be started. It brings a rule system's turn structure."""

    system: ClassVar[str]  # the name of its `RuleSystem`
    opening: ClassVar[Flow]
    resumption: ClassVar[Flow]  # runs on from a resting point

    scoped_verbs: ClassVar[tuple[str, ...]] = ()  # their moves name a part of the `scope`

    is_summoned = False  # another game plays it, so it is not started by itself
    at_choices: Any = field(
        default=None, init=False
    )  # an `Action` that whoever is asked to `choose` may take first

    @property
    def player_counts(self) -> range:
        """How many people can play it."""
        raise NotImplementedError

    @property
    def billing(self) -> str:
        """What players call a game that starts with it."""
        return self.label

    def parts(self) -> Sequence[Playable]:
        """The playable things that are played within this one."""
        return ()

    def seat(self, party: Sequence[str], players: int | None) -> tuple[str, ...]:
        """The seats for a party or a number of players. Raises `SetupError`."""
        raise NotImplementedError

    def active(self, state: State) -> Sequence[int]:
        """The seats that can act."""
        return range(len(state.seats))

    def board(self, state: State, seat: int | None) -> object:
        """What the seat, or an onlooker, sees on the table."""
        raise NotImplementedError

    def scope(self, state: State) -> str:
        """The declaration whose parts, such as cards, moves can name now."""
        return ""

    def setting(self, state: State) -> Sequence[str | int]:
        """For a save: whatever in the content its values are measured against."""
        return ()

    @property
    def interruptions(self) -> Mapping[str, Action]:
        """By verb, the moves that need no question and are never listed, such as starting over."""
        return {}

    def interruption(self, state: State, move: Move) -> Callable[[], Result] | None:
        """How to make the move, if it is one of those and its guard holds."""
        action = self.interruptions.get(move.verb)
        return action.as_interruption(state, move) if action else None

    def afterword(self, state: State) -> Iterator[str]:
        """Sentences for everyone once the game has ended. Only a `Playthrough` asks."""
        return iter(())

    def closes_off(self, before: State, after: State) -> bool:
        """Whether the group has lost its say in something between these, which a bot leaves to people."""
        return False

    def lacks(self, state: State, verb: str) -> str | None:
        """Why there is never such a move, if this game's rules do without it."""
        return None

    def refusal(self, state: State, seat: int) -> str | None:
        """Why the seat has no move, where the rule system has a reason of its own."""
        return None

    def disguise(self, state: State, seat: int, rng: Random) -> None:
        """Deal anew whatever lies in the values that the seat may not know."""

    def facts(self, state: State) -> Iterator[str]:
        """How the game stands, as conditions for a test to expect."""
        return iter(())
