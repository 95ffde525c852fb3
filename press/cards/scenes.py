"""Scenes on paper: a script for whoever leads the game, and each character's card, decks and talents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.text import unstyled
from ...runtime.kernel.things import STANDARD
from ...runtime.scenes.cards import DECKS, HARMS, LADDER, SIGNS, OutcomeDeck
from ...runtime.scenes.paths import turnings
from ...runtime.scenes.ruleset import SceneRules, rules_of
from ...runtime.scenes.talents import PLAIN_DEED
from .common import colour_of, scores
from .expressions import signed
from .gamebook.front import write_front
from .gamebook.scribe import BookScribe
from .phrases import Paragraph, heading
from .pieces import POKER, Block, Blocks, Box, Cutout, Face, Section, Size, Stack, plain
from .rulebook import scenes as rulebook
from .scribe import OPEN, Scribe

OUTCOME_SIZES = (Size(47, 66, (9, 8, 7.5)), POKER)

_PLAYED = {
    "talent": Phrase("For an action with {skill}, play this instead of drawing: **{result}**."),
    "deed": Phrase(
        "Give this up for good, to make a result **critical** or to take no harm cards from one action."
    ),
}
_BACKS = (("red", "sun"), ("blue", "moon"), ("green", "star"))
_COLOURS = dict(zip(LADDER, ("red", "red", "amber", "teal", "green", "green"), strict=True))


def pack(scribe: Scribe, names: list[str], box: Box) -> None:
    things: dict[str, Any] = scribe.names.things
    party = [things[one] for one in dict.fromkeys(one for name in names for one in things[name].company)]
    shared = things[names[0]].shared
    if isinstance(scribe, BookScribe):
        _write_sections(scribe, names)
        box.is_a_gamebook = True
        if shared.has_decks:
            box.chapters.append(
                Section(
                    scribe.phrases.text("Actions and threats"), None, _rules(scribe, rulebook.OF_THE_DECKS)
                )
            )
            box.stacks += [_sheets(scribe, party, True), *_decks(scribe, party)]
        write_front(scribe, scribe.names.nodes[shared.book.name], party, box)
        return
    box.chapters.append(
        Section(
            box.title, None, _rules(scribe, rulebook.RULES if shared.has_decks else rulebook.WITHOUT_DECKS)
        )
    )
    box.chapters += [_scene(scribe, name, is_first=name == names[0]) for name in names]
    box.stacks += [
        _sheets(scribe, party, shared.has_decks),
        *(_decks(scribe, party) if shared.has_decks else ()),
    ]
    box.stacks.append(_things(scribe))


def _write_sections(scribe: BookScribe, names: list[str]) -> None:
    ways = list(turnings(scribe.names.nodes.values()))
    called = {one.target for one in ways if one.is_a_call}
    gone_to = {one.target for one in ways if not one.is_a_call}
    gone_to |= {node.text("next") for node in scribe.names.declared["scene"]}
    scribe.book.begin(scribe.names.nodes[names[0]], scribe.names.declared["scene"])
    for name in sorted(names):
        scribe.section(name, is_called=name in called, is_only_called=name in called - gone_to)


def _things(scribe: Scribe) -> Stack:
    """Those that the scenes speak of. A mission has cards for all."""
    names, pieces = scribe.names, []
    things = [] if names.declared["mission"] else names.declared["item"] + names.declared["token"]
    for node in (one for one in things if one.name in names.mentioned):
        with scribe.writing(name := f"the {node.word.key} `{node.name}`", node.place):
            blocks = (*scribe.body(node, OPEN), *scribe.members(node, OPEN, only=["use"]))
        front = Face("text", "green", names.heading(node.name), blocks=blocks, picture=node.text("picture"))
        back = Face("emblem", "green", heading(unstyled(names(node.name))))
        pieces.append(Cutout(name, node.place, front, back, node.number("copies", 1)))
    return Stack(scribe.phrases.text("Things"), pieces, kind="item")


def _rules(scribe: Scribe, page: list[Paragraph]) -> Blocks:
    return scribe.phrases.page(page, **rulebook.gaps(scribe.phrases, rules_of(scribe.game.content)))


def _sheets(scribe: Scribe, party: list[Any], has_decks: bool) -> Stack:
    sheets = [_character(scribe, one, colour_of(scribe, "character", one.name), has_decks) for one in party]
    return Stack(scribe.phrases.text("Characters"), sheets, kind="character")


def _decks(scribe: Scribe, party: list[Any]) -> Iterator[Stack]:
    rules, text = rules_of(scribe.game.content), scribe.phrases.text
    held = [
        (one, scribe.names.title(owner.name)) for owner in party for one in owner.talents + owner.first_deeds
    ]
    held += [(one, "") for one in _awards(scribe) for _ in party]
    yield Stack(
        text("Talents and deeds"),
        [_held(scribe, *card, n) for card, n in Counter(held).items()],
        kind="talent",
    )
    for character in party:
        owner = scribe.names.heading(character.name)
        for deck, cards in zip(DECKS, character.fresh_decks, strict=True):
            title = text("{owner}, {deck}", owner=owner, deck=scribe.names(deck.name))
            yield _outcomes(scribe, rules, title, owner, deck, cards)
    for deck, harm, cards in zip(DECKS, HARMS, rules.harm_cards, strict=True):
        title = heading(scribe.names.term(harm.cards))
        yield _outcomes(scribe, rules, title, title, deck, cards)
    piles = [one.word for one in DECKS] + [harm.cards for harm in HARMS]
    scribe.names.packed |= {
        node.text(key) for node in scribe.names.declared["ruleset"] for key in piles if key in node
    }


def _scene(scribe: Scribe, name: str, *, is_first: bool) -> Section:
    node, place = scribe.names.nodes[name], scribe.names.place(name)
    with scribe.writing(f"the scene `{name}`", place):
        blocks = (*scribe.members_of(name, OPEN, "cast", "responses"), *scribe.body(node, OPEN))
    if not any(step.word.key in ("go to scene", "end") for step in node.body()[-1:]):
        onward = {"scene": scribe.names(node.text("next"))} if "next" in node else {}
        blocks += (
            scribe.line(
                "Then go to the scene {scene}." if onward else "The game ends with this scene.", **onward
            ),
        )
    title = scribe.names.heading(name)
    return Section(title, place, blocks, node.text("picture"), on_a_new_page=is_first)


def _character(scribe: Scribe, character: Any, colour: str, has_decks: bool) -> Cutout:
    names, node = scribe.names, scribe.names.nodes[character.name]
    title, kicker = names.heading(character.name), scribe.phrases.text("Character")
    grades = [
        (*names(key), *scribe.phrases(" {grade}", grade=signed(n))) for key, n in character.attributes.items()
    ]
    with scribe.writing(name := f"the character `{character.name}`", place := names.place(character.name)):
        resistances = scores({names.title(harm.name): character.resistance(harm) for harm in HARMS})
        blocks = (
            *((scribe.line("Resistance against:", "note"), resistances) if has_decks else ()),
            *([Block("note", scribe.phrases.listed(grades))] if grades else ()),
            *scribe.block(node, "background", OPEN),
            *scribe.members_of(character.name, OPEN, "responses"),
        )
    back = Face("emblem", colour, title, kicker, picture=node.text("picture"))
    return Cutout(name, place, Face("text", colour, title, kicker, blocks=blocks), back)


def _awards(scribe: Scribe) -> Iterator[str]:
    """The talents and deeds that can be earned."""
    names = scribe.names
    given = {
        node.text("what") for one in names.nodes.values() for node in one.walk() if node.word.key == "gain"
    }
    gained = {PLAIN_DEED, *(name for name in given if names.kind(name) in ("talent", "deed"))}
    return (name for name in names.nodes if name in gained)


def _corners(face: Any) -> dict[str, Any]:
    return {"corners": [signed(number).lstrip("+") for number in (face.left, face.right)]}


def standing_rules(scribe: Scribe, name: str) -> Blocks:
    """The `on` blocks and the use of a character, a card, a deed or a talent's light half."""
    node = scribe.names.nodes[name]
    holder = node.part("ready") if scribe.names.kind(name) == "talent" else node
    return scribe.members(holder, OPEN, only=["responses", "use"]) if holder else ()


def dark_half(scribe: Scribe, card: str) -> Blocks:
    """What playing a talent or a deed does. Nothing, if it cannot be played."""
    names, node, kind = scribe.names, scribe.names.nodes[card], scribe.names.kind(card)
    if kind == "talent" and "played" not in node:
        return ()
    gaps = (
        {"skill": names(node.text("skill")), "result": plain(names.term(node.text("played")))}
        if kind == "talent"
        else {}
    )
    return (scribe.line(_PLAYED[kind], "note", **gaps), *scribe.members_of(card, OPEN, "on_play"))


def _held(scribe: Scribe, card: str, owner: str, copies: int) -> Cutout:
    names, node, kind = scribe.names, scribe.names.nodes[card], scribe.names.kind(card)
    sort = scribe.phrases.text("Talent" if kind == "talent" else "Deed")
    light = node.part("ready") if kind == "talent" else node
    with scribe.writing(name := f"the {kind} `{card.removeprefix(STANDARD)}`", place := names.place(card)):
        dark = dark_half(scribe, card)
        blocks = scribe.body(light, OPEN) + standing_rules(scribe, card)
    drawing = {"dark": dark, **_corners(names.things[card])} if dark else {}
    about = names.title(node.text("skill")) if kind == "talent" else sort
    colour, kicker = "violet" if kind == "talent" else "amber", " · ".join(filter(None, (owner, about)))
    front = Face("text", colour, names.heading(card), kicker, blocks=blocks, drawing=drawing)
    return Cutout(name, place, front, Face("emblem", colour, sort, icon="star"), copies)


def _outcomes(
    scribe: Scribe, rules: SceneRules, title: str, owner: str, deck: OutcomeDeck, cards: Sequence[Any]
) -> Stack:
    """Harm cards are shuffled into the decks, so all have one size, and a back that shows only the deck."""
    names, (colour, icon), pieces = scribe.names, _BACKS[deck.number], []
    back = Face("emblem", colour, names.heading(deck.name), icon=icon)
    for card, copies in Counter(cards).items():
        face = rules.faces[card]
        with scribe.writing(name := f"the card `{card}`", place := names.place(face.name)):
            blocks = (
                *scribe.body(names.nodes[face.name], OPEN),
                *scribe.members_of(face.name, OPEN, "responses"),
            )
        way = scribe.phrases(
            "Play it when you take it. It stays in play." if face.stays else "Play it at once, and draw on."
        )
        front = Face(
            "emblem" if all(block.look == "prose" for block in blocks) else "text",
            _COLOURS.get(face.result, "slate"),
            names.heading(face.name),
            owner,
            SIGNS[face.result],
            blocks=blocks,
            footer=plain(names.term(face.result)) if face.result else way,
            picture=names.nodes[face.name].text("picture"),
            drawing=_corners(face),
        )
        pieces.append(Cutout(name, place, front, back, copies))
    return Stack(title, pieces, OUTCOME_SIZES, family="outcomes", kind="outcome")
