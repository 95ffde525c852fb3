"""Open a save, with content that may have been edited since."""

from collections.abc import Iterator, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from ..files import SAVE
from ..game import Game
from ..kernel.errors import ContentError, FileError, IllegalMoveError, SetupError
from ..kernel.state import NONSENSE, State
from ..playthrough import Playthrough
from .edits import Edits
from .questions import still_awaits
from .replaying import Replay, in_doubt
from .restoring import restore

MOST_MOVES = 100_000  # since the resting point
_MOST_DRAWS = 10**18
_ELSEWHERE = "The moves of this round now leave the game at another point than the one where it was saved."


class OutdatedSaveError(FileError):
    """Going on would lose something, and the message says what. `fallback` is the game as far as it fits."""

    def __init__(
        self, path: str, losses: Sequence[str], fallback: Playthrough, bad_move: str = "", why: str = ""
    ) -> None:
        lines = [f"{path} no longer fits the content:", *losses]
        super().__init__("\n  ".join([*lines, *([f"{bad_move} {why}".strip()] if bad_move else [])]))
        self.fallback = fallback
        self.is_set_back = bool(bad_move)  # to the start of its round
        # A move, and the reason against it, can give away a hand or a card.
        self.for_all = "\n  ".join([*lines, *["A move of the round can no longer be made."] * bool(bad_move)])


def load_playthrough(game: Game, path: str | PathLike[str]) -> Playthrough:
    """Raises `FileError`, or `OutdatedSaveError` where an edit has broken the save. The file is only read."""
    data = SAVE.read(Path(path))
    SAVE.check(data, str(path))
    if _is_inflated(data):
        raise FileError(f"{path} is damaged: it holds more moves or draws than any game can.")
    about = data.get("content", {})
    try:
        edits = Edits(game.content, about or None)
        start, losses = _starting_point(game, data, edits)
        faults = start.faults()
        earlier, doubts = ([], []) if faults else _past(start, data, edits)
    except SetupError as error:
        raise FileError(f"{path} was saved from other content. {error}") from None
    except NONSENSE:
        raise FileError(f"{path} is damaged: its resting point cannot be restored.") from None
    if faults:
        raise FileError(f"{path} is damaged, or no longer fits the content: {'; '.join(faults)}.")
    bots = [seat for seat in start.seats if seat in map(edits.name, data["bots"])]
    if len(bots) == len(start.seats):
        raise FileError(f"{path} is damaged: it leaves no seat to a person.")
    players = min(int(data["players"]), len(start.seats))
    resume = partial(Playthrough, start, players=players, bots=bots, earlier=earlier)
    losses += [*doubts, *_reused_names(edits)]
    replay = Replay(start, data["moves"], edits, about.get("asked", {}))
    if replay.refusal:
        number = len(replay.moves)
        move = f"Move {number + 1} of the round, `{data['moves'][number][:80]}`, can no longer be made."
        raise OutdatedSaveError(str(path), losses, resume(), move, replay.refusal)
    try:
        playthrough = resume(moves=replay.moves)
    except (IllegalMoveError, ContentError):
        draw = "The draw that follows its last move can no longer be made."
        raise OutdatedSaveError(str(path), losses, resume(), draw) from None
    losses += replay.lost(about["gained"]) if edits.is_edited else ()
    upcoming = about.get("asked", {}).get(str(len(replay.moves) + 1))
    if upcoming and replay.moves and edits.is_edited and edits.in_same_language:
        losses += [] if still_awaits(playthrough.state, upcoming) else [_ELSEWHERE]
    if losses:
        raise OutdatedSaveError(str(path), losses, playthrough)
    return playthrough


def _reused_names(edits: Edits) -> Iterator[str]:
    for old, heir in edits.reused.items():
        yield (
            f"`{old}` may have been renamed `{heir}`, and its name given to something else. "
            f"What the save has of it would go to `{edits.name(old)}`."
        )


def _is_inflated(data: dict[str, Any]) -> bool:
    """Each move that is replayed keeps a state, and each draw a copy of the counts."""
    counts = data["rest"]["draws"].values() if data["rest"] else ()
    moves = len(data["moves"])
    return (
        moves > MOST_MOVES or moves * len(counts) > 100 * MOST_MOVES or max(counts, default=0) > _MOST_DRAWS
    )


def _starting_point(game: Game, data: dict[str, Any], edits: Edits) -> tuple[State, list[str]]:
    rules, seed = game.playable(edits.name(data["game"])), int(data["seed"])
    seats = rules.seat([edits.name(seat) for seat in data["party"]], None)
    if data["rest"] is None:
        return State.at_start(game.content, rules, seats, seed), []
    state = State(game.content, rules, seats, seed)
    losses = list(restore(state, data["rest"], data.get("content", {}).get("setting", []), edits))
    if not state.faults():
        state.restart(rules.resumption)
        state.settle()
    return state, losses


def _past(start: State, data: dict[str, Any], edits: Edits) -> tuple[list[str], list[str]]:
    """The earlier moves as they would be written now, and what they put in doubt."""
    earlier, has_marks = data["earlier"], "content" in data
    if not data["rest"] or len(earlier) > MOST_MOVES or (has_marks and not edits.paths):
        return earlier, []
    try:
        first = State.at_start(start.content, start.rules, start.seats, start.seed)
    except ContentError:
        return earlier, []
    if not has_marks:
        return earlier, list(in_doubt(first, earlier, data["rest"]))
    moves = Replay(first, earlier, edits, {}).moves
    return [*moves, *earlier[len(moves) :]], []
