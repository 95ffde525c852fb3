"""What stands beside the text, in Chromium. The tests share one window."""

import httpx
import pytest
from accessibility import serious_faults
from browsers import page_in
from playwright.sync_api import expect
from studio_support import Studio, eventually
from test_studio_writing import CAST as FEW
from test_studio_writing import PLACES as FERRY
from test_studio_writing import Writer
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from support import TESTS

CAST, _, PLACES = (TESTS / "studio" / "quay.qw").read_text(encoding="utf-8").partition("\n\n")
CAST += "\n"


@pytest.fixture(scope="module")
def window(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("quay")
    for name, text in {"cast.qw": CAST, "places.qw": PLACES}.items():
        (folder / name).write_text(text, encoding="utf-8")
    with Studio(tmp_path_factory.mktemp("home"), folder) as studio, page_in(browser, 1366, 768) as page:
        page.goto(studio.url)
        page.wait_for_selector("#pane-game iframe")
        yield Writer(studio, folder, page)
        page.close()


@pytest.fixture
def writer(window):
    window.begin_with(CAST, PLACES)
    return window


@pytest.fixture
def game(writer):
    turn_to(writer, "Game")
    return writer.page.frame_locator("#pane-game iframe")


def turn_to(writer, tab):
    writer.page.get_by_role("tab", name=tab).click()
    return writer.find(f"#pane-{tab.lower()}")


def comes_to(writer, words):
    code = "return view.state.doc.lineAt(view.state.selection.main.head).text"
    eventually(lambda: words in writer.run(code))


def test_the_game_begins_at_the_cursor_follows_the_text_and_leads_back_to_it(writer, game):
    expect(game.locator("#story")).to_contain_text("leaves at <b>dusk</b>.")
    writer.go("Its lamp is lit.‸")
    writer.press("ControlOrMeta+Enter")
    expect(writer.find(".account")).to_contain_text("from the start to “The ferry”")
    writer.type(" Green.")
    expect(game.locator("#story")).to_contain_text("Its lamp is lit. Green.")
    game.locator("#story").get_by_text("Fog lies on the water.").click()
    comes_to(writer, "> Fog lies")
    game.locator("#story h2", has_text="The Pier").click(position={"x": 9, "y": 9})
    comes_to(writer, "location pier")
    writer.go("Its lamp‸")
    game.get_by_role("button", name="The brazier").last.click(modifiers=["Alt"])
    comes_to(writer, '"The brazier"')
    assert serious_faults(writer.page) == []


def test_a_mistake_leaves_the_last_game_and_an_unreal_game_says_so(writer, game):
    writer.go("Nobody has‸")
    writer.click("Play from here")
    expect(writer.find(".account")).to_contain_text("Real play did not lead here")
    writer.go("take ticket‸")
    writer.type("s")
    expect(writer.find("#pane-game .outdated")).to_have_text(
        "The text has a mistake. This is from before it."
    )
    expect(game.locator("#story")).to_contain_text("Nobody has been here.")
    writer.press("Backspace")
    expect(writer.find("#pane-game .outdated")).to_be_hidden()
    writer.click("Start again")
    expect(writer.find(".account")).to_be_empty()


def test_a_fault_is_played_step_by_step_and_outlasts_being_kept(writer, game):
    turn_to(writer, "Odds")
    burning = '  card D:\n    may "Burn the ticket?": set burnt\nflag burnt\n'
    writer.begin_with(FEW, FERRY.replace("has ticket", "has ticket and not burnt") + burning)
    writer.click("Watch it happen", "#status")
    expect(replay := writer.find(".replay")).to_contain_text("The start.")
    writer.click("Next move")
    expect(replay).to_contain_text("Go to The Quay")
    expect(game.locator("#story")).not_to_contain_text("Burn the ticket?")
    writer.click("Keep as a test", "#status")
    expect(writer.find("#notices")).to_contain_text("is now a test")
    writer.click("Start again")
    expect(replay).to_be_hidden()
    writer.click("Watch it happen", "#status")
    writer.click("To the end")
    expect(replay).to_contain_text("Here it ends.")
    expect(game.locator("#story")).to_contain_text("Burn the ticket?")
    writer.go("and not burnt‸")
    writer.type(" or burnt")
    expect(replay).to_contain_text("before your last change")


def test_the_card_and_the_odds_follow_the_cursor_and_the_text(writer):
    card = turn_to(writer, "Card")
    writer.go("Its lamp is lit.‸")
    writer.type(" Red.")
    expect(card.get_by_alt_text("Its lamp is lit. Red.")).to_be_visible()
    writer.go("check wits 2‸")
    expect(card.get_by_alt_text("Fog lies")).to_be_visible()
    first_chance = turn_to(writer, "Odds").locator(".chance").first
    expect(first_chance).to_have_text("50%")
    writer.go("check wits 2‸")
    writer.press("Backspace", "3")
    expect(first_chance).to_have_text("0%")


def test_the_map_points_at_the_cursor_zooms_and_leads_to_the_text(writer):
    writer.begin_with(FEW, f'{FERRY}location island "The Island":\n  card B:\n    > Gulls.\n')
    writer.go("Gulls‸")
    drawn = turn_to(writer, "Map").frame_locator("iframe:not(.next)")
    expect(drawn.locator("header")).to_contain_text("Unreachable: The Island")
    expect(drawn.locator(".node.chosen")).to_contain_text("The Island")
    drawn.locator(".node", has_text="The Quay").click()
    comes_to(writer, "location quay")
    whole = drawn.locator("#map").get_attribute("viewBox")
    drawn.get_by_label("Zoom in").click()
    expect(drawn.locator("#map")).not_to_have_attribute("viewBox", whole)


def test_the_panes_want_the_key_and_the_table_is_never_given_it(writer):
    studio, table = writer.studio, writer.find("#pane-game iframe").get_attribute("src")
    keyless = writer.page.url.replace(studio.root, f"{studio.origin}/wrong")
    with httpx.Client(trust_env=False) as client:
        assert client.post(f"{keyless}panes/map", json={"is_proved": False}).status_code == 403
        outside = client.post(f"{writer.page.url}panes/odds", json={"file": "../a.qw", "line": 1})
        assert "cannot be the name of a file" in outside.json()["error"]
        page = client.get(table)
        assert studio.root.rpartition("/")[2] not in page.text
        assert page.headers["Content-Security-Policy"].endswith(f"frame-ancestors {studio.origin}")
        assert client.get("/".join(table.split("/")[:3])).status_code == 404
    with pytest.raises(InvalidStatus):
        connect(f"{writer.page.url}panes/game".replace("http", "ws", 1), origin=table, proxy=None)


def test_the_game_comes_back_with_the_studio(writer, game):
    writer.studio.kill()
    expect(writer.find("#pane-game .outdated")).to_contain_text("The studio is not running")
    expect(writer.find("#pane-game iframe")).to_have_attribute("src", "about:blank")
    writer.studio.start()
    expect(game.locator("#story")).to_contain_text("The last ferry")
    expect(writer.find("#pane-game .outdated")).to_be_hidden()


def test_a_playtest_leaves_the_number_of_games_to_the_command(writer):
    writer.page.get_by_role("button", name="Playtest", exact=True).click()
    expect(writer.page.get_by_label("Games")).to_have_value("")
    writer.press("Escape")
