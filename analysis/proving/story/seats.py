"""Who can act, and which cards are open to them. Each answer is a derived value of its own."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ....runtime.kernel.flows import Flow
from ....runtime.missions.agents import AWAY
from ....runtime.missions.travel import LEAVING
from .answers import HOLDING
from .state import Story
from .terms import Here, Phase
from .tracing import Derived


def _waiting_points(story: Story, seat: int) -> Iterator[Any]:
    def own(letter: str) -> Any:
        point = story.tracer.read(story.pending(letter))
        return point if point and point.node.owner == seat else None

    return (story.known(("waits", seat, letter), partial(own, letter)) for letter in story.letters)


def is_busy(story: Story, seat: int) -> bool:
    """The seat holds a card, or has a question to answer."""
    return bool(story.known(("busy", seat), lambda: any(_waiting_points(story, seat))))


def _is_asked(story: Story, seat: int) -> bool:
    def is_asked() -> bool:
        point = next(filter(None, _waiting_points(story, seat)), None)
        return point is not None and point.question is not HOLDING

    return bool(story.known(("asked", seat), is_asked))


def is_quiet(story: Story) -> bool:
    """No card is being dealt with."""

    def is_free(letter: str) -> Any:
        return story.known(("free", letter), lambda: story.tracer.read(story.pending(letter)) is None)

    return bool(story.known("quiet", lambda: all(map(is_free, story.letters))))


def may_trade(story: Story) -> bool:
    phase = story.tracer.read(story.phase)
    return phase is Phase.TRANSITION or (phase is Phase.VISIT and not story.values[LEAVING])


def expect(story: Story, *phases: Any) -> Any:
    return story.tracer.read(story.phase, phases)


def expect_to_act(story: Story, seat: int) -> None:
    story.require(not story.values[LEAVING] and not story.values[AWAY + seat] and not _is_asked(story, seat))


def card_at(story: Story, letter: str) -> Any:
    """The block of the card in that place, if one lies there."""

    def block() -> Flow | None:
        card = story.here.panorama(story).get(letter)  # type: ignore[union-attr]
        return card.body if card else None

    return story.known(("block", letter), block)


def is_open(story: Story, letter: str, seat: int) -> bool:
    def work() -> bool:
        card = story.here.panorama(story).get(letter)  # type: ignore[union-attr]
        is_taken = story.tracer.read(story.holder(letter)) is not None
        return card is not None and not is_taken and not card.is_sealed(story, seat)

    return bool(story.known(("open", letter, seat), work))


class Conditions(NamedTuple):
    """Of one location, for the sets."""

    quiet: Derived
    trading: Derived
    busy: list[Derived]

    @classmethod
    def at(cls, story: Story, here: Here) -> Conditions:
        story.here = here
        return cls(
            story.derive("is quiet", partial(is_quiet, story)),
            story.derive("may trade", partial(may_trade, story)),
            [
                story.derive(("is busy", seat), partial(is_busy, story, seat))
                for seat in range(len(story.seats))
            ],
        )
