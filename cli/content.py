"""Compile or load what PATH means."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..runtime import Game, SetupError
from ..runtime.files import uncollected
from ..runtime.kernel.phrasebook import base_of, is_spoken, phrasebook
from ..runtime.kernel.text import listed
from .options import chosen_language, chosen_theme
from .output import Output, ReportedError, paint
from .paths import is_source, locate, root_of

if TYPE_CHECKING:
    from ..compiler import Diagnostic


def show_diagnostics(output: Output, diagnostics: Sequence["Diagnostic"], root: Path) -> None:
    from ..compiler import render

    if output.is_json:
        output.data(diagnostics=[one.to_json() for one in diagnostics])
    elif diagnostics:
        for diagnostic in diagnostics:
            output.say(render(diagnostic, root, paint) + "\n")
        output.say(f"For an explanation and an example, run `questwright explain {diagnostics[0].code}`.")
        errors = sum(one.severity == "error" for one in diagnostics)
        counts = [(errors, "error"), (len(diagnostics) - errors, "warning")]
        output.say(
            listed(paint(f"{count} {noun}{'s' * (count > 1)}", noun) for count, noun in counts if count) + "."
        )


@contextmanager
def _lasting() -> Iterator[None]:
    """What is built here lasts as long as the command, so the garbage collector need never walk it."""
    with uncollected():
        yield
        gc.freeze()


@_lasting()
def compiled(
    output: Output,
    path: str,
    *,
    always_sum_up: bool = False,
    show_warnings: bool = True,
    for_players: bool = False,
    as_written: bool = False,
    language: str | None = None,
) -> dict[str, Any]:
    """The bundle, after showing the diagnostics. Raises `ReportedError` if there is an error among them."""
    from ..compiler import compile_path

    output.data(diagnostics=[])
    source = locate(path)
    if source.is_file() and source.suffix.lower() == ".json":
        raise SetupError(
            f"{path} is already a bundle. This command needs the source: a .qw file or its folder."
        )
    compilation = compile_path(source, checks_pictures=show_warnings)
    own = (compilation.bundle or {}).get("language", "en")
    if language := language or chosen_language():
        from .translations import in_language, po_file

        compilation = in_language(compilation, source, language, for_players=for_players)
        if compilation.bundle and not po_file(source, language).exists():
            _say_if_untranslated(output, own, language)
    elif own != "en" and not as_written:
        from ..compiler.translation import in_its_own_language

        compilation = in_its_own_language(compilation)
    shown = compilation.diagnostics if show_warnings else compilation.errors
    show_diagnostics(output, shown, root_of(source))
    if always_sum_up and not shown:
        output.say(paint("No errors and no warnings.", "success"))
    if compilation.bundle is None:
        raise ReportedError
    return compilation.bundle | chosen_theme()


@_lasting()
def load_game(output: Output, path: str, *, for_players: bool = False) -> Game:
    """`for_players`, a language that only the rules speak will do."""
    source = locate(path)
    if is_source(source):
        return Game(compiled(output, path, show_warnings=False, for_players=for_players))
    game = Game.load(source)
    game = game.with_details(theme) if (theme := chosen_theme()) else game
    own, language = game.bundle.get("language", "en"), chosen_language()
    if not language or language == own:
        return game
    if not (for_players and is_spoken(language)):
        raise SetupError(f"A bundle holds one language. Compile the source again with --language {language}.")
    _say_if_untranslated(output, own, language)
    return game.with_details({"language": language})


def _say_if_untranslated(output: Output, own: str, language: str) -> None:
    if base_of(own) != base_of(language):
        tr = phrasebook(language)
        output.say(tr("The story has no translation here, so it stays in its own language ({}).", own))
