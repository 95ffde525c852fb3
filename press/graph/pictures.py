"""Have Graphviz draw, and make its SVG fit a window and zoom."""

from pathlib import Path
from xml.dom import minidom

from pygraphviz import AGraph

from .dot import box_ids, line_id, printable
from .outline import StoryMap

_ASSETS = Path(__file__).parent.parent / "assets"
_HINT = "Click a box to read it. Scroll or pinch to zoom, drag to move, and press 0 to see it all."


def picture(dot: str, format: str) -> bytes:
    """`format` is "svg" or "png"."""
    data: bytes = AGraph(string=dot).draw(format=format, prog="dot")
    return data


def drawing(dot: str, outline: StoryMap, title: str) -> minidom.Element:
    """An `svg` that fills whatever holds it, with titles where Graphviz puts names."""
    svg = minidom.parseString(picture(dot, "svg")).documentElement
    assert svg
    svg.setAttribute("id", "map")
    svg.setAttribute("width", "100%")
    svg.setAttribute("height", "100%")
    ids, spots = box_ids(outline), outline.spots
    titles = {id: spots[name].label for name, id in ids.items()}
    for (tail, head), link in outline.links.items():
        titles[line_id(ids, tail, head)] = f"{spots[tail].label} {link.value} {spots[head].label}"
    for group in svg.getElementsByTagName("g"):
        for old in group.getElementsByTagName("title")[:1]:
            words = titles.get(group.getAttribute("id"), f"{title}. {_HINT}")
            group.replaceChild(_element(svg, "title", printable(words)), old)
    return svg


def standalone(svg: minidom.Element, title: str) -> str:
    """As a file by itself. A program that runs no script shows the same picture."""
    svg.insertBefore(_element(svg, "title", printable(f"{title}: story map")), svg.firstChild)
    for tag, file in (("style", "map.css"), ("script", "map.js")):
        svg.appendChild(_element(svg, tag, (_ASSETS / file).read_text(encoding="utf-8")))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{svg.toxml()}'


def _element(beside: minidom.Element, tag: str, text: str) -> minidom.Element:
    document = beside.ownerDocument
    assert document
    element = document.createElement(tag)
    element.appendChild(document.createTextNode(text))
    return element
