"""Clocks on paper: a dial for each, the 24 cards, and a campaign's contents."""

from collections.abc import Iterator
from typing import Any

from ...runtime.clocks.attempt import MOST_BONUS
from ...runtime.clocks.cards import DECK, SEGMENTS, SOLAR
from ...runtime.clocks.effects import TurnDial
from ...runtime.clocks.sheets import Modifier, StackedRules
from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.text import Prose
from ...runtime.language import VOCABULARY
from ...runtime.words.fields import WrittenClaim
from ...runtime.words.nodes import TypedNode
from . import common
from .common import token
from .pieces import Block, Blocks, Box, Cutout, Face, Section, Size, Stack, plain
from .rulebook import clocks as rulebook
from .scribe import OPEN, Scribe

DIALS = (Size(132, 132, (10.5, 9.5, 8.5, 7.5)), Size(190, 190, (13, 11.5, 10, 8.5, 7.5)))

_CLAIM = Phrase("{condition}", context="paper, where a condition stands alone")
_WORDS = VOCABULARY.members[VOCABULARY.declarations["clock"]]


def pack(scribe: Scribe, names: list[str], box: Box) -> None:
    text, things = scribe.phrases.text, scribe.names.things
    chosen = {kind: [name for name in names if scribe.names.kind(name) == kind] for kind in _KINDS}
    if contents := tuple(_contents(scribe, chosen["campaign"], chosen["chapter"])):
        box.chapters.append(Section(box.title, None, contents))
    rules = scribe.phrases.page(rulebook.page(has_chapters=bool(contents)), **rulebook.gaps())
    box.chapters.append(Section(text("How to play a clock"), None, rules))
    unlocked = [name for one in chosen["campaign"] for name in scribe.names.nodes[one].names("unlocks")]
    box.stacks += [
        Stack(text("Clocks"), [_dial(scribe, things[name]) for name in chosen["clock"]], DIALS, kind="dial"),
        Stack(text("Solar and lunar cards"), list(_cards(scribe)), kind="clock_card"),
        Stack(
            text("Modifiers"),
            [_modifier(scribe, things[name]) for name in dict.fromkeys(unlocked)],
            kind="modifier",
        ),
        common.tokens(
            scribe,
            [
                token(text("Bonus"), "amber", MOST_BONUS, icon="star"),
                token(text("Hand"), "slate", icon="arrow"),
                token(text("Second hand"), "red", icon="arrow"),
            ],
        ),
    ]


_KINDS = ("campaign", "chapter", "clock")


def _contents(scribe: Scribe, campaigns: list[str], chapters: list[str]) -> Iterator[Block]:
    names = scribe.names
    for name in campaigns:
        with scribe.writing(f"the campaign `{name}`", names.place(name)):
            yield from scribe.body(names.nodes[name])
    in_order = [chapter for name in campaigns for chapter in names.nodes[name].names("chapters")]
    for name in dict.fromkeys([*in_order, *chapters]):
        yield Block("heading", plain(names.heading(name)))
        with scribe.writing(f"the chapter `{name}`", names.place(name)):
            story = scribe.body(names.nodes[name])
            gaps = {"passage": scribe.passage(story)} if story else {}
        clocks = scribe.phrases.listed(map(names, names.nodes[name].names("clocks")))
        yield scribe.line(
            "[When you open this chapter, read {passage}. ]Its clocks are {clocks}.",
            "prose",
            clocks=clocks,
            **gaps,
        )
    for name in campaigns:
        node, gaps = names.nodes[name], {}
        with scribe.writing(f"the epilogue of `{name}`", names.place(name)):
            if "epilogue" in node:
                gaps["passage"] = scribe.passage(scribe.block(node, "epilogue"))
        if "unlocks" in node:
            gaps["modifiers"] = ()
        yield from scribe.phrases.page(rulebook.ENDING, **gaps)


def _cards(scribe: Scribe) -> Iterator[Cutout]:
    for card in sorted(DECK, key=lambda card: card.suit, reverse=True):
        colour, icon = ("amber", "sun") if card.suit == SOLAR.name else ("blue", "moon")
        suit = scribe.names.heading(card.suit)
        corner = {"corner": str(card.value)}
        front = Face("emblem", colour, kicker=suit, mark=str(card.value), icon=icon, drawing=corner)
        yield Cutout(f"the card {card}", None, front, Face("emblem", colour, suit, icon=icon))


def _dial(scribe: Scribe, clock: Any) -> Cutout:
    names, sheet = scribe.names, clock.sheet()
    title, chapter = names.heading(clock.name), ""
    if clock.chapter:
        chapter = f"{names.title(clock.chapter.name)} · {clock.chapter.clocks.index(clock) + 1}"
    is_printed = sheet.hand == "turning" or (sheet.hand == "fixed" and not sheet.may_run(TurnDial))
    with scribe.writing(name := f"the clock `{clock.name}`", place := names.place(clock.name)):
        centre, story = _rules(scribe, sheet, None), scribe.body(names.nodes[clock.name])
        segments = [_rules(scribe, sheet, at) for at in SEGMENTS]
    if sheet.hand == "fixed" and not is_printed:
        centre += (
            scribe.line("Lay the hand beside segment {start}; it does not turn", "note", start=sheet.start),
        )
    drawing = {"segments": segments, "hand": sheet.start if is_printed else None}
    front = Face("clock", "blue", title, chapter, blocks=centre, drawing=drawing)
    picture = names.nodes[clock.name].text("picture")
    return Cutout(name, place, front, Face("emblem", "blue", title, chapter, blocks=story, picture=picture))


def _modifier(scribe: Scribe, modifier: Any) -> Cutout:
    title, kicker = scribe.names.heading(modifier.name), scribe.phrases.text("Modifier")
    with scribe.writing(
        name := f"the modifier `{modifier.word}`", place := scribe.names.place(modifier.name)
    ):
        blocks = rules_of_a_modifier(scribe, modifier)
    return Cutout(
        name, place, Face("text", "blue", title, kicker, blocks=blocks), Face("emblem", "blue", kicker)
    )


def rules_of_a_modifier(scribe: Scribe, modifier: Modifier) -> Blocks:
    sheet = StackedRules([modifier])
    blocks = _rules(scribe, sheet, None)
    for at in SEGMENTS:
        if rules := _rules(scribe, sheet, at):
            blocks += (scribe.line("At segment {number}:", "when", rules, number=at),)
    return blocks


def _rules(scribe: Scribe, sheet: StackedRules, at: int | None) -> Blocks:
    """What is printed on a segment, or in the centre."""
    layers = [scribe.names.nodes[layer.name] for layer in sheet.layers]
    segments = [part for layer in layers for part in layer.under("segments")]
    holders = [part for part in segments if at in part.numbers("numbers")] if at else layers
    everywhere = [rule.claims[0] for rule in sheet.requires if rule.is_for_each_segment]
    blocks = [] if at else list(_fields(scribe, sheet))
    for key in ("requires", "allows"):
        for rule in (one for holder in holders for one in holder.under(key)):
            for claim, sentence, is_told in _sentences(scribe, rule):
                is_everywhere = not at and claim in everywhere
                if key == "allows" and not is_told and not is_everywhere:
                    blocks.append(scribe.line("Play only if {rule}", "note", rule=sentence))
                    continue
                if not is_told:
                    sentence = scribe.phrases(_CLAIM, condition=sentence)
                blocks.append(
                    scribe.line("Every segment: {rule}" if is_everywhere else "{rule}", "note", rule=sentence)
                )
    for trigger in (one for holder in holders for one in holder.under("triggers")):
        if "text" in trigger:
            blocks.append(Block("note", scribe.expressions.wording(trigger.wording("text"), {})))
        else:
            blocks += _flat(scribe, scribe.word(trigger, OPEN, "segment" if at else ""))
    return tuple(dict.fromkeys(blocks))


def _flat(scribe: Scribe, blocks: Blocks) -> Blocks:
    """A dial has room for a line of plain instructions. Anything more goes into the book."""
    (trigger,) = blocks
    steps = trigger.children
    if any(step.children for step in steps):
        steps = scribe.in_the_book(steps)
    return (Block("note", trigger.text + tuple(run for step in steps for run in (*plain(" "), *step.text))),)


def _sentences(scribe: Scribe, rule: TypedNode) -> Iterator[tuple[WrittenClaim, Prose, bool]]:
    """Each with the claim that it starts from, and whether a writer worded it."""
    if "text" in rule:
        yield rule.written_claims("condition")[0], scribe.expressions.wording(rule.wording("text"), {}), True
        return
    for claim in rule.written_claims("condition"):
        told = scribe.expressions.told(claim["holds"])
        yield claim, told or scribe.expressions(claim["holds"], {}), bool(told)


def _fields(scribe: Scribe, sheet: StackedRules) -> Iterator[Block]:
    """A note stands for its layer's `value` and `order`."""
    layers = [scribe.names.nodes[layer.name] for layer in sheet.layers]
    for key, setter in sheet.setters.items():
        layer = scribe.names.nodes[setter.name]
        is_noted = key in ("value", "order") and "note" in layer
        if not is_noted and key != "start":
            text = scribe.lines.head(_WORDS[key], layer, {})
            yield from [Block("note", text)] if text else ()
    for layer in layers:
        if "note" in layer:
            yield Block("note", scribe.expressions.wording(layer.wording("note"), {}))
