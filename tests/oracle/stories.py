"""Hold the proof and the odds of small scenes against the truth."""

from contextlib import ExitStack
from unittest.mock import Mock, patch

from questwright.analysis import proving
from questwright.analysis.proving.budget import OutOfReachError
from questwright.analysis.scenes.odds import chance, tabling
from questwright.compiler import compile_text

from .cases import Case
from .comparing import SAME, UNKNOWN, WRONG, Result, _judged, _replays, _seatings, _short
from .search import TooLargeError
from .story_search import search_story
from .story_states import START
from .story_writing import small_story

MOST_STATES = 3_000
TOLERANCE = 1e-7  # of the linear program
MARKED = ("scene", "item", "token", "ending", "option", "may", "answer")

# Each way to the odds, with what makes a small game take it.
_UNLISTED = [(chance, "_FEW_EDGES", -1)]
_TABLED = [*_UNLISTED, (chance, "Factored", Mock(side_effect=OutOfReachError))]
METHODS = {
    "listed": [],
    "factored": _UNLISTED,
    "tabled": _TABLED,
    "tabled in laps": [*_TABLED, (tabling, "_FEW_STATES", 0)],
    "bounded": [
        *_TABLED,
        (chance, "_FIRST_TABLES", 1),
        (chance, "_CLOSE", 2),
        (chance, "_EDGES_PER_MEGABYTE", -1),
    ],
}


def story_of(seed, folder=None, most_states=MOST_STATES):
    text = small_story(seed)
    try:
        return Case(text, search_story(compile_text(text).game(), min(most_states, MOST_STATES)))
    except TooLargeError:
        return Case(text, None)


def compare_story(text, truth, seconds=60):
    game = compile_text(text).game()
    proof = proving.prove(game, start=START, seconds=seconds)
    answers = [(name, getattr(proof, name), is_so) for name, is_so in truth.verdicts.items()]
    for one in proof.seatings:
        if (name := ",".join(one.party)) in truth.doomed:
            answers.append(("doomed", one.doomed, truth.doomed[name]))
    replays = {answer.replay for _, answer, _ in answers} | {finding.replay for finding in proof.findings}
    return [
        *(_judged(*answer) for answer in answers),
        _seatings(proof, truth),
        _unreachable(proof, truth, game),
        _replays(text, sorted(replays - {""})),
        *(_odds(game, truth, method, seconds) for method in METHODS),
    ]


def _unreachable(proof, truth, game):
    """What only another opening leads to is no part of this game."""
    nodes = [node for top in game.declared.values() for node in top.walk() if node.word.key in MARKED]
    texts = {
        node: node.names("texts") or [one.value for one, _ in node.wording("text")[:1]] for node in nodes
    }
    lines = {_short(f'"{texts[node][0]}') if texts[node] else node.name: node.line for node in nodes}
    reached = {name for name, line in lines.items() if line in truth.lines}
    named, undecided = ({_short(name) for name in names} for names in (proof.unreachable, proof.undecided))
    if wrong := named & reached:
        return Result("unreachable", WRONG, f"these are reached: {sorted(wrong)}")
    paths = game.playable(START).paths
    is_whole = all(one in paths.reachable(START) for one in game.playables)
    if is_whole and (missed := lines.keys() - reached - named - undecided):
        return Result("unreachable", WRONG, f"these are never reached: {sorted(missed)}")
    return Result(
        "unreachable", UNKNOWN if undecided else SAME, f"{sorted(undecided)} {proof.undecided_since}"
    )


def _odds(game, truth, method, seconds):
    party, true = next(iter(truth.chance.items()))
    with ExitStack() as patches:
        for change in METHODS[method]:
            patches.enter_context(patch.object(*change))
        found = chance.win_chance(game, party.split(","), start=START, seconds=seconds)
    holds = found.at_least - TOLERANCE <= true <= found.at_most + TOLERANCE
    is_settled = found.exact is not None or method == "bounded"
    question = f"{method} {'0 or 1' if min(true, 1 - true) < TOLERANCE else 'between'}"
    return Result(question, (SAME if is_settled else UNKNOWN) if holds else WRONG, f"{true}, and not {found}")
