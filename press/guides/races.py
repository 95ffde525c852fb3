"""The rules of a race, as they are printed, with its fields and spells."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, cast

from ...runtime import State, View
from ...runtime.kernel.text import unstyled
from ...runtime.races.board import Board, FieldKey, Layout
from ...runtime.races.conditions import Need
from ...runtime.races.rules import RaceRules
from ...runtime.words.nodes import TypedNode
from ..cards import races as printed
from ..cards.phrases import Gap, heading
from ..cards.pieces import Block, Blocks, plain
from ..cards.race_summary import Summary, result_of
from ..cards.rulebook import races as rulebook
from ..cards.scribe import OPEN, Scribe, Viewpoint
from ..cards.spells import SpellText, spell_text
from .guide import Guide, Hint


class _Unspoiling(Scribe):
    """Says what an ending means, and leaves its story to the game."""

    def word(self, node: TypedNode, scope: Viewpoint, holder: str = "") -> Blocks:
        if node.word.key == "end":
            return (Block("do", result_of(self, node)),)
        return super().word(node, scope, holder)


class _Worded(NamedTuple):
    aim: Blocks
    rules: Blocks
    purposes: dict[str, Block]
    gaps: dict[str, Gap]


class RaceGuide(Guide):
    @cached_property
    def scribe(self) -> Scribe:
        return _Unspoiling(self.game, self.phrases)

    def aim(self, state: State) -> Blocks:
        return self._of(state).aim

    def rules(self, state: State) -> Blocks:
        return self._of(state).rules

    def gaps(self, state: State) -> dict[str, Gap]:
        return self._of(state).gaps

    def hints(self, state: State, view: View) -> Iterator[Hint]:
        board, verbs = cast(Board, view.board), {choice.move.verb for choice in view.choices}
        own = next((racer for racer in board.racers if racer.name == view.seat), None)
        topics = {
            "rolling": (rulebook.ROLL, "roll" in verbs),
            "crossing": (rulebook.TRANSFER, "transfer" in verbs),
            "actions": (rulebook.USE, "use" in verbs),
            "casting": (rulebook.CAST, "cast" in verbs),
            "the desert": (rulebook.BANISHMENT, own and own.turns_in_desert),
            "prizes": (rulebook.PRIZES, own and own.dormant),
        }
        for topic, (paragraph, is_met) in topics.items():
            if is_met and (blocks := self.page(state, paragraph)):
                yield Hint(topic, blocks)
        for title, purpose in self._of(state).purposes.items():
            if own and own.counters.get(title):
                yield Hint(f"counter {title}", (purpose,))

    def spell(self, name: str) -> Blocks:
        """All that its card says."""
        terms, effect, afterwards = self._spells[name]
        return (*terms, *effect, Block("note", afterwards))

    def effect(self, spell: str) -> str:
        return _in_one_line(self._spells[spell].effect)

    @cached_property
    def _spells(self) -> dict[str, SpellText]:
        return {
            node.name: spell_text(self.scribe, node, OPEN) for node in self.scribe.names.declared["spell"]
        }

    def key(self, layout: Layout) -> list[FieldKey]:
        """A field with no `about:` is explained by its block. Those that look and act alike share a line."""
        titles: dict[FieldKey, list[str]] = {}
        for field in layout.key:
            about = field.about or _in_one_line(self.scribe.body(self.game.declared[field.name], OPEN))
            mark = "A" if any(tip.field == field.name for tip in layout.tips) else field.mark
            titles.setdefault(replace(field, name="", title="", mark=mark, about=about), []).append(
                field.title
            )
        return [replace(line, title=", ".join(own)) for line, own in titles.items()]

    def need(self, need: Need) -> str:
        return need.sentence or heading(unstyled(self.scribe.expressions.tree(need.condition, {}))) + "."

    @cached_property
    def _worded(self) -> dict[str, _Worded]:
        return {}

    def _of(self, state: State) -> _Worded:
        race, scribe = state.rules_as(RaceRules), self.scribe
        if race.name not in self._worded:
            node = printed.inherited(scribe.names.nodes, race.name)
            spells = [
                scribe.line("{spell}:", "when", self.spell(one.name), spell=scribe.names(one.name))
                for one in race.spells
            ]
            rules = (*printed.rules(scribe, node), *printed.reference(scribe, [race.name]), *spells)
            for number, passage in scribe.book.passages.items():
                rules += (
                    Block("heading", plain(self.phrases.text("§{number}", number=number))),
                    *passage.blocks,
                )
            summary = Summary(scribe, node)
            gaps = printed.gaps(scribe, node) | summary.features
            self._worded[race.name] = _Worded(printed.aim(scribe, node), rules, summary.purposes(), gaps)
        return self._worded[race.name]


def _in_one_line(blocks: Blocks) -> str:
    return " ".join(unstyled(one.text) for block in blocks for one in block.walk() if one.look != "prose")
