"""Open a save, with content that may have been edited since."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from ..files import SAVE
from ..game import Game
from ..kernel.errors import ContentError, FileError, IllegalMoveError, QuestwrightError, SetupError
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import NONSENSE, State
from ..playthrough import Playthrough
from .edits import Edits
from .notes import notes_now
from .questions import still_awaits
from .replaying import Replay, in_doubt
from .restoring import restore

MOST_MOVES = 100_000  # since the resting point
_MOST_DRAWS = 10**18


class OutdatedSaveError(FileError):
    """Going on would lose something, and the message says what. `fallback` is the game as far as it fits."""

    def __init__(
        self, path: str, losses: Sequence[str], fallback: Playthrough, setback: str = "", detail: str = ""
    ) -> None:
        """The `detail` of a setback, such as a move, can give away a hand or a card."""
        lines = [fallback.state.tr("{} no longer fits the content:", path), *dict.fromkeys(losses)]
        super().__init__("\n  ".join(filter(None, [*lines, detail or setback])))
        self.fallback = fallback
        self.is_set_back = bool(setback)  # to the start of its round
        self.for_all = "\n  ".join(filter(None, [*lines, setback]))


def load_playthrough(game: Game, path: str | PathLike[str]) -> Playthrough:
    """Raises `FileError`, or `OutdatedSaveError` where an edit has broken the save. The file is only read."""
    data = SAVE.read(Path(path))
    SAVE.check(data, str(path))
    if _is_inflated(data):
        raise FileError(f"{path} is damaged: it holds more moves or draws than any game can.")
    about, tr = data.get("content", {}), game.content.tr
    try:
        edits = Edits(game.content, about or None, needed=[data["game"], *data["party"]])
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
    notes = notes_now(game.content, data, start.seats)
    resume = partial(Playthrough, start, players=players, bots=bots, earlier=earlier, notes=notes)
    losses = [*_uncertain_names(edits, tr), *losses, *doubts]
    replay = Replay(start, data["moves"], edits, about.get("asked", {}))
    if edits.is_edited and about["active"] and replay.state.outcome:
        ended = tr("The moves of this round would now end the game.")
        raise OutdatedSaveError(str(path), losses, resume(), ended)
    if replay.refusal:
        number = len(replay.moves)
        move = tr(
            "Move {} of the round, `{}`, can no longer be made.", number + 1, data["moves"][number][:80]
        )
        setback = tr("A move of the round can no longer be made.")
        raise OutdatedSaveError(str(path), losses, resume(), setback, f"{move} {replay.refusal}")
    try:
        playthrough = resume(moves=replay.moves)
    except (IllegalMoveError, ContentError):
        draw = tr("The draw that follows its last move can no longer be made.")
        raise OutdatedSaveError(str(path), losses, resume(), draw) from None
    if edits.is_edited:
        losses += replay.lost(about["gained"], about["active"])
        upcoming = about["asked"].get(str(len(replay.moves) + 1))
        if (
            upcoming
            and replay.moves
            and edits.in_same_language
            and not still_awaits(playthrough.state, upcoming)
        ):
            losses.append(
                tr("The moves of this round now end at another point than where the game was saved.")
            )
    if losses:
        raise OutdatedSaveError(str(path), losses, playthrough)
    return playthrough


def with_its_past(game: Game, loaded: Playthrough) -> Playthrough:
    """A save begins at its last resting point. Playing it again from the start brings back the story."""
    if not loaded.earlier:
        return loaded
    state = loaded.state
    with suppress(QuestwrightError):
        start = game.start(state.seats, seed=state.seed, name=state.rules.name)
        whole = Playthrough(
            start, players=loaded.players, bots=loaded.bots, moves=loaded.moves(), notes=loaded.notes
        )
        if (whole.state.key(), whole.state.draws) == (state.key(), state.draws):
            return whole
    return loaded


def _uncertain_names(edits: Edits, tr: Phrasebook) -> Iterator[str]:
    for old, now in edits.presumed.items():
        yield tr("`{}` is gone, or has been rewritten past recognition. `{}` would take its place.", old, now)
    for old, heir in edits.reused.items():
        yield tr(
            "`{}` may have been renamed `{}`, and its name given to something else. "
            "What the save has of it would go to `{}`.",
            old,
            heir,
            edits.name(old),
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
