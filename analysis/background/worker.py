"""The program of a worker: it proves what it is ordered to, for as long as its input is open."""

import gc
import json
import os
import signal
import sys
import threading
from math import inf
from queue import SimpleQueue
from typing import BinaryIO

import msgspec

from ...runtime import Game
from ..proving import Proof, prove, unreached
from .messages import Begun, FinalReport, Order, Proved, Reached, Report, SoFar, Unreached

_SETS_OF_DIAGRAMS = 4  # that a proof mostly has at one time
_SMALL_STACK = 1 << 18


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    orders = SimpleQueue[bytes]()
    threading.stack_size(_SMALL_STACK)
    threading.Thread(target=_listen, args=(_own_input(), orders), daemon=True).start()
    gc.freeze()
    gc.disable()  # or it would walk all that a proof has made, before the answer is sent
    while True:
        order = msgspec.json.decode(orders.get(), type=Order)
        _report(Begun(os.getpid()))
        _report(_result(order))
        gc.collect()


def _own_input() -> BinaryIO:
    """On Windows, loading a library can hang while another thread waits on the standard input."""
    own = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return own


def _listen(pipe: BinaryIO, orders: SimpleQueue[bytes]) -> None:
    """The system closes the pipe when the parent ends, however that comes about."""
    try:
        for line in pipe:
            orders.put(line)
    except MemoryError:
        os.write(2, b"MemoryError\n")
    finally:
        os._exit(0)


def _result(order: Order) -> FinalReport:
    def watch(proof: Proof) -> None:
        _report(SoFar(proof))

    request, game = order.request, Game(json.loads(order.request.rules))
    seconds, megabytes = order.seconds, min(order.megabytes, _addresses() / _SETS_OF_DIAGRAMS)
    if request.only_reach:
        found = unreached(game, start=request.start, seconds=seconds, megabytes=megabytes, watch=watch)
        return Reached(Unreached(*found))
    return Proved(
        prove(
            game,
            request.party,
            start=request.start,
            seconds=seconds,
            megabytes=megabytes,
            reachability=request.reachability,
            watch=watch,
        )
    )


def _addresses() -> float:
    """The megabytes that `ulimit -v` allows. Diagrams reserve all their room at once."""
    if sys.platform == "win32":
        return inf
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return inf if limit == resource.RLIM_INFINITY else limit / (1 << 20)


def _report(report: Report) -> None:
    """On a line of its own, whatever a library has printed."""
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode(report) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
