"""The table in Chromium, a page for each seat. The pages talk only to the test's own server."""

import os
import shutil
from random import Random

import pytest
from playwright.sync_api import expect, sync_playwright
from table_support import MARKUP, OPENING, Server, client, write_cellar

from questwright.analysis.bots import bot_move, make_bots
from questwright.runtime import Playthrough, load_playthrough
from support import ROOT, TESTS, game_of

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="needs `chromium` on the PATH"
)

PHONE, DESKTOP = {"width": 360, "height": 700}, {"width": 1280, "height": 800}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a link. No page may throw, or ask for anything that is not on its own server."""
    context, faults = browser.new_context(), []

    def visit(link, size=PHONE):
        page = context.new_page()
        origin = "/".join(link.split("/")[:3])
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.set_viewport_size(size)
        page.goto(link)
        page.wait_for_selector("h1")
        return page

    yield visit
    context.close()
    assert faults == []


class Party:
    """Makes moves by keyboard, each on its own seat's page."""

    def __init__(self, pages):
        self.pages = pages
        self.revision = next(iter(pages.values())).get_attribute("body", "data-revision")

    def make(self, move):
        seat, _, action = str(move).partition(": ")
        page, (verb, *words) = self.pages[seat], action.split()
        page.wait_for_selector(f'body[data-revision="{self.revision}"]')
        if verb == "place":
            page.press(f'#moves [value="{seat}: place {words[0]}"]', "Space")
            if "face_up" in words:
                page.press('#moves [value="face_up"]', "Space")
            page.press(f'.dial [value="at {words[2]}"]', "Enter")
        elif verb == "answer":
            page.fill("#moves [name=typed]", action.removeprefix("answer ")[1:-1].replace('\\"', '"'))
            page.keyboard.press("Enter")
        elif verb == "give":
            page.press("#moves summary:has-text('Give something')", "Enter")
            for thing in words[:-2]:
                page.press(f'#moves [value="{thing}"]', "Space")
            page.press(f'#moves [value="to {words[-1]}"]', "Enter")
        else:
            quoted = str(move).replace("\\", "\\\\").replace('"', '\\"')
            page.press(f'#moves button[value="{quoted}"]', "Enter")
        self.wait_for_change(page)

    def wait_for_change(self, page):
        self.revision = page.get_attribute(f'body:not([data-revision="{self.revision}"])', "data-revision")


def played_by_bots(game, name, players, seed):
    playthrough, rng, moves = Playthrough(game.start(players=players, seed=seed, name=name)), Random(seed), []
    bots = make_bots("purposeful", playthrough.state, playthrough.state.seats, playthrough.events())
    while move := bot_move(playthrough.state, bots, rng):
        moves.append(move)
        events = playthrough.play(move)
        for bot in bots.values():
            bot.overhear(events)
    return playthrough, moves


GAMES = {
    "missions": (ROOT / "missions" / "tutorial", "comet", 2, ".sheet .pips"),
    "clocks": (TESTS / "examples" / "clocks.qw", "slack_water", 3, ".dial.revealed"),
    "scenes": (TESTS / "examples" / "ford.qw", "ford", 2, ".deck"),
    "races": (ROOT / "missions" / "long_year", "hidden_year", 2, ".track .pawn"),
}


@pytest.mark.parametrize("system", GAMES)
def test_several_seats_play_to_the_end_on_phones(system, visit, tmp_path):
    path, name, players, piece = GAMES[system]
    expected, moves = played_by_bots(game_of(path), name, players, seed=1)
    with Server(path, tmp_path, "--start", name, "--players", players, "--seed", 1) as server:
        party = Party({seat: visit(link) for seat, link in server.seats.items()})
        for move in moves:
            party.make(move)
        for page in (*party.pages.values(), visit(server.table, DESKTOP)):
            expect(page.locator(".outcome h2")).to_have_text(expected.state.outcome.title)
            expect(page.locator(piece).first).to_be_attached()
            widths = (
                "[document.body, ...document.body.children].map(one => one.scrollWidth - one.clientWidth)"
            )
            assert max(page.evaluate(widths)) <= 0
    assert load_playthrough(game_of(path), tmp_path / "game.json").moves() == expected.moves()


def test_secrets_forms_pictures_and_text_that_looks_like_markup(visit, tmp_path):
    with Server(write_cellar(tmp_path), tmp_path) as server:
        party = Party({seat: visit(link) for seat, link in server.seats.items()})
        (ada, bo), shared = party.pages.values(), visit(server.organiser, DESKTOP)
        for move in (*OPENING, "ada: no", "bo: explore C"):
            party.make(move)
        bo.fill("[name=typed]", "half typed")
        party.make("ada: wait")
        party.make("ada: give lamp rope to bo")
        expect(bo.locator("#story")).to_contain_text("gives Rope to Bo")
        expect(bo.locator("[name=typed]")).to_have_value("half typed")
        expect(bo.locator("[name=typed]")).to_be_focused()
        assert [("herons" in page.content(), "letters" in page.content()) for page in (ada, bo, shared)] == [
            (True, False),
            (False, True),
            (False, False),
        ]

        bo.click(".menu summary")
        bo.fill(".menu [name=word]", f"explore {MARKUP}")
        bo.keyboard.press("Enter")
        expect(bo.locator("#reply")).to_contain_text("cannot `explore` now")
        party.make('bo: answer "Salt, \\"fine\\""')
        for page in (ada, bo, shared):
            expect(page.locator(".outcome h2")).to_have_text(f"Out {MARKUP}")
            expect(page.locator("#story .bold")).to_have_text(MARKUP)
            expect(page.locator("[onerror]")).to_have_count(0)
        expect(shared.locator("summary img").first).to_have_js_property("naturalWidth", 8)
        assert [link.get_attribute("href") for link in shared.locator("a:has(svg.qr)").all()] == [
            *server.seats.values()
        ]

        shared.on("dialog", lambda dialog: dialog.accept())
        shared.click("text=New game")
        shared.check("[name=party][value=bo]")
        shared.check("[name=party][value=cy]")
        shared.click("button:text('Begin')")
        expect(ada.locator(".hand h2")).to_contain_text("Bo")
        shared.select_option("[aria-label='Who plays Cy']", "0")
        expect(ada.locator(".hand")).to_have_count(2)
        expect(bo.locator(".who")).to_have_text("This link has no seat in this game")


def test_a_double_click_moves_once_and_a_phone_catches_up_after_a_restart(visit, tmp_path):
    with Server(write_cellar(tmp_path), tmp_path, "--players", 1) as server:
        page = visit(server.seats["ada"], DESKTOP)
        page.click(".map button")
        page.dblclick(".panorama [value='ada: read B']", delay=60)
        page.dblclick("#moves [value='bo: read D']", delay=60)
        expect(page.locator("#story")).to_contain_text("Only dust")

        server.kill()
        expect(page.locator("#offline")).to_be_visible()
        server.start()
        with client(server.seats["ada"]) as elsewhere:
            assert elsewhere.move("ada: yes") == ""
        expect(page.locator("#story")).to_contain_text("Camphor")
        expect(page.locator("#story p:has-text('herons')")).to_have_count(1)
        expect(page.locator("#offline")).to_be_hidden()
        page.click("#moves [value='bo: wait']")
        page.click("text=Take back")
        expect(page.locator("#moves [value='bo: wait']")).to_be_visible()
    assert load_playthrough(game_of(tmp_path / "cellar"), tmp_path / "game.json").moves() == [
        *OPENING,
        "ada: yes",
    ]
