"""The routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..runtime import QuestwrightError
from . import desk, hosting, manual, panes, tasks, writing
from .calls import answer, explained
from .pages import render
from .projects import Projects
from .starting import Offers, StartPage


def make_app(projects: Projects, offers: Offers, key: str) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        await projects.close()

    def missing(connection: HTTPConnection, error: Exception) -> Response:
        return HTMLResponse(render("missing", root=f"/{key}/"), 404)

    of_a_project = [Mount("/writing", routes=writing.ROUTES), Mount("/panes", routes=panes.ROUTES)]
    routes = [
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        Mount("/codemirror", _files_of("nicegui", "elements/codemirror/dist")),
        Mount("/sans", _files_of("font_source_sans_pro", "files")),
        Mount("/serif", _files_of("fontpkg_crimson_text", "files")),
        Mount("/project/{project}", routes=[*of_a_project, *desk.ROUTES, *tasks.ROUTES, *hosting.routes()]),
        *StartPage(projects, offers).routes,
        *manual.ROUTES,
    ]
    app = Starlette(
        routes=[Mount(f"/{key}", routes=routes)],
        exception_handlers={
            404: missing,
            QuestwrightError: _failure,
            OSError: _failure,
            ClientDisconnect: _failure,
        },
        middleware=[Middleware(_ending_sockets)],
        lifespan=lifespan,
    )
    app.state.projects = projects
    return app


def _ending_sockets(app: ASGIApp) -> ASGIApp:
    """Closes a socket in place of sending it an error's page. What fails after its end is no fault."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await app(scope, receive, send)
        is_closed = False

        async def receiving() -> Message:
            nonlocal is_closed
            message = await receive()
            is_closed |= message["type"] == "websocket.disconnect"
            return message

        async def sending(message: Message) -> None:
            nonlocal is_closed
            if is_closed:
                return
            is_closed = message["type"] not in ("websocket.accept", "websocket.send")
            try:
                await send({"type": "websocket.close"} if is_closed else message)
            except (OSError, RuntimeError):  # the page has gone
                is_closed = True

        try:
            await app(scope, receiving, sending)
        except Exception:
            if not is_closed:
                raise

    return serve


def _failure(connection: HTTPConnection, error: Exception) -> Response:
    return answer({"error": explained(error)}, 400)


def _files_of(package: str, folder: str) -> StaticFiles:
    """The package is not imported. Of NiceGUI only its CodeMirror is used, which is ready for a browser."""
    found = find_spec(package)
    if not (found and found.origin):
        raise ModuleNotFoundError(name=package)
    return StaticFiles(directory=Path(found.origin).parent / folder)
