"""The odds of gambles as rows and remarks, for the command and the editor alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from textwrap import shorten
from typing import NamedTuple

from ...runtime import Place
from ...runtime.kernel.text import listed
from ..branches import Branch
from ..situations.wording import rounded
from .odds import GambleOdds
from .results import Amount, Figures
from .study import Measured, PlayOdds

_LONGEST_QUOTE = 44
_MOST_VALUES = 12  # of one amount, that get a row each

Quoter = Callable[[Place], str]  # the source of a line, if it is at hand


class Row(NamedTuple):
    label: str
    figure: Callable[[Figures], Fraction]
    form: str = ".1%"


def quoter(files: Mapping[str, Sequence[str]]) -> Quoter:
    """For the lines of each file."""

    def quote(place: Place) -> str:
        line = "".join(files.get(place.file, ())[place.line - 1 : place.line])
        return shorten(line, _LONGEST_QUOTE, placeholder=" …").removesuffix(":")

    return quote


def heads(odds: GambleOdds) -> list[str]:
    if len(odds.plays) == 1 and _is_the_same_throughout(odds.plays[0]):
        return ["chance"]
    names = ["plain play", *(f"play {number}" for number in range(2, len(odds.plays) + 1))]
    if len(odds.plays) == 1:
        return ["as first met", "in all situations"]
    return [
        head
        for name, play in zip(names, odds.plays, strict=True)
        for head in [name, "in all"][: _width(play)]
    ]


def rows(odds: GambleOdds, quote: Quoter, *, in_full: bool) -> list[list[str]]:
    """Unless `in_full`, an amount with many values has only its mean."""
    every = [one.figures for play in odds.plays for one in play.situations]
    return [
        [row.label, *(cell for play in odds.plays for cell in _cells(row, play)[: _width(play)])]
        for row in _rows(every, quote, in_full=in_full)
    ] or [["nothing changes", *["100%"] * len(heads(odds))]]


def _is_the_same_throughout(play: PlayOdds) -> bool:
    return play.is_complete and all(one.figures == play.situations[0].figures for one in play.situations)


def _width(play: PlayOdds) -> int:
    return 1 if _is_the_same_throughout(play) else 2


def _cells(row: Row, play: PlayOdds) -> list[str]:
    figures = [row.figure(one.figures) for one in play.situations]
    if not figures:
        return ["unknown", ""]
    shown = [_shown(one, row.form) for one in (figures[0], min(figures), max(figures))]
    return [shown[0], " to ".join(dict.fromkeys(shown[1:])) + "?" * (not play.is_complete)]


def _shown(figure: Fraction, form: str) -> str:
    return rounded(figure, form if figure else form.lstrip("+")).replace("-", "−")


def _rows(every: Sequence[Figures], quote: Quoter, *, in_full: bool) -> Iterator[Row]:
    for event in dict.fromkeys(event for one in every for event in one.events):
        yield Row(event, partial(_chance_of_event, event))
    for case in sorted({case for one in every for case in one.cases}, key=lambda case: case.place):
        if any(one.cases.get(case) != 1 for one in every):
            yield Row(case_label(case, quote), partial(_chance_of_case, case))
    for amount in dict.fromkeys(amount for one in every for amount in one.amounts):
        values = sorted({value for one in every for value in one.amounts.get(amount, ())})
        shown = [value for value in values if value or amount.is_final]
        if len(shown) > (_MOST_VALUES if in_full else 1):
            shown = [0] * (amount.is_final and 0 in values)
        for value in shown:
            yield Row(_amount_label(amount, value), partial(_chance_of_value, amount, value))
        if len(values) > 2 or (len(values) == 2 and not shown):
            label = f"{amount.label}{' at the end' * amount.is_final}, on average"
            yield Row(label, partial(Figures.mean, amount=amount), ".1f" if amount.is_final else "+.1f")


def _chance_of_event(event: str, figures: Figures) -> Fraction:
    return figures.events.get(event, Fraction())


def _chance_of_case(case: Branch, figures: Figures) -> Fraction:
    return figures.cases.get(case, Fraction())


def _chance_of_value(amount: Amount, value: int, figures: Figures) -> Fraction:
    return figures.amounts.get(amount, {}).get(value, Fraction())


def _amount_label(amount: Amount, value: int) -> str:
    return f"{amount.label} {f'ends at {value}' if amount.is_final else f'{value:+}'}".replace(" -", " −")


def case_label(case: Branch, quote: Quoter) -> str:
    return f"line {case.place.line}, {quote(case.place) or f'{case.title} {case.opening}'.strip()}"


def remarks(odds: GambleOdds) -> list[str]:
    """What a reader must know about one gamble's figures."""
    if not odds.plays:
        return [
            "No game rolls these dice."
            if odds.is_never_met
            else "Unknown: no game was found to roll these dice."
        ]
    plain, said = odds.plays[0], []
    if not plain.situations:
        return ["Unknown: it can go in too many ways to count."]
    if not all(map(_is_the_same_throughout, odds.plays)):
        said.append(f"It is first met {_situation(plain.situations[0])}.")
    certain = dict.fromkeys(cause for play in odds.plays for cause in play.depends_on)
    suspected = dict.fromkeys(one for play in odds.plays for one in play.may_depend_on if one not in certain)
    kinds = {"depends on": certain, "may depend on": suspected}
    if causes := ", and ".join(f"{verb} {listed(some)}" for verb, some in kinds.items() if some):
        said.append(f"It {causes}.")
    if odds.has_choices:
        said.append(
            "In plain play, players decline each offer, take the first option that is open and use nothing."
        )
    said += [
        f"In play {number} they {one.play} whenever they can." for number, one in enumerate(odds.plays[1:], 2)
    ]
    said += ["There are more ways to play it."] * odds.has_more_plays
    return said + [f"Everyone begins it with all their {odds.assumed_full}."] * bool(odds.assumed_full)


def general_remarks(every: Sequence[GambleOdds]) -> list[str]:
    is_open = any(play.situations and not play.is_complete for odds in every for play in odds.plays)
    return [
        "Each figure is exact for its situation. With a question mark, games may come to others."
    ] * is_open


def _situation(measured: Measured) -> str:
    given = [
        f"`{name}`" if value is True else f"{measured.labels[name]} {value}"
        for name, value in measured.given.items()
        if value
    ]
    return f"by {measured.you}" + f", with {listed(given)}" * bool(given)
