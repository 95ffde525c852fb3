"""What a worker is asked and what it answers, each as one line of JSON."""

from typing import NamedTuple, TypeAlias

from msgspec import Struct

from ..proving import Proof


class Request(Struct, frozen=True):
    rules: str  # the text of a skeleton
    party: tuple[str, ...] = ()
    reachability: bool = True
    only_reach: bool = False  # so the result is a `Unreached`
    start: str = ""


class Order(Struct):
    request: Request
    seconds: float
    megabytes: float


class Unreached(NamedTuple):
    unreachable: tuple[str, ...]
    undecided: tuple[str, ...]


class Begun(Struct, tag=True):
    pid: int  # on Windows, what was started may be only a launcher


class SoFar(Struct, tag=True):
    proof: Proof


class Proved(Struct, tag=True):
    proof: Proof


class Reached(Struct, tag=True):
    reach: Unreached


FinalReport: TypeAlias = Proved | Reached
Report: TypeAlias = Begun | SoFar | Proved | Reached
