"""What an investigation has shown so far. Only what is settled is claimed."""

from collections.abc import Iterator, Sequence

from lsprotocol.types import DiagnosticSeverity

from ..analysis.background.skeleton import Skeleton
from ..analysis.background.verdicts import is_settled, some, verdicts
from ..analysis.proving import Proof
from .doubts import doubts
from .investigation import Investigation
from .marks import Underline
from .standing import Fault, Standing, counted, standing

PROVING = standing("proving", ["proving…"], ["The proof of the text as it is now has not answered yet."])


def summary(
    investigation: Investigation,
    skeleton: Skeleton,
    marks: Sequence[Underline],
    scope: Sequence[str],
    other_warnings: int,
) -> Standing:
    """`scope` says what the proof is of, and what it assumes. `other_warnings` are the compiler's."""
    proof, is_over = skeleton.dressed(investigation.proof), investigation.is_over
    faults, warnings, unknown = (
        [mark for mark in marks if mark.diagnostic.severity == severity]
        for severity in (DiagnosticSeverity.Error, DiagnosticSeverity.Warning, DiagnosticSeverity.Information)
    )
    details = list(_answers(proof)) if proof else []
    details += (line for mark in unknown for line in mark.diagnostic.message.splitlines())
    details += ["The proof is still under way."] * (not is_over) + list(scope)
    if faults:
        more = [f"{counted(len(faults) - 1, 'more fault')}"] * (len(faults) > 1)
        first = Fault(uri=faults[0].uri, diagnostic=faults[0].diagnostic)
        lead = "play can stop: " * (first["diagnostic"].code == "play-stops")
        return standing(
            "faulty", [lead + first["diagnostic"].message.partition("\n")[0], *more], details, first
        )
    known = [", ".join(good)] if proof and (good := list(_good_news(proof))) else []
    if all_warnings := len(warnings) + other_warnings:
        known.append(counted(all_warnings, "warning"))
    if not is_over:
        task = proof and proof.working_on
        return standing("proving", [*known, f"proving {task.question}…" if task else "proving…"], details)
    if proof and proof.is_sound and is_settled(proof):
        return standing("sound", known, details)
    gravest = next((one.question for one in doubts(proof)), "how it goes for some groups of players")
    return standing("unknown", [*known, f"unknown: {gravest}"], details)


def _good_news(proof: Proof) -> Iterator[str]:
    if proof.winnable.verdict == "yes":
        yield "can be won"
    if proof.softlock.verdict == "no":
        yield "cannot get stuck"


def _answers(proof: Proof) -> Iterator[str]:
    for question, answer, _ in verdicts(proof):
        if answer.verdict != "unknown":
            yield f"{_PLAINLY.get(question, question)}: {answer.verdict}."
    if len(proof.parties) > 1:
        yield f"This is about all {len(proof.parties):,} possible groups of players, in every seat order."
    if proof.unclued:
        places = some(tuple(map(str, proof.unclued)))
        yield f"Riddles without a `clue:` count as solvable from their own card: {places}."


_PLAINLY = {
    "Winnable": "It can be won, whoever plays",
    "Soft-lock": "Players can get stuck",
    "Play can stop": "Play can stop at a line that cannot be carried out",
}
