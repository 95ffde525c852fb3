"""Draw a race: the ring and the pentagram, with the players beside or below them."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, cast

from rich.columns import Columns
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ....runtime import State
from ....runtime.common.rivals import secrecy_of_hands
from ....runtime.kernel.phrasebook import Phrasebook, marked
from ....runtime.kernel.views import Exhibit
from ....runtime.races.board import Board, Layout, Racer
from ....runtime.races.conditions import closed_actions
from ....runtime.races.track import TrackSpot
from ..drawer import Drawer
from ..screen import text
from ..session import Session
from .parts import figures, panel, things

if TYPE_CHECKING:
    from ....press.guides.races import RaceGuide

_STYLES = {
    "white": "bold",
    "grey": "bold bright_black",
    "black": "reverse",
    "": "dim",
    "purple": "magenta",
    "orange": "dark_orange",
    "brown": "orange4",
}
_FIGURES = ("yellow", "cyan", "magenta", "green", "red", "blue", "white", "bright_black")
_RADII = range(9, 24)  # in lines; a character is about half as wide as it is high
_NARROWEST_SIDE = 34
_NUMBERED_EVERY = 5


class RaceDrawer(Drawer):
    help: ClassVar = {
        "look SPELL": marked("See what a spell needs. `rules` says what each does."),
        "cancel": marked("Call off an action that has only asked you to pick so far."),
    }

    def drawn(self, board: Board, *, has_symbols: bool) -> RenderableType:
        title = text(board.race.title, "bold") + text(self.tr(", round {} of {}", board.round, board.rounds))
        return panel(title, _Table(self.tr, board, has_symbols))

    def needs_board(self, state: State) -> bool:
        return any(move.verb == "roll" for move in state.moves())

    def remarks(self, session: Session) -> Iterator[RenderableType]:
        """What the mover lacks for each action, unless that would tell the others of a hidden hand."""
        state, mover = session.state, session.board.mover
        is_private = session.is_shared and secrecy_of_hands(state)
        if mover in session.people and self.needs_board(state) and not is_private:
            guide = cast("RaceGuide", session.guide)
            for action in closed_actions(state, state.seat_numbers[mover]):
                lacking = " ".join(guide.need(need) for need in action.needs if not need.is_met)
                yield text(self.tr("{} first needs this: {}", action.title, lacking), "dim")

    def exhibits(self, board: Board) -> Iterator[Exhibit]:
        yield board.race
        yield from {card.name: card for racer in board.racers for card in racer.cards}.values()
        yield from board.spells


class _Table:
    """Arranges itself for the width that it gets."""

    def __init__(self, tr: Phrasebook, board: Board, has_symbols: bool) -> None:
        self.tr = tr
        self.board = board
        self.has_symbols = has_symbols

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        board = self.board
        lines = _picture(board, self.has_symbols, options.max_width)
        players = Group(
            *(part for number, one in enumerate(board.racers) for part in _racer(self.tr, board, number, one))
        )
        if lines and options.max_width - len(lines[0]) >= _NARROWEST_SIDE:
            grid = Table.grid(padding=(0, 2))
            grid.add_column(min_width=len(lines[0]), no_wrap=True)
            grid.add_row(Group(*lines), players)
            yield grid
        else:
            yield Group(*lines, players)
        stocks = {**board.supply, **board.decks}
        if stocks:
            yield text(
                (self.tr("Left:") + " ") + ", ".join(figures(stocks)),
                "dim",
            )
        if counters := figures(board.counters, unless_zero=True):
            yield text(", ".join(counters))
        yield Columns(_key(board.layout), padding=(0, 2))


def _key(layout: Layout) -> Iterator[Text]:
    tips = {tip.field for tip in layout.tips}
    for one in layout.key:
        mark = (
            text("A-E", _STYLES.get(one.colour, one.colour))
            if one.name in tips
            else _mark(one.mark, one.colour)
        )
        if one.about:
            yield mark + text(f" {one.title}: {one.about}", "dim")


def _mark(mark: str, colour: str) -> Text:
    """A wide character would push the rest of its line aside."""
    shown = text(mark, _STYLES.get(colour, colour))
    return shown if shown.cell_len == 1 else text("?", _STYLES.get(colour, colour))


def _figure(number: int) -> Text:
    return text(number + 1, f"bold black on {_FIGURES[number]}")


def _cell(x: float, y: float, radius: int) -> tuple[int, int]:
    return round(y * radius) + radius, round(x * 2 * radius) + 2 * radius + 1


def _radius(layout: Layout, width: int) -> int | None:
    """The smallest at which each spot has a cell of its own. A board that is too large is not drawn."""
    spots = (*layout.ring, *layout.pentagram)
    for radius in _RADII:
        if 4 * radius + 4 <= width and len({_cell(one.x, one.y, radius) for one in spots}) == len(spots):
            return radius
    return None


def _picture(board: Board, has_symbols: bool, width: int) -> list[Text]:
    layout = board.layout
    if (radius := _radius(layout, width)) is None:
        return []
    cells: dict[tuple[int, int], Text] = {}
    for tip, goal in zip(layout.tips, layout.tips[2:] + layout.tips[:2], strict=True):
        for step in range(2 * radius):
            along = step / (2 * radius)
            point = _cell(tip.x + (goal.x - tip.x) * along, tip.y + (goal.y - tip.y) * along, radius)
            cells[point] = text("·" if has_symbols else ".", "dim")
    key = {one.name: one for one in layout.key}
    spots: dict[int | None, TrackSpot] = {spot.number: spot for spot in (*layout.ring, *layout.pentagram)}
    for spot in spots.values():
        mark = "ABCDE"[layout.tips.index(spot)] if spot in layout.tips else key[spot.field].mark
        cells[_cell(spot.x, spot.y, radius)] = _mark(mark, key[spot.field].colour)
    for spot in layout.ring[::_NUMBERED_EVERY]:
        _number(cells, spot, radius)
    crowd: Counter[int | None] = Counter()
    for number, racer in enumerate(board.racers):
        if racer.spot is not None:
            row, column = _cell(spots[racer.spot].x, spots[racer.spot].y, radius)
            inward = -1 if spots[racer.spot].x > 0.5 else 1
            cells[row, column + inward * crowd[racer.spot]] = _figure(number)
            crowd[racer.spot] += 1
    blank = Text(" ")
    return [
        Text("").join(cells.get((row, column), blank) for column in range(4 * radius + 3))
        for row in range(2 * radius + 1)
    ]


def _number(cells: dict[tuple[int, int], Text], spot: TrackSpot, radius: int) -> None:
    """Write a field's number just inside the ring, if there is room."""
    inward, digits = 1 - 1.4 / radius, str(spot.number)
    row, column = _cell(spot.x * inward, spot.y * inward, radius)
    first = column - len(digits) // 2
    if not any((row, one) in cells for one in range(first - 1, first + len(digits) + 1)):
        cells |= {(row, first + at): text(digit, "dim italic") for at, digit in enumerate(digits)}


def _racer(tr: Phrasebook, board: Board, number: int, racer: Racer) -> Iterator[Text]:
    name = text(
        f" {racer.name}", "dim" if racer.is_out else "bold underline" if racer.name == board.mover else "bold"
    )
    team = " " + tr("(with {})", ", ".join(racer.partners)) if racer.partners else ""
    time = tr(", {} to sit out", racer.turns_in_desert) if racer.turns_in_desert else ""
    yield _figure(number) + name + text(f"{team}: {racer.whereabouts}{time}")
    goods = [
        *(text(tr("{} (invoked)", title), "bold yellow") for title in racer.invoked),
        *(text(title, "yellow") for title in racer.dormant),
        *map(text, figures(racer.counters, unless_zero=True)),
        *things(racer.cards, "green"),
    ]
    if backs := figures(racer.backs):
        goods.append(text(tr("face down: {}", ", ".join(backs)), "dim"))
    if goods:
        yield Text("  ") + Text(", ").join(goods)
