"""`questwright play`."""

from pathlib import Path
from typing import Any

import click

from ..options import language_option, setup_options
from ..output import Output, with_output


@click.command()
@click.argument("path")
@setup_options
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Save here after every move.")
@click.option(
    "--resume", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Go on with this save."
)
@click.option(
    "--resting-point",
    is_flag=True,
    help="If an edit broke the save, go on with what still fits: if need be, from the start of its round.",
)
@language_option
@with_output
def command(output: Output, path: str, **options: Any) -> None:
    """Play in the terminal, or from moves on standard input."""
    from ..terminal.launch import PlayOptions, launch

    launch(output, path, PlayOptions(**options))
