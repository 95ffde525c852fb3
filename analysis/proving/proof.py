"""Prove a mission for one seating or for all, and sum up."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby, permutations
from typing import Literal, NamedTuple, TypeAlias

from ...runtime import ContentError, Game, Place, Playthrough, SetupError, State
from ...runtime.files import uncollected
from ...runtime.kernel.text import listed
from ...runtime.missions.agents import ALLOWANCES
from ...runtime.missions.crystals import RETURN_CARD
from ...runtime.missions.intentions import Claim
from ...runtime.missions.mission import Mission
from ...runtime.playthrough import test_block
from .blaming import blame
from .budget import Budget, OutOfReachError
from .findings import Finding, never_reached
from .games.lines import Games, Line, Stop, crystals_used
from .goals import WIN, Question, coming_by, settling, stopping
from .prover import Memory, Prover, Result, Unknown
from .questions import Seating
from .tracing.linking import Mark, TracingLinker
from .trapping import TrapHunt

Verdict = Literal["yes", "no", "unknown"]

USUAL_BUDGET = 600.0
PENDING = "the proof has not got that far"
_TASKS = {
    "win": "whether it can be won",
    "softlock": "whether players can get stuck",
    "stop": "whether play can stop",
    "marks": "what can be reached",
    "doom": "which steps cost the win",
}
_PATIENCE = 12  # games in a row that come by nothing new
_LEAST_TIME_FOR_DOOM, _MOST_TIME_FOR_DOOM = 5.0, 45.0  # seconds, for each size of party


@dataclass
class Answer:
    verdict: Verdict = "unknown"
    reason: str = ""  # why it is unknown
    replay: str = ""  # a `test` block


@dataclass
class PartyProof:
    party: tuple[str, ...]
    winnable: Answer = field(default_factory=Answer)
    softlock: Answer = field(default_factory=Answer)
    doomed: Answer = field(default_factory=Answer)  # whether a step that is not `fateful` can cost the win
    crystals: int | None = None  # that the win used up
    return_card: int | None = None


class ClaimProof(NamedTuple):
    """`answer` says whether it is true. A replay shows an `always` to be false, or a `possibly` true."""

    title: str
    place: Place
    is_always: bool
    answer: Answer


class Task(NamedTuple):
    question: str  # ends "finding out …"
    hangs_on: str  # follows a reason for "unknown": the writer's things that the search has had to look at


@dataclass(frozen=True)
class Proof:
    seatings: tuple[PartyProof, ...]  # each party in each seat order
    parties: tuple[PartyProof, ...]  # each in all of its orders
    winnable: Answer  # by every seating
    softlock: Answer  # for any seating
    stops: Answer  # whether play can come to a line that cannot be carried out
    claims: tuple[ClaimProof, ...]
    unreachable: tuple[str, ...]  # by any seating
    undecided: tuple[str, ...]  # neither reached nor shown to be out of reach
    undecided_since: str
    findings: tuple[Finding, ...]
    unclued: tuple[Place, ...]  # the riddles that are taken to be solvable from their own cards
    working_on: Task | None = None  # while the proof is under way

    @property
    def is_sound(self) -> bool:
        """It can be won, has no soft-lock and bears out every claim, and nothing is left unknown."""
        return (
            (self.winnable.verdict, self.softlock.verdict, self.stops.verdict) == ("yes", "no", "no")
            and all(claim.answer.verdict == "yes" for claim in self.claims)
            and not self.undecided
        )


Watch: TypeAlias = Callable[[Proof], object]


def seatings_of(game: Game, party: Sequence[str] = ()) -> list[Seating]:
    """That party as it is seated, or else every party in every order. Raises `SetupError`."""
    missions: list[Mission] = game.content.every(Mission)
    if not missions:
        raise SetupError("There is no mission here, and only a mission can be proved.")
    if party:
        return [missions[0].seat(party, None)]
    names = [host.name for host in missions[0].hosts]
    return [
        one for size in sorted(ALLOWANCES) for some in combinations(names, size) for one in permutations(some)
    ]


def prove(
    game: Game,
    party: Sequence[str] = (),
    *,
    seconds: float = USUAL_BUDGET,
    reachability: bool = True,
    watch: Watch | None = None,
) -> Proof:
    """Whatever is not settled within the `seconds` is unknown. Raises `SetupError`.

    Without `reachability`, it does not look for content that can never be reached. `watch` is shown the proof
    so far whenever it moves on. What is not yet settled there is unknown, with the reason `PENDING`.
    """
    with uncollected():
        return _Inquiry(game, seatings_of(game, party), seconds, reachability, watch).proof()


def unreached(
    game: Game, *, seconds: float = USUAL_BUDGET, watch: Watch | None = None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The `unreachable` and `undecided` of a proof for every party, without the cost of the rest."""
    with uncollected():
        inquiry = _Inquiry(game, seatings_of(game), seconds, True, watch)
        inquiry.wander()
        for prover in inquiry.provers:
            inquiry.settle_marks(prover)
        inquiry.is_over = True
        refuted, undecided = inquiry.unreached()
    return _names(refuted), _names(undecided)


class _Inquiry:
    def __init__(
        self, game: Game, seatings: list[Seating], seconds: float, reachability: bool, watch: Watch | None
    ) -> None:
        self.game, self.seatings, self.budget = game, seatings, Budget(seconds)
        self.link = link = TracingLinker(game)
        self.games = games = Games(link, list(link.marks.values()) if reachability else [], self.budget)
        self.wins, self.traps, self.dooms = (dict[Seating, Result]() for _ in range(3))
        self.findings: list[Finding] = []
        self._doubts: dict[object, str] = {}  # why a claim, a mark or "stop" is not ruled out
        self._watch, self._tests, self.is_over = watch, dict[tuple[State, str], str](), False
        self._memory = memory = Memory(self._report)
        startable = list(filter(self._can_start, seatings))
        self.provers = [Prover(games, list(some), memory) for _, some in groupby(startable, len)]

    def _can_start(self, seating: Seating) -> bool:
        try:
            self.games.start(seating)
        except ContentError as error:
            self.games.stops.setdefault(error.place, Stop(None, None, error, seating))
            self.wins[seating] = self.traps[seating] = None
            return False
        return True

    def _report(self, name: str) -> None:
        if self._watch:
            task = Task(
                _TASKS.get(name, f"whether the {name} holds"),
                self.link.blame(self._memory.shown.get(name, ())),
            )
            self._watch(replace(self._summed_up(), working_on=task))

    def wander(self) -> None:
        for prover in self.provers:
            with suppress(OutOfReachError):
                prover.wander(_PATIENCE)

    def proof(self) -> Proof:
        """The cheap questions come first, for every size of party, in case the budget runs out."""
        for prover in self.provers:
            self._report(WIN.name)
            self._look_for_wins(prover)
        self._report("marks")
        self.wander()
        for prover in self.provers:
            prover.can_reach(WIN, self.wins, one_is_enough=False)
            began = time.monotonic()
            self._look_for_traps(prover, self.traps, only_wins=False)
            time_for_doom = min(max(_LEAST_TIME_FOR_DOOM, time.monotonic() - began), _MOST_TIME_FOR_DOOM)
            self._settle("stop", prover, stopping(self.games))
            for claim in self.link.mission.claims:
                self._settle(claim, prover, settling(self.games, claim))
            self.settle_marks(prover)
            with self.budget.limited(time_for_doom):
                self._look_for_doom(prover)
            prover.forget()
        self.is_over = True
        return self._summed_up()

    def _look_for_wins(self, prover: Prover) -> None:
        with suppress(OutOfReachError):
            for seating in prover.seatings:
                is_hopeful = any(self.wins.values())  # what one seating can do, the next mostly can too
                for _ in range(_PATIENCE // 2 if is_hopeful else 1):
                    if line := prover.explore(seating, WIN.name, WIN.goal, guesses=False):
                        self.wins[seating] = line
                        break
                else:
                    return

    def _look_for_traps(self, prover: Prover, results: dict[Seating, Result], *, only_wins: bool) -> None:
        for seating, outlook in TrapHunt(prover, results, only_wins=only_wins).run().items():
            if type(line := results[seating]) is Line:
                finding = blame(self.game, prover, line, outlook, only_wins=only_wins)
                results[seating] = finding.line
                self.findings.append(
                    replace(
                        finding.finding, parties=(seating,), replay=self._test(finding.line, finding.title)
                    )
                )

    def _look_for_doom(self, prover: Prover) -> None:
        for seating in prover.seatings:
            if type(self.wins[seating]) is not Line or self.traps[seating] is not None:
                self.dooms[seating] = Unknown("")  # the graver fault comes first
            elif not self.link.can_be_lost:
                self.dooms[seating] = None
        self._look_for_traps(prover, self.dooms, only_wins=True)

    def _settle(self, what: object, prover: Prover, question: Question) -> bool:
        """Returns whether it is ruled out for these parties."""
        results: dict[Seating, Result] = {}
        if question.goal(prover.start(prover.seatings[0])):
            return False
        prover.can_reach(question, results, one_is_enough=True)
        if unknown := next((one for one in results.values() if type(one) is Unknown), None):
            self._doubts.setdefault(what, unknown.reason)
        return all(one is None for one in results.values())

    def settle_marks(self, prover: Prover) -> None:
        """All at once, until the diagrams find one within reach that no game comes to."""
        unseen = self.games.unseen
        while marks := list(unseen.values()):
            if self._settle("marks", prover, coming_by(self.games, marks)):
                return
            if len(unseen) == len(marks):
                break
        refuted: set[Mark | None] = set()
        for mark in marks:
            if mark.sign in unseen and (
                mark.within in refuted or self._settle(mark, prover, coming_by(self.games, [mark]))
            ):
                refuted.add(mark)

    def unreached(self) -> tuple[list[Mark], list[Mark]]:
        """The marks that are ruled out for every seating, and the others that none has come to."""
        marks = list(self.games.unseen.values())
        return [one for one in marks if not self._doubt(one)], [one for one in marks if self._doubt(one)]

    def _doubt(self, what: object) -> str:
        """Why it is not ruled out."""
        return self._doubts.get(what, "" if self.is_over else PENDING)

    # Summing up

    def _test(self, line: Line, title: str) -> str:
        if (key := (line.state, title)) not in self._tests:
            start = self.game.start(line.state.seats, name=self.link.mission.name)
            self._tests[key] = Playthrough(start, moves=[str(move) for move in line.moves()]).as_test(title)
        return self._tests[key]

    def _answer(self, result: Result, title: str) -> Answer:
        if type(result) is Line:
            return Answer("yes", replay=self._test(result, title))
        return Answer("unknown", result.reason) if type(result) is Unknown else Answer("no")

    def _of_seating(self, seating: Seating) -> PartyProof:
        win = self.wins.get(seating, Unknown(PENDING))
        proof = PartyProof(
            seating,
            self._answer(win, f"{listed(seating)} can win"),
            self._answer(self.traps.get(seating, Unknown(PENDING)), "From here, no ending can be reached"),
            self._answer(
                self.dooms.get(seating, Unknown("" if self.is_over else PENDING)),
                "From here, only losing endings remain",
            ),
        )
        if type(win) is Line:
            proof.crystals, proof.return_card = crystals_used(win.state), win.state.values[RETURN_CARD]
        return proof

    def _of_claim(self, claim: Claim) -> ClaimProof:
        kind, name = "Against" if claim.is_always else "For", claim.title or f"line {claim.place.line}"
        doubt = Unknown(self._doubt(claim)) if self._doubt(claim) else None
        shown = self._answer(self.games.claims.get(claim) or doubt, f"{kind} the claim: {name}")
        verdict = _NEGATED[shown.verdict] if claim.is_always else shown.verdict
        return ClaimProof(claim.title, claim.place, claim.is_always, replace(shown, verdict=verdict))

    def _of_stop(self, stop: Stop) -> Finding:
        """Its replay passes as far as the move that fails, which stands last as a comment."""
        line, move, error, seating = stop
        replay, hint = "", "play would stop here as soon as it begins"
        if line:
            start = self.game.start(seating, name=self.link.mission.name)
            last = [f"# Play stops at: {move}"] if move else ["# Play stops as the question is shown"]
            replay = test_block("Up to where play stops", start, [*map(str, line.moves()), *last])
            hint = "a game can come to this, and play would stop here"
        return Finding(
            "play-stops", "error", error.message, error.place or self.link.mission.place, hint, replay=replay
        )

    def _summed_up(self) -> Proof:
        seatings = [self._of_seating(one) for one in self.seatings]
        claims = [self._of_claim(one) for one in self.link.mission.claims]
        stops = [self._of_stop(one) for one in self.games.stops.values()]
        refuted, undecided = self.unreached()
        findings = list(stops)
        if hopeless := tuple(one.party for one in seatings if one.winnable.verdict == "no"):
            hint = "no game leads to an ending with `result: win`"
            findings.append(
                Finding(
                    "unwinnable",
                    "error",
                    "the mission cannot be won",
                    self.link.mission.place,
                    hint,
                    parties=hopeless,
                )
            )
        findings += _merged(self.findings)
        findings += [_false_claim(one) for one in claims if one.answer.verdict == "no"]
        findings += never_reached(self.game, refuted, self.seatings[0] if len(self.seatings) == 1 else ())
        doubt = Answer("unknown", self._doubt("stop")) if self._doubt("stop") else Answer("no")
        whole = _of_party(seatings)
        return Proof(
            tuple(seatings),
            tuple(_of_party(list(orders)) for _, orders in groupby(seatings, lambda one: set(one.party))),
            whole.winnable,
            whole.softlock,
            Answer("yes", replay=stops[0].replay) if stops else doubt,
            tuple(claims),
            _names(refuted),
            _names(undecided),
            self._doubt(undecided[0]) if undecided else "",
            tuple(findings),
            tuple(self.link.unclued),
        )


def _names(marks: Iterable[Mark]) -> tuple[str, ...]:
    return tuple(mark.name for mark in marks)


_NEGATED: dict[Verdict, Verdict] = {"yes": "no", "no": "yes", "unknown": "unknown"}


def _overall(answers: Iterable[Answer], decisive: Verdict) -> Answer:
    """One seating with the decisive verdict settles it. The opposite needs them all."""
    return min(answers, key=lambda answer: [decisive, "unknown", _NEGATED[decisive]].index(answer.verdict))


def _of_party(seatings: Sequence[PartyProof]) -> PartyProof:
    cheapest_first = sorted(seatings, key=lambda one: (one.crystals is None, one.crystals))
    return PartyProof(
        seatings[0].party,
        _overall([one.winnable for one in cheapest_first], "no"),
        _overall([one.softlock for one in seatings], "yes"),
        _overall([one.doomed for one in seatings], "yes"),
        cheapest_first[0].crystals,
        cheapest_first[0].return_card,
    )


def _merged(findings: Sequence[Finding]) -> list[Finding]:
    """A fault that several seatings run into is told once."""
    merged: dict[tuple[str, Place], Finding] = {}
    for finding in findings:
        first = merged.get((finding.code, finding.place))
        merged[finding.code, finding.place] = (
            replace(first, parties=first.parties + finding.parties) if first else finding
        )
    return list(merged.values())


def _false_claim(claim: ClaimProof) -> Finding:
    named = f'the claim "{claim.title}"' if claim.title else "this claim"
    hint = (
        "there is a game in which it does not hold" if claim.is_always else "it holds at no point of any game"
    )
    return Finding("false-claim", "error", f"{named} is false", claim.place, hint, replay=claim.answer.replay)
