"""Start a project's PO files or bring them up to date, and say how far each has come."""

from pathlib import Path

from ....compiler import Bundle, Diagnostic
from ....compiler.translation import Catalogue, translated, updated
from ....runtime import FileError, SetupError
from ....runtime.files import write_atomically
from ....runtime.kernel.text import harmless
from ...content import compiled, show_diagnostics
from ...output import FAULT, Output
from ...paths import locate, root_of
from ...translations import catalogue_in, language_of, po_file, po_files


def update_translations(output: Output, path: str, language: str | None) -> None:
    bundle, source = compiled(output, path, show_warnings=False, as_written=True), locate(path)
    options = [language] if language else list(po_files(source))
    if not options:
        raise SetupError("There is no translation yet. Start one with an option such as --language de.")
    reports: list[dict[str, object]] = []
    output.data(translations=reports)
    errors = [error for one in options for error in _update(output, bundle, one, source, reports)]
    show_diagnostics(output, errors, root_of(source))
    output.status = FAULT if errors else 0


def _update(
    output: Output, bundle: Bundle, option: str, source: Path, reports: list[dict[str, object]]
) -> list[Diagnostic]:
    """Returns the errors in the file."""
    file = po_file(source, option)
    old = catalogue_in(file, source) if file.exists() else Catalogue()
    if old.mistakes:
        output.say(f"{harmless(str(file))} is left as it is.")
        return old.mistakes
    language = language_of(option, old)
    text, progress = updated(bundle, old, language)
    if text != old.source.text:
        try:
            file.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise FileError(f"{file} cannot be written: {error.strerror}.") from None
        write_atomically(file, text)
    reports.append({"file": str(file), "language": language, **progress._asdict()})
    done, to_review, left = progress
    output.say(f"{harmless(str(file))}: {done} translated, {to_review} to review, {left} to do.")
    return translated(bundle, catalogue_in(file, source), language).errors
