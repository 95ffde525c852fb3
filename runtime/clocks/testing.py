"""What a `test` can assume and expect of a clock."""

from collections.abc import Callable, Sequence

from ..common.testing import LINE, ScriptLine, Trial
from ..kernel.errors import Place
from ..kernel.state import State
from ..kernel.things import STANDARD
from ..words.slots import Label, Mention
from ..words.vocabulary import Vocabulary
from .attempt import HANDS, PLAYS, RESERVES, SHEET, STOCK, set_plays
from .cards import DECK, SEGMENTS, SuitCard, check_deal, read_cards
from .clock import IS_PLACING
from .dealing import hand_out
from .effects import DrawCards
from .reveal import failures, reenacted
from .sheets import A_SEGMENT

words = Vocabulary()


def _before_the_first_card(place: Place, change: Callable[[State], Sequence[SuitCard] | str]) -> ScriptLine:
    """`change` returns the cards that it has put in play, or what is wrong."""

    def act(trial: Trial) -> str | None:
        state = trial.state
        if not state.values[IS_PLACING] or state.values[PLAYS]:
            return "That needs a clock on the table, with no card played yet."
        cards = change(state)
        if isinstance(cards, str):
            return cards
        state.values[STOCK] = tuple(one for one in DECK if one not in cards)
        state.log = []
        state.settle()
        trial.heard += state.events()
        return None

    return ScriptLine(place, act)


@words.part("given deal <cards>", {"cards": Label()}, **LINE)
def given_deal(cards: str, place: Place) -> ScriptLine:
    """Deal these 12 cards, as in `"S1 L4 …"`, the first seat's first, each one's reserve last."""

    def change(state: State) -> Sequence[SuitCard]:
        deal = read_cards(cards.replace("|", " "))
        check_deal(deal)
        hand_out(state, deal)
        return deal

    return _before_the_first_card(place, change)


@words.part("given layout <cards>", {"cards": Label()}, **LINE)
def given_layout(cards: str, place: Place) -> ScriptLine:
    """Go straight to the reveal of six segments, as in `"S1 | S2 L1 | …"`, played in the order written."""

    def change(state: State) -> Sequence[SuitCard] | str:
        groups = [read_cards(group) for group in cards.split("|")]
        if len(groups) != len(SEGMENTS):
            return f"A layout has {len(SEGMENTS)} segments with `|` between them, not {len(groups)}."
        deal = [one for group in groups for one in group]
        check_deal(deal, with_draws=state.values[SHEET].may_run(DrawCards))
        state.values[HANDS] = state.values[RESERVES] = ((),) * len(state.seats)
        set_plays(state, [(one, at, 0, 0, False) for at in SEGMENTS for one in groups[at - 1]])
        return deal

    return _before_the_first_card(place, change)


@words.part(
    "expect fails <rule> [at <segment>]",
    {"rule": Mention("rule", "basic rule"), "segment": A_SEGMENT},
    **LINE,
)
def expect_fails(rule: str, place: Place, segment: int | None = None) -> ScriptLine:
    """The test fails unless the last reveal broke this rule, which may be one of every clock."""

    def act(trial: Trial) -> str | None:
        last = reenacted(trial.state)
        if last is None:
            return "No clock has been revealed."
        found = failures(last)
        if any(rule in one.names and segment in (None, one.segment) for one in found):
            return None
        told = [f"{one.sentence(last)}{f' (at {one.segment})' if one.segment else ''}" for one in found]
        wanted = f"`{rule.removeprefix(STANDARD)}` did not fail{f' at {segment}' if segment else ''}."
        return f"{wanted} " + (f"What failed: {'; '.join(told)}." if found else "The clock was passed.")

    return ScriptLine(place, act)
