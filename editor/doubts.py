"""What a proof has left unknown, in a writer's words, and what can be done about it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import psutil

from ..analysis.background.jobs import Limits
from ..analysis.background.verdicts import doubt_of_doom, some
from ..analysis.proving import PENDING, Proof
from ..runtime.files import MEGABYTE
from ..runtime.kernel.text import listed

_ADVICE = (
    "This may hide a fault, which a playtest by bots might find.\n"
    "Proofs cost less with narrower ranges for counters, fewer copies of tokens and fewer rerolls."
)


class Doubt(NamedTuple):
    question: str
    reason: str


class Retry(NamedTuple):
    title: str
    limits: Limits


def doubts(proof: Proof | None) -> Iterator[Doubt]:
    """The gravest first."""
    if not proof:
        yield Doubt("whether it can be won", PENDING)
        yield Doubt("anything else", PENDING)
        return
    answers = [
        ("whether it can be won", proof.winnable),
        ("whether players can get stuck", proof.softlock),
        ("whether every line can be carried out", proof.stops),
    ]
    yield from (Doubt(question, one.reason) for question, one in answers if one.verdict == "unknown")
    for claim in proof.claims:
        if claim.answer.verdict == "unknown":
            name = f'"{claim.title}"' if claim.title else f"at {claim.place}"
            yield Doubt(f"whether the claim {name} holds", claim.answer.reason)
    if proof.undecided:
        yield Doubt(f"whether play can reach {some(proof.undecided)}", proof.undecided_since)
    if reason := doubt_of_doom(proof):
        yield Doubt("which steps cost the win", reason)


def what_is_unknown(proof: Proof | None, cut_short: str) -> str:
    """Two lines for each reason, and then advice. Empty if all is known."""
    questions = defaultdict(list)
    for question, reason in doubts(proof):
        questions[cut_short if reason == PENDING else reason].append(question)
    lines = [
        f"The proof could not tell {listed(asked, 'or')}.\nIt stopped because {reason}."
        for reason, asked in questions.items()
    ]
    return "\n".join([*lines, _ADVICE]) if lines else ""


def retry_after(unknown: str, limits: Limits) -> Retry | None:
    """With twice as much of what was lacking, but at most half of the computer's memory."""
    megabytes = min(2 * limits.megabytes, psutil.virtual_memory().total // MEGABYTE // 2)
    if "the memory of" in unknown and megabytes > limits.megabytes:
        return Retry(f"Prove again with {megabytes:,.0f} MB", limits._replace(megabytes=megabytes))
    if "the budget" in unknown:
        return Retry("Prove again for twice as long", limits._replace(seconds=2 * limits.seconds))
    return None
