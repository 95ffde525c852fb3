"""The story map in Graphviz's language."""

import html
import re
from collections.abc import Callable, Mapping
from itertools import groupby
from textwrap import wrap

from ...runtime.kernel.text import harmless
from .outline import PLACES, EdgeKind, MapRow, StoryMap
from .remarks import Remark, remarks, shortened
from .unlocks import COUNTER, LOCATION, PLAYABLE, MapEntry

_INK, _FAINT, _RED, _PALE_RED, _RULE = "#22303c", "#47525c", "#b3261e", "#fde3e0", "#dde2e6"
_PALE = "#e9eef2"
_BLUE, _AMBER, _VIOLET, _BROWN, _PLUM = "#1f5f8b", "#a35f00", "#7a5ea8", "#7d5518", "#8c2f5a"
_COLOURS = {PLAYABLE: _INK, LOCATION: _BLUE, "win": "#2c7a3f", "loss": "#666666"}
LINES = {
    EdgeKind.LEADS: ("solid", _BLUE),
    EdgeKind.OPENS: ("dashed", _AMBER),
    EdgeKind.HINTS: ("dotted", _VIOLET),
}
_REMARKS = {Remark.PREVENTED: _PLUM, Remark.HINDERED: _PLUM, Remark.CLUES: _VIOLET}
_BREAK = '<br align="left"/>'


def as_dot(outline: StoryMap, title: str, remark: str) -> str:
    settings = f"rankdir=LR, ranksep=0.7, nodesep=0.3, pad=0.3, labelloc=t, label=<{_heading(title, remark)}>"
    return _graph(outline, settings, lambda name: [_head(outline, name), *_rows(outline, name)])


def as_overview(outline: StoryMap, direction: str) -> str:
    """Only the title of each box. `direction` is "LR" or "TB"."""
    settings = f"rankdir={direction}, ranksep={0.5 if direction == 'LR' else 0.3}, nodesep=0.15, pad=0.2"
    return _graph(outline, settings, lambda name: [_head(outline, name, 14)])


def box_ids(outline: StoryMap) -> dict[str, str]:
    return {name: f"box{number}" for number, name in enumerate(outline.boxes)}


def line_id(ids: Mapping[str, str], tail: str, head: str) -> str:
    return f"{ids[tail]}-{ids[head]}"


def _graph(outline: StoryMap, settings: str, rows_of: Callable[[str], list[str]]) -> str:
    depths, ids = outline.depths(), box_ids(outline)
    lines = [
        f'graph [{settings}, fontname="Helvetica"]',
        f'node [shape=plain, fontname="Helvetica", fontsize=12, fontcolor="{_INK}"]',
        *(_box(name, id, colour_of(outline, name), rows_of(name)) for name, id in ids.items()),
        *(
            _line(tail, head, link, depths[head] - depths[tail], line_id(ids, tail, head))
            for (tail, head), link in outline.links.items()
        ),
    ]
    return "digraph story {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _heading(title: str, remark: str) -> str:
    heading = _font(f"<b>{_wrapped(title, 80)}</b>", _INK, 32) + "<br/>" if title.strip() else ""
    legend = " · ".join(
        _font(f"{style}: {link.value}", colour, 18) for link, (style, colour) in LINES.items()
    )
    said = "<br/>".join(map(_text, wrap(remark, 120))) or " "
    return f"{heading}{legend}<br/>{_font(said, _INK, 18)}<br/> "


def _line(tail: str, head: str, link: EdgeKind, onward: int, id: str) -> str:
    """One that goes back is laid out from its head, so that the map reads from left to right."""
    style, colour = LINES[link]
    weight = "penwidth=2" + ", weight=8" * (onward > 0) if link is EdgeKind.LEADS else "penwidth=1.2"
    way = "" if onward > 0 else ", dir=back" if onward else ", constraint=false"
    left, right = (head, tail) if onward < 0 else (tail, head)
    look = f'id="{id}", class={style}, style={style}, color="{colour}", {weight}{way}'
    return f'"{_text(left)}" -> "{_text(right)}" [{look}]'


def _box(name: str, id: str, colour: str, rows: list[str]) -> str:
    table = f'<table color="{colour}" bgcolor="white" cellborder="0" cellspacing="0" cellpadding="3">'
    return (
        f'"{_text(name)}" [id={id}, label=<{table}' + "".join(f"\n    {row}" for row in rows) + "</table>>]"
    )


def _head(outline: StoryMap, name: str, width: int = 24) -> str:
    words = _font(f"<b>{_wrapped(outline.spots[name].label, width, '<br/>')}</b>", "white", 15)
    if notes := outline.notes_on(name):
        words += "<br/>" + _font(", ".join(notes), "white", 11)
    return f'<tr><td bgcolor="{colour_of(outline, name)}">{words}</td></tr>'


def _rows(outline: StoryMap, name: str) -> list[str]:
    spot, fault, rows = outline.spots[name], outline.fault_of(name), []
    for card, of_card in groupby(outline.boxes[name], key=lambda row: row.card):
        if card:
            words = _font(_wrapped(spot.heading_of(card), 34), _FAINT, 11)
            rows.append(f'<tr><td align="left" bgcolor="{_PALE}">{words}{_BREAK}</td></tr>')
        rows += [
            _row(outline, row, is_marked=row.is_unreachable and not fault, is_first=not number)
            for number, row in enumerate(of_card)
        ]
    return rows


def _row(outline: StoryMap, row: MapRow, *, is_marked: bool, is_first: bool) -> str:
    lines = [_thing(outline, thing) for thing in row.things]
    for remark, labels in remarks(outline.spots, row).items():
        words = _BREAK.join(map(_text, wrap(f"{remark.value} {labels}", 38)))
        lines.append(_font(words, _REMARKS.get(remark, _AMBER), 10))
    lines += [_font("<b>unreachable</b>", _RED, 10)] * is_marked
    look = f' border="1" sides="t" color="{_RULE}"' * (not is_first) + f' bgcolor="{_PALE_RED}"' * is_marked
    return f'<tr><td align="left"{look}>{_BREAK.join(lines) or " "}{_BREAK}</td></tr>'


def colour_of(outline: StoryMap, name: str) -> str:
    return _RED if outline.fault_of(name) else _colour(outline.spots[name])


def _thing(outline: StoryMap, name: str) -> str:
    spot = outline.spots[name]
    label = _wrapped(spot.label, 30)
    if spot.kind in PLACES:
        return _font(f"<b>{label}</b>", _colour(spot), 12)
    return f"<i>{label}</i>" if spot.kind in ("flag", COUNTER) else label


def _colour(spot: MapEntry) -> str:
    return _COLOURS.get(spot.kind) or _COLOURS.get(spot.note, _BROWN)


def _font(markup: str, colour: str, size: int) -> str:
    return f'<font color="{colour}" point-size="{size}">{markup}</font>'


def _wrapped(text: str, width: int, between: str = _BREAK) -> str:
    longest_word = max(map(len, text.split()), default=0)
    return between.join(map(_text, wrap(shortened(text), max(width, min(longest_word, 24))))) or "?"


def printable(text: str) -> str:
    """XML refuses some characters."""
    return re.sub("[\ufffe\uffff]", "\ufffd", harmless(text))


def _text(text: str) -> str:
    """Even in a table Graphviz reads `\\N` as the node's name."""
    return html.escape(printable(text)).replace("\\", "\\\\")
