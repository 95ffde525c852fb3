"""The panes' routes. All their work is done in other processes, which end when the page has lost interest."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..calls import answer, asked_of
from ..projects import Project, project_of
from ..running import answer_of, started

_Asked = TypeVar("_Asked")

_STDERR = 2  # the studio's own, where a worker that breaks down says why
_FOR_A_PROOF = "10"  # seconds. The editor's proof is mostly in the cache by then


@dataclass(frozen=True)
class At:
    file: str
    line: int


@dataclass(frozen=True)
class Drawing:
    is_proved: bool


async def _odds(project: Project, asked: At) -> object:
    project.path(asked.file)
    found = await answer_of("odds", ".", f"--at={asked.file}:{asked.line}", folder=project.folder)
    return _outcome(found, shown=found.get("shown"))


async def _map(project: Project, asked: Drawing) -> object:
    with TemporaryDirectory(dir=project.scratch) as folder:
        file, budget = Path(folder, "map.html"), _FOR_A_PROOF if asked.is_proved else "0"
        found = await answer_of("graph", ".", "-o", str(file), "--budget", budget, folder=project.folder)
        page = await asyncio.to_thread(file.read_text, "utf-8") if file.exists() else None
    return _outcome(found, page=page)


def _outcome(found: dict[str, object], **made: object) -> object:
    if None not in made.values():
        return made
    return {"trouble": found["error"]} if "error" in found else {"hasMistakes": True}


def _while_wanted(
    path: str, kind: type[_Asked], work: Callable[[Project, _Asked], Awaitable[object]]
) -> Route:
    async def endpoint(request: Request) -> Response:
        working = asyncio.ensure_future(work(project_of(request), await asked_of(request, kind)))
        await _first_of(working, request.receive())  # all that is left to receive is that the page has gone
        return Response(status_code=204) if working.cancelled() else answer(working.result())

    return Route(path, endpoint, methods=["POST"])


def _relayed(path: str, module: str) -> WebSocketRoute:
    """A page and one of the workers talk in lines of JSON. The worker lives as long as the socket."""

    async def endpoint(socket: WebSocket) -> None:
        project, origin = project_of(socket), f"http://{socket.headers['host']}"
        await socket.accept()
        with TemporaryDirectory(dir=project.scratch, ignore_cleanup_errors=True) as scratch:
            name = f"{__package__}.{module}"
            async with started(scratch, origin, folder=project.folder, stderr=_STDERR, module=name) as worker:

                async def asking() -> None:
                    while worker.stdin and (text := (await socket.receive()).get("text")):
                        worker.stdin.write(text.replace("\n", " ").encode() + b"\n")

                async def answering() -> None:
                    with suppress(WebSocketDisconnect, RuntimeError):
                        while worker.stdout and (line := await worker.stdout.readline()):
                            await socket.send_text(line.decode())
                        await socket.close()

                await _first_of(asking(), answering())

    return WebSocketRoute(path, endpoint)


async def _first_of(*rivals: Awaitable[object]) -> None:
    tasks = [asyncio.ensure_future(rival) for rival in rivals]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def _map_script(request: Request) -> Response:
    """The map's page has it inline, where the studio lets no script run."""
    script = resources.files("questwright.press") / "assets" / "map.js"
    return Response(script.read_bytes(), media_type="text/javascript")


ROUTES = [
    _relayed("/game", "stage"),
    _relayed("/card", "printer"),
    _while_wanted("/odds", At, _odds),
    _while_wanted("/map", Drawing, _map),
    Route("/map.js", _map_script),
]
