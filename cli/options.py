"""Options that several commands take."""

import functools
import math
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

if TYPE_CHECKING:
    from ..analysis.background.jobs import Limits

_LANGUAGE = "questwright.language"
_THEME = "questwright.theme"
_TIME_AT_THE_ENDS = 0.2  # seconds, for Python to start and for the answer to be printed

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


def _choose_theme(context: click.Context, option: click.Parameter, name: str | None) -> None:
    from ..themes.theme import shipped_names

    context.meta[_THEME] = name and click.Choice(shipped_names(), False).convert(name, option, context)


theme_option = click.option(
    "--theme",
    metavar="NAME",
    expose_value=False,
    callback=_choose_theme,
    help="Try a theme in place of the project's: almanac, picnic or signal.",
)


def chosen_theme() -> dict[str, object]:
    """As a bundle has it, to be laid over one. Empty unless one is chosen."""
    context = click.get_current_context(silent=True)
    return {"theme": {"based_on": name}} if context and (name := context.meta.get(_THEME)) else {}


def file_option(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`-o FILE`, which the command gets as `file`."""
    path = click.Path(dir_okay=False, path_type=Path)
    return click.option("-o", "--output", "file", required=True, type=path, help=help)


class ProofOptions(NamedTuple):
    """What a proof may take."""

    seconds: float
    megabytes: int
    began: float  # by `time.monotonic`

    def limits(self) -> "Limits":
        from ..analysis.background.jobs import Limits

        return Limits(self.seconds, self.megabytes, spent=time.monotonic() - self.began + _TIME_AT_THE_ENDS)


def proof_options(seconds: int, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`--budget` and `--memory`, which the command gets as one `options`. Its time runs from here."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option(
            "--budget",
            type=click.FloatRange(0, 1e9),
            default=seconds,
            show_default=True,
            metavar="SECONDS",
            help=help,
        )
        @click.option(
            "--memory",
            type=click.IntRange(100, 1 << 30),
            default=1024,
            show_default=True,
            metavar="MB",
            help="Whatever would take more memory is unknown.",
        )
        @functools.wraps(command)
        def run(budget: float, memory: int, **others: Any) -> None:
            if math.isnan(budget):
                raise click.UsageError("--budget must be a number of seconds.")
            command(options=ProofOptions(budget, memory, time.monotonic()), **others)

        return run

    return decorate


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
