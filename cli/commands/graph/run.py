"""Draw the story map, with what cannot be reached marked."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ....press.graph.dot import as_dot
from ....press.graph.outline import StoryMap
from ....press.graph.remarks import title_of
from ....press.graph.unlocks import MapEntry
from ....runtime import FileError, Game, SetupError
from ....runtime.kernel.text import harmless, listed
from ....runtime.language import proved_system
from ...content import load_game
from ...options import ProofOptions
from ...output import Output
from ...products import STORY_MAP

FORMATS = ("html", "svg", "png", "dot")
_MOST_NAMED = 5


class _Reach(NamedTuple):
    remark: str
    unreachable: Sequence[str] = ()
    undecided: Sequence[str] | None = None  # `None` where nobody has looked
    cut_short: str = ""  # why the prover did not finish


def draw_graph(output: Output, path: str, file: Path, options: ProofOptions) -> None:
    format = file.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise SetupError(f"{file} must end in .html, .svg, .png or .dot.")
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
    reach = _reach(game, options, spots) if system else _Reach("")
    title = game.title or next((one.billing for one in game.main_playables()), "") or file.stem
    STORY_MAP.write(file, _drawn(kind(spots, reach.unreachable), title, reach.remark, format))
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


def _reach(game: Game, options: ProofOptions, spots: Mapping[str, MapEntry]) -> _Reach:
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
    titles = {what: [title_of(spots, name) for name in names] for what, names in found.items() if names}
    remarks = [f"{what}: {listed(first_few(names, _MOST_NAMED))}." for what, names in titles.items()]
    remark = " ".join(remarks) or f"Every {waiting.subject.contents} can be reached."
    return _Reach(remark, unreachable, undecided, waiting.cut_short)


def _drawn(outline: StoryMap, title: str, remark: str, format: str) -> str | bytes:
    dot = as_dot(outline, title, remark)
    if format == "dot":
        return dot
    from ....press.graph.page import map_page
    from ....press.graph.pictures import drawing, picture, standalone

    if format == "html":
        return map_page(outline, title, remark)
    return standalone(drawing(dot, outline, title), title) if format == "svg" else picture(dot, format)
