"""What a race says: its board, its numbers and its blocks. `race.py` makes a game of it."""

from __future__ import annotations

from collections import Counter as Tally
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..common.counters import Counter, Resource
from ..common.decks import Card, Deck
from ..common.dice import Die, plain_die
from ..common.offers import TERMS, Offer
from ..common.questions import Choose, Pick
from ..common.rivals import Contest
from ..kernel.actions import Recollection
from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import YOU, Flow, Getter
from ..kernel.moves import Move
from ..kernel.things import Content
from ..spells.cards import Select
from ..spells.spell import Spell
from ..words.linker import Linker
from ..words.nodes import TypedNode
from ..words.vocabulary import NAMED, Body, Vocabulary
from .prizes import Prizes, invoked
from .track import Track

words = Vocabulary()

USUAL_PLAYERS = range(2, 5)
DEFAULTS = {"ring_die": 12, "pentagram_die": 6, "rounds": 100, "banishment": 3}


@words.part(
    "action <name> [<title>] [free] [for <cost>] [if <only_if>]",
    {**NAMED, **TERMS},
    where=("race",),
    into="actions",
    many=True,
    distinct="name",
    body=Body.WHOLE,
    printed="**{label}**[, for {cost}][, if {only_if}][{free} (free)]:",
)
@dataclass(eq=False, kw_only=True)
class RaceAction(Offer):
    """Something to `use` instead of rolling. A `free` one comes before the roll, once in a turn."""

    name: str
    node: TypedNode
    link: Linker
    free: bool = False

    @property
    def label(self) -> str:
        return self.title or self.name


def only_asks(block: Flow) -> bool:
    """Whether its first line lets the player pick, and does nothing else."""
    return isinstance(block.steps[0], Pick | Select)


@dataclass(eq=False, kw_only=True, repr=False)
class RaceRules(Contest):
    """A variant has whatever it does not say itself from its base."""

    base: RaceRules | None = None
    extras: dict[str, Any] = field(default_factory=dict)  # its fields and parts, as far as they are written
    variants: list[RaceRules] = field(default_factory=list)

    def _written(self) -> dict[str, Any]:
        inherited: dict[str, Any] = self.base._written() if self.base else DEFAULTS
        actions = (*inherited.get("actions", ()), *self.extras.get("actions", ()))
        return {**inherited, **self.extras, "actions": actions}

    def prepare(self, content: Content) -> None:
        things: dict[str, Any] = content.things
        said = self._written()
        self.track = Track([things[name] for name in said["ring"]], said.get("pentagram", ()))
        self.players: range = said.get("players", USUAL_PLAYERS)
        self.ring_die: int = said["ring_die"]
        self.pentagram_die: int = said["pentagram_die"]
        self.rounds: int = said["rounds"]
        self.standing: Getter = said.get("standing", lambda state, env: invoked(state, state.seats[env[YOU]]))
        self.worth: Getter | None = said.get("worth")
        self.banishment: int = said["banishment"]
        self.release: Getter | None = said.get("release")
        self.secrecy = SECRET if said.get("hands") == "hidden" else PUBLIC
        self.without: list[Card] = [things[name] for name in said.get("without", ())]
        self.actions: dict[str, RaceAction] = {action.name: action for action in said["actions"]}
        self.prologue: Flow | None = said.get("prologue")
        self.setup: Flow | None = said.get("setup")
        self.lap: Flow | None = said.get("lap")
        self.escape: Flow | None = said.get("escape")
        self.dealt_out: Sequence[Deck] = said.get("dealt_out", ())
        self.teams: Sequence[int] = said.get("teams", ())
        self._dice = plain_die(self.ring_die), plain_die(self.pentagram_die)
        self.turns: Recollection[tuple[Sequence[Move], Sequence[Move]]] = Recollection()
        self._content = content
        if self.base:
            self.base.variants.append(self)

    def waives_limits_of(self, deck: object) -> bool:
        return deck in self.dealt_out

    def can_be_called_off(self, action: RaceAction) -> bool:
        """Not once it is paid for, nor where its question may show a hidden hand at the price of a turn."""
        asks = only_asks(action.body) or isinstance(action.body.steps[0], Choose)
        return asks and not action.cost and (action.free or not self.secrecy)

    def die_at(self, place: int) -> Die:
        on_the_ring, inside = self._dice
        return on_the_ring if place < self.track.ring_length else inside

    # Not in `prepare`, which would then take time for all things, for each of many variants.

    @cached_property
    def decks(self) -> list[Deck]:
        every = self._content.every(Deck)
        return [deck for deck in every if isinstance(deck.cards[0], str) and deck.name == deck.word]

    @cached_property
    def spells(self) -> list[Spell]:
        """Less those for which too few cards are left in."""
        left = Tally(card for deck in self.decks for card in deck.cards)
        left.subtract(card.name for card in self.without)
        return [
            spell
            for spell in self._content.every(Spell)
            if all(count <= left[what.name] for count, what in spell.ingredients if what in self.without)
        ]

    @cached_property
    def goods(self) -> list[Resource]:
        """What a player gives back on leaving the game."""
        every = self._content.every
        supplies = [one for one in every(Counter) if one.supply and one.per == "player"]
        return [*every(Prizes), *supplies, *every(Card)]
