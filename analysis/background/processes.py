"""Start workers, talk to them and end them. One that is idle is kept for the next proof."""

import atexit
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import msgspec
import psutil

from ...runtime.files import MEGABYTE
from .messages import Begun, Order, Report

# By itself, oxidd sets aside a gigabyte of addresses for a stack, and the C library 64 MB for each thread.
_THRIFT = {"OXIDD_STACK_SIZE": str(64 * MEGABYTE), "MALLOC_ARENA_MAX": "1"}
_NO_BACKTRACE = {"RUST_BACKTRACE": "0"}  # writing one hangs for good once the memory has run out
_SIGNS_OF_NO_MEMORY = (
    "MemoryError",
    "memory allocation of",
    "Cannot allocate memory",
    "failed to map segment",
    "can't start new thread",
    "failed to spawn thread",
    "Resource temporarily unavailable",
)
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGXCPU")
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # these two are for Windows
_LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
_NICENESS = 4
_LAST_LINES = 40
_LONGEST_QUOTE = 200
_REPORTS = msgspec.json.Decoder(Report)


class Worker:
    """One that `gives_way` lets other programs run first. Raises `OSError` if it cannot be started."""

    def __init__(self, *, gives_way: bool) -> None:
        # Not `multiprocessing`, which would run the caller's script again. It imports from where we do.
        paths = os.pathsep.join(os.path.realpath(one) for one in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**_THRIFT, **os.environ, **_NO_BACKTRACE, "PYTHONPATH": paths},
            creationflags=_NO_WINDOW | _LOW_PRIORITY * gives_way,
        )
        if gives_way and sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, os.nice(0) + _NICENESS)
        self._pid = self._process.pid
        self._last_words = deque[str](maxlen=_LAST_LINES)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def reports(self, order: Order) -> Iterator[Report]:
        """They end only when the worker does."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):  # it has died, and its output may say why
            self._process.stdin.write(msgspec.json.encode(order) + b"\n")
            self._process.stdin.flush()
        for line in self._process.stdout:
            try:
                report = _REPORTS.decode(line)
            except ValueError:
                self._last_words.extend(line.decode(errors="replace").strip().splitlines())
                continue
            if isinstance(report, Begun):
                self._pid = report.pid
            yield report

    def megabytes(self) -> float:
        try:
            return psutil.Process(self._pid).memory_info().rss / MEGABYTE
        except psutil.Error:
            return 0

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()
        self._process.wait()

    def cause_of_death(self) -> str:
        """It ends the sentence "unknown, since …"."""
        status, words = self._process.wait(), self._last_words
        if any(sign in line for line in words for sign in _SIGNS_OF_NO_MEMORY):
            return "the system had no more memory to give"
        name = signal.strsignal(-status) if status < 0 else f"status {status}"
        if any(getattr(signal, one, None) == -status for one in _FROM_OUTSIDE):
            return f"the system or another program ended the prover ({name})"
        return f"the prover failed ({words[-1][:_LONGEST_QUOTE] if words else name})"


class Spare:
    """At most one worker that waits for an order, with its imports done."""

    def __init__(self) -> None:
        self.gives_way = False
        self.forget()

    def forget(self) -> None:
        self._worker: Worker | None = None
        self._lock = threading.Lock()

    def take(self) -> Worker:
        """Raises `OSError`."""
        worker = self._swap(None)
        if worker and worker.is_alive:
            return worker
        if worker:
            worker.close()
        return Worker(gives_way=self.gives_way)

    def keep(self, worker: Worker | None) -> None:
        if other := self._swap(worker):
            other.close()

    def warm_up(self) -> None:
        with suppress(OSError):  # whoever takes one is told
            self.keep(self.take())

    def _swap(self, worker: Worker | None) -> Worker | None:
        with self._lock:
            worker, self._worker = self._worker, worker
        return worker


SPARE = Spare()
atexit.register(SPARE.keep, None)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=SPARE.forget)
