"""How to play a mission. What a move does and costs is said by its action."""

from ....runtime.kernel.phrasebook import Phrasebook
from ....runtime.missions.agents import allowances_under
from ....runtime.missions.attempts import BOOST_MENU, SUPPORT_MENU
from ....runtime.missions.conflicts import GROUP_TURN
from ....runtime.missions.costs import rules_of
from ....runtime.missions.exploring import ACTION_STEP, CHECK
from ....runtime.missions.house import IN_TURN, TOGETHER, HouseRules
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import GO, WHERE_TO
from ..phrases import Gap, filled, paragraphs

SETUP = paragraphs("""
    # Setting up
    + This is a game for 1 to {most}. Each player takes a host and its personal cards; a single player takes
      two. Read your background aloud. Lay your powers face up, read your goal in secret, and leave the rest
      face down.
    + [Of the {box} azrak, each host takes their start value, and the rest goes to the vortex.
      ][{no_updates}Each host takes their start value in azrak. ][Hand out {handouts} by the table below.
      ]Choose a captain.
    + Lay out the mission cards.[ Shuffle {fate}: this is the fate deck. Shuffle any other deck
      too.][{other_decks} Shuffle each deck.]
    + Keep the story cards, map cards and items[{mystery} and mysteries] face down and in order, with the
      tokens and the book beside them.
    + [{counter}Lay out the tracks, each with a pointer on its start.]
    + Put {map} on the map: turn up the map card of that number.
""")

AIM = paragraphs("""
    Explore together, and bring the story to a good ending. You fail if [{fare_bars}the group cannot
    travel][{open_road}there is nowhere left to go][{crystals}, or if everyone runs out of azrak].
""")

# A screen gives each of these as a hint.
(ENTERING,) = paragraphs("""
    + **Enter.** From the captain on, each agent [{forced}takes][{optional}may take] one card for free and
      reads it in silence. You may describe your card, but not show it.[{paper} When all have entered, follow
      your cards.]
""")
SHARING, SEALS, RIDDLES = paragraphs("""
    [{sharing}Several agents may **share** a card, and each follows it. When one of them ends its conflict, or
    removes or replaces it, the others stand by. One try is one for all of them.]

    A **sealed** card cannot be taken, until something in the story opens it.

    You may answer a **riddle** once. To try again, return its card and take it anew.
""")
OFFER, START, SUPPORT, FATE = paragraphs("""
    A check on your card is an offer.[{paper} Read the rest of the card first.] Try it as often as you pay for
    it, unless it allows only one try.

    + Start from your attribute.
    + [{support}][ One helper may pay up to {by_one}.][{paper}{helped} The table under “Setting up” says how
      much one helper may pay.]
    + [{draws}Draw a fate card, add it and discard it.][{paper}{draws} Shuffle only when you are told to, or
      when the deck is empty.]
""")
IN_TURNS, RESULT, PROGRESS = paragraphs("""
    [{in_turn}After a fail, each agent who shares your card tries in turn, at no further cost, until one does
    better. The last result counts, and is yours.]

    [{compares}Below the difficulty is a **fail**, above it a **success**, and exactly on it a **critical**.
    ][{paper}Follow only that result. If it is not listed, nothing happens.]

    [{progress}Mark **progress** on the card, as far as the difficulty. It stays there until a check on that
    card is passed, or the group moves on.]
""")
CONFLICT, GROUP_CONFLICT = paragraphs("""
    A **conflict** is a check that you must take before anything else: once, or until you pass it, or until
    you have dealt as much damage as its life.

    A **group conflict** stops everyone.[ {group_conflict}] In each round every agent makes one of its checks,
    in any order[{helped}, and anyone may support]. It ends as soon as the damage reaches its life.[{paper} If
    nobody is left to fight, skip the rest of the card.]
""")
AZRAK, VORTEX, RETURN_CARD, ONLY_CRYSTALS, LAST_CRYSTAL, REMOVAL = paragraphs("""
    [{screen}{crystals}**Azrak** is what your host pays with. What you hold stands beside your name.]

    [{updates}What you pay or lose goes to the vortex. You gain from the vortex, never above your start
    value.]

    [{updates}Azrak on the **return card** is out of play.]

    [{no_updates}You never hold more azrak than your start value. Your **last crystal** still pays, but you
    **lose control**: finish the action, and be removed for the rest of the run.][{plain_fare} It cannot pay
    for travel: then the next agent is captain.]

    [{updates}Your **last azrak** still pays, but you must choose. Take an **emergency update**: it goes to
    the return card, and you refill from the vortex, which must not be empty. Or **lose control**: finish the
    action, and be removed. That forces a standard update in the transition, where you are served first; if
    you get nothing, you stay out.]

    A **removed** agent returns their card, and takes no part until the transition.
""")

# The house's own block for a check stands between these two.
UP_TO_A_CHECK = [
    *paragraphs("# ~ The aim"),
    *(one._replace(is_for_paper=True) for one in AIM),  # a screen has a place of its own for it
    *paragraphs("""
        # A round
        + **Travel.** {travel}[{paper} Lay out the location’s story cards in a row, face down, and read card A
          aloud. That card is never taken; the captain follows it, and a check on it is open to all.]
    """),
    ENTERING,
    *paragraphs("""
        + **Act,** in any order and as often as you like. {actions}
        + **Transition.** Removed agents return.[ {transition}] The next agent becomes captain.

        ~ [{free_explorers}As many agents as the table under “Setting up” says, from the captain on, explore
        once for free in each visit.]

        [{captain_explores}The captain explores once for free in each visit.][{all_explore}Each agent explores
        once for free in each visit.]
    """),
    SHARING,
    *paragraphs("""
        [You cannot make a move that costs more {needed} than you can pay. In a conflict, pay what you
        have.][{rolled} For a price that is rolled you need only 1: roll, and pay as much as you
        can.][{own_fare} If the captain cannot pay to travel, the next agent who can is captain.]

        [Lack of {waived} never stops the moves above: pay what there is, even if that is nothing. A card’s
        own price must be paid in full.][{waived_fare} The group can always travel, if it has somewhere to
        go.]

        [Whenever {scarce} is to be lowered and ends at its lowest, it **runs out**, even if it was there
        already. “Always in force” says what happens then.]

        # Reading a card

        ~ Follow it from top to bottom, each time that it is taken. Skip what stands under a condition that
        does not hold; once you have followed one case, skip its “Otherwise”. “You” is the reader, or under
        “For …” the one named. What the group holds, everyone has; and the group has whatever anyone holds.

        ~ A **§** sends you to the book: read that passage as part of your card, and come back. Choose an
        option before you look up where it leads. Words in ‹angles› stand for their present value.

        ~ To gain, lose, raise or lower by less than 0 does nothing.

        A card may read differently for another agent, or when something has changed.
    """),
    SEALS,
    RIDDLES,
    *paragraphs("# Checks"),
    OFFER,
    *paragraphs("+ [Pay {check_price}.]"),
    START,
    *paragraphs("""
        + [{together}Add the attribute of everyone who shares your card.]
        + [{boost}]
    """),
    SUPPORT,
    FATE,
    *paragraphs("+ [{resolves}That is the check’s total. Now do this:]"),
]

AFTER_A_CHECK = [
    *(IN_TURNS, RESULT, PROGRESS),
    *paragraphs("# Conflicts"),
    *(CONFLICT, GROUP_CONFLICT),
    *paragraphs("# [{crystals}Azrak]"),
    *(AZRAK, VORTEX, RETURN_CARD, ONLY_CRYSTALS, LAST_CRYSTAL),
    *paragraphs("""
        [A captain with no more than {fare} azrak takes an emergency update before travelling. If that is not
        possible, the next agent is captain.]
    """),
    REMOVAL,
    *paragraphs("""
        # Things

        ~ **Take** something only if it is in its pile, and read it. **Put back** returns it there. What is
        **removed** from the game is gone for good, whether it was held or in its pile. An item that you pay
        or lose is removed; a token goes back. **Markers** belong to the group and only remember what has
        happened.

        [{magical}**Magic** pays for whatever names it as its price, such as a host’s power.]

        [{spell}{paper}The **spell** cards lie open. ][{spell}Whoever holds all that a spell needs may cast
        it, as they would use an item.]

        What your host or your things do in a check is for your own checks. What the group’s things, the
        location or the mission do is for everyone’s.

        ~ To **cover** a location, set its map card aside[{marked} and send its azrak to the vortex]; if it is
        covered already, do nothing. Only covering another location with it brings it back. If everyone is
        removed from a location that you cannot leave, you must travel back to it.

        ~ [{runs}To **start over**, set up again. Only things that say so are kept.]

        [{screen}{runs}When the mission **starts over**, you keep only what the story lets you keep.]
    """),
]


def _when(**cases: object) -> dict[str, Gap]:
    """Empty gaps, each of which lets its stretches stand."""
    return {gap: "" for gap, holds in cases.items() if holds}


def _of_prices(tr: Phrasebook, house: HouseRules) -> dict[str, Gap]:
    """Which of them can bar a move."""
    prices, fare = [one for one in house.prices.values() if one.what], GO.cost(house)
    resources = {
        "needed": [one.what for one in prices if one.can_bar],
        "waived": [one.what for one in prices if not one.can_bar],
        "scarce": list(house.shortages),
    }
    named = {gap: dict.fromkeys(one.label_in(tr) for one in some) for gap, some in resources.items() if some}
    return {gap: tr.listed(labels, "or") for gap, labels in named.items()} | _when(
        rolled=any(one.die and one.can_bar for one in prices),
        fare_bars=fare.azrak or fare.can_bar,
        open_road=not (fare.azrak or fare.can_bar),
        own_fare=fare.what and fare.can_bar and not fare.what.is_common,
        waived_fare=fare.what and not fare.can_bar,
    )


def gaps(tr: Phrasebook, house: HouseRules) -> dict[str, Gap]:
    """Those that the rules fill. A rule that the game lacks, or a price of nothing, leaves none."""
    menus = {
        "travel": WHERE_TO,
        "actions": ACTION_STEP,
        "transition": TRANSITION,
        "group_conflict": GROUP_TURN,
        "boost": BOOST_MENU,
        "support": SUPPORT_MENU,
    }
    has_vortex, fare, check = house.has("vortex"), GO.cost(house).azrak, CHECK.cost(house)
    explorers = any(one.free_explorers for one in allowances_under(house).values())
    return {
        **_of_prices(tr, house),
        **{gap: filled(text) for gap, menu in menus.items() if (text := rules_of(menu, tr, house))},
        **({"fare": fare} if fare and has_vortex else {}),
        **({"check_price": check.worded(tr)} if check.amount else {}),
        **_when(
            free_explorers=explorers and ACTION_STEP.offers("explore"),
            forced=not house.may_stand_back,
            optional=house.may_stand_back,
            sharing=house.sharing,
            together=house.sharing == TOGETHER,
            in_turn=house.sharing == IN_TURN,
            helped=house.has("support"),
            crystals=house.has("azrak"),
            magical=house.has("magic"),
            updates=has_vortex,
            marked=GO.marks_the_map(house),
            no_updates=house.has("azrak") and not has_vortex,
            plain_fare=fare and not has_vortex,
        ),
    }
