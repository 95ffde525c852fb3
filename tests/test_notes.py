"""Players' notes: what they can be on, and that they last."""

import json
import random

import pytest

from questwright.runtime import IllegalMoveError, Playthrough, load_playthrough, save_playthrough, view
from questwright.runtime.notes import LONGEST_NOTE, MOST_NOTES
from questwright.runtime.saves import with_its_past
from support import SHIPPED, TIDE_MILL, game_of, random_move, run, with_cast

HALL = """
location hall "The Hall":
  card A:
    > Dust lies on everything.
  card B "Well":
    > The bucket is full of frogs.
    flashback
  card C "Shed":
    > Rakes lean against the wall.
  card D "Gate":
    > It hangs from one hinge.
"""


def in_the_hall():
    playthrough = Playthrough(with_cast(HALL).game().start(["ann", "bob"]), players=2)
    for move in ("go hall", "read B", "read C"):
        playthrough.play(move)
    return playthrough


def note_on(playthrough, seat, path, text="Hm."):
    (key,) = [topic.key for topic in playthrough.topics([seat]) if topic.path == path]
    return playthrough.add_note([seat], key, text)


def reloaded(playthrough, tmp_path, text=HALL):
    save_playthrough(playthrough, tmp_path / "save.json")
    return load_playthrough(with_cast(text).game(), tmp_path / "save.json")


def test_a_seat_is_offered_what_it_has_read_and_not_anothers_card():
    playthrough = in_the_hall()
    labels = [topic.label for topic in playthrough.topics(["bob"])]
    assert labels[:3] == ["The Hall › Shed", "The Hall › “Dust lies on everything.”", "The Hall"]
    assert labels[-1] == "The game as a whole" and not any("Well" in one or "gate" in one for one in labels)
    well = next(topic for topic in playthrough.topics(["ann"]) if topic.path == "hall.B")
    with pytest.raises(IllegalMoveError, match="have seen"):
        playthrough.add_note(["bob"], well.key, "Frogs?")
    assert playthrough.add_note(["bob", "ann"], well.key, "Frogs?")[:3] == ("ann", 3, "hall.B")
    assert playthrough.notes_of(["bob"]) == []


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_a_label_has_only_words_that_the_seat_was_shown(path, tmp_path):
    game, rng = game_of(path), random.Random(1)
    playthrough = Playthrough(game.start(seed=1, name=game.main_playables()[0].name))
    for _ in range(30):
        if not playthrough.state.outcome:
            playthrough.play(random_move(playthrough.state, rng))
    seat = playthrough.state.seats[0]
    shown = " ".join(event.text for event in playthrough.events() if event.is_for(seat))
    shown += repr(view(playthrough.state, seat).board)
    *topics, _ = playthrough.topics([seat])
    assert len(topics) > 1
    for topic in topics:
        assert all(part.strip("“”… ") in shown for part in topic.label.split(" › "))
        playthrough.add_note([seat], topic.key, "Seen.")
    save_playthrough(playthrough, tmp_path / "save.json")
    assert load_playthrough(game, tmp_path / "save.json").notes == playthrough.notes


def test_notes_are_bounded_and_plain():
    playthrough = in_the_hall()
    assert playthrough.add_note(["ann"], "", " One\r\ntwo\x1b[2J ").text == "One\ntwo\ufffd[2J"
    for text, reason in ((" \n", "empty"), ("x" * (LONGEST_NOTE + 1), "1,000 characters")):
        with pytest.raises(IllegalMoveError, match=reason):
            playthrough.add_note(["ann"], "", text)
    with pytest.raises(IllegalMoveError, match="Remove one first"):
        for number in range(MOST_NOTES):
            playthrough.add_note(["ann"], "", str(number))
    assert len(playthrough.notes) == MOST_NOTES and playthrough.add_note(["bob"], "", "Mine")


def test_a_note_outlasts_undo_and_adds_nothing_else_to_the_save(tmp_path):
    playthrough = in_the_hall()
    note = note_on(playthrough, "bob", "hall.C")
    playthrough.undo()
    loaded = reloaded(playthrough, tmp_path)
    assert loaded.notes == with_its_past(with_cast(HALL).game(), loaded).notes == (note,)
    noted = json.loads((tmp_path / "save.json").read_bytes())
    playthrough.remove_note(note)
    reloaded(playthrough, tmp_path)
    assert noted.pop("notes") and noted == json.loads((tmp_path / "save.json").read_bytes())


@pytest.mark.parametrize(
    "edited, path",
    [
        (HALL.replace("card C", "card E").replace("card D", "card C"), "hall.E"),
        (HALL.replace("against the wall", "against the back wall"), "hall.C"),
        (
            HALL.replace('  card C "Shed":\n    > Rakes lean against the wall.\n', "").replace("D", "C"),
            "hall",
        ),
    ],
)
def test_a_note_follows_its_card_through_edits(edited, path, tmp_path):
    playthrough = in_the_hall()
    note = note_on(playthrough, "bob", "hall.C")
    while playthrough.undo():
        pass
    assert reloaded(playthrough, tmp_path, edited).notes == (note._replace(path=path),)


def test_notes_in_the_terminal(tmp_path):
    save = tmp_path / "save.json"
    lines = ["go quay", "read B", "read C", "note [bold]Too dark", "note", "as a whole", "0", "Fun!", "note"]
    run("play", TIDE_MILL, "--party", "tobias,maren", "--save", save, input="\n".join([*lines, ""]))
    shown = run("play", TIDE_MILL, "--resume", save, input="notes\nnotes remove 9\nnotes remove 1\n").output
    assert shown.count("[bold]Too dark") == 1 and shown.count("Fun!") == 2 and "takes one back" in shown
    assert [note.text for note in load_playthrough(game_of(TIDE_MILL), save).notes] == ["Fun!"]
