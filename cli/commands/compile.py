"""`questwright compile`."""

from pathlib import Path

import click

from ..options import file_option, language_option
from ..output import Output, with_output


@click.command()
@click.argument("path")
@file_option("The bundle to write.")
@language_option
@with_output
def command(output: Output, path: str, file: Path) -> None:
    """Validate, and write a bundle that needs nothing else to play."""
    from ...compiler import bundle_text
    from ..content import compiled
    from ..products import COMPILED

    COMPILED.write(file, bundle_text(compiled(output, path)))
    output.data(bundle=str(file))
    output.say(f"Wrote {file}.")
