"""A game master's moves, which no scene scripted. They are always allowed and never listed.

Whatever was being asked waits, and is asked again afterwards.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..kernel.errors import IllegalMoveError
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, YOU, Env, Flow, Result, Step
from ..kernel.machine import CALLS_PER_MOVE, TABLE
from ..kernel.moves import Argument, Move
from ..kernel.phrasebook import marked
from ..kernel.state import State
from ..kernel.text import folded
from ..words.slots import LARGEST
from ..words.vocabulary import Vocabulary
from .actions import begin
from .attempts import Challenge
from .cards import DECKS, HARMS
from .harm import CLOSE, hit, open_tally
from .healing import BY_CARD, HEAL
from .order import LEAVE

words = Vocabulary()

_MOST_NAMED = 8

USAGES = {
    "action DECK [SKILL] [N]": marked("Call for an action, with N cards drawn."),
    "threat DECK [N]": marked("Have the character draw against a threat."),
    "suffer N HARM, …": marked("Deal harm. What is dealt in one move adds up."),
    "heal N CARDS": marked("Take away `injuries`, `madnesses` or `corruptions`."),
    "earn NAME": marked("Award a deed or a talent. The plain deed is `deed`."),
    "cut SCENE": marked("End this scene, and begin that one."),
}
for _usage, _help in USAGES.items():
    words.verb(_usage, f"For a game master, at any time. {_help}")


def _one_of(state: State, typed: Argument, options: Mapping[str, Any], noun: str) -> Any:
    if found := options.get(str(typed)) or next(
        (v for k, v in options.items() if folded(k) == folded(str(typed))), None
    ):
        return found
    choices = (
        " " + state.tr("It can be {}.", state.tr.listed(options, "or"))
        if 0 < len(options) <= _MOST_NAMED
        else ""
    )
    raise IllegalMoveError(
        state.tr(
            "There is no {} called `{}`.{}",
            noun,
            typed,
            state.tr.did_you_mean(str(typed), options) or choices,
        )
    )


def _named(state: State, typed: Argument, *kinds: str) -> Any:
    things = [one for one in state.content.things.values() if one.kind.name in kinds]
    return _one_of(
        state, typed, {one.word: one for one in things[::-1]}, state.tr.listed(map(state.tr, kinds), "or")
    )  # an author's own wins


def _amount(state: State, number: int) -> int:
    if not 0 < number <= LARGEST:
        raise IllegalMoveError(state.tr("The number must be from 1 to {:,}.", LARGEST))
    return number


def _challenge(state: State, event: str, deck: str, skill: str | None, draws: int) -> Step:
    chosen = _one_of(state, deck, {one.word: one for one in DECKS}, state.tr("deck"))
    challenge = Challenge.of(event, chosen, _named(state, skill, marked("skill")) if skill else None, "")
    _amount(state, draws)
    return lambda state, env: begin(state, env, challenge, draws, None)


def _harm(state: State, arguments: Sequence[Argument]) -> Step | None:
    if len(arguments) % 2 or not all(isinstance(amount, int) for amount in arguments[::2]):
        return None
    harms = {harm.word: harm for harm in HARMS}
    pairs = zip(arguments[::2], arguments[1::2], strict=True)
    hits = [
        (_one_of(state, harm, harms, state.tr("harm")), _amount(state, int(amount))) for amount, harm in pairs
    ]

    def step(state: State, env: Env) -> Result:
        open_tally(state)
        for harm, amount in hits:
            hit(state, env[YOU], harm, amount)
        return CLOSE, env

    return step


def _step_for(state: State, move: Move) -> Step | None:
    match move.verb, *move.arguments:
        case ("action" | "threat", str(deck)):
            return _challenge(state, move.verb, deck, None, 1)
        case ("action" | "threat", str(deck), int(draws)):
            return _challenge(state, move.verb, deck, None, draws)
        case ("action", str(deck), str(skill)):
            return _challenge(state, move.verb, deck, skill, 1)
        case ("action", str(deck), str(skill), int(draws)):
            return _challenge(state, move.verb, deck, skill, draws)
        case ("suffer", _, *_):
            return _harm(state, move.arguments)
        case ("heal", int(count), str(cards)):
            terms = (
                _one_of(state, cards, BY_CARD, state.tr("kind of harm card")).number,
                _amount(state, count),
            )
            return lambda state, env: (HEAL, (*env, *terms))
        case ("earn", str(name)):
            card = _named(state, name, marked("deed"), marked("talent"))
            return lambda state, env: card.gain(state, env, 1)
        case ("cut", str(name)):
            scene = _named(state, name, marked("scene")).name
            return lambda state, env: (LEAVE, (*env, scene))
    return None


def _improvise(state: State, env: Env) -> Result:
    step: Step = env[LOCALS]
    return step(state, env[:LOCALS])


def _end_again(state: State, env: Env) -> Result:
    _, _, outcome = env
    return state.finish(outcome)


_ASIDE = Flow("an improvisation", _improvise)
_OVER_AGAIN = Flow("the end", _end_again)


def improvisation(state: State, move: Move) -> Callable[[], Result] | None:
    usage = next((usage for usage in USAGES if usage.split()[0] == move.verb), None)
    if usage is None or state.awaits_chance or state.stage is not state.rules:
        return None
    if (step := _step_for(state, move)) is None:
        raise IllegalMoveError(state.tr("Write `{}: {}`.", move.seat, usage))

    def interrupt() -> None:
        seat = state.seat_numbers[move.seat]
        below = (
            (_OVER_AGAIN, 0, (seat, PUBLIC, state.outcome), None) if state.outcome else state.stacks[TABLE]
        )
        state.outcome, state.budget, state.suspects = None, CALLS_PER_MOVE, ()
        state.stacks[TABLE] = (_ASIDE, 0, (seat, PUBLIC, step), below)

    return interrupt
