"""What the end of a gamble means to a writer: how it ends, and what is lost or gained."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from ...runtime import Game, QuestwrightError, State
from ...runtime.common.counters import Flag
from ...runtime.kernel.state import NONSENSE
from ...runtime.kernel.things import STANDARD, Thing
from ...runtime.missions.agents import AWAY
from ...runtime.missions.locations import COVERED, OPEN, Location
from ...runtime.missions.mission import Mission
from ...runtime.missions.terms import in_house_terms
from ...runtime.missions.travel import DESTINATION
from ...runtime.scenes.cards import HARMS, Harm
from ...runtime.scenes.script import CURRENT
from ..branches import Branch
from ..declining import LOST
from ..reads import StateRead, variables_in, watched
from .chain import GOES_ON, End
from .finding import Gamble

NEVER_ENDS = "it never ends"


class Amount(NamedTuple):
    """Of a counter or a thing."""

    name: str  # as in the source, with a player's before it if it is not your own: `ada.life`
    label: str
    is_final: bool = (
        False  # a figure is what it comes to, since the gamble sets it. Otherwise it is the change
    )


class Result(NamedTuple):
    events: tuple[str, ...] = ()  # such as an ending, or a flag that is set
    cases: tuple[Branch, ...] = ()  # the branches that have run
    amounts: tuple[tuple[Amount, int], ...] = ()  # but for those that have not changed


Distribution: TypeAlias = Mapping[Result, Fraction]


class Gauge(NamedTuple):
    """One thing that a gamble may change. A number is an amount, and any other value has its words."""

    name: str
    label: str
    read: Callable[[State], Any]
    words: Callable[[Any], str] | None = None


class Gauges:
    def __init__(self, game: Game, start: State) -> None:
        self._game, self._rules = game, start.rules
        self._things = [
            thing
            for thing in game.content.things.values()
            if isinstance(thing, Flag)
            or (thing.kind.fits(["resource", "holdable"]) and thing.kind.name != "tag")
        ]
        self._known: dict[tuple[tuple[str, ...], int], list[tuple[Gauge, set[int]]]] = {}

    def among(self, variables: Collection[int], state: State, seat: int) -> list[Gauge]:
        """Those that read any of the variables."""
        if (key := (state.seats, seat)) not in self._known:
            self._known[key] = []
            for gauge in self._gauges(state, seat):
                read = set[StateRead]()
                with suppress(QuestwrightError, *NONSENSE):  # it belongs to another rule system
                    gauge.read(watched(state, read))
                    self._known[key].append((gauge, variables_in(read)))
        return [gauge for gauge, read in self._known[key] if not read.isdisjoint(variables)]

    def name_of(self, index: int, seat: int) -> str:
        """Of a variable. It is empty for one of another seat."""
        variable = self._game.content.variables[index]
        if variable.seat not in (None, seat):
            return ""
        if index == AWAY + seat:
            return "whether you are removed"
        thing = self._game.content.things.get(variable.name)
        return self._label(thing) if thing else in_house_terms(self._rules, variable.name)

    def _label(self, thing: Thing) -> str:
        return (
            in_house_terms(self._rules, thing.word)
            if thing.name.startswith(STANDARD) and not thing.title
            else thing.label
        )

    def _gauges(self, state: State, seat: int) -> Iterator[Gauge]:
        others = [(one, name) for one, name in enumerate(state.seats) if one != seat]
        thing: Any
        for thing in self._things:
            if isinstance(thing, Flag):
                words = {True: f"`{thing.word}` is set", False: f"`{thing.word}` is cleared"}
                yield Gauge(thing.word, thing.label, partial(thing.read, seat=seat), words.__getitem__)
                continue
            label = self._label(thing)
            yield Gauge(thing.word, label, partial(thing.read, seat=seat))
            for other, name in () if getattr(thing, "is_common", False) else others:
                yield Gauge(f"{name}.{thing.word}", f"{label} of {name}", partial(thing.read, seat=other))
        if isinstance(self._rules, Mission):
            yield from self._of_a_mission(seat, others)
            return
        for harm in HARMS:
            yield Gauge(harm.word, harm.cards, partial(_harm_cards, seat, harm))
            for other, name in others:
                yield Gauge(
                    f"{name}.{harm.word}", f"{harm.cards} of {name}", partial(_harm_cards, other, harm)
                )

    def _of_a_mission(self, seat: int, others: list[tuple[int, str]]) -> Iterator[Gauge]:
        def gauge(name: str, variable: int, words: Callable[[Any], str]) -> Gauge:
            return Gauge(name, name, lambda state: state.values[variable], words)

        yield gauge("being removed", AWAY + seat, lambda _: "you are removed")
        for other, name in others:
            yield gauge(f"{name}’s being removed", AWAY + other, partial(_fixed, f"{name} is removed"))
        yield gauge("the next location", DESTINATION, lambda name: f"the way leads to `{name}`")
        for place in self._game.content.every(Location):
            words = {OPEN: f"`{place.name}` is revealed", COVERED: f"`{place.name}` is covered"}
            yield gauge(f"`{place.name}` on the map", place.status, words.__getitem__)
            yield gauge(f"the cards of `{place.name}`", place.changes, partial(_fixed, "the card is gone"))


def _harm_cards(seat: int, harm: Harm, state: State) -> int:
    return len(state.values[state.cast[seat].harm[harm.number]])


def _fixed(words: str, value: object) -> str:
    return words


def result_of(gamble: Gamble, end: End, state: State, readings: Iterable[tuple[Gauge, Any, Any]]) -> Result:
    """The state is that at the end. Each gauge comes with what it read before and after."""
    events, amounts = list(_way_out(end, state)), []
    for gauge, old, new in readings:
        if gauge.words:
            events += [gauge.words(new)] if new != old else []
        elif gauge.name in gamble.overwritten:
            amounts.append((Amount(gauge.name, gauge.label, is_final=True), new))
        elif new != old:
            amounts.append((Amount(gauge.name, gauge.label), new - old))
    cases = tuple(case for case in gamble.cases if case.flow in end.cases)
    return Result(tuple(events), cases, tuple(amounts))


def _way_out(end: End, state: State) -> Iterator[str]:
    outcome = end.outcome
    if end.fault:
        yield "play stops with an error" + f" at {end.fault}" * bool(end.fault.line)
    elif outcome is LOST:
        yield "the run ends" if isinstance(state.rules, Mission) else f"go to `{state.values[CURRENT]}`"
    elif outcome and outcome is not GOES_ON:
        yield f"the game is {'won' if outcome.won else 'lost'}: `{outcome.ending or outcome.title}`"


class Figures(NamedTuple):
    """A distribution, one thing at a time."""

    events: Mapping[str, Fraction]
    cases: Mapping[Branch, Fraction]
    amounts: Mapping[Amount, Mapping[int, Fraction]]  # the chance of each value

    @classmethod
    def of(cls, results: Distribution) -> "Figures":
        events, cases = defaultdict[str, Fraction](Fraction), defaultdict[Branch, Fraction](Fraction)
        amounts = defaultdict[Amount, defaultdict[int, Fraction]](lambda: defaultdict(Fraction))
        for result, chance in results.items():
            for event in result.events:
                events[event] += chance
            for case in result.cases:
                cases[case] += chance
            for amount, value in result.amounts:
                amounts[amount][value] += chance
        for amount, values in amounts.items():
            if not amount.is_final and (rest := 1 - sum(values.values())):
                values[0] = Fraction(rest)
        return cls(
            dict(events), dict(cases), {one: dict(sorted(values.items())) for one, values in amounts.items()}
        )

    def mean(self, amount: Amount) -> Fraction:
        return sum((value * chance for value, chance in self.amounts.get(amount, {}).items()), Fraction())
