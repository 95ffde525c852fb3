"""Draw a clock: six segments around its centre, with the players' hands below."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import Random
from typing import Any, ClassVar

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ....runtime import Choice
from ....runtime.clocks.board import Board, CardView, ClockFace, Player, RuleLine, Segment
from ....runtime.kernel.phrasebook import Phrasebook, marked
from ....runtime.kernel.views import Exhibit
from ..drawer import Drawer
from ..menu import Entry, by_verb
from ..screen import text
from ..session import Session
from .parts import panel

_STYLES = {"solar": "bold yellow", "lunar": "bold bright_blue"}
_SHORT_MOVE = re.compile(r"(?i)^(\s*[^\s:]+\s*:)?\s*(?=[SL]\d+\s+\S)")


class ClockDrawer(Drawer):
    help: ClassVar = {
        "S7 3 [up]": marked("Place S7 at segment 3, face down or face up. S is solar, and L lunar."),
        "pass": marked("Let a bot play the first card."),
        "solution": marked("After a reveal, show a layout of the same cards that passes."),
        "retry": marked("After losing at a single clock, try again with a bonus token."),
        "progress": marked("Show the campaign's clocks."),
        "reset": marked("Start the campaign anew."),
    }

    def drawn(self, board: Board, *, has_symbols: bool) -> RenderableType:
        parts: list[RenderableType] = (
            [_dial(self.tr, board.face), _players(self.tr, board.face, board.bonus)] if board.face else []
        )
        if board.campaign and (board.face is None or board.face.passed is not None):
            parts.append(_standing(self.tr, board))
        return Group(*parts)

    def entries(self, choices: Sequence[Choice]) -> Iterable[Entry]:
        """One for each card, which opens a menu of the segments by their own numbers."""
        if choices[0].move.verb != "place":
            return by_verb(self.tr, choices)
        return [
            Entry(
                self.tr("Place {}…", name),
                choices[0].move.seat,
                more=tuple(Entry.of(one, _key(one)) for one in own),
            )
            for name, own in groupby(choices, lambda choice: choice.move.arguments[0])
        ]

    def understood(self, line: str) -> str:
        return _SHORT_MOVE.sub(r"\1 place ", line)

    def remarks(self, session: Session) -> Iterator[RenderableType]:
        face: ClockFace | None = session.board.face
        if face is None:
            return
        if session.state.outcome:
            yield self.drawn(session.board, has_symbols=session.screen.has_symbols)
        if face.passed is False:
            if session.state.rules.kind.name == "clock":
                hint = self.tr(
                    "Type `solution` to see how these cards could have passed, or `retry` to try again."
                )
            else:
                hint = self.tr("Type `solution` to see how these cards could have passed.")
            yield text(hint, "dim")
        elif face.is_being_planned and not session.state.outcome:
            if session.playthrough.bots:
                yield text(_plan(session), "cyan")
            elif session.is_shared:
                yield text(
                    self.tr("Agree on a plan now. Once you look at your cards, no more talking."), "cyan"
                )
            if session.state.moves()[0].verb == "place":
                yield text(self.tr("`S7 3` places S7 at segment 3, and `S7 3 up` shows it."), "dim")

    def exhibits(self, board: Board) -> Iterator[Exhibit]:
        return iter([board.face.clock] if board.face else [])

    def commands(self) -> dict[str, Any]:
        return {"pass": _let_a_bot_begin, "progress": _show_progress}


def _key(choice: Choice) -> str:
    _, _, segment, *face_up = choice.move.arguments
    return f"{segment}{' up' * len(face_up)}"


def _card(card: CardView, *, is_revealed: bool = False) -> Text:
    style = _STYLES[card.suit]
    if card.face_up and not is_revealed:
        return text(f"[{card.name}]", style)
    return text(card.name, style) if card.name else text(f"{card.suit[0].upper()}?", f"{style} not bold")


def _cards(cards: Iterable[CardView], *, is_revealed: bool = False) -> Text:
    return Text(" ").join(_card(card, is_revealed=is_revealed) for card in cards)


def _rules(tr: Phrasebook, rules: Sequence[RuleLine]) -> Iterator[Text]:
    """The story just above has their figures."""
    for rule in rules:
        if rule.holds is None:
            yield text(rule.sentence, "dim")
        else:
            told = tr("Met: {}" if rule.holds else "Failed: {}", rule.sentence)
            yield text(told, "green" if rule.holds else "bold red")


def _segment(tr: Phrasebook, face: ClockFace, segment: Segment) -> Panel:
    cards = _cards(segment.cards, is_revealed=face.passed is not None)
    worth = text(f" = {segment.value}" if segment.value else "", "bold")
    worth += text(", " + tr("compared as {}", segment.rank) if segment.rank else "")
    title = text(segment.number, "bold") + text(
        (" " + tr("start")) * (segment.number == face.hand), "bold green"
    )
    title += text((" " + tr("second hand")) * (segment.number == face.second_hand), "magenta")
    lines = Group(cards + worth, *_rules(tr, segment.rules))
    return panel(title, lines, "red" if segment.has_failed else "dim")


def _dial(tr: Phrasebook, face: ClockFace) -> RenderableType:
    one, two, three, four, five, six = (_segment(tr, face, segment) for segment in face.segments)
    name = text(face.clock.title, "bold") + text(f" ({face.chapter})" if face.chapter else "", "dim")
    centre = Text("\n", justify="center").join([name, *_rules(tr, face.basics + face.rules)])
    return Group(
        _row((1, ""), (3, six), (3, one), (1, "")),
        _row((3, five), (4, centre), (3, two)),
        _row((1, ""), (3, four), (3, three), (1, "")),
    )


def _row(*cells: tuple[int, RenderableType]) -> Table:
    row = Table.grid(expand=True, padding=(0, 1))
    for width, _ in cells:
        row.add_column(ratio=width, vertical="middle")
    row.add_row(*(cell for _, cell in cells))
    return row


def _players(tr: Phrasebook, face: ClockFace, bonus: int) -> RenderableType:
    def holding(player: Player) -> Text:
        name = text(f"{player.label}: ", "bold underline" if player.seat == face.mover else "bold")
        return name + _cards(player.hand) + (text(" + ") + _cards(player.reserve) if player.reserve else "")

    hands = Text("   ").join(holding(player) for player in face.players if player.hand or player.reserve)
    if face.passed is not None:
        return hands
    handed = [text(tr("Handed on:") + " ") + _card(face.handed)] if face.handed else []
    tokens = (" " + tr("Bonus tokens: {}.", bonus)) * bool(bonus)
    return Group(
        hands,
        *handed,
        text(tr("Cards that may still be played face up: {}.{}", face.face_up_left, tokens), "dim"),
    )


def _standing(tr: Phrasebook, board: Board) -> Text:
    passed, regrets = (
        sum(stop.status == status for stop in board.campaign) for status in ("passed", "regret")
    )
    parts = [
        tr("{} of {} clocks passed", passed, len(board.campaign)),
        tr("regrets: {}", regrets),
        tr("bonus tokens: {}", board.bonus),
    ]
    return text(
        "; ".join([*parts, *([tr("laid: {}", tr.listed(board.laid))] if board.laid else [])]) + ".", "cyan"
    )


def _plan(session: Session) -> str:
    from ....analysis.clocks.partner import study_of

    aims = study_of(session.state).aims()
    plan = session.tr(
        "From segment {} on, the bots aim for about {}.", next(iter(aims)), session.tr.listed(aims.values())
    )
    return plan + "\n" + session.tr("Play the first card, or `pass` to let a bot begin.")


def _let_a_bot_begin(session: Session, rest: str) -> None:
    from ....analysis.clocks.partner import choose

    state, face = session.state, session.board.face
    moves = [move for move in state.moves() if move.seat in session.playthrough.bots]
    if not moves or face is None or face.passed is not None:
        session.screen.tell(session.tr("Only the first card can be left to a bot."), "red")
        return
    seat, rng = moves[0].seat, Random(state.seed)
    own = [move for move in moves if move.seat == seat]
    session.make(choose(state.as_imagined_by(seat, rng), state.seat_numbers[seat], own, rng))


def _show_progress(session: Session, rest: str) -> None:
    styles = {marked("passed"): "green", marked("regret"): "red", marked("next"): "bold", "ahead": "dim"}
    table = Table.grid(padding=(0, 2))
    for chapter, stops in groupby(session.board.campaign, lambda stop: stop.chapter):
        clocks = (
            text(stop.title + f" ({session.tr(stop.status)})" * (stop.status != "ahead"), styles[stop.status])
            for stop in stops
        )
        table.add_row(text(chapter, "bold"), Text(", ").join(clocks))
    session.screen.show(
        table if table.row_count else text(session.tr("This clock is not played as part of a campaign."))
    )
