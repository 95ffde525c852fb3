"""Prove the open missions in the background, one at a time, beginning with the one that was edited last."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..analysis.background.jobs import Limits
from ..analysis.background.processes import SPARE
from ..analysis.background.skeleton import Skeleton
from ..compiler.bundle import assemble
from ..dsl.diagnostics import Source
from ..runtime import Place
from ..runtime.missions.agents import ALLOWANCES
from ..runtime.missions.mission import Mission
from .investigation import Investigation
from .marks import Marker, Underline, pastes
from .progress import WorkSign
from .projects import Home, Snapshot

PAUSE = 0.2  # seconds without an edit


class _Telling(NamedTuple):
    """What tells a proof in the lines and words of a snapshot."""

    skeleton: Skeleton
    marker: Marker


@dataclass
class _ProvedProject:
    snapshot: Snapshot
    investigation: Investigation | None = None  # the latest, whose rules an edit may bring back
    telling: _Telling | None = None  # once the investigation is known to be of this snapshot
    is_read: bool = False
    marks: list[Underline] = field(default_factory=list)


class Proofs:
    """`publish` is called when the marks have changed."""

    def __init__(self, server: LanguageServer, limits: Limits, publish: Callable[[], None]) -> None:
        self._server, self._limits, self._publish = server, limits, publish
        self._projects: dict[Home, _ProvedProject] = {}  # in the order of their last edits
        self._pausing: asyncio.Task[None] | None = None
        self._proving: asyncio.Task[None] | None = None
        self._in_hand: Investigation | None = None

    def follow(self, snapshots: Mapping[Home, Snapshot]) -> None:
        """The open projects as they are now. One whose texts have changed loses its marks at once."""
        before, self._projects = self._projects, {}
        edited = {}
        for home, project in before.items():
            if home in snapshots and snapshots[home].has_the_texts_of(project.snapshot):
                self._projects[home] = project
        for home in snapshots.keys() - self._projects.keys():
            edited[home] = _ProvedProject(
                snapshots[home], before[home].investigation if home in before else None
            )
        self._projects |= edited
        if edited or before.keys() != snapshots.keys():
            if any(_mission_in(project.snapshot) for project in edited.values()):
                SPARE.warm_up()
            if self._pausing:
                self._pausing.cancel()
            self._pausing = asyncio.create_task(self._after_a_pause())

    def marks(self) -> Iterator[Underline]:
        return (mark for project in self._projects.values() for mark in project.marks)

    def actions(
        self, home: Home, snapshot: Snapshot, source: Source, lines: types.Range
    ) -> Iterator[types.CodeAction]:
        if (project := self._projects.get(home)) and snapshot.has_the_texts_of(project.snapshot):
            yield from pastes(snapshot, source, project.marks, lines)

    async def _after_a_pause(self) -> None:
        await asyncio.sleep(PAUSE)
        for project in [one for one in self._projects.values() if not one.is_read]:
            await self._read(project)
            self._mark(project)
        self._go_on()

    async def _read(self, project: _ProvedProject) -> None:
        checked, mission = project.snapshot.checked, _mission_in(project.snapshot)
        if mission and all(one.severity == "warning" for one in checked.diagnostics):
            unit = checked.reader.unit
            lines_above = [
                checked.lines_above(one.statement) for one in unit.declarations if one.node is not None
            ]
            skeleton = await asyncio.to_thread(Skeleton, assemble(checked.project, unit), lines_above)
            if not project.investigation or project.investigation.rules != skeleton.text:
                project.investigation = Investigation(
                    skeleton.text, mission.first_party, not skeleton.has_plugins
                )
            project.telling = _Telling(skeleton, Marker(project.snapshot, mission.place))
        project.is_read = True

    def _mark(self, project: _ProvedProject) -> None:
        marks = (
            list(project.investigation.marks(*project.telling))
            if project.investigation and project.telling
            else []
        )
        if marks != project.marks:
            project.marks = marks
            self._publish()

    def _go_on(self) -> None:
        investigations = (
            project.investigation for project in reversed(self._projects.values()) if project.telling
        )
        due = next((one for one in investigations if one and not one.is_over), None)
        if due is not self._in_hand:
            if self._proving:
                self._proving.cancel()
            self._in_hand, self._proving = due, asyncio.create_task(self._prove(due)) if due else None

    async def _prove(self, investigation: Investigation) -> None:
        def moved_on() -> None:
            for project in self._projects.values():
                if project.investigation is investigation:
                    self._mark(project)

        with WorkSign(self._server, "Proving") as progress:
            await investigation.run(self._limits, progress, moved_on)
        SPARE.warm_up()
        self._proving = None
        self._go_on()


class _MissionHead(NamedTuple):
    place: Place
    first_party: tuple[str, ...]  # the smallest, or none where that would be little less work than all


def _mission_in(snapshot: Snapshot) -> _MissionHead | None:
    checked = snapshot.checked
    for one in checked.reader.unit.declarations:
        if one.word.make is Mission and one.node:
            place = Place(one.node.file, one.node.line + checked.lines_above(one.statement))
            hosts, fewest = one.node.names("hosts"), min(ALLOWANCES)
            return _MissionHead(place, tuple(hosts[:fewest]) if len(hosts) > fewest else ())
    return None
