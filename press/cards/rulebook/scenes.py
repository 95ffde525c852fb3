"""How to play scenes."""

from ....runtime.scenes.actions import APPROACH, RESULT
from ....runtime.scenes.harm import HARM_OWED
from ..phrases import paragraphs, rule_of

_BEGINNING = paragraphs("""
    One of you leads the game, and alone reads the scenes that follow. The others each play a character.

    # Setting up

    Each player takes a character, its talents and deeds, and its three decks, shuffled one by one. Shuffle
    the injuries, the madnesses and the corruptions into three piles. Talents and deeds without an owner’s
    name wait to be earned. The leader keeps the markers and the tracks.

    # A scene

    Begin with the first. The leader goes through it from top to bottom, reads the story aloud, and skips what
    stands under a condition or a result that does not hold. “You” is the character who acts. A rule at the
    head of a scene holds for everyone in it. When a scene ends, shuffle every deck with its discards, and
    take back spent talents.

    To gain, lose, raise or lower by less than 0 does nothing.

    # Actions and threats
""")

WITHOUT_DECKS = paragraphs("""
    One of you leads the game, and alone reads the scenes that follow. The others each play a character.

    Begin with the first scene. The leader goes through it from top to bottom, reads the story aloud, skips
    what stands under a condition that does not hold, and keeps the markers and the tracks. “You” is the
    character who acts. Things can be used at a choice, and in free play.

    To gain, lose, raise or lower by less than 0 does nothing.
""")

_RESULTS = paragraphs("""
    + Follow the card’s own text, then what the scene says for that result. Discard all that you drew, and
      shuffle a deck when it is empty.

    From the worst to the best, the results are **fumble** (−−), **fail** (−), **fail-but** (−+),
    **success-but** (+−), **success** (+) and **critical** (++). The first three are a **miss**, the others a
    **pass**. A card’s left and right numbers are in its lower corners.
""")

_HARM = paragraphs("""
    # Harm

    Add up each kind of harm over one action. If it reaches your resistance, take one harm card {rounding}.
    Nothing carries over.
""")

_HARM_CARDS = paragraphs("""
    **Damage** brings injuries, which you shuffle into your physical deck with its discards; **terror** brings
    madnesses, for the mental deck; **radiation** brings corruptions, for the social deck. They stay from
    scene to scene. To **heal** one, return it to its pile, and shuffle that and your deck.
""")

_DRAWING = [
    rule_of(APPROACH, "draw", "step"),
    rule_of(APPROACH, "play", "step"),
    rule_of(RESULT, "play", "step"),
    *_RESULTS,
    rule_of(APPROACH, "use"),
    *_HARM,
    rule_of(HARM_OWED, "play"),
    *_HARM_CARDS,
]
RULES = [*_BEGINNING, *_DRAWING]
OF_THE_DECKS = [
    *paragraphs("""
        Take your character’s cards, and shuffle its three decks and the three piles of harm cards one by one.
        Whenever you turn to a new scene, shuffle each deck with its discards, and take back spent talents.
    """),
    *_DRAWING,
]
