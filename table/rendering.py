"""The Jinja environment of the pages."""

import secrets
import unicodedata
from collections.abc import Callable, Hashable
from functools import lru_cache
from importlib import resources
from math import atan2, degrees

from jinja2 import ChoiceLoader, Environment, FunctionLoader, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..runtime.origins import PlacedRun
from ..runtime.races.track import TrackSpot
from .art import Art


def environment(art: Art) -> Environment:
    templates = Environment(
        loader=ChoiceLoader([FunctionLoader(_in_a_package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "picture": art.address,
        "picture_size": art.size,
        "sound": art.sound,
        "qr_code": _qr_code,
    }
    templates.tests["placed"] = lambda run: isinstance(run, PlacedRun)
    templates.globals |= {
        "icon_for_thing": lambda name: art.icons().for_thing(name),
        "icon_for_label": lambda label: art.icons().for_label(label),
        "direction_of": _direction_of,
        "bearing": _bearing,
        "remembered": remembered,
        "edition": secrets.token_hex(4),
    }
    return templates


@lru_cache(maxsize=2_048)
def remembered(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """For what is the same on every page, and from move to move."""
    return macro(*arguments)


def _in_a_package(name: str) -> str | None:
    """A template that is named as `PACKAGE:FILE`."""
    package, _, file = name.partition(":")
    return (resources.files(package) / file).read_text("utf-8") if file else None


def _direction_of(text: str) -> str:
    return "rtl" if any(unicodedata.bidirectional(one) in ("R", "AL") for one in text) else "ltr"


@lru_cache
def _qr_code(url: str) -> Markup:
    import segno  # an export has no links

    return Markup(segno.make_qr(url).svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None))


def _bearing(origin: TrackSpot, goal: TrackSpot) -> int:
    return round(degrees(atan2(goal.y - origin.y, goal.x - origin.x)))
