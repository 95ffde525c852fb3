"""Prove that a mission can be won, and that players cannot get stuck in it.

For each party, `story` traces what every action does, `diagrams` searches all games at once, and `games`
turns an answer into a replay. `party` and `reaching` put the questions to them, `findings` and `blaming` word
the faults, and `proof` sums up over the parties.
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
