"""A mission's rules on a screen."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import cast

from ...runtime import State, View
from ...runtime.kernel.actions import Menu
from ...runtime.kernel.text import Run
from ...runtime.missions.agents import AWAY, allowance, companions
from ...runtime.missions.attempts import ATTEMPT, RESULT
from ...runtime.missions.board import Board
from ...runtime.missions.conflicts import GROUP_TURN, Turn
from ...runtime.missions.costs import rule_under
from ...runtime.missions.crystals import AZRAK, RETURN_CARD, LastCrystal, start_value
from ...runtime.missions.house import house_of
from ..cards.house_rules import HouseSheet
from ..cards.missions import rulebook_gaps
from ..cards.phrases import Gap, Paragraph
from ..cards.pieces import Blocks
from ..cards.rulebook import missions as rulebook
from .guide import Guide, Hint

# Where a menu offers several that are new, what a card has just brought comes first.
_PRESSING = ("check", "explore", "wait", "leave", "update", "use", "give")


class MissionGuide(Guide):
    @cached_property
    def _sheet(self) -> HouseSheet:
        return HouseSheet(self.scribe)

    @cached_property
    def _printed_gaps(self) -> dict[str, Gap]:
        (mission,) = self.scribe.names.declared["mission"]
        return rulebook_gaps(self.scribe, mission)

    @cached_property
    def _resolution(self) -> Blocks:
        return self._without_the_book(self._sheet.resolution())

    @cached_property
    def _shortages(self) -> Blocks:
        return self._without_the_book(self._sheet.shortages())

    def gaps(self, state: State) -> dict[str, Gap]:
        """Paper has a table for all sizes of party."""
        party, gaps = allowance(state), dict(self._printed_gaps)
        if party.support_by_one:
            gaps["by_one"] = party.support_by_one
        if "free_explorers" in gaps and party.free_explorers:
            gaps["all_explore" if party.free_explorers > 1 else "captain_explores"] = ""
        return gaps

    def aim(self, state: State) -> Blocks:
        return self.page(state, *rulebook.AIM)

    def rules(self, state: State) -> Blocks:
        before, after = self.page(state, *rulebook.UP_TO_A_CHECK), self.page(state, *rulebook.AFTER_A_CHECK)
        heading = self.page(state, Paragraph("heading", "Always in force")) if self._shortages else ()
        return (*before, *self._resolution, *after, *heading, *self._shortages)

    def hints(self, state: State, view: View) -> Iterator[Hint]:
        if view.seat is None or view.outcome:
            return
        seat = state.seat_numbers[view.seat]
        for topic, paragraph in self._bearing_on(state, view, seat):
            if blocks := self.page(state, paragraph._replace(look="prose")):
                yield Hint(topic, blocks)
        if self._resolution and any(choice.move.verb == "check" for choice in view.choices):
            yield Hint("resolution", self._resolution)

    def _bearing_on(self, state: State, view: View, seat: int) -> Iterator[tuple[str, Paragraph]]:
        values, verbs = state.values, {choice.move.verb for choice in view.choices}
        question, _ = state.question(state.owner_for(seat))
        if values[AWAY + seat]:
            yield "removal", rulebook.REMOVAL
        if verbs and isinstance(question, LastCrystal):
            yield "last crystal", rulebook.LAST_CRYSTAL
        elif verbs and isinstance(question, Turn):
            is_shared = question is GROUP_TURN
            yield (
                ("group conflict", rulebook.GROUP_CONFLICT) if is_shared else ("conflict", rulebook.CONFLICT)
            )
        elif "read" in verbs:
            yield "entering", rulebook.ENTERING
        elif "answer" in verbs:
            yield "riddle", rulebook.RIDDLES
        elif "support" in verbs:
            yield "support", rulebook.SUPPORT
        elif isinstance(question, Menu):
            yield from self._of_moves(state, question, verbs)
        if values[ATTEMPT] or values[RESULT]:
            yield from (("result", rulebook.RESULT), ("fate", rulebook.FATE))
        if companions(state, seat):
            yield from (("sharing", rulebook.SHARING), ("turns", rulebook.IN_TURNS))
        if any(card.seal is not None for card in cast(Board, view.board).panorama):
            yield "seal", rulebook.SEALS
        if values[AZRAK + seat] < start_value(state, seat):
            yield from (("vortex", rulebook.VORTEX), ("crystals", rulebook.ONLY_CRYSTALS))
        if values[RETURN_CARD]:
            yield "return card", rulebook.RETURN_CARD

    def _of_moves(self, state: State, menu: Menu, verbs: set[str]) -> Iterator[tuple[str, Paragraph]]:
        """The same verb may have another rule on another menu, so the action is the topic."""
        for verb in dict.fromkeys((*_PRESSING, *menu.actions)):
            if verb in verbs and verb in menu.actions:
                action = menu.actions[verb]
                yield type(action).__name__, Paragraph("prose", partial(rule_under, action, house_of(state)))

    def _without_the_book(self, blocks: Blocks) -> Blocks:
        """A screen tells the story when it happens, and has no passages to look up."""
        story = Run(self.phrases.text("the story"))
        return tuple(
            block._replace(
                text=tuple(story if run.style == "passage" else run for run in block.text),
                children=self._without_the_book(block.children),
            )
            for block in blocks
            if not (block.spoils and block.look == "prose")
        )
