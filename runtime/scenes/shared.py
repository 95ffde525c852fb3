"""What all the scenes of a project have in common."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from ..common.reactions import Reaction
from ..kernel.things import STANDARD, Content
from ..words.expressions import things_named
from ..words.nodes import TypedNode
from .cards import Harm, OutcomeDeck
from .characters import Character
from .gamebook import gamebook_of
from .talents import Deed, Talent

_OF_THE_DECKS = (OutcomeDeck, Harm, Talent, Deed)


class SharedByScenes:
    def __init__(self, content: Content, declared: Mapping[str, TypedNode], made: Iterable[object]) -> None:
        self.book = gamebook_of(content)
        self._content, self._declared = content, declared
        self._takeable: list[Any] = [one for one in content.things.values() if "takeable" in one.kind.traits]
        self.usable = [one for one in self._takeable if one.use]
        self.events = {one.event for one in made if isinstance(one, Reaction)}  # that anything responds to

    @cached_property
    def things(self) -> list[Any]:
        """All that can lie on a sheet."""
        return [one for one in self._takeable if one.is_on_show]

    @cached_property
    def has_decks(self) -> bool:
        """Whether anything that the writer has written is about the outcome decks."""
        things = self._content.things
        own = [node for name, node in self._declared.items() if not name.startswith(STANDARD)]
        lines = (line for declaration in own for line in declaration.walk())
        named = {name for line in lines for _, thing, _ in line.references() for name in things_named(thing)}
        if any(isinstance(things.get(name), _OF_THE_DECKS) for name in named | {one.name for one in own}):
            return True
        return any(one.attributes or one.first_deeds for one in self._content.every(Character))
