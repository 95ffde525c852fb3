"""What `serve --watch` serves until there is a game: the errors, on pages that then become the table."""

import asyncio
import socket
from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..runtime import Game, QuestwrightError
from .seating import ORGANISER, Seating
from .server import web_server
from .watching import Edition, Watcher

_NOT_YET = 503


async def until_mended(
    listener: socket.socket, seating: Seating, watcher: Watcher, try_out: Callable[[Game], object]
) -> Game:
    """The first edition that has no errors, and in which `try_out` finds none. It closes the listener."""
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    editions = watcher.editions()

    async def next_edition() -> Edition:
        edition = await anext(editions)
        try:
            if edition.game:
                try_out(edition.game)
        except QuestwrightError as error:
            return Edition(None, edition.diagnostics, str(error))
        return edition

    async def page(request: Request) -> HTMLResponse:
        is_writer = seating.link_at(request.scope["path"]) == ORGANISER  # an error may give a secret away
        html = templates.get_template("mending.html").render(edition=latest if is_writer else None)
        return HTMLResponse(html, _NOT_YET, headers={"Cache-Control": "no-store"})

    latest = await next_edition()
    static = StaticFiles(packages=[(__package__, "static")])
    server = web_server(Starlette(routes=[Mount("/static", static), Route("/{link:path}", page)]))
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(server.serve([listener]))
        while latest.game is None:
            latest = await next_edition()
        server.should_exit = True
    return latest.game
