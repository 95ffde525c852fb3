"""The commands. Each imports what it needs only when it runs, so that `--help` is instant."""

from pathlib import Path

import click

from .output import Output, with_output

PATH = click.argument("path")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="questwright")
def main() -> None:
    """Write tabletop scenarios, check them and play them.

    PATH is a .qw file, a project folder or the name of shipped content. `test` and `play` also take a bundle.

    New here? Try `questwright play tutorial`, then `questwright new my_mission`.
    """


@main.command()
@click.argument("name")
@click.option("--kind", type=click.Choice(["mission"]), default="mission", show_default=True)
@with_output
def new(output: Output, name: str, kind: str) -> None:
    """Start a project in a new folder."""
    from .scaffold import create_project

    files = create_project(Path(name), kind)
    output.data(files=[str(file) for file in files])
    output.say(f"Created {files[0]}. Open it in any text editor. Then:\n")
    for command in ("validate", "test", "play"):
        output.say(
            f"  questwright {command} {click.format_filename(name) if ' ' not in name else repr(name)}"
        )


@main.command()
@PATH
@with_output
def validate(output: Output, path: str) -> None:
    """Report every error and warning."""
    from .content import compiled

    compiled(output, path, always_sum_up=True)


@main.command("compile")
@PATH
@click.option(
    "-o",
    "--output",
    "file",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The bundle to write.",
)
@with_output
def compile_(output: Output, path: str, file: Path) -> None:
    """Validate, and write a bundle that needs nothing else to play."""
    from ..compiler import bundle_text
    from ..runtime.files import write_atomically
    from .content import compiled, refuse_source_file

    refuse_source_file(file, path)
    write_atomically(file, bundle_text(compiled(output, path)))
    output.data(bundle=str(file))
    output.say(f"Wrote {file}.")


@main.command()
@PATH
@with_output
def test(output: Output, path: str) -> None:
    """Run the `test` blocks."""
    from .testing import run_tests

    run_tests(output, path)


@main.command()
@PATH
@click.option("--start", metavar="NAME", help="What to play, where there is a choice.")
@click.option("--party", metavar="A,B", help="The hosts, in seat order.")
@click.option("--players", type=int, help="How many people share the keyboard. One player takes two hosts.")
@click.option("--seed", type=int, help="The same seed brings the same luck.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Save here after every move.")
@click.option(
    "--resume", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Go on with this save."
)
@click.option(
    "--resting-point", is_flag=True, help="If an edit broke the save, go on from the start of its round."
)
@with_output
def play(output: Output, path: str, **options: object) -> None:
    """Play in the terminal, or from moves on standard input."""
    from .terminal.launch import Options, launch

    launch(output, path, Options(**options))  # type: ignore[arg-type]
