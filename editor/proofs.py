"""Prove the open projects in the background, one at a time, beginning with the one that was edited last."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..analysis.background.jobs import Limits
from ..analysis.background.processes import SPARE
from ..dsl.diagnostics import Source
from .drafts import ProvedDraft
from .investigation import Investigation
from .marks import Underline, pastes
from .projects import Home, Snapshot
from .standing import Standing
from .work_sign import WorkSign

_PAUSE = 0.2  # seconds without an edit


class _UnderWay(NamedTuple):
    investigation: Investigation
    task: asyncio.Task[None]
    sign: WorkSign


class Proofs:
    """`publish` is called when the marks or a standing have changed."""

    def __init__(self, server: LanguageServer, limits: Limits, publish: Callable[[], None]) -> None:
        self._server, self._limits, self._publish = server, limits, publish
        self._drafts: dict[Home, ProvedDraft] = {}  # in the order of their last edits
        self._pausing: asyncio.Task[None] | None = None
        self._under_way: _UnderWay | None = None
        SPARE.gives_way = True

    def follow(self, snapshots: Mapping[Home, Snapshot]) -> None:
        """The open projects as they are now. One whose texts have changed loses its marks at once."""
        before = self._drafts
        same = {
            home: draft
            for home, draft in before.items()
            if home in snapshots and snapshots[home].has_the_texts_of(draft.snapshot)
        }
        edited = {
            home: ProvedDraft(now, before.get(home)) for home, now in snapshots.items() if home not in same
        }
        self._drafts = same | edited
        if any(draft.head for draft in edited.values()):
            SPARE.warm_up()
        if self._drafts != before:
            if self._pausing:
                self._pausing.cancel()
            self._pausing = asyncio.create_task(self._after_a_pause())

    def try_harder(self, home: Home) -> None:
        """The wider limits hold for all later proofs too."""
        investigation = self._drafts[home].investigation if home in self._drafts else None
        if investigation and investigation.is_over and investigation.retry:
            self._limits, investigation.is_over = investigation.retry.limits, False
            self._mark()
            self._go_on()

    def close(self) -> None:
        self._drafts = {}
        self._go_on()

    def marks(self) -> Iterator[Underline]:
        return (mark for draft in self._drafts.values() for mark in draft.marks)

    def standing(self, home: Home) -> Standing | None:
        return self._drafts[home].standing if home in self._drafts else None

    def actions(
        self, home: Home, snapshot: Snapshot, source: Source, lines: types.Range
    ) -> Iterator[types.CodeAction]:
        if (draft := self._drafts.get(home)) and snapshot.has_the_texts_of(draft.snapshot):
            yield from pastes(snapshot, source, draft.marks, lines)

    async def _after_a_pause(self) -> None:
        await asyncio.sleep(_PAUSE)
        for draft in self._drafts.values():
            await draft.read()
        self._mark()
        self._go_on()

    def _mark(self) -> None:
        if [draft for draft in self._drafts.values() if draft.mark()]:
            self._publish()

    def _go_on(self) -> None:
        """With the first investigation that is due. Any other is ended."""
        every = (draft.investigation for draft in reversed(self._drafts.values()))
        due = next((one for one in every if one and not one.is_over), None)
        if self._under_way and self._under_way.investigation is not due:
            self._under_way.task.cancel()
            self._under_way.sign.take_down()
            self._under_way = None
        if due and not self._under_way:
            sign = WorkSign(self._server, "Proving")
            self._under_way = _UnderWay(due, asyncio.create_task(self._prove(due, sign)), sign)

    async def _prove(self, investigation: Investigation, sign: WorkSign) -> None:
        await investigation.run(self._limits, sign, self._mark)
        SPARE.warm_up()
        self._go_on()
