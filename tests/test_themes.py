"""A project's theme: its mistakes, its colours, and what it does to paper and to the page."""

import io
import json
import re
import shutil
from random import Random

import pytest
from accessibility import serious_faults
from chromium import browser, visit  # noqa: F401
from pages_support import pages_for
from PIL import Image, ImageChops
from pypdf import PdfReader
from table_support import Server
from typst import TypstError

from questwright.compiler import compile_path, render
from questwright.compiler.bundle import bundle_text
from questwright.press.cards import PrintError, packed
from questwright.press.cards.typesetting import Typesetter
from questwright.runtime import FileError, Game
from questwright.runtime.kernel.text import unstyled
from questwright.table.seating import ORGANISER
from questwright.themes import theme_of
from questwright.themes.checking import faults
from questwright.themes.colours import READABLE, Colour
from questwright.themes.screen import page_colours
from questwright.themes.theme import NAMED_COLOURS, shipped, shipped_names
from questwright.themes.typefaces import typeface
from support import ROOT, run

MANUAL = (ROOT / "docs" / "themes.md").read_text("utf-8")
GAME = """
mission yardwork "Yardwork":
  hosts: ada, bo
  attributes: wits
  fate: luck
  map: yard
  prologue:
    > Make [camp] by the **[alarm]**, at [B].
deck luck:
  cards: 0
host ada "Ada":
  azrak: 2
  attributes: wits 3
host bo "Bo":
  azrak: 2
  attributes: wits 2
counter alarm "Alarm":
  range: 0..2
flag door_open
item key "Rusty key":
  > It smells of the pond.
ending done:
  result: win
location yard "Yard":
  card B "Pond":
    > Something [glint] here.
    check wits 3 "Look [camp]":
      fail: gain 1 alarm
      pass:
        take key
        set door_open
  card C "Door":
    if door_open and group has key: end done
"""
WELL = """
  card D "Well":
    > שלום עולם

    > Hello there
    check wits 2 "אבגד הוזח טיכל מנסע":
      pass: take key
"""
ICONS = "icons:\n  camp: art/red.png\n  alarm: bell\n  door_open: door\n  glint: spark\n"


def project(folder, theme, game=GAME, manifest="theme: theme.yaml", **typst_files):
    (root := folder / "game" / "art").mkdir(parents=True)
    Image.new("RGB", (8, 8), "red").save(root / "red.png")
    Image.new("RGB", (8, 8), "black").save(root / "night.png")
    files = {"questwright.yaml": manifest, "theme.yaml": theme, "main.qw": game}
    for name, text in (files | {f"{name}.typ": text for name, text in typst_files.items()}).items():
        (root.parent / name).write_text(text, encoding="utf-8")
    return root.parent


def set_in_type(root, game=None, *kinds):
    box = packed(game or compile_path(root).game())
    box.stacks = [stack for stack in box.stacks if stack.kind in kinds or not kinds]
    box.chapters = box.chapters[:1]
    return Typesetter(box, root, [root / "fonts"])


def picture_of(typesetter, face=0):
    """Of the first stack's first card, at four pixels to the millimetre."""
    size, pair = typesetter.whole.stacks[0].size, typesetter.whole.stacks[0].cards[0]
    sheet = {"size": size, "columns": 1, "rows": 1, "cell": (4 * size.width, 4 * size.height)}
    (png,) = typesetter.pngs("sheets.typ", {"sheets": [sheet | {"faces": [pair[face]]}]}, pair, 72)
    return Image.open(io.BytesIO(png)).convert("RGB")


def pages_of(typesetter):
    return PdfReader(io.BytesIO(typesetter.pdf(typesetter.whole, "a4"))).pages


MISTAKES = [
    "based_on: almanack",
    "colors:\n  paper: ivory",
    "colours:\n  paper: #f5eedd",
    "colours:\n  paper: ivroy\n  ink: '#12'\n  accent: 'red; } body { color: red'",
    "colours:\n  paper: white\n  paper: ivory",
    "colours:\n  ink: silver",
    "colours:\n  paper: black",
    "colours:\n  table: gray",
    "fonts:\n  titles: Cinzell\n  text: Garamond",
    "fonts: Cinzel",
    "cards:\n  stroy:\n    size: tarot\n  item:\n    size: huge\n    heading: [a, b]\n    margin: 40",
    "cards:\n  item:\n    size: 300 x 400\n    frame: dubble\n    back: art/lost.png",
    "cards:\n  token:\n    margin: 12 mm",
    "cards:\n  dial:\n    size: mini",
    "cards:\n  story:\n    background: art/night.png\n    panel: 10%",
    "cards:\n  all:\n    back: ../outside.png",
    "decks:\n  lukc:\n    colour: red",
    "icons:\n  two words: bell",
    "icons:\n  camp: tent",
    "icons:\n  door_opn: door\n  cmap: flame",
    "layout: lost.typ",
    "- paper\n- ink",
    "colours:\n\tpaper: ivory",
]


def test_each_mistake_has_its_place_and_cause(tmp_path, snapshot):
    root, told = project(tmp_path, ""), []
    shutil.copy(root / "art" / "red.png", tmp_path / "outside.png")
    for theme in MISTAKES:
        (root / "theme.yaml").write_text(theme + "\n", encoding="utf-8")
        diagnostics = compile_path(root).diagnostics
        assert diagnostics, theme
        told += [re.sub(r"write `Barlow`.* or the", "write … or the", render(one)) for one in diagnostics]
    assert "\n\n".join(told) == snapshot


@pytest.mark.parametrize("name", ["../outside.yaml", "link.yaml", "lost.yaml", "signl"])
def test_a_theme_is_shipped_or_within_the_project(name, tmp_path):
    root = project(tmp_path, "", manifest=f"title: T\ntheme: {name}")
    (tmp_path / "outside.yaml").write_text("based_on: signal")
    (root / "link.yaml").symlink_to(tmp_path / "outside.yaml")
    (error,) = compile_path(root).errors
    assert (error.span.source.name, error.span.line) == ("questwright.yaml", 2)


def test_whatever_colours_are_accepted_the_page_can_be_read(tmp_path):
    on_the_table = ("night", "felt", "glow", "raised", "button", "slate", "alarm", "grave", "caution", "hint")
    texts = {
        on_the_table: ("ink", "faint", "gold", "azrak", "red", "green", "lilac", "broken"),
        ("paper", "secret", "card"): ("print", "faint-print", "heading", "note", "chosen", "violet"),
    }
    random, accepted = Random(1), 0
    while accepted < 40:
        written = {"colours": {name: str(Colour(*random.randbytes(3))) for name in NAMED_COLOURS}}
        if not faults(written, tmp_path):
            accepted, colours = accepted + 1, page_colours(theme_of(written))
            for grounds, inks in texts.items():
                worst = min(colours[ink].contrast(colours[ground]) for ink in inks for ground in grounds)
                assert worst >= READABLE, written


def test_the_style_sheets_and_a_theme_name_the_same_colours():
    sheet = (ROOT / "table" / "static" / "page.css").read_text("utf-8")
    assert set(re.findall(r"--([\w-]+): #", sheet)) == page_colours(theme_of(None)).keys()


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_theme_is_one_that_a_writer_could_write(name, tmp_path):
    root = project(tmp_path, (ROOT / "themes" / "shipped" / f"{name}.yaml").read_text("utf-8"))
    compilation = compile_path(root)
    assert not compilation.diagnostics
    assert compilation.bundle["theme"] == shipped(name)
    theme, typesetter = theme_of(shipped(name)), set_in_type(root, None, "item")
    assert picture_of(typesetter).getpixel((126, 250)) == theme.colour("paper")
    assert picture_of(typesetter, 1).getpixel((30, 300)) != theme.colour("paper")
    embedded = re.findall(rb"/BaseFont ?/\w+\+([A-Za-z]+)", typesetter.pdf(typesetter.whole, "a4"))
    for family in theme.fonts.values():
        assert any(one.decode().startswith(family.replace(" ", "")) for one in embedded)


def test_the_manuals_theme_and_layout_print_from_a_bundle(tmp_path):
    theme = re.findall(r"(?s)```yaml\n(based_on.*?)```", MANUAL)[0] + "layout: cards.typ"
    root = project(tmp_path, theme, cards=re.findall(r"(?s)```typst\n(.*?)```", MANUAL)[0])
    (root / "game.json").write_text(bundle_text(compile_path(root).bundle), encoding="utf-8")
    result = run("print", root / "game.json", "-o", tmp_path / "game.pdf", "--format", "json")
    sizes = {stack["title"]: stack["millimetres"] for stack in json.loads(result.output)["stacks"]}
    assert (sizes["Story cards"], sizes["Items"], sizes["Hosts"]) == ([70, 120], [44, 68], [63, 88])
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "game.pdf").pages)
    assert "1 · Rusty key" in text


def test_icons_are_drawn_on_paper_and_keep_their_names_in_the_terminal(tmp_path):
    root = project(tmp_path, ICONS)
    box = packed(compile_path(root).game())
    faces = [piece.front for stack in box.stacks for piece in stack.pieces]
    assert [face.icon for face in faces if face.title == "Marker"] == ["[door_open]"]
    lines = [unstyled(line.text) for face in faces for block in face.blocks for line in block.walk()]
    assert "Take marker 1\N{NO-BREAK SPACE}[door_open]." in lines
    pages = pages_of(set_in_type(root, None, "story"))
    assert re.findall(r"\[\w+\]", " ".join(page.extract_text() for page in pages)) == ["[B]"]
    assert pages[0].images[0].image.convert("RGB").getpixel((4, 4))[0] > 240
    assert (
        "Make [camp] by the [alarm], at [B]."
        in run("play", root, "--save", tmp_path / "save.json", input="").output
    )


def test_an_icon_has_no_address_before_it_is_shown(tmp_path):
    pages = pages_for(compile_path(root := project(tmp_path, ICONS)).game(), root)
    html = pages.story(ORGANISER, pages.table.events) + "".join(pages.parts(ORGANISER, []).values())
    assert re.findall(r'<span class="unseen">(\w+)</span></span>', html) == ["camp", "alarm"]
    assert "[B]" in html
    assert len(pages.art.theming._given) == 1  # the bell, and neither the spark nor the door


@pytest.mark.parametrize(
    "line",
    [
        '#import "@preview/anything:0.1.0": *',
        '#import "@preview/anything.typ": *',
        '#import ("@pre" + "view/anything:0.1.0"): *',
        '#{ import "parts.typ"\n.replace("parts.typ", "@preview/anything:0.1.0"): * }',
        '#import "\\u{40}preview/anything:0.1.0.typ": *',
        '#include "@preview/anything:0.1.0"',
        '#eval("#imp" + "ort")',
        '#dictionary(std).at("ev" + "al")',
        '#import "data.json": *',
        '#import "../outside.typ": *',
        '#import "/text.typ": *',
        '#import "link.typ": *',
        '#import "parts.typ": *',
    ],
)
def test_a_layout_imports_nothing_from_outside(line, tmp_path):
    """It is refused before Typst sees it, also where a bundle has never met the compiler."""
    root = project(tmp_path, "layout: cards.typ", cards=f"#let card(face) = none\n{line}", parts="\n#eval")
    (tmp_path / "outside.typ").write_text("")
    (root / "link.typ").symlink_to(tmp_path / "outside.typ")
    (error,) = compile_path(root).errors
    assert (error.span.source.name[-4:], error.span.line) == (".typ", 2)
    bundle = compile_path(root / "main.qw").bundle | {"theme": {"layout": "cards.typ"}}
    with pytest.raises(FileError, match=r"\.typ:2: "):
        set_in_type(root, Game(bundle))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('read("../secret.txt")', "file not found"),
        ('read("../../secret.txt")', "cards.typ:2: "),
        ('read("link.txt")', "file not found"),
        ('read("SECRET")', "file not found"),
        ("face.titel", "cards.typ:2: .*titel"),
        ("box(width: 9mm, height: 2mm, face.text)", "the item `key` does not fit"),
        ("(1 +", "cards.typ:2: unclosed"),
        ("12", "must give what is on the card"),
    ],
)
def test_a_layouts_faults_are_told_and_it_reads_nothing_outside(body, cause, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    layout = f"#let card(face) = {{\n{body.replace('SECRET', secret.as_posix())}\n}}"
    root = project(tmp_path, "layout: cards.typ", cards=layout)
    (root / "link.txt").symlink_to(secret)
    with pytest.raises(PrintError, match=cause):
        picture_of(set_in_type(root, None, "item"))


def test_a_layout_reads_the_files_that_it_names(tmp_path):
    layout = '#import "parts.typ": painted\n#let card(face) = painted("red")'
    parts = '#let painted(name) = image("art/" + name + ".png", width: 100%)'
    root = project(tmp_path, "layout: cards.typ", cards=layout, parts=parts)
    assert picture_of(set_in_type(root, None, "item")).getpixel((50, 50)) == (255, 0, 0)


def test_a_typeface_is_found_by_the_name_within_its_file(tmp_path):
    root = project(tmp_path, "fonts:\n  text: barlow")
    (root / "fonts").mkdir()
    shutil.copy(typeface(root, "Barlow")[0].path, root / "fonts" / "mine.TTF")
    (root / "fonts" / "damaged.otf").write_bytes(b"OTTO" + bytes(40))
    assert [one.code for one in compile_path(root).diagnostics] == ["font-file"]
    assert [one.path.name for one in typeface(root, "barlow")] == ["mine.TTF"]


def test_each_text_runs_its_own_way(tmp_path):
    """The built-in typeface has Hebrew."""
    root = project(tmp_path, "", GAME + WELL, "language: he")
    typesetter = set_in_type(root, None, "story")
    del typesetter.whole.stacks[0].cards[:-1]
    starts = {}

    def note(text, canvas, line, font, size):
        starts.setdefault(text.strip()[:5], (canvas[4] + line[4]) * 25.4 / 72)

    next(page for page in pages_of(typesetter) if "Hello" in page.extract_text()).extract_text(
        visitor_text=note
    )
    hebrew = [x for text, x in starts.items() if re.match("[שם]", text)]
    assert hebrew[0] > starts["Hello"] + 25
    assert abs(starts["Check"] - starts["Hello"]) < 3


def test_a_light_theme_in_a_browser(visit, tmp_path):  # noqa: F811
    root = project(tmp_path, "based_on: picnic\n" + ICONS)
    with Server(root, tmp_path, "--watch") as server:
        page = visit(server.seats["ada"], {"width": 1000, "height": 700})
        page.wait_for_selector("#story .icon img")
        assert "Make camp by the alarm" in " ".join(page.text_content("#story").split())
        assert page.evaluate("document.fonts.load('bold 1em theme-titles').then((all) => all.length)") == 1
        assert serious_faults(page) == []
        (root / "theme.yaml").write_text("colours:\n  table: '#001122'\n", encoding="utf-8")
        page.wait_for_function(
            "() => getComputedStyle(document.documentElement).backgroundColor == 'rgb(0, 17, 34)'"
        )


def clear_drawing(root, colour):
    picture = Image.new("RGBA", (60, 60))
    picture.paste(colour, (20, 20, 40, 40))
    picture.save(root / "art" / "clear.png")


def share_of(picture, is_wanted):
    return (
        sum(count for count, one in picture.getcolors(2**24) if is_wanted(one))
        / picture.width
        / picture.height
    )


@pytest.mark.parametrize(("colour", "has_a_rim"), [("gold", False), ("black", True)])
def test_the_paper_shows_through_a_picture(colour, has_a_rim, tmp_path):
    game = GAME.replace('"Rusty key":', '"Rusty key":\n  picture: "art/clear.png"')
    clear_drawing(root := project(tmp_path, "based_on: signal", game), colour)
    card = picture_of(set_in_type(root, None, "item"))
    light = share_of(card.crop((30, 90, 220, 250)), lambda one: min(one) > 150)
    assert light < 0.1
    assert (light > 0) == has_a_rim


@pytest.mark.parametrize(
    ("theme", "colour", "has_a_plate"),
    [("signal", "black", True), ("signal", "gold", False), ("almanac", "black", False)],
)
def test_an_icon_that_would_be_lost_gets_a_plate(theme, colour, has_a_plate, tmp_path):
    game = GAME.replace("It smells of the pond.", "[camp]")
    root = project(tmp_path, f"based_on: {theme}\nicons:\n  camp: art/clear.png", game)
    cards = []
    for fill in (colour, (0, 0, 0, 0)):
        clear_drawing(root, fill)
        cards.append(picture_of(set_in_type(root, None, "item")))
    assert (share_of(ImageChops.difference(*cards), lambda one: max(one) > 100) > 0.001) == has_a_plate


def test_a_track_outgrows_a_size_that_is_too_small(tmp_path):
    root = project(tmp_path, "cards:\n  all:\n    size: mini", GAME.replace("0..2", "0..60"))
    sizes = {one.title: one.size[:2] for one in set_in_type(root, None, "item", "track").whole.stacks}
    assert sizes == {"Items": (44, 68), "Tracks": (63, 88)}


@pytest.mark.parametrize(("language", "marks"), [("en", "ja"), ("ko", "ja"), ("zh", "zh")])
def test_wide_marks_are_set_by_the_rules_of_a_language_that_has_them(language, marks, tmp_path):
    typesetter = set_in_type(project(tmp_path, ""), None, "item")
    probe = """#import "text.typ": *
#show: house-style
#show "」": context panic("set as " + text.lang)
「本当に？」"""
    with pytest.raises(TypstError, match=f"set as {marks}"):
        typesetter.set("probe.typ", {"language": language}, files={"probe.typ": probe.encode()})


def test_a_damaged_font_is_a_warning(tmp_path):
    (fonts := (root := project(tmp_path, "")) / "fonts").mkdir()
    whole = typeface(root, "Barlow")[0].path.read_bytes()
    files = {"good.ttf": whole, "cut.ttf": whole[:-200], "empty.otf": b"", "._good.ttf": b"notes"}
    for name, content in files.items():
        (fonts / name).write_bytes(content)
    found = [one for one in compile_path(root).diagnostics if one.code == "font-file"]
    assert [(one.severity, one.message.split("`")[1]) for one in found] == [
        ("warning", "fonts/cut.ttf"),
        ("warning", "fonts/empty.otf"),
    ]
    assert "cut.ttf is damaged" in run("print", root, "--draft", "-o", tmp_path / "box.pdf").output
