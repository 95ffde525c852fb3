"""Each stated limit from both sides, through the command line, under a cap on memory and CPU time."""

import json
import os
import resource
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from questwright.compiler import compile_text
from questwright.runtime import Playthrough, save_playthrough

from .measure import QUESTWRIGHT, Matchup
from .shapes import Files, each, mission, write
from .stories import story

MEGABYTE = 1 << 20
MOST_MEGABYTES, MOST_SECONDS = 4_096, 300


class Limit(NamedTuple):
    """With the files for `most`, every call works. With those for one more, a call says `refusal`."""

    most: int
    refusal: str
    files: Callable[[int], Files]  # one called `moves` is what the player types
    calls: tuple[str, ...] = ("compile . -o b.json", "play b.json")


def prepare(limit: Limit, size: int, folder: Path) -> None:
    write({"moves": "go hall\nread B\nread C\n"} | limit.files(size), folder)


def _nested(depth: int, innermost: str = "set n to 1") -> Files:
    """The location and its card are the first two blocks."""
    ifs = "".join(f"{'  ' * level}if true:\n" for level in range(2, depth))
    return mission(f"{ifs}{'  ' * depth}{innermost}\n")


def _sum(terms: int) -> str:
    return "set n to " + " + ".join(["n"] * terms)


def _rules(count: int) -> Files:
    chain = each(count, "rule r@:\n  require r@+\n") + f"rule r{count}:\n  require n == 0\n"
    return mission(f"    if r0: set n to 1\n{chain}")


def _doubling_rules(count: int) -> Files:
    chain = each(count, "rule r@:\n  require r@+ and r@+\n") + f"rule r{count}:\n  require n == 0\n"
    return mission(f"    if r0: set n to 1\n{chain}")


def _blocks(thousands: int) -> Files:
    return mission("    do many\n" * thousands + "routine many:\n" + "  do one\n" * 999 + "routine one\n")


def _padded(text: str, size: int, filler: str = "#") -> str:
    return text + filler * (size - len(text.encode()))


def _table(name: str, size: int, head: str, row: str) -> Files:
    rows = each((size - len(head)) // len(row.replace("@", "000000")), row)
    return mission(f'table card "{name}"\n') | {name: _padded(head + rows, size, "\n")}


def _cell(size: int) -> Files:
    return mission('table card "t.csv"\n') | {"t.csv": "name,text\na," + "a" * size}


def _aliases(millions: int) -> Files:
    rows = f"- name: c\n  text: &long {'a' * 10_000}\n" + each(100 * millions, "- name: c@\n  text: *long\n")
    return mission('table card "t.yaml"\n') | {"t.yaml": rows}


def _long_story(size: int) -> Files:
    text = "\n".join(story(size // 38, 1).qw).replace("place_0", "hall")
    return {"main.qw": _padded(text + "\n", size)}


def _cards(count: int) -> Files:
    cards = each(10, "  card C@:\n    > A door.\n    check wit 2:\n      pass: gain 1 n\n")
    return mission(each(count // 10, "    reveal place@\n") + each(count // 10, f"location place@:\n{cards}"))


def _large_bundle(megabytes: int) -> Files:
    """A bundle lists each card of a deck, so each of these decks takes a thousandth less than 1 MB."""
    name = "c" * 1_043
    return mission(f"card {name}\n" + each(megabytes, f"deck d@:\n  cards: 1000 x {name}\n"))


def _save(size: int) -> Files:
    files = mission("")
    with TemporaryDirectory() as folder:
        save_playthrough(Playthrough(compile_text(files["main.qw"]).game().start()), Path(folder, "s.json"))
        return files | {"s.json": _padded(Path(folder, "s.json").read_text(), size, " ")}


def _translation(size: int) -> Files:
    entry = f'msgid "Old text @"\nmsgstr {json.dumps("Ein langer Satz. " * 30)}\n\n'
    return mission("") | {"translations/de.po": _padded(each(size // (len(entry) + 6), entry), size, "\n")}


_TEXT = "The card that has the number @ on its worn green back."

QUICK = {
    "files": Limit(2_000, "2,000", lambda n: mission("") | {f"{at}.qw": "" for at in range(n - 1)}),
    "characters in the manifest": Limit(
        4_000, "4,000", lambda n: mission("") | {"questwright.yaml": _padded("title: ", n, "a")}
    ),
    "characters in a line": Limit(100_000, "100,000", lambda n: mission(f"    set n to {'1':>{n - 9}}")),
    "characters in braces": Limit(100_000, "100,000", lambda n: mission(f"    > {{{'1':>{n}}}}")),
    "nested blocks": Limit(60, "60 deep", _nested),
    "terms, in the deepest block": Limit(250, "250 terms", lambda n: _nested(60, _sum(n))),
    "terms in parentheses": Limit(
        250, "250 terms", lambda n: _nested(60, f"set n to {'abs(' * (n - 1)}n{')' * (n - 1)}")
    ),
    "terms in a rule": Limit(
        250,
        "250 terms",
        lambda n: mission(f"    if r: > Yes.\nrule r:\n  require {each(n, 'true', ' and ')}"),
    ),
    "rules within rules": Limit(250, "250 terms", _rules),
    "rules that each use the next twice": Limit(16, "100,000 rules", _doubling_rules),
    "nested `all`": Limit(4, "4 deep", lambda n: mission(f"    if {each(n, 'all a@ in 1..2: ')}true: > Yes")),
    "numbers for `all`": Limit(50, "50 numbers", lambda n: mission(f"    if all a in 1..{n}: a > 0: > Yes")),
    "as a number": Limit(999_999_999, "999,999,999", lambda n: mission(f"    set n to {n}")),
    "times 10¹⁵": Limit(
        1_000, "may not exceed", lambda n: mission(f"    set n to 1000 * 1000000 * 1000000 * {n}")
    ),
    "cards in a deck": Limit(1_000, "1,000 cards", lambda n: mission(f"deck d:\n  cards: {n} x 1")),
    "thousand blocks in a move": Limit(99, "round and round", _blocks),
    "characters in a move": Limit(
        2_000, "2,000", lambda n: mission("") | {"moves": f"go{'hall':>{n - 2}}\n"}
    ),
    "characters in a cell": Limit(131_072, "131,072", _cell),
    "million characters from aliases": Limit(1, "1,000,000", _aliases),
}
SLOW = {
    "bytes of source": Limit(48 * MEGABYTE, "48 MB", _long_story),
    "cards": Limit(20_000, "", _cards),  # there is no limit, but this many must work
    "bytes of CSV": Limit(
        16 * MEGABYTE, "16 MB", lambda n: _table("t.csv", n, "name,text\n", f"c@,{_TEXT}\n")
    ),
    "bytes of YAML": Limit(
        4 * MEGABYTE, "4 MB", lambda n: _table("t.yaml", n, "", f"- name: c@\n  text: {_TEXT}\n")
    ),
    "MB of bundle": Limit(256, "256 MB", _large_bundle),
    "bytes of save, padded": Limit(32 * MEGABYTE, "32 MB", _save, ("play . --resume s.json",)),
    "bytes of translation": Limit(
        128 * MEGABYTE, "128 MB", _translation, ("compile . -o b.json --language de", "play b.json")
    ),
}


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEGABYTES * MEGABYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS,) * 2)


def _attempt(limit: Limit, size: int) -> tuple[float, bool, str]:
    """The CPU time of the calls, whether they all worked, and what the last one said."""
    before = sum(os.times()[2:4])
    with TemporaryDirectory() as folder:
        prepare(limit, size, Path(folder))
        for call in limit.calls:
            with Path(folder, "moves").open() as moves:
                done = subprocess.run(
                    [*QUESTWRIGHT, *call.split()],
                    cwd=folder,
                    stdin=moves,
                    capture_output=True,
                    preexec_fn=_cap,
                )
            if done.returncode:
                break
    return sum(os.times()[2:4]) - before, not done.returncode, (done.stdout + done.stderr).decode()


def rows(seed: int) -> Iterator[Matchup]:
    for name, limit in (QUICK | SLOW).items():
        seconds, worked, said = _attempt(limit, limit.most)
        assert worked, f"{name}: {said[-999:]}"
        figures = f"{seconds:.1f} s"
        if limit.refusal:
            refused_in, _, said = _attempt(limit, limit.most + 1)
            assert limit.refusal in said, f"{name}: {said[-999:]}"
            figures += f"; one more is refused in {refused_in:.1f} s"
        if name in SLOW:
            cap = f"a cap of {MOST_SECONDS} s and {MOST_MEGABYTES:,} MB"
            yield Matchup(f"Compile and play {limit.most:,} {name}", figures, cap, MOST_SECONDS / seconds, 1)
