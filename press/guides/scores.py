"""What a final score is made of."""

from contextlib import suppress
from typing import NamedTuple

from ...runtime import ContentError, State
from ...runtime.kernel.events import PUBLIC
from ...runtime.kernel.text import unstyled
from ...runtime.words.expressions import Expr, Integer, terms
from ..cards.phrases import heading
from ..cards.scribe import Scribe


class ScorePart(NamedTuple):
    label: str
    points: int


def score_parts(scribe: Scribe, state: State) -> list[ScorePart]:
    """The terms of the ending's sum, as they are printed. They add up to the score."""
    outcome, game = state.outcome, scribe.game
    if not outcome or not outcome.ending or not (score := game.declared[outcome.ending].expression("score")):
        return []
    summands = list(terms(score))
    for seat in range(len(state.seats)):  # whoever ended the game is `you`, and the outcome does not say who
        with suppress(ContentError):
            parts = [
                ScorePart(_label(scribe, term), sign * game.getter(term)(state, (seat, PUBLIC)))
                for sign, term in summands
            ]
            if sum(part.points for part in parts) == outcome.score:
                return parts
    return []


def _label(scribe: Scribe, term: Expr) -> str:
    if isinstance(term, Integer):
        return scribe.phrases.text("For this ending")
    return heading(unstyled(scribe.expressions.tree(term, {})))
