"""Where a project stands, in one line and in detail: what a status bar says."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias, TypedDict

from lsprotocol import types

from ..compiler.rechecking import Checked

State: TypeAlias = Literal["errors", "nothing", "proving", "sound", "faulty", "unknown"]


class Fault(TypedDict):
    uri: str
    diagnostic: types.Diagnostic


class Standing(TypedDict):
    state: State
    text: str
    details: list[str]  # sentences
    fault: Fault | None  # the one that the text names


def standing(
    state: State, parts: Iterable[str], details: Sequence[str] = (), fault: Fault | None = None
) -> Standing:
    return Standing(state=state, text=". ".join(map(capitalised, parts)), details=list(details), fault=fault)


def of_errors(checked: Checked) -> Standing | None:
    if errors := sum(one.severity == "error" for one in checked.diagnostics):
        details = ["Only a game without mistakes can be proved. The proof begins once they are mended."]
        return standing("errors", [f"{counted(errors, 'mistake')} to mend"], details)
    return None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
