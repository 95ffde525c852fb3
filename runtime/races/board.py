"""What lies on the table in a race, as one seat sees it."""

from collections import Counter as Tally
from dataclasses import dataclass
from typing import Any

from ..common.control import recital
from ..common.counters import Counter
from ..common.hands import hand_of
from ..common.rivals import side_of
from ..kernel.events import PUBLIC
from ..kernel.state import State
from ..kernel.text import Run
from ..kernel.views import Choice, Exhibit, choice
from .cancelling import CANCEL
from .conditions import ClosedAction, closed_actions
from .figures import EXILE, OUT, PLACE, START
from .prizes import DORMANT, INVOKED, Prizes
from .rules import RaceRules
from .track import Track, TrackSpot
from .turns import MOVER, round_number


@dataclass(frozen=True)
class FieldKey:
    """A line of the board's key."""

    name: str
    title: str
    colour: str  # one of `COLOURS`, or empty
    mark: str
    about: str


@dataclass(frozen=True)
class Layout:
    """The printed board. It needs no game: see `layout_of`."""

    ring: tuple[TrackSpot, ...]  # clockwise from the start field
    pentagram: tuple[TrackSpot, ...]  # its 25 segments, or none
    tips: tuple[TrackSpot, ...]  # A to E, clockwise; a line runs from each to the next but one
    gates: tuple[TrackSpot, ...]  # the field of the ring before each tip
    key: tuple[FieldKey, ...]


@dataclass(frozen=True)
class Racer:
    name: str
    spot: int | None  # the number of a `TrackSpot`; `None` in the desert or out of the game
    whereabouts: str
    turns_in_desert: int  # at most
    is_out: bool
    partners: tuple[str, ...]
    counters: dict[str, int]
    dormant: tuple[str, ...]  # the titles of prizes
    invoked: tuple[str, ...]
    cards: tuple[Exhibit, ...]  # those that this seat may see
    backs: dict[str, int]  # those that it may not, by the title of their deck


@dataclass(frozen=True)
class Board:
    race: Exhibit
    layout: Layout
    round: int
    rounds: int
    mover: str | None
    racers: tuple[Racer, ...]
    decks: dict[str, int]  # the cards left, by title
    supply: dict[str, int]  # what is left of counters and prizes, by title
    counters: dict[str, int]
    spells: tuple[Exhibit, ...]
    closed: tuple[ClosedAction, ...]  # for this seat
    cancel: Choice | None  # while this seat can call off its action


def layout_of(track: Track) -> Layout:
    spots = {spot.number: spot for spot in track.spots}
    return Layout(
        ring=track.spots[: track.ring_length],
        pentagram=track.spots[track.ring_length :],
        tips=tuple(spots[tip] for tip in track.tips),
        gates=tuple(spots[track.across[tip]] for tip in track.tips),
        key=tuple(
            FieldKey(one.name, one.label, one.colour, one.mark or one.label[0].upper()[0], one.about)
            for one in dict.fromkeys(track.fields)
        ),
    )


def board(state: State, seat: int | None) -> Board:
    race, content = state.rules_as(RaceRules), state.content
    counters = [one for one in content.every(Counter) if one.title]
    return Board(
        race=Exhibit(race.name, race.label, recital(race.prologue, state, (0, PUBLIC))),
        layout=layout_of(race.track),
        round=round_number(state, ()),
        rounds=race.rounds,
        mover=None if state.outcome else state.seats[state.values[MOVER]],
        racers=tuple(_racer(state, one, seat, counters) for one in range(len(state.seats))),
        decks={deck.label: len(deck.pile.cards(state)) for deck in race.decks},
        supply={
            **{one.label: len(one.in_supply(state)) for one in content.every(Prizes)},
            **{
                one.title: one.supply - one.total(state)
                for one in counters
                if one.supply and not one.is_common
            },
        },
        counters={one.title: one.read(state, 0) for one in counters if one.is_common},
        spells=tuple(
            Exhibit(one.name, one.label, ((Run(one.recipe + one.price(state, seat or 0).suffix(state.tr)),),))
            for one in race.spells
        ),
        closed=()
        if seat is None or state.values[PLACE + seat] == OUT
        else tuple(closed_actions(state, seat)),
        cancel=None if seat is None else _cancel(state, seat),
    )


def _cancel(state: State, seat: int) -> Choice | None:
    return next((choice(state, move) for move in CANCEL.moves(state, (seat, PUBLIC), seat)), None)


def _racer(state: State, seat: int, viewer: int | None, counters: list[Counter]) -> Racer:
    values, race = state.values, state.rules_as(RaceRules)
    track, place = race.track, values[PLACE + seat]
    things: dict[Any, Any] = state.content.things
    hand = [things[name] for name in hand_of(state, seat)]
    seen, unseen = (hand, []) if seat == viewer or not race.secrecy else ([], hand)
    if place >= START:
        whereabouts = track.name(place, state.tr)
    else:
        whereabouts = state.tr("out of the game") if place == OUT else state.tr("in the desert")
    return Racer(
        name=state.seats[seat],
        spot=track.spot_at[place] if place >= START else None,
        whereabouts=whereabouts,
        turns_in_desert=values[EXILE + seat],
        is_out=place == OUT,
        partners=tuple(state.seats[other] for other in side_of(state, seat) if other != seat),
        counters={one.title: one.read(state, seat) for one in counters if not one.is_common},
        dormant=tuple(things[name].label for name in values[DORMANT + seat]),
        invoked=tuple(things[name].label for name in values[INVOKED + seat]),
        cards=tuple(
            Exhibit(card.name, card.label, recital(card.body, state, (seat, PUBLIC)), copies, card.picture)
            for card, copies in Tally(seen).items()
        ),
        # Sorted, since the order of a hand would give its cards away.
        backs=dict(sorted(Tally(card.decks[0].label for card in unseen).items())),
    )
