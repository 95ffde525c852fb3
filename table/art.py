"""What the pages need of a game's pictures, sounds and theme, wherever the files are."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from markupsafe import Markup

from ..runtime import Game, Place
from ..runtime.common.pictures import SOUND, files_named

# In rendered HTML: a tag, or an element that can hold only text, to be stepped over; or else a mark.
_MARK = re.compile(r"<(option|pre|svg|textarea|title)\b.*?</\1>|<[^>]*>|\[([^\s\[\]<>]+)\]", re.DOTALL)


@dataclass(frozen=True)
class Icons:
    """A theme's icons. An address is empty where there is nothing to show."""

    address: Callable[[str], str]
    pictures: Mapping[str, str] = field(default_factory=dict)  # by the icon's name in small letters
    by_thing: Mapping[str, str] = field(default_factory=dict)
    by_label: Mapping[str, str] = field(default_factory=dict)

    def for_thing(self, name: str) -> Markup:
        return self._drawn(self.by_thing.get(name, ""))

    def for_label(self, label: str) -> Markup:
        """For a figure, which a board gives by its label."""
        return self._drawn(self.by_label.get(label, ""))

    def put_into(self, html: str) -> str:
        """Each `[name]` in its text becomes the icon, which keeps the name for a screen reader."""

        def drawn(found: re.Match[str]) -> str:
            return (found[2] and self._drawn(found[2], is_spoken=True)) or found[0]

        return _MARK.sub(drawn, html) if self.pictures and "[" in html else html

    def _drawn(self, name: str, *, is_spoken: bool = False) -> Markup:
        if not (address := self.address(self.pictures.get(name.lower(), ""))):
            return Markup()
        words = Markup('<span class="unseen">{}</span>').format(name.replace("_", " ")) if is_spoken else ""
        classes = "icon own" if address.startswith("/picture/") else "icon"
        return Markup('<span class="{}"><img src="{}" alt="">{}</span>').format(classes, address, words)


class Art(Protocol):
    def address(self, name: str) -> str:
        """Of a picture. Empty where there is none to show."""

    def size(self, name: str) -> tuple[int, int] | None: ...

    def sound(self, name: str) -> str:
        """Its address. Empty where there is none to play."""

    def icons(self) -> Icons:
        """The same object for as long as the game is the same."""

    def sheet(self) -> str:
        """The address of the theme's style sheet. Empty without one."""


def named(game: Game) -> Iterator[tuple[Place, str, str]]:
    """The place of what has a picture or a sound, its field, and the name of the file."""
    nodes = (node for declared in game.declared.values() for node in declared.walk())
    return ((node.place, key, name) for node in nodes for key, name in files_named(node))


@lru_cache(maxsize=2)
def has_sounds(game: Game) -> bool:
    return any(key == SOUND for _, key, _ in named(game))
