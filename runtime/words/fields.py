"""What is written in a node of a bundle, read by type. The bundle's schema vouches for those types."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeAlias, TypedDict

from .expressions import Expr, Quote, read_expression
from .plurals import without_plurals

# A word as it stands in a bundle. The compiler writes one; all else reads it through `Fields`.
Node: TypeAlias = dict[str, object]


class WrittenClaim(TypedDict):
    """One side of an `and`, in a `require`, an `allow` or a line of a test."""

    text: str
    holds: object


class Fragment(NamedTuple):
    """A stretch of a writer's text in one style: quoted as it stands, or a value that is shown."""

    shown: Expr
    style: str


@dataclass(slots=True, eq=False)
class Fields:
    """The slots and fields of a node. What is not written reads as empty."""

    data: Node

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def _get(self, key: str, absent: object = ()) -> Any:
        return self.data.get(key, absent)

    @property
    def line(self) -> int:
        return self.number("line")

    @property
    def name(self) -> str:
        return self.text("name")

    @property
    def title(self) -> str:
        return self.text("title")

    @property
    def parameters(self) -> list[str]:
        return self.names("parameters")

    def text(self, key: str) -> str:
        """A name, a fixed word or a label."""
        return str(self.data.get(key, ""))

    def number(self, key: str, absent: int = 0) -> int:
        return int(self._get(key, absent))

    def is_on(self, key: str) -> bool:
        return bool(self.data.get(key))

    def names(self, key: str) -> list[str]:
        return [name for name in self._get(key) if isinstance(name, str)]

    def numbers(self, key: str) -> list[int]:
        return [number for number in self._get(key) if not isinstance(number, str)]

    def cards(self, key: str) -> Sequence[int | str]:
        """Numbers and names, each as often as it counts."""
        cards: Sequence[int | str] = self._get(key)
        return cards

    def scores(self, key: str) -> Mapping[str, int]:
        scores: Mapping[str, int] = self._get(key, {})
        return scores

    def price(self, key: str) -> list[list[tuple[Expr, str]]]:
        """The ways to pay, each as amounts and things."""
        return [[(read_expression(due["amount"]), due["of"]) for due in way] for way in self._get(key)]

    def expression(self, key: str) -> Expr | None:
        return read_expression(self.data[key]) if key in self.data else None

    def each_expression(self, key: str) -> list[Expr]:
        """Those of a list; or of an invocation, what it calls and then its arguments."""
        return [read_expression(one) for one in self._get(key)]

    def claims(self, key: str) -> list[Expr]:
        return read_claims(self.written_claims(key))

    def written_claims(self, key: str) -> Sequence[WrittenClaim]:
        claims: Sequence[WrittenClaim] = self._get(key)
        return claims

    def wording(self, key: str) -> list[Fragment]:
        return read_wording(self._get(key))

    def under(self, key: str) -> Sequence[Fields]:
        """The parts that reach it under this key."""
        return [Fields(node) for _, node in self._keyed_under(key)]

    def _keyed_under(self, key: str) -> Iterable[tuple[str, Node]]:
        keyed = self._get(key)
        return keyed.items() if isinstance(keyed, dict) else map(unkeyed, keyed)

    @property
    def has_instructions(self) -> bool:
        """Whether its block is more than prose."""
        return any(word != "say" for word, _ in self._keyed_under("body"))

    # Nodes that nobody wrote

    def having(self, fields: Mapping[str, object]) -> Self:
        return replace(self, data={**self.data, **fields})

    def lacking(self, *keys: str) -> Self:
        return replace(self, data={key: data for key, data in self.data.items() if key not in keys})

    def over(self, base: Fields, *joined: str) -> Self:
        """With what it does not say taken from the base. Under the `joined` keys, the base's comes first."""
        lists = {key: [*base._get(key), *self._get(key)] for key in joined}
        return replace(self, data={**base.data, **self.data, **lists})


def unkeyed(keyed: Mapping[str, Node]) -> tuple[str, Node]:
    """A node's word and its contents."""
    ((key, node),) = keyed.items()
    return key, node


def read_wording(data: object) -> list[Fragment]:
    if isinstance(data, str):
        return [Fragment(Quote(data), "")]
    return [
        Fragment(
            read_expression(one["value"]) if "value" in one else Quote(one["text"]), one.get("style", "")
        )
        for one in without_plurals(data)
    ]


def read_claims(claims: Iterable[WrittenClaim]) -> list[Expr]:
    return [read_expression(claim["holds"]) for claim in claims]


def conditions_of(rule: Fields) -> list[Expr]:
    """All that must hold for a rule to hold."""
    return [condition for line in rule.under("requirements") for condition in line.claims("condition")]
