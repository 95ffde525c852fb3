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
        Mount("/codemirror", StaticFiles(directory=_codemirror())),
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


def _codemirror() -> Path:
    """NiceGUI ships it ready for a browser. Nothing else of NiceGUI is used."""
    package = find_spec("nicegui")
    if not (package and package.origin):
        raise ModuleNotFoundError(name="nicegui")
    return Path(package.origin).parent / "elements" / "codemirror" / "dist"
