"""Rolling dice. However many fall together, they are one draw, over their distinct results."""

from collections.abc import Sequence
from dataclasses import InitVar, dataclass
from typing import NamedTuple

from ..kernel.errors import Place
from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import SECRECY, YOU, Draw, Env, Flow, Getter, Jump, Result
from ..kernel.moves import Argument, Move, move
from ..kernel.phrasebook import Phrasebook, marked
from ..kernel.piles import without
from ..kernel.state import State
from ..words.linker import Linker
from ..words.nodes import TypedNode
from ..words.slots import NUMBER, DieName, DieSymbol, Expression, Local, OneOf, Whole
from ..words.vocabulary import Body, Vocabulary
from .comparing import RollComparison
from .control import CONDITION
from .dice import Die, Keep, Shown, plain_die
from .prices import PRICE, Cost, WrittenWay
from .questions import Personal

words = Vocabulary()

_KEEPING = {
    "highest": marked("{} rolls {}, keeps the highest {} and gets {}."),
    "lowest": marked("{} rolls {}, keeps the lowest {} and gets {}."),
}


@words.part(
    "reroll <symbol> [for <price>] [if <condition>]",
    {"symbol": DieSymbol(), "price": PRICE, **CONDITION},
    where=("roll",),
    printed="[If {condition}: ]You may roll each die that shows {symbol} once more[, for {price} each].",
)
@dataclass(eq=False)
class Reroll:
    """Before the block runs, the player may roll each die that shows this symbol once more."""

    symbol: str
    price: tuple[WrittenWay, ...] = ()
    condition: Getter | None = None

    def __post_init__(self) -> None:
        self.cost = Cost.of(self.price)


_SLOTS = {
    "count": Expression(NUMBER),
    "die": DieName(),
    "end": OneOf(("highest", "lowest")),
    "kept": Whole(1, 10),
    "bonus": Expression(NUMBER),
    "tries": Whole(1, 100),
    "result": Local("die"),
}


@words.instruction(
    "roll [<count>] <die> [keep <end> <kept>] [plus <bonus>] [best of <tries>] [as <result>]",
    _SLOTS,
    holds=("roll",),
    body=Body.INLINE,
    printed="Roll {dice}[ and add {bonus}][ (the best of {tries} tries)][, and call it {result}]:",
)
@dataclass(eq=False)
class Roll:
    """Roll dice, as in `roll 2d6 + 1` or `roll wits fight_die`. The block knows their sum as `roll`, or the
    number of each symbol by its name. With `as`, it knows RESULT, or `RESULT.SYMBOL`."""

    die: Die | int
    body: Flow
    place: Place
    count: Getter | None = None
    end: str = ""
    kept: int = 0
    bonus: Getter | None = None
    tries: int = 1
    reroll: Reroll | None = None
    node: InitVar[TypedNode | None] = None  # if a writer has written it
    link: InitVar[Linker | None] = None

    def __post_init__(self, node: TypedNode | None, link: Linker | None) -> None:
        self.comparison = RollComparison(node, link) if node and link else None
        self.keep = Keep(self.end, self.kept) if self.end and self.kept else None
        self._pools: dict[int, _Dice] = {}  # by size, each as it is picked up

    def __call__(self, state: State, env: Env) -> Result:
        count = self.count(state, env) if self.count else 1
        if count not in self._pools:
            die = plain_die(self.die) if isinstance(self.die, int) else self.die
            if count < 1:
                return self.result(state, env, die.nothing)
            die.outcomes(count, self.keep, self.place)  # so that too many dice are this line's fault
            self._pools[count] = _Dice(self, die, count, self.tries)
        return _FALL, (env[YOU], env[SECRECY], env, self._pools[count])

    def result(self, state: State, env: Env, shown: Shown) -> tuple[Flow, Env]:
        return self.body, (*env, shown + self.bonus(state, env) if self.bonus else shown)


@words.instruction(
    "throw <result> on [<count>] <sides> [best of <tries>]",
    {**_SLOTS, "sides": DieName(takes_a_number=True), "result": Local("sides")},
    body=Body.INLINE,
    printed="Throw {dice}[, the best of {tries} tries][, as {result}]:",
)
def throw(
    sides: Die | int,
    body: Flow,
    place: Place,
    node: TypedNode,
    link: Linker,
    count: Getter | None = None,
    tries: int = 1,
) -> Roll:
    """The same as `roll`, with the name first. `on 6` is short for `on d6`."""
    return Roll(sides, body, place, count, tries=tries, node=node, link=link)


class _Dice(NamedTuple):
    """A roll under way."""

    roll: Roll
    die: Die
    size: int  # of the pool that is to fall
    tries: int
    shown: Shown = None  # by the best try, or by the dice that are left lying
    rerolls: int | None = None  # that are left, once the pool has fallen

    def called(self, tr: Phrasebook) -> str:
        return self.die.pool(self.size)


def _go_on(state: State, env: Env, dice: _Dice) -> Result:
    return Jump(_OFFER, (*env[:-1], dice)) if dice.rerolls else _finish(state, env, dice.shown)


def _finish(state: State, env: Env, shown: Shown) -> Result:
    _, _, its_env, dice = env
    body, inner = dice.roll.result(state, its_env, shown)
    return Jump(body, inner)


class _Fall(Draw):
    private = True

    def source(self, state: State, env: Env) -> str:
        dice: _Dice = env[-1]
        return dice.die.name

    def outcomes(self, state: State, env: Env) -> tuple[Argument, ...]:
        dice: _Dice = env[-1]
        if dice.size == 1 and not dice.die.symbols:
            return dice.die.faces
        return dice.die.outcomes(dice.size, dice.roll.keep)

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        """A test may give each die by itself, and symbols in any order."""
        dice: _Dice = env[-1]
        die, given = dice.die, move.arguments
        if (shown := die.shown_by(given)) is None:
            return None
        if not die.symbols and (len(given) != dice.size or not set(given) <= set(die.faces)):
            return None
        outcome = dice.roll.keep.sum_of(map(int, given)) if dice.roll.keep else die.written(shown)
        return move._replace(arguments=(outcome,)) if outcome in self.outcomes(state, env) else None

    def account(self, state: State, env: Env, move: Move) -> str:
        _, _, its_env, dice = env
        comparison: RollComparison | None = dice.roll.comparison
        if not comparison or dice.die.symbols or dice.roll.tries > 1:
            return ""
        return comparison.worded(state, (*its_env, dice.die.shown_by(move.arguments)))

    def answer(self, state: State, env: Env, move: Move) -> Result:
        dice: _Dice = env[-1]
        roll, die, size, tries, lying, rerolls = dice
        who, shown = state.labels[env[YOU]], die.shown_for(move.arguments)
        heard = env if env[SECRECY] == SECRET else (env[YOU], PUBLIC)  # other dice fall in the open
        if size == 1 and die.place is None:
            state.confide(heard, "{} rolls {}.", who, shown)
        elif roll.keep and roll.kept < size:
            state.confide(heard, _KEEPING[roll.end], who, die.pool(size), roll.kept, shown)
        else:
            told = (lambda tr: die.told(shown)) if die.symbols else shown
            state.confide(heard, "{} rolls {} and gets {}.", who, dice.called, told)
        if rerolls is not None:
            return _go_on(state, env, dice._replace(shown=die.joined(lying, shown)))
        if die.symbols:
            rerolls = shown.count(roll.reroll.symbol) if roll.reroll else 0
            return _go_on(state, env, _Dice(roll, die, 1, tries, shown, rerolls))
        best = shown if lying is None else max(lying, shown)
        if tries > 1 and best < min(size, roll.kept or size) * max(die.faces):
            return Jump(_FALL, (*env[:-1], dice._replace(tries=tries - 1, shown=best)))
        return _finish(state, env, best)


class _RollAgain(Personal):
    def _terms(self, state: State, env: Env) -> tuple[Reroll, Cost, Env]:
        _, _, its_env, dice = env
        inner = (*its_env, dice.shown)
        return dice.roll.reroll, dice.roll.reroll.cost.at(state, inner), inner

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        reroll, cost, inner = self._terms(state, env)
        if (reroll.condition and not reroll.condition(state, inner)) or not cost.can_pay(state, env[YOU]):
            return ()
        return move(state.seats[env[YOU]], "yes"), move(state.seats[env[YOU]], "no")

    def answer(self, state: State, env: Env, move: Move) -> Result:
        if move.verb == "no":
            return self.unanswered(state, env)
        (reroll, cost, _), dice = self._terms(state, env), env[-1]
        lying = dice._replace(shown=without(dice.shown, reroll.symbol), rerolls=dice.rerolls - 1)
        return cost.then(_FALL, (*env[:-1], lying))

    def unanswered(self, state: State, env: Env) -> Result:
        return _finish(state, env, env[-1].shown)

    def prompt(self, state: State, env: Env) -> str:
        (reroll, cost, _), dice = self._terms(state, env), env[-1]
        return state.tr("Roll a die that shows {} again?", dice.die.title_of(reroll.symbol)) + cost.suffix(
            state.tr
        )

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Yes") if move.verb == "yes" else state.tr("No")


_FALL = Flow("a roll", _Fall())
_OFFER = Flow("a reroll", _RollAgain())
