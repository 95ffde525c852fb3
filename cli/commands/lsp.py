"""`questwright lsp`."""

import click

from ..output import Output, with_output


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors always pass it
@with_output
def command(output: Output) -> None:
    """Serve an editor, on standard input and output."""
    from ...editor.server import serve

    serve()
