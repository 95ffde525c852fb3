"""Hold the names in a theme against those of the content."""

import re

from ..dsl.diagnostics import Span
from ..runtime.kernel.text import closest
from ..themes import theme_of
from ..themes.theme import STOCKS, WITH_ICONS
from .project import Project
from .unit import Unit

_MARK = re.compile(r"\[(\w+)\]")
_SHORTEST_SLIP = 3  # `[B]` is no slip for anything


def check_theme_names(project: Project, unit: Unit) -> None:
    if project.theme is None or unit.is_partial:
        return
    icons = [name.lower() for name in theme_of(project.theme.data).icons]
    used = set()
    for source in project.sources:
        for number, line in enumerate(source.lines, 1):
            for mark in _MARK.finditer(line):
                used.add(name := mark[1].lower())
                if name not in icons and len(name) >= _SHORTEST_SLIP and (guess := closest(name, icons)):
                    span = Span(source, number, mark.start() + 1, len(mark[0]))
                    message = f"the theme has no icon called `{mark[1]}`, so this stays text"
                    unit.warn("theme", message, span, f"did you mean `[{guess}]`?")

    def of_kind(*kinds: str) -> list[str]:
        return [name for name, symbol in unit.symbols.items() if symbol.kind.name in kinds]

    decks, holders = of_kind("deck"), [*of_kind(*WITH_ICONS), *STOCKS]
    for field, span in project.theme.keys.items():
        match field:
            case ("decks", name) if name not in decks and name not in unit.maybe_declared:
                guess = closest(name, decks)
                hint = f"did you mean `{guess}`?" if guess else "name it as its `deck` line does"
                unit.warn("theme", f"there is no deck called `{name}`", span, hint)
            # Any other may be meant for a table's rows or a translation.
            case ("icons", name) if name not in holders and name.lower() not in used:
                if guess := closest(name, [one for one in holders if one.lower() not in icons]):
                    unit.warn("theme", f"nothing uses the icon `{name}`", span, f"did you mean `{guess}`?")
