"""Ranges in words, for the command and the editor alike."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ...runtime.kernel.text import listed
from ...runtime.missions.house import IN_TURN, USUAL
from .ranges import Range
from .situation import Extremes


def worded(odds: Range, key: str, form: str = ".0%") -> str:
    """One figure or its two ends, for a table. Wider bounds follow in brackets."""
    seen = _ends(Extremes(odds.least, odds.most), key, form)
    if odds.is_complete:
        return seen or "never"
    if odds.bounds is None:
        return f"{seen}?" if seen else "unknown"
    bounds = _ends(odds.bounds, key, form)
    return seen if seen == bounds else f"{seen} ({bounds})".strip()


def _ends(span: Extremes, key: str, form: str) -> str:
    return "–".join(dict.fromkeys(rounded(end[key], form) for end in span if end))


def remarks_on(ranges: Sequence[Range]) -> list[str]:
    """What a reader must know about these figures."""
    is_full = all(one.is_on_a_full_deck for one in ranges)
    house = next((one.house for one in ranges if one.house is not USUAL), USUAL)
    remarks = [
        "The fate deck is full." if is_full else "The fate deck counts as it lies where it cannot be full."
    ] * house.has("fate")
    if house.sharing == IN_TURN:
        remarks.append("A check's figure is for one host's try. After a fail, others on the card try too.")
    if causes := dependence(ranges):
        remarks.append(f"It {causes}.")
    if any(one.bounds and not one.is_complete for one in ranges):
        remarks.append(
            "A figure before brackets was seen in real games, and no game goes beyond the one in them."
        )
    if any(one.bounds and not (one.is_complete or one.least) for one in ranges):
        remarks.append("Where brackets stand alone, no game was found that offers that host the check.")
    if any(one.least and not one.bounds for one in ranges):
        remarks.append("A question mark means that it is unknown whether other situations give other odds.")
    if any(one.most.get("sampled") for one in ranges):
        remarks.append("With ~, a fight is too long to count, and is sampled. Its chance is a 95% interval.")
    return remarks


def dependence(ranges: Iterable[Range]) -> str:
    """Such as "depends on Lamp". It is empty where the figures do not differ."""
    certain, suspected = dict[str, None](), dict[str, None]()
    for odds in ranges:
        certain |= dict.fromkeys(odds.depends_on)
        suspected |= dict.fromkeys(odds.may_depend_on)
    kinds = {"depends on": list(certain), "may depend on": [one for one in suspected if one not in certain]}
    return ", and ".join(f"{verb} {listed(causes)}" for verb, causes in kinds.items() if causes)


def rounded(figure: Fraction, form: str = ".0%") -> str:
    """Only what is impossible or certain is shown as 0% or 100%."""
    text = format(float(figure), form)
    if form.endswith("%") and 0 < figure < 1 and float(text[:-1]) in (0, 100):
        step = 10 ** -(2 + int(form[1]))
        return f"<{step:{form}}" if figure < step else f">{1 - step:{form}}"
    return text
