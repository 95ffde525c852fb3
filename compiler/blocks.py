"""Tell which word each line of a block is, and put it in its place in the node."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Protocol, cast

from ..dsl.diagnostics import CodeError, Note
from ..dsl.lines import are_apart
from ..dsl.tree import Block, Name, Prose, SourceText, Statement, Terms
from ..runtime.kernel.text import closest, folded
from ..runtime.words.fields import Node
from ..runtime.words.nodes import TypedNode
from ..runtime.words.slots import Label, Many
from ..runtime.words.vocabulary import Body, Word
from .arguments import Arguments
from .dice import after_rolling, respelt_in, until_rolled
from .lookup import instead, unknown_word
from .unit import Scope, Unit
from .wording import aside


class LineLowering(Protocol):
    """What lowers each line, once it is known which word it is."""

    unit: Unit

    def words_in(self, holder: Word) -> dict[str, list[Word]]: ...
    def node(
        self,
        word: Word,
        statement: Statement,
        scope: Scope,
        rolls: list[Node] | None = None,
        *,
        is_guess: bool = False,
    ) -> TypedNode: ...
    def arguments(self, word: Word, statement: Statement, scope: Scope) -> Arguments: ...
    def text(self, lines: list[Prose], scope: Scope) -> object: ...
    def pass_over(self, statement: Statement, scope: Scope) -> None: ...


def _has_shape(word: Word, statement: Statement, terms: Terms) -> bool:
    """Whether the line has the fixed words of the pattern, to tell `set FLAG` from `set NAME to VALUE`."""
    if word.role == "field":
        return len(terms) == 1 and statement.block is not None
    texts = [term.text if type(term) is Name else None for term in terms]
    return len(terms) >= word.fewest_terms and all(
        texts[index] == text for index, text in word.fixed_words[1:]
    )


def _nearest(words: list[Word], statement: Statement) -> list[Word]:
    """For a line that fits none: the word whose second word it nearly has, or else the plainest."""
    seconds = {word.leading[1]: word for word in words if len(word.leading) > 1}
    second = statement.terms[1] if len(statement.terms) > 1 else None
    guess = closest(second.text, seconds) if isinstance(second, Name) else None
    return [seconds[guess]] if guess else words[::-1]


class BlockReader:
    """Sorts the lines of one block into its holder's fields, parts and body."""

    def __init__(self, lowering: LineLowering, node: TypedNode, scope: Scope) -> None:
        self.lowering = lowering
        self.unit = lowering.unit
        self.holder = node.word
        self.node = node.data
        self.body: list[dict[str, Node]] = []
        self.scope = scope
        self.table = lowering.words_in(node.word)
        self.paragraph: list[Prose] = []
        self.last: TypedNode | None = None  # the instruction that an `else` would follow
        self.after_unreadable = False
        self.firsts: dict[
            tuple[str, str | None], Statement
        ] = {}  # where each thing that may be said once was said

    def add(self, line: Statement | Prose) -> None:
        if isinstance(line, Prose):
            self.last = None
            if self.paragraph and (not line.text or are_apart(self.paragraph[-1], line)):
                self.end_paragraph()
            if line.text:
                self.paragraph.append(line)
            return
        if self.paragraph:
            self.end_paragraph()
        first = line.word
        if (
            self.last
            and (follower := self.unit.vocabulary.members[self.last.word].get(first))
            and follower.follows
        ):
            self._follower(follower, line, self.last.data)
        elif word := self._word_for(line, first):
            self._statement(word, line)
        else:
            self._unknown(line)

    def end_paragraph(self) -> None:
        lines, self.paragraph = self.paragraph, []
        if not lines:
            return
        text = self.lowering.text(lines, self.scope)
        if self.holder.body is Body.NONE:
            passages = [
                w.usage
                for w in self.unit.vocabulary.members[self.holder].values()
                if w.body is not Body.NONE and not w.many
            ]
            hint = f"indent it under a line such as `{passages[0]}`" if passages else "move it to a card"
            message = f"prose cannot stand directly inside `{self.holder.leading[0]}`"
            self.unit.error("misplaced", message, lines[0].span(0, len(lines[0].text)), hint)
        else:
            self._instruction({"say": {"line": lines[0].number, "text": text}}, lines[0])

    def _instruction(self, keyed: dict[str, Node], line: SourceText) -> None:
        body = self.node["body"] = self.body
        if body and "end" in body[-1]:
            hint = "move it above the `end`, or delete it"
            self.unit.warn(
                "after-end", "the game is over before this line", line.span(0, len(line.text)), hint
            )
        body.append(keyed)

    def _word_for(self, line: Statement, first: str) -> Word | None:
        move = self.unit.vocabulary.members[self.holder].get("move")
        if move and len(line.terms) == 1 and first and line.block:
            return move
        words = self.table.get(first)
        if not words or len(words) == 1:
            return words[0] if words else None
        terms = respelt_in(self.unit, line) if "ruleset" in self.holder.holds else line.terms
        fitting = [
            word for word in words if _has_shape(word, line, terms) and not self._is_a_name(word, line)
        ]
        fitting = fitting or _nearest(words, line)
        return next(
            (word for word in fitting if word.role != "instruction" or self.scope.allows(word.where)),
            fitting[0],
        )

    def _is_a_name(self, word: Word, line: Statement) -> bool:
        """As in `lose everything coin`, where the writer has something called `everything`."""
        if word.slots or len(line.terms) <= word.fewest_terms:
            return False
        return any(name in self.scope.locals or name in self.unit.symbols for name in word.leading[1:])

    def _unknown(self, line: Statement) -> None:
        follows_unreadable = self.after_unreadable and line.word in ("elif", "else")
        guess = (
            unknown_word(self.unit, line, self.table, self.holder)
            if line.terms and not follows_unreadable
            else None
        )
        if guess and (word := self._word_for(line, guess)):
            self._statement(word, line, is_guess=True)
        else:
            self.lowering.pass_over(line, self.scope)
            self.unit.incomplete.add(id(self.node))
            self.last, self.after_unreadable = None, True

    def _statement(self, word: Word, line: Statement, *, is_guess: bool = False) -> None:
        self.last, self.after_unreadable = None, False
        if word.role == "field":
            self._field(word, line)
            return
        if word.role == "instruction" and not self.scope.allows(word.where):
            message = f"`{' '.join(word.leading)}` only works {self.unit.vocabulary.contexts[word.where[0]]}"
            hint = instead(self.unit, line, word, self.scope)
            self.unit.error("misplaced", message, line.span(line.terms[0].start, line.terms[0].end), hint)
            is_guess = True  # another word may be meant, so what else is wrong with the line says nothing
        rolls: list[Node] = []
        may_roll = word.role == "instruction"
        node = self.lowering.node(word, line, self.scope, rolls if may_roll else None, is_guess=is_guess)
        if word.role == "instruction":
            if word.key == "repeat until" and rolls:
                until_rolled(rolls, node.data)
            self._instruction(after_rolling(rolls, {word.key: node.data}), line)
            self.last = node
        else:
            self._attach(node, line, self.node)
            entered = self.unit.symbols.get(node.text(word.enters)) if word.enters else None
            if entered and entered.declaration:
                context = frozenset(word.opens + entered.declaration.word.opens)
                self.scope = self.scope._replace(context=context, seats=tuple(node.names("party")))

    def _follower(self, word: Word, line: Statement, holder: Node) -> None:
        rolls: list[Node] = []
        node = self.lowering.node(word, line, self.scope, rolls)
        if rolls:  # an `elif` rolls only if it is come to, so it becomes an `if` within an `else`
            body = [after_rolling(rolls, {"if": node.data})]
            holder["otherwise"] = {"else": {"line": line.number, "body": body}}
            self.last = replace(node, word=self.unit.vocabulary.instructions["if"])
            return
        self._attach(node, line, holder)
        if not word.many:
            self.last = None

    def _attach(self, node: TypedNode, line: Statement, holder: Node) -> None:
        word = node.word
        value = node.data.get(word.distinct)
        for one in _spellings(node) if value else ():
            shown = f"`{one}`" if isinstance(value, list | str) and len(one) < 40 else "this"
            self._said_once((word.into, one), line, shown, word.distinct == "name")
        if word.many:
            cast(list[object], holder.setdefault(word.into, [])).append({word.key: node.data})
        elif word.follows or self._said_once((word.into, None), line, f"`{line.word}`"):
            holder[word.into] = {word.key: node.data}

    def _said_once(
        self, what: tuple[str, str | None], line: Statement, shown: str, is_name: bool = False
    ) -> bool:
        first = self.firsts.setdefault(what, line)
        if first is not line:
            code = "duplicate-name" if is_name else "duplicate"
            is_implied = shown == f"`{line.word}`" and first.word != line.word
            remark = f"`{first.word}` covers it too" if is_implied else "it is first here"
            self.unit.error(
                code, f"{shown} is here twice", line.head, "keep one of them", Note(first.head, remark)
            )
        return first is line

    def _field(self, word: Word, line: Statement) -> None:
        if not self._said_once((word.key, None), line, f"`{word.key}`"):
            self.unit.set_aside(line)
            return
        if word.key in self.node:
            message = f"`{word.key}` is in the first line already"
            self.unit.error("duplicate", message, line.head, "keep one of them")
        value = _value_line(line)
        if value is not None:
            arguments = self.lowering.arguments(word, value, self.scope)
            try:
                self.node[word.key] = arguments.read_field()
            except CodeError as error:
                self.unit.found.append(value.diagnose(error))
            else:
                if arguments.is_sound:
                    return
                del self.node[word.key]
        elif not any(isinstance(one, Statement) and not one.terms for one in line.block or ()):
            self.unit.error(
                "arguments", f"write `{word.key}:` and then its value", line.head, aside(word.help)
            )
        self.lowering.pass_over(line, self.scope)
        self.unit.failed_fields.add((id(self.node), word.key))


def _spellings(node: TypedNode) -> Iterable[str]:
    """What no other use of its word in the same block may share with it."""
    key = node.word.distinct
    slot = node.word.slots[key]
    if not isinstance(slot, Many):
        return [node.text(key)]
    if isinstance(slot.of, Label):  # answers, which a player types
        answers = node.names(key)
        return dict.fromkeys(map(folded, [*answers, node.text("known_as") or answers[0]]))
    return dict.fromkeys(map(str, node.cards(key)))


def _value_line(field: Statement) -> Statement | None:
    block: Block = field.block or []
    if len(field.terms) > 1 or len(block) != 1:
        return None
    value = block[0]
    return value if isinstance(value, Statement) and value.terms and value.block is None else None
