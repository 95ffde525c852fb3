"""A save as the record of its whole game, for a writer who wants to know how it went."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..files import SAVE
from ..game import Game
from ..kernel.errors import ContentError, FileError, SetupError
from ..kernel.state import State
from ..kernel.things import Playable
from ..notes import Note
from .edits import Edits
from .landmarks import hashes_in, landmarks_of
from .loading import MOST_MOVES, OutdatedSaveError, load_playthrough
from .notes import notes_now
from .replaying import Replay


class History(NamedTuple):
    """Names and moves are as the content now spells them, as far as it still has them."""

    rules: Playable
    seats: tuple[str, ...]
    bots: tuple[str, ...]
    seed: int
    written: tuple[str, ...]  # every move and draw, as the save has it
    followed: tuple[str, ...]  # the first of those, for as long as they can still be made
    last: State | None  # where the game was saved, if that can be restored
    is_retraced: bool  # the followed moves lead to just that state
    is_edited: bool  # it is known to be of another version, or language
    language: str  # if it was played in another
    notes: tuple[Note, ...]


def history_of(game: Game, path: Path) -> History:
    """Raises `FileError` for what is no save, is damaged, or is of another game. The file is only read."""
    data = SAVE.read(path)
    SAVE.check(data, str(path))
    about, written = data.get("content"), (*data["earlier"], *data["moves"])
    if len(written) > MOST_MOVES:
        raise FileError(f"{path} holds more than {MOST_MOVES:,} moves and draws.")
    edits = Edits(game.content, about, needed=data["party"]) if _is_akin(game, about) else None
    rules = edits and game.playables.get(edits.name(data["game"]))
    if not (edits and rules):
        raise FileError(f"{path} is a save of another game, `{data['game'][:80]}`.")
    seats, seed = tuple(map(edits.name, data["party"])), int(data["seed"])
    last = _last_state(game, path, data, edits)
    replay = None
    with suppress(SetupError, ContentError):
        before, asked = len(data["earlier"]), about["asked"] if about else {}
        questions = {str(at): asked.get(str(at - before), "") for at in range(before + 1, len(written) + 1)}
        replay = Replay(game.start(seats, seed=seed, name=rules.name), written, edits, questions)
    return History(
        rules,
        seats,
        tuple(map(edits.name, data["bots"])),
        seed,
        written,
        followed=tuple(replay.moves) if replay else (),
        last=last,
        is_retraced=bool(replay and last and not replay.refusal and replay.state.key() == last.key()),
        is_edited=edits.is_edited,
        language=about["language"][:20] if about and not edits.in_same_language else "",
        notes=tuple(notes_now(game.content, data, seats)),
    )


def _is_akin(game: Game, about: dict[str, Any] | None) -> bool:
    """Two games can share a name. Two versions of one share most of the earlier one's."""
    then = hashes_in(about["names"]) if about else set()
    return 2 * len(then & hashes_in(landmarks_of(game.content).roll)) >= len(then)


def _last_state(game: Game, path: Path, data: dict[str, Any], edits: Edits) -> State | None:
    try:
        state = load_playthrough(game, path).state
    except OutdatedSaveError as error:
        if error.is_set_back:
            return None
        state = error.fallback.state
    except FileError:
        if not edits.is_edited:
            raise
        return None
    has_lost_its_end = edits.is_edited and not data["content"]["active"] and not state.outcome
    return None if has_lost_its_end else state
