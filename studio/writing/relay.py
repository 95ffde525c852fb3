"""A language server for each page. Its messages pass through, but the page knows files by their names.

So every file that a page names is confined to the project. The socket closes when the server has gone.
"""

import asyncio
import json
from asyncio import StreamReader, StreamWriter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pygls.uris import to_fs_path
from starlette.websockets import WebSocket

from ...runtime import FileError
from ..projects import Project, project_of
from ..running import started

_INVALID = -32602


async def relay(socket: WebSocket) -> None:
    project = project_of(socket)
    await socket.accept()
    with suppress(OSError):
        async with started("lsp", folder=project.folder) as process:
            assert process.stdin and process.stdout
            both = [
                asyncio.create_task(_to_server(socket, process.stdin, project)),
                asyncio.create_task(_to_page(process.stdout, socket, project)),
            ]
            try:
                await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in both:
                    task.cancel()
                await asyncio.gather(*both, return_exceptions=True)
    await socket.close()


async def _to_server(socket: WebSocket, server: StreamWriter, project: Project) -> None:
    async for message in socket.iter_json():
        if message.get("method") == "initialize":
            options = {"project": project.folder.as_uri()}
            message["params"] = {"capabilities": {}, "initializationOptions": options}
        try:
            body = json.dumps(_translated(message, lambda name: project.path(name).as_uri())).encode()
        except FileError as error:
            await socket.send_json(
                {"id": message.get("id"), "error": {"code": _INVALID, "message": str(error)}}
            )
        else:
            server.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            await server.drain()


async def _to_page(server: StreamReader, socket: WebSocket, project: Project) -> None:
    while True:
        headers = dict(
            line.split(b":", 1) for line in (await server.readuntil(b"\r\n\r\n")).strip().splitlines()
        )
        message = json.loads(await server.readexactly(int(headers[b"Content-Length"])))
        await socket.send_text(json.dumps(_translated(message, lambda uri: _name_of(uri, project))))


def _name_of(uri: str, project: Project) -> str:
    """Empty for a file that is not the project's, such as one of the standard library."""
    path = Path(to_fs_path(uri) or "")
    return path.relative_to(project.folder).as_posix() if path.is_relative_to(project.folder) else ""


def _translated(value: Any, address: Callable[[str], str]) -> Any:
    """With `address` applied to each `uri`, and to the keys of an edit's `changes`."""
    if isinstance(value, list):
        return [_translated(one, address) for one in value]
    if not isinstance(value, dict):
        return value
    made = {key: _translated(one, address) for key, one in value.items()}
    if "uri" in made:
        made["uri"] = address(made["uri"])
    if isinstance(made.get("changes"), dict):
        made["changes"] = {address(uri): edits for uri, edits in made["changes"].items()}
    return made
