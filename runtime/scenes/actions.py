"""An action by a character or against one: draw or play a talent, perhaps a deed, the result, the harm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..kernel.actions import Action, Menu, Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, YOU, Env, Flow, Getter, Result, Step
from ..kernel.moves import Move, moves_for_each
from ..kernel.phrasebook import Phrase, Phrasebook, deferred
from ..kernel.state import State
from ..words.linker import Linker
from ..words.nodes import TypedNode
from ..words.slots import NUMBER, Expression, Label, Reference
from ..words.vocabulary import Body, Vocabulary
from .attempts import ATTEMPT, ActionUnderWay, Challenge, attempt_of
from .cards import DECKS, LADDER, RESULTS, SUCCESSES, OutcomeDeck
from .characters import Kit, kit_of
from .deeds import DeedMenu, GiveUpDeed, KeepDeeds
from .drawing import CHARACTER, DRAW, PILE, play
from .explaining import attributed, corner_uses
from .harm import close_tally, open_tally
from .responses import ResultBlock, by_result
from .stage import UseCard
from .talents import SCENE, Skill, Talent

words = Vocabulary()

# The locals of an action's steps, after those of a draw.
BLOCKS, THEIR_ENV = PILE + 1, PILE + 2

_HEAD = {"deck": Reference("outcome deck"), "skill": Reference("skill"), "title": Label()}


@words.instruction(
    "action <deck> [<skill>] [<title>]",
    _HEAD,
    where=SCENE,
    holds=("action", "results"),
    printed="**Action:** {deck}[, {skill}][ · {title}]",
)
@dataclass(eq=False)
class CallForAction:
    """You do something: draw from the deck, or play a talent of the skill."""

    node: TypedNode
    deck: OutcomeDeck
    skill: Skill | None = None
    title: str = ""
    draws: Getter | None = None
    outcomes: tuple[ResultBlock, ...] = ()
    afterwards: Flow | None = None
    event = "action"

    def __post_init__(self) -> None:
        self.blocks = by_result(self.outcomes)
        self._challenge: Challenge | None = None  # a skill has no title until everything is linked

    def __call__(self, state: State, env: Env) -> Result:
        if not (challenge := self._challenge):
            challenge = Challenge.of(self.event, self.deck, self.skill, self.title)
            uses = corner_uses(self.node, state.content.things)
            self._challenge = challenge = challenge._replace(corner_uses=uses)
        return begin(state, env, challenge, max(1, self.draws(state, env)) if self.draws else 1, self)


@words.instruction(
    "threat <deck> [<title>]",
    _HEAD,
    where=SCENE,
    holds=("action", "results"),
    printed="**Threat:** {deck}[ · {title}]",
)
class Threat(CallForAction):
    """Someone or something acts against you. Draw to see how you fare; no talent can be played."""

    event = "threat"


words.field(
    "action",
    "draws",
    Expression(NUMBER, least=1),
    "How many cards to draw, of which one is played.",
    printed="Cards to draw: {draws}. Play one.",
)


@words.part(
    "afterwards", where=("action",), body=Body.INLINE, opens=("result",), printed="Whatever the result:"
)
def afterwards(body: Flow) -> Flow:
    """Runs after the block for the result, whatever it was. It is still part of the action."""
    return body


def begin(state: State, env: Env, challenge: Challenge, draws: int, blocks: CallForAction | None) -> Result:
    seat = env[YOU]
    character = state.cast[seat]
    state.values[ATTEMPT] = attempt_of((seat, challenge, draws, state.values[ATTEMPT], (), None, ""))
    open_tally(state)
    action = _ACTION, (seat, PUBLIC, character, character.decks[challenge.deck], blocks, env)
    kit: Kit = character.kit(state)
    if challenge.event in kit.responses and (first := kit.respond(seat, challenge.event, challenge.subjects)):
        return [*first, action]
    return action


@words.action("draw")
class DrawOutcome(Action):
    """Draw from your deck for an action, or against a threat."""

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        state.note("{}: {}", state.labels[seat], state.values[ATTEMPT].challenge.introduction)
        return DRAW

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "Draw a card from the deck that is named: it says how well you fare. "
                "If you draw several, play one."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        attempt: ActionUnderWay = state.values[ATTEMPT]
        deck = state.tr(DECKS[attempt.challenge.deck].word)
        if attempt.draws > 1:
            return state.tr("Draw {} cards, and play one, from the {} deck", attempt.draws, deck)
        return state.tr("Draw a card from the {} deck", deck)


@words.action("play NAME")
class PlayTalent(Action):
    """Play a talent instead of drawing, one of the cards that you drew, or a deed."""

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return moves_for_each(state.seats[seat], self.verb, env[CHARACTER].known(state))

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        talent, challenge = self._talent(env, move), state.values[ATTEMPT].challenge
        if not talent.played:
            return because("{} has no dark half, so it cannot be played.", talent.label)
        if not talent.read(state, seat):
            return because("{} is spent until the next scene.", talent.label)
        if challenge.event == "threat":
            return because("A talent is played for your own action, not against a threat.")
        if challenge.skill != talent.skill.name:
            skill = talent.skill.label
            return because("{} can be played only for an action with the skill {}.", talent.label, skill)
        return None

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        skill = state.values[ATTEMPT].challenge.skill
        return [
            one for one in self.candidates(state, env, seat) if self._talent(env, one).skill.name == skill
        ]

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        if any(deed.folded() == move.folded() for deed in kit_of(state, seat).deeds):
            return because("A deed replaces a result once it is seen. Draw first.")
        if len(move.arguments) == 1:
            return because("{} has no talent called `{}`.", state.labels[seat], move.arguments[0])
        return None

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        state.note("{}: {}", state.labels[seat], state.values[ATTEMPT].challenge.introduction)
        talent = self._talent(env, move)
        talent.spend(state, seat)
        state.note("{} plays {}.", state.labels[seat], talent.face.caption, talent.face.shown)
        play(state, talent.face)
        return None

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "For an **action** with a skill, you may play a talent of that skill instead of drawing. "
                "No talent can be played against a **threat**."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Play {}", self._talent(env, move).face.caption(state.tr))

    def _talent(self, env: Env, move: Move) -> Talent:
        talent: Talent = env[CHARACTER].things[move.arguments[0]]
        return talent


class _Approach(Menu):
    def moves(self, state: State, env: Env) -> Sequence[Move]:
        """Only a special use's guard reads more than the kit and the skill, so the rest is remembered."""
        seat, kit, challenge = env[YOU], env[CHARACTER].kit(state), state.values[ATTEMPT].challenge
        moves: tuple[Move, ...] | None = kit.menus.get(challenge.skill)
        if moves is None:
            moves = (*_DRAW_OUTCOME.moves(state, env, seat), *_PLAY_TALENT.moves(state, env, seat))
            kit.menus[challenge.skill] = moves
        for offer in kit.uses:
            if not _USE_CARD.obstacle(state, env, seat, offer):
                moves += (offer,)
        return moves

    def prompt(self, state: State, env: Env) -> str:
        attempt: ActionUnderWay = state.values[ATTEMPT]
        return attempt.challenge.caption(state.tr)

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} is about to draw: {}", state.labels[seat], self.prompt(state, env))


def _seen(state: State, env: Env) -> Result:
    kit = env[CHARACTER].kit(state)
    if "result" in kit.responses:
        subjects = state.values[ATTEMPT].challenge.subjects
        if first := kit.respond(env[YOU], "result", subjects):
            return [*first, (_DEED, env)]
    return _DEED if kit.deeds else _resolve(state, env)


@words.action("accept")
class Accept(KeepDeeds):
    """Keep your deeds, and let the result stand."""

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return None

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Accept it")


class ReplaceResult(GiveUpDeed):
    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        deed = self.spend(state, seat, move)
        state.note("{} plays {} instead.", state.labels[seat], deed.face.caption, deed.face.shown)
        play(state, deed.face)
        return None

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase("Once you see the result, you may give up a **deed** to make it critical.")
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Give up {} for good: a critical success", self.deed(state, seat, move).label)


class _Result(DeedMenu):
    def prompt(self, state: State, env: Env) -> str:
        return state.tr("It is a {}.", state.tr(RESULTS[state.values[ATTEMPT].result]))


def _resolve(state: State, env: Env) -> Result:
    attempt, action = state.values[ATTEMPT], env[BLOCKS]
    state.values[env[CHARACTER].succeeded] = attempt.result in SUCCESSES
    calls = [(attempt.face.body, env[:LOCALS])] if attempt.face.body else []
    if action and (block := action.blocks.get(attempt.result)):
        calls.append((block, env[THEIR_ENV]))
    if action and action.afterwards:
        calls.append((action.afterwards, env[THEIR_ENV]))
    return calls[0] if len(calls) == 1 else calls or None


def _finish(state: State, env: Env) -> Result:
    state.values[ATTEMPT] = state.values[ATTEMPT].outer
    return close_tally(state, env)


_ASK_AGAIN = Flow("an action")
_DRAW_OUTCOME, _PLAY_TALENT, _USE_CARD = DrawOutcome(), PlayTalent(), UseCard(_ASK_AGAIN)
APPROACH = _Approach(_DRAW_OUTCOME, _PLAY_TALENT, _USE_CARD)
RESULT = _Result(Accept(), ReplaceResult())
_ASK_AGAIN.fill(APPROACH)
_DEED = Flow("a deed", RESULT, _resolve)
_ACTION = Flow("an action", APPROACH, _seen, _finish)


@words.instruction(
    "extra_draws <amount>",
    {"amount": Expression(NUMBER)},
    where=("on action",),
    printed={
        "": "Draw {amount} more, and play one.",
        "negative": "Draw {minus_amount} fewer, but at least one.",
    },
)
def extra_draws(link: Linker, amount: Getter) -> Step:
    """Draw this many more cards, and play one of them. It may be negative, but one card is always drawn."""
    note = attributed(link)

    def step(state: State, env: Env) -> None:
        if (attempt := state.values[ATTEMPT]) and not attempt.hand:
            draws = max(1, attempt.draws + amount(state, env))
            if draws != attempt.draws:
                note(state, because("The cards to draw go from {} to {}.", attempt.draws, draws))
                state.values[ATTEMPT] = attempt._replace(draws=draws)

    return step


@words.instruction(
    "shift <steps>",
    {"steps": Expression(NUMBER)},
    where=("on result",),
    printed={"": "Make the result better by {steps}.", "negative": "Make the result worse by {minus_steps}."},
)
def shift(link: Linker, steps: Getter) -> Step:
    """Make the result better by so many of the six steps, or worse if the number is negative."""
    note = attributed(link)

    def step(state: State, env: Env) -> None:
        if (attempt := state.values[ATTEMPT]) and attempt.result:
            result = LADDER[max(0, min(LADDER.index(attempt.result) + steps(state, env), len(LADDER) - 1))]
            if result != attempt.result:
                note(state, because("It counts as a {}.", deferred(RESULTS[result])))
                state.values[ATTEMPT] = attempt._replace(result=result)

    return step


@words.instruction("new_card", where=("on result",), printed="Draw another card, and play it instead.")
def new_card(link: Linker) -> Step:
    """Draw one more card, which is played instead."""
    note = attributed(link)

    def step(state: State, env: Env) -> Result:
        if not (attempt := state.values[ATTEMPT]) or not attempt.result:
            return None
        note(state, because("Another card is drawn, and played instead."))
        state.values[ATTEMPT] = attempt._replace(draws=1)
        character = state.cast[attempt.seat]
        return DRAW, (attempt.seat, PUBLIC, character, character.decks[attempt.challenge.deck])

    return step


@words.value("left", NUMBER, where=("result",), printed="the card’s left number")
def left(state: State, env: Env) -> Any:
    """The number in the lower left corner of the card that was played."""
    return attempt.face.left if (attempt := state.values[ATTEMPT]) and attempt.face else 0


@words.value("right", NUMBER, where=("result",), printed="the card’s right number")
def right(state: State, env: Env) -> Any:
    """The number in the lower right corner of the card that was played."""
    return attempt.face.right if (attempt := state.values[ATTEMPT]) and attempt.face else 0
