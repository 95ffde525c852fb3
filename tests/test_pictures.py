"""Pictures: what `validate` says of their files, and what the table sends to a phone."""

import io
import json
import unicodedata
from random import Random
from types import SimpleNamespace

import pytest
from PIL import Image, ImageCms

from questwright.compiler import compile_path, read_project
from questwright.compiler.rechecking import Rechecker
from questwright.runtime.common import images
from questwright.table.pictures import Pictures
from questwright.table.seating import Seating
from support import run

MAKE, ORIENTATION = 0x010F, 0x0112


def noise(size=(64, 48)):
    return Image.frombytes("RGB", size, Random(0).randbytes(3 * size[0] * size[1]))


def draw(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        noise().save(folder / name)


def said_of(folder, name):
    (folder / "main.qw").write_text(f'item key:\n  > A key.\n  picture: "{name}"\n', encoding="utf-8")
    compilation = compile_path(folder)
    found = [one for one in compilation.diagnostics if one.code == "picture-file"]
    assert compilation.bundle and all(one.span[1:3] == (3, 12) for one in found)
    return "".join(f"{one.message}: {one.hint}" for one in found)


@pytest.mark.parametrize(
    ("name", "files", "guess"),
    [
        ("key.png", ["Key.PNG"], "Key.PNG"),
        ("key.png", ["art/key.png", "keg.png"], "art/key.png"),
        ("art/key.png", ["art/key.jpg", "old/key.gif"], "art/key.jpg"),
        ("art\\\\lanturn.png", ["art/lantern.png"], "art/lantern.png"),
        ("Tur.png", [unicodedata.normalize("NFD", "Tür.png")], "Tür.png"),
        ("art/lamp.png", ["art/rope.png", ".trash/lamp.png"], None),
    ],
)
def test_a_missing_picture_has_its_place_and_the_near_name(name, files, guess, tmp_path):
    draw(tmp_path, *files)
    hint = f"did you mean `{guess}`?" if guess else "name it as seen from the project's folder"
    assert said_of(tmp_path, name).endswith(f"is missing: {hint}")
    assert not guess or said_of(tmp_path, guess) == ""


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.gif", "a.webp"])
def test_a_file_that_is_cut_short_empty_or_no_picture_is_damaged(name, tmp_path):
    draw(tmp_path, name)
    assert said_of(tmp_path, name) == ""
    whole = (tmp_path / name).read_bytes()
    for data in (whole[: len(whole) // 2], whole[:20], b"", b"<html>"):
        (tmp_path / name).write_bytes(data)
        assert "is damaged" in said_of(tmp_path, name)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.gif", "a.webp"])
def test_any_damage_is_a_warning_or_harmless(name, tmp_path):
    draw(tmp_path, name)
    whole, rng = (tmp_path / name).read_bytes(), Random(name)
    for number in range(40):
        data = bytearray(whole)
        data[rng.randrange(200)] = rng.randrange(256)
        (tmp_path / f"{number}{name}").write_bytes(data)
        assert bool(said_of(tmp_path, f"{number}{name}")) == (sent(tmp_path, f"{number}{name}") is None)


def test_other_faults_are_named(tmp_path, monkeypatch):
    draw(tmp_path, "key.png", "project/key.bmp", "project/vast.png")
    monkeypatch.setattr(images, "MOST_MEGAPIXELS", 0.001)
    assert "is outside the project's folder" in said_of(tmp_path / "project", "../key.png")
    assert "must be a .png" in said_of(tmp_path / "project", "key.bmp")
    assert "has more than 0.001 megapixels" in said_of(tmp_path / "project", "vast.png")


def test_validate_and_the_editor_name_a_row_of_a_table_and_a_story_card(tmp_path):
    (tmp_path / "main.qw").write_text(
        'table item "items.csv"\n\nlocation hall:\n  card B:\n    picture: "b.png"\n    take key\n'
    )
    (tmp_path / "items.csv").write_text("name,picture\nkey,key.png\n")
    found = json.loads(run("validate", tmp_path, "--format", "json").output)["diagnostics"]
    places = [(one["file"], one["line"]) for one in found if one["code"] == "picture-file"]
    assert places == [("items.csv", 2), ("main.qw", 5)]
    rechecker = Rechecker()
    assert [one.to_json() for one in rechecker.check(read_project(tmp_path)).diagnostics] == found
    draw(tmp_path, "b.png", "key.png")
    assert "picture-file" not in [one.code for one in rechecker.check(read_project(tmp_path)).diagnostics]


def sent(folder, name):
    """What a page gets, if the picture has an address."""
    pictures = Pictures(SimpleNamespace(root=folder, seating=Seating()))
    address = pictures.address(name)
    return pictures.asset(address) if address else None


@pytest.mark.parametrize(
    ("name", "size", "shown"),
    [("a.jpg", (4200, 300), (146, 2048)), ("a.jpg", (40, 30), (30, 40)), ("a.png", (40, 30), (30, 40))],
)
def test_a_photo_is_sent_upright_small_and_without_the_cameras_notes(name, size, shown, tmp_path):
    notes = Image.Exif()
    notes[MAKE], notes[ORIENTATION] = "Tell-tale", 6
    Image.new("RGB", size, "teal").save(tmp_path / name, exif=notes)
    response = sent(tmp_path, name)
    picture = Image.open(io.BytesIO(response.content))
    assert (picture.size, picture.get_format_mimetype()) == (shown, response.media_type)
    assert b"Tell-tale" not in response.content


def test_what_is_transparent_stays_so_and_what_moves_goes_on_moving(tmp_path):
    Image.new("RGBA", (3000, 10)).save(tmp_path / "clear.png")
    frames = [Image.new("RGB", (3000, 10), colour) for colour in ("red", "blue")]
    frames[0].save(tmp_path / "moving.gif", save_all=True, append_images=frames[1:])
    assert Image.open(io.BytesIO(sent(tmp_path, "clear.png").content)).getpixel((0, 0))[3] == 0
    assert sent(tmp_path, "moving.gif").content == (tmp_path / "moving.gif").read_bytes()


def test_a_colour_profile_is_heeded_and_a_damaged_one_is_not():
    screen = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    crossed = screen.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    for profile, colour in ((crossed, (0, 0, 255, 255)), (b"junk", (255, 0, 0, 255))):
        picture = Image.new("RGB", (2, 2), "red")
        picture.info["icc_profile"] = profile
        assert images.upright(picture, 2).getpixel((0, 0)) == colour
