"""Prove in a worker, and wait for the answer."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from ...runtime import Game
from .. import proving
from ..proving import PENDING, USUAL_BUDGET, USUAL_MEMORY, Proof
from .jobs import Job, Limits
from .messages import Reached, Request, Unreached
from .rewriting import rewritten
from .skeleton import Skeleton

_BEAT = 0.1  # seconds

Beat: TypeAlias = Callable[[Proof | None], object]


class Waiting:
    """The `limits` count from now. Raises `SetupError`."""

    def __init__(self, game: Game, limits: Limits, party: Sequence[str] = (), start: str = "") -> None:
        self._began = time.monotonic()
        self.subject = proving.subject_of(game, start)
        seatings = self.subject.seatings(party)
        self._limits, self._party = limits, seatings[0] if party else ()
        self._skeleton = Skeleton(game.bundle)
        self._job: Job | None = None

    def proof(self, beat: Beat | None, *, reachability: bool = True) -> Proof:
        """`beat` is shown the proof so far, several times a second."""
        self._run(Request(self._skeleton.text, self._party, reachability, start=self.subject.start), beat)
        return self.known()

    def reach(self, beat: Beat | None) -> Unreached:
        job = self._run(Request(self._skeleton.text, only_reach=True, start=self.subject.start), beat)
        if isinstance(job.result, Reached):
            return self._skeleton.dressed(job.result.reach)
        proof = self.known()
        return Unreached(proof.unreachable, proof.undecided)

    @property
    def cut_short(self) -> str:
        """Why the worker did not finish, if it did not."""
        return self._job.cut_short if self._job else "it was interrupted"

    def known(self) -> Proof:
        """Also after a `KeyboardInterrupt`."""
        if self._job and self._job.proof:
            return self._skeleton.dressed(_concluded(self._job.proof, self._job.reason))
        return _concluded(_outset(self.subject, self._party), self.cut_short)

    def _run(self, request: Request, beat: Beat | None) -> Job:
        limits = self._limits._replace(spent=self._limits.spent + time.monotonic() - self._began)
        with Job(request, limits, is_cached=not self._skeleton.has_plugins) as job:
            self._job, latest, dressed = job, None, None
            while not job.wait(_BEAT):
                if beat:
                    if job.proof is not latest:
                        dressed = self._skeleton.dressed(latest := job.proof)
                    beat(dressed)
        return job


def _concluded(proof: Proof, reason: str) -> Proof:
    """What was pending stays unknown, for that reason."""
    return rewritten(replace(proof, working_on=None), lambda field, text: reason if text == PENDING else text)


class _EnoughError(Exception):
    def __init__(self, proof: Proof) -> None:
        self.proof = proof


def _outset(subject: proving.Subject, party: Sequence[str]) -> Proof:
    """The questions, as they stand before any search. That much is safe in this process."""

    def stop(proof: Proof) -> None:
        raise _EnoughError(proof)

    try:
        return proving.prove(subject.game, party, start=subject.start, seconds=0, watch=stop)
    except _EnoughError as first:
        return first.proof


def prove(
    game: Game,
    party: Sequence[str] = (),
    *,
    start: str = "",
    seconds: float = USUAL_BUDGET,
    megabytes: float = USUAL_MEMORY,
    reachability: bool = True,
    watch: Callable[[Proof], object] | None = None,
) -> Proof:
    """Whatever is not settled within the `seconds` and `megabytes` is unknown. Raises `SetupError`.

    Without `reachability`, it does not look for content that can never be reached. `watch` is shown the proof
    so far when it has moved on.
    """
    shown = None

    def beat(proof: Proof | None) -> None:
        nonlocal shown
        if watch and proof and proof is not shown:
            watch(shown := proof)

    return Waiting(game, Limits(seconds, megabytes), party, start).proof(
        beat if watch else None, reachability=reachability
    )
