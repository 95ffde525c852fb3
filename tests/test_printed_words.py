"""What the paper game says, and what it keeps back. `test_printing.py` has the PDF."""

import itertools
import random
import re
import string
import unicodedata

import pytest

from questwright.compiler import compile_text
from questwright.press.cards import PrintError, packed
from questwright.press.cards.lines import pattern_of
from questwright.press.cards.phrases import Phrases, filled
from questwright.press.cards.record import Edition
from questwright.press.cards.riddles import AnswerGrid
from questwright.press.cards.scribe import Scribe
from questwright.runtime.kernel.phrasebook import ENGLISH
from questwright.runtime.kernel.text import folded, unstyled
from questwright.runtime.language import VOCABULARY
from questwright.runtime.words import slots
from questwright.runtime.words.fields import Fields
from support import EXAMPLES, ROOT, RULE_FILES, SHIPPED, TIDE_MILL, game_of, short_name, with_cast


def lines(blocks, depth=0):
    for block in blocks:
        yield "  " * depth + "> " * (block.look == "prose") + unstyled(block.text)
        yield from lines(block.children, depth + 1)


def face_lines(face):
    yield " | ".join(filter(None, (face.kicker, face.mark, face.title)))
    yield from lines((*face.blocks, *face.drawing.get("dark", ())), 1)
    for number, rules in enumerate(face.drawing.get("segments", ()), 1):
        yield from (f"  {number}: {line}" for line in lines(rules))
    if face.footer:
        yield f"  ({unstyled(face.footer)})"


def on_the_cards(box):
    found = []
    for stack in box.stacks:
        found.append(f"== {stack.title}")
        for piece in stack.pieces:
            head, *rest = face_lines(piece.front)
            found += [head + f" ×{piece.copies}" * (piece.copies > 1), *rest]
            found += [f"  back: {line}" for line in lines(piece.back.blocks)]
    return "\n".join(found)


def in_the_book(box):
    return "\n".join(
        line for n, passage in box.passages.items() for line in (f"§{n}", *lines(passage.blocks, 1))
    )


def everything(box):
    pages = [line for chapter in box.chapters for line in lines(chapter.blocks)]
    return "\n".join([*pages, on_the_cards(box), in_the_book(box)])


def box_of(text):
    compilation = with_cast(text)
    assert not compilation.errors
    return packed(compilation.game())


def card_b(body, declarations=""):
    """The text of one story card, and the book."""
    indented = "".join(f"    {line}\n" for line in body.splitlines())
    box = box_of(f"{declarations}\nlocation hall:\n  card B:\n{indented}")
    return "\n".join(lines(box.stacks[0].pieces[1].front.blocks)), in_the_book(box)


@pytest.mark.parametrize("path", EXAMPLES, ids=short_name)
def test_the_examples_read_as_they_did(path, snapshot):
    box = packed(game_of(path))
    scenes = [line for chapter in box.chapters if chapter.place for line in lines(chapter.blocks)]
    assert "\n".join([*scenes, on_the_cards(box), in_the_book(box)]) == snapshot


def test_every_form_of_a_mission_reads_as_it_did(snapshot):
    (source,) = re.findall(r"```qw\n(.*?)```", (ROOT / "docs" / "missions.md").read_text("utf-8"), re.S)[:1]
    box = packed(compile_text(source).game())
    assert on_the_cards(box) + "\n" + in_the_book(box) == snapshot


DICE = """\
repeat until foe <= 0:
  roll min(5, wit + 2 * you.club) bone:
    reroll blank for 1 magic
    lose hit foe
    lose 2 * skull azrak
    if skull + max(0, foe - 4) > 3: lose max(1, min(2, foe)) magic
  if 2d6 + wit > 2d6 + 8: lose 1 foe
  if 1d6 <= wit: take club
roll wit - 1 bone as mine:
  if mine.hit > mine.skull or mine.blank == 0: gain mine.hit foe
repeat wit times:
  roll might + 1 d6:
    if roll >= 7: gain you.club + 1 foe
"""


def test_dice_read_as_a_person_would_write_them(snapshot):
    things = 'counter foe "Foe" 0..8\nitem club\ndie bone "Bone die": faces: blank, hit, hit + hit, skull'
    assert card_b(DICE, things)[0] == snapshot


def prose_in(data):
    if isinstance(data, dict) and isinstance(text := data.get("say", {}).get("text"), str):
        yield text
    for inner in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from prose_in(inner)


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED, *RULE_FILES], ids=short_name)
def test_every_passage_is_printed_and_can_be_reached(path):
    game = game_of(path)
    box = packed(game)
    text = everything(box)
    if box.is_a_gamebook:
        text = re.sub(r"(?:Turn to|read)\s(\d+)", r"§\1", text) + " §1"
    sent_to = {int(number) for number in re.findall(r"(?<!\n)§(\d+)", text)}
    assert sent_to | {int(row[-1]) for row in box.grid[1:] if row[-1]} == box.passages.keys()
    assert "std." not in text
    if path in SHIPPED:
        assert [prose for prose in prose_in(game.bundle["declarations"]) if prose not in text] == []


# The whole vocabulary


def sample(slot):
    """Data for a slot, and what must then be on the paper."""
    match slot:
        case slots.Switch():
            return True, ""
        case slots.Many():
            data, shown = sample(slot.of)
            return [data], shown
        case slots.Expression() | slots.Whole():
            return 77, "77"
        case slots.Interval():
            return [3, 77], "77"
        case slots.OneOf():
            return slot.words[0], ""
        case slots.YesOrNo():
            return True, ""
        case slots.Price():
            return [[{"amount": 77, "of": "maren"}]], "77"
        case slots.Scores():
            return {"maren": 77}, "77"
        case slots.Cards():
            return ["maren"], "Maren"
        case slots.Claims():
            return [{"text": "", "holds": 77}], "77"
        case slots.Mention() if slot.kinds == ("interaction",):
            return "ferryman", "interaction 1"
        case slots.Mention() if slot.kinds == ("story card",):
            return "mill.C", "card C"
        case slots.Reference():
            return "maren", "Maren"
    return "Zebra", "Zebra"


def in_instructions():
    pending, found = list(VOCABULARY.instructions.values()), []
    while pending:
        if (word := pending.pop()) not in found:
            found.append(word)
            pending += VOCABULARY.members[word].values()
    return found


@pytest.fixture(scope="module")
def scribe():
    return Scribe(game_of(TIDE_MILL), Phrases(ENGLISH))


# These are written out, or checked by the grid, rather than named.
WRITTEN_OUT = ("do", "end", "answer")


@pytest.mark.parametrize("has_phrases", [True, False], ids=["worded", "by pattern"])
def test_every_instruction_is_printed_with_all_its_arguments(has_phrases, monkeypatch):
    scribe = Scribe(game_of(TIDE_MILL), Phrases(ENGLISH))
    for word in in_instructions():
        if not has_phrases:
            monkeypatch.setattr(word, "printed", "")
        samples = {key: sample(slot) for key, slot in word.slots.items() if key != "known_as"}
        if word.key not in WRITTEN_OUT:
            node = {key: data for key, (data, _) in samples.items()}
            text = unstyled(scribe.lines.head(word, Fields(node), {}))
            wanted = [shown for _, shown in samples.values() if shown]
            assert text and all(text.count(one) >= wanted.count(one) for one in wanted), (word.key, text)
            for key in [key for key, slot in word.slots.items() if isinstance(slot, slots.Switch)]:
                without = {other: data for other, data in node.items() if other != key}
                assert key == "times" or unstyled(scribe.lines.head(word, Fields(without), {})) != text, (
                    word.key,
                    key,
                )


def test_every_value_is_printed_and_so_is_its_opposite(scribe):
    for value in VOCABULARY.values:
        for owner in ("maren", ["value", "you"]):
            data = ["member", value.of, value.key, owner] if value.of else ["value", value.key]
            text = unstyled(scribe.expressions(data, {}))
            assert text and "_" not in text, value.key
            if value.type == "truth":
                assert unstyled(scribe.expressions(["not", data], {})) != text


def test_a_word_without_a_phrase_reads_as_its_pattern():
    pattern = pattern_of(VOCABULARY.instructions["next_location"])
    assert unstyled(filled(pattern, location="the mill", free=())) == "next location the mill free."
    assert unstyled(filled(pattern, location="the mill")) == "next location the mill."


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("not (you have key and azrak > 2)", "you lack item 1 or your azrak is at most 2"),
        ("(azrak + 1) * 2 - (magic - 1) == 3", "(your azrak + 1) × 2 − (your magic − 1) is 3"),
        ("azrak / 2 not in 1..3", "(your azrak ÷ 2, rounded down) is outside 1 to 3"),
        (
            "group has key or seen and you have key",
            "the group has item 1 or (the group has marker 1 and you have item 1)",
        ),
        ("not low(2)", "your azrak is at least 2 or your magic is at least 2"),
        (
            "count(agents where azrak > 2) == 1",
            "the number of the agents present (only those where their azrak is more than 2) is 1",
        ),
        (
            "pearls > 2 and (seen and pearls < 5)",
            "you have at least 3 × track 1, the group has marker 1 and you have at most 4 × track 1",
        ),
        (
            "not (pearls > 0 and not (seen or magic > 1))",
            "you have no track 1 or the group has marker 1 or your magic is more than 1",
        ),
        ("sum(agents.pearls) < 1", "none of the agents present has track 1"),
        (
            "count(agents where pearls == 1) > 1",
            "at least 2 of the agents present each have exactly 1 × track 1",
        ),
        ("count(you.hand) != 0", "you have at least 1 card in hand"),
        ("sum(agents.azrak) > 9", "the sum of the azrak of each of the agents present is more than 9"),
    ],
)
def test_conditions_keep_their_meaning(condition, words):
    declarations = "item key\nflag seen\nrule low(n):\n  require azrak < n\n  require magic < n\n"
    declarations += "counter pearls:\n  per: player\n  supply: 6\n"
    assert card_b(f"if {condition}: gain 1 azrak", declarations)[0].splitlines()[0] == f"If {words}:"


# What a reader must not see too early


@pytest.mark.parametrize(
    "body",
    [
        "if group has key:\n  > SECRET",
        "if not group has key:\n  > Locked.\nelse:\n  > SECRET",
        "if azrak > 2:\n  once:\n    > SECRET",
        'if group has key:\n  may "SECRET": gain 1 azrak',
        'if group has key:\n  check wit 2 "SECRET":\n    pass: gain 1 azrak',
        "check wit 2:\n  pass:\n    > SECRET",
        "conflict wit 2:\n  fail: lose 1 azrak\n> SECRET",
        'may "SECRET" for key: gain 1 azrak',
        'choose:\n  option "Wait"\n  option "SECRET" if group has key',
        'choose:\n  option "Left":\n    > SECRET\n  option "Right"',
        'ask "Who?":\n  answer "x":\n    > SECRET',
        'ask "Who?":\n  answer "x": gain 1 azrak\n  wrong:\n    > SECRET',
        "if group has key: do whisper",
        "end over",
    ],
)
def test_story_that_depends_on_something_is_in_the_book(body):
    declarations = 'item key\nroutine whisper:\n  > SECRET\nending over "SECRET":\n  result: win\n'
    card, book = card_b(body, declarations)
    assert "SECRET" not in card
    assert "SECRET" in book


def test_what_a_new_game_meets_stays_on_the_card():
    card, _ = card_b("if group has key:\n  > Open.\nelse:\n  > Locked.", "item key")
    assert "Locked." in card


def test_no_card_names_what_has_yet_to_be_found():
    box = packed(game_of(TIDE_MILL))
    story = "\n".join(line for piece in box.stacks[0].pieces for line in lines(piece.front.blocks))
    for secret in ("Iron key", "mill_key", "The Mill", "sluice_open", "1871", "The town floods"):
        assert secret not in story + in_the_book(box).replace("§", "").replace("  The town floods", "")


def traced(table, row, answer):
    """What a player finds by following the grid's instructions."""
    heads, rows = table[0], {cells[0]: cells for cells in table[1:]}
    for character in unicodedata.normalize("NFC", folded(answer)):
        if character not in heads:
            return ""
        row = rows[str(row)][heads.index(character)]
    return rows[str(row)][-1]


def test_the_grid_accepts_the_answers_and_nothing_else():
    rng, grid = random.Random(1), AnswerGrid(Edition())
    riddles = [
        {"1871": 101},
        {"Café noir": 102, "café": 103, "кофе": 102},
        {"a": 104, "ab": 105, "6:40": 106},
    ]
    starts = [grid.add(riddle) for riddle in riddles]
    table = grid.rows("Чай или кофе? Да, пожалуйста.")
    guesses = [answer for riddle in riddles for answer in riddle]
    guesses += [
        one[:cut] + rng.choice(string.digits + "ab") + one[cut + 1 :] for one in guesses for cut in range(9)
    ]
    guesses += ["".join(rng.choices("ab1870", k=rng.randint(1, 5))) for _ in range(2000)]
    for start, riddle in zip(starts, riddles, strict=True):
        right = {folded(answer): str(passage) for answer, passage in riddle.items()}
        assert [traced(table, start, guess) for guess in guesses] == [
            right.get(folded(one), "") for one in guesses
        ]
    assert all(len(set(row[1:37])) == 36 for row in table[1:])  # so no cell stands out in its row


@pytest.mark.parametrize(("answer", "wrong"), [("かぎ", "かき"), ("열쇠", "열소")])
def test_the_grid_has_a_column_for_each_character_as_it_is_written(answer, wrong):
    grid = AnswerGrid(Edition())
    row, table = grid.add({answer: 7}), grid.rows(wrong)
    for character in answer:
        row = int(table[row][table[0].index(character)])
    assert (table[row][-1], traced(table, 1, wrong)) == ("7", "")


def test_a_riddle_leads_from_its_card_through_the_grid_to_its_passage():
    box = packed(game_of(TIDE_MILL))
    (row,) = re.findall(r"from row\s(\d+)", on_the_cards(box))
    assert list(lines(box.passages[int(traced(box.grid, row, "1871"))].blocks)) == ["Take marker 1."]


# Routines


def test_a_routine_is_written_out_with_its_values():
    card, _ = card_b("do toll(2)\ndo toll(magic)", "routine toll(n):\n  lose 1 magic\n  lose n azrak")
    assert card.splitlines() == [
        *("Lose 1 magic.", "Lose 2 azrak."),
        *("Note your magic as n′.", "Lose 1 magic.", "Lose n′ azrak."),
    ]


def test_a_noted_value_outlasts_another_of_its_name():
    routines = "routine outer(n):\n  do inner(n + 1)\n  lose n azrak\nroutine inner(n): gain n magic"
    assert card_b("do outer(azrak)", routines)[0].splitlines() == [
        *("Note your azrak as n′.", "Note n′ + 1 as n′′."),
        *("Gain n′′ magic.", "Lose n′ azrak."),
    ]


def test_a_noted_condition_is_a_yes_or_a_no():
    card, _ = card_b("do bet(magic > 2)", "routine bet(ok):\n  lose 1 magic\n  if not ok: gain 1 azrak")
    assert card.splitlines()[::2] == [
        "Note yes as ok′ if your magic is more than 2; otherwise note no.",
        "If ok′ is not yes:",
    ]


def test_a_short_rule_has_a_passage_for_a_written_value_that_it_does_not_show():
    routine = 'routine toll(n, m):\n  printed: "Pay {n}."\n  lose n azrak\n  lose m magic'
    card, book = card_b("do toll(1, 2)\ndo toll(3, 2)\ndo toll(1, 4)", routine)
    assert "Note" not in card
    assert sorted(re.findall("Lose (.+) magic", book)) == ["2", "4"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('may "Try" for 1d4 azrak: gain 1 magic', "“Try” If you wish, pay azrak equal to the roll:"),
        ("lose wit azrak", "Lose azrak equal to your wit."),
        ("lose 1d4 azrak", "Lose 1d4 azrak."),
        ("for each q in agents: send q to hall.B", "Send q to card B: they must take it next"),
    ],
)
def test_a_line_reads_as_a_sentence(line, said):
    assert said in card_b(line)[0]


def test_routines_that_double_at_each_level_stay_small():
    routines = [f"routine r{n}:\n  do r{n + 1}\n  do r{n + 1}\n" for n in range(40)]
    card, book = card_b("do r0", "".join(routines) + "routine r40: gain 1 azrak")
    assert len((card + book).splitlines()) < 300


def test_rules_that_double_at_each_level_are_refused():
    rules = [f"rule r{n}: require r{n + 1} and r{n + 1}\n" for n in range(14)]
    with pytest.raises(PrintError, match=r"the card `hall.B` cannot be printed: a condition is too long"):
        card_b("if r0: gain 1 azrak", "".join(rules) + "rule r14: require azrak > 1")


def test_one_playable_brings_only_what_it_needs():
    game = with_cast("clock lock\nclock other\nlocation hall:\n  card B: play lock").game()
    mission = next(name for name, one in game.playables.items() if one.system == "missions")
    for start, dials, has_story in (("other", ["Other"], False), (mission, ["Lock"], True)):
        stacks = {stack.title: stack for stack in packed(game, start).stacks}
        assert [piece.front.title for piece in stacks["Clocks"].pieces] == dials
        assert ("Story cards" in stacks) is has_story


@pytest.mark.parametrize(("low", "high", "start"), [(0, 36, 36), (0, 50, 35), (-60, 83, -1), (0, 250, 107)])
def test_a_long_track_has_a_place_for_every_value(low, high, start):
    box = box_of(f'counter time "Time" {low}..{high} start {start}\nlocation hall:\n  card B: lose 1 time')
    pieces = [piece for stack in box.stacks for piece in stack.pieces]
    drawings = [piece.front.drawing for piece in pieces if piece.front.title == "Time"]
    cards = [[int(value.replace("−", "-")) for value in one["track"]] for one in drawings]
    starts = [int(one["start"].replace("−", "-")) for one in drawings if one["start"] in one["track"]]
    pointers = sum(piece.front.title == "Pointer" for piece in pieces)
    if pointers == 1:
        assert [value for card in cards for value in card] == list(range(low, high + 1))
    else:
        assert {sum(values) for values in itertools.product(*cards)} >= set(range(low, high + 1))
    assert (sum(starts), len(starts), max(map(len, cards)) <= 36) == (start, pointers, True)


def test_a_kana_answer_is_hidden_in_its_whole_syllabary():
    grid = AnswerGrid(Edition())
    grid.add({"かぎ": 7, "열쇠": 7})
    columns = grid.rows("문을, 여는. 것!")[0]
    assert set("あがきんを문") < set(columns) and not set("ア,.!") & set(columns)


def test_an_answer_can_be_traced_without_its_punctuation_unless_that_tells_two_apart():
    grid = AnswerGrid(Edition())
    row, table = grid.add({"ひらけ、ごま": 7, "we'll": 8, "well!": 9}), grid.rows("")
    assert [traced(table, row, one) for one in ("ひらけごま", "we'll", "well!", "well")] == [
        "7",
        "8",
        "9",
        "",
    ]
