"""Prove a mission for one party."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from ...runtime import Game, Playthrough, State
from ...runtime.kernel.text import listed
from ...runtime.missions.agents import aloud
from ...runtime.missions.azrak import RETURN_CARD
from ...runtime.missions.conflicts import group_fight
from ...runtime.missions.intentions import Claim
from ...runtime.missions.mission import Mission
from .blaming import blame
from .diagrams.effects import Effects
from .diagrams.model import Hints, Model, Models, Region
from .diagrams.search import EVERY_WAY, ONE_RUN, Search, Trap, find, find_soonest, find_trap, hope_of
from .findings import Finding
from .games.plans import plan
from .games.replays import Goal, Line, attempt_at_clock, crystals_used, perform, script_of, stumble_on
from .games.sighting import is_in, phase_of
from .games.walking import Moment, Walker
from .reaching import Reach, where_seen
from .story.graph import Graph
from .story.linking import Mark, StoryLinker
from .story.state import Story
from .story.terms import Phase, Tone
from .story.tracing import Budget, Fault

Verdict = Literal["yes", "no", "unknown"]

_WIDTHS = (3, 3, 3, 12, 12, 30)  # of the search for a replay, with another plan each time
_NO_REPLAY = "the story allows it, but no game under the full rules was found"
_BY_FAINTING = "it hangs on an agent losing control"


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
    claims: dict[int, Answer] = field(default_factory=dict)  # whether what settles each can happen
    crystals: int | None = None  # that the win used up
    return_card: int | None = None
    findings: list[Finding] = field(default_factory=list)
    unfinished: str = ""  # why the rest could not be refuted
    refuted: set[Mark] = field(default_factory=set)


class Prover:
    def __init__(
        self, game: Game, link: StoryLinker, proof: PartyProof, budget: Budget, hints: Hints
    ) -> None:
        self.hints = hints
        self.proof, self.budget, self.link = proof, budget, link
        (self.mission,) = link.content.every(Mission)
        self.start = game.start(proof.party, name=self.mission.name)
        self.story = Story(link, self.mission, proof.party, budget)
        for clock in [one for one in game.playables.values() if one.is_summoned]:
            if not attempt_at_clock(game.start(players=len(proof.party), name=clock.name), True, budget):
                self.story.unpassed.add(clock.name)
        graph = Graph(self.story, link)
        self.walker, self.models = Walker(graph), Models(Effects(graph))
        self.least = self.models.of(self.models.least)
        self.moments: list[Moment] = []  # of every plan so far
        self.doubt = link.doubt(self.story)  # why "never" cannot be said, if it cannot

    def _never(self) -> Answer:
        return Answer("unknown", self.doubt) if self.doubt else Answer("no")

    def _plans(self, way: Search) -> Iterator[tuple[list[Moment], int]]:
        for number, width in enumerate(_WIDTHS):
            moments = plan(way, self.walker, Random(number) if number else None)
            self.moments += moments
            yield moments, width

    def _play(self, way: Search, goal: Callable[[list[Moment]], Goal]) -> tuple[Line | None, list[Moment]]:
        """A game under the full rules that gets there, and the plan that it follows, if it follows one."""
        for moments, width in self._plans(way):
            if line := perform(self.start, script_of(moments, self.story), goal(moments), width, self.budget):
                return line, moments
        return stumble_on(self.start, goal([]), self.budget), []

    def _test(self, line: Line, title: str) -> str:
        return Playthrough(self.start, moves=[str(move) for move in line.moves]).as_test(title)

    def _can_happen(
        self, question: object, model: Model, region: Region, goal: Goal, title: str
    ) -> tuple[Answer, Line | None]:
        model, way = find_soonest(model.hinted(self.hints, question), region)
        self.hints[question] = model.hint()
        if way:
            line, _ = self._play(way, lambda moments: goal)
        elif find(model, region, EVERY_WAY)[1]:
            line = stumble_on(self.start, goal, self.budget)
        else:
            return self._never(), None
        if line is None:
            return Answer(reason=_NO_REPLAY if way else self.doubt or _BY_FAINTING), None
        return Answer("yes", replay=self._test(line, title)), line

    # The questions

    def settle_winnable(self) -> None:
        proof = self.proof
        proof.winnable, line = self._can_happen(
            "win",
            self.least,
            self.models.endings("win"),
            lambda state: bool(state.outcome and state.outcome.won),
            f"{listed(proof.party)} can win",
        )
        if line:
            proof.crystals, proof.return_card = crystals_used(line.state), line.state.values[RETURN_CARD]
        elif proof.winnable.verdict == "no":
            hint = "no way through the story leads to an ending with `result: win`"
            proof.findings.append(
                Finding("unwinnable", "error", "the mission cannot be won", self.mission.place, hint)
            )

    def settle_faults(self) -> None:
        """Look for a line that cannot be carried out, such as a division by zero."""
        for fault in [phase for phase in self.story.phase.domain if type(phase) is Fault]:
            region = Region(self.models.phase(lambda phase: phase == fault), {})  # noqa: B023
            if find(self.least, region, EVERY_WAY)[1]:
                place, hint = (
                    fault.place or self.mission.place,
                    "the story can come to this, and play would stop here",
                )
                self.proof.findings.append(Finding("play-stops", "error", fault.message, place, hint))
                self.doubt = self.doubt or f"play can stop with an error at {place}"

    def settle_softlock(self) -> None:
        goal = self.models.endings("win", "loss")
        # What a win needs, most endings need. But a counter multiplies the states, so it must earn its place.
        needed = [field for field in self.least.hinted(self.hints, "win").visible if len(field.bits) <= 2]
        first = (
            self.least.hinted(self.hints, "softlock")
            if "softlock" in self.hints
            else self.least.showing(needed)
        )
        model, trap = find_trap(first, goal, ONE_RUN)
        self.hints["softlock"] = model.hint()
        self.proof.softlock = self._spring(trap, goal, "softlock", "error", "no ending can be reached")

    def settle_doom(self) -> None:
        proof = self.proof
        if (proof.winnable.verdict, proof.softlock.verdict) == ("yes", "no"):
            goal = self.models.endings("win")
            model, trap = find_trap(
                self.least.hinted(self.hints, "doom" if "doom" in self.hints else "softlock"),
                goal,
                ONE_RUN | {Tone.SPARED},
                excuse_fate=True,
            )
            self.hints["doom"] = model.hint()
            proof.doomed = self._spring(trap, goal, "doomed", "warning", "only losing endings remain")

    def _spring(self, trap: Trap | None, goal: Region, code: str, severity: Any, upshot: str) -> Answer:
        if trap is None:
            return self._never()
        if self.doubt or not trap.is_certain:
            return Answer(reason=self.doubt or "the only way on is for an agent to lose control")
        way, model = trap.way, trap.way.model

        def is_trapped(moments: list[Moment]) -> Goal:
            if moments and moments[-1].after[self.story.phase] is Phase.STUCK:
                return lambda state: group_fight(state) is not None
            return lambda state: is_in(model, way.goal, state)

        line, moments = self._play(way, is_trapped)
        if line is None:
            return Answer(reason=_NO_REPLAY)
        deed, place, loss = blame(model, hope_of(model, goal, trap.tones), moments)
        replay = self._test(line, f"From here, {upshot}")
        if deed:
            message = f"once {deed}, {upshot}"
        elif line.moves:
            message = f"a game can come to a point from which {upshot}"
        else:
            message = f"{upshot}, from the very start"
        if code == "doomed":
            loss = f"{loss}. If that is meant, put the line under `fateful:`".removeprefix(". ")
        self.proof.findings.append(
            Finding(code, severity, message, place or self.mission.place, loss, replay=replay)
        )
        return Answer("yes", replay=replay)

    def settle_claim(self, number: int) -> None:
        claim: Claim = self.mission.claims[number]
        real: Claim = self.start.rules.claims[number]

        def shows_it(state: State) -> bool:
            is_quiet = phase_of(state) or (state.outcome and state.outcome.ending)
            return bool(is_quiet) and bool(real.condition(state, aloud(state))) != real.is_always

        kind, name = "Against" if claim.is_always else "For", claim.title or f"line {claim.place.line}"
        title = f"{kind} the claim: {name}"
        seen = where_seen(self.least, claim)
        self.proof.claims[number] = (
            self._can_happen(claim, *seen, shows_it, title)[0] if seen else self._never()
        )

    def settle_marks(self, wanted: set[Mark]) -> None:
        refuted = set() if self.doubt else self.proof.refuted
        Reach(self.least, self.walker, self.hints, wanted, refuted).settle(self.moments)
