"""Read the slots that have to do with dice."""

from typing import Any

from ..dsl.diagnostics import CodeError
from ..dsl.tree import Binary, Dice, Group, Name, Number, Term
from ..runtime.words import slots
from ..runtime.words.slots import MOST_SIDES, NUMBER, SUM_ROLLED, SYMBOLS_ROLLED
from .dice import (
    PLAIN_DIE,
    ROLL_OF,
    check_count,
    faces_in,
    peeled,
    sides_of,
    symbols_in,
    symbols_on,
    type_shown_by,
)
from .lookup import resolve, unknown_name
from .unit import UNKNOWN
from .values import ValueReader

_AFTER_THE_DIE = ("keep", "plus", "best", "as")
_HOW_TO_ROLL = "write `roll 2d6 as total:`, or for a number that varies, `roll wits d6:`"


class DiceReader(ValueReader):
    def has_a_count(self) -> bool:
        """Bring a pool into the form `COUNT DIE plus BONUS`, and say whether the count is written."""
        if self._peek(2) and self._is_named(self._peek(1), "x", "×"):
            del self.terms[self.at + 1]
        second = self._peek(1)
        is_counted = isinstance(second, Name | Binary) and not self._is_named(second, *_AFTER_THE_DIE)
        at = self.at + is_counted
        match self.terms[at]:
            case Binary(Name("+"), left, Dice() as right) as sum if not is_counted and not isinstance(
                left, Dice
            ):
                self.terms[at] = sum._replace(left=right, right=left)  # as in `skill + 2d6`
        self.terms[at : at + 1] = peeled(self.terms[at])
        if isinstance(count := self._peek(), Number) and isinstance(second := self._peek(1), Name):
            is_counted = second.text not in _AFTER_THE_DIE and bool(check_count(count))
        return is_counted

    @staticmethod
    def _is_named(term: Term | None, *texts: str) -> bool:
        return isinstance(term, Name) and term.text in texts

    def die(self, slot: slots.DieName) -> Any:
        self.types[self.key] = NUMBER
        if slot.takes_a_number and isinstance(self._peek(), Number):
            return self.whole(slot)
        name = self._take_any((Name, Dice, Number, Binary, Group), "a die")
        if not isinstance(name, Name):
            raise CodeError("arguments", "a die is needed here", name.start, name.end, _HOW_TO_ROLL)
        return self._checked(self._die, name, slot)

    def _die(self, name: Name, slot: slots.DieName) -> int | str:
        own = self.unit.visible(name.text)
        if PLAIN_DIE.fullmatch(name.text) and not (own and own.kind.name == "die"):
            return sides_of(name) or 0
        self.types[self.key] = UNKNOWN
        try:
            die = resolve(self.unit, name, slot)
        except CodeError as error:
            error.hint = (
                error.hint if error.replacement or (own and own.kind.name == "deck") else _HOW_TO_ROLL
            )
            raise
        self.types[self.key] = shown = type_shown_by(die)
        for word in self.terms[self.at :] if shown.startswith(ROLL_OF) else ():
            if self._is_named(word, "keep", "plus", "best"):
                message, hint = f"`{name.text}` has symbols, and no sum", "work with them in the block"
                raise CodeError("wrong-type", message, word.start, word.end, hint)
        return die.name

    def unnamed_result(self, type: str) -> str:
        """What the block of a `roll` without `as` knows it by."""
        return SUM_ROLLED if type == NUMBER else f"{SYMBOLS_ROLLED}{len(self.scope.locals)}"

    def die_symbol(self, slot: slots.DieSymbol) -> Any:
        return self._checked(self._symbol, self._take(Name, "one of the die's symbols"))

    def _symbol(self, name: Name) -> str:
        if not self.scope.locals:  # within the die, whose audit looks at it
            return name.text
        *_, type = self.scope.locals.values()
        faces = faces_in(self.unit, type)
        if type == NUMBER:
            message, hint = "only dice with symbols can be rolled again", "for numbers there is `best of 2`"
            raise CodeError("wrong-type", message, name.start, name.end, hint)
        if faces and name.text not in (symbols := symbols_in(self.unit, type)):
            raise unknown_name(self.unit, name, symbols, ["symbol"])
        if any(name.text in face and len(face) > 1 for face in faces):
            message = f"`{name.text}` shares a face, so a roll does not say how many dice show it"
            raise CodeError("bad-value", message, name.start, name.end, "give that face a symbol of its own")
        return name.text

    def faces(self, slot: slots.Faces) -> list[Any]:
        faces: list[Any] = []
        while not faces or self._skip(","):
            first = face = self._take_any((Number, Name, Binary, Group), "a number or a symbol")
            copies = 1
            if isinstance(first, Number) and (self._skip("x") or self._skip("×")):
                copies, face = (
                    first.value,
                    self._take_any((Number, Name, Binary, Group), "a number or a symbol"),
                )
            face = face.terms[0] if isinstance(face, Group) and len(face.terms) == 1 else face
            if not (isinstance(face, Number) or symbols_on(face)) or isinstance(self._peek(), Name):
                hint = "`2 x hit` is two faces, and `hit + hit` is one face with two symbols"
                raise CodeError("arguments", "a face is a number, or symbols", face.start, face.end, hint)
            if not 1 <= copies <= MOST_SIDES - len(faces):
                message = f"a die has 2 to {MOST_SIDES} faces"
                raise CodeError("limit", message, first.start, first.end, "change this number")
            faces += [face.value if isinstance(face, Number) else symbols_on(face)] * copies
        return faces
