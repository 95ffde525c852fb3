"""Visit every state of a small mission, move by move in the runtime, to check the prover against.

It shares nothing with the prover. Azrak is topped up after each move, the fate deck is shuffled, and a clock
is passed or failed at will. To compare many: `python tests/plain_search.py FIRST_SEED COUNT`.
"""

import sys
from collections import Counter, defaultdict
from typing import NamedTuple

from small_missions import HOSTS, small_mission

from questwright.analysis.proving import prove
from questwright.compiler import compile_text
from questwright.runtime import Move, Playthrough, State
from questwright.runtime.clocks.clock import PlayClock
from questwright.runtime.common.questions import May
from questwright.runtime.kernel.flows import Flow
from questwright.runtime.kernel.moves import Quoted
from questwright.runtime.language import VOCABULARY
from questwright.runtime.missions.actions import FREE_EXPLORATION
from questwright.runtime.missions.agents import HELD, aloud
from questwright.runtime.missions.azrak import AZRAK, RETURN_CARD, VORTEX
from questwright.runtime.missions.checks import ATTEMPT, PASSED, RESULT
from questwright.runtime.missions.mission import RUN
from questwright.runtime.words.linker import Linker


class Truth(NamedTuple):
    winnable: bool
    softlock: bool
    lines: set  # of the blocks that were run
    claims: list


def _linked(bundle):
    link = Linker(VOCABULARY)
    link.link(bundle["declarations"])
    for step in link.made.values():
        if isinstance(step, PlayClock):
            attempt = May(lambda state, env: (), step.passed, otherwise=step.failed)
            attempt.patient = False  # everyone plays the clock, but the blocks that follow hold up nobody
            step._flow = Flow("a clock", attempt)
    return link.content


def _set_azrak_aside(state, runs):
    values, mission = state.values, state.rules
    for seat in range(len(state.seats)):
        values[AZRAK + seat] = 7
        values[FREE_EXPLORATION + seat] = values[PASSED + seat] = False
    for location in mission.locations:
        values[location.crystal] = 0
    values[VORTEX], values[RETURN_CARD], values[RESULT] = 0, 0, ""
    values[RUN] = min(values[RUN], runs)
    mission.fate.pile.shuffle(state)
    state.settle()


def _moves(state):
    for move in state.moves():
        attempt = state.values[ATTEMPT]
        if move.verb == "boost":  # with fate from -1 to +1, these two give every result
            if move.arguments[0] in (0, min(6, attempt.difficulty - attempt.score)):
                yield move
        elif move.verb == "answer":
            riddle, _ = state.question(state.owner_for(state.seat_numbers[move.seat]))
            yield move
            for answer in riddle.answers if riddle.is_known(state) else ():
                yield move._replace(arguments=(Quoted(answer.texts[0]),))
        elif move.verb != "support" or move.arguments == (0,):
            yield move


def _is_quiet(state):
    if state.outcome:
        return bool(state.outcome.ending)
    verbs = {move.verb for move in state.moves()}
    holds_a_card = any(state.values[HELD + seat] for seat in range(len(state.seats)))
    at_the_table = type(state.question(-1)[0]).__name__ in ("ActionStep", "WhereTo", "_Transition")
    return len(state.stacks) == 1 and at_the_table and not holds_a_card and bool(verbs)


def search(bundle, party, most_states):
    """`None` if there are more states than that."""
    content, trail = _linked(bundle), set()
    mission = next(thing for thing in content.things.values() if thing.kind.name == "mission")
    states = [State.at_start(content, mission, party, 0, trail)]
    runs = 1 + ("run in mission" in str(bundle))  # a generated mission tells only the first from the rest
    _set_azrak_aside(states[0], runs)
    numbers, sources = {states[0].key(): 0}, defaultdict(list)
    restarts = [Move(party[0], "start_over")] * (runs > 1 or any(item.kept for item in mission.items))
    for number, state in enumerate(states):
        for move in [*_moves(state), *restarts]:
            after = state.copy()
            after.trail = trail
            after.apply(move)
            _set_azrak_aside(after, runs)
            target = numbers.setdefault(after.key(), len(states))
            states += [after] * (target == len(states))
            sources[target] += [number] * (move.verb != "start_over")
        if len(states) > most_states:
            return None
    alive = [number for number, state in enumerate(states) if state.outcome and state.outcome.ending]
    winnable, known = any(states[number].outcome.won for number in alive), set(alive)
    for number in alive:
        alive += set(sources[number]) - known
        known.update(sources[number])
    quiet = [state for state in states if _is_quiet(state)]
    claims = [
        (all if claim.is_always else any)(claim.condition(state, aloud(state)) for state in quiet)
        for claim in mission.claims
    ]
    return Truth(
        winnable, len(known) < len(states), {flow.place.line for flow in trail if flow.place}, claims
    )


def _agreement(game, party, answer, true):
    if answer.verdict == "unknown":
        return "unknown"
    if (answer.verdict == "yes") == true:
        return "same"
    # The plain search never runs short of azrak. A replay that does, and passes, knows better.
    moves = [line.strip() for line in answer.replay.split("\n")[2:] if ":" in line]
    events = Playthrough(game.start(party, name="trial"), moves=moves).events()
    return "by fainting" if any("loses control" in event.text for event in events) else "different"


def compare(text, most_states=3_000):
    """For each question: `same`, `unknown` or `different`. Empty if the mission is no use for it."""
    compilation = compile_text(text)
    if compilation.bundle is None:
        return {}
    game = compilation.game()
    party = tuple(host.name for host in game.playable("trial").hosts)
    truth = search(compilation.bundle, party, most_states)
    if truth is None:
        return {}
    proof = prove(game, party)
    answers = {"winnable": (proof.winnable, truth.winnable), "softlock": (proof.softlock, truth.softlock)}
    answers |= {f"claim {at}": (one.answer, truth.claims[at]) for at, one in enumerate(proof.claims)}
    results = {
        f"{question} {'yes' if true else 'no'}": _agreement(game, party, answer, true)
        for question, (answer, true) in answers.items()
    }
    blocks = dict(_blocks(text))
    never = {name for name, line in blocks.items() if line not in truth.lines}
    found = set(proof.unreachable) & blocks.keys()
    results["unreachable"] = "same" if found == never else "fewer" if found < never else "different"
    replays = {answer.replay for answer, _ in answers.values()} | {one.replay for one in proof.findings}
    tests = compile_text(text + "\n".join(replays)).game().run_tests()
    is_whole = len(tests) == len(replays - {""}) and not any(test.failure for test in tests)
    return results | {"replays": "same" if is_whole else "different"}


def _blocks(text):
    """Each card, item, ending and option of a generated text, by the prover's name, with its line."""
    owner = card = ""
    for number, line in enumerate(text.split("\n"), 1):
        first, second, *_ = [*line.replace(":", " ").split(), "", ""]
        if not line.startswith(" "):
            owner, card = second, ""
        if line.startswith("  card "):
            card = f".{second}"
            yield owner + card, number
        elif first in ("item", "token", "mystery", "ending"):
            yield owner, number
        elif first in ("option", "may", "answer") and owner not in HOSTS:  # the prover leaves a host's out
            yield f"{owner}{card} {second}", number


if __name__ == "__main__":
    seed, count = map(int, sys.argv[1:])
    tally = Counter()
    while tally["missions", "compared"] < count:
        results = compare(small_mission(seed))
        tally["missions", "compared" if results else "left out"] += 1
        tally.update(results.items())
        if odd := {question: result for question, result in results.items() if result != "same"}:
            print(seed, odd, flush=True)
        seed += 1
    for (question, result), number in sorted(tally.items()):
        print(f"{question:16} {result:10} {number}")
