"""What a page asks, and the answer: both are JSON."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..runtime import FileError, SetupError
from ..runtime.files import MEGABYTE
from .projects import Project, project_of

_MOST_MEGABYTES = 200

_Asked = TypeVar("_Asked")


@dataclass(frozen=True)
class Nothing:
    pass


async def asked_of(request: Request, kind: type[_Asked]) -> _Asked:
    try:
        return msgspec.convert(json.loads(await request.body()), kind)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise SetupError(f"The studio did not understand its page: {error}. Load the page again.") from None


async def uploaded(request: Request, name: str) -> bytes:
    """The file that is the request's body."""
    data = bytearray()
    async for piece in request.stream():
        data += piece
        if len(data) > _MOST_MEGABYTES * MEGABYTE:
            raise FileError(f"“{name}” is too large: a file may have {_MOST_MEGABYTES} MB.")
    if not data:
        raise FileError(f"“{name}” is empty.")
    return bytes(data)


def answer(value: object, status: int = 200) -> Response:
    return Response(json.dumps(value), status, media_type="application/json")


def explained(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{Path(error.filename).name if error.filename else 'A file'}: {error.strerror or error}."
    return str(error)


def call(path: str, kind: type[_Asked], work: Callable[[Project, _Asked], object]) -> Route:
    """A route of a project. The work is done in a thread, since a disk may be slow."""

    async def endpoint(request: Request) -> Response:
        return answer(await run_in_threadpool(work, project_of(request), await asked_of(request, kind)))

    return Route(path, endpoint, methods=["POST"])
