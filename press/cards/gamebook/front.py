"""What comes before the sections: the foreword, the rules and the adventure sheet."""

from typing import Any

from ....runtime.kernel.text import unstyled
from ....runtime.words.nodes import TypedNode
from ..common import die_rows
from ..phrases import Gap, paragraphs
from ..pieces import Block, Blocks, Box, Section, plain
from ..scribe import OPEN
from .scribe import BookScribe

_FEWEST_LINES = 8  # for things

AIM = paragraphs("""
    You are the hero of this story. Choose your way through it, to an ending that is a win.
""")
_HEADING, _TURNING, DICE, THINGS, *_ON_THE_SHEET = paragraphs("""
    # ~ How to play

    ~ You need dice, a pencil and the adventure sheet. Begin at section 1, and read only the sections that you
    are sent to. Go through each from the top, and skip what stands under a condition that does not hold. When
    you are told to turn to another section, do so at once, and forget any place that you were keeping.

    1d6 is a roll of one six-sided die, and 2d6 is the sum of two. A score never leaves the limits that the
    sheet gives it. To raise or lower it by less than 0 does nothing.

    You can choose only what you can pay for.[{screen} Where you may use one of your things, that is offered
    with the options.][{uses} You may use your things at each “Choose one” that has an option open to you,
    before you choose, and wherever you are told so. You may not at “If you wish” or “Pick one”, or in the
    middle of another use.]

    ~ [{things}Unless you are told how many there are, there is only one of a thing. What you **cross out**
    you cannot find again, so leave it legible, and skip any line that would add it, unless there are others
    left to find. What you **rub out** can be found again. When you pay with a thing or lose it, cross it
    out.][ But only rub out {tokens}.]

    ~ [{removals}To cross out a thing **for good**, write it down first if you do not have it: from then on
    you can find none.]
""")
RULES = [_HEADING, *AIM, _TURNING, DICE, THINGS, *_ON_THE_SHEET]


def write_front(scribe: BookScribe, book: TypedNode, party: list[Any], box: Box) -> None:
    """Call it once the sections are written, since it has the rules and boxes that they need."""
    names, text = scribe.names, scribe.phrases.text
    names.note_set_up(book, is_for_all=len(party) == 1)
    with scribe.writing(f"the gamebook `{book.name}`", book.place):
        blocks = scribe.body(book, OPEN)
        for character in party:
            if background := scribe.block(names.nodes[character.name], "background", OPEN):
                blocks += (Block("heading", plain(names.heading(character.name))), *background)
    blocks += scribe.phrases.page(RULES, **_gaps(scribe))
    if scribe.rules:
        blocks += (
            scribe.line("What the short rules mean", "heading"),
            scribe.line("Work out or roll each value once, before you follow the rule’s lines.", "prose"),
        )
        blocks += tuple(block for rule in scribe.rules.values() for block in rule)
    for die in (one for one in names.declared["die"] if one.name in names.mentioned):
        blocks += (Block("box", plain(names.heading(die.name)), die_rows(scribe, die)),)
    sheet = Section(text("Adventure sheet"), None, _sheet(scribe, party), on_a_new_page=True)
    box.chapters[:0] = [Section(book.title or box.title, book.place, blocks), sheet]
    names.packed |= {node.name for key in ("counter", "die") for node in names.declared[key]}


def _gaps(scribe: BookScribe) -> dict[str, Gap]:
    """A book has only the rules for what it holds."""
    names = scribe.names
    tokens = names.declared["token"]
    things = [*names.declared["item"], *tokens]
    stretches = {
        "things": things,
        "uses": any("use" in one for one in things),
        "removals": any(line.word.key == "remove" for node in names.nodes.values() for line in node.walk()),
    }
    gaps: dict[str, Gap] = {gap: "" for gap, stands in stretches.items() if stands}
    return gaps | ({"tokens": scribe.phrases.listed(names(one.name) for one in tokens)} if tokens else {})


def _sheet(scribe: BookScribe, party: list[Any]) -> Blocks:
    names, scores = scribe.names, []
    for node in names.declared["counter"]:
        counter: Any = names.things[node.name]
        owners = [""] if counter.is_common or len(party) == 1 else [names.heading(one.name) for one in party]
        start = scribe.game.content.variables.initial[counter.index]
        first = {} if node.name in names.set_up else {"start": start}
        limits = scribe.line(
            "{low} to {high}[; {start} at first]", "note", low=counter.low, high=counter.high, **first
        )
        for owner in owners if node.name in names.mentioned else ():
            title = ", ".join(filter(None, (unstyled(names(node.name)), owner)))
            scores.append(Block("note", plain(title), (limits,)))
    things = sum(len(names.declared[key]) for key in ("item", "token"))
    ticks = [Block("note", plain(number)) for number in names.markers()]
    lines = (Block("note", ()),) * min(max(things, _FEWEST_LINES), 4 * _FEWEST_LINES)
    return (
        *([Block("blanks", (), tuple(scores))] if scores else ()),
        *([scribe.line("Things", "heading"), Block("lines", (), lines)] if things else ()),
        *([scribe.line("Boxes to tick", "heading"), Block("ticks", (), tuple(ticks))] if ticks else ()),
        scribe.line("Notes", "heading"),
        Block("lines", (), lines[:_FEWEST_LINES]),
    )
