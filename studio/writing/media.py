"""Take a dropped or pasted picture or sound into the project."""

import re
import unicodedata
from itertools import count
from pathlib import PurePosixPath

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from ...runtime import FileError
from ...runtime.common.pictures import PICTURES, SOUNDS
from ...runtime.files import MEGABYTE
from ...runtime.kernel.text import listed
from .. import files
from ..calls import answer
from ..projects import Project, project_of

_FOLDERS = {PICTURES: "art", SOUNDS: "sounds"}
_MOST_MEGABYTES = 200
_LONGEST_STEM = 50


async def take_in(request: Request) -> Response:
    """Answers with the name that it has in the project."""
    project, given, data = project_of(request), request.query_params.get("name", ""), bytearray()
    wanted = _name_for(given)
    async for piece in request.stream():
        data += piece
        if len(data) > _MOST_MEGABYTES * MEGABYTE:
            raise FileError(f"“{given}” is too large: a file may have {_MOST_MEGABYTES} MB.")
    if not data:
        raise FileError(f"“{given}” is empty.")
    return answer(await run_in_threadpool(_store, project, wanted, bytes(data)))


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
    """It never replaces a file, and one that the project has already is not copied."""
    with project.writing:
        known = files.listing(project)
        for name in known:
            file = project.path(name)
            is_alike = name.lower().endswith(wanted.suffix) and file.stat().st_size == len(data)
            if is_alike and file.read_bytes() == data:
                return name
        names = (str(wanted.with_stem(wanted.stem + f"_{n}" * (n > 1))) for n in count(1))
        taken = {name.casefold() for name in known}
        name = next(one for one in names if one.casefold() not in taken and not project.path(one).exists())
        files.write(project, name, data)
    return name
