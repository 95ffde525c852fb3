"""Finished proofs, in the user's cache."""

import sys
import zlib
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
import oxidd

from ...runtime.caching import Cache
from ...runtime.files import MEGABYTE
from .messages import FinalReport, Request

PROOFS = Cache("proof", 64 * MEGABYTE, 500)

_PACKAGE = Path(__file__).parents[2]
_DECIDING = ("analysis", "runtime")  # the folders whose code decides a proof


def find(request: Request) -> FinalReport | None:
    with suppress(OSError, ValueError, zlib.error):
        if packed := PROOFS.find(_key(request)):
            result: FinalReport = msgspec.json.decode(zlib.decompress(packed), type=FinalReport)
            return result
    return None


def store(request: Request, result: FinalReport) -> None:
    with suppress(OSError):
        PROOFS.store(_key(request), zlib.compress(msgspec.json.encode(result)))


def _key(request: Request) -> bytes:
    return _prover() + msgspec.json.encode(request)


@cache
def _prover() -> bytes:
    """Its source, as a clone changes without a new version number."""
    digest = sha256(f"{sys.version} {oxidd.__version__}".encode())
    for folder in _DECIDING:
        for file in sorted((_PACKAGE / folder).rglob("*.p[yo]")):
            digest.update(file.read_bytes())
    return digest.digest()
