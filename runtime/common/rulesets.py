"""A project's house rules. Each rule system adds the fields that it reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..kernel.errors import ContentError
from ..kernel.things import STANDARD, Content, Kind, Thing
from ..words.fields import Fields
from ..words.slots import Reference
from ..words.vocabulary import NAMED, Audit, Lookup, Objection, Vocabulary

words = Vocabulary()

AUDITS: list[Audit] = []  # each rule system's, of its own fields


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    for audit in AUDITS:
        yield from audit(node, lookup)


@words.declaration(
    "ruleset <name> [<title>] [like <base>]",
    {**NAMED, "base": Reference("ruleset", calls=True)},
    holds=("ruleset", "grades"),
    opens=("mission",),  # only missions have blocks here
    audit=_audit,
)
@dataclass(eq=False, kw_only=True, repr=False)
class Ruleset(Thing):
    """House rules for the mission and the scenes of a project. What it leaves out stays as it is, or as in
    the standard library's ruleset that it is `like`."""

    kind: ClassVar = Kind("ruleset", must_be_used=False)
    extras: dict[str, Any] = field(default_factory=dict)  # its fields and parts
    in_force: Any = None  # what the scenes have made of it


def rulesets_of(content: Content) -> list[Ruleset]:
    """The standard library's, and then the project's own, which has the last word."""
    rulesets: list[Ruleset] = content.every(Ruleset)
    own = [one for one in rulesets if not one.name.startswith(STANDARD)]
    if len(own) > 1:
        raise ContentError("a project holds one ruleset", own[1].place)
    return [*(one for one in rulesets if one not in own), *own]
