"""Find every declaration and its name, then have each checked and lowered."""

from collections import defaultdict
from dataclasses import replace
from typing import TypeAlias

from ..dsl.diagnostics import Diagnostic, Note
from ..dsl.syntax_errors import reserved
from ..dsl.tree import Block, Call, Group, Name, Prose, Statement
from ..runtime.kernel.things import Kind
from ..runtime.plugins import load_plugins
from ..runtime.words.vocabulary import Word
from .lookup import unknown_word
from .lowering import Lowering
from .tables import TABLE
from .unit import RESERVED, UNKNOWN, CallSite, Context, Declaration, Symbol, Unit
from .wording import article

_MOST_WAYS = 100  # each is checked by itself, and each routine of a chain could double them

_Ways: TypeAlias = dict[str, set[tuple[Context, tuple[str, ...]]]]  # of calling each routine


def find_rule_systems(unit: Unit, statements: Block) -> None:
    """A declaration that the language lacks may be another package's."""
    failures = load_plugins() if _unknown(unit, statements) else {}
    for statement in _unknown(unit, statements)[:1] if failures else ():
        for failure in failures.values():
            hint = f"if `{statement.word}` is one of its words, mend or reinstall its package"
            unit.error("unknown-word", failure, statement.head, hint)


def _unknown(unit: Unit, statements: Block) -> list[Statement]:
    known = {*unit.vocabulary.declarations, TABLE}
    return [one for one in statements if isinstance(one, Statement) and one.terms and one.word not in known]


def declare(unit: Unit, statements: Block, prefix: str = "") -> None:
    """Names are shared by all files in any order, so all are collected before anything is checked."""
    words = unit.vocabulary.declarations
    was_prose = False
    for statement in statements:
        if isinstance(statement, Prose):
            if not was_prose:
                hint = "indent it under a card, an item or another declaration"
                unit.error(
                    "misplaced", "this prose belongs to nothing", statement.span(0, len(statement.text)), hint
                )
        elif word := words.get(statement.word):
            _declare(unit, Declaration(word, statement, prefix))
        elif statement.terms and (guess := unknown_word(unit, statement, [*words, TABLE], None)) in words:
            _declare(unit, Declaration(words[guess], statement, is_sound=False, is_guess=True))
        else:
            unit.set_aside(statement, may_declare=True)
        was_prose = isinstance(statement, Prose)


def _declare(unit: Unit, declaration: Declaration) -> None:
    word, statement = declaration.word, declaration.statement
    unit.declarations.append(declaration)
    name = statement.terms[1] if len(statement.terms) > 1 else None
    signature = name if isinstance(name, Call) else next(iter(statement.terms[2:]), None)
    if isinstance(signature, Call | Group):  # `toll(price)`, or with a space, `toll (price)`
        declaration.parameters = tuple(term.text for term in signature.terms if isinstance(term, Name))
    name = name.name if isinstance(name, Call) else name
    if word.kind and isinstance(name, Name):
        declaration.name = declaration.prefix + name.text
        if not _add(unit, Symbol(declaration.name, word.kind, statement, name, declaration)):
            declaration.is_sound = False
    elif word.kind:
        unit.set_aside(replace(statement, block=None), may_declare=True)
    _declare_inner(unit, word, statement, declaration.name)


def _declare_inner(unit: Unit, word: Word, statement: Statement, owner: str) -> None:
    """The names that a block brings in: tags, attributes, a host's interactions, a location's cards."""
    members = unit.vocabulary.naming_members[word]
    for inner in statement.block or () if members else ():
        if isinstance(inner, Prose):
            continue
        member = next((one for one in members if one.leading[0] == inner.word), None)
        if member is None:
            # A line that cannot be read, or that starts with a slip, may be meant to bring in a name.
            if inner.word not in unit.vocabulary.first_words:
                unit.set_aside(inner, may_declare=True)
        elif member.introduces:
            if len(inner.terms) > 1:
                unit.set_aside(inner, may_declare=True)
            for line in inner.block or ():
                for name in line.terms if isinstance(line, Statement) else ():
                    if isinstance(name, Name) and not _is_a(unit, name.text, member.introduces.kind):
                        _add(unit, Symbol(name.text, member.introduces.kind, line, name))
        elif len(inner.terms) > 1 and isinstance(name := inner.terms[1], Name):
            known_as = name.text if member.shares_name else f"{owner}.{name.text}"
            unit.parts[member.key].setdefault(known_as, Symbol(known_as, Kind(member.key), inner, name))


def _is_a(unit: Unit, name: str, kind: Kind) -> bool:
    return name in unit.symbols and unit.symbols[name].kind is kind


def _add(unit: Unit, symbol: Symbol) -> bool:
    assert symbol.line and symbol.term
    first = unit.symbols.setdefault(symbol.term.text, symbol)
    if first is not symbol:
        note = Note(first.span, f"it is {article(first.kind.name)} here")
        unit.error(
            "duplicate-name", f"`{symbol.name}` is declared twice", symbol.span, "rename one of them", note
        )
        unit.maybe_declared.add(symbol.name)
        unit.declared_twice.add(symbol.name)
    elif symbol.name in RESERVED:
        unit.found.append(symbol.line.diagnose(reserved(*symbol.term)))
    else:
        return True
    unit.maybe_used.add(symbol.name)
    return False


def lower(lowering: Lowering) -> None:
    """Give each declaration its node.

    A routine or rule has no context and no parameter types of its own. It is checked once for each
    different way in which it is called, and must come out the same each time.
    """
    unit = lowering.unit
    for declaration in unit.declarations:
        if not declaration.word.borrows_context:
            lowering.declaration(declaration, frozenset() if declaration.word.opens else None, ())
    seen: _Ways = defaultdict(set)
    done = _follow_calls(lowering, 0, seen)
    for declaration in unit.declarations:
        if declaration.word.borrows_context and declaration.node is None and not declaration.prefix:
            lowering.declaration(declaration, None, (UNKNOWN,) * len(declaration.parameters))
            done = _follow_calls(lowering, done, seen)


def _follow_calls(lowering: Lowering, done: int, seen: _Ways) -> int:
    unit = lowering.unit
    while done < len(unit.calls):
        call = unit.calls[done]
        done += 1
        declaration, way = unit.declaration_of(call.callee), (call.scope.context, call.types)
        if not declaration or not declaration.word.borrows_context or way in seen[call.callee]:
            continue
        # Another way would report the same mistakes again, and unused code says nothing about a context.
        if declaration.node is not None and (
            not declaration.is_sound or call.scope.context is None or UNKNOWN in call.types
        ):
            continue
        seen[call.callee].add(way)
        if len(seen[call.callee]) > _MOST_WAYS:
            message = f"`{call.callee}` may be used with {_MOST_WAYS} different mixes of kinds of value"
            unit.error("limit", message, call.span, "write two of them")
            declaration.is_sound = False
            continue
        earlier, reported = declaration.node, len(unit.found)
        lowering.declaration(declaration, call.scope.context, call.types)
        for index, found in enumerate(unit.found[reported:], reported):
            if found.code == "misplaced" or (found.code == "wrong-type" and call.types):
                unit.found[index] = _blamed(found, call, declaration)
        if earlier and declaration.node and earlier.data != declaration.node.data and declaration.is_sound:
            message = f"`{call.callee}` would mean something else here than where it is first used"
            unit.error(
                "wrong-type", message, call.span, "give it the same kinds of value, or write two of them"
            )
    return done


def _blamed(found: Diagnostic, call: CallSite, callee: Declaration) -> Diagnostic:
    """A mistake that depends on the call shows the call. In a standard rule, only the call can be mended."""
    if callee.prefix:
        hint = f"check where `{call.term.text}` stands, and the values that it is given"
        return replace(
            found, span=call.span, hint=hint, notes=(Note(found.span, "the standard library says"),)
        )
    return replace(found, notes=(*found.notes, Note(call.span, "it is used from here")))
