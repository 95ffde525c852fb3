"""The rules of a clock, as far as they bear on the one that is being played."""

from collections.abc import Iterator
from typing import cast

from ...runtime import State, View
from ...runtime.clocks.attempt import SHEET, limit
from ...runtime.clocks.board import Board
from ...runtime.clocks.campaign import Course
from ...runtime.clocks.clock import AtTheClock
from ...runtime.clocks.effects import DrawCards, TurnDial
from ...runtime.clocks.sheets import Modifier, Sheet
from ...runtime.kernel.text import unstyled
from ..cards.clocks import rules_of_a_modifier
from ..cards.phrases import Gap, Paragraph
from ..cards.pieces import Blocks
from ..cards.rulebook import clocks as rulebook
from .guide import Guide, Hint


class ClockGuide(Guide):
    def aim(self, state: State) -> Blocks:
        _, winning = rulebook.ENDING
        return self.page(
            state, rulebook.GOAL, *rulebook.PASSING, *[winning] * isinstance(state.rules, Course)
        )

    def rules(self, state: State) -> Blocks:
        is_course, unused = isinstance(state.rules, Course), _unused(state)
        page = [one for one in rulebook.page(has_chapters=is_course) if one not in unused]
        return self.page(state, *page, *rulebook.ENDING * is_course)

    def hints(self, state: State, view: View) -> Iterator[Hint]:
        unused = _unused(state)
        if state.stage is not state.rules:  # the aim that was read at the start is another game's
            yield Hint("the aim of a clock", self.aim(state))
        for topic, paragraphs in _met(cast(Board, view.board), view):
            if blocks := self.page(state, *(one for one in paragraphs if one not in unused)):
                yield Hint(topic, tuple(block._replace(look="prose") for block in blocks))

    def gaps(self, state: State) -> dict[str, Gap]:
        gaps, sheet = rulebook.gaps(), state.values[SHEET]
        if sheet and (most := limit(state)) is not None:
            gaps["limit"] = most
        lacks = {
            "limit": sheet and limit(state) is None,
            "summed": sheet and sheet.value,
            "retries": not isinstance(state.rules, AtTheClock),
        }
        return {name: gap for name, gap in gaps.items() if not lacks.get(name)}

    def modifier(self, word: str) -> str:
        """What a modifier does, by the word that a move names it with."""
        modifier = next(one for one in self.game.content.every(Modifier) if one.word == word)
        blocks = rules_of_a_modifier(self.scribe, modifier)
        return " · ".join(unstyled(one.text) for block in blocks for one in block.walk())


def _unused(state: State) -> list[Paragraph]:
    """What cannot happen at this clock, or with these players."""
    sheet: Sheet | None = state.values[SHEET]
    has_retries = isinstance(state.rules, AtTheClock)
    applies = {
        rulebook.FACE_UP: not (sheet and sheet.face_up),
        rulebook.RESERVE: len(state.seats) == 2,
        rulebook.NEIGHBOUR: sheet and sheet.is_passed_on,
        rulebook.RULE_OF_PLAY: sheet and sheet.allows,
        rulebook.DRAW: sheet and sheet.may_run(DrawCards),
        rulebook.DIAL: sheet and sheet.may_run(TurnDial),
        **dict.fromkeys([*rulebook.AFTERWARDS, rulebook.BONUS], has_retries),
    }
    return [paragraph for paragraph, holds in applies.items() if not holds]


def _met(board: Board, view: View) -> Iterator[tuple[str, list[Paragraph]]]:
    face = board.face
    if face and face.passed is None:
        if view.choices and not face.is_being_planned:
            yield "place", [rulebook.PLACE]
        yield "a neighbour", [rulebook.NEIGHBOUR]
        yield "a rule of play", [rulebook.RULE_OF_PLAY]
        yield "the dial", [rulebook.DIAL]
        yield "drawing", [rulebook.DRAW]
        if face.placed:
            yield "face up", [rulebook.FACE_UP]
            yield "the reserve", [rulebook.RESERVE]
            yield "solar and lunar", [rulebook.CARDS]
    elif face and not face.passed:
        yield "bonus tokens", [rulebook.BONUS, rulebook.FACE_UP]
    if any(stop.status == "next" for stop in board.campaign) and not (face and face.passed is None):
        yield "regrets", [rulebook.REGRETS]
