"""Put random content through its checks for as long as you like, and shrink one case of each failure.

python tests/long_run.py FIRST_SEED LAST_SEED FOLDER [CHECK…]
"""

import os
import re
import resource
import signal
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import content_checks
from random_content import program

from questwright.compiler import compile_text
from support import ROOT

# How many games of each program, if not one.
GAMES = dict.fromkeys(content_checks.OF_PLAY, 3) | {content_checks.rich_play: 12}
MEMORY = 4 << 30
PATIENCE = 15  # seconds of CPU time, after which a check counts as hung


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


def failure(check, text, game):
    """What tells this failure from others, and its traceback. Both are empty if the check passes."""
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        with TemporaryDirectory() as folder:
            check(text, Path(folder), game)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        cause = error.__cause__ or error
        *_, frame = (one for one in traceback.extract_tb(cause.__traceback__) if str(ROOT) in one.filename)
        is_anywhere = isinstance(cause, Hang | RecursionError) or frame.name == "command"
        where = check.__name__ if is_anywhere else f"{Path(frame.filename).stem}-{frame.lineno}"
        return f"{type(cause).__name__}-{where}", traceback.format_exc()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return "", ""


def shrunk(text, fails):
    """Drop blocks, and the heads of blocks, while the text compiles and still fails."""
    lines, before = text.splitlines(keepends=True), None
    deadline = time.process_time() + PATIENCE / 2
    while lines != before:
        before, at = lines, 0
        while at < len(lines) and time.process_time() < deadline:
            deeper = re.match(" *", lines[at])[0] + " "
            end = next((n for n in range(at + 1, len(lines)) if not lines[n].startswith(deeper)), len(lines))
            inner = lines[at + 1 : end]
            for rest in [[], [line[2:] for line in inner], [lines[at][:-2] + "\n"]] if inner else [[]]:
                shorter = "".join(lines[:at] + rest + lines[end:])
                if compile_text(shorter).bundle and fails(shorter):
                    lines = shorter.splitlines(keepends=True)
                    break
            else:
                at += 1
    return "".join(lines)


def keep(file, check, text, game):
    """Write the content, shrunk if that is quick, with its traceback beside it."""
    if not file.stem.startswith(("Hang", "MemoryError")):
        text = shrunk(text, lambda shorter: failure(check, shorter, game)[0] == file.stem)
    file.write_text(text, encoding="utf-8")
    trace = failure(check, text, game)[1]
    file.with_suffix(".txt").write_text(f"{check.__name__}, game {game}\n{trace}", encoding="utf-8")


def main(first, last, folder, *names):
    signal.signal(signal.SIGVTALRM, hang)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    os.environ["OXIDD_STACK_SIZE"] = str(1 << 26)  # or each proof reserves gigabytes
    checks = [getattr(content_checks, name) for name in names] or content_checks.OF_PLAY
    Path(folder).mkdir(exist_ok=True)
    for seed in range(int(first), int(last) + 1):
        text = program(seed).text
        print(seed, end="\r", file=sys.stderr)
        for check, game in ((one, seed + n) for one in checks for n in range(GAMES.get(one, 1))):
            if kind := failure(check, text, game)[0]:
                print(seed, check.__name__, kind, flush=True)
                if not (file := Path(folder, f"{kind}.qw")).exists():
                    keep(file, check, text, game)


if __name__ == "__main__":
    os.environ["QUESTWRIGHT_CACHE"] = "off"
    main(*sys.argv[1:])
