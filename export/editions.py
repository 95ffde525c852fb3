"""A game in one language, as the page takes it up."""

import json
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from ..runtime import Game
from ..runtime.language import SYSTEMS
from ..runtime.setup import GameRequest
from ..table.pages import Pages, direction
from ..table.pictures import Asset
from ..table.project_art import ProjectArt
from ..table.seating import PLAYERS, Seating, begun
from ..table.storage import Storage
from ..table.table import Table
from .art import addresses_in, content_of, packed
from .title import offers, title_page


class Edition(NamedTuple):
    language: str
    title: str
    front: str  # JSON for the page: what it shows before there is a game
    game: str  # JSON for the worker


class Editions:
    """They share their art."""

    def __init__(self, games: dict[str, Game], root: Path, languages: dict[str, str], has_bots: bool) -> None:
        self.first_assets: dict[str, Asset] = {}  # by address: those of the title page
        self.other_assets: dict[str, Asset] = {}
        self._root, self._languages, self._has_bots = root, languages, has_bots
        self._seating = Seating(secret="")  # the addresses guard nothing here
        content = json.dumps(_for_play(next(iter(games.values())).bundle))
        self.mark = sha256(content.encode()).hexdigest()[
            :16
        ]  # tells this version of this game from any other
        self.all = [self._edition(language, game) for language, game in games.items()]

    def _edition(self, language: str, game: Game) -> Edition:
        first = offers(game)[0]
        playthrough, _ = begun(game, GameRequest(first.playable.name, players=first.counts[0], seed=0))
        table = Table(game, self._root, playthrough, self._seating, Storage(Path("never written")))
        art = ProjectArt(table)
        packed_art = packed(art)
        pages = Pages(table, packed_art)
        pages.page_of(SYSTEMS[table.state.stage.system])  # a broken one fails now, and not for the players
        sheet = art.asset(art.sheet())
        front = {
            "title": table.title,
            "direction": direction(language),
            "page": title_page(pages, self._languages, self._has_bots),
            "theme": content_of(sheet).decode() if sheet else "",
            "frame": pages.whole(PLAYERS[0]),
        }
        edition = Edition(
            language,
            table.title,
            json.dumps(front),
            json.dumps({"kind": "edition", "bundle": _for_play(game.bundle), "art": asdict(packed_art)}),
        )
        self._gather(art, edition.front, self.first_assets)
        self._gather(art, json.dumps(asdict(packed_art)), self.other_assets)
        return edition

    def _gather(self, art: ProjectArt, text: str, assets: dict[str, Asset]) -> None:
        for address in addresses_in(text):
            is_new = address not in self.first_assets and address not in self.other_assets
            if is_new and (asset := art.asset(address)):
                assets[address] = asset


def _for_play(bundle: dict[str, Any]) -> dict[str, Any]:
    """The theme has been applied already, and tests are walkthroughs."""
    details = {key: value for key, value in bundle.items() if key != "theme"}
    return details | {"declarations": [one for one in bundle["declarations"] if "test" not in one]}
