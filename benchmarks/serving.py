"""A move at the table, against the round trip of a bare starlette handler on the same server.

The time runs from sending a move until all four seats have their new pages, and includes saving the game to
disk. It is wall time, so the two are measured turn about, and each figure is a median.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from itertools import takewhile
from pathlib import Path
from statistics import median

from websockets.sync.client import ClientConnection, connect

from questwright import missions
from questwright.compiler import compile_path
from questwright.runtime import CHANCE, Game, Move, Playthrough

from .measure import QUESTWRIGHT, Row

SEATS, MOST_MOVES, GOAL = 4, 300, 50

_BARE = """
import socket, uvicorn
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route
async def handler(request):
    return PlainTextResponse("ok")
listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(listener.getsockname()[1], flush=True)
app = Starlette(routes=[Route("/", handler)])
uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_keep_alive=600)).run([listener])
"""


@contextmanager
def output_of(*command: object) -> Iterator[Iterator[str]]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield iter(process.stdout or ())
        finally:
            process.kill()


def random_game(game: Game, name: str, seed: int) -> list[Move]:
    playthrough, rng = Playthrough(game.start(players=SEATS, seed=seed, name=name)), random.Random(seed)
    for _ in range(MOST_MOVES):
        if moves := playthrough.state.moves():
            playthrough.play(rng.choice(moves))
    return [move for move, _ in playthrough.moments if move and move.seat != CHANCE]


def next_revision(socket: ClientConnection, known: str) -> str:
    while (news := json.loads(socket.recv(timeout=60)))["revision"] == known:
        assert not news["reply"], news["reply"]
    return str(news["revision"])


def round_trip(bare: HTTPConnection) -> float:
    began = time.perf_counter()
    bare.request("GET", "/")
    bare.getresponse().read()
    return time.perf_counter() - began


def timed(path: Path, seed: int, bare: HTTPConnection) -> Row:
    game = compile_path(path).game()
    rules = game.main_playables()[0]
    ours, theirs, revision = [], [], ""
    with ExitStack() as stack:
        save = Path(stack.enter_context(tempfile.TemporaryDirectory()), "game.json")
        options = ["--players", SEATS, "--seed", seed, "--port", 0, "--save", save, "--format", "json"]
        lines = stack.enter_context(output_of(*QUESTWRIGHT, "serve", path, "--start", rules.name, *options))
        links = json.loads("".join(takewhile(lambda line: line != "}\n", lines)) + "}")["seats"]
        seats = {
            seat: stack.enter_context(connect(link.replace("http", "ws", 1), proxy=None))
            for seat, link in links.items()
        }
        (revision,) = {next_revision(socket, revision) for socket in seats.values()}
        for move in random_game(game, rules.name, seed):
            request = json.dumps({"action": "move", "revision": revision, "fields": {"word": [str(move)]}})
            began = time.perf_counter()
            seats[move.seat].send(request)
            (revision,) = {next_revision(socket, revision) for socket in seats.values()}
            ours.append(time.perf_counter() - began)
            theirs += [round_trip(bare) for _ in range(5)]
    return Row(
        f"A move reaches four seats: {path.name} ({rules.system}), {len(ours)} moves",
        f"{median(ours) * 1000:.1f} ms, {median(ours) / median(theirs):.0f} round trips",
        f"bare starlette {median(theirs) * 1000:.2f} ms; {GOAL} of those",
        GOAL * median(theirs) / median(ours),
        1,
    )


def rows(seed: int) -> Iterator[Row]:
    with output_of(sys.executable, "-c", _BARE) as lines:
        bare = HTTPConnection("127.0.0.1", int(next(lines)))
        for manifest in sorted(Path(missions.__file__).parent.glob("*/questwright.yaml")):
            yield timed(manifest.parent, seed, bare)
