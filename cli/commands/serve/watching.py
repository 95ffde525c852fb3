"""`serve --watch`: how each edit is compiled, and what the terminal says of it."""

from dataclasses import replace
from pathlib import Path

from ....compiler import Compilation, Project, compile_project
from ....compiler.translation import in_its_own_language
from ....runtime import ContentError, Game, SetupError
from ....runtime.setup import GameRequest
from ....table.seating import begun
from ....table.watching import Edition, Watcher
from ...content import compiled, show_diagnostics
from ...options import chosen_language, chosen_theme
from ...output import Output, ReportedError, paint
from ...paths import locate, root_of
from ...translations import in_language, po_file


def first_game(output: Output, path: str, setup: GameRequest) -> Game | None:
    """None if the source must be mended first. Its errors and warnings are shown."""
    source = locate(path)
    if source.is_file() and source.suffix.lower() != ".qw":
        raise SetupError(f"{path} is a bundle. --watch needs the source: a .qw file or its folder.")
    try:
        game = Game(compiled(output, path, for_players=True))
    except ReportedError:
        return None
    try:
        begun(game, setup)
    except (ContentError, SetupError) as error:
        if isinstance(error, ContentError) or not game.playables:  # otherwise the options are at fault
            output.say(f"{paint('error', 'error')}: {error}")
            return None
    return game


def watcher_of(output: Output, source: Path) -> Watcher:
    language, theme = chosen_language(), chosen_theme()

    def compile_(project: Project) -> Compilation:
        compilation = compile_project(replace(project, details=project.details | theme))
        if language:
            return in_language(compilation, source, language, for_players=True)
        return in_its_own_language(compilation)

    def tell(edition: Edition) -> None:
        output.say()
        show_diagnostics(output, edition.diagnostics, root_of(source))
        if edition.failure:
            output.say(f"{paint('error', 'error')}: {edition.failure}")
        elif not edition.diagnostics:
            output.say(paint("No errors and no warnings.", "success"))

    return Watcher(source, root_of(source), compile_, po_file(source, language) if language else None, tell)
