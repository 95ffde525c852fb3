"""The story map in Graphviz's language."""

import html
import re
from textwrap import wrap

from ...runtime.kernel.text import harmless
from .outline import PLACES, EdgeKind, MapRow, StoryMap
from .remarks import Remark, remarks, shortened
from .unlocks import COUNTER, LOCATION, PLAYABLE, MapEntry

_INK, _FAINT, _RED, _PALE_RED, _RULE = "#22303c", "#5b6670", "#b3261e", "#fde3e0", "#dde2e6"
_BLUE, _AMBER, _VIOLET, _BROWN, _PLUM = "#1f5f8b", "#a35f00", "#7a5ea8", "#7d5518", "#8c2f5a"
_COLOURS = {PLAYABLE: _INK, LOCATION: _BLUE, "win": "#2c7a3f", "loss": "#666666"}
_LINES = {
    EdgeKind.LEADS: ("solid", _BLUE),
    EdgeKind.OPENS: ("dashed", _AMBER),
    EdgeKind.HINTS: ("dotted", _VIOLET),
}
_REMARKS = {Remark.PREVENTED: _PLUM, Remark.HINDERED: _PLUM, Remark.CLUES: _VIOLET}
_BREAK = '<br align="left"/>'


def as_dot(outline: StoryMap, title: str, remark: str) -> str:
    heading = _font(f"<b>{_wrapped(title, 80)}</b>", _INK, 24) + "<br/>" if title.strip() else ""
    legend = " · ".join(
        _font(f"{style}: {link.value}", colour, 13) for link, (style, colour) in _LINES.items()
    )
    said = "<br/>".join(map(_text, wrap(remark, 120))) or " "
    depths = outline.depths()
    lines = [
        'graph [rankdir=LR, ranksep=0.9, nodesep=0.35, pad=0.3, fontname="Helvetica", labelloc=t]',
        f"graph [label=<{heading}{legend}<br/>{_font(said, _INK, 13)}<br/> >]",
        f'node [shape=plain, fontname="Helvetica", fontsize=12, fontcolor="{_INK}"]',
        *(_box(outline, name) for name in outline.boxes),
        *(_line(*pair, link, depths[pair[1]] > depths[pair[0]]) for pair, link in outline.links.items()),
    ]
    return "digraph story {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _line(tail: str, head: str, link: EdgeKind, is_onward: bool) -> str:
    """Only the steps onward decide the columns, so the map reads from left to right."""
    style, colour = _LINES[link]
    weight = "penwidth=2, weight=8" if link is EdgeKind.LEADS else "penwidth=1.2"
    free = "" if is_onward else ", constraint=false"
    return f'"{_text(tail)}" -> "{_text(head)}" [style={style}, color="{colour}", {weight}{free}]'


def _box(outline: StoryMap, name: str) -> str:
    spot = outline.spots[name]
    fault = (
        "unreachable" if name in outline.unreachable else "nothing leads here" * outline.is_never_given(name)
    )
    colour = _RED if fault else _colour(spot)
    head = _font(f"<b>{_wrapped(spot.label, 24, '<br/>')}</b>", "white", 15)
    if notes := [one for one in (spot.note or spot.kind, fault) if one not in ("", LOCATION, PLAYABLE)]:
        head += "<br/>" + _font(", ".join(notes), "white", 11)
    rows = [f'<tr><td colspan="2" bgcolor="{colour}">{head}</td></tr>']
    rows += [_row(outline, row, spot.cards.get(row.card, ""), marks=not fault) for row in outline.boxes[name]]
    table = f'<table color="{colour}" bgcolor="white" cellborder="0" cellspacing="0" cellpadding="3">'
    return f'"{_text(name)}" [label=<{table}' + "".join(f"\n    {row}" for row in rows) + "</table>>]"


def _row(outline: StoryMap, row: MapRow, title: str, *, marks: bool) -> str:
    lines = [_thing(outline, thing) for thing in row.things] or [
        _wrapped(title or f"card {row.card}", 30)
    ] * (not row.card.startswith('"'))
    for remark, labels in remarks(outline.spots, row).items():
        words = _BREAK.join(map(_text, wrap(f"{remark.value} {labels}", 38)))
        lines.append(_font(words, _REMARKS.get(remark, _AMBER), 10))
    is_marked = marks and row.is_unreachable
    lines += [_font("<b>unreachable</b>", _RED, 10)] * is_marked
    look = f' border="1" sides="t" color="{_RULE}"' + f' bgcolor="{_PALE_RED}"' * is_marked
    is_a_choice = row.card.startswith('"')
    card = (
        _font(_wrapped(row.card, 20) + _BREAK, _FAINT, 10)
        if is_a_choice
        else _font(_text(row.card) or " ", _FAINT, 12)
    )
    return (
        f'<tr><td valign="top"{look}>{card}</td><td align="left"{look}>{_BREAK.join(lines)}{_BREAK}</td></tr>'
    )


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
    return between.join(map(_text, wrap(shortened(text), width))) or "?"


def _text(text: str) -> str:
    """Even in a table Graphviz reads `\\N` as the node's name, and its XML parser refuses some characters."""
    return html.escape(re.sub("[\ufffe\uffff]", "\ufffd", harmless(text))).replace("\\", "\\\\")
