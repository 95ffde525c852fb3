"""Prove that a mission can be won, and that players cannot get stuck in it.

`tracing` runs the runtime on every state at once. From that come two models: the `sketch`, without seats, and
the full one in `diagrams`. `games` plays real games, and `inquiry` says in which order all three are asked.
A "yes" always has a game, and a "no" has stood a `challenge` by games. `findings` and `blaming` word the
faults, and `proof` sums up.
"""

from .budget import USUAL_BUDGET, USUAL_MEMORY
from .findings import Finding
from .inquiry import PENDING
from .proof import (
    ClaimProof,
    Conclusion,
    PartyProof,
    Proof,
    Task,
    prove,
    seatings_of,
    unreached,
)
from .subjects import Subject, subject_of
from .tracing.ideal import IDEALISATION

__all__ = [
    "IDEALISATION",
    "PENDING",
    "USUAL_BUDGET",
    "USUAL_MEMORY",
    "ClaimProof",
    "Conclusion",
    "Finding",
    "PartyProof",
    "Proof",
    "Subject",
    "Task",
    "prove",
    "seatings_of",
    "subject_of",
    "unreached",
]
