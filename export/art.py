"""Gather a game's pictures, sounds and theme, as the table would send them."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..runtime.common.pictures import SOUND
from ..table.art import named
from ..table.pictures import Asset
from ..table.project_art import ProjectArt
from .player.art import PackedArt

_ADDRESS = re.compile(r"/(?:picture|theme)/[\w-]{24}")


def packed(art: ProjectArt) -> PackedArt:
    files, icons = list(named(art.table.game)), art.icons()
    pictures = {name: art.address(name) for _, key, name in files if key != SOUND}
    return PackedArt(
        pictures=pictures,
        sizes={name: size for name in pictures if (size := art.size(name))},
        sounds={name: art.sound(name) for _, key, name in files if key == SOUND},
        icon_addresses={picture: icons.address(picture) for picture in icons.pictures.values()},
        icon_pictures=dict(icons.pictures),
        icons_by_thing=dict(icons.by_thing),
        icons_by_label=dict(icons.by_label),
    )


def addresses_in(text: str) -> Iterator[str]:
    return (found[0] for found in _ADDRESS.finditer(text))


def content_of(asset: Asset) -> bytes:
    return asset.content.read_bytes() if isinstance(asset.content, Path) else asset.content
