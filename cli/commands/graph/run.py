"""Draw the story map, with what cannot be reached marked."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ....press.graph.dot import as_dot
from ....press.graph.outline import StoryMap
from ....press.graph.unlocks import story_map
from ....runtime import FileError, Game, SetupError
from ....runtime.kernel.text import harmless, listed
from ....runtime.language import SYSTEMS
from ...content import load_game
from ...options import ProofOptions
from ...output import Output
from ...products import STORY_MAP

FORMATS = ("svg", "png", "dot")
MOST_BOXES, MOST_LINKS = 300, 1_000  # beyond this a picture is slow to draw, and too large to read
_MOST_NAMED = 5


class _Reach(NamedTuple):
    remark: str
    unreachable: Sequence[str] = ()
    undecided: Sequence[str] | None = None  # `None` where nobody has looked
    cut_short: str = ""  # why the prover did not finish


def draw_graph(output: Output, path: str, file: Path, options: ProofOptions) -> None:
    format = file.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise SetupError(f"{file} must end in .svg, .png or .dot.")
    STORY_MAP.check(file)
    game = load_game(output, path)
    try:
        spots = story_map(game)
    except RecursionError:
        raise FileError(
            f"{path} cannot be drawn: its routines run each other too many levels deep."
        ) from None
    _check_size(StoryMap(spots, ()), format)
    reach = _reach(output, game, options)
    dot = as_dot(StoryMap(spots, reach.unreachable), game.title, reach.remark)
    STORY_MAP.write(file, dot if format == "dot" else _picture(dot, format))
    output.data(file=str(file), unreachable=reach.unreachable, undecided=reach.undecided)
    output.say(harmless(f"Wrote {file}. {reach.remark}".strip()))
    if reach.undecided:
        since = f"It is unknown since {reach.cut_short}. " if reach.cut_short else ""
        output.say(harmless(f"{since}A larger --budget or --memory may settle it."))


def _check_size(outline: StoryMap, format: str) -> None:
    if not outline.boxes:
        raise SetupError("There is nothing to draw: nothing here is played, visited or given.")
    if format != "dot" and (len(outline.boxes) > MOST_BOXES or len(outline.links) > MOST_LINKS):
        raise FileError(
            f"The map has {len(outline.boxes):,} boxes and {len(outline.links):,} lines, "
            f"and a picture may have {MOST_BOXES:,} and {MOST_LINKS:,}. A .dot file has no limit."
        )


def _reach(output: Output, game: Game, options: ProofOptions) -> _Reach:
    if not any(SYSTEMS[one.system].prover for one in game.playables.values()):
        return _Reach("")
    if not options.seconds:
        return _Reach("What can be reached has not been checked.")
    from ....analysis.background.waiting import Waiting
    from ....analysis.proving.findings import first_few
    from ...progress import proof_on_screen

    try:
        waiting = Waiting(game, options.limits())
    except SetupError as error:
        return _Reach(f"What can be reached has not been checked. {error}")
    with proof_on_screen(with_verdicts=False) as show:
        unreachable, undecided = waiting.reach(show)
    found = {"Unreachable": unreachable, "Unknown whether they can be reached": undecided}
    remarks = [f"{what}: {listed(first_few(names, _MOST_NAMED))}." for what, names in found.items() if names]
    remark = " ".join(remarks) or f"Every {waiting.subject.contents} can be reached."
    return _Reach(remark, unreachable, undecided, waiting.cut_short)


def _picture(dot: str, format: str) -> bytes:
    from ....press.graph.pictures import picture

    return picture(dot, format)
