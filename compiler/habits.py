"""Lines that writers are likely to try, and how to say each."""

import re
from collections.abc import Callable

from ..dsl.tree import Dice, Name, Number, Statement, Terms

_HINTS = {
    r"(repeat )?while |until |loop\b|repeat$": "write `repeat until CONDITION:`, or `repeat 3 times:`",
    r"(foreach|every|each) \w+ in ": "write `for each ONE in LIST:`",
    r"return\b": "a scene that is played with `call` returns by itself, at the end of its block",
    r"(turn|goto|jump) |go to ": "write `go SCENE`",
    r"(gosub|visit) ": "write `call SCENE`",
    r"(break|stop|exit)\b|leave .*loop": "to leave a loop, write `stop repeating`",
    r"roll .*(drop|highest|lowest)|.*\dk[hl]\d": "write `roll 4d6 keep highest 3:`, or `keep lowest 1`",
    r"[^\"]*\b\d+D\d+\b": "write dice with a small `d`, as in `2d6`",
    r"(at |choose )?random": "write `choose at random:`, with an `option:` for each case",
    r"pick .*random": "write `pick ONE from LIST at random:`",
    r"(dice|toss)\b|throw \d*d\d": "write `roll 2d6 as total:`, or just `set NAME to 2d6`",
    r"(give|hand) (over )?(all|everything)( to |$)": "write `give everything to PLAYER`",
    r"(if|elif) roll ": "dice need no `roll` within a line: write `if 2d6 >= 7:`",
    r"(if|elif|may) .*\bha(ve|s) no \w": "write `if not you have THING:`",
    r"(gain|lose) (?!all$)[^\W\d]\w*$": "say how many first, as in `1 potion`",
    r"(drop|discard) |lose all$": "write `lose 1 THING`, `lose all THING` or `lose everything`",
}


_FOR_DECLARATIONS = {
    **dict.fromkeys(("section", "paragraph", "passage", "page"), "a gamebook's section is a `scene`"),
    **dict.fromkeys(("stat", "score", "variable", "var"), 'write `counter NAME "Title" 0..12`'),
    **dict.fromkeys(("hero", "player"), "write `character NAME`, or in a mission `host NAME:`"),
    **dict.fromkeys(("function", "def", "macro", "procedure"), "write `routine NAME:`, and `do NAME`"),
    **dict.fromkeys(("house_rules", "house"), "write `ruleset NAME:`"),
}
_PLAIN_DIE = re.compile(r"d[0-9]+")


def respelt(terms: Terms, is_a_die: Callable[[str], bool]) -> Terms:
    """`go costs 1d3 hours` and `go costs 0 hours`, in the words that the language has for them."""
    match terms:
        case [move, Name("costs") as costs, Number(0) as zero, Name()]:
            return move, costs, Name("nothing", zero.start, zero.end)
        case [move, Name("costs") as costs, Dice(Number(1), die) | (Name() as die), Name() as what]:
            if _PLAIN_DIE.fullmatch(die.text) or is_a_die(die.text):
                unwritten = [Name(text, costs.end, costs.end) for text in ("a", "roll", "of")]
                return move, costs, *unwritten, die, what
    return terms


def declaration_meant(line: Statement) -> str | None:
    return _FOR_DECLARATIONS.get(line.word)


def habit_in(line: Statement) -> str | None:
    """The hint for a line that has turned out to be wrong."""
    code = line.text[line.terms[0].start : line.terms[-1].end]
    return next((hint for pattern, hint in _HINTS.items() if re.match(pattern, code)), None)
