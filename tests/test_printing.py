"""`questwright print`: the PDF, the sheets for Tabletop Simulator, and what is refused."""

import io
import json
import shutil
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from PIL import Image, ImageChops
from pypdf import PdfReader

from questwright.cli.products import PRINTED_BOX
from questwright.press.cards.pictures import prepared
from support import EXAMPLES, SHIPPED, TESTS, TIDE_MILL, run, short_name

CAST = (TESTS / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8")
POINTS = 72 / 25.4


def printed(folder, text, *options):
    (folder / "game.qw").write_text(CAST + text, encoding="utf-8")
    return run("print", folder / "game.qw", "-o", folder / "game.pdf", *options)


def words(page):
    """Each stretch of text, with how far from the left and the bottom it starts."""
    found = []

    def visit(text, canvas, line, font, size):
        found.append((text.strip(), canvas[4] + line[4], canvas[5] + line[5]))

    page.extract_text(visitor_text=visit)
    return found


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED], ids=short_name)
def test_all_shipped_content_prints(path, tmp_path):
    result = run("print", path, "--draft", "-o", tmp_path / "game.pdf", "--format", "json")
    assert result.exit_code == 0, result.output
    report = json.loads(result.output)
    assert report["stacks"] or report["passages"]
    assert len(PdfReader(tmp_path / "game.pdf").pages) > 2


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_each_front_lies_behind_its_back(paper, size, tmp_path):
    cards = "".join(f'  card {letter} "Back{letter}":\n    > Front{letter}\n' for letter in "ABCDEFGHIJK")
    assert printed(tmp_path, f"location hall:\n{cards}", "--paper", paper).exit_code == 0
    pages = PdfReader(tmp_path / "game.pdf").pages
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pages} == {size}
    cells = {}
    for number, page in enumerate(pages):
        for text, x, y in words(page):
            across, up = (x - size[0] / 2) / (63 * POINTS), (y - size[1] / 2) / (88 * POINTS)
            cells.setdefault(text, (number, round(across), round(up)))
    for letter in "ABCDEFGHIJK":
        page, across, up = cells[f"Back{letter}"]
        assert page % 2 == 0
        assert cells[f"Front{letter}"] == (page + 1, -across, up)


def test_a_writers_text_is_never_markup(tmp_path):
    text = '#read("/x") $a$ <b> @c _d_ `e` = f // g ]'
    title = text.replace('"', '\\"')
    assert printed(tmp_path, f'location hall:\n  card B "{title}":\n    > {text}\n').exit_code == 0
    found = "".join("".join(page.extract_text().split()) for page in PdfReader(tmp_path / "game.pdf").pages)
    assert found.count("".join(text.split())) == 3  # the back's title, the front's, and the prose


def test_the_same_source_gives_the_same_file_from_a_bundle_too(tmp_path):
    run("compile", TIDE_MILL, "-o", tmp_path / "mill.json")
    run("print", TIDE_MILL, "--draft", "-o", tmp_path / "a.pdf")
    run("print", tmp_path / "mill.json", "-o", tmp_path / "b.pdf")
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()


def test_a_long_card_makes_its_stack_larger_and_is_named(tmp_path):
    result = printed(tmp_path, f"location hall:\n  card B:\n    > {'word ' * 330}\n")
    assert result.exit_code == 0
    assert "88 × 126" in result.output
    assert "the card `hall.B` is long" in result.output


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"  card B:\n    > {'word ' * 2000}", "the card `hall.B` has too much text"),
        (f"  card B:\n    > {'m' * 4000}", "the card `hall.B` has too much text"),
        (f'  card B "{"word " * 400}"', "the card `hall.B` has too much text"),
        ("  card B:\n    > 漢", "the card `hall.B` uses 漢 (U+6F22"),
        ("  card B:\n    if azrak > 1:\n      > 😀", "the card `hall.B` uses 😀 (U+1F600"),
        (
            '  card B:\n    picture: "gone.png"',
            "the card `hall.B` cannot be printed. The picture gone.png is missing",
        ),
        ('  card B:\n    picture: "junk.png"', "The picture junk.png is damaged"),
        ('  card B:\n    picture: "../out.png"', "is outside the project's folder"),
        (
            f'  card B\nclock c:\n  segment 1:\n    require exactly(1) "{"word " * 200}"',
            "the clock `c` has too much",
        ),
    ],
    ids=range(9),
)
def test_what_cannot_be_printed_is_named_and_the_old_file_stays(text, problem, tmp_path):
    (tmp_path / "junk.png").write_text("no picture")
    (tmp_path / "game.pdf").write_bytes(PRINTED_BOX.stamp)
    result = printed(tmp_path, f"location hall:\n{text}\n")
    assert result.exit_code == 1
    assert problem in result.output
    assert "game.qw:" in result.output
    assert (tmp_path / "game.pdf").read_bytes() == PRINTED_BOX.stamp


def test_a_font_in_the_project_supplies_a_glyph(tmp_path):
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    font = FontBuilder(1000)
    font.setupGlyphOrder(names := [".notdef", "han"])
    font.setupCharacterMap({ord("漢"): "han"})
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in names})
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Blank", "styleName": "Regular", "psName": "Blank"})
    font.setupOS2(fsType=0)
    font.setupPost()
    (tmp_path / "fonts").mkdir()
    font.save(tmp_path / "fonts" / "blank.ttf")
    assert printed(tmp_path, "location hall:\n  card B:\n    > 漢\n").exit_code == 0


def test_a_picture_is_in_the_pdf(tmp_path):
    Image.new("RGB", (300, 200), "red").save(tmp_path / "hall.webp")
    assert printed(tmp_path, 'location hall:\n  card B:\n    picture: "hall.webp"\n').exit_code == 0
    assert [one.image.size for page in PdfReader(tmp_path / "game.pdf").pages for one in page.images] == [
        (300, 200)
    ]


@pytest.mark.parametrize(
    ("name", "picture", "turn", "size", "grey"),
    [
        ("clear.png", Image.new("RGBA", (4, 2), (0, 0, 0, 0)), 1, (4, 2), 255),
        ("deep.png", Image.new("I;16", (4, 2), 32768), 1, (4, 2), 128),
        ("phone.jpg", Image.new("L", (4, 2), 90), 6, (2, 4), 90),
        ("press.jpg", Image.new("CMYK", (4, 2), (0, 0, 0, 255)), 1, (4, 2), 0),
        ("wide.gif", Image.new("L", (3200, 2), 90), 1, (1600, 1), 90),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_pictures_as_people_save_them(name, picture, turn, size, grey, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = turn
    picture.save(tmp_path / name, exif=exif)
    ready = Image.open(io.BytesIO(prepared(tmp_path, name)))
    assert (ready.size, ready.convert("L").getpixel((0, 0))) == (size, grey)


@pytest.mark.parametrize("name", ["mill.qw", "art.png"])
def test_it_does_not_write_over_a_source_or_a_picture(name, tmp_path):
    shutil.copy(TIDE_MILL, tmp_path / name)
    assert run("print", TIDE_MILL, "-o", tmp_path / name).exit_code == 2
    assert (tmp_path / name).read_bytes() == TIDE_MILL.read_bytes()


def test_every_card_of_the_saved_object_is_on_its_sheet(tmp_path):
    items = "".join(f"item thing{number}\n" for number in range(50))
    result = printed(
        tmp_path, f"{items}location hall:\n  card B\n", "--tts", tmp_path / "t", "--format", "json"
    )
    decks = json.loads((tmp_path / "t" / "table.json").read_text())["ObjectStates"]
    counts = {deck["Nickname"]: len(deck.get("DeckIDs", [0])) for deck in decks}
    assert counts == {stack["title"]: stack["pieces"] for stack in json.loads(result.output)["stacks"]}
    (deck,) = [deck for deck in decks if deck["Nickname"] == "Items"]
    for side in ("FaceURL", "BackURL"):
        sheets = {
            int(number): (sheet, Image.open(Path(url2pathname(urlparse(sheet[side]).path))).convert("L"))
            for number, sheet in deck["CustomDeck"].items()
        }
        cards = set()
        for card in deck["DeckIDs"]:
            sheet, picture = sheets[card // 100]
            assert 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7 and max(picture.size) <= 4096
            width, height = picture.width // sheet["NumWidth"], picture.height // sheet["NumHeight"]
            row, column = divmod(card % 100, sheet["NumWidth"])
            cell = picture.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))
            left, top, right, bottom = ImageChops.invert(cell).getbbox()
            assert abs(left - (width - right)) <= 1 and abs(top - (height - bottom)) <= 1
            cards.add(cell.tobytes())
        assert len(cards) == counts["Items"] >= 50


def test_setting_in_batches_changes_nothing(tmp_path, monkeypatch):
    """The last card makes the stack larger, so the batches before it must be measured again."""
    cards = "".join(f"  card {letter}:\n    > {'Word ' * 70}\n" for letter in "BCDEFGHIJ")
    source, results = f"location hall:\n{cards}  card K:\n    > {'Long word ' * 110}\n", []
    for batch in (1_000, 16):
        monkeypatch.setattr("questwright.press.cards.typesetting._BATCH", batch)
        told = printed(tmp_path, source, "--draft").output
        results.append((told, [words(page) for page in PdfReader(tmp_path / "game.pdf").pages]))
    assert "its whole stack has larger cards" in results[0][0]
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "names", ["steadiness patience cunning endurance", "Widerstandskraft Mut Ausdauer", "eye hand wit"]
)
def test_the_labels_on_a_host_card_stay_apart(names, tmp_path):
    scores = ", ".join(f"{name} 1" for name in names.split())
    hosts = "".join(f"host {name}:\n  azrak: 5\n  attributes: {scores}\n" for name in ("ida", "jon"))
    (tmp_path / "m.qw").write_text(
        f"mission m:\n  hosts: ida, jon\n  attributes: {names.replace(' ', ', ')}\n  fate: f\n  map: pier\n"
        f"deck f:\n  cards: 0\nlocation pier:\n  card B: end out\nending out:\n  result: win\n{hosts}"
    )
    assert run("print", tmp_path / "m.qw", "-o", tmp_path / "m.pdf").exit_code == 0
    pages = [words(page) for page in PdfReader(tmp_path / "m.pdf").pages]
    labels = sorted(
        (number, round(y), x, text)
        for number, page in enumerate(pages)
        for text, x, y in page
        if text.replace(" ", "") in names.upper().split()
    )
    assert len(labels) == 2 * len(names.split())
    for (*line, x, text), (*next_line, next_x, _) in pairwise(labels):
        assert line != next_line or next_x - x > 5 * len(text), text  # points, for a capital in this type


def test_a_shop_gets_each_side_with_its_bleed_and_no_card_that_is_gone(tmp_path):
    shop = tmp_path / "shop"
    for cards in ("1, 2, 3, 4", "1, 2 x 2"):
        (tmp_path / "d.qw").write_text(f'deck luck "Good luck":\n  cards: {cards}\n')
        assert run("print", tmp_path / "d.qw", "-o", tmp_path / "d.pdf", "--images", shop).exit_code == 0
        Image.new("RGB", (2, 2)).save(shop / "01-good-luck-009-face.png")  # the writer's own
    sides = [f"01-good-luck-00{card}-{side}.png" for card in "123" for side in ("back", "face")]
    assert sorted(one.name for one in shop.iterdir()) == [
        *sides,
        "01-good-luck-009-face.png",
        "01-good-luck.pdf",
    ]
    face = Image.open(shop / sides[1])
    assert (face.size, face.mode, round(face.info["dpi"][0])) == ((815, 1110), "RGB", 300)
    left, top, right, bottom = ImageChops.invert(face).getbbox()
    assert [round(gap / 300 * 25.4) for gap in (left, top, 815 - right, 1110 - bottom)] == [3 + 2] * 4
    pages = PdfReader(shop / "01-good-luck.pdf").pages
    assert [page.extract_text().split()[-1] for page in pages] == ["+1", "luck", "+2", "luck", "+2", "luck"]
    assert [round(one / POINTS) for one in (*pages[0].bleedbox, *pages[0].trimbox)] == [
        0,
        0,
        69,
        94,
        3,
        3,
        66,
        91,
    ]

    (tmp_path / "d.qw").write_text('deck luck "Good luck":\n  cards: 9 x 1\n')
    result = run("print", tmp_path / "d.qw", "-o", tmp_path / "d.pdf", "--images", shop)
    assert (result.exit_code, Image.open(shop / "01-good-luck-009-face.png").size) == (2, (2, 2))


def test_the_sheets_of_a_language_that_runs_from_the_right_are_the_same_grid(tmp_path):
    (tmp_path / "d.qw").write_text("deck luck:\n  cards: 1, 2, 3, 4\n")
    (tmp_path / "questwright.yaml").write_text("language: he\n")
    assert run("print", tmp_path, "-o", tmp_path / "d.pdf", "--tts", tmp_path / "my sheets").exit_code == 0
    sheet = Image.open(tmp_path / "my sheets" / "01-faces.png").convert("L")
    left, top, right, bottom = ImageChops.invert(sheet).getbbox()
    assert max(left, top, sheet.width - right, sheet.height - bottom) < 25
    assert "my sheets/01-faces.png" in (tmp_path / "my sheets" / "table.json").read_text()


def test_a_picture_has_300_dots_to_the_inch_across_its_card_whichever_way_it_lies(tmp_path):
    for name, size in (("B", (1600, 800)), ("C", (800, 1600))):
        Image.new("RGB", size, "red").save(tmp_path / f"{name}.jpg")
    cards = "".join(f'  card {name}:\n    picture: "{name}.jpg"\n' for name in "BC")
    assert printed(tmp_path, f"location hall:\n{cards}").exit_code == 0
    sizes = [one.image.size for page in PdfReader(tmp_path / "game.pdf").pages for one in page.images]
    assert sorted(sizes) == [(555, 1110), (815, 408)]
