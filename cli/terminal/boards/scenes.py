"""Draw a scene's table, and the characters' sheets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ....analysis.characters import chance_to_pass, odds_of
from ....runtime import SetupError, State
from ....runtime.kernel.phrasebook import Phrasebook, marked
from ....runtime.kernel.text import folded, unstyled
from ....runtime.kernel.views import Exhibit
from ....runtime.scenes.board import Board, CharacterSheet, DeckState, HarmState, OutcomeCard, TalentState
from ....runtime.scenes.cards import LADDER, RESULTS
from ....runtime.scenes.improvising import IMPROVISATIONS
from ....runtime.scenes.scene import Scene
from ....runtime.setup import GameRequest
from ...options import party_of
from ..drawer import Drawer
from ..screen import Screen, text
from ..session import Session
from .parts import copies, figures, panel, things


class SceneDrawer(Drawer):
    help: ClassVar = {
        "sheet [NAME]": marked("Show a character's sheet, or everyone's, with the exact odds."),
        "": marked("A game master can type these at any time, after a character's name and a colon:"),
        **{action.usage: action.help for action in IMPROVISATIONS.values()},
    }

    def typed_moves(self, state: State) -> dict[str, str]:
        scene = state.rules_as(Scene)
        if scene.shared.has_decks and not scene.is_a_section:
            return self.help
        cut = {} if scene.is_a_section else {key: self.help[key] for key in ("", IMPROVISATIONS["cut"].usage)}
        return {"sheet [NAME]": marked("Show a character's sheet, or everyone's."), **cut}

    def ask_seating(self, screen: Screen, rules: Scene, given: GameRequest) -> GameRequest:
        """Nothing is secret, so it does not matter how many people share the keyboard."""
        if given.party or given.players or len(rules.company) < 2:
            return given
        screen.tell(self.tr("The characters are {}.", self.tr.listed(rules.company)))
        while True:
            party = party_of(
                screen.ask(self.tr("Who plays? Type their names, or press Enter for all:") + " ").replace(
                    " ", ","
                )
            )
            try:
                return given._replace(party=rules.seat(party, None))
            except SetupError as error:
                screen.tell(str(error), "red")

    def drawn(self, board: Board, *, has_symbols: bool) -> RenderableType:
        return _table(self.tr, board) if board.has_decks else _lines(board)

    def drawn_in_private(self, board: Board, *, has_symbols: bool) -> list[RenderableType]:
        return []

    def needs_board(self, state: State) -> bool:
        if not state.rules_as(Scene).shared.has_decks:
            return True
        return any(move.verb in ("draw", "volunteer", "next") for move in state.moves())

    def exhibits(self, board: Board) -> Iterator[Exhibit]:
        yield from (board.scene, *board.things)
        for sheet in board.sheets:
            yield from (
                sheet.character,
                *(talent.card for talent in sheet.talents),
                *sheet.deeds,
                *(card for harm in sheet.harms for card in harm.texts),
                *sheet.things,
            )

    def commands(self) -> dict[str, Any]:
        return {"sheet": _show_sheets, "sheets": _show_sheets}


def _table(tr: Phrasebook, board: Board) -> RenderableType:
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
    table.add_column(tr("chance to pass"), max_width=24)
    for deck in board.sheets[0].decks:
        table.add_column(tr(deck.name), justify="right", no_wrap=True)
    table.add_column("")
    action = board.action
    for sheet in [sheet for sheet in board.sheets if sheet.is_present]:
        cells = []
        for deck in sheet.decks:
            is_asked = action and (action.seat, action.deck) == (sheet.character.name, deck.name)
            odds = odds_of(deck, action.draws if action and is_asked else 1)
            cells.append(text(f"{float(chance_to_pass(odds)):.0%}", "bold reverse" if is_asked else ""))
        table.add_row(text(sheet.character.title, "bold"), *cells, Text(", ").join(_standing(sheet)))
    common = _in_common(board)
    corners = [text(" ".join(action.corner_uses), "dim")] if action and action.corner_uses else []
    return panel(board.scene.title, Group(table, *[Text(", ").join(common)] * bool(common), *corners))


def _in_common(board: Board) -> list[Text]:
    return [*map(text, figures(board.counters)), *things(board.things, "cyan")]


def _lines(board: Board) -> RenderableType:
    """With no decks to show, a line for each character is enough."""
    rows = [(one.character.title, list(_standing(one))) for one in board.sheets if one.is_present]
    is_alone = len(board.sheets) == 1
    rows = (
        [(rows[0][0], _in_common(board) + rows[0][1])]
        if is_alone and rows
        else [*rows, ("", _in_common(board))]
    )
    lines = [text(f"{name}: " * bool(name), "bold") + Text(", ").join(parts) for name, parts in rows if parts]
    return Panel(Group(*lines), border_style="dim") if lines else Group()


def _standing(sheet: CharacterSheet) -> Iterator[Text]:
    for harm in sheet.harms:
        if harm.cards:
            yield text(harm.caption, "red")
    for talent in sheet.talents:
        if talent.ready:
            yield text(copies(talent.card.title, talent.ready), "green")
    yield from things(sheet.deeds, "yellow")
    yield from map(text, figures(sheet.counters))
    yield from things(sheet.things, "cyan")


def _show_sheets(session: Session, rest: str) -> None:
    board: Board = session.board
    wanted = folded(rest)
    sheets = [one for one in board.sheets if wanted == folded(one.character.name)] or [
        one for one in board.sheets if wanted in folded(one.character.title)
    ]
    if not sheets:
        options = session.tr.listed((f"`sheet {one.character.name}`" for one in board.sheets), "or")
        session.screen.tell(session.tr("Whose? Type {}.", options))
    session.screen.show(*(_sheet(session.tr, one, board) for one in sheets))


def _sheet(tr: Phrasebook, sheet: CharacterSheet, board: Board) -> RenderableType:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(no_wrap=True)

    def row(head: str, lines: Iterable[str], style: str = "") -> None:
        for number, line in enumerate(filter(None, lines)):
            facts.add_row(text("" if number else head, "dim"), text(line, style))

    row(tr("Attributes"), [", ".join(f"{name} {grade:+}" for name, grade in sheet.attributes.items())])
    row(tr("Resistance"), [", ".join(_resistance(tr, harm) for harm in sheet.harms)])
    row(tr("Harm"), (f"{harm.caption}: {_cards(harm.cards)}" for harm in sheet.harms if harm.cards), "red")
    row(tr("In play"), map(_described, sheet.in_play), "red")
    row(tr("Talents"), (_talent(tr, one) for one in sheet.talents), "green")
    row(tr("Deeds"), map(_described, sheet.deeds), "yellow")
    row(tr("Counters"), [", ".join(figures(board.counters | sheet.counters))])
    row(tr("Things"), map(_described, sheet.things + board.things), "cyan")
    row(
        tr("Discards"), (f"{tr(deck.name)}: {_cards(deck.discards)}" for deck in sheet.decks if deck.discards)
    )
    return panel(sheet.character.title, Group(facts, "", _odds(tr, sheet.decks)) if sheet.decks else facts)


def _resistance(tr: Phrasebook, harm: HarmState) -> str:
    return " = ".join(filter(None, (f"{tr(harm.name)} {harm.resistance}", harm.resistance_parts)))


def _odds(tr: Phrasebook, decks: Sequence[DeckState]) -> Table:
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
    table.add_column(tr("next draw"))
    for head in (*LADDER, marked("pass")):
        table.add_column(tr(head), justify="right")
    for deck in decks:
        odds = odds_of(deck)
        table.add_row(
            tr(deck.name), *map(str, odds.values()), text(f"{float(chance_to_pass(odds)):.1%}", "bold")
        )
    return table


def _talent(tr: Phrasebook, talent: TalentState) -> str:
    spent = talent.card.copies - talent.ready
    standing = "" if not spent else tr(", spent") if not talent.ready else tr(", {} spent", spent)
    corners = [tr("left {}, right {}", *talent.shown.corners)] if talent.shown.corners else []
    result = "; ".join([tr(RESULTS[talent.played]), *corners]) if talent.played else ""
    dark = tr("Played: {}.", result) if result else tr("It cannot be played.")
    return f"{_described(talent.card, f' ({talent.skill}{standing})')} {dark}"


def _described(card: Exhibit, aside: str = "") -> str:
    words = " ".join(map(unstyled, card.text))
    return copies(card.title, card.copies) + aside + (f": {words}" if words else "")


def _cards(cards: Sequence[OutcomeCard]) -> str:
    return "; ".join(copies(title, count) for title, count in Counter(card.title for card in cards).items())
