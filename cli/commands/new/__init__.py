"""`questwright new`."""

from pathlib import Path

import click

from ...output import Output, with_output
from .offers import GAMES, KINDS


@click.command()
@click.argument("name")
@click.option("--kind", type=click.Choice(sorted(KINDS)), default="mission", show_default=True)
@click.option("--title", help="What players see. Otherwise it is made from NAME.")
@click.option("--copy", "game", type=click.Choice(list(GAMES)), help="Begin with a copy of a shipped game.")
@with_output
def command(output: Output, name: str, kind: str, title: str | None, game: str | None) -> None:
    """Start a project in a new folder."""
    from .run import copy_game, create_project

    files = copy_game(Path(name), game) if game else create_project(Path(name), kind, title)
    output.data(files=[str(file) for file in files])
    output.say(f"Created {files[0]}. Open it in any text editor. Then:\n")
    for command in ("validate", "test", "play"):
        output.say(
            f"  questwright {command} {click.format_filename(name) if ' ' not in name else repr(name)}"
        )
