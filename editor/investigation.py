"""The proof of one state of a mission's rules. It outlasts edits that leave the rules as they are."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass

from ..analysis.background import cache
from ..analysis.background.jobs import Job, Limits
from ..analysis.background.messages import Request
from ..analysis.background.processes import SPARE
from ..analysis.background.skeleton import Skeleton
from ..analysis.background.verdicts import for_whom
from ..analysis.proving import PENDING, Finding, Proof
from .doubts import Retry, retry_after, what_is_unknown
from .marks import Marker, Underline
from .work_sign import WorkSign

_BEAT = 0.02  # seconds
_FIRST_LOOK = 10  # seconds
# What one party is enough to show. That a thing is never reached, or that a hope is false, takes them all.
_OF_ANY_PARTY = ("unwinnable", "softlock", "play-stops")


@dataclass
class Investigation:
    """One small party comes first, as it shows most new faults far sooner than all parties do."""

    rules: str  # the text of a skeleton
    start: str
    first_party: tuple[str, ...]
    is_cached: bool
    early: tuple[Finding, ...] = ()  # found for that party
    proof: Proof | None = None  # for all parties, so far
    unknown: str = ""  # once it is over
    retry: Retry | None = None
    is_over: bool = False

    async def run(self, limits: Limits, sign: WorkSign, moved_on: Callable[[], None]) -> None:
        """If it is cancelled, it can be run again."""
        whole, began = Request(self.rules, start=self.start), time.monotonic()
        if self.first_party and not (self.is_cached and cache.find(whole)):
            await self._look_at_one_party(limits, sign, moved_on)
        with Job(whole, limits._replace(spent=time.monotonic() - began), is_cached=self.is_cached) as job:
            async for proof in _proofs(job, sign):
                self.proof = proof
                moved_on()
        self.unknown, self.is_over = what_is_unknown(self.proof, job.reason), True
        self.retry = retry_after(self.unknown, limits)
        moved_on()

    async def _look_at_one_party(self, limits: Limits, sign: WorkSign, moved_on: Callable[[], None]) -> None:
        request = Request(self.rules, self.first_party, reachability=False)
        limits = limits._replace(seconds=min(limits.seconds / 2, _FIRST_LOOK))
        with Job(request, limits, is_cached=False) as job:
            SPARE.warm_up()  # for all parties, as this worker is likely to be killed
            async for proof in _proofs(job, sign):
                self.early = tuple(one for one in proof.findings if one.code in _OF_ANY_PARTY)
                moved_on()
                # A soft-lock is known before the line to blame for it.
                is_blamed = proof.softlock.verdict != "yes" or any(
                    one.code == "softlock" for one in self.early
                )
                if is_blamed and PENDING not in (proof.winnable.reason, proof.softlock.reason):
                    return

    def marks(self, skeleton: Skeleton, marker: Marker) -> Iterator[Underline]:
        """What the first look has found gives way to the same kind of fault in the whole proof."""
        proof = self.proof
        found = {finding.code for finding in proof.findings} if proof else set()
        for finding in self.early:
            if finding.code not in found:
                whom = f"This is so for {' + '.join(self.first_party)}." * bool(finding.parties)
                yield marker.fault(skeleton.dressed(finding), whom)
        if proof:
            yield from (marker.fault(skeleton.dressed(one), for_whom(proof, one)) for one in proof.findings)
        if self.is_over and self.unknown:
            yield marker.unknown(skeleton.dressed(self.unknown), self.retry.title if self.retry else "")


async def _proofs(job: Job, sign: WorkSign) -> AsyncIterator[Proof]:
    """The proof so far, whenever it has moved on."""
    latest = None
    while True:
        is_over, proof = job.wait(0), job.proof
        if proof and proof is not latest:
            yield (latest := proof)
        if is_over:
            return
        task = proof and proof.working_on
        sign.say(task.question if task else "")
        if sign.is_cancelled:
            job.stop("it was cancelled")
        await asyncio.sleep(_BEAT)
