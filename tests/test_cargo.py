"""A bundle carries the project's files, and is trusted with none of its names."""

import json
import re
import shutil
import wave
from urllib.request import urlopen

import pytest
from PIL import Image
from table_support import Server, client

from questwright.cli.cargo import media_folder
from questwright.compiler import bundle_text, compile_path
from questwright.runtime import FileError, Game, cargo
from questwright.runtime.common.images import scaled
from questwright.runtime.common.sounds import playable
from questwright.themes.typefaces import typeface
from support import TESTS, TIDE_MILL, run

HALL = """
location hall "Hall":
  picture: "art\\\\../art/hall.svg"
  sound: "wind.wav"
  card B "Well":
    picture: "art/lost.png"
    > Frogs.
"""
THEME = "fonts:\n  titles: Cinzel\ncards:\n  host:\n    back: art/back.png\nlayout: cards.typ\n"
LAYOUT = '#let card(face) = place(image("art/seal.png", width: 5mm))\n'
RED = (255, 0, 0, 255)


@pytest.fixture(scope="module")
def travelled(tmp_path_factory):
    """A bundle in a folder of its own, and the PDF of its project, which is gone."""
    root, away = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("away")
    (root / "art").mkdir()
    (root / "fonts").mkdir()
    cast = (TESTS / "rules" / "missions" / "_cast.qw").read_text("utf-8")
    link = f'<image href="{(root / "red café.png").as_uri()}" width="20" height="10"/>'
    texts = {
        "questwright.yaml": "title: Trial\ntheme: theme.yaml\n",
        "main.qw": cast.replace("map: hall", 'map: hall\n  picture: "art/hall.svg"') + HALL,
        "theme.yaml": THEME,
        "cards.typ": LAYOUT,
        "art/hall.svg": f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10">{link}</svg>',
    }
    for name, text in texts.items():
        (root / name).write_text(text, encoding="utf-8")
    for name in ("red café.png", "art/back.png", "art/seal.png", "art/unused.png", "art/lost.png"):
        Image.new("RGB", (20, 10), RED).save(root / name)
    with wave.open(str(root / "wind.wav"), "wb") as sound:
        sound.setparams((1, 1, 8_000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    font = typeface(root, "Cinzel")[0].path
    shutil.copy(font, root / "fonts" / "own.ttf")
    (root / "fonts" / "outside.ttf").symlink_to(font)
    assert run("print", root, "--draft", "-o", away / "source.pdf").exit_code == 0
    assert run("compile", root, "-o", away / "game.json").exit_code == 0
    shutil.rmtree(root)
    return away / "game.json"


def test_it_carries_what_is_used_and_nothing_else(travelled):
    game = Game.load(travelled).with_details({"language": "de"})
    pictures = ["art/back.png", "art/hall.svg", "art/lost.png", "art/seal.png"]
    assert list(game.files) == [*pictures, "cards.typ", "fonts/own.ttf", "red café.png", "wind.wav"]
    assert "files" not in game.bundle and game.bundle["version"] == 1
    root = media_folder(travelled, game)
    assert scaled(root, "art/hall.svg", 40).getpixel((20, 10)) == RED and playable(root, "wind.wav")


def test_it_prints_as_its_project_did(travelled):
    assert run("print", travelled, "--draft", "-o", pdf := travelled.with_name("game.pdf")).exit_code == 0
    assert pdf.read_bytes() == travelled.with_name("source.pdf").read_bytes()


def test_the_table_shows_its_pictures(travelled, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a server that is killed cannot tidy up
    with Server(travelled, tmp_path) as server, client(server.table) as onlooker:
        address = re.search(r'<img[^>]* src="/(picture/[^"]+)"', onlooker.story)[1]
        with urlopen(server.table + address) as picture:
            assert Image.open(picture).convert("RGB").getpixel((9, 9))[0] > 250


def test_without_files_it_stays_in_version_1_and_looks_beside_itself(tmp_path):
    run("compile", TIDE_MILL, "-o", file := tmp_path / "mill.json")
    assert file.read_text("utf-8") == bundle_text(compile_path(TIDE_MILL).bundle)
    assert media_folder(file, Game.load(file)) == tmp_path


def test_a_file_that_cannot_travel_is_named(tmp_path, monkeypatch):
    Image.new("RGB", (20, 10), RED).save(picture := tmp_path / "a.png")
    (source := tmp_path / "a.qw").write_text(f'scene one:\n  picture: "{picture.as_posix()}"\n  > Hi.\n')
    assert "cannot carry" in run("compile", source, "-o", tmp_path / "a.json").output
    source.write_text('scene one:\n  picture: "a.png"\n  > Hi.\n')
    monkeypatch.setattr(cargo, "BUNDLE", cargo.BUNDLE._replace(most_megabytes=0))
    assert "With a.png, this is too large" in run("compile", source, "-o", tmp_path / "a.json").output


@pytest.mark.parametrize(
    "files, fault",
    [
        *(({name: ""}, "no name within") for name in ("../a", "/a", "a/../../b", "..\\a", "C:a", "", "a\0")),
        ({"a/" * 40 + "b": ""}, "no name within"),
        ({"a": "", "a/b": ""}, "cannot be unpacked"),
        ({"a" * 300: ""}, "cannot be unpacked"),
        *(({"a.png": data}, "a.png in it cannot be read") for data in ("abc", "é", "a b=", 7)),
        ([], "should list"),
        (dict.fromkeys(map(str, range(cargo.MOST_FILES + 1)), ""), "should list"),
    ],
)
def test_damage_is_refused(files, fault, travelled, tmp_path):
    with pytest.raises(FileError, match=fault):
        media_folder(tmp_path, Game(json.loads(travelled.read_bytes()) | {"files": files}))
