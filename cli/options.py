"""Options that several commands take."""

import functools
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_LANGUAGE = "questwright.language"

# A command only wears this. `compiled` and `load_game` look the choice up, however deep they are called.
language_option = click.option(
    "--language",
    metavar="CODE",
    expose_value=False,
    callback=lambda context, option, value: context.meta.update({_LANGUAGE: value}),
    help="Use the translation into this language, such as de; or this .po file.",
)


def chosen_language() -> str | None:
    context = click.get_current_context(silent=True)
    return context.meta.get(_LANGUAGE) if context else None


def file_option(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`-o FILE`, which the command gets as `file`."""
    path = click.Path(dir_okay=False, path_type=Path)
    return click.option("-o", "--output", "file", required=True, type=path, help=help)


def setup_options(command: Callable[..., None]) -> Callable[..., None]:
    """What is played, by whom and with what luck. The command gets them as one `setup`."""

    @click.option("--start", metavar="NAME", help="What to play, where there is a choice.")
    @click.option("--party", metavar="A,B", help="The hosts, characters or players, in seat order.")
    @click.option("--players", type=int, help="How many play. In a mission, one player takes two hosts.")
    @click.option(
        "--bots", type=click.IntRange(0), help="How many of the players are bots. They take the last seats."
    )
    @click.option("--seed", type=int, help="The same seed brings the same luck.")
    @functools.wraps(command)
    def run(**options: Any) -> None:
        from ..runtime.setup import GameRequest

        options["party"] = party_of(options["party"])
        setup = GameRequest._make(map(options.pop, GameRequest._fields))
        command(setup=setup, **options)

    return run


def party_of(option: str | None) -> list[str]:
    """The names in `--party A,B`."""
    return [unicodedata.normalize("NFC", name.strip()) for name in (option or "").split(",") if name.strip()]
