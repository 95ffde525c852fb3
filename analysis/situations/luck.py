"""The order in which a search tries a draw, so that the first situation that it finds is a usual one."""

from ...runtime import Move, State


def likeliest_first(state: State) -> list[Move]:
    """Of outcomes that are as likely, such as a die's, those in the middle come first."""
    chances = state.chances()
    middle = (len(chances) - 1) / 2
    nearest = [chance for _, chance in sorted(enumerate(chances), key=lambda one: abs(one[0] - middle))]
    return [move for move, _ in sorted(nearest, key=lambda chance: -chance[1])]
