"""The worker of the game: it serves the writer's page of the table, and does what the pane around that asks.

It has a port of its own, which is never sent the studio's key, and answers only to the writer's link.
"""

import asyncio
import secrets
import sys
from pathlib import Path
from threading import Thread
from typing import Any

from markupsafe import Markup
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from ...analysis.approaches import Approach, approach, from_the_start, title_at
from ...compiler.project import source_from
from ...runtime import Game, Place, QuestwrightError
from ...runtime.kernel.moves import count_players_moves
from ...runtime.language import SYSTEMS
from ...runtime.origins import Phrases, PlacingLinker, nodes_at
from ...table.app import HEADERS, make_app
from ...table.bots import play_bots
from ...table.pages import Pages
from ...table.project_art import ProjectArt
from ...table.room import Room
from ...table.seating import ORGANISER, Link
from ...table.server import listen as listen_on
from ...table.server import origin_of, web_server
from .rehearsal import Rehearsal
from .working import game_as_saved, listen, tell, trouble

_FRAMED = Path(__file__).parent.parent / "static" / "panes" / "framed"
_HEAD = Markup(
    '<link rel="stylesheet" href="/framed/framed.css">'
    '<script type="module" src="/framed/framed.js" data-studio="{}"></script></head>'
)
_REPLAY = "the replay"  # as the name of a source
_BOTS_PAUSE = 0.4


class _FramedPages(Pages):
    studio = ""

    def whole(self, link: Link) -> str:
        return super().whole(link).replace("</head>", str(_HEAD.format(self.studio)), 1)


class Stage:
    def __init__(self, scratch: Path, studio: str, tasks: asyncio.TaskGroup) -> None:
        self._scratch, self._studio, self._tasks = scratch, studio, tasks
        self._table: Rehearsal | None = None
        self._pasted = ""  # the test that is being shown, if it is not in the text
        self._faulty: object = None  # the bundle in which that test showed a fault
        self.waiting: asyncio.Queue[dict[str, Any]] = asyncio.Queue()

    async def serve(self) -> None:
        while asked := await self.waiting.get():
            try:
                news = await self._carry_out(asked)
            except QuestwrightError as error:
                news = trouble(error)
            if self._table:
                self._room.ring()
            tell({"id": asked["id"], **news, "game": self._standing()})

    async def _carry_out(self, asked: dict[str, Any]) -> dict[str, object]:
        if not (table := self._table):
            table = self._open(await _compiled())
            if asked["do"] == "load":
                return {}
        table.catch_up()
        match asked:
            case {"do": "load"}:
                await self._load(table)
            case {"do": "restart"}:
                table.place(
                    from_the_start(table.game, table.opening._replace(seed=secrets.randbits(32))), (), ""
                )
            case {"do": "begin", "file": str(file), "line": int(line)}:
                await self._load(table)
                return await self._begin(table, Place(file, line))
            case {"do": "replay", "test": str(test)}:
                await self._replay(table, test, 0)
                self._faulty = table.game.bundle
            case {"do": "step", "to": int(step)}:
                table.step_to(step)
                return {"turnTo": {}}
            case {"do": "find", "text": str(text), "offset": int() | None as offset, "near": near}:
                place = Phrases(table.game).place_of(text, offset, near and Place(near["file"], near["line"]))
                return {"place": place and place._asdict()}
        return {}

    async def _load(self, table: Rehearsal) -> None:
        if table.replay and self._pasted:
            await self._replay(table, self._pasted, table.replay.step)
            if table.replay and table.game.bundle != self._faulty:
                table.replay.title = "The way into a fault, as it was before your last change"
            return None
        game = await _compiled()
        table.catch_up()
        if game.bundle == table.game.bundle:
            return None
        if table.replay and (same := [test for test in game.tests if test.title == table.replay.title]):
            return table.show(game, same[0], table.replay.step)
        return table.go_on_with(game)

    async def _replay(self, table: Rehearsal, test: str, step: int) -> None:
        game = await _compiled()
        try:
            both = await _compiled(test)
        except QuestwrightError:
            table.go_on_with(game)
            table.lapse = "The replay no longer fits the text."
            return
        for one in both.tests:
            if one.place.file == _REPLAY:
                table.show(both, one, step)
        self._pasted = test

    async def _begin(self, table: Rehearsal, place: Place) -> dict[str, object]:
        game, places = table.game, [node.place for node in nodes_at(table.game, place)]
        for test in game.tests:
            if test.place in places:
                table.show(game, test)
                self._pasted = ""
                return {}
        if not (title := title_at(game, place)):
            return {"remark": "Nothing is played at this line. Put the cursor in a card, a scene or a test."}
        found = await asyncio.to_thread(approach, game, place, table.opening, self.waiting.empty)
        if not self.waiting.empty():
            return {}
        if not found:
            return {"remark": f"No way to “{title}” was found in a short search, so the game is as it was."}
        table.place(found.opening, found.moves, _account(found))
        named = [node for node in nodes_at(game, place) if "name" in node][-1]
        lines = [node.line for node in named.walk() if node.file == place.file]
        return {"turnTo": {"file": place.file, "first": min(lines), "last": max(lines)}}

    def _open(self, game: Game) -> Rehearsal:
        table = Rehearsal(game, self._scratch)
        listener, art = listen_on("127.0.0.1", [0]), ProjectArt(table)
        pages = _FramedPages(table, art, origin_of(listener))
        pages.studio = self._studio
        pages.page_of(SYSTEMS[table.state.stage.system])
        self._table, self._room = table, Room(pages)
        app = make_app(self._room, art)
        app.router.routes.insert(0, Mount("/framed", StaticFiles(directory=_FRAMED)))
        framing = f"frame-ancestors {self._studio}"
        headers = [(name, value.replace("frame-ancestors 'none'", framing)) for name, value in HEADERS]
        self._tasks.create_task(web_server(app, headers).serve([listener]))
        self._tasks.create_task(play_bots(self._room, _BOTS_PAUSE))
        self._tasks.create_task(self._report())
        return table

    async def _report(self) -> None:
        with self._room.bell() as bell:
            while await bell.wait():
                bell.clear()
                tell({"game": self._standing()})

    def _standing(self) -> dict[str, object] | None:
        if not (table := self._table):
            return None
        table.catch_up()
        replay = table.replay
        return {
            "url": self._room.pages.origin + table.seating.path(ORGANISER),
            "revision": table.revision,
            "account": table.account,
            "caution": _caution(table),
            "lapse": table.lapse,
            "held": table.held if table.account else [],
            "replay": replay
            and {
                "title": replay.title,
                "step": replay.step,
                "steps": len(replay.ends) - 1,
                "move": replay.last_move,
                "failure": replay.failure,
            },
        }


async def _compiled(test: str = "") -> Game:
    more = [source_from(_REPLAY, test)] * bool(test)
    return await asyncio.to_thread(game_as_saved, *more, linking=PlacingLinker)


def _account(found: Approach) -> str:
    """How the game came to be there."""
    moves = count_players_moves(found.moves)
    draws, missed = len(found.moves) - moves, f"No way to “{found.missed}” was found. " * bool(found.missed)
    if moves:
        way = f"The studio played {moves} move{'s' * (moves > 1)} from the start to “{found.goal}”"
    else:
        way = f"A new game comes straight to “{found.goal}”"
    return f"{missed}{way}{', choosing each draw' if draws else ''}."


def _caution(table: Rehearsal) -> str:
    """Whatever makes it a game that players may never have."""
    game, unreal = table.game, "Real play did not lead here"
    if table.is_staged:
        return f"{unreal}: the test sets values with “given”."
    if location := game.content.things.get(table.opening.revealed):
        return f"{unreal}: no way to “{location.label}” was found, so it was put on the map."
    if (first := game.playable(table.opening.start)) not in game.main_playables():
        return f"{unreal}: all before “{first.label}” is skipped."
    return ""


async def _main(scratch: str, studio: str) -> None:
    async with asyncio.TaskGroup() as tasks:
        stage = Stage(Path(scratch), studio, tasks)
        loop = asyncio.get_running_loop()

        def hear(asked: dict[str, Any]) -> None:
            loop.call_soon_threadsafe(stage.waiting.put_nowait, asked)

        Thread(target=listen, args=(hear,), daemon=True).start()
        await stage.serve()


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
