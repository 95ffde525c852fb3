"""The action under way. One can begin within another, so each knows the one around it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ..kernel.phrasebook import Phrasebook
from ..kernel.piles import Cards
from ..kernel.state import State
from ..kernel.things import Thing
from ..kernel.variables import BUILT_IN
from .cards import DECKS, CardFace, OutcomeDeck
from .explaining import CornerUse

ATTEMPT = BUILT_IN.one("the action under way", None)


class Challenge(NamedTuple):
    """An action by a character, or a threat against one."""

    event: str  # "action" or "threat"
    deck: int
    skill: str
    subjects: frozenset[str]  # for `on` blocks to answer to
    title: str
    skill_label: str
    corner_uses: tuple[CornerUse, ...] = ()

    @classmethod
    def of(cls, event: str, deck: OutcomeDeck, skill: Thing | None, title: str) -> "Challenge":
        subjects = (deck, skill) if skill else (deck,)
        names = frozenset(subject.name for subject in subjects)
        return cls(
            event, deck.number, skill.name if skill else "", names, title, skill.label if skill else ""
        )

    def caption(self, tr: Phrasebook) -> str:
        title = self.title or (tr("Action") if self.event == "action" else tr("Threat"))
        return f"{title} ({', '.join(filter(None, (tr(DECKS[self.deck].word), self.skill_label)))})"

    def introduction(self, tr: Phrasebook) -> str:
        """With what a card's corners mean here."""
        uses = " ".join(one.worded(tr) for one in self.corner_uses)
        return f"{self.caption(tr)}. {uses}" if uses else self.caption(tr)


class ActionUnderWay(NamedTuple):
    seat: int
    challenge: Challenge
    draws: int
    outer: "ActionUnderWay | None"
    hand: Cards = ()  # drawn, and not yet discarded
    face: CardFace | None = None
    result: str = ""


# From a tuple of all its fields, four times as fast as by the constructor. Each action makes two.
attempt_of = partial(tuple.__new__, ActionUnderWay)


def attempts(state: State) -> Iterator[ActionUnderWay]:
    attempt = state.values[ATTEMPT]
    while attempt:
        yield attempt
        attempt = attempt.outer


def in_hand(state: State, seat: int, deck: int) -> Cards:
    own = (one for one in attempts(state) if one.seat == seat and one.challenge.deck == deck)
    return tuple(card for attempt in own for card in attempt.hand)
