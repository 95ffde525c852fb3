"""The questions that the rules ask, whatever the story: boosts, support, fights, updates and payments.

Everything that is read here lies open on the table.
"""

from collections.abc import Container, Sequence
from statistics import mode
from typing import Literal, TypeAlias

from ....runtime import Move, State
from ....runtime.kernel.actions import Action, Menu
from ....runtime.kernel.flows import Env
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import HELD
from ....runtime.missions.attempts import attempt
from ....runtime.missions.checks import Approach, TakeCheck
from ....runtime.missions.costs import MissionAction
from ....runtime.missions.crystals import AZRAK, VORTEX, party_azrak, start_value
from ....runtime.missions.house import house_of
from ....runtime.missions.rules import mission_of
from ....runtime.missions.summons import summoned_move

# The result that a check is played for. `likely` saves crystals, and risks the worst quarter of the deck.
Aim: TypeAlias = Literal["success", "likely", "critical", "fail"]

AIMS: tuple[Aim, ...] = ("success", "fail", "critical")

_AT_LEISURE = {"explore", "wait", "leave", "next", "go"}
_WORTH_AN_UPDATE = 0.4  # of all that the party can hold
_KEPT_BY_A_HELPER = 2  # crystals
_CHANGE_OF_ATTACK = 6  # every so many draws, since the easiest check of a fight may do no damage


def asked(state: State, seats: Container[str]) -> list[Move]:
    """The answers to the first question that waits for these seats. With none, they may act at leisure."""
    own = [move for move in state.moves() if move.seat in seats]
    if state.floor is not None:
        return own
    for owner in state.stacks:
        if owner != TABLE and state.seats[owner] in seats:
            return [move for move in own if move.seat == state.seats[owner]]
    if summoned := summoned_move(state, own):
        return [summoned]
    verbs = {move.verb for move in state.moves()}
    return own if "read" in verbs or verbs.isdisjoint(_AT_LEISURE) else []


def _action_of(state: State, move: Move) -> tuple[Action | None, Env]:
    question, env = state.question(state.owner_for(state.seat_numbers[move.seat]))
    return question.actions[move.verb] if isinstance(question, Menu) else None, env


def price_of(state: State, move: Move) -> int:
    """In azrak."""
    action, _ = _action_of(state, move)
    return action.cost(house_of(state)).azrak if isinstance(action, MissionAction) else 0


def can_spare(state: State, move: Move, reserve: int) -> bool:
    """Whether so many crystals are left after it, in a game that has any."""
    return not house_of(state).has("azrak") or azrak_of(state, move.seat) >= price_of(state, move) + reserve


def has_made_progress(state: State, seat: str) -> bool:
    """On the card that the agent holds."""
    resolving, card = mission_of(state).resolving, state.values[HELD + state.seat_numbers[seat]]
    return bool(resolving and state.values[resolving.progress[card]])


def azrak_of(state: State, seat: str) -> int:
    return int(state.values[AZRAK + state.seat_numbers[seat]])


def shortfall(state: State) -> int:
    """What fate must bring to the check under way."""
    check = attempt(state)
    return check.difficulty - check.score if check else 0


def approach_of(state: State, move: Move) -> Approach:
    """The check that a `check` move begins."""
    action, env = _action_of(state, move)
    assert isinstance(action, TakeCheck)
    return action.approach(state, env, state.seat_numbers[move.seat], move)


def margin(state: State, move: Move) -> int:
    return approach_of(state, move).margin(state, state.seat_numbers[move.seat])


def routine_answer(state: State, moves: Sequence[Move], aim: Aim) -> Move | None:
    """The answer to a question of the rules, or `None` if it is the story that asks."""
    by_verb = {move.verb: move for move in reversed(moves)}
    if "boost" in by_verb or "support" in by_verb:
        amount = _spending(state, moves[0], aim)
        return min(moves, key=lambda move: abs(int(move.arguments[0]) - amount))
    if "update" in by_verb:
        return by_verb["update"]
    if "explore" in by_verb:  # a summons
        return by_verb["explore"]
    if "pay" in by_verb:
        return max(moves, key=lambda move: azrak_of(state, move.seat))
    if "check" in by_verb:
        return _attack(state, [move for move in moves if move[:2] == by_verb["check"][:2]])
    if attempt(state) and "yes" in by_verb:
        return by_verb["no" if aim == "fail" else "yes"]
    return None


def _spending(state: State, move: Move, aim: Aim) -> int:
    cards, missing = sorted(map(int, mission_of(state).fate.pile.next_cards(state))), shortfall(state)
    match aim:
        case "fail":
            return 0
        case "critical":
            counted_on = mode([card for card in cards if card <= missing] or [missing])
        case "likely":
            counted_on = cards[len(cards) // 4]
        case "success":
            counted_on = cards[0] - (missing >= cards[0])
    held, wanted = azrak_of(state, move.seat), int(missing - counted_on)
    if move.verb == "support":
        return min(wanted, held - _KEPT_BY_A_HELPER)
    if wanted <= held - _KEPT_BY_A_HELPER:
        return wanted
    support = _support_on_hand(state, move)
    is_hopeless = missing - (held - 1) - support > cards[len(cards) // 2]
    calls_for_an_update = is_hopeless and state.values[VORTEX] > _KEPT_BY_A_HELPER
    return min(max(wanted - support, held - _KEPT_BY_A_HELPER), held if calls_for_an_update else held - 1)


def _support_on_hand(state: State, boost: Move) -> int:
    after = state.copy()
    after.apply(boost._replace(arguments=(0,)))
    while not after.awaits_chance and after.moves() and after.moves()[0].verb == "support":
        spare = azrak_of(after, after.moves()[0].seat) - _KEPT_BY_A_HELPER
        after.apply(min(after.moves(), key=lambda move: abs(int(move.arguments[0]) - spare)))
    return shortfall(state) - shortfall(after)


def _attack(state: State, checks: Sequence[Move]) -> Move:
    rounds, within = divmod(sum(state.draws.values()) + 1, _CHANGE_OF_ATTACK)
    return max(checks, key=lambda move: margin(state, move)) if within else checks[rounds % len(checks)]


def onward(state: State, moves: Sequence[Move]) -> Move | None:
    """The way out of a transition: an update first, if it brings enough."""
    by_verb = {move.verb: move for move in reversed(moves)}
    if update := by_verb.get("update"):
        after = state.copy()
        after.apply(update)
        gain = party_azrak(after) - party_azrak(state)
        room = sum(start_value(state, seat) for seat in range(len(state.seats)))
        if gain >= _WORTH_AN_UPDATE * room or gain > party_azrak(state):
            return update
    return by_verb.get("next") or update


def gift_to(state: State, taker: str, moves: Sequence[Move]) -> Move | None:
    """One agent's gift of one of everything that they could give."""
    gifts = [move for move in moves if move.verb == "give" and move.arguments[-1] == taker]
    if not gifts:
        return None
    things = [move.arguments[0] for move in gifts if move.seat == gifts[0].seat]
    return gifts[0]._replace(arguments=(*things, *gifts[0].arguments[1:]))
