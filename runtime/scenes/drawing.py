"""Drawing for an action: one card or several, and those that are played as soon as they are drawn."""

from collections.abc import Sequence

from ..kernel.errors import ContentError
from ..kernel.flows import LOCALS, YOU, Draw, Env, Flow, Jump, Question, Result
from ..kernel.moves import Argument, Move, moves_for_each
from ..kernel.piles import Cards, Pile
from ..kernel.state import State
from .attempts import ATTEMPT, attempt_of
from .cards import DECKS, CardFace
from .characters import Character

CHARACTER, PILE = LOCALS, LOCALS + 1  # the locals of a draw


def play(state: State, face: CardFace) -> None:
    seat, challenge, draws, outer, _, _, _ = state.values[ATTEMPT]
    state.values[ATTEMPT] = attempt_of((seat, challenge, draws, outer, (), face, face.result))


def _playable(character: Character, cards: Cards) -> Cards:
    faces = character.rules.faces
    return tuple([card for card in cards if not faces[card].at_once])


def _shuffle(state: State, env: Env) -> None:
    env[PILE].shuffle(state)
    deck = DECKS[state.values[ATTEMPT].challenge.deck]
    state.note("The {} deck of {} is shuffled.", deck.label_in, state.labels[env[YOU]])


def _play_from(state: State, env: Env, hand: Cards, card: Argument) -> None:
    """The whole hand is discarded together, so no card can come twice in one draw."""
    values, pile = state.values, env[PILE]
    values[pile.discards] += hand
    if not values[pile.top]:
        _shuffle(state, env)
    play(state, env[CHARACTER].rules.faces[card])


class _Card(Draw):
    def source(self, state: State, env: Env) -> str:
        pile: Pile = env[PILE]
        return pile.name

    def outcomes(self, state: State, env: Env) -> Cards:
        cards: Cards = state.values[env[PILE].top]
        return cards

    def answer(self, state: State, env: Env, move: Move) -> Result:
        character, (card,), attempt = env[CHARACTER], move.arguments, state.values[ATTEMPT]
        face, hand = character.rules.faces[card], (*attempt.hand, card)
        env[PILE].draw(state, card)
        state.note(
            "{} draws {}, which is played at once." if face.at_once else "{} draws {}.",
            state.labels[env[YOU]],
            face.caption,
            face.shown,
        )
        if attempt.draws == 1 and not face.at_once:
            _play_from(state, env, hand, card)
            return None
        state.values[ATTEMPT] = attempt._replace(hand=hand)
        if len(_playable(character, hand)) >= attempt.draws:
            return Jump(_CHOOSE, env)
        return [(face.body, env[:LOCALS]), (DRAW, env)] if face.at_once and face.body else Jump(DRAW, env)

    def unanswered(self, state: State, env: Env) -> Result:
        """The deck has run out. If it has no discards either, the cards in hand must do."""
        if not state.values[env[PILE].discards]:
            return Jump(_CHOOSE, env)
        _shuffle(state, env)
        return Jump(DRAW, env)


class _WhichCard(Question):
    """Asked only where the cards differ."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        character = env[CHARACTER]
        offers = moves_for_each(character.name, "play", _playable(character, state.values[ATTEMPT].hand))
        return offers if len(offers) > 1 else ()

    def answer(self, state: State, env: Env, move: Move) -> Result:
        character, (card,) = env[CHARACTER], move.arguments
        state.note("{} plays {}.", character.label, character.rules.faces[card].label)
        _play_from(state, env, state.values[ATTEMPT].hand, card)
        return None

    def unanswered(self, state: State, env: Env) -> Result:
        character, attempt = env[CHARACTER], state.values[ATTEMPT]
        if not (cards := _playable(character, attempt.hand)):
            deck = DECKS[attempt.challenge.deck].word
            raise ContentError(
                f"the {deck} deck of {character.name} is empty: all its cards are in hand", character.place
            )
        _play_from(state, env, attempt.hand, cards[0])
        return None

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Which card do you play?")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} picks which of the drawn cards to play.", state.labels[seat])

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Play {}", env[CHARACTER].rules.faces[move.arguments[0]].caption(state.tr))


DRAW = Flow("a draw", _Card())
_CHOOSE = Flow("a choice of cards", _WhichCard())
