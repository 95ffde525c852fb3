"""Listening, and serving."""

import asyncio
import socket
from collections.abc import Callable, Coroutine, Sequence
from ipaddress import ip_address
from typing import Any

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from ..runtime import SetupError
from ..runtime.language import SYSTEMS
from .app import HEADERS, make_app
from .pages import Pages
from .project_art import ProjectArt
from .room import Room
from .table import Table

_LONGEST_REQUEST = 1 << 16

Chore = Callable[[Room], Coroutine[Any, Any, None]]  # goes on beside the server


def listen(host: str, ports: Sequence[int]) -> socket.socket:
    """On the first of the ports that is free; 0 is any. Raises `SetupError`."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, ports[0]), family=family, dualstack_ipv6=host == "::")
    except (OSError, TypeError, ValueError) as error:
        if ports[1:]:
            return listen(host, ports[1:])
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise SetupError(
            f"The table cannot listen on {host}, port {ports[0]}: {cause}. "
            "If it is not running already, choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small messages wait 40 ms
    return listener


def own_addresses() -> list[str]:
    """This computer's addresses, those first that a home network is likeliest to use."""
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    return sorted(
        addresses,
        key=lambda one: (one.startswith(("127.", "169.254.")), not one.startswith(("192.168.", "10."))),
    )


def origin_of(listener: socket.socket) -> str:
    """What links to it begin with."""
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = own_addresses()[0]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def serve(table: Table, listener: socket.socket, origin: str, chores: Sequence[Chore]) -> None:
    """Until it is interrupted."""
    art = ProjectArt(table)
    pages = Pages(table, art, origin)
    pages.page_of(SYSTEMS[table.state.stage.system])  # a broken one fails now, and not for each guest
    room = Room(pages)
    async with asyncio.TaskGroup() as tasks:
        running = [tasks.create_task(chore(room)) for chore in chores]
        await web_server(make_app(room, art)).serve([listener])
        for task in running:
            task.cancel()


def web_server(app: ASGIApp, headers: Sequence[tuple[str, str]] = HEADERS) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        headers=list(headers),
        lifespan="off",
        log_config=None,
        log_level="error",  # a log of requests would be a list of the links
        server_header=False,
        ws_max_size=_LONGEST_REQUEST,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)
