"""Give each stack the size and the colour that the theme has for its kind."""

from dataclasses import replace

from ...themes import Theme
from ...themes.theme import millimetres
from .pieces import LARGE, POKER, TOKEN, Box, Cutout, Face, Size, Stack

_SMALL_TYPE = (9, 8.5, 8, 7.5, 7, 6.5)
_OF_A_FIXED_SIZE = ("dial", "board")


def dressed(box: Box, theme: Theme) -> Box:
    sizes: dict[object, tuple[Size, ...]] = {}  # a family takes the first that is given
    for stack in box.stacks:
        if (size := theme.style(stack.kind).size) and stack.kind not in _OF_A_FIXED_SIZE:
            spare = stack.sizes if stack.kind == "track" else ()  # a writer cannot shorten one
            sizes.setdefault(stack.family or stack.kind, (_size(size, stack.kind), *spare))
    stacks = [
        one._replace(pieces=_pieces(one, theme), sizes=sizes.get(one.family or one.kind, one.sizes))
        for one in box.stacks
    ]
    return replace(box, theme=theme, stacks=stacks)


def _pieces(stack: Stack, theme: Theme) -> list[Cutout]:
    colour = theme.style(stack.kind).colour

    def side(piece: Cutout, face: Face, is_back: bool) -> Face:
        name = piece.name if theme.layout else ""
        return replace(face, colour=colour or face.colour, kind=stack.kind, is_back=is_back, name=name)

    return [
        one._replace(front=side(one, one.front, False), back=side(one, one.back, True))
        for one in stack.pieces
    ]


def _size(written: str, kind: str) -> Size:
    width, height = millimetres(written)
    if kind == "token":
        return Size(width, height, tuple(one * min(width, height) / TOKEN.width for one in TOKEN.points))
    narrowest = min(width, height)
    return Size(width, height, _SMALL_TYPE if narrowest < 50 else (POKER if narrowest < 80 else LARGE).points)
