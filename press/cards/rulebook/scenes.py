"""How to play scenes."""

from ....runtime.kernel.flows import Flow
from ....runtime.scenes.actions import APPROACH, RESULT
from ....runtime.scenes.harm import HARM_OWED
from ....runtime.scenes.ruleset import SceneRules
from ....runtime.scenes.stage import FreePlay, OneCharacter
from ..phrases import Gap, Phrases, paragraphs, rule_of

AIM = paragraphs("""
    You play one story together, and win or lose it together. What you choose decides how it ends.
""")
THE_DECKS, _NO_CHORES = paragraphs("""
    To see how something goes, a character draws from one of three decks: physical, mental or social.
    Attributes and harm add cards to them.

    [{screen}Here, all the shuffling and counting is done for you. A chance to pass is that of the deck
    alone, without talents and deeds.]
""")

_SETTING_UP = paragraphs("""
    ~ One of you leads the game, and alone reads the scenes that follow. The others each play a character.

    # ~ Setting up

    ~ Each player takes a character, its talents and deeds, and its three decks, shuffled one by one. Shuffle
    the injuries, the madnesses and the corruptions into three piles. Talents and deeds without an owner’s
    name wait to be earned. The leader keeps the markers and the tracks.
""")

A_SCENE = paragraphs("""
    # A scene

    ~ Begin with the first. The leader goes through it from top to bottom, reads the story aloud, and skips
    what stands under a condition or a result that does not hold. “You” is the character who acts. A rule at
    the head of a scene holds for everyone in it.

    ~ To gain, lose, raise or lower by less than 0 does nothing.

    When a scene ends, shuffle every deck with its discards, and take back spent talents.
""")
VOLUNTEERS, FREE_PLAY = rule_of(OneCharacter(Flow("")), "volunteer"), rule_of(FreePlay(), "next")

WITHOUT_DECKS = [
    *AIM,
    *paragraphs("""
        ~ One of you leads the game, and alone reads the scenes that follow. The others each play a character.

        ~ Begin with the first scene. The leader goes through it from top to bottom, reads the story aloud,
        skips what stands under a condition that does not hold, and keeps the markers and the tracks. “You” is
        the character who acts. Things can be used at a choice, and in free play.

        ~ To gain, lose, raise or lower by less than 0 does nothing.
    """),
    VOLUNTEERS,
    FREE_PLAY,
]

ACTIONS = paragraphs("# Actions and threats")
DRAWING = rule_of(APPROACH, "draw", "step")
TALENTS = rule_of(APPROACH, "play", "step")
DEEDS = rule_of(RESULT, "play", "step")
USES = rule_of(APPROACH, "use")
AVERTING = rule_of(HARM_OWED, "play")

_RESOLVING, RESULTS, _NAMES, AT_ONCE, CORNERS, HALVES = paragraphs("""
    + Follow the card’s own text, then what the scene says for that result. Discard all that you drew, and
      shuffle a deck when it is empty.

    From the worst to the best, the results are **fumble** (−−), **fail** (−), **fail-but** (−+),
    **success-but** (+−), **success** (+) and **critical** (++). The first three are a **miss**, the others a
    **pass**.

    A fumble is a critical failure. A fail-but is a failure with a partial success, and a success-but a
    success with a partial failure.

    A card that is played **at once** (!) counts as soon as you draw it, and you draw on.

    A card’s **left** and **right** numbers are in its lower corners. They count only where the story uses
    them, such as for how much you achieve or suffer.

    A talent’s light half holds until it is spent. Playing it uses the dark half, and spends the whole card
    until the next scene.
""")

_ON_HARM, HARM, _RESISTANCE, _HARM_CARDS = paragraphs("""
    # Harm

    Add up each kind of harm over one action. If it reaches your resistance, take one harm card {rounding}.
    Nothing carries over.

    Your **resistance** is {resistance}, plus your constitution against damage, your resolve against terror,
    and your looks against radiation.

    **Damage** brings injuries, which you shuffle into your physical deck with its discards; **terror** brings
    madnesses, for the mental deck; **radiation** brings corruptions, for the social deck. They stay from
    scene to scene. To **heal** one, return it to its pile, and shuffle that and your deck.
""")

OF_AN_ACTION = [
    *(
        THE_DECKS,
        _NO_CHORES,
        DRAWING,
        TALENTS,
        DEEDS,
        _RESOLVING,
        RESULTS,
        _NAMES,
        AT_ONCE,
        CORNERS,
        HALVES,
        USES,
    ),
    *(_ON_HARM, HARM, _RESISTANCE, AVERTING, _HARM_CARDS),
]
RULES = [*AIM, *_SETTING_UP, *A_SCENE, VOLUNTEERS, FREE_PLAY, *ACTIONS, *OF_AN_ACTION]
OF_THE_DECKS = [
    *paragraphs("""
        ~ Take your character’s cards, and shuffle its three decks and the three piles of harm cards one by
        one.

        Whenever you turn to a new scene, shuffle each deck with its discards, and take back spent talents.
    """),
    *OF_AN_ACTION,
]


def gaps(phrases: Phrases, rules: SceneRules) -> dict[str, Gap]:
    rounding = phrases(
        "for each multiple of the resistance that it has begun"
        if rules.rounds_up
        else "for each full multiple of the resistance"
    )
    return {"rounding": rounding, "resistance": rules.resistance}
