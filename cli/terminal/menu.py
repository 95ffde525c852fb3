"""The numbered list of what can be done."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table

from ...runtime import Choice, Move, State, View
from ...runtime.kernel.moves import Barred
from ...runtime.kernel.phrasebook import Phrasebook
from .screen import label_of, text

_MOST_OF_ONE_VERB = {"give": 1}


@dataclass(frozen=True)
class Entry:
    label: str
    seat: str = ""
    moves: tuple[Move, ...] = ()  # with neither these nor `more`, it opens the seat's private screen
    more: tuple["Entry", ...] = ()  # a menu of its own
    key: str = ""  # what to type for it, if not its place in the list

    @classmethod
    def of(cls, choice: Choice, key: str = "") -> "Entry":
        return cls(choice.label, choice.move.seat, (choice.move,), key=key)


def by_verb(tr: Phrasebook, choices: Sequence[Choice]) -> Iterator[Entry]:
    for verb, group in groupby(choices, lambda choice: choice.move.verb):
        alike = tuple(map(Entry.of, group))
        if len(alike) > _MOST_OF_ONE_VERB.get(verb, len(alike)):
            yield Entry(tr("Give something…"), alike[0].seat, more=alike)
        else:
            yield from alike


@dataclass
class NumberedMenu:
    entries: dict[str, Entry] = field(default_factory=dict)  # by what to type
    prompts: dict[str, str] = field(default_factory=dict)  # by seat
    barred: dict[str, tuple[Barred, ...]] = field(default_factory=dict)  # likewise

    @classmethod
    def of(
        cls,
        tr: Phrasebook,
        views: Sequence[View],
        arrange: Callable[[Sequence[Choice]], Iterable[Entry]],
        hidden: Sequence[str] = (),
        extras: Sequence[Entry] = (),
    ) -> "NumberedMenu":
        entries: list[Entry] = []
        for view in views:
            entries += (
                [Entry(tr("Decide in private"), str(view.seat))]
                if view.seat in hidden
                else arrange(view.choices)
            )
        shown = {view.seat: view for view in views if view.seat and view.seat not in hidden}
        return cls(
            _numbered([*entries, *extras]),
            {seat: view.prompt for seat, view in shown.items()},
            {seat: view.barred for seat, view in shown.items()},
        )

    @classmethod
    def under(cls, entry: Entry) -> "NumberedMenu":
        return cls(_numbered(entry.more))

    def drawn(self, state: State) -> Iterator[RenderableType]:
        said = ""
        for seat, entries in groupby(self.entries.items(), lambda item: item[1].seat):
            prompt = self.prompts.get(seat, "")
            yield text(label_of(state, seat) if seat else state.tr("Everyone"), "bold green") + text(
                f"  {prompt}" * (prompt != said)
            )
            said = prompt
            table = Table.grid(padding=(0, 2))
            table.add_column(justify="right", min_width=4)
            for key, entry in entries:
                typed = (
                    entry.moves[0].action if len(entry.moves) == 1 and entry.moves[0].verb != "pick" else ""
                )
                table.add_row(text(key, "bold"), text(entry.label) + text(f"  {typed}", "dim"))
            for one in self.barred.get(seat, ()):
                table.add_row(text("-", "dim"), text(state.tr("{}: {}", one.label, one.reason), "dim"))
            yield table


def _numbered(entries: Sequence[Entry]) -> dict[str, Entry]:
    """Where each move is an amount, the amount is its number: typing 2 must not mean `boost 1`."""
    amounts = [entry.moves[0].arguments if entry.moves else () for entry in entries]
    if len(set(amounts)) == len(amounts) and all(
        len(one) == 1 and isinstance(one[0], int) for one in amounts
    ):
        return {str(amount): entry for (amount,), entry in zip(amounts, entries, strict=True)}
    return {entry.key or str(number): entry for number, entry in enumerate(entries, 1)}
