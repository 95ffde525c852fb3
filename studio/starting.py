"""The start page: recent projects, a new one, a copy of a shipped game, or any folder."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_documents_path
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ..runtime import FileError, SetupError
from ..runtime.files import write_atomically
from . import memory
from .calls import answer, asked_of
from .pages import render
from .projects import Project, Projects, is_project
from .running import answer_of

_MOST_RECENT = 12
_LONGEST_FOLDER_NAME = 50


class Offers(NamedTuple):
    """What `questwright new` can make, each with a line about it."""

    kinds: Mapping[str, str]
    games: Mapping[Path, str]


@dataclass(frozen=True)
class Wish:
    title: str
    within: str
    kind: str = ""
    game: str = ""
    blank: bool = False  # the tutorial begins on an empty page


@dataclass(frozen=True)
class Place:
    folder: str


class StartPage:
    def __init__(self, projects: Projects, offers: Offers) -> None:
        self._projects, self._offers = projects, offers
        self.routes = [
            Route("/", self._page),
            Route("/new", self._new, methods=["POST"]),
            Route("/open", self._open, methods=["POST"]),
            Route("/forget", _forget, methods=["POST"]),
            Route("/folders", _folders, methods=["POST"]),
        ]

    def _page(self, request: Request) -> Response:
        recent = [Project(folder) for folder in memory.projects() if os.access(folder, os.R_OK)]
        games = {Project(folder): about for folder, about in self._offers.games.items()}
        values = {"recent": recent[:_MOST_RECENT], "kinds": self._offers.kinds, "games": games}
        return HTMLResponse(render("start", root="", usual_place=_usual_place(), **values))

    async def _new(self, request: Request) -> Response:
        wish = await asked_of(request, Wish)
        folder = _free_folder(_folder_at(wish.within), wish.title)
        title = " ".join(wish.title.replace("\0", " ").split())
        options = [f"--copy={wish.game}"] if wish.game else [f"--kind={wish.kind}", f"--title={title}"]
        made = await answer_of("new", *options, str(folder), folder=Path(folder.anchor))
        if error := made.get("error"):
            raise FileError(error)
        if wish.blank:
            write_atomically(Path(made["files"][0]), "")
        return answer(self._projects.open(folder).address)

    async def _open(self, request: Request) -> Response:
        folder = _folder_at((await asked_of(request, Place)).folder)
        return answer((await run_in_threadpool(self._projects.open, folder)).address)


async def _forget(request: Request) -> Response:
    memory.forget_project(Path((await asked_of(request, Place)).folder))
    return answer(None)


async def _folders(request: Request) -> Response:
    return answer(await run_in_threadpool(_look_into, _folder_at((await asked_of(request, Place)).folder)))


def _look_into(folder: Path) -> dict[str, object]:
    """Only the names of folders: no file is read before its project is opened."""
    folder = next((one for one in (folder, *folder.parents) if os.path.isdir(one)), Path.home())  # noqa: PTH112
    inner = []
    for one in sorted(folder.iterdir(), key=lambda one: one.name.casefold()):
        with suppress(OSError):
            if not one.name.startswith(".") and one.is_dir():
                inner.append({"name": one.name, "folder": str(one), "isProject": is_project(one)})
    return {"folder": str(folder), "above": str(folder.parent), "inner": inner}


def _folder_at(typed: str) -> Path:
    """Windows copies a path with quotes around it."""
    typed = typed.strip().strip('"')
    if "\0" in typed:
        raise SetupError("That is not the name of a folder.")
    return Path.home() / os.path.expanduser(typed)  # noqa: PTH111 (the other raises for an unknown user)


def _usual_place() -> Path:
    documents = user_documents_path()
    return (documents if documents.is_dir() else Path.home()) / "Questwright"


def _free_folder(within: Path, title: str) -> Path:
    name = " ".join(re.findall(r"[\w'’-]+", title))[:_LONGEST_FOLDER_NAME].strip() or "Untitled"
    folders = (within / (f"{name} {number}" if number > 1 else name) for number in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))
