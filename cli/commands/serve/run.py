"""`questwright serve`: begin or resume a game, print the links, and serve until interrupted."""

import asyncio
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from socket import socket
from typing import Any, NamedTuple

import click

from ....runtime import FileError, Game, Playthrough, SetupError
from ....runtime.kernel.text import harmless
from ....runtime.setup import GameRequest
from ....table import pictures, theming
from ....table.bots import play_bots
from ....table.seating import ONLOOKER, ORGANISER, Link, Seating, begun
from ....table.server import Chore, listen, origin_of, serve
from ....table.storage import Record, Storage
from ....table.table import Table
from ...autosaves import autosave_file
from ...cargo import media_folder
from ...content import load_game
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


class _Venue(NamedTuple):
    """A save that has been claimed, and a socket that listens."""

    options: ServeOptions
    storage: Storage
    record: Record | None
    listener: socket

    @property
    def port(self) -> int:
        return int(self.listener.getsockname()[1])

    @property
    def origin(self) -> str:
        return self.options.url or origin_of(self.listener)

    @property
    def is_local(self) -> bool:
        return ip_address(self.listener.getsockname()[0]).is_loopback and not self.options.url


class _Seat(NamedTuple):
    name: str
    label: str
    link: Link | None  # a bot has none


def open_table(output: Output, path: str, options: ServeOptions) -> None:
    source, secret = locate(path), None
    root = root_of(source)
    if options.save:
        refuse_source_name(options.save)
    options = replace(options, url=options.url and _origin(options.url))
    chores: list[Chore] = [partial(play_bots, pause=options.pause)]
    if options.watch:
        from ....table.watching import watch  # a bundle is played without the compiler
        from .watching import first_game, watcher_of

        chores.append(partial(watch, watcher=watcher_of(output, source)))
        if not (game := first_game(output, path, options.setup)):
            game, port, secret = _wait_for_a_game(output, source, options)
            options = replace(options, port=port)
    else:
        game = load_game(output, path, for_players=True)
        root = media_folder(source, game)
        for fault in (*pictures.faults(game, root), *theming.faults(game, root)):
            output.say(f"{paint('warning', 'warning')}: {harmless(fault)}")
    storage = Storage(options.save or autosave_file(source, game, None), game.content.tr)
    with _opened(storage, options) as venue:
        playthrough, seating, wishes = _resume_or_begin(output, game, storage, venue.record, options)
        seating = replace(seating, secret=secret or seating.secret)
        storage.write_record(Record(seating, venue.port, wishes))
        table = Table(game, root, playthrough, seating, storage, is_watched=options.watch)
        _announce(output, table.title, _seats(table), seating, venue)
        with suppress(KeyboardInterrupt):
            asyncio.run(serve(table, venue.listener, venue.origin, chores))
    output.say("\nThe game is saved. The same command goes on with it.")
    sys.exit(0)  # the JSON object has been printed


@contextmanager
def _opened(storage: Storage, options: ServeOptions) -> Iterator[_Venue]:
    with storage.claimed():
        storage.check_links()
        record = None if options.new else storage.read_record()
        with listen(options.host, _ports(options.port, record)) as listener:
            yield _Venue(options, storage, record, listener)


def _wait_for_a_game(output: Output, source: Path, options: ServeOptions) -> tuple[Game, int, str]:
    """With the port and the secret of the links that have been given out meanwhile."""
    from ....table.mending import until_mended
    from .watching import watcher_of

    storage = Storage(options.save or autosave_file(source, None, None))
    with _opened(storage, options) as venue:
        seating, port = venue.record.seating if venue.record else Seating(), venue.port
        _announce(output, "The game begins once the source is mended.", [], seating, venue)
        try_out = partial(begun, setup=options.setup)
        try:
            game = asyncio.run(until_mended(venue.listener, seating, watcher_of(output, source), try_out))
        except KeyboardInterrupt:
            sys.exit(0)
    return game, port, seating.secret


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


def _seats(table: Table) -> list[_Seat]:
    state, bots = table.state, table.playthrough.bots
    return [
        _Seat(seat, label, None if seat in bots else Link("player", holder))
        for seat, label, holder in zip(state.seats, state.labels, table.seating.holders, strict=False)
    ]


def _announce(output: Output, heading: str, seats: list[_Seat], seating: Seating, venue: _Venue) -> None:
    def address(link: Link | None) -> str | None:
        return link and venue.origin + seating.path(link)

    shared, organiser = address(ONLOOKER), address(ORGANISER)
    if output.is_json:
        links = {seat.name: address(seat.link) for seat in seats}
        output.data(table=shared, organiser=organiser, seats=links, save=str(venue.storage.path))
        output.data(labels={seat.name: seat.label for seat in seats})
        click.echo(json.dumps(output.fields, indent=1))
    rows = [
        ("Writer's page" if venue.options.watch else "Organiser, QR codes", organiser),
        ("Shared table", shared),
        *((harmless(seat.label), address(seat.link) or "a bot") for seat in seats),
    ]
    width = max(len(name) for name, _ in rows)
    output.say(f"\n{paint(harmless(heading), 'success' if seats else 'warning')}\n")
    output.say("\n".join(f"  {name:<{width}}  {link}" for name, link in rows))
    advice = "Only this computer can open these. For phones, add --host 0.0.0.0.\n" if venue.is_local else ""
    output.say(f"\n{advice}Press Ctrl+C to stop.")
