"""Draw a mission's board."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from ....runtime import QuestwrightError, State
from ....runtime.kernel.phrasebook import Phrasebook, marked
from ....runtime.kernel.text import folded
from ....runtime.kernel.views import Exhibit
from ....runtime.missions.board import Agent, Board, CardBack
from ....runtime.missions.conflicts import GROUP_TURN
from ....runtime.missions.costs import is_offered
from ....runtime.missions.exploring import ACTION_STEP
from ....runtime.missions.mission import Mission
from ....runtime.missions.rules import mission_of
from ....runtime.missions.transition import TRANSITION
from ....runtime.setup import GameRequest
from ..drawer import Drawer, ask_number
from ..menu import Entry
from ..screen import Screen, text
from ..session import Session
from .parts import figures, panel, things

_PHASES = {"captain": marked("Captain's phase"), "transition": marked("Transition")}
_VERBS_THAT_NEED_THE_BOARD = {"go", "explore", "wait", "leave", "check", "next"}


class MissionDrawer(Drawer):
    help: ClassVar = {
        "give A, B to HOST": marked("Hand over several things at once."),
        "update HOST N, …": marked("Share out the vortex your own way: N is what each ends up with."),
        "odds": marked("The chances of each check on offer, from the fate cards that are left."),
        "start_over": marked("Give up this run and begin again."),
    }

    def typed_moves(self, state: State) -> dict[str, str]:
        menus, house = (ACTION_STEP, TRANSITION, GROUP_TURN), mission_of(state).house
        gone = [verb for verb in ("give", "update") if not any(is_offered(one, verb, house) for one in menus)]
        gone += [] if house.has("start_over") else ["start_over"]
        lines = self.help | (
            {} if house.has("fate") else {"odds": marked("The chances of each check on offer.")}
        )
        return {usage: meaning for usage, meaning in lines.items() if usage.split()[0] not in gone}

    def ask_seating(self, screen: Screen, rules: Mission, given: GameRequest) -> GameRequest:
        players = given.players or ask_number(
            screen,
            self.tr("How many people are playing"),
            range(1, 1 + (len(given.party) or rules.player_counts[-1])),
        )
        return given._replace(party=given.party or _ask_party(screen, rules, players), players=players)

    def drawn(self, board: Board, *, has_symbols: bool) -> RenderableType:
        return _drawn(self.tr, board, has_symbols)

    def drawn_in_private(self, board: Board, *, has_symbols: bool) -> list[RenderableType]:
        return [text(self.tr("Your goal: {}", board.goal), "magenta")] if board.goal else []

    def needs_board(self, state: State) -> bool:
        return any(move.verb in _VERBS_THAT_NEED_THE_BOARD for move in state.moves())

    def shortcuts(self, state: State) -> list[Entry]:
        waits = [move for move in state.moves() if move.verb == "wait"]
        trial = state.copy()
        for move in waits:
            trial.apply(move)
        leaves = [move for move in trial.moves() if move.verb == "leave"]
        return (
            [Entry(self.tr("Return the cards and leave"), "", (*waits, *leaves))] if waits and leaves else []
        )

    def commands(self) -> dict[str, Any]:
        return {"odds": _show_odds}

    def exhibits(self, board: Board) -> Iterator[Exhibit]:
        yield from filter(None, (board.mission, board.location))
        yield from board.group_things
        for agent in board.agents:
            yield from (agent.host, *agent.powers, *agent.things, *agent.hand)


def _show_odds(session: Session, rest: str) -> None:
    from ....analysis.attempts import odds_on_offer

    try:
        rows = list(odds_on_offer(session.state, session.people))
    except QuestwrightError as error:
        session.screen.tell(str(error), "red")
        return
    if not rows:
        session.screen.tell(session.tr("No check is on offer or under way."))
        return
    table = Table(
        "",
        "",
        *(Column(session.tr(result), justify="right") for result in rows[0][2]),
        box=None,
        header_style="dim",
    )
    for check, spending, odds in rows:
        table.add_row(text(check), text(spending), *(f"{float(chance):.0%}" for chance in odds.values()))
    session.screen.show(table)


def _drawn(tr: Phrasebook, board: Board, has_symbols: bool) -> RenderableType:
    full, empty = "◆◇" if has_symbols else "*."
    table = Table.grid(padding=(0, 2))
    table.add_column(max_width=24)

    def row(head: str | Text, parts: Iterable[Text]) -> None:
        if line := Text(" · " if has_symbols else " | ").join(parts):
            table.add_row(text(head, "dim") if isinstance(head, str) else head, line)

    marks = {True: f"{full} ", False: f"{empty} " * board.marks_the_map}
    row(tr("Map"), (text(marks[spot.has_crystal], "blue") + text(spot.title) for spot in board.map))
    row(tr("Cards"), (_card(tr, card, board) for card in board.panorama))
    for agent in board.agents:
        shown = agent.start_value <= 12
        crystals = full * agent.azrak + empty * (agent.start_value - agent.azrak) + " " if shown else ""
        azrak = text(crystals, "blue") + text(
            tr("{} azrak", agent.azrak), "bold red" if agent.azrak < 2 else ""
        )
        numbers = text(", ".join(figures(agent.attributes)))
        stocks = {"azrak": azrak, "magic": text(tr("{} magic", agent.magic))}
        held = [stock for rule, stock in stocks.items() if rule not in board.lacking]
        row(_name(tr, agent), [*held, numbers, *map(text, figures(agent.counters))])
        row("", [*things(agent.powers, "italic"), *things((*agent.things, *agent.hand), "green")])
    row(tr("Group"), [*things(board.group_things, "green"), *map(text, figures(board.counters))])
    if board.foe:
        row(
            tr("Foe"),
            [
                text(
                    tr("{}: {} of {} damage", board.foe.title, board.foe.damage, board.foe.life).lstrip(
                        ": \xa0"
                    ),
                    "bold red",
                )
            ],
        )
    free = [tr.plural("{} free update", "{} free updates", board.free_updates)] if board.free_updates else []
    if "vortex" not in board.lacking:
        pools = [tr("vortex {}", board.vortex), tr("return card {}", board.return_card), *free]
        row(tr("Crystals"), map(text, pools))
    if "fate" not in board.lacking:
        row(tr("Fate left"), [text(" ".join(f"{card:+}" if card else "0" for card in board.fate_left))])
    title = board.location.title if board.location else tr(_PHASES[board.phase])
    return panel(title, table)


def _name(tr: Phrasebook, agent: Agent) -> Text:
    standing = (
        " " + tr("(removed)") if not agent.is_present else " " + tr("(captain)") if agent.is_captain else ""
    )
    return text(agent.host.title, "bold" if agent.is_present else "dim") + text(standing, "yellow")


def _card(tr: Phrasebook, card: CardBack, board: Board) -> Text:
    holders = [agent.host.title for agent in board.agents if agent.host.name in card.holders]
    seal = [] if card.seal is None else [tr("sealed: {}", card.seal) if card.seal else tr("sealed")]
    state = ", ".join([*(holders or seal), *[tr("progress {}", card.progress)] * bool(card.progress)])
    return Text.assemble(
        text(card.name, "bold"), text(f" {card.title}".rstrip()), text(f" ({state})" * bool(state), "yellow")
    )


def _ask_party(screen: Screen, mission: Mission, players: int) -> list[str]:
    size = len(mission.seat((), players))
    hosts = {str(number): host for number, host in enumerate(mission.hosts, 1)}
    titles = {one.name: one.label for one in mission.attributes}
    table = Table.grid(padding=(0, 2))
    for number, host in hosts.items():
        azrak = [screen.tr("azrak {}", host.azrak)] if host.azrak else []
        numbers = [*azrak, *figures({titles[name]: value for name, value in host.attributes.items()})]
        about = ", ".join([*numbers, *(power.label for power in host.powers)])
        table.add_row(text(f"  {number}", "bold"), text(host.label, "green"), text(about))
    screen.show("", table, "")
    party: list[str] = []
    while len(party) < size:
        free = {number: host for number, host in hosts.items() if host.name not in party}
        first = next(iter(free))
        who = (
            screen.tr("Player {}, your host", len(party) + 1)
            if players > 1
            else screen.tr("Your second host")
            if party
            else screen.tr("Your first host")
        )
        answer = folded(screen.ask(screen.tr("{}? [{}]", who, first) + " ")) or first
        if chosen := [host for number, host in free.items() if answer in (number, folded(host.name))]:
            party.append(chosen[0].name)
        else:
            screen.tell(screen.tr("Type one of {}.", ", ".join(free)), "red")
    return party
