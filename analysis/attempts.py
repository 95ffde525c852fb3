"""Exact odds of a check that has been begun, from playing out every draw in the runtime."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from ..runtime import Move, SetupError, State
from ..runtime.missions.attempts import ATTEMPT, RESULTS, FateDraw, latest_result
from ..runtime.missions.crystals import AZRAK
from ..runtime.missions.house import house_of

Odds: TypeAlias = dict[str, Fraction]  # by result: "fail", "critical" and "success"
AtFate: TypeAlias = Callable[[State], Odds]  # a quicker way to the odds, once only fate is left to draw

_MOST_STEPS = 20_000  # for one check, whose reactions may draw or ask without end
_SPENDING = ("boost", "support")


class CannotPayError(SetupError):
    """The boost or support that was asked about is more than there is."""


def odds_now(state: State, boost: int = 0, support: int = 0, at_fate: AtFate | None = None) -> Odds:
    """For the check under way, from the fate cards that are left. Whatever is optional is declined."""
    return _played_out(state.copy(), boost, support, _steps(), at_fate)


def _played_out(state: State, boost: int, support: int, steps: Iterator[int], at_fate: AtFate | None) -> Odds:
    odds = dict.fromkeys(RESULTS, Fraction())
    pending = [(state, Fraction(1), boost, support)]
    while pending:
        next(steps)
        state, chance, boost, support = pending.pop()
        moves = () if state.awaits_chance else state.moves()
        if not state.values[ATTEMPT] or state.outcome:
            if support:
                raise CannotPayError("The check cannot get so much support.")
            if boost and not house_of(state).has("boost"):
                raise CannotPayError("This mission has no boosts.")
            odds["fail" if state.values[ATTEMPT] else latest_result(state)] += chance
        elif at_fate and not (support or boost) and _awaits_its_fate(state):
            if chance == 1:
                return at_fate(state)
            for result, share in at_fate(state).items():
                odds[result] += chance * share
        elif state.awaits_chance:
            pending += [(after, chance * share, boost, support) for after, share in every_draw(state)]
        elif moves[0].verb == "pick":  # it cannot be declined, so it is made well
            ways = [_played_out(_after(state, move), boost, support, steps, at_fate) for move in moves]
            for result, share in min(ways, key=lambda way: way["fail"]).items():
                odds[result] += chance * share
        elif moves[0].verb == "boost":
            if boost > (most := int(moves[-1].arguments[0])):
                raise CannotPayError(f"{moves[0].seat} can boost by at most {most}.")
            state.apply(moves[0]._replace(arguments=(boost,)))
            pending.append((state, chance, 0, support))
        elif moves[0].verb == "support":
            amount = min(support, int(moves[-1].arguments[0]))
            state.apply(moves[0]._replace(arguments=(amount,)))
            pending.append((state, chance, boost, support - amount))
        else:
            state.apply(decline(state))
            pending.append((state, chance, boost, support))
    return odds


def _awaits_its_fate(state: State) -> bool:
    """The check itself does, and none that a reaction has begun within it."""
    return state.values[ATTEMPT] is True and isinstance(next(state.questions())[0], FateDraw)


def odds_on_offer(state: State, seats: Sequence[str]) -> Iterator[tuple[str, str, Odds]]:
    """For each check that these seats can begin or add to: its move, what is spent, and the odds.

    It leaves out amounts past the first that cannot fail, and assumes that nobody else adds anything.
    """
    offers: list[Move | None] = [
        move for move in state.moves() if move.seat in seats and move.verb == "check"
    ]
    for begin in offers or [None]:
        during, steps = state.copy(), _steps()
        if begin:
            during.apply(begin)
            if not house_of(state).has("boost"):
                yield str(begin), "", odds_now(during)
                continue
            while during.values[ATTEMPT] and during.moves() and during.moves()[0].verb not in ("boost", ""):
                next(steps)
                during.apply(decline(during))
        spends = [move for move in during.moves() if move.verb in _SPENDING]
        if begin and during.awaits_chance:  # a price or a reaction is rolled first
            held = during.values[AZRAK + during.seat_numbers[begin.seat]]
            spends = [Move(begin.seat, "boost", (amount,)) for amount in range(held + 1)]
        for number, spend in enumerate(spends):
            amount = int(spend.arguments[0])
            try:
                odds = odds_now(during, *((amount, 0) if spend.verb == "boost" else (0, amount)))
            except CannotPayError:  # the roll may leave too little
                break
            yield str(begin or spend.seat) * (not number), spend.action, odds
            if not odds["fail"]:
                break


def decline(state: State) -> Move:
    return next((move for move in state.moves() if move.verb == "no"), state.moves()[0])


def every_draw(state: State) -> Iterator[tuple[State, Fraction]]:
    weights = Counter(dict(state.chances()))
    for move, weight in weights.items():
        yield _after(state, move), Fraction(weight, weights.total())


def _after(state: State, move: Move) -> State:
    after = state.copy()
    after.apply(move)
    return after


def _steps() -> Iterator[int]:
    yield from range(_MOST_STEPS)
    raise SetupError("Too much is drawn or asked during this check to give its odds.")
