"""Notes for the writer, typed at the prompt."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from ...runtime import IllegalMoveError
from ...runtime.kernel.text import Run, folded
from ...runtime.notes import Topic
from ...runtime.saves import with_its_past
from .drawer import ask_number
from .screen import label_of, paragraph, text
from .session import Session

_MOST_TOPICS = 12  # that are listed unasked


def leave_note(session: Session, rest: str) -> None:
    """With a text it is on what was read last. Without one, it asks."""
    screen, tr = session.screen, session.tr
    whole = with_its_past(session.game, session.playthrough)
    with _own_seats(session) as seats:
        topics = whole.topics(seats)
        topic = topics[0] if rest else _chosen(session, topics)
        if topic is None:
            return
        whole.add_note(seats, topic.key, rest or screen.ask(tr("Your note:") + " "))
        session.playthrough.notes = whole.notes
        screen.tell(tr("Noted on: {}", topic.label), "cyan")
        session.autosave()
        if session.save is None:
            screen.tell(tr("Notes reach the writer in a save. Name a file, as in `save evening.json`."))


def show_notes(session: Session, rest: str) -> None:
    screen, tr = session.screen, session.tr
    with _own_seats(session) as seats:
        notes = {str(number): one for number, one in enumerate(session.playthrough.notes_of(seats), 1)}
        if rest:
            verb, _, number = rest.lower().partition(" ")
            if verb != "remove" or number.strip() not in notes:
                raise IllegalMoveError(tr("Show your notes. `notes remove NUMBER` takes one back."))
            session.playthrough.remove_note(notes.pop(number.strip()))
            session.autosave()
        for place, note in enumerate(notes.values(), 1):
            screen.tell(f"{place:>4}  {note.label or tr('The game as a whole')}", "bold")
            screen.show(paragraph((Run(note.text),)))
        if not notes:
            screen.tell(tr("You have left no notes."))


@contextmanager
def _own_seats(session: Session) -> Iterator[Sequence[str]]:
    """Of whoever is typing. Among several people it is in private, since a note can give away a card."""
    screen, tr, seats = session.screen, session.tr, session.people
    with ExitStack() as privacy:
        if session.is_shared:
            for number, seat in enumerate(seats, 1):
                screen.tell(f"{number:>4}  {label_of(session.state, seat)}")
            seats = [seats[ask_number(screen, tr("Who are you"), range(1, len(seats) + 1)) - 1]]
            privacy.enter_context(session.alone_with(seats[0]))
        try:
            yield seats
        except IllegalMoveError as error:
            screen.tell(str(error), "red")
        if session.is_shared:
            screen.ask(tr("Press Enter to hide this.") + " ")


def _chosen(session: Session, topics: Sequence[Topic]) -> Topic | None:
    *seen, whole = topics
    numbered = {str(number): topic for number, topic in enumerate([whole, *seen])}
    shown = list(numbered)[: _MOST_TOPICS + 1]
    while True:
        session.screen.show(*(text(f"{number:>4}  {numbered[number].label}") for number in shown))
        line = session.screen.ask(session.tr("On what? Type its number, or a word to look for:") + " ")
        if not line or line in numbered:
            return numbered.get(line)
        found = [number for number, topic in numbered.items() if folded(line) in folded(topic.label)]
        shown = found or list(numbered)
