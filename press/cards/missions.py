"""A mission on paper."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any, cast

from ...runtime.common.pictures import ILLUSTRATION, MAP_PICTURE, MAP_POSITION
from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.text import Prose, unstyled
from ...runtime.kernel.things import STANDARD
from ...runtime.language import VOCABULARY
from ...runtime.missions.agents import ALLOWED_BY
from ...runtime.missions.house import HouseRules
from ...runtime.missions.locations import FIRST_CARD
from ...runtime.missions.mission import Mission
from ...runtime.missions.travel import GO
from ...runtime.words.expressions import Boolean
from ...runtime.words.nodes import TypedNode
from . import common
from .common import scores, token
from .house_rules import HouseSheet
from .panoramas import Slice, slices, slices_of_mysteries
from .phrases import Gap, heading
from .pieces import BOARD, Block, Blocks, Box, Cutout, Face, Section, Stack, plain
from .rulebook import missions as rulebook
from .scribe import STORY, Scribe

DAMAGE_TOKENS = {1: 9, 5: 3}
PROGRESS_TOKENS = 12

_STORY_CARD = VOCABULARY.members[VOCABULARY.declarations["location"]]["story card"]
_USE = VOCABULARY.members[VOCABULARY.declarations["item"]]["use"]
_COLOURS = {"object": "green", "personal_event": "amber", "group_event": "red", "replacement": "blue"}
_SEALED = Phrase("**Sealed** unless {condition}[: {text}]"), Phrase("**Sealed**[: {text}]")
_STAY = Phrase("**You cannot leave** until {condition}.[ {text}]"), Phrase("**You cannot leave.**[ {text}]")
_KINDS = {
    "item": Phrase("Item"),
    "mystery": Phrase("Mystery"),
    "token": Phrase("Token"),
}
# A name, and a note for the foot of the card.
_SORTS = {
    "object": (Phrase("Item"), Phrase("Show it to all, and keep it.")),
    "personal_event": (Phrase("Personal event"), Phrase("Read it to yourself, then put it back.")),
    "group_event": (Phrase("Group event"), Phrase("Read it aloud, then put it back.")),
    "lasting": (Phrase("Lasting"), Phrase("Read it aloud. It stays with the group.")),
    "replacement": (
        Phrase("Replacement"),
        Phrase("It covers these attributes of your host. Put back any earlier one."),
    ),
    "standing": (Phrase("Standing"), Phrase("Read it aloud. It stays on show.")),
    "story_card": (
        Phrase("Story card"),
        Phrase("It takes the place of your story card for good. If you hold none, read it and put it back."),
    ),
    "personal": (Phrase("Personal token"), Phrase("Read this whenever you take the token.")),
    "group": (Phrase("Group token"), Phrase("Read this whenever the group takes the token.")),
}
_PERSONAL = {
    "power": (Phrase("Power"), Phrase("Keep it face up.")),
    "goal": (Phrase("Personal goal"), Phrase("Secret until the game ends.")),
    "flashback": (Phrase("Flashback"), Phrase("Secret: tell nobody.")),
    "interaction": (Phrase("Interaction"), Phrase("You may describe it, but not show it.")),
}
_GONE_FOR_A_RUN = Phrase("Azrak that lands here is gone until the mission starts over.")
_GONE_FOR_GOOD = Phrase("Azrak that lands here is gone for good.")
_POOLS = {
    "vortex": (
        Phrase("The vortex"),
        Phrase("Azrak that is spent or lost comes here. Azrak that is gained comes from here."),
    ),
    "return card": (Phrase("The return card"), _GONE_FOR_A_RUN),
}


def pack(scribe: Scribe, names: list[str], box: Box) -> None:
    (mission,) = [scribe.names.nodes[name] for name in names]
    declared, text = scribe.names.declared, scribe.phrases.text
    hosts = [scribe.names.nodes[name] for name in mission.names("hosts")]
    colours = [common.colour_of(scribe, "host", host.name) for host in hosts]
    cast = list(zip(hosts, colours, strict=True))
    house = _rules(scribe, mission).house
    in_panoramas = slices_of_mysteries(declared["location"], scribe.names.nodes)
    family = "panoramas" if in_panoramas else ""
    box.chapters += _chapters(scribe, mission)
    box.stacks += [
        Stack(
            text("Story cards"),
            [card for node in declared["location"] for card in _story(scribe, node)],
            family=family,
            kind="story",
        ),
        Stack(text("Hosts"), [_host(scribe, mission, *host) for host in cast], kind="host"),
        Stack(text("Mission cards"), list(_mission_cards(scribe, mission)), kind="mission"),
        Stack(
            text("Personal cards"),
            [card for host in cast for card in _personal(scribe, *host)],
            kind="personal",
        ),
        Stack(
            text("Map cards"), [_map_card(scribe, node, house) for node in declared["location"]], kind="map"
        ),
        Stack(
            text("Boards"),
            [_map_board(scribe, mission)] if mission.text(MAP_PICTURE) else [],
            (BOARD,),
            kind="board",
        ),
        Stack(text("Items"), [_thing(scribe, "item", node) for node in declared["item"]], kind="item"),
        Stack(
            text("Mysteries"),
            [_thing(scribe, "mystery", node, in_panoramas.get(node.name)) for node in declared["mystery"]],
            family=family,
            kind="mystery",
        ),
        Stack(
            text("Token cards"),
            [card for node in declared["token"] if (card := _thing(scribe, "token", node)).front.blocks],
            kind="item",
        ),
        common.tokens(scribe, list(_tokens(scribe, mission))),
    ]


def _chapters(scribe: Scribe, mission: TypedNode) -> Iterator[Section]:
    names, phrases, place = scribe.names, scribe.phrases, mission.place
    with scribe.writing("the prologue", place):
        prologue = scribe.block(mission, "prologue")
    sheet, gaps = HouseSheet(scribe), rulebook_gaps(scribe, mission)
    with scribe.writing("the ruleset", place):
        setup, resolution = sheet.setup(), sheet.resolution()
        sheet.pack_what_pays()
    opening = (*prologue, *phrases.page(rulebook.SETUP, **gaps), *setup, *_allowances(scribe, mission))
    yield Section(names.title(mission.name), place, opening, mission.text("picture"))
    before, after = (phrases.page(part, **gaps) for part in (rulebook.UP_TO_A_CHECK, rulebook.AFTER_A_CHECK))
    yield Section(
        phrases.text("How to play a mission"),
        None,
        (*before, *resolution, *after),
        columns=2,
        on_a_new_page=True,
    )


def rulebook_gaps(scribe: Scribe, mission: TypedNode) -> dict[str, Gap]:
    names, phrases, rules = scribe.names, scribe.phrases, _rules(scribe, mission)
    house, sheet = rules.house, HouseSheet(scribe)
    handouts = {"magic": plain(names.term("magic")), "vortex": phrases("free updates")}
    stretches = {
        **{key: names.declared[key] for key in ("mystery", "spell", "counter")},
        "other_decks": not house.has("fate") and names.declared["deck"],
        "draws": house.has("fate"),
        "resolves": house.resolution,
        "runs": _has_runs(scribe, house),
        "compares": sheet.compares,
        "progress": sheet.makes_progress and not sheet.is_in_words,
    }
    gaps: dict[str, Gap] = {
        "map": phrases.listed(map(names, mission.names("map"))),
        "most": rules.player_counts[-1],
        **rulebook.gaps(phrases.tr, house),
        **{gap: "" for gap, stands in stretches.items() if stands},
    }
    if house.has("fate"):
        gaps["fate"] = names(mission.text("fate"))
    if house.has("vortex"):
        gaps["box"] = rules.box
    if handed_out := [name for rule, name in handouts.items() if house.has(rule)]:
        gaps["handouts"] = phrases.listed(handed_out)
    return gaps


def _allowances(scribe: Scribe, mission: TypedNode) -> Blocks:
    rules = _rules(scribe, mission)
    heads = scribe.phrases.text(
        "Hosts|Magic each|Free updates|Most support from one helper|Agents with a free exploration"
    )
    rows = [heads.split("|"), *([*map(str, (hosts, *one))] for hosts, one in rules.allowances.items())]
    kept = [True, *map(rules.house.has, ALLOWED_BY)]
    cells = [tuple(Block("note", plain(cell)) for cell in compress(row, kept)) for row in rows]
    return (Block("table", (), tuple(Block("row", (), row) for row in cells)),) if sum(kept) > 1 else ()


def _has_runs(scribe: Scribe, house: HouseRules) -> bool:
    lines = (line for node in scribe.names.nodes.values() for line in node.walk())
    return house.has("start_over") or any(line.word.key == "next_run" for line in lines)


def _rules(scribe: Scribe, mission: TypedNode) -> Mission:
    return cast(Mission, scribe.game.playables[mission.name])


def _mission_cards(scribe: Scribe, mission: TypedNode) -> Iterator[Cutout]:
    text, title = scribe.phrases.text, scribe.names.title(mission.name)
    house = _rules(scribe, mission).house
    with scribe.writing(name := f"the mission `{mission.name}`", place := mission.place):
        failure = scribe.block(mission, "failure")
        gaps = {"passage": scribe.passage(failure)} if failure else {}
        rules = (
            *scribe.members_of(mission.name, STORY, "reactions"),
            *HouseSheet(scribe).shortages(),
            scribe.line(
                "If everyone has lost control, or the group cannot travel, the mission fails[: read "
                "{passage}]."
                if house.has("azrak")
                else "If the group cannot travel, the mission fails[: read {passage}].",
                **gaps,
            ),
        )
    back = Face("emblem", "slate", title)
    yield Cutout(name, place, Face("text", "slate", text("Always in force"), title, blocks=rules), back)
    for pool, note in _POOLS.values() if house.has("vortex") else ():
        note = _GONE_FOR_GOOD if note is _GONE_FOR_A_RUN and not _has_runs(scribe, house) else note
        front = Face("emblem", "teal", text(pool), icon="crystal", footer=scribe.phrases(note))
        yield Cutout(name, place, front, back)


def _seal(scribe: Scribe, node: TypedNode) -> Blocks:
    seal = node.part("sealed")
    return (_barrier(scribe, _SEALED, seal),) if seal else ()


def _barrier(scribe: Scribe, templates: tuple[Phrase, Phrase], node: TypedNode) -> Block:
    gaps = {"condition": scribe.expressions(node.data["condition"], {})}
    if "text" in node:
        gaps["text"] = scribe.expressions.wording(node.wording("text"), {})
    conditional, for_good = templates
    return scribe.line(
        for_good if node.expression("condition") == Boolean(False) else conditional, "note", **gaps
    )


def _story(scribe: Scribe, location: TypedNode) -> Iterator[Cutout]:
    names, where = scribe.names, location.name
    cards = {card.name: card for card in location.under("cards")}
    first = cards.pop(
        FIRST_CARD, replace(location, word=_STORY_CARD, data={"name": FIRST_CARD, "line": location.line})
    )
    kicker = f"{names.number('location', where)} · {names.title(where)}"
    parts = slices(location)
    for card in (first, *cards.values()):
        if "pattern" in card:
            card = card.over(names.nodes[card.text("pattern")], "body")
        title, letter = card.title, card.name
        footer: Prose = ()
        with scribe.writing(name := f"the card `{where}.{letter}`", place := card.place):
            blocks, seal = scribe.body(card), _seal(scribe, card)
            if letter == FIRST_CARD:
                stay = location.part("stay")
                rules = scribe.members_of(where, STORY, "reactions")
                blocks = (*rules, *blocks, *([_barrier(scribe, _STAY, stay)] if stay else ()))
                footer = scribe.phrases("Panorama: **{cards}**", cards=" ".join([FIRST_CARD, *cards]))
                title, seal = title or names.heading(where), ()
        colour = "slate" if letter == FIRST_CARD else "teal"
        part = parts.get(letter)
        shown = card.text(ILLUSTRATION) or (card.text("picture") if part else "")
        front = Face("text", colour, title, kicker, letter, blocks=blocks, picture=shown)
        picture = card.text("picture") or (location.text("picture") if letter == FIRST_CARD else "")
        back = Face("emblem", colour, title, kicker, letter, "lock" * bool(seal), seal, footer, picture)
        yield Cutout(name, place, front, part.onto(back) if part else back)


def _map_board(scribe: Scribe, mission: TypedNode) -> Cutout:
    """Locations go by their numbers, so it names nothing that is yet to be found."""
    names, title = scribe.names, scribe.phrases.text("Map")
    spots = [
        (str(names.number("location", node.name)), *node.numbers(MAP_POSITION))
        for node in names.declared["location"]
        if MAP_POSITION in node
    ]
    note = scribe.phrases(
        "Each number is a location. It is on the map while its map card lies face up beside this."
    )
    picture = mission.text(MAP_PICTURE)
    front = Face(
        "map", "brown", title, footer=note if spots else (), picture=picture, drawing={"spots": spots}
    )
    return Cutout("the map", mission.place, front, Face("emblem", "brown", title, names.title(mission.name)))


def _map_card(scribe: Scribe, node: TypedNode, house: HouseRules) -> Cutout:
    names, text = scribe.names, scribe.phrases.text
    number, title = str(names.number("location", node.name)), names.heading(node.name)
    kicker = unstyled(names(node.name))
    footer = scribe.phrases("The first visit leaves a crystal here.") if GO.marks_the_map(house) else ()
    front = Face(
        "emblem",
        "brown",
        title,
        kicker,
        icon="socket" * bool(footer),
        footer=footer,
        picture=node.text("picture"),
    )
    back = Face("emblem", "brown", text("Map"), mark=number)
    return Cutout(f"the location `{node.name}`", node.place, front, back)


def _host(scribe: Scribe, mission: TypedNode, host: TypedNode, colour: str) -> Cutout:
    names, title = scribe.names, scribe.names.heading(host.name)
    attributes, azrak = _rules(scribe, mission).attributes, host.number("azrak")
    values = {
        names.title(one.name) + names.sign(one.name): host.scores("attributes").get(one.name, 0)
        for one in attributes
    }
    start = scribe.line("You start with **{azrak} azrak**, and can hold no more.", "note", azrak=azrak)
    with scribe.writing(name := f"the host `{host.name}`", place := host.place):
        blocks = (
            scores(values),
            *([start] if azrak else []),
            *scribe.block(host, "background"),
            *scribe.members_of(host.name, STORY, "reactions"),
        )
    kicker, drawing = scribe.phrases.text("Host"), {"sockets": azrak} if azrak else {}
    front = Face("text", colour, title, kicker, blocks=blocks, drawing=drawing)
    return Cutout(name, place, front, Face("emblem", colour, title, kicker, picture=host.text("picture")))


def _personal(scribe: Scribe, host: TypedNode, colour: str) -> Iterator[Cutout]:
    names, owner = scribe.names, scribe.names.heading(host.name)
    for node in [part for key in ("powers", "goal", "flashback", "interactions") for part in host.under(key)]:
        key = node.word.key
        name = f"the {key} of `{host.name}`" + (f", `{node.name}`," if "name" in node else "")
        sort, footer = map(scribe.phrases, _PERSONAL[key])
        title, mark = node.title, ""
        with scribe.writing(name, place := node.place):
            if key == "power":
                blocks, title = power_text(scribe, node), title or heading(node.name.replace("_", " "))
            elif key == "goal":
                reached = scribe.line(
                    "It is reached if, at the end, {condition}.",
                    condition=scribe.expressions(node.data["reached"], {}),
                )
                blocks = (Block("prose", scribe.expressions.wording(node.wording("text"), {})), reached)
            else:
                blocks = scribe.body(node)
        if key == "interaction":
            mark = str(names.number("interaction", node.name))
        front = Face("text", colour, title or unstyled(sort), owner, mark, blocks=blocks, footer=footer)
        yield Cutout(name, place, front, Face("emblem", colour, unstyled(sort), owner, mark))


def power_text(scribe: Scribe, power: TypedNode) -> Blocks:
    """Its opening prose describes it, so its owner may read that at any time."""
    steps = power.body()
    start = next((index for index, step in enumerate(steps) if step.word.key != "say"), len(steps))
    blocks = scribe.steps(steps[:start])
    if start < len(steps) or "reactions" not in power:
        use = {key: power.data[key] for key in ("cost", "only_if") if key in power}
        use["body"] = [{step.word.key: step.data} for step in steps[start:]]
        blocks += scribe.word(replace(power, word=_USE, data=use), STORY)
    return blocks + scribe.members(power, STORY, only=["reactions"])


def _thing(scribe: Scribe, kind: str, node: TypedNode, part: Slice | None = None) -> Cutout:
    names, phrases = scribe.names, scribe.phrases
    thing: Any = names.things[node.name]
    with scribe.writing(name := f"the {kind} `{node.name}`", place := node.place):
        blocks, seal = scribe.body(node), _seal(scribe, node)
        blocks += scribe.members_of(node.name, STORY, "use", "reactions")
    if "attributes" in node:
        blocks = (
            scores(
                {
                    names.title(key) + names.sign(key): value
                    for key, value in node.scores("attributes").items()
                }
            ),
            *blocks,
        )
    if "tags" in node:
        blocks += (
            scribe.line("Tagged {tags}.", "note", tags=phrases.listed(map(names, node.names("tags")))),
        )
    if thing.kept:
        blocks += (scribe.line("Keep this if the mission starts over.", "note"),)
    title, sort = names.heading(node.name), phrases.text(_KINDS[kind])
    mark = str(names.number(kind, node.name)) if kind != "token" else ""
    colour, (kicker, footer) = _COLOURS.get(thing.sort, "slate"), map(phrases, _SORTS[thing.sort])
    picture = node.text(ILLUSTRATION) or node.text("picture")
    front = Face("text", colour, title, unstyled(kicker), mark, "", blocks, footer, picture)
    back = Face("emblem", "green" if kind == "item" else "violet", sort, mark=mark, blocks=seal)
    if kind == "token":
        return Cutout(name, place, front, replace(back, title=title, kicker=sort))
    return Cutout(name, place, front, part.onto(back) if part else back, thing.copies)


def _tokens(scribe: Scribe, mission: TypedNode) -> Iterator[Cutout]:
    names, text = scribe.names, scribe.phrases.text
    rules = _rules(scribe, mission)
    magic = max(hosts * allowance.magic for hosts, allowance in rules.allowances.items())
    updates = max(allowance.free_updates for allowance in rules.allowances.values())
    stocks = (
        token(names.term("azrak"), "teal", rules.box, icon=names.icon(STANDARD + "azrak") or "crystal"),
        token(names.term("magic"), "violet", magic, icon=names.icon(STANDARD + "magic") or "star"),
        token(text("Free update"), "blue", updates, icon="ring"),
        token(text("Progress"), "teal", PROGRESS_TOKENS * HouseSheet(scribe).makes_progress, icon="ring"),
    )
    yield from (stock for stock in stocks if stock.copies)
    yield token(text("Captain"), "blue", icon="sun")
    lines = (line for node in names.nodes.values() for line in node.walk())
    has_life = any("life" in line for line in lines if line.word.key in ("conflict", "group_conflict"))
    for value, copies in DAMAGE_TOKENS.items() if has_life else ():
        yield token(text("Damage"), "red", copies, mark=str(value))
    for node in names.declared["token"]:
        is_common = node.text("kind") == "group"
        piece = token(names.title(node.name), "slate" if is_common else "green", node.number("copies", 1))
        face = replace(piece.front, kicker=text("Group") * is_common, picture=node.text("picture"))
        face = face if face.picture else replace(face, icon=names.icon(node.name))
        yield Cutout(f"the token `{node.name}`", node.place, face, face, piece.copies)
