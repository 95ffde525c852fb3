"""Projects of odd shapes and with many mistakes, at any size."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

Files: TypeAlias = dict[str, str]

MISSION = """\
mission trial:
  hosts: ann, bob
  attributes: wit
  fate: luck
  map: hall
deck luck:
  cards: -1, 0, +1
host ann:
  azrak: 7
  attributes: wit 2
host bob:
  azrak: 7
  attributes: wit 1
counter n:
  range: 0..9
location hall:
  card C
  card B:
    set n to n
"""


def each(count: int, text: str, between: str = "") -> str:
    """The text once for each number, which stands for `@`. `@+` is the next number."""
    return between.join(text.replace("@+", str(at + 1)).replace("@", str(at)) for at in range(count))


def mission(rest: str) -> Files:
    """A playable mission, whose card B goes on with the text."""
    return {"main.qw": MISSION + rest}


def write(files: Files, folder: Path) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def chain(count: int) -> str:
    return each(count, "routine r@:\n  do r@+\n") + f"routine r{count}\n"


def _routines(count: int, line: str) -> Files:
    return mission(each(count, "    do r@\n") + each(count, f"item thing_@\nroutine r@:\n  {line}\n"))


def _nested_cycles(count: int) -> Files:
    out = each(count, "routine r@:\n  do r@+\n")
    back = (f"routine r{at}:\n  do r{2 * count - at}\n  do r{at + 1}\n" for at in range(count, 2 * count))
    return mission(f"    do r0\n{out}{''.join(back)}routine r{2 * count}\n")


def _clock(count: int, rest: str) -> Files:
    head = "flag seen\nclock first:\n  on play:\n    do r0\n    if played.value > 3: set seen\n"
    return {"main.qw": head + rest + chain(count)}


def _table(name: str, text: str) -> Files:
    return mission(f'table card "{name}"\n') | {name: text}


def _rules(count: int) -> Files:
    rules = each(count, "rule u@:\n  require u@+\n")
    return _clock(0, f"  allow u0\n{rules}rule u{count}:\n  require seen\n")


def _list(count: int) -> Files:
    return mission(
        f"    set n to max({each(count, 'c@', ',')})\n" + each(count, "counter c@:\n  range: 0..1\n")
    )


def _files(count: int) -> Files:
    files = {f"part/{at}.qw": f"routine r{at}:\n  set n to {at}\n" for at in range(count)}
    return mission(each(count, "    do r@\n")) | files


def _decks(count: int) -> Files:
    table = "name,notes\nonly,\n" + each(count, "# row @,is left out\n")
    return mission(each(count, 'deck d@:\n  cards: from "t.csv"\n')) | {"t.csv": table}


FAULTY: dict[str, Callable[[int], Files]] = {
    "unknown items": lambda n: _routines(n, "take thnig_@"),
    "unknown values": lambda n: _routines(n, "set n to thnig_@"),
    "unknown members": lambda n: _routines(n, "set n to ann.thnig_@"),
    "unknown rules": lambda n: _routines(n, "if rlue_@(1): > Yes.\nrule rule_@(a):\n  require true"),
    "unknown words": lambda n: _routines(n, "tkae thing_@"),
    "misplaced words": lambda n: _routines(n, "hosts: thing_@"),
    "syntax errors": lambda n: _routines(n, "take (thing_@ +"),
    "indentation": lambda n: _routines(n, "take thing_@\n take thing_@"),
    "type errors": lambda n: _routines(n, "set n to thing_@"),
    "wrong kinds": lambda n: _routines(n, "take r@"),
    "duplicates": lambda n: mission(each(n, "flag f@\nitem f@\nflag f0\n")),
    "missing fields": lambda n: mission(each(n, "host h@:\n  azrak: 0\n")),
    "missing parts in one declaration": lambda n: mission(each(n, "    choose:\n")),
    "cycles": lambda n: _routines(n, "do r@"),
    "cycles within cycles": _nested_cycles,
    "hidden values": lambda n: _clock(n, each(n, '  allow not seen "@"\n')),
    "a chain of rules": _rules,
    "mistakes in one paragraph": lambda n: mission(each(n, "    > See {thing_@}.\n")),
    "mistakes in one line": lambda n: mission("    > " + each(n, "Sée {thing_@}. ")),
    "mistakes in a table": lambda n: _table("t.csv", "name,text\n" + each(n, "c@,{x@}\n")),
}
SOUND: dict[str, Callable[[int], Files]] = {
    "warnings": lambda n: mission(each(n, "item i@\nflag f@\n")),
    "one declaration": lambda n: mission(each(n, "  card C@:\n    > Text @.\n    set n to @\n")),
    "one block": lambda n: mission(each(n, "    if n == @: set n to @+\n")),
    "one choice": lambda n: mission("    choose:\n" + each(n, '      option "Way @": set n to @\n')),
    "one `elif` chain": lambda n: mission("    if n < 0: > No.\n" + each(n, "    elif n == @: > @.\n")),
    "one paragraph": lambda n: mission(each(n, "    > A *fine* day {n + @}.\n")),
    "one line": lambda n: mission("    > " + each(n, "A *fïne* day {n + @}. ")),
    "one list": _list,
    "many files": lambda n: _files(n // 4),
    "a chain of routines": lambda n: mission("    do r0\n" + chain(n)),
    "a chain of routines in a clock": lambda n: _clock(n, "  require not seen\n"),
    "a CSV table": lambda n: _table("t.csv", "name,title,text\n" + each(n, "c@,Card @,It is {n}.\n")),
    "a YAML table": lambda n: _table("t.yaml", each(n, "- name: c@\n  title: Card @\n  text: It is old.\n")),
    "one table in many decks": _decks,
}
