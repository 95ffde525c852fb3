"""Long work is one of the commands, in a process of its own. So it can be stopped, and holds nothing up."""

import asyncio
import json
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from ..runtime import QuestwrightError

_LONGEST_LINE = 1 << 26


@asynccontextmanager
async def started(*arguments: str, folder: Path, stderr: int = DEVNULL) -> AsyncIterator[Process]:
    """`questwright ARGUMENTS`, with pipes. On leaving, it is ended with all that it has started."""
    # -P, or a Python file in the writer's folder would be imported.
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "questwright.cli", *arguments),
        cwd=folder,
        stdin=PIPE,
        stdout=PIPE,
        stderr=stderr,
        limit=_LONGEST_LINE,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            _kill(process.pid)
        await process.communicate()


async def answer_of(*arguments: str, folder: Path) -> dict[str, Any]:
    """The command's JSON object, which has `error` if it could not do its work."""
    async with started(*arguments, "--format", "json", folder=folder, stderr=PIPE) as process:
        printed, complaint = await process.communicate(b"")
    return read_answer(printed, complaint)


def read_answer(printed: bytes, complaint: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(printed))
    except ValueError:
        last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("Error: ")
        raise QuestwrightError(last_line or "The work was broken off.") from None


def _kill(pid: int) -> None:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for one in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                one.kill()
