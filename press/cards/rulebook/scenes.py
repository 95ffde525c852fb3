"""How to play scenes."""

from ..phrases import paragraphs

RULES = paragraphs("""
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

    # Actions and threats
    + Draw a card from the deck that is named. If you draw several, play one. A card that says “at once” is
      played as well, and you draw on.
    + For an **action** with a skill, you may play a talent of that skill instead of drawing. Use its dark
      half; the whole card is spent. Until then, its light half holds. No talent can be played against a
      **threat**.
    + Once you see the result, you may give up a **deed** to make it critical.
    + Follow the card’s own text, then what the scene says for that result. Discard all that you drew, and
      shuffle a deck when it is empty.

    From the worst to the best, the results are **fumble** (−−), **fail** (−), **fail-but** (−+),
    **success-but** (+−), **success** (+) and **critical** (++). The first three are a **miss**, the others a
    **pass**. A card’s left and right numbers are in its lower corners.

    A card that can be spent on something else offers that before you draw, and in free play.

    # Harm

    Add up each kind of harm over one action. If it reaches your resistance, take one harm card {rounding}.
    Nothing carries over. You may give up a deed to take none of one action’s harm cards.

    **Damage** brings injuries, which you shuffle into your physical deck with its discards; **terror** brings
    madnesses, for the mental deck; **radiation** brings corruptions, for the social deck. They stay from
    scene to scene. To **heal** one, return it to its pile, and shuffle that and your deck.
""")
