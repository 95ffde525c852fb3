"""The exploration phase: entering a location, and the action step."""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel.errors import IllegalMoveError
from ..kernel.events import PUBLIC, TELLABLE
from ..kernel.flows import AGAIN, YOU, Env, Flow, Question, Result
from ..kernel.moves import Move, move, moves_for_each
from ..kernel.piles import without
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.vocabulary import Vocabulary
from .agents import AWAY, HELD, OFFERS, allowance, aloud, finish_action, in_order, present, return_card
from .azrak import pay
from .checks import OFFERED_TO_ALL, Approach, approaches
from .holdings import holdings, start_use, use_label, use_moves, use_refusal
from .locations import FIRST_CARD, HERE, Changes, Location, StoryCard
from .trading import admit_gift, gift_label, gift_moves, hand_over
from .travel import LEAVING

words = Vocabulary()
words.verb("read CARD", "On entering a location, take a card for free.")
words.verb(
    "explore CARD", "Return your card and take another, for 1 azrak. A free exploration is used first."
)
words.verb("wait", "Return your card and stand by, to support or give.")
words.verb("leave", "End the visit. Nobody may hold a card.")

FREE_EXPLORATION = BUILT_IN.per_seat("the free exploration", False)


def _on_the_table(state: State) -> tuple[tuple[str, ...], Sequence[StoryCard]]:
    """The names of the cards that nobody holds, and those among them that have a seal."""
    values = state.values
    location = values[HERE]
    return _unheld(location, values[location.changes], *values[HELD : HELD + len(state.seats)])


@lru_cache(maxsize=4096)
def _unheld(location: Location, changes: Changes, *held: str) -> tuple[tuple[str, ...], Sequence[StoryCard]]:
    cards = [card for name, card in location.cards_after(changes).items() if name not in held]
    return tuple([card.name for card in cards]), [card for card in cards if card.sealed]


def _open_to(state: State, seat: int, names: tuple[str, ...], sealed: Sequence[StoryCard]) -> tuple[str, ...]:
    for card in sealed:
        if _is_shut(state, seat, card):
            names = without(names, card.name)
    return names


def _is_shut(state: State, seat: int, card: StoryCard) -> bool:
    """An agent returns their card before taking the next, so a seal sees them without it."""
    held, state.values[HELD + seat] = state.values[HELD + seat], ""
    try:
        return card.is_sealed(state, seat)
    finally:
        state.values[HELD + seat] = held


def _why_not_open(state: State, move: Move) -> str | None:
    seat, location = state.seat_numbers[move.seat], state.values[HERE]
    cards = {name.casefold(): card for name, card in location.panorama(state).items()}
    wanted = " ".join(map(str, move.arguments))
    card = cards.get(wanted.casefold())
    if card is None:
        if wanted.upper() == FIRST_CARD:
            return state.tr("Card A is read aloud, and cannot be taken.")
        return state.tr("{} has no card `{}`.", location.label, wanted) if wanted else None
    for holder, label in enumerate(state.labels):
        if state.values[HELD + holder] == card.name:
            return (
                state.tr("One action cannot retake the card that it returns.")
                if holder == seat
                else state.tr("{} holds that card.", label)
            )
    return (
        state.tr("That card is sealed. {}", card.sealed.sign(state, (seat, PUBLIC))).strip()
        if card.sealed
        else None
    )


def _card_label(state: State, move: Move) -> str:
    card = state.values[HERE].panorama(state)[move.arguments[0]]
    return str(card.label) if card.title else state.tr("card {}", card.name)


class _Enter(Question):
    """An agent who is left without a card stands by."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return moves_for_each(state.seats[env[YOU]], "read", _open_to(state, env[YOU], *_on_the_table(state)))

    def answer(self, state: State, env: Env, move: Move) -> Result:
        state.values[HELD + env[YOU]] = move.arguments[0]
        return None

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Which card do you take? It is free.")

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Read {}", _card_label(state, move))

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        if move[:2] == (state.seats[env[YOU]], "read"):
            return _why_not_open(state, move)
        return state.tr(
            "Agents enter in seat order: first {} takes a card with `read`.", state.labels[env[YOU]]
        )


def _read(state: State, env: Env) -> Result:
    """The card may be gone by now: an earlier reader's instructions come first."""
    card = state.values[HERE].panorama(state).get(state.values[HELD + env[YOU]])
    if card is None:
        return None
    state.announce(card.title or state.tr("Card {}", card.name), env)
    return card.body, env[:2]


def _take_card(state: State, env: Env) -> None:
    state.values[HELD + env[YOU]] = env[2]


def _pay_to_explore(state: State, env: Env) -> Result:
    if not state.values[FREE_EXPLORATION + env[YOU]]:
        return pay(state, env[YOU], 1)
    state.values[FREE_EXPLORATION + env[YOU]] = False
    return None


_ENTER = Flow("entering", _Enter())
_READ = Flow("reading", _read, finish_action)
_EXPLORE = Flow("exploring", _pay_to_explore, _take_card, _read, finish_action)
_GIVE = Flow("giving", lambda s, env: pay(s, env[YOU], 1), lambda s, env: hand_over(s, env[2]), finish_action)
_CALL = Flow("an action", lambda state, env: env[2], finish_action)


def read_first_card(state: State, env: Env) -> Result:
    location: Location = state.values[HERE]
    return (location.first.body, aloud(state)) if location.first else None


def enter(state: State, env: Env) -> Result:
    return None if state.values[LEAVING] else [(_ENTER, (seat, PUBLIC)) for seat in present(state)]


def follow_instructions(state: State, env: Env) -> None:
    """Only now that everyone has entered."""
    for seat in in_order(state)[: allowance(state).free_explorers]:
        state.values[FREE_EXPLORATION + seat] = True
    for seat in present(state):
        if state.values[HELD + seat]:
            state.spawn(seat, _READ, (seat, TELLABLE))


def is_trapped(state: State) -> bool:
    stay = state.values[HERE].stay
    return stay is not None and not stay.condition(state, aloud(state))


def _approaches(state: State, seat: int) -> dict[Move, Approach]:
    return approaches(state.seats[seat], state.values[OFFERS + seat] + state.values[OFFERED_TO_ALL])


class ActionStep(Question):
    """Any agent may act next, unless their own card still has a question for them."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        values, agents = state.values, present(state)
        if values[LEAVING] or not agents:
            return ()
        moves: list[Move] = []
        busy, uses, (cards, sealed) = state.stacks, holdings(state).uses, _on_the_table(state)
        all_stand_by = len(busy) == 1
        for seat in agents:
            if seat in busy:
                continue
            name = state.seats[seat]
            if values[OFFERS + seat] or values[OFFERED_TO_ALL]:
                moves += _approaches(state, seat)
            moves += moves_for_each(
                name, "explore", _open_to(state, seat, cards, sealed) if sealed else cards
            )
            if uses[seat]:
                moves += use_moves(state, seat)
            if values[HELD + seat]:
                moves.append(move(name, "wait"))
                all_stand_by = False
            else:
                moves += gift_moves(state, seat, agents)
        if all_stand_by and not is_trapped(state):
            moves.append(move(state.seats[agents[0]], "leave"))
        return moves

    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat = state.seat_numbers[move.seat]
        match move.verb:
            case "leave":
                return None
            case "wait":
                return_card(state, seat)
            case "explore":
                return_card(state, seat)
                state.spawn(seat, _EXPLORE, (seat, TELLABLE, move.arguments[0]))
            case "give":
                state.spawn(seat, _GIVE, (seat, PUBLIC, move))
            case "use":
                state.spawn(seat, _CALL, (seat, PUBLIC, start_use(state, move)))
            case _:
                approach = _approaches(state, seat)[move]
                if approach.check.once:  # the card's checks are alternatives, so one try ends them all
                    own = approach[:2] in state.values[OFFERS + seat]
                    state.values[OFFERS + seat if own else OFFERED_TO_ALL] = ()
                state.spawn(seat, _CALL, (seat, PUBLIC, approach.begin(seat)))
        return AGAIN

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        seat = state.seat_numbers[move.seat]
        if state.values[AWAY + seat] or state.values[LEAVING]:
            return None
        if move.verb == "give":
            if state.values[HELD + seat]:
                raise IllegalMoveError(state.tr("Giving needs standing by: first `wait`."))
            return admit_gift(state, move)
        return for_the_group(state, move) if move.verb == "leave" else None

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Anyone may act.")

    def label(self, state: State, env: Env, move: Move) -> str:
        seat = state.seat_numbers[move.seat]
        match move.verb:
            case "explore":
                price = state.tr("free") if state.values[FREE_EXPLORATION + seat] else state.tr("1 azrak")
                return state.tr("Explore {} ({})", _card_label(state, move), price)
            case "check":
                return _approaches(state, seat)[move].label(state, seat)
            case "give":
                return state.tr("{} (1 azrak)", gift_label(state, move))
            case "use":
                return use_label(state, move)
        return (
            state.tr("Return the card and stand by")
            if move.verb == "wait"
            else state.tr("Leave, with the whole group")
        )

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        seat = state.seat_numbers[move.seat]
        if state.values[LEAVING]:
            return state.tr("The group is on its way out, once the cards in hand are dealt with.")
        match move.verb:
            case "explore":
                return _why_not_open(state, move)
            case "read":
                return state.tr("`read` is for entering. Now it is `explore`.")
            case "wait" if not move.arguments:
                return state.tr("{} is already standing by.", state.labels[seat])
            case "check" if not _approaches(state, seat):
                return state.tr("No check is on offer to {}.", state.labels[seat])
            case "use":
                return use_refusal(state, move)
            case "leave" if not move.arguments:
                return _why_not_leave(state)
            case "go" | "next" | "update":
                return state.tr(
                    "That comes after the group has left this location: everyone waits, then `leave`."
                )
        return None


def for_the_group(state: State, move: Move) -> Move | None:
    """A decision of the group is listed for one agent, but any who is present may announce it."""
    return next((listed for listed in state.moves() if listed[1:] == move[1:]), None)


def _why_not_leave(state: State) -> str:
    if is_trapped(state):
        return state.tr(
            "There is no way out yet. {}", state.values[HERE].stay.sign(state, aloud(state))
        ).strip()
    busy = next(seat for seat in in_order(state) if state.values[HELD + seat] or seat in state.stacks)
    return state.tr("The group can only leave when everyone stands by, and {} does not.", state.labels[busy])
