"""A real `questwright serve` on loopback, and players that talk to it as a page does."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from html import unescape
from itertools import takewhile

from websockets.sync.client import connect


class Server:
    def __init__(self, path, folder, *options):
        self.command = [sys.executable, "-m", "questwright.cli", "serve", path, "--format", "json"]
        self.command += ["--port", 0, "--pause", 0, "--save", folder / "game.json", *options]
        self.errors = folder / "stderr.txt"
        self.start()

    def start(self, *options):
        with self.errors.open("a") as errors:
            command = [str(word) for word in (*self.command, *options)]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
        lines = takewhile(lambda line: line != "}\n", self.process.stdout)
        report = json.loads("".join(lines) + "}")
        self.table, self.organiser, self.seats = report["table"], report["organiser"], report["seats"]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        assert self.errors.read_text() == ""


class Client:
    """`traffic` is all that it has ever been sent."""

    def __init__(self, socket):
        self.socket, self.parts, self.story, self.traffic = socket, {}, "", ""
        self.receive()

    def receive(self):
        message = self.socket.recv(timeout=60)
        news = json.loads(message)
        self.traffic += unescape(message)
        self.revision = news["revision"]
        self.parts |= news["parts"]
        self.story = ("" if news["anew"] else self.story) + unescape(news["story"])
        return news

    def until(self, condition):
        for _ in range(1000):
            if condition():
                return
            self.receive()
        raise AssertionError("it never happened")

    def reply(self):
        while (reply := self.receive()["reply"]) is None:
            pass
        return " ".join(unescape(re.sub("<[^>]*>", "", reply)).split())

    def catch_up(self):
        self.socket.send("")
        self.reply()
        return self

    def ask(self, action, revision=None, **fields):
        """Why it was refused, or nothing."""
        revision = revision or self.catch_up().revision
        self.socket.send(json.dumps({"action": action, "revision": revision, "fields": fields}))
        return self.reply()

    def move(self, text, revision=None):
        return self.ask("move", revision, word=[text])

    def offered(self):
        return [
            unescape(move)
            for move in re.findall(r'<button name="word" value="([^"]*: [^"]*)"', self.parts["moves"])
        ]


@contextmanager
def client(link, **options):
    with connect(link.replace("http", "ws", 1), proxy=None, max_size=None, **options) as socket:
        yield Client(socket)
