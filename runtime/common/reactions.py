"""`on …:` blocks. Each rule system has events of its own, and says whose blocks hear them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..kernel.flows import Flow
from ..kernel.things import Thing
from ..words.vocabulary import Body


class Reaction(NamedTuple):
    event: str
    subjects: frozenset[str]  # it reacts only to these, if any are named
    body: Flow

    @classmethod
    def to(cls, event: str, body: Flow, subjects: Iterable[Thing] = ()) -> "Reaction":
        return cls(event, frozenset(subject.name for subject in subjects), body)


def reacting(into: str, *also_where: str) -> dict[str, Any]:
    """What the `on` parts of a rule system have in common."""
    return {"where": (into, *also_where), "into": into, "many": True, "body": Body.WHOLE}
