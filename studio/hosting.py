"""A table for friends. It is `questwright serve` on a port of its own, and knows nothing of the studio."""

import asyncio
from asyncio.subprocess import PIPE, Process
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..runtime import SetupError
from . import files
from .calls import Nothing, answer, asked_of, call
from .projects import Project, project_of
from .running import read_answer, started
from .tasks import SAVES, check_language, options


@dataclass(frozen=True)
class Invitation:
    start: str = ""
    players: str = ""
    bots: str = ""
    language: str = ""
    phones: bool = False
    new: bool = False


class _Table:
    """It stays open while the writer's page comes and goes."""

    def __init__(self) -> None:
        self.running, self.in_turn = AsyncExitStack(), asyncio.Lock()
        self.process: Process | None = None
        self.links: dict[str, Any] = {}
        self.save: Path | None = None

    @property
    def state(self) -> dict[str, Any] | None:
        return self.links if self.links and self.process and self.process.returncode is None else None

    async def open(self, project: Project, wish: Invitation) -> dict[str, Any]:
        check_language(wish.language)
        arguments = options(start=wish.start, players=wish.players, bots=wish.bots, language=wish.language)
        arguments += options(new=wish.new, host=wish.phones and "0.0.0.0", port="0", format="json")
        await self.close()
        project.closing.push_async_callback(self.close)
        serving = started("serve", ".", *arguments, folder=project.folder, stderr=PIPE)
        self.process = process = await self.running.enter_async_context(serving)
        assert process.stdout and process.stderr
        printed = b""
        async for line in process.stdout:
            printed += line
            if line.rstrip() == b"}":
                break
        said = read_answer(printed, b"" if printed else await process.stderr.read())
        if "organiser" not in said:
            return said
        self.save = Path(said["save"])
        self.links = {name: said[name] for name in ("organiser", "table")} | {
            "seats": [_seat(said["labels"][seat], link) for seat, link in said["seats"].items() if link],
            "phones": wish.phones,
            "losses": said.get("losses"),
        }
        return self.links

    async def close(self) -> None:
        self.links = {}
        await self.running.aclose()


def _seat(label: str, link: str) -> dict[str, str]:
    return {
        "label": label,
        "link": link,
        "code": segno.make_qr(link).svg_data_uri(light="#fff", omitsize=True),
    }


def routes() -> list[Route]:
    tables: dict[Project, _Table] = defaultdict(_Table)

    async def state(request: Request) -> Response:
        return answer(tables[project_of(request)].state)

    async def open_(request: Request) -> Response:
        table = tables[project := project_of(request)]
        async with table.in_turn:
            return answer(await table.open(project, await asked_of(request, Invitation)))

    async def close(request: Request) -> Response:
        table = tables[project_of(request)]
        async with table.in_turn:
            await table.close()
        return answer(None)

    def keep(project: Project, nothing: Nothing) -> str:
        if not (save := tables[project].save):
            raise SetupError("No table has been open since the studio was started.")
        return files.add(project, PurePosixPath(SAVES, "table.json"), save.read_bytes())

    return [
        call("/hosting/keep", Nothing, keep),
        Route("/hosting", state),
        Route("/hosting/open", open_, methods=["POST"]),
        Route("/hosting/close", close, methods=["POST"]),
    ]
