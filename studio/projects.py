"""The projects that have been opened. Nothing outside them is read or written."""

import os
import re
from contextlib import AsyncExitStack, suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from ..compiler.manifest import read_manifest
from ..compiler.project import MANIFEST, SUFFIX, check_inside, read_source
from ..runtime import FileError, SetupError
from ..runtime.files import as_stored
from . import memory

# A part that is empty or begins with a dot, a backslash, or what is no character of a text.
_UNFIT = re.compile(r"(\A|/)([./]|\Z)|[\\\x00-\x1f\x7f\ud800-\udfff]")


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = sha256(bytes(folder)).hexdigest()[:12]
        self.closing = AsyncExitStack()  # for whatever must end with the studio
        self.exports: dict[str, str] = {}  # by name, the stamp of each page that the studio has made
        self.saved_lines: dict[str, set[int]] = {}  # by name, the hashes of all that it has saved
        self.renamed: dict[str, str] = {}  # by a name that a file has had, its name now
        self.writing = Lock()  # one change to its files at a time

    @property
    def address(self) -> str:
        return f"project/{self.id}/"

    @property
    def title(self) -> str:
        with suppress(OSError, FileError):
            if manifest := read_source(self.path(MANIFEST), self.folder, {}, []):
                return str(read_manifest(manifest, []).details.get("title", self.folder.name))
        return self.folder.name

    @cached_property
    def scratch(self) -> Path:
        """A private folder outside the project, which goes when the studio ends."""
        folder = TemporaryDirectory(prefix="questwright-", ignore_cleanup_errors=True)
        return Path(self.closing.enter_context(folder))

    def path(self, name: str) -> Path:
        """The file that a page names. Raises `FileError` unless it is in the project, and not hidden."""
        if _UNFIT.search(name) or Path(name).drive:
            raise FileError(f"“{name}” cannot be the name of a file in this project.")
        file = as_stored(self.folder, Path(name))
        check_inside(self.folder, file)
        return file


class Projects:
    def __init__(self) -> None:
        self._open: dict[str, Project] = {}

    def open(self, folder: Path) -> Project:
        """A project's file stands for its folder. Raises `SetupError`."""
        try:
            folder = Path(os.path.realpath(folder))
            if folder.is_file() and _is_source(folder.name):
                folder = folder.parent
            if not folder.is_dir():
                raise SetupError(f"There is no folder called {folder}.")
            if not is_project(folder) and any(not one.name.startswith(".") for one in folder.iterdir()):
                raise SetupError(f"{folder} is not a project: it has no {MANIFEST} and no {SUFFIX} file.")
        except (OSError, ValueError) as error:
            raise SetupError(f"{folder} cannot be opened: {getattr(error, 'strerror', error)}.") from None
        memory.note_project(folder)
        project = Project(folder)
        return self._open.setdefault(project.id, project)

    def get(self, id: str) -> Project | None:
        """Also one that was opened before the studio was last started."""
        if id not in self._open:
            self._open |= {one.id: one for one in map(Project, memory.projects()) if one.id == id}
        return self._open.get(id)

    async def close(self) -> None:
        for project in self._open.values():
            await project.closing.aclose()


def project_of(connection: HTTPConnection) -> Project:
    projects: Projects = connection.app.state.projects
    if project := projects.get(connection.path_params["project"]):
        return project
    raise HTTPException(404)


def is_project(folder: Path) -> bool:
    try:
        return any(_is_source(file.name) for file in folder.iterdir())
    except OSError:
        return False


def _is_source(name: str) -> bool:
    return name == MANIFEST or (name.lower().endswith(SUFFIX) and not name.startswith("."))
