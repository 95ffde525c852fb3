"""The buttons that run a command to its end: tests, a playtest, print, export and translations."""

import asyncio
import json
import os
import re
from asyncio.subprocess import PIPE
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple, assert_never

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..compiler.project import check_inside
from ..runtime import QuestwrightError
from . import files
from .calls import answer, explained, uploaded
from .projects import Project, project_of
from .running import answer_of, read_answer, started

MADE = "made"  # the project's folder for what the buttons make
SAVES = "playtests"  # and for the games that people have played
_SPARE_CORES = max(1, (os.cpu_count() or 1) - 1)  # one is left for typing


@dataclass(frozen=True)
class Order:
    task: Literal["tests", "playtest", "print", "export", "translate"]
    start: str = ""
    players: str = ""
    language: str = ""
    games: str = ""
    paper: str = ""
    printing: Literal["draft", "whole", "changed"] = "draft"
    shop: bool = False
    tabletop: bool = False
    form: Literal["html", "zip"] = "html"


class _Plan(NamedTuple):
    arguments: list[str]
    product: str | None = None
    is_played: bool = False  # the product is a page whose scripts may run


def options(**values: object) -> list[str]:
    """Those that have a value, as a command takes them."""
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in values.items() if value]


def check_language(language: str) -> None:
    """The commands would also take a file, which might be anywhere."""
    if not re.fullmatch(r"[\w-]*", language):
        raise QuestwrightError(f"“{language}” is no language code. Write one such as de, fr or pt-BR.")


def _plan(project: Project, order: Order) -> _Plan:
    def made(ending: str) -> str:
        words = re.findall(r"[^\W_]+", f"{project.title[:40]} {order.start[:20]} {order.language[:10]}")
        name = f"{MADE}/{'-'.join(words) or 'game'}{ending}"
        project.path(name).parent.mkdir(exist_ok=True)
        for within in project.path(name).rglob("*"):
            check_inside(project.folder, within)
        return name

    check_language(order.language)
    match order.task:
        case "tests":
            return _Plan(["test"])
        case "playtest":
            report = made("-playtest.html")
            wishes = options(start=order.start, players=order.players, games=order.games, report=report)
            wishes += options(saves=project.path(SAVES).is_dir() and SAVES, jobs=_SPARE_CORES)
            return _Plan(["simulate", *wishes], report)
        case "print":
            pdf = made({"draft": "-draft.pdf", "whole": ".pdf", "changed": "-changes.pdf"}[order.printing])
            wishes = options(output=pdf, start=order.start, language=order.language, paper=order.paper)
            wishes += options(draft=order.printing == "draft", changed=order.printing == "changed")
            wishes += options(images=order.shop and made("-shop"), tts=order.tabletop and made("-tabletop"))
            return _Plan(["print", *wishes], pdf)
        case "export":
            file = made(f".{order.form}")
            return _Plan(["export", *options(output=file, language=order.language)], file, is_played=True)
        case "translate":
            return _Plan(["translate", *options(language=order.language)])
        case _:
            assert_never(order.task)


async def task(socket: WebSocket) -> None:
    """The page sends an order, and gets news until the `result`. It stops the work by leaving."""
    project = project_of(socket)
    await socket.accept()
    with suppress(WebSocketDisconnect):
        working = asyncio.ensure_future(_work(socket, project, await socket.receive_text()))
        try:
            await socket.receive()
        finally:
            working.cancel()
            await asyncio.gather(working, return_exceptions=True)


async def _work(socket: WebSocket, project: Project, order: str) -> None:
    try:
        plan = _plan(project, msgspec.json.decode(order, type=Order))
        result = await _run(socket, project, plan.arguments) | {"product": plan.product}
        if plan.is_played and plan.product and result.get("file"):
            project.exports[plan.product] = files.stamp_of(project.path(plan.product))
    except (QuestwrightError, OSError, ValueError, msgspec.MsgspecError) as error:
        result = {"error": explained(error)}
    await socket.send_json({"result": result})


async def _run(socket: WebSocket, project: Project, arguments: list[str]) -> dict[str, Any]:
    command = (*arguments, "--format=json", ".")
    async with started(*command, folder=project.folder, stderr=PIPE, with_news=True) as process:
        assert process.stdout and process.stderr
        printing, complaint = asyncio.ensure_future(process.stdout.read()), b""
        try:
            async for line in process.stderr:
                if line.startswith(b'{"'):
                    await socket.send_json(json.loads(line))
                else:
                    complaint += line
            return read_answer(await printing, complaint)
        finally:
            printing.cancel()


async def games(request: Request) -> Response:
    return answer(await answer_of(folder=project_of(request).folder, module=f"{__package__}.games"))


async def add_save(request: Request) -> Response:
    project, name = project_of(request), request.query_params.get("name", "")
    project.path(f"{SAVES}/{name}")
    data = await uploaded(request, name)
    return answer(await run_in_threadpool(files.add, project, PurePosixPath(SAVES, name), data))


ROUTES = [WebSocketRoute("/task", task), Route("/games", games), Route("/save", add_save, methods=["POST"])]
