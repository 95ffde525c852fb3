"""Offering a player their spells."""

from collections.abc import Sequence
from functools import cached_property

from ..common.hands import hand_of
from ..common.rivals import secrecy_of_hands
from ..kernel import flows
from ..kernel.flows import SECRECY, YOU, Env, Flow, Question, Result
from ..kernel.moves import Move, move
from ..kernel.state import State
from ..kernel.text import unstyled
from ..words.linker import Linker
from ..words.slots import Wording
from ..words.vocabulary import Vocabulary
from .spell import Spell, is_casting

words = Vocabulary()
words.verb("cast SPELL", "Cast one of the spells that a `cast` offers.")


@words.instruction(
    "cast [<text>]",
    {"text": Wording()},
    holds=("else",),
    printed="You may cast one spell[, or choose “{text}”].",
)
class Cast:
    """The player may cast one spell that their hand allows. If not, `else` happens, which TEXT names."""

    def __init__(
        self, link: Linker, text: flows.Wording | None = None, otherwise: Flow | None = None
    ) -> None:
        self.content = link.content
        self.text = text
        self.otherwise = otherwise

    @cached_property
    def spells(self) -> dict[str, Spell]:
        return {spell.word: spell for spell in self.content.every(Spell)}

    def __call__(self, state: State, env: Env) -> Result:
        return _OFFER, (env[YOU], secrecy_of_hands(state), self, env)


class _WhichSpell(Question):
    """A hidden hand is asked even when it has no spell, or the table would learn that."""

    patient = True
    private = True

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat, name, hand = env[YOU], state.seats[env[YOU]], set(hand_of(state, env[YOU]))
        ready = [
            move(name, "cast", word)
            for word, spell in env[2].spells.items()
            if spell.hand_cards <= hand and spell.is_ready(state, seat)
        ]
        if ready and is_casting(state, seat):  # or a spell that is kept could follow itself for ever
            ready = []
        return (*ready, move(name, "no")) if ready or env[SECRECY] else ()

    def answer(self, state: State, env: Env, move: Move) -> Result:
        if move.verb == "no":
            return self.unanswered(state, env)
        spell: Spell = env[2].spells[move.arguments[0]]
        return spell.start(env[YOU])

    def unanswered(self, state: State, env: Env) -> Result:
        _, _, cast, its_env = env
        return (cast.otherwise, its_env) if cast.otherwise else None

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Do you cast a spell?")

    def label(self, state: State, env: Env, move: Move) -> str:
        _, _, cast, its_env = env
        if move.verb == "no":
            return unstyled(cast.text(state, its_env)) if cast.text else state.tr("Cast nothing")
        spell: Spell = cast.spells[move.arguments[0]]
        return spell.offer(spell.label, state.tr)

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        if move.verb != "cast" or move.seat != state.seats[env[YOU]] or len(move.arguments) != 1:
            return None
        spells: dict[str, Spell] = env[2].spells
        name = str(move.arguments[0])
        if name not in spells:
            return state.tr("There is no spell called `{}`.{}", name, state.tr.did_you_mean(name, spells))
        return spells[name].obstacle(state, env[YOU]) or state.tr("One spell cannot lead to another.")


_OFFER = Flow("a `cast`", _WhichSpell())
