"""The types of values: which fits where, and what to say if one does not."""

from ..dsl.diagnostics import CodeError
from ..dsl.tree import SourceText, Term
from ..runtime.words.slots import ANY, LIST_OF, NUMBER, PLAYER, TEXT, TRUTH
from .unit import UNKNOWN
from .wording import article


def fits(type: str, wanted: str) -> bool:
    if wanted in (type, ANY, UNKNOWN) or type == UNKNOWN:
        return True
    both_lists = type.startswith(LIST_OF) and wanted.startswith(LIST_OF)
    return both_lists and fits(element(type), element(wanted))


def element(list_type: str) -> str:
    return list_type.removeprefix(LIST_OF)


def type_name(type: str) -> str:
    if type.startswith(LIST_OF):
        return "a list" if type == LIST_OF + ANY else f"a list of {type.removeprefix(LIST_OF)}s"
    return {TRUTH: "a condition", TEXT: "text", "group": "the group"}.get(type) or article(type)


def mistyped(line: SourceText, term: Term, type: str, wanted: str) -> CodeError:
    written = line.text[term.start : term.end]
    shown = f"`{written}`" if len(written) < 40 and "\n" not in written else "this"
    hint = f"put {wanted} here"
    if wanted == type_name(TRUTH):
        hints = {
            NUMBER: f"compare it, as in `{written} > 0`",
            "item": f"write `group has {written}` or `you have {written}`",
        }
        hint = hints.get(type, hint) if type != PLAYER else f"write `you are {written}`"
    message = f"{shown} is {type_name(type)}, but {wanted} is needed here"
    return CodeError("wrong-type", message, term.start, term.end, hint)
