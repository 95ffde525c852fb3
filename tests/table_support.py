"""A real `questwright serve` on loopback, and players that talk to it as a page does."""

import json
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from html import unescape
from itertools import takewhile

from PIL import Image
from websockets.sync.client import connect

from questwright.table.room import HEARTBEAT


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
        self.read_links()

    def read_links(self):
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
        """It gives up when the server has had nothing to say but heartbeats."""
        silences = 0
        while not condition():
            began = time.monotonic()
            self.receive()
            silences += time.monotonic() - began > HEARTBEAT / 2
            assert silences < 3, self.parts

    def reply(self):
        while (reply := self.receive()["reply"]) is None:
            pass
        text = " ".join(reply["question"] or ()) or unescape(re.sub("<[^>]*>", "", reply["refusal"]))
        return " ".join(text.split())

    def catch_up(self):
        self.socket.send("")
        self.reply()
        return self

    def ask(self, action, revision=None, **fields):
        """Why it was refused, or what it asks first, or nothing."""
        revision = revision or self.catch_up().revision
        self.socket.send(json.dumps({"action": action, "revision": revision, "fields": fields}))
        return self.reply()

    def move(self, text, revision=None):
        return self.ask("move", revision, word=[text], agreed=[])

    def offered(self):
        return [
            unescape(move)
            for move in re.findall(r'<button name="word" value="([^"]*: [^"]*)"', self.parts["moves"])
        ]


@contextmanager
def client(link, **options):
    with connect(link.replace("http", "ws", 1), proxy=None, max_size=None, **options) as socket:
        yield Client(socket)


# Every text of the writer's that can reach a page carries this.
MARKUP = "<img src=x onerror=alert(1)>'&amp;"

CELLAR = f"""
mission cellar "Cellar {MARKUP}":
  hosts: ada, bo, cy
  attributes: wits
  fate: luck
  map: hall
  prologue:
    > Down we go. **{MARKUP}**

deck luck:
  cards: 0, +1

host ada "Ada {MARKUP}":
  azrak: 6
  attributes: wits 2
  goal "Ada wants the spoons.":
    reached: false

host bo "Bo":
  azrak: 6
  attributes: wits 2

host cy "Cy":
  azrak: 6
  attributes: wits 2

item lamp "Lamp {MARKUP}":
  picture: "lamp.png"
  > It smokes. {MARKUP}

item rope "Rope"

item crown "Hidden crown":
  picture: "crown.png"

ending out "Out {MARKUP}":
  result: win

location hall "Hall {MARKUP}":
  card A:
    > A hall.
  card B "Chest {MARKUP}":
    > The lid is carved with herons.
    take lamp, rope
    may "Sniff {MARKUP}":
      > Camphor.
  card C "Door":
    > The lock has letters.
    ask "Which word {MARKUP}":
      clue: crown
      answer "salt, \\"fine\\"":
        take crown
        end out
  card D "Shelf":
    > Only dust.
    check wits 2 "Blow {MARKUP}":
      pass: gain 1 azrak
"""
OPENING = ["ada: go hall", "ada: read B", "bo: read D"]


def write_cellar(folder):
    (folder / "cellar").mkdir()
    (folder / "cellar" / "cellar.qw").write_text(CELLAR, encoding="utf-8")
    for name, colour in (("lamp", "gold"), ("crown", "purple")):
        Image.new("RGB", (8, 8), colour).save(folder / "cellar" / f"{name}.png")
    return folder / "cellar"


def quickly_drawn(project, folder):
    """A copy whose drawings are blank but keep their shapes: a table takes seconds to draw the real ones."""
    if not any(project.glob("art/*.svg")):
        return project
    copy = shutil.copytree(project, folder / project.name)
    for file in copy.glob("art/*.svg"):
        opening, *_ = file.read_text("utf-8").partition(">")
        file.write_text(f"{opening}/>", "utf-8")
    return copy
