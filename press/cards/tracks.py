"""Counters on paper: a track with a pointer to move along it, or a pile of tokens."""

from collections.abc import Iterator
from math import ceil, sqrt
from typing import Any, NamedTuple

from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.text import unstyled
from ...runtime.words.nodes import TypedNode
from .common import number_shown, token, tokens
from .phrases import Gap, capitalised
from .pieces import Cutout, Face, Stack
from .scribe import Scribe

MOST_ON_A_CARD = 36  # values
MOST_CARDS = 4

_ON_ONE = Phrase(
    "[Start at **{start}**. ]It never leaves the track.[ All players together hold at most {supply}.]"
)
_IN_A_ROW = Phrase(
    "Lay its cards in a row.[ Start at **{start}**.] It stays from {low} to {high}.[ All players together "
    "hold at most {supply}.]"
)
_BY_DIGITS = Phrase(
    "Add up the pointers on its cards.[ It starts at **{start}**.] It stays from {low} to {high}.[ All "
    "players together hold at most {supply}.]"
)
_WRITTEN = Phrase(
    "Write it here.[ It starts at **{start}**.] It stays from {low} to {high}.[ All players together hold at "
    "most {supply}.]"
)


class _Stretch(NamedTuple):
    """What is on one card."""

    values: range
    start: int
    cells: int = 0  # that it has room for, where the cards of a row must look alike


class _Track(NamedTuple):
    note: Phrase
    stretches: list[_Stretch]
    pointers: int


def tracks(scribe: Scribe, counters: list[TypedNode], players: int) -> Iterator[Stack]:
    names, text = scribe.names, scribe.phrases.text
    cards, pointers, piles = list[Cutout](), 0, []
    for node in counters:
        name = f"the counter `{node.name}`"
        if names.is_tokens(node.name):
            title = unstyled(names(node.name)).removesuffix(names.sign(node.name))
            pile = token(title, "violet", node.number("supply"), icon=names.icon(node.name) or "ring")
            piles.append(pile._replace(name=name, place=node.place))
            continue
        counter: Any = names.things[node.name]
        start = node.number("start", min(max(0, counter.low), counter.high))
        gaps: dict[str, Gap] = {"low": number_shown(counter.low), "high": number_shown(counter.high)}
        if has_a_start := node.name not in names.set_up:
            gaps["start"] = number_shown(start)
        if "supply" in node:
            gaps["supply"] = node.number("supply")
        copies, track = 1 if counter.is_common else players, _track(counter.low, counter.high, start)
        title, note = unstyled(capitalised(names(node.name))), (scribe.line(track.note, "note", **gaps),)
        kicker = text("Track for the group" if counter.is_common else "Track for one player")
        for stretch in track.stretches:
            shown = [number_shown(value) for value in stretch.values]
            mark = f"{shown[0]}…{shown[-1]}" if len(track.stretches) > 1 else ""
            drawing = {
                "track": shown,
                "start": number_shown(stretch.start) * has_a_start,
                "cells": stretch.cells,
            }
            front = Face("text", "slate", title, kicker, mark, blocks=note, drawing=drawing if shown else {})
            cards.append(Cutout(name, node.place, front, Face("emblem", "slate", title, kicker), copies))
        pointers += copies * track.pointers
    yield Stack(text("Tracks"), cards, kind="track")
    yield tokens(scribe, piles + [token(text("Pointer"), "slate", icon="ring")] * pointers)


def _track(low: int, high: int, start: int) -> _Track:
    values, digits = range(low, high + 1), len(str(high))
    if len(values) <= MOST_ON_A_CARD:
        return _Track(_ON_ONE, [_Stretch(values, start)], 1)
    if (cards := ceil(len(values) / MOST_ON_A_CARD)) <= MOST_CARDS:
        columns = ceil(sqrt(len(values) / cards))
        cells = columns * ceil(len(values) / cards / columns)
        firsts = range(0, len(values), cells)
        return _Track(
            _IN_A_ROW, [_Stretch(values[first : first + cells], start, cells) for first in firsts], 1
        )
    if low >= 0 and digits <= MOST_CARDS:
        steps = [10**power for power in reversed(range(digits))]
        stretches = [
            _Stretch(range(0, min(10 * step, high + 1), step), start // step % 10 * step, 10)
            for step in steps
        ]
        return _Track(_BY_DIGITS, stretches, digits)
    return _Track(_WRITTEN, [_Stretch(range(0), start)], 0)
