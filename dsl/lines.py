"""Cut a file into logical lines: prose or code, without comments, with their continuations."""

import re
from collections.abc import Iterator

from .diagnostics import CodeError, Diagnostic, Source
from .parser import parse_code
from .syntax_errors import PROSE_HINT, lookalike, looks_like_prose
from .tree import Block, Prose, SourceText, Statement

DEEPEST_NESTING = 60

NAME = re.compile(r"[^\x00-\x40\[-^`{-\x7f][^\x00-/:-@\[-^`{-\x7f]*")  # as the grammar has it

_STRING = r'"(?:\\.|[^"\\\n])*+"'
_STRINGS = re.compile(_STRING)
_CODE = re.compile(rf'(?:[^"#:]++|{_STRING}|".*|:(?![ \t]*>))*+')  # up to a comment, or to `: > prose`
_FOREIGN = re.compile(rf"{_STRING}|([^\x00-\x7f])")


def logical_lines(source: Source, found: list[Diagnostic]) -> Iterator[tuple[str, Statement | Prose]]:
    """Each line with its indentation."""
    lines = source.lines
    index = 0
    while index < len(lines):
        text = lines[index].lstrip()
        index += 1
        if not text or text[0] == "#":
            continue
        indent = lines[index - 1][: -len(text)]
        if text[0] == ">":
            yield indent, _prose(source, index, len(lines[index - 1]), text)
            continue
        number = index
        code, rest = split_code(text)
        if code.endswith(",") or "(" in code:
            code, rest, index = _continued(lines, index, len(indent), code, rest)
        prose = _prose(source, index, len(lines[index - 1]), rest[1:]) if rest.startswith(":") else None
        yield indent, _statement(Statement(source, number, len(indent) + 1, code, (), None), prose, found)


def innermost(statement: Statement) -> Statement | Prose:
    """The last of the statements that share a line."""
    last: Statement | Prose = statement
    while isinstance(last, Statement) and last.block:
        last = last.block[0]
    return last


def lines_within(line: Statement | Prose) -> Iterator[Statement | Prose]:
    """The line and all of its block, from top to bottom."""
    pending = [line]
    while pending:
        yield (line := pending.pop())
        if isinstance(line, Statement) and line.block:
            pending += reversed(line.block)


def are_apart(above: SourceText, below: SourceText) -> bool:
    """Whether a blank line stands between the two."""
    between = above.source.lines[above.number : below.number - 1]
    return bool(between) and not all(map(str.strip, between))


def _prose(source: Source, number: int, line_length: int, tail: str) -> Prose:
    text = tail.lstrip()[1:].lstrip()
    return Prose(source, number, line_length - len(text) + 1, text.rstrip())


def split_code(text: str) -> tuple[str, str]:
    """A line's code, and the comment or `: > prose` that follows it."""
    if "#" not in text and ">" not in text:
        return text.rstrip(), ""
    end = _CODE.match(text).end()  # type: ignore[union-attr]  # it matches the empty string too
    return text[:end].rstrip(), text[end:]


def _continued(lines: list[str], index: int, indent: int, code: str, rest: str) -> tuple[str, str, int]:
    """Join the lines that follow an open parenthesis or a trailing comma."""
    pieces = [code]
    depth = _opened(code)
    for ahead in range(index, len(lines)):
        if not (depth > 0 or code.endswith(",")) or code.endswith(":") or rest.startswith(":"):
            break
        following, after = split_code(lines[ahead])
        text = following.lstrip()
        if text:
            # A forgotten `)` or a stray comma must not swallow what plainly starts anew.
            deeper = len(following) - len(text) - indent
            level = deeper == 0 and indent > 0 and (depth > 0 or ":" not in text)
            if text[0] == ">" or not (deeper > 0 or level or text[0] == ")"):
                break
            code, rest, index = following, after, ahead + 1
            depth += _opened(text)
        pieces.append(following)
    return "\n".join(pieces).rstrip(), rest, index


def _opened(code: str) -> int:
    bare = _STRINGS.sub("", code)
    return bare.count("(") - bare.count(")")


def _statement(statement: Statement, prose: Prose | None, found: list[Diagnostic]) -> Statement:
    """Fill in the terms; `a: b: c` becomes a statement within a statement within a statement."""
    try:
        _check_characters(statement)
        phrases, is_open = parse_code(statement.text)
        if len(phrases) > DEEPEST_NESTING:
            raise too_deep(statement)
    except CodeError as error:
        found.append(statement.diagnose(error))
        statement.block = []
        return statement
    block: Block | None = [prose] if prose else [] if is_open else None
    for terms in phrases[:0:-1]:
        block = [
            Statement(statement.source, statement.number, statement.column, statement.text, terms, block)
        ]
    statement.terms, statement.block = phrases[0], block
    return statement


def _check_characters(line: SourceText) -> None:
    code = line.text
    if code.isascii():
        return
    for match in _FOREIGN.finditer(code):
        if match[1] and not f"a{match[1]}".isidentifier():
            error = lookalike(code, match.start())
            if looks_like_prose(code):
                error.hint, error.replacement = PROSE_HINT, None
            raise error


def too_deep(line: SourceText) -> CodeError:
    message = f"blocks may be nested {DEEPEST_NESTING} deep"
    return CodeError("limit", message, 0, len(line.text), "move the inner part to a routine")
