"""The chance of winning a gamebook, or other scenes, with best play."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import click

from ...options import party_of
from ...output import Output

if TYPE_CHECKING:
    from ....analysis.scenes.odds.chance import WinChance
    from ....runtime import Game

OPTIONS = [
    click.Option(
        ["--win"], is_flag=True, help="A gamebook, or other scenes: the chance of a win with best play."
    ),
    click.Option(["--party"], metavar="A,B", help="With --win: the characters, in seat order."),
    click.Option(
        ["--budget"],
        type=click.FloatRange(0, 1e9),
        metavar="SECONDS",
        help="With --win: how long it may take. Otherwise 60.",
    ),
    click.Option(
        ["--memory"],
        type=click.IntRange(100, 1 << 30),
        metavar="MB",
        help="With --win: about how much it may take. Otherwise 1024.",
    ),
]
_LONGEST_FRACTION = 60  # characters
_MOST_DECIMALS = 6
_CLOSE_DECIMALS, _STEP = 7, 1e-9  # of a percentage, and its last digit as a chance


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    limits = {"seconds": options["budget"], "megabytes": options["memory"]}
    limits = {name: limit for name, limit in limits.items() if limit is not None}
    if not (options["win"] or options["party"] or limits):
        return False
    if any(map(math.isnan, limits.values())):
        raise click.UsageError("--budget must be a number of seconds.")
    _show(output, game, party_of(options["party"]), options["start"], limits)
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    """Outcome decks mostly make too many states, so their scenes have to be asked about."""
    from ....runtime.scenes.scene import Scene

    scenes: list[Scene] = [one for one in game.content.every(Scene) if start in (None, one.name)]
    if scenes and scenes[0].company and not scenes[0].shared.has_decks:
        if all(map(find_spec, ("gmpy2", "oxidd", "scipy"))):
            _show(output, game, [], start, {})
        else:
            output.say("The chance of a win needs an extra. `odds --win` says how to get it.")


def _show(output: Output, game: Game, party: list[str], start: str | None, limits: dict[str, float]) -> None:
    from gmpy2 import mpq

    from ....analysis.background.verdicts import some
    from ....analysis.scenes.odds.chance import win_chance

    found = win_chance(game, party, start=start or "", **limits)
    fraction = (
        None if found.exact is None else str(mpq(found.exact))
    )  # Python will not print very long numbers
    data = {"start": found.start, "party": found.party, "exact": fraction is not None, "chance": fraction}
    output.data(win=data | {"at_least": found.at_least, "at_most": found.at_most, "reason": found.reason})
    whom = f" for {some(found.party)}" * (len(found.party) > 1)
    output.say(f"Chance of a win{whom}, with best play: {_worded(found)}")
    if fraction is None and _is_close(found):
        ends = " and ".join(
            f"{end:.{_CLOSE_DECIMALS}%}" for end in (found.at_least - _STEP, found.at_most + _STEP)
        )
        output.say(f"It lies between {ends}. There is no fraction, since {found.reason}.")
    elif fraction is None:
        is_open = (found.at_least, found.at_most) == (0, 1)
        output.say(f"{'Nothing can be said' if is_open else 'These are only bounds'}, since {found.reason}.")
    elif len(fraction) > _LONGEST_FRACTION:
        output.say(f"It is exact. The fraction has {len(fraction) - 1:,} digits, and is in --format json.")
    else:
        output.say(f"It is exactly {fraction}." + " Best play runs no risk." * (found.exact == 1))
    if found.unclued:
        places = some([str(place) for place in found.unclued])
        output.say(f"Riddles without a `clue:` count as solvable where they stand: {places}")
    output.say(
        "Best play knows the whole text, but not what luck will bring. `simulate` has other players.\n"
    )


def _is_close(found: WinChance) -> bool:
    """The bounds come to the same figure."""
    ends = found.at_least, found.at_most
    is_inside = ends[0] > _STEP and ends[1] < 1 - _STEP
    return is_inside and ends[1] - ends[0] < _STEP and len({_percentage(end, round) for end in ends}) == 1


def _worded(found: WinChance) -> str:
    if found.exact is not None:
        return _percentage(found.at_least, round) if 0 < found.exact < 1 else f"{found.exact * 100}%"
    if (found.at_least, found.at_most) == (0, 1):
        return "unknown"
    if _is_close(found):
        return _percentage(found.at_least, round)
    least, most = _percentage(found.at_least, math.floor), _percentage(found.at_most, math.ceil)
    return f"at least {least}, and at most {most}"


def _percentage(chance: float, rounded: Callable[[float], int]) -> str:
    """With enough decimals to tell it from none and from all."""
    for decimals in range(2, _MOST_DECIMALS + 1):
        if 0 < (shown := rounded(chance * 10 ** (decimals + 2)) / 10**decimals) < 100:
            return f"{shown:.{decimals}f}%"
    return f"{shown:.0f}%" if rounded is not round else "almost " + ("100%" if shown else "0%")
