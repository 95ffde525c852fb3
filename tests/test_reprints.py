"""Numbers that last through edits, and printing only what has changed."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader
from tagged_missions import Writer

from questwright.compiler import compile_text
from questwright.press.cards import PrintError, packed
from questwright.press.cards.numbers import follow_edits
from questwright.press.cards.phrases import Phrases
from questwright.press.cards.record import read_record, write_record
from questwright.press.cards.reprint import Inventory
from questwright.press.cards.typesetting import Typesetter
from questwright.runtime.kernel.text import unstyled
from support import TESTS, run

CAST = (TESTS / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8")
HALL = """\
item key "Key"
item lamp "Lamp"
flag lit
location hall:
  card B "Chest":
    take key
    if lit:
      > The light shows a seam in the lid of the old oak chest.
  card C "Shelf":
    take lamp
    set lit
"""
BOOK = """\
gamebook tale "Tale"
character hero
ending home:
  result: win
scene gate:
  choose:
    option "Left":
      > You take the long way round, past the mill and the pond.
      go mill
    option "Right": go wood
scene mill: end home
scene wood: end home
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def noted(source):
    """The game, its box and the record, which has gone through its file."""
    game, record = compile_text(source).game(), read_record(file := Path("printed.json"))
    follow_edits(record, game)
    box = packed(game, record=record)
    write_record(file, record)
    return game, box, record


def printed(text, *options):
    Path("game.qw").write_text(CAST + text, encoding="utf-8")
    return run("print", "game.qw", "-o", "game.pdf", *options)


def report(text, *options):
    result = printed(text, "--format", "json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.output)


def text_of(blocks):
    return " ".join(unstyled(one.text) for block in blocks for one in block.walk()).replace("\xa0", " ")


def marks(box, title):
    return {
        one.front.title: one.front.mark
        for stack in box.stacks
        if stack.title == title
        for one in stack.pieces
    }


def traced(grid, row, answer):
    """The rows that a player goes through, and the passage at the end."""
    rows, path = {cells[0]: cells for cells in grid[1:]}, [row]
    for letter in answer:
        path.append(rows[path[-1]][grid[0].index(letter)])
    return path, rows[path[-1]][-1]


def meanings(writer, box):
    """The tag of what each printed number stands for, read off the paper."""
    stacks, found = {stack.title: stack.pieces for stack in box.stacks}, {}
    for title in ("Items", "Mysteries", "Map cards"):
        found |= {(title, piece.back.mark): piece.front.title for piece in stacks[title]}
    for number, passage in box.passages.items():
        if passage.blocks[0].look == "prose":
            found["§", str(number)] = text_of(passage.blocks).split()[0]
    texts = [
        text_of(one.blocks) for one in (*box.passages.values(), *(one.front for one in stacks["Story cards"]))
    ]
    paper = "\n".join(texts)
    for line in (line for card in writer.cards() for line in card.parts):
        if line.uses in writer.of("flag"):
            found["marker", re.search(rf"{line.text} Take marker (\d+)", paper)[1]] = line.uses.tag
        if line.kind == "once":
            found["marker", re.search(rf"marker (\d+), take it, and: {line.tag}", paper)[1]] = line.tag
        if line.kind == "ask":
            path, passage = traced(box.grid, re.search(rf"{line.tag}\? .*? row (\d+)", paper)[1], line.name)
            assert found["§", passage] == line.tag
            assert traced(box.grid, path[0], line.name[::-1])[1] == ""
            found |= {("row", row): f"{line.tag} {step}" for step, row in enumerate(path)}
    return found


@pytest.mark.parametrize(("seed", "at_once"), [(seed, 1 + 4 * (seed % 2)) for seed in range(16)])
def test_a_printed_number_never_changes_its_meaning(seed, at_once):
    """After one edit, each thing also has the number that it had. After many, a new one may be its lot."""
    writer, ever, last, edits = Writer(random.Random(seed)), {}, {}, []
    for _ in range(6):
        now = meanings(writer, noted(writer.source())[1])
        assert {number: ever.setdefault(number, tag) for number, tag in now.items()} == now, edits
        numbers = {(series, tag): number for (series, number), tag in now.items()}
        assert at_once > 1 or {thing: last.get(thing, one) for thing, one in numbers.items()} == numbers, (
            edits
        )
        last, edits = numbers, [writer.edit() for _ in range(at_once)]


def paper_of(typesetter, contents):
    """Each thing on paper, under the heading and the name by which a reprint asks for it to go."""
    things = [(("pages", one["title"]), one) for one in contents.chapters]
    things += [(("pages", "The answer grid"), contents.grid)] * bool(contents.grid)
    things += [(("book", str(one[0])), one) for one in contents.passages]
    for stack in contents.stacks:
        for front, back in ([typesetter.faces[face] for face in card] for card in stack.cards):
            side = back if back["mark"] else front
            label = " · ".join(side[key] for key in ("kicker", "title", "mark") if side[key])
            things.append(((stack.title, label), (stack.size, front, back)))
    return [(name, json.dumps(content)) for name, content in things]


def to_go(cover):
    for block in cover["blocks"]:
        head = "".join(words for words, _ in block["text"])
        yield from ((head, line["text"][0][0]) for line in block["children"])
        if head.startswith("Strike"):
            yield from (
                ("book" if "book" in head else "pages", words) for words, style in block["text"] if style
            )


@pytest.mark.parametrize("seed", range(2))
def test_the_old_box_with_the_reprint_is_the_new_box(seed):
    writer, shelf = Writer(random.Random(seed)), []
    for last in range(4):
        game, box, record = noted(writer.source())
        typesetter, edition = Typesetter(box, Path()), record.editions["en"]
        inventory, whole = (
            Inventory(typesetter, Phrases(game.content.tr)),
            paper_of(typesetter, typesetter.whole),
        )
        if last:
            reprint = inventory.reprint(edition.box_after("", last), last)
            (_, *new), gone = paper_of(typesetter, reprint), list(to_go(reprint.chapters[0]))
            assert set(gone) <= {name for name, _ in shelf}
            assert not set(new) & set(shelf)
            assert Counter([one for one in shelf if one[0] not in gone] + new) == Counter(whole)
        assert edition.note_printing("", inventory.parts) == last + 1
        write_record(Path("printed.json"), record)
        shelf, _ = whole, [writer.edit() for _ in range(6)]


def test_a_writer_reprints_one_card_and_then_all_since_the_first_printing():
    assert "no earlier printing" in printed(HALL, "--changed").stderr
    assert report(HALL)["printing"] == 1
    edited = "item coin\n" + HALL.replace("lamp", "lantern").replace("old oak", "old elm")
    assert report(edited, "--draft")["printing"] is None
    told = report(edited, "--changed")
    assert (told["printing"], told["renamed"], told["passages"]) == (2, {"lamp": "lantern"}, 1)
    assert [(one["title"], one["pieces"]) for one in told["stacks"]] == [("Items", 1)]
    assert "Changes since printing 1" in PdfReader("game.pdf").pages[0].extract_text()
    assert "Nothing has changed since printing 2" in printed(edited, "--changed").output
    told = report(edited.replace('"Key"', '"Iron key"'), "--since", "1")
    assert [(one["title"], one["pieces"]) for one in told["stacks"]] == [("Items", 2)]
    assert {"of": "Items", "label": "Item · 1", "count": 1} in told["outdated"]
    assert "The last one was printing 3" in printed(edited, "--since", "4").stderr


def test_a_card_is_reprinted_for_a_new_picture_but_not_for_a_new_file(monkeypatch):
    monkeypatch.setenv("QUESTWRIGHT_CACHE", "cache")
    text = 'location hall:\n  card B:\n    picture: "a.png"\n'
    for colour, options, cards in (("red", [], 2), ("red", ["--changed"], 0), ("blue", ["--changed"], 1)):
        Image.new("RGB", (8, 8), colour).save("a.png")
        assert sum(one["pieces"] for one in report(text, *options)["stacks"][:1]) == cards
    assert len(list(Path("cache").glob("*.picture"))) == 3


def test_a_number_is_never_given_again_but_waits_for_its_thing():
    noted(CAST + HALL)
    without = HALL.replace('item key "Key"', 'item rope "Rope": > Ten feet of hemp.').replace(
        "take key", "> Bare."
    )
    assert marks(noted(CAST + without)[1], "Items") == {"Rope": "3", "Lamp": "2"}
    assert marks(noted(CAST + without + 'item key "Key"\n')[1], "Items") == {
        "Rope": "3",
        "Lamp": "2",
        "Key": "1",
    }


def pinned(text, **numbers):
    for name, number in numbers.items():
        text = re.sub(
            rf"(?m)^((?:item|flag|location|scene) {name}\b[^:\n]*):? ?(.*)",
            rf"\1:\n  number: {number}\n  \2",
            text,
        )
    return text


def test_a_pin_is_kept_free_and_cannot_take_what_is_printed():
    box = noted(CAST + pinned(HALL, lamp=1, lit=14, hall=7))[1]
    assert marks(box, "Items") == {"Key": "2", "Lamp": "1"}
    shelf = box.stacks[0].pieces[-1].front
    assert (shelf.kicker, text_of(shelf.blocks)) == ("7 · hall", "Take item 1. Take marker 14.")
    with pytest.raises(PrintError, match=r"qw:\d+: the item `lamp` cannot have the number 2: .* for `key`"):
        noted(CAST + pinned(HALL, lamp=2))
    assert marks(noted(CAST + pinned(HALL, key=1, lamp=2))[1], "Items") == {"Key": "1", "Lamp": "2"}
    (error,) = compile_text(CAST + pinned(HALL, key=5, lamp=5)).errors
    assert error.message == "the item `key` has the number 5 already"


def test_a_gamebook_keeps_its_sections_numbers():
    def numbers(text):
        return {one.title: number for number, one in noted(text)[1].passages.items()}

    first = numbers(BOOK)
    edited = BOOK.replace("pond", "weir").replace("wood", "forest") + "scene cave: end home\n"
    first["forest"] = first.pop("wood")
    assert numbers(edited) == first | {"cave": len(first) + 1}
    assert numbers(pinned(edited, cave=400))["cave"] == 400
    with pytest.raises(PrintError, match="a book begins at 1"):
        noted(pinned(edited, cave=1))


def test_languages_share_the_numbers_of_things_and_count_their_own_printings():
    Path("game.qw").write_text(CAST + HALL)
    for language in ("en", "pl"):
        Path("questwright.yaml").write_text(f"language: {language}\n")
        assert json.loads(run("print", ".", "-o", "a.pdf", "--format", "json").output)["printing"] == 1
        Path("game.qw").write_text(CAST + "item coin\n" + HALL)
    assert read_record(Path("printed.json")).numbers["item"] == {1: "key", 2: "lamp", 3: "coin"}


def test_a_damaged_record_stops_the_printing_and_is_left_as_it_is():
    printed(HALL)
    sound, pdf = (file := Path("game.printed.json")).read_text(), Path("game.pdf").read_bytes()
    for damaged, message in (
        (sound[: len(sound) // 2], "damaged or cut short"),
        (sound.replace('"2": "lamp"', '"3": "lamp"'), "has been changed since"),
        (sound.replace('"2": "lamp"', '"two": "lamp"'), "is damaged at numbers/item"),
        (sound.replace('"version": 1', '"version": 2'), "newer Questwright"),
        ('{"notes": "mine"}', "is not a Questwright record"),
        ("", "damaged or cut short"),
    ):
        file.write_text(damaged)
        result = printed("item coin\n" + HALL)
        assert (result.exit_code, message in result.stderr, "Restore it" in result.stderr) == (1, True, True)
        assert (file.read_text(), Path("game.pdf").read_bytes()) == (damaged, pdf)


def test_a_record_that_cannot_be_written_is_told_and_the_box_is_printed():
    result = printed(HALL, "--record", "nowhere/printed.json")
    assert (result.exit_code, "numbers will not last" in result.output) == (0, True)


def test_a_passage_is_reprinted_for_a_new_icon_and_a_refused_order_is_no_printing():
    Path("game").mkdir()
    Path("game/main.qw").write_text(
        CAST + 'location hall:\n  card B:\n    may "Look":\n      > Dial [rune].\n'
    )

    def reprint(icon, *options):
        Path("game/questwright.yaml").write_text("theme: theme.yaml\n")
        Path("game/theme.yaml").write_text(f"icons:\n  rune: {icon}\n")
        return run("print", "game", "-o", "game.pdf", "--format", "json", *options)

    assert reprint("key").exit_code == 0
    Path("taken").write_text("mine")
    assert reprint("skull", "--changed", "--tts", "taken").exit_code != 0
    assert json.loads(reprint("skull", "--changed").output)["passages"] == 1
