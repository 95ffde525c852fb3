"""`questwright new`."""

from pathlib import Path

import click

from ...output import Output, with_output

_KINDS = sorted(file.stem for file in (Path(__file__).parents[2] / "templates").glob("*.qw"))


@click.command()
@click.argument("name")
@click.option("--kind", type=click.Choice(_KINDS), default="mission", show_default=True)
@with_output
def command(output: Output, name: str, kind: str) -> None:
    """Start a project in a new folder."""
    from .run import create_project

    files = create_project(Path(name), kind)
    output.data(files=[str(file) for file in files])
    output.say(f"Created {files[0]}. Open it in any text editor. Then:\n")
    for command in ("validate", "test", "play"):
        output.say(
            f"  questwright {command} {click.format_filename(name) if ' ' not in name else repr(name)}"
        )
