"""The words, the move and the turn."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from questwright.runtime.common.seats import count_seats
from questwright.runtime.kernel.actions import Action, Menu, because
from questwright.runtime.kernel.events import PUBLIC
from questwright.runtime.kernel.flows import Flow, Jump
from questwright.runtime.kernel.moves import move
from questwright.runtime.kernel.phrasebook import Phrase
from questwright.runtime.kernel.state import Outcome
from questwright.runtime.kernel.things import Kind, Playable
from questwright.runtime.kernel.variables import is_seat, whole
from questwright.runtime.words.slots import NUMBER, Whole
from questwright.runtime.words.vocabulary import Vocabulary

words = Vocabulary(contexts={"heap": "at a heap"})

MOST = 30


class Board(NamedTuple):
    title: str
    pebbles: int


@words.action("grab N")
class Grab(Action):
    """Take pebbles from the heap."""

    def candidates(self, state, env, seat):
        return [move(state.seats[seat], self.verb, count + 1) for count in range(pebbles(state, env))]

    def obstacle(self, state, env, seat, move):
        handful = state.rules.handful
        return because("A hand holds {}.", handful) if move.arguments[0] > handful else None

    def perform(self, state, env, seat, move):
        state.values[state.rules.left] -= move.arguments[0]
        state.note("{} grabs {}.", state.labels[seat], move.arguments[0])
        if not pebbles(state, env):
            return state.finish(Outcome("", state.tr("The last pebble"), True, winners=(move.seat,)))
        state.values[state.rules.mover] = (seat + 1) % len(state.seats)
        return state.rules.afterwards and (state.rules.afterwards, (seat, PUBLIC))

    def label(self, state, env, seat, move):
        return state.tr.plural("Grab {} pebble", "Grab {} pebbles", move.arguments[0])

    def rule(self, tr):
        return tr("**Grab** up to a handful. Whoever takes the last pebble wins.")


class Turn(Menu):
    def actors(self, state, env):
        return (state.values[state.rules.mover],)

    def prompt(self, state, env):
        return state.tr("How many do you take?")


MENU = Turn(Grab())
TURN = Flow("a turn", lambda state, env: state.come_to_rest(), MENU, lambda state, env: Jump(TURN, env))


@words.declaration("heap <name> [<title>]", holds=("heap",), opens=("heap",))
@dataclass(eq=False, kw_only=True, repr=False)
class Heap(Playable):
    """A heap of pebbles."""

    kind: ClassVar = Kind("heap", ("playable", "open seats"), must_be_used=False)
    system: ClassVar = "pebbles"
    opening: ClassVar = TURN
    resumption: ClassVar = TURN
    player_counts: ClassVar = range(2, 4)
    size: int
    handful: int = 2
    afterwards: Flow | None = None

    def prepare(self, content):
        self.left = content.variables.one(f"pebbles of {self.name}", self.size, whole(0, MOST))
        self.mover = content.variables.one(f"mover at {self.name}", 0, is_seat)

    def seat(self, party, players):
        count = count_seats(self, party, players, usual=2)
        return tuple(party) or ("Ann", "Ben", "Cy")[:count]

    def board(self, state, seat):
        return Board(self.label, state.values[self.left])


words.field("heap", "size", Whole(1, MOST), "The pebbles at the start.", required=True)
words.field("heap", "handful", Whole(1, MOST), "The most for one turn.", printed="A handful is {handful}.")
words.passage("heap", "afterwards", "Run after each turn.", printed="After each turn:")


@words.instruction(
    "spill <count>",
    {"count": Whole(1, MOST)},
    where=("heap",),
    printed=Phrase("Add {count} pebble.", "Add {count} pebbles."),
)
def spill(count):
    """Add pebbles to the heap."""

    def step(state, env):
        state.values[state.rules.left] = min(MOST, pebbles(state, env) + count)

    return step


@words.value("pebbles", NUMBER, where=("heap",), printed="the pebbles left")
def pebbles(state, env):
    """How many are left."""
    return state.values[state.rules.left]
