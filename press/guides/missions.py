"""A mission's rules on a screen."""

from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import cast

from ...runtime import State, View
from ...runtime.kernel.actions import Menu
from ...runtime.kernel.text import Run, unstyled
from ...runtime.missions.agents import AWAY, allowance, companions
from ...runtime.missions.attempts import ATTEMPT, RESULT
from ...runtime.missions.board import Board
from ...runtime.missions.conflicts import GROUP_TURN, Turn
from ...runtime.missions.costs import rule_under
from ...runtime.missions.crystals import AZRAK, RETURN_CARD, LastCrystal, start_value
from ...runtime.missions.house import house_of
from ..cards.house_rules import HouseSheet
from ..cards.missions import power_text, rulebook_gaps
from ..cards.phrases import Gap, Paragraph, Phrases
from ..cards.pieces import Block, Blocks, PrintError
from ..cards.rulebook import missions as rulebook
from ..cards.scribe import STORY, Scribe
from ..cards.spells import spell_text
from .guide import Guide, Hint

# Where a menu offers several that are new, what a card has just brought comes first.
_PRESSING = ("check", "explore", "wait", "leave", "update", "use", "give")


class MissionGuide(Guide):
    @cached_property
    def _printer(self) -> Scribe:
        """Paper keeps back what is yet to be found, and so shows what a screen must keep back too."""
        return Scribe(self.game, Phrases(self.game.content.tr))

    @cached_property
    def _sheet(self) -> HouseSheet:
        return HouseSheet(self._printer)

    @cached_property
    def _printed_gaps(self) -> dict[str, Gap]:
        (mission,) = self._printer.names.declared["mission"]
        return rulebook_gaps(self._printer, mission)

    @cached_property
    def _resolution(self) -> Blocks:
        return self._off_paper(self._sheet.resolution())

    @cached_property
    def _in_force(self) -> Blocks:
        (mission,) = self._printer.names.declared["mission"]
        return (*self.effects(mission.name), *self._off_paper(self._sheet.shortages()))

    @cached_property
    def _effects(self) -> dict[tuple[str, str], Blocks]:
        return {}

    def effects(self, name: str, power: str = "") -> Blocks:
        """What a thing on the table, a spell, or one of a host's powers, does besides its prose."""
        if (name, power) not in self._effects:
            self._effects[name, power] = ()
            with suppress(PrintError), self._printer.writing(name, None):  # play can do without
                self._effects[name, power] = self._off_paper(self._printed_rules(name, power), name)
        return self._effects[name, power]

    def spells(self, names: Container[object]) -> Iterator[Block]:
        """What each does, of those among the names that are spells."""
        for node in self._printer.names.declared["spell"]:
            if node.name in names and (effects := self.effects(node.name)):
                yield self._printer.line("{spell}:", "when", effects, spell=self._printer.names(node.name))

    def _printed_rules(self, name: str, power: str) -> Blocks:
        node = self.game.declared[name]
        if node.word.key == "spell":
            return spell_text(self._printer, node, STORY).effect
        if power:
            return power_text(self._printer, next(one for one in node.under("powers") if one.name == power))
        return self._printer.members_of(name, STORY, "use", "reactions")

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
        heading = self.page(state, Paragraph("heading", "Always in force")) if self._in_force else ()
        return (*before, *self._resolution, *after, *heading, *self._in_force)

    def hints(self, state: State, view: View) -> Iterator[Hint]:
        if view.seat is None or view.outcome:
            return
        seat = state.seat_numbers[view.seat]
        if self._resolution and any(choice.move.verb == "check" for choice in view.choices):
            yield Hint(
                "resolution", (*self.page(state, rulebook.START._replace(look="prose")), *self._resolution)
            )
        for topic, paragraph in self._bearing_on(state, view, seat):
            if blocks := self.page(state, paragraph._replace(look="prose")):
                yield Hint(topic, blocks)

    def _bearing_on(self, state: State, view: View, seat: int) -> Iterator[tuple[str, Paragraph]]:
        values, verbs = state.values, {choice.move.verb for choice in view.choices}
        question, _ = state.question(state.owner_for(seat))
        yield "azrak", rulebook.AZRAK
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

    def _off_paper(self, blocks: Blocks, own: str = "") -> Blocks:
        """A printed card's rules, but for those that name something which is yet to be found.

        A screen tells the story when it happens, so it has no prose here and no passages to look up.
        """
        names = self._printer.names
        swaps = {unstyled(names(own)).casefold(): Run(names.title(own))} if own else {}

        def swapped(run: Run) -> Run:
            if run.style == "passage":
                return Run(self.phrases.text("the story"))
            return swaps.get(run.text.casefold(), run) if run.style == "name" else run

        def reworded(block: Block) -> Block:
            if self._is_a_pointer(block):
                return self._printer.line("Something happens.")
            children = tuple(reworded(one) for one in block.children if not _is_story(one))
            return block._replace(text=tuple(map(swapped, block.text)), children=children)

        return tuple(filter(self._is_open, (reworded(one) for one in blocks if not _is_story(one))))

    def _is_a_pointer(self, block: Block) -> bool:
        passage = tuple(run for run in block.text if run.style == "passage")
        return bool(passage) and block.text == self.phrases("Read\u00a0{passage}.", passage=passage)

    def _is_open(self, block: Block) -> bool:
        named = (run.text.casefold() for line in block.walk() for run in line.text if run.style == "name")
        return self._open_names.issuperset(named)

    @cached_property
    def _open_names(self) -> set[str]:
        names = self._printer.names
        return {names.title(name).casefold() for name in names.things if not names.is_hidden(name)}


def _is_story(block: Block) -> bool:
    return block.look == "prose" and block.spoils
