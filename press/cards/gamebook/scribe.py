"""Instructions, as a gamebook words them. What a reader must not see too early is a section of its own."""

from typing import cast

from ....runtime import Game
from ....runtime.kernel.phrasebook import Phrase, Template
from ....runtime.kernel.text import Prose
from ....runtime.words.expressions import (
    Comparison,
    Expr,
    LocalName,
    ThingName,
    substituted,
)
from ....runtime.words.nodes import TypedNode
from ..locals import Known
from ..phrases import Gap, Phrases, capitalised
from ..pieces import Block, Blocks, Section, plain
from ..record import Record
from ..scribe import OPEN, Scribe, Viewpoint
from .numbering import SectionBook
from .picked import things_behind

# A reader has a sheet and a pencil, where a table has cards and markers.
IN_A_BOOK = {
    "marker {number}": Phrase("box {number}"),
    "Take {flag}.": Phrase("Tick {flag}."),
    "Put back {flag}.": Phrase("Rub out the tick in {flag}."),
    "Take {target} if {value}; otherwise put it back.": Phrase(
        "Tick {target} if {value}; otherwise rub it out."
    ),
    "the group has {what}": Phrase("{what} is ticked"),
    "the group lacks {what}": Phrase("{what} is not ticked"),
    "If the group lacks {marker}, take it, and:": Phrase("If {marker} is not ticked, tick it, and:"),
    "Take {things}.": Phrase("Add {things} to your things."),
    "Gain {counted}.": Phrase("Add {counted} to your things."),
    "Lose {counted}[{shared}, shared out among you as you like].": Phrase("Rub out {counted}."),
    "Remove {things} from the game.": Phrase("Cross out {things} for good."),
    "Remove every copy of {things} from the game.": Phrase(
        "Cross out {things} for good, however many you have."
    ),
    "Put back every copy of {things}, whoever holds it.": Phrase("Rub out {things}, however many you have."),
    "Put back {things}, whoever holds it.": Phrase("Rub out {things}."),
    "“{text}”[ — pay {price}][{shared} between you][, if {condition}]": Phrase(
        "{text}[ (if {condition})][ — pay {price}][{shared} between you]"
    ),
    "[“{text}” ]Play freely, until the group wants to go on.": Phrase("[{text} ]You may use your things."),
    "§{number}": Phrase("{number}"),
    "Read\u00a0{passage}.": Phrase("Keep your place, and read\u00a0{passage}."),
}
_LOST_ITEM = Phrase("Cross out {counted}.")
_MOST_CARRIED = Phrase("You can carry at most {count} × {thing}.")
_MOST_FOUND = Phrase("You can find only {count} × {thing} in all.")
_ALWAYS_RUN = ("roll", "throw", "fateful", "all_at_once")


class BookPhrases(Phrases):
    def __call__(self, template: Template, /, **gaps: Gap) -> Prose:
        english = template if isinstance(template, str) else template.text
        return super().__call__(IN_A_BOOK.get(english, template), **gaps)


class BookScribe(Scribe):
    book: SectionBook

    def __init__(self, game: Game, record: Record, draft: Scribe | None) -> None:
        super().__init__(game, BookPhrases(game.content.tr), record, draft)
        self.book = SectionBook(
            self.edition, draft.book.settled() if draft else {}, self.line("Go back to where you were.")
        )
        self.names.series["item"].clear()  # a book cannot hide what one is to write down
        self.names.pointers["scene"] = self._number
        self.rules: dict[str, Blocks] = {}  # the routines that have a short wording
        self._is_within_a_pick = False  # a picked thing's own lines may pick it again

    def section(self, name: str, *, is_only_called: bool, is_called: bool) -> None:
        node = self.names.nodes[name]
        with self.writing(f"the scene `{name}`", node.place):
            lines = node.body()
            if "next" in node and not is_called:
                lines.append(_go(node, node.text("next")))
            blocks = (*self.members_of(name, OPEN, "cast", "responses"), *self.steps(lines, OPEN))
        if is_called and not any(block.leaves for block in blocks):
            onward = {"section": self._number(node.text("next"))} if "next" in node else {}
            if onward and not is_only_called:
                blocks += (
                    self.line("If you kept your place, go back to it. If not, turn to {section}.", **onward),
                )
            else:
                blocks += (self.line("Go back to where you were."),)
        title = (Block("heading", plain(node.title)),) if node.title else ()
        self.book.passages[self.book.number_of(name)] = Section(
            name, node.place, title + blocks, node.text("picture")
        )

    def steps(self, steps: list[TypedNode], scope: Viewpoint = OPEN) -> Blocks:
        """A `go` after a choice is said in each option, so that nobody has to come back for it."""
        match steps:
            case [*before, choice, go] if (choice.word.key, go.word.key) == ("choose", "go to scene"):
                if self._is_always_open(choice):
                    options = [
                        {"option": one.having({"body": [*_lines(one), {go.word.key: go.data}]}).data}
                        for one in choice.under("options")
                    ]
                    steps = [*before, choice.having({"options": options})]
        blocks: Blocks = ()
        for step in steps:
            blocks += self.word(step, scope._replace(is_open=True))
            if blocks and self._leaves(step):
                return (*blocks[:-1], blocks[-1]._replace(leaves=True))
        return blocks

    def word(self, node: TypedNode, scope: Viewpoint, holder: str = "") -> Blocks:
        match node.word.key:
            case "go to scene" | "end":
                (target,) = node.references()
                return (self._turn_to(self.expressions.tree(target.thing, scope.known)),)
            case "call":
                return (self.line("Read\u00a0{passage}.", passage=self._number(node.text("scene"))),)
            case "take" if self._takes_a_picked_thing(node, scope) and not self._is_within_a_pick:
                return self._by_what_was_picked(node, scope)
            case "take" | "gain":
                blocks = (*super().word(node, scope), *self._taken(node, scope))
                if len(things := self._things_in(node, scope)) > 1 and any(
                    one.has_instructions for one in things
                ):
                    return self.steps(_one_by_one(node), scope)
                if things and things[0].has_instructions:
                    return (self._if_findable(things[0], blocks),)
                return blocks
            case "lose" if self.names.kind(node.text("what")) == "item":
                return (Block("do", self.lines.head(node.word, node, scope.known, printed=_LOST_ITEM)),)
            case "option" | "may":
                offer, *rest = super().word(node.lacking("body"), scope, holder)
                blocks = self.body(node, scope) or (self.line("Read on."),)
                is_told = any(one.look == "prose" for block in blocks for one in block.walk())
                return (offer._replace(children=self.in_the_book(blocks) if is_told else blocks), *rest)
        return super().word(node, scope, holder)

    def in_the_book(self, blocks: Blocks) -> Blocks:
        may_come_back = any(one.stops for block in blocks for one in block.walk())  # to after its loop
        if any(block.leaves for block in blocks) and not may_come_back:
            return (self._turn_to(self.passage(blocks)),)
        return super().in_the_book(blocks)

    def ending(self, name: str) -> Prose:
        with self.writing(f"the ending `{name}`", self.names.place(name)):
            return super().ending(name)

    def _nested(self, blocks: Blocks, scope: Viewpoint, *, hide: bool) -> Blocks:
        """A branch that tells something and never comes back is turned to."""
        if any(block.leaves for block in blocks) and blocks[0].look == "prose":
            return self.in_the_book(blocks)
        return super()._nested(blocks, scope, hide=False)

    def _fits_a_short_rule(self, value: Expr) -> bool:
        """It is explained only once, for all values."""
        return False

    def _in_short(self, routine: TypedNode, notes: Blocks, values: Known, scope: Viewpoint) -> Blocks:
        """Its lines stand among the rules."""
        text = routine.wording("printed")
        if not (short := self.expressions.wording(text, values)):
            return ()
        if routine.name not in self.rules:
            self.rules[routine.name] = ()  # it comes before the routines that it uses
            head = self.expressions.wording(text, scope.known)
            self.rules[routine.name] = (Block("box", capitalised(head), self.body(routine, scope)),)
        return (*notes, Block("do", capitalised(short)))

    def _number(self, scene: str) -> Prose:
        return plain(self.book.number_of(scene), "passage")

    def _turn_to(self, section: Prose) -> Block:
        return self.line("Turn to\u00a0{section}.", section=section)._replace(spoils=True, leaves=True)

    def _things_in(self, line: TypedNode, scope: Viewpoint) -> list[TypedNode]:
        named = (substituted(thing, scope.known) for _, thing, _ in line.references())
        names = [one.name for one in named if isinstance(one, ThingName)]
        return [self.names.nodes[name] for name in names if self.names.things[name].kind.fits(["takeable"])]

    def _takes_a_picked_thing(self, take: TypedNode, scope: Viewpoint) -> bool:
        return len(self._things_in(take, scope)) < len(_one_by_one(take))

    def _by_what_was_picked(self, take: TypedNode, scope: Viewpoint) -> Blocks:
        if len(singles := _one_by_one(take)) > 1:
            return self.steps(singles, scope)
        (target,), plainly = take.references(), super().word(take, scope)
        if not isinstance(picked := target.thing, LocalName):
            return plainly
        cases: list[Block] = []
        self._is_within_a_pick = True
        for thing in (ThingName(one.name) for one in things_behind(picked.name, take, self.names)):
            condition = self.expressions.tree(Comparison("==", picked, thing), scope.known)
            blocks = self.word(take, scope._replace(known={**scope.known, picked.name: thing}))
            head = Phrase("Otherwise, if {condition}:") if cases else Phrase("If {condition}:")
            cases.append(self.line(head, "when", blocks, condition=condition))
        self._is_within_a_pick = False
        return (*cases, self.line("Otherwise:", "when", plainly)) if cases else plainly

    def _if_findable(self, thing: TypedNode, blocks: Blocks) -> Block:
        """Its own lines are followed only if one is really taken."""
        name = self.names(thing.name)
        if thing.number("copies", 1) > 1:
            return self.line("If you can still add any {thing}:", "when", blocks, thing=name)
        return self.line(
            "If {thing} is neither among your things nor crossed out:", "when", blocks, thing=name
        )

    def _taken(self, line: TypedNode, scope: Viewpoint) -> Blocks:
        """What a thing says when it is found, and where to read how it is used."""
        blocks: Blocks = ()
        for node in self._things_in(line, scope):
            name = self.names(node.name)
            with self.writing(f"the {node.word.key} `{node.name}`", node.place):
                blocks += self.body(node, OPEN)
                if use := self.members(node, OPEN, only=["use"]):
                    passage = self.passage((Block("heading", name), *use))
                    blocks += (
                        self.line(
                            "To use {thing}, read {passage}. Note that number beside it.",
                            "note",
                            thing=name,
                            passage=passage,
                        ),
                    )
            if (copies := node.number("copies", 1)) > 1:
                limit = _MOST_CARRIED if node.word.key == "token" else _MOST_FOUND
                blocks += (self.line(limit, "note", count=copies, thing=name),)
        return blocks

    def _is_always_open(self, choice: TypedNode) -> bool:
        return any("condition" not in one and "price" not in one for one in choice.parts())

    def _leaves(self, line: TypedNode) -> bool:
        """Whether play never comes to the line after it, as far as its shape tells."""

        def block_leaves(holder: TypedNode) -> bool:
            return any(map(self._leaves, holder.body()))

        match line.word.key:
            case "if" | "may":
                return "otherwise" in line and all(map(block_leaves, [line, *line.parts()]))
            case "choose" | "choose at random":
                return self._is_always_open(line) and all(map(block_leaves, line.parts()))
        return line.word.key in ("go to scene", "end") or (
            line.word.key in _ALWAYS_RUN and block_leaves(line)
        )


def _one_by_one(take: TypedNode) -> list[TypedNode]:
    return [take.having({"things": [one]}) for one in cast(list[object], take.data["things"])]


def _lines(node: TypedNode) -> list[object]:
    return [{one.word.key: one.data} for one in node.body()]


def _go(at: TypedNode, scene: str) -> TypedNode:
    return TypedNode(
        {"line": at.line, "scene": scene}, at.vocabulary.instructions["go to scene"], at.vocabulary, at.file
    )
