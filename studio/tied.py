"""`python -m questwright.studio.tied PID MODULE …` runs a module, and ends it if that process is killed."""

import os
import runpy
import sys
from contextlib import suppress
from threading import Thread
from time import sleep

import psutil


def kill_with_children(pid: int) -> None:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for one in (*parent.children(recursive=True), parent):
            with suppress(psutil.Error):
                one.kill()


def _end_with(pid: int) -> None:
    with suppress(psutil.Error):
        studio = psutil.Process(pid)
        while studio.is_running() and studio.status() != psutil.STATUS_ZOMBIE:
            sleep(0.5)
    kill_with_children(os.getpid())


if __name__ == "__main__":
    Thread(target=_end_with, args=(int(sys.argv.pop(1)),), daemon=True).start()
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
