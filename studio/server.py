"""Listening, and serving."""

from pathlib import Path
from socket import socket
from typing import Self

import uvicorn

from ..runtime import SetupError
from ..table.server import listen
from . import memory
from .app import make_app
from .guard import Guard
from .pages import render
from .projects import Projects
from .starting import Offers

HOST = "127.0.0.1"
USUAL_PORT = 8760
_LONGEST_MESSAGE = 1 << 26


class Studio:
    def __init__(self, offers: Offers, port: int | None) -> None:
        self._projects, self._key = Projects(), memory.key()
        self._app = make_app(self._projects, offers, self._key)
        self._listener = _listen(port)
        self._port = int(self._listener.getsockname()[1])
        memory.note_port(self._port)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._listener.close()

    def link_to(self, folder: Path | None) -> str:
        """Opens that project. Without one, the link leads to the start page."""
        within = self._projects.open(folder).address if folder else ""
        return f"http://{HOST}:{self._port}/{self._key}/{within}"

    async def serve(self) -> None:
        """Until it is interrupted."""
        config = uvicorn.Config(
            Guard(self._app, self._key, self._port, render("refusal")),
            lifespan="on",
            log_config=None,
            log_level="error",  # a log of requests would hold the key
            server_header=False,
            ws_max_size=_LONGEST_MESSAGE,
            ws_per_message_deflate=False,
            ws_ping_interval=None,  # a page that sleeps in the background has not gone
            timeout_graceful_shutdown=1,
        )
        await uvicorn.Server(config).serve([self._listener])


def _listen(port: int | None) -> socket:
    """Where it did last time, if it can, since a page may still be open."""
    try:
        return listen(HOST, [port] if port else [*memory.ports(), *([USUAL_PORT] if port is None else []), 0])
    except SetupError:
        raise SetupError(
            f"The studio cannot listen on port {port}. If it is not open already, choose another --port."
        ) from None
