"""The art of an export. Its addresses were settled beforehand, and the page has the files."""

from dataclasses import dataclass, field
from functools import cached_property

from ...table.art import Icons


@dataclass
class PackedArt:
    """Plain data, so that it can travel as JSON."""

    pictures: dict[str, str] = field(default_factory=dict)
    sizes: dict[str, tuple[int, int]] = field(default_factory=dict)
    sounds: dict[str, str] = field(default_factory=dict)
    icon_addresses: dict[str, str] = field(default_factory=dict)
    icon_pictures: dict[str, str] = field(default_factory=dict)
    icons_by_thing: dict[str, str] = field(default_factory=dict)
    icons_by_label: dict[str, str] = field(default_factory=dict)

    def address(self, name: str) -> str:
        return self.pictures.get(name, "")

    def size(self, name: str) -> tuple[int, int] | None:
        return self.sizes.get(name)

    def sound(self, name: str) -> str:
        return self.sounds.get(name, "")

    def icons(self) -> Icons:
        return self._icons

    def sheet(self) -> str:
        """The title page has brought the theme already."""
        return ""

    @cached_property
    def _icons(self) -> Icons:
        return Icons(
            lambda picture: self.icon_addresses.get(picture, ""),
            self.icon_pictures,
            self.icons_by_thing,
            self.icons_by_label,
        )
