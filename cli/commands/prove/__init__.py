"""`questwright prove`."""

import click

from ...options import ProofOptions, proof_options
from ...output import Output, with_output


@click.command()
@click.argument("path")
@click.option(
    "--party",
    metavar="A,B",
    help="The hosts or characters, in seat order. The default is every party, in every order.",
)
@click.option("--start", default="", metavar="NAME", help="What to prove, where there is a choice.")
@proof_options(600, "Whatever is not settled by then is unknown.")
@click.option("--replays", is_flag=True, help="Also print the games that win, or bear out a claim.")
@with_output
def command(
    output: Output, path: str, party: str | None, start: str, options: ProofOptions, replays: bool
) -> None:
    """Prove that a mission or story can be won, and that players cannot get stuck."""
    from .run import run_proof

    run_proof(output, path, party, start, options, show_all=replays)
