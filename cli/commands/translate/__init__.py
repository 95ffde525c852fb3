"""`questwright translate`."""

import click

from ...output import Output, with_output


@click.command()
@click.argument("path")
@click.option(
    "--language",
    metavar="CODE",
    help="Start or update this language, such as de; or this .po file. Otherwise all that there are.",
)
@with_output
def command(output: Output, path: str, language: str | None) -> None:
    """Export the text to a PO file for a translator, or bring one up to date."""
    from .run import update_translations

    update_translations(output, path, language)
