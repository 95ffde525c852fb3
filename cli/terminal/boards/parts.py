"""What the boards of several rule systems are made of."""

from collections.abc import Iterable, Mapping

from rich.console import RenderableType
from rich.panel import Panel
from rich.text import Text

from ....runtime.kernel.views import Exhibit
from ..screen import text


def panel(title: str | Text, inside: RenderableType, border: str = "dim") -> Panel:
    heading = text(title, "bold") if isinstance(title, str) else title
    return Panel(inside, title=heading, title_align="left", border_style=border)


def copies(title: str, count: int) -> str:
    """As a writer types it, which any terminal can show."""
    return f"{count} x {title}" if count > 1 else title


def things(exhibits: Iterable[Exhibit], style: str) -> list[Text]:
    return [text(copies(one.title, one.copies), style) for one in exhibits]


def figures(counters: Mapping[str, int], *, unless_zero: bool = False) -> list[str]:
    return [f"{title} {value}" for title, value in counters.items() if value or not unless_zero]
