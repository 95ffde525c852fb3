"""`questwright graph`."""

from pathlib import Path

import click

from ...options import ProofOptions, file_option, language_option, proof_options
from ...output import Output, with_output


@click.command()
@click.argument("path")
@file_option("The map to write: .html, .svg, .png or .dot.")
@proof_options(30, "How long to look for what cannot be reached. 0 does not look.")
@language_option
@with_output
def command(output: Output, path: str, file: Path, options: ProofOptions) -> None:
    """Draw what unlocks what, and mark what can never be reached."""
    from .run import draw_graph

    draw_graph(output, path, file, options)
