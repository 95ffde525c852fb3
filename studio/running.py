"""Long work is one of the commands, in a process of its own. So it can be stopped, and holds nothing up."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from ..runtime import QuestwrightError
from . import tied

_COMMANDS = "questwright.cli"
_LONGEST_LINE = 1 << 26


@asynccontextmanager
async def started(
    *arguments: str, folder: Path, stderr: int = DEVNULL, module: str = _COMMANDS, with_news: bool = False
) -> AsyncIterator[Process]:
    """`questwright ARGUMENTS`, with pipes. On leaving, it is ended with all that it has started."""
    # -P, or a Python file in the writer's folder would be imported.
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", tied.__name__, str(os.getpid()), module, *arguments),
        cwd=folder,
        env={**os.environ, "QUESTWRIGHT_NEWS": "yes" if with_news else ""},
        stdin=PIPE,
        stdout=PIPE,
        stderr=stderr,
        limit=_LONGEST_LINE,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            tied.kill_with_children(process.pid)
        await process.communicate()


async def answer_of(*arguments: str, folder: Path, module: str = _COMMANDS) -> dict[str, Any]:
    """The command's JSON object, which has `error` if it could not do its work."""
    async with started(*arguments, "--format", "json", folder=folder, stderr=PIPE, module=module) as process:
        printed, complaint = await process.communicate(b"")
    return read_answer(printed, complaint)


def read_answer(printed: bytes, complaint: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(printed))
    except ValueError:
        last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("Error: ")
        raise QuestwrightError(last_line or "The work was broken off.") from None
