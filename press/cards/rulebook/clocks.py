"""How to play a clock."""

from ....runtime.clocks.attempt import MOST_BONUS, PLAYER_COUNTS
from ....runtime.clocks.campaign import WHAT_NEXT
from ....runtime.clocks.cards import DEALT, SEGMENTS
from ....runtime.clocks.clock import Retry
from ....runtime.clocks.dealing import FIRST_HAND_OF_TWO, PLAYS_BEFORE_THE_RESERVE
from ....runtime.clocks.placing import TURN
from ....runtime.clocks.sheets import Sheet
from ..phrases import Paragraph, Phrases, paragraphs, rule_of
from ..pieces import Blocks

ENDING = paragraphs("""
    # The ending

    You have won when every clock is passed.[ Once each has been passed or skipped, read
    {passage}.][{modifiers} From then on you may lay the modifier cards on any clock.]
""")

_BEGINNING = paragraphs("""
    {fewest} to {most} players win or lose together. Without a word, you lay {dealt} cards face down around a
    clock, so that its {segments} segments rise in worth.

    # An attempt
    + **Deal.** Read the back of the clock, and lay it face up in the middle. Shuffle the solar and lunar
      cards together, and deal {dealt}. Do not look at them yet. Two players each keep {kept} and set the rest
      aside, and pick those up when {played} cards lie on the clock.
    + **Talk.** Read the clock’s rules, and make a plan. Agree on no secret signals. Once you look at your
      cards, you are silent.
""")

_REVEAL = paragraphs("""
    + **Reveal.** Turn up the cards, from the hand on, clockwise. A segment is worth the sum of its cards.

    # You pass if
    + every card was played, and every segment has one,
""")

_VERDICT = paragraphs("""
    + no segment is worth more than {limit}, and
    + every rule on the clock holds.

    What the clock says overrides this page. A rule in the centre is for the whole clock. A rule of play
    forbids a move, and if the player whose turn it is has none, the attempt fails. To **draw**, take a card
    that was not dealt, while there are any. When the **dial** turns, turn the clock and leave the cards where
    they lie.

    # Afterwards
""")


def rules(phrases: Phrases, *, has_chapters: bool) -> Blocks:
    page = [
        *_BEGINNING,
        rule_of(TURN, "place", "step"),
        *_REVEAL,
        Paragraph("step", Sheet.ascent.rule),
        *_VERDICT,
        Paragraph("prose", Retry().rule),
        *([rule_of(WHAT_NEXT, "skip")] if has_chapters else []),
    ]
    return phrases.page(
        page,
        fewest=PLAYER_COUNTS[0],
        most=PLAYER_COUNTS[-1],
        dealt=DEALT,
        segments=len(SEGMENTS),
        kept=FIRST_HAND_OF_TWO,
        played=PLAYS_BEFORE_THE_RESERVE,
        rise=Sheet.ascent.rise,
        limit=Sheet.ascent.limit,
        bonus=MOST_BONUS,
    )
