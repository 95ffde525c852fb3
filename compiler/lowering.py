"""Check statements against the vocabulary, and lower them to the nodes of a bundle."""

from collections import defaultdict
from contextlib import nullcontext

from ..dsl.diagnostics import CodeError
from ..dsl.layout import lacks_colon
from ..dsl.lines import DEEPEST_NESTING, too_deep
from ..dsl.tree import Prose, Statement
from ..runtime.common.loops import LOOP, WITHIN_A_ROUND
from ..runtime.words.fields import Node
from ..runtime.words.nodes import TypedNode
from ..runtime.words.slots import MoveText
from ..runtime.words.vocabulary import Body, Word
from .arguments import Arguments
from .blocks import BlockReader
from .habits import habit_in
from .lookup import joined
from .texts import lower_text
from .unit import Context, Declaration, Scope, Unit


class Lowering:
    """`declaration`, `arguments`, `text` and `pass_over` are the steps that a subclass can watch."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self._hidden = 0  # mistakes that follow from others, and so are not reported
        self._tables: dict[Word, dict[str, list[Word]]] = {}
        self._marked: list[Node] = []  # kept alive, or a later node could get the same `id`

    @property
    def mistakes(self) -> int:
        return len(self.unit.found) - self.unit.warnings + self._hidden

    def declaration(self, declaration: Declaration, context: Context, types: tuple[str, ...]) -> None:
        scope = Scope(context, dict(zip(declaration.parameters, types, strict=False)), declaration.name)
        reported = self.mistakes
        with self.unit.in_library() if declaration.prefix else nullcontext():
            node = self.node(declaration.word, declaration.statement, scope, is_guess=declaration.is_guess)
        if declaration.prefix:
            node.data["name"] = declaration.name
        node.data["file"] = node.file
        declaration.node = node
        declaration.is_sound &= self.mistakes == reported

    def arguments(self, word: Word, statement: Statement, scope: Scope) -> Arguments:
        return Arguments(self.unit, word, statement, scope)

    def text(self, lines: list[Prose], scope: Scope) -> object:
        return lower_text(self.unit, lines, scope)

    def pass_over(self, statement: Statement, scope: Scope) -> None:
        """Give up on a line whose mistake has been reported."""
        self._hidden += 1
        self.unit.set_aside(statement)

    def node(
        self,
        word: Word,
        statement: Statement,
        scope: Scope,
        rolls: list[Node] | None = None,
        *,
        is_guess: bool = False,
    ) -> TypedNode:
        """The statement as a use of the word. If the word is only a guess, it counts only where it fits.

        Its line may hold dice if there are `rolls` to add them to.
        """
        unit, reported = self.unit, len(self.unit.found)
        if word.role == "declaration":
            scope = scope._replace(context=scope.opening(word.opens))
        arguments = self.arguments(word, statement, scope)
        data, arguments.rolls = arguments.node, rolls
        node = TypedNode(data, word, unit.vocabulary, statement.source.name)
        try:
            if scope.depth > DEEPEST_NESTING:
                raise too_deep(statement)
            arguments.read_pattern()
        except CodeError as error:
            unit.found.append(statement.diagnose(joined(error, statement, word)))
            arguments.is_sound = False
            if word.role == "instruction" and not is_guess and (hint := habit_in(statement)):
                del unit.found[reported:]
                unit.error("arguments", "this is said another way", statement.head, hint)
                is_guess, reported = True, reported + 1
            if is_guess or error.code == "limit" or word.binds:
                del unit.found[reported if is_guess else len(unit.found) :]
                self.pass_over(statement, scope)
                unit.unsound.add(id(data))
                unit.incomplete.add(id(data))
                self._marked.append(data)
                return node
        if not arguments.is_sound:
            del unit.found[reported if is_guess else len(unit.found) :]
            self._hidden += 1
            unit.doubt(statement.text)
            unit.unsound.add(id(data))
            self._marked.append(data)
        if isinstance(word.slots.get("move"), MoveText):  # it has taken the whole line, colon and all
            return node
        if word.holds or word.body is not Body.NONE:
            self._block(node, statement, self._inner(node, scope, arguments.bound))
        elif statement.block is not None:
            self._refuse_block(word, statement)
        unit.uses[word.key].append((node, statement))
        return node

    def _inner(self, node: TypedNode, scope: Scope, bound: dict[str, str]) -> Scope:
        word, caller = node.word, scope.caller
        if word.role == "part" and word.body is Body.WHOLE:  # it does not run when its holder does
            caller = f"{word.key} {node.name}" if word.shares_name else ""
        if scope.context and LOOP in scope.context and word.key not in WITHIN_A_ROUND:
            scope = scope._replace(context=scope.context - {LOOP})
        return Scope(
            scope.opening(word.opens),
            {name: type for name, type in scope.locals.items() if name not in bound} | bound
            if bound
            else scope.locals,
            caller,
            scope.depth + 1,
            scope.seats,
        )

    def _refuse_block(self, word: Word, statement: Statement) -> None:
        if not lacks_colon(statement):  # that has been reported
            self.unit.error(
                "misplaced", f"`{statement.word}` has no block", statement.head, "take the colon away"
            )
        for line in statement.block or ():
            self.unit.set_aside(line)

    def _block(self, node: TypedNode, statement: Statement, scope: Scope) -> None:
        holder = node.word
        if statement.block is None:
            if (
                holder.role == "instruction"
                and holder.body is not Body.NONE
                and (not holder.binds or holder.key == "roll")  # a card that is drawn is at least read
                and self.unit.is_sound(node)
            ):
                hint = "end the line with `:`, and indent what belongs to it"
                self.unit.error("missing-colon", f"`{statement.word}` needs a block", statement.head, hint)
            return
        block = BlockReader(self, node, scope)
        for line in statement.block:
            block.add(line)
        block.end_paragraph()

    def words_in(self, holder: Word) -> dict[str, list[Word]]:
        """What a line in the holder's block can be, by its first word. Longer patterns are tried first."""
        if holder not in self._tables:
            vocabulary = self.unit.vocabulary
            words = [word for word in vocabulary.members[holder].values() if not word.follows]
            words += vocabulary.instructions.values() if holder.body is not Body.NONE else ()
            table = self._tables[holder] = defaultdict(list)
            for word in sorted(words, key=lambda word: (word.role == "instruction", -len(word.fixed_words))):
                for first in word.first_words:
                    table[first].append(word)
        return self._tables[holder]
