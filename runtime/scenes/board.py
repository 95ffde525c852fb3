"""What lies on the table in a scene. All of it is public: only the order of the decks is unknown."""

from collections import Counter as Tally
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import Any

from ..common.control import Say, recital
from ..common.counters import Counter
from ..common.hands import hand_of
from ..common.questions import Choose
from ..kernel.errors import ContentError
from ..kernel.events import PUBLIC, SmallCard
from ..kernel.flows import SECRECY, YOU, Flow
from ..kernel.piles import Cards
from ..kernel.state import State
from ..kernel.views import Exhibit
from .attempts import ATTEMPT, ActionUnderWay
from .cards import DECKS, HARMS, LADDER, CardFace, Harm
from .characters import Character
from .ruleset import rules_of
from .script import current_scene
from .stage import PRESENT, FreePlay


@dataclass(frozen=True)
class OutcomeCard:
    name: str
    title: str
    result: str  # empty for a card that is played as soon as it is drawn, or that stays in play
    left: int
    right: int
    stays: bool
    shown: SmallCard


@dataclass(frozen=True)
class DeckState:
    """Both lists are sorted by result, from the worst."""

    name: str
    cards: tuple[OutcomeCard, ...]
    discards: tuple[OutcomeCard, ...]


@dataclass(frozen=True)
class HarmState:
    name: str  # such as "damage"
    deck: str  # that its cards go into
    caption: str  # such as "2 injuries"
    resistance: int
    resistance_parts: str  # the sum that gives it, unless the character is average
    cards: tuple[OutcomeCard, ...]
    texts: tuple[Exhibit, ...]  # one for each kind of card


@dataclass(frozen=True)
class TalentState:
    card: Exhibit  # with the text of the light half
    skill: str
    played: str  # the dark half's result, if it has one
    ready: int  # how many of its copies are not spent
    shown: SmallCard


@dataclass(frozen=True)
class CharacterSheet:
    character: Exhibit
    is_present: bool
    attributes: dict[str, int]
    decks: tuple[DeckState, ...]
    harms: tuple[HarmState, ...]
    in_play: tuple[Exhibit, ...]
    talents: tuple[TalentState, ...]
    deeds: tuple[Exhibit, ...]
    counters: dict[str, int]
    things: tuple[Exhibit, ...]


@dataclass(frozen=True)
class ActionState:
    seat: str
    title: str
    deck: str
    draws: int
    hand: tuple[OutcomeCard, ...]
    result: str  # empty until a card is played
    played: SmallCard | None
    corner_uses: tuple[str, ...]  # what a card's corner numbers count for


@dataclass(frozen=True)
class ChoiceState:
    """A choice that someone has been given aloud."""

    seat: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Board:
    scene: Exhibit  # with the prose that it opens with
    sheets: tuple[CharacterSheet, ...]
    action: ActionState | None
    harm_piles: dict[str, int]  # how many cards are left, by noun
    counters: dict[str, int]
    things: tuple[Exhibit, ...]  # the group's
    has_decks: bool  # if not, the sheets have no decks or harms, and there are no piles
    limits: dict[str, tuple[int, int]]  # of every counter, by title
    is_free_play: bool
    choice: ChoiceState | None


def board(state: State) -> Board:
    scene = current_scene(state)
    rules, env = rules_of(state.content), ((state.values[PRESENT] or (0,))[0], PUBLIC)
    opening = Flow(scene.name, *takewhile(lambda step: isinstance(step, Say), scene.body.steps))
    attempt: ActionUnderWay | None = state.values[ATTEMPT]
    counters = [counter for counter in state.content.every(Counter) if counter.title]
    shared = scene.shared
    has_decks = shared.has_decks or bool(attempt) or any(_has_played(state, one) for one in state.cast)
    sheets = [_sheet(state, seat, counters, shared.things) for seat in range(len(state.seats))]
    piles = {harm.cards: len(rules.harm_piles[harm.number].next_cards(state)) for harm in HARMS}
    return Board(
        Exhibit(scene.name, scene.heading, recital(opening, state, env), 1, scene.picture),
        tuple(one if has_decks else replace(one, decks=(), harms=()) for one in sheets),
        _action(state, attempt) if attempt else None,
        piles if has_decks else {},
        {counter.title: counter.read(state, 0) for counter in counters if counter.is_common},
        _held(state, 0, [one for one in shared.things if one.is_common]),
        has_decks,
        {counter.title: (counter.low, counter.high) for counter in counters},
        any(isinstance(question, FreePlay) for question, _ in state.questions()),
        _choice(state),
    )


def _choice(state: State) -> ChoiceState | None:
    for question, env in state.questions():
        if isinstance(question, Choose) and not env[SECRECY]:
            with suppress(ContentError):  # the view of whoever is asked reports that
                options = (question.label(state, env, one) for one in state.moves() if one.verb == "pick")
                return ChoiceState(state.seats[env[YOU]], tuple(options))
    return None


def _has_played(state: State, character: Character) -> bool:
    """A game master may bring the decks in."""
    return any(state.values[at] for at in (*character.harm, *(pile.discards for pile in character.decks)))


def _held(state: State, seat: int, things: list[Any]) -> tuple[Exhibit, ...]:
    copies = ((one, one.read(state, seat)) for one in things)
    return tuple(_exhibit(state, seat, one.word, one, count) for one, count in copies if count)


def outcome_cards(character: Character, cards: Cards) -> tuple[OutcomeCard, ...]:
    faces: list[tuple[Any, CardFace]] = [
        (card, character.rules.faces[card]) for card in sorted(cards, key=str)
    ]
    faces.sort(key=lambda one: ("", *LADDER).index(one[1].result))
    return tuple(
        OutcomeCard(word, face.label, face.result, face.left, face.right, face.stays, face.shown)
        for word, face in faces
    )


def deck_states(state: State, character: Character) -> tuple[DeckState, ...]:
    return tuple(
        DeckState(
            deck.word, *(outcome_cards(character, state.values[at]) for at in (pile.top, pile.discards))
        )
        for deck, pile in zip(DECKS, character.decks, strict=True)
    )


def _action(state: State, attempt: ActionUnderWay) -> ActionState:
    character, challenge = state.cast[attempt.seat], attempt.challenge
    hand = outcome_cards(character, attempt.hand)
    deck = DECKS[challenge.deck].word
    played = attempt.face.shown if attempt.face else None
    uses = tuple(one.worded(state.tr) for one in challenge.corner_uses)
    return ActionState(
        character.name, challenge.caption(state.tr), deck, attempt.draws, hand, attempt.result, played, uses
    )


def _harm(state: State, seat: int, harm: Harm) -> HarmState:
    character: Character = state.cast[seat]
    cards = state.values[character.harm[harm.number]]
    return HarmState(
        harm.word,
        DECKS[harm.number].word,
        harm.counted(len(cards), state.tr),
        character.resistance(harm),
        character.resistance_parts(harm, state.tr),
        outcome_cards(character, cards),
        tuple(
            _exhibit(state, seat, card, character.rules.faces[card], n) for card, n in Tally(cards).items()
        ),
    )


def _exhibit(state: State, seat: int, word: Any, card: Any, copies: int) -> Exhibit:
    return Exhibit(word, card.label, recital(card.body, state, (seat, PUBLIC)), copies, card.picture)


def _sheet(state: State, seat: int, counters: list[Counter], carried: list[Any]) -> CharacterSheet:
    character: Character = state.cast[seat]
    values, things, env = state.values, character.things, (seat, PUBLIC)
    exhibit = partial(_exhibit, state, seat)
    talents = [(things[name], copies) for name, copies in Tally(character.known(state)).items()]
    return CharacterSheet(
        Exhibit(
            character.name, character.label, recital(character.background, state, env), 1, character.picture
        ),
        seat in values[PRESENT],
        {things[name].label_in(state.tr): grade for name, grade in character.attributes.items()},
        deck_states(state, character),
        tuple(_harm(state, seat, harm) for harm in HARMS),
        tuple(
            exhibit(card, character.rules.faces[card], n)
            for card, n in Tally(values[character.in_play]).items()
        ),
        tuple(
            TalentState(
                exhibit(one.word, one, copies),
                one.skill.label,
                one.played,
                one.read(state, seat),
                one.face.shown,
            )
            for one, copies in talents
        ),
        tuple(
            exhibit(things[one].word, things[one], n)
            for one, n in Tally(values[character.held_deeds]).items()
        ),
        {counter.title: counter.read(state, seat) for counter in counters if not counter.is_common},
        _held(
            state,
            seat,
            [one for one in carried if not one.is_common]
            + [things[one] for one in dict.fromkeys(hand_of(state, seat))],
        ),
    )
