"""A game master's moves, which no scene scripted. They are always allowed and never listed.

Whatever was being asked waits, and is asked again afterwards.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from ..kernel.actions import Action, Reason, because
from ..kernel.errors import IllegalMoveError
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, YOU, Env, Flow, Result, Step
from ..kernel.machine import CALLS_PER_MOVE, TABLE
from ..kernel.moves import Argument, Move, Stakes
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


class _Plan(NamedTuple):
    step: Step
    label: Callable[[str], str]  # given the character's name


class Improvisation(Action):
    """It has no candidates: each of its moves is `unlisted`."""

    usage: ClassVar[str]
    help: ClassVar[str]

    def plan(self, state: State, arguments: Sequence[Argument]) -> _Plan | None:
        """`None` if they are not as its usage says. Raises `IllegalMoveError` for a wrong name or number."""
        raise NotImplementedError

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if state.awaits_chance:
            return because("A draw comes first.")
        return None if state.stage is state.rules else because("{} comes first.", state.stage.label)

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return ()

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move:
        if self.plan(state, move.arguments) is None:
            raise IllegalMoveError(state.tr("Write `{}: {}`.", move.seat, self.usage))
        return move

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        plan = self.plan(state, move.arguments)
        state.note("The game master: {}", self.label(state, env, seat, move))
        return plan and plan.step(state, env)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        plan = self.plan(state, move.arguments)
        return plan.label(state.labels[seat]) if plan else move.action

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_final=False)

    def as_interruption(self, state: State, move: Move) -> Callable[[], Result]:
        seat = state.seat_numbers[move.seat]
        if reason := self.bar(state, (seat, PUBLIC), seat):
            raise IllegalMoveError(reason.worded(state.tr))
        self.unlisted(state, (seat, PUBLIC), seat, move)

        def interrupt() -> None:
            ended = (_OVER_AGAIN, 0, (seat, PUBLIC, state.outcome), None)
            below = ended if state.outcome else state.stacks[TABLE]
            state.outcome, state.budget, state.suspects = None, CALLS_PER_MOVE, ()
            state.stacks[TABLE] = (_ASIDE, 0, (seat, PUBLIC, move), below)

        return interrupt


IMPROVISATIONS: dict[str, Improvisation] = {}  # by verb


def _improvisation(usage: str, help: str) -> Callable[[type[Improvisation]], type[Improvisation]]:
    """Declare one. Its help is no docstring, since the terminal shows it in the players' language."""

    def add(action: type[Improvisation]) -> type[Improvisation]:
        action.usage, action.help = usage, help
        words.action(usage, f"For a game master, at any time. {help}")(action)
        IMPROVISATIONS[action.verb] = action()
        return action

    return add


def _challenge(state: State, event: str, deck: str, skill: str | None, draws: int) -> _Plan:
    chosen = _one_of(state, deck, {one.word: one for one in DECKS}, state.tr("deck"))
    challenge = Challenge.of(event, chosen, _named(state, skill, marked("skill")) if skill else None, "")
    _amount(state, draws)
    return _Plan(
        lambda state, env: begin(state, env, challenge, draws, None),
        lambda who: state.tr("Have {} draw: {}", who, challenge.caption(state.tr)),
    )


class _CallForADraw(Improvisation):
    takes_a_skill = False

    def plan(self, state: State, arguments: Sequence[Argument]) -> _Plan | None:
        match arguments:
            case [str(deck)]:
                return _challenge(state, self.verb, deck, None, 1)
            case [str(deck), int(draws)]:
                return _challenge(state, self.verb, deck, None, draws)
            case [str(deck), str(skill)] if self.takes_a_skill:
                return _challenge(state, self.verb, deck, skill, 1)
            case [str(deck), str(skill), int(draws)] if self.takes_a_skill:
                return _challenge(state, self.verb, deck, skill, draws)
        return None


@_improvisation("action DECK [SKILL] [N]", marked("Call for an action, with N cards drawn."))
class DemandAction(_CallForADraw):
    takes_a_skill = True


@_improvisation("threat DECK [N]", marked("Have the character draw against a threat."))
class Threaten(_CallForADraw):
    pass


@_improvisation("suffer N HARM, …", marked("Deal harm. What is dealt in one move adds up."))
class DealHarm(Improvisation):
    def plan(self, state: State, arguments: Sequence[Argument]) -> _Plan | None:
        amounts, named = arguments[::2], arguments[1::2]
        if not named or len(amounts) != len(named) or not all(isinstance(one, int) for one in amounts):
            return None
        harms = {harm.word: harm for harm in HARMS}
        hits = [
            (_one_of(state, harm, harms, state.tr("harm")), _amount(state, int(amount)))
            for amount, harm in zip(amounts, named, strict=True)
        ]

        def step(state: State, env: Env) -> Result:
            open_tally(state)
            for harm, amount in hits:
                hit(state, env[YOU], harm, amount)
            return CLOSE, env

        dealt = state.tr.listed(f"{amount} {harm.label_in(state.tr)}" for harm, amount in hits)
        return _Plan(step, lambda who: state.tr("Deal {} to {}", dealt, who))


@_improvisation("heal N CARDS", marked("Take away `injuries`, `madnesses` or `corruptions`."))
class TakeHarmAway(Improvisation):
    def plan(self, state: State, arguments: Sequence[Argument]) -> _Plan | None:
        match arguments:
            case [int(count), str(cards)]:
                harm = _one_of(state, cards, BY_CARD, state.tr("kind of harm card"))
                terms = harm.number, _amount(state, count)
                return _Plan(
                    lambda state, env: (HEAL, (*env, *terms)),
                    lambda who: state.tr("Heal {} of {}", who, harm.counted(count, state.tr)),
                )
        return None


@_improvisation("earn NAME", marked("Award a deed or a talent. The plain deed is `deed`."))
class Award(Improvisation):
    def plan(self, state: State, arguments: Sequence[Argument]) -> _Plan | None:
        match arguments:
            case [str(name)]:
                card = _named(state, name, marked("deed"), marked("talent"))
                return _Plan(
                    lambda state, env: card.gain(state, env, 1),
                    lambda who: state.tr("Award {} to {}", card.label, who),
                )
        return None


@_improvisation("cut SCENE", marked("End this scene, and begin that one."))
class CutToScene(Improvisation):
    def plan(self, state: State, arguments: Sequence[Argument]) -> _Plan | None:
        match arguments:
            case [str(name)]:
                scene = _named(state, name, marked("scene"))
                return _Plan(
                    lambda state, env: (LEAVE, (*env, scene.name)),
                    lambda who: state.tr("Cut to {}", scene.label),
                )
        return None

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        scene = _named(state, move.arguments[0], "scene").label
        return Stakes(warning=state.tr("End this scene for everyone, and begin {}?", scene))


def _improvise(state: State, env: Env) -> Result:
    seat, _, move = env
    return IMPROVISATIONS[move.verb].perform(state, env[:LOCALS], seat, move)


def _end_again(state: State, env: Env) -> Result:
    _, _, outcome = env
    return state.finish(outcome)


_ASIDE = Flow("an improvisation", _improvise)
_OVER_AGAIN = Flow("the end", _end_again)
