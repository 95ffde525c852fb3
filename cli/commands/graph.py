"""`questwright graph`."""

from pathlib import Path

import click

from ..options import language_option
from ..output import Output, with_output


@click.command()
@click.argument("path")
@click.option(
    "-o",
    "--output",
    "file",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The picture to write: .svg, .png or .dot.",
)
@language_option
@with_output
def command(output: Output, path: str, file: Path) -> None:
    """Draw what unlocks what."""
    from ..graphing import draw_graph

    draw_graph(output, path, file)
