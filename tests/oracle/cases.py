"""A seed's mission with its truth, perhaps kept in a folder."""

import gc
import json
import os
from typing import NamedTuple

from questwright.compiler import compile_text

from .house_rules import FIRST_SEED, HouseWriter
from .search import TooLargeError, Truth, search
from .writing import Writer, small_mission

MOST_STATES = 40_000
FIRST_WITH_SURRENDER = 100_000  # then most of what would be a soft-lock is a step that costs the win
_SURRENDER = 'mission trial:\n  on round_end:\n    may "surrender": end ruin\n'


class Case(NamedTuple):
    text: str
    truth: Truth | None  # none if it is too large


def truth_of(text, most_states=MOST_STATES):
    bundle = compile_text(text).bundle
    gc.disable()  # it would go through the growing graph again and again
    try:
        return search(bundle, most_states)
    except TooLargeError:
        return None
    finally:
        gc.enable()


def _text_of(seed):
    if seed < FIRST_WITH_SURRENDER:
        return small_mission(seed, HouseWriter if seed >= FIRST_SEED else Writer)
    return small_mission(seed, HouseWriter if seed % 2 else Writer).replace("mission trial:\n", _SURRENDER)


def case_of(seed, folder=None, most_states=MOST_STATES):
    """The folder has the text too, so it stays right when the generator changes, but not when a rule does."""
    path = folder and folder / f"{seed}.json"
    if path and path.exists():
        stored = json.loads(path.read_text("utf-8"))
        return Case(stored["text"], stored["truth"] and Truth(**stored["truth"]))
    text = _text_of(seed)
    truth = truth_of(text, most_states)
    if path:
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps({"text": text, "truth": truth and truth._asdict()}), "utf-8")
        draft.replace(path)
    return Case(text, truth)
