"""The browsers that tests drive, each as a `Tab`, and what a test does where one is missing.

Playwright drives only its own builds of Firefox and WebKit, so Debian's are driven by WebDriver.
"""

import itertools
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Optimising Pyodide would take longer than a test plays with it.
UNOPTIMISED = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"
PATIENCE = 120  # seconds. Only a test that fails waits for so long

# It looks up no name, and so reaches nothing but the addresses that a test gives it.
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}


def needs(*programs):
    """Skips a test unless these are on the PATH. With CI set it fails instead."""
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(
        bool(missing) and not os.environ.get("CI"), reason=f"needs {missing} on the PATH"
    )


def comes_true(condition, seconds=PATIENCE, pause=0.05):
    """What it then gives, or None."""
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(pause)
    return result or None


def launch_chromium(playwright, program=None, options=()):
    path = program or shutil.which("chromium")
    return playwright.chromium.launch(
        executable_path=path, args=[*QUIET, UNOPTIMISED, *options], timeout=PATIENCE * 1_000
    )


@contextmanager
def page_in(browser, width=390, height=720, **options):
    """It may not throw."""
    page, faults = browser.new_page(viewport={"width": width, "height": height}, **options), []
    page.set_default_timeout(PATIENCE * 1_000)
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    assert faults == []


@contextmanager
def chromium_page(width=390, height=720, options=(), **of_the_page):
    with (
        sync_playwright() as playwright,
        page_in(launch_chromium(playwright, options=options), width, height, **of_the_page) as page,
    ):
        yield page


@contextmanager
def running(command, **options):
    """A program, which ends with all that it has started."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, start_new_session=True, **quiet | options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def click_at(x, y):
    steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
    steps += [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


class ChromiumTab:
    """A tab has `open`, `reload`, `click`, and `run` for a JavaScript function of plain data."""

    def __init__(self, page):
        self.page, self.open, self.run, self.click = page, page.goto, page.evaluate, page.mouse.click
        self.reload = page.reload


class FirefoxTab:
    """By WebDriver BiDi."""

    def __init__(self, connection):
        self._connection, self._numbers = connection, itertools.count()
        self._ask("session.new", capabilities={})
        self._context = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def _ask(self, method, **params):
        number = next(self._numbers)
        self._connection.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._connection.recv(PATIENCE))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", context=self._context, viewport=size)

    def open(self, link):
        self._ask("browsingContext.navigate", context=self._context, url=link, wait="complete")

    def reload(self):
        self._ask("browsingContext.reload", context=self._context, wait="complete")

    def run(self, function, argument=None):
        code = f"JSON.stringify(({function})({json.dumps(argument)}) ?? null)"
        target = {"context": self._context}
        outcome = self._ask("script.evaluate", expression=code, target=target, awaitPromise=False)
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def click(self, x, y):
        self._ask("input.performActions", context=self._context, actions=click_at(x, y))


class WebKitTab:
    """By classic WebDriver."""

    def __init__(self, driver):
        self._driver = driver
        self._session = f"/session/{self._ask('/session', capabilities={})['sessionId']}"

    def _ask(self, path, **body):
        response = self._driver.post(path, json=body)
        assert response.is_success, response.text
        return response.json()["value"]

    def resize(self, width, height):
        frame = self.run("() => outerHeight - innerHeight")
        self._ask(f"{self._session}/window/rect", width=width, height=height + frame)

    def open(self, link):
        self._ask(f"{self._session}/url", url=link)

    def reload(self):
        self._ask(f"{self._session}/refresh")

    def run(self, function, argument=None):
        return self._ask(
            f"{self._session}/execute/sync", script=f"return ({function})(...arguments)", args=[argument]
        )

    def click(self, x, y):
        self._ask(f"{self._session}/actions", actions=click_at(x, y))


def _at_home(folder):
    """An environment in which a browser keeps its files in the folder, and knows of no proxy or desktop."""
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}


@contextmanager
def firefox(folder):
    settings = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_SETTINGS.items()
    )
    (folder / "user.js").write_text("".join(settings))
    command = [
        "firefox-esr",
        "--headless",
        "--no-remote",
        "--profile",
        folder,
        "--remote-debugging-port",
        "0",
    ]
    with (log := folder / "log.txt").open("w") as file, running(command, stderr=file, env=_at_home(folder)):
        address = comes_true(lambda: re.search(r"BiDi listening on (ws://\S+)\n", log.read_text()))
        assert address, log.read_text()
        with connect(
            f"{address[1]}/session", proxy=None, max_size=None, open_timeout=PATIENCE, ping_interval=None
        ) as connection:
            yield FirefoxTab(connection)


@contextmanager
def webkit(folder):
    """WebKitGTK's MiniBrowser, on a screen of its own."""
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with running(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        environment = _at_home(folder) | {"DISPLAY": f":{int(xvfb.stdout.readline())}", "NO_AT_BRIDGE": "1"}
        environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # there is no graphics card
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        with (
            running(["WebKitWebDriver", f"--port={port}"], env=environment),
            httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=PATIENCE) as driver,
        ):

            def is_ready():
                with suppress(httpx.TransportError):
                    return driver.get("/status").is_success

            assert comes_true(is_ready)
            yield WebKitTab(driver)
        xvfb.terminate()  # so that it takes its socket away
        xvfb.wait()
