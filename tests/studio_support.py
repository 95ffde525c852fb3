"""A real `questwright studio` on loopback, with a home of its own."""

import json
import os
import subprocess
import sys

import httpx
from browsers import comes_true


class Studio:
    def __init__(self, home, *arguments, settings=None):
        self.settings = settings or {}
        self.command = [sys.executable, "-m", "questwright.cli", "studio", *map(str, arguments)]
        self.command += ["--port", "0", "--no-browser", "--format", "json"]
        self.home, self.errors = home, home / "stderr.txt"
        self.start()

    def start(self):
        places = dict.fromkeys(
            ("HOME", "XDG_CONFIG_HOME", "APPDATA", "USERPROFILE", "TMPDIR"), str(self.home)
        )
        with self.errors.open("a") as errors:
            self.process = subprocess.Popen(
                self.command, stdout=subprocess.PIPE, stderr=errors, env=os.environ | places | self.settings
            )
        self.url = json.loads(self.process.stdout.readline())["url"]
        self.origin, self.root = ("/".join(self.url.split("/")[:count]) for count in (3, 4))

    def open(self, folder):
        """The link to a project's window."""
        return f"{self.root}/{post(f'{self.root}/open', folder=str(folder))}"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()
        assert self.errors.read_text() == ""


def post(link, **fields):
    return httpx.post(link, content=json.dumps(fields), timeout=120, trust_env=False).json()


def eventually(condition):
    """Only a test that fails waits for long."""
    assert comes_true(condition, seconds=60), "It never came to that."
