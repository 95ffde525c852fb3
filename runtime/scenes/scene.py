"""The scene itself: seating, set-up, and the way to the next one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, cast

from ..common.seats import Cast
from ..kernel.errors import SetupError
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, YOU, Env, Flow, Jump, Result, Step
from ..kernel.moves import Move
from ..kernel.phrasebook import marked
from ..kernel.piles import unordered
from ..kernel.state import State
from ..kernel.things import STANDARD, Content, Kind, Playable
from ..kernel.variables import MOST_SEATS
from ..words.expressions import things_named
from ..words.linker import Linker
from ..words.nodes import TypedNode
from ..words.slots import Many, Reference
from ..words.vocabulary import Body, Vocabulary
from .cards import HARMS, Harm, OutcomeDeck
from .characters import Character
from .gamebook import gamebook_of
from .healing import keep_harm_cards
from .improvising import IMPROVISATIONS
from .inventory import UseThing, things_of
from .order import LEAVE, PLAY
from .paths import Paths
from .ruleset import rules_of
from .script import CURRENT, SceneScript
from .stage import present
from .talents import SCENE, Deed, Talent

if TYPE_CHECKING:
    from .board import Board

words = Vocabulary()

_OF_THE_DECKS = (OutcomeDeck, Harm, Talent, Deed)


def _gather(state: State, env: Env) -> Result:
    state.values[CURRENT] = state.rules.name
    for character in state.cast:
        character.hold(state, character.held_deeds, character.first_deeds)
    introductions = [(character.introduction, (seat, PUBLIC)) for seat, character in enumerate(state.cast)]
    if book := state.rules_as(Scene).shared.book:
        state.announce(book.label, env)
        return [(book.body, env), *introductions]
    return introductions


class Shared:
    """What all the scenes of a project have in common."""

    def __init__(self, content: Content, declared: Mapping[str, TypedNode]) -> None:
        scenes = content.every(Scene)
        self.paths = Paths([one.name for one in scenes], [link for one in scenes for link in one.links()])
        self.book = gamebook_of(content)
        self._content, self._declared = content, declared

    @cached_property
    def things(self) -> list[Any]:
        return things_of(self._content)

    @cached_property
    def has_decks(self) -> bool:
        """Whether anything that the writer has written is about the outcome decks."""
        things = self._content.things
        own = [node for name, node in self._declared.items() if not name.startswith(STANDARD)]
        for node in (line for declaration in own for line in declaration.walk()):
            named = [things.get(name) for _, thing, _ in node.references() for name in things_named(thing)]
            if any(isinstance(one, _OF_THE_DECKS) for one in (things.get(node.name), *named)):
                return True
        return any(one.attributes or one.first_deeds for one in self._content.every(Character))


@words.declaration("scene <name> [<title>]", holds=("scene", "responses"), body=Body.WHOLE, opens=SCENE)
@dataclass(eq=False, kw_only=True, repr=False)
class Scene(SceneScript):
    """A scene. Its block is played from top to bottom; if it leads to no other, the game ends with it."""

    kind: ClassVar = Kind("scene", ("playable",), must_be_used=False)
    opening: ClassVar = Flow("the set-up", _gather, lambda state, env: Jump(PLAY, env))
    resumption: ClassVar = PLAY
    sources: tuple[str, ...] = field(default=(), init=False)  # the declarations that `go` here, or `call` it
    link: InitVar[Linker]

    def __post_init__(self, link: Linker) -> None:
        self._declared = link.nodes

    def prepare(self, content: Content) -> None:
        self._content = content
        if not hasattr(self, "shared"):  # the first scene prepares what they all share
            keep_harm_cards(content)
            shared = Shared(content, self._declared)
            usable = [
                one for one in content.things.values() if "takeable" in one.kind.traits and cast(Any, one).use
            ]
            use = UseThing(usable) if usable else None
            for scene in content.every(Scene):
                scene.shared, scene.paths = shared, shared.paths
                scene.at_choices, scene.is_a_section = use, shared.book is not None
        self.shared: Shared
        self.paths: Paths

    def links(self) -> Iterator[tuple[str, str]]:
        """The one from it to its `next:`, and those to it from each `go`."""
        if self.next:
            yield self.name, self.next.name
        yield from ((source, self.name) for source in self.sources)

    def _named(self, names: Sequence[str]) -> list["Scene"]:
        return [cast(Scene, self._content.things[name]) for name in names]

    @cached_property
    def company(self) -> list[str]:
        """Who can be in the party: the casts of this scene and of those that follow, or else anyone."""
        casts = [one for scene in self._named(self.paths.reachable(self.name)) for one in scene.cast]
        return [one.name for one in dict.fromkeys(casts if self.cast else self._content.every(Character))]

    @cached_property
    def player_counts(self) -> range:
        return range(1, max(1, min(MOST_SEATS, len(self.company))) + 1)

    def parts(self) -> Sequence[Playable]:
        return self._named(self.paths.following(self.name))

    def seat(self, party: Sequence[str], players: int | None) -> tuple[str, ...]:
        tr = self._content.tr
        if not self.company:
            raise SetupError(tr("Nobody can play {}: the project has no `character`.", self.label))
        everyone = self.company[: self.player_counts[-1]] if players is None else ()
        return Cast(self.company, marked("characters")).party(self, party or everyone, players, tr)

    def active(self, state: State) -> Sequence[int]:
        return present(state) or range(len(state.seats))

    def board(self, state: State, seat: int | None) -> "Board":
        from .board import board  # a compiler does not wait for its import

        return board(state)

    def interruption(self, state: State, move: Move) -> Callable[[], Result] | None:
        action = IMPROVISATIONS.get(move.verb)
        return action.as_interruption(state, move) if action and not self.is_a_section else None

    def refusal(self, state: State, seat: int) -> str | None:
        return (
            None if seat in self.active(state) else state.tr("{} is not in this scene.", state.labels[seat])
        )

    def facts(self, state: State) -> Iterator[str]:
        yield f"scene == {state.values[CURRENT]}"
        for seat, name in enumerate(state.seats):
            for thing in self.shared.things:
                if count := thing.read(state, seat):
                    yield f"{name} has {count} {thing.name}" if count > 1 else f"{name} has {thing.name}"
            if not self.shared.has_decks:
                continue
            character = state.cast[seat]
            places = {harm.cards: character.harm[harm.number] for harm in HARMS} | {
                "deeds": character.held_deeds
            }
            yield " and ".join(f"{name}.{what} == {len(state.values[at])}" for what, at in places.items())

    def restored(self, state: State) -> None:
        if state.rules is self:
            state.values[CURRENT] = state.values[CURRENT] or self.name

    def faults(self, state: State) -> Iterator[str]:
        if state.rules is not self:
            return
        rules = rules_of(state.content)
        for harm, pile, cards in zip(HARMS, rules.harm_piles, rules.harm_cards, strict=True):
            held = [card for character in state.cast for card in state.values[character.harm[harm.number]]]
            if unordered((*pile.cards(state), *held)) != unordered(cards):
                yield f"the party's {harm.cards} and those in the pile are not the cards of that pile"


words.field(
    "scene",
    "cast",
    Many(Reference("character")),
    "Who is in it. Otherwise the whole party.",
    printed="In this scene: {cast}.",
)
words.field("scene", "next", Reference("scene"), "The scene that follows, unless a `go` names another.")


@words.instruction(
    "go <scene>",
    {"scene": Reference("scene")},
    where=SCENE,
    key="go to scene",
    printed="Go to the scene {scene}.",
)
def go(link: Linker, scene: Scene) -> Step:
    """End this scene now, and begin that one. Harm that has been suffered still counts."""
    scene.sources += (link.path.partition(".")[0],)
    return lambda state, env: (LEAVE, (env[YOU], PUBLIC, scene.name))


@words.instruction(
    "call <scene>",
    {"scene": Reference("scene", calls=True)},
    where=SCENE,
    printed="Play the scene {scene}, and come back here.",
)
def call(link: Linker, scene: Scene) -> Step:
    """Play that scene's block as a part of this one, and go on from here, unless a `go` in it leads away."""
    scene.sources += (link.path.partition(".")[0],)

    def step(state: State, env: Env) -> Result:
        if scene.heading:
            state.announce(scene.heading, env)
        return scene.body, env[:LOCALS]

    return step
