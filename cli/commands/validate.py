"""`questwright validate`."""

import click

from ..output import Output, with_output


@click.command()
@click.argument("path")
@with_output
def command(output: Output, path: str) -> None:
    """Report every error and warning."""
    from ..content import compiled

    compiled(output, path, always_sum_up=True)
