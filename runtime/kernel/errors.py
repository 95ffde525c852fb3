"""What can go wrong at the table. Each message is written for the person who will read it."""

from typing import NamedTuple


class Place(NamedTuple):
    """Where in the source something was written."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class QuestwrightError(Exception):
    """The root of every error that Questwright raises on purpose."""


class FileError(QuestwrightError):
    """A file cannot be read or written, or does not hold what it should."""


class SetupError(QuestwrightError):
    """A game cannot start as asked: nothing of that name, or a party that does not fit."""


class IllegalMoveError(QuestwrightError):
    """A move was refused, and nothing has changed."""


class ContentError(QuestwrightError):
    """The content did something impossible while it ran, such as dividing by zero."""

    def __init__(self, message: str, place: Place | None) -> None:
        super().__init__(f"{place}: {message}" if place else message)
        self.message = message
        self.place = place
