"""The pages that are open, each kept up to date through its own line."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ..runtime import Event, QuestwrightError
from .pages import Pages
from .requests import NOTES, carry_out
from .seating import ORGANISER, Link
from .table import WarnedError

HEARTBEAT = 10  # seconds. A page that hears nothing for longer knows that it has been cut off


class Line(Protocol):
    """The connection to a page."""

    async def receive(self) -> str | None:
        """The next request; `None` once the page has gone."""

    async def send(self, news: dict[str, object]) -> None: ...


class Reply(NamedTuple):
    """With nothing in it, the request was carried out."""

    refusal: str = ""
    question: tuple[str, str] | None = None  # the move's label, and what to agree to first
    part: str | None = None  # to open


@dataclass(eq=False)
class Visitor:
    """A page, and what it has been sent."""

    link: Link
    parts: dict[str, str] = field(default_factory=dict)
    events: list[Event] | None = None
    told: int = 0
    reply: Reply | None = None  # to its last request


class Room:
    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self.table = pages.table
        self.visitors: list[Visitor] = []
        self._bells: list[asyncio.Event] = []

    @contextmanager
    def bell(self) -> Iterator[asyncio.Event]:
        """An event that is set at first, and whenever something may have changed."""
        bell = asyncio.Event()
        bell.set()
        self._bells.append(bell)
        try:
            yield bell
        finally:
            self._bells.remove(bell)

    def ring(self) -> None:
        for bell in self._bells:
            bell.set()

    async def welcome(self, line: Line, link: Link) -> None:
        visitor = Visitor(link)
        self.visitors.append(visitor)
        self.ring()
        try:
            with self.bell() as bell:
                async with asyncio.TaskGroup() as tasks:
                    telling = tasks.create_task(self._tell(line, visitor, bell))
                    await self._listen(line, visitor, bell)
                    telling.cancel()
        finally:
            self.visitors.remove(visitor)
            self.ring()

    async def _listen(self, line: Line, visitor: Visitor, bell: asyncio.Event) -> None:
        while (request := await line.receive()) is not None:
            try:
                visitor.reply = Reply(part=carry_out(self.table, visitor.link, request))
                self.ring()
            except WarnedError as warning:
                visitor.reply = Reply(question=(warning.label, str(warning)))
                bell.set()
            except QuestwrightError as error:
                visitor.reply = Reply(self.pages.refusal(error, is_trusted=visitor.link == ORGANISER))
                bell.set()
            await asyncio.sleep(0)  # a flood of requests holds up nobody else

    async def _tell(self, line: Line, visitor: Visitor, bell: asyncio.Event) -> None:
        """A slow phone holds up nobody else, and skips straight to how things stand."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT):
                    await bell.wait()
            bell.clear()
            await line.send(self._news(visitor))

    def _news(self, visitor: Visitor) -> dict[str, object]:
        table = self.table
        parts = self.pages.parts(visitor.link, [other.link for other in self.visitors])
        if visitor.reply and visitor.reply.part == NOTES:  # too slow to make at each move
            parts["notebook"] = self.pages.notebook(visitor.link)
        is_anew = visitor.events is not table.events
        news = {
            "revision": table.revision,
            "parts": {name: html for name, html in parts.items() if html != visitor.parts.get(name)},
            "story": self.pages.story(visitor.link, table.events[0 if is_anew else visitor.told :]),
            "anew": is_anew,
            "has_begun": table.has_begun,
            "reply": visitor.reply and visitor.reply._asdict(),
        }
        visitor.parts, visitor.events, visitor.told = parts, table.events, len(table.events)
        visitor.reply = None
        return news
