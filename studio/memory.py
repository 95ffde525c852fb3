"""What the studio remembers between runs, in the user's own folder for Questwright."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import click

from ..runtime import FileError
from ..runtime.files import write_atomically

_MOST_PORTS = 4
_MOST_PROJECTS = 200

_Item = TypeVar("_Item")


def key() -> str:
    """It stays the same, so that an open page and a bookmark outlive a restart."""
    for known in _recall("key", str):
        if re.fullmatch(r"[\w-]{32}", known, re.ASCII):
            return known
    _keep("key", [made := secrets.token_urlsafe(24)])
    return made


def ports() -> list[int]:
    """The latest first."""
    return [port for port in _recall("ports", int) if 0 < port < 1 << 16]


def note_port(port: int) -> None:
    _keep("ports", list(dict.fromkeys([port, *ports()]))[:_MOST_PORTS])


def projects() -> list[Path]:
    """The folders that have been opened, the latest first."""
    return [Path(folder) for folder in _recall("projects", str)]


def note_project(folder: Path) -> None:
    _keep("projects", list(map(str, dict.fromkeys([folder, *projects()])))[:_MOST_PROJECTS])


def forget_project(folder: Path) -> None:
    _keep("projects", [str(one) for one in projects() if one != folder])


def _file(name: str) -> Path:
    return Path(click.get_app_dir("questwright"), "studio", f"{name}.json")


def _recall(name: str, kind: type[_Item]) -> list[_Item]:
    try:
        items = json.loads(_file(name).read_bytes())
    except (OSError, ValueError, RecursionError):
        return []
    return [item for item in items if type(item) is kind] if isinstance(items, list) else []


def _keep(name: str, items: list[_Item]) -> None:
    """A full disk must not keep a writer from their text."""
    with suppress(OSError, FileError):
        _file(name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_file(name), json.dumps(items), is_private=True)
