"""The scene itself: seating, set-up, and the way to the next one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, cast

from ..common.questions import Personal
from ..common.seats import Cast
from ..kernel.actions import Action
from ..kernel.errors import SetupError
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, YOU, Env, Flow, Getter, Jump, Result, Step
from ..kernel.machine import TABLE, unwound
from ..kernel.moves import Move
from ..kernel.phrasebook import marked
from ..kernel.piles import unordered
from ..kernel.state import State
from ..kernel.things import Content, Kind, Playable
from ..kernel.variables import MOST_SEATS
from ..words.linker import Linker
from ..words.slots import Many, Reference, Target
from ..words.vocabulary import Body, Vocabulary
from .cards import HARMS
from .characters import Character
from .healing import keep_harm_cards
from .improvising import IMPROVISATIONS
from .inventory import UseThing
from .order import LEAVE, PLAY
from .paths import Paths, turnings
from .ruleset import rules_of
from .script import CURRENT, SceneScript, current_scene
from .shared import SharedByScenes
from .stage import FreePlay, OneCharacter, present
from .talents import SCENE

if TYPE_CHECKING:
    from .board import Board

words = Vocabulary()


def _gather(state: State, env: Env) -> Result:
    state.values[CURRENT] = state.rules.name
    for character in state.cast:
        character.hold(state, character.held_deeds, character.first_deeds)
    introductions = [(character.introduction, (seat, PUBLIC)) for seat, character in enumerate(state.cast)]
    if book := current_scene(state).shared.book:
        state.announce(book.label, env, book.picture, about=book.name)
        return [(book.body, env), *introductions]
    return introductions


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
        self._declared, self._made = link.nodes, link.made

    def prepare(self, content: Content) -> None:
        self._content = content
        if not hasattr(self, "shared"):  # the first scene prepares what they all share
            keep_harm_cards(content)
            scenes, shared = (
                content.every(Scene),
                SharedByScenes(content, self._declared, self._made.values()),
            )
            for source, target, _ in turnings(self._declared.values()):
                cast(Scene, content.things[target]).sources += (source,)
            paths = Paths([one.name for one in scenes], [link for one in scenes for link in one.links()])
            use = UseThing(shared.usable) if shared.usable else None
            for scene in scenes:
                scene.paths, scene.shared, scene.at_choices = paths, shared, use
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

    @property
    def interruptions(self) -> Mapping[str, Action]:
        return {} if self.is_a_section else IMPROVISATIONS

    def closes_off(self, before: State, after: State) -> bool:
        """A character's cards are their own affair, even where a draw ends the scene."""
        question, _ = before.question(before.owner_for(None))
        if isinstance(question, OneCharacter):
            return True
        is_left = bool(after.outcome) or current_scene(after) is not current_scene(before)
        is_used_up = any(
            one.is_common and one.read(after, 0) < one.read(before, 0) for one in self.shared.things
        )
        if isinstance(question, Personal):
            return is_left or is_used_up or _is_for_all(before)
        return (is_left or is_used_up) and (isinstance(question, FreePlay) or _has_used(after))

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


def _has_used(state: State) -> bool:
    return any(isinstance(told, Move) and told.verb == UseThing.verb for _, _, _, told, _ in state.log)


def _is_for_all(state: State) -> bool:
    """Whether the scene itself asks, and not a block for one character. The first of them speaks for all."""
    block = next((flow for flow, _, _, _ in unwound(state.stacks.get(TABLE)) if flow.whole), None)
    scene = block and state.content.things.get(block.name)
    return isinstance(scene, Scene) and scene.body is block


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
    {"scene": Target("scene")},
    where=SCENE,
    key="go to scene",
    printed="Go to the scene {scene}.",
)
def go(link: Linker, scene: Getter) -> Step:
    """End this scene now, and begin that one. Harm that has been suffered still counts."""
    leave = link.calling(LEAVE)
    return lambda state, env: leave(state, (env[YOU], PUBLIC, scene(state, env).name))


@words.instruction(
    "call <scene>",
    {"scene": Reference("scene", calls=True)},
    where=SCENE,
    printed="Play the scene {scene}, and come back here.",
)
def call(scene: Scene) -> Step:
    """Play that scene's block as a part of this one, and go on from here, unless a `go` in it leads away."""

    def step(state: State, env: Env) -> Result:
        if scene.heading or scene.picture or scene.sound:
            state.announce(scene.heading, env, scene.picture, scene.sound, scene.name)
        return scene.body, env[:LOCALS]

    return step
