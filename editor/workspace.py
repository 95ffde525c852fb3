"""The projects that have a document open, each checked again when something in it changes."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..compiler.rechecking import Rechecker
from .colouring import Colouring
from .problems import problems
from .projects import Home, Snapshot, home_of, is_code, path_of
from .settings import Settings
from .standing import Standing, of_errors, standing

if TYPE_CHECKING:
    from .proofs import Proofs

_PAUSE = 0.003  # seconds: long enough to read the keystrokes that queued up during the last check


@dataclass
class OpenProject:
    rechecker: Rechecker = field(default_factory=Rechecker)
    colouring: Colouring = field(default_factory=Colouring)
    snapshot: Snapshot | None = None  # unless something has changed since


class Server(LanguageServer):
    def __init__(self, version: str) -> None:
        # Whole texts, because pygls would apply a partial change as if U+2028 or a form feed ended a line.
        super().__init__("questwright", version, types.TextDocumentSyncKind.Full)
        self.projects: dict[Home, OpenProject] = {}
        self.proofs: Proofs | None = None
        self.only_project: Path | None = None
        self._is_asked_for_status = False
        self._problems: dict[str, list[types.Diagnostic]] = {}  # those of the compiler
        self._homes: dict[str, Home] = {}
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._changed: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None

    def start_proving(self, settings: Settings) -> None:
        try:
            from ..analysis.background.jobs import Limits
            from .proofs import Proofs
        except ImportError:  # the extra `prove` is not installed
            return
        usual = Limits()
        limits = Limits(settings.budget or usual.seconds, settings.memory or usual.megabytes)
        self.proofs = Proofs(self, limits, self._publish_marks)

    def documents(self) -> dict[str, str]:
        return {one.uri: one.source for one in self.workspace.text_documents.values()}

    def home(self, uri: str) -> Home:
        if self.only_project:
            return self.only_project
        if uri not in self._homes:
            folders = [*self.workspace.folders, self.workspace.root_uri or ""]
            self._homes[uri] = home_of(uri, [path for one in folders if (path := path_of(one))])
        return self._homes[uri]

    def stored(self, uri: str) -> None:
        """A file may have changed on disk, and with it which files belong together."""
        self._homes.clear()
        self.changed(uri)

    def homes(self) -> list[Home]:
        return list(dict.fromkeys(self.home(uri) for uri in self.documents() if is_code(uri)))

    def snapshot(self, home: Home) -> Snapshot:
        project = self.projects.setdefault(home, OpenProject())
        if project.snapshot is None:
            project.snapshot = Snapshot(
                home, self.documents(), project.rechecker, self.workspace.position_codec
            )
        return project.snapshot

    def changed(self, uri: str) -> None:
        path = path_of(uri)
        for home, project in self.projects.items():
            # A file that stands alone can be affected by no other code, but by any table.
            if home in (uri, path, *(path.parents if path else ())) or not is_code(uri):
                project.snapshot = None
        self._changed.add(uri)
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE, self._check)

    def status(self, home: Home) -> Standing:
        """Of the texts as they are now. Their diagnostics are published before it is answered."""
        self._is_asked_for_status = True
        if self._timer:
            self._timer.cancel()
            self._check()
        found = of_errors(self.snapshot(home).checked) or (self.proofs and self.proofs.standing(home))
        return found or standing("nothing", ["no mistakes", "no proof is being made"])

    def _check(self) -> None:
        homes, self._timer, self._problems = self.homes(), None, {}
        self.projects = {home: project for home, project in self.projects.items() if home in homes}
        for home in homes:
            for uri, more in problems(self.snapshot(home)).items():
                self._problems.setdefault(uri, more)  # two files that stand alone may share a table
        if self.proofs:
            self.proofs.follow({home: self.snapshot(home) for home in homes})
        self._publish()

    def _publish_marks(self) -> None:
        if not self._timer:  # or else they may be of an older text, and a check is about to tell
            self._publish()
            if self._is_asked_for_status:
                self.protocol.notify("questwright/statusChanged", {})

    def _publish(self) -> None:
        """For the documents that have changed, and every other file whose diagnostics have."""
        versions = {one.uri: one.version for one in self.workspace.text_documents.values()}
        found = dict(self._problems)
        for mark in self.proofs.marks() if self.proofs else ():
            found[mark.uri] = [*found.get(mark.uri, ()), mark.diagnostic]
        changed, self._changed = self._changed & versions.keys(), set()
        # The edited documents come last, so that whoever waits for one has seen the rest.
        for uri in sorted({*found, *self._published, *changed}, key=lambda uri: (uri in changed, uri)):
            if uri in changed or found.get(uri) != self._published.get(uri):
                report = types.PublishDiagnosticsParams(uri, found.get(uri, []), versions.get(uri))
                self.text_document_publish_diagnostics(report)
        self._published = found
