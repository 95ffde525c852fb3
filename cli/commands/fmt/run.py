"""Format a project's files, and report on them."""

from pathlib import Path

from ....compiler import read_project
from ....compiler.project import SUFFIX
from ....dsl.formatter import format_source
from ....dsl.layout import parse
from ....runtime import FileError, SetupError
from ....runtime.files import uncollected, write_atomically
from ....runtime.kernel.text import harmless
from ...content import show_diagnostics
from ...output import FAULT, Output
from ...paths import locate, root_of


def format_project(output: Output, path: str, *, check: bool) -> None:
    output.data(changed=[], diagnostics=[])
    source = locate(path)
    if not source.is_dir() and source.suffix.lower() != SUFFIX:
        raise SetupError(f"{path} is no source. This command needs a {SUFFIX} file or its folder.")
    project, root = read_project(source), root_of(source)
    mistakes = [one for one in project.diagnostics if one.span.source.name.lower().endswith(SUFFIX)]
    changed = []
    with uncollected():
        for one in project.sources:
            file = root / one.name
            before = _as_saved(file)
            after = format_source(before)
            if after is None:
                mistakes += parse(one)[1]
            elif after != before:
                if not check:
                    write_atomically(file, after)
                changed.append(str(file))
                output.data(changed=changed)
                output.say(f"{'Would format' if check else 'Formatted'} {harmless(str(file))}")
    show_diagnostics(output, mistakes, root)
    for name in dict.fromkeys(one.span.source.name for one in mistakes):
        output.say(f"{harmless(str(root / name))} is left as it is.")
    if not changed and not mistakes:
        output.say("Nothing to change.")
    output.status = FAULT if mistakes or (check and changed) else 0


def _as_saved(file: Path) -> str:
    """Not as the compiler reads it, which composes accents: prose keeps its very characters."""
    try:
        return file.read_bytes().decode()
    except OSError as error:
        raise FileError(f"{file} cannot be read: {error.strerror}.") from None
