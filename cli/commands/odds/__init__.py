"""The tables of `questwright odds`.

Each module has `OPTIONS` of its own; `answer(output, game, options)`, which returns whether the options were
meant for it; and `overview(output, game, start)`, for everything of its kind in the project.
"""

import importlib
import pkgutil
from typing import Any

import click

from ...output import Output, with_output

_TABLES = [importlib.import_module(f".{one.name}", __name__) for one in pkgutil.iter_modules(__path__)]


@click.command(params=[option for table in _TABLES for option in table.OPTIONS])
@click.argument("path")
@click.option("--deck", metavar="NAME", help="A deck; with --character, which of theirs.")
@click.option("--draws", type=click.IntRange(1), help="How many cards are drawn.")
@click.option("--start", metavar="NAME", help="The first scene; or the race whose cards to count.")
@with_output
def command(output: Output, path: str, **options: Any) -> None:
    """Give the odds of a check, dice, a draw, a spell, a clock or a win; with no option, of everything."""
    from ....runtime import SetupError
    from ....runtime.files import seldom_collected
    from ...content import load_game

    game = load_game(output, path)
    given = [
        f"--{name.replace('_', '-')}"
        for name, value in options.items()
        if value not in (None, (), False) and name != "start"
    ]
    if any(table.answer(output, game, options) for table in _TABLES):
        return
    if given:
        raise SetupError(f"{given[0]} does not say what the odds are of. See `questwright odds --help`.")
    with seldom_collected():
        for table in _TABLES:
            table.overview(output, game, options["start"])
