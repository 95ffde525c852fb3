"""`questwright compile`."""

from pathlib import Path

import click

from ..options import file_option, language_option
from ..output import Output, paint, with_output


@click.command()
@click.argument("path")
@file_option("The bundle to write.")
@language_option
@with_output
def command(output: Output, path: str, file: Path) -> None:
    """Validate, and write a bundle that needs nothing else to play."""
    from ...compiler import bundle_text
    from ...runtime.cargo import laden_text
    from ...runtime.kernel.text import harmless
    from ..cargo import cargo_of
    from ..content import compiled
    from ..paths import locate, root_of
    from ..products import COMPILED

    text = bundle_text(bundle := compiled(output, path))
    files, left_behind = cargo_of(bundle, text, root_of(locate(path)))
    COMPILED.write(file, laden_text(text, files))
    output.data(bundle=str(file), files=sorted(files), left_behind=left_behind)
    for name in left_behind:
        advice = "Name it as seen from the project's folder."
        output.say(f"{paint('warning', 'warning')}: The bundle cannot carry {harmless(name)}. {advice}")
    count = f"{len(files):,} file{'s' * (len(files) > 1)}"
    output.say(f"Wrote {file}, which carries {count} of the project." if files else f"Wrote {file}.")
