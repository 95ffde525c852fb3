"""Exact solutions of the sparse linear equations that chances obey."""

from collections import defaultdict
from collections.abc import Callable, Mapping, MutableSequence, Sequence
from typing import Any, TypeAlias

try:
    from gmpy2 import mpq as rational
except ImportError:  # it comes with an extra, and is only many times as fast
    from fractions import Fraction as rational  # noqa: N813

__all__ = ["Rational", "Terms", "rational", "solve"]

Rational: TypeAlias = Any
Terms: TypeAlias = Sequence[tuple[int, Rational]]  # unknowns, each with how much of it counts


def solve(
    sums: Mapping[int, Terms], values: MutableSequence[Rational], check: Callable[[], object] = lambda: None
) -> None:
    """Fill in these values, each the sum of its terms, by Gaussian elimination. All others are known.

    `check` is called all along, and may raise.
    """
    rows: dict[int, dict[int, Rational]] = {unknown: {} for unknown in sums}
    known, users = dict.fromkeys(sums, rational(0)), defaultdict[int, set[int]](set)
    for unknown, terms in sums.items():
        for other, weight in terms:
            if other in rows:
                rows[unknown][other] = rows[unknown].get(other, 0) + weight
                users[other].add(unknown)
            else:
                known[unknown] += weight * values[other]
    for unknown, row in rows.items():
        if unknown in row:
            again = 1 / (1 - row.pop(unknown))
            known[unknown] *= again
            row.update({other: weight * again for other, weight in row.items()})
        for user in users.pop(unknown, set()) - {unknown}:
            share = rows[user].pop(unknown)
            known[user] += share * known[unknown]
            for other, weight in row.items():
                check()
                rows[user][other] = rows[user].get(other, 0) + share * weight
                users[other].add(user)
        for other in row:
            users[other].discard(unknown)
    for unknown, row in reversed(rows.items()):
        values[unknown] = sum((weight * values[other] for other, weight in row.items()), known[unknown])
