"""Put the page together. All that it carries is in base64, so its source gives nothing away."""

import gzip
import json
import mimetypes
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from .. import table
from ..table.pages import STYLE_SHEETS
from ..table.pictures import Asset
from .archives import zipped
from .art import content_of
from .editions import Editions
from .licences import Notice

_STATIC = Path(__file__).with_name("static")
_TABLE = Path(table.__file__).with_name("static")
_MOST_FILES = 990  # itch.io takes 1,000


class Parcel(NamedTuple):
    """What `static/parcels.js` finds by its name: in the page itself, or in a file of the site."""

    name: str
    media_type: str
    content: bytes
    is_compressed: bool = False
    file: str = ""

    @property
    def text(self) -> Markup:
        return Markup("" if self.file else b64encode(self.content).decode())


class Contents(NamedTuple):
    editions: Editions
    engine: Mapping[str, bytes]
    notices: Iterable[Notice]


def one_file(contents: Contents) -> bytes:
    return _page(contents, _parcels(contents.editions.first_assets), _parcels(contents.editions.other_assets))


def site(contents: Contents) -> bytes:
    """Pictures and sounds are files, which load only when shown. Past the limit, the smallest stay in."""
    first, others = _parcels(contents.editions.first_assets), _parcels(contents.editions.other_assets)
    media = sorted(
        (one for one in first + others if not one.is_compressed), key=lambda one: -len(one.content)
    )
    apart = {one.name: one._replace(file=_file_name(one)) for one in media[:_MOST_FILES]}
    first, others = ([apart.get(one.name, one) for one in some] for some in (first, others))
    files = {"index.html": _page(contents, first, others)} | {one.file: one.content for one in apart.values()}
    return zipped(files, ZIP_DEFLATED)


def _file_name(parcel: Parcel) -> str:
    ending = mimetypes.guess_extension(parcel.media_type) or "." + parcel.media_type.partition("/")[2]
    return f"art/{sha256(parcel.content).hexdigest()[:20]}{ending}"


def _parcels(assets: Mapping[str, Asset]) -> list[Parcel]:
    return [
        _compressed(address, asset.media_type, content_of(asset))
        if asset.media_type.startswith(("font/", "image/svg"))
        else Parcel(address, asset.media_type, content_of(asset))
        for address, asset in assets.items()
    ]


def _compressed(name: str, media_type: str, content: bytes) -> Parcel:
    return Parcel(name, media_type, gzip.compress(content, mtime=0), is_compressed=True)


def _page(contents: Contents, first: list[Parcel], others: list[Parcel]) -> bytes:
    editions = contents.editions.all
    fronts = [_compressed(f"front {one.language}", "text/plain", one.front.encode()) for one in editions]
    games = [_compressed(f"game {one.language}", "text/plain", one.game.encode()) for one in editions]
    engine = [
        Parcel(name, "application/octet-stream", data, is_compressed=not name.endswith(".xz"))
        for name, data in contents.engine.items()
    ]
    scripts = {"imports": _import_map(), "main": 'import "main.js";'}
    sheets = [*(_TABLE / f"{name}.css" for name in STYLE_SHEETS), _STATIC / "export.css"]
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    html = templates.get_template("game.html").render(
        title=editions[0].title,
        mark=contents.editions.mark,
        languages=[one.language for one in editions],
        icon=_data_address("image/svg+xml", (_TABLE / "icon.svg").read_bytes()),
        style=Markup("\n".join(sheet.read_text("utf-8") for sheet in sheets)),
        themed_style=Markup((_TABLE / "themed.css").read_text("utf-8")),
        scripts={name: Markup(text) for name, text in scripts.items()},
        hashes=[b64encode(sha256(text.encode()).digest()).decode() for text in scripts.values()],
        first=[*fronts, *first],
        later=[*engine, *games, *others],
        notices=contents.notices,
    )
    return html.encode(errors="replace")


def _import_map() -> str:
    """The table's own modules, with those of the export laid over them."""
    modules = {
        file.name: file.read_text("utf-8")
        for folder in (_TABLE, _STATIC)
        for file in sorted(folder.glob("*.js"))
    }
    by_name = {
        name: re.sub(r'(from |import |import\(|resolve\()"\./', r'\1"', text)
        for name, text in modules.items()
    }
    addresses = {name: _data_address("text/javascript", text.encode()) for name, text in by_name.items()}
    return json.dumps({"imports": addresses}, indent=0)


def _data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};charset=utf-8;base64,{b64encode(content).decode()}"
