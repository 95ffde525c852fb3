"""Small rules of the compiler's core."""

import pytest

from questwright.compiler import compile_path, compile_text
from support import codes, with_cast


@pytest.mark.parametrize(
    ("between", "paragraphs"),
    [
        ("", ["One. Two."]),
        ("  # note\n", ["One. Two."]),
        ("\n", ["One.", "Two."]),
        ("  >\n", ["One.", "Two."]),
    ],
)
def test_only_lines_that_follow_each_other_are_one_paragraph(between, paragraphs):
    (routine,) = compile_text(f"routine tell:\n  > One.\n{between}  > Two.\n").bundle["declarations"]
    assert [step["say"]["text"] for step in routine["routine"]["body"]] == paragraphs


def test_a_routine_without_do_is_not_taken_for_a_slip():
    (error,) = compile_text("routine fake:\n  > So.\nroutine other:\n  fake\n").errors
    assert error.hint == "to run the routine, write `do fake`"


@pytest.mark.parametrize(("cards", "codes"), [("2 x (1, 2)", []), ("2 x (a, a)", ["wrong-type"])])
def test_a_deck_that_ends_in_parentheses_has_the_type_of_what_is_in_them(cards, codes):
    text = f"card a\ndeck d:\n  cards: {cards}\nroutine r:\n  draw c from d:\n    > {{c + 1}}\n"
    assert [error.code for error in compile_text(text).errors] == codes


def test_a_missing_colon_in_one_file_hides_no_mistake_in_another(tmp_path):
    (tmp_path / "a.qw").write_text("flag a\nroutine b\n  set a\n")
    (tmp_path / "b.qw").write_text("routine c:\n  set a:\n")
    assert [error.code for error in compile_path(tmp_path).errors] == ["missing-colon", "misplaced"]


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("if twice: clear twice\ndeck twice:\n  cards: 1\nflag twice", "rename one of them"),
        (
            "check wit 3:\n      failure: lose 1 azrak",
            "did you mean `fail`? If not, it belongs inside `mission`",
        ),
        ("go hall", "for a location, there is `reveal`"),
        ("if you don't have key: lose 1 azrak", "`not you have key`"),
        ("> So.\ncharacter a\nscene s:\n  cast: a\n  action physical:\n    fail but: > So.", "`fail_but`?"),
    ],
)
def test_a_newcomers_mistake_gives_one_error_that_says_what_was_meant(line, hint):
    (error,) = with_cast(f"location hall:\n  card A:\n    {line}\n").errors
    assert hint in error.hint


def test_a_space_may_stand_before_the_parameters():
    text = "rule low (n):\n  require n < 3\nroutine r (a):\n  if low(a): > Low.\nclock c:\n  do r(1)\n"
    assert compile_text(text).bundle == compile_text(text.replace(" (", "(")).game().bundle
    assert codes(compile_text(text.replace("r(1)", "r"))) == ["arguments"]


def test_an_answer_cannot_be_known_by_the_spelling_of_another():
    text = 'card c:\n  ask "?":\n    answer "a" as "x": > One.\n    answer "b" as "{}": > Two.\n'
    found = [codes(compile_text(text.format(name))) for name in "AXb"]
    assert found == [["duplicate"], ["duplicate"], []]


def test_a_bare_cast_in_a_scene_is_the_instruction_and_not_the_field():
    assert codes(compile_text("character ida\nscene inn:\n  cast: ida\n  cast")) == []


def test_a_standard_deck_of_scenes_is_no_fate_deck():
    hosts = "".join(f"host {name}:\n  azrak: 1\n  attributes: wits 1\n" for name in "ab")
    mission = "mission m:\n  hosts: a, b\n  attributes: wits\n  fate: base_deck\n  map: hall\n"
    assert codes(compile_text(f"{hosts}{mission}location hall:\n  card B\nscene inn")) == ["bad-value"]
