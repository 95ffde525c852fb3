"""The rules' own texts, with the names that a ruleset gives to azrak, magic and the vortex."""

import re
from collections.abc import Mapping

from ..kernel.phrasebook import ENGLISH, Phrase, Phrasebook
from ..kernel.things import Playable

MARKUP = re.compile(r"[{}\[\]*|]")  # of templates
_SPEAKS_OF_A_TERM = re.compile(r"azrak|crystal|magic|vortex", re.IGNORECASE)


def in_house_terms(rules: Playable, text: str) -> str:
    """For the writers' tools, which speak English."""
    house = getattr(rules, "house", None)
    return Renamed(ENGLISH, house.names)(text) if house and house.names else text


class Renamed(Phrasebook):
    """Only templates change, so a writer's own text stays as it is."""

    def __init__(self, tr: Phrasebook, names: Mapping[str, str]) -> None:
        super().__init__(tr.language)
        self.forms, self.form_for = tr.forms, tr.form_for
        names = {term: MARKUP.sub("", name) for term, name in names.items()}
        new = {tr(term): name for term, name in names.items()}
        # A new name may be of any gender. These let a language put a noun of the old one's before it.
        if name := names.get("azrak"):
            new |= {tr("crystal"): tr("{} token", name), tr("crystals"): tr("{} tokens", name)}
        if name := names.get("vortex"):
            new[tr("vortex")] = tr.translated(Phrase("{name}", context="a renamed vortex")).format(name=name)
        self._new = {old.casefold(): name for old, name in new.items()}
        self._old = re.compile(rf"(?<!{{)\b({'|'.join(map(re.escape, new))})\b", re.IGNORECASE)

    def __call__(self, template: str, *values: object) -> str:
        return self._renamed(template, self.forms.get(template, (template,))[0]).format(*values)

    def translated(self, phrase: Phrase, count: int = 1) -> str:
        return self._renamed(phrase.text, super().translated(phrase, count))

    def _renamed(self, english: str, text: str) -> str:
        return self._old.sub(self._name_for, text) if _SPEAKS_OF_A_TERM.search(english) else text

    def _name_for(self, old: re.Match[str]) -> str:
        name = self._new[old[0].casefold()]
        return name[:1].upper() + name[1:] if old[0][0].isupper() else name
