"""What the panes' workers share. Each runs in the project's folder, and talks in lines of JSON."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from ...compiler import Source, compile_project, read_project
from ...compiler.translation import in_its_own_language
from ...runtime import Game, QuestwrightError
from ...runtime.words.linker import Linker

_PAGE, sys.stdout = sys.stdout, sys.stderr  # what a plug-in prints is not for the page


class MistakesError(QuestwrightError):
    """The text has errors, which the editor shows."""


def game_as_saved(*more: Source, linking: type[Linker] = Linker) -> Game:
    """Raises `QuestwrightError`."""
    project = read_project(Path.cwd())
    project = replace(project, sources=(*project.sources, *more), checks_pictures=False)
    if (bundle := in_its_own_language(compile_project(project)).bundle) is None:
        raise MistakesError
    return Game(bundle, linking=linking)


def trouble(error: QuestwrightError) -> dict[str, object]:
    return {"hasMistakes": True} if isinstance(error, MistakesError) else {"trouble": str(error)}


def tell(news: dict[str, object]) -> None:
    print(json.dumps(news), file=_PAGE, flush=True)


def listen(hear: Callable[[dict[str, Any]], object]) -> NoReturn:
    """The worker ends with its input, so it never outlives the studio."""
    try:
        for line in sys.stdin.buffer:
            hear(json.loads(line))
    finally:
        os._exit(0)
