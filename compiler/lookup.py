"""Resolve names and words, and suggest what a slip was meant to be."""

from collections.abc import Collection
from itertools import pairwise

from ..dsl.diagnostics import CodeError, Diagnostic
from ..dsl.syntax_errors import OPERATOR_WORDS, PROSE_HINT, looks_like_prose, reserved, surplus
from ..dsl.tree import Binary, Call, Name, Statement
from ..runtime.common.loops import LOOP
from ..runtime.kernel.text import closest, listed
from ..runtime.missions.house import RENAMABLE
from ..runtime.words.slots import Many, Reference
from ..runtime.words.vocabulary import Body, Word
from .habits import declaration_meant, habit_in
from .spelling import CURSOR
from .unit import Scope, Symbol, Unit
from .wording import article, kind_names, one_of

_MOST_OPTIONS_NAMED = 6


class AlreadyReportedError(Exception):
    """The code cannot be checked because of a mistake that has been reported elsewhere."""


def resolve(unit: Unit, name: Name, slot: Reference) -> Symbol:
    """An author's name comes before a standard one, unless only the standard one fits."""
    symbol = unit.symbols.get(name.text)
    if symbol is None or not symbol.kind.fits(slot.kinds):
        others = (unit.standard.get(name.text), *(unit.parts[kind].get(name.text) for kind in slot.kinds))
        symbol = next((one for one in others if one and one.kind.fits(slot.kinds)), None)
        if symbol is None:
            raise _misfit(unit, name, slot)
    symbol.mark("used")
    if slot.gives:
        symbol.mark("given")
    return symbol


def _misfit(unit: Unit, name: Name, slot: Reference) -> Exception:
    kinds = kind_names(unit.vocabulary, slot.kinds)
    symbol = unit.visible(name.text)
    if symbol is None or name.text in unit.maybe_declared:
        error = unknown_name(unit, name, unit.names_of(slot.kinds).like(name.text), kinds)
        cards = [one for one in unit.parts["story card"] if one.endswith(f".{name.text}")]
        if isinstance(error, CodeError) and "story card" in slot.kinds and cards:
            error.hint = f"name its location too, as in `{cards[-1]}`"
        return error
    message = (
        f"`{name.text}` is {article(symbol.kind.name)}, but {article(listed(kinds, 'or'))} is needed here"
    )
    hint = slot.wrong_kind.get(symbol.kind.name) or _options(unit.names_of(slot.kinds), kinds)
    return CodeError("wrong-kind", message, name.start, name.end, hint)


def unknown_name(unit: Unit, name: Name, candidates: Collection[str], kinds: list[str]) -> Exception:
    if name.text.endswith(CURSOR):
        unit.at_cursor += candidates
    if unit.is_partial or not unit.maybe_declared.isdisjoint(name.text.split(".")[:1]):
        return AlreadyReportedError()
    guess = closest(name.text, candidates)
    if guess:
        unit.maybe_used.add(guess)
    meant = unit.symbols.get(guess or "")
    noun = meant.kind.name if meant and meant.kind.name in kinds else listed(kinds, "or")
    message = f"there is no {noun} called `{name.text}`" if kinds else f"nothing is called `{name.text}`"
    hint = f"did you mean `{guess}`?" if guess else _options(candidates, kinds)
    if term := _renamed_to(unit, name.text):
        hint, guess = f"that is what players read; in the source it is still `{term}`", term
    return CodeError("unknown-name", message, name.start, name.end, hint, guess)


def _renamed_to(unit: Unit, text: str) -> str | None:
    """The term that a ruleset calls so. It may not have been checked yet."""
    rulesets = (one.statement for one in unit.declarations if one.word.key == "ruleset")
    for field in (line for one in rulesets for line in one.block or () if isinstance(line, Statement)):
        if field.word in RENAMABLE and f'"{text.casefold()}"' in field.text.casefold():
            return field.word
    return None


def _options(candidates: Collection[str], kinds: list[str]) -> str:
    if 0 < len(candidates) <= _MOST_OPTIONS_NAMED:
        return f"it can be {one_of(list(candidates))}"
    if kinds == ["attribute"]:
        return "list it under the mission's `attributes:`"
    return f"declare {article(kinds[0] if kinds else 'flag or counter')} of that name, or use another"


def unknown_word(
    unit: Unit, statement: Statement, fitting: Collection[str], holder: Word | None
) -> str | None:
    """Report a line whose first word does not belong here. Returns the word that it is a slip for, if any."""
    first = statement.terms[0]
    span = statement.span(first.start, first.end)
    place = (
        f"inside `{holder.leading[0] if holder.leading else holder.key}`"
        if holder
        else "outside every declaration"
    )
    if isinstance(first, Call) and first.name.text in fitting:
        unit.error(
            "syntax", f"`{first.name.text}` takes no parentheses", span, "write a space after it instead"
        )
        return None
    if isinstance(first, Binary) and isinstance(first.left, Name) and first.left.text in fitting:
        is_word = first.operator.text in OPERATOR_WORDS
        mistake = reserved(*first.operator) if is_word else surplus(first.operator, "take it away")
        unit.found.append(statement.diagnose(mistake))
        return None
    known = [word for word in unit.vocabulary.words if statement.word in word.first_words]
    if known:
        members = unit.vocabulary.members[holder].values() if holder else ()
        own = [first for member in members for first in member.first_words if first in fitting]
        near = next(filter(statement.word.startswith, own), None) or closest(statement.word, own)
        hint = f"did you mean `{near}`? If not, " * bool(near) + _home(unit, known, holder)
        message = f"`{statement.word}` cannot stand {place}"
        unit.found.append(Diagnostic("misplaced", message, span, hint, replacement=near))
        return None
    takes_instructions = holder is not None and holder.body is not Body.NONE
    named = unit.symbols.get(statement.word)
    is_routine = takes_instructions and named is not None and named.kind.name == "routine"
    habit = habit_in(statement) if takes_instructions and not is_routine else None
    habit = habit if holder else declaration_meant(statement)
    guess = closest(statement.word, fitting) if statement.word and not (is_routine or habit) else None
    if looks_like_prose(statement.text) and (len(statement.text.split()) > 3 or not guess):
        unit.error("unknown-word", "this line is no instruction", statement.head, PROSE_HINT)
        return None
    what = "instruction" if takes_instructions else "field or part" if holder else "kind of declaration"
    if guess:
        hint = f"did you mean `{guess}`?"
    elif habit:
        hint = habit
    elif is_routine:
        hint = f"to run the routine, write `do {statement.word}`"
    else:
        hint = (
            "the manual's word list has them all"
            if takes_instructions
            else f"it can be {one_of(sorted(fitting))}"
        )
    message = (
        f"there is no {what} called `{statement.word}`" if statement.word else "a line must start with a word"
    )
    unit.found.append(Diagnostic("unknown-word", message, span, hint, replacement=guess))
    return guess


def instead(unit: Unit, statement: Statement, word: Word, scope: Scope) -> str:
    """The hint for an instruction that does not work here. What it names may show what was meant."""
    name = statement.terms[1] if len(statement.terms) > 1 else None
    symbol = unit.visible(name.text) if isinstance(name, Name) else None

    def takes_it(one: Word) -> bool:
        slots = (slot.of if isinstance(slot, Many) else slot for slot in one.slots.values())
        return any(isinstance(slot, Reference) and symbol and symbol.kind.fits(slot.kinds) for slot in slots)

    others = [
        one.leading[0]
        for one in unit.vocabulary.instructions.values()
        if scope.allows(one.where) and takes_it(one)
    ]
    if symbol and others and not takes_it(word):
        return f"for {article(symbol.kind.name)}, there is {one_of(list(dict.fromkeys(others)))}"
    return "elsewhere, set a flag for `repeat until` to test" if LOOP in word.where else "move it there"


def joined(error: CodeError, statement: Statement, word: Word) -> CodeError:
    """A better error, if this one is about the second half of a word such as `success_but`."""
    for first, second in pairwise(statement.terms):
        if isinstance(first, Name) and isinstance(second, Name) and second.start == error.start:
            whole = f"{first.text}_{second.text}"
            if whole in word.first_words:
                message = f"`{first.text} {second.text}` is written as one word"
                return CodeError(
                    "arguments", message, first.start, second.end, f"did you mean `{whole}`?", whole
                )
    return error


def _home(unit: Unit, known: list[Word], holder: Word | None) -> str:
    """Where a word that exists should go."""
    roles = {word.role for word in known}
    if "instruction" in roles:
        return "instructions go in a card, an outcome, an option or a routine"
    holders = [
        one for one, members in unit.vocabulary.members.items() if any(w in members.values() for w in known)
    ]
    names = list(dict.fromkeys(one.leading[0] for one in holders if one.leading))
    if any(word.follows for word in known):
        return f"it must directly follow the block of {one_of(names)}, indented like it"
    at_top = ["at the start of a line, not indented"] if "declaration" in roles else []
    return "it belongs " + listed([*([f"inside {one_of(names)}"] if names else []), *at_top], "or")
