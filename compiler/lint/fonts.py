"""Font files that printing and the table would pass over."""

from ...dsl.diagnostics import Source, Span
from ...themes.typefaces import damaged
from ..unit import Unit


def lint(unit: Unit) -> None:
    if unit.pictures_in is None:
        return
    for file in damaged(unit.pictures_in):
        name = file.relative_to(unit.pictures_in).as_posix().encode(errors="replace").decode()
        message = f"the font `{name}` is damaged, or is no font"
        unit.warn("font-file", message, Span(Source(name, ""), 1), "copy it here again, or delete it")
