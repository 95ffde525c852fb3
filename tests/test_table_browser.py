"""The table in Chromium, a page for each seat."""

from random import Random

import pytest
from accessibility import serious_faults
from chromium import DESKTOP, SMALL
from playwright.sync_api import expect
from table_support import MARKUP, OPENING, Server, client, quickly_drawn, write_cellar

from questwright.analysis.bots import bot_move, make_bots
from questwright.runtime import Playthrough, load_playthrough
from support import ROOT, TESTS, game_of


class Party:
    """Makes moves with Enter alone, each on its own seat's page."""

    def __init__(self, pages):
        self.pages = pages
        self.revision = next(iter(pages.values())).get_attribute("body", "data-revision")

    def make(self, move):
        seat, _, action = str(move).partition(": ")
        page, (verb, *words) = self.pages[seat], action.split()
        page.wait_for_selector(f'body[data-revision="{self.revision}"]')
        if verb == "place":
            press(page, f'#moves [value="{seat}: place {words[0]}"]')
            if "face_up" in words:
                press(page, '#moves [value="face_up"]')
            press(page, f'.dial [value="at {words[2]}"]')
        elif verb == "answer":
            page.fill("#moves [name=typed]", action.removeprefix("answer ")[1:-1].replace('\\"', '"'))
            page.keyboard.press("Enter")
        elif verb == "give":
            for thing in words[:-2]:
                press(page, f'#moves [value="{thing}"]')
            press(page, f'#moves [value="to {words[-1]}"]')
        else:
            quoted = str(move).replace("\\", "\\\\").replace('"', '\\"')
            press(page, f'button[value="{quoted}"]')
        page.wait_for_selector(f'body:not([data-revision="{self.revision}"]), #question[open]')
        if page.is_visible("#question"):
            page.press("#question [value=yes]", "Enter")
        self.revision = page.get_attribute(f'body:not([data-revision="{self.revision}"])', "data-revision")


def press(page, selector):
    """The first that can be seen, or else the first once it is unfolded."""
    if not page.locator(f"{selector} >> visible=true").count():
        page.press(f"#moves details:not([open]):has({selector.removeprefix('#moves ')}) > summary", "Enter")
    page.locator(f"{selector} >> visible=true").first.press("Enter")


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
    "clocks": (TESTS / "examples" / "clocks.qw", "slack_water", 3, ".clock.revealed"),
    "scenes": (TESTS / "examples" / "ford.qw", "ford", 2, ".deck"),
    "races": (ROOT / "missions" / "long_year", "hidden_year", 2, ".track .pawn"),
}


@pytest.mark.parametrize("system", GAMES)
def test_several_seats_play_to_the_end_on_phones(system, visit, tmp_path):
    path, name, players, piece = GAMES[system]
    expected, moves = played_by_bots(game_of(path), name, players, seed=1)
    options = ["--start", name, "--players", players, "--seed", 1]
    with Server(quickly_drawn(path, tmp_path), tmp_path, *options) as server:
        party = Party({seat: visit(link) for seat, link in server.seats.items()})
        for move in moves:
            party.make(move)
        for page in (*party.pages.values(), visit(server.table, DESKTOP)):
            expect(page.locator(".outcome h2")).to_have_text(expected.state.outcome.title)
            expect(page.locator(piece).first).to_be_attached()
            widths = (
                "[...document.querySelectorAll('body, body > :not(.unseen)')]"
                ".map(one => one.scrollWidth - one.clientWidth)"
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
            expect(page.locator("#story .prose .bold")).to_have_text(MARKUP)
            expect(page.locator("[onerror]")).to_have_count(0)
        expect(shared.locator("summary img").first).to_have_js_property("naturalWidth", 8)
        assert [link.get_attribute("href") for link in shared.locator("a:has(svg.qr)").all()] == [
            *server.seats.values()
        ]

        shared.click("summary:text('New game')")
        shared.check("[name=party][value=bo]")
        shared.check("[name=party][value=cy]")
        shared.click("button:text('Begin')")
        shared.click("#question [value=yes]")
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
        page.click(".undo button")
        expect(page.locator("#moves [value='bo: wait']")).to_be_visible()
    assert load_playthrough(game_of(tmp_path / "cellar"), tmp_path / "game.json").moves() == [
        *OPENING,
        "ada: yes",
    ]


def test_a_button_that_takes_anothers_place_waits_a_moment(visit, tmp_path):
    with Server(write_cellar(tmp_path), tmp_path) as server, client(server.seats["ada"]) as ada:
        bo = visit(server.seats["bo"])
        assert ada.move("ada: go hall") == ""
        expect(bo.locator("#moves button")).to_have_count(0)
        assert ada.move("ada: read B") == ""
        bo.click("#moves [value='bo: read D']")
        expect(bo.locator("#story")).to_contain_text("Only dust")
        assert ada.move("ada: no") == ""
        bo.wait_for_selector(f'body[data-revision="{ada.revision}"] #moves:not(:has([data-settling]))')
        before = saved_moves(tmp_path)
        # Ada takes card C, whose button Bo is reaching for. Another one moves into its place.
        bo.evaluate(TAP_AFTER_THE_NEXT_CHANGE, "bo: explore C")
        assert ada.move("ada: explore C") == ""
        expect(bo.locator("#reply")).to_contain_text("did nothing")
        assert saved_moves(tmp_path) == [*before, "ada: explore C"]


TAP_AFTER_THE_NEXT_CHANGE = """move => {
  const { x, y, width, height } = document.querySelector(`#moves [value="${move}"]`).getBoundingClientRect();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    const target = document.elementFromPoint(x + width / 2, y + height / 2);
    target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
  }).observe(document.body, { attributeFilter: ["data-revision"] });
}"""


def saved_moves(folder):
    return load_playthrough(game_of(folder / "cellar"), folder / "game.json").moves()


def test_an_answer_outlasts_a_team_mates_check_and_starting_over_asks_first(visit, tmp_path):
    with Server(write_cellar(tmp_path), tmp_path) as server, client(server.seats["bo"]) as bo:
        ada = visit(server.seats["ada"])
        ada.click("#moves [value='ada: go hall']")
        ada.press("#moves [value='ada: read C']", "Enter")
        expect(ada.locator(".acting")).to_have_count(0)
        assert bo.move("bo: read D") == ""
        ada.fill("[name=typed]", "half typed")
        assert bo.move("bo: check wits") == ""
        expect(ada.locator("[name=typed]")).to_have_count(0)
        assert bo.move("bo: boost 0") == ""
        expect(ada.locator("[name=typed]")).to_have_value("half typed")

        before = saved_moves(tmp_path)
        ada.click(".menu summary")
        for typed, dialog in (("help", "#help"), ("start_over", "#question")):
            ada.fill(".menu [name=word]", typed)
            ada.keyboard.press("Enter")
            expect(ada.locator(dialog)).to_be_visible()
            assert serious_faults(ada) == []
            ada.keyboard.press("Enter")  # on the button that changes nothing
            expect(ada.locator(dialog)).to_be_hidden()
            ada.locator(".menu").evaluate("menu => menu.open = true")
        assert saved_moves(tmp_path) == before


def test_one_phone_turns_to_the_seat_that_is_asked_and_shows_each_hint_once(visit, tmp_path):
    with Server(write_cellar(tmp_path), tmp_path, "--players", 1) as server:
        page = visit(server.seats["ada"], SMALL)
        hint = page.locator(".hint-card >> visible=true")
        expect(hint).to_contain_text("The aim")
        page.click(".hint-card button >> visible=true")
        page.reload()
        expect(hint).to_have_count(1)
        expect(hint).not_to_contain_text("The aim")
        for move in ("ada: go hall", "ada: read D", "bo: read B"):
            page.press(f"#moves [value='{move}']", "Enter")
        expect(page.locator("#moves [value='bo: yes']")).to_be_in_viewport()
        expect(page.locator("[data-seat=bo]")).to_have_attribute("aria-pressed", "true")


def test_tab_reaches_every_card_at_a_clock_and_enter_only_chooses_it(visit, tmp_path):
    path, name, *_ = GAMES["clocks"]
    with Server(path, tmp_path, "--start", name, "--players", 3, "--seed", 1) as server:
        page = visit(next(iter(server.seats.values())))
        revision, cards = page.get_attribute("body", "data-revision"), page.locator("#moves [type=radio]")
        press(page, "#moves [type=radio]")
        for number in range(1, cards.count()):
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
            expect(cards.nth(number)).to_be_checked()
        assert page.get_attribute("body", "data-revision") == revision
