"""Someone who follows printed instructions. They know only the paper, and keep one notepad of names."""

import operator
from functools import cache

from lark import Lark, Token

from questwright.runtime.kernel.text import unstyled

_GRAMMAR = r"""
?start: "Set " track " to " value "."                       -> set
      | "Raise " track " by " value "."                     -> raise
      | "Lower " track " by " value "."                     -> lower
      | "Lose all " track "."                               -> empty
      | "Take " MARKER "."                                  -> take
      | "Put back " MARKER "."                              -> put_back
      | "Take " MARKER " if " value "; otherwise put it back." -> take_if
      | "Note " value " as " NAME "."                       -> note
      | "Note yes as " NAME " if " value "; otherwise note no." -> note_if
      | "Draw from die and read the card. With it as " NAME ":" -> choose
      | "Pick one of " list " as " NAME ":"                 -> pick
      | "Roll " pool [" and add " value] [", and call it " NAME] ":" -> roll
      | "Roll " sum ". If the result" RELATION sum ":"      -> rolled
      | "Roll " sum ", and then " sum ". If the first result" RELATION "the second:" -> opposed
      | "Do this as many times as " value " (count once, before you begin)"? ":" -> repeat
      | "Do this " value " times:"                          -> repeat
      | "Repeat until " value ":"                           -> until
      | "For each of " list ", as " NAME ":"                -> for
      | "Pick one of " list " at random, as " NAME ":"      -> pick
      | "Roll 1d6" [", and again if no line applies"] ":"   -> lots
      | NUMBER ["–" NUMBER] [", if " value] ":"             -> lot
      | "Tick " "‹"? value "›"? ". (see §" NUMBER ")"       -> tick
      | "If " value ":"                                     -> if
      | "Otherwise, if " value ":"                          -> elif
      | "Otherwise:"                                        -> else
      | "If the group lacks " MARKER ", take it, and:"      -> once
      | "For each agent:"                                   -> each
      | "“Go?” If you wish:"                                -> may
      | "If you cannot or do not:"                          -> else
      | "Read\u00a0§" NUMBER "."                            -> read
      | "The first time only:"                              -> nothing
      | "Nothing happens."                                  -> nothing

?value: clause | clause ((", " | " and ") clause)* " and " clause -> all
      | clause ((", " | " or ") clause)* " or " clause -> any
      | loop | "it is not so that " loop -> not
loop: "for " QUANTIFIER " " NAME " in " atom " to " atom ", " value
?clause: sum | sum RELATION sum -> binary | "the group " HAS " " MARKER -> marker
?sum: product | sum SIGN product -> binary
?product: operand | product TIMES operand -> binary
?operand: atom | "the " EXTREME " of " list -> extreme | "the number of " players -> count
pool: DICE | "as many dice (d6) as " operand | score
score: "one d6 for each point of " track [", and " NUMBER " more"] [BUT NUMBER]
?atom: DICE | NUMBER | NAME | TRUTH | track | "(" value ")" | "(" sum " ÷ " atom ", rounded down)" -> quotient
      | "(" sum bound+ ")" -> bounded | (track | NAME) " (but " limit [" and " limit] ")" -> bounded
      | "(any amount by which " sum " exceeds " sum ")" -> excess
limit: LIMIT NUMBER
bound: BOUND NUMBER
track: COMMON | WHOSE " Purse" | NAME "’s Purse"
list: atom (", " atom)* " and " atom
players: "the players (only " ("those" | "each " NAME) " where " value ")"

COMMON: "Bank" | "Heat"
WHOSE: "your" | "their"
NAME: /([abx]|roll)[₀-₉]*′*/ | "the roll"
DICE: /\dd6/
NUMBER: /−?\d+/
MARKER: /marker\s\d+/
TRUTH: "true" | "false" | "yes"
HAS: "has" | "lacks"
QUANTIFIER: "every" | "some"
BOUND: ", at least " | ", at most "
LIMIT: "at least " | "at most "
BUT: ", but at most "
EXTREME: "lowest" | "highest"
SIGN: " + " | " − "
TIMES: " × "
RELATION: " is " | " is not " | " is less than " | " is at most " | " is more than " | " is at least "
"""
_OPERATORS = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "is": operator.eq,
    "is not": operator.ne,
    "is less than": operator.lt,
    "is at most": operator.le,
    "is more than": operator.gt,
    "is at least": operator.ge,
}
_PARSER = Lark(_GRAMMAR, maybe_placeholders=False)
HIGHEST = 99  # on every track


@cache
def _parsed(line):
    return _PARSER.parse(line)


class PaperPlayer:
    """`answers` are the cards that fall and the choices that are made, in order."""

    def __init__(self, passages, seats, answers):
        self.passages, self.seats, self.answers = passages, seats, iter(answers)
        self.tracks = dict.fromkeys(["Bank", "Heat", *seats], 0)  # a seat's is its purse
        self.markers, self.notepad = set(), {}

    def follow(self, blocks, you):
        is_settled = False  # an earlier case of this chain has been followed
        for block in blocks:
            if block.look == "prose":
                continue
            line = _parsed(unstyled(block.text))
            if line.data in ("repeat", "until", "for", "lots"):
                for lines in self._rounds(line.data, line.children, block.children, {"your": you}):
                    self.follow(lines, you)
                continue
            if line.data in ("elif", "else") and is_settled:
                continue
            readers = self._obey(line.data, line.children, {"your": you})
            for reader in readers:
                self.follow(block.children, reader)
            is_settled = bool(readers)

    def _rounds(self, verb, parts, lines, here):
        """The lines to follow, as often as they are to be."""
        match verb, parts:
            case "repeat", [count]:
                yield from [lines] * self._value(count, here)
            case "until", [goal]:
                while not self._value(goal, here):
                    yield lines
            case "for", [items, name]:
                for item in self._value(items, here):
                    self.notepad[name] = item
                    yield lines
            case "lots", []:
                row = lines[next(self.answers) - 1]
                condition = _parsed(unstyled(row.text)).children[-1]
                assert isinstance(condition, Token) or self._value(condition, here)
                yield row.children

    def _rolled(self, count):
        total = next(self.answers) if count > 0 else 0
        assert max(0, count) <= total <= 6 * max(0, count)
        return total

    def _obey(self, verb, parts, here):
        """Returns for whom the lines under it are to be followed."""
        you = here["your"]
        match verb, parts:
            case "set" | "raise" | "lower", [track, amount]:
                key, number = self._track(track, here), self._value(amount, here)
                change = {"set": number - self.tracks[key], "raise": max(0, number), "lower": -max(0, number)}
                self.tracks[key] = min(HIGHEST, max(0, self.tracks[key] + change[verb]))
            case "empty", [track]:
                self.tracks[self._track(track, here)] = 0
            case "take" | "put_back" | "take_if", [marker, *condition]:
                is_taken = self._value(condition[0], here) if condition else verb == "take"
                (self.markers.add if is_taken else self.markers.discard)(str(marker))
            case ("note", [value, name]) | ("note_if", [name, value]):
                self.notepad[name] = self._value(value, here)
            case "roll", [pool, *rest]:
                (size,) = pool.children
                is_named = rest and getattr(rest[-1], "type", "") == "NAME"
                name = rest.pop() if is_named else "the roll"
                is_written = getattr(size, "type", "") == "DICE"
                total = self._rolled(int(size[0]) if is_written else self._value(size, here))
                self.notepad[name] = total + sum(self._value(bonus, here) for bonus in rest)
            case "tick", [value, number]:
                head, *lines = self.passages[int(number)].blocks
                self.notepad[unstyled(head.text).removeprefix("Tick ‹").removesuffix("›.")] = self._value(
                    value, here
                )
                self.follow(lines, you)
            case "choose" | "pick", [*options, name]:
                self.notepad[name] = answer = next(self.answers)
                assert not options or answer in self._value(options[0], here)
            case "if" | "elif", [condition]:
                return [you] if self._value(condition, here) else []
            case ("rolled", [left, how, right]) | ("opposed", [left, right, how]):
                return (
                    [you]
                    if _OPERATORS[how.strip()](self._value(left, here), self._value(right, here))
                    else []
                )
            case "may", []:
                return [you] if next(self.answers) == "yes" else []
            case "once", [marker]:
                if marker in self.markers:
                    return []
                self.markers.add(str(marker))
            case "each", []:
                return self.seats
            case "read", [number]:
                self.follow(self.passages[int(number)].blocks, you)
        return [you]

    def _track(self, track, here):
        (word,) = track.children
        return word if word.type == "COMMON" else (self.notepad | here)[word]

    def _value(self, tree, here):
        """`here` has the names that hold only within one sentence."""
        if isinstance(tree, Token):
            if tree.type == "DICE":
                return self._rolled(int(tree[0]))
            if tree.type == "NUMBER":
                return int(tree.replace("−", "-"))
            return tree != "false" if tree.type == "TRUTH" else (self.notepad | here)[tree]

        def value(part, **names):
            return self._value(part, here | names)

        match tree.data, tree.children:
            case "track", _:
                return self.tracks[self._track(tree, here)]
            case "list" | "all" | "any", parts:
                return {"list": list, "all": all, "any": any}[tree.data](map(value, parts))
            case "loop", [how, name, low, high, inner]:
                cases = (value(inner, **{name: n}) for n in range(value(low), value(high) + 1))
                return all(cases) if how == "every" else any(cases)
            case "binary", [left, how, right]:
                return _OPERATORS[how.strip()](value(left), value(right))
            case "marker", [how, marker]:
                return (marker in self.markers) == (how == "has")
            case "not", [inner]:
                return not value(inner)
            case "extreme", [how, numbers]:
                return (min if how == "lowest" else max)(value(numbers))
            case "bounded", [inner, *bounds]:
                number = value(inner)
                for how, bound in (one.children for one in bounds):
                    number = (max if "least" in how else min)(number, value(bound))
                return number
            case "score", [track, *rest]:
                most = (
                    [value(rest.pop()), rest.pop()][0] if rest[-2:-1] == [", but at most "] else HIGHEST * 2
                )
                return min(most, value(track) + sum(map(value, rest)))
            case "excess", [left, right]:
                return max(0, value(left) - value(right))
            case "quotient", [left, right]:
                return value(left) // value(right)
            case "count", [players]:
                *name, inner = players.children
                return sum(bool(value(inner, **{(*name, "their")[0]: seat})) for seat in self.seats)
        raise AssertionError(tree)
