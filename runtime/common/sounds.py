"""What is in a sound's file."""

import re
from functools import lru_cache
from pathlib import Path

from tinytag import TinyTag, TinyTagException

from .pictures import SOUNDS, MediaError, last_change, media_file

# Any bytes at all have what looks like a piece of an MP3 somewhere among them.
_OPENING = re.compile(rb"ID3|\0*\xff[\xe0-\xff]|OggS|fLaC|RIFF|....ftyp", re.DOTALL)


def playable(root: Path, name: str) -> Path:
    """Its file. Raises `MediaError` unless that holds sound."""
    file = media_file(root, name, SOUNDS)
    if not _lasts(file, last_change(file)):
        hint = "open it in a sound editor, and export it again"
        raise MediaError(name, "is damaged, or is no sound", hint, SOUNDS)
    return file


@lru_cache(maxsize=4_096)
def _lasts(file: Path, change: tuple[int, ...]) -> bool:
    try:
        with file.open("rb") as stream:
            is_known = _OPENING.match(stream.read(4_096))
        found = TinyTag.get(file, tags=False)
    except (TinyTagException, OSError):
        return False
    return bool(is_known and found.duration and found.samplerate)
