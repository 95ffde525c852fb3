"""`questwright solve`."""

import click

from ..output import Output, with_output


@click.command()
@click.argument("path")
@click.option("--clock", metavar="NAME", help="Which clock, where there is a choice.")
@click.option("--deal", required=True, metavar='"S1 L4 …"', help="The 12 cards: S is solar, and L lunar.")
@with_output
def command(output: Output, path: str, clock: str | None, deal: str) -> None:
    """Place a deal so that a clock's reveal passes, with the order of play left aside."""
    from ...analysis.clocks.solver import solve
    from ...runtime.kernel.text import harmless
    from ..content import load_game

    solution = solve(load_game(output, path), clock, deal)
    output.data(**solution._asdict())
    output.say(harmless("\n".join(solution.told())))
