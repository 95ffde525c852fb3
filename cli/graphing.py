"""Draw the story map, with what cannot be reached marked."""

from pathlib import Path

from ..press.graph.dot import as_dot
from ..press.graph.outline import Outline
from ..press.graph.unlocks import story_map
from ..runtime import FileError, SetupError
from ..runtime.files import write_atomically
from .content import load_game, refuse_source_file
from .output import Output

FORMATS = ("svg", "png", "dot")
MOST_BOXES, MOST_LINKS = 300, 1_000  # beyond this a picture is slow to draw, and too large to read


def draw_graph(output: Output, path: str, file: Path) -> None:
    format = file.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise SetupError(f"{file} must end in .svg, .png or .dot.")
    refuse_source_file(file, path)
    game = load_game(output, path)
    try:
        spots = story_map(game.bundle)
    except RecursionError:
        raise FileError(
            f"{path} cannot be drawn: its routines run each other too many levels deep."
        ) from None
    outline = Outline(spots, ())
    if not outline.boxes:
        raise SetupError("There is nothing to draw: nothing here is played, visited or given.")
    dot = as_dot(outline, game.title, "What can be reached is unknown.")
    write_atomically(file, dot if format == "dot" else _picture(outline, dot, format))
    output.data(file=str(file))
    output.say(f"Wrote {file}.")


def _picture(outline: Outline, dot: str, format: str) -> bytes:
    if len(outline.boxes) > MOST_BOXES or len(outline.links) > MOST_LINKS:
        raise FileError(
            f"The map has {len(outline.boxes):,} boxes and {len(outline.links):,} lines, "
            f"and a picture may have {MOST_BOXES:,} and {MOST_LINKS:,}. A .dot file has no limit."
        )
    from ..press.graph.pictures import picture

    return picture(dot, format)
