"""Saving, merging and the history: nothing typed is lost, and a file keeps its own manner."""

import codecs
import os
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questwright.runtime import FileError
from questwright.studio import files, history
from questwright.studio.history import History
from questwright.studio.merging import merged
from questwright.studio.projects import Project
from questwright.studio.renames import Missing, follow
from questwright.studio.saving import Draft, synchronise, with_other_lines

TEXT = "flag one\nflag two\nflag three\n"
TYPED = TEXT.replace("one", "one_more")


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / "a.qw").write_bytes(TEXT.encode())
    return Project(folder)


@pytest.fixture
def file(project):
    return project.folder / "a.qw"


def kept(project, name="a.qw"):
    return [(one.cause, one.path.read_bytes().decode()) for one in History(project).versions(name)]


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_keeps_its_line_ends_and_its_mark(project, file, mark, line_end):
    file.write_bytes(mark + TEXT.replace("\n", line_end).encode())
    assert synchronise(project, Draft("a.qw"))["text"] == TEXT
    assert "text" not in synchronise(project, Draft("a.qw", TEXT, TYPED + "# é\n"))
    assert file.read_bytes() == mark + (TYPED + "# é\n").replace("\n", line_end).encode()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_file_that_the_compiler_would_not_read_is_refused_and_left_alone(project, file, encoding):
    file.write_bytes(original := 'item key "Café"\n'.encode(encoding))
    for draft in (Draft("a.qw"), Draft("a.qw", TEXT, TYPED)):
        with pytest.raises(FileError, match=r"^a\.qw: this file is not saved as UTF-8 text; save it again"):
            synchronise(project, draft)
    assert file.read_bytes() == original


def test_changes_to_other_lines_are_merged(project, file):
    file.write_text(TEXT.replace("two", "deux") + "flag four\n")
    outcome = synchronise(project, Draft("a.qw", TEXT, TYPED))
    assert outcome["text"] == file.read_text() == "flag one_more\nflag deux\nflag three\nflag four\n"
    assert list(files.listing(project)) == ["a.qw"]


def test_a_clash_keeps_both_texts(project, file):
    file.write_text(other := TEXT.replace("one", "un"))
    outcome = synchronise(project, Draft("a.qw", TEXT, TYPED))
    assert (file.read_text(), project.path(outcome["other"]).read_text()) == (TYPED, other)
    assert kept(project) == [("typed", TYPED), ("outside", other), ("found", TEXT)]


def test_choosing_the_other_text_changes_only_the_lines_that_clashed(project, file):
    file.write_text(TEXT.replace("one", "un"))
    other = synchronise(project, Draft("a.qw", TEXT, mine := TYPED + "flag four\n"))["other"]
    later = mine.replace("more\n", "more_yet\nflag next\n").replace("three", "drei")
    synchronise(project, Draft("a.qw", mine, later))
    assert with_other_lines(project, "a.qw", other) == later.replace("one_more_yet", "un")


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize("read", [TEXT, TEXT + "# First.\n"])
def test_typing_that_an_older_copy_overwrites_is_offered_back(project, file, read, is_open):
    for base, text in pairwise([TEXT, TEXT + "# First.\n", typed := TEXT + "# First.\n# A sentence.\n"]):
        synchronise(project, Draft("a.qw", base, text))
    file.write_text(stale := read.replace("three", "trois"))
    loss = synchronise(project, Draft("a.qw", typed if is_open else None))["loss"]
    assert (file.read_text(), loss["line"]) == (stale, "# A sentence.")
    assert "loss" not in synchronise(project, Draft("a.qw"))
    synchronise(project, Draft("a.qw", stale, "# Since.\n" + stale))
    synchronise(project, Draft("a.qw", loss["base"], loss["text"]))
    assert file.read_text() == "# Since.\n" + typed.replace("three", "trois")


def test_in_a_text_that_is_all_fresh_only_the_older_lines_are_a_loss(project, file):
    read = "> It leaves at nine.\n> Rain.\n\n> It is red.\n\n> Chewed.\n"
    typed = "> It leaves at nine.\n> A bell.\n> Rain.\n\n> It is blue.\n\n> Chewed. By a dog.\n"
    for base, text in pairwise([TEXT, read, typed]):
        synchronise(project, Draft("a.qw", base, text))
    file.write_text(read.replace("nine", "ten"))
    assert synchronise(project, Draft("a.qw", typed))["loss"]["text"] == typed.replace("nine", "ten")


def test_no_loss_is_told_of_other_lines_nor_of_another_tab_nor_of_old_typing(project, file, monkeypatch):
    synchronise(project, Draft("a.qw", TEXT, TYPED))
    file.write_text(other := "flag   one_more  # yes\nflag three\n")
    assert "loss" not in synchronise(project, Draft("a.qw", TYPED))
    synchronise(project, Draft("a.qw", other, TYPED))
    synchronise(project, Draft("a.qw", TYPED, TEXT))
    assert "loss" not in synchronise(project, Draft("a.qw", TYPED))
    synchronise(project, Draft("a.qw", TEXT, TYPED))
    monkeypatch.setattr(history.time, "time", lambda: 1e11)
    file.write_text(TEXT)
    assert "loss" not in synchronise(project, Draft("a.qw", TYPED))


def test_a_save_whose_answer_was_lost_is_no_clash(project, file):
    synchronise(project, Draft("a.qw", TEXT, TYPED))
    further = TYPED.replace("more", "more_yet")
    assert "other" not in synchronise(project, Draft("a.qw", TEXT, further, unanswered=[TYPED]))
    assert file.read_text() == further


def test_what_another_program_overwrites_or_removes_is_in_the_history(project, file):
    file.unlink()
    assert synchronise(project, Draft("a.qw", TEXT)) == {"stamp": ""}
    files.restore(project, "a.qw", None)
    file.write_text("")
    assert synchronise(project, Draft("a.qw", TEXT))["text"] == ""
    assert kept(project) == [("outside", ""), ("found", TEXT)]


def test_a_read_only_file_is_left_alone(project, file):
    file.write_text(other := TEXT.replace("one", "un"))
    file.chmod(0o444)
    with pytest.raises(FileError, match=r"^a\.qw cannot be written: it is read-only"):
        synchronise(project, Draft("a.qw", TEXT, TYPED))
    assert (file.read_text(), list(files.listing(project))) == (other, ["a.qw"])


def test_without_a_history_the_text_is_saved_but_nothing_is_deleted(project, file):
    (project.folder / ".questwright").write_text("in the way")
    assert synchronise(project, Draft("a.qw", TEXT, TYPED))["trouble"]
    with pytest.raises(OSError):
        files.delete(project, "a.qw")
    assert file.read_text() == TYPED


def test_the_history_follows_a_rename_and_outlives_the_file(project, file):
    synchronise(project, Draft("a.qw", TEXT, TYPED))
    files.rename(project, "a.qw", "town/b.qw")
    files.delete(project, "town/b.qw")
    assert files.listing(project) == {}
    files.restore(project, "town/b.qw", History(project).versions("town/b.qw")[-1].time)
    assert project.path("town/b.qw").read_text() == TEXT
    assert ("deleted", TYPED) in kept(project, "town/b.qw")


@pytest.mark.parametrize(("text", "found"), [(TEXT, "b.qw"), (TYPED, "b.qw"), ("flag one\nflag new\n", None)])
def test_a_file_that_another_program_renames_is_known_by_most_of_its_text(project, file, text, found):
    file.rename(file.with_name("copy.qw"))
    file.with_name("b.qw").write_text(text)
    assert follow(project, Missing("a.qw", TEXT, known=["copy.qw"])) == found


def test_a_late_page_follows_several_renames_and_takes_no_edit_for_a_loss(project):
    synchronise(project, Draft("a.qw", TEXT, TYPED))
    files.rename(project, "a.qw", "b.qw")
    synchronise(project, Draft("b.qw", TYPED, "flag new\n"))
    files.rename(project, "b.qw", "c.qw")
    assert synchronise(project, Draft("a.qw", TYPED)) == {"stamp": ""}
    assert follow(project, Missing("a.qw", TYPED, known=[])) == "c.qw"
    outcome = synchronise(project, Draft("c.qw", TYPED))
    assert outcome["text"] == "flag new\n" and "loss" not in outcome
    assert kept(project) == []


def test_no_file_is_made_or_renamed_over_another(project):
    files.create(project, "b.qw")
    for attempt in (lambda: files.create(project, "a.qw"), lambda: files.rename(project, "b.qw", "a.qw")):
        with pytest.raises(FileError, match="already"):
            attempt()


def test_the_history_thins_out_with_age_but_keeps_what_was_cut(project, monkeypatch):
    def type_at(minute, text):
        monkeypatch.setattr(history.time, "time_ns", lambda: int(minute * 60e9))
        History(project).keep("a.qw", text.encode(), "typed")

    type_at(1, chapter := "> A long chapter. " * 9)
    for step in range(3, 600, 2):
        type_at(step / 2, f"> {step}")
    assert 60 < len(kept(project)) < 80
    type_at(60 * 24 * 30, "> later")
    assert kept(project) == [("typed", "> later"), ("typed", "> 599"), ("trimmed", chapter)]


@pytest.mark.parametrize(
    "name",
    [
        "",
        "..",
        "../secret.qw",
        "a/../../secret.qw",
        "/secret.qw",
        "..\\secret.qw",
        "a\0.qw",
        ".git/config",
        "a//b.qw",
        "out/secret.qw",
        "link.qw",
    ],
)
def test_no_name_leads_out_of_the_project(project, tmp_path, name):
    (tmp_path / "secret.qw").write_text("secret")
    (project.folder / "out").symlink_to(tmp_path)
    (project.folder / "link.qw").symlink_to(tmp_path / "secret.qw")
    with pytest.raises(FileError):
        project.path(name)
    assert list(files.listing(project)) == ["a.qw"]
    assert files.survey(project)["unlisted"] == ["link.qw", "out"]


def test_the_history_is_not_written_through_a_link(project, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (project.folder / ".questwright").symlink_to(elsewhere)
    assert synchronise(project, Draft("a.qw", TEXT, TYPED))["trouble"]
    assert list(elsewhere.iterdir()) == []


def test_a_pipe_is_neither_listed_nor_waited_for(project):
    os.mkfifo(project.folder / "pipe.qw")
    assert list(files.listing(project)) == ["a.qw"]
    with pytest.raises(FileError):
        synchronise(project, Draft("pipe.qw"))


EDITS = st.lists(st.tuples(st.integers(0, 8), st.integers(0, 2), st.integers(0, 2)), max_size=3)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(EDITS, EDITS)
def test_a_merge_has_all_of_my_new_lines_and_without_a_clash_all_of_theirs(my_edits, their_edits):
    def edited(edits, who):
        lines = list(base)
        for number, (at, gone, come) in enumerate(edits):
            lines[at : at + gone] = [f"{who} {number} {line}" for line in range(come)]
        return lines

    base = ["a", "", "b", "c", "", "d", "e", ""]
    mine, theirs = edited(my_edits, "mine"), edited(their_edits, "theirs")
    text, is_clash = merged(*map("\n".join, (base, mine, theirs)))
    for who, lines in {"mine": mine, **({} if is_clash else {"theirs": theirs})}.items():
        assert [one for one in text.split("\n") if who in one] == [one for one in lines if who in one]
    if base in (mine, theirs):
        assert (text, is_clash) == ("\n".join(theirs if mine == base else mine), False)
