"""Prove a mission for one party or for all, and sum up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from oxidd.util import DDMemoryError

from ...runtime import ContentError, Game, Place, SetupError
from ...runtime.files import uncollected
from ...runtime.missions.agents import ALLOWANCES
from ...runtime.missions.mission import Mission
from .diagrams.model import Hints
from .findings import Finding, never_reached
from .party import Answer, PartyProof, Prover, Verdict
from .story.linking import Mark, StoryLinker
from .story.tracing import Budget, OutOfReachError

USUAL_BUDGET = 600.0


class ClaimProof(NamedTuple):
    """`answer` says whether it is true. A replay shows an `always` to be false, or a `possibly` true."""

    title: str
    place: Place
    is_always: bool
    answer: Answer


@dataclass(frozen=True)
class Proof:
    parties: tuple[PartyProof, ...]
    winnable: Answer  # by every party
    softlock: Answer  # for any party
    claims: tuple[ClaimProof, ...]
    unreachable: tuple[str, ...]  # by any party
    undecided: tuple[str, ...]  # neither reached nor shown to be out of reach
    findings: tuple[Finding, ...]

    @property
    def is_sound(self) -> bool:
        """It can be won, has no soft-lock and bears out every claim, and nothing is left unknown."""
        return (
            (self.winnable.verdict, self.softlock.verdict) == ("yes", "no")
            and all(claim.answer.verdict == "yes" for claim in self.claims)
            and not self.undecided
            and not any(finding.severity == "error" for finding in self.findings)
        )


def parties_of(game: Game, party: Sequence[str] = ()) -> list[tuple[str, ...]]:
    """That party, or else every one, seated in the order in which the mission lists its hosts."""
    missions: list[Mission] = game.content.every(Mission)
    if not missions:
        raise SetupError("There is no mission here, and only a mission can be proved.")
    if party:
        return [missions[0].seat(party, None)]
    names = [host.name for host in missions[0].hosts]
    return [one for size in sorted(ALLOWANCES) for one in combinations(names, size)]


def prove(
    game: Game,
    party: Sequence[str] = (),
    *,
    seconds: float = USUAL_BUDGET,
    reachability: bool = True,
    progress: Callable[[int], object] = lambda done: None,
) -> Proof:
    """Whatever is not settled within the `seconds` is unknown. Raises `SetupError`.

    Without `reachability`, it does not look for content that can never be reached.
    """
    budget, proofs = Budget(seconds), [PartyProof(one) for one in parties_of(game, party)]
    link = StoryLinker(game.bundle["declarations"])
    (mission,) = link.content.every(Mission)
    unseen = set(link.linked.marks.values() if reachability else ())
    hints: Hints = {}
    open_claims = list(range(len(mission.claims)))
    for proof in proofs:
        proof.claims = {number: Answer() for number in open_claims}
        with uncollected():
            _prove_for(partial(Prover, game, link, proof, budget, hints), proof, unseen, budget)
        open_claims = [number for number in open_claims if proof.claims[number].verdict != "yes"]
        progress(1)
    refuted, undecided = _unreached(link, unseen, proofs)
    findings = _merged(proofs)
    claims = []
    for number, claim in enumerate(mission.claims):
        answers = [proof.claims[number] for proof in proofs if number in proof.claims]
        shown = _overall(answers, "yes")
        verdict = _NEGATED[shown.verdict] if claim.is_always else shown.verdict
        claims.append(ClaimProof(claim.title, claim.place, claim.is_always, replace(shown, verdict=verdict)))
        if verdict == "no":
            findings.append(_false_claim(claims[-1]))
    cheapest_first = sorted(proofs, key=lambda proof: proof.crystals or 0)
    return Proof(
        tuple(proofs),
        _overall([proof.winnable for proof in cheapest_first], "no"),
        _overall([proof.softlock for proof in proofs], "yes"),
        tuple(claims),
        _names(refuted),
        _names(undecided),
        (*findings, *never_reached(link.linked, refuted)),
    )


def unreached(
    game: Game, *, seconds: float = USUAL_BUDGET, progress: Callable[[int], object] = lambda done: None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The `unreachable` and `undecided` of a proof for every party, without the cost of the rest."""
    budget, proofs = Budget(seconds), [PartyProof(one) for one in parties_of(game)]
    link, hints = StoryLinker(game.bundle["declarations"]), Hints()
    unseen = set(link.linked.marks.values())

    def settle(proof: PartyProof) -> None:
        prover = Prover(game, link, proof, budget, hints)
        prover.settle_faults()
        prover.settle_marks(unseen)

    for proof in proofs:
        if unseen:
            with uncollected():
                _limit_met(partial(settle, proof), budget)
        progress(1)
    refuted, undecided = _unreached(link, unseen, proofs)
    return _names(refuted), _names(undecided)


def _unreached(
    link: StoryLinker, unseen: set[Mark], proofs: list[PartyProof]
) -> tuple[list[Mark], list[Mark]]:
    """The marks that are refuted for every party, and the others that none has come to."""
    refuted = unseen.intersection(*(proof.refuted for proof in proofs))
    marks = [mark for mark in link.linked.marks.values() if mark in unseen]
    return [mark for mark in marks if mark in refuted], [mark for mark in marks if mark not in refuted]


def _names(marks: Iterable[Mark]) -> tuple[str, ...]:
    return tuple(mark.name for mark in marks)


def _prove_for(make: Callable[[], Prover], proof: PartyProof, unseen: set[Mark], budget: Budget) -> None:
    """Each question that runs into a limit is left unknown, and the next is tried."""
    provers: list[Prover] = []
    if reason := _limit_met(lambda: provers.append(make()), budget):
        for answer in (proof.winnable, proof.softlock, proof.doomed, *proof.claims.values()):
            answer.reason = reason
        proof.unfinished = reason
        return
    (prover,) = provers
    prover.doubt = _limit_met(prover.settle_faults, budget) or prover.doubt
    proof.winnable.reason = _limit_met(prover.settle_winnable, budget) or proof.winnable.reason
    proof.softlock.reason = _limit_met(prover.settle_softlock, budget) or proof.softlock.reason
    for number in proof.claims:
        if reason := _limit_met(lambda: prover.settle_claim(number), budget):  # noqa: B023
            proof.claims[number].reason = reason
    proof.unfinished = _limit_met(lambda: prover.settle_marks(unseen), budget) or prover.doubt
    proof.doomed.reason = _limit_met(prover.settle_doom, budget) or proof.doomed.reason


def _limit_met(work: Callable[[], object], budget: Budget) -> str:
    try:
        budget.check()
        work()
    except OutOfReachError as error:
        return str(error)
    except DDMemoryError:
        return "the states do not fit into the memory that a proof may take"
    except ContentError as error:
        return f"play stops with an error ({error})"
    return ""


_NEGATED: dict[Verdict, Verdict] = {"yes": "no", "no": "yes", "unknown": "unknown"}


def _overall(answers: Iterable[Answer], decisive: Verdict) -> Answer:
    """One party with the decisive verdict settles it. The opposite needs them all."""
    return min(answers, key=lambda answer: [decisive, "unknown", _NEGATED[decisive]].index(answer.verdict))


def _merged(proofs: Sequence[PartyProof]) -> list[Finding]:
    """A fault that several parties run into is told once."""
    merged: dict[tuple[str, Place], Finding] = {}
    for proof in proofs:
        for finding in proof.findings:
            first = merged.get((finding.code, finding.place), finding)
            merged[finding.code, finding.place] = replace(first, parties=(*first.parties, proof.party))
    return list(merged.values())


def _false_claim(claim: ClaimProof) -> Finding:
    named = f'the claim "{claim.title}"' if claim.title else "this claim"
    if claim.is_always:
        hint = "there is a game in which it does not hold"
    else:
        hint = "it holds at no point of any game"
    return Finding("false-claim", "error", f"{named} is false", claim.place, hint, replay=claim.answer.replay)
