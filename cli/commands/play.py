"""`questwright play`."""

from pathlib import Path

import click

from ..options import language_option
from ..output import Output, with_output


@click.command()
@click.argument("path")
@click.option("--start", metavar="NAME", help="What to play, where there is a choice.")
@click.option("--party", metavar="A,B", help="The hosts, characters or players, in seat order.")
@click.option("--players", type=int, help="How many play. In a mission, one player takes two hosts.")
@click.option(
    "--bots", type=click.IntRange(0), help="How many of the players are bots. They take the last seats."
)
@click.option("--seed", type=int, help="The same seed brings the same luck.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Save here after every move.")
@click.option(
    "--resume", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Go on with this save."
)
@click.option(
    "--resting-point", is_flag=True, help="If an edit broke the save, go on from the start of its round."
)
@language_option
@with_output
def command(output: Output, path: str, **options: object) -> None:
    """Play in the terminal, or from moves on standard input."""
    from ..terminal.launch import Options, launch

    launch(output, path, Options(**options))  # type: ignore[arg-type]
