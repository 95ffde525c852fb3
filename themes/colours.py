"""Colours, and whether one can be read on another, by the measure of the web's accessibility guidelines."""

from __future__ import annotations

import re
from typing import NamedTuple

READABLE = 4.5
_STEPS = 50


class Colour(NamedTuple):
    red: int
    green: int
    blue: int

    def __str__(self) -> str:
        return "#{:02x}{:02x}{:02x}".format(*self)

    def mixed(self, other: Colour, share: float) -> Colour:
        """With that share of the other."""
        return Colour(*(round(own + (its - own) * share) for own, its in zip(self, other, strict=True)))

    @property
    def luminance(self) -> float:
        red, green, blue = (
            one / 255 / 12.92 if one <= 10 else ((one / 255 + 0.055) / 1.055) ** 2.4 for one in self
        )
        return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

    def contrast(self, other: Colour) -> float:
        """From 1 to 21."""
        darker, lighter = sorted((self.luminance, other.luminance))
        return (lighter + 0.05) / (darker + 0.05)

    @property
    def opposite(self) -> Colour:
        """Black or white: whichever stands out more on it."""
        return max(BLACK, WHITE, key=self.contrast)

    def readable_on(self, *grounds: Colour, contrast: float = READABLE) -> Colour:
        """Itself, made no darker or lighter than it takes."""
        shades = (self.mixed(grounds[0].opposite, step / _STEPS) for step in range(_STEPS))
        readable = (one for one in shades if min(map(one.contrast, grounds)) >= contrast)
        return next(readable, grounds[0].opposite)


BLACK, WHITE = Colour(0, 0, 0), Colour(255, 255, 255)


def colour_of(text: str) -> Colour | None:
    """From a name or a code, as painting programs give them. One that can be seen through is none."""
    from PIL import ImageColor

    try:
        parts = ImageColor.getrgb(re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", text.replace(" ", "")))
    except ValueError:
        return None
    return Colour(*parts[:3]) if max(parts) <= 255 and parts[3:] in ((), (255,)) else None
