"""Each request of the protocol, handed to the module that answers it."""

import gc
import logging
from importlib.metadata import version
from typing import Any

from lsprotocol import types

from ..compiler.explaining import explanations
from ..dsl.diagnostics import Source, Span
from ..dsl.formatter import format_source
from ..runtime.plugins import load_plugins
from . import navigation
from .around import Described, described, holders
from .colouring import LEGEND
from .completion import completions
from .fixes import margin_words
from .hover import description
from .keeping import Keeping, keeping
from .media import Use, uses
from .problems import quick_fixes
from .projects import Snapshot, is_code, path_of
from .prose import word_counts
from .settings import settings_from
from .standing import Standing
from .tokens import Lexeme
from .workspace import Server

server = Server(version("questwright"))
_WATCHED = "**/*.{qw,csv,tsv,xlsx,ods,yaml,yml,png,jpg,jpeg,gif,webp,svg}"


def serve() -> None:
    load_plugins()  # to complete their words
    gc.freeze()  # or else each full collection walks the protocol's thousands of classes
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
    server.start_io()


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for each refused request, but a refusal is an answer."""
    return not (record.exc_info and isinstance(record.exc_info[1], navigation.RenameError))


def _open(uri: str) -> tuple[Snapshot, Source]:
    """A document that is no source of its project, such as a table, counts as empty."""
    snapshot = server.snapshot(server.home(uri))
    return snapshot, (is_code(uri) and snapshot.source(uri)) or Source("", "")


def _token(uri: str, position: types.Position) -> tuple[Snapshot, Lexeme | None]:
    snapshot, source = _open(uri)
    return snapshot, navigation.token_at(snapshot.checked, snapshot.cursor(source, position))


@server.feature(types.INITIALIZE)
def read_settings(params: types.InitializeParams) -> None:
    settings = settings_from(params.initialization_options)
    server.only_project = path_of(settings.project)
    if settings.prove:
        server.start_proving(settings)


@server.feature(types.INITIALIZED)
def watch_files(params: types.InitializedParams) -> None:
    workspace = server.client_capabilities.workspace
    if (
        workspace
        and workspace.did_change_watched_files
        and workspace.did_change_watched_files.dynamic_registration
    ):
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
        watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watching]))


@server.feature(types.SHUTDOWN)
def stop_proving(params: None) -> None:
    if server.proofs:
        server.proofs.close()


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidChangeTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def stored(params: Any) -> None:
    server.stored(params.text_document.uri)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        server.stored(change.uri)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", "{"]))
def complete(params: types.CompletionParams) -> types.CompletionList:
    snapshot, source = _open(params.text_document.uri)
    return types.CompletionList(False, completions(snapshot, snapshot.cursor(source, params.position)))


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    snapshot, token = _token(params.text_document.uri, params.position)
    if token is None:
        return None
    contents = types.MarkupContent(types.MarkupKind.Markdown, description(snapshot.checked, token))
    return types.Hover(contents, snapshot.range(snapshot.checked.in_file(token.span)))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(params: types.DefinitionParams) -> list[types.Location]:
    snapshot, token = _token(params.text_document.uri, params.position)
    return (
        [snapshot.location(span) for span in navigation.definitions(snapshot.checked, token)] if token else []
    )


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def references(params: types.ReferenceParams) -> list[types.Location]:
    snapshot, token = _token(params.text_document.uri, params.position)
    return [
        snapshot.location(snapshot.checked.in_file(one.span))
        for one in (navigation.mentions(snapshot.checked, token) if token else ())
        if params.context.include_declaration or one.role != "definition"
    ]


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: types.PrepareRenameParams) -> types.Range:
    snapshot, token = _token(params.text_document.uri, params.position)
    return snapshot.range(snapshot.checked.in_file(navigation.check_renameable(token).span))


@server.feature(types.TEXT_DOCUMENT_RENAME)
def rename(params: types.RenameParams) -> types.WorkspaceEdit:
    snapshot, token = _token(params.text_document.uri, params.position)
    return types.WorkspaceEdit(
        navigation.renaming(snapshot, navigation.check_renameable(token), params.new_name)
    )


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    return navigation.outline(*_open(params.text_document.uri))


@server.feature(types.WORKSPACE_SYMBOL)
def search(params: types.WorkspaceSymbolParams) -> list[types.WorkspaceSymbol]:
    return [
        one for home in server.homes() for one in navigation.symbols_like(server.snapshot(home), params.query)
    ]


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def fix(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, lines = params.text_document.uri, params.range
    snapshot, source = _open(uri)
    pastes = server.proofs.actions(server.home(uri), snapshot, source, lines) if server.proofs else ()
    return [*quick_fixes(snapshot, source, lines), *pastes]


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def format_document(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    snapshot, source = _open(params.text_document.uri)
    text = snapshot.text(source)
    formatted = format_source(stored := "\n".join(text.lines))
    if formatted is None or formatted == stored:
        return []
    return [types.TextEdit(text.whole_lines(1, len(text.lines)), formatted)]


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, LEGEND)
def colour(params: Any) -> types.SemanticTokens:
    snapshot, source = _open(params.text_document.uri)
    colouring = server.projects[server.home(params.text_document.uri)].colouring
    return colouring.tokens(snapshot, source, getattr(params, "range", None))


# Beyond the protocol, for an editor that knows Questwright. pygls leaves these parameters as they are spelt.


def _cursor(params: Any) -> tuple[Snapshot, Span]:
    snapshot, source = _open(params.textDocument.uri)
    return snapshot, snapshot.cursor(source, types.Position(params.position.line, params.position.character))


@server.feature("questwright/status")
def status(params: Any) -> Standing:
    return server.status(server.home(params.textDocument.uri))


@server.feature("questwright/proveHarder")
def prove_harder(params: Any) -> None:
    if server.proofs:
        server.proofs.try_harder(server.home(params.textDocument.uri))


@server.feature("questwright/marginWords")
def words_at_the_margin(params: Any) -> list[str]:
    return sorted(margin_words(_open(params.textDocument.uri)[0]))


@server.feature("questwright/around")
def around(params: Any) -> list[Described]:
    snapshot, cursor = _cursor(params)
    return [described(one) for one in holders(snapshot.checked, cursor)]


@server.feature("questwright/words")
def words(params: Any) -> dict[str, object]:
    snapshot, source = _open(params.textDocument.uri)
    counts, language = word_counts(snapshot.checked), snapshot.checked.project.details.get("language")
    return {"file": counts[source.name], "project": counts.total(), "language": language}


@server.feature("questwright/usesOfFile")
def uses_of_file(params: Any) -> list[Use]:
    return list(uses(*_cursor(params), params.file))


@server.feature("questwright/keepTest")
def keep_test(params: Any) -> Keeping:
    return keeping(_open(params.textDocument.uri)[0], params.test)


@server.feature("questwright/explanation")
def explanation(params: Any) -> dict[str, str] | None:
    page = explanations().get(params.code)
    return page._asdict() if page else None
