"""The colours of the page, which all follow from a theme's few. `table/static/page.css` names them."""

from .colours import BLACK, READABLE, WHITE, Colour
from .theme import Theme

_CLEAR = READABLE + 0.3  # a gradient or a glow may lie between a text and its ground


def page_colours(theme: Theme) -> dict[str, Colour]:
    """Each colour of text is readable on each ground on which it can stand."""
    return _of_the_table(theme) | _of_the_paper(theme)


def _of_the_table(theme: Theme) -> dict[str, Colour]:
    table, highlight = theme.colour("table"), theme.colour("highlight")
    far = table.opposite
    tint = _vivid(table, far).mixed(highlight, 0.2) if far == WHITE else far.mixed(highlight, 0.45)

    def ground(colour: Colour, share: float) -> Colour:
        return table.mixed(colour, share).readable_on(far, contrast=8)

    def nearer(share: float) -> Colour:
        """A light table's pieces are lighter still."""
        return ground(tint, share) if far == WHITE else table.mixed(WHITE, 5 * share)

    red, blue = theme.colour("red"), theme.colour("blue")
    grounds = {
        "night": table,
        "felt": ground(tint, 0.055),
        "glow": nearer(0.09),
        "raised": nearer(0.12),
        "button": nearer(0.2),
        "slate": ground(tint, 0.22),
        "alarm": ground(red, 0.22),
        "grave": ground(red, 0.3),
        "caution": ground(theme.colour("amber"), 0.2),
        "hint": ground(blue, 0.22) if far == WHITE else WHITE.mixed(blue, 0.14).readable_on(far, contrast=8),
    }
    texts = {
        "ink": far.mixed(table, 0.1),
        "faint": far.mixed(table, 0.33),
        "gold": highlight if far == WHITE else theme.colour("accent"),
        "azrak": blue,
        "red": red,
        "green": theme.colour("green"),
        "lilac": theme.colour("violet"),
    }
    readable = {
        name: _vivid(one, far).readable_on(*grounds.values(), contrast=_CLEAR) for name, one in texts.items()
    }
    lines = {
        "line": table.mixed(tint, 0.32),
        "button-line": table.mixed(tint, 0.55),
        "brass": readable["gold"].mixed(table, 0.2),
    }
    return grounds | readable | lines | {"broken": readable["red"]}


def _vivid(colour: Colour, far: Colour) -> Colour:
    """A deep colour for paper would turn grey if it were only mixed with white."""
    if far == BLACK or not max(colour):
        return colour
    return Colour(*(round(one * max(1, 215 / max(colour))) for one in colour))


def _of_the_paper(theme: Theme) -> dict[str, Colour]:
    paper, ink = theme.colour("paper"), theme.colour("ink")
    far = paper.opposite
    tints = {
        "secret": paper.mixed(theme.colour("violet"), 0.14),
        "card": paper.mixed(theme.colour("amber" if far == BLACK else "slate"), 0.2),
    }
    grounds = {"paper": paper} | {name: one.readable_on(far, contrast=8) for name, one in tints.items()}
    texts = {
        "print": ink,
        "faint-print": ink.mixed(paper, 0.25),
        "heading": theme.colour("accent"),
        "note": theme.colour("blue"),
        "chosen": theme.colour("green"),
        "violet": theme.colour("violet"),
    }
    return grounds | {
        name: one.readable_on(*grounds.values(), contrast=_CLEAR) for name, one in texts.items()
    }
