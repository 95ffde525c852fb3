"""Show a proof: its findings as diagnostics, then the verdicts."""

from pathlib import Path

from ....analysis.background.verdicts import as_diagnostic, doom_of, doubt_of_doom, for_whom, some, verdicts
from ....analysis.background.waiting import Waiting
from ....analysis.proving import Finding, PartyProof, Proof, Subject
from ....compiler import read_project, render
from ....dsl.diagnostics import Diagnostic
from ....runtime.kernel.text import harmless
from ....runtime.missions.terms import in_house_terms
from ...content import load_game
from ...options import ProofOptions, party_of
from ...output import FAULT, Output, paint
from ...paths import is_source, locate, root_of
from ...progress import painted, proof_on_screen

_MOST_OPEN_ROWS = 5


def run_proof(
    output: Output, path: str, party: str | None, start: str, options: ProofOptions, *, show_all: bool
) -> None:
    game = load_game(output, path)
    source = locate(path)
    sources = {one.name: one for one in read_project(source).sources} if is_source(source) else {}
    waiting = Waiting(game, options.limits(), party_of(party), start)
    try:
        with proof_on_screen() as show:
            proof = waiting.proof(show)
    except KeyboardInterrupt:
        proof = waiting.known()
    diagnostics = [as_diagnostic(finding, sources) for finding in proof.findings]
    _as_data(output, waiting.subject, proof, diagnostics)
    for finding, diagnostic in zip(proof.findings, diagnostics, strict=True):
        _show(output, proof, finding, diagnostic, root_of(source))
    if diagnostics:
        output.say(f"For an explanation and an example, run `questwright explain {diagnostics[0].code}`.\n")
    for answer in (
        (proof.winnable, *(one.answer for one in proof.claims if not one.is_always)) if show_all else ()
    ):
        if answer.replay:
            output.say(harmless(answer.replay))
    _sum_up(output, waiting.subject, proof)
    output.status = 0 if proof.is_sound else FAULT


def _show(output: Output, proof: Proof, finding: Finding, diagnostic: Diagnostic, root: Path) -> None:
    if diagnostic.span.source.text:
        output.say(render(diagnostic, root, paint))
    else:  # a bundle has no source lines
        output.say(
            paint(f"{finding.severity}[{finding.code}]", finding.severity) + f": {harmless(finding.message)}"
        )
        for place, text in ((finding.place, finding.hint), *finding.notes):
            output.say(paint("  -->", "frame") + harmless(f" {place}  {text}".rstrip()))
    if whom := for_whom(proof, finding):
        output.say(harmless(whom))
    if finding.replay:
        output.say("This game shows it. Paste it into a source file to run it as a test:\n")
        output.say(harmless(finding.replay).rstrip())
    output.say()


def _sum_up(output: Output, subject: Subject, proof: Proof) -> None:
    cost = in_house_terms(subject.rules, subject.cost)
    heads = [subject.players.capitalize(), "Can win", "Can get stuck", *filter(None, [cost])]
    if len(proof.seatings) > 1 or len(proof.seatings[0].party) > 1:
        output.table(
            "Parties, in every seat order" if len(proof.seatings) > 1 else "One party, in this seat order",
            heads,
            [row[: len(heads)] for row in _rows(proof)],
        )
    for verdict in verdicts(proof):
        output.say(painted(verdict))
    if proof.unreachable or not proof.undecided:
        output.say(
            f"Unreachable: {paint(_some(proof.unreachable), 'warning' if proof.unreachable else 'success')}"
        )
    if proof.undecided:
        since = harmless(proof.undecided_since)
        output.say(f"Reachable: {paint('unknown', 'warning')} for {_some(proof.undecided)}, since {since}")
    if proof.unclued:
        places = _some(tuple(map(str, proof.unclued)))
        output.say(f"Riddles without a `clue:` count as solvable from their own card: {places}")
    if doubt := doubt_of_doom(proof):
        output.say(f"Steps that cost the win: {paint('unknown', 'warning')}, since {harmless(doubt)}")
    if subject.idealisation:
        output.say(f"\n{subject.idealisation}")


def _rows(proof: Proof) -> list[list[str]]:
    """Many parties of which nothing is known share one row."""
    open_ones = [one for one in proof.parties if one.winnable.verdict == one.softlock.verdict == "unknown"]
    merged = open_ones if len(open_ones) > _MOST_OPEN_ROWS else []
    rows = [
        [", ".join(one.party), one.winnable.verdict, one.softlock.verdict, _crystals(one)]
        for one in proof.parties
        if one not in merged
    ]
    return [*rows, [f"{len(merged)} parties", "unknown", "unknown", ""]] if merged else rows


def _crystals(proof: PartyProof) -> str:
    return "" if proof.crystals is None else f"{proof.crystals} ({proof.return_card} on the return card)"


def _some(names: tuple[str, ...]) -> str:
    return harmless(some(names))


def _as_data(output: Output, subject: Subject, proof: Proof, diagnostics: list[Diagnostic]) -> None:
    wins = [one for one in proof.parties if one.winnable.verdict == "yes" or one.crystals is not None]
    best = min(wins, key=lambda one: one.crystals or 0, default=None)
    replays = {
        "win": best.winnable.replay if best else "",
        "softlock": proof.softlock.replay,
        "stops": proof.stops.replay,
    }
    output.data(
        **_verdicts(proof),
        idealisation=subject.idealisation,
        unreachable=proof.unreachable,
        undecided=proof.undecided,
        replays={name: text for name, text in replays.items() if text},
        crystals=best and best.crystals,
        claims=[
            {"title": one.title, **one.place._asdict(), "holds": one.answer.verdict}
            | {
                key: text
                for key, text in (("reason", one.answer.reason), ("replay", one.answer.replay))
                if text
            }
            for one in proof.claims
        ],
        parties=list(map(_party_as_data, proof.parties)),
        seatings=list(map(_party_as_data, proof.seatings)),
        diagnostics=[
            diagnostic.to_json() | {"parties": finding.parties, "replay": finding.replay or None}
            for finding, diagnostic in zip(proof.findings, diagnostics, strict=True)
        ],
    )


def _party_as_data(one: PartyProof) -> dict[str, object]:
    return {"hosts": one.party, **_verdicts(one), "crystals": one.crystals, "return_card": one.return_card}


def _verdicts(proof: Proof | PartyProof) -> dict[str, object]:
    answers = {"winnable": proof.winnable, "softlock": proof.softlock}
    answers |= {"stops": proof.stops, "doomed": doom_of(proof)} if isinstance(proof, Proof) else {}
    reasons = {name: answer.reason for name, answer in answers.items() if answer.verdict == "unknown"}
    return {**{name: answer.verdict for name, answer in answers.items()}, "reasons": reasons}
