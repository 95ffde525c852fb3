"""Which project an open document belongs to, and that project as the editor has it."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from ..compiler.project import MANIFEST, Project, is_source_of, read_project, source_from
from ..compiler.rechecking import Checked, Rechecker
from ..compiler.standard import library_file
from ..compiler.tables.files import CSV, YAML
from ..dsl.diagnostics import Diagnostic, Source, Span
from ..dsl.lines import NAME
from ..runtime import FileError
from .texts import DocumentText

Home = Path | str  # a project's folder, a file that stands alone, or the address of a text that is no file

_DECLARATION = re.compile(r"^(?!table\b)(\w+) +(\w+)", re.MULTILINE)
_NO_CODE = re.compile(r'".*?"|#.*|(?:^|:) *>.*', re.MULTILINE)


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path else None


def is_code(uri: str) -> bool:
    return not uri.lower().endswith(CSV + YAML)


def home_of(uri: str, workspace: Sequence[Path]) -> Home:
    """The nearest folder with a manifest; or else one in the workspace whose files belong together."""
    if (path := path_of(uri)) is None or not is_code(uri):
        return uri
    root = next((folder for folder in path.parents if os.access(folder / MANIFEST, os.F_OK)), None)
    if root is None:
        within = [folder for folder in path.parents if any(map(folder.is_relative_to, workspace))]
        root = next(filter(_is_one_project, reversed(within)), None)
    return root if root and is_source_of(root, path) else path


def _is_one_project(folder: Path) -> bool:
    """One file uses what only another declares. Files that each stand alone would clash if put together."""
    try:
        sources = read_project(folder).sources
    except FileError:
        return False
    heads = [_DECLARATION.findall(source.text) for source in sources]
    declared = [{name for _, name in found} for found in heads]
    every = set().union(*declared)
    used = [set(NAME.findall(_NO_CODE.sub("", source.text))) for source in sources]
    return (
        sum(word == "mission" for found in heads for word, _ in found) <= 1
        and not any((folder / source.name).with_name(MANIFEST).exists() for source in sources)
        and any(names & (every - own) for names, own in zip(used, declared, strict=True))
    )


class Snapshot:
    """A project at one moment: what the compiler found, and how places in it are told to the editor."""

    def __init__(self, home: Home, documents: Mapping[str, str], rechecker: Rechecker, codec: PositionCodec):
        self._documents, self._rechecker, self._codec = documents, rechecker, codec
        self._uris = {path: uri for uri in documents if (path := path_of(uri))}
        self._home = home
        self._texts: dict[Source, DocumentText] = {}
        self.checked = rechecker.check(self._read())

    def _read(self) -> Project:
        home = self._home
        if isinstance(home, str):
            return Project((source_from("untitled", self._documents.get(home, "")),))
        unsaved = {path: self._documents[uri] for path, uri in self._uris.items()}
        try:
            return read_project(home, unsaved)
        except FileError as error:
            root = home.parent if home in unsaved else home
            paths = [path for path in unsaved if path == home or is_source_of(home, path)]
            sources = [Source(path.relative_to(root).as_posix(), "") for path in paths]
            hint = "nothing is checked until that is mended"
            found = [Diagnostic("limit", str(error), Span(source, 1), hint) for source in sources]
            return Project(tuple(sources), diagnostics=tuple(found), folder=root)

    def with_texts(self, texts: Mapping[Source, str]) -> Checked:
        """What the compiler would find if these files had other texts."""
        project = self.checked.project
        sources = tuple(Source(one.name, texts[one]) if one in texts else one for one in project.sources)
        tables = {project.folder / one.name: text for one, text in texts.items() if project.folder}
        return self._rechecker.check(replace(project, sources=sources, unsaved={**project.unsaved, **tables}))

    def source(self, uri: str) -> Source | None:
        sources, path, folder = self.checked.project.sources, path_of(uri), self.checked.project.folder
        name = path.relative_to(folder).as_posix() if path and folder else "untitled"
        return next((source for source in sources if source.name == name), None)

    @cached_property
    def own_files(self) -> dict[str, Source]:
        """Its code and its tables, by name."""
        rows = (one.source for one in self.checked.all_statements() if one.source not in self.checked.chunks)
        return {one.name: one for one in (*rows, *self.checked.project.sources)}

    def has_the_texts_of(self, other: "Snapshot") -> bool:
        return self is other or self._contents == other._contents

    @cached_property
    def _contents(self) -> object:
        texts = {name: source.text for name, source in self.own_files.items()}
        return texts, self.checked.project.details, [one.code for one in self.checked.diagnostics]

    def _path(self, source: Source) -> Path | None:
        folder = self.checked.project.folder
        return library_file(source) or (folder / source.name if folder else None)

    def uri(self, source: Source) -> str:
        path = self._path(source)
        return str(self._uris.get(path) or from_fs_path(str(path)) if path else self._home)

    def text(self, source: Source) -> DocumentText:
        if source not in self._texts:
            stored, path = self._documents.get(self.uri(source)), self._path(source)
            if stored is None and path and not source.text.isascii():
                with suppress(OSError, UnicodeError):
                    stored = path.read_text(encoding="utf-8-sig")
            self._texts[source] = DocumentText(source.text if stored is None else stored, self._codec)
        return self._texts[source]

    def range(self, span: Span) -> types.Range:
        return self.text(span.source).range(span)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.source), self.range(span))

    def cursor(self, source: Source, position: types.Position) -> Span:
        return Span(source, position.line + 1, self.text(source).column(position), 0)
