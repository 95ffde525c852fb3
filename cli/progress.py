"""Show on a terminal how far a proof has got. It is wiped away once the proof is over."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..analysis.background.verdicts import VerdictLine, verdicts
from ..analysis.background.waiting import Beat
from ..analysis.proving import PENDING, Proof
from ..analysis.proving.findings import first_few
from ..runtime.kernel.text import harmless
from .output import paint

_MOST_FAULTS = 5


def painted(verdict: VerdictLine) -> str:
    question, answer, hoped_for = verdict
    role = {hoped_for: "success", "unknown": "warning"}.get(answer.verdict, "error")
    reason = f", since {answer.reason}" * (answer.verdict == "unknown")
    return f"{harmless(question)}: {paint(answer.verdict, role)}{harmless(reason)}"


@contextmanager
def proof_on_screen(*, with_verdicts: bool = True) -> Iterator[Beat | None]:
    """A function that shows the proof so far, unless there is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    def show(proof: Proof | None) -> None:
        task = proof and proof.working_on
        doing = f"Finding out {harmless(task.question)}" if task else "Setting out"
        lines = [
            *(_known(proof) if proof and with_verdicts else ()),
            f"{doing}... {time.monotonic() - began:.0f} s",
        ]
        live.update(Text.from_ansi("\n".join(lines)), refresh=True)

    began = time.monotonic()
    with Live(console=Console(stderr=True), auto_refresh=False, transient=True) as live:
        yield show


def _known(proof: Proof) -> Iterator[str]:
    winnable, softlock, *others = verdicts(proof)
    for verdict, answers in (
        (winnable, [one.winnable for one in proof.seatings]),
        (softlock, [one.softlock for one in proof.seatings]),
        *((one, []) for one in others),
    ):
        if verdict.answer.reason != PENDING:
            yield painted(verdict)
        elif good := sum(answer.verdict == verdict.hoped_for for answer in answers):
            yield f"{verdict.question}: {verdict.hoped_for} for {good} of {len(answers)} seat orders so far"
    faults = [
        paint(one.severity, one.severity) + harmless(f" at {one.place}: {one.message}")
        for one in proof.findings
    ]
    yield from first_few(faults, _MOST_FAULTS)
