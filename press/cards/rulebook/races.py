"""How to play a race."""

from ....runtime.kernel.phrasebook import Phrase
from ....runtime.races import turns
from ....runtime.spells.casting import WHICH_SPELL
from ..phrases import Paragraph, paragraphs, rule_of

END_HEADING = paragraphs("# How it ends")
END = [
    Paragraph(
        "prose",
        Phrase(
            "[{paper}Whoever is sent to an ending reads it. ][{elimination}If only one side is left, it "
            "wins. ]After {rounds} round, compare {standing}: the highest side wins, or it is a draw.",
            "[{paper}Whoever is sent to an ending reads it. ][{elimination}If only one side is left, it "
            "wins. ]After {rounds} rounds, compare {standing}: the highest side wins, or it is a draw.",
            counts="rounds",
        ),
    ),
]

SETUP = paragraphs("""
    # Setting up

    ~ For {players} players. You also need a small pawn each, a d{ring_die}[ and a d{pentagram_die}], and a
    pencil to count the rounds. Put the pawns on the start. Shuffle each deck, and lay out the spells, the
    tracks, and a supply of the tokens and the dormant prizes.
""")

ROLL, TRANSFER, USE = (rule_of(turns.TURN, verb) for verb in turns.TURN.actions)
TURN = [*paragraphs("# Your turn\n\nTake turns in seat order."), ROLL, TRANSFER]

BANISHMENT = Paragraph(
    "prose",
    Phrase(
        "The desert costs you {banishment} turn. At the end of the last, go back to the start.[{spells} No "
        "spell reaches you there.]",
        "The desert costs you {banishment} turns. At the end of the last, go back to the start.[{spells} No "
        "spell reaches you there.]",
        counts="banishment",
    ),
)
DESERT = [*paragraphs("# The desert"), BANISHMENT]

PURPOSES = paragraphs("# What things are for")

FIELDS = paragraphs("""
    # Fields

    Only landing counts. A field that is not listed does nothing. Where you go straight to a kind of field,
    pick any one.
""")

(PRIZES,) = paragraphs("""
    [The prizes are {prizes}. One comes to you dormant, and stays so until an action or a field lets you
    **invoke** it. Dormant ones are lost first.]
""")
CAST = rule_of(WHICH_SPELL, "cast")

# By the feature of a race that calls for them.
TERMS = {
    "supplies": paragraphs("""
        # Cards and supplies

        To **gain** a card, look for it in its deck. A card that you pay or lose, or may hold no more of, goes
        under its deck. You gain only what is in the supply, and what you lose goes back there.

        ~ To gain, lose, raise or lower by less than 0 does nothing.
    """),
    "rivalry": paragraphs("""
        # Hitting a rival

        Pick a rival in the pentagram. If there is none, the rivals on the ring roll, and the lowest is hit.
        Whenever you roll against each other, use the die of the place, and roll ties again.
    """),
    "seizing": paragraphs("""
        # Seizing

        Take from the supply first. Take the rest from rivals who have some, one after the other, each found
        as when you hit a rival; those in the desert come last. Take all dormant prizes before any invoked
        one. A seized prize is dormant.
    """),
    "elimination": paragraphs("""
        # Out of the game

        Return your cards, tokens and prizes, and take no more turns.
    """),
    "spells": [*paragraphs("# Spells"), CAST],
}
