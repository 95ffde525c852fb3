"""Only what has changed since an earlier printing, with a page that says what to take out of the box."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from .phrases import Phrases
from .pieces import Block, Section, plain
from .record import Part
from .typesetting import Contents, FittedStack, Typesetter

PAGES, PASSAGES = "(pages)", "(passages)"  # the groups of parts that are no stacks


class Inventory:
    """All the parts of a box."""

    def __init__(self, typesetter: Typesetter, phrases: Phrases) -> None:
        self._typesetter, self._phrases, whole = typesetter, phrases, typesetter.whole
        look = typesetter.look_of_text
        self._chapters = [Part(PAGES, one["title"], _digest(look(one))) for one in whole.chapters]
        self._passages = [Part(PASSAGES, str(one[0]), _digest(look(one))) for one in whole.passages]
        self._grid = [Part(PAGES, typesetter.box.words["grid"], _digest(whole.grid))] * bool(whole.grid)
        self._cards = [self._parts_of(stack) for stack in whole.stacks]
        cards = (part for stack in self._cards for part in stack)
        self.parts = Counter([*self._chapters, *self._grid, *cards, *self._passages])

    def reprint(self, held: Counter[Part], printing: int) -> Contents:
        """What it takes to bring the box of that printing up to date."""
        whole, lacking = self._typesetter.whole, self.parts - held

        def new(items: list[Any], parts: list[Part]) -> Iterator[Any]:
            for item, part in zip(items, parts, strict=True):
                if lacking[part]:
                    lacking[part] -= 1
                    yield item

        stacks = [
            stack._replace(cards=cards)
            for stack, parts in zip(whole.stacks, self._cards, strict=True)
            if (cards := list(new(stack.cards, parts)))
        ]
        grid = whole.grid if self._grid and self._grid[0] not in held else []
        chapters, passages = new(whole.chapters, self._chapters), list(new(whole.passages, self._passages))
        steps = self._steps(held - self.parts, has_pieces=bool(stacks), has_passages=bool(passages))
        title = self._phrases.text("Changes since printing {number}", number=printing)
        cover = self._typesetter.chapter(Section(title, None, tuple(steps)))
        return Contents([cover, *chapters], stacks, passages, grid)

    def _parts_of(self, stack: FittedStack) -> list[Part]:
        typesetter, parts = self._typesetter, {}
        for card in dict.fromkeys(stack.cards):
            front, back = (typesetter.faces[face] for face in card)
            known_by = back if back["mark"] else front  # so that looking for it spoils as little as can be
            label = " · ".join(filter(None, (known_by[key] for key in ("kicker", "title", "mark"))))
            parts[card] = Part(stack.title, label, _digest([stack.size[:2], *map(typesetter.look, card)]))
        return [parts[card] for card in stack.cards]

    def _steps(self, outdated: Counter[Part], *, has_pieces: bool, has_passages: bool) -> Iterator[Block]:
        phrases, groups = self._phrases, defaultdict[str, list[str]](list)
        for part, count in outdated.items():
            groups[part.group].append(f"{count} × {part.label}" if count > 1 else part.label)
        pages, passages = (
            groups.pop(PAGES, []),
            sorted(groups.pop(PASSAGES, []), key=lambda one: (len(one), one)),
        )
        if groups:
            yield Block("do", phrases("First take these out of the box, and throw them away:"))
        for stack, labels in groups.items():
            yield Block("box", plain(stack, "bold"), tuple(Block("note", plain(one)) for one in labels))
        if pages:
            titles = phrases.listed(plain(one, "bold") for one in pages)
            yield Block("do", phrases("Strike out these parts of the old pages: {parts}.", parts=titles))
        if passages:
            numbers = phrases.listed(plain(one, "passage") for one in passages)
            yield Block("do", phrases("Strike out these numbers in the book: {numbers}.", numbers=numbers))
        if has_pieces:
            yield Block("do", phrases("Cut out the new pieces, and put each with its stack."))
        if has_passages:
            yield Block(
                "do", phrases("Keep the new passages with the book. Look there for a number that it lacks.")
            )


def _digest(data: object) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]
