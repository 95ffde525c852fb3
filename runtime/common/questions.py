"""Choices that content puts to a player."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernel import flows
from ..kernel.flows import YOU, Env, Flow, Getter, Question, Result
from ..kernel.moves import Move, Quoted, move
from ..kernel.state import State
from ..kernel.text import folded, listed, unstyled
from ..words.expressions import label
from ..words.slots import ANY, LIST_OF, Expression, Local, Wording
from ..words.vocabulary import Body, Vocabulary
from .control import CONDITION
from .prices import PRICE, Cost, Way

words = Vocabulary()
words.verb("yes", "Accept what a `may` offers.")
words.verb("no", "Decline an offer or a riddle.")
words.verb('pick "OPTION"', "Choose an option, or one of a list.")

OFFER = {"text": Wording(), "price": PRICE, **CONDITION}


class Personal(Question):
    """Asked by a text, of its reader, while the others play on."""

    patient = True
    private = True


@words.instruction("may <text> [for <price>] [shared]", OFFER, holds=("else",), body=Body.INLINE)
@dataclass(eq=False)
class May(Personal):
    """The player chooses whether the block happens. One who cannot pay is not asked."""

    text: flows.Wording
    body: Flow
    price: tuple[Way, ...] = ()
    shared: bool = False
    otherwise: Flow | None = None

    def __post_init__(self) -> None:
        self.cost = Cost(self.price, self.shared)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat = state.seats[env[YOU]]
        return (move(seat, "yes"), move(seat, "no")) if self.cost.can_pay(state, env[YOU]) else ()

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return self.cost.then(self.body, env) if move.verb == "yes" else self.otherwise

    def unanswered(self, state: State, env: Env) -> Result:
        return self.otherwise

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) + self.cost.suffix()

    def label(self, state: State, env: Env, move: Move) -> str:
        return move.verb.capitalize()


@words.part(
    "option <text> [for <price>] [shared] [if <condition>]",
    OFFER,
    where=("choose",),
    into="options",
    many=True,
    required=True,
    distinct="text",
    body=Body.INLINE,
)
@dataclass(eq=False)
class Option:
    """One thing to choose. It is offered if its condition holds and its price can be paid."""

    text: flows.Wording
    body: Flow
    price: tuple[Way, ...] = ()
    shared: bool = False
    condition: Getter | None = None

    def __post_init__(self) -> None:
        self.cost = Cost(self.price, self.shared)

    def is_open(self, state: State, env: Env) -> bool:
        return (self.condition is None or self.condition(state, env)) and self.cost.can_pay(state, env[YOU])


@words.instruction("choose [<text>]", OFFER, holds=("choose",))
@dataclass(eq=False)
class Choose(Personal):
    """The player picks one of the options. If none is open, nothing happens."""

    options: tuple[Option, ...]
    text: flows.Wording | None = None

    def _open(self, state: State, env: Env) -> dict[Move, Option]:
        seat = state.seats[env[YOU]]
        offered: dict[Move, Option] = {}
        for option in self.options:
            if option.is_open(state, env):
                offered.setdefault(Move(seat, "pick", (Quoted(unstyled(option.text(state, env))),)), option)
        return offered

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return list(self._open(state, env))

    def answer(self, state: State, env: Env, move: Move) -> Result:
        option = self._open(state, env)[move]
        return option.cost.then(option.body, env)

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) if self.text else "What do you do?"

    def label(self, state: State, env: Env, move: Move) -> str:
        return f"{move.arguments[0]}{self._open(state, env)[move].cost.suffix()}"

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        """An option's words, typed without the quotes."""
        typed = folded("".join(map(str, move.arguments)))
        fits = (one for one in self.moves(state, env) if one.folded() == (move.verb, typed))
        return next((one for one in fits if one.seat == move.seat), None)

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        if move.verb != "pick" or move.seat != state.seats[env[YOU]]:
            return None
        texts = (f'"{one.arguments[0]}"' for one in self.moves(state, env))
        return f"That is not on offer. You can pick {listed(texts, 'or')}."


@words.instruction(
    "pick <one> from <list> [<text>]",
    {"one": Local("list"), "list": Expression(LIST_OF + ANY), "text": Wording()},
    body=Body.INLINE,
)
@dataclass(eq=False)
class Pick(Personal):
    """The player picks one of a list, such as `others` or `you.items`. The block knows it as ONE."""

    list: Getter
    body: Flow
    text: flows.Wording | None = None

    def _open(self, state: State, env: Env) -> dict[Move, object]:
        seat = state.seats[env[YOU]]
        return {move(seat, "pick", item): item for item in self.list(state, env)}

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return tuple(self._open(state, env))

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return self.body, (*env, self._open(state, env)[move])

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) if self.text else "Which one?"

    def label(self, state: State, env: Env, move: Move) -> str:
        return label(state, move.arguments[0])
