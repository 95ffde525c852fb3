"""The story map as one HTML page: a picture of the titles alone, beside what each box gives."""

from itertools import groupby
from typing import NamedTuple
from xml.dom.minidom import Element

from markupsafe import Markup

from ...runtime import Place
from ..pages import html_page
from .dot import LINES, as_overview, box_ids, colour_of
from .outline import EdgeKind, MapRow, StoryMap
from .pictures import drawing
from .remarks import remarks
from .unlocks import PLAYABLE

_USUAL_SHAPE = 1.25  # of the room that the picture has in a laptop's window


class Box(NamedTuple):
    id: str
    label: str
    notes: list[str]
    colour: str
    place: Place | None
    cards: list[tuple[str, Place | None, list[MapRow]]]  # under each heading
    sources: list[str]  # the boxes that lead here


def map_page(outline: StoryMap, title: str, remark: str) -> str:
    drawings = (drawing(as_overview(outline, direction), outline, title) for direction in ("LR", "TB"))
    ids, depths = box_ids(outline), outline.depths()
    in_order = sorted(ids, key=lambda name: (depths[name], outline.spots[name].kind != PLAYABLE))
    return html_page(
        "map.html",
        title=title,
        remark=remark,
        drawing=Markup(min(drawings, key=_width_needed).toxml()),
        lines={link.value: look for link, look in LINES.items() if link in outline.links.values()},
        boxes=[_box(outline, name, ids[name]) for name in in_order],
        ids=ids,
        spots=outline.spots,
        remarks=lambda row: remarks(outline.spots, row),
    )


def _width_needed(svg: Element) -> float:
    _, _, width, height = map(float, svg.getAttribute("viewBox").split())
    return max(width, height * _USUAL_SHAPE)


def _box(outline: StoryMap, name: str, id: str) -> Box:
    spot = outline.spots[name]
    by_card = groupby(outline.boxes[name], key=lambda row: row.card)
    return Box(
        id,
        spot.label,
        outline.notes_on(name),
        colour_of(outline, name),
        spot.places.get(""),
        [(card and spot.heading_of(card), spot.places.get(card), list(rows)) for card, rows in by_card],
        [tail for (tail, head), link in outline.links.items() if head == name and link is EdgeKind.LEADS],
    )
