"""`questwright print`."""

from pathlib import Path
from typing import Any

import click

from ...options import file_option, language_option, theme_option
from ...output import Output, with_output

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("path")
@file_option("The PDF to write.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4")
@click.option("--start", metavar="NAME", help="Print only this mission, chapter, clock, scene or race.")
@click.option("--changed", is_flag=True, help="Print only what has changed since the last printing.")
@click.option("--since", metavar="NUMBER", type=click.IntRange(1), help="The same, since this printing.")
@click.option("--draft", is_flag=True, help="Only to look at: it does not count as a printing.")
@click.option(
    "--record",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the printed numbers here, and not in the project's printed.json.",
)
@click.option(
    "--images", metavar="FOLDER", type=_FOLDER, help="Also write PNGs and PDFs with bleed here, for a shop."
)
@click.option("--tts", metavar="FOLDER", type=_FOLDER, help="Also write sheets for Tabletop Simulator here.")
@click.option(
    "--fonts",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="More fonts, beside those in the project's `fonts` folder.",
)
@language_option
@theme_option
@with_output
def command(output: Output, **options: Any) -> None:
    """Make a print-and-play PDF: cards, tokens, boards and rules."""
    from .order import Order, carry_out

    carry_out(output, Order(**options))
