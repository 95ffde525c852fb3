"""Hold a proof against the truth."""

import re
from typing import NamedTuple

from questwright.analysis import proving
from questwright.compiler import compile_text

SAME, UNKNOWN, WRONG = "same", "unknown", "WRONG"


class Result(NamedTuple):
    question: str
    agreement: str
    detail: str = ""


def compare(text, truth, seconds=60):
    proof = proving.prove(compile_text(text).game(), seconds=seconds)
    answers = [(name, getattr(proof, name), is_so) for name, is_so in truth.verdicts.items()]
    answers += [("claim", one.answer, is_so) for one, is_so in zip(proof.claims, truth.claims, strict=True)]
    replays = {answer.replay for _, answer, _ in answers} | {finding.replay for finding in proof.findings}
    return [
        *(_judged(*answer) for answer in answers),
        *_doomed(proof, truth),
        _seatings(proof, truth),
        _unreachable(proof, truth, text),
        _replays(text, sorted(replays - {""})),
    ]


def _judged(question, answer, is_so):
    true = "yes" if is_so else "no"
    agreement = SAME if answer.verdict == true else UNKNOWN if answer.verdict == "unknown" else WRONG
    return Result(f"{question} {true}", agreement, f"the prover says {answer.verdict}: {answer.reason}")


def _doomed(proof, truth):
    """One result for each way in which the seatings differ."""
    named = ((",".join(one.party), one.doomed) for one in proof.seatings)
    return sorted(
        {_judged("doomed", answer, truth.doomed[name]) for name, answer in named if name in truth.doomed}
    )


def _seatings(proof, truth):
    """A seating may be left unknown where another has settled the matter."""
    by_name = {",".join(one.party): one for one in proof.seatings}
    if by_name.keys() != truth.winnable.keys():
        return Result("seatings", WRONG, f"the prover has {', '.join(by_name)}")
    wrong = [
        f"{question} for {name}"
        for name, one in by_name.items()
        for question in ("winnable", "softlock")
        if getattr(one, question).verdict == ("no" if getattr(truth, question)[name] else "yes")
    ]
    return Result("seatings", WRONG if wrong else SAME, "; ".join(wrong))


def _unreachable(proof, truth, text):
    contents = list(_contents(text))
    reached = {one.name for one in contents if one.line in truth.lines} | set(truth.locations)
    reached |= {name.partition(".")[0] for name in reached}  # a run may end as a card A is read
    never = {one.name for one in contents if not one.is_a_hosts} - reached
    named, undecided = ({_short(name) for name in names} for names in (proof.unreachable, proof.undecided))
    if wrong := named & reached:
        return Result("unreachable", WRONG, f"these are reached: {sorted(wrong)}")
    if missed := never - named - undecided:
        return Result("unreachable", WRONG, f"these are never reached: {sorted(missed)}")
    return Result("unreachable", UNKNOWN if undecided else SAME, str(sorted(undecided)))


class Content(NamedTuple):
    name: str
    line: int
    is_a_hosts: bool = False  # a proof need not name these


def _contents(text):
    """Each location, card, thing, ending and option of a generated text."""
    kind = owner = ""
    for number, line in enumerate(text.split("\n"), 1):
        first, second, *_ = [*line.replace(":", " ").split(), "", ""]
        if not line.startswith(" "):
            kind, owner = first, second
            if kind in ("location", "item", "token", "mystery", "ending"):
                yield Content(owner, number)
        elif first == "card":
            yield Content(f"{owner}.{second}", number)
        elif first in ("option", "may", "answer"):
            yield Content(_short(line), number, kind == "host")


def _short(name):
    """An option is known by the first word of its text, which in a generated mission no other has."""
    return found[1] if (found := re.search(r'"(\w+)', name)) else name


def _replays(text, replays):
    for replay in replays:
        compilation = compile_text(f"{text}\n{replay}")
        if compilation.errors:
            return Result("replays", WRONG, f"{compilation.errors[0].message}\n{replay}")
        if failure := compilation.game().run_tests()[-1].failure:
            return Result("replays", WRONG, f"{failure}\n{replay}")
    return Result("replays", SAME)
