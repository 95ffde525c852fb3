"""`questwright prove`."""

import click

from ...output import Output, with_output


@click.command()
@click.argument("path")
@click.option(
    "--party",
    metavar="A,B",
    help="The hosts, in seat order. The default is every party of 2, 3 and 4, in every order.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0, 1e9),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="Whatever is not settled by then is unknown.",
)
@click.option("--replays", is_flag=True, help="Also print the games that win, or bear out a claim.")
@with_output
def command(output: Output, path: str, party: str | None, budget: float, replays: bool) -> None:
    """Prove that a mission can be won, and that players cannot get stuck."""
    from .run import run_proof

    run_proof(output, path, party, budget, show_all=replays)
