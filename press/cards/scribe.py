"""Instructions, in words: from a bundle's nodes to blocks of text.

The vocabulary says what each word holds. This decides what stays on a card, and what goes into the book.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from ...runtime import Game, Place
from ...runtime.common.pictures import FOR_SHOW
from ...runtime.kernel.phrasebook import Phrase, Template
from ...runtime.kernel.state import NONSENSE
from ...runtime.kernel.text import Prose, unstyled
from ...runtime.language import VOCABULARY
from ...runtime.words import slots
from ...runtime.words.expressions import (
    Boolean,
    Comparison,
    Expr,
    LocalName,
    Quote,
    ThingName,
    Unary,
    substituted,
)
from ...runtime.words.nodes import TypedNode
from ...runtime.words.vocabulary import Body
from .book import Book
from .dice import die_table
from .expressions import Expressions, at_the_start, is_a_sentence, is_literal
from .lines import Lines
from .locals import Known, fresh, is_unnamed, local, stem, written_out
from .names import PrintedNames
from .phrases import Gap, Phrases, capitalised
from .pieces import Block, Blocks, Look, PrintError, plain
from .record import Record
from .riddles import AnswerGrid

# By whether the text is open. Past these, it is printed once, in the book.
DEEPEST = {False: 3, True: 7}  # levels of blocks within a block
LONGEST_ROUTINE = {False: 12, True: 40}  # blocks

_LOOKS: dict[str, Look] = {
    "check": "box",
    "action": "box",
    "play": "box",
    "pass": "row",
    "fail": "row",
    "conflict": "fight",
    "group_conflict": "fight",
    "threat": "box",
    "outcome": "row",
    "result": "row",
    "option": "option",
}
# Their blocks happen in any case, so they hide nothing.
_CERTAIN = (
    *("once", "as", "pick", "draw from", "each agent", "each rival", "each player", "select"),
    *("roll", "throw", "pick at random", "repeat", "repeat until", "for each"),
)
_TELLING = ("choose", "check", "conflict", "group_conflict")  # that they happen is part of the story
_LASTING = ("conflict", "group_conflict", "play")  # the story goes on only when they are over
_UNPRINTED = (*FOR_SHOW, "clue")
_UNSEEN = {
    "may": Phrase("If you could pay {price}[{shared} between you], read {passage}."),
    "option": Phrase(
        "If you could pay {price}[{shared} between you], there is another option: see {passage}."
    ),
    "option if": Phrase(
        "If {condition}[, and you could pay {price}][{shared} between you], there is another option: "
        "see {passage}."
    ),
}


class Viewpoint(NamedTuple):
    known: Known = MappingProxyType({})
    is_open: bool = False  # its reader may see all of it
    is_rule: bool = False  # it is a standing rule or a use, whose offers its owner may know
    taken: frozenset[str] = frozenset()  # the names that the reader has in mind, also for the lines outside

    def naming(self, name: str, shown: str) -> "Viewpoint":
        return self._replace(known={**self.known, name: LocalName(shown)}, taken=self.taken | {shown})


STORY, OPEN = Viewpoint(), Viewpoint(is_open=True)


class Scribe:
    def __init__(
        self, game: Game, phrases: Phrases, record: Record | None = None, draft: "Scribe | None" = None
    ) -> None:
        """It keeps to the numbers in the record, and to those that a first writing has settled."""
        record = record or Record()
        self.edition = record.edition(game)
        self.game = game
        self.phrases = phrases
        self.names = PrintedNames(game, phrases, record.numbers)
        self.expressions = Expressions(self.names)
        self.lines = Lines(self.expressions)
        self.book: Book = Book(self.edition, draft.book.settled() if draft else {})
        self.names.pointers["ending"] = self.ending
        self.grid: AnswerGrid = AnswerGrid(self.edition, draft.grid.settled() if draft else ())
        self._owner: tuple[str, Place | None] = ("", None)
        self._written: dict[Hashable, Blocks] = {}
        self._stems: dict[str, set[str]] = {}

    @property
    def is_settled(self) -> bool:
        """Whether a second writing would give the same numbers."""
        return self.book.settled() == self.book.keys and self.grid.settled() == list(self.grid.riddles)

    def note(self, record: Record) -> None:
        """Add the numbers that it has given."""
        record.numbers |= {name: series.holders for name, series in self.names.lasting.items()}
        self.book.note(self.edition)
        self.grid.note(self.edition)

    @contextmanager
    def writing(self, owner: str, place: Place | None) -> Iterator[None]:
        """Put the name of a card on its passages and its errors."""
        outer, self._owner = self._owner, (owner, place)
        try:
            yield
        except PrintError as error:
            raise PrintError(f"{place}: {owner} cannot be printed: {error}.") from None
        except RecursionError:
            raise PrintError(f"{place}: {owner} cannot be printed: it is nested too deeply.") from None
        except NONSENSE as error:
            raise PrintError(f"{place}: {owner} is damaged in the bundle: {error!r}.") from None
        self._owner = outer

    def line(self, template: Template, look: Look = "do", children: Blocks = (), /, **gaps: Gap) -> Block:
        return Block(look, capitalised(self.phrases(template, **gaps)), children)

    # Blocks

    def body(self, node: TypedNode | None, scope: Viewpoint = STORY) -> Blocks:
        """A node's instructions."""
        return self.steps(node.body() if node else [], scope)

    def steps(self, steps: list[TypedNode], scope: Viewpoint = STORY) -> Blocks:
        """The story after a fight or a riddle waits in the book."""
        blocks: Blocks = ()
        for step in reversed(steps):
            own = self.word(step, scope)
            if not scope.is_open and _any(own, "holds") and _any(blocks, "spoils"):
                blocks = (self.line("When that is over, read {passage}.", passage=self.passage(blocks)),)
            blocks = own + blocks
        return blocks

    def block(self, node: TypedNode, key: str, scope: Viewpoint = STORY) -> Blocks:
        """The instructions under a line such as `prologue:`, if the node has it."""
        return self.body(node.part(key), scope)

    def passage(self, blocks: Blocks) -> Prose:
        is_an_end = len(blocks) == 1 and blocks[0].spoils and blocks[0].look == "do"
        if is_an_end and (ending := tuple(run for run in blocks[0].text if run.style == "passage")):
            return ending  # rather than a passage that only sends its reader on
        number = self.book.add(blocks, *self._owner)
        return plain(self.phrases.text("§{number}", number=number), "passage")

    def in_the_book(self, blocks: Blocks) -> Blocks:
        pointer = self.line("Read\u00a0{passage}.", passage=self.passage(blocks))
        return (pointer._replace(holds=_any(blocks, "holds")),)

    def _nested(self, blocks: Blocks, scope: Viewpoint, *, hide: bool) -> Blocks:
        """Blocks that stand under another. If they are to be hidden, their story goes into the book."""
        if any(block.depth > DEEPEST[scope.is_open] or (hide and block.spoils) for block in blocks):
            return self.in_the_book(blocks)
        if hide:
            return tuple(
                block._replace(children=self._nested(block.children, scope, hide=True)) for block in blocks
            )
        return blocks

    # Words

    def word(self, node: TypedNode, scope: Viewpoint, holder: str = "") -> Blocks:
        match node.word.key:
            case "say":
                text = self.expressions.wording(node.wording("text"), scope.known)
                return (Block("prose", text, spoils=True),) if text else ()
            case "do":
                return self._routine(node.names("routine")[0], node.each_expression("routine")[1:], scope)
            case "end":
                passage = self.expressions(node.data["ending"], scope.known)
                return (self.line("The game ends: read {passage}.", passage=passage)._replace(spoils=True),)
            case "if":
                return self._cases(node, scope)
            case "ask":
                return self._riddle(node, scope)
            case "set to" if isinstance(value := _known_value(node, scope), Boolean):
                word = VOCABULARY.instructions["set" if value.value else "clear"]
                return self.word(replace(node, word=word, data={"flag": node.text("target")}), scope)
            case "stop repeating":
                return tuple(block._replace(stops=True) for block in self._ordinary(node, scope))
            case "fateful":
                return self.body(node, scope)
            case "once":
                return self._once(node, scope)
            case "roll" if node.text("result").startswith(slots.INLINE_ROLL):
                return self._inline_roll(node, scope)
            case "choose at random":
                return self._lots(node, scope)
            case "option" | "may" if not scope.is_open and self._is_unseen(node):
                return self._unseen_offer(node, scope)
        return self._ordinary(node, scope, holder)

    def _ordinary(self, node: TypedNode, scope: Viewpoint, holder: str = "") -> Blocks:
        word, inner = node.word, scope
        for key, slot in word.slots.items():
            if isinstance(slot, slots.Local):
                is_inline = node.text(key).startswith(slots.INLINE_ROLL)
                shown = fresh(slots.SUM_ROLLED if is_inline else node.text(key), inner.taken)
                inner, node = inner.naming(node.text(key), shown), node.having({key: shown})
        if word.key == "use" or word.into == "reactions":
            inner = inner._replace(is_rule=True)
        body = self.body(node, inner)
        if body and word.key == "option" and not scope.is_open:
            body = self.in_the_book(body)  # a choice is made blind
        body = self._nested(body, scope, hide=not scope.is_open and word.key not in _CERTAIN)
        members = self.members(node, inner)
        children = members + body if word.key == "roll" else body + members
        look = _LOOKS.get(word.key, "when" if children else "do")
        if not children and word.body is not Body.NONE and look in ("do", "row"):
            look, children = "when" if look == "do" else look, (self.line("Nothing happens."),)
        spoils = word.key in _TELLING or (word.key == "may" and not scope.is_rule)
        block = Block(
            look, self.lines.head(word, node, scope.known, holder), children, spoils, word.key in _LASTING
        )
        return (block, *self.members(node, scope, follows=True))

    def members(
        self, node: TypedNode, scope: Viewpoint, *, follows: bool = False, only: Iterable[str] = ()
    ) -> Blocks:
        """The fields and parts in a node's block, or those that stand after it."""
        word, blocks = node.word, list[Block]()
        members = VOCABULARY.members[word]
        by_key = {member.into: member for member in members.values() if member.follows == follows}
        keys = [key for key in only or by_key if key in node and key not in _UNPRINTED]
        for key in sorted(keys, key=lambda key: by_key[key].role != "field"):
            if by_key[key].role == "field":
                blocks.append(Block("note", self.lines.head(by_key[key], node, scope.known, word.key)))
                continue
            for part in node.under(key):
                blocks += self.word(part, scope, word.key)
        return tuple(blocks)

    def members_of(self, name: str, scope: Viewpoint, *keys: str) -> Blocks:
        """These fields and parts of a declaration."""
        return self.members(self.names.nodes[name], scope, only=keys)

    # The words that need more than a phrase

    def _cases(self, node: TypedNode, scope: Viewpoint) -> Blocks:
        """The case that a new game meets stays on the card, since it comes first in the story."""
        blocks, is_reached = [], True
        for part in [node, *node.under("branches"), *node.under("otherwise")]:
            holds = _holds_at_the_start(part)
            body = self.body(part, scope)
            hide = not scope.is_open and not (is_reached and holds)
            is_reached = is_reached and holds is False
            children = self._nested(body, scope, hide=hide) or (self.line("Nothing happens."),)
            head = self.lines.rolled_case(part, scope.known) if part is node else ()
            head = head or self.lines.head(part.word, part, scope.known)
            blocks.append(Block("when", head, children))
        return tuple(blocks)

    def _once(self, node: TypedNode, scope: Viewpoint) -> Blocks:
        """Prose that is read twice does no harm. Anything else is remembered with a marker."""
        body = self._nested(self.body(node, scope), scope, hide=False)
        if all(block.look == "prose" for block in body):
            return (self.line("The first time only:", "when", body),)
        marker = self.names.numbered(
            "flag", self.game.content.variables[self.game.running_form(node).done].name
        )
        return (self.line("If the group lacks {marker}, take it, and:", "when", body, marker=marker),)

    def _inline_roll(self, node: TypedNode, scope: Viewpoint) -> Blocks:
        """The dice stand where they were written, unless that line is read more than once."""
        line = node
        while line.text("result").startswith(slots.INLINE_ROLL):
            (line,) = line.body()
        if line.word.key in (*_LOOKS, "may", "ask"):
            return self._ordinary(node, scope)
        dice = self.lines.dice(node, "die", scope.known)
        text = self.phrases("a roll of {die}", die=dice) if isinstance(node.data["die"], str) else dice
        return self.body(
            node, scope._replace(known={**scope.known, node.text("result"): Quote(unstyled(text))})
        )

    def _lots(self, node: TypedNode, scope: Viewpoint) -> Blocks:
        options, rows = node.under("options"), []
        table = die_table([option.number("weight", 1) for option in options])
        for option, numbers in zip(options, table.rows, strict=True):
            gaps = self._gaps(option.lacking("known_as"), scope)
            blocks = self.body(option, scope)
            if "text" in gaps:
                told = self.phrases("“{text}”", text=gaps.pop("text"))
                blocks = (Block("prose", told, spoils=True), *blocks)
            blocks = self._nested(blocks, scope, hide=not scope.is_open) or (self.line("Nothing happens."),)
            rows.append(
                self.line("**{numbers}**[, if {condition}]:", "when", blocks, numbers=numbers, **gaps)
            )
        may_miss = table.has_gaps or any("condition" in option for option in options)
        head = self.line(
            "Roll 1d{sides}, and again if no line applies:" if may_miss else "Roll 1d{sides}:",
            "when",
            tuple(rows),
            sides=table.sides,
        )
        return (head, *self.members(node, scope, follows=True))

    def _gaps(self, node: TypedNode, scope: Viewpoint) -> dict[str, Prose]:
        written = ((key, slot) for key, slot in node.word.slots.items() if key in node)
        return {key: self.lines.slot(slot, node.data[key], scope.known) for key, slot in written}

    def _is_unseen(self, offer: TypedNode) -> bool:
        dues = [name for way in offer.price("price") for _, name in way]
        return not _holds_at_the_start(offer) or any(map(self.names.is_hidden, dues))

    def _unseen_offer(self, node: TypedNode, scope: Viewpoint) -> Blocks:
        """Its very text would tell what there is to find, so that is in the book too."""
        word, offer = node.word, node.lacking("condition", "otherwise")
        gaps = self._gaps(node, scope)
        blocks = self._ordinary(offer, scope)
        template = _UNSEEN[word.key + " if" * ("condition" in node)]
        head = self.line(template, _LOOKS.get(word.key, "do"), passage=self.passage(blocks), **gaps)
        return (head._replace(holds=_any(blocks, "holds")), *self.members(node, scope, follows=True))

    def _riddle(self, node: TypedNode, scope: Viewpoint) -> Blocks:
        passages: dict[str, int] = {}
        for answer in node.under("answers"):
            blocks = self.body(answer, scope) or (self.line("Nothing happens."),)
            passages |= dict.fromkeys(answer.names("texts"), self.book.add(blocks, *self._owner))
        children = [
            self.line(
                "You may give one answer. Trace it through the answer grid from **row\u00a0{row}**.",
                "note",
                row=self.grid.add(passages),
            )
        ]
        if wrong := self.block(node, "wrong", scope):
            children.append(self.line("If it is wrong:", "when", self._nested(wrong, scope, hide=True)))
        question = self.expressions.wording(node.wording("text"), scope.known)
        riddle = self.line("Riddle: {text}", "box", tuple(children), text=question)
        return (riddle._replace(spoils=True, holds=True),)

    def _routine(self, name: str, arguments: list[Expr], scope: Viewpoint) -> Blocks:
        """Written out where it is used. A value that could change meanwhile is noted first."""
        node, notes = self.names.nodes[name], []
        known: dict[str, Expr] = {}
        is_short, in_short = "printed" in node, _shown_by_name(node)
        for parameter, argument in zip(node.parameters, arguments, strict=True):
            if parameter in in_short:
                known[parameter] = LocalName(fresh(parameter, scope.taken))
                continue
            is_a_name = isinstance(argument, LocalName) and not is_unnamed(argument.name)
            value = substituted(argument, scope.known)
            if self._fits_a_short_rule(value) if is_short else is_a_name or is_literal(argument):
                known[parameter] = value
                continue
            noted = parameter + self.names.strokes(stem(parameter), (name, parameter))
            note, known[parameter] = self._note(argument, noted, scope)
            notes.append(note)
        clashing = frozenset(one for one in scope.taken if stem(one) in self._stems_in(name))
        inner = scope._replace(known=known, taken=clashing)
        if is_short:
            given = zip(node.parameters, arguments, strict=True)
            values = {
                one: self._findable(written_out(value, scope.known, self.names.nodes)) for one, value in given
            }
            return self._in_short(node, tuple(notes), values, inner)
        if (key := (name, *known.values(), scope.is_open, scope.is_rule, clashing)) not in self._written:
            blocks = self.body(node, inner)
            is_long = sum(1 for block in blocks for _ in block.walk()) > LONGEST_ROUTINE[scope.is_open]
            self._written[key] = self.in_the_book(blocks) if is_long else blocks
        return (*notes, *self._written[key])

    def _fits_a_short_rule(self, value: Expr) -> bool:
        """Whether the rule gets a passage of its own for a value that its wording does not show."""
        return is_literal(value) and not isinstance(value, Quote)  # which may be dice

    def _note(self, argument: Expr, name: str, scope: Viewpoint) -> tuple[Block, Expr]:
        """The line that notes a value, and what stands for it from then on."""
        value = written_out(argument, scope.known, self.names.nodes)
        gaps = {"name": local(name), "value": self.expressions.tree(argument, scope.known)}
        if is_a_sentence(value, self.names):
            is_yes = Comparison("==", LocalName(name), Quote(self.phrases.text("yes")))
            return self.line("Note yes as {name} if {value}; otherwise note no.", **gaps), is_yes
        if isinstance(value, ThingName) and self.names.kind(value.name) in self.names.pointers:
            return self.line(
                "Note the number {value} as {name}, but do not go there yet.", **gaps
            ), LocalName(name)
        return self.line("Note {value} as {name}.", **gaps), LocalName(name)

    def _findable(self, value: Expr) -> Expr:
        """What goes by a number on paper is of no use to a reader under its title alone."""
        if not isinstance(value, ThingName):
            return value
        if self.names.kind(value.name) in self.names.pointers:
            return Quote(unstyled(self.names(value.name)))
        if self.names.is_hidden(value.name):
            return Quote(f"{self.names.title(value.name)} ({unstyled(self.names(value.name))})")
        return value

    def _in_short(self, routine: TypedNode, notes: Blocks, values: Known, scope: Viewpoint) -> Blocks:
        """Its own wording. The passage begins with the same, where names stand for the values."""
        wording, text = self.expressions.wording, routine.wording("printed")
        if not unstyled(short := wording(text, values)):
            return ()
        if (key := (routine.name, "in short", *scope.known.values(), *scope[1:])) not in self._written:
            names = {one.name for one in scope.known.values() if isinstance(one, LocalName)}
            blocks = self.body(routine, scope._replace(taken=scope.taken | names))
            self._written[key] = (Block("note", wording(text, scope.known)), *blocks)
        line = self.line("{text} (see {passage})", text=short, passage=self.passage(self._written[key]))
        return (*notes, line._replace(holds=_any(self._written[key], "holds")))

    def _stems_in(self, routine: str) -> set[str]:
        """Those of the names that it brings in, through other routines too."""
        if routine not in self._stems:
            stems = self._stems[routine] = set()
            for node in self.names.nodes[routine].walk():
                for key, slot in node.slots():
                    if isinstance(slot, slots.Local):
                        stems.add(stem(node.text(key)))
                    elif isinstance(slot, slots.Invocation):
                        stems |= self._stems_in(node.names(key)[0])
        return self._stems[routine]

    def ending(self, name: str) -> Prose:
        if name not in self._written:
            node = self.names.nodes[name]
            verdict = [
                self.line(
                    "**You have won.**" if node.text("result") == "win" else "**You have lost.**"
                )._replace(leaves=True)
            ]
            if "score" in node:
                verdict.append(
                    self.line("Your score is {score}.", score=self.expressions(node.data["score"], {}))
                )
            self._written[name] = (
                Block("heading", plain(self.names.title(name))),
                *self.body(node),
                *verdict,
            )
        return self.passage(self._written[name])


def _known_value(line: TypedNode, scope: Viewpoint) -> Expr | None:
    value = line.expression("value")
    return value and substituted(value, scope.known)


def _holds_at_the_start(node: TypedNode) -> bool | None:
    """Its condition, if it has one. `None` is unknown."""
    condition = node.expression("condition")
    return True if condition is None else at_the_start(condition)


def _shown_by_name(routine: TypedNode) -> set[str]:
    """The parameters that its short wording shows just as they are."""
    shown = (
        one.operand if isinstance(one, Unary) and one.how == "label" else one
        for one, _ in routine.wording("printed")
    )
    return {one.name for one in shown if isinstance(one, LocalName)}


def _any(blocks: Blocks, trait: str) -> bool:
    return any(getattr(inner, trait) for block in blocks for inner in block.walk())
