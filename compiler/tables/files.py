"""Find and read the file that a source names."""

import posixpath
import re
from dataclasses import replace
from pathlib import Path

from ...dsl.diagnostics import Diagnostic, Source, Span
from ...runtime import FileError
from ...runtime.files import MEGABYTE, as_stored
from ...runtime.kernel.text import closest
from ..project import Project, read_source, size_of, source_from
from ..wording import one_of

CSV, WORKBOOKS, YAML = (".csv", ".tsv"), (".xlsx", ".ods"), (".yaml", ".yml")
_MOST_MEGABYTES = dict.fromkeys(CSV, 16) | dict.fromkeys(WORKBOOKS, 64) | dict.fromkeys(YAML, 4)
_SAVE_AS = 'in the spreadsheet, choose "Save As" and the type "CSV UTF-8"'
_QUOTED_NAME = re.compile(rf'"([^"\n]+(?:{"|".join(map(re.escape, _MOST_MEGABYTES))}))"', re.IGNORECASE)


def table_files(project: Project) -> list[Path]:
    """Every file that the source may name as a table, without compiling it."""
    names = {name for source in project.sources for name in _QUOTED_NAME.findall(source.text)}
    return [as_stored(project.folder, _path_of(name)) for name in sorted(names)] if project.folder else []


def _path_of(name: str) -> Path:
    return Path(posixpath.normpath(name.replace("\\", "/")))


def table_source(project: Project, name: str, sheet: str | None, span: Span) -> Source | Diagnostic:
    """The file's text, or why it cannot be had. `span` is where it is named."""

    def refusal(message: str, hint: str, replacement: str | None = None) -> Diagnostic:
        return Diagnostic("table-file", message, span, hint, replacement=replacement)

    suffix = Path(name).suffix.lower()
    if suffix not in _MOST_MEGABYTES:
        return refusal(f"a table is a {one_of(CSV + WORKBOOKS + YAML)} file", _SAVE_AS)
    if sheet is not None and suffix not in WORKBOOKS:
        return refusal(f"a `{suffix}` file has no sheets", "leave out `sheet` and its name")
    if project.folder is None:
        return refusal("this text is in no folder, so it has no tables", "save it beside the table first")
    found: list[Diagnostic] = []
    try:
        root, within = project.folder, _path_of(name)
        file = as_stored(root, within)
        if within.anchor or ".." in within.parts or not file.resolve().is_relative_to(root.resolve()):
            return refusal(f"`{name}` is outside the project's folder", "copy the table into the project")
        if not (file in project.unsaved or file.is_file()):
            guess = closest(
                name, [one.relative_to(root).as_posix() for one in file.parent.glob(f"*{suffix}")]
            )
            hint = f"did you mean `{guess}`?" if guess else "name it as seen from the project's folder"
            return refusal(f"there is no file called `{name}`", hint, guess and f'"{guess}"')
        if size_of(file, project.unsaved) > (most := _MOST_MEGABYTES[suffix]) * MEGABYTE:
            return Diagnostic("limit", f"a `{suffix}` table may have {most} MB", span, "split it up")
        if suffix in WORKBOOKS:
            return _sheet_source(file, root, sheet, span)
        source = read_source(file, root, project.unsaved, found)
    except (OSError, ValueError, RuntimeError, FileError) as error:
        reason = getattr(error, "strerror", None) or "that is no possible name for a file"
        return refusal(f"`{name}` cannot be read: {reason}", "check its name, and that it can be opened")
    return source or (replace(found[0], hint=_SAVE_AS) if suffix in CSV else found[0])


def _sheet_source(file: Path, root: Path, sheet: str | None, span: Span) -> Source | Diagnostic:
    from .workbooks import WorkbookError, sheet_as_csv

    try:
        text = sheet_as_csv(file.read_bytes(), file.suffix.lower(), sheet)
    except WorkbookError as error:
        return Diagnostic("table-file", str(error), span, error.hint)
    name = file.relative_to(root).as_posix()
    return source_from(name if sheet is None else f"{name}#{sheet}", text)


def is_a_sheet(source: Source) -> bool:
    """Its text is not what its file holds, so no editor can change it."""
    return bool(re.search(rf"(?i)({'|'.join(map(re.escape, WORKBOOKS))})(#|$)", source.name))
