"""A project between two edits, and what a proof has to say of it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ..analysis.background.skeleton import Skeleton
from ..analysis.proving.subjects import MOST_IN_A_COMPANY
from ..compiler.bundle import assemble
from ..compiler.lint.scenes import paths_in
from ..compiler.rechecking import Checked
from ..runtime import Place
from ..runtime.missions.agents import ALLOWANCES
from ..runtime.missions.mission import Mission
from .investigation import Investigation
from .marks import Marker, Underline
from .projects import Snapshot
from .standing import Standing, standing
from .summary import PROVING, summary

_NOTHING = standing(
    "nothing",
    ["no mistakes", "not proved: that needs a mission, or scenes and characters"],
    [
        f"A proof needs a mission, or scenes with 1 to {MOST_IN_A_COMPANY} characters.",
        "For any other game, a playtest shows how it tends to go.",
    ],
)
_PAYING = "Running out of crystals, where the rules have them, counts as a loss and not as being stuck."

# A thread cannot be stopped, so with more than one, steady typing in a long text would pile them up.
_READER = ThreadPoolExecutor(1)


class ProvedHead(NamedTuple):
    """The mission, or the first scene."""

    place: Place
    start: str
    first_party: tuple[str, ...]  # the smallest, or none where that would be little less work than all
    scope: tuple[str, ...]  # what a verdict assumes, in sentences


class ProvedDraft:
    """It takes over the investigation of the `earlier` draft if the rules turn out to be the same."""

    def __init__(self, snapshot: Snapshot, earlier: "ProvedDraft | None") -> None:
        self.snapshot, self.head = snapshot, _head_in(snapshot.checked)
        self.investigation: Investigation | None = None  # once it is read, and if it can be proved
        self.marks: list[Underline] = []
        self.standing: Standing = PROVING if self.head else _NOTHING
        self._latest: Investigation | None = earlier._latest if earlier else None
        self._skeleton: Skeleton | None = None

    async def read(self) -> None:
        checked, unit = self.snapshot.checked, self.snapshot.checked.reader.unit
        if self._skeleton or not self.head or any(one.severity == "error" for one in checked.diagnostics):
            return
        above = [checked.lines_above(one.statement) for one in unit.declarations if one.node is not None]
        reading = _READER.submit(Skeleton, assemble(checked.project, unit), above)
        self._skeleton = skeleton = await asyncio.wrap_future(reading)
        if not self._latest or self._latest.rules != skeleton.text:
            self._latest = Investigation(
                skeleton.text, self.head.start, self.head.first_party, not skeleton.has_plugins
            )
        self.investigation = self._latest

    def mark(self) -> bool:
        """Returns whether the marks or the standing have changed."""
        before = self.marks, self.standing
        if self.investigation and self._skeleton and self.head:
            marker = Marker(self.snapshot, self.head.place)
            self.marks = list(self.investigation.marks(self._skeleton, marker))
            warnings = sum(one.severity == "warning" for one in self.snapshot.checked.diagnostics)
            self.standing = summary(self.investigation, self._skeleton, self.marks, self.head.scope, warnings)
        return (self.marks, self.standing) != before


def _head_in(checked: Checked) -> ProvedHead | None:
    unit = checked.reader.unit
    places = {
        one.name: Place(one.node.file, one.node.line + checked.lines_above(one.statement))
        for one in unit.declarations
        if one.node and one.word.key in ("mission", "scene")
    }
    for one in unit.declarations:
        if one.word.make is Mission and one.node:
            hosts, fewest = one.node.names("hosts"), min(ALLOWANCES)
            first_party = tuple(hosts[:fewest]) if len(hosts) > fewest else ()
            return ProvedHead(places[one.name], "", first_party, (_PAYING,))
    characters = sum(one.word.key == "character" for one in unit.declarations)
    if places and 0 < characters <= MOST_IN_A_COMPANY and all(one.is_sound for one in unit.declarations):
        paths = paths_in(unit)  # the compiler has warned of any other scene that nothing leads to
        first = paths.beginning()
        return ProvedHead(
            places[first], first * (len(paths.openings) > 1), (), (f"Play begins at `{first}`.",)
        )
    return None
