"""Walk through a line's terms, and say what is missing where they run out or do not fit."""

from typing import Any, TypeVar

from ..dsl.diagnostics import CodeError
from ..dsl.syntax_errors import surplus, touching_sign
from ..dsl.tree import Binary, Comma, Name, Statement, Term, Terms
from ..runtime.words.vocabulary import Word
from .wording import aside

Shape = TypeVar("Shape")


def separated(terms: Terms) -> list[Term]:
    """Single terms with commas between them."""
    for index, term in enumerate(terms):
        if isinstance(term, Comma) != (index % 2 == 1) or (index % 2 and index == len(terms) - 1):
            raise surplus(term, "put one value between each two commas")
    return list(terms[::2])


class Cursor:
    def __init__(self, word: Word, statement: Statement, terms: Terms) -> None:
        self.word = word
        self.line = statement
        self.terms = list(terms)
        self.at = 0

    def _is_word(self, text: str) -> bool:
        term = self.terms[self.at] if self.at < len(self.terms) else None
        return type(term) is Name and term.text == text

    def _take(self, shape: type[Shape], what: str) -> Shape:
        term = self.terms[self.at] if self.at < len(self.terms) else None
        if not isinstance(term, shape):
            raise self._missing(what)
        self.at += 1
        return term

    def _take_any(self, shapes: tuple[type, ...], what: str) -> Any:
        return self._take(shapes, what)  # type: ignore[arg-type]

    def _skip(self, separator: str) -> bool:
        found = self.at < len(self.terms) and (
            isinstance(self.terms[self.at], Comma) if separator == "," else self._is_word(separator)
        )
        self.at += found
        return found

    def _unfold(self) -> None:
        """Where `and` and `or` join names and amounts, undo the parser's reading of them as operators."""
        while self.at < len(self.terms):
            term = self.terms[self.at]
            if not (isinstance(term, Binary) and term.operator.text in ("and", "or")):
                break
            self.terms[self.at : self.at + 1] = [term.left, term.operator, term.right]

    def _peek(self, ahead: int = 0) -> Term | None:
        return self.terms[self.at + ahead] if self.at + ahead < len(self.terms) else None

    def _unfold_in(self) -> None:
        """Likewise for the `in` of `for each a in agents where wits > 2`."""
        filters: list[Binary] = []
        while isinstance(term := filters[-1].left if filters else self._peek(), Binary):
            if term.operator.text == "in":
                items = term.right
                for where in reversed(filters):
                    items = where._replace(left=items, start=items.start)
                self.terms[self.at : self.at + 1] = [term.left, term.operator, items]
                return
            filters.append(term)

    def _usage(self) -> str:
        return aside(self.word.help) if self.word.role == "field" else f"write `{self.word.usage}`"

    def _missing(self, what: str) -> CodeError:
        if self.at < len(self.terms):
            term = self.terms[self.at]
            sign = touching_sign(self.line, term) if self.at > 1 and what != "a number" else None
            return sign or CodeError(
                "arguments", f"{what} is needed here", term.start, term.end, self._usage()
            )
        last = self.terms[-1]
        return CodeError("arguments", f"{what} must follow this", last.start, last.end, self._usage())
