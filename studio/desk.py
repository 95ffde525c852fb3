"""The routes by which a project's window reads and changes its files."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from ..runtime import FileError
from . import files, memory
from .calls import Nothing, call
from .history import History
from .pages import render
from .projects import Project, project_of
from .renames import Missing, follow
from .saving import Draft, synchronise, with_other_lines
from .texts import text_of

_BETWEEN_LOOKS = 0.4  # seconds
# A project may come from anyone, so none of its files may act as a page of the studio.
_POWERLESS = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
_PLAYABLE = "sandbox allow-scripts allow-downloads allow-forms allow-modals"


@dataclass(frozen=True)
class Naming:
    name: str
    to: str = ""
    time: int | None = None


@dataclass(frozen=True)
class Pair:
    before: str
    after: str


def window(request: Request) -> Response:
    project = project_of(request)
    memory.note_project(project.folder)
    return HTMLResponse(render("window", root="../../", project=project))


def raw(request: Request) -> Response:
    project, name = project_of(request), request.path_params["name"]
    file = project.path(name)
    if not file.is_file():
        raise FileError(f"There is no file called {name}.")
    if file.suffix.lower() == ".pdf":  # a browser shows none in a sandbox
        return FileResponse(file)
    policy = _PLAYABLE if project.exports.get(name) == files.stamp_of(file) else _POWERLESS
    return FileResponse(file, headers={"Content-Security-Policy": policy})


async def changes(socket: WebSocket) -> None:
    """Sends the list of files whenever one of them changes."""
    project, told = project_of(socket), None
    await socket.accept()
    leaving = asyncio.ensure_future(socket.receive())
    while not leaving.done():
        if (news := await run_in_threadpool(_files, project)) != told and not leaving.done():
            await socket.send_json(told := news)
        await asyncio.wait([leaving], timeout=_BETWEEN_LOOKS)


def _files(project: Project) -> object:
    try:
        return files.survey(project)
    except FileError as error:
        return {"error": str(error)}


def _versions(project: Project, asked: Naming) -> object:
    return [{"time": one.time, "cause": one.cause} for one in History(project).versions(asked.name)]


def _version(project: Project, asked: Naming) -> object:
    return text_of(asked.name, History(project).content(asked.name, asked.time or 0))


def _other(project: Project, asked: Naming) -> str:
    return with_other_lines(project, asked.name, asked.to)


def _deleted(project: Project, nothing: Nothing) -> object:
    history, gone = History(project), []
    for name in history.names():
        with suppress(FileError):
            if not project.path(name).exists():
                gone += [{"name": name, "time": one.time} for one in history.versions(name)[:1]]
    return gone


def _differences(project: Project, pair: Pair) -> object:
    return list(unified_diff(pair.before.split("\n"), pair.after.split("\n"), n=2))[2:]


ROUTES = [
    Route("/", window),
    Route("/raw/{name:path}", raw),
    WebSocketRoute("/changes", changes),
    call("/title", Nothing, lambda project, nothing: project.title),
    call("/files", Nothing, lambda project, nothing: files.listing(project)),
    call("/text", Draft, synchronise),
    call("/create", Naming, lambda project, asked: files.create(project, asked.name)),
    call("/other", Naming, _other),
    call(
        "/replace", Naming, lambda project, asked: files.replace(project, asked.name, _other(project, asked))
    ),
    call("/rename", Naming, lambda project, asked: files.rename(project, asked.name, asked.to)),
    call("/follow", Missing, follow),
    call("/delete", Naming, lambda project, asked: files.delete(project, asked.name)),
    call("/restore", Naming, lambda project, asked: files.restore(project, asked.name, asked.time)),
    call("/versions", Naming, _versions),
    call("/version", Naming, _version),
    call("/deleted", Nothing, _deleted),
    call("/differences", Pair, _differences),
]
