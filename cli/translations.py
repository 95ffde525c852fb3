"""Find a project's PO files, and compile with one."""

import os
import re
from pathlib import Path

from ..compiler import Compilation
from ..compiler.project import check_inside
from ..compiler.translation import Catalogue, read_catalogue, translated, with_rules_in
from ..runtime import SetupError
from ..runtime.kernel.phrasebook import is_spoken
from ..runtime.kernel.text import listed
from .paths import root_of

FOLDER = "translations"
SUFFIX = ".po"

_LANGUAGE = re.compile(r"[a-z]{2,3}([-_][a-z0-9]{2,8})*", re.IGNORECASE)


def po_files(source: Path) -> dict[str, Path]:
    """By language: `translations/de.po` in a folder, or `ford.de.po` beside `ford.qw`."""
    model = _usual_file(source, "")
    prefix = model.name.removesuffix(SUFFIX)
    files = sorted(file for file in model.parent.glob(f"*{SUFFIX}") if file.name.startswith(prefix))
    codes = {file.stem.removeprefix(prefix): file for file in files}
    return {_tag(code): file for code, file in codes.items() if _LANGUAGE.fullmatch(code)}


def po_file(source: Path, language: str) -> Path:
    """The file that `--language` means, whether or not it exists."""
    if language.lower().endswith(SUFFIX):
        return Path(language)
    if not _LANGUAGE.fullmatch(language):
        raise SetupError(f"`{language}` is no language code. Write one such as de, fr or pt-BR.")
    file = po_files(source).get(_tag(language)) or _usual_file(source, _tag(language))
    check_inside(root_of(source), file)
    return file


def catalogue_in(file: Path, source: Path) -> Catalogue:
    return read_catalogue(file, Path(os.path.relpath(file, root_of(source))).as_posix())


def language_of(option: str, catalogue: Catalogue) -> str:
    """Where `--language` names a file, its header says the language, or else its name."""
    for code in (option, catalogue.po.metadata.get("Language", ""), Path(option).stem.rpartition(".")[2]):
        if _LANGUAGE.fullmatch(code):
            return _tag(code)
    raise SetupError(f"{option} does not say its language. Give it a name such as de.po.")


def in_language(
    compilation: Compilation, source: Path, language: str, *, for_players: bool = False
) -> Compilation:
    """`for_players`, the rules alone will do where the project has no translation."""
    file = po_file(source, language)
    if compilation.bundle is None:
        return compilation
    if not file.exists():
        is_its_own = _tag(language) == _tag(compilation.bundle.get("language", "en"))
        if is_its_own or (for_players and _LANGUAGE.fullmatch(language) and is_spoken(language)):
            return Compilation(compilation.diagnostics, with_rules_in(compilation.bundle, _tag(language)))
        others = f" There is {listed(known)}." if (known := po_files(source)) else ""
        raise SetupError(f"There is no translation {file}.{others} `questwright translate` starts one.")
    catalogue = catalogue_in(file, source)
    result = translated(compilation.bundle, catalogue, language_of(language, catalogue))
    return Compilation(compilation.diagnostics + result.diagnostics, result.bundle)


def _usual_file(source: Path, code: str) -> Path:
    if source.is_dir():
        return source / FOLDER / f"{code}{SUFFIX}"
    return source.with_name(f"{source.stem}.{code}{SUFFIX}")


def _tag(code: str) -> str:
    """`pt_br` as `pt-BR`."""
    first, *rest = re.split("[-_]", code)
    return "-".join([first.lower(), *(part.upper() if len(part) == 2 else part.title() for part in rest)])
