"""Lark's parser for `grammar.lark`, and a lexer for its terminals."""

import os
import re
import zlib
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

import lark
from lark.lexer import PatternStr

from .tree import Name

STRAY = "STRAY"  # the kind of a character that begins no terminal


@cache
def parser() -> lark.Lark:
    """Its tables take as long to work out as 1,000 lines to compile, so they are kept beside the bytecode."""
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    edition = f"{lark.__version__}-{zlib.crc32(grammar.encode()):x}"
    stored = Path(cache_from_source(__file__)).with_suffix(f".{edition}.tables")
    file = stored if os.path.lexists(stored) else stored.with_suffix(f".{os.getpid()}")
    made = lark.Lark(grammar, start="line", parser="lalr", lexer="basic", cache=str(file))
    with suppress(OSError):  # Lark does not write atomically
        file.replace(stored)
    return made


@cache
def _terminals() -> tuple[re.Pattern[str], dict[str, str]]:
    """One pattern for all, in Lark's order, and the kind of each keyword by its text."""
    terminals = sorted(parser().terminals, key=lambda one: (-one.priority, -one.pattern.max_width))
    keywords = {
        one.pattern.value: one.name
        for one in terminals
        if isinstance(one.pattern, PatternStr) and one.pattern.value.isalpha()
    }
    kinds = {one.name: one.pattern.to_regexp() for one in terminals if one.name not in keywords.values()}
    groups = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in (kinds | {STRAY: "."}).items())
    return re.compile(rf"\s*+(?:{groups})"), keywords


def lex(code: str) -> tuple[tuple[str, ...], list[Name]]:
    """The kind of each token, and its text and place. Lark's own lexer would be most of parsing."""
    pattern, keywords = _terminals()
    kinds, tokens = [], []
    for match in pattern.finditer(code.rstrip()):
        kind = match.lastgroup or STRAY
        text, (start, end) = match[kind], match.span(kind)
        kinds.append(keywords.get(text, kind) if kind == "NAME" else kind)
        tokens.append(tuple.__new__(Name, (text, start, end)))  # three times as fast as the constructor
    return tuple(kinds), tokens
