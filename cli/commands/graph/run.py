"""Draw the story map, with what cannot be reached marked."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ....press.graph.dot import as_dot
from ....press.graph.outline import StoryMap
from ....runtime import FileError, Game, SetupError
from ....runtime.kernel.text import harmless, listed
from ....runtime.language import proved_system
from ...content import load_game
from ...options import ProofOptions
from ...output import Output
from ...products import STORY_MAP

FORMATS = ("svg", "png", "dot")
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
    system = proved_system(game.playables.values())
    kind: type[StoryMap] = system.load("map") if system else StoryMap
    try:
        spots = kind.entries(game)
    except RecursionError:
        raise FileError(
            f"{path} cannot be drawn: its routines run each other too many levels deep."
        ) from None
    _check_size(kind(spots, ()), format)
    reach = _reach(game, options) if system else _Reach("")
    dot = as_dot(kind(spots, reach.unreachable), game.title, reach.remark)
    STORY_MAP.write(file, dot if format == "dot" else _picture(dot, format))
    output.data(file=str(file), unreachable=reach.unreachable, undecided=reach.undecided)
    output.say(harmless(f"Wrote {file}. {reach.remark}".strip()))
    if reach.undecided:
        since = f"It is unknown since {reach.cut_short}. " if reach.cut_short else ""
        output.say(harmless(f"{since}A larger --budget or --memory may settle it."))


def _check_size(outline: StoryMap, format: str) -> None:
    if not outline.boxes:
        raise SetupError("There is nothing to draw: nothing here is played, visited or given.")
    if format != "dot" and (
        len(outline.boxes) > outline.most_boxes or len(outline.links) > outline.most_links
    ):
        raise FileError(
            f"The map has {len(outline.boxes):,} boxes and {len(outline.links):,} lines, "
            f"and a picture may have {outline.most_boxes:,} and {outline.most_links:,}. "
            "A .dot file has no limit."
        )


def _reach(game: Game, options: ProofOptions) -> _Reach:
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
