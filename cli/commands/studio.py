"""`questwright studio`."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import click

from ..output import Output, with_output


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), help="Otherwise the same as last time, or 8760.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@with_output
def command(output: Output, folder: Path | None, port: int | None, no_browser: bool) -> None:
    """Write, prove, play and publish in one window."""
    import asyncio
    import threading
    import webbrowser

    from ...studio.server import Studio
    from ...studio.starting import Offers
    from ..paths import SHIPPED
    from .new.offers import GAMES, KINDS

    offers = Offers(KINDS, {SHIPPED / name: about for name, about in GAMES.items()})
    with Studio(offers, port) as studio:
        url = studio.link_to(folder)
        if output.is_json:
            click.echo(json.dumps({"url": url}))
        output.say(f"The studio is open at\n\n  {url}\n")
        output.say("Leave this window open while you write. Ctrl+C closes the studio.")
        if not no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            asyncio.run(studio.serve())
    sys.exit(0)  # the JSON object has been printed
