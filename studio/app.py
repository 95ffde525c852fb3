"""The routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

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
        lifespan=lifespan,
    )
    app.state.projects = projects
    return app


def _failure(connection: HTTPConnection, error: Exception) -> Response:
    return answer({"error": explained(error)}, 400)


def _files_of(package: str, folder: str) -> StaticFiles:
    """The package is not imported. Of NiceGUI only its CodeMirror is used, which is ready for a browser."""
    found = find_spec(package)
    if not (found and found.origin):
        raise ModuleNotFoundError(name=package)
    return StaticFiles(directory=Path(found.origin).parent / folder)
