"""Gamebooks: the printed book is the game, and nothing of the outcome decks shows unless they are used."""

import random
import re
from functools import cache

import pytest
from book_reader import BookReader

from questwright.compiler import compile_text
from questwright.press.cards import packed
from questwright.press.cards.gamebook.scribe import IN_A_BOOK
from questwright.runtime import ContentError, IllegalMoveError, Playthrough, view
from questwright.runtime.kernel.phrasebook import LOCALE
from questwright.runtime.kernel.text import unstyled
from support import ROOT, game_of, run

NIGHT_POST = ROOT / "missions" / "night_post"
TEMPLATE = (ROOT / "cli" / "templates" / "gamebook.qw").read_text("utf-8").replace("NAME", "light")
OF_THE_DECKS = re.compile(
    "physical|mental|injur|madness|resist|talent|deed|game master|fumble", re.IGNORECASE
)


@cache
def printed():
    return packed(game_of(NIGHT_POST))


def lines_of(box):
    sections = [*box.chapters, *box.passages.values()]
    return [unstyled(one.text) for section in sections for block in section.blocks for one in block.walk()]


@pytest.mark.parametrize("seed", range(60))
def test_the_book_plays_as_the_runtime_does(seed):
    game, rng = game_of(NIGHT_POST), random.Random(seed)
    state, answers = game.start(seed=seed), []
    events = state.events()
    while not state.outcome:
        options = [move for move in state.moves() if move.verb == "pick"]
        # Kind dice, or few games would come to the end.
        move = rng.choice(options) if options else max(rng.choices(state.moves(), k=1 + seed % 3))
        answers.append(
            (move.arguments[0], [one.arguments[0] for one in options]) if options else move.arguments[0]
        )
        state.apply(move)
        events += state.events()
    reader, (sheet,) = BookReader(printed(), answers), view(state, None).board.sheets
    assert reader.story == [event.text for event in events if event.kind == "prose"]
    assert reader.verdict == ("You have won" if state.outcome.won else "You have lost")
    assert reader.scores == view(state, None).board.counters
    assert +reader.things == {thing.title: thing.copies for thing in sheet.things}


def test_a_gamebook_needs_a_character():
    (error,) = compile_text("gamebook b\nscene s: end e\nending e: result: win\n").errors
    assert error.message == "this gamebook has no `character`"


def test_the_sections_are_numbered_through_and_shuffled():
    box = printed()
    assert list(box.passages) == list(range(1, len(box.passages) + 1))
    scenes = [one.title for one in box.passages.values() if one.title in game_of(NIGHT_POST).playables]
    assert scenes[0] == "sorting_room"
    assert sorted(scenes) == sorted(game_of(NIGHT_POST).playables) != scenes
    assert box.stacks == []


def test_the_numbers_outlast_an_edit_to_the_prose_and_a_move_in_the_source():
    def owners(text):
        return [one.title for one in packed(compile_text(text).game()).passages.values()]

    shed = re.search(r"(?s)scene shed:.*?\n\n", TEMPLATE)[0]
    assert owners(TEMPLATE.replace(shed, "").replace("wind", "gale") + "\n" + shed) == owners(TEMPLATE)


def test_each_phrase_that_a_book_words_otherwise_is_in_use():
    catalogue = (LOCALE / "de.po").read_text("utf-8")
    assert [english for english in IN_A_BOOK if f'msgid "{english}"' not in catalogue] == []


def test_nothing_of_the_decks_shows(tmp_path):
    (tmp_path / "book.qw").write_text(TEMPLATE, "utf-8")
    played = run("play", tmp_path / "book.qw", input="help\n1\nsheet\nboard\nlook key\ntest\n").output
    assert "Iron key, 2 x Biscuit" in " ".join(played.split())
    assert not OF_THE_DECKS.search(played)
    assert not OF_THE_DECKS.search(" ".join(lines_of(packed(compile_text(TEMPLATE).game()))))


def test_a_game_is_called_after_its_book_and_not_its_first_section():
    assert compile_text(TEMPLATE).game().start().rules.billing == "TITLE"


def test_the_sheet_gives_no_start_for_a_score_that_is_rolled():
    notes = [line for line in lines_of(packed(compile_text(TEMPLATE).game())) if line.startswith("0 to")]
    assert notes == ["0 to 12", "0 to 18", "0 to 12; 0 at first"]


def test_a_reader_who_may_stop_repeating_keeps_their_place():
    shop = """  repeat until false:
    may "Knock?":
      > Nobody comes.
      set knocked to false
      if d6 == 1: stop repeating
      go steps
  take key
"""
    text = TEMPLATE.replace("  take key\n", shop) + "flag knocked\n"
    lines = " ".join(lines_of(packed(compile_text(text).game())))
    assert re.search("Repeat until you are told to stop: “Knock.” If you wish: Keep your place", lines)
    assert "Nobody comes. Rub out the tick in box 1. Roll 1d6. If the result is 1: Stop repeating" in lines


def test_scenes_without_actions_are_printed_without_decks():
    box = packed(compile_text(TEMPLATE.replace('gamebook light "TITLE"', "routine unused")).game())
    assert [stack.title for stack in box.stacks] == ["Characters", "Things", "Tracks", "Tokens"]
    assert not OF_THE_DECKS.search(" ".join(lines_of(box)))


def test_a_gamebook_with_actions_has_their_decks():
    game = compile_text(TEMPLATE.replace("  take key\n", '  take key\n  action physical "Climb"\n')).game()
    assert "Robin, physical" in [stack.title for stack in packed(game).stacks]
    assert view(game.start(), None).board.sheets[0].decks


def test_a_reader_cannot_cut_to_another_section():
    with pytest.raises(IllegalMoveError):
        Playthrough(compile_text(TEMPLATE).game().start()).play("robin: cut lamp_room")


def test_a_section_that_leads_nowhere_is_no_win():
    compilation = compile_text(TEMPLATE.replace("  end lit\n", "  if skill == 0: end lit\n"))
    game = Playthrough(compilation.game().start())
    game.play('pick "Search the shed"')
    with pytest.raises(ContentError, match="`lamp_room` ends with nowhere to turn to"):
        game.play('pick "Unlock the tower"')


def test_an_option_that_leads_nowhere_is_reported():
    (warning,) = compile_text(TEMPLATE.replace("      go steps\n", "")).diagnostics
    assert (warning.code, warning.message) == ("dead-end", "this option leads nowhere")


def test_a_scene_cannot_call_itself():
    assert [
        one.code
        for one in compile_text(TEMPLATE.replace("  take key\n", "  take key\n  call steps\n")).errors
    ] == ["cycle"]


def test_using_a_thing_again_and_again_leaves_the_state_as_it_was():
    game = Playthrough(
        compile_text(TEMPLATE.replace("for 1 biscuit: gain 3", "if true: gain 0")).game().start()
    )
    game.play('pick "Search the shed"')
    before = game.state.key()
    game.play("use biscuit")
    assert game.state.key() == before


def test_one_good_route_through_the_night_post_mostly_wins():
    route = "rope|ferry house|letter read|Climb up|Decline|the dam|the road|works pass|Rest in|stair|Tom Gant"
    wanted, known = [*route.split("|"), "Step over", "Post the order", "Ram it"], {}
    stamina = game_of(NIGHT_POST).content.things["stamina"]

    def chance_to_win(state):
        if state.outcome:
            return state.outcome.won
        if state.key() not in known:
            order = ["use pie"] * (stamina.read(state, 0) <= 14) + wanted
            picks = ((move, 1) for words in order for move in state.moves() if words in str(move))
            ways, total = state.chances() if state.awaits_chance else [next(picks)], 0
            for move, weight in ways:
                (after := state.copy()).apply(move)
                total += weight * chance_to_win(after)
            known[state.key()] = total / sum(weight for _, weight in ways)
        return known[state.key()]

    assert 0.7 < chance_to_win(game_of(NIGHT_POST).start()) < 0.85


def small_book(*steps):
    body = "".join(f"  {line}\n" for line in steps)
    return compile_text(f"""gamebook small
character ivy
counter foes "Foes" 0..9 start 4
item rope "Rope"
item charm "Charm":
  lose 1 foes
token coin "Coin":
  copies: 9
  use "Bribe" for 1 coin: lose 1 foes
ending good: result: win
ending bad: result: loss
scene start:
{body}  end bad
""").game()


@pytest.mark.parametrize(
    ("steps", "test", "is_won"),
    [
        ("take rope; lose 1 rope; take rope", "you have rope", False),
        ("lose 1 rope; take rope", "you have rope", True),
        ("take rope; put_back rope; take rope", "you have rope", True),
        ("remove rope; take rope", "you have rope", False),
        ("take charm; lose 1 charm; take charm", "foes == 3", True),
        ("gain 1 coin; lose 1 coin; gain 1 coin", "you have coin", True),
        ("gain 3 coin; put_back coin", "you have coin", False),
        ("gain 3 coin; remove coin; gain 1 coin", "you have coin", False),
        ("repeat foes times: lose 1 foes", "foes == 0", True),
    ],
)
def test_a_reader_loses_and_counts_as_the_runtime_does(steps, test, is_won):
    game = small_book(*steps.split("; "), f"if {test}: end good")
    assert game.start().outcome.won is is_won
    assert BookReader(packed(game), []).verdict == ("You have won" if is_won else "You have lost")


def test_a_picked_thing_goes_with_all_its_copies():
    picks = [f"pick loot from you.items: {how} loot" for how in ("put_back", "remove")]
    said = lines_of(packed(small_book("gain 3 coin", *picks)))
    assert {"Rub out loot, however many you have.", "Cross out loot for good, however many you have."} < {
        *said
    }


def test_the_rules_allow_a_use_only_where_the_runtime_does():
    steps = 'may "Jump?": take rope', "pick n from (1, 2): lose n foes", "choose:", '  option "On": end good'
    game = small_book("gain 1 coin", *steps)
    play, offered = Playthrough(game.start()), []
    for answer in ("yes", "pick 1", 'pick "On"'):
        offered.append(any(move.verb == "use" for move in play.state.moves()))
        play.play(answer)
    assert offered == [False, False, True]
    rules = " ".join(lines_of(packed(game)))
    assert "You may use your things at each “Choose one” that has an option open" in rules
    assert "You may not at “If you wish” or “Pick one”" in rules


def test_a_picked_thing_that_is_taken_has_its_own_lines():
    said = lines_of(packed(small_book("pick gift from (rope, charm): take gift")))
    assert said[said.index("If gift is Charm:") :][:6] == [
        "If gift is Charm:",
        "If Charm is neither among your things nor crossed out:",
        *("Add Charm to your things.", "Lower Foes by 1."),
        *("Otherwise:", "Add gift to your things."),
    ]
