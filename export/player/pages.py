"""The table's pages, for people who share one device."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jinja2 import FileSystemBytecodeCache

from ... import table
from ...table.pages import DeviceControls, Pages
from ...table.rendering import environment
from ...table.seating import PLAYERS, Link
from .art import PackedArt

TEMPLATE = "questwright.export:templates/device.html"
BYTECODE = Path("/game/templates")


class Person(NamedTuple):
    number: int
    name: str  # that of their seats
    can_move: bool


def compiled_templates() -> FileSystemBytecodeCache:
    BYTECODE.mkdir(exist_ok=True)
    return FileSystemBytecodeCache(str(BYTECODE))


def compile_the_templates() -> None:
    """As the export is made."""
    templates = environment(PackedArt())
    templates.bytecode_cache = compiled_templates()
    for name in (TEMPLATE, *(file.name for file in (files(table) / "templates").iterdir())):
        templates.get_template(name)


class DevicePages(Pages):
    def people(self) -> list[Person]:
        movers = {move.seat for move in self.table.state.moves()}
        return [
            Person(link.number, self.listed(seats), not movers.isdisjoint(seats))
            for link in PLAYERS
            if (seats := self.table.seats_of(link))
        ]

    def device_controls(self, link: Link) -> DeviceControls:
        people = self.people()
        others = [one for one in people if one.number != link.number]
        is_done = not any(one.can_move for one in people if one not in others)
        macros = vars(self.templates.get_template(TEMPLATE).module)
        return DeviceControls(macros["menu"](), macros["hand_over"](others, is_done), macros["sending"]())

    def cover(self, next_up: int | None) -> str:
        """What hides the table as the device goes round."""
        return str(vars(self.templates.get_template(TEMPLATE).module)["cover"](self.people(), next_up))
