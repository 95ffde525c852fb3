"""What is shown for the word under the pointer, in Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from ..analysis.checks import CheckOdds
from ..analysis.gambles import wording
from ..analysis.gambles.finding import has_dice
from ..analysis.gambles.odds import QUICK as QUICK_DICE
from ..analysis.gambles.odds import Gambles
from ..analysis.sites import sites
from ..analysis.situations.survey import QUICK
from ..analysis.situations.wording import remarks_on, worded
from ..compiler import Project, compile_project
from ..compiler.readings import LIBRARY
from ..compiler.rechecking import Checked
from ..compiler.unit import Symbol
from ..dsl import prose
from ..dsl.diagnostics import Diagnostic, Source
from ..dsl.tree import Block, SourceText, Statement, String
from ..runtime import Game, Place, QuestwrightError
from ..runtime.words.vocabulary import Value, Verb, Word, summary
from .prose import paragraphs_in
from .tokens import Lexeme, LocalMeaning, Named

_MOST_LINES = 16
_MOST_ROUNDS = 4
_MOST_GAMBLES = 2
_DICE, _CALL = r"roll|throw|at random|\d*d\d+", re.compile(r"(?m)^[^>\n]*\b(?:do|like)\b")
_BOOSTS = range(3)
_MARKS = {"": "", "bold": "**", "italic": "*", "bold italic": "***"}


def description(checked: Checked, token: Lexeme) -> str:
    match token.meaning:
        case Word() as word:
            odds = _odds(checked, token, word)
            return "\n\n".join(filter(None, [_code([word.usage]), word.help, odds]))
        case Verb(usage, help):
            return f"{_code([usage])}\n\n{help}"
        case Value() as value:
            return f"{_code([f'{value.of.upper()}.{value.name}'.lstrip('.')])}\n\n{value.help} ({value.type})"
        case Named(key):
            return "\n\n".join(_symbol(checked, checked.reader.symbols[key], key[0] == LIBRARY))
        case LocalMeaning(binder):
            return (
                f"{_code([binder.source.lines[binder.line - 1].strip()])}\n\nA name that this line brings in."
            )
    return ""


def title_of(symbol: Symbol) -> str:
    return title_in(symbol.line)


def title_in(line: SourceText | None) -> str:
    terms = line.terms if isinstance(line, Statement) else ()
    return next((prose.plain(term) for term in terms if isinstance(term, String)), "")


def _symbol(checked: Checked, symbol: Symbol, is_standard: bool) -> Iterator[str]:
    line = symbol.line
    if not isinstance(line, Statement):
        yield _code([symbol.name.rpartition(".")[2]])
        yield from (summary(one) for one in checked.reader.unit.vocabulary.things if one.name == symbol.name)
        return
    if symbol.term is None or not line.word or (symbol.declaration is None and line.block is None):
        yield _code([f"{symbol.kind.name} {symbol.name}"])  # such as a tag, which is only a name
        return
    block = line.block or []
    inner = dict.fromkeys(one.text for one in block if isinstance(one, Statement) and one.text != line.text)
    yield _code([line.text, *(f"  {text}" for text in inner)])
    yield from _paragraphs(block)
    for passage in block:
        if isinstance(passage, Statement) and len(passage.terms) == 1:
            yield from [f"*{passage.word}:* {text}" for text in _paragraphs(passage.block or [])][:1]
    if is_standard:
        yield "From the standard library."


def _paragraphs(block: Block) -> Iterator[str]:
    return ("".join(map(_styled, prose.paragraph(lines, []))) for lines in paragraphs_in(block))


def _styled(piece: prose.ProsePart) -> str:
    text = piece.content if isinstance(piece.content, str) else f"{{{piece.content.line.text}}}"
    return re.sub(r"\S(.*\S)?", lambda words: _MARKS[piece.style].join(["", _escaped(words[0]), ""]), text)


def _escaped(text: str) -> str:
    """A writer's text must not become a link, a picture or HTML."""
    return re.sub(r"[\\`*_\[\]<>#|~&$]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)", r"\\\g<0>", text)


def _code(lines: list[str]) -> str:
    text = "\n".join(lines if len(lines) <= _MOST_LINES else [*lines[:_MOST_LINES], "  …"])
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}questwright\n{text}\n{fence}"


def _odds(checked: Checked, token: Lexeme, word: Word) -> str:
    is_a_check = "difficulty" in word.slots
    if not (is_a_check or _may_have_dice(checked, token, word)):
        return ""
    span, project = checked.in_file(token.span), checked.project
    compilation = compile_project(project)
    note = " Lines with errors are left out." * bool(compilation.errors)
    for _ in range(_MOST_ROUNDS):
        if compilation.errors:
            project = _without(project, compilation.errors)
            compilation = compile_project(project)
    if compilation.errors:
        return "The odds are unknown until the errors are mended." * is_a_check
    try:
        game, place = compilation.game(), Place(span.source.name, span.line)
        return _of_a_check(game, place, note) if is_a_check else _of_dice(game, place, project, note)
    except QuestwrightError as error:
        return f"The odds are unknown. {_escaped(str(error))}" * is_a_check


def _may_have_dice(checked: Checked, token: Lexeme, word: Word) -> bool:
    """It only looks at the text, since most words under the pointer have none."""
    lines, symbols = token.span.source.lines, checked.reader.unit.symbols
    first = lines[token.span.line - 1]
    block = takewhile(lambda line: not line.strip() or _depth(line) > _depth(first), lines[token.span.line :])
    own_dice = [re.escape(name) for name, one in symbols.items() if one.kind.name == "die"]
    dice = re.compile(rf"(?m)^[^>\n]*\b(?:{'|'.join([_DICE, *own_dice])})\b")
    text = "\n".join([first, *block])
    around = [one.text for one in checked.project.sources] if _CALL.search(text) else [text]
    return word.key not in ("location", "test") and any(map(dice.search, around))


def _of_dice(game: Game, place: Place, project: Project, note: str) -> str:
    """Of the gamble that begins at the line, or else of the first few that roll there."""
    if not has_dice(game):
        return ""
    gambles, parts = Gambles(game), []
    there = [one for one in gambles.every if one.place == place] or [
        one for one in gambles.every if place in one.lines
    ]
    quote = wording.quoter({source.name: source.lines for source in project.sources})
    every = list(gambles.odds(there[:_MOST_GAMBLES], QUICK_DICE))
    for odds in every:
        parts.append(_escaped(f"What {odds.gamble.title} comes to.{note}"))
        if odds.plays and odds.plays[0].situations:
            rows = [["Result", *wording.heads(odds)], *wording.rows(odds, quote, in_full=False)]
            parts.append(_table([[_escaped(label), *cells] for label, *cells in rows]))
        parts.append(_escaped(" ".join(wording.remarks(odds))))
    return "\n\n".join(filter(None, [*parts, *wording.general_remarks(every)]))


def _of_a_check(game: Game, place: Place, note: str) -> str:
    there = [site for site in sites(game) if site.place == place and not site.is_group_conflict]
    odds = CheckOdds(game, there, QUICK).table(there, _BOOSTS) if there else {}
    ranges = [one for row in odds.values() for one in row.values()]
    if not any(one.widest.least for one in ranges):
        is_never = all(one.is_complete for one in ranges)
        return (
            "No game offers this check."
            if is_never
            else "The odds are unknown: a quick search did not reach this check."
        )
    house = next(one.house for one in ranges if one.widest.least)
    boosts = sorted({boost for row in odds.values() for boost in row})
    rows = [["Host", *(f"Boost {boost}" if house.has("boost") else "Chance" for boost in boosts)]]
    for host, row in odds.items():
        rows.append(
            [_escaped(host), *(worded(row[boost], "pass") if boost in row else "" for boost in boosts)]
        )
    unhelped = "without support and " * house.has("support")
    heading = f"The chance to pass, {unhelped}declining whatever is optional.{note}"
    return "\n\n".join([heading, _table(rows), _escaped(" ".join(remarks_on(ranges)))])


def _table(rows: list[list[str]]) -> str:
    """Lined up, since some editors show Markdown as it is written."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    rule = ["-" * first, *(":".rjust(width, "-") for width in widths)]
    cells = ([name.ljust(first), *map(str.rjust, rest, widths)] for name, *rest in (rows[0], rule, *rows[1:]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _without(project: Project, errors: list[Diagnostic]) -> Project:
    """With the faulty lines and their blocks blank, so that the others keep their numbers."""

    def blanked(source: Source) -> Source:
        lines = list(source.lines)
        for number in {error.span.line for error in errors if error.span.source is source}:
            depth, end = _depth(source.lines[number - 1]), number
            while end < len(lines) and (not lines[end].strip() or _depth(lines[end]) > depth):
                end += 1
            lines[number - 1 : end] = [""] * (end - number + 1)
        return Source(source.name, "\n".join(lines))

    return replace(project, sources=tuple(map(blanked, project.sources)))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
