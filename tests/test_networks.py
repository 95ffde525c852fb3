"""The table across a network: from another machine, through a proxy with HTTPS, and on a phone that sleeps.

Each network is the test's own: namespaces that it makes, or a relay on loopback.
"""

import json
import os
import select
import shlex
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from browsers import ChromiumTab, chromium_page, launch_chromium, needs, page_in
from playwright.sync_api import sync_playwright
from table_support import OPENING, Server, client, write_cellar
from tapping import Tapper, revision_of, shows

from support import game_of

pytestmark = needs("chromium")

LAPTOP, PHONE = "192.168.77.1", "192.168.77.2"


def ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


@pytest.fixture
def machines():
    """Two namespaces with a cable between them, and no way out. For each, how to run a program there."""
    if not hasattr(os, "geteuid") or os.geteuid():
        pytest.skip("only root can make a network namespace")
    laptop, phone = (f"questwright-{os.getpid()}-{name}" for name in ("laptop", "phone"))
    with ExitStack() as made:
        try:
            for name in (laptop, phone):
                ip("netns", "add", name)
                made.callback(ip, "netns", "delete", name)
            ip("-n", laptop, "link", "add", "cable", "type", "veth", "peer", "name", "cable", "netns", phone)
        except subprocess.CalledProcessError as error:
            pytest.skip(f"this machine allows no network namespaces: {error.stderr.decode()}")
        for name, address in ((laptop, LAPTOP), (phone, PHONE)):
            ip(
                "-n", name, "link", "set", "cable", "addrgenmode", "none"
            )  # Chromium drops all at a new address
            ip("-n", name, "address", "add", f"{address}/24", "dev", "cable")
            for device in ("lo", "cable"):
                ip("-n", name, "link", "set", device, "up")
        yield [["ip", "netns", "exec", name] for name in (laptop, phone)]


class ServerOn(Server):
    def __init__(self, machine, *arguments):
        self._machine = machine
        super().__init__(*arguments)

    def start(self):
        self.command = [*self._machine, *self.command]
        super().start()


def chromium_on(machine, playwright, script):
    script.write_text(f'#!/bin/sh\nexec {shlex.join([*machine, shutil.which("chromium")])} "$@"\n')
    script.chmod(0o700)
    return launch_chromium(playwright, script, ["--no-proxy-server"])


@needs("ip", "zbarimg")
def test_a_phone_on_the_network_joins_by_the_link_in_its_qr_code(machines, tmp_path):
    (laptop, phone), cellar = machines, write_cellar(tmp_path)
    with (
        ServerOn(laptop, cellar, tmp_path, "--host", "0.0.0.0", "--players", 1) as server,
        sync_playwright() as playwright,
        page_in(chromium_on(laptop, playwright, tmp_path / "laptop.sh"), 1280, 800) as organiser,
        page_in(chromium_on(phone, playwright, tmp_path / "phone.sh")) as page,
    ):
        organiser.goto(server.organiser)
        code = organiser.locator("svg.qr").first
        code.evaluate("code => code.closest('details')?.setAttribute('open', '')")
        code.screenshot(path=tmp_path / "code.png")
        scan = ["zbarimg", "--quiet", "--raw", "--nodbus", tmp_path / "code.png"]
        link = subprocess.run(scan, check=True, capture_output=True, text=True).stdout.strip()
        assert (link, urlsplit(link).hostname) == (server.seats["ada"], LAPTOP)

        page.goto(link)
        assert not page.evaluate("isSecureContext")  # so it has less to work with than a page on loopback
        tapper = Tapper(ChromiumTab(page), game_of(cellar), tmp_path / "game.json")
        made = [tapper.move() for _ in range(3)]
        assert tapper.playthrough.moves() == made
        shows(ChromiumTab(organiser), revision_of(tapper.tab))


class Relay(socketserver.ThreadingTCPServer):
    """Passes connections on to a port. With `tls`, it is a proxy that speaks HTTPS."""

    daemon_threads = True

    def __init__(self, port, tls=None):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self._target, self._tls = self.server_address[1], port, tls
        self._era, self._is_up = 0, True

    def go_dark(self):
        """From now on, whatever is sent is lost, and neither end is told."""
        self._era, self._is_up = self._era + 1, False

    def come_back(self):
        """For new connections only."""
        self._is_up = True

    def finish_request(self, near, address):
        era = self._era if self._is_up else None
        with suppress(OSError), socket.create_connection(("127.0.0.1", self._target)) as far:
            near = self._tls.wrap_socket(near, server_side=True) if self._tls else near
            ends = {near: far, far: near}
            while ends:
                for end in select.select(list(ends), [], [])[0]:
                    data = end.recv(1 << 16)
                    if era == self._era and not data:
                        return
                    if era == self._era:
                        ends[end].sendall(data)
                    elif not data:
                        del ends[end]


@contextmanager
def relay_to(folder, tls=None):
    with Relay(json.loads((folder / "game.json.links").read_text())["port"], tls) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.05]).start()
        try:
            yield relay
        finally:
            relay.shutdown()


@needs("openssl")
def test_behind_a_proxy_with_https_on_the_usual_port(tmp_path):
    key, certificate, cellar = tmp_path / "key.pem", tmp_path / "certificate.pem", write_cellar(tmp_path)
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=study.test"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    with (
        Server(cellar, tmp_path, "--url", "https://study.test:443") as server,
        relay_to(tmp_path, tls) as proxy,
    ):
        options = ["--no-proxy-server", f"--host-resolver-rules=MAP study.test 127.0.0.1:{proxy.port}"]
        with chromium_page(options=options, ignore_https_errors=True) as page:
            page.goto(server.seats["ada"])
            assert Tapper(ChromiumTab(page), game_of(cellar), tmp_path / "game.json").move() == OPENING[0]


def is_shown_again(page, tapper):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def is_told_nothing(page, tapper):
    page.clock.fast_forward("10:00")


def is_tapped_at_once(page, tapper):
    assert tapper.tap()


@pytest.mark.parametrize("waking", [is_shown_again, is_told_nothing, is_tapped_at_once])
def test_a_page_that_has_slept_catches_up_and_plays_on(waking, tmp_path):
    cellar = write_cellar(tmp_path)
    with (
        Server(cellar, tmp_path, "--seed", 1) as server,
        relay_to(tmp_path) as relay,
        chromium_page() as page,
        client(server.seats["ada"]) as ada,
    ):
        page.clock.install()
        page.goto(f"http://127.0.0.1:{relay.port}{urlsplit(server.seats['bo']).path}")
        tapper = Tapper(tab := ChromiumTab(page), game_of(cellar), tmp_path / "game.json")
        assert [ada.move(move) for move in OPENING[:2]] == ["", ""]
        shows(tab, before := ada.revision)

        debugger = page.context.new_cdp_session(page)  # Chromium's own freezing spares a page that is in view
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")
        relay.go_dark()
        with client(server.seats["bo"]) as bos_laptop:
            assert bos_laptop.move(OPENING[2]) == ""
        assert ada.move("ada: yes") == ""
        relay.come_back()
        debugger.send("Debugger.disable")

        assert revision_of(tab) == before
        waking(page, tapper)
        shows(tab, ada.revision)
        assert tapper.playthrough.moves() == [*OPENING, "ada: yes"]
        story = page.text_content("#story")
        assert [story.count(words) for words in ("Down we go", "Only dust", "Camphor")] == [1, 1, 0]
        assert tapper.move().startswith("bo: ")
