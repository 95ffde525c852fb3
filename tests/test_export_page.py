"""An exported page in Chromium. Each start of one costs seconds, so each test is a whole evening."""

import json
import wave
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from accessibility import serious_faults
from browsers import ChromiumTab, comes_true, page_in
from export_support import PICTURES_HAVE_LOADED, Player, export, export_settings, shipped_export
from playwright.sync_api import expect
from table_support import MARKUP, OPENING, write_cellar

from questwright.runtime import Game, load_playthrough
from support import ROOT, TESTS, game_of, run

ANOTHER_TAB_MOVES = "localStorage[history.state.place] += ' '"
NO_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('refused') } })"


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return export_settings(tmp_path_factory)


@pytest.fixture
def page(browser):
    """No text may ever become an element."""
    with page_in(browser, 1280, 800, offline=True) as page:
        alerts = []
        page.on("dialog", lambda dialog: (alerts.append(dialog.type), dialog.accept()))
        yield page
        assert "alert" not in alerts
        assert page.locator("[onerror]").count() == 0
        page.close()


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def add_a_sound(project):
    with wave.open(str(project / "creak.wav"), "wb") as sound:
        sound.setparams((1, 1, 8_000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    edit(project / "cellar.qw", "    > The lid is", '    sound: "creak.wav"\n    > The lid is')


def downloaded(page, button, file):
    with page.expect_download() as download:
        button.click()
    download.value.save_as(file)
    return file


def hands_over(page, name):
    page.get_by_role("button", name=f"Pass to {name}").click()
    expect(page.locator("#cover")).to_contain_text(f"Pass the device to {name}")
    page.get_by_role("button", name=f"I play {name}").click()
    expect(page.locator(".who")).to_contain_text(name)


def test_two_pass_the_device_round_and_send_the_writer_their_notes(settings, page, tmp_path):
    add_a_sound(project := write_cellar(tmp_path))
    player = Player(ChromiumTab(page), export(settings, project, tmp_path / "game.html").as_uri())
    expect(page.locator(".paper")).to_contain_text(f"Down we go. {MARKUP}")
    assert serious_faults(page) == []
    player.begins(people="2", seed="1")
    assert "spoons" not in page.locator("body").text_content()

    page.get_by_role("button", name="I play Ada").click()
    expect(page.locator("#board")).to_contain_text("Ada wants the spoons.")
    player.types("go hall")
    player.types("read B")
    hands_over(page, "Bo")
    player.types("read D")
    hands_over(page, "Ada")
    expect(page.locator("#story")).to_contain_text("herons")
    player.waits_for("document.querySelector('audio').played.length")
    player.waits_for(PICTURES_HAVE_LOADED)

    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Leave a note for the writer").click()
    page.get_by_label("Your note:").fill(f"Lovely. {MARKUP}")
    page.get_by_role("button", name="Leave the note").click()
    expect(page.locator(".note-left")).to_contain_text(f"Lovely. {MARKUP}")
    assert serious_faults(page) == []
    save = downloaded(page, page.locator("#notebook [data-downloads]"), tmp_path / "sent.json")
    page.keyboard.press("Escape")

    hands_over(page, "Bo")
    for secret in ("spoons", "herons", "Lovely"):
        assert secret not in page.locator("body").text_content()

    sent = load_playthrough(game_of(project), save)
    assert [note.text for note in sent.notes] == [f"Lovely. {MARKUP}"]
    assert sent.moves() == OPENING


def test_a_newer_export_goes_on_with_the_game_and_a_damaged_file_does_not_touch_it(settings, page, tmp_path):
    project = write_cellar(tmp_path)
    player = Player(ChromiumTab(page), export(settings, project, tmp_path / "first.html").as_uri())
    player.begins(people="2", keeps_secrets=False, seed="1")
    for move in OPENING:
        player.types(move)
    (kept,) = player.kept()

    edit(project / "cellar.qw", "carved with herons", "carved with cranes")
    player = Player(player.tab, export(settings, project, tmp_path / "second.html").as_uri())
    another_game = (TESTS / "format_1" / "tutorial.save.json").read_text("utf-8")
    with_markup = json.dumps(json.loads(kept) | {"game": MARKUP})
    for name, text in enumerate([kept[:-40], "", "[" * 100_000, another_game, with_markup]):
        file = {"name": f"<b>{name}.json", "mimeType": "application/json", "buffer": text.encode()}
        page.set_input_files("#file", file)
        expect(page.locator("#not-opened")).to_contain_text(f"<b>{name}.json")
    assert player.kept() == [kept]

    page.get_by_role("button", name="Go on with your game").click()
    expect(page.locator("#story")).to_contain_text("carved with cranes")
    newer, older = player.kept()
    assert (json.loads(newer)["moves"], older) == (json.loads(kept)["moves"], kept)

    page.evaluate(ANOTHER_TAB_MOVES)
    player.types("ada: no")
    expect(page.locator("#forked")).to_be_visible()
    assert len(player.kept()) == 3


def test_a_browser_that_stores_nothing_says_so_and_opens_a_released_save(settings, page, tmp_path):
    page.add_init_script(NO_STORAGE)
    released = TESTS / "format_1" / "glass_orchard.save.json"
    bundle = released.with_name("glass_orchard.bundle.json")
    player = Player(ChromiumTab(page), export(settings, bundle, tmp_path / "game.html").as_uri())
    expect(page.locator("#not-kept")).to_be_visible()

    as_windows_saves_it = b"\xef\xbb\xbf" + released.read_bytes().replace(b"\n", b"\r\n")
    page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": as_windows_saves_it})
    player.sits_down()
    if page.locator("#cover").count():
        page.locator("#cover button").first.click()
    save = downloaded(page, page.locator("#not-kept [data-downloads]"), tmp_path / "again.json")
    game = Game.load(bundle)
    assert load_playthrough(game, save).state.key() == load_playthrough(game, released).state.key()


def test_bots_play_a_clock_with_numpy(settings, page, tmp_path):
    link = shipped_export(settings, "stopped_town").as_uri()
    player = Player(ChromiumTab(page), link)
    player.begins(people="1", bots="2", seed="1", pause="0")
    game, save = game_of(ROOT / "missions" / "stopped_town"), tmp_path / "save.json"

    def bots_have_moved():
        player.waits_for("true")
        save.write_text(player.kept()[0], encoding="utf-8")
        playthrough = load_playthrough(game, save)
        if own := [move for move in playthrough.state.moves() if move.seat not in playthrough.bots]:
            player.types(own[0])
        return sum(move.partition(":")[0] in playthrough.bots for move in playthrough.moves()) >= 2

    assert comes_true(bots_have_moved, pause=0.3)


def test_a_site_plays_in_a_frame_with_its_art_theme_and_languages(settings, browser, tmp_path):
    project = write_cellar(tmp_path)
    add_a_sound(project)
    (project / "questwright.yaml").write_text("theme: almanac\n")
    assert run("translate", project, "--language", "de").exit_code == 0
    edit(
        project / "translations" / "de.po",
        'herons."\nmsgstr ""',
        'herons."\nmsgstr "Reiher zieren den Deckel."',
    )
    ZipFile(export(settings, project, tmp_path / "site.zip")).extractall(tmp_path / "host" / "html" / "7")

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "host")
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as host,
        page_in(browser, 1280, 800, locale="de-AT") as page,
    ):
        Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        inner = f"http://127.0.0.1:{host.server_port}/html/7/index.html"
        (tmp_path / "host" / "shop.html").write_text(f'<iframe src="{inner}" width=960 height=640></iframe>')
        page.goto(f"http://localhost:{host.server_port}/shop.html")  # another site, as on itch.io
        frame = page.frames[1]
        player = Player(SimpleNamespace(run=frame.evaluate))
        expect(frame.locator("#language")).to_have_value("de")
        player.begins(people="2", keeps_secrets=False, seed="1")
        for move in OPENING:
            player.types(move)
        expect(frame.locator("#story")).to_contain_text("Reiher zieren den Deckel.")
        player.waits_for(PICTURES_HAVE_LOADED)
        player.waits_for("[...document.fonts].some((font) => font.status === 'loaded')")
        frame.evaluate("document.querySelector('audio').play()")
        player.waits_for("document.querySelector('audio').duration === 0.1")
        host.shutdown()
