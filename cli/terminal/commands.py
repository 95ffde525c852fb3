"""What can be typed at the prompt besides a move."""

from os.path import expanduser, lexists
from pathlib import Path

from rich.table import Table

from ...runtime import FileError, QuestwrightError
from ...runtime.files import write_atomically
from ...runtime.kernel.phrasebook import marked
from ...runtime.kernel.text import folded, harmless
from .notes import leave_note, show_notes
from .save_files import make_room
from .screen import paragraph, rules, story, text
from .session import Command, QuitError, Session

_HELP = {
    "NUMBER": marked("Make that move. Enter alone shows the choices again."),
    "SEAT: MOVE": marked("Type a move. The seat can be left out where only one can make it."),
    "look [NAME]": marked("Read something that lies face up again."),
    "board": marked("Show the table."),
    "rules": marked("Show the aim and the rules."),
    "log": marked("Show the story so far."),
    "secrets SEAT": marked("Show what only that seat has read."),
    "undo": marked("Take back the last move. The luck stays the same."),
    "note [TEXT]": marked("Leave a note for the writer, on something that you have seen."),
    "notes": marked("Show your notes. `notes remove NUMBER` takes one back."),
    "save [FILE]": marked("Save there from now on."),
    "test [FILE]": marked("Write this game out as a test."),
    "quit": marked("Stop."),
}


def _help(session: Session, rest: str) -> None:
    table = Table.grid(padding=(0, 2))
    for usage, meaning in (_HELP | session.drawer.typed_moves(session.state)).items():
        table.add_row(text(f"  {usage}", "bold"), text(session.tr(meaning)))
    session.screen.show(table)


def _rules(session: Session, rest: str) -> None:
    guide, state = session.guide, session.state
    session.screen.show(*rules((*guide.aim(state), *guide.rules(state))))


def _look(session: Session, rest: str) -> None:
    exhibits = list(session.drawer.exhibits(session.board))
    wanted = folded(session.state.rules.name if rest == "prologue" else rest)
    found = [one for one in exhibits if wanted == folded(one.name)] or [
        one for one in exhibits if wanted and (wanted in folded(one.title) or wanted in folded(one.name))
    ]
    if not found:
        session.screen.tell(
            session.tr(
                "You can look at {}.", session.tr.listed(dict.fromkeys(one.name for one in exhibits), "or")
            )
        )
    for exhibit in dict.fromkeys(found):
        session.screen.show(text(exhibit.title, "bold yellow"), *map(paragraph, exhibit.text))


def _log(session: Session, rest: str) -> None:
    events = [event for event in session.playthrough.events() if session.is_for_all(event)]
    session.screen.show(*story(session.state, events))


def _secrets(session: Session, rest: str) -> None:
    seat = next((name for name in session.people if folded(name) == folded(rest)), None)
    if seat is None:
        session.screen.tell(
            session.tr(
                "Whose? Type {}.", session.tr.listed((f"`secrets {name}`" for name in session.people), "or")
            )
        )
    elif session.is_shared:
        session.hand_over(seat, session.secrets_of(seat))
    else:
        session.screen.show(*story(session.state, session.secrets_of(seat)), *session.private_board(seat))


def _save(session: Session, rest: str) -> None:
    try:
        save = session.claims.claim(_file(rest)) if rest else session.save
        if save is None:
            session.screen.tell(session.tr("Name a file, as in `save evening.json`."))
            return
        if save is not session.save:
            make_room(save.path, session.screen)
        save.write(session.playthrough)
    except FileError as error:
        session.screen.tell(str(error), "red")
    else:
        session.save, session.is_saved = save, True
        session.screen.tell(session.tr("Saved in {}.", save.path))


def _test(session: Session, rest: str) -> None:
    test = session.playthrough.as_test("A game as it was played")
    if not rest:
        question = session.tr("A test shows every hand and every secret move. Show it to everyone?")
        if session.is_shared and not session.screen.confirm(question, default=False):
            return
        session.screen.console.out(harmless(test))  # never wrapped, so that it can be pasted
        return
    path = _file(rest)
    try:
        if lexists(path):
            raise FileError(session.tr("{} already exists. Name a new file.", path))
        write_atomically(path, test)
    except FileError as error:
        session.screen.tell(str(error), "red")
    else:
        session.screen.tell(
            session.tr("Wrote {}. As a .qw file in the project's folder, `questwright test` runs it.", path)
        )


def _file(typed: str) -> Path:
    return Path(expanduser(harmless(typed).strip("\"'")))  # noqa: PTH111  # unlike pathlib's, it never raises


def _solution(session: Session, rest: str) -> None:
    """It is here and not with the clock's board, since a mission goes on at once after a clock."""
    from ...analysis.clocks.solver import layout_that_passes

    try:
        solution = layout_that_passes(session.state)
    except QuestwrightError as error:  # the clock may have been edited since
        session.screen.tell(str(error), "red")
        return
    if solution is None:
        session.screen.tell(session.tr("There is a solution to show only after a clock's reveal."), "red")
        return
    for line in solution.told(session.tr):
        session.screen.tell(line)


def _quit(session: Session, rest: str) -> None:
    raise QuitError


COMMANDS: dict[str, Command] = {
    "help": _help,
    "?": _help,
    "rules": _rules,
    "look": _look,
    "board": lambda session, rest: session.show_board(),
    "log": _log,
    "secrets": _secrets,
    "undo": lambda session, rest: session.undo(),
    "note": leave_note,
    "notes": show_notes,
    "save": _save,
    "test": _test,
    "solution": _solution,
    "quit": _quit,
    "exit": _quit,
}
