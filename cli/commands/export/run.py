"""`questwright export`: the game in each of its languages, and what plays it."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from babel import Locale, UnknownLocaleError

from ....export import downloads
from ....export.editions import Editions
from ....export.engine import engine
from ....export.licences import notices
from ....export.page import Contents, one_file, site
from ....export.title import offers
from ....runtime import Game, SetupError
from ....runtime.caching import cache_folder
from ....runtime.clocks.clock import Clock
from ....table import pictures, theming
from ...cargo import media_folder
from ...content import compiled, load_game
from ...options import chosen_language
from ...output import Output, paint
from ...paths import is_source, locate
from ...products import EXPORT
from ...translations import po_files

_WRITERS = {".html": one_file, ".htm": one_file, ".zip": site}


def export(output: Output, path: str, file: Path, runtime: Path | None) -> None:
    if not (write := _WRITERS.get(file.suffix.lower())):
        raise SetupError(f"The name {file} should end in .html, for one page, or in .zip, for a site.")
    EXPORT.check(file)
    games = _in_each_language(output, path)
    first = next(iter(games.values()))
    root = media_folder(locate(path), first)
    offers(first)  # it may have nothing to play
    warnings = [*pictures.faults(first, root), *theming.faults(first, root)]
    with TemporaryDirectory() as scratch:
        cache = cache_folder() or Path(scratch)
        pyodide = downloads.pyodide(cache, runtime)
        numpy, needs_numpy = None, any(first.content.every(Clock))
        try:
            numpy = downloads.numpy(cache, runtime) if needs_numpy else None
        except SetupError as error:
            warnings.append(f"This export has no bots, since those of a clock need NumPy. {error}")
    files = engine(pyodide, first.bundle.get("systems", []), numpy)
    languages = {code: _name_of(code) for code in games}
    editions = Editions(games, root, languages, has_bots=bool(numpy) or not needs_numpy)
    EXPORT.write(file, write(Contents(editions, files, notices(numpy))))

    for warning in warnings:
        output.say(f"{paint('warning', 'warning')}: {warning}")
    size = file.stat().st_size
    output.data(file=str(file), bytes=size, languages=list(games), warnings=warnings)
    output.say(f"Wrote {file}: {size / 1e6:.1f} MB, in {', '.join(languages.values())}.")


def _in_each_language(output: Output, path: str) -> dict[str, Game]:
    """With `--language`, in that one alone."""
    games = [load_game(output, path, for_players=True)]
    if not chosen_language() and is_source(source := locate(path)):
        games += [
            Game(compiled(output, path, show_warnings=False, language=code)) for code in po_files(source)
        ]
    return {game.bundle.get("language", "en"): game for game in games}


def _name_of(language: str) -> str:
    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(language, sep="-").get_display_name() or language
    return language
