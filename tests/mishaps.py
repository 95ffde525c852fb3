"""Have every worker note the proofs that it begins, and meet with a mishap where a mission asks for one.

A mission asks by the name of a flag, such as `mishap_hang`. It strikes once the win is known.
"""

import os
import time

import psutil

STARTUP = """
import sys
if sys.orig_argv[-1].endswith(".worker"):
    import os, time
    from dataclasses import replace
    from questwright.analysis import proving

    MISHAPS = {
        "hang": lambda: time.sleep(600),
        "swell": lambda: [(b"x" * (1 << 22), time.sleep(0.004)) for _ in range(200)],
        "starve": lambda: bytes(1 << 60),
        "abort": os.abort,
        "raise": lambda: 1 / 0,
        "killed": lambda: os.kill(os.getpid(), 9),
    }

    def troubled(work):
        def run(game, *party, watch, **options):
            def note(what):
                with open(LOG, "a") as log:
                    print(os.getpid(), what, file=log)

            def watching(proof):
                if "mishap_blame" in game.content.things:
                    blame = f"; it hangs on `burnt` ({game.content.things['burnt'].place})"
                    watch(replace(proof, working_on=proving.Task("whether players can get stuck", blame)))
                    os.abort()
                watch(proof)
                for name, mishap in MISHAPS.items():
                    if f"mishap_{name}" in game.content.things and proof.winnable.verdict != "unknown":
                        note("struck")
                        mishap()

            note("begun")
            if "mishap_linger" in game.content.things and not any(party):  # over all parties, from the start
                time.sleep(600)
            return work(game, *party, watch=watching, **options)
        return run

    proving.prove, proving.unreached = troubled(proving.prove), troubled(proving.unreached)
"""


class Workers:
    """Those that find the folder on their path."""

    def __init__(self, folder):
        self.folder, self._log = folder, folder / "log"
        self._log.touch()
        (folder / "sitecustomize.py").write_text(f"LOG = {str(self._log)!r}\n{STARTUP}")

    @property
    def environment(self):
        return os.environ | {"PYTHONPATH": os.pathsep.join([str(self.folder), os.getenv("PYTHONPATH", "")])}

    def that_have(self, what):
        """Their process ids, once for each time."""
        return [int(line.split()[0]) for line in self._log.read_text().splitlines() if line.endswith(what)]


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end
        time.sleep(0.01)
    return result
