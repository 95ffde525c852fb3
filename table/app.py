"""The routes, and what guards them."""

import asyncio
import mimetypes
from collections import defaultdict
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose, WebSocketDisconnect

from .project_art import ProjectArt
from .room import Room

# For every response. Nothing comes from outside, no script is inline, and no link is passed on.
HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
]
_KEPT = {"Cache-Control": "private, max-age=86400"}
NO_SUCH_LINK = 4404  # closes a socket, and has its page load itself again

# Python asks the system, and Windows often has these wrong or not at all.
for _suffix, _type in {".js": "text/javascript", ".css": "text/css", ".webp": "image/webp"}.items():
    mimetypes.add_type(_type, _suffix)


class _SocketLine(NamedTuple):
    socket: WebSocket

    async def receive(self) -> str | None:
        message = await self.socket.receive()
        return (message.get("text") or "") if message["type"] == "websocket.receive" else None

    async def send(self, news: dict[str, object]) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # it has gone, as `receive` is about to say
            await self.socket.send_json(news)


def make_app(room: Room, art: ProjectArt) -> Starlette:
    pages, table = room.pages, room.table
    turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def missing() -> Response:
        return HTMLResponse(pages.render("missing", language=pages.table.state.tr.language), 404)

    async def page(request: Request) -> Response:
        link = table.seating.link_at(request.scope["path"])
        return HTMLResponse(pages.whole(link), headers={"Cache-Control": "no-store"}) if link else missing()

    async def asset(request: Request) -> Response:
        address = request.scope["path"]
        async with turns[address]:  # every phone asks at once, and the first has it made for all
            found = await asyncio.to_thread(art.asset, address)
        if not found:
            turns.pop(address, None)
            return missing()
        if isinstance(found.content, Path):
            return FileResponse(found.content, media_type=found.media_type, headers=_KEPT)
        return Response(found.content, media_type=found.media_type, headers=_KEPT)

    async def live(socket: WebSocket) -> None:
        link = table.seating.link_at(socket.scope["path"])
        await socket.accept()
        await (room.welcome(_SocketLine(socket), link) if link else socket.close(NO_SUCH_LINK))

    routes = [
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        Route("/picture/{key}", asset),
        Route("/theme/{key}", asset),
        Route("/{link:path}", page),
        WebSocketRoute("/{link:path}", live),
    ]
    return Starlette(
        routes=routes, middleware=[Middleware(_OwnPagesOnly, pages.origin, pages.render("foreign"))]
    )


class _OwnPagesOnly:
    """Turns away another site's page: by its origin, or by a name that it has pointed at this computer."""

    def __init__(self, app: ASGIApp, origin: str, refusal: str) -> None:
        self.app = app
        self.refusal = HTMLResponse(refusal, 403)
        self.origin = origin

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if not self._is_own(Headers(scope=scope)):
            app = WebSocketClose() if scope["type"] == "websocket" else self.refusal
        await app(scope, receive, send)

    def _is_own(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in ("localhost", urlsplit(self.origin).hostname):
                ip_address(name)
        except ValueError:
            return False
        return headers.get("origin", self.origin) in (self.origin, f"http://{host}")
