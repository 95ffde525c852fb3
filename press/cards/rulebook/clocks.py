"""How to play a clock. A screen tells the same paragraphs, less those that its clock has no use for."""

from ....runtime.clocks.attempt import MOST_BONUS, PLAYER_COUNTS
from ....runtime.clocks.campaign import WHAT_NEXT
from ....runtime.clocks.cards import DEALT, HIGHEST, SEGMENTS
from ....runtime.clocks.clock import RETRY
from ....runtime.clocks.dealing import FIRST_HAND_OF_TWO, PLAYS_BEFORE_THE_RESERVE
from ....runtime.clocks.placing import TURN
from ....runtime.clocks.sheets import Sheet
from ..phrases import Gap, Paragraph, paragraphs, rule_of

ENDING = paragraphs("""
    # The ending

    You have won when every clock is passed.[ Once each has been passed or skipped, read
    {passage}.][{modifiers} From then on you may lay the modifier cards on any clock.]
""")

GOAL, CARDS = paragraphs("""
    {fewest} to {most} players win or lose together. Without a word, you lay {dealt} cards face down around a
    clock, so that its {segments} segments rise in worth.

    There are solar and lunar cards, each from 1 to {highest}. Everyone sees a card’s suit, and only its
    holder its value.[{screen} S7 is the solar 7, and L7 the lunar.]
""")

_DEAL = paragraphs("""
    # An attempt
    + ~ **Deal.** Read the back of the clock, and lay it face up in the middle. Shuffle the solar and lunar
      cards together, and deal {dealt}. Do not look at them yet.
""")

TALK, REVEAL = paragraphs("""
    + **Talk.** Read the clock’s rules, and make a plan. Agree on no secret signals. Once you look at your
      cards, you are silent.
    + **Reveal.** Turn up the cards, from the hand on, clockwise.[{summed} A segment is worth the sum of its
      cards.]
""")
PLACE = rule_of(TURN, "place", "step")

PASSING = [
    *paragraphs("# You pass if\n+ every card was played, and every segment has one,"),
    Paragraph("step", lambda tr: Sheet.ascent.rule(tr)),
    *paragraphs("""
        + [no segment is worth more than {limit}, and]
        + every rule on the clock holds.

        The clock’s **hand** points at the segment where the ascent starts. What the clock says overrides
        these rules, and a rule in its centre is for the whole clock.
    """),
]

_DETAILS = paragraphs("# In detail")
FACE_UP, RESERVE, RULE_OF_PLAY, DRAW, DIAL = paragraphs("""
    Between you, you may lay one card **face up** for each player[{retries} and each bonus token].

    Two players each hold {kept} cards at first. The rest is their **reserve**, which they take up when
    {played} cards lie on the clock.

    A **rule of play** forbids a move. If the player whose turn it is has none, the attempt fails.

    To **draw**, take a card that was not dealt, while there are any.

    When the **dial** turns, the segments’ rules move with it, and the cards stay where they lie.
""")
NEIGHBOUR = rule_of(TURN, "hand")

AFTERWARDS = paragraphs("# Afterwards")
BONUS, REGRETS = Paragraph("prose", RETRY.rule), rule_of(WHAT_NEXT, "skip")


def page(*, has_chapters: bool) -> list[Paragraph]:
    return [
        *(GOAL, CARDS),
        *(*_DEAL, TALK, PLACE, REVEAL),
        *PASSING,
        *(*_DETAILS, FACE_UP, RESERVE, NEIGHBOUR, RULE_OF_PLAY, DRAW, DIAL),
        *(*AFTERWARDS, BONUS, *[REGRETS] * has_chapters),
    ]


def gaps() -> dict[str, Gap]:
    return {
        "fewest": PLAYER_COUNTS[0],
        "most": PLAYER_COUNTS[-1],
        "dealt": DEALT,
        "highest": HIGHEST,
        "segments": len(SEGMENTS),
        "kept": FIRST_HAND_OF_TWO,
        "played": PLAYS_BEFORE_THE_RESERVE,
        "rise": Sheet.ascent.rise,
        "limit": Sheet.ascent.limit,
        "bonus": MOST_BONUS,
        "summed": "",
        "retries": "",
    }
