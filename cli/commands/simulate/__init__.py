"""`questwright simulate`."""

from pathlib import Path
from typing import Any

import click

from ...options import party_of
from ...output import Output, with_output


@click.command()
@click.argument("path")
@click.option("--start", metavar="NAME", help="What to play, where there is a choice.")
@click.option(
    "--games", type=click.IntRange(1, 1_000_000), help="The default is 200, or fewer of a long campaign."
)
@click.option("--bot", type=click.Choice(["purposeful", "random"]), default="purposeful", show_default=True)
@click.option("--party", metavar="A,B", help="The hosts or characters, in seat order.")
@click.option("--players", type=int, help="How many play.")
@click.option("--seed", type=int, default=0, help="The same seed gives the same result.")
@click.option(
    "--jobs", type=click.IntRange(1, 256), help="How many processes. The default is one for each core."
)
@click.option(
    "--report", type=click.Path(dir_okay=False, path_type=Path), help="Also write an HTML page with plots."
)
@click.option(
    "--saves",
    metavar="FOLDER",
    type=click.Path(exists=True, path_type=Path),
    help="Also sum up the saved games that people have sent, with their notes.",
)
@with_output
def command(
    output: Output, path: str, games: int | None, jobs: int | None, report: Path | None, **options: Any
) -> None:
    """Have bots play it many times."""
    from ....analysis.simulation import Setup
    from .run import run_simulation

    setup = Setup(
        options["start"], party_of(options["party"]), options["players"], options["bot"], options["seed"]
    )
    run_simulation(output, path, setup, games, jobs, report, options["saves"])
