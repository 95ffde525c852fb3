"""`questwright fmt`."""

import click

from ...output import Output, with_output


@click.command()
@click.argument("path")
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file would change.")
@with_output
def command(output: Output, path: str, check: bool) -> None:
    """Lay the source out in the one style, in place."""
    from .run import format_project

    format_project(output, path, check=check)
