"""How to play a clock."""

from ..phrases import paragraphs

ENDING = paragraphs("""
    # The ending

    You have won when every clock is passed.[ Once each has been passed or skipped, read
    {passage}.][{modifiers} From then on you may lay the modifier cards on any clock.]
""")

RULES = paragraphs("""
    Two to four players win or lose together. Without a word, you lay twelve cards face down around a clock,
    so that its six segments rise in worth.

    # An attempt
    + **Deal.** Read the back of the clock, and lay it face up in the middle. Shuffle the solar and lunar
      cards together, and deal twelve. Do not look at them yet. Two players each set two of their six aside,
      and pick those up when both have played two cards.
    + **Talk.** Read the clock’s rules, and make a plan. Agree on no secret signals. Once you look at your
      cards, you are silent.
    + **Place.** Anyone may begin; then go clockwise, passing over empty hands. Lay one card face down beside
      any segment, overlapping, so that suits and order can be seen. Between you, you may lay one card face up
      for each player and each bonus token. You may look again at your own cards.
    + **Reveal.** Turn up the cards, from the hand on, clockwise. A segment is worth the sum of its cards.

    # You pass if
    + every card was played, and every segment has one,
    + from the hand on, no segment is worth less than the one before,
    + no segment is worth more than 24, and
    + every rule on the clock holds.

    What the clock says overrides this page. A rule in the centre is for the whole clock. A rule of play
    forbids a move, and if the player whose turn it is has none, the attempt fails. To **draw**, take a card
    that was not dealt, while there are any. When the **dial** turns, turn the clock and leave the cards where
    they lie.

    # Afterwards

    If you fail, take a bonus token, up to {bonus}, and deal again. Put them back when you pass, or move to
    another clock.

    [{course}Play a chapter’s clocks in order. You may skip one: it goes among the **regrets**, and you can
    come back to it at any time.]
""")
