"""`questwright graph`."""

from pathlib import Path

import click

from ...options import file_option, language_option
from ...output import Output, with_output


@click.command()
@click.argument("path")
@file_option("The picture to write: .svg, .png or .dot.")
@click.option(
    "--budget",
    type=click.FloatRange(0, 1e9),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long to look for what cannot be reached. 0 does not look.",
)
@language_option
@with_output
def command(output: Output, path: str, file: Path, budget: float) -> None:
    """Draw what unlocks what, and mark what can never be reached."""
    from .run import draw_graph

    draw_graph(output, path, file, budget)
