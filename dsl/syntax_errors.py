"""Say in a writer's words why a line does not fit the grammar."""

import re
import unicodedata

from lark import Token

from .diagnostics import CodeError
from .tree import SourceText, Term

OPERATOR_WORDS = frozenset({"and", "are", "has", "have", "in", "not", "or", "where"})
PROSE_HINT = "if this is story text, start the line with `>`"

_LOOKALIKES = {
    **dict.fromkeys("“”„‟«»″＂「」", '"'),
    **dict.fromkeys("–—−‐‑‒", "-"),
    **dict.fromkeys("\u00a0\u202f\u2007\u2009\u3000", " "),
    **dict.fromkeys("\u200b\ufeff\u00ad", ""),
    "：": ":",
    "，": ",",
    "、": ",",
    "（": "(",
    "）": ")",
    "＞": ">",
    "…": "..",
}
_HABITS = {
    "=": "to compare, write `==`; to change a counter, write `set NAME to VALUE`",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    ";": "put each instruction on a line of its own",
    **dict.fromkeys("'‘’`", 'text goes between straight double quotes: "like this"'),
    **dict.fromkeys("[]{}", "a list needs only commas; braces belong in prose"),
}


def looks_like_prose(code: str) -> bool:
    """Whether the line reads as a sentence: a `>` was probably forgotten."""
    if re.fullmatch(r'["“„«]\w.*[.!?…]["”“»]?', code):  # someone speaks
        return True
    return bool(re.match(r"[^\W\d_]+[,']? ?\w", code)) and (code[0].isupper() or code[-1] in ".!?。")


def lookalike(code: str, index: int) -> CodeError:
    """The error for a character that is not ASCII and belongs in no name."""
    character = code[index]
    plain = _LOOKALIKES.get(character)
    if plain is None:
        return stray_character(code, index)
    name = unicodedata.name(character).lower()
    if plain == '"':
        message, hint = f"`{character}` is a curly quote", 'type a straight quote: "'
    elif plain.strip():
        message, hint = f"`{character}` is a word processor's {name}", f"type `{plain}`"
    else:
        message, hint = f"there is a {name} here", "type a plain space" if plain else "delete it"
    return CodeError("typography", message, index, index + 1, hint, plain)


def stray_character(code: str, index: int) -> CodeError:
    character = code[index]
    if character == '"':
        return CodeError("syntax", "this quote is never closed", index, len(code), 'add a `"` at its end')
    shown = f"`{character}`" if character.isprintable() else f"the character U+{ord(character):04X}"
    hint = PROSE_HINT if looks_like_prose(code) else _HABITS.get(character, "delete it")
    if re.match(r"n['’]t\b", code[index - 1 :]) and hint != PROSE_HINT:
        hint = "put `not` before the whole condition, as in `not you have key`"
    return CodeError("syntax", f"{shown} has no meaning in code", index, index + 1, hint)


def unexpected_token(code: str, token: Token) -> CodeError:
    start, end = token.start_pos or 0, token.end_pos or 1
    if looks_like_prose(code):
        return CodeError("syntax", "this line cannot be read as code", 0, len(code), PROSE_HINT)
    if (opening := _unclosed(code)) is not None and token.type in ("$END", "COLON"):
        return CodeError("syntax", "this `(` is never closed", opening, opening + 1, "add a `)`")
    word = re.fullmatch(r"\w+ +(\w+) *", code if token.type == "$END" else code[:start])
    if word and word[1] in OPERATOR_WORDS and token.type in ("$END", "COLON", "STRING") and code[:2] != "if":
        return reserved(word[1], *word.span(1))
    if token.type == "$END":
        message = f"the line ends after `{code[start:end]}`"
        return CodeError("syntax", message, start, end, "something must follow it")
    return CodeError("syntax", f"`{token}` cannot stand here", start, end, _hint(code, token, start))


def reserved(word: str, start: int, end: int) -> CodeError:
    message = f"`{word}` is a word of the language, so it cannot be a name"
    return CodeError("reserved-word", message, start, end, f"choose another, such as `{word}_1`")


def _hint(code: str, token: Token, start: int) -> str:
    if code.startswith("/"):
        return "a comment starts with `#`"
    if token.type == "CLOSE":
        return "it closes nothing, or something is missing before it"
    if token.type == "NUMBER" and code[start - 1 : start] == ".":
        return "numbers are whole; a range has two dots, as in `1..3`"
    if token.type == "COMPARE":
        return "compare two things at a time, as in `1 < a and a < 3`"
    return "something is missing before it"


def _unclosed(code: str) -> int | None:
    openings = []
    for mark in re.finditer(r'"(?:\\.|[^"\\])*"|[()]', code):
        if mark[0] == "(":
            openings.append(mark.start())
        elif mark[0] == ")" and openings:
            openings.pop()
    return openings[-1] if openings else None


def surplus(term: Term, hint: str) -> CodeError:
    """The error for a term that stands where nothing more was expected."""
    return CodeError("arguments", "this was not expected here", term.start, term.end, hint)


def touching_sign(line: SourceText, term: Term) -> CodeError | None:
    """The error for `a -1` where `a - 1` was meant."""
    sign = line.text[term.start]
    if sign not in "+-":
        return None
    written = line.text[term.start + 1 : term.end]
    operation = "a subtraction" if sign == "-" else "an addition"
    message = f"the `{sign}` touches `{written}`, so it is a sign and not {operation}"
    return CodeError(
        "sign", message, term.start, term.end, f"write `{sign} {written}`, with a space", f"{sign} {written}"
    )
