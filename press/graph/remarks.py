"""What stands under a row of the map: what opens the way to its things, and what bars it."""

from collections.abc import Iterable, Mapping
from enum import Enum

from ...analysis.sources import Level
from .outline import MapRow
from .unlocks import COUNTER, TAG, MapEntry

_LONGEST_LABEL = 80


class Remark(Enum):
    NEEDS = "needs"
    HELPED = "helped by"
    PREVENTED = "prevented by"
    HINDERED = "may be prevented by"
    DEPENDS = "depends on"
    CLUES = "clues:"


def remarks(spots: Mapping[str, MapEntry], row: MapRow) -> dict[Remark, str]:
    needs = row.needs
    # The same can be needed of one player and forbidden to another.
    enough = dict(needs.required)
    clashing = {thing for thing, least in needs.forbidden if thing in enough and least <= enough[thing]}
    settled = {thing for thing, _ in needs.required | needs.forbidden} - clashing
    helps, hinders = needs.helps - settled, needs.hinders - settled
    # It goes without saying that a thing is given only while it is missing.
    forbidden = needs.forbidden - {Level(thing, 1) for thing in row.things if row.things == [thing]}
    labels = {
        Remark.NEEDS: _amounts(spots, (one for one in needs.required if one.thing in settled)),
        Remark.HELPED: _names(spots, helps - hinders, "any"),
        Remark.PREVENTED: _amounts(spots, (one for one in forbidden if one.thing in settled)),
        Remark.HINDERED: _names(spots, hinders - helps, "any"),
        Remark.DEPENDS: _names(spots, helps & hinders, "any"),
        Remark.CLUES: _names(spots, row.clues, "every"),
    }
    return {remark: " · ".join(words) for remark, words in labels.items() if words}


def title_of(spots: Mapping[str, MapEntry], path: str) -> str:
    """Of `quay`, of its card `quay.C`, or of that card's option `quay.C "Knock"`."""
    names, _, option = path.partition(" ")
    name, _, card = names.partition(".")
    if name not in spots:
        return path
    parts = (spots[name].label, card and spots[name].heading_of(card), option)
    return " › ".join(map(shortened, filter(None, parts)))


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _amounts(spots: Mapping[str, MapEntry], levels: Iterable[Level]) -> list[str]:
    return [_amount(spots[thing], least) for thing, least in sorted(levels) if _is_shown(spots, thing)]


def _amount(spot: MapEntry, least: int) -> str:
    if spot.kind == COUNTER:
        return f"{shortened(spot.label)} ≥ {least}"
    return f"{least} × {shortened(spot.label)}" if least > 1 else _label(spot, "any")


def _names(spots: Mapping[str, MapEntry], names: Iterable[str], of_a_tag: str) -> list[str]:
    """A clue may be a card, such as `quay.C`."""
    shown = (name for name in sorted(names) if _is_shown(spots, name.partition(".")[0]))
    return [_label(spots[name], of_a_tag) if name in spots else title_of(spots, name) for name in shown]


def _label(spot: MapEntry, of_a_tag: str) -> str:
    return f"{of_a_tag} {shortened(spot.label)}" if spot.kind == TAG else shortened(spot.label)


def _is_shown(spots: Mapping[str, MapEntry], name: str) -> bool:
    return name in spots and not spots[name].is_fixture
