"""`questwright test`."""

import click

from ...output import Output, with_output


@click.command()
@click.argument("path")
@with_output
def command(output: Output, path: str) -> None:
    """Run the `test` blocks."""
    from .run import run_tests

    run_tests(output, path)
