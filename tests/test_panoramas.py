"""Panoramas, illustrations, maps and sounds: in the language, at the table and on paper."""

import json
import re
import wave
from itertools import pairwise
from random import Random

import pytest
from accessibility import serious_faults
from chromium import SMALL
from pages_support import pages_for
from PIL import Image
from playwright.sync_api import expect
from table_support import Server

from questwright.analysis.background.skeleton import Skeleton
from questwright.compiler import compile_path, compile_text
from questwright.compiler.translation.texts import texts_of
from questwright.press.cards.packing import packed
from questwright.runtime import Playthrough
from questwright.runtime.common.pictures import MediaError
from questwright.runtime.common.sounds import playable
from questwright.runtime.saves.landmarks import Landmarks
from questwright.table.seating import ONLOOKER, PLAYERS
from support import TESTS, run

INN = """
mission stay:
  hosts: ada, bo
  attributes: wits
  fate: luck
  map: inn, mill, lane
  map_picture: "map.png"
deck luck:
  cards: 0
host ada:
  azrak: 6
  attributes: wits 1
host bo:
  azrak: 6
  attributes: wits 1
location inn "Inn":
  panorama: "inn.png"
  map_position: 25, 50
  sound: "bell.wav"
  card B "Cat":
    illustration: "cat.png"
    sound: "purr.wav"
    once: take dog
  card C "Door":
    sealed unless bo has key "it is locked"
    picture: "door.png"
    take key
  card D "Fire":
    remove this card
  card E "Stairs":
    > They creak.
location mill "Mill":
  map_position: 100, 0
  card B:
    reveal cave
location lane "Lane":
  card B:
    > Dust.
location cave "Cave":
  map_position: 77, 88
  card B:
    > Bats.
item key
mystery dog "Dog":
  kind: story_card
  > It has seen the cat off.
"""
PLAIN = re.sub(r"(?m)^ +(panorama|illustration|sound|\w*picture|map_position):.*\n", "", INN)
ADA, BO = PLAYERS[:2]
INSIDE = ("ada: go inn", "ada: read B", "bo: read D")


@pytest.fixture
def inn(tmp_path):
    """Its panorama goes evenly from black to white."""
    (tmp_path / "inn.qw").write_text(INN)
    Image.linear_gradient("L").rotate(90).resize((504, 176)).save(tmp_path / "inn.png")
    for name in ("map", "cat", "door"):
        Image.new("RGB", (40, 30), "teal").save(tmp_path / f"{name}.png")
    for name in ("bell", "purr"):
        with wave.open(str(tmp_path / f"{name}.wav"), "wb") as sound:
            sound.setparams((1, 1, 8000, 0, "NONE", ""))
            sound.writeframes(b"\x80" * 8000 * 120)
    return tmp_path


def test_they_change_no_proof_no_translation_and_nothing_that_a_save_goes_by():
    with_art, without = compile_text(INN), compile_text(PLAIN)
    assert Skeleton(with_art.bundle).text == Skeleton(without.bundle).text
    assert [one.key for one in texts_of(with_art.bundle)] == [one.key for one in texts_of(without.bundle)]
    marks = [Landmarks(one.game().content).mark for one in (with_art, without)]
    for path in ("stay", "inn", "inn.B", "once 1 in inn.B", "mill"):
        assert marks[0](path) == marks[1](path)


def test_each_file_is_reported_at_its_line(inn):
    assert [one for one in compile_path(inn).diagnostics if one.code.endswith("-file")] == []
    (inn / "bell.wav").rename(inn / "Bell.wav")
    for name in ("purr.wav", "inn.png", "cat.png", "map.png"):
        (inn / name).write_text("nothing")
    found = [one for one in compile_path(inn).diagnostics if one.code.endswith("-file")]
    assert [(INN.split("\n")[one.span.line - 1].split()[0], one.message) for one in found] == [
        ("map_picture:", "the picture `map.png` is damaged, or is no picture"),
        ("panorama:", "the picture `inn.png` is damaged, or is no picture"),
        ("sound:", "the sound `bell.wav` is missing"),
        ("illustration:", "the picture `cat.png` is damaged, or is no picture"),
        ("sound:", "the sound `purr.wav` is damaged, or is no sound"),
    ]
    assert found[2].hint == "did you mean `Bell.wav`?"


def test_noise_is_no_mp3(tmp_path):
    (tmp_path / "a.mp3").write_bytes(Random(1).randbytes(30_000))
    with pytest.raises(MediaError, match="is no sound"):
        playable(tmp_path, "a.mp3")
    (tmp_path / "a.mp3").write_bytes(b"\xff\xfb\x90\x00".ljust(417, b"\0") * 40)
    assert playable(tmp_path, "a.mp3")


@pytest.mark.parametrize("position", ["25", "25, 50, 75", "25, 101"])
def test_a_position_is_two_percentages(position):
    (error,) = compile_text(INN.replace("25, 50", position)).errors
    assert "map_position" in INN.split("\n")[error.span.line - 1]


def test_the_new_words_can_still_be_names():
    names = "flag sound\nflag panorama\nitem illustration\n"
    assert not compile_text(INN.replace("take key", "take illustration\n    set sound") + names).errors


def test_a_link_gets_the_address_only_of_what_it_has_been_shown(inn):
    def shown(link, *moves):
        pages = pages_for(compile_path(inn).game(), inn, *moves, players=2)
        html = "".join([*pages.parts(link, []).values(), pages.story(link, pages.table.events)])
        given = pages.art._shown | pages.art._played
        assert set(given) == set(re.findall(r'/picture/[^"]+', html))
        assert 'data-x="77"' not in html
        return {name.partition(".")[0] for name in given.values()}

    assert shown(ADA) == {"map"}
    assert shown(ADA, *INSIDE) == {"inn", "bell", "cat", "purr"}
    assert shown(BO, *INSIDE) == shown(ONLOOKER, *INSIDE) == {"inn", "bell"}


def test_a_mission_a_thing_an_ending_and_a_scene_are_heard():
    mission = INN.replace(
        "  fate: luck\n", '  fate: luck\n  sound: "a.mp3"\n  prologue:\n    take key\n    end out\n'
    )
    mission = mission.replace(
        "item key", 'item key:\n  sound: "b.mp3"\nending out:\n  result: win\n  sound: "c.mp3"'
    )
    ford = (TESTS / "examples" / "ford.qw").read_text(encoding="utf-8")
    scene = re.sub(r"(?m)^scene ford.*\n", r'\g<0>  sound: "d.mp3"\n', ford)
    games = (Playthrough(compile_text(text).game().start(players=2, seed=1)) for text in (mission, scene))
    assert [event.sound[0] for game in games for event in game.events() if event.sound] == list("abcd")


def test_a_panorama_that_cannot_be_shown_leaves_plain_cards(inn):
    (inn / "inn.png").unlink()
    board = pages_for(compile_path(inn).game(), inn, "ada: go inn", players=2).parts(ADA, [])["board"]
    assert board.count('class="slot"') == 4 and "vista" not in board


def backs_of(folder, title):
    """Those of a stack, as Tabletop Simulator would cut them from their sheet."""
    decks = json.loads((folder / "table.json").read_text())["ObjectStates"]
    deck = next(one for one in decks if one["Nickname"] == title)
    for card in deck.get("ContainedObjects", [deck]):
        (sheet,) = card["CustomDeck"].values()
        picture = Image.open(folder / sheet["BackURL"].rpartition("/")[2]).convert("L")
        width, height = picture.width // sheet["NumWidth"], picture.height // sheet["NumHeight"]
        row, column = divmod(card["CardID"] % 100, sheet["NumWidth"])
        yield picture.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))


def test_on_paper_the_backs_join_also_with_a_seal_or_a_mystery_among_them(inn):
    box = packed(compile_path(inn).game())
    cards = {piece.name: piece for stack in box.stacks for piece in stack.pieces}
    assert [cards[f"the card `inn.{name}`"].front.picture for name in "BCD"] == ["cat.png", "door.png", ""]
    assert cards["the map"].front.drawing["spots"] == [("1", 25, 50), ("2", 100, 0), ("4", 77, 88)]
    assert run("print", inn, "-o", inn / "inn.pdf", "--tts", inn / "tts").exit_code == 0
    (_, cat, *others), (dog,) = (backs_of(inn / "tts", title) for title in ("Story cards", "Mysteries"))
    for first in (cat, dog):
        row = [back.getpixel((x, 20)) for back in (first, *others[:3]) for x in range(back.width)]
        assert row == pytest.approx([255 * x / len(row) for x in range(len(row))], abs=4)


def test_a_mystery_that_can_come_to_two_places_shows_neither():
    box = packed(compile_text(INN.replace("> They creak.", "take dog")).game())
    (dog,) = next(stack.pieces for stack in box.stacks if stack.title == "Mysteries")
    assert dog.back.picture == ""


def boxes(page, selector):
    return [one.bounding_box() for one in page.locator(selector).all()]


def playing(page):
    return page.evaluate("[...document.querySelectorAll('#story audio')].map(one => !one.paused)")


def test_on_a_small_phone_the_map_the_panorama_and_the_sounds(inn, visit):
    with Server(inn, inn, "--players", 2) as server:
        ada, bo = (visit(link, SMALL) for link in server.seats.values())
        ada.click("[data-opens=board]")
        (land,), (spot, corner) = boxes(ada, ".land img"), boxes(ada, ".land .spot")
        assert spot["x"] + spot["width"] / 2 == pytest.approx(land["x"] + land["width"] / 4, abs=1)
        assert spot["y"] + spot["height"] / 2 == pytest.approx(land["y"] + land["height"] / 2, abs=1)
        assert corner["x"] + corner["width"] == pytest.approx(land["x"] + land["width"], abs=1)
        expect(ada.locator(".map .spot")).to_have_text("Lane")

        ada.click(".land .spot >> text=Inn")
        ada.wait_for_selector(".vista")
        expect(ada.locator("#story audio")).to_have_js_property("duration", 120)
        assert playing(ada) == [True]
        ada.click(".mute")
        assert playing(ada) == [False]
        ada.reload()
        expect(ada.locator(".mute")).to_have_attribute("aria-pressed", "true")
        ada.click("[data-opens=board]")
        ada.click(".vista button >> text=Cat")
        bo.click("[data-opens=board]")
        bo.click(".vista button >> text=Fire")
        expect(ada.locator(".vista .held")).to_contain_text("Dog")
        assert playing(ada) == [False, False]

        expect(ada.locator(".vista :is(.held, .sealed, .gone)")).to_have_count(3)
        ada.click("[data-opens=board]")
        parts = boxes(ada, ".vista svg")
        assert len({(part["y"], round(part["height"])) for part in parts}) == 1
        for part, next_ in pairwise(parts):
            assert part["x"] + part["width"] == pytest.approx(next_["x"], abs=0.1)
        assert parts[-1]["x"] + parts[-1]["width"] <= SMALL["width"]
        views = [one.get_attribute("viewBox") for one in ada.locator(".vista svg").all()]
        assert [float(view.split()[0]) for view in views] == [0, 126, 252, 378]
        assert serious_faults(ada) == []
