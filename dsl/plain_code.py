"""A short cut past the parser for the commonest lines, such as `card B "The dog":`, which have no operator.

It takes half off the time to parse a story. A test holds it to the grammar.
"""

import re
from functools import lru_cache

from .parser import Phrases, parse_code
from .syntax_errors import OPERATOR_WORDS
from .tree import Comma, Name, Number, String, Term

_TOKENS = re.compile(
    r' *(?:(?:([A-Za-z_]\w*+)|([0-9]{1,9}+)|"([^"\\\n]*+)")(?![^ ,:])|(,)|(:)|(?s:.))', re.ASCII
)
_NAME, _NUMBER, _STRING, _COMMA, _COLON = range(1, 6)


@lru_cache(maxsize=1 << 14)
def phrases_of(code: str) -> Phrases:
    """What `parse_code` gives or raises."""
    phrases: list[tuple[Term, ...]] = []
    terms: list[Term] = []
    for token in _TOKENS.finditer(code):
        kind = token.lastindex
        if kind == _NAME and token[kind] not in OPERATOR_WORDS:
            terms.append(Name(token[kind], token.start(kind), token.end()))
        elif kind == _STRING:
            terms.append(String(token[kind], token.start(kind) - 1, token.end()))
        elif kind == _NUMBER:
            terms.append(Number(int(token[kind]), token.start(kind), token.end()))
        elif kind == _COMMA:
            terms.append(Comma(token.start(kind), token.end()))
        elif kind == _COLON and terms:
            phrases.append(tuple(terms))
            terms = []
        else:
            return parse_code(code)
    if terms:
        return Phrases((*phrases, tuple(terms)), False)
    return Phrases(tuple(phrases), True) if phrases else parse_code(code)
