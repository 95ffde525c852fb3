"""Choices that content puts to a player."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from ..kernel import flows
from ..kernel.actions import Reason
from ..kernel.errors import ContentError
from ..kernel.flows import SECRECY, YOU, Env, Flow, Getter, Question, Result
from ..kernel.moves import Argument, Barred, Move, Quoted, Stakes, move
from ..kernel.recall import RecalledFact
from ..kernel.state import State
from ..kernel.text import Prose, folded, unstyled
from ..words.operators import label
from ..words.slots import ANY, LIST_OF, Expression, Local, Wording
from ..words.vocabulary import Body, Vocabulary
from .control import CONDITION
from .prices import PRICE, Cost, WrittenWay

words = Vocabulary()
words.verb("yes", "Accept what a `may` offers.")
words.verb("no", "Decline an offer or a riddle.")
words.verb('pick "OPTION"', "Choose an option, or one of a list.")

OFFER = {"text": Wording(), "price": PRICE, **CONDITION}


class Personal(Question):
    """Asked by a text, of its reader, while the others play on."""

    patient = True
    private = True
    is_told = True

    def status(self, state: State, env: Env, seat: int) -> str:
        if env[SECRECY]:
            return state.tr("{} has a choice to make.", state.labels[seat])
        return state.tr("{} is asked: {}", state.labels[seat], self.prompt(state, env))


@words.instruction(
    "may <text> [for <price>] [shared]",
    OFFER,
    holds=("else",),
    body=Body.INLINE,
    printed="“{text}” If you wish[, pay {price}][{shared} between you]:",
)
@dataclass(eq=False)
class May(Personal):
    """The player chooses whether the block happens. One who cannot pay is not asked."""

    text: flows.Wording
    body: Flow
    price: tuple[WrittenWay, ...] = ()
    shared: bool = False
    otherwise: Flow | None = None

    def __post_init__(self) -> None:
        self.cost = Cost.of(self.price, self.shared)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat = state.seats[env[YOU]]
        return (
            (move(seat, "yes"), move(seat, "no")) if self.cost.at(state, env).can_pay(state, env[YOU]) else ()
        )

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return self.cost.at(state, env).then(self.body, env) if move.verb == "yes" else self.otherwise

    def unanswered(self, state: State, env: Env) -> Result:
        cost = self.cost.at(state, env)
        state.confide(env, "{} cannot pay {}, and is not asked.", state.labels[env[YOU]], cost.worded)
        return self.otherwise

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) + self.cost.at(state, env).suffix(state.tr)

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Yes") if move.verb == "yes" else state.tr("No")


@words.part(
    "option <text> [as <known_as>] [for <price>] [shared] [if <condition>]",
    {**OFFER, "known_as": Wording()},
    where=("choose",),
    into="options",
    many=True,
    required=True,
    distinct="text",
    body=Body.INLINE,
    printed="“{text}”[ — pay {price}][{shared} between you][, if {condition}]",
)
@dataclass(eq=False)
class Option:
    """One thing to choose. It is offered if its condition holds and its price can be paid. Moves, tests and
    saves know it by its text, or by what follows `as`."""

    text: flows.Wording
    body: Flow
    price: tuple[WrittenWay, ...] = ()
    shared: bool = False
    condition: Getter | None = None
    known_as: flows.Wording | None = None

    def __post_init__(self) -> None:
        self.cost = Cost.of(self.price, self.shared)

    def shown(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env))

    def is_open(self, state: State, env: Env) -> bool:
        if self.condition and not self.condition(state, env):
            return False
        return not self.price or self.cost.at(state, env).can_pay(state, env[YOU])

    def move(self, state: State, env: Env) -> Move:
        return _picking(state.seats[env[YOU]], (self.known_as or self.text)(state, env))

    def is_picked_by(self, state: State, env: Env, move: Move) -> bool:
        return self.is_open(state, env) and self.move(state, env) == move


@lru_cache(maxsize=1 << 12)
def _picking(seat: str, name: Prose) -> Move:
    return Move(seat, "pick", (Quoted(unstyled(name)),))


@words.instruction("choose [<text>]", OFFER, holds=("choose",), printed="[“{text}” ]Choose one:")
@dataclass(eq=False)
class Choose(Personal):
    """The player picks one of the options. If none is open, nothing happens."""

    options: tuple[Option, ...]
    text: flows.Wording | None = None

    def __post_init__(self) -> None:
        self._offer = RecalledFact(self._open)

    def _open(self, state: State, env: Env) -> dict[Move, Option]:
        offered: dict[Move, Option] = {}
        for option in state.each(self.options):
            if option.is_open(state, env):
                offered.setdefault(option.move(state, env), option)
        return offered

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        moves, aside = [*self._offer.of(state, env)], state.rules.at_choices
        if aside and moves:
            moves += aside.moves(state, env, env[YOU])
        return moves

    def allows(self, state: State, env: Env, move: Move) -> bool:
        """Of two open options that read alike, only the first can be picked."""
        if move.verb != "pick":
            return True
        earlier = self.options[: self.options.index(self._open(state, env)[move])]
        return not any(state.fact(option.is_picked_by, env, move) for option in earlier)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        if move.verb != "pick":
            result: Result = state.rules.at_choices.perform(state, env, env[YOU], move)
            return result
        option = self._offer.of(state, env)[move]
        return option.cost.at(state, env).then(option.body, env) if option.price else (option.body, env)

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) if self.text else state.tr("What do you do?")

    def label(self, state: State, env: Env, move: Move) -> str:
        if move.verb != "pick":
            return str(state.rules.at_choices.label(state, env, env[YOU], move))
        option = self._open(state, env)[move]
        return option.shown(state, env) + option.cost.at(state, env).suffix(state.tr)

    def stakes(self, state: State, env: Env, move: Move) -> Stakes:
        if move.verb == "pick":
            return Stakes()
        stakes: Stakes = state.rules.at_choices.stakes(state, env, env[YOU], move)
        return stakes

    def barred(self, state: State, env: Env, seat: int) -> Iterator[Barred]:
        """Those that lack only their price. A condition may be a secret of the story."""
        for option in self.options if seat == env[YOU] else ():
            if not option.is_open(state, env) and (not option.condition or option.condition(state, env)):
                reason = state.tr("You cannot pay {}.", option.cost.at(state, env).worded(state.tr))
                with suppress(ContentError):  # a text that is not on offer need not make sense
                    yield Barred(option.move(state, env), option.shown(state, env), reason)

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        """An option's name or the words shown for it, with or without the quotes."""
        if move.verb != "pick" or move.seat != state.seats[env[YOU]]:
            return None
        offered = self._open(state, env)
        known = {one.folded()[1]: one for one in offered}
        known |= {folded(option.shown(state, env)): one for one, option in offered.items()}
        return known.get(folded("".join(map(str, move.arguments))))

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        aside, is_asked = state.rules.at_choices, move.seat == state.seats[env[YOU]]
        if aside and move.verb == aside.verb and is_asked:
            reason: Reason | None = aside.refusal(state, env, env[YOU], move)
            return reason.worded(state.tr) if reason else None
        if move.verb != "pick" or not is_asked:
            return None
        texts = (f'"{option.shown(state, env)}"' for option in self._open(state, env).values())
        return state.tr("That is not on offer. You can pick {}.", state.tr.listed(texts, "or"))


@words.instruction(
    "pick <one> from <list> [<text>]",
    {"one": Local("list"), "list": Expression(LIST_OF + ANY), "text": Wording()},
    body=Body.INLINE,
    printed="[“{text}” ]Pick one of {list} as {one}:",
)
@dataclass(eq=False)
class Pick(Personal):
    """The player picks one of a list, such as `others` or `you.items`. The block knows it as ONE."""

    list: Getter
    body: Flow
    text: flows.Wording | None = None

    def _open(self, state: State, env: Env) -> dict[Move, object]:
        seat = state.seats[env[YOU]]
        return {Move(seat, "pick", (as_argument(state, item),)): item for item in self.list(state, env)}

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return tuple(self._open(state, env))

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return self.body, (*env, self._open(state, env)[move])

    def prompt(self, state: State, env: Env) -> str:
        return unstyled(self.text(state, env)) if self.text else state.tr("Which one?")

    def label(self, state: State, env: Env, move: Move) -> str:
        return label(state, move.arguments[0])


def as_argument(state: State, item: object) -> Argument:
    """A member of a list, in a form that can be typed and saved."""
    if type(item) is int or (isinstance(item, str) and (item.isidentifier() or item in state.content.things)):
        return item
    return Quoted(label(state, item))
