"""The race itself: its board, its seats and its variants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, ClassVar

from ..common.control import CONDITION, GROUP, for_each
from ..common.hands import OUT_OF_GAME, hand_of
from ..common.rivals import pick_one
from ..common.seats import count_seats
from ..kernel.actions import Action
from ..kernel.events import Secrecy
from ..kernel.flows import Env, Flow, Jump, Result
from ..kernel.phrasebook import Phrase, Printed, marked
from ..kernel.state import State
from ..kernel.things import STANDARD, Kind, Playable
from ..kernel.variables import MOST_SEATS
from ..spells.cards import deal_out
from ..words.fields import Fields
from ..words.slots import NUMBER, Cards, Expression, Interval, Many, OneOf, Reference, Whole
from ..words.vocabulary import NAMED, Lookup, Objection, Vocabulary
from .cancelling import CANCEL
from .dice import SIDES, lowest_roller
from .disguise import deal_anew
from .figures import DESERT, EXILE, LONGEST_BANISHMENT, OUT, PLACE, START, in_game
from .rules import DEFAULTS, USUAL_PLAYERS, RaceRules
from .track import FIELD, RACE, TIPS
from .turns import MOST_ROUNDS, ROUND

if TYPE_CHECKING:
    from .board import Board

words = Vocabulary()

SEATS = ("North", "East", "South", "West", "Zenith", "Nadir", "Dawn", "Dusk")
_LONGEST_LINE = 20  # of variants of variants


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    whole, line = node, [node.name]
    while "base" in whole:
        if whole.text("base") in line:
            yield Objection("", f"`{node.name}` is like itself", "let one race of the circle stand alone")
            return
        if len(line) > _LONGEST_LINE:
            message = f"a race may be {_LONGEST_LINE} `like`s away from one that stands alone"
            yield Objection("", message, "make it like an earlier one")
            return
        if (base := lookup(whole.text("base"))) is None:
            return
        line.append(whole.text("base"))
        whole = whole.lacking("base").over(base)
    for key in ("ring", "without"):
        if node.numbers(key):
            yield Objection(key, "a number cannot stand here by itself", "for several, write `2 x NAME`")
            return
    for name in node.names("dealt_out"):
        if (deck := lookup(name)) and deck.numbers("cards"):
            yield Objection(
                "dealt_out", f"`{name}` is a deck of numbers, which no hand holds", "name its cards"
            )
    low, high = whole.numbers("players") or (USUAL_PLAYERS[0], USUAL_PLAYERS[-1])
    if not 1 <= low <= high <= MOST_SEATS:
        yield Objection("players", f"a race has 1 to {MOST_SEATS} players", "as in `players: 2..4`")
    elif "teams" in whole and len(whole.numbers("teams")) != high:
        yield Objection("teams", f"each of the {high} seats needs a team", "as in `teams: 1, 2, 1, 2`")
    if "ring" not in whole:
        yield Objection(
            "", f"the race `{node.name}` has no `ring`", "list its fields, as in `ring: gate, 9 x road`"
        )
    elif None not in (ring := [lookup(str(name)) for name in whole.cards("ring")]):
        yield from _audit_pentagram(whole, sum(bool(one and one.is_on("transfer")) for one in ring))


def _audit_pentagram(race: Fields, gates: int) -> Iterator[Objection]:
    if "pentagram" not in race:
        if gates:
            hint = "add `pentagram: tip, outer, crossing, inner`"
            yield Objection("ring", "the ring has transfer fields, but there is no pentagram", hint)
    elif len(race.names("pentagram")) != 4:
        yield Objection(
            "pentagram", "a pentagram is made of four fields", "write `tip, outer, crossing, inner`"
        )
    elif gates != TIPS:
        message = f"the ring needs {TIPS} transfer fields, one before each tip, but has {gates}"
        yield Objection("ring", message, "a field is one if it has `transfer: yes`")


def _lay_out(state: State, env: Env) -> Result:
    race = state.rules_as(Race)
    for card in race.without:
        if card.fetch(state):
            card.add_to(state, OUT_OF_GAME)
    state.announce(race.label, env, about=race.name)
    return race.prologue


def _deal_out(state: State, env: Env) -> Result:
    return [call for deck in state.rules_as(Race).dealt_out for call in deal_out(state, deck)] or None


def _equip(state: State, env: Env) -> Result:
    setup = state.rules_as(Race).setup
    return for_each(range(len(state.seats)), setup, env) if setup else None


@words.declaration(
    "race <name> [<title>] [like <base>]",
    {**NAMED, "base": Reference("race")},
    holds=("race",),
    opens=RACE,
    audit=_audit,
)
@dataclass(eq=False, kw_only=True, repr=False)
class Race(RaceRules):
    """A race. One that is `like` another is its variant, and has whatever it does not say itself."""

    kind: ClassVar = Kind("race", ("playable", "open seats"), must_be_used=False)
    system: ClassVar = "races"
    opening: ClassVar = Flow("the set-up", _lay_out, _deal_out, _equip, lambda state, env: Jump(ROUND, env))
    resumption: ClassVar = ROUND

    @cached_property
    def _taken(self) -> set[str]:
        return {*self._content.things, "you", GROUP}

    @property
    def player_counts(self) -> range:
        return self.players

    def parts(self) -> Sequence[Playable]:
        return self.variants

    def seat(self, party: Sequence[str], players: int | None) -> tuple[str, ...]:
        count = count_seats(self, party, players, self.players[0], self._taken)
        return tuple(party) or tuple(name + "_" * (name in self._taken) for name in SEATS[:count])

    def active(self, state: State) -> Sequence[int]:
        return in_game(state)

    def side(self, state: State, seat: int) -> Sequence[int]:
        if not self.teams:
            return (seat,)
        return tuple(other for other in range(len(state.seats)) if self.teams[other] == self.teams[seat])

    def is_in_reach(self, state: State, seat: int) -> bool:
        return bool(state.values[PLACE + seat] >= START)

    def single_out(self, state: State, seats: Sequence[int], then: Flow, env: Env) -> Result:
        """The player picks one in the pentagram. Failing that, the ring rolls; and then the desert."""
        if inside := [seat for seat in seats if state.values[PLACE + seat] >= self.track.ring_length]:
            return pick_one(inside, then, env)
        return lowest_roller(
            state, [seat for seat in seats if self.is_in_reach(state, seat)] or seats, then, env
        )

    def secrecy_of_hands(self) -> Secrecy:
        return self.secrecy

    def board(self, state: State, seat: int | None) -> Board:
        from .board import board  # a compiler does not wait for its import

        return board(state, seat)

    @property
    def interruptions(self) -> Mapping[str, Action]:
        return {CANCEL.verb: CANCEL}

    def refusal(self, state: State, seat: int) -> str | None:
        told = {DESERT: marked("{} is in the desert."), OUT: marked("{} is out of the game.")}
        place = state.values[PLACE + seat]
        return state.tr(told[place], state.labels[seat]) if place in told else None

    def disguise(self, state: State, seat: int, rng: Random) -> None:
        for deck in self.decks if self.secrecy else ():
            deal_anew(state, seat, deck, rng)

    def facts(self, state: State) -> Iterator[str]:
        for seat, name in enumerate(state.seats):
            held = Counter(card for card in hand_of(state, seat) if not str(card).startswith(STANDARD))
            cards = [f"{name} has {count} {card}" for card, count in held.items()]
            yield " and ".join([f"{name}.place == {state.values[PLACE + seat]}", *cards])
        yield from (f"{name} in winners" for name in (state.outcome.winners if state.outcome else ()))

    def setting(self, state: State) -> Sequence[str]:
        return [one.name for one in self.track.fields]

    def trimmed(self, state: State, setting: Sequence[object]) -> Iterator[str]:
        """A place is a number, which means another field once the board before it has been edited."""
        if state.rules is not self or not setting:
            return
        fields = self.setting(state)
        for seat, name in enumerate(state.seats):
            place = state.values[PLACE + seat]
            if place > START and list(setting[: place + 1]) != fields[: place + 1]:
                yield state.tr(
                    "The board has changed: {} would stand on field {}, now `{}`.", name, place, fields[place]
                )

    def faults(self, state: State) -> Iterator[str]:
        for seat, name in enumerate(state.seats) if state.rules is self else ():
            if (state.values[PLACE + seat] == DESERT) != (state.values[EXILE + seat] > 0):
                yield f"{name} is in the desert with no time to serve, or the other way round"


def _with_a_default(name: str, slot: Whole, help: str, *, printed: Printed) -> None:
    words.field("race", name, slot, f"{help} The default is {DEFAULTS[name]}.", printed=printed)


_FIELD = Reference(FIELD)
words.field(
    "race", "ring", Cards(_FIELD), "Its fields, clockwise from the start, as in `5 x (gate, road, well)`."
)
words.field(
    "race",
    "pentagram",
    Many(_FIELD, distinct=False),
    "Its fields: tip, outer stretch, crossing, inner stretch.",
)
words.field(
    "race",
    "players",
    Interval(),
    f"How many can play. The default is `{USUAL_PLAYERS[0]}..{USUAL_PLAYERS[-1]}`.",
    printed="For {players} players.",
)
_with_a_default(
    "ring_die",
    SIDES,
    "The sides of the die for the ring.",
    printed="The ring’s die is a d{ring_die}.",
)
_with_a_default(
    "pentagram_die",
    SIDES,
    "The sides of the die for the pentagram.",
    printed="The pentagram’s die is a d{pentagram_die}.",
)
_with_a_default(
    "rounds",
    Whole(1, MOST_ROUNDS),
    "The round limit.",
    printed=Phrase(
        "The game ends after {rounds} round.", "The game ends after {rounds} rounds.", counts="rounds"
    ),
)
words.field(
    "race",
    "standing",
    Expression(NUMBER),
    "The highest wins at the round limit. The default is `you.invoked`.",
    printed="At the round limit, compare {standing}.",
)
words.field(
    "race",
    "worth",
    Expression(NUMBER),
    "What bots strive for. Otherwise the standing, prizes, cards and counters.",
)
_with_a_default(
    "banishment",
    Whole(1, LONGEST_BANISHMENT),
    "The turns that the desert costs.",
    printed=Phrase(
        "The desert costs {banishment} turn.", "The desert costs {banishment} turns.", counts="banishment"
    ),
)
words.field(
    "race",
    "release",
    CONDITION["condition"],
    "Whoever meets this leaves the desert on their next turn.",
    printed="You leave it after one turn if {release}.",
)
words.field(
    "race",
    "hands",
    OneOf(("open", "hidden")),
    "Cards in hand are `open` (the default) or `hidden`.",
    printed={"open": "Hands lie open.", "hidden": "Hands are hidden. Show a card when you use it."},
)
words.field(
    "race",
    "teams",
    Many(Whole(1, MOST_SEATS), distinct=False),
    "A team for each seat, as in `1, 2, 1, 2`.",
    printed="In seat order, the players are in the teams {teams}. Partners win together, and are no rivals.",
)
words.field(
    "race",
    "without",
    Cards(Reference("card"), least=0),
    "Cards taken out before play. `0 x blank` takes none.",
    printed="Take out of the game: {without}.",
)
words.field(
    "race",
    "dealt_out",
    Many(Reference("deck")),
    "Decks that are dealt round the table to the last card, before `setup`. No `limit:` holds for that.",
    printed="Deal out all of {dealt_out}, a card each in turn. Keep them all, whatever their limits.",
)
words.passage("race", "prologue", "Read aloud at the start.")
words.passage(
    "race", "setup", "Run for each player at the start.", printed="At the start, each player does this:"
)
words.passage(
    "race",
    "escape",
    "Run for whoever leaves the desert early by `release`, as to show the card that frees them.",
    printed="When you leave it early:",
)
words.passage(
    "race",
    "lap",
    "Run for whoever rolls past the start field, or onto it, before they land.",
    printed="When you roll past the start or onto it, before you land:",
)
