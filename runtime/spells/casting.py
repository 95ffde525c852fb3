"""Offering a player their spells."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import compress

from ..common.hands import hand_of
from ..common.rivals import secrecy_of_hands
from ..kernel import flows
from ..kernel.actions import Action, Menu, Reason, because
from ..kernel.flows import LOCALS, SECRECY, YOU, Env, Flow, Result
from ..kernel.moves import Argument, Move, move, moves_for_each
from ..kernel.phrasebook import Phrase, Phrasebook
from ..kernel.piles import Cards
from ..kernel.state import State
from ..kernel.text import unstyled
from ..words.linker import Linker
from ..words.slots import Wording
from ..words.vocabulary import Vocabulary
from .spell import Spell, is_casting

words = Vocabulary()


@words.instruction(
    "cast [<text>]",
    {"text": Wording()},
    holds=("else",),
    printed="You may cast one spell[, or choose “{text}”].",
)
class SpellOffer:
    """The player may cast one spell that their hand allows. If not, `else` happens, which TEXT names."""

    def __init__(
        self, link: Linker, text: flows.Wording | None = None, otherwise: Flow | None = None
    ) -> None:
        self.content = link.content
        self.text = text
        self.otherwise = otherwise

    @cached_property
    def spells(self) -> dict[Argument, Spell]:
        return {spell.word: spell for spell in self.content.every(Spell)}

    @cached_property
    def hand_cards(self) -> list[frozenset[str]]:
        return [spell.hand_cards for spell in self.spells.values()]

    def __call__(self, state: State, env: Env) -> Result:
        return _OFFER, (env[YOU], secrecy_of_hands(state), self, env)


@words.action("cast SPELL")
class CastSpell(Action):
    """Cast one of the spells that a `cast` offers."""

    _CHAINED = because("One spell cannot lead to another.")

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return moves_for_each(state.seats[seat], self.verb, tuple(_spells(env)))

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        if reason := _spells(env)[move.arguments[0]].obstacle(state, seat):
            return reason
        return self._CHAINED if is_casting(state, seat) else None  # or a kept spell could go on for ever

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        offer: SpellOffer = env[LOCALS]
        in_hand = _in_hand(offer, state.seats[seat], hand_of(state, seat))
        return [one for one in in_hand if not self.obstacle(state, env, seat, one)] if in_hand else ()

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        if len(move.arguments) != 1:
            return None
        name, names = str(move.arguments[0]), list(map(str, _spells(env)))
        return because("There is no spell called `{}`.{}", name, state.tr.did_you_mean(name, names))

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return _spells(env)[move.arguments[0]].start(seat)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        spell = _spells(env)[move.arguments[0]]
        return spell.offer(state, seat, spell.label)

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return [
            move(state.seats[seat], self.verb, word)
            for word, spell in _spells(env).items()
            if spell.is_within_reach(state, seat)
        ]

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "You can **cast** a spell only where the rules offer it, and only if you hold all that "
                "it needs. You show that, and then the spell does what it says."
            )
        )


class CastNothing(Action):
    verb = "no"

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        """A hidden hand is asked even when it has no spell, or the table would learn that."""
        return (
            None if env[SECRECY] or _CAST.moves(state, env, seat) else because("There is no spell to cast.")
        )

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return _otherwise(env)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        _, _, offer, its_env = env
        return unstyled(offer.text(state, its_env)) if offer.text else state.tr("Cast nothing")


def _spells(env: Env) -> dict[Argument, Spell]:
    offer: SpellOffer = env[LOCALS]
    return offer.spells


@lru_cache(maxsize=4096)
def _in_hand(offer: SpellOffer, seat: str, hand: Cards) -> tuple[Move, ...]:
    """A look at the hand rules most spells out."""
    words = compress(offer.spells, map(frozenset(hand).issuperset, offer.hand_cards))
    return tuple([move(seat, "cast", word) for word in words])


def _otherwise(env: Env) -> Result:
    _, _, offer, its_env = env
    return (offer.otherwise, its_env) if offer.otherwise else None


class _WhichSpell(Menu):
    patient = True
    private = True

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        """The same as asking both actions, with one look at the spells."""
        spells = _CAST.moves(state, env, env[YOU])
        return [*spells, move(state.seats[env[YOU]], CastNothing.verb)] if spells or env[SECRECY] else ()

    def unanswered(self, state: State, env: Env) -> Result:
        return _otherwise(env)

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Do you cast a spell?")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} may cast a spell.", state.labels[seat])


_CAST = CastSpell()
WHICH_SPELL = _WhichSpell(_CAST, CastNothing())
_OFFER = Flow("a `cast`", WHICH_SPELL)
