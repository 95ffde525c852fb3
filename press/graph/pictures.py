"""Have Graphviz draw."""

from pygraphviz import AGraph


def picture(dot: str, format: str) -> bytes:
    """`format` is "svg" or "png"."""
    data: bytes = AGraph(string=dot).draw(format=format, prog="dot")
    return data
