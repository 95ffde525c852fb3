"""Players' notes in a save. They have marks of their own, so that a note never keeps a game from going on."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..kernel.things import Content
from ..notes import LONGEST_LABEL, LONGEST_NOTE, Note, tidied
from .edits import Edits
from .landmarks import declaration_of, landmarks_of, parent_of


def notes_as_saved(content: Content, notes: Sequence[Note]) -> dict[str, Any]:
    landmarks = landmarks_of(content)
    names = sorted({declaration_of(note.path) for note in notes} & landmarks.kinds.keys())
    paths = (path for path in landmarks.with_parts(names) if " " not in path)  # no note is on a `once`
    return {"entries": [note._asdict() for note in notes], "marks": landmarks.noted(paths)["marks"]}


def notes_now(content: Content, save: Mapping[str, Any], seats: Sequence[str] = ()) -> list[Note]:
    """Each on what its card has become. `seats` are the party's names today."""
    if "notes" not in save:
        return []
    about, saved = save.get("content"), save["notes"]
    edits = Edits(content, about and about | {"marks": about["marks"] | saved["marks"]})
    landmarks, renamed = landmarks_of(content), dict(zip(save["party"], seats, strict=False))

    def path_now(old: str) -> str:
        while old:
            now = edits.reused.get(old) or edits.paths.get(old, old)
            if now and landmarks.has(now) and now in landmarks.with_parts([declaration_of(now)]):
                return now
            old = parent_of(old)
        return ""

    return [
        Note(
            renamed.get(one["seat"]) or tidied(one["seat"]),
            int(one["move"]),
            path_now(one["path"]),
            tidied(one["label"])[:LONGEST_LABEL],
            tidied(one["text"])[:LONGEST_NOTE],
        )
        for one in saved["entries"]
    ]
