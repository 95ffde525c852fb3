"""Take a dropped or pasted picture or sound into the project."""

import re
import unicodedata
from pathlib import PurePosixPath

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from ...runtime import FileError
from ...runtime.common.pictures import PICTURES, SOUNDS
from ...runtime.kernel.text import listed
from .. import files
from ..calls import answer, uploaded
from ..projects import Project, project_of

_FOLDERS = {PICTURES: "art", SOUNDS: "sounds"}
_LONGEST_STEM = 50


async def take_in(request: Request) -> Response:
    """Answers with the name that it has in the project."""
    project, given = project_of(request), request.query_params.get("name", "")
    wanted = _name_for(given)
    return answer(await run_in_threadpool(_store, project, wanted, await uploaded(request, given)))


def _name_for(given: str) -> PurePosixPath:
    """One that every system can store."""
    name = PurePosixPath(unicodedata.normalize("NFC", given))
    suffix = name.suffix.lower()
    medium = next((one for one in _FOLDERS if suffix in one.types), None)
    if not medium:
        kinds = " ".join(f"A {one.noun} must be a {listed(one.types, 'or')} file." for one in _FOLDERS)
        raise FileError(f"“{given}” cannot be used. {kinds}")
    stem = re.sub(r"[^\w-]+", "_", name.stem)[:_LONGEST_STEM].strip("_") or medium.noun
    return PurePosixPath(_FOLDERS[medium], stem + suffix)


def _store(project: Project, wanted: PurePosixPath, data: bytes) -> str:
    """One that the project has already is not copied."""
    for name in files.listing(project):
        file = project.path(name)
        is_alike = name.lower().endswith(wanted.suffix) and file.stat().st_size == len(data)
        if is_alike and file.read_bytes() == data:
            return name
    return files.add(project, wanted, data)
