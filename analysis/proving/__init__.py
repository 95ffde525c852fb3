"""Prove that a mission can be won, and that players cannot get stuck in it.

The stages, in order: `linking` and `story` set the runtime up for `tracing`; `turns`, `answers` and `graph`
trace each action; `effects` sums those up as relations between `sets` of states; `model` and `search` answer
a question with as few variables as will do; `plans` and `replays` turn an answer into a game.
"""

from .findings import Finding
from .party import Answer, PartyProof
from .proof import USUAL_BUDGET, ClaimProof, Proof, parties_of, prove, unreached

__all__ = [
    "USUAL_BUDGET",
    "Answer",
    "ClaimProof",
    "Finding",
    "PartyProof",
    "Proof",
    "parties_of",
    "prove",
    "unreached",
]
