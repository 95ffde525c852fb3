"""`questwright export`."""

from pathlib import Path

import click

from ...options import file_option, language_option, theme_option
from ...output import Output, with_output


@click.command()
@click.argument("path")
@file_option("The page to write, as game.html; or game.zip, for a site.")
@click.option(
    "--runtime",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    envvar="QUESTWRIGHT_RUNTIME",
    help="Take Pyodide from here, and do not fetch it.",
)
@language_option
@theme_option
@with_output
def command(output: Output, path: str, file: Path, runtime: Path | None) -> None:
    """Write one web page that plays the game, with no server and no network."""
    from .run import export

    export(output, path, file, runtime)
