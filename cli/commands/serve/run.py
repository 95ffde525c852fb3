"""`questwright serve`: begin or resume a game, print the links, and serve until interrupted."""

import asyncio
import json
import re
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import click

from ....runtime import FileError, Game, Playthrough, SetupError
from ....runtime.kernel.text import harmless
from ....runtime.setup import GameRequest
from ....table import pictures
from ....table.bots import play_bots
from ....table.seating import ONLOOKER, ORGANISER, Link, Seating, begun
from ....table.server import Chore, listen, origin_of, serve
from ....table.storage import Record, Storage
from ....table.table import Table
from ...autosaves import autosave_file
from ...content import load_game
from ...options import chosen_language
from ...output import Output, paint
from ...paths import locate, root_of
from ...products import refuse_source_name

USUAL_PORT = 8765


@dataclass(frozen=True)
class ServeOptions:
    setup: GameRequest
    host: str
    port: int | None
    url: str | None
    save: Path | None
    new: bool
    watch: bool
    pause: float


def open_table(output: Output, path: str, options: ServeOptions) -> None:
    game, source = load_game(output, path, for_players=True), locate(path)
    if options.watch and source.is_file() and source.suffix.lower() != ".qw":
        raise SetupError(f"{path} is a bundle. --watch needs the source: a .qw file or its folder.")
    if options.save:
        refuse_source_name(options.save)
    url = _origin(options.url) if options.url else None
    storage = Storage(options.save or autosave_file(source, game, None), game.content.tr)
    with ExitStack() as held:
        held.enter_context(storage.claimed())
        storage.check_links()
        record = None if options.new else storage.read_record()
        listener = held.enter_context(listen(options.host, _ports(options.port, record)))
        host, port = listener.getsockname()[:2]
        playthrough, seating, wishes = _resume_or_begin(output, game, storage, record, options)
        storage.write_record(Record(seating, port, wishes))
        table = Table(game, root_of(source), playthrough, seating, storage, is_watched=options.watch)
        origin = url or origin_of(listener)
        for fault in pictures.faults(game, table.root):
            output.say(f"{paint('warning', 'warning')}: {harmless(fault)}")
        _announce(output, table, origin, is_local=ip_address(host).is_loopback and not url)
        with suppress(KeyboardInterrupt):
            asyncio.run(serve(table, listener, origin, _chores(source, options)))
    output.say("\nThe game is saved. The same command goes on with it.")
    sys.exit(0)  # the JSON object has been printed


def _chores(source: Path, options: ServeOptions) -> list[Chore]:
    chores: list[Chore] = [partial(play_bots, pause=options.pause)]
    if options.watch:
        from ....compiler import Compilation, Project, compile_project  # a bundle is played without it
        from ....table.watching import watch
        from ...translations import in_its_own_language, in_language

        language = chosen_language()

        def compile_(project: Project) -> Compilation:
            compilation = compile_project(project)
            return (
                in_language(compilation, source, language, for_players=True)
                if language
                else in_its_own_language(compilation)
            )

        chores.append(partial(watch, source=source, compile_=compile_))
    return chores


def _origin(url: str) -> str:
    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]+)?/?", url, re.ASCII | re.IGNORECASE):
        raise SetupError("--url is a server's address and no more, as in http://study.local:8765.")
    origin = url.lower().removesuffix("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")  # as a browser names it


def _ports(asked: int | None, record: Record | None) -> list[int]:
    """The links of a game that goes on should stay as they were."""
    if asked is None:
        return [record.port] if record else [USUAL_PORT, 0]
    return [record.port, 0] if record and not asked else [asked]


def _resume_or_begin(
    output: Output, game: Game, storage: Storage, record: Record | None, options: ServeOptions
) -> tuple[Playthrough, Seating, dict[str, Any]]:
    earlier = record.options if record else options.setup.wishes
    changed = {name: value for name, value in options.setup.wishes.items() if earlier.get(name) != value}
    if storage.has_game and not options.new:
        try:
            playthrough = storage.read(game)
        except FileError as error:
            if not changed:
                raise FileError(f"{error} It is left as it is; --new begins another game.") from None
        else:
            if changed.items() <= GameRequest.of(playthrough).wishes.items():
                if storage.losses:
                    output.data(losses=storage.losses)
                    output.say(f"{paint('warning', 'warning')}: {harmless(storage.losses)}")
                    output.say("Nothing is lost yet. The organiser's page asks whether to go on.")
                else:
                    output.say("Going on with the saved game. --new begins another.")
                return playthrough, record.seating if record else Seating(), earlier
    playthrough, holders = begun(game, options.setup)
    if storage.has_game:
        output.say(f"The earlier game is kept as {storage.keep_a_copy()}.")
        storage.losses = ""
    storage.write(playthrough)
    return playthrough, Seating(holders=holders), options.setup.wishes


def _announce(output: Output, table: Table, origin: str, *, is_local: bool) -> None:
    state, seating = table.state, table.seating
    links = {
        seat: None if seat in table.playthrough.bots else origin + seating.path(Link("player", holder))
        for seat, holder in zip(state.seats, seating.holders, strict=False)
    }
    shared, organiser = origin + seating.path(ONLOOKER), origin + seating.path(ORGANISER)
    if output.is_json:
        output.data(table=shared, organiser=organiser, seats=links, save=str(table.storage.path))
        click.echo(json.dumps(output.fields, indent=1))
    rows = [
        ("Writer's page" if table.is_watched else "Organiser, QR codes", organiser),
        ("Shared table", shared),
        *(
            (harmless(label), link or "a bot")
            for label, link in zip(state.labels, links.values(), strict=True)
        ),
    ]
    width = max(len(name) for name, _ in rows)
    output.say(f"\n{paint(harmless(table.title), 'success')}\n")
    output.say("\n".join(f"  {name:<{width}}  {link}" for name, link in rows))
    advice = "Only this computer can open these. For phones, add --host 0.0.0.0.\n" if is_local else ""
    output.say(f"\n{advice}Press Ctrl+C to stop.")
