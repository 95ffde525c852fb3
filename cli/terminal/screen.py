"""Printing and asking. A writer's text only ever reaches the terminal as `Text`, never as markup."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING
from unicodedata import bidirectional

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.segment import SegmentLines
from rich.text import Text

from ...runtime import Event, Secrecy, State
from ...runtime.kernel.phrasebook import Phrasebook
from ...runtime.kernel.text import Prose, harmless, unstyled

if TYPE_CHECKING:
    from ...press.cards.pieces import Blocks

WIDEST = 96

# Translators put these invisible marks around a name in right-to-left text. A terminal must not obey them.
_WITHOUT_DIRECTIONS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


def text(content: object, style: str = "") -> Text:
    return Text.assemble((harmless(str(content).translate(_WITHOUT_DIRECTIONS)), style))


def paragraph(prose: Prose) -> RenderableType:
    """The terminal orders the letters of a line. Text that begins from the right is set against that edge."""
    directions = (one for one in map(bidirectional, unstyled(prose)) if one in ("L", "R", "AL"))
    is_from_the_right = next(directions, "L") != "L"
    words = Text.assemble(*(text(*run) for run in prose), justify="right" if is_from_the_right else None)
    return Padding(words, (0, 2, 0, 2), expand=is_from_the_right)


def rules(blocks: "Blocks", depth: int = 1) -> Iterator[RenderableType]:
    for block in blocks:
        if block.look == "heading":
            yield from ("", text(unstyled(block.text), "bold yellow"))
        else:
            yield Padding(paragraph(block.text), (0, 0, 0, 2 * (depth - (block.look != "step"))))
        yield from rules(block.children, depth + 1)


def label_of(state: State, seat: str) -> str:
    return state.labels[state.seat_numbers[seat]]


class Screen:
    def __init__(self, tr: Phrasebook, *, silent: bool = False) -> None:
        self.tr, self.is_silent = tr, silent
        self.console = Console(
            file=io.StringIO() if silent else None, highlight=False, markup=False, emoji=False
        )
        self.is_interactive = not silent and all(
            stream and stream.isatty() for stream in (sys.stdin, sys.stdout)
        )
        self._keep_history(True)

    @property
    def has_symbols(self) -> bool:
        return self.console.encoding.startswith("utf")

    def show(self, *parts: RenderableType) -> None:
        for part in () if self.is_silent else parts:
            self.console.print(part, width=min(WIDEST, self.console.width))

    def tell(self, message: str, style: str = "") -> None:
        self.show(text(message, style))

    def ask(self, prompt: str = "> ") -> str:
        """The next line. Raises `EOFError` when there are no more."""
        if self.is_interactive:
            return input(harmless(prompt)).strip()
        line = sys.stdin.readline() if sys.stdin else ""
        if not line:
            raise EOFError
        line = line.strip().removeprefix("\ufeff")
        self.tell(prompt + line, "bold")
        if "\ufffd" in line or "\0" in line:
            self.tell(self.tr("That line is not in UTF-8. Save the moves again with that encoding."), "red")
        return line

    def confirm(self, question: str, *, default: bool = True) -> bool:
        yes, no = self.tr("Yes").lower(), self.tr("No").lower()
        keys = f"{yes[0].upper()}/{no[0]}" if default else f"{yes[0]}/{no[0].upper()}"
        prompt = f"{question} [{keys}] "
        while (answer := self.ask(prompt).lower()) not in ("", "y", "yes", "n", "no", yes, yes[0], no):
            self.tell(self.tr("Type y or n."))
        return not answer.startswith("n") if answer else default

    @contextmanager
    def in_private(self) -> Iterator[None]:
        """A screen of its own, which leaves nothing to scroll back to, and nothing for the Up arrow."""
        is_apart = self.console.set_alt_screen(True)
        self._keep_history(False)
        try:
            self.console.clear()
            yield
        finally:
            self._keep_history(True)
            if is_apart:
                self.console.clear()
                self.console.set_alt_screen(False)
            else:
                self.console.line(self.console.height * 2)

    def _keep_history(self, is_on: bool) -> None:
        if self.is_interactive:
            with suppress(ImportError):
                import readline  # importing it gives `input` line editing

                readline.set_auto_history(is_on)

    def show_in_pages(self, parts: Iterable[RenderableType]) -> None:
        """For the private screen, which cannot scroll."""
        options = self.console.options.update_width(min(WIDEST, self.console.width))
        lines = [line for part in parts for line in self.console.render_lines(part, options, pad=False)]
        room = max(4, self.console.height - 2)
        for start in range(0, len(lines), room):
            if start:
                self.ask(self.tr("Press Enter for more.") + " ")
            self.console.print(SegmentLines(lines[start : start + room], new_lines=True))


def story(state: State, events: Sequence[Event]) -> Iterator[RenderableType]:
    """Events as a transcript. It says who may read what is not public."""
    previous = Event("move", ())
    audience = previous.seat, previous.secrecy
    for event in events:
        if event.kind == "move":
            continue
        reader = ""
        if event.seat:
            manner = (
                state.tr("tell, but do not read out")
                if event.secrecy is Secrecy.TELLABLE
                else state.tr("keep it secret")
            )
            reader = state.tr("for {}: {}", label_of(state, event.seat), manner)
        has_new_audience = event.kind == "prose" and (event.seat, event.secrecy) != audience
        if event.kind == "heading" or has_new_audience:
            audience, reader = (
                (event.seat, event.secrecy),
                reader or state.tr("for everyone") * has_new_audience,
            )
            title = text(
                event.text if event.kind == "heading" else "", "bold magenta" if event.seat else "bold yellow"
            )
            yield from (
                "",
                Rule(Text("  ").join(filter(None, (title, text(reader, "dim")))), align="left", style="dim"),
            )
        elif event.kind == "prose" or previous.kind == "prose":
            yield from ("",) * (previous.kind != "heading")
        if event.kind == "prose":
            yield paragraph(event.prose)
        elif event.kind in ("note", "choice"):
            style = "cyan" if event.kind == "note" else "green"
            yield Padding(text(event.text, style), (0, 2, 0, 2), expand=False)
        previous = event
