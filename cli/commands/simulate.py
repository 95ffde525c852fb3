"""`questwright simulate`."""

from typing import Any

import click

from ..output import Output, with_output


@click.command()
@click.argument("path")
@click.option("--start", metavar="NAME", help="What to play, where there is a choice.")
@click.option("--games", type=click.IntRange(1, 10_000_000), default=200, show_default=True)
@click.option("--bot", type=click.Choice(["purposeful", "random"]), default="purposeful", show_default=True)
@click.option("--party", metavar="A,B", help="The hosts or characters, in seat order.")
@click.option("--players", type=int, help="How many play.")
@click.option("--seed", type=int, default=0, help="The same seed gives the same result.")
@click.option(
    "--jobs", type=click.IntRange(1, 256), help="How many processes. The default is one for each core."
)
@with_output
def command(output: Output, path: str, **options: Any) -> None:
    """Have bots play it many times."""
    from ..simulating import run_simulation

    run_simulation(output, path, **options)
