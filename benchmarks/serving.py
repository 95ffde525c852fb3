"""A move at the table, against the round trip of a bare starlette handler on the same server.

The time runs from sending a move until all four seats have their new pages, and includes saving the game to
disk. It is wall time, so the two are measured turn about, and each figure is a median.
"""

import json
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

from .content import SEATS, players_moves, random_game
from .measure import QUESTWRIGHT, Matchup

MOST_MOVES, GOAL = 300, 50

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


def serve_command(path: Path, seed: int, folder: str) -> list[object]:
    options = ["--players", SEATS, "--seed", seed, "--port", 0, "--save", Path(folder, "game.json")]
    return [*QUESTWRIGHT, "serve", path, *options, "--format", "json"]


class Guests:
    """A connection for each seat of a server, from what it has printed."""

    def __init__(self, printed: Iterator[str], stack: ExitStack) -> None:
        links = json.loads("".join(takewhile(lambda line: line != "}\n", printed)) + "}")["seats"]
        self.seats = {
            seat: stack.enter_context(connect(link.replace("http", "ws", 1), proxy=None, max_size=None))
            for seat, link in links.items()
        }
        (self.revision,) = {next_revision(socket, "") for socket in self.seats.values()}

    def play(self, move: str) -> None:
        """Returns when every seat has its new page."""
        request = {"action": "move", "revision": self.revision, "fields": {"word": [move]}}
        self.seats[move.partition(":")[0]].send(json.dumps(request))
        (self.revision,) = {next_revision(socket, self.revision) for socket in self.seats.values()}


def next_revision(socket: ClientConnection, known: str) -> str:
    while (news := json.loads(socket.recv(timeout=60)))["revision"] == known:
        assert not news["reply"], news["reply"]
    return str(news["revision"])


def round_trip(bare: HTTPConnection) -> float:
    began = time.perf_counter()
    bare.request("GET", "/")
    bare.getresponse().read()
    return time.perf_counter() - began


def timed(path: Path, seed: int, bare: HTTPConnection) -> Matchup:
    game = compile_path(path).game()
    rules = game.main_playables()[0]
    ours, theirs = [], []
    with ExitStack() as stack:
        command = serve_command(path, seed, stack.enter_context(tempfile.TemporaryDirectory()))
        guests = Guests(stack.enter_context(output_of(*command, "--start", rules.name)), stack)
        for move in players_moves(random_game(game, seed, MOST_MOVES, rules.name)):
            began = time.perf_counter()
            guests.play(move)
            ours.append(time.perf_counter() - began)
            theirs += [round_trip(bare) for _ in range(5)]
    return Matchup(
        f"A move reaches four seats: {path.name} ({rules.system}), {len(ours)} moves",
        f"{median(ours) * 1000:.1f} ms, {median(ours) / median(theirs):.0f} round trips",
        f"bare starlette {median(theirs) * 1000:.2f} ms; {GOAL} of those",
        GOAL * median(theirs) / median(ours),
        1,
    )


def rows(seed: int) -> Iterator[Matchup]:
    with output_of(sys.executable, "-c", _BARE) as lines:
        bare = HTTPConnection("127.0.0.1", int(next(lines)))
        for manifest in sorted(Path(missions.__file__).parent.glob("*/questwright.yaml")):
            yield timed(manifest.parent, seed, bare)
