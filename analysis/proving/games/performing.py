"""Play after a script, as far as it suits these hosts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product, takewhile

from ....runtime import CHANCE, Move, State
from ....runtime.missions.rules import mission_of
from ....runtime.missions.summons import summoned_move
from .deeds import is_entering
from .lines import Games, Line, is_at_a_menu
from .moves import answers, is_at_a_clock
from .routine import is_about_to_boost, is_routine, routine_move, standard_update, update_if_low
from .scripts import Cue, Holding, Script, hands_of, is_another_round

_UNLISTED = ("answer", "give", "start_over")
OF_THE_GROUP = ("go", "leave", "next")
_NEEDED = (*OF_THE_GROUP, "read", "explore", "check", "use")
_SHOWN = re.compile(r"(\d+) (\w+)")  # as in "2 hit, 1 skull"
_MOST_ASIDES = 30  # moves that the script did not foresee, in a row
_AHEAD = 8  # cues, among which an answer is looked for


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
            if cue and not cue.verb and is_about_to_boost(state):
                aim, at = str(cue.arguments[0]), at + 1
            yield routine_move(state, aim) or state.moves()[0]
            asides += cue is None
            continue
        if move and is_another_round(state, move, move) and state.lists(move):
            asides += 1
            yield move
            continue
        if state.awaits_chance and (roll := cue if cue and cue.seat == CHANCE else roll):
            at, asides = (at + 1, 0) if roll is cue else (at, asides + 1)
            yield _most_like(roll.move(state), state.moves())
            continue
        if cue is None:
            return
        if cue.verb in ("read", "wait") and type(cue.seat) is str and is_entering(state):
            script = _in_the_order_of_entering(state, script, at)
            cue = script[at]
        if cue.verb == "next" and is_at_a_menu(state) and (update := update_if_low(state)):
            yield update
        if cue.hands is not None and is_at_a_menu(state):
            yield from _gifts(state, cue.hands, None if cue.verb == "next" else str(cue.seat))
        if move := _as_cued(state, cue):
            at, asides = at + 1, 0
            yield move
        elif cue.verb in ("check", "read") and is_at_a_menu(state):
            at += 1  # these hosts have needed fewer, or have found fewer cards open
        elif cue.verb == "read" and is_entering(state):
            instead = _another_card(state, script[at : at + len(state.seats)])
            at += instead.seat == cue.move(state).seat
            script, at = _standing_in(script[at:], instead), 0
            yield instead
        elif sooner := _as_asked(state, script, at):
            script = sooner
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
    if not cue.verb:
        return None
    move = cue.move(state)
    if state.lists(move) or cue.verb == "start_over" or is_at_a_clock(state):
        return move
    moves = state.moves()
    if cue.verb == "read" and (exploring := move._replace(verb="explore")) in moves:  # in a smaller party
        return exploring
    if cue.verb == "update":
        return standard_update(state)
    if cue.verb in OF_THE_GROUP:
        return next((one for one in moves if one[1:] == move[1:]), None)
    return move if cue.verb in _UNLISTED and any(one[:2] == move[:2] for one in moves) else None


def _in_the_order_of_entering(state: State, script: Script, at: int) -> Script:
    """With the host whose turn it is as the next. A house rule may let one `wait`, and take no card."""
    host, verbs = state.moves()[0].seat, {move.verb for move in state.moves()}
    cards = [*takewhile(lambda cue: cue.verb in verbs, script[at : at + len(state.seats)])]
    return (*script[:at], *sorted(cards, key=lambda cue: cue.seat != host), *script[at + len(cards) :])


def _another_card(state: State, cues: Script) -> Move:
    """On entering: one that is not meant for a later agent, if there is any."""
    meant = [cue.arguments for cue in cues if cue.verb == "read"]
    return min(reversed(state.moves()), key=lambda move: move.arguments in meant)


def _standing_in(script: Script, taking: Move) -> Script:
    """One who has had to take the card that was meant for another host has that host's part on it."""
    cards = takewhile(lambda cue: cue.verb == "read", script)
    meant = next((cue for cue in cards if cue.arguments == taking.arguments), None)
    if not meant or type(meant.seat) is not str:
        return script
    rest = [*script[: script.index(meant)], *script[script.index(meant) + 1 :]]
    for at, cue in enumerate(rest):
        if cue.verb in OF_THE_GROUP or (cue.seat == meant.seat and cue.verb in ("explore", "use")):
            break
        rest[at] = cue._replace(seat=taking.seat) if cue.seat == meant.seat else cue
    return tuple(rest)


def _as_asked(state: State, script: Script, at: int) -> Script | None:
    """Agents are asked in another order now, so the answer that is due may stand a little later."""
    ahead, waiting = script[at : at + _AHEAD], {script[at].seat, ""}
    for later, cue in enumerate(() if state.awaits_chance else ahead):
        if cue.seat not in waiting and cue.verb not in (*_NEEDED, "wait", "give") and _as_cued(state, cue):
            return (*script[:at], cue, *ahead[:later], *script[at + later + 1 :])
        waiting.add(cue.seat)
    return None


def _gifts(state: State, wanted: frozenset[Holding], taker: str | None) -> Iterator[Move]:
    """Those that make the hands as they are wanted, or only the taker's."""
    if (hands := hands_of(state)) == wanted:
        return
    spare = Counter({(host, item): amount for host, item, amount in hands})
    spare.subtract({(host, item): amount for host, item, amount in wanted})
    short = (one for one, amount in spare.items() if amount < 0 and taker in (None, one[0]))
    for (host, item), giver in product(sorted(short, key=str), state.seats):
        amount = min(-spare[host, item], spare[giver, item])
        if amount > 0 and state.lists(Move(giver, "give", (item.name, "to", host))):
            spare.update({(host, item): amount, (giver, item): -amount})
            yield Move(giver, "give", (*[amount] * (amount > 1), item.name, "to", host))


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
