"""Scenes on paper: a script for whoever leads the game, and each character's card, decks and talents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.things import STANDARD
from ...runtime.scenes.cards import DECKS, HARMS, LADDER, OutcomeDeck
from ...runtime.scenes.ruleset import SceneRules, rules_of
from ...runtime.scenes.talents import PLAIN_DEED
from .common import COLOURS, scores
from .expressions import signed
from .phrases import heading
from .pieces import POKER, Block, Box, Cutout, Face, Section, Size, Stack, plain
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
_SIGNS = dict(zip(LADDER, ("−−", "−", "−+", "+−", "+", "++"), strict=True))
_COLOURS = dict(zip(LADDER, ("red", "red", "amber", "teal", "green", "green"), strict=True))


def pack(scribe: Scribe, names: list[str], box: Box) -> None:
    things: dict[str, Any] = scribe.names.things
    rules, text = rules_of(scribe.game.content), scribe.phrases.text
    party = [things[one] for one in dict.fromkeys(one for name in names for one in things[name].company)]
    rounding = scribe.phrases(
        "for each multiple of the resistance that it has begun"
        if rules.rounds_up
        else "for each full multiple of the resistance"
    )
    box.chapters.append(Section(box.title, None, scribe.phrases.page(rulebook.RULES, rounding=rounding)))
    box.chapters += [_scene(scribe, name, is_first=name == names[0]) for name in names]

    sheets = [_character(scribe, one, COLOURS[index % len(COLOURS)]) for index, one in enumerate(party)]
    held = [
        (one, scribe.names.title(owner.name)) for owner in party for one in owner.talents + owner.first_deeds
    ]
    held += [(one, "") for one in _awards(scribe) for _ in party]
    box.stacks += [
        Stack(text("Characters"), sheets),
        Stack(text("Talents and deeds"), [_held(scribe, *card, n) for card, n in Counter(held).items()]),
    ]
    for character in party:
        owner = scribe.names.heading(character.name)
        for deck, cards in zip(DECKS, character.fresh_decks, strict=True):
            title = text("{owner}, {deck}", owner=owner, deck=scribe.names(deck.name))
            box.stacks.append(_outcomes(scribe, rules, title, owner, deck, cards))
    for deck, harm, cards in zip(DECKS, HARMS, rules.harm_cards, strict=True):
        title = heading(scribe.names.term(harm.cards))
        box.stacks.append(_outcomes(scribe, rules, title, title, deck, cards))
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


def _character(scribe: Scribe, character: Any, colour: str) -> Cutout:
    names, node = scribe.names, scribe.names.nodes[character.name]
    title, kicker = names.heading(character.name), scribe.phrases.text("Character")
    grades = [
        (*names(key), *scribe.phrases(" {grade}", grade=signed(n))) for key, n in character.attributes.items()
    ]
    with scribe.writing(name := f"the character `{character.name}`", place := names.place(character.name)):
        blocks = (
            scribe.line("Resistance against:", "note"),
            scores({names.title(harm.name): character.resistance(harm) for harm in HARMS}),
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


def _held(scribe: Scribe, card: str, owner: str, copies: int) -> Cutout:
    names, node, kind = scribe.names, scribe.names.nodes[card], scribe.names.kind(card)
    sort = scribe.phrases.text("Talent" if kind == "talent" else "Deed")
    light = node.part("ready") if kind == "talent" else node
    with scribe.writing(name := f"the {kind} `{card.removeprefix(STANDARD)}`", place := names.place(card)):
        dark = scribe.members_of(card, OPEN, "on_play")
        blocks = scribe.body(light, OPEN)
        blocks += scribe.members(light, OPEN, only=["responses", "use"]) if light else ()
    drawing: dict[str, Any] = {}
    if kind == "deed" or "played" in node:
        gaps = (
            {"skill": names(node.text("skill")), "result": plain(names.term(node.text("played")))}
            if kind == "talent"
            else {}
        )
        drawing = {
            "dark": (scribe.line(_PLAYED[kind], "note", **gaps), *dark),
            **_corners(names.things[card]),
        }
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
            _SIGNS.get(face.result, "!"),
            blocks=blocks,
            footer=plain(names.term(face.result)) if face.result else way,
            picture=names.nodes[face.name].text("picture"),
            drawing=_corners(face),
        )
        pieces.append(Cutout(name, place, front, back, copies))
    return Stack(title, pieces, OUTCOME_SIZES, family="outcomes")
