"""`questwright serve`."""

from pathlib import Path
from typing import Any

import click

from ...options import language_option, setup_options, theme_option
from ...output import Output, with_output


@click.command()
@click.argument("path")
@setup_options
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets phones on your network in."
)
@click.option("--port", type=click.IntRange(0, 65535), help="Otherwise the same as last time, or 8765.")
@click.option("--url", help="What links begin with, where players reach this computer by another name.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Keep the game in this file.")
@click.option("--new", is_flag=True, help="Begin a new game with new links, and keep the old one aside.")
@click.option("--watch", is_flag=True, help="For the writer: take up each edit, and show the whole state.")
@click.option(
    "--pause",
    type=click.FloatRange(0, 60),
    default=1.0,
    show_default=True,
    help="The seconds that a bot takes over a move.",
)
@language_option
@theme_option
@with_output
def command(output: Output, path: str, **options: Any) -> None:
    """Play in the browser, each on their own phone."""
    from .run import ServeOptions, open_table

    open_table(output, path, ServeOptions(**options))
