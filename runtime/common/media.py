"""Any file that content names, whatever its medium. Each loads its libraries only once there is one."""

from collections.abc import Iterator
from pathlib import Path

from .pictures import FILES, SOUNDS, media_path


def check(root: Path, key: str, name: str) -> None:
    """Raises `MediaError` unless the file that a field names can be shown or played."""
    if FILES[key] is SOUNDS:
        from .sounds import playable

        playable(root, name)
    else:
        from .images import inspected

        inspected(root, name)


def files_behind(root: Path, name: str) -> Iterator[Path]:
    """Those to watch, whether or not they exist."""
    from .images import sources

    return sources(root, media_path(root, name))
