"""One proof under way in a worker, held to its budget and its memory."""

import threading
import time
from typing import NamedTuple, Self

from ..proving import USUAL_BUDGET, USUAL_MEMORY, Proof
from . import cache
from .messages import FinalReport, Order, Proved, Reached, Request, SoFar, Unreached
from .processes import SPARE, Worker
from .verdicts import is_settled

_STACK = 1 << 20  # under `ulimit -v`, two threads of the usual size may be too much
_GLANCE = 0.02  # seconds between two looks at a worker
_WORKERS_SHARE = 0.9  # of the memory. The rest is for this process, and for growth between two looks.
_MOST_KEPT = 120  # megabytes. A worker that has grown larger is not kept waiting.
_TIME_TO_SUM_UP = 0.85  # of the time left. A search for what is reached tells little before it ends.


class Limits(NamedTuple):
    seconds: float = USUAL_BUDGET
    megabytes: float = USUAL_MEMORY
    spent: float = 0  # those of the seconds that are needed for other things


class Job:
    """Leaving its `with` block ends it. Threads of its own look after it, so no caller can hold it up.

    Once it is over, it has a `result`, or else says why it was `cut_short`.
    """

    def __init__(self, request: Request, limits: Limits, *, is_cached: bool = True) -> None:
        self.result = cache.find(request) if is_cached else None
        self.proof: Proof | None = self.result.proof if isinstance(self.result, Proved) else None  # so far
        self.cut_short = ""
        self._request, self._limits, self._is_cached = request, limits, is_cached
        self._deadline = time.monotonic() + limits.seconds - limits.spent
        self._worker: Worker | None = None
        self._lock, self._over = threading.Lock(), threading.Event()
        if self.result or self._is_past_a_limit():
            self._over.set()
        else:
            self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop("it was interrupted")

    def wait(self, seconds: float | None = None) -> bool:
        """Returns whether it is over."""
        return self._over.wait(seconds)

    def stop(self, reason: str) -> None:
        """The first reason counts. It ends the sentence "unknown, since …"."""
        with self._lock:
            if not self.result and not self.cut_short:
                self.cut_short = reason
                if self._worker:
                    self._worker.kill()

    @property
    def reason(self) -> str:
        """Why the rest is unknown, with the question in hand and the writer's things that it hangs on."""
        task = self.proof and self.proof.working_on
        return (
            f"{self.cut_short} while finding out {task.question}{task.hangs_on}" if task else self.cut_short
        )

    def _start(self) -> None:
        usual = threading.stack_size(_STACK)
        try:
            self._worker = SPARE.take()
            threading.Thread(target=self._guard, daemon=True).start()
            threading.Thread(target=self._follow, args=(self._worker,), daemon=True).start()
        except (OSError, RuntimeError) as error:
            self.stop(f"the system would not start the prover ({error})")
            if self._worker:
                self._worker.close()
            self._over.set()
        finally:
            threading.stack_size(usual)

    def _guard(self) -> None:
        while not self._over.wait(_GLANCE) and not self._is_past_a_limit():
            pass

    def _is_past_a_limit(self) -> bool:
        seconds, megabytes, _ = self._limits
        if time.monotonic() >= self._deadline:
            self.stop(f"the budget of {seconds:g} s ran out")
        elif self._worker and self._worker.megabytes() > megabytes * _WORKERS_SHARE:
            self.stop(f"the memory of {megabytes:g} MB ran out")
        return bool(self.cut_short)

    def _follow(self, worker: Worker) -> None:
        try:
            if not (result := self._listen(worker)):
                self.stop(worker.cause_of_death())
            elif self._is_cached:
                self._store(result)
        except MemoryError:
            self.stop("the system had no more memory to give")
        finally:
            self.stop("the prover's answer could not be read")
            if self.cut_short or worker.megabytes() > _MOST_KEPT:
                worker.close()
            else:
                SPARE.keep(worker)
            self._over.set()

    def _listen(self, worker: Worker) -> FinalReport | None:
        # A proof is never given less than the whole budget, so that it cannot depend on how soon it began.
        left = self._deadline - time.monotonic()
        seconds = left * _TIME_TO_SUM_UP if self._request.only_reach else self._limits.seconds
        for report in worker.reports(Order(self._request, seconds, self._limits.megabytes)):
            if isinstance(report, SoFar | Proved):
                self.proof = report.proof
            if isinstance(report, Proved | Reached):
                with self._lock:
                    self.result = report
                return report
        return None

    def _store(self, result: FinalReport) -> None:
        """What is unknown may be settled with more time or memory, so it is never kept."""
        request = self._request
        if isinstance(result, Proved):
            if is_settled(result.proof):
                cache.store(request, result)
            if request.party or not request.reachability:
                return
            result = Reached(Unreached(result.proof.unreachable, result.proof.undecided))
        if not result.reach.undecided:
            cache.store(Request(request.rules, only_reach=True, start=request.start), result)
