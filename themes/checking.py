"""What is wrong with a theme that has the right shape."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ..runtime import FileError
from ..runtime.common.pictures import MediaError
from ..runtime.kernel.text import closest, folded, listed
from .colours import READABLE
from .pictures import drawings, grounds, is_a_file
from .theme import (
    FRAMES,
    LARGEST,
    NAMED_COLOURS,
    OWN,
    SMALLEST,
    Theme,
    millimetres,
    number_in,
    shipped_names,
    theme_of,
)
from .typefaces import FOLDER, families

# The fainter shades of a ground must be readable too, and a middling one has no room for them.
LEAST_FOR_A_GROUND = 10
LEAST_ROOM = 12  # millimetres within the margins

Field: TypeAlias = tuple[str, ...]


class Fault(NamedTuple):
    field: Field
    message: str
    hint: str
    is_of_the_key: bool = False


def faults(written: Mapping[str, Any], root: Path) -> list[Fault]:
    if (base := written.get("based_on")) and base not in shipped_names():
        return [Fault(("based_on",), f"there is no theme called `{base}`", _choice(base, shipped_names()))]
    theme = theme_of(written)
    found = [
        fault for field, value in _values(written, ()) for fault in _of_a_value(field, value, theme, root)
    ]
    for later in (_of_the_grounds(written, theme), _of_the_styles(written, theme, root)):
        found = found or list(later)
    return found


def _values(data: Any, field: Field) -> Iterator[tuple[Field, str]]:
    if isinstance(data, str):
        yield field, data
    else:
        yield from (one for key, inner in data.items() for one in _values(inner, (*field, key)))


def _choice(name: str, names: list[str], otherwise: str = "") -> str:
    guess = closest(name, names)
    choices = [*(f"`{one}`" for one in names), *[otherwise] * bool(otherwise)]
    return f"did you mean `{guess}`?" if guess else f"write {listed(choices, 'or')}"


def _of_a_value(field: Field, value: str, theme: Theme, root: Path) -> Iterator[Fault]:
    match field:
        case ("fonts", _):
            known = families(root)
            if folded(value) not in map(folded, known):
                hint = _choice(value, known, f"the name within a .ttf or .otf file in the folder `{FOLDER}`")
                yield Fault(field, f"there is no typeface called `{value}`", hint)
        case ("colours", _) | (_, _, "colour" | "edge") if not (field[-1] == "edge" and value == OWN):
            yield from _of_a_colour(field, value, theme)
        case ("icons", _):
            yield from _of_a_picture(field, value, "icon", root)
        case (_, _, "frame" | "corner" | "background" | "back" | "emblem" as key):
            yield from _of_a_picture(field, value, key, root)
        case (_, "dial" | "board" as kind, "size" | "margin" as key) if field[0] == "cards":
            yield Fault(field, f"a {kind} takes the room that it needs", f"leave `{key}` out", True)
        case (_, _, "size"):
            try:
                millimetres(value)
            except FileError:
                hint = "keep it between {} x {} and {} x {} mm".format(*SMALLEST, *LARGEST)
                yield Fault(field, "a card of this size cannot be printed", hint)


def _of_a_colour(field: Field, value: str, theme: Theme) -> Iterator[Fault]:
    from PIL import ImageColor

    try:
        theme.colour(field[1] if field[0] == "colours" else value)
    except FileError:
        guess = closest(value, [*NAMED_COLOURS, *ImageColor.colormap])
        hint = 'write a name such as `ivory`, or a code such as `"#f5eedd"`'
        if value not in NAMED_COLOURS or field[0] == "colours":  # or else the fault is where that is set
            yield Fault(
                field,
                f"`{value}` is no colour",
                f"did you mean `{guess}`?" if guess not in (None, value) else hint,
            )


def _of_a_picture(field: Field, name: str, key: str, root: Path) -> Iterator[Fault]:
    words = list(FRAMES) if key == "frame" else [*drawings(key), "none"]
    if is_a_file(name):
        from ..runtime.common.images import inspected

        try:
            inspected(root, name)
        except MediaError as error:
            yield Fault(field, f"the picture `{name}` {error.fault}", error.hint)
    elif name not in words:
        yield Fault(field, f"there is no {key} called `{name}`", _choice(name, words, "a picture's file"))


def _of_the_grounds(written: Mapping[str, Any], theme: Theme) -> Iterator[Fault]:
    for name in ("paper", "table"):
        ground = theme.colour(name)
        if ground.contrast(ground.opposite) < LEAST_FOR_A_GROUND:
            better = ground.readable_on(ground.opposite, contrast=LEAST_FOR_A_GROUND)
            message = f"this {name} is neither light nor dark enough for all text to be read on it"
            yield Fault(("colours", name), message, f'try `"{better}"`')
            return
    paper, ink = theme.colour("paper"), theme.colour("ink")
    if (contrast := ink.contrast(paper)) < READABLE:
        blamed = "ink" if "ink" in written.get("colours", {}) else "paper"
        message = f"the ink cannot be read on the paper: {_lack(contrast)}"
        yield Fault(("colours", blamed), message, f'try `ink: "{ink.readable_on(paper, contrast=9)}"`')


def _of_the_styles(written: Mapping[str, Any], theme: Theme, root: Path) -> Iterator[Fault]:
    said = {field for field, _ in _values(written, ())}
    for kind in theme.cards:
        own = ("decks", kind.removeprefix("deck ")) if " " in kind else ("cards", kind)
        for keys, message, hint in _of_a_style(kind, theme, root):
            # A kind that says none of these only shares the fault of another.
            yield from [Fault((*own, key), message, hint) for key in keys if (*own, key) in said][:1]


def _of_a_style(kind: str, theme: Theme, root: Path) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Each fault, with the fields that can be to blame for it."""
    style, ink = theme.style(kind), theme.colour("ink")
    narrowest = min(millimetres(style.size or ("27 x 27" if kind == "token" else "poker")))
    if 2 * number_in(style.margin) > narrowest - LEAST_ROOM:
        hint = f"at this size it can be {(narrowest - LEAST_ROOM) // 2} mm"
        yield ("margin", "size"), "the margin leaves no room for text", hint

    def contrast(panel: float) -> float:
        return min(map(ink.contrast, grounds(theme, style._replace(panel=str(panel)), root)), default=21)

    if (worst := contrast(panel := number_in(style.panel))) < READABLE:
        enough = next(one for one in range(5, 101, 5) if one > panel and contrast(one) >= READABLE)
        message = f"the ink cannot be read on this background: {_lack(worst)}"
        yield ("panel", "background", "edge", "colour"), message, f"write `panel: {enough}%` or more"


def _lack(contrast: float) -> str:
    return f"their contrast is {int(10 * contrast) / 10}, and it takes {READABLE}"
