"""From a word to where it is declared and used; the outline; and renaming."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ..compiler.readings import LIBRARY, OWN
from ..compiler.rechecking import Checked
from ..compiler.tables.files import is_a_sheet
from ..compiler.unit import RESERVED
from ..compiler.wording import article
from ..dsl.diagnostics import Source, Span
from ..dsl.lines import NAME, lines_within
from ..dsl.tree import Statement
from .around import last_line
from .hover import title_in
from .projects import Snapshot
from .tokens import Lexeme, LocalMeaning, Named, tokens_of


class RenameError(JsonRpcException):
    """Why a name cannot be changed, in a sentence for the editor to show."""

    CODE = types.LSPErrorCodes.RequestFailed.value


def token_at(checked: Checked, cursor: Span) -> Lexeme | None:
    """A cursor at the end of a word still counts as on it."""
    found = None
    for declaration in checked.statements_at(cursor):
        for token in tokens_of(checked, declaration):
            source, line, column, length = checked.in_file(token.span)
            is_here = (source, line) == cursor[:2] and column <= cursor.column <= column + length
            found = token if is_here and token.meaning else found
    return found


def _spelt(checked: Checked, text: str) -> Iterator[Lexeme]:
    for declaration in checked.all_statements():
        if any(text in line.text for line in lines_within(declaration)):
            yield from (token for token in tokens_of(checked, declaration) if token.text == text)


def mentions(checked: Checked, token: Lexeme) -> list[Lexeme]:
    """Every place where the same thing is declared or used."""
    if not isinstance(token.meaning, Named | LocalMeaning):
        return []
    same = (one for one in _spelt(checked, token.text) if one.meaning == token.meaning)
    return list({one.span: one for one in sorted(same, key=lambda one: one.role == "definition")}.values())


def definitions(checked: Checked, token: Lexeme) -> list[Span]:
    """There can be several: each host may have its own card for an interaction."""
    if isinstance(token.meaning, Named) and token.meaning.key[0] in (OWN, LIBRARY):
        symbol = checked.reader.symbols[token.meaning.key]
        return [checked.in_file(symbol.span)] if symbol.line else []
    return [checked.in_file(one.span) for one in mentions(checked, token) if one.role == "definition"]


def check_renameable(token: Lexeme | None) -> Lexeme:
    match token:
        case Lexeme(meaning=Named((table, _))) if table != LIBRARY:
            return token
        case Lexeme(meaning=LocalMeaning()):
            return token
    raise RenameError("Only a name that this project declares can be renamed.")


def renaming(snapshot: Snapshot, token: Lexeme, new: str) -> dict[str, list[types.TextEdit]]:
    """The edits for each file. Raises `RenameError` rather than change what anything means."""
    checked, new = snapshot.checked, unicodedata.normalize("NFC", new.strip())
    if not new.isidentifier() or new in RESERVED:
        raise RenameError(f"`{new}` cannot be a name. Use one word of letters, digits and `_`.")
    if new == token.text:
        return {}
    if checked.reader.unit.is_partial:
        raise RenameError(
            "A file or table of the project cannot be read, and may use the name. Mend it first."
        )
    _check_free(checked, token, new)
    spans: dict[Source, list[Span]] = defaultdict(list)
    for span in sorted(
        (checked.in_file(one.span) for one in mentions(checked, token)), key=lambda span: span[1:]
    ):
        if is_a_sheet(span.source):
            raise RenameError(f"The name stands in the workbook {span.source.name}. Change it there by hand.")
        if not span.source.lines[span.line - 1].startswith(token.text, span.column - 1):
            raise RenameError(f"The name is spelt otherwise in {span.source.name}, line {span.line}.")
        spans[span.source].append(span._replace(length=len(token.text)))
    after = snapshot.with_texts({source: _replaced(source, places, new) for source, places in spans.items()})
    known = {(one.code, one.span.source.name, one.span.line) for one in checked.diagnostics}
    for one in after.diagnostics:
        if one.severity == "error" and (one.code, one.span.source.name, one.span.line) not in known:
            raise RenameError(
                f"That would be an error in {one.span.source.name}, line {one.span.line}: {one.message}."
            )
    if _replaces_a_standard_one(checked, token.text) or _replaces_a_standard_one(after, new):
        raise RenameError("That would change the rules: the ruleset finds this by its name.")
    return {
        snapshot.uri(source): [types.TextEdit(snapshot.range(span), new) for span in places]
        for source, places in spans.items()
    }


def _replaces_a_standard_one(checked: Checked, name: str) -> bool:
    unit = checked.reader.unit
    return name in unit.symbols and unit.standard.get(name) is unit.symbols[name]


def _check_free(checked: Checked, token: Lexeme, new: str) -> None:
    if isinstance(token.meaning, Named) and token.meaning.key[0] != OWN:
        table, name = token.meaning.key
        if (table, name.removesuffix(token.text) + new) in checked.reader.symbols:
            raise RenameError(f"There is already {article(table)} called `{new}`.")
        if any(one.role == "move" and not one.meaning for one in _spelt(checked, token.text)):
            raise RenameError(
                f"A test's move names `{token.text}`, and only playing it would tell which is meant."
            )
        return
    if symbol := checked.reader.unit.symbols.get(new):
        raise RenameError(f"There is already {article(symbol.kind.name)} called `{new}`.")
    # A local matters only in its own declaration, where it could hide the other name or be hidden by it.
    chunks = {one.span.source for one in mentions(checked, token)}
    for one in _spelt(checked, new):
        is_local = isinstance(one.meaning, LocalMeaning) or isinstance(token.meaning, LocalMeaning)
        is_part = isinstance(one.meaning, Named) and one.meaning.key[0] not in (OWN, LIBRARY)
        if (
            one.meaning
            and one.role in ("name", "definition")
            and not is_part
            and (not is_local or one.span.source in chunks)
        ):
            place = checked.in_file(one.span)
            raise RenameError(
                f"`{new}` already means something else in {place.source.name}, line {place.line}."
            )


def _replaced(source: Source, spans: list[Span], new: str) -> str:
    lines = list(source.lines)
    for _, number, column, length in reversed(spans):
        lines[number - 1] = lines[number - 1][: column - 1] + new + lines[number - 1][column - 1 + length :]
    return "\n".join(lines)


def outline(snapshot: Snapshot, source: Source) -> list[types.DocumentSymbol]:
    """Declarations and their named parts. It goes by first words, so a half-typed one is there too."""
    checked, text = snapshot.checked, snapshot.text(source)
    vocabulary = checked.reader.unit.vocabulary

    def entry(line: Statement, children: list[types.DocumentSymbol] | None) -> types.DocumentSymbol:
        word, *others = NAME.findall(line.text.partition('"')[0])
        title = title_in(line).strip()
        head = checked.in_file(line.span(0, len(line.text)))
        return types.DocumentSymbol(
            name=others[0] if others else title or word,
            detail=f"{word} {title}".strip() if others else word,
            kind=types.SymbolKind.Field if children is None else types.SymbolKind.Object,
            range=text.whole_lines(head.line, last_line(checked, line)),
            selection_range=text.range(head),
            children=children,
        )

    symbols = []
    for line in checked.statements_in(source):
        first = NAME.match(line.text)
        if isinstance(line, Statement) and first and (word := vocabulary.declarations.get(first[0])):
            named = {one.leading[0] for one in vocabulary.naming_members[word] if one.role == "part"}
            parts = [one for one in line.block or () if isinstance(one, Statement) and one.word in named]
            symbols.append(entry(line, [entry(part, None) for part in parts]))
    return symbols


def symbols_like(snapshot: Snapshot, query: str) -> Iterator[types.WorkspaceSymbol]:
    for (table, name), symbol in snapshot.checked.reader.symbols.items():
        if table != LIBRARY and query.casefold() in name.casefold():
            location = snapshot.location(snapshot.checked.in_file(symbol.span))
            yield types.WorkspaceSymbol(
                location, name, types.SymbolKind.Object, container_name=symbol.kind.name
            )
