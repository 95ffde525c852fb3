"""Lines that writers are likely to try, and how to say each."""

import re

from ..dsl.tree import Statement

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
    r"(drop|discard) |lose all$": "write `lose 1 THING`, `lose all THING` or `lose everything`",
}


def habit_in(line: Statement) -> str | None:
    """The hint for a line that has turned out to be wrong."""
    code = line.text[line.terms[0].start : line.terms[-1].end]
    return next((hint for pattern, hint in _HINTS.items() if re.match(pattern, code)), None)
