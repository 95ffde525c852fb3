"""The worker's side of the talk with the page. `static/engine.js` lists the messages."""

import asyncio
import json
import os
import sys
import traceback
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from ...runtime import Game, Playthrough, QuestwrightError
from ...runtime.setup import GameRequest
from ...table.bots import play_bots
from ...table.room import Room
from ...table.seating import Link, Seating, begun, holders_of
from ...table.table import Table
from .art import PackedArt
from .pages import DevicePages, compiled_templates
from .storage import PageStorage

Message = dict[str, Any]

_BOTS_PAUSE = 1.0  # seconds


class _Line:
    """To one person, for as long as they hold the device."""

    def __init__(self, post: Callable[[Message], None]) -> None:
        self.requests: asyncio.Queue[str | None] = asyncio.Queue()
        self._post: Callable[[Message], None] | None = post

    def close(self) -> None:
        self._post = None  # what is still under way is not for the next person
        self.requests.put_nowait(None)

    async def receive(self) -> str | None:
        return await self.requests.get()

    async def send(self, news: dict[str, object]) -> None:
        if self._post:
            self._post({"kind": "news", "news": news})


class Device:
    def __init__(self, post: Callable[[str], None], before_bots: Callable[[], None]) -> None:
        self._post_text, self._before_bots = post, before_bots
        self._messages: asyncio.Queue[Message] = asyncio.Queue()
        self._line: _Line | None = None
        self._pause = _BOTS_PAUSE

    def hear(self, message: str) -> None:
        self._messages.put_nowait(json.loads(message))

    async def run(self) -> None:
        try:
            await self._play(await self._opened())
        except Exception:  # nobody reads a worker's log
            self._post({"kind": "fault", "text": traceback.format_exc()})

    def _post(self, message: Message) -> None:
        self._post_text(json.dumps(message))

    async def _opened(self) -> DevicePages:
        """The title page, until a game has been begun or opened."""
        while True:
            message = await self._messages.get()
            if message["kind"] == "edition":
                game, art = Game(message["bundle"], is_checked=True), PackedArt(**message["art"])
                continue
            try:
                if table := self._table_for(game, message):
                    return DevicePages(table, art)
            except QuestwrightError as error:
                self._post({"kind": "refusal", "text": str(error)})

    def _table_for(self, game: Game, message: Message) -> Table | None:
        os.chdir(mkdtemp())  # a message then names the file as the player knows it
        self._pause = message.get("pause", _BOTS_PAUSE)
        path = Path(message.get("name", "save.json"))
        if message["kind"] == "open":
            path.write_bytes(b64decode(message["save"]))
        storage = PageStorage(path, game.content.tr, self._post)
        playthrough = storage.read(game) if message["kind"] == "open" else _begun(game, message)
        if storage.losses and not message["accepts_losses"]:
            self._post({"kind": "losses", "text": storage.losses})
            return None
        storage.write(playthrough)
        return Table(game, Path(), playthrough, Seating(holders=holders_of(playthrough)), storage)

    async def _play(self, pages: DevicePages) -> None:
        if sys.platform == "emscripten":
            pages.templates.bytecode_cache = compiled_templates()
        room = Room(pages)
        self._post({"kind": "opened"})
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(play_bots(room, self._pause, self._before_bots))
            message: Message = {"kind": "hand over", "person": None}
            while True:
                people = pages.people()
                if message["kind"] == "request" and self._line:
                    self._line.requests.put_nowait(message["text"])
                elif message["kind"] == "hand over" and people[1:]:
                    self._hang_up()
                    self._post({"kind": "cover", "html": pages.cover(message["person"])})
                elif message["kind"] in ("hand over", "take"):
                    self._hang_up()
                    self._line = _Line(self._post)
                    number = people[0].number if message["person"] is None else message["person"]
                    tasks.create_task(room.welcome(self._line, Link("player", number)))
                message = await self._messages.get()

    def _hang_up(self) -> None:
        if self._line:
            self._line.close()
        self._line = None


def _begun(game: Game, setup: Message) -> Playthrough:
    people, bots = setup["people"], setup["bots"]
    seed = int(setup["seed"]) if setup["seed"] else None
    playthrough, _ = begun(game, GameRequest(setup["start"], setup["party"], people + bots, bots, seed))
    if not setup["keeps_secrets"]:
        playthrough.players = 1
    return playthrough
