"""A table's pages as a player reads them, without a browser."""

import re
from html import unescape

from questwright.runtime.kernel.text import unstyled
from questwright.runtime.setup import GameRequest
from questwright.table.pages import Pages
from questwright.table.project_art import ProjectArt
from questwright.table.seating import Seating, begun
from questwright.table.storage import Storage
from questwright.table.table import Table


def table_for(game, folder, *moves, **setup):
    playthrough, holders = begun(game, GameRequest(**{"seed": 1} | setup))
    table = Table(game, folder, playthrough, Seating(holders=holders), Storage(folder / "game.json"))
    for move in moves:
        table.make(table.state.read(move))
    return table


def pages_of(table):
    return Pages(table, ProjectArt(table), "http://127.0.0.1:1")


def pages_for(game, folder, *moves, **setup):
    return pages_of(table_for(game, folder, *moves, **setup))


def as_read(html):
    text = re.sub("<[^>]*>", "", re.sub("</(p|li|summary|dd|button)>", " ", html))
    return " ".join(unescape(text).split())


def read(pages, link, part):
    return as_read(pages.parts(link, [])[part])


def lines(blocks):
    """What a guide says."""
    return [unstyled(one.text) for block in blocks for one in block.walk()]
