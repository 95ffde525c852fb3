"""A game as something that another party can play after, or that can do without some of its parts."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, takewhile
from typing import NamedTuple

from ....runtime import CHANCE, Move, State
from ....runtime.missions.agents import HELD, in_order
from ....runtime.missions.attempts import RESULT
from ....runtime.missions.rules import mission_of
from ....runtime.missions.summons import summoned_move
from .deeds import is_entering
from .lines import Games, Goal, Line, is_at_a_menu
from .moves import answers, is_at_a_clock
from .routine import is_about_to_boost, is_routine, routine_move, standard_update, update_if_low

_UNLISTED = ("answer", "give", "start_over")
_OF_THE_GROUP = ("go", "leave", "next")
_DEEDS = ("explore", "use", "give")
_NEEDED = (*_OF_THE_GROUP, "read", "explore", "check", "use")
_SHOWN = re.compile(r"(\d+) (\w+)")  # as in "2 hit, 1 skull"
_MOST_SCRIPTS, _MOST_RECORDS = 4, 16  # that are tried for one seating, and that are kept for one goal
_MOST_FAILURES = 24  # of a script, that are kept in mind
_MOST_ASIDES = 30  # moves that the script did not foresee, in a row


class Role(int):
    """Stands for an agent's name in a cue. It is counted from the captain."""

    def host(self, state: State) -> str:
        order = in_order(state)
        return state.seats[order[self % len(order)]]


class Cue(NamedTuple):
    """A move; or, without a verb or a seat, the result of a check."""

    seat: Role | str
    verb: str
    arguments: tuple[object, ...]

    def move(self, state: State) -> Move:
        seat, verb, arguments = self
        if Role in map(type, arguments):
            arguments = tuple([one.host(state) if type(one) is Role else one for one in arguments])
        return Move(seat.host(state) if isinstance(seat, Role) else seat, verb, arguments)  # type: ignore[arg-type]


Script = tuple[Cue, ...]
_Part = tuple[str, int, int]
_Cast = tuple[Hashable, frozenset[str]]  # a goal's name, and a party


def script_of(start: State, moves: Sequence[Move], *, by_host: bool = False) -> Script:
    """Each part goes to whoever sits in that place; or `by_host`, for the same party in another order."""
    state, cues, checks = start.copy(), list[Cue](), list[int]()
    latest = None
    for move in moves:
        if not state.outcome and is_about_to_boost(state):
            checks.append(len(cues))
            cues.append(Cue("", "", ("success",)))
        elif _is_another_round(state, move, latest):
            pass
        elif move.verb == "start_over" or not (
            is_routine(state) or (move.verb == "update" and update_if_low(state))
        ):
            order = () if by_host else in_order(state)
            places = {state.seats[seat]: Role(place) for place, seat in enumerate(order)}
            arguments = tuple(places.get(one, one) if type(one) is str else one for one in move.arguments)
            cues.append(Cue(places.get(move.seat, move.seat), move.verb, arguments))
        latest = latest if not state.outcome and is_routine(state) else move
        state.values[RESULT] = ""
        state.apply(move)
        if checks and (result := state.values[RESULT]):
            cues[checks.pop()] = Cue("", "", (result,))
    return tuple(cues)


def _is_another_round(state: State, move: Move, latest: Move | None) -> bool:
    """Of a check on which progress is made. A script has only the first: the hosts decide how many."""
    resolving = mission_of(state).resolving
    if not resolving or move != latest or move.verb != "check":
        return False
    seat = state.seat_numbers[move.seat]
    return bool(state.values[resolving.progress[state.values[HELD + seat]]])


@dataclass(eq=False)
class _Record:
    """A script, and how it has fared. A part is a host in one place of a party of one size."""

    script: Script
    proven: set[_Part]
    failures: deque[set[_Part]] = field(default_factory=lambda: deque(maxlen=_MOST_FAILURES))

    def doubts(self, parts: set[_Part]) -> tuple[int, int]:
        """How many failures these parts would explain, and how many of them are untried."""
        suspects = (one - self.proven or one for one in self.failures)
        return sum(one <= parts for one in suspects), len(parts - self.proven)


class Repertoire:
    """The scripts that have come to each goal."""

    def __init__(self, games: Games) -> None:
        self._games, self._records = games, defaultdict[Hashable, list[_Record]](list)
        self._sizes = set[tuple[Hashable, int]]()
        self._latest: dict[_Cast, tuple[Line, Line]] = {}  # the start and the end
        self._by_host: dict[_Cast, Script] = {}  # for the parties whose hosts cannot change parts

    def learn(self, name: Hashable, line: Line, start: Line | None = None) -> None:
        start = start or self._games.start(line.state.seats)
        self._sizes.add((name, len(line.state.seats)))
        self._latest[name, frozenset(line.state.seats)] = start, line
        self._records[name].insert(0, _Record(script_of(start.state, line.moves(start)), _parts(start)))
        del self._records[name][_MOST_RECORDS:]

    def knows(self, name: Hashable, size: int) -> bool:
        return (name, size) in self._sizes

    def performed(self, name: Hashable, start: Line, goal: Goal, most: int = _MOST_SCRIPTS) -> Line | None:
        """The likeliest to suit this seating come first."""
        parts, cast = _parts(start), (name, frozenset(start.state.seats))

        def played(script: Script | None) -> Line | None:
            line = performed(self._games, start, script) if script else None
            return line if line and goal(line) else None

        if line := played(self._by_host.get(cast)):
            return line
        for record in sorted(self._records[name], key=lambda one: one.doubts(parts))[:most]:
            if line := played(record.script):
                record.proven |= parts
                self._latest[cast] = start, line
                return line
            record.failures.append(parts)
        self._by_host.pop(cast, None)
        if cast in self._latest:
            first, last = self._latest.pop(cast)
            if line := played(script := script_of(first.state, last.moves(first), by_host=True)):
                self._by_host[cast] = script
                return line
        return None


def _parts(line: Line) -> set[_Part]:
    seats = line.state.seats
    return {(seats[seat], place, len(seats)) for place, seat in enumerate(in_order(line.state))}


def performed(games: Games, start: Line, script: Script) -> Line | None:
    games.budget.check()
    return games.played(start, partial(_moves, script))


def _moves(script: Script, state: State) -> Iterator[Move]:
    """As far as the script fits. Whatever else is asked is declined."""
    house = mission_of(state).house
    aim = "success" if house.has("boost") or house.resolution else "critical"  # spare the best fate cards
    at, asides, move, roll = 0, 0, None, None
    while not state.outcome and asides < _MOST_ASIDES:
        cue = script[at] if at < len(script) else None
        if is_routine(state):
            if cue and not cue.seat and type(cue.seat) is str and is_about_to_boost(state):
                aim, at = str(cue.arguments[0]), at + 1
            yield routine_move(state, aim) or state.moves()[0]
            asides += cue is None
            continue
        if move and _is_another_round(state, move, move) and state.lists(move):
            asides += 1
            yield move
            continue
        if state.awaits_chance and (roll := cue if cue and cue.seat == CHANCE else roll):
            at, asides = (at + 1, 0) if roll is cue else (at, asides + 1)
            yield _most_like(roll.move(state), state.moves())
            continue
        if cue is None:
            return
        if cue.verb == "read" and type(cue.seat) is str and is_entering(state):
            script = _in_the_order_of_entering(state, script, at)
            cue = script[at]
        if cue.verb == "next" and is_at_a_menu(state) and (update := update_if_low(state)):
            yield update
        if move := _as_cued(state, cue):
            at, asides = at + 1, 0
            yield move
        elif cue.verb in ("check", "read") and is_at_a_menu(state):
            at += 1  # these hosts have needed fewer, or have found fewer cards open
        elif cue.verb == "read" and is_entering(state):
            instead = _another_card(state, script[at : at + len(state.seats)])
            at += instead.seat == cue.move(state).seat
            yield instead
        elif cue.verb in _NEEDED or state.floor is not None or is_entering(state):
            if not (aside := _aside(state)):
                return
            asides += 1
            yield aside
        else:
            at += 1
    if state.outcome and at < len(script) and script[at].verb == "start_over":
        yield script[at].move(state)
        yield from _moves(script[at + 1 :], state)


def _most_like(draw: Move, moves: Sequence[Move]) -> Move:
    """Other hosts roll more or fewer dice, and may need more rolls."""

    def shares(move: Move) -> dict[str, float]:
        counts = {symbol: int(count) for count, symbol in _SHOWN.findall(move.action)}
        return {symbol: count / sum(counts.values()) for symbol, count in counts.items()}

    def likeness(move: Move) -> tuple[bool, int, float]:
        own = shares(move)
        common = own.keys() & wanted.keys()
        return len(common) == len(own), len(common), sum(min(own[one], wanted[one]) for one in common)

    wanted = shares(draw)
    return draw if draw in moves else max(moves, key=likeness)


def _as_cued(state: State, cue: Cue) -> Move | None:
    if cue.seat == "":
        return None
    move = cue.move(state)
    if state.lists(move) or cue.verb == "start_over" or is_at_a_clock(state):
        return move
    moves = state.moves()
    if cue.verb == "read" and (exploring := move._replace(verb="explore")) in moves:  # in a smaller party
        return exploring
    if cue.verb == "update":
        return standard_update(state)
    if cue.verb in _OF_THE_GROUP:
        return next((one for one in moves if one[1:] == move[1:]), None)
    return move if cue.verb in _UNLISTED and any(one[:2] == move[:2] for one in moves) else None


def _in_the_order_of_entering(state: State, script: Script, at: int) -> Script:
    """With the card of the host whose turn it is as the next."""
    cards, host = (
        [*takewhile(lambda cue: cue.verb == "read", script[at : at + len(state.seats)])],
        state.moves()[0].seat,
    )
    return (*script[:at], *sorted(cards, key=lambda cue: cue.seat != host), *script[at + len(cards) :])


def _another_card(state: State, cues: Script) -> Move:
    """On entering: one that is not meant for a later agent, if there is any."""
    meant = [cue.arguments for cue in cues if cue.verb == "read"]
    return min(reversed(state.moves()), key=lambda move: move.arguments in meant)


def _aside(state: State) -> Move | None:
    if is_at_a_menu(state):
        return next((move for move in state.moves() if move.verb == "wait"), None) or summoned_move(
            state, state.moves()
        )
    moves = answers(state, guesses=False)
    return next(
        (move for move in moves if move.verb == "no"),
        moves[-1] if moves and moves[0].verb == "read" else next(iter(moves), None),
    )


def shortened(games: Games, line: Line, goal: Goal, *, tries: int) -> Line:
    """Do without one round after another, and then without single deeds, as long as the goal is still met."""
    start = games.start(line.state.seats)
    script = script_of(start.state, line.moves())
    for parts in (_rounds, _deeds):
        for first, last in reversed(list(parts(script))):
            if (tries := tries - 1) < 0:
                return line
            fewer = script[:first] + script[last:]
            found = performed(games, start, fewer)
            if found and goal(found) and len(found.moves()) < len(line.moves()):
                line, script = found, fewer
    return line


def _rounds(script: Script) -> Iterator[tuple[int, int]]:
    ends = [at + 1 for at, cue in enumerate(script) if cue.verb in ("next", "start_over")]
    return zip([0, *ends], ends, strict=False)


def _deeds(script: Script) -> Iterator[tuple[int, int]]:
    starts = [at for at, cue in enumerate(script) if cue.verb in (*_DEEDS, *_OF_THE_GROUP)]
    return ((first, last) for first, last in pairwise(starts) if script[first].verb in _DEEDS)
