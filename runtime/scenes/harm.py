"""Damage, terror and radiation: added up over an action, weighed against resistance, and taken as cards."""

from functools import lru_cache, partial

from ..common.counters import AMOUNT
from ..kernel.actions import because
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, YOU, Call, Draw, Env, Flow, Getter, Jump, Result, Step
from ..kernel.moves import Argument, Move
from ..kernel.phrasebook import Phrase, Phrasebook
from ..kernel.piles import Cards, Pile, with_card
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.expressions import read_expression
from ..words.linker import Linker
from ..words.nodes import TypedNode
from ..words.slots import NUMBER, Expression, Reference
from ..words.vocabulary import Body, Vocabulary
from .attempts import ATTEMPT
from .cards import DECKS, HARMS, Harm
from .characters import Character
from .deeds import DeedMenu, GiveUpDeed, KeepDeeds
from .explaining import AmountParts, attributed
from .talents import SCENE

words = Vocabulary()

TALLY = BUILT_IN.one("the harm of the action under way", None)  # its hits, and the tally around it
BLOW = BUILT_IN.one("the harm being weighed", None)  # its amount, and the blow around it


def open_tally(state: State) -> None:
    state.values[TALLY] = (), state.values[TALLY]


def hit(state: State, seat: int, harm: Harm, amount: int) -> None:
    hits, outer = state.values[TALLY]
    state.values[TALLY] = (*hits, (seat, harm.number, amount)), outer


def close_tally(state: State, env: Env) -> Result:
    """Harm that comes of taking harm is added up anew."""
    hits, outer = state.values[TALLY]
    if not hits:
        state.values[TALLY] = outer
        return None
    state.values[TALLY] = (), outer
    if len(hits) > 1:
        for seat, harm, amounts in _sums(hits):
            state.note("The {} to {} adds up: {}.", harm.label_in, state.labels[seat], amounts)
    return [*_weighings(hits), (CLOSE, env)]


@lru_cache(maxsize=1024)
def _sums(hits: tuple[tuple[int, int, int], ...]) -> list[tuple[int, Harm, str]]:
    amounts: dict[tuple[int, int], list[int]] = {}
    for seat, harm, amount in hits:
        amounts.setdefault((seat, harm), []).append(amount)
    return [
        (seat, HARMS[harm], f"{' + '.join(map(str, parts))} = {sum(parts)}")
        for (seat, harm), parts in amounts.items()
        if len(parts) > 1
    ]


@lru_cache(maxsize=1024)
def _weighings(hits: tuple[tuple[int, int, int], ...]) -> list[Call]:
    totals: dict[int, list[int]] = {}
    for seat, harm, amount in hits:
        totals.setdefault(seat, [0, 0, 0])[harm] += amount
    return [(_WEIGH, (seat, PUBLIC, tuple(own), 0, ())) for seat, own in totals.items()]


def _weigh_next(state: State, env: Env) -> Result:
    """Each kind of harm in turn, from `first`. `owed` has the kind of each harm card so far."""
    seat, _, totals, first, owed = env
    character = state.cast[seat]
    for harm in HARMS[first:]:
        if amount := totals[harm.number]:
            kit = character.kit(state)
            if "suffer" in kit.responses and (responses := kit.respond(seat, "suffer", harm.as_subject)):
                state.values[BLOW] = amount, state.values[BLOW]
                return [*responses, (_WEIGH_BLOW, (seat, PUBLIC, totals, harm.number, owed))]
            owed += _cards_for(state, character, harm, amount)
    if not owed:
        return None
    return (_AVERT, (seat, PUBLIC, owed)) if state.values[character.held_deeds] else _taking(seat, owed)


def _weigh_blow(state: State, env: Env) -> Result:
    """What the `on suffer` blocks have left of it."""
    seat, _, totals, harm, owed = env
    amount, state.values[BLOW] = state.values[BLOW]
    owed += _cards_for(state, state.cast[seat], HARMS[harm], amount)
    return Jump(_WEIGH, (seat, PUBLIC, totals, harm + 1, owed))


def _cards_for(state: State, character: Character, harm: Harm, amount: int) -> tuple[int, ...]:
    cards = character.rules.cards_owed(amount, character.resistance(harm))
    state.note("{}", partial(_weighed, character, harm, amount, cards))
    if not cards:
        return ()
    left = len(character.rules.harm_piles[harm.number].next_cards(state))
    if cards > left:
        state.note(
            "The {} pile has run out: {} cannot be dealt.",
            state.tr(harm.card),
            harm.counted(cards - left, state.tr),
        )
    return (harm.number,) * min(cards, left)


def _weighed(character: Character, harm: Harm, amount: int, cards: int, tr: Phrasebook) -> str:
    resistance, effect = character.resistance(harm), harm.counted(cards, tr) if cards else tr("no effect")
    told = character.label, amount, harm.label_in(tr), resistance, effect
    sentences = [tr("{} suffers {} {} against a resistance of {}: {}.", *told)]
    if parts := character.resistance_parts(harm, tr):
        sentences.append(tr("The resistance is {}.", parts))
    if cards and character.rules.rounds_up:
        sentences.append(tr("Each {} that is begun brings one card.", resistance))
    elif cards:
        sentences.append(tr("Each full {} brings one card.", resistance))
    return " ".join(sentences)


def _taking(seat: int, owed: tuple[int, ...]) -> Result:
    return [(_TAKE, (seat, PUBLIC, harm)) for harm in owed]


@words.action("endure")
class Endure(KeepDeeds):
    """Keep your deeds, and take the harm cards."""

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        _, _, owed = env
        return _taking(seat, owed)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Endure it")


class AvertHarm(GiveUpDeed):
    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        deed = self.spend(state, seat, move)
        state.note("{} gives up {}, and comes to no harm.", state.labels[seat], deed.label)
        return None

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(Phrase("You may give up a deed to take none of one action’s harm cards."))

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Give up {} for good, and take none", self.deed(state, seat, move).label)


class _HarmOwed(DeedMenu):
    def unanswered(self, state: State, env: Env) -> Result:
        seat, _, owed = env
        return _taking(seat, owed)

    def prompt(self, state: State, env: Env) -> str:
        _, _, owed = env
        cards = (harm.counted(owed.count(harm.number), state.tr) for harm in HARMS if harm.number in owed)
        return state.tr("You are about to take {}.", state.tr.listed(cards))


class _HarmCard(Draw):
    def source(self, state: State, env: Env) -> str:
        harm: int = env[LOCALS]
        return HARMS[harm].cards

    def outcomes(self, state: State, env: Env) -> Cards:
        seat, _, harm = env
        character: Character = state.cast[seat]
        pile: Pile = character.rules.harm_piles[harm]
        return pile.next_cards(state)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, _, harm = env
        return take_card(state, seat, harm, move.arguments[0])


def take_card(state: State, seat: int, harm: int, card: Argument) -> Call | None:
    values, character = state.values, state.cast[seat]
    face = character.rules.faces[card]
    character.rules.harm_piles[harm].draw(state, card)
    values[character.harm[harm]] = with_card(values[character.harm[harm]], card)
    if face.stays:
        character.hold(state, character.in_play, with_card(values[character.in_play], card))
        state.note(
            "{} takes {}. It is played at once, and stays in play.", character.label, face.label, face.shown
        )
        return (face.body, (seat, PUBLIC)) if face.body else None
    character.decks[harm].discard(state, card)
    character.decks[harm].shuffle(state)
    state.note(
        "{} shuffles {} into the {} deck.", character.label, face.caption, DECKS[harm].label_in, face.shown
    )
    return None


CLOSE = Flow("an action's harm", close_tally)
_WEIGH = Flow("resistance", _weigh_next)
_WEIGH_BLOW = Flow("resistance", _weigh_blow)
HARM_OWED = _HarmOwed(Endure(), AvertHarm())
_AVERT = Flow("a deed against harm", HARM_OWED)
_TAKE = Flow("a harm card", _HarmCard())


@words.instruction(
    "suffer <amount> <harm>",
    {"amount": AMOUNT, "harm": Reference("harm")},
    where=SCENE,
    printed="Suffer {amount} {harm}.",
)
def suffer(link: Linker, node: TypedNode, amount: Getter, harm: Harm) -> Step:
    """Suffer `damage`, `terror` or `radiation`. Within an action it adds up, and counts at the end."""
    parts = AmountParts(read_expression(node.data["amount"]), link)

    def step(state: State, env: Env) -> Result:
        if (points := amount(state, env)) <= 0:
            return None
        if parts.is_telling:
            attempt = state.values[ATTEMPT] if parts.corners else None
            told = partial(parts.worded, points, attempt and attempt.face)
            state.note("{} is dealt {} {}: {}.", state.labels[env[YOU]], points, harm.label_in, told)
        stands_alone = state.values[TALLY] is None
        if stands_alone:
            open_tally(state)
        hit(state, env[YOU], harm, points)
        return CLOSE if stands_alone else None

    return step


@words.instruction("all_at_once", where=SCENE, body=Body.INLINE, printed="All of this counts as one action:")
def all_at_once(body: Flow) -> Step:
    """Add up the harm in the block as that of one action, though nobody draws."""

    def step(state: State, env: Env) -> Result:
        open_tally(state)
        return [(body, env), (CLOSE, env)]

    return step


@words.instruction(
    "reduce <amount>",
    {"amount": Expression(NUMBER)},
    where=("on suffer",),
    printed={"": "Reduce the harm by {amount}.", "negative": "Raise the harm by {minus_amount}."},
)
def reduce(link: Linker, amount: Getter) -> Step:
    """Take this much off the harm. A negative amount makes it worse."""
    note = attributed(link)

    def step(state: State, env: Env) -> None:
        if state.values[BLOW]:
            before, outer = state.values[BLOW]
            after = max(0, before - amount(state, env))
            note(state, because("The harm to {} goes from {} to {}.", state.labels[env[YOU]], before, after))
            state.values[BLOW] = after, outer

    return step


@words.value("amount", NUMBER, where=("on suffer",), printed="the harm")
def amount_weighed(state: State, env: Env) -> int:
    """The harm that is about to be weighed against resistance."""
    amount, _ = state.values[BLOW] or (0, None)
    return int(amount)
