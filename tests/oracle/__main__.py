"""`python tests/oracle FIRST COUNT` compares the prover with the oracle on so many generated missions."""

import sys
from collections import Counter
from itertools import count
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parent.parent))

from oracle import cases, comparing
from oracle.cases import MOST_STATES
from oracle.comparing import SAME, UNKNOWN, WRONG, Result
from oracle.stories import compare_story, story_of


@click.command()
@click.argument("first", type=int)
@click.argument("wanted", metavar="[COUNT]", type=int, default=1)
@click.option("--scenes", is_flag=True, help="Scenes and gamebooks, with their odds, instead of missions.")
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="Keep the truths here.")
@click.option("--show", is_flag=True, help="Print the first seed's mission, with its truth in comments.")
@click.option("--no-prover", is_flag=True, help="Only find the truths.")
@click.option("--budget", default=60, help="The prover's seconds for each mission.")
@click.option("--states", default=MOST_STATES, help="Leave out a mission with more states than this.")
def main(first, wanted, scenes, cache, show, no_prover, budget, states):
    """Take seeds from FIRST on, until COUNT missions were small enough. The status is 1 if any is wrong."""
    case_of, compare = (story_of, compare_story) if scenes else (cases.case_of, comparing.compare)
    if show:
        return _show(case_of(first, cache, states))
    tally, questions, seeds = Counter(), Counter(), count(first)
    while tally.total() - tally["left out"] < wanted:
        text, truth = case_of(seed := next(seeds), cache, states)
        if truth is None:
            tally["left out"] += 1
            continue
        results = _truths(truth) if no_prover else _compared(compare, text, truth, budget)
        for result in results:
            questions[result.question, result.agreement] += 1
            if result.agreement != SAME:
                print(seed, result.agreement, f"{result.question}: {result.detail}", flush=True)
        agreements = {result.agreement for result in results}
        tally[next(one for one in (WRONG, UNKNOWN, SAME) if one in agreements)] += 1
    for (question, agreement), number in sorted(questions.items()):
        print(f"{question:16} {'' if no_prover else agreement:8} {number:5}")
    print(f"Seeds {first} to {seed}: {tally['left out']} left out as too large, and {wanted} searched.")
    if not no_prover:
        print(f"{tally[WRONG]} with something wrong, and {tally[UNKNOWN]} more with something unknown.")
    return sys.exit(bool(tally[WRONG]))


def _truths(truth):
    verdicts = [*truth.verdicts.items(), *(("claim", holds) for holds in truth.claims)]
    return [Result(f"{question} {'yes' if is_so else 'no'}", SAME) for question, is_so in verdicts]


def _compared(compare, text, truth, budget):
    try:
        return compare(text, truth, budget)
    except Exception as error:  # one crash is not to end a long run
        return [Result("crash", WRONG, repr(error))]


def _show(case):
    print(case.text, end="")
    for name, value in case.truth._asdict().items() if case.truth else [("truth", "too large")]:
        print(f"# {name}: {value}")


main()
