"""The exploration phase: entering a location, and the action step."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from ..kernel.actions import Menu, Reason, Recollection, because
from ..kernel.events import PUBLIC, TELLABLE
from ..kernel.flows import AGAIN, LOCALS, YIELD, YOU, Call, Env, Flow, Jump, Result, make_call
from ..kernel.moves import Move, Stakes, move, moves_for_each
from ..kernel.phrasebook import Phrasebook
from ..kernel.recall import RecalledFact
from ..kernel.state import State
from ..kernel.variables import BUILT_IN, MOST_SEATS
from ..words.vocabulary import Vocabulary
from .agents import (
    AWAY,
    HELD,
    OFFERS,
    Seats,
    all_but,
    allowance,
    aloud,
    companions,
    finish_action,
    in_order,
    present,
    return_card,
)
from .checks import OFFERED_TO_ALL, PASSED, Approach, TakeCheck, approaches
from .costs import MissionAction, MovePrice, is_offered
from .crystals import charge
from .group import ForTheGroup
from .holdings import holdings
from .house import USUAL, HouseRules, house_of
from .locations import FIRST_CARD, HERE, Location, StoryCard, holds
from .reactions import react
from .rules import mission_of
from .summons import answer_summons, summons_of
from .trading import Give, hand_over
from .travel import LEAVING
from .using import UseSomething

words = Vocabulary()

FREE_EXPLORATION = BUILT_IN.per_seat("the free exploration", False)


def _location(state: State) -> Location:
    location: Location = state.values[HERE]
    return location


def _has_a_card(state: State, seat: int) -> bool:
    return bool(state.values[HELD + seat])


class _Choices(NamedTuple):
    """What follows for one seat from the cards that are held, unless it has been sent to one."""

    names: tuple[str, ...]  # of the cards that it could take, but for their seals
    shut: RecalledFact[int, tuple[str, ...]] | None  # those of them that are sealed to a seat, if any can be


@dataclass(slots=True)
class _Listing:
    """The same, with the seat's moves. They are filled in as they come up."""

    names: tuple[str, ...]
    shut: RecalledFact[int, tuple[str, ...]] | None
    exploring: dict[tuple[str, ...], Sequence[Move]]  # by the cards that are shut, whatever the price
    waiting: list[Move]  # while it holds a card


_Listings: TypeAlias = dict[Hashable, _Listing]  # by host, and by their own card if cards can be shared
_CHOICES, _LISTINGS = Recollection[_Choices](), Recollection[_Listings]()


def _choices(state: State, seat: int) -> _Choices:
    values, location = state.values, _location(state)
    held = (
        [values[HELD + seat]] if mission_of(state).house.sharing else values[HELD : HELD + len(state.seats)]
    )
    key = location, values[location.changes], frozenset(held)
    if choices := _CHOICES.get(key):
        return choices
    lying = {name: card for name, card in location.panorama(state).items() if name not in held}
    sealed = tuple([card for card in lying.values() if card.sealed])
    return _CHOICES.keep(key, _Choices(tuple(lying), _seals_of(sealed) if sealed else None))


def _listings(state: State, *, sharing: bool) -> _Listings:
    values = state.values
    location, held = values[HERE], None if sharing else frozenset(values[HELD : HELD + len(state.seats)])
    key = location, values[location.changes], held
    return _LISTINGS.get(key) or _LISTINGS.keep(key, {})


@lru_cache(maxsize=1 << 12)
def _seals_of(cards: tuple[StoryCard, ...]) -> RecalledFact[int, tuple[str, ...]]:
    return RecalledFact(lambda state, seat: _shut_among(state, seat, cards))


class _TakeCard(MissionAction):
    reads_env = False

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return moves_for_each(state.seats[seat], self.verb, tuple(_location(state).takeable))

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        name = str(move.arguments[0])
        card = _location(state).card_at(state, name)
        if card is None:
            return self.misspelt(state, env, seat, move)
        if (summons := summons_of(state, seat)) not in ("", name):
            return _sent_to(state, seat, summons)
        if house_of(state).sharing:
            holder = seat if state.fact(holds, seat, name) else None
        else:
            holder = state.fact(_holder_of, name)
        if holder == seat:
            return because("One action cannot retake the card that it returns.")
        if holder is not None:
            return because("{} holds that card.", state.labels[holder])
        if (seal := card.sealed) and not summons and _shut_among(state, seat, (card,)):
            return because(
                "That card is sealed. {}", lambda tr: _quoted(tr, seal.sign(state, (seat, PUBLIC)))
            )
        return None

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        """Those that lie in the panorama. Who holds the others is plain to see."""
        held = state.values[HELD : HELD + len(state.seats)]
        lying = (name for name in _choices(state, seat).names if name not in held)
        return moves_for_each(state.seats[seat], self.verb, tuple(lying))

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        wanted = " ".join(map(str, move.arguments))
        if wanted.upper() == FIRST_CARD:
            return because("Card A is read aloud, and cannot be taken.")
        return because("{} has no card `{}`.", _location(state).label, wanted) if wanted else None

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        if mission_of(state).summons and summons_of(state, seat):
            return super().moves(state, env, seat)
        if self.bar(state, env, seat):
            return ()
        names, seals = _choices(state, seat)
        return _taking(state.seats[seat], self.verb, names, seals.of(state, seat) if seals else ())

    def lists(self, state: State, env: Env, seat: int, move: Move) -> bool:
        return move in self.candidates(state, env, seat) and self.allows(state, env, seat, move)

    def _card_label(self, state: State, move: Move) -> str:
        card = _location(state).panorama(state)[str(move.arguments[0])]
        return card.label if card.title else state.tr("card {}", card.name)

    def _card_name(self, state: State, move: Move) -> str:
        """Within a sentence."""
        card = _location(state).panorama(state)[str(move.arguments[0])]
        name = state.tr("card {}", card.name)
        return state.tr("{}, “{}”", name, card.title) if card.title else name


@lru_cache(maxsize=1 << 14)
def _taking(seat: str, verb: str, names: tuple[str, ...], shut: tuple[str, ...]) -> tuple[Move, ...]:
    return tuple([move(seat, verb, name) for name in names if name not in shut])


def _quoted(tr: Phrasebook, text: str) -> str:
    return text and tr("“{}”", text)


def _sent_to(state: State, seat: int, card: str) -> Reason:
    return because("{} has been sent to card {}.", state.labels[seat], card)


def _holder_of(state: State, card: str) -> int | None:
    for seat in range(len(state.seats)):
        if state.fact(holds, seat, card):
            return seat
    return None


def _shut_among(state: State, seat: int, cards: tuple[StoryCard, ...]) -> tuple[str, ...]:
    """An agent returns their card before taking the next, so a seal sees them without it."""
    return state.supposing(HELD + seat, "", _sealed_among, seat, cards)


def is_shut(state: State, seat: int, card: StoryCard) -> bool:
    return summons_of(state, seat) != card.name and bool(_shut_among(state, seat, (card,)))


def _sealed_among(state: State, seat: int, cards: tuple[StoryCard, ...]) -> tuple[str, ...]:
    sealed: tuple[str, ...] = ()
    for card in cards:
        if card.is_sealed(state, seat):
            sealed += (card.name,)
    return sealed


@words.action("read CARD")
class ReadCard(_TakeCard):
    """On entering a location, take a card for free."""

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        state.values[HELD + seat] = move.arguments[0]
        answer_summons(state, seat)
        return None

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Read {}", self._card_label(state, move))

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("{} takes {}.", state.labels[seat], self._card_name(state, move))

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return _stakes_of_entering(state, seat, move)


class StandBack(MissionAction):
    """Enter without taking a card. One who could take none is not asked."""

    verb = "wait"
    reads_env = False

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if not house_of(state).may_stand_back:
            return because(
                "Agents enter in seat order: first {} takes a card with `read`.", state.labels[seat]
            )
        if summons := summons_of(state, seat):
            return _sent_to(state, seat, summons)
        cards = tuple(READ.candidates(state, env, seat))
        return None if state.total(_can_be_read, cards, seat) else because("No card is left to take.")

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return None

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Take no card, and stand by")

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("{} stands by.", state.labels[seat])

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return _stakes_of_entering(state, seat, move)


def _stakes_of_entering(state: State, seat: int, move: Move) -> Stakes:
    """Nobody reads until the last agent who can take a card has chosen."""
    agents = present(state)
    taken = () if house_of(state).sharing else move.arguments
    later = agents[agents.index(seat) + 1 :]
    choices = (one for other in later for one in READ.moves(state, (other, PUBLIC), other))
    return Stakes(is_final=all(one.arguments == taken for one in choices))


def _can_be_read(state: State, move: Move, seat: int) -> bool:
    return not READ.obstacle(state, (seat, PUBLIC), seat, move)


@words.action("explore CARD")
class Explore(_TakeCard):
    """Return your card and take another, for a price. A free exploration is used first."""

    price = 1
    has_a_house_price = True

    def _is_free(self, state: State, seat: int) -> bool:
        return bool(state.values[FREE_EXPLORATION + seat] or summons_of(state, seat))

    def cost_to(self, state: State, seat: int) -> MovePrice:
        return MovePrice(self.verb) if self._is_free(state, seat) else self.cost(house_of(state))

    def cannot_pay(self, state: State, seat: int) -> bool:
        return super().cannot_pay(state, seat) and not self._is_free(state, seat)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return_card(state, seat)
        state.spawn(seat, _EXPLORE, (seat, TELLABLE, move.arguments[0]))
        return AGAIN

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        price = self.cost_to(state, seat).worded(state.tr)
        return state.tr("Explore {} ({})", self._card_label(state, move), price)

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        price = self.cost_to(state, seat).worded(state.tr)
        return state.tr("{} explores {} ({}).", state.labels[seat], self._card_name(state, move), price)

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        return tr("**Explore** ({}): return your card and take another.", self.cost(house).worded(tr))


@words.action("wait")
class Wait(MissionAction):
    """Return your card and stand by, to support or give."""

    reads_env = False

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return (
            None if state.values[HELD + seat] else because("{} is already standing by.", state.labels[seat])
        )

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return_card(state, seat)
        return AGAIN

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Return the card and stand by")

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("{} stands by.", state.labels[seat])

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_final=False)

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        if house.has("support"):
            return tr("**Stand by:** return your card; now you can support.")
        return tr("**Stand by:** return your card.")


@words.action("leave")
class Leave(ForTheGroup):
    """End the visit. Nobody may hold a card."""

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        for other in range(len(state.seats)):
            if other in state.stacks or (state.fact(_has_a_card, other) and not state.values[AWAY + other]):
                return because("{}", lambda tr: _why_not_leave(state))
        for other in () if mission_of(state).summons is None else range(len(state.seats)):
            if (summons := summons_of(state, other)) and not state.values[AWAY + other]:
                return _sent_to(state, other, summons)
        return because("{}", lambda tr: _why_not_leave(state)) if state.fact(is_trapped) else None

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return None

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Leave, with the whole group")

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("{} calls for the group to leave.", state.labels[seat])

    def sets_something_off(self, state: State) -> bool:
        return bool(react(state, "round_end", None, None))

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        is_ready = not _has_a_card(state, seat) or is_trapped(state)
        return self.candidates(state, env, seat) if is_ready else ()

    def rule(self, tr: Phrasebook) -> str:
        return tr("When nobody holds a card, the group may leave.")


def is_trapped(state: State) -> bool:
    stay = _location(state).stay
    return stay is not None and not stay.condition(state, aloud(state))


def _why_not_leave(state: State) -> str:
    if (stay := _location(state).stay) and is_trapped(state):
        return state.tr("There is no way out yet. {}", stay.sign(state, aloud(state)))
    busy = [
        state.labels[seat] for seat in in_order(state) if _has_a_card(state, seat) or seat in state.stacks
    ]
    if len(busy) == 1:
        return state.tr("The group can only leave when everyone stands by, and {} does not.", *busy)
    return state.tr("The group can only leave when everyone stands by, and {} do not.", state.tr.listed(busy))


def _act(state: State, seat: int, call: Call) -> Result:
    state.spawn(seat, _ACTION, (seat, PUBLIC, call))
    return AGAIN


class CheckOnACard(TakeCheck):
    reads_env = False

    def offered(self, state: State, env: Env, seat: int) -> dict[Move, Approach]:
        return approaches(state.seats[seat], state.members(OFFERS + seat, OFFERED_TO_ALL))

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if mission_of(state).has_usual_visits:
            return None
        summons = summons_of(state, seat)
        return _sent_to(state, seat, summons) if summons else super().bar(state, env, seat)

    def approach(self, state: State, env: Env, seat: int, move: Move) -> Approach:
        approach = self.offered(state, env, seat)[move]
        if mission_of(state).house is USUAL or _is_own(state, seat, approach):
            return approach
        return approach._replace(is_of_the_card=False)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        approach = self.approach(state, env, seat, move)
        # The card's checks are alternatives, so one try ends them all.
        if approach.check.once and _is_own(state, seat, approach):
            for holder in (seat, *companions(state, seat)):
                state.values[OFFERS + holder] = ()
        elif approach.check.once:
            state.values[OFFERED_TO_ALL] = ()
        return _act(state, seat, approach.begin(seat))

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        label = super().label(state, env, seat, move)
        return state.tr("{} — already passed", label) if move in self.passed(state, seat) else label

    def passed(self, state: State, seat: int) -> list[Move]:
        """Those that stay on offer although they have just been passed."""
        won = [result.check for result in state.values[PASSED : PASSED + len(state.seats)] if result]
        return [one for one, approach in self.offered(state, (), seat).items() if approach.check in won]

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        return tr("**Check** ({}): try a check on your card.", self.cost(house).worded(tr))


def _is_own(state: State, seat: int, approach: Approach) -> bool:
    return (approach.check, approach.env) in state.values[OFFERS + seat]


class _UseOnAVisit(UseSomething):
    def then(self, state: State, env: Env, seat: int, call: Call) -> Result:
        return _act(state, seat, call)

    def rule(self, tr: Phrasebook) -> str:
        return tr("**Use** an item or a power: it costs only what it says.")


class GiveOnAVisit(Give):
    price = 1
    has_a_house_price = True

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if state.values[HELD + seat]:
            return because("Giving needs standing by: first return your card.")
        return super().bar(state, env, seat)

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        is_missed = holdings(state).carried[seat] and is_offered(ACTION_STEP, self.verb, house_of(state))
        return (move(state.seats[seat], self.verb),) if is_missed and self.bar(state, env, seat) else ()

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        house = mission_of(state).house
        flow = _GIVE_THEN_PAY if house is not USUAL and self.cost(house).what else _GIVE
        state.spawn(seat, flow, (seat, PUBLIC, move))
        return AGAIN

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        return tr("**Give** ({}): while you stand by, hand things to one agent.", self.cost(house).worded(tr))


class _Enter(Menu):
    """An agent who is left without a card stands by."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        """The same as asking both actions, with one look at the cards."""
        seat = env[YOU]
        cards = READ.moves(state, env, seat)
        if cards and mission_of(state).house.may_stand_back and not summons_of(state, seat):
            return (*cards, move(state.seats[seat], StandBack.verb))
        return cards

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Which card do you take? It is free.")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} is choosing a card.", state.labels[seat])

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        return state.tr(
            "Agents enter in seat order: first {} takes a card with `read`.", state.labels[env[YOU]]
        )


def _idle_among(state: State, agents: Seats) -> Seats:
    for seat in agents if len(state.stacks) > 1 else ():
        if seat in state.stacks:
            agents = all_but(agents, seat)
    return agents


class ActionStep(Menu):
    """Any agent may act next, unless their own card still has a question for them."""

    def actors(self, state: State, env: Env) -> Seats:
        return () if state.values[LEAVING] else _idle_among(state, present(state))

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        """The same as asking every action for every agent, but for those that have nothing to offer."""
        mission: Any = state.rules  # a call would cost more than most of this
        values, summons = state.values, mission.summons
        if len(self.actions) != len(_OF_A_VISIT) or (summons and any(values[summons : summons + MOST_SEATS])):
            return super().moves(state, env)
        all_stand_by = len(state.stacks) == 1
        agents = present(state)
        actors = () if values[LEAVING] else agents if all_stand_by else _idle_among(state, agents)
        if not actors:
            return ()
        moves: list[Move] = []
        sharing, can_bar = mission.house.sharing, mission.a_price_can_bar
        listings, things = _listings(state, sharing=sharing), holdings(state)
        for seat in actors:
            has_offers = values[OFFERS + seat] or values[OFFERED_TO_ALL]
            if has_offers and not (can_bar and CHECK.bar(state, env, seat)):
                moves += CHECK.offered(state, env, seat)
            name, card = state.seats[seat], values[HELD + seat]
            key = (name, card) if sharing else name
            if key not in listings:
                listings[key] = _Listing(*_choices(state, seat), {}, [])
            listing = listings[key]
            if not (can_bar and EXPLORE.bar(state, env, seat)):
                shut = listing.shut.of(state, seat) if listing.shut else ()
                if shut not in listing.exploring:
                    listing.exploring[shut] = _taking(name, EXPLORE.verb, listing.names, shut)
                moves += listing.exploring[shut]
            if things.means[seat]:
                moves += USE.moves_among(state, env, seat, things.means[seat])
            if card:
                if not listing.waiting:
                    listing.waiting += WAIT.moves(state, env, seat)
                moves += listing.waiting
                all_stand_by = False
            elif things.carried[seat]:
                moves += GIVE.moves_among(state, env, seat, things.carried[seat], agents)
        if all_stand_by:
            # A seed's random game hangs on the order. Under house rules, leaving is with its seat's moves.
            is_usual = mission.has_usual_visits
            at = len(moves) if is_usual else [one.seat for one in moves].count(state.seats[actors[0]])
            moves[at:at] = LEAVE.moves(state, env, actors[0])
        return moves

    def surely_has_a_move(self, state: State, env: Env) -> bool:
        actors = self.actors(state, env) if len(self.actions) == len(_OF_A_VISIT) else ()
        for seat in actors:
            if not WAIT.bar(state, env, seat):
                return True
        return bool(actors and LEAVE.moves(state, env, actors[0]))

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Anyone may act.")

    def status(self, state: State, env: Env, seat: int) -> str:
        if card := state.values[HELD + seat]:
            return state.tr("{} holds card {}.", state.labels[seat], card)
        return state.tr("{} stands by.", state.labels[seat])

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        if state.values[LEAVING]:
            return state.tr("The group is on its way out, once the cards in hand are dealt with.")
        if move.verb == "read":
            return state.tr("`read` is for entering. Now it is `explore`.")
        if move.verb in ("go", "next") or (move.verb == "update" and house_of(state).has("vortex")):
            return state.tr(
                "That comes after the group has left this location: everyone waits, then `leave`."
            )
        return None


def _read(state: State, env: Env) -> Result:
    """The card may be gone by now: an earlier reader's instructions come first."""
    card = state.values[HERE].card_at(state, state.values[HELD + env[YOU]])
    if card is None:
        return None
    title = card.title or state.tr("Card {}", card.name)
    state.announce(title, env, card.illustration or card.picture, card.sound, card.body.name)
    state.values[PASSED + env[YOU]] = False
    return card.body, env[:LOCALS]


def _pay_to_explore(state: State, env: Env) -> Result:
    if mission_of(state).summons and summons_of(state, env[YOU]):
        answer_summons(state, env[YOU])
        return None
    if not state.values[FREE_EXPLORATION + env[YOU]]:
        return charge(state, env[YOU], EXPLORE)
    state.values[FREE_EXPLORATION + env[YOU]] = False
    return None


def read_at_once(state: State, seat: int) -> None:
    """On a copy: have an agent who has entered follow their card without waiting for the others."""
    state.spawn(seat, _READ, (seat, TELLABLE))
    state.settle()


def _take_card(state: State, env: Env) -> Result:
    seat, secrecy, name = env
    state.values[HELD + seat] = name
    return Jump(_READ, (seat, secrecy))


def pay_to_give(state: State, env: Env) -> Result:
    return charge(state, env[YOU], GIVE)


def _hand_over(state: State, env: Env) -> None:
    _, _, gift = env
    hand_over(state, gift)


def read_first_card(state: State, env: Env) -> Result:
    first = _location(state).first
    if first and ((picture := first.illustration or first.picture) or first.sound):
        state.announce(
            state.tr("Card {}", first.name), (env[YOU], PUBLIC), picture, first.sound, first.body.name
        )
    return (first.body, aloud(state)) if first else None


def enter(state: State, env: Env) -> Result:
    """Instructions wait until everyone has entered. Each position is counted from the captain."""
    positions = [(*env[:LOCALS], position) for position in range(len(state.seats))]
    return [*[(_TURN_TO_ENTER, one) for one in positions], *[(_TURN_TO_READ, one) for one in positions]]


def _turn_to_enter(state: State, env: Env) -> Result:
    _, _, position = env
    seat = in_order(state)[position]
    state.values[FREE_EXPLORATION + seat] = position < allowance(state).free_explorers
    return None if state.values[LEAVING] or state.values[AWAY + seat] else Jump(_ENTER, (seat, PUBLIC))


def _turn_to_read(state: State, env: Env) -> Result:
    _, _, position = env
    seat = in_order(state)[position]
    if state.values[AWAY + seat] or not state.fact(_has_a_card, seat):
        return None
    state.spawn(seat, _READ, (seat, TELLABLE))
    return YIELD


READ, EXPLORE, CHECK, GIVE, WAIT, LEAVE = (
    ReadCard(),
    Explore(),
    CheckOnACard(),
    GiveOnAVisit(),
    Wait(),
    Leave(),
)
USE = _UseOnAVisit()
_OF_A_VISIT = CHECK, EXPLORE, USE, WAIT, GIVE, LEAVE
ACTION_STEP = ActionStep(*_OF_A_VISIT)

_ENTER = Flow("entering", _Enter(READ, StandBack()))
_TURN_TO_ENTER = Flow("entering", _turn_to_enter)
_TURN_TO_READ = Flow("entering", _turn_to_read)
_READ = Flow("reading", _read, finish_action)
_EXPLORE = Flow("exploring", _pay_to_explore, _take_card)
_GIVE = Flow("giving", pay_to_give, _hand_over, finish_action)
_GIVE_THEN_PAY = Flow("giving", _hand_over, pay_to_give, finish_action)  # a shortage may change the things
_ACTION = Flow("an action", make_call, finish_action)
